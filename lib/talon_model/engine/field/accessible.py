"""A field whose program offers it as a document: only the changes are made, and each is read back."""

from dataclasses import dataclass, replace

from talon_model.base.errors import HostError, UserError
from talon_model.engine.effects import Apply, ReadDocument
from talon_model.engine.field import CHANGED, Field, Span, unit_at
from talon_model.engine.field.plan import Plan
from talon_model.engine.field.recovery import Recovered, recover
from talon_model.engine.run.target import Loss
from talon_model.pipeline.changes.change import Change, applied, shifted
from talon_model.pipeline.changes.copied_html import CopiedHtml
from talon_model.pipeline.changes.formatting import WouldLose, carried_through, losses
from talon_model.pipeline.document import BLOCK_KINDS, Document, Edit, Excerpt, Mark
from talon_model.pipeline.recipe import SELECTION, WHOLE

_ELSEWHERE = "Another field has the focus now."


@dataclass
class AccessibleField(Field):
    document: Document  # as it was last read

    def read(self, name: str) -> Excerpt:
        document = self.document
        if document.secret:
            raise UserError("That is a password field, so it was not read.")
        if name == SELECTION:
            return Excerpt.of(document.text, document.start, document.end, document.field, selected=True)
        if name in WHOLE:
            if not (document := document if document.whole else self.whole()).whole:
                raise UserError("This document is too long to read whole. Select a part of it.")
            start, end = 0, len(document.text)
        elif name == "line" and document.line:
            start, end = document.line
        else:
            around = unit_at(document, name)
            start, end = around.start, around.stop
        return Excerpt.of(document.text, start, end, document.field)

    def whole(self) -> Document:
        return self._reread(everything=True)

    def make(
        self,
        document: Document,
        start: int,
        edit: Edit,
        rejected: frozenset[int],
        select: Span | None,
        must_keep: bool = False,
    ) -> Edit:
        _require_editable(document)
        # A browser turns some spaces into no-break ones, which finding a range overlooks.
        changes = tuple(
            replace(each, old=document.text[each.start : each.end])
            for each in shifted(edit.revision(rejected), start)
        )
        html = "" if rejected else edit.html
        if must_keep:
            # Rich text replaces its range whole, and not only the letters that differ.
            _refuse_losses(document, tuple(replace(each, new="") for each in changes) if html else changes)
        undoes = edit.is_lossy and rejected == edit.everything
        steps, htmls = (
            (changes, (html,)) if html and changes else self._plan(document, start, edit, changes, rejected)
        )
        self._begin(edit, shifted(steps, -start), rejected)
        reply = self._change(Apply(document.snapshot, steps, select, htmls, undoes))
        if reply.text:
            self.tell(reply.text)
        arrived = tuple(replace(step, new=text) for step, text in zip(steps, reply.texts, strict=True))
        self.document = replace(document, text=applied(document.text, arrived))
        if html and arrived:  # a program renders it in its own way
            edit = replace(edit, changes=(replace(edit.changes[0], new=arrived[0].new),))
        end = start + len(edit.text_without(rejected))
        made = replace(
            edit, excerpt=Excerpt.of(self.document.text, start, end, document.field), rejected=rejected
        )
        if reply.text:
            found = recover(replace(edit, steps=shifted(steps, -start), aim=rejected), self._reread().text)
            return found.edit if found else made
        if not document.rich or rejected == edit.everything:
            return made
        has_blocks = bool(html) or any("\n" in each.old + each.new for each in changes)
        made = replace(made, is_lossy=has_blocks or any(_touches(document, step) for step in steps))
        return self._checked(made) if must_keep and made.is_lossy and not html else made

    def select(self, excerpt: Excerpt) -> None:
        if (start := self._find(excerpt)) is None:
            raise HostError(CHANGED)
        self.select_range(self.document, start, start + len(excerpt.text))

    def select_range(self, document: Document, start: int, end: int) -> None:
        self.host.ask(Apply(document.snapshot, (), (start, end)))

    def format(self, document: Document, start: int, end: int, style: str) -> Edit:
        raise HostError("This text cannot be formatted from here.")

    def holds(self, excerpt: Excerpt) -> bool:
        try:
            return self._find(excerpt) is not None
        except HostError:
            return False

    def holds_caret(self, excerpt: Excerpt) -> bool:
        document = self.document
        start = excerpt.find(document.text) if excerpt.field == document.field else None
        return start is not None and start <= document.start <= document.end <= start + len(excerpt.text)

    def missing_marks(self, edit: Edit) -> list[str]:
        if not self.document.rich or (start := self._find(edit.excerpt)) is None:
            return []
        now = self.document.marks_in(start, start + len(edit.excerpt.text))
        kinds = dict.fromkeys(mark.kind for mark in (*edit.marks, *now))

        def extent(marks: tuple[Mark, ...], kind: str) -> int:
            return sum(mark.end - mark.start for mark in marks if mark.kind == kind)

        is_same_text = edit.excerpt.text == edit.original
        return [kind for kind in kinds if is_same_text and extent(edit.marks, kind) > extent(now, kind)]

    def _plan(
        self,
        document: Document,
        start: int,
        edit: Edit,
        changes: tuple[Change, ...],
        rejected: frozenset[int],
    ) -> tuple[tuple[Change, ...], tuple[str, ...]]:
        """The steps, and the HTML of each."""
        plan = Plan(document, changes)
        if not (copied := tuple(filter(plan.needs_copy, plan.steps))):
            return plan.steps, ()
        self._begin(edit, shifted(plan.steps, -start), rejected)
        copies = dict(
            zip(copied, self._change(Apply(document.snapshot, copied, command="copy")).texts, strict=True)
        )
        try:
            return plan.steps, tuple(
                carried_through(copies[step], step.old, shifted(parts, -step.start))
                if copies.get(step)
                else ""
                for step, parts in zip(plan.steps, plan.parts, strict=True)
            )
        except WouldLose:
            return Plan(document, changes, may_copy=False).steps, ()

    def _checked(self, edit: Edit) -> Edit:
        """Takes the edit back if the program has dropped some formatting after all."""
        if (start := self._find(edit.excerpt)) is None:
            return edit
        kept = {mark.kind for mark in self.document.marks_in(start, start + len(edit.excerpt.text))}
        if lost := sorted({mark.kind for mark in edit.marks} - kept - {*BLOCK_KINDS}):
            undone = self.make(self.document, start, edit, edit.everything, None)
            if not self.missing_marks(undone):
                raise Loss(f"its {' and '.join(lost)}")
            self.tell(f"The program has dropped the {' and '.join(lost)}.")
            return self.revise(undone, frozenset())
        return edit

    def _recover(self, edit: Edit) -> tuple[Document, Recovered]:
        start = self._find(edit.excerpt)
        if start is not None and not edit.steps:
            return self.document, Recovered(start, edit)
        if edit.html and edit.steps and not edit.aim:  # What arrived of it is what the HTML shows.
            shown = replace(edit.changes[0], new=CopiedHtml(edit.html).text.strip("\n"))
            edit = replace(edit, changes=(shown,), steps=(shown,))
        return super()._recover(edit)

    def _put_back(self, document: Document, lost: Change) -> None:
        self._change(Apply(document.snapshot, (lost,), undoes=True))

    def _locate(self, excerpt: Excerpt) -> tuple[Document, int | None]:
        start = self._find(excerpt)
        return self.document, start

    def _find(self, excerpt: Excerpt) -> int | None:
        if excerpt.field != self._reread().field:
            raise HostError(_ELSEWHERE)
        start = excerpt.find(self.document.text)
        if start is None and not self.document.whole:
            return excerpt.find(self.whole().text)
        return start

    def _reread(self, everything: bool = False) -> Document:
        document = self.host.ask(ReadDocument("all" if everything else "near")).document
        if document is None or document.field != self.document.field:
            raise HostError(_ELSEWHERE)
        self.document = document
        return document


def _require_editable(document: Document) -> None:
    if document.secret or not document.editable:
        raise HostError("That is a password field." if document.secret else "That text cannot be edited.")


def _refuse_losses(document: Document, changes: tuple[Change, ...]) -> None:
    marks = [mark for mark in document.marks if mark.kind not in BLOCK_KINDS]
    if lost := losses(changes, marks, document.text):
        raise Loss(", ".join(lost))


def _touches(document: Document, step: Change) -> bool:
    edges = (
        edge for mark in document.marks if mark.kind not in BLOCK_KINDS for edge in (mark.start, mark.end)
    )
    return any(step.start <= edge <= step.end for edge in edges)
