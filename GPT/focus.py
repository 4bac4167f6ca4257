"""The window that a command was spoken in, and what kind of application it belongs to."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from talon import actions, scope, ui

from .basics import MISSING
from .shared.applications import Kind, kind_of
from .shared.steps import Interrupted, Pause, Steps


@dataclass(frozen=True)
class Focus:
    window: Any = None
    window_id: str = ""
    application: str = ""
    language: str = ""
    kind: Kind = "ordinary"
    has_terminal_tag: bool = False
    title: str = ""

    def check(self) -> None:
        if (_window_id(), _has_terminal_tag()) != (self.window_id, self.has_terminal_tag):
            raise Interrupted("Another window has the focus now.")

    def confirm(self) -> Steps[None]:
        """Like `check`, but focus takes a moment to come back from a panel."""
        for _ in range(20):
            if not panel_has_focus():
                break
            yield Pause(0.05)
        self.check()


def current_focus() -> Focus:
    try:
        window, name = ui.active_window(), ui.active_app().name
        window_id, title = str(window.id), window.title
    except ui.UIErr:
        return Focus()
    language = ""
    with suppress(*MISSING):
        language = actions.code.language() or ""
    kind, is_tagged = kind_of(name), _has_terminal_tag()
    if is_tagged:
        kind = "terminal"
    elif language and kind == "ordinary":
        kind = "workbench"
    return Focus(window, window_id, name, language, kind, is_tagged, title)


def panel_has_focus() -> bool:
    """A click can focus a panel. The draft window is Talon's too, but is a place for text."""
    try:
        return ui.active_app().name.lower() == "talon" and "draft" not in ui.active_window().title.lower()
    except ui.UIErr:
        return False


def _window_id() -> str:
    try:
        return str(ui.active_window().id)
    except ui.UIErr:
        return ""


def _has_terminal_tag() -> bool:
    """Community sets it in an editor's built-in terminal too."""
    return "terminal" in (scope.get("tag") or ())
