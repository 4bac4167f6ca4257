// Each function puts one editor into `place`, and gives what the tests read it by.
import { Editor } from "@tiptap/core";
import StarterKit from "@tiptap/starter-kit";
import Quill from "quill";
import "quill/dist/quill.core.css";
import { EditorView, basicSetup } from "codemirror";
import { markdown } from "@codemirror/lang-markdown";
import * as monaco from "monaco-editor/esm/vs/editor/edcore.main.js";
import { $getRoot, createEditor } from "lexical";
import { HeadingNode, QuoteNode, registerRichText } from "@lexical/rich-text";
import { ListItemNode, ListNode, registerList } from "@lexical/list";
import { LinkNode } from "@lexical/link";
import { $generateNodesFromDOM } from "@lexical/html";
import { createEmptyHistoryState, registerHistory } from "@lexical/history";

function tiptap(place, html) {
  const extensions = [StarterKit.configure({ trailingNode: false })];
  const editor = new Editor({ element: place, extensions, content: html });
  return { field: editor.view.dom, content: () => editor.getHTML(), close: () => editor.destroy() };
}

function quill(place, html) {
  const editor = new Quill(place);
  editor.setContents(editor.clipboard.convert({ html }));
  editor.history.clear();
  return { field: editor.root, content: () => editor.root.innerHTML };
}

function lexical(place, html) {
  const nodes = [HeadingNode, QuoteNode, ListNode, ListItemNode, LinkNode];
  const editor = createEditor({ namespace: "tests", nodes, onError: reportError });
  place.contentEditable = true;
  editor.setRootElement(place);
  registerRichText(editor);
  registerList(editor);
  registerHistory(editor, createEmptyHistoryState(), 300);
  const page = new DOMParser().parseFromString(html, "text/html");
  editor.update(() => $getRoot().append(...$generateNodesFromDOM(editor, page)), { discrete: true });
  return { field: place, content: () => place.innerHTML, close: () => editor.setRootElement(null) };
}

function codemirror(place, text) {
  const height = EditorView.theme({ "&": { height: "500px" } });
  const view = new EditorView({ parent: place, doc: text, extensions: [basicSetup, markdown(), height] });
  return {
    field: view.contentDOM,
    content: () => view.state.doc.toString(),
    select: (anchor, head) => view.dispatch({ selection: { anchor, head }, scrollIntoView: true }),
    close: () => view.destroy(),
  };
}

function monacoEditor(place, text) {
  place.style.height = "500px";
  const editor = monaco.editor.create(place, { value: text, minimap: { enabled: false } });
  const position = (offset) => editor.getModel().getPositionAt(offset);
  return {
    field: editor,
    content: () => editor.getValue(),
    select: (start, end) => editor.setSelection(monaco.Selection.fromPositions(position(start), position(end))),
    close: () => editor.dispose(),
  };
}

window.editors = { tiptap, quill, lexical, codemirror, monaco: monacoEditor };
