"""Answers of which only a part goes in: a long text's findings, and a correction with doubts."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from talon_model.base.errors import HostError
from talon_model.engine.call import Call
from talon_model.engine.report import Outcome
from talon_model.engine.run import popup
from talon_model.engine.run.destinations import deliver
from talon_model.engine.run.popup import HeldAnswer
from talon_model.engine.run.target import Target
from talon_model.pipeline.changes.change import Change, shifted
from talon_model.pipeline.changes.formatting import losses
from talon_model.pipeline.document import Document, Excerpt, accepted
from talon_model.pipeline.prompt.secrets import find_secret
from talon_model.pipeline.review import Review
from talon_model.pipeline.run import Output, Run
from talon_model.views.answer_panel import AnswerView, review_summary

_SHORTEST_REVIEWED = 1500  # characters; a model takes less in one piece


class Findings:
    """Collects a long text's findings as its pieces are finished. The user can begin on them at once."""

    def __init__(self, call: Call, run: Run, origin: Excerpt) -> None:
        document = call.editor.whole()
        original, self._start = as_known(document, origin, run.source)
        self.caret = min(max(document.start - self._start, 0), len(run.source))  # in the source
        self._call, self._run, self._has_begun = call, run, False
        named = run.attempt.recipe.range
        title = f"Changes to {named.said}" if named else "Changes"
        self._empty = Review(title, original, window=call.opening.window, field=origin.field, run=run.started)

    @classmethod
    def wanted_for(cls, call: Call, run: Run, target: Target) -> "Findings | None":
        origin = run.attempt.origin
        is_in_place = origin and target.excerpt == origin and target.destination == "paste"
        is_long = len(run.source) > _SHORTEST_REVIEWED
        if origin and origin.field and is_in_place and is_long:
            return cls(call, run, origin)
        return None

    @property
    def is_open(self) -> bool:
        """False for a text that took one piece, and for a review that was erased or replaced meanwhile."""
        return self._call.engine.reviews.review.run == self._run.started

    def add(self, changes: Sequence[Change]) -> None:
        call, found = self._call, shifted(changes, self._start)
        if not self._has_begun:
            self._has_begun = True
            with call.runs.recording(call.job) as is_kept:
                if is_kept:
                    has_secret = bool(find_secret(self._empty.original))
                    call.engine.reviews.begin(replace(self._empty, holds_secret=has_secret), call.job)
                    call.show_review()
        if self.is_open:
            call.engine.reviews.update(lambda review: replace(review, findings=review.findings + found))
            call.redraw_review()

    def finish(self) -> Outcome:
        """The sure findings go in as one step of undo, unless the user has begun to go through them."""
        call, trouble = self._call, ""
        with call.editor.turn():
            review = call.engine.reviews.review
            has_begun = review.current is not None or review.made or review.rejected
            if not (has_begun or self._run.attempt.recipe.is_unsure):
                sure = [index for index, finding in enumerate(review.findings) if not finding.doubt]
                try:
                    revise(call, make=sure)
                except HostError as error:
                    trouble = f"{error} "
        review = call.engine.reviews.end()
        call.redraw_review()
        is_whole = len(review.made) == len(review.findings)
        return Outcome(
            trouble + review_summary(review),
            "done" if review.made or is_whole else "waiting",
            pasted=self._run.fitted if is_whole else None,
            in_panel=not trouble and call.screen.subject(Review) is not None,
        )


def as_known(document: Document, excerpt: Excerpt, original: str) -> tuple[str, int]:
    """The field's text with `original` in the excerpt's place, and where that starts."""
    if (start := excerpt.find(document.text)) is None:
        raise HostError("That text is no longer in the field.")
    return document.text[:start] + original + document.text[start + len(excerpt.text) :], start


def document_under_review(call: Call) -> Document:
    if not call.opening.has_editor or call.editor.is_elsewhere(call.engine.reviews.review.window):
        raise HostError("Those changes are for another window. Go back to it, and say it again.")
    call.editor.reread()  # the model may have taken minutes
    document = call.editor.whole()
    if not call.engine.reviews.review.is_about(document):
        raise HostError("Those changes are for another field. Go back to it, and say it again.")
    return document


def revise(call: Call, make: Collection[int] = (), unmake: Collection[int] = ()) -> set[int]:
    """Gives those that were left alone, since their words have changed or they would lose formatting."""
    document, review = document_under_review(call), call.engine.reviews.review
    places = review.places(document.text)
    changes = {}
    for index in (*make, *unmake):
        if (place := places.get(index)) and place.is_made != (index in make):
            finding, span = review.findings[index], place.span
            there = document.text[span.start : span.stop]
            changes[index] = Change(span.start, there, finding.old if place.is_made else finding.new)
    harmful = set()
    if losses(tuple(changes.values()), document.marks, document.text):
        harmful = {index for index, each in changes.items() if losses((each,), document.marks, document.text)}
    if safe := [each for index, each in changes.items() if index not in harmful]:
        call.editor.change(document, sorted(safe, key=lambda each: each.start))
    made = review.seeing(places).made ^ (changes.keys() - harmful)
    call.engine.reviews.update(lambda now: replace(now, made=frozenset(made), rejected=now.rejected - made))
    # One that was never made can be rejected wherever its words have gone.
    return harmful | ({*make, *review.made.intersection(unmake)} - places.keys())


def paste_accepted(call: Call, held: HeldAnswer, target: Target) -> Outcome:
    """Without the changes that are rejected, each of which can still be accepted afterwards."""
    run, rejected, text = held.output.run, held.view.rejected, held.accepted_text
    outcome = deliver(call, Output(text.strip(), run, fitted=text), target)
    edit = call.editor.edit_of(run) if outcome.pasted else None
    if edit and edit.original == held.original:
        whole = replace(edit, changes=held.changes, rejected=rejected)
        if whole.text_without(rejected) == edit.excerpt.text:
            call.engine.undo.move(edit, done=whole)
    call.report.only(text.strip(), accepted(held.changes, rejected))
    return outcome


def paste_sure_changes(call: Call, output: Output, run: Run, target: Target) -> Outcome | None:
    """None if no part of the correction can go in by itself."""
    doubtful = frozenset(index for index, change in enumerate(run.changes) if change.doubt)
    is_in_place = target.destination == "paste" and target.excerpt and target.excerpt.words == run.source
    is_live = call.opening.has_editor and not call.opening.in_terminal and not target.objection
    if not (is_live and is_in_place and 0 < len(doubtful) < len(run.changes)):
        return None
    view = AnswerView(run.concern, "changes", rejected=doubtful, doubted=doubtful)
    outcome = paste_accepted(call, HeldAnswer(output, view, target), target)
    if not (outcome.pasted and (edit := call.editor.edit_of(run))):
        return outcome
    left = ", ".join(f"`accept {index + 1}`" for index in sorted(doubtful))
    shown = popup.show(call, HeldAnswer(output, view, edit=edit, waits_for_user=False))
    return replace(
        outcome, message=f"{run.concern} The rest is in. Say {left} to take that too.", in_panel=shown
    )
