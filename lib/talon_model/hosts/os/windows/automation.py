"""UI Automation's text pattern. It reads and selects but cannot write, so changes are typed."""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, wraps
from types import SimpleNamespace
from typing import Any, ParamSpec, TypeVar

from talon_model.base.caret import caret_steps
from talon_model.hosts.os.accessibility import Hands
from talon_model.hosts.shared.applications import WEB_TERMINAL_CLASS
from talon_model.hosts.shared.page import read_windows_page
from talon_model.hosts.shared.steps import finish
from talon_model.hosts.shared.text_field import OBJECT, DocumentError, Mark, Offsets, Range, TextField, Waits

assert sys.platform == "win32"

from _ctypes import COMError  # noqa: E402

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_START, _END, _ALL = 0, 1, -1
_CHARACTER, _FORMAT, _LINE, _PARAGRAPH = 0, 1, 3, 4
_NEIGHBOURS, _MOST_RUNS, _MOST_TRIES, _LEAST_PIXELS = 3, 300, 20, 5
# comtypes enters this apartment on the thread that first imports it.
_MULTITHREADED = 0

# COM objects are used on the one thread that made them, while each command has a thread of its own.
_com_thread = ThreadPoolExecutor(1)


def _through_com(work: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    @wraps(work)
    def call(*arguments: _Arguments.args, **named: _Arguments.kwargs) -> _Result:
        try:
            return _com_thread.submit(work, *arguments, **named).result()
        except (COMError, OSError, ValueError) as error:  # The last is a null pointer.
            raise DocumentError("The text field has gone, or no longer answers.") from error

    return call


class Automation:
    @_through_com
    def is_secret(self) -> bool:
        return bool(self._client.GetFocusedElement().CurrentIsPassword)

    @_through_com
    def is_terminal(self) -> bool | None:
        element = AutomationElement(self._client, self._names, self._client.GetFocusedElement())
        return WEB_TERMINAL_CLASS in element.class_name if element.control_type == "Edit" else None

    @_through_com
    def page(self, window: int) -> dict[str, Any]:
        element = AutomationElement(self._client, self._names, self._client.ElementFromHandle(window))
        return finish(read_windows_page(element))

    @_through_com
    def focused_field(self, whole: bool, hands: Hands) -> TextField | None:
        element, names = self._client.GetFocusedElement(), self._names
        if element.CurrentIsPassword:
            return AutomationField(self._client, names, element, None, hands)
        box = element.CurrentBoundingRectangle
        # An editor that draws its own text takes keys through a hidden field.
        is_hidden = min(box.right - box.left, box.bottom - box.top) < _LEAST_PIXELS
        is_text = element.CurrentControlType in (names.UIA_EditControlTypeId, names.UIA_DocumentControlTypeId)
        if is_hidden or not (pattern := element.GetCurrentPattern(names.UIA_TextPatternId)):
            return None
        field = AutomationField(
            self._client, names, element, pattern.QueryInterface(names.IUIAutomationTextPattern), hands
        )
        if not whole and field.rich:
            field.narrow()
        return field if is_text or field.editable else None

    @cached_property
    def _names(self) -> Any:
        vars(sys).setdefault("coinit_flags", _MULTITHREADED)
        from comtypes import client

        return client.GetModule("UIAutomationCore.dll")

    @cached_property
    def _client(self) -> Any:
        if not hasattr(names := self._names, "CUIAutomation"):  # as under Wine
            raise DocumentError("This system has no UI Automation.")
        from comtypes import client

        return client.CreateObject(names.CUIAutomation, interface=names.IUIAutomation)


class AutomationElement:
    """With the members that Talon gives one."""

    def __init__(self, client: Any, names: Any, native: Any) -> None:
        self._client, self._names, self._native = client, names, native

    def __getattr__(self, member: str) -> Any:
        return getattr(self._native, "Current" + member.title().replace("_", "")) or ""

    @property
    def control_type(self) -> str:
        names = (name for name in dir(self._names) if name.endswith("ControlTypeId"))
        types = {getattr(self._names, name): name[len("UIA_") : -len("ControlTypeId")] for name in names}
        return types.get(self._native.CurrentControlType, "")

    @property
    def children(self) -> list["AutomationElement"]:
        found = self._native.FindAll(self._names.TreeScope_Children, self._client.ControlViewCondition)
        natives = map(found.GetElement, range(found.Length)) if found else ()
        return [AutomationElement(self._client, self._names, native) for native in natives]

    @property
    def patterns(self) -> list[str]:
        return [name for name in ("Text", "Value") if self._pattern(name)]

    @property
    def value_pattern(self) -> Any:
        return SimpleNamespace(is_read_only=self._pattern("Value").CurrentIsReadOnly)

    @property
    def text_pattern(self) -> Any:
        return SimpleNamespace(
            document_range=SimpleNamespace(text=_text_of(self._pattern("Text").DocumentRange))
        )

    def _pattern(self, name: str) -> Any:
        found = self._native.GetCurrentPattern(getattr(self._names, f"UIA_{name}PatternId"))
        return found and found.QueryInterface(getattr(self._names, f"IUIAutomation{name}Pattern"))


class AutomationField(TextField):
    """A range has no offsets. They are found by the length of the text that comes before it."""

    def __init__(self, client: Any, names: Any, element: Any, pattern: Any, hands: Hands) -> None:
        self._client, self._names, self._element, self._pattern = client, names, element, pattern
        self._hands, self._offsets = hands, Offsets("")
        self._fences: tuple[Any, Any] | None = None  # ranges that start and end where the stretch does
        self.name = ".".join(map(str, element.GetRuntimeId()))
        self.secret = pattern is None
        if not self.secret:
            self.editable = self._selected().GetAttributeValue(names.UIA_IsReadOnlyAttributeId) is not True
            # Nothing says so outright. A browser's plain controls have no children, and Word is a document.
            is_document = element.CurrentControlType != names.UIA_EditControlTypeId
            self.rich = is_document or bool(client.RawViewWalker.GetFirstChildElement(element))
            properties = (element.CurrentAriaProperties or "").split(";")
            self.multiline = self.rich or "multiline=false" not in properties

    def narrow(self) -> None:
        first, last, whole = self._selected().Clone(), self._selected().Clone(), self._pattern.DocumentRange
        first.MoveEndpointByUnit(_START, _PARAGRAPH, -_NEIGHBOURS)
        last.MoveEndpointByUnit(_END, _PARAGRAPH, _NEIGHBOURS)
        # A range at the very edge would not take in what is added there.
        start = first if first.CompareEndpoints(_START, whole, _START) > 0 else None
        end = last if last.CompareEndpoints(_END, whole, _END) < 0 else None
        self._fences, self.whole = (start, end), start is None and end is None

    @_through_com
    def text(self) -> str:
        self._offsets = Offsets(_text_of(self._stretch()))
        return self._offsets.text

    @_through_com
    def selection(self) -> Range:
        return self._extent(self._selected())

    @_through_com
    def select(self, start: int, end: int) -> None:
        span = self._point(start)
        span.MoveEndpointByRange(_END, self._point(end), _START)
        span.Select()

    def replace(self, start: int, end: int, text: str, html: str | None = None) -> Waits[None]:
        if not self._has_focus():
            raise DocumentError("Another field has the focus now.")
        yield from self.select_and_wait(start, end)
        if text:
            self._hands.write(text, html)
        else:
            self._hands.press("BackSpace")

    @_through_com
    def line(self) -> Range | None:
        line = self._selected().Clone()
        line.MoveEndpointByRange(_START, line, _END)
        line.ExpandToEnclosingUnit(_LINE)
        start, end = self._extent(line)
        return start, end - self._offsets.text.endswith("\n", start, end)

    @_through_com
    def marks(self) -> Sequence[Mark]:
        if not self.rich:
            return ()
        images = [
            Mark(at, at + 1, "image") for at, letter in enumerate(self._offsets.text) if letter == OBJECT
        ]
        return sorted({*images, *self._objects(), *self._styles()}, key=lambda mark: (mark.start, mark.kind))

    @_through_com
    def _has_focus(self) -> bool:
        return bool(self._client.CompareElements(self._client.GetFocusedElement(), self._element))

    def _objects(self) -> Iterator[Mark]:
        names = self._names
        for kind, control in (
            ("link", names.UIA_HyperlinkControlTypeId),
            ("image", names.UIA_ImageControlTypeId),
        ):
            condition = self._client.CreatePropertyCondition(names.UIA_ControlTypePropertyId, control)
            found = self._element.FindAll(names.TreeScope_Descendants, condition)
            for rank in range(min(found.Length, _MOST_RUNS) if found else 0):
                start, end = self._extent(self._pattern.RangeFromChild(found.GetElement(rank)))
                if start < end:
                    yield Mark(start, end, kind)

    def _styles(self) -> Iterator[Mark]:
        names, run, start = self._names, self._stretch(), 0
        run.MoveEndpointByRange(_END, run, _START)
        for _ in range(_MOST_RUNS):
            if start >= len(self._offsets.text) or not run.MoveEndpointByUnit(_END, _FORMAT, 1):
                break
            end, weight = self._offset(run, _END), run.GetAttributeValue(names.UIA_FontWeightAttributeId)
            if isinstance(weight, int) and weight >= 600:
                yield Mark(start, end, "bold")
            if run.GetAttributeValue(names.UIA_IsItalicAttributeId) is True:
                yield Mark(start, end, "italic")
            run.MoveEndpointByRange(_START, run, _END)
            start = end

    def _selected(self) -> Any:
        ranges = self._pattern.GetSelection()
        if not ranges or not ranges.Length:
            raise DocumentError("The field has no caret.")
        return ranges.GetElement(0)

    def _stretch(self) -> Any:
        stretch = self._pattern.DocumentRange
        for side, fence in zip((_START, _END), self._fences or (), strict=False):
            if fence is not None:
                stretch.MoveEndpointByRange(side, fence, side)
        return stretch

    def _extent(self, span: Any) -> Range:
        return self._offset(span, _START), self._offset(span, _END)

    def _offset(self, span: Any, side: int) -> int:
        before = self._stretch()
        before.MoveEndpointByRange(_END, span, side)
        return min(len(Offsets(_text_of(before)).text), len(self._offsets.text))

    def _point(self, offset: int) -> Any:
        """Programs disagree on what a character is, so the move is measured and corrected."""
        point, reached, text = self._stretch(), 0, self._offsets.text
        point.MoveEndpointByRange(_END, point, _START)
        for _ in range(_MOST_TRIES):
            if reached == offset:
                point.MoveEndpointByRange(_START, point, _END)
                return point
            steps = caret_steps(text[min(reached, offset) : max(reached, offset)])
            point.MoveEndpointByUnit(_END, _CHARACTER, steps if offset > reached else -steps)
            reached = self._offset(point, _END)
        raise DocumentError("The program did not select the text.")


def _text_of(span: Any) -> str:
    # Word ends a line within a paragraph with a vertical tab.
    return str(span.GetText(_ALL) or "").replace("\v", "\n")
