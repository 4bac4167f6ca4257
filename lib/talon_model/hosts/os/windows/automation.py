"""UI Automation through COM, under the names that Talon gives it, for GPT/shared/system_fields.py."""

import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from types import SimpleNamespace
from typing import Any

from talon_model.hosts.os.desktop import Accessibility, Window, style_marks
from talon_model.hosts.shared.page import read_windows_page
from talon_model.hosts.shared.steps import Refusal, finish
from talon_model.hosts.shared.system_fields import Lessons, WindowsField
from talon_model.hosts.shared.text_field import Mark, Offsets, Range, TextField

_ENDPOINTS = {"Start": 0, "End": 1}
_UNITS = {"Character": 0, "Format": 1, "Line": 3, "Paragraph": 4}
_OTHER_STYLES = ("ForegroundColor", "BackgroundColor", "StrikethroughStyle", "IsSuperscript", "IsSubscript")
_NEIGHBOURS, _MOST_RUNS, _BOLD = 3, 300, 600
_MULTITHREADED, _ALL = 0, -1

# While this thread stays in COM's multithreaded apartment, every other thread is in it too.
_apartment = ThreadPoolExecutor(1)


class Automation(Accessibility):
    def __init__(self) -> None:
        self._lessons = Lessons()

    def focused_field(self, window: Window, whole: bool, hands: Any) -> TextField | None:
        field = self._field()
        if field.secret:
            return field
        # A code editor shows only a part of its text here.
        if window.kind == "workbench":
            return None
        if not whole and field.rich:
            field.narrow()
        return field if field.is_faithful() else None

    def is_secret(self, window: Window) -> bool:
        return self._field().secret

    def is_terminal(self, window: Window) -> bool | None:
        return self._field().is_terminal

    def page(self, window: Window) -> dict[str, Any]:
        client = self._client()
        with self._lessons.asking():
            return finish(read_windows_page(_ComElement(client.ElementFromHandle(int(window.id or 0)))))

    def check(self) -> str:
        self._client()
        return "UI Automation"

    def _client(self) -> Any:
        com = _com()
        self._lessons.failures = (com.error, OSError, ValueError)  # The last is a null pointer.
        if com.client is None:
            raise Refusal("This system has no UI Automation. Only plain edit controls are changed in place.")
        return com.client

    def _field(self) -> "_StyledWindowsField":
        client = self._client()
        with self._lessons.asking():
            native = client.GetFocusedElement()
            return _StyledWindowsField(_ComElement(native), str(native.GetRuntimeId()), self._lessons)


@cache
def _com() -> SimpleNamespace:
    def connect() -> SimpleNamespace:
        # comtypes enters this apartment on the thread that first imports it.
        vars(sys).setdefault("coinit_flags", _MULTITHREADED)
        from comtypes import COMError, client

        names = client.GetModule("UIAutomationCore.dll")
        ids = [name for name in dir(names) if name.endswith("ControlTypeId")]
        types = {
            getattr(names, name): name.removeprefix("UIA_").removesuffix("ControlTypeId") for name in ids
        }
        com = SimpleNamespace(names=names, control_types=types, error=COMError, client=None)
        if hasattr(names, "CUIAutomation"):  # Wine has none.
            com.client = client.CreateObject(names.CUIAutomation, interface=names.IUIAutomation)
        return com

    return _apartment.submit(connect).result()


class _ComElement:
    def __init__(self, native: Any) -> None:
        self._native = native

    def __getattr__(self, member: str) -> Any:
        """`class_name` is `CurrentClassName`, and so on. A string that is not set is null."""
        return getattr(self._native, "Current" + member.title().replace("_", "")) or ""

    @property
    def control_type(self) -> str:
        return str(_com().control_types.get(self._native.CurrentControlType, ""))

    @property
    def rect(self) -> SimpleNamespace:
        box = self._native.CurrentBoundingRectangle
        return SimpleNamespace(width=box.right - box.left, height=box.bottom - box.top)

    @property
    def children(self) -> list["_ComElement"]:
        found = self._native.FindAll(_com().names.TreeScope_Children, _com().client.ControlViewCondition)
        return [_ComElement(native) for native in _listed(found)]

    @property
    def patterns(self) -> list[str]:
        return [name for name in ("Text", "Value") if self._pattern(name)]

    @property
    def value_pattern(self) -> SimpleNamespace:
        return SimpleNamespace(is_read_only=self._pattern("Value").CurrentIsReadOnly)

    @property
    def text_pattern(self) -> SimpleNamespace:
        if not (pattern := self._pattern("Text")):
            raise Refusal("The field offers no text.")
        selection = [_ComRange(native) for native in _listed(pattern.GetSelection())]
        return SimpleNamespace(document_range=_ComRange(pattern.DocumentRange), selection=selection)

    def _pattern(self, name: str) -> Any:
        found = self._native.GetCurrentPattern(getattr(_com().names, f"UIA_{name}PatternId"))
        return found and found.QueryInterface(getattr(_com().names, f"IUIAutomation{name}Pattern"))


class _ComRange:
    def __init__(self, native: Any) -> None:
        self.native = native

    @property
    def text(self) -> str:
        return str(self.native.GetText(_ALL) or "")

    def clone(self) -> "_ComRange":
        return _ComRange(self.native.Clone())

    def select(self) -> None:
        self.native.Select()

    def move_endpoint_by_range(self, endpoint: str, other: str, *, target: "_ComRange") -> None:
        self.native.MoveEndpointByRange(_ENDPOINTS[endpoint], target.native, _ENDPOINTS[other])

    def move_endpoint_by_unit(self, endpoint: str, unit: str, count: int) -> int:
        return int(self.native.MoveEndpointByUnit(_ENDPOINTS[endpoint], _UNITS[unit], count))

    def attribute(self, name: str) -> int | None:
        """None where it is mixed or not offered."""
        value = self.native.GetAttributeValue(getattr(_com().names, f"UIA_{name}AttributeId"))
        return value if isinstance(value, int) else None


class _StyledWindowsField(WindowsField):
    """With what Talon is not known to offer."""

    _fences: Sequence[tuple[str, _ComRange]] = ()  # where the stretch ends before the document does

    def is_faithful(self) -> bool:
        if not super().is_faithful():
            return False
        with self._lessons.asking():
            self.editable = self.editable and not self._selected_range().attribute("IsReadOnly")
        return True

    def narrow(self) -> None:
        """To the paragraphs around the selection."""
        with self._lessons.asking():
            around, document, fences = self._selected_range().clone(), self._stretch(), []
            for endpoint, count in ("Start", -_NEIGHBOURS), ("End", _NEIGHBOURS):
                around.move_endpoint_by_unit(endpoint, "Paragraph", count)
                # A range at the very edge would not take in what is added there.
                if around.native.CompareEndpoints(
                    _ENDPOINTS[endpoint], document.native, _ENDPOINTS[endpoint]
                ):
                    fences.append((endpoint, around))
        self._fences, self.whole = fences, not fences

    def line(self) -> Range | None:
        with self._lessons.asking():
            line = self._selected_range().clone()
            line.move_endpoint_by_range("Start", "End", target=line)
            line.native.ExpandToEnclosingUnit(_UNITS["Line"])
            start, end = (min(at, len(self._offsets.text)) for at in self._extent(line))
        return start, end - self._offsets.text.endswith("\n", start, end)

    def _stretch(self) -> Any:
        stretch = super()._stretch()
        for endpoint, fence in self._fences:
            stretch.move_endpoint_by_range(endpoint, endpoint, target=fence)
        return stretch

    def _styles(self) -> Sequence[Mark] | None:
        runs: list[tuple[Range, dict[str, Any]]] = []
        run, start, length = self._first(0), 0, len(self._offsets.text)
        while start < length and len(runs) < _MOST_RUNS and run.move_endpoint_by_unit("End", "Format", 1):
            end = min(start + len(Offsets(run.text).text), length)
            style = {"bold": (run.attribute("FontWeight") or 0) >= _BOLD, "italic": run.attribute("IsItalic")}
            runs.append(((start, end), style | {"others": [run.attribute(name) for name in _OTHER_STYLES]}))
            run.move_endpoint_by_range("Start", "End", target=run)
            start = end
        return style_marks(runs) if start >= length else None


def _listed(array: Any) -> list[Any]:
    return [array.GetElement(rank) for rank in range(array.Length)] if array else []
