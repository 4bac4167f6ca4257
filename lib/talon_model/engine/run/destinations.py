"""Where a text can go. A destination that cannot be served keeps the text in the popup."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from talon_model.base.errors import HostError, UserError
from talon_model.base.messages import did_you_mean
from talon_model.engine.call import Call
from talon_model.engine.effects import Copy, Effect, Paste, Read, Speak
from talon_model.engine.host import Host
from talon_model.engine.report import Outcome
from talon_model.engine.run import browser, popup
from talon_model.engine.run.target import Loss, Target
from talon_model.pipeline.recipe import STACK
from talon_model.pipeline.run import Output
from talon_model.pipeline.state import Memory, Thread, Turn
from talon_model.views.answer_panel import AnswerView

Destination = Callable[[Call, Output, Target], Outcome]


def deliver(call: Call, output: Output, target: Target) -> Outcome:
    send = destination_named(target.destination)
    try:
        outcome = send(call, output, target)
    except HostError as error:
        told = replace(target, objection="", accepts_loss=isinstance(error, Loss))
        return popup.hold(call, output, AnswerView(str(error)), told)
    if outcome.status == "done" and not isinstance(send, InDocument):
        call.editor.erase_dictation(target)
    return outcome


@dataclass(frozen=True)
class InDocument:
    how: str  # as docs/hosts.md has it

    def __call__(self, call: Call, output: Output, target: Target) -> Outcome:
        return Outcome(pasted=call.editor.write(output, target, self.how))


@dataclass(frozen=True)
class OnHost:
    message: str
    effect: Callable[[str, Host], Effect]

    def __call__(self, call: Call, output: Output, target: Target) -> Outcome:
        call.host.ask(self.effect(output.text, call.host))
        return _did(call, self.message)


@dataclass(frozen=True)
class InMemory:
    name: str
    add: Callable[[Memory, str], Memory]

    def __call__(self, call: Call, output: Output, target: Target) -> Outcome:
        if output.run and output.run.forgotten and not target.confirmed:
            raise HostError(f"Everything was cleared meanwhile, so it was not added to {self.name}.")
        call.state.update(lambda memory: self.add(memory, output.presentation.display_text))
        return _did(call, f"Added to {self.name}.")


def _in_popup(call: Call, output: Output, target: Target) -> Outcome:
    return popup.hold(call, output, AnswerView(), target)


def _in_browser(call: Call, output: Output, target: Target) -> Outcome:
    # `open browser` leaves the popup open, and that has the sources already.
    if output.run and output.run.contexts and not call.screen.layers():
        popup.show_sources(call, output.run)
    return browser.open_recap(call, output)


def _in_notes(call: Call, output: Output, target: Target) -> Outcome:
    try:
        return _did(call, f"Added the note {call.engine.notes.remember(output.presentation.display_text)}.")
    except UserError as error:
        raise HostError(str(error)) from error


def _did(call: Call, what: str) -> Outcome:
    call.runs.note("did", what)
    return Outcome(what)


def _after_clipboard(text: str, host: Host) -> Copy:
    clipboard = host.ask(Read("clipboard"))
    if clipboard.image and not clipboard.text:
        raise HostError("The clipboard holds an image, which the text would replace.")
    return Copy("\n".join(filter(None, [clipboard.text, text])))


def _in_thread(memory: Memory, thread: Thread, text: str) -> Memory:
    is_there = thread.turns and thread.turns[-1].assistant == text
    return replace(memory, thread=replace(thread if is_there else thread.plus(Turn(text)), kept=True))


def _on_stack(letter: str) -> InMemory:
    def add(memory: Memory, text: str) -> Memory:
        return replace(memory, stacks=memory.stacks | {letter: (*memory.stacks.get(letter, ()), text)})

    return InMemory(STACK + letter, add)


DESTINATIONS: dict[str, Destination] = {
    "paste": InDocument("replace"),
    **{how: InDocument(how) for how in ("above", "below", "chain", "chunked", "snip", "typed", "cursorless")},
    "window": _in_popup,
    "browser": _in_browser,
    "notes": _in_notes,
    "clipboard": OnHost("Copied to the clipboard.", lambda text, host: Copy(text)),
    "appendClipboard": OnHost("Added to the clipboard.", _after_clipboard),
    "textToSpeech": OnHost("Read aloud.", lambda text, host: Speak(text)),
    "draft": OnHost("Put in the draft window.", lambda text, host: Paste(text, "draft")),
    "context": InMemory("the context", lambda memory, text: replace(memory, context=(*memory.context, text))),
    "newContext": InMemory("the context", lambda memory, text: replace(memory, context=(text,))),
    "query": InMemory("the query", lambda memory, text: replace(memory, query=(*memory.query, text))),
    "thread": InMemory("the thread", lambda memory, text: _in_thread(memory, memory.thread.taken_up(), text)),
    "newThread": InMemory("the thread", lambda memory, text: _in_thread(memory, Thread(), text)),
}


def destination_named(name: str) -> Destination:
    """A stack is followed by its letter, and `cursorless` by the plugin's handle."""
    if name.startswith(STACK):
        return _on_stack(name.removeprefix(STACK))
    if destination := DESTINATIONS.get(name.partition(" ")[0]):
        return destination
    raise UserError(f"There is no destination '{name}'. {did_you_mean(name, DESTINATIONS)}")


def changes_document(name: str) -> bool:
    return isinstance(destination_named(name), InDocument)
