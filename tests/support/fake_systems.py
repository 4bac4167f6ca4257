"""The libraries of macOS and Windows, played over the Talon stand-in's windows and their quirks.

The desktop host's own code for each system runs on top. Only Windows' keys and clipboard are replaced,
since they call user32, and Wine tests them.
"""

import importlib
import sys
import time
from contextlib import contextmanager
from types import SimpleNamespace as Names
from unittest.mock import patch

from support import hands
from support.talon_stand_in.accessibility import MacElement, Span, UIErr, WindowsElement, window_element
from support.talon_stand_in.desktop import Desktop as Screen
from talon_model.hosts.os.clipboard import Clipboard
from talon_model.hosts.os.desktop import Desktop, Window
from talon_model.hosts.os.windows import automation
from talon_model.hosts.shared.applications import kind_of

_NO_TALON = Names(check_thread=lambda what: None, reject=lambda reason: sys.exit(reason))
_COMMAND, _SHIFT = 1 << 20, 1 << 17
_MAC_KEYS = dict(enumerate("asdfhgzxcv bqweryt")) | {31: "o", 32: "u", 34: "i", 36: "enter", 48: "tab"}
_MAC_KEYS |= {51: "backspace", 117: "delete", 123: "left", 124: "right", 125: "down", 126: "up"}
# The stand-in's editor knows its shortcuts by their names on Windows.
_SHORTCUTS = {
    "ctrl-shift-z": "ctrl-y",
    "ctrl-shift-up": "ctrl-shift-home",
    "ctrl-shift-down": "ctrl-shift-end",
}
_SHORTCUTS |= {"ctrl-shift-left": "shift-home", "ctrl-shift-right": "shift-end", "ctrl-insert": "ctrl-c"}
_TYPES = {"public.utf8-plain-text": "text", "public.html": "html"}
_CONTROLS = ["Button", "Document", "Edit", "Group", "Hyperlink", "Image", "Text", "ToolBar", "Window"]


@contextmanager
def fake_system(system):
    """Gives the screen, and a function that starts a desktop host's effects on it."""
    screen = Screen(lambda: time.monotonic())
    modules, open_desktop = _mac(screen) if system == "mac" else _windows(screen)
    with patch.dict(sys.modules, modules), patch.object(hands, "open_desktop", open_desktop):
        automation._com.cache_clear()
        yield screen, hands.Hands


def _focused(screen):
    screen.window.catch_up()
    return screen.window


def _press(screen, key):
    _focused(screen).press(_SHORTCUTS.get(key, key))


def _mac(screen):
    def copy_value(element, name, _):
        _focused(screen)
        if element == "program":
            window = screen.window
            focused = MacElement(_NO_TALON, window) if window.offers_tree else None
            value = {"AXFocusedUIElement": focused, "AXFocusedWindow": {"AXTitle": window.title}}.get(name)
        else:
            value = element.children if name == "AXChildren" else element.get(name)
        if isinstance(value, Span):
            value = value.left, value.right - value.left
        elif name == "AXSize" and value:
            value = value.width, value.height
        return int(value is None), value

    def copy_parameterized(element, name, span, _):
        ask = getattr(element, name, None)
        return (0, ask(Span(span[0], sum(span)))) if ask else (1, None)

    def set_value(element, name, value):
        target = screen.window.app.element if element == "program" else element
        try:
            setattr(target, name, Span(value[0], sum(value)) if isinstance(value, tuple) else value)
        except UIErr:
            return 1
        return 0

    def post(tap, event):
        if event.is_down and (key := event.text or _MAC_KEYS.get(event.place)):
            held = (
                ""
                if event.text
                else "ctrl-" * bool(event.flags & _COMMAND) + "shift-" * bool(event.flags & _SHIFT)
            )
            _press(screen, held + key)

    def item(types):
        return Names(
            types=lambda: list(types),
            dataForType_=types.get,
            setData_forType_=lambda data, kind: types.update({kind: data}),
        )

    def on_board():
        _focused(screen)
        return {
            kind: screen.clipboard[name].encode() for kind, name in _TYPES.items() if name in screen.clipboard
        }

    def write_objects(items):
        screen.clipboard = {
            name: data.decode()
            for kind, name in _TYPES.items()
            if (data := items[0].dataForType_(kind)) is not None
        }
        return True

    def front():
        name = screen.window.app.name
        return Names(
            processIdentifier=lambda: screen.window.id,
            localizedName=lambda: name,
            bundleIdentifier=lambda: "",
        )

    def key_event(event):
        letter = _MAC_KEYS.get(event.place, "")
        return Names(
            charactersByApplyingModifiers_=lambda flags: letter.upper() if flags & _SHIFT else letter,
            characters=str,
        )

    board = Names(
        stringForType_=lambda kind: on_board().get(kind, b"").decode(),
        dataForType_=lambda kind: on_board().get(kind),
        pasteboardItems=lambda: [item(on_board())],
        clearContents=lambda: setattr(screen, "clipboard", {}),
        writeObjects_=write_objects,
    )
    modules = {
        "ApplicationServices": Names(
            AXIsProcessTrusted=lambda: True,
            AXUIElementCreateSystemWide=object,
            AXUIElementSetMessagingTimeout=lambda element, seconds: 0,
            AXUIElementCreateApplication=lambda process: "program",
            AXUIElementCopyAttributeValue=copy_value,
            AXUIElementCopyParameterizedAttributeValue=copy_parameterized,
            AXUIElementSetAttributeValue=set_value,
            AXUIElementIsAttributeSettable=lambda element, name, _: (0, screen.window.role != "page"),
            AXValueCreate=lambda kind, value: value,
            AXValueGetValue=lambda value, kind, _: (True, value),
            kAXValueCFRangeType=4,
            kAXValueCGSizeType=2,
        ),
        "AppKit": Names(
            NSPasteboard=Names(generalPasteboard=lambda: board),
            NSPasteboardItem=Names(alloc=lambda: Names(init=lambda: item({}))),
            NSData=Names(dataWithBytes_length_=lambda data, length: data),
            NSWorkspace=Names(sharedWorkspace=lambda: Names(frontmostApplication=front)),
            NSEvent=Names(eventWithCGEvent_=key_event),
        ),
        "Quartz": Names(
            CGWindowListCopyWindowInfo=lambda option, window: [],
            CGEventSourceCreate=lambda state: None,
            CGEventCreateKeyboardEvent=lambda source, place, is_down: Names(
                place=place, is_down=is_down, text=""
            ),
            CGEventSetFlags=lambda event, flags: setattr(event, "flags", flags),
            CGEventKeyboardSetUnicodeString=lambda event, length, text: setattr(event, "text", text),
            CGEventPost=post,
            CGEventSourceCounterForEventType=lambda state, kind: screen.user_keys,
            kCGEventKeyDown=10,
            kCGEventLeftMouseDown=1,
            kCGEventSourceStateHIDSystemState=1,
            kCGEventFlagMaskCommand=_COMMAND,
            kCGEventFlagMaskShift=_SHIFT,
            kCGEventFlagMaskControl=1 << 18,
            kCGEventFlagMaskAlternate=1 << 19,
            kCGEventSourceStatePrivate=-1,
            kCGSessionEventTap=1,
            kCGWindowListOptionOnScreenOnly=1,
            kCGNullWindowID=0,
        ),
        "PyObjCTools": Names(AppHelper=Names(callAfter=lambda work: work())),
        "objc": Names(),
    }
    return modules, lambda: importlib.import_module("talon_model.hosts.os.macos.desktop").MacDesktop()


def _array(members):
    return Names(Length=len(members), GetElement=members.__getitem__)


class _ComElement:
    def __init__(self, element):
        self._element = element

    def __getattr__(self, name):
        member = "".join(
            f"_{each.lower()}" if each.isupper() else each for each in name.removeprefix("Current")
        )
        return getattr(self._element, member[1:], None)

    CurrentControlType = property(lambda self: _CONTROLS.index(self._element.control_type))
    CurrentBoundingRectangle = property(
        lambda self: Names(left=0, top=0, right=400, bottom=self._element.rect.height)
    )

    def GetRuntimeId(self):
        return (hash(self._element),)

    def FindAll(self, scope, condition):
        return _array([_ComElement(child) for child in self._element.children])

    def GetCurrentPattern(self, name):
        element = self._element
        if name not in element.patterns:
            return None
        if name == "Value":
            return Names(QueryInterface=lambda _: Names(CurrentIsReadOnly=element.value_pattern.is_read_only))
        if not (text := getattr(element, "text_pattern", None)):
            return Names(QueryInterface=lambda _: True)
        selection = _array([_ComRange(each) for each in text.selection])
        pattern = Names(DocumentRange=_ComRange(text.document_range), GetSelection=lambda: selection)
        return Names(QueryInterface=lambda _: pattern)


class _ComRange:
    _SIDES = "Start", "End"

    def __init__(self, text_range):
        self.range = text_range

    def GetText(self, most):
        return self.range.text

    def Clone(self):
        return _ComRange(self.range.clone())

    def Select(self):
        self.range.select()

    def CompareEndpoints(self, side, other, other_side):
        return self.range._ends[self._SIDES[side]] - other.range._ends[self._SIDES[other_side]]

    def MoveEndpointByRange(self, side, other, other_side):
        self.range.move_endpoint_by_range(self._SIDES[side], self._SIDES[other_side], target=other.range)

    def MoveEndpointByUnit(self, side, unit, count):
        return self.range.move_endpoint_by_unit(
            self._SIDES[side], {0: "Character", 1: "Format", 4: "Paragraph"}[unit], count
        )

    def ExpandToEnclosingUnit(self, unit):
        self.range.move_endpoint_by_unit("End", "Paragraph", 1)
        self.range.move_endpoint_by_range("Start", "End", target=self.range)
        self.range.move_endpoint_by_unit("Start", "Paragraph", -1)

    def GetAttributeValue(self, name):
        if name == "IsReadOnly":
            return self.range._window.role == "page"
        tags = self.range.tags
        return {"FontWeight": 700 if "b" in tags else 400, "IsItalic": "i" in tags}.get(name, 0)


class _ScreensClipboard(Clipboard):
    def __init__(self, screen):
        self._screen = screen

    def text(self):
        return self.save().get("text", "")

    def image(self):
        return None

    def write(self, text):
        self.restore({"text": text})

    def write_briefly(self, text, html=""):
        self.restore({"text": text} | ({"html": html} if html else {}))

    def formatted(self):
        return {name: value for name, value in self.save().items() if name == "html"}

    def save(self):
        _focused(self._screen)
        return dict(self._screen.clipboard)

    def restore(self, contents):
        self._screen.clipboard = contents


class _WindowsDesktop(Desktop):
    session = "windows"

    def __init__(self, screen):
        self._screen, self.clipboard = screen, _ScreensClipboard(screen)

    def accessibility(self):
        return automation.Automation()

    def focused(self):
        window = self._screen.window
        return Window(str(window.id), window.app.name, kind_of(window.app.name))

    def activate(self, window):
        next(each for each in self._screen.windows if str(each.id) == window.id).focus()

    def press(self, chords):
        for chord in chords:
            _press(self._screen, chord.lower().replace("+", "-").replace("return", "enter"))

    def type(self, text):
        for letter in text:
            _press(self._screen, letter)

    def check_keys(self):
        return "played"


def _windows(screen):
    client = Names(
        GetFocusedElement=lambda: _ComElement(WindowsElement(_NO_TALON, _focused(screen))),
        ElementFromHandle=lambda handle: _ComElement(window_element(_NO_TALON, screen.window)),
        ControlViewCondition=None,
    )
    attributes = ("FontWeight", "IsItalic", "IsReadOnly", *automation._OTHER_STYLES)
    names = Names(
        **{f"UIA_{name}ControlTypeId": number for number, name in enumerate(_CONTROLS)},
        **{f"UIA_{name}AttributeId": name for name in attributes},
        **dict.fromkeys(
            ("CUIAutomation", "IUIAutomation", "IUIAutomationTextPattern", "IUIAutomationValuePattern")
        ),
        UIA_TextPatternId="Text",
        UIA_ValuePatternId="Value",
        TreeScope_Children=2,
    )
    comtypes = Names(
        COMError=type("COMError", (Exception,), {}),
        client=Names(GetModule=lambda library: names, CreateObject=lambda *kind, interface: client),
    )
    return {"comtypes": comtypes}, lambda: _WindowsDesktop(screen)
