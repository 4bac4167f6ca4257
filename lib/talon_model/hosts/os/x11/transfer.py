"""Both ends of a selection's transfer. Owning a selection is the only way to learn who reads it."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from Xlib import X, Xatom, error
from Xlib.protocol.event import SelectionNotify
from Xlib.xobject.drawable import Window

from talon_model.base.errors import HostError
from talon_model.hosts.os.clipboard import IN_UTF8
from talon_model.hosts.os.x11.connection import XConnection

TEXT_TARGETS = ("UTF8_STRING", "text/plain;charset=utf-8", "STRING", "TEXT", "text/plain")
# In items. A request holds at most 256 kB, and an item up to four bytes.
_PIECE = 60_000
_STALLED_SECONDS = 5
_SILENCE_SECONDS = 3
_WHOLE_PROPERTY = 0x1FFFFFFF


@dataclass(frozen=True)
class Format:
    type: str
    item_bits: int
    data: bytes | tuple[int, ...]  # bytes when the items have 8 bits


Formats = dict[str, Format]


class Silent(HostError):
    def __init__(self) -> None:
        super().__init__("The program that holds the clipboard does not answer. Copy the text again.")


def text_formats(text: str, html: str = "") -> Formats:
    data = text.encode(errors="replace")
    formats = {target: Format(target, 8, data) for target in TEXT_TARGETS if target != "STRING"}
    formats["TEXT"] = formats["UTF8_STRING"]
    with suppress(UnicodeEncodeError):
        formats["STRING"] = Format("STRING", 8, text.encode("latin-1"))
    if html:
        formats["text/html"] = Format("text/html", 8, (IN_UTF8 + html).encode(errors="replace"))
    return formats


class Offer:
    """Takes the selection at once, and serves it from a thread until someone else takes it."""

    def __init__(self, selection: str, formats: Formats, idle: list[XConnection]) -> None:
        """Connecting takes longer than a paste, so a connection is taken from `idle`, and goes back there."""
        self.formats, self._idle = formats, idle
        self._connection = idle.pop() if idle else XConnection()
        self._window = self._connection.new_window()
        self._transfers: dict[tuple[int, int], tuple[str, int]] = {}  # (window, property): (target, sent)
        self._readers: set[int | None] = set()
        self._replaced = threading.Event()
        # The server tells the time only in events.
        self._window.set_wm_name("talon-model")
        self._since = next(
            each for each in self._connection.events() if getattr(each, "window", None) == self._window
        ).time
        self._window.set_selection_owner(self._connection.atom(selection), X.CurrentTime)
        self._connection.display.sync()
        self._server = threading.Thread(target=self._serve, daemon=True)
        self._server.start()

    def wait_until_replaced(self, seconds: float | None = None) -> bool:
        """And until the transfers under way have ended: a reader whose owner exits waits for ever."""
        self._server.join(seconds)
        return self._replaced.is_set()

    def was_read(self, process: int) -> bool:
        """Counts a read once. Clipboard managers read too, which is why the process matters."""
        if was_read := process in self._readers:
            self._readers.discard(process)
        return was_read

    def _serve(self) -> None:
        try:
            for event in self._connection.events():
                if event.type == X.SelectionClear:
                    break
                self._handle(event)
            self._replaced.set()
            while self._transfers and (event := next(self._connection.events(_STALLED_SECONDS), None)):
                self._handle(event)
            self._window.destroy()
            self._connection.display.sync()
            self._idle.append(self._connection)
        except error.ConnectionClosedError:
            self._replaced.set()

    def _handle(self, event: Any) -> None:
        if event.type == X.SelectionRequest:
            slot = event.property or event.target
            is_granted = self._answer(event.requestor, slot, self._connection.name_of(event.target))
            asked = {name: getattr(event, name) for name in ("time", "requestor", "selection", "target")}
            event.requestor.send_event(SelectionNotify(property=slot if is_granted else X.NONE, **asked))
            self._connection.display.sync()
        elif (
            event.type == X.PropertyNotify
            and event.state == X.PropertyDelete
            and (transfer := self._transfers.pop((event.window.id, event.atom), None))
        ):
            self._send_piece(event.window, event.atom, *transfer)

    def _answer(self, window: Any, slot: int, target: str) -> bool:
        if target == "TARGETS":
            atoms = [self._connection.atom(name) for name in ("TARGETS", "TIMESTAMP", *self.formats)]
            window.change_property(slot, Xatom.ATOM, 32, atoms)
        elif target == "TIMESTAMP":
            window.change_property(slot, Xatom.INTEGER, 32, [self._since])
        elif target not in self.formats:
            return False
        elif (size := len(self.formats[target].data)) > _PIECE:
            window.change_attributes(event_mask=X.PropertyChangeMask)
            window.change_property(slot, self._connection.atom("INCR"), 32, [size])
            self._transfers[window.id, slot] = target, 0
        else:
            self._send_piece(window, slot, target, 0, is_whole=True)
        return True

    def _send_piece(self, window: Any, slot: int, target: str, sent: int, is_whole: bool = False) -> None:
        offered = self.formats[target]
        piece = offered.data[sent : sent + _PIECE]
        window.change_property(slot, self._connection.atom(offered.type), offered.item_bits, piece)
        if piece and not is_whole:
            self._transfers[window.id, slot] = target, sent + len(piece)
        elif target in (*TEXT_TARGETS, "text/html"):
            self._readers.add(self._connection.process_of(window.id))


def fetch(connection: XConnection, selection: str, target: str) -> Format | None:
    """None when the owner refuses."""
    # A window for each transfer keeps a late reply from being taken for the next one's.
    window, slot = connection.new_window(), connection.atom("TALON_MODEL_TRANSFER")
    try:
        window.convert_selection(connection.atom(selection), connection.atom(target), slot, X.CurrentTime)
        if not _is_granted(connection, window):
            return None
        found = _take(connection, window, slot)
        if found is None or found.type != "INCR":
            return found
        pieces = []
        while (piece := _next_piece(connection, window, slot)).data:
            pieces.append(piece.data)
        if piece.item_bits == 8:
            return Format(piece.type, 8, b"".join(map(bytes, pieces)))
        return Format(piece.type, piece.item_bits, tuple(item for data in pieces for item in data))
    finally:
        window.destroy()


def _is_granted(connection: XConnection, window: Window) -> bool:
    for event in connection.events(_SILENCE_SECONDS):
        if event.type == X.SelectionNotify and event.requestor == window:
            return bool(event.property)
    raise Silent()


def _next_piece(connection: XConnection, window: Window, slot: int) -> Format:
    for event in connection.events(_SILENCE_SECONDS):
        has_arrived = event.type == X.PropertyNotify and event.state == X.PropertyNewValue
        if has_arrived and (piece := _take(connection, window, slot)):
            return piece
    raise Silent()


def _take(connection: XConnection, window: Window, slot: int) -> Format | None:
    """Deleting the property asks the owner for the next piece."""
    found = window.get_property(slot, X.AnyPropertyType, 0, _WHOLE_PROPERTY, delete=True)
    if found is None:
        return None
    data = bytes(found.value) if found.format == 8 else tuple(found.value)
    return Format(connection.name_of(found.property_type), found.format, data)
