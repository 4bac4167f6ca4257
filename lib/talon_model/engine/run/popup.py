"""What a command puts on the screen: a held answer, a menu, or something to read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from talon_model.base.errors import UserError
from talon_model.base.job import Job
from talon_model.engine.call import Call, Step, say
from talon_model.engine.report import Outcome
from talon_model.engine.run.browser import source_openers
from talon_model.engine.run.target import Target
from talon_model.engine.state.screen import Showing
from talon_model.grammar.command import Command
from talon_model.pipeline.changes.change import Change, applied
from talon_model.pipeline.document import Edit, accepted
from talon_model.pipeline.run import Output, Run
from talon_model.views.answer_panel import AnswerView, answer_panel, source_lines
from talon_model.views.panel import Panel, numbered, panel_text

CHOICE_BUTTONS = ("choose one", "close panel")

StepFor = Callable[[Command], Step]
Entries = Sequence[tuple[str, Step]]  # each a label, and what choosing it carries out


@dataclass(eq=False)
class Menu(Showing):
    """A panel that takes a spoken answer, and knows what each answer carries out."""

    choices: Sequence[Step] = ()  # for `choose two`
    labels: Sequence[str] = ()  # of the choices, which may be said in their place
    items: Sequence[Step] = ()  # for `open two`
    phrases: Mapping[str, StepFor] = field(default_factory=dict)  # its own, by the name of their command
    is_question: bool = False  # it takes one answer and closes, as it does for `model cancel`

    def tags(self) -> tuple[str, ...]:
        entries = {"user.model_choices_open": self.choices, "user.model_items_open": self.items}
        return (*(tag for tag, steps in entries.items() if steps), *super().tags())

    def step_for(self, command: Command) -> Step | None:
        if command.name in self.phrases:
            return self.phrases[command.name](command)
        numbered = {"choose": self.choices, "run_suggestion": self.choices, "open_item": self.items}
        steps = numbered.get(command.name)
        return steps[position_in(steps, command)] if steps else None


@dataclass(frozen=True, eq=False)
class HeldAnswer:
    output: Output
    view: AnswerView = field(default_factory=AnswerView)
    target: Target | None = None  # where it was asked for
    writer: Job | None = None  # while the model is still writing
    edit: Edit | None = None  # once it is in the document, and only its changes are under review
    waits_for_user: bool = True

    @property
    def original(self) -> str:
        if self.edit:
            return self.edit.original
        return self.output.run.source if self.output.run else ""

    @property
    def changes(self) -> tuple[Change, ...]:
        if self.edit:
            return self.edit.changes
        return self.output.run.changes if self.output.run else ()

    @property
    def accepted_text(self) -> str:
        return applied(self.original, accepted(self.changes, self.view.rejected))


def shows_meta(call: Call) -> bool:
    shown = call.settings.config.show_meta
    return shown.popup if call.opening.has_editor else shown.terminal


def show(call: Call, held: HeldAnswer) -> bool:
    """False if an answer that has just arrived must wait behind another, or behind a draft."""
    run = held.output.run
    sources = source_openers(run.contexts) if run else []
    showing = Menu(_panel(call, held), held, items=sources, waits_for_user=held.waits_for_user)
    if held.target and held.target.confirmed:
        call.screen.show_first(call.host, showing)  # it was taken off the screen, and could not go in
        return True
    return _show_answer(call, showing, held.output, is_asked_for=held.writer is not None)


def hold(call: Call, output: Output, view: AnswerView, target: Target | None = None) -> Outcome:
    call.await_phrase_end()
    if output.run is None:
        call.runs.note("answered", output.text)
    shown = show(call, HeldAnswer(output, view, target))
    next_step = "Say `paste response` to paste it, or `discard response`."
    if not shown:
        next_step = "It will show once you have dealt with the open popup."
    return Outcome(f"{view.reason} The answer is held. {next_step}".lstrip(), "waiting", in_panel=shown)


def review(call: Call, held: HeldAnswer) -> Outcome:
    show(call, held)
    return Outcome(panel_text(_panel(call, held)), in_panel=True, informs=True)


def change(call: Call, held: HeldAnswer, view: AnswerView, edit: Edit | None = None) -> Outcome:
    """In its place and on its page, unless another command has taken the answer meanwhile."""
    changed = replace(held, view=view, edit=edit or held.edit)
    panel = _panel(call, changed)
    call.screen.swap(call.host, held, changed, panel, keeps_page=view.shows == held.view.shows)
    return Outcome(panel_text(panel), in_panel=True, informs=True)


def refresh(call: Call, output: Output) -> None:
    """Redraws the popup if it is showing this output's run."""
    if (held := call.screen.subject(HeldAnswer)) and held.output.run is output.run:
        call.screen.update(held, _panel(call, held))


def show_sources(call: Call, run: Run) -> None:
    panel = Panel("Sources", tuple(source_lines(run)[1:]), buttons=("open one", "close panel"))
    call.screen.show(call.host, Menu(panel, items=source_openers(run.contexts)))


def inform(call: Call, showing: Showing) -> Outcome:
    """Opens a panel. An answer or a draft that is waiting stays beneath it."""
    call.await_phrase_end()
    if call.screen.waiting():
        call.screen.cover(call.host, showing)
    else:
        call.screen.show(call.host, showing)
    return Outcome(panel_text(showing.panel), in_panel=True, informs=True)


def menu(call: Call, panel: Panel, entries: Entries, subject: object = None) -> Outcome:
    """One that stays open after a choice."""
    return inform(call, _numbered(call, panel, entries, subject))


def ask(call: Call, panel: Panel, entries: Entries = (), **phrases: StepFor) -> Outcome:
    """A menu that takes one answer, and that any other panel may replace."""
    return inform(call, _question(call, panel, entries, phrases))


def choice(
    call: Call,
    panel: Panel,
    entries: Entries,
    output: Output | None = None,
    **phrases: StepFor,
) -> Outcome:
    """A question that the command waits on. One that comes with an answer waits its turn, as answers do."""
    showing = replace(_question(call, panel, entries, phrases), waits_for_user=True)
    if output is None:
        return replace(inform(call, showing), status="waiting")
    shown = _show_answer(call, showing, output)
    message = panel_text(showing.panel) if shown else "The choices will show after the open popup."
    return Outcome(message, "waiting", in_panel=shown, informs=True)


def offer(call: Call, phrases: Sequence[str]) -> Outcome:
    """Asks before acting. Whatever panel is open stays beneath, since the phrases may be its own."""
    call.await_phrase_end()
    buttons = ["choose one", "choose two", "choose three"][: len(phrases)]
    panel = Panel("Did you mean", (), buttons=(*buttons, "close panel"))
    call.screen.cover(call.host, _question(call, panel, [(each, saying(each)) for each in phrases], {}))
    options = (f"`{each}` (say `{button}`)" for each, button in zip(phrases, buttons, strict=False))
    return Outcome(f"Did you mean {' or '.join(options)}?", "waiting", in_panel=True)


def saying(phrase: str) -> Step:
    return partial(say, phrase=phrase)


def position_in(entries: Sequence[object], command: Command) -> int:
    """The index of the entry whose number was said."""
    number = int(command.value("modelNumber"))
    if number > len(entries):
        raise UserError(f"There is no number {number}. Say a number up to {len(entries)}.")
    return number - 1


def _numbered(call: Call, panel: Panel, entries: Entries, subject: object) -> Menu:
    labels, choices = [label for label, _ in entries], [step for _, step in entries]
    if entries:
        call.runs.note("listed", "\n".join(labels), panel.title)
        panel = replace(panel, body=numbered(labels, "choose"))
    return Menu(panel, subject, choices=choices, labels=labels)


def _question(call: Call, panel: Panel, entries: Entries, phrases: Mapping[str, StepFor]) -> Menu:
    if entries and panel.buttons == ("close panel",):
        panel = replace(panel, buttons=CHOICE_BUTTONS)
    return replace(_numbered(call, panel, entries, object()), phrases=phrases, is_question=True)


def _panel(call: Call, held: HeldAnswer) -> Panel:
    is_writing, memory = bool(held.writer), call.state.memory
    return answer_panel(held.output, held.view, held.edit, shows_meta(call), is_writing, memory)


def _show_answer(call: Call, showing: Showing, output: Output, is_asked_for: bool = False) -> bool:
    arrives_unasked = output.run is not None and not is_asked_for and not output.run.delivered.is_set()

    def may_replace(other: object) -> bool:
        return not arrives_unasked or (isinstance(other, HeldAnswer) and other.output is output)

    return call.screen.show_or_queue(call.host, showing, may_replace)
