"""Editing in place: the `document` and `apply` effects of docs/hosts.md."""

import time
from collections.abc import Callable
from contextlib import suppress

from talon import app, settings, ui

from .basics import MISSING, Message
from .fields import Hands, PageSelection, focused_field
from .focus import Focus
from .keyboard import Keyboard
from .shared.document import Documents
from .shared.page import read_mac_page, read_windows_page
from .shared.steps import Pause, Refusal, Steps
from .shared.text_field import Altered, DocumentError

# Leaves time to put everything back before the engine stops waiting.
_APPLY_SECONDS = 25


class Accessibility:
    def __init__(self) -> None:
        self._documents = Documents()
        self._hands = Hands()

    def is_secret(self, focus: Focus) -> bool:
        field = focused_field(focus, self._hands)
        return field is not None and field.secret

    def is_terminal(self, focus: Focus) -> bool | None:
        field = focused_field(focus, self._hands)
        return field.is_terminal if field else None

    def page(self) -> Steps[Message]:
        if app.platform == "linux":
            raise Refusal("Talon cannot read a page on Linux. Select the text, and say it again.")
        try:
            if app.platform == "mac":
                return (yield from read_mac_page(ui.focused_element()))
            return (yield from read_windows_page(ui.active_window().element))
        except (ui.UIErr, OSError, RuntimeError, *MISSING) as error:
            raise Refusal("This window offers no text to read. Select the text, and say it again.") from error

    def read(self, focus: Focus, keyboard: Keyboard, reach: str) -> Message | None:
        """None where keys must do."""
        field = focused_field(focus, self._hands)
        if field and field.secret:
            return self._documents.read(field)
        if field is None or field.name in self._hands.misled_by or not _may_edit_in_place(focus):
            return None
        if field.is_page:
            return (
                None if reach == "all" else self._documents.read(PageSelection(field.name, keyboard.copy()))
            )
        with suppress(DocumentError):
            if field.is_faithful():
                return self._documents.read(field)
        return None

    def apply(self, effect: Message, keyboard: Keyboard, is_over: Callable[[], bool]) -> Steps[Message]:
        deadline = time.monotonic() + _APPLY_SECONDS

        def check() -> None:
            if is_over():
                raise DocumentError("Cancelled.")
            if time.monotonic() > deadline:
                raise DocumentError("The program takes too long over the changes.")

        def attempt(may_type: bool) -> Steps[Message]:
            self._hands.keyboard, self._hands.may_type = keyboard, may_type
            waits = self._documents.apply(effect, check)
            try:
                while True:
                    yield Pause(next(waits))
            except StopIteration as end:
                return dict(end.value)

        try:
            with suppress(Altered):
                return (yield from attempt(may_type=True))
            # A program that curls quotes or corrects words as they are typed leaves a paste alone.
            return (yield from attempt(may_type=False))
        except DocumentError as error:
            raise Refusal(str(error)) from error


def _may_edit_in_place(focus: Focus) -> bool:
    """A code editor or a terminal shows only a part of its text, in a field that merely takes its keys."""
    return focus.kind in ("ordinary", "browser") and settings.get("user.model_edit_in_place")
