"""A request that waits, with the question that is open about it."""

from talon_model.clarify.question import Question
from talon_model.views.panel import Line, Panel, numbered

_DRAFT = "user.model_draft_open"
_ALWAYS = ("send request", "discard request")


def draft_panel(
    request: str, remark: str, question: Question | None, position: str, needs_consent: bool, loading: bool
) -> Panel:
    if needs_consent:
        body = (Line("Nothing has been sent yet."),)
        return Panel("Send a secret?", body, header=(Line(remark, "alert"),), buttons=_ALWAYS, tags=(_DRAFT,))
    if loading:
        footer = (Line("Thinking of questions…", "heading"),)
        return Panel("Clarify", (Line(request, "note"),), footer=footer, buttons=_ALWAYS, tags=(_DRAFT,))
    if question:
        options = numbered([option.label for option in question.options], "choose")
        hint = (
            "`choose` and a number, `reply …` or `add detail …`" if options else "`reply …` or `add detail …`"
        )
        lines = (Line(question.prompt, "heading"), *options, Line(f"Say {hint}.", "note"))
        buttons: tuple[str, ...] = ("skip question", "repeat question", "go back", *_ALWAYS)
    else:
        lines = (
            Line(remark or "The request is ready.", "heading"),
            Line("Say `add detail …` to add to it.", "note"),
        )
        buttons = (*_ALWAYS, "go back", "model clarify")
    return Panel(
        title=f"Clarify: {position.lower()}" if question else "Clarify",
        body=(Line(request, "note"),),
        footer=lines,
        buttons=buttons,
        tags=(_DRAFT, "user.model_questions_open"),
    )
