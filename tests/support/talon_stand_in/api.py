"""The `talon` module that scripts import."""

import re
from contextlib import contextmanager
from functools import partial
from types import ModuleType, SimpleNamespace

from support.talon_stand_in.accessibility import MacElement, Span, UIErr, WindowsElement, window_element
from support.talon_stand_in.gui import Color32, EguiWindow, ImguiWindow, RichText
from support.talon_stand_in.registry import Context, Module
from support.talon_stand_in.rules import Rejected


class NoChange(Exception):
    pass


class MimeData:
    """On the public 0.4, only its own attributes can be set."""

    __slots__ = ("html", "image", "rtf", "text")


def seconds(timespec):
    found = re.fullmatch(r"(\d+)(ms|s)", timespec) if isinstance(timespec, str) else None
    if not found:
        raise Rejected(f"bad timespec {timespec!r}")
    return int(found[1]) / {"ms": 1000, "s": 1}[found[2]]


class _Actions:
    def __init__(self, talon, path=()):
        self._talon, self._path = talon, path

    def __getattr__(self, name):
        return _Actions(self._talon, (*self._path, name))

    def __call__(self, *arguments, **named):
        return self._talon.call(".".join(self._path), *arguments, **named)


class _Registry:
    def __init__(self, registry):
        self._registry = registry

    @property
    def lists(self):
        """For each name, the lists in force, of which the last wins."""
        return {name: [entries] for name, entries in self._registry.active("lists").items()}

    @property
    def actions(self):
        return self._registry.declared["action"]


def make_api(talon):
    def only_on_talons_thread(**functions):
        def guarded(name, *arguments, **named):
            talon.check_thread(name)
            return functions[name](*arguments, **named)

        return SimpleNamespace(**{name: partial(guarded, name) for name in functions})

    def notify(title=None, subtitle=None, body=None, sound=False):
        talon.notices.append(body)

    def active_window():
        if talon.desktop.window is None:
            raise UIErr("no window has the focus")
        if talon.platform == "windows" and talon.desktop.window.offers_tree:
            talon.desktop.window.element = window_element(talon, talon.desktop.window)
        return talon.desktop.window

    def focused_element():
        talon.check_thread("ui.focused_element")
        if not active_window().offers_tree:
            raise {"mac": RuntimeError, "windows": OSError}[talon.platform]("no element has the focus")
        return {"mac": MacElement, "windows": WindowsElement}[talon.platform](talon, active_window())

    def simulate(phrase):
        if not (parses := talon.parses(phrase)):
            raise RuntimeError("Failed to parse")
        return str(parses[0])

    api = ModuleType("talon")
    api.speech_system = only_on_talons_thread(_sim=simulate)
    api.types = ModuleType("talon.types")
    api.types.Span = Span
    api.Module, api.Context = partial(Module, talon.registry), partial(Context, talon.registry)
    api.actions, api.registry = _Actions(talon), _Registry(talon.registry)
    api.scope = only_on_talons_thread(get=lambda name: {"tag": talon.registry.tags}[name]())
    api.settings = only_on_talons_thread(get=talon.setting)
    api.app = only_on_talons_thread(register=talon.register, notify=notify)
    api.app.platform = talon.platform
    api.cron = only_on_talons_thread(
        interval=lambda timespec, callback: talon.schedule(seconds(timespec), callback, repeats=True),
        cancel=lambda job: talon.jobs.pop(job, None),
    )
    api.cron.after = lambda timespec, callback: talon.schedule(seconds(timespec), callback, repeats=False)
    api.fs = only_on_talons_thread(watch=talon.watch, unwatch=talon.unwatch)
    api.ui = only_on_talons_thread(active_window=active_window, active_app=lambda: active_window().app)
    api.ui.UIErr = UIErr
    if talon.platform != "linux":
        api.ui.focused_element = focused_element
    api.ui.Rect = lambda x, y, width, height: SimpleNamespace(x=x, y=y)
    api.clip = only_on_talons_thread(**_clip(talon))
    api.clip.NoChange, api.clip.MimeData = NoChange, MimeData
    if talon.version == "0.4":
        api.imgui = only_on_talons_thread(open=lambda x, y: lambda content: ImguiWindow(talon, content, x, y))
    else:
        api.egui = only_on_talons_thread(Window=partial(EguiWindow, talon))
    return api


def make_egui():
    """The bindings that scripts import as `egui`, beside `talon.egui`."""
    egui = ModuleType("egui")
    egui.RichText, egui.Color32 = RichText, Color32
    return egui


def _from_windows_html(source):
    """Windows programs go by the header's byte offsets, and ignore HTML that has none."""
    offsets = re.search(r"^Version:.*StartFragment:(\d+)\r\nEndFragment:(\d+)", source, re.DOTALL)
    if not offsets:
        raise Rejected("HTML for Windows' clipboard needs a header")
    return source.encode()[int(offsets[1]) : int(offsets[2])].decode()


def _clip(talon):
    desktop = talon.desktop

    def mime(formats):
        data = MimeData()
        for name in MimeData.__slots__:
            setattr(data, name, formats.get(name))
        if data.html and talon.platform == "windows":
            header = "Version:0.9\r\nStartFragment:{:08}\r\nEndFragment:{:08}\r\n"
            before, after = "<html><body><!--StartFragment-->", "<!--EndFragment--></body></html>"
            start = len(header.format(0, 0) + before)
            data.html = header.format(start, start + len(data.html.encode())) + before + data.html + after
        return data

    def set_mime(data):
        replace({name: value for name in MimeData.__slots__ if (value := getattr(data, name, None))})
        if "html" in desktop.clipboard and talon.platform == "windows":
            desktop.clipboard["html"] = _from_windows_html(data.html)

    def replace(formats):
        desktop.clipboard = dict(formats)

    def text():
        return desktop.clipboard.get("text")

    @contextmanager
    def capture(timeout):
        """As little as Talon promises: it sees only a change of text, and puts back only text."""

        def copied():
            if after.get("text") == before:
                raise NoChange
            return after

        before = text()
        yield SimpleNamespace(text=lambda: copied().get("text"), mime=lambda: mime(copied()))
        after = desktop.clipboard
        replace({"text": before} if before else {})

    return {
        "text": text,
        "image": lambda: desktop.clipboard.get("image"),
        "mime": lambda: mime(desktop.clipboard),
        "set_text": lambda text: replace({"text": text}),
        "set_image": lambda image: replace({"image": image}),
        "set_mime": set_mime,
        "clear": lambda: replace({}),
        "capture": capture,
    }
