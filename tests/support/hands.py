"""The desktop host's effects without an engine: a test sends what the engine would."""

import os

from talon_model.base.job import Job
from talon_model.hosts.desktop.borrowed_clipboard import Desk
from talon_model.hosts.desktop.effects import CommandOrigin, Effects
from talon_model.hosts.os.current_desktop import open_desktop


class Hands:
    def __init__(self):
        self.desktop = open_desktop()
        self.job = Job()
        self._effects = Effects(Desk(self.desktop), {})

    def do(self, effect, window=None, **fields):
        caller = CommandOrigin(window or self.desktop.focused(), os.environ, self.job)
        return self._effects.carry_out({"effect": effect, **fields}, caller)

    def read(self, source="selection"):
        return self.do("read", source=source)["text"]

    def paste(self, text, how="replace", **fields):
        return self.do("paste", text=text, how=how, **fields)

    def document(self, reach="all"):
        return self.do("document", reach=reach)["document"]

    def apply(self, *changes, select=None, reach="all"):
        """A change is (old, new) or (old, new, html). A `|` in `old` parts it from what comes before."""
        document = self.document(reach)
        placed = []
        for old, new, *html in changes:
            before, _, old = old.rpartition("|")
            start = document["text"].index(before + old) + len(before)
            placed.append({"start": start, "old": old, "new": new, "html": "".join(html) or None})
        return self.do("apply", snapshot=document["snapshot"], changes=placed, select=select)

    def close(self):
        if self.desktop.session == "x11":
            for selection in self.desktop.clipboard, self.desktop.primary:
                selection.restore({})
        self.desktop.close()
