"""One call from a host: all that its steps may reach, and which function carries out which command."""

from collections.abc import Callable
from functools import cached_property
from typing import Concatenate, TypeVar

from talon_model.base.job import Job
from talon_model.engine.effects import Control, Read, ShowProgress
from talon_model.engine.host import Host
from talon_model.engine.report import Outcome, Report
from talon_model.engine.run.editor import Editor
from talon_model.engine.state.engine import Engine
from talon_model.engine.state.screen import Showing
from talon_model.grammar.command import Command
from talon_model.grammar.rules import DICTATING_TAG, LISTENING_TAG
from talon_model.grammar.vocabulary import Vocabulary
from talon_model.pipeline.review import Review
from talon_model.providers.choice import Caller
from talon_model.providers.client.chat import ModelChat
from talon_model.settings.loading import Settings, load_settings
from talon_model.views.answer_panel import ANSWER_TAG, CHANGES_TAG, review_panel
from talon_model.views.panel import Panel


class AwaitPhraseEnd(Control, kind="control"):
    @property
    def seconds(self) -> float:
        return 30


class Call:
    def __init__(self, engine: Engine, host: Host) -> None:
        self.engine, self.screen, self.runs, self.state = engine, engine.screen, engine.runs, engine.state
        self.host, self.opening = host, host.opening
        self.report = Report(host)
        self.result = self.report.result
        self.job = Job(lambda progress: host.tell(ShowProgress(**vars(progress))), self.report.notice)
        self.editor = Editor(host, host.opening, self.job, self.report, engine.runs, engine.undo)
        self.caller = Caller(host.opening.variables, host.opening.settings, self.variable)
        self.may_send_secrets = False
        self.is_early = host.opening.is_early  # the user has only paused, and the phrase may yet go on
        self._chats: list[ModelChat] = []
        self._variables: dict[str, str] = {}

    @cached_property
    def settings(self) -> Settings:
        return load_settings()

    @property
    def vocabulary(self) -> Vocabulary:
        return self.settings.vocabulary

    @property
    def live_tags(self) -> frozenset[str]:
        """The open panel's, and those of the host's own mode."""
        modes = {LISTENING_TAG: self.opening.host == "listen", DICTATING_TAG: self.opening.dictating}
        # What was cut short can be finished even after a restart, when its popup is gone.
        modes[ANSWER_TAG] = self.editor.unfinished is not None
        modes[CHANGES_TAG] = bool(self.engine.reviews.review.findings) and self._is_in_reviewed_window
        # Talon has tags of its own, and matches only what is live.
        rule = self.opening.call and self.vocabulary.grammar.book.rules.get(self.opening.call.name)
        if rule and rule.tag:
            modes[rule.tag] = True
        return self.screen.tags() | {tag for tag, is_on in modes.items() if is_on}

    @property
    def last_was_reviewed(self) -> bool:
        """The last run's changes went in one by one, so a request that follows it reads its part afresh."""
        return self.runs.last.run is not None and self.runs.last.run.started == self.engine.reviews.review.run

    def is_live(self, command: Command) -> bool:
        tag = self.vocabulary.grammar.book.rules[command.name].tag
        return tag is None or tag in self.live_tags

    def await_phrase_end(self) -> None:
        """Comes before anything is shown, recorded or sent away. If the phrase goes on, the host hangs up."""
        if self.is_early:
            self.host.ask(AwaitPhraseEnd("await_phrase_end"))
            self.is_early = False

    def chat(self, name: str | None) -> ModelChat:
        self.settings.require_usable(name or None)
        chat = self.engine.models.chat(name or None, self.settings.config, self.caller)
        if chat.traits.remote:
            self.await_phrase_end()
        chat.may_send_secrets = self.may_send_secrets
        self._chats.append(chat)
        if len(self._chats) == 1 and not self.opening.dry_run:
            self.runs.watch(self.job, self._chats)
        return chat

    def clarifier(self, otherwise: str = "") -> ModelChat:
        """The model that asks clarifying questions and writes takeaways."""
        chosen = self.state.memory.thread.clarify_model or self.settings.config.clarify_model
        return self.chat(chosen or otherwise)

    def variable(self, name: str) -> str:
        """One of the host's environment variables."""
        if name not in self._variables:
            value = self.host.ask(Read("variable", name)).text
            self._variables[name] = self.engine.keys.named[name] = value
        return self._variables[name]

    def show_review(self) -> None:
        self.screen.show_or_queue(self.host, Showing(self._review_panel(), Review()), lambda waiting: False)

    def redraw_review(self) -> None:
        if subject := self.screen.subject(Review):
            self.screen.update(subject, self._review_panel())

    def _review_panel(self) -> Panel:
        return review_panel(self.engine.reviews.review, is_arriving=bool(self.engine.reviews.writer))

    @property
    def _is_in_reviewed_window(self) -> bool:
        return self.opening.has_editor and self.opening.window in (None, self.engine.reviews.review.window)

    def conclude(self, outcome: Outcome) -> None:
        """Puts the screen in order, and sends the result. A run does so before its meta has arrived."""
        if self.report.concluded:
            return
        is_spoken = not (self.opening.action or self.is_early or self.opening.dry_run)
        if is_spoken and self.screen.show_queued(self.host):
            self.report.notice("Another answer was waiting, and is in the popup now.")
        # A review's phrases are heard only while its panel shows, so that comes back after other commands.
        review = self.engine.reviews.review
        is_unfinished = review.is_shown and review.undecided and self._is_in_reviewed_window
        if is_unfinished and not (self.screen.layers() or self.opening.dry_run):
            self.show_review()
        self.report.conclude(outcome)


Step = Callable[[Call], Outcome]  # what a numbered choice carries out, in the call that chooses it
Handler = Callable[[Call, Command], Outcome]
AnyAction = TypeVar("AnyAction", bound=Callable[Concatenate[Call, ...], Outcome])

HANDLERS: dict[str, Handler] = {}
ACTIONS: dict[str, Callable[..., Outcome]] = {}
_REHEARSED: set[str] = set()
_PREPARING: set[str] = set()


def handles(*names: str, rehearses: bool = False, prepares: bool = False) -> Callable[[Handler], Handler]:
    """`rehearses` marks a handler that itself changes nothing under `--dry-run`. No other is called then.

    One that `prepares` also starts during a pause, and itself calls `await_phrase_end` before it acts.
    """

    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(names, handler))
        if rehearses or prepares:
            _REHEARSED.update(names)
        if prepares:
            _PREPARING.update(names)
        return handler

    return register


def action(name: str) -> Callable[[AnyAction], AnyAction]:
    """What a host can ask for without a phrase. The host's arguments arrive as keywords."""

    def register(function: AnyAction) -> AnyAction:
        ACTIONS[name] = function
        return function

    return register


def carry_out(call: Call, command: Command) -> Outcome:
    rule = call.vocabulary.grammar.book.rules[command.name]
    if not call.is_live(command):
        when = rule.section[0].lower() + rule.section[1:]
        return Outcome(f"'{command.heard}' works only {when}.", "not_understood")
    call.result.intent = call.result.intent or "command"  # until a run says otherwise
    if call.opening.dry_run and command.name not in _REHEARSED:
        call.result.say = call.result.say or command.heard
        return Outcome(f"Dry run of '{command.heard}': {rule.description}", informs=True)
    if command.name not in _PREPARING:
        call.await_phrase_end()
    return HANDLERS[command.name](call, command)


def say(call: Call, phrase: str) -> Outcome:
    """Carries out a phrase that a panel offered, as if the user had said it."""
    if (command := call.vocabulary.grammar.read(phrase, call.live_tags)) is None:
        return Outcome(f"Not understood: '{phrase}'.", "not_understood")
    return carry_out(call, command)
