"""Finding the focused field. Programs announce each change of focus, and are searched if none was heard."""

import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from jeepney import HeaderFields

from talon_model.hosts.os.atspi import page, web
from talon_model.hosts.os.atspi.bus import DAEMON, Bus, NoBus, Node, Role, State, switch_on
from talon_model.hosts.os.atspi.field import LINE_START, AtspiField
from talon_model.hosts.os.atspi.web import WebField
from talon_model.hosts.os.atspi.writer import WriterField
from talon_model.hosts.os.desktop import Accessibility, Area, Window
from talon_model.hosts.os.keys import kind_of_process
from talon_model.hosts.os.programs import session
from talon_model.hosts.shared.applications import WEB_TERMINAL_CLASS
from talon_model.hosts.shared.page import read_page
from talon_model.hosts.shared.steps import Refusal, finish
from talon_model.hosts.shared.text_field import TextField

_ROOT_PATH = "/org/a11y/atspi/accessible/root"
_DESKTOP = Node("org.a11y.atspi.Registry", _ROOT_PATH)
_REGISTRY = Node("org.a11y.atspi.Registry", "/org/a11y/atspi/registry")
_FOCUS_SIGNALS = "type='signal',interface='org.a11y.atspi.Event.Object',member='StateChanged',arg0='focused'"
_ALL, _IN_ORDER = 1, 1
_IS_FOCUSED: object = ([1 << State.FOCUSED, 0], _ALL, {}, _ALL, [0, 0, 0, 0], _ALL, [], _ALL, False)
# A browser builds its tree only once it has been asked for it.
_TREE_SECONDS, _POLL_SECONDS = 2, 0.05
_MOST_DEPTH, _MOST_WIDGETS = 200, 2000
# Editors that draw their own text take keys through a hidden field, which holds none or only some of it.
_KEY_CATCHERS = {"ace_text-input", "inputarea", "native-edit-context", WEB_TERMINAL_CLASS}
_LEAST_PIXELS, _FAR_PIXELS = 5, 5000
_ON_SCREEN, _IN_WINDOW = 0, 1
_TERMINAL = 60
_PARTS_AT_A_TIME = 200
_OFFERS_NOTHING = "This window offers no text to read. If it is a browser, restart it. Or select the text."


class _FocusedNode(NamedTuple):
    node: Node
    role: int
    states: list[int]


class Atspi(Accessibility):
    def __init__(self) -> None:
        self._bus: Bus | None = None
        self._announced: Node | None = None
        self._processes: dict[str, int] = {}  # by program
        self._toolkits: dict[str, str] = {}  # of the programs that have been asked for their trees
        self._lineage: tuple[Node | None, list[tuple[Node, int]]] = None, []  # of the last focus
        self._active: tuple[Node, Window] | None = None
        self._primed: set[str] = set()
        self._families: web.Families = {}
        with suppress(Refusal):  # Each use tries again.
            self._connected()

    def check(self) -> str:
        self._connected()
        return "AT-SPI"

    def active_window(self) -> tuple[Window, str]:
        """With its title, for a desktop that does not say. It is empty if its program offers nothing."""
        bus = self._connected()
        if self._active:
            frame, window = self._active
            states, title = bus.ask_all([frame.call("Accessible.GetState"), frame.get("Accessible.Name")])
            if State.ACTIVE.is_in(states):
                return window, title or ""
        self._active = None
        for frame in self._active_frames(Window()):
            name, title = bus.ask_all(
                each.get("Accessible.Name") for each in (Node(frame.program, _ROOT_PATH), frame)
            )
            process = self._process_of(frame.program)
            window = Window(
                frame.program + frame.path, name or "", kind_of_process([name or ""], process), process
            )
            self._active = frame, window
            return window, title or ""
        return Window(), ""

    def is_secret(self, window: Window) -> bool:
        focus = self._focus(window)
        return focus is not None and focus.role == Role.PASSWORD

    def is_terminal(self, window: Window) -> bool | None:
        if (focus := self._focus(window)) is None:
            return None
        attributes = self._connected().ask(focus.node.call("Accessible.GetAttributes"))
        if focus.role == _TERMINAL or WEB_TERMINAL_CLASS in attributes.get("class", "").split():
            return True
        return False if _is_text(focus) else None

    def caret_area(self, window: Window) -> Area | None:
        node, bus = self._announced, self._connected()
        # Under Wayland no program knows where on the screen it is.
        if node is None or session() != "x11" or not self._shows(node.program, window):
            return None
        caret = max(bus.survey([node.get("Text.CaretOffset")])[0] or 0, 0)
        # At the end of the text there is no character, and an empty field has none at all.
        questions = [
            node.call_once("Text.GetCharacterExtents", "iu", at, _ON_SCREEN) for at in (caret, caret - 1)
        ]
        boxes = bus.survey([*questions, node.call("Component.GetExtents", "u", _ON_SCREEN)])
        return next((Area(*box) for box in boxes if box and box[3] > 0), None)

    def page(self, window: Window) -> dict[str, Any]:
        if focus := self._focus(window):
            lineage = [focus.node, *(ancestor for ancestor, _ in self._ancestors(focus.node))]
        elif not (lineage := self._active_frames(window)[:1]):
            raise Refusal(_OFFERS_NOTHING)
        return finish(read_page(lineage, partial(page.look, self._connected()), _PARTS_AT_A_TIME))

    def focused_field(self, window: Window, whole: bool, hands: Any) -> TextField | None:
        if (focus := self._focus(window)) is None:
            return None
        self._wake(focus.node.program)
        bus, toolkit = self._connected(), self._toolkits[focus.node.program]
        if toolkit in web.TOOLKITS and focus.role != Role.PASSWORD:
            if toolkit == "Gecko" and focus.node.program not in self._primed:
                self._prime(focus.node)
            return None if window.kind == "workbench" else self._web_field(focus, toolkit, whole, hands)
        if focus.role in (Role.PARAGRAPH, Role.HEADING) and (
            document := self._ancestor(focus.node, Role.TEXT_DOCUMENT)
        ):
            return WriterField(bus, document, focus.states, hands, focus.node, whole)
        if focus.role not in (Role.TEXT, Role.ENTRY, Role.PASSWORD):
            return None
        field = AtspiField(bus, focus.node, focus.states, toolkit, hands)
        field.secret = focus.role == Role.PASSWORD
        can_change = "org.a11y.atspi.EditableText" in bus.ask(focus.node.call("Accessible.GetInterfaces"))
        return field if can_change or field.secret or not field.editable else None

    def _web_field(self, focus: _FocusedNode, toolkit: str, whole: bool, hands: Any) -> TextField | None:
        bus, node, is_editable = self._connected(), focus.node, State.EDITABLE.is_in(focus.states)
        attributes = bus.ask(node.call("Accessible.GetAttributes"))
        tag = attributes.get("tag", "input" if focus.role == Role.ENTRY else "")
        if is_editable:
            if _is_hidden(bus, node) or _KEY_CATCHERS.intersection(attributes.get("class", "").split()):
                return None
        elif focus.role != Role.ENTRY:
            page = node if focus.role == Role.WEB_DOCUMENT else self._ancestor(node, Role.WEB_DOCUMENT)
            # Anything else that takes the focus, such as a canvas or a grid, may have its own copy and paste.
            is_passive = focus.role in (Role.WEB_DOCUMENT, Role.LINK, Role.BUTTON)
            if page is None or not (is_passive or bus.ask(page.call("Text.GetNSelections"))):
                return None
            node, tag = page, ""
        field = WebField(bus, node, focus.states, toolkit, hands, tag, self._families)
        if not whole:
            field.narrow()
        return field if field.holds_all_lines() else None

    def _prime(self, node: Node) -> None:
        """Firefox gathers each kind of fact only once it has been asked for one, and until then has none."""
        bus, deadline = self._connected(), time.monotonic() + _TREE_SECONDS
        self._primed.add(node.program)
        bus.ask_all(
            [
                node.call("Text.GetTextAtOffset", "iu", 0, LINE_START),
                node.call("Text.GetAttributeRun", "ib", 0, False),
                node.call("Accessible.GetAttributes"),
            ]
        )
        while _is_hidden(bus, node) and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)

    def _connected(self) -> Bus:
        if self._bus is None:
            address = switch_on()
            listener = Bus(address)
            listener.ask(DAEMON.call("org.freedesktop.DBus.AddMatch", "s", _FOCUS_SIGNALS))
            listener.ask(
                _REGISTRY.call_once("Registry.RegisterEvent", "sass", "object:state-changed:focused", [], "")
            )
            self._bus, self._processes, self._toolkits = Bus(address), {}, {}
            threading.Thread(target=self._listen, args=[listener], daemon=True).start()
        return self._bus

    def _listen(self, listener: Bus) -> None:
        with suppress(NoBus):
            for signal in listener.signals():
                fields = signal.header.fields
                if fields[HeaderFields.member] == "StateChanged" and signal.body[1]:
                    self._announced = Node(fields[HeaderFields.sender], fields[HeaderFields.path])
        self._bus = self._announced = None

    def _focus(self, window: Window) -> _FocusedNode | None:
        node = self._announced
        focus = self._confirmed(node) if node and self._shows(node.program, window) else None
        # A browser that has yet to be asked for its tree announces only the page.
        if node and focus and (_is_text(focus) or node.program in self._toolkits):
            # Writer announces both its paragraph and the panel around it, in either order.
            return (self._search(node) if focus.role == Role.PANEL else None) or focus
        for frame in self._active_frames(window):
            deadline = time.monotonic() + _TREE_SECONDS * self._wake(frame.program)
            while not _is_text(focus := self._search(frame)) and time.monotonic() < deadline:
                time.sleep(_POLL_SECONDS)
            if focus:
                self._announced = focus.node
                return focus
        return None

    def _shows(self, program: str, window: Window) -> bool:
        """Whether it may be the window's. A Flatpak joins the bus through a process that is not its own."""
        if window.process is None:
            return True
        if (process := self._process_of(program)) == window.process:
            return True
        with suppress(OSError):
            return Path(f"/proc/{process}/comm").read_bytes() == b"xdg-dbus-proxy\n"
        return False

    def _process_of(self, program: str) -> int:
        if program not in self._processes:
            question = DAEMON.call("org.freedesktop.DBus.GetConnectionUnixProcessID", "s", program)
            self._processes[program] = self._connected().ask_all([question])[0] or 0
        return self._processes[program]

    def _active_frames(self, window: Window) -> list[Node]:
        bus = self._connected()
        roots = bus.ask(_DESKTOP.call("Accessible.GetChildren"))
        programs = [program for program, _ in roots if self._shows(program, window)]
        ask = bus.survey if len(programs) > 1 else bus.ask_all
        lists = ask(Node(program, _ROOT_PATH).call("Accessible.GetChildren") for program in programs)
        frames = [Node(*frame) for each in lists for frame in each or ()]
        states = ask(frame.call("Accessible.GetState") for frame in frames)
        return [frame for frame, each in zip(frames, states, strict=True) if State.ACTIVE.is_in(each)]

    def _wake(self, program: str) -> bool:
        """True if it is a browser that has only now been asked for its tree."""
        if program in self._toolkits:
            return False
        root = Node(program, _ROOT_PATH)
        questions = [root.call("Accessible.GetAttributes"), root.call("Accessible.GetRelationSet")]
        self._toolkits[program] = (
            self._connected().ask_all([*questions, root.get("Application.ToolkitName")])[-1] or ""
        )
        return self._toolkits[program] in web.TOOLKITS

    def _search(self, container: Node) -> _FocusedNode | None:
        """Several may claim the focus, of which the innermost has it."""
        question = container.call_once(
            "Collection.GetMatches", "(aiia{ss}iaiiasib)uib", _IS_FOCUSED, _IN_ORDER, 0, True
        )
        if (matches := self._connected().ask_all([question])[0]) is None:
            matches = self._walk_to_focus(container)
        found = [focus for match in reversed(matches) if (focus := self._confirmed(Node(*match)))]
        return next(filter(_is_text, found), found[0] if found else None)

    def _walk_to_focus(self, container: Node) -> list[Node]:
        """GTK 4 cannot be asked to search. This goes through its widgets a level at a time."""
        bus, level, count = self._connected(), [container], 0
        focused: list[Node] = []
        while level and (count := count + len(level)) <= _MOST_WIDGETS:
            families = bus.ask_all(node.call_once("Accessible.GetChildren") for node in level)
            level = [Node(*child) for family in families for child in family or ()]
            states = bus.ask_all(node.call_once("Accessible.GetState") for node in level)
            found = [
                (node, each) for node, each in zip(level, states, strict=True) if State.FOCUSED.is_in(each)
            ]
            focused += [node for node, _ in found]
            if any(State.EDITABLE.is_in(each) for _, each in found):
                break
        return focused

    def _confirmed(self, node: Node) -> _FocusedNode | None:
        """A program's other windows each remember a focus of their own."""
        if not (ancestors := self._ancestors(node)):
            return None
        questions = [node.call("Accessible.GetRole"), node.call("Accessible.GetState")]
        role, states, frame = self._connected().ask_all(
            [*questions, ancestors[-1][0].call("Accessible.GetState")]
        )
        return (
            _FocusedNode(node, role, states)
            if State.FOCUSED.is_in(states) and State.ACTIVE.is_in(frame)
            else None
        )

    def _ancestor(self, node: Node, role: Role) -> Node | None:
        return next((ancestor for ancestor, own in self._ancestors(node) if own == role), None)

    def _ancestors(self, node: Node) -> list[tuple[Node, int]]:
        """With their roles, from its parent up to its window."""
        if self._lineage[0] != node:
            bus, known, ancestors, child = self._connected(), self._lineage[1], [], node
            for _ in range(_MOST_DEPTH):
                parent = bus.ask_all([child.get("Accessible.Parent")])[0]
                if not parent or not (child := Node(*parent)).exists or child.path == _ROOT_PATH:
                    break
                if shared := [at for at, (ancestor, _) in enumerate(known) if ancestor == child]:
                    ancestors += known[shared[0] :]
                    break
                ancestors.append((child, bus.ask_all([child.call("Accessible.GetRole")])[0]))
            self._lineage = node, ancestors
        return self._lineage[1]


def _is_text(focus: _FocusedNode | None) -> bool:
    return focus is not None and State.EDITABLE.is_in(focus.states)


def _is_hidden(bus: Bus, node: Node) -> bool:
    x, y, width, height = bus.ask(node.call("Component.GetExtents", "u", _IN_WINDOW))
    return bool(min(width, height) < _LEAST_PIXELS or min(x + width, y + height) < -_FAR_PIXELS)
