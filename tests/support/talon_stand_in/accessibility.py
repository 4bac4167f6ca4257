"""What `ui.focused_element()` gives on macOS and Windows, with only the members that plugins use."""

from bisect import bisect_left
from itertools import accumulate
from types import MappingProxyType, SimpleNamespace
from typing import NamedTuple


class UIErr(Exception):
    pass


class Span(NamedTuple):
    left: int
    right: int


def _units(text):
    return len(text.encode("utf-16-le")) // 2


class _Element:
    def __init__(self, talon, window):
        vars(self).update(_talon=talon, _window=window)

    def __getattribute__(self, name):
        if not name.startswith("_"):
            self._talon.check_thread("an accessibility element")
        return super().__getattribute__(name)

    def __hash__(self):
        return hash(self._window)

    def _content(self):
        if self._window.role == "password":
            self._talon.reject("a password field was read")
        self._window.catch_up()
        return self._window.text


class MacElement(_Element):
    """Offsets count UTF-16 units. A web page ignores text that is set."""

    @property
    def attrs(self):
        return [*self._attributes()]

    @property
    def children(self):
        window = self._window
        editor = self if window.role != "page" else None
        parts = [{"AXRole": "AXStaticText", "AXValue": window.text, "AXEditableAncestor": editor}]
        links = [{"AXRole": "AXLink", "AXTitle": words} for words in window.links]
        return [] if window.role in ("line", "password") else [Part(**each) for each in parts + links]

    def get(self, name):
        return self._attributes().get(name, lambda: None)()

    def __getattr__(self, name):
        if name == "AXStringForRange" and self._window.tells_words:
            return self._string_for
        if name not in self._attributes():
            raise AttributeError(name)
        return self.get(name)

    def __setattr__(self, name, value):
        window = self._window
        if name == "AXSelectedTextRange" and isinstance(value, Span):
            window.select_soon(*map(self._place, value))
        elif name != "AXSelectedText":
            self._talon.reject(f"{name} cannot be set to {value!r}")
        elif window.role == "page":
            raise UIErr("the attribute is not settable")
        elif not (window.is_web or window.ignores_writes):
            window.type(value)

    def _counted(self, text):
        return text.replace("\n", "") if self._window.skips_breaks else text

    def _offset(self, place):
        return _units(self._counted(self._window.text[: max(place - self._window.drift, 0)]))

    def _place(self, offset):
        places = range(len(self._window.text) + 1)
        return min(bisect_left(places, offset, key=self._offset), places[-1])

    def _string_for(self, span):
        data = self._counted(self._content()).encode("utf-16-le")
        return data[2 * span.left : 2 * span.right].decode("utf-16-le", "replace")

    def _page(self):
        """Each paragraph stands for a page."""
        text, caret = self._window.text, self._window.caret
        if not self._window.is_paged:
            return 0, len(text)
        return text.rfind("\n", 0, caret) + 1, f"{text}\n".index("\n", caret)

    def _value(self):
        return self._content()[slice(*self._page())][: self._window.cut_at] or self._window.when_empty

    def _attributes(self):
        window = self._window
        parent = {"AXParent": lambda: Part(AXRole="AXWindow", children=[*window.around, self])}
        if window.role in ("page", "web area"):
            return parent | {"AXRole": lambda: "AXWebArea", "AXDOMIdentifier": lambda: ""}
        native = {
            "AXIdentifier": lambda: window.field_name,
            "AXSharedCharacterRange": lambda: Span(*map(self._offset, self._page())),
            "AXSharedTextUIElements": lambda: [self] * (1 + window.is_paged * window.text.count("\n")),
        }
        web = {"AXDOMIdentifier": lambda: window.field_name, "AXDOMClassList": lambda: [window.field_name]}
        return (
            (web if window.is_web else native)
            | parent
            | {
                "AXRole": lambda: "AXTextArea" if window.role == "area" else "AXTextField",
                "AXSubrole": lambda: "AXSecureTextField" if window.role == "password" else None,
                "AXSize": lambda: _Child(width=400, height=window.height),
                "AXFocused": lambda: window.has_focus,
                "AXValue": self._value,
                "AXNumberOfCharacters": lambda: _units(self._value()),
                "AXSelectedText": lambda: self._content()[slice(*window.span)] if window.tells_words else "",
                "AXSelectedTextRange": lambda: Span(*map(self._offset, window.span)),
            }
        )


class Part:
    """An element beside the field, with the attributes of macOS or the members of Windows."""

    children = patterns = ()
    is_password, localized_control_type, name = False, "", ""
    READ_ONLY_TEXT = MappingProxyType(
        {"patterns": ("Text", "Value"), "value_pattern": SimpleNamespace(is_read_only=True)}
    )

    def __init__(self, **members):
        vars(self).update(members)

    def get(self, name):
        return vars(self).get(name)


class WindowsElement(_Element):
    """A line usually ends in CRLF. That is two of its characters, and so is an emoji."""

    localized_control_type, name = "document", ""
    patterns = ("Text", "Value")

    control_type = property(lambda self: "Document" if self._window.role in ("area", "page") else "Edit")
    framework_id = property(lambda self: "Chrome" if self._window.is_web else "Win32")
    automation_id = class_name = property(lambda self: self._window.field_name)
    rect = property(lambda self: _Child(width=400, height=self._window.height))
    is_password = property(lambda self: self._window.role == "password")
    has_keyboard_focus = property(lambda self: self._window.has_focus)
    value_pattern = property(lambda self: _Child(is_read_only=self._window.role == "page"))

    @property
    def children(self):
        return [Part(control_type="Hyperlink", name=words) for words in self._window.links]

    @property
    def text_pattern(self):
        window, text = self._window, self._content()
        start, end = (_units(text[:at].replace("\n", window.line_end)) for at in window.span)
        whole = _TextRange(window, 0, _units(text.replace("\n", window.line_end) or window.when_empty))
        return _Child(document_range=whole, selection=[_TextRange(window, start, end)])


def window_element(talon, window):
    return Part(control_type="Window", children=[*window.around, WindowsElement(talon, window)])


class _Child:
    children = ()

    def __init__(self, **members):
        vars(self).update(members)


class _TextRange:
    def __init__(self, window, start, end):
        self._window, self._ends = window, {"Start": start, "End": end}

    @property
    def text(self):
        return self._between(self._ends["Start"], self._ends["End"])

    def clone(self):
        return _TextRange(self._window, *self._ends.values())

    def move_endpoint_by_range(self, endpoint, other, *, target):
        self._move(endpoint, target._ends[other])

    def move_endpoint_by_unit(self, endpoint, unit, count):
        if unit != "Character":
            return self._move_by_runs(endpoint, unit, count)
        last = len(self._data) // 2
        at = min(max(self._ends[endpoint] + count, 0), last)
        # It never stops inside a pair.
        pair = self._data[2 * max(at - 1, 0) : 2 * at + 2].decode("utf-16-le", "ignore")
        is_inside = 0 < at < last and (pair == "\r\n" or 0xDC <= self._data[2 * at + 1] <= 0xDF)
        is_inside |= self._window.has_bullets and pair == "• "  # nvaccess/nvda pull 8576
        self._move(endpoint, at + is_inside * (1 if count > 0 else -1))
        return count

    @property
    def tags(self):
        return self._window._tags[len(self._between(0, self._ends["Start"]).replace("\r\n", "\n"))]

    def _move_by_runs(self, endpoint, unit, count):
        window, at = self._window, self._ends[endpoint]
        formats = [words for _, words in window._runs(0, len(window.text))]
        runs = formats if unit == "Format" else window.text.splitlines(keepends=True)
        edges = [0, *accumulate(_units(run.replace("\n", window.line_end)) for run in runs)]
        ahead = (
            [edge for edge in edges if edge > at]
            if count > 0
            else [edge for edge in edges[::-1] if edge < at]
        )
        if passed := ahead[: abs(count)]:
            self._move(endpoint, passed[-1])
        return len(passed)

    def select(self):
        ends = self._ends.values()
        places = (len(self._between(0, at).replace("\r\n", "\n")) for at in ends)
        self._window.select_soon(*(min(at, len(self._window.text)) for at in places))

    @property
    def _data(self):
        window = self._window
        return (window.text.replace("\n", window.line_end) or window.when_empty).encode("utf-16-le")

    def _between(self, start, end):
        return self._data[2 * start : 2 * end].decode("utf-16-le")

    def _move(self, endpoint, at):
        """An end that passes the other takes it along."""
        start, end = self._ends.values()
        start, end = (at, max(at, end)) if endpoint == "Start" else (min(at, start), at)
        self._ends = {"Start": start, "End": end}
