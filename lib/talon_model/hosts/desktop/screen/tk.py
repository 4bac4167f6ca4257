"""Cards under X11 and Windows. Importing this needs tkinter."""

import ctypes
import os
import re
import subprocess
import sys
import threading
import tkinter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from tkinter import font
from typing import Any

from talon_model.base.errors import HostError
from talon_model.hosts.desktop.screen import card
from talon_model.hosts.desktop.screen.card import Appearance, Caption, Card, Face, Plate, Surface, Work
from talon_model.hosts.os.desktop import Area

_USUAL_POINTS = 10
_USUAL_INCH_DIGIT = 58  # pixels across a fixed-width digit of 72 points, at 96 dots to the inch
_SYSTEM_DPI_AWARE = 1


class TkSurface(Surface):
    def __init__(self) -> None:
        if sys.platform == "win32":  # which otherwise stretches a window's pixels above 100% scaling
            ctypes.WinDLL("shcore").SetProcessDpiAwareness(_SYSTEM_DPI_AWARE)
        try:
            self._root = tkinter.Tk(className="TalonModel")
        except tkinter.TclError as error:
            raise HostError(f"The popup cannot open: {error}. Under Wayland it needs XWayland.") from error
        self._root.withdraw()
        # On Windows, Tk activates the first window that it makes. That must be this unseen one, not a card.
        self._root.update_idletasks()
        super().__init__(Area(0, 0, self._root.winfo_screenwidth(), self._root.winfo_screenheight()))

    def card(self, title: str) -> Card:
        return _TkCard(self._root, title)

    def _loop(self) -> None:
        self._root.after_idle(threading.Thread(target=self._relay, daemon=True).start)
        self._root.mainloop()

    def _quit(self) -> None:
        self._root.quit()

    def _schedule(self, work: Work) -> None:
        # tkinter passes a call on to the main thread, and raises RuntimeError once the loop has ended.
        with suppress(RuntimeError):
            self._root.after(0, work)


class _TkCard(Card):
    def __init__(self, root: tkinter.Tk, title: str) -> None:
        self._root, self._window = root, tkinter.Toplevel(root, class_="TalonModel")
        self._window.withdraw()
        self.name(title)
        self._window.overrideredirect(True)
        self._window.attributes("-topmost", True)
        if sys.platform == "win32":  # Under X11 it is enough that the window manager does not know of it.
            self._window.update_idletasks()
            refuse_activation(int(self._window.frame(), 16))
        self._canvas = tkinter.Canvas(self._window, highlightthickness=1, takefocus=False)
        self._canvas.pack(fill="both", expand=True)
        self._canvas.bind("<ButtonRelease-1>", lambda event: self.click(event.x, event.y))
        self._canvas.bind("<Motion>", self._follow_pointer)
        self._canvas.bind("<Leave>", self._follow_pointer)
        super().__init__()

    def size_of(self, text: str, face: Face, wrap: int = 0) -> tuple[int, int]:
        if not wrap:
            return self._font(face).measure(text), self._font(face).metrics("linespace")
        trial = self._draw_label(Caption(0, 0, text, face, card.TEXT, wrap))
        _, _, right, bottom = self._canvas.bbox(trial)
        self._canvas.delete(trial)
        return right, bottom

    def name(self, title: str) -> None:
        self._window.title(title)

    def hide(self) -> None:
        self._window.withdraw()

    def _system_appearance(self) -> Appearance:
        return _appearance(self._root)

    def _font(self, face: Face) -> font.Font:
        return _font(self._root, face, round(self.appearance.points))

    def _appear(self, place: Area) -> None:
        self._window.geometry(f"{place.width}x{place.height}+{place.x}+{place.y}")
        self._window.update_idletasks()
        self._window.deiconify()
        self._window.lift()

    def _paint(self, shapes: Sequence[Caption | Plate]) -> None:
        self._canvas.delete("all")
        background, border = self.themed(card.BACKGROUND), self.themed(card.BORDER)
        self._canvas.configure(background=background, highlightbackground=border)
        for shape in shapes:
            if isinstance(shape, Caption):
                self._draw_label(shape)
            else:
                self._draw_plate(shape)

    def _draw_label(self, label: Caption) -> int:
        return self._canvas.create_text(
            label.left,
            label.top,
            text=label.text,
            font=self._font(label.face),
            fill=self.themed(label.colour),
            anchor="nw",
            width=label.wrap,
        )

    def _draw_plate(self, plate: Plate) -> None:
        (left, top, width, height), r = plate.box, plate.radius
        right, bottom = left + width, top + height
        # A doubled point keeps a side straight, and a single one is rounded off.
        sides = [
            *[(left + r, top)] * 2, *[(right - r, top)] * 2, (right, top),
            *[(right, top + r)] * 2, *[(right, bottom - r)] * 2, (right, bottom),
            *[(right - r, bottom)] * 2, *[(left + r, bottom)] * 2, (left, bottom),
            *[(left, bottom - r)] * 2, *[(left, top + r)] * 2, (left, top),
        ]  # fmt: skip
        self._canvas.create_polygon(sides, smooth=True, fill=self.themed(plate.colour))

    def _follow_pointer(self, event: "tkinter.Event[Any]") -> None:
        self._canvas.configure(cursor="hand2" if self.hover(event.x, event.y) else "")


@cache
def _font(root: tkinter.Tk, face: Face, points: int) -> font.Font:
    return font.Font(
        root,
        family=font.nametofont("TkFixedFont" if face.fixed else "TkDefaultFont", root).actual("family"),
        size=points + face.larger_by,
        weight="bold" if face.bold else "normal",
        overstrike=face.struck,
        underline=face.underlined,
    )


if sys.platform == "win32":
    import winreg

    from talon_model.hosts.os.windows.desktop import refuse_activation

    def _appearance(root: tkinter.Tk) -> Appearance:
        percent = _registered(r"Accessibility", "TextScaleFactor", 100)
        is_light = _registered(r"Windows\CurrentVersion\Themes\Personalize", "AppsUseLightTheme", 1)
        return Appearance(_USUAL_POINTS * percent / 100, not is_light)

    def _registered(key: str, name: str, default: int) -> int:
        try:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, rf"Software\Microsoft\{key}") as opened:
                return int(winreg.QueryValueEx(opened, name)[0])
        except FileNotFoundError:  # the user has never changed it
            return default

else:

    def _appearance(root: tkinter.Tk) -> Appearance:
        """From GTK's settings, which KDE and most other desktops keep in step with their own."""
        listing = ""
        with suppress(FileNotFoundError, subprocess.TimeoutExpired):
            command = ["gsettings", "list-recursively", "org.gnome.desktop.interface"]
            listing = subprocess.run(command, capture_output=True, timeout=1).stdout.decode(errors="replace")
        chosen = dict(re.findall(r"^\S+ (\S+) '?(.*?)'?$", listing, re.MULTILINE))
        theme = os.environ.get("GTK_THEME") or f"{chosen.get('color-scheme')} {chosen.get('gtk-theme')}"
        size = re.search(r"\d+(\.\d+)?$", chosen.get("font-name", ""))
        # A desktop that scales text by raising the screen's density has had Tk scale it already.
        density = _font(root, card.FIXED, 72).measure("0") / _USUAL_INCH_DIGIT
        scale = max(1, float(chosen.get("text-scaling-factor", 1)) / density)
        return Appearance((float(size[0]) if size else _USUAL_POINTS) * scale, "dark" in theme.lower())
