"""A field that the host works by keys and the clipboard. Standard input and output are one too."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

import regex
from rapidfuzz.distance import Prefix
from rapidfuzz.fuzz import partial_ratio

from talon_model.base.errors import HostError
from talon_model.engine.effects import Deselect, Paste, Read, SelectBack
from talon_model.engine.field import Field, Span, selection_after, unit_at
from talon_model.engine.host import Reply
from talon_model.engine.run.target import BESIDE, Loss, Target, TextChanged, Unfinished, rich_form
from talon_model.language.text import caret_steps
from talon_model.pipeline.changes.change import Change, applied, changes_between, shifted
from talon_model.pipeline.changes.formatting import WouldLose, carried_through, is_formatted, rtf_is_formatted
from talon_model.pipeline.document import Document, Edit, Excerpt, accepted
from talon_model.pipeline.recipe import CURSORLESS, DICTATION, SELECTION, UNITS, WHOLE
from talon_model.pipeline.run import Output

# Selecting backwards takes a key press for each position.
_MOST_STEPS = 20_000
_MOST_TYPED = 200  # characters, between an interruption and the next phrase
_LIKE = 85  # per cent
_LEAST_PIECE = 10  # characters, as ten lines have


class KeyboardField(Field):
    _saw_no_selection = False

    def read(self, name: str) -> Excerpt:
        opening = self.host.opening
        if opening.selection is not None:
            return Excerpt(opening.selection)
        if name in WHOLE and opening.has_editor:
            return Excerpt(self.host.ask(Read("field")).text, selected=False, is_all=True)
        if name not in UNITS or not opening.has_editor:
            reply = self.host.ask(Read(SELECTION))
            self._saw_no_selection = not reply.text
            return _with_formatting(reply)
        reply = self.host.ask(Read("paragraph" if name == "sentence" else name))
        if self._saw_no_selection and any(reply.texts):
            return self.read(SELECTION)  # The program was too slow to copy it the first time.
        text, caret = reply.text, reply.caret or 0
        part = unit_at(Document("", "", text, caret, caret), name) if name == "sentence" else range(len(text))
        # It is found again from the caret, so it takes along any space that parts it from there.
        before, after = text[caret : part.start], text[part.stop : caret]
        return Excerpt(text[part.start : part.stop], before, after, selected=False)

    def whole(self) -> Document:
        if not self.host.opening.has_editor or self.host.opening.selection is not None:
            text = self.read(SELECTION).text
            return Document("", "", text, len(text), len(text))
        if (document := self.host.ask(Read("document")).document) is None:
            raise HostError("The text of this field cannot be read.")
        return document

    def write(self, output: Output, target: Target, how: str) -> tuple[Edit, str]:
        if target.excerpt and target.excerpt.is_placed and not target.excerpt.field:
            return super().write(output, target, how)
        paste, excerpt = _aim(target, how)
        text = output.text if how in BESIDE or paste.destination else output.in_place_of(excerpt.text)
        if target.continues and target.source_text[-1:].strip() and text[:1].isalnum():
            text = f" {text}"
        if self.host.opening.in_terminal:
            text = _safe_for_terminal(text, how, target.confirmed)
        edit = _edit(output, excerpt, text, how, self.host.opening.has_editor)
        paste.text = text = edit.excerpt.text
        paste.revises = not excerpt.selected or bool(output.run and output.run.intent == "edit")
        if paste.how == "typed" and _has_line_break(text):
            paste.how = "replace"  # a typed line break is Enter, which sends a chat message
        paste.steps = caret_steps(text) if paste.how in ("chain", "typed", "chunked") else 0
        unmade = replace(edit, excerpt=Excerpt(edit.original), rejected=edit.everything)
        self.write_down(replace(unmade, steps=(Change(0, edit.original, text),), aim=frozenset()))
        if excerpt.selected:
            return self._paste(paste, edit, excerpt, output, target), text
        self._select_again(excerpt)
        with self._holding_selection():
            if self.host.opening.has_editor:
                excerpt = self.read(SELECTION)
                if excerpt.text.split() != edit.original.split():
                    raise HostError("The text has changed since the request.")
            return self._paste(paste, edit, excerpt, output, target), text

    def _paste(self, paste: Paste, edit: Edit, copied: Excerpt, output: Output, target: Target) -> Edit:
        """Over what is selected, which the program has `copied` with its formatting."""
        if copied.text and paste.how not in ("cursorless", "dictation"):
            paste.expect = copied.with_neighbours
        if paste.how not in BESIDE:
            edit = replace(edit, excerpt=Excerpt(paste.text, html=copied.html, is_rtf=copied.is_rtf))
        paste.html = self._html(output, edit, target) or None
        self._change(paste)
        return replace(edit, html="" if copied.html else paste.html or "")

    @contextmanager
    def _holding_selection(self) -> Iterator[None]:
        """We have selected the user's text. If that then fails, a key of theirs may have replaced it."""
        try:
            yield
        except Loss:
            self.host.ask(Deselect())
            raise
        except HostError as error:
            if isinstance(error, Unfinished) or not self.host.opening.has_editor:
                raise
            raise Unfinished(str(error)) from error

    def revise(self, edit: Edit, rejected: frozenset[int]) -> Edit:
        if edit.excerpt.is_placed:
            return super().revise(edit, rejected)
        if edit.steps:
            anchored = self._anchored(edit)
            return super().revise(anchored, anchored.everything if rejected == edit.everything else rejected)
        text, html = edit.text_without(rejected), "" if rejected else edit.html
        self.write_down(replace(edit, steps=(Change(0, edit.excerpt.text, text),), aim=rejected))
        edit = self._select_all_of(edit)
        text = edit.text_without(rejected)
        with suppress(WouldLose):  # the user has already accepted that loss
            if edit.excerpt.html:
                html = carried_through(edit.excerpt.html, edit.original, accepted(edit.changes, rejected))
        with self._holding_selection():
            self._change(Paste(text, "replace", edit.excerpt.text, html=html or None, revises=True))
        return replace(edit, excerpt=replace(edit.excerpt, text=text), rejected=rejected)

    def make(
        self,
        document: Document,
        start: int,
        edit: Edit,
        rejected: frozenset[int],
        select: Span | None,
        must_keep: bool = False,
    ) -> Edit:
        """In one paste, from the first change to the last."""
        changes = shifted(edit.revision(rejected), start)
        text, end = applied(document.text, changes), start + len(edit.text_without(rejected))
        if not self.host.opening.has_editor:
            self._change(Paste(text, "replace", document.text, revises=True))
            return Edit(document.text, changes, Excerpt(text))
        if changes:
            first, last = _with_landmark(document.text, changes[0].start, changes[-1].end)
            old, parts = document.text[first:last], shifted(changes, -first)
            step = Change(first, old, applied(old, parts))
            self._begin(document, start, edit, (step,), rejected)
            self.select_range(document, step.start, step.end)
            with self._holding_selection():
                html = self._carried(old, parts, must_keep)
                self._change(Paste(step.new, "replace", old, html=html or None, revises=True))
            caret = step.start + len(step.new)
            select = select or selection_after(document, changes)
            document = replace(document, text=text, start=caret, end=caret)
        with suppress(HostError):  # The text is in, and an error would have it offered a second time.
            if select:
                self.select_range(document, *select)
        return replace(edit, excerpt=Excerpt.of(text, start, end, ""), rejected=rejected)

    def select_range(self, document: Document, start: int, end: int) -> None:
        if not self.host.opening.has_editor:
            raise HostError("A terminal has no document to select in.")
        if (start, end) == (document.start, document.end):
            return
        if document.start < document.end:
            self.host.ask(Deselect())
        text, caret, selects = document.text, document.end, start < end
        if not selects:  # Only the words before it can show that the steps were counted rightly.
            start = _with_landmark(text, start, end)[0]
        passed, way = (text[end:caret], 1) if end <= caret else (text[caret:end], -1)
        try:
            self._select_back(text[start:end], way * caret_steps(passed), selects)
        except Unfinished:
            raise
        except HostError:
            if "\n\n" not in passed:
                raise
            # A browser copies a blank line between two paragraphs, over which the caret takes one step.
            self._select_back(text[start:end], way * caret_steps(passed.replace("\n\n", "\n")), selects)

    def format(self, document: Document, start: int, end: int, style: str) -> Edit:
        raise HostError("This program does not say how its text is formatted. Use its own key for that.")

    def holds(self, excerpt: Excerpt) -> bool:
        """Without its neighbours, it can be told only at the caret."""
        if excerpt.is_placed and not excerpt.field:
            return self._locate(excerpt)[1] is not None
        return not self.host.ask(Read(SELECTION)).text and self.holds_caret(excerpt)

    def select(self, excerpt: Excerpt) -> None:
        if excerpt.is_placed:
            document, start = self._locate(excerpt)
            if start is None:
                raise TextChanged()
            self.select_range(document, start, start + len(excerpt.text))
        else:
            self._select_again(excerpt)

    def holds_caret(self, excerpt: Excerpt) -> bool:
        if excerpt.is_placed:
            document, start = self._locate(excerpt)
            return start is not None and start <= document.start <= document.end <= start + len(excerpt.text)
        try:
            if excerpt.is_all:
                return self.host.ask(Read("field")).text == excerpt.text
            self._select_back(excerpt.with_neighbours, selects=False)
        except HostError:
            return False
        return True

    def _select_all_of(self, edit: Edit) -> Edit:
        if line := edit.with_line_break:
            with suppress(HostError):  # a code editor makes the new line in its own way
                self._select_back(line)
                return replace(
                    edit, changes=(Change(0, "", line),), excerpt=Excerpt(line), with_line_break=""
                )
        if edit.excerpt.text:
            self._select_back(edit.excerpt.text)
        return replace(edit, with_line_break="")

    def _html(self, output: Output, edit: Edit, target: Target) -> str:
        """A rich field takes this flavour of the clipboard, and any other takes the text."""
        if self.host.opening.in_terminal or not self.host.opening.has_editor:
            return ""
        if output.run is None and edit.changes[0].old == edit.original:
            return ""  # the user has said what is to stand there
        lost = "the selection's formatting" if edit.excerpt.is_rtf else ""
        try:
            if edit.excerpt.html:
                return carried_through(edit.excerpt.html, edit.original, edit.changes)
        except WouldLose as error:
            lost = error.what
        if lost and not target.accepts_loss:
            raise Loss(lost)
        return rich_form(output, edit.excerpt.text, edit.original) if target.destination == "paste" else ""

    def _select_again(self, excerpt: Excerpt) -> None:
        if not excerpt.is_all:
            self._select_back(excerpt.with_neighbours)
        elif self.holds_caret(excerpt):  # What the user is still typing into must not be selected at all.
            self._change(Read("all"))
        else:
            raise HostError("The text has changed since the request.")

    def _select_back(self, text: str, skip: int = 0, selects: bool = True) -> None:
        steps = caret_steps(text) if self.host.opening.has_editor else 0
        if steps + abs(skip) > _MOST_STEPS:
            raise HostError("That text is too long, or too far from the caret, to select by keys.")
        if doubt := self.host.ask(SelectBack(text, steps, skip, selects)).unconfirmed:
            raise Unfinished(doubt)

    def _put_back(self, document: Document, lost: Change) -> None:
        self.select_range(document, lost.start, lost.start)
        self._change(Paste(lost.new, "replace", ""))

    def _carried(self, old: str, changes: tuple[Change, ...], must_keep: bool) -> str:
        """The HTML of the selection with those changes, if it is formatted."""
        copied = self.read(SELECTION) if old else Excerpt("")
        lost = "the text's formatting" if copied.is_rtf else ""
        try:
            if copied.html:
                return carried_through(copied.html, old, changes)
        except WouldLose as error:
            lost = error.what
        if lost and must_keep:
            raise Loss(lost)
        return ""

    def _anchored(self, edit: Edit) -> Edit:
        """An interrupted paste, with its neighbours. Of its place, only the caret and its two texts tell."""
        document, step = self.whole(), edit.steps[0]
        text, caret = document.text, document.end
        if document.start < caret and text[document.start : caret] == step.old:
            start, found = document.start, step.old
        elif begun := _begun_before(text[:caret], step.new):
            changes = (Change(0, step.old, begun), Change(len(step.old), "", step.new.removeprefix(begun)))
            excerpt = Excerpt.of(text, caret - len(begun), caret, "")
            return Edit(step.old, changes, excerpt, rejected=frozenset({1}))
        else:
            candidates = sorted(filter(None, (step.old, step.new)), key=len, reverse=True)
            at_caret = [(caret - len(each), each) for each in candidates if text.endswith(each, 0, caret)]
            anywhere = [(text.index(each), each) for each in candidates if text.count(each) == 1]
            typed_into = [place for each in candidates if (place := _typed_into(each, text, caret))]
            if places := [*at_caret, *anywhere, *typed_into]:
                start, found = places[0]
            elif lost := _lost_ending(step.old, text, caret):
                self._put_back(document, lost)
                text = applied(text, (lost,))
                start, found = lost.start + len(lost.new) - len(step.old), step.old
            elif any(_is_like(each, text) for each in candidates):
                raise TextChanged()
            else:  # A key of the user's has replaced the selection.
                start, found = caret, ""
        known = text[:start] + step.old + text[start + len(found) :]
        return replace(edit, excerpt=Excerpt.of(known, start, start + len(step.old), ""), margins=(0, 0))


def _with_formatting(copied: Reply) -> Excerpt:
    html = copied.html if copied.html and is_formatted(copied.html) else ""
    return Excerpt(copied.text, html=html, is_rtf=bool(copied.rtf) and rtf_is_formatted(copied.rtf))


def _with_landmark(text: str, start: int, end: int) -> Span:
    """A short range with a word of its line beside it. Selecting that proves the place."""
    if end - start >= _LEAST_PIECE:
        return start, end
    line_start = text.rfind("\n", 0, start) + 1
    if start > line_start:
        return max(line_start, text.rfind(" ", 0, max(start - _LEAST_PIECE, 0)) + 1), end
    line_end = f"{text}\n".index("\n", end)
    return start, min(line_end, f"{text} ".index(" ", min(end + 1, len(text))))


def _lost_ending(part: str, text: str, caret: int) -> Change | None:
    """What to put back if a key came while `part` was being selected, which is done from its end."""
    start = text.rfind(part[:_LEAST_PIECE], max(caret - len(part) - _MOST_TYPED, 0), caret)
    if start < 0 or part[-_LEAST_PIECE:] in text[start : caret + len(part)]:
        return None
    kept = Prefix.similarity(part, text[start:caret])
    return Change(start + kept, "", part[kept:])


def _is_like(part: str, text: str) -> bool:
    """Whether the text has much the same somewhere, so that putting it back would double it."""
    opening = part[:_MOST_TYPED]
    return len(opening) <= len(text) and partial_ratio(opening, text) >= _LIKE


def _typed_into(part: str, text: str, caret: int) -> tuple[int, str] | None:
    """Where `part` starts, and how it now reads, if the letters before the caret were typed inside it."""
    for typed in range(1, min(caret, _MOST_TYPED) + 1):
        first = max(caret - typed - len(part), 0)
        start = (text[first : caret - typed] + text[caret : caret + len(part)]).find(part)
        if start >= 0:
            return first + start, text[first + start : first + start + len(part) + typed]
    return None


def _begun_before(text: str, new: str) -> str:
    """The first pieces of `new`, if the text ends with them. It went in by chunks, or by typing."""
    start = text.rfind(new[:_LEAST_PIECE])
    while start >= 0 and not new.startswith(text[start:]):
        start = text.rfind(new[:_LEAST_PIECE], 0, start + _LEAST_PIECE - 1)
    return text[start:] if start >= 0 and not text.endswith(new) else ""


def _aim(target: Target, how: str) -> tuple[Paste, Excerpt]:
    """The effect without its text, and what it replaces."""
    source, destination = target.source, target.destination
    handle = source.removeprefix(CURSORLESS) if source.startswith(CURSORLESS) else None
    if destination.startswith(CURSORLESS) or (handle and destination == "paste"):
        place = destination.removeprefix(CURSORLESS) if destination != "paste" else None
        paste = Paste("", "cursorless", target.source_text, target=handle, destination=place)
        return paste, Excerpt(target.source_text)
    if source == DICTATION and destination == "paste":
        return Paste("", "dictation", target.source_text), Excerpt(target.source_text)
    return Paste("", how, target.excerpt.text if target.excerpt else None), target.excerpt or Excerpt("")


def _edit(output: Output, excerpt: Excerpt, text: str, how: str, has_editor: bool) -> Edit:
    if how in BESIDE:
        line = f"\n{text}" if how == "below" and not excerpt.text.endswith("\n") else f"{text}\n"
        return Edit("", (Change(0, "", text),), Excerpt(text), with_line_break=line if has_editor else "")
    run = output.run
    changes: tuple[Change, ...] = (Change(0, excerpt.text, text),)
    if run and (excerpt.text, text) == (run.source, run.fitted):
        changes = run.changes
    elif run and excerpt.text:
        changes = changes_between(excerpt.text, text)
    before, after = excerpt.before, excerpt.after
    pasted, margins = Excerpt(before + text + after), (len(before), len(after))
    return Edit(excerpt.with_neighbours, shifted(changes, len(before)), pasted, margins=margins)


def _safe_for_terminal(text: str, how: str, confirmed: bool) -> str:
    text = text.rstrip("\r\n")
    if how in BESIDE:
        raise HostError("A terminal has no line above or below to paste on.")
    if regex.search(r"[^\P{Cc}\t\r\n]", text):
        raise HostError("It holds control characters, which a terminal would obey. Copy it instead.")
    if _has_line_break(text) and not confirmed:
        raise HostError("It has several lines, and a terminal may run each of them.")
    return text


def _has_line_break(text: str) -> bool:
    return "\n" in text or "\r" in text
