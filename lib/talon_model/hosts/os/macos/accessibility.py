"""The focused field through AXUIElement, which needs the Accessibility permission."""

from collections.abc import Iterator, Sequence
from typing import Any

import ApplicationServices as ax

from talon_model.hosts.os.accessibility import Accessibility, Hands
from talon_model.hosts.os.desktop import Window
from talon_model.hosts.os.macos.permissions import ACCESSIBILITY
from talon_model.hosts.shared.applications import WEB_TERMINAL_CLASS
from talon_model.hosts.shared.page import read_mac_page
from talon_model.hosts.shared.steps import finish
from talon_model.hosts.shared.text_field import OBJECT, DocumentError, Mark, Offsets, Range, TextField, Waits

_TEXT_ROLES = ("AXTextArea", "AXTextField", "AXComboBox")
_ANSWER_SECONDS = 5
_MOST_RUNS, _LEAST_POINTS = 500, 5


class MacAccessibility(Accessibility):
    def focused_field(self, window: Window, whole: bool, hands: Hands) -> TextField | None:
        element = _focused_element(window)
        if element is None or _get(element, "AXRole") not in _TEXT_ROLES:
            return None
        field = MacField(element, window, hands)
        if field.secret:
            return field
        # An editor that draws its own text takes keys through a hidden field.
        size = _unpacked(_get(element, "AXSize"), ax.kAXValueCGSizeType) or (0, 0)
        is_hidden = min(size) < _LEAST_POINTS or (field.is_web and window.kind == "workbench")
        return None if is_hidden or not _can_set(element, "AXSelectedTextRange") else field

    def is_secret(self, window: Window) -> bool:
        element = _focused_element(window)
        return element is not None and _is_secret(element)

    def is_terminal(self, window: Window) -> bool | None:
        element = _focused_element(window)
        if element is None or _get(element, "AXRole") not in _TEXT_ROLES:
            return None
        return WEB_TERMINAL_CLASS in (_get(element, "AXDOMClassList") or ())

    def page(self, window: Window) -> dict[str, Any]:
        self.check()
        if (element := _focused_element(window)) is None:
            raise DocumentError("This window offers no text to read. Select the text, and say it again.")
        return finish(read_mac_page(MacElement(element)))

    def check(self) -> str:
        if ACCESSIBILITY.is_missing():
            raise DocumentError(f"Text cannot be edited in place. {ACCESSIBILITY.remedy}")
        return "AXUIElement"


class MacElement:
    def __init__(self, native: Any) -> None:
        self._native = native

    @property
    def children(self) -> list["MacElement"]:
        return [MacElement(child) for child in self.get("AXChildren") or ()]

    def get(self, attribute: str) -> Any:
        value = _get(self._native, attribute)
        return MacElement(value) if attribute == "AXParent" and value is not None else value


class MacField(TextField):
    def __init__(self, element: Any, window: Window, hands: Hands) -> None:
        self._element, self._hands, self._offsets = element, hands, Offsets("")
        self.name = f"{window.process}:{hash(element)}"
        self.secret = _is_secret(element)
        self.is_web = _get(element, "AXDOMIdentifier") is not None
        self.editable = _can_set(element, "AXValue") or _can_set(element, "AXSelectedText")
        # Nothing tells a rich text view from a plain one, and the careful steps harm neither.
        self.rich = self.multiline = _get(element, "AXRole") == "AXTextArea"

    def text(self) -> str:
        if not isinstance(value := _get(self._element, "AXValue"), str):
            raise DocumentError("The text field has gone, or no longer answers.")
        self._offsets = Offsets(str(value))
        return self._offsets.text

    def selection(self) -> Range:
        if (selection := self._range(_get(self._element, "AXSelectedTextRange"))) is None:
            raise DocumentError("The field has no caret.")
        return selection

    def select(self, start: int, end: int) -> None:
        self._set("AXSelectedTextRange", self._native_range(start, end))

    def replace(self, start: int, end: int, text: str, html: str | None = None) -> Waits[None]:
        yield from self.select_and_wait(start, end)
        # Browsers accept a new selected text, and then ignore it or hide it from the page's scripts.
        if not (html or self.is_web) and _can_set(self._element, "AXSelectedText"):
            self._set("AXSelectedText", text)
        elif not _get(self._element, "AXFocused"):
            raise DocumentError("Another field has the focus now.")
        elif text:
            self._hands.write(text, html)
        else:
            self._hands.press("BackSpace")

    def line(self) -> Range | None:
        number = _get(self._element, "AXInsertionPointLineNumber")
        if number is None or not (line := self._range(self._ask("AXRangeForLine", number))):
            return None
        return line[0], line[1] - self._offsets.text.endswith("\n", *line)

    def marks(self) -> Sequence[Mark]:
        text = self._offsets.text
        images = [Mark(at, at + 1, "image") for at, letter in enumerate(text) if letter == OBJECT]
        return sorted([*images, *self._styles()], key=lambda mark: mark.start) if self.rich else ()

    def _styles(self) -> Iterator[Mark]:
        styled, at = (
            self._ask("AXAttributedStringForRange", self._native_range(0, len(self._offsets.text))),
            0,
        )
        for _ in range(_MOST_RUNS):
            if styled is None or at >= styled.length():
                break
            attributes, (first, length) = styled.attributesAtIndex_effectiveRange_(at, None)
            start, end = self._offsets.from_native(at), self._offsets.from_native(at := first + length)
            font = str((attributes.get("AXFont") or {}).get("AXFontName", ""))
            kinds = {"link": "AXLink" in attributes, "bold": "Bold" in font, "italic": "Italic" in font}
            yield from (Mark(start, end, kind) for kind, is_so in kinds.items() if is_so)

    def _range(self, value: Any) -> Range | None:
        if (native := _unpacked(value, ax.kAXValueCFRangeType)) is None:
            return None
        return self._offsets.from_native(native[0]), self._offsets.from_native(native[0] + native[1])

    def _native_range(self, start: int, end: int) -> Any:
        first, last = self._offsets.to_native(start), self._offsets.to_native(end)
        return ax.AXValueCreate(ax.kAXValueCFRangeType, (first, last - first))

    def _ask(self, attribute: str, parameter: Any) -> Any:
        error, value = ax.AXUIElementCopyParameterizedAttributeValue(
            self._element, attribute, parameter, None
        )
        return None if error else value

    def _set(self, attribute: str, value: Any) -> None:
        if ax.AXUIElementSetAttributeValue(self._element, attribute, value):
            raise DocumentError("The field did not take the change.")


def _focused_element(window: Window) -> Any:
    if window.process is None:
        return None
    ax.AXUIElementSetMessagingTimeout(ax.AXUIElementCreateSystemWide(), _ANSWER_SECONDS)
    program = ax.AXUIElementCreateApplication(window.process)
    # Chromium builds its tree once it is asked for its role, and Electron once this is set.
    _get(program, "AXRole")
    ax.AXUIElementSetAttributeValue(program, "AXManualAccessibility", True)
    return _get(program, "AXFocusedUIElement")


def _is_secret(element: Any) -> bool:
    return bool(_get(element, "AXSubrole") == "AXSecureTextField")


def _get(element: Any, attribute: str) -> Any:
    error, value = ax.AXUIElementCopyAttributeValue(element, attribute, None)
    return None if error else value


def _can_set(element: Any, attribute: str) -> bool:
    error, is_settable = ax.AXUIElementIsAttributeSettable(element, attribute, None)
    return not error and bool(is_settable)


def _unpacked(value: Any, kind: int) -> tuple[Any, ...] | None:
    is_unpacked, fields = (False, ()) if value is None else ax.AXValueGetValue(value, kind, None)
    return tuple(fields) if is_unpacked else None
