"""Finding the focused field: an edit control by its messages, and anything else through UI Automation."""

import sys
from contextlib import suppress
from typing import Any

from talon_model.hosts.os.accessibility import Accessibility, Hands
from talon_model.hosts.os.desktop import Window
from talon_model.hosts.os.windows import automation, edit_control
from talon_model.hosts.shared.text_field import DocumentError, TextField

assert sys.platform == "win32"


class WindowsAccessibility(Accessibility):
    def __init__(self) -> None:
        self._automation = automation.Automation()

    def focused_field(self, window: Window, whole: bool, hands: Hands) -> TextField | None:
        if control := edit_control.focused_edit_control(window):
            return control
        # Editors that draw their own text show only a part of it here.
        return None if window.kind == "workbench" else self._automation.focused_field(whole, hands)

    def is_secret(self, window: Window) -> bool:
        control = edit_control.focused_edit_control(window)
        return control.secret if control else self._automation.is_secret()

    def is_terminal(self, window: Window) -> bool | None:
        return False if edit_control.focused_edit_control(window) else self._automation.is_terminal()

    def page(self, window: Window) -> dict[str, Any]:
        return self._automation.page(int(window.id or 0))

    def check(self) -> str:
        with suppress(DocumentError):
            self._automation.is_secret()
            return "UI Automation"
        raise DocumentError("UI Automation does not answer. Only plain edit controls are changed in place.")
