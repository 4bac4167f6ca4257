"""A clipboard, and windows that take keys."""

import html
import re
from collections import deque
from copy import copy
from itertools import count, groupby
from types import SimpleNamespace

from support.field_quirks import QUIRKS

_IDS = count(1)


class Image:
    def __init__(self, png):
        self.png = png

    def encode(self):
        return SimpleNamespace(data=lambda: self.png)


class Window:
    """A text editor. A paste keeps it busy for `paste_lag` seconds, and only then is the clipboard read."""

    def __init__(self, desktop, name="Mousepad", *, screen_x=0, language="", copies_lines=False):
        self.desktop, self.language, self.copies_lines = desktop, language, copies_lines
        self.id, self.title, self.app = next(_IDS), "Untitled", SimpleNamespace(name=name)
        self.screen = SimpleNamespace(x=screen_x, y=0)
        self.text, self.anchor, self.caret = "", 0, 0
        self.paste_lag, self.ignores_copy = 0, False
        self.keys, self.pastes = [], []
        self.has_accessibility, self.width = False, None  # the column at which lines wrap
        self._waiting = deque()
        self._undos, self._redos = [], []

    offers_tree, frozen_until = False, 0

    def focus(self):
        self.desktop.window = self

    def show(self, marked):
        """Sets the text. «These marks» give the selection, or when empty the caret."""
        before, _, rest = marked.partition("«")
        selected, _, after = rest.partition("»")
        self.text = before + selected + after
        self.anchor, self.caret = len(before), len(before + selected)

    @property
    def marked(self):
        start, end = self.span
        return f"{self.text[:start]}«{self.text[start:end]}»{self.text[end:]}"

    @property
    def selection(self):
        return self.text[slice(*self.span)]

    def select_soon(self, start, end):
        self._waiting.append((self.desktop.clock() + 0.01, (start, end)))

    def press(self, key):
        self.keys.append(key)
        self._waiting.append((self.desktop.clock() + self.paste_lag * key.endswith("-v"), key))
        self.catch_up()

    def catch_up(self):
        while self._waiting and max(self._waiting[0][0], self.frozen_until) <= self.desktop.clock():
            _, order = self._waiting.popleft()
            if isinstance(order, tuple):
                self.anchor, self.caret = order
            elif order in ("ctrl-z", "ctrl-y"):
                source, other = (
                    (self._undos, self._redos) if order == "ctrl-z" else (self._redos, self._undos)
                )
                if source:
                    other.append(self._state())
                    vars(self).update(source.pop())
            else:
                self._obey(order)

    def _state(self):
        return {
            name: copy(vars(self)[name])
            for name in ("text", "anchor", "caret", "_tags")
            if name in vars(self)
        }

    def type(self, text):
        start, end = self.span
        self.text = self.text[:start] + text + self.text[end:]
        self.anchor = self.caret = start + len(text)

    @property
    def span(self):
        return sorted((self.anchor, self.caret))

    def _copied(self):
        return {"text": self.selection}

    def _paste(self, formats):
        self.type(formats.get("text", ""))

    def _obey(self, key):
        start, end = self.span
        line_start = self.text.rfind("\n", 0, self.caret) + 1
        line_end = (self.text + "\n").index("\n", self.caret)
        left, right = max(self.caret - 1, 0), min(self.caret + 1, len(self.text))
        width = self.width or len(self.text) + 2
        row = (self.caret - line_start) // width
        moves = {
            "left": start if start < end else left,
            "right": end if start < end else right,
            "home": line_start + row * width,
            "end": min(line_end, line_start + (row + 1) * width - 1),
            "up": self.text.rfind("\n", 0, max(line_start - 1, 0)) + 1,
        }
        if key in moves:
            self.anchor = self.caret = moves[key]
        elif key in ("ctrl-shift-home", "ctrl-shift-end"):
            self.caret = 0 if key == "ctrl-shift-home" else len(self.text)
        elif key.startswith("shift-") and key.removeprefix("shift-") in moves:
            self.caret = (moves | {"left": left, "right": right})[key.removeprefix("shift-")]
        elif key == "ctrl-a":
            self.anchor, self.caret = 0, len(self.text)
        elif key == "ctrl-c":
            line = self.text[line_start:line_end] + "\n" if self.copies_lines else ""
            if (self.selection or line) and not self.ignores_copy:
                self.desktop.clipboard = self._copied() if self.selection else {"text": line}
        elif key == "ctrl-v":
            self.pastes.append(self.desktop.clipboard.get("text", ""))
            self._paste(self.desktop.clipboard)
        elif key == "backspace":
            self.anchor = self.anchor if start < end else left
            self.type("")
        elif key == "delete":
            self.caret = self.caret if start < end else right
            self.type("")
        elif key == "enter" or len(key) == 1:
            self.type("\n" if key == "enter" else key)


class RichWindow(Window):
    """Each character has its tags. What is typed takes those before it, but never joins a link at its end.

    `role` is `area`, `line`, `password`, `web area`, or `page` for text that cannot be edited. With `drift`,
    accessibility counts offsets in another text than the one it gives. field_quirks.py has the other traits.
    """

    skips_breaks = is_paged = ignores_writes = is_asleep = has_bullets = False
    tells_words, cut_at, when_empty, line_end = True, None, "", "\r\n"
    around = ()  # the window's other elements

    def __init__(self, desktop, name="Mail", *, role="area", is_web=True, has_accessibility=True):
        super().__init__(desktop, name)
        self.role, self.is_web, self.has_accessibility = role, is_web, has_accessibility
        self.field_name, self.drift, self.limit = "body", 0, None
        self.height, self.curls_quotes = 300, False
        self._tags = []
        self.app.element = SimpleNamespace(AXManualAccessibility=False)

    @property
    def offers_tree(self):
        return self.has_accessibility and (self.app.element.AXManualAccessibility or not self.is_asleep)

    def show(self, marked):
        characters, self._tags = _read_html(marked)
        self._tags = [tags for tags, each in zip(self._tags, characters, strict=True) if each not in "«»"]
        super().show(characters)

    @property
    def has_focus(self):
        return self.desktop.window is self

    @property
    def html(self):
        return self._html(0, len(self.text))

    @property
    def links(self):
        return [words for tags, words in self._runs(0, len(self.text)) if any("href" in tag for tag in tags)]

    def type(self, text, tags=None):
        start, end = self.span
        if self.role == "page":
            return
        text = text[: self.limit and max(self.limit - len(self.text) + end - start, 0)]
        before, after = (self._tags[at] if 0 <= at < len(self._tags) else () for at in (start - 1, end))
        inherited = self._tags[start] if start < end else before if start else after
        usual = tuple(tag for tag in inherited if "href" not in tag or tag in after)
        if text or start < end:
            self._undos, self._redos = [*self._undos, self._state()], []
        self._tags[start:end] = tags or [usual] * len(text)
        super().type(text)

    def _obey(self, key):
        if tag := {"ctrl-b": "b", "cmd-b": "b", "ctrl-i": "i", "cmd-i": "i"}.get(key):
            start, end = self.span
            self._tags[start:end] = [(*tags, tag) for tags in self._tags[start:end]]
        super()._obey("’" if key == "'" and self.curls_quotes else key)

    def _copied(self):
        return {} if self.role == "password" else {"text": self.selection, "html": self._html(*self.span)}

    def _paste(self, formats):
        self.type(*(_read_html(formats["html"]) if "html" in formats else [formats.get("text", "")]))

    def _runs(self, start, end):
        pairs = groupby(zip(self._tags[start:end], self.text[start:end], strict=True), lambda pair: pair[0])
        return [(tags, "".join(each for _, each in run)) for tags, run in pairs]

    def _html(self, start, end):
        return "".join(
            "".join(f"<{tag}>" for tag in tags)
            + html.escape(words, quote=False).replace("\n", "<br>")
            + "".join(f"</{tag.split()[0]}>" for tag in reversed(tags))
            for tags, words in self._runs(start, end)
        )


def _read_html(source):
    """The text, and the inline tags of each of its characters."""
    text, tags, open_tags = "", [], ()
    for tag, words in re.findall("<([^>]*)>|([^<]+)", re.sub(r"(?<=>)\n|\n(?=</?[uo]l)", "", source)):
        name = tag.split()[0] if tag else ""
        if name in ("b", "i", "a", "strong", "em"):
            open_tags += (tag,)
        elif name in ("/b", "/i", "/a", "/strong", "/em"):
            open_tags = open_tags[:-1]
        added = "\n" if name in ("br", "br/") or (name in ("p", "li") and text) else html.unescape(words)
        text, tags = text + added, tags + [open_tags] * len(added)
    return text, tags


class Emacs(Window):
    """The region lasts from the mark to the caret, active or not. A copy deactivates it; a yank keeps it."""

    def __init__(self, desktop):
        super().__init__(desktop, "Emacs")
        self.is_active = True

    def _obey(self, key):
        if key == "ctrl-v":
            mark = self.anchor = self.caret
            super()._obey(key)
            self.anchor = mark
        elif key == "backspace" and not self.is_active:
            self.anchor = self.caret
        if key not in ("ctrl-v", "ctrl-x", "ctrl-g"):
            super()._obey(key)
        self.is_active = key == "ctrl-x" or key.startswith("shift-")


class Terminal(Window):
    """`text` is the command line, and `output` is what the mouse has selected."""

    def __init__(self, desktop, name="Gnome-terminal", *, has_shortcuts=True):
        super().__init__(desktop, name)
        self.has_shortcuts = has_shortcuts
        self.output, self.harm = "", []

    def _obey(self, key):
        if not self.has_shortcuts:
            key = key.replace("ctrl-shift-", "ctrl-")
        if key in ("ctrl-c", "enter"):
            self.harm.append(key)
        elif key in ("ctrl-shift-c", "ctrl-insert", "cmd-c") and self.output:
            self.desktop.clipboard = {"text": self.output}
        elif key in ("ctrl-shift-v", "shift-insert", "cmd-v"):
            super()._obey("ctrl-v")
            self.harm += ["enter"] * self.text.endswith("\n")
        elif len(key) == 1:
            self.type(key)


class Desktop:
    def __init__(self, clock):
        self.clock = clock
        self.clipboard = {}  # by format: text, image, html
        self.windows, self.user_keys = [], 0
        self.open(Window)

    def open(self, kind=Window, *arguments, **options):
        self.window = kind(self, *arguments, **options)
        self.windows.append(self.window)
        return self.window

    def open_quirky(self, name, marked):
        quirk = QUIRKS[name]
        window = self.open(RichWindow, quirk.program)
        vars(window).update(quirk.traits)
        window.show(marked)
        return window
