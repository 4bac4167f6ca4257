"""What the user is shown: the one open panel, messages and progress. Any thread may use it."""

import sys
import threading
from collections.abc import Callable
from typing import Any

from talon_model.base.errors import HostError
from talon_model.hosts.desktop.screen.card import Surface
from talon_model.hosts.desktop.screen.popup import Popup, Toast
from talon_model.hosts.os.desktop import Area, Desktop
from talon_model.hosts.terminal.display import amount_done

NO_TKINTER = "The popup needs Python's tkinter. Install python3-tk."
_QUICK_SECONDS = 1


class Display:
    """Without Tk it shows nothing, and `missing` says why."""

    def __init__(
        self, desktop: Desktop, say: Callable[[str], None], caret: Callable[[], Area | None]
    ) -> None:
        self.surface: Surface | None = None
        self.missing = ""
        self.panel: dict[str, Any] | None = None
        self._desktop, self._find_caret = desktop, caret
        self._caret: Area | None = None  # where it was when the panel opened
        self._lock = threading.Lock()
        self._engine, self._serial = "", -1
        self._panel_owner: object = None
        self._timers: dict[object, threading.Timer] = {}
        try:
            self.surface = _open_surface()
        except HostError as error:
            self.missing = str(error)
        else:
            self._popup, self._toast = Popup(self.surface, say), Toast(self.surface)

    def page_size(self) -> tuple[int, int]:
        return self._popup.page_size(self._screen(self.surface)) if self.surface else (0, 0)

    def show_panel(self, panel: dict[str, Any] | None, engine: str, serial: int, owner: object) -> None:
        with self._lock:
            if engine != self._engine or serial >= self._serial:
                self._engine, self._serial, self._panel_owner = engine, serial, owner
                self._draw(panel)

    def close_panel_of(self, owner: object) -> None:
        with self._lock:
            if self._panel_owner is owner:
                self._draw(None)

    def tell(self, text: str, is_alert: bool = False) -> None:
        caret = self._find_caret()
        self._on_screen(lambda screen: self._toast.tell(text, is_alert, screen, caret))

    def show_progress(self, owner: object, progress: dict[str, Any]) -> None:
        label, fraction = progress["label"], None
        if progress["total"]:
            label, fraction = f"{label}: {amount_done(progress)}", progress["done"] / progress["total"]
        self._on_screen(lambda screen: self._toast.show_work(owner, label, fraction, screen))

    def show_if_slow(self, owner: object) -> None:
        def show(screen: Area) -> None:
            if owner in self._timers:
                self._toast.show_waiting(owner, screen)

        self._timers[owner] = timer = threading.Timer(_QUICK_SECONDS, self._on_screen, [show])
        timer.start()

    def end_progress(self, owner: object) -> None:
        if timer := self._timers.pop(owner, None):
            timer.cancel()
        self._on_screen(lambda screen: self._toast.end_work(owner))

    def _draw(self, panel: dict[str, Any] | None) -> None:
        if panel and not self.panel:
            self._caret = self._find_caret()
        self.panel = panel

        def draw_unless_overtaken(screen: Area) -> None:
            if self.panel is panel:
                self._popup.draw(panel, screen, self._caret)

        self._on_screen(draw_unless_overtaken)

    def _on_screen(self, work: Callable[[Area], None]) -> None:
        if surface := self.surface:
            screen = self._screen(surface)
            surface.call(lambda: work(screen))

    def _screen(self, surface: Surface) -> Area:
        return self._desktop.active_screen() or surface.main_screen


def _open_surface() -> Surface:
    if sys.platform == "darwin":
        from talon_model.hosts.desktop.screen.cocoa import CocoaSurface

        return CocoaSurface()
    try:
        from talon_model.hosts.desktop.screen.tk import TkSurface
    except ImportError as error:
        raise HostError(NO_TKINTER) from error
    return TkSurface()
