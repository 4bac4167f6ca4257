"""One call from a host: all that its steps may reach, and which function carries out which command."""

from collections.abc import Callable
from functools import cached_property
from typing import Concatenate, TypeVar

from talon_model.base.job import Job
from talon_model.engine.effects import Read, ShowProgress
from talon_model.engine.host import Host
from talon_model.engine.report import Outcome, Report
from talon_model.engine.run.editor import Editor
from talon_model.engine.state.engine import Engine
from talon_model.grammar.command import Command
from talon_model.grammar.rules import DICTATING_TAG, LISTENING_TAG
from talon_model.grammar.vocabulary import Vocabulary
from talon_model.providers.choice import Caller
from talon_model.providers.client.chat import ModelChat
from talon_model.settings.loading import Settings, load_settings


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
        return self.screen.tags() | {tag for tag, is_on in modes.items() if is_on}

    def chat(self, name: str | None) -> ModelChat:
        self.settings.require_usable(name or None)
        chat = self.engine.models.chat(name or None, self.settings.config, self.caller)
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

    def conclude(self, outcome: Outcome) -> None:
        """Leaves the screen and the document in order, and sends the result."""
        if not self.report.concluded and self.opening.action is None:
            if not self.opening.dry_run and self.screen.show_queued(self.host):
                self.report.notice("Another answer was waiting, and is in the popup now.")
            if not self.screen.waiting():
                self.editor.drop_whole_selection()
        self.report.conclude(outcome)


Step = Callable[[Call], Outcome]  # what a numbered choice carries out, in the call that chooses it
Handler = Callable[[Call, Command], Outcome]
AnyAction = TypeVar("AnyAction", bound=Callable[Concatenate[Call, ...], Outcome])

HANDLERS: dict[str, Handler] = {}
ACTIONS: dict[str, Callable[..., Outcome]] = {}
_REHEARSED: set[str] = set()


def handles(*names: str, rehearses: bool = False) -> Callable[[Handler], Handler]:
    """`rehearses` marks a handler that itself changes nothing under `--dry-run`. No other is called then."""

    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(names, handler))
        if rehearses:
            _REHEARSED.update(names)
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
    if rule.tag and rule.tag not in call.live_tags:
        when = rule.section[0].lower() + rule.section[1:]
        # What a microphone hears is mostly talk in the room, which its indicator shows.
        is_shown = call.opening.host == "listen"
        return Outcome(f"'{command.heard}' works only {when}.", "not_understood", in_panel=is_shown)
    # It is a command until a run says otherwise. Everyday words are nothing until they have been read.
    call.result.intent = None if command.name == "everyday" else call.result.intent or "command"
    if call.opening.dry_run and command.name not in _REHEARSED:
        call.result.say = call.result.say or command.heard
        return Outcome(f"Dry run of '{command.heard}': {rule.description}", informs=True)
    return HANDLERS[command.name](call, command)


def say(call: Call, phrase: str) -> Outcome:
    """Carries out a phrase that a panel offered, as if the user had said it."""
    grammar = call.vocabulary.grammar
    command = grammar.match(phrase, call.live_tags) or grammar.match_everyday(phrase)
    if command is None:
        return Outcome(f"Not understood: '{phrase}'.", "not_understood")
    return carry_out(call, command)
