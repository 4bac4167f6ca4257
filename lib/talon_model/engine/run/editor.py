"""The user's document, as one command reads and changes it: where it was asked for, or not at all."""

import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from talon_model.base.errors import HostError, UserError
from talon_model.base.job import Job
from talon_model.engine.effects import Paste, ReadDocument
from talon_model.engine.field import Field, Span, unmade
from talon_model.engine.field.accessible import AccessibleField
from talon_model.engine.field.keyboard import KeyboardField
from talon_model.engine.field.recovery import recover
from talon_model.engine.host import Host, Opening
from talon_model.engine.report import Report
from talon_model.engine.run.target import BESIDE, Loss, Target, TextChanged, Unfinished
from talon_model.engine.state.runs import Runs
from talon_model.engine.state.undo import UndoLog
from talon_model.pipeline.changes.change import Change, shifted
from talon_model.pipeline.changes.formatting import losses
from talon_model.pipeline.document import OBJECT_KINDS, Document, Edit, Excerpt, spaced
from talon_model.pipeline.recipe import CURSORLESS, DICTATION, SELECTION
from talon_model.pipeline.run import Output, Run

_IN_PLACE = ("replace", "chain", *BESIDE)
_PRINTED_AGAIN = (
    "A terminal can only print the original again. What was already printed or saved is unchanged."
)


class Revised(NamedTuple):
    """What came of an undo, a redo, or the finishing of an edit."""

    edit: Edit
    message: str
    text: str  # the range as it is now
    is_exact: bool = True


class MovedOn(UserError):
    """An edit can no longer be undone where it was made."""

    def __init__(self, original: str, reason: HostError) -> None:
        super().__init__(f"The document has moved on, so here is the original. {reason}")
        self.original = original


@dataclass
class _Filing:
    """An edit's place in the undo log, from before its first step."""

    edit: Edit | None  # as the log has it
    run: Run | None = None
    spoken: str = ""


@dataclass
class Editor:
    """A method that changes the document raises `Unfinished` if it may have changed a part of it.

    Any other `HostError` means that nothing has changed.
    """

    host: Host
    opening: Opening
    job: Job
    report: Report
    runs: Runs
    undo: UndoLog
    _excerpts: dict[str, Excerpt] = field(default_factory=dict)  # reading may take keys, so it is done once
    _whole: Document | None = None
    _entry: _Filing = field(default_factory=lambda: _Filing(None))

    @cached_property
    def document(self) -> Document | None:
        """The focused field near the caret, as the command found it, where its program offers that."""
        if self.opening.has_editor and not self.opening.in_terminal and self.opening.selection is None:
            return self.host.ask(ReadDocument("near")).document
        return None

    @cached_property
    def field(self) -> Field:
        if self.document is None:
            return self._keys
        return AccessibleField(self.host, self._write_down, self.report.notice, self.document)

    @property
    def unfinished(self) -> Edit | None:
        """An edit that was interrupted, unless the user has since asked for something else."""
        edit, run = self.undo.unfinished, self.runs.last.run
        return edit if edit and not (run and run.started > edit.begun) else None

    def whole(self) -> Document:
        """All of the field. By keys that takes some copies, and in a terminal it is what was piped in."""
        if self.document and self.document.secret:
            raise UserError("That is a password field, so it was not read.")
        if self._whole is None:
            self._whole = self.document if self.document and self.document.whole else self.field.whole()
        return self._whole

    def reread(self) -> None:
        """Forgets what it has read, since time has passed or the text has changed."""
        self._whole, self._excerpts = None, {}
        for name in "document", "field":
            vars(self).pop(name, None)

    def read(self, name: str) -> Excerpt:
        if name not in self._excerpts:
            self._excerpts[name] = self.field.read(name)
        return self._excerpts[name]

    def target(self, destination: str, changes_document: bool = True) -> Target:
        """At the selection."""
        opening, excerpt = self.opening, self._excerpts.get(SELECTION)
        if opening.in_terminal:
            excerpt = None  # a terminal's selection is on the screen, and a paste does not replace it
        elif opening.selection is not None:
            excerpt = Excerpt(opening.selection)
        elif opening.has_editor and changes_document and not opening.dry_run:
            with suppress(HostError):  # the host still checks the window when it pastes
                excerpt = self.read(SELECTION) if not (self.document and self.document.secret) else None
        return Target(destination, opening.window, excerpt)

    def write(self, output: Output, target: Target, how: str) -> str:
        """Gives what was put in."""
        if target.objection:
            raise HostError(target.objection)
        if self.is_elsewhere(target.window):
            raise HostError("The window has changed since the request.")
        with self.turn():
            if (begun := self.edit_of(output.run)) and begun.aim is not None:
                return self._finish(begun).text  # and never a second copy
            field, target = self._field_for(target, how)
            with self._transaction(_Filing(None, output.run, target.spoken)):
                edit, text = field.write(output, target, how)
                self._file(edit)
        if target.destination != "paste":
            self.erase_dictation(target)
        return text

    def change(
        self,
        document: Document,
        changes: Iterable[Change],
        select: Span | None = None,
        spoken: str = "",
        accepts_loss: bool = False,
    ) -> Edit:
        """Makes changes anywhere in the document as one edit. `select` counts in the changed text."""
        if not (changes := tuple(changes)):
            raise HostError("That changes nothing.")
        # The user has named these words, and knows how they look. A link's target or a footnote is unseen.
        unseen = [mark for mark in document.marks if mark.kind in ("link", "table", *OBJECT_KINDS)]
        if not accepts_loss and (lost := losses(changes, unseen, document.text)):
            raise Loss(", ".join(lost))
        start, end = changes[0].start, changes[-1].end
        edit = unmade(document, start, end, shifted(changes, -start))
        with self._transaction(_Filing(None, spoken=spoken)):
            return self._file(self.field.make(document, start, edit, frozenset(), select))

    def format(self, document: Document, start: int, end: int, style: str) -> Edit:
        """Gives a range the program's own bold, italic, underline, heading or list."""
        with self._transaction(_Filing(None)):
            return self._file(self.field.format(document, start, end, style))

    def revise(self, edit: Edit, rejected: frozenset[int]) -> Edit:
        """Makes those of its changes stand that are not `rejected`."""
        if self.is_elsewhere(edit.window):
            raise HostError("That was pasted into another window.")
        with self._transaction(_Filing(edit)):
            return self._file(self._field_of(edit.excerpt).revise(edit, rejected))

    def take_back(self) -> Revised:
        with self.turn():
            if (edit := self.undo.last) is None:
                raise UserError("There is nothing to undo.")
            if self.opening.in_terminal and not self.is_elsewhere(edit.window):
                self.undo.move(edit)
                raise UserError(
                    "Text in a terminal cannot be taken back from here, nor can a command that has run. "
                    "If it is still at the prompt, Control U clears the line in most shells."
                )
            try:
                undone = self.revise(edit, edit.everything)
            except Unfinished:
                raise
            except HostError as error:
                if not self.has_field_of(edit):
                    raise UserError(f"{error} Go back to where it was made, and say it again.") from error
                if (edit.excerpt.field or edit.steps) and not isinstance(error, TextChanged):
                    raise  # The text is still there, so saying it again may work.
                self.undo.move(edit)
                if not edit.original:
                    raise UserError(
                        f"Nothing was deleted, and that paste replaced no text. {error}"
                    ) from error
                raise MovedOn(edit.original, error) from error
            stood = edit.rejected if edit.aim is None or edit.aim == edit.everything else edit.aim
            self.undo.move(undone, undone=(undone, stood))
        return self._told(edit, undone)

    def make_again(self) -> Revised:
        with self.turn():
            if begun := self.undo.unfinished:
                return self._finish(begun)
            if not self.undo.edits.undone:
                raise UserError("There is nothing to redo.")
            edit = self.revise(*self.undo.edits.undone[-1])
        return Revised(edit, "Made the edit again.", edit.excerpt.text)

    def finish(self) -> Revised:
        """Takes the steps that an interruption has left."""
        with self.turn():
            if (edit := self.undo.last) is None:
                raise UserError("There is no edit to finish.")
            if edit.aim is None:
                return Revised(edit, "Those changes are in the document already.", edit.excerpt.text)
            return self._finish(edit)

    def select(self, excerpt: Excerpt) -> None:
        self._field_of(excerpt).select(excerpt)

    def select_range(self, document: Document, start: int, end: int) -> None:
        with self.turn():
            self._whole = None
            self.field.select_range(document, start, end)

    def excerpt_in(self, document: Document, span: range) -> Excerpt:
        """A range of what `whole` gave, for an answer to replace later."""
        return Excerpt.of(document.text, span.start, span.stop, document.field)

    def recent(self, document: Document) -> range | None:
        """What was last dictated or changed."""
        if (edit := self.undo.last) is None or not self.has_field_of(edit):
            return None
        if edit.excerpt.field or edit.excerpt.is_placed:
            found = recover(edit, document.text)
            return range(found.start, found.start + len(found.edit.excerpt.text)) if found else None
        # By keys, a paste is known only by its standing before the caret.
        if not document.text.endswith(edit.excerpt.text, 0, document.end):
            return None
        return range(document.end - len(edit.excerpt.text) + edit.margins[0], document.end - edit.margins[1])

    def edit_of(self, run: Run | None) -> Edit | None:
        """The latest edit that put that run's answer into this window."""
        own = (each for each in reversed(self.undo.edits.done) if run and each.run == run.started)
        return next((each for each in own if not self.is_elsewhere(each.window)), None)

    def excerpt_of(self, edit: Edit) -> Excerpt:
        """An edit's text, as a range to replace."""
        if edit.excerpt.field or edit.excerpt.is_placed:
            return edit.excerpt
        whole = edit.excerpt.text
        start, end = edit.margins[0], len(whole) - edit.margins[1]
        return Excerpt(whole[start:end], whole[:start], whole[end:], selected=False)

    def holds(self, excerpt: Excerpt) -> bool:
        return self.field.holds(excerpt)

    def holds_caret(self, excerpt: Excerpt) -> bool:
        return bool(excerpt.field) == bool(self.document) and self.field.holds_caret(excerpt)

    def is_elsewhere(self, window: object) -> bool:
        return self.opening.has_editor and window not in (None, self.opening.window)

    def has_field_of(self, edit: Edit) -> bool:
        field = self.document.field if self.document else ""
        return not self.is_elsewhere(edit.window) and edit.excerpt.field in ("", field)

    def erase_dictation(self, target: Target) -> None:
        if target.source == DICTATION:
            try:
                self.host.ask(Paste("", "dictation", target.source_text))
            except HostError as error:
                self.report.notice(f"The dictation was left in place. {error}")

    def turn(self) -> AbstractContextManager[object]:
        # A terminal's pipe may stall for as long as it likes, so it holds up nobody.
        return self.undo.turn if self.opening.has_editor else nullcontext()

    @cached_property
    def _keys(self) -> KeyboardField:
        return KeyboardField(self.host, self._write_down, self.report.notice)

    @contextmanager
    def _transaction(self, entry: _Filing) -> Iterator[None]:
        """What is written down in it stays in the undo log, unless it is sure that nothing has changed."""
        with self.turn():
            self.job.check()
            before, self._entry, self._whole = self.undo.edits, entry, None
            try:
                yield
            except Unfinished:
                raise
            except UserError:
                if entry.edit:
                    self.undo.go_back(before, unless_forgotten=entry.edit)
                raise

    def _write_down(self, edit: Edit) -> None:
        if self.opening.has_editor and edit.steps:
            self._file(replace(edit, begun=time.time()))
            self.undo.save()

    def _file(self, edit: Edit) -> Edit:
        entry, logged = self._entry, self._entry.edit
        if logged:
            edit = replace(edit, window=logged.window, run=logged.run, spoken=logged.spoken)
            edit = replace(edit, begun=edit.begun or logged.begun)
            self.undo.move(logged, done=edit)
        elif edit.changes or not self.opening.has_editor:
            run = entry.run
            edit = replace(
                edit, window=self.opening.window, run=run.started if run else None, spoken=entry.spoken
            )
            with self.runs.recording(self.job) as is_kept:
                self.undo.add(edit, may_save=is_kept and not (run and run.forgotten))
        entry.edit = edit
        return edit

    def _finish(self, edit: Edit) -> Revised:
        if edit.aim == edit.everything and edit is self.undo.last:
            return self.take_back()
        edit = self.revise(edit, edit.aim or frozenset())
        with suppress(HostError):
            if (
                edit.marks
                and not edit.is_lossy
                and (lost := self.field.changed_marks(edit, is_same_range=False))
            ):
                return Revised(
                    edit,
                    f"Finished the edit, but lost some formatting: {', '.join(lost)}.",
                    edit.excerpt.text,
                    False,
                )
        return Revised(edit, "Finished the edit.", edit.excerpt.text)

    def _told(self, edit: Edit, undone: Edit) -> Revised:
        """An undo, with no more claimed for it than is true."""
        text = undone.original
        if not self.opening.has_editor:
            return Revised(undone, _PRINTED_AGAIN, text)
        if any(not (change.old or change.new) for change in undone.changes):
            return Revised(undone, "Restored the rest of the original.", text, False)
        if spaced(undone.excerpt.text) != spaced(text):
            return Revised(undone, "Restored the words, but not their line breaks.", text, False)
        try:
            field = self._field_of(edit.excerpt)
            changed = (
                field.changed_marks(undone, is_same_range=edit.original == text)
                if edit.marks or edit.style or edit.is_lossy
                else []
            )
        except HostError:
            return Revised(undone, "Restored the words. Their formatting could not be checked.", text, False)
        if changed:
            message = f"Restored the words, but not all their formatting: {', '.join(changed)}."
            return Revised(undone, message, text, False)
        return Revised(undone, "Restored the original.", text)

    def _field_of(self, excerpt: Excerpt) -> Field:
        """A field may cease to offer a document once it is edited. Keys then find the text by its words."""
        return self.field if excerpt.field else self._keys

    def _field_for(self, target: Target, how: str) -> tuple[Field, Target]:
        excerpt = target.excerpt
        if self.document and self.document.secret:
            raise HostError("That is a password field.")
        has_handle = target.source.startswith((DICTATION, CURSORLESS)) and target.destination == "paste"
        if excerpt is None or has_handle or how == "cursorless":
            return self._keys, target
        if how in _IN_PLACE or not excerpt.field:
            return self._field_of(excerpt), target
        # Snippets, chunks and typing go by keys, over a range that is selected first.
        if self.document and not self.document.editable:
            raise HostError("That text cannot be edited.")
        if excerpt.text and self.document and self.document.marks and not target.accepts_loss:
            raise Loss("any formatting that the text has")
        self.select(excerpt)
        return self._keys, replace(target, excerpt=Excerpt(excerpt.text))
