"""The fault test's stage for real programs: real keys, a real SIGSTOP, and a real SIGKILL of the host."""

import json
import os
import signal
import subprocess
import sys
import threading
import time

from support.editors import outline
from support.programs import CODE_EDITORS, RICH_EDITORS
from support.system import ROOT
from transaction.faults import FAULTS, LETTERS, Stage

# About as many as an undisturbed edit takes.
MOVES = {
    "mousepad": 22,
    "textarea": 35,
    "codemirror": 90,
    "monaco": 14,
    "writer": 90,
    **dict.fromkeys(("chromium", "firefox", *RICH_EDITORS), 220),
}
_NEXT_FIELD = "document.querySelector('body > textarea:last-of-type').value"
_SHORT_FREEZE, _LONG_FREEZE = 1, 7  # seconds; the host gives up on the second


class RealStage(Stage):
    def __init__(self, programs):
        self._programs, self._desktop = programs, programs.desktop
        self._host = self._fault = self._thaw = None
        self._has_happened = False
        self._effect({"effect": "copy", "text": "OLD"})  # A host switches accessibility on.
        self._terminal = self._desktop.xterm()
        self._other_window = self._desktop.window_named(self._terminal.name)

    def use(self, name):
        self.name, self.is_rich = name, name not in ("mousepad", "textarea", *CODE_EDITORS)
        # There a tab is spaces, which could not be told from ours.
        self.faults = tuple(fault for fault in FAULTS if (name, fault) != ("monaco", "tab"))
        return self

    def open(self, paragraphs):
        content = "".join(f"<p>{each}</p>" for each in paragraphs) if self.is_rich else "\n".join(paragraphs)
        self._program = self._programs.showing(self.name, content)
        self._desktop.press("ctrl+Home", "Right", "Right")
        self._terminal_had = len(self._terminal.read_text())
        self._send("here")
        time.sleep(0.4)

    def carry_out(self, effect):
        return self._effect({name: value for name, value in effect.items() if name != "id"})

    def arm(self, fault, moment):
        self._fault, self._has_happened, self._is_long = fault, False, moment % 2
        self._send(moment)

    def calm(self):
        if self._thaw:
            self._thaw.join()
            self._thaw = None
        if self._host:
            self._send(-1)
        self._desktop.focus(self._program.window)
        if self._has_happened and self._fault == "tab" and self._is_in_page():
            self._program.run("field.focus()")
        time.sleep(1)
        return self._has_happened

    def paragraphs(self):
        if not self.is_rich:
            return (self._program.text() if self.name == "mousepad" else self._program.content()).split("\n")
        return outline(self._program.content()).removeprefix("<p>").removesuffix("</p>").split("</p><p>")

    def elsewhere(self):
        next_field = self._program.run(_NEXT_FIELD) if self._is_in_page() else ""
        return self._terminal.read_text()[self._terminal_had :] + next_field.replace("next", "")

    def close(self):
        if self._host:
            self._host.kill()
            self._host.communicate()
            self._host = None

    def _is_in_page(self):
        return self.name not in ("mousepad", "writer")

    def _effect(self, effect):
        self._send(effect)
        while (reply := json.loads(self._host.stdout.readline())) == "move":
            self._happen()
            self._send(None)
        return reply

    def _send(self, message):
        if self._host is None:
            variables = os.environ | self._desktop.variables | {"PYTHONPATH": f"{ROOT}/lib:{ROOT}/tests"}
            variables.pop("WAYLAND_DISPLAY", None)
            command = [sys.executable, "-m", "support.editors_host"]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self._host = subprocess.Popen(command, env=variables, text=True, **pipes)
        print(json.dumps(message), file=self._host.stdin, flush=True)

    def _happen(self):
        self._has_happened = True
        match self._fault:
            case "typing":
                self._desktop.xdotool("type", LETTERS)
            case "tab":
                self._desktop.press("Tab")
            case "window":
                self._desktop.focus(self._other_window)
            case "freeze":
                group = os.getpgid(int(self._desktop.xdotool("getwindowpid", self._program.window)))
                os.killpg(group, signal.SIGSTOP)
                seconds = _LONG_FREEZE if self._is_long else _SHORT_FREEZE
                self._thaw = threading.Timer(seconds, os.killpg, [group, signal.SIGCONT])
                self._thaw.start()
            case "kill":
                self.close()
                raise ConnectionError
