"""The focused field and its page, as `ui.focused_element()` gives them on macOS and Windows."""

from contextlib import suppress
from typing import Any

from talon import app, settings, ui

from .basics import MISSING, Message
from .focus import Focus
from .keyboard import Keyboard
from .shared.page import NO_TEXT, read_mac_page, read_windows_page
from .shared.steps import Refusal, Steps
from .shared.system_fields import Lessons, MacField, SystemField, WindowsField
from .shared.text_field import Offsets, Range, TextField
from .shared.transaction import Documents


class Accessibility:
    def __init__(self) -> None:
        self.documents = Documents()
        self._lessons = Lessons((ui.UIErr, OSError, RuntimeError, *MISSING))

    def field(self, focus: Focus) -> SystemField | None:
        with suppress(Refusal), self._lessons.asking():
            if app.platform == "mac":
                element = _focused_mac_element(focus)
                names = [
                    element.get(name)
                    for name in ("AXRole", "AXDOMIdentifier", "AXIdentifier", "AXDescription")
                ]
                return MacField(element, f"{focus.window_id} {names}", self._lessons)
            if app.platform == "windows" and (found := ui.focused_element()):
                names = [found.control_type, found.automation_id, found.name]
                return WindowsField(found, f"{focus.window_id} {names}", self._lessons)
        return None

    def read(self, focus: Focus, keyboard: Keyboard, reach: str) -> Message | None:
        """None where keys must do."""
        field = self.field(focus)
        if field and field.secret:
            return self.documents.read(field)
        # A code editor or a terminal shows only a part of its text, in a field that merely takes its keys.
        if not (field and focus.kind in ("ordinary", "browser") and settings.get("user.model_edit_in_place")):
            return None
        with suppress(Refusal), self._lessons.asking():
            if field.is_faithful():
                return self.documents.read(field)
            if reach != "all" and app.platform == "mac" and _is_only_read(focus):
                return self.documents.read(_PageSelection(field.name, keyboard.copy()))
        return None

    def page(self, focus: Focus) -> Steps[Message]:
        if app.platform == "linux":
            raise Refusal("Talon cannot read a page on Linux. Select the text, and say it again.")
        try:
            if app.platform == "mac":
                return (yield from read_mac_page(_focused_mac_element(focus)))
            return (yield from read_windows_page(focus.window.element))
        except self._lessons.failures as error:
            raise Refusal(NO_TEXT) from error


class _TalonElement:
    """The `MacElement` of shared/system_fields.py."""

    def __init__(self, native: Any) -> None:
        self._native = native

    @property
    def children(self) -> list["_TalonElement"]:
        return [_TalonElement(child) for child in self._native.children]

    def get(self, attribute: str, of_range: Range | None = None) -> Any:
        if of_range is not None:
            with suppress(ui.UIErr, TypeError, *MISSING):
                return getattr(self._native, attribute)(_span(of_range))
            return None
        if (value := self._native.get(attribute)) is None:
            return None
        if attribute == "AXParent":
            return _TalonElement(value)
        if attribute == "AXSize":
            return value.width, value.height
        return (value.left, value.right) if attribute.endswith("Range") else value

    def set(self, attribute: str, value: Range | str) -> None:
        setattr(self._native, attribute, value if isinstance(value, str) else _span(value))


class _PageSelection(TextField):
    """The selected part of a web page, which macOS offers as no field."""

    editable = whole = False

    def __init__(self, name: str, text: str) -> None:
        self.name, self._text = name, Offsets(text).text

    def text(self) -> str:
        return self._text

    def selection(self) -> Range:
        return 0, len(self._text)

    def select(self, start: int, end: int) -> None:
        raise Refusal("Text on this page cannot be selected by voice.")


def _focused_mac_element(focus: Focus) -> _TalonElement:
    # Electron offers no tree until it is asked. A code editor would take that for a screen reader.
    if focus.kind == "ordinary":
        with suppress(ui.UIErr, *MISSING):
            focus.window.app.element.AXManualAccessibility = True
    return _TalonElement(ui.focused_element())


def _is_only_read(focus: Focus) -> bool:
    """A web area may itself be the editor, as in Apple Mail, and then only what is inside it says so."""
    page = _focused_mac_element(focus)
    if focus.kind != "browser" or page.get("AXRole") != "AXWebArea" or not (children := page.children):
        return False
    return page.get("AXEditableAncestor") is None and children[0].get("AXEditableAncestor") is None


def _span(span: Range) -> Any:
    from talon.types import Span

    return Span(*span)
