"""AXUIElement, which needs the Accessibility permission, for GPT/shared/system_fields.py."""

from collections.abc import Sequence
from typing import Any

import ApplicationServices as ax

from talon_model.hosts.os.desktop import Accessibility, Area, Window, style_marks
from talon_model.hosts.os.macos.permissions import ACCESSIBILITY
from talon_model.hosts.shared.page import NO_TEXT, read_mac_page
from talon_model.hosts.shared.steps import Refusal, finish
from talon_model.hosts.shared.system_fields import Lessons, MacField
from talon_model.hosts.shared.text_field import Mark, Range, TextField

_ANSWER_SECONDS = 5
_MOST_RUNS = 500
_RANGES = ("AXSelectedTextRange", "AXSharedCharacterRange")
_OTHER_STYLES = ("AXForegroundColor", "AXBackgroundColor", "AXStrikethrough", "AXSuperscript", "AXUnderline")


class MacAccessibility(Accessibility):
    def __init__(self) -> None:
        self._lessons = Lessons()

    def focused_field(self, window: Window, whole: bool, hands: Any) -> TextField | None:
        if (field := self._field(window)) is None or field.secret:
            return field
        is_code_editor = field.is_web and window.kind == "workbench"
        return field if not is_code_editor and field.is_faithful() else None

    def is_secret(self, window: Window) -> bool:
        field = self._field(window)
        return field is not None and field.secret

    def is_terminal(self, window: Window) -> bool | None:
        field = self._field(window)
        return field.is_terminal if field else None

    def page(self, window: Window) -> dict[str, Any]:
        self.check()
        if (element := _focused_element(window)) is None:
            raise Refusal(NO_TEXT)
        return finish(read_mac_page(element))

    def caret_area(self, window: Window) -> Area | None:
        element = _focused_element(window)
        if element is None or (selected := element.get("AXSelectedTextRange")) is None:
            return None
        if (bounds := element.get("AXBoundsForRange", (selected[1], selected[1]))) is None:
            return None
        (x, y), (width, height) = ax.AXValueGetValue(bounds, ax.kAXValueCGRectType, None)[1]
        return Area(round(x), round(y), round(width), round(height))

    def check(self) -> str:
        if ACCESSIBILITY.is_missing():
            raise Refusal(f"Text cannot be edited in place. {ACCESSIBILITY.remedy}")
        return "AXUIElement"

    def _field(self, window: Window) -> MacField | None:
        if (element := _focused_element(window)) is None:
            return None
        field = _StyledMacField(element, f"{window.process}:{hash(element.native)}", self._lessons)
        field.editable = element.can_set("AXValue") or element.can_set("AXSelectedText")
        return field


class _NativeElement:
    def __init__(self, native: Any) -> None:
        self.native = native

    @property
    def children(self) -> list["_NativeElement"]:
        return [_NativeElement(child) for child in self.get("AXChildren") or ()]

    def get(self, attribute: str, of_range: Range | None = None) -> Any:
        if of_range is not None:
            return self.ask(attribute, _packed(of_range))
        error, value = ax.AXUIElementCopyAttributeValue(self.native, attribute, None)
        if error or value is None:
            return None
        if attribute in ("AXParent", "AXFocusedUIElement", "AXFocusedWindow"):
            return _NativeElement(value)
        if attribute == "AXSize":
            return tuple(ax.AXValueGetValue(value, ax.kAXValueCGSizeType, None)[1])
        return _unpacked(value) if attribute in _RANGES else value

    def ask(self, attribute: str, parameter: Any) -> Any:
        error, value = ax.AXUIElementCopyParameterizedAttributeValue(self.native, attribute, parameter, None)
        return None if error else value

    def can_set(self, attribute: str) -> bool:
        error, is_settable = ax.AXUIElementIsAttributeSettable(self.native, attribute, None)
        return not error and bool(is_settable)

    def set(self, attribute: str, value: Range | str) -> None:
        native = value if isinstance(value, str) else _packed(value)
        if ax.AXUIElementSetAttributeValue(self.native, attribute, native):
            raise Refusal("The field did not take the change.")


class _StyledMacField(MacField):
    """With what Talon cannot ask for."""

    _element: _NativeElement

    def line(self) -> Range | None:
        number = self._element.get("AXInsertionPointLineNumber")
        if number is None or (line := self._element.ask("AXRangeForLine", number)) is None:
            return None
        start, end = map(self._offsets.from_native, _unpacked(line))
        return start, end - self._offsets.text.endswith("\n", start, end)

    def _styles(self) -> Sequence[Mark] | None:
        styled = self._element.get(
            "AXAttributedStringForRange", self._native_range(0, len(self._offsets.text))
        )
        runs: list[tuple[Range, dict[str, Any]]] = []
        at = 0
        while styled is not None and at < styled.length() and len(runs) < _MOST_RUNS:
            attributes, (first, length) = styled.attributesAtIndex_effectiveRange_(at, None)
            font = str((attributes.get("AXFont") or {}).get("AXFontName", ""))
            style = {"bold": "Bold" in font, "italic": "Italic" in font}
            others = [attributes.get(name) for name in _OTHER_STYLES]
            span = self._offsets.from_native(at), self._offsets.from_native(first + length)
            runs.append((span, style | {"others": others}))
            at = first + length
        return style_marks(runs) if styled is not None and at >= styled.length() else None


def window_title(window: Window) -> str:
    program = _NativeElement(ax.AXUIElementCreateApplication(window.process or 0))
    focused = program.get("AXFocusedWindow")
    return str((focused and focused.get("AXTitle")) or "")


def _focused_element(window: Window) -> _NativeElement | None:
    if window.process is None:
        return None
    ax.AXUIElementSetMessagingTimeout(ax.AXUIElementCreateSystemWide(), _ANSWER_SECONDS)
    program = _NativeElement(ax.AXUIElementCreateApplication(window.process))
    # Chromium builds its tree once it is asked for its role, and Electron once this is set.
    # A code editor would take that for a screen reader, and change how it works.
    program.get("AXRole")
    if window.kind != "workbench":
        ax.AXUIElementSetAttributeValue(program.native, "AXManualAccessibility", True)
    focused: _NativeElement | None = program.get("AXFocusedUIElement")
    return focused


def _packed(span: Range) -> Any:
    return ax.AXValueCreate(ax.kAXValueCFRangeType, (span[0], span[1] - span[0]))


def _unpacked(value: Any) -> Range:
    start, length = ax.AXValueGetValue(value, ax.kAXValueCFRangeType, None)[1]
    return start, start + length
