"""The plugin's actions. Nothing imports this file, so Talon loads it again whenever any other changes."""

from typing import Any, Union

import talon
from talon import Context, Module, actions, app

from .host import TalonHost
from .words import is_number

# Talon's own module outlives a reload, so one load finds the one before it there.
# The number changes with what `take_over` reads.
_HANDOVER = "_talon_model_host_3"

mod = Module()
panel_context = Context()
words_context = Context()
# Always true, and so more specific than the shipped lists, which have no condition.
words_context.matches = f"os: {app.platform}"
choices_context = Context()
choices_context.matches = "tag: user.model_choices_open"
host = TalonHost(panel_context, words_context)


def on_ready() -> None:
    if (earlier := vars(talon).get(_HANDOVER)) not in (None, host):
        host.take_over(earlier)
    vars(talon)[_HANDOVER] = host
    host.fetch_words()


@mod.action_class
class Actions:
    @staticmethod
    def model_command(name: str, model: str = "", detail: Any = None) -> None:
        """Hands a spoken command to the engine, and returns at once"""
        host.call(name, model, detail)

    @staticmethod
    def model_go_to_change_or_symbol(words: str) -> None:
        """Goes to a numbered change, or else does what community's rule for Quarto files does"""
        first, _, rest = words.lower().partition(" ")
        if first == "change" and is_number(rest):
            host.say(f"go to change {rest}")
        else:
            actions.user.vscode("workbench.action.gotoSymbol")
            actions.insert(words)

    @staticmethod
    def gpt_apply_prompt(
        prompt: str, model: str = "", thread: str = "", source: str = "", destination: str = ""
    ) -> dict[str, str]:
        """Runs a prompt, delivers the answer and returns it as a message. Talon hears nothing meanwhile"""
        conversation = host.act(
            "apply_prompt", prompt=prompt, model=model, thread=thread, source=source, destination=destination
        )
        result = host.wait_for(conversation)
        is_in_popup = result["status"] == "waiting" and result.get("answer") and destination in ("", "window")
        if result["status"] != "done" and not is_in_popup:
            # The rest of the user's script counts on an answer that has reached its destination.
            raise RuntimeError(result.get("message"))
        return {"type": "text", "text": result.get("answer") or ""}

    @staticmethod
    def gpt_pass(source: str = "", destination: str = "") -> None:
        """Moves text from a source to a destination, with no model call"""
        host.wait_for(host.act("pass", source=source, destination=destination))

    @staticmethod
    def gpt_push_context(context: Union[str, list[str]]) -> None:
        """Adds one text or several to the stored context"""
        host.act("push_context", texts=[context] if isinstance(context, str) else list(context))

    @staticmethod
    def gpt_clear_context() -> None:
        """Empties the stored context"""
        host.call("clear_context", "model")

    @staticmethod
    def gpt_select_last() -> None:
        """Selects the last pasted answer"""
        host.wait_for(host.call("take_response", "model"))

    @staticmethod
    def gpt_additional_user_context() -> list[str]:
        """Override this to add sentences to every system prompt"""
        return []


@choices_context.action_class("user")
class WhileChoicesShow:
    # With no return type, exactly as community declares it.
    @staticmethod
    def choose(number_small: int):  # type: ignore[no-untyped-def]
        """Community's `choose two` is always live, and would press Down and Enter in the document"""
        host.call("choose", "", str(number_small))


app.register("ready", on_ready)
