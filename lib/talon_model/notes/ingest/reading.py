"""Turning a note's file into a document for the index, without what is private."""

import csv
import io
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from datetime import date
from itertools import chain, repeat
from pathlib import Path
from urllib.parse import unquote

from talon_model.language.dates import day_in
from talon_model.models.child import Child
from talon_model.notes.ingest import markup
from talon_model.notes.ingest.converting_process import Unreadable
from talon_model.notes.ingest.markup import Note, printable
from talon_model.notes.ingest.scanning import format_of, logseq_graph
from talon_model.notes.passage import NoteContent, Section, split_passages

PRIVATE = "it is tagged as private"
PERHAPS_PRIVATE = "its front matter cannot be read, and mentions a private tag"
EMPTY = "it is empty"
GUESSED = "its encoding was guessed"  # it has passages all the same

_MOST_SECONDS = 300
_SHORTEST_SECTION = 80
_MOST_TITLE_ROWS = 10
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1250", "cp1254"),
    *("cp1251", "koi8-r", "cp866", "cp1253", "cp1255", "cp1256", "cp874"),
    *("cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949"),
)
_SPREADSHEETS = (".xlsx", ".xls", ".ods")
_LABELLING_PROPERTIES = ("aliases", "alias", "tags", "tag", "filetags", "keywords")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
# TagSpaces writes `name[one two].pdf`, and Denote `20240321T091500--name__one_two.org`.
_NAME_TAGS = re.compile(r"\[([^\[\]]+)\]$|^\d{8}T\d{6}.*__(.+)$")


def converter() -> Child:
    return Child("talon_model.notes.ingest.converting_process")


def read_note(path: Path, private_tags: frozenset[str], worker: Child | None = None) -> NoteContent:
    """A file that cannot be used gives a document with a `problem`. Many files may share one `converter`."""
    if not (kind := format_of(path.name)):
        return NoteContent(problem="it is not a kind of file that can be read")
    try:
        status = path.stat()
        if status.st_size > kind.most_megabytes * 1_000_000:
            return NoteContent(problem=f"it is larger than {kind.most_megabytes} MB")
        if kind.reader == "text":
            text, is_guessed = _decoded(path.read_bytes())
            note = _read_text(path, text)
        else:
            note, is_guessed = _converted(path, kind.reader, worker), False
    except OSError as error:
        return NoteContent(problem=f"it cannot be read: {error.strerror}")
    except Unreadable as error:
        return NoteContent(problem=str(error))
    note = replace(note, tags=note.tags | markup.tags_in([("tags", tag) for tag in _file_system_tags(path)]))
    document = _document(path, note, frozenset(filter(None, map(markup.tag_form, private_tags))))
    problem = document.problem or (GUESSED if is_guessed else "")
    return replace(document, problem=problem, changed=str(date.fromtimestamp(max(0, status.st_mtime))))


def _file_system_tags(path: Path) -> list[str]:
    """Those of Finder, and of Linux's file managers."""
    if sys.platform == "darwin":
        from Foundation import NSURL, NSURLTagNamesKey

        address = NSURL.fileURLWithPath_(str(path))
        _, tags, _ = address.getResourceValue_forKey_error_(None, NSURLTagNamesKey, None)
        return list(tags or ())
    if sys.platform == "linux":
        with suppress(OSError):  # it has none, or its file system keeps none
            return [os.getxattr(path, "user.xdg.tags").decode(errors="replace")]
    return []


def _decoded(data: bytes) -> tuple[str, bool]:
    """The text, and whether its encoding is a guess."""
    # The detector takes UTF-8 with one stray NUL for UTF-16, and would then see no private tag in it.
    with suppress(UnicodeDecodeError):
        if _is_text(text := data.decode()):
            return printable(text), False
    import chardet  # slow to import

    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if not _is_text(text := data.decode(encoding or "utf-8", "replace")):
        raise Unreadable("it is not text")
    return printable(text), not str(encoding).lower().startswith("utf")


def _is_text(decoded: str) -> bool:
    return len(_CONTROL.findall(decoded)) * 20 <= len(decoded)


def _read_text(path: Path, text: str) -> Note:
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv"):
        return Note(list(_rows(text)), tags=markup.hashtags(text), written=text, layout="table")
    if suffix == ".canvas":
        return _canvas(text)
    in_logseq = logseq_graph(path) is not None
    read = markup.read_org if suffix == ".org" else markup.read_markdown
    is_markdown = suffix in (".md", ".markdown", ".mdx")
    note = replace(read(text, in_logseq), written=text, layout="markdown" if is_markdown else "fixed")
    if in_logseq:  # the page private/health, which belongs to the tag, is saved as private___health
        return replace(note, tags=note.tags | {markup.tag_form(unquote(path.stem).replace("___", "/"))})
    return note


def _canvas(text: str) -> Note:
    """Obsidian's cards, from the top down, and then the labels of its arrows."""
    try:
        canvas = json.loads(text.strip() or "{}")
        nodes = sorted(canvas.get("nodes", ()), key=lambda node: (node.get("y", 0), node.get("x", 0)))
        cards = [printable(card) for card in map(_card_text, [*nodes, *canvas.get("edges", ())]) if card]
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise Unreadable("it is damaged, or is not a canvas") from error
    notes, written = [markup.read_markdown(card) for card in cards], "\n\n".join(cards)
    tags = frozenset(tag for note in notes for tag in note.tags)
    unreadable = "\n".join(note.unreadable for note in notes)
    return Note(
        markup.sections_of(written), [], tags, unreadable=unreadable, written=written, layout="markdown"
    )


def _card_text(card: dict[str, str]) -> str | None:
    if "file" in card:
        return f"[[{card['file']}]]"
    return card.get("text") or card.get("label") or card.get("url")


def table_rows(text: str) -> list[list[str]]:
    try:
        tables = [
            list(csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)) for mark in ",;\t|"
        ]
    except csv.Error as error:
        raise Unreadable(f"it is not a readable table: {error}") from error
    # `csv.Sniffer` is misled by a title above the table, and by decimal commas.
    return max(tables, key=_evenness)


def _rows(text: str) -> Iterator[Section]:
    """Each row names its columns, so that it makes sense in any passage."""
    rows = table_rows(text)
    _, width = _evenness(rows)
    # The header is the first row that is mostly filled. Its first cell is often empty.
    filled = [sum(map(bool, row)) if len(row) >= width else 0 for row in rows[:_MOST_TITLE_ROWS]]
    header = next((number for number, cells in enumerate(filled) if cells * 2 > max(filled)), 0)
    # A header may take two rows.
    headers = [[name.strip().casefold() for name in row] for row in rows[header : header + 2]]
    for number, row in enumerate(rows):
        names = chain(rows[header] if number > header else (), repeat(""))
        cells = [(name.strip(), cell.strip()) for name, cell in zip(names, row, strict=False) if cell.strip()]
        line = "; ".join(f"{name}: {cell}" if name else cell for name, cell in cells)
        tags: frozenset[str] = frozenset()
        for columns in headers[: number - header] if number >= header else headers:
            tags |= markup.row_tags(columns, [cell.strip() for cell in row])
        yield Section(f"{line}\n\n" if line else "", tags=tags)


def _evenness(rows: list[list[str]]) -> tuple[int, int]:
    """How many rows share one width of several columns, and that width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _converted(path: Path, reader: str, worker: Child | None) -> Note:
    try:
        with closing(converter()) as own:
            note: Note = (worker or own).call("convert", path, reader, seconds=_MOST_SECONDS)
    except TimeoutError as error:
        raise Unreadable(f"reading it took more than {_MOST_SECONDS} seconds") from error
    except ChildProcessError as error:
        raise Unreadable(f"its reader failed: {error}") from error
    sheets = markup.sections_of(note.written) if path.suffix.lower() in _SPREADSHEETS else []
    return replace(note, tags=note.tags.union(*(row.tags for sheet in sheets for row in _rows(sheet.text))))


def _document(path: Path, note: Note, private_tags: frozenset[str]) -> NoteContent:
    def is_private(tags: Iterable[str]) -> bool:
        return any(f"{tag}/".startswith(f"{private}/") for tag in tags for private in private_tags)

    slip = markup.tag_form(note.unreadable)
    if any(re.search(rf"\b{re.escape(tag)}\b", slip) for tag in private_tags):
        return NoteContent(problem=PERHAPS_PRIVATE, withheld=True)
    named = _NAME_TAGS.search(path.stem)
    in_name = markup.tags_in([("tags", (named[1] or named[2].replace("_", " ")) if named else "")])
    sections = [section for section in note.sections if not is_private(section.tags)]
    withheld = len(sections) < len(note.sections)
    has_nothing_left = withheld and not any(section.text.strip() for section in sections)
    if has_nothing_left or is_private(note.tags | in_name | markup.hashtags(path.stem)):
        return NoteContent(problem=PRIVATE, withheld=True)

    day = day_in("/".join(path.with_suffix("").parts[-3:])) or markup.day_of(note.properties)
    passages = tuple(
        Section(text, section.heading, section.page, day or section.day)
        for section in _gathered([Section(printable(f"{note.facts}\n")), *sections])
        for text in split_passages(section.text)
    )
    titles = (printable(value).strip() for name, value in note.properties if name == "title")
    title = next(filter(None, titles), path.stem)
    labels = [printable(value) for name, value in note.properties if name in _LABELLING_PROPERTIES]
    labels.append(path.stem if title != path.stem else "")
    content = NoteContent(title, passages, " ".join(labels), "" if passages else EMPTY, withheld=withheld)
    if note.written and not withheld:
        return replace(content, text=note.written, layout=note.layout)
    return replace(content, text="\n\n".join(section.text.strip("\n") for section in sections).strip("\n"))


def _gathered(sections: list[Section]) -> Iterator[Section]:
    """A scrap joins the section after it, and what has no heading or page joins the one before."""
    texts, first = [sections[0].text], sections[0]
    for section in sections[1:]:
        is_scrap = len(texts) < _SHORTEST_SECTION and len("".join(texts).strip()) < _SHORTEST_SECTION
        on_its_own = section.page or (first.day and first.day != section.day)
        if on_its_own or (section.heading and not is_scrap):
            yield replace(first, text="".join(texts))
            texts, first = [], section
        elif section.heading:
            first = section
        texts.append(section.text)
    yield replace(first, text="".join(texts))
