"""Dictation: putting tidied words at the caret, mending them when heard again, and taking them back."""

import re
from dataclasses import replace

from talon_model.base.errors import UserError
from talon_model.dictation.spelling import spelt
from talon_model.dictation.writing import Caret, write
from talon_model.editing.reading import read_edit
from talon_model.engine.call import Call, action, handles
from talon_model.engine.commands import editing
from talon_model.engine.effects import Control
from talon_model.engine.report import Outcome
from talon_model.engine.run.destinations import deliver
from talon_model.engine.run.editor import Editor
from talon_model.grammar.command import Command
from talon_model.language.words import user_languages
from talon_model.pipeline.changes.change import Change, changes_between, shifted
from talon_model.pipeline.document import Document, Edit, Excerpt
from talon_model.pipeline.recipe import SELECTION
from talon_model.pipeline.run import Output
from talon_model.pipeline.sources import require_text

_LITERAL = re.compile(r"literal\W* (.+)", re.IGNORECASE | re.DOTALL)


@handles("start_dictating", "stop_dictating")
def switch_mode(call: Call, command: Command) -> Outcome:
    if call.opening.host != "listen":
        raise UserError("Continuous dictation needs `model listen`. Here, say `model dictate` and words.")
    call.host.ask(Control(command.name))
    return Outcome()


@handles("dictate")
def dictate_phrase(call: Call, command: Command) -> Outcome:
    return dictate(call, text=command.text)


@handles("type")
def type_text(call: Call, command: Command) -> Outcome:
    return deliver(call, Output(command.text), call.editor.target("paste"))


@action("dictate")
def dictate(
    call: Call,
    text: str,
    pauses: list[int] | None = None,
    replaces: str = "",
    added: str = "",
    same_phrase: bool = False,
    literal: bool = True,
) -> Outcome:
    """docs/hosts.md describes the arguments."""
    require_text(text)
    editor, phrase = call.editor, added if replaces else text
    if not literal and phrase:
        if (forced := _LITERAL.fullmatch(phrase)) and _looks_like_command(call, forced[1]):
            text, pauses, replaces = forced[1], None, ""
        elif outcome := _as_command(call, phrase):
            return outcome
    with editor.turn():
        if not same_phrase:
            editor.undo.checkpoint = editing.checkpoint(call)
        call.report.extra |= {"dictated": True, "acted_early": call.is_early}
        call.result.intent = "write"
        last, document = _last_phrase(editor), editor.document
        span = _before_caret(editor, last) if last else None
        before = document.text[: document.start] if document else last.excerpt.text if last else ""
        if not replaces:
            outcome = _write(call, text, pauses, span)
        elif last and document and span and last.spoken == replaces:
            before = document.text[: span.start]
            outcome = _mend(call, last, document, span, text, pauses, same_phrase)
        else:
            outcome = _write(call, added, None, span) if added else Outcome()
    is_prose = call.opening.has_editor and not (call.opening.in_terminal or (document and document.secret))
    is_draft = call.is_early and literal
    if outcome.status == "done" and is_prose and not is_draft:
        paragraph = (before + (call.result.answer or "")).rpartition("\n")[2]
        call.engine.models.proofread_ahead(paragraph, call.settings.config, call.caller)
    return outcome


def _looks_like_command(call: Call, words: str) -> bool:
    grammar = call.vocabulary.grammar
    bare = re.sub(rf"^{re.escape(grammar.prefix)}\W+", "", words, flags=re.IGNORECASE)
    return bool(read_edit(bare) or grammar.match(words, call.live_tags))


def _as_command(call: Call, phrase: str) -> Outcome | None:
    """What a phrase that stands by itself does, unless it is to be written down."""
    prefix = call.vocabulary.grammar.prefix
    if re.match(rf"{re.escape(prefix)}\W", phrase, re.IGNORECASE) and _looks_like_command(call, phrase):
        doubt = "That may have been a command. Say it again, or say `literal` before it."
        return Outcome(doubt, "not_understood")
    return editing.exact(call, read_edit(phrase, while_dictating=True), while_dictating=True)


def _write(call: Call, text: str, pauses: list[int] | None, last_span: range | None) -> Outcome:
    editor, document = call.editor, call.editor.document
    target = replace(editor.target("paste"), spoken=text)
    if document:
        last_phrase = document.text[last_span.start : last_span.stop] if last_span else ""
        caret = _caret(call, document.text[: document.start], document.text[document.end :])
        caret = replace(caret, last_phrase=last_phrase)
    else:  # By keys the text cannot be read without moving the caret, so only our last phrase is known.
        is_known = call.opening.has_editor and not (target.excerpt and target.excerpt.text)
        last = _last_phrase(editor) if is_known else None
        caret = _caret(call, last.excerpt.text if last else "", "")
    written = write(text, caret, pauses)
    call.result.answer, call.report.extra["removed"] = written.text, list(written.removed)
    if written.removed and call.opening.host != "listen":  # which has an indicator for them
        call.report.notice(f"Left out “{' … '.join(written.removed)}”. `model as spoken` brings it back.")
    if document and written.replaces:
        span = range(document.start - written.replaces, document.start)
        change = Change(span.start, document.text[span.start : span.stop], written.text)
        editor.change(document, [change], (span.start + len(written.text),) * 2, spoken=text)
        return Outcome(pasted=written.text)
    return deliver(call, Output(written.text), target) if written.text else Outcome()


def _mend(
    call: Call,
    last: Edit,
    document: Document,
    span: range,
    text: str,
    pauses: list[int] | None,
    same_phrase: bool,
) -> Outcome:
    """Changes only what differs in a sentence that was heard again, or has gone on."""
    log, old = call.editor.undo, document.text[span.start : span.stop]
    before, after = document.text[: span.start], document.text[span.stop :]
    written = write(text, _caret(call, before, after), pauses)
    new, end = written.text, span.start + len(written.text)
    call.result.answer, call.report.extra["removed"] = new, list(written.removed)
    if new == old:
        log.move(last, done=replace(last, spoken=text))
        return Outcome()
    made = call.editor.change(document, shifted(changes_between(old, new), span.start), (end, end), text)
    # The log keeps the whole sentence, which `that` means and the next hearing replaces.
    original = last.original if same_phrase else old
    excerpt = Excerpt.of(before + new + after, span.start, end, document.field)
    log.move(made, done=Edit(original, changes_between(original, new), excerpt, made.window, spoken=text))
    if same_phrase:
        log.move(last)
    return Outcome(pasted=new)


def _caret(call: Call, before: str, after: str) -> Caret:
    is_code = call.opening.in_terminal or call.opening.in_code_editor
    languages = user_languages(call.settings.config.listen.languages)
    return Caret(before, after, is_code=is_code, names=editing.names_at_hand(call), languages=languages)


def _before_caret(editor: Editor, edit: Edit) -> range | None:
    """Where the edit's text is, if it is untouched and the caret is at its end."""
    document, text = editor.document, edit.excerpt.text
    if not document or document.start < document.end or edit.excerpt.field != document.field:
        return None
    start = document.start - len(text)
    return range(start, document.start) if edit.excerpt.find(document.text) == start else None


@action("take_back")
def take_back_phrase(call: Call) -> Outcome:
    """Puts the text and the caret back as they were before the last phrase, and leaves nothing to redo."""
    editor = call.editor
    with editor.turn():
        point = editor.undo.checkpoint
        if point is None or editor.is_elsewhere(point.window):
            raise UserError("There is no phrase to take back in this window.")
        earlier = set(map(id, point.edits.done))
        since = [edit for edit in editor.undo.edits.done if id(edit) not in earlier]
        if len(since) > 1 or any(edit.run for edit in since):
            raise UserError("The text has been changed since that phrase. `model undo` takes changes back.")
        if since:
            editor.take_back()
        editor.undo.restore(point.edits)
        if point.selection:
            editor.select(point.selection)
    return Outcome()


@handles("as_text")
def as_text(call: Call, command: Command) -> Outcome:
    point = call.editor.undo.checkpoint
    if point is None or not point.command:
        raise UserError("The last phrase was not taken for a command, so there is nothing to write instead.")
    take_back_phrase(call)
    call.editor.reread()
    return dictate(call, point.command)


@handles("correct")
def correct(call: Call, command: Command) -> Outcome:
    outcome = editing.exact(call, read_edit(command.said, while_dictating=True), while_dictating=True)
    return outcome or Outcome("Those words are not near the caret.", "not_understood", in_panel=True)


@action("names")
def names(call: Call) -> Outcome:
    call.report.extra |= {"names": editing.names_at_hand(call), "mendable": call.editor.document is not None}
    return Outcome()


@handles("scratch_that")
def scratch_that(call: Call, command: Command) -> Outcome:
    if _last_phrase(call.editor) is None:
        raise UserError("The last change here was not dictation. `model undo` takes back any other.")
    return editing.take_back(call)


@handles("as_spoken")
def as_spoken(call: Call, command: Command) -> Outcome:
    if (last := _last_phrase(call.editor)) is None:
        raise UserError("The last change here was not dictation, so there are no words to bring back.")
    text = last.excerpt.text
    raw = text[: len(text) - len(text.lstrip(" "))] + last.spoken.strip() + text[len(text.rstrip(" ")) :]
    target = call.editor.target("paste", changes_document=False)
    excerpt = call.editor.excerpt_of(last) if call.opening.has_editor else Excerpt(text)
    return deliver(call, Output(raw), replace(target, excerpt=excerpt, spoken=last.spoken))


@handles("add_word", "add_selected_word")
def add_word(call: Call, command: Command) -> Outcome:
    word = command.text.rstrip(".") or call.editor.read(SELECTION).words
    if len(command.text.split()) > 2 and (letters := spelt(word, call.vocabulary.lists["modelLetter"])):
        word = letters[0].upper() + letters[1:]
    return editing.keep_word(call, word)


@handles("drop_word")
def drop_word(call: Call, command: Command) -> Outcome:
    call.engine.files.drop_word(command.text.rstrip("."))
    return Outcome(f"Dropped '{command.text}'.")


def _last_phrase(editor: Editor) -> Edit | None:
    last = editor.undo.last
    return last if last and last.spoken and not editor.is_elsewhere(last.window) else None
