"""The confirmation popup."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from talon_model.base.messages import preview
from talon_model.pipeline.changes.change import Change
from talon_model.pipeline.document import Edit
from talon_model.pipeline.review import Review
from talon_model.pipeline.run import Output, Run
from talon_model.pipeline.state import Memory
from talon_model.pipeline.task import Kind
from talon_model.views.panel import Line, Panel, Span

ANSWER_TAG = "user.model_window_open"
CHANGES_TAG = "user.model_changes_open"

_TITLES = {"answer": "Response", "meta": "Model interpretation", "changes": "Changes"}
_BUTTONS = (
    "paste response",
    "chain response",
    "copy response",
    "pass response to context",
    "open browser",
    "show more",
    "discard response",
)
_TOLD = 3  # changes, in a message that shows for a moment
_LISTED = 40  # findings at a time, from just before the selected one
_AROUND = 28  # characters shown on each side of a change


@dataclass(frozen=True)
class AnswerView:
    reason: str = ""  # why the answer waits
    shows: Literal["answer", "meta", "changes"] = "answer"
    rejected: frozenset[int] = frozenset()
    doubted: frozenset[int] = frozenset()  # left out by the check, and not by the user
    current: int | None = None  # the change that is selected in the document


def answer_panel(
    output: Output, view: AnswerView, edit: Edit | None, shows_meta: bool, writing: bool, memory: Memory
) -> Panel:
    """`edit` is there once the answer is in the document."""
    run, body = output.run, [Line(output.text)]
    footer = _notes(run, shows_meta and view.shows != "meta" and not output.is_meta, memory) if run else []
    has_changes = run and run.intent == "edit" and run.source and not (writing or output.is_meta)
    if view.shows == "meta":
        body = [Line((run and run.meta) or "The model gave no interpretation.")]
    elif run and view.shows == "changes":
        original, changes = (edit.original, edit.changes) if edit else (run.source, run.changes)
        body = [
            _change_line(original, change, index, "rejected" if index in view.rejected else "", view)
            for index, change in enumerate(changes)
        ]
        if body:
            has_changes = True
            footer.insert(0, "Say `reject` or `accept`, and a number.")
    title = _TITLES["meta" if output.is_meta and view.shows == "answer" else view.shows]
    if writing or edit:
        title += " (writing…)" if writing else ", in the document"
    return Panel(
        title=title,
        header=(Line(view.reason, "alert"),) if view.reason else (),
        body=tuple(body or [Line("Nothing was changed.")]),
        footer=(*(source_lines(run) if run else ()), *(Line(note, "note") for note in footer)),
        buttons=("model undo", "open browser", "show more", "close panel") if edit else _BUTTONS,
        tags=(ANSWER_TAG, CHANGES_TAG) if has_changes else (ANSWER_TAG,),
    )


def _notes(run: Run, shows_meta: bool, memory: Memory) -> list[str]:
    named = run.attempt.recipe.range
    notes = {
        "Recipe": run.label,
        "Range": named.said if named else "",
        "Meta": preview(run.meta) if shows_meta else "",
        "In force": _in_force(memory, run),
    }
    return [f"{name}: {note}" for name, note in notes.items() if note]


def source_lines(run: Run) -> list[Line]:
    lines = [
        Line(f"[{number}] {Path(each['path']).name}: {preview(each['text'], 60)}", "note", f"open {number}")
        for number, each in enumerate(run.contexts, 1)
    ]
    return [Line("Sources (say `open` and a number)", "heading"), *lines] if lines else []


def review_panel(review: Review, is_arriving: bool) -> Panel:
    first = max((review.current or 0) - 1, 0)
    states = dict.fromkeys(review.rejected, "rejected") | dict.fromkeys(review.made, "made")
    view = AnswerView(current=review.current)
    lines = [
        _change_line(review.original, finding, index, states.get(index, "open"), view)
        for index, finding in enumerate(review.findings[first : first + _LISTED], first)
    ]
    return Panel(
        f"{review.title} (reading…)" if is_arriving else review.title,
        tuple(lines),
        header=(Line(review_summary(review), "note"),),
        buttons=("next change", "accept", "reject", "accept all", "close panel"),
        tags=(CHANGES_TAG,),
    )


def review_summary(review: Review) -> str:
    if not review.findings:
        return "No changes were found."
    counts = {"made": review.made, "rejected": review.rejected, "for you to decide": review.undecided}
    return f"Changes: {', '.join(f'{len(each)} {state}' for state, each in counts.items() if each)}."


def what_changed(run: Run) -> str:
    """Shown for a moment after an edit has gone in. A correction at the caret speaks for itself."""
    named = run.attempt.recipe.range
    if run.task and run.task.kind is Kind.PROOFREAD and not named:
        return ""
    return changes_in_words(run.changes, f" in {named.said}" if named else "")


def changes_in_words(changes: Sequence[Change], where: str = "") -> str:
    if not changes:
        return f"Nothing was changed{where}."
    shown = (f"{preview(each.old, 30) or '∅'} → {preview(each.new, 30) or '∅'}" for each in changes[:_TOLD])
    more = f"; and {len(changes) - _TOLD} more" if len(changes) > _TOLD else ""
    return f"Changed{where}: {'; '.join(shown)}{more}"


def _change_line(original: str, change: Change, index: int, state: str, view: AnswerView) -> Line:
    """The marks tell removed from added where there is no colour."""
    before = original[max(change.start - _AROUND, 0) : change.start]
    after = original[change.end : change.end + _AROUND]
    if change.start > _AROUND:
        before = "…" + before.split(" ", 1)[-1]
    if change.end + _AROUND < len(original):
        after = after.rsplit(" ", 1)[0] + "…"
    pointer = "▶ " if index == view.current else ""
    is_out, label = state == "rejected", f"({state}) " if state in ("rejected", "made") else ""
    spans = [
        Span(f"{pointer}{index + 1}. {label}{_one_line(before.lstrip())}"),
        Span(f"[−{_one_line(change.old)}]" if change.old else "", "body" if is_out else "removed"),
        Span(" " if change.old and change.new else ""),
        Span(f"[+{_one_line(change.new)}]" if change.new else "", "removed" if is_out else "added"),
        Span(_one_line(after.rstrip())),
        Span(f" ⚠ {change.doubt.removeprefix(view.reason)}".rstrip() if change.doubt else "", "doubt"),
    ]
    return Line.of(spans, say=f"{'accept' if state in ('rejected', 'open') else 'reject'} {index + 1}")


def _one_line(text: str) -> str:
    return "¶".join(f"{text}.".splitlines())[:-1].replace("\t", " ")


def _in_force(memory: Memory, run: Run) -> str:
    """What shapes every answer although it may have been set days ago."""
    turns = len(memory.thread.turns) if memory.thread_on or run.attempt.recipe.in_thread else 0
    parts = [
        memory.context and f"the context “{preview(' '.join(memory.context), 40)}”",
        memory.query and f"the query “{preview(' '.join(memory.query), 40)}”",
        (turns or memory.thread_on) and f"a thread of {turns} turn{'' if turns == 1 else 's'}",
        memory.persona and f"writing {', '.join(memory.persona.values())}",
    ]
    return "; ".join(part for part in parts if isinstance(part, str))
