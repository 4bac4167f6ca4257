"""The `document` and `apply` effects of docs/hosts.md, over any `TextField`."""

import re
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from html import unescape
from typing import Any, NamedTuple

from .edits import (
    NO_BREAK_SPACE,
    Edit,
    difference,
    in_place_of,
    inserting_steps,
    moved,
    moved_range,
    overtyping_steps,
    spaced,
    start_after,
    trimmed,
    word_edits,
)
from .text_field import OBJECT, Altered, DocumentError, Mark, TextField, Waits

_CLOSERS = tuple(")]}>\"'`*_”’»")
_KEPT_SNAPSHOTS = 16
_MOST_UNDOS = 100
_SETTLING_SECONDS = 0.1
_SLACK = 40  # the characters beside an edit that its steps may have touched and put back


class _Snapshot(NamedTuple):
    field: TextField
    text: str
    marks: Sequence[Mark]


class _Loss(NamedTuple):
    """An edit that no change of text can take back, since it made or removed formatting."""

    field: str
    before: str
    after: str

    def is_undone_by(self, field: str, now: str, wanted: str) -> bool:
        """Blank lines do not count: a browser may tell of the one that its paste added much later."""
        ours, theirs = (self.after, self.before), (spaced(now), spaced(wanted))
        return field == self.field and list(map(_lines, ours)) == list(map(_lines, theirs))


class Documents:
    """Used by one thread at a time."""

    def __init__(self) -> None:
        self._snapshots: dict[str, _Snapshot] = {}
        self._loss: _Loss | None = None  # if the last edit was one

    def read(self, field: TextField) -> dict[str, Any]:
        """The `document` of the reply."""
        if field.secret:
            snapshot, (start, end), line = _Snapshot(field, "", ()), (0, 0), None
        else:
            snapshot = _Snapshot(field, field.text(), field.marks())
            (start, end), line = field.selection(), field.line()
        name = secrets.token_hex(8)
        self._snapshots = dict([*self._snapshots.items(), (name, snapshot)][-_KEPT_SNAPSHOTS:])
        return {
            "field": field.name,
            "snapshot": name,
            "text": snapshot.text,
            "start": start,
            "end": end,
            "line": line and list(line),
            "marks": [mark.as_message() for mark in snapshot.marks],
            **{
                trait: getattr(field, trait) for trait in ("whole", "editable", "rich", "multiline", "secret")
            },
        }

    def apply(self, effect: Mapping[str, Any], check: Callable[[], None] = lambda: None) -> Any:
        work = self._apply(effect, check)
        try:
            while True:
                pause = next(work)
                yield getattr(pause, "seconds", pause)
        except StopIteration as end:
            return end.value

    def _apply(
        self, effect: Mapping[str, Any], check: Callable[[], None] = lambda: None
    ) -> Waits[dict[str, Any]]:
        """The reply. Before each step, `check` may raise `DocumentError` to have everything put back."""
        if (snapshot := self._snapshots.get(effect["snapshot"])) is None:
            raise DocumentError("The text was read too long ago.")
        field = snapshot.field
        asked = [
            Edit(each["start"], each["old"], each["new"], each.get("html")) for each in effect["changes"]
        ]
        _check_possible(field, asked)
        editor = _Editor(field, snapshot.marks, check)
        meanwhile = difference(snapshot.text, editor.text)
        changes = [change._replace(start=start_after(change, meanwhile)) for change in asked]
        if not all(editor.text.startswith(change.old, change.start) for change in changes):
            raise DocumentError("The text has changed.")
        selection = field.selection()
        edges = {moved(at, [meanwhile]) for mark in snapshot.marks for at in (mark.start, mark.end)}
        before, wanted = editor.text, editor.text
        for change in reversed(changes):
            wanted = change.made_in(wanted)
        loss = self._loss
        if (
            loss
            and loss.is_undone_by(field.name, before, wanted)
            and (yield from editor.undo_to(loss.before))
        ):
            made, self._loss = changes, None
        elif made := (yield from editor.make(changes, edges)):
            is_loss = _can_use_undo(field) and _is_loss(editor.edits, snapshot)
            self._loss = _Loss(field.name, spaced(before), spaced(editor.text)) if is_loss else None
        if effect.get("select"):
            selection = moved_range(effect["select"], _surprises(snapshot.text, asked, made, editor.text))
        else:
            selection = moved_range(selection, editor.edits)
        try:
            if field.selection() != selection:
                yield from field.select_and_wait(*selection)
        except DocumentError:
            # With the text in, an error would have the engine offer it a second time.
            if not changes:
                raise
        return {"texts": [change.new for change in made]}


def _can_use_undo(field: TextField) -> bool:
    """It must be seen what the undo does, wherever in the field that is."""
    return field.has_undo and field.rich and field.whole


def _is_loss(edits: Sequence[Edit], snapshot: _Snapshot) -> bool:
    if any(edit.html or "\n" in edit.old for edit in edits):
        return True
    return len(snapshot.field.marks()) < len(snapshot.marks)


def _surprises(text: str, asked: Sequence[Edit], made: Sequence[Edit], now: str) -> list[Edit]:
    """From the text that the engine expects to the real one: rendered Markdown, and the user's typing."""
    edits, growth = [], 0
    for change, actual in zip(asked, made, strict=True):
        placed = Edit(change.start + growth, change.old, actual.new)
        text, growth = placed.made_in(text), growth + len(placed.new) - len(placed.old)
        if change.html:
            edits.append(placed._replace(old=change.new))
    return [*edits, difference(text, now)]


def _check_possible(field: TextField, changes: Sequence[Edit]) -> None:
    if field.secret:
        raise DocumentError("This is a password field.")
    if changes and not field.editable:
        raise DocumentError("This text cannot be edited.")
    if not field.multiline and any("\n" in change.new for change in changes):
        raise DocumentError("This field takes only one line.")


class _Editor:
    """Makes changes in small steps, each of which is read back, and can take them all back."""

    def __init__(self, field: TextField, marks: Sequence[Mark], check: Callable[[], None]) -> None:
        self.text = self._original = field.text()
        self.edits: list[Edit] = []  # in the order made, each in the text of its time
        self._field, self._check, self._objects = field, check, _objects(marks)
        self._steps: list[Edit] = []  # the same, as they were carried out
        self._unconfirmed: Edit | None = None

    def make(self, changes: Sequence[Edit], edges: set[int]) -> Waits[list[Edit]]:
        """Returns them with the text that they left. `edges` are where the formatting changes."""
        # The last goes first, so that the others' offsets hold.
        plans = [self._plan(change, edges) for change in reversed(changes)]
        made = []
        try:
            for change, plan in zip(reversed(changes), plans, strict=True):
                original, length = self.text, len(self.text)
                for edit in plan:
                    before = len(self.text)
                    for step in self._steps_of(edit, edges):
                        self._check()
                        yield from self._take(step)
                    end = edit.end + len(self.text) - before
                    self.edits.append(edit._replace(new=self.text[edit.start : end]))
                end = change.end + len(self.text) - length
                if self._field.rich:
                    yield from self._loosen_spaces(change, original, end)
                made.append(change._replace(new=self.text[change.start : end]))
        except DocumentError as error:
            try:
                yield from self._roll_back()
            except DocumentError:
                raise DocumentError(f"{error} Part of the edit could not be taken back.") from error
            raise
        return made[::-1]

    def undo_to(self, wanted: str, idle: int = 0) -> Waits[bool]:
        """By the program's own undo. If that leads anywhere else, it is redone.

        So many `idle` presses may leave the text as it is, as those for a refused key do.
        """
        start, whole, presses = self.text, difference(self.text, wanted), 0
        head = spaced(start[: max(whole.start - _SLACK, 0)])
        tail = spaced(start[whole.end + _SLACK :])

        def is_reached() -> bool:
            self.text = self._field.text()
            return spaced(self.text) == spaced(wanted)

        while presses < _MOST_UNDOS:
            presses += 1
            has_changed = yield from self._press_undo()
            # A browser tells of one step in parts, and a press too many would undo the user's own work.
            if (yield from self._field.wait_for(is_reached, _SETTLING_SECONDS)):
                self.edits.append(whole)
                return True
            idle, now = idle - (not has_changed), spaced(self.text)
            if not (idle >= 0 and now.startswith(head) and now.endswith(tail)):
                break
        for _ in range(presses):
            yield from self._press_undo(redo=True)
        if spaced(self.text) != spaced(start):
            raise DocumentError("The program's own undo went astray. Check the text, and use its redo.")
        return False

    def _press_undo(self, redo: bool = False) -> Waits[bool]:
        self._field.press_undo(redo)
        has_changed = yield from self._field.wait_for(lambda: self._field.text() != self.text)
        self.text = self._field.text()
        return has_changed

    def _plan(self, change: Edit, edges: set[int]) -> list[Edit]:
        if not self._field.rich:
            edits = [trimmed(change._replace(html=None))]
        elif change.html:
            return [change]
        else:
            edits = word_edits(change, edges)
            if any(OBJECT in edit.new for edit in edits):
                raise DocumentError("An image cannot be moved or put back as text.")
        return [edit for edit in reversed(edits) if edit.old != edit.new]

    def _steps_of(self, edit: Edit, edges: set[int]) -> list[Edit]:
        if edit.html or not self._field.rich:
            return [edit]
        if self._field.overtypes:
            steps = overtyping_steps(edit, self.text, edges)
        else:
            steps = inserting_steps(edit, self.text, edges, self._field.leans_right)
        return [step for step in steps if step.old != step.new]

    def _take(self, step: Edit) -> Waits[None]:
        before, self._unconfirmed = self.text, step
        now = before

        def has_arrived() -> bool:
            nonlocal now
            now = self._field.text()
            if not step.html:
                return spaced(now) == spaced(step.made_in(before))
            arrived = in_place_of(step, before, now)
            wanted = _letters(unescape(re.sub("<[^>]*>", "", step.html))), _letters(step.new)
            return now != before and arrived is not None and _letters(arrived) in wanted

        def is_typed_out() -> bool:
            return has_arrived() and not step.start < self._field.selection()[1] < step.start + len(step.new)

        yield from self._field.replace(step.start, step.end, step.new, step.html)
        if not step.html and step.new.endswith(_CLOSERS):
            # An editor that closes brackets shows the whole text while our own last keys are on their way.
            yield from self._field.wait_for(is_typed_out)
            is_taken = has_arrived()
        else:
            is_taken = yield from self._field.wait_for(has_arrived)
        if not is_taken:
            raise _failure(step, before, now)
        self._steps.append(step._replace(new=now[step.start : step.end + len(now) - len(before)]))
        self.text, self._unconfirmed = now, None

    def _loosen_spaces(self, change: Edit, original: str, end: int) -> Waits[None]:
        """A browser makes a space unbreakable while it ends a line or meets another, and may leave it so."""
        first = max(change.start - 1, 0)
        if NO_BREAK_SPACE in change.new + original[first : change.end + 1]:
            return
        for at in range(first, min(end + 1, len(self.text))):
            if at and re.match(rf"\S{NO_BREAK_SPACE}\S", self.text[at - 1 : at + 2]):
                yield from self._field.loosen_space(at)
                if spaced(now := self._field.text()) != spaced(self.text):
                    raise DocumentError("The text changed while it was being edited.")
                self.text = now

    def _roll_back(self) -> Waits[None]:
        """Leaves alone what the user has typed meanwhile."""
        steps, before, self.text = self._steps[:], self.text, self._field.text()
        typed, reached, is_astray = difference(before, self.text), self.text, False
        if (step := self._unconfirmed) and self.text != before:
            if (arrived := in_place_of(step, before, self.text)) is not None:
                steps.append(step._replace(new=arrived))
                typed = difference(self.text, self.text)
            elif (beside := difference(step.made_in(before), self.text)).size < typed.size:
                steps.append(step)
                typed = beside
            else:
                is_astray = True
        # Unlike the steps reversed, the program's own undo brings back a link, and finds a step that went
        # astray. It would also take back what the user has typed.
        if (is_astray or typed.old or (steps and not typed.new)) and _can_use_undo(self._field):
            with suppress(DocumentError):
                if (yield from self.undo_to(self._original, idle=1)):
                    return
            if spaced(self._field.text()) != spaced(reached):
                raise DocumentError("The text is no longer known.")
        for step in reversed(steps):
            undo = step.inverse()
            if undo.end <= typed.start:
                typed = typed._replace(start=typed.start + len(undo.new) - len(undo.old))
            else:
                undo = undo._replace(start=start_after(undo, typed))
            if OBJECT in undo.new:
                raise DocumentError("An image is gone.")
            # Where the formatting changes is no longer known, so it may be just here.
            undo = trimmed(undo)
            for each in self._steps_of(undo, {undo.start, undo.end}):
                yield from self._take(each)
        if steps and _objects(self._field.marks()) < self._objects:
            raise DocumentError("A link is gone.")


def _failure(step: Edit, before: str, now: str) -> DocumentError:
    arrived = in_place_of(step, before, now)
    # A letter that has no key of its own is sometimes lost, however much room there is.
    kind = DocumentError if step.new.isascii() else Altered
    if now == before:
        return kind("The field did not take the change. It may be full.")
    if arrived is None:
        return DocumentError("The text changed while it was being edited.")
    if step.new.startswith(arrived):
        return kind("The field takes only part of the text.")
    return Altered("The field altered the text as it went in.")


def _objects(marks: Sequence[Mark]) -> int:
    return sum(mark.kind in ("link", "image") for mark in marks)


def _lines(text: str) -> list[str]:
    return list(filter(None, text.split("\n")))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
