"""Commands that set or clear what is kept between commands."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from talon_model.engine.call import Call, action, handles
from talon_model.engine.commands.panels import close_panel
from talon_model.engine.report import Outcome
from talon_model.engine.run import popup
from talon_model.engine.run.popup import position_in
from talon_model.engine.state.engine import log
from talon_model.engine.state.screen import Showing
from talon_model.grammar.command import Command
from talon_model.grammar.vocabulary import AXES, PERSONA
from talon_model.pipeline.state import Memory, Thread
from talon_model.views.panel import Line, Panel, numbered

_SWITCHES: dict[str, tuple[str, Callable[[Memory], Memory]]] = {
    "reset_writing": (
        "The persona and the standing defaults are reset.",
        partial(replace, standing={}, persona={}),
    ),
    "clear_context": ("The context is empty.", partial(replace, context=())),
    "clear_query": ("The query is empty.", partial(replace, query=())),
    "clear_thread": ("The thread is empty.", lambda old: replace(old, thread=Thread(kept=old.thread_on))),
    "stop_thread": ("Commands stand alone again. The thread is kept.", partial(replace, thread_on=False)),
    "start_thread": (
        "Every command now continues the thread.",
        lambda old: replace(old, thread_on=True, thread=replace(old.thread, kept=True, aside=None)),
    ),
}


@handles(*_SWITCHES)
def switch(call: Call, command: Command) -> Outcome:
    message, change = _SWITCHES[command.name]
    call.state.update(change)
    return Outcome(message)


@handles("set_axis")
def set_axis(call: Call, command: Command) -> Outcome:
    [(axis, word)] = [(axis, command.value(name)) for axis, name in AXES.items() if command.value(name)]
    call.state.update(lambda old: replace(old, standing=old.standing | {axis: word}))
    return Outcome(f"The standing {axis} is now {word}.")


@handles("reset_axis")
def reset_axis(call: Call, command: Command) -> Outcome:
    axis = command.value("modelAxis")
    call.state.update(lambda old: replace(old, standing=_without(old.standing, axis)))
    return Outcome(f"There is no standing {axis} now.")


@handles("set_persona")
def set_persona(call: Call, command: Command) -> Outcome:
    roles = {name: role for role, name in PERSONA.items()}
    spoken = {roles[part.step.name]: part.value for part in command.within("modelPersona")}
    memory = call.state.update(lambda old: replace(old, persona=old.persona | spoken))
    return Outcome(f"Writing {', '.join(memory.persona.values())}.")


@handles("clear_stack")
def clear_stack(call: Call, command: Command) -> Outcome:
    letter = command.value("modelLetter")
    call.state.update(lambda old: replace(old, stacks=_without(old.stacks, letter)))
    return Outcome(f"Stack {letter} is empty.")


def _without(entries: dict[str, Any], name: str) -> dict[str, Any]:
    return {key: each for key, each in entries.items() if key != name}


@handles("clear_all")
def clear_all(call: Call, command: Command) -> Outcome:
    call.engine.clear()
    return Outcome("The context, query, thread, stacks and last run are cleared.")


@action("push_context")
def push_context(call: Call, texts: list[str]) -> Outcome:
    call.state.update(lambda old: replace(old, context=(*old.context, *filter(None, texts))))
    return Outcome()


@handles("toggle_window")
def toggle_window(call: Call, command: Command) -> Outcome:
    if call.screen.layers():
        return close_panel(call, command)
    transcript = call.state.memory.thread.taken_up().transcript() or "The thread is empty."
    return popup.inform(call, Showing(Panel("Thread", (Line(transcript),))))


@handles("always")
def add_preference(call: Call, command: Command) -> Outcome:
    call.engine.files.add_preference(command.text)
    listing = f"{command.opening[0]} show preferences"
    return Outcome(f"From now on: {command.text.rstrip('.')}. `{listing}` lists these.")


@handles("show_preferences", "show_commands", "show_dictionary")
def show_own(call: Call, command: Command) -> Outcome:
    prefix = call.vocabulary.grammar.prefix
    if command.name == "show_preferences":
        title, when_none = "Your preferences", f"There are none. Try `{prefix} always use British spelling`."
        entries = {text: f"{prefix} drop preference {text}" for text in call.settings.preferences}
    elif command.name == "show_dictionary":
        title, when_none = "Your dictionary", f"It is empty. Say `{prefix} add to dictionary` and a name."
        entries = {word: f"{prefix} drop from dictionary {word}" for word in call.engine.files.dictionary()}
    else:
        title, when_none = "Your commands", f"There are none. After a request, say `{prefix} save that as …`."
        names = call.vocabulary.lists["modelOwnPrompt"].values()
        prompts = call.vocabulary.prompts
        labels = {name: prompts[name].recipe or prompts[name].text for name in names}
        entries = {f"{name}: {label}": f"{prefix} drop command {name}" for name, label in labels.items()}
    if not entries:
        return Outcome(when_none, informs=True)
    body = numbered(list(entries), "")
    panel = Panel(title, body, buttons=("drop one", "close panel"), tags=("user.model_own_open",))
    steps = [popup.saying(phrase) for phrase in entries.values()]
    return popup.ask(call, panel, drop_numbered=lambda answer: steps[position_in(steps, answer)])


@handles("drop_preference", "drop_command")
def drop(call: Call, command: Command) -> Outcome:
    if command.name == "drop_preference":
        call.engine.files.drop_preference(command.text)
    else:
        call.engine.files.drop_recipe(command.text.lower().strip("."))
    return Outcome(f"Dropped '{command.text}'.")


@handles("start_debug", "stop_debug")
def set_debug(call: Call, command: Command) -> Outcome:
    on = command.name == "start_debug"
    log.setLevel(logging.DEBUG if on else logging.WARNING)
    return Outcome(f"Debug logging is {'on' if on else 'off'}.")
