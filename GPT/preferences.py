"""Talon settings: ours, and those of talon-ai-tools and its fork, so that their users' files still load."""

from typing import Any

from talon import Module, settings

# Each default means "not set", so that only a real choice overrides config.toml.
_FOR_THE_ENGINE = {
    "model_default": ("", "The model behind the word 'model'"),
    "openai_model": ("", "The older name of model_default, which wins over it"),
    "model_endpoint": ("", "The server's base URL, or its full chat-completions URL"),
    "model_temperature": (-1.0, "The sampling temperature"),
    "model_request_timeout_seconds": (0, "The longest silence from a model server"),
    "model_system_prompt": ("", "Replaces the system prompt"),
    "model_shell_default": ("", "The shell that 'model shell' writes for"),
    "model_default_destination": ("", "A value of the list user.modelDestination"),
    **{
        f"model_default_{name}": ("", f"The {name} that applies when none is spoken")
        for name in ("voice", "purpose", "tone", "audience", "completeness", "scope", "method", "style")
    },
}
_FOR_THE_PLUGIN = {
    "model_window_char_width": (80, "The width that panels are wrapped to"),
    "model_window_rows": (20, "The lines on one page of a panel"),
    "model_verbose_notifications": (True, "Announce that a request has started and finished"),
    "model_clipboard_seconds": (3.0, "How long a pasted answer stays on the clipboard; 0 leaves it there"),
    "model_edit_in_place": (True, "Read and change a field through accessibility, where it offers that"),
    # Talon drops a whole block of settings if one is not declared, and users of talon-ai-tools set these.
    "model_llm_path": ("", "Has no effect"),
    "gpt_max_total_calls": (0, "Has no effect"),
}
_UPSTREAM_UNSET = "do_not_use"

mod = Module()
for _name, (_default, _description) in (_FOR_THE_ENGINE | _FOR_THE_PLUGIN).items():
    mod.setting(_name, type=type(_default), default=_default, desc=_description)


def chosen_settings() -> dict[str, Any]:
    return {
        name: value
        for name, (default, _) in _FOR_THE_ENGINE.items()
        if (value := settings.get(f"user.{name}")) not in (default, None, _UPSTREAM_UNSET)
    }
