"""The transaction's fault test, in every misbehaving field, under Talon and in the desktop host."""

import sys
from collections import Counter
from contextlib import ExitStack
from unittest.mock import patch

import pytest

from support.field_quirks import QUIRKS
from support.talon_stand_in.desktop import RichWindow
from talon_model.base.errors import HostError
from talon_model.engine.run.editor import MovedOn
from talon_model.hosts.desktop import borrowed_clipboard, field
from talon_model.hosts.shared import steps, text_field, transaction
from transaction.faults import LETTERS, Killed, Stage, run_fault

SEEDS = 10


class QuirkyStage(Stage):
    """It is also the clock. A fault comes while the host waits, which is when a real one can."""

    is_rich = True

    def __init__(self, user, quirk):
        self._user, self._quirk, self._screen = user, quirk, user.screen
        self._screen.clock, self._seconds = self.monotonic, 0.0
        self._fault, self._waits_left, self._has_happened = None, 0, False

    def open(self, paragraphs):
        self._screen.windows.clear()
        self._next, self._other = (
            self._screen.open(RichWindow, QUIRKS[self._quirk].program) for _ in range(2)
        )
        self._window = self._screen.open_quirky(self._quirk, "<br>".join(paragraphs).replace(" ", "«» ", 1))
        self._window.paste_lag = 0.02
        self._next.id, self._next.field_name = self._window.id, "next"
        self._screen.clipboard = {"text": "OLD"}

    def arm(self, fault, moment):
        self._fault, self._waits_left, self._has_happened = fault, moment, False

    def calm(self):
        self._fault = None
        self.sleep(60)
        self._window.focus()
        return self._has_happened

    def paragraphs(self):
        return self._window.html.split("<br>")

    def elsewhere(self):
        return self._next.text + self._other.text

    def carry_out(self, effect):
        try:
            reply = self._serve({name: value for name, value in effect.items() if name != "id"})
        except Killed as killed:
            self._screen.clipboard = self._last_clipboard  # A killed host puts nothing back.
            raise ConnectionError from killed
        if "error" in reply:
            raise HostError(reply["error"])
        return reply

    def monotonic(self):
        return self._seconds

    def sleep(self, seconds):
        self._seconds += seconds
        for window in self._screen.windows:
            window.catch_up()
        self._waits_left -= 1
        if self._fault and self._waits_left < 0:
            fault, self._fault, self._has_happened = self._fault, None, True
            self._happen(fault)

    def _serve(self, effect):
        if not (talon := self._user.talon):
            return self._user.effect(**effect, window=self._window)
        reply = {}
        conversation = talon.conversation(reply, self._window)
        for pause in talon.host._effects.serve(conversation, effect):
            self.sleep(pause.seconds)
        return reply

    def _happen(self, fault):
        if fault == "kill":
            self._last_clipboard = self._screen.clipboard
            raise Killed
        if fault == "freeze":
            self._window.frozen_until = self._seconds + 15
        elif fault == "typing":
            self._screen.user_keys += len(LETTERS)
            for letter in LETTERS:
                self._window.press(letter)
        else:
            self._screen.user_keys += 1
            (self._next if fault == "tab" else self._other).focus()


@pytest.mark.parametrize(
    "user",
    [(host, system) for host in ("talon", "desktop") for system in ("mac", "windows")],
    indirect=True,
    ids=" ".join,
)
def test_after_any_interruption_one_phrase_gives_the_original_or_the_result(user, rig):
    timed = [steps, text_field, transaction, field, borrowed_clipboard]
    timed += [
        sys.modules[name]
        for name in sys.modules
        if name.endswith(("shared.text_field", "shared.transaction"))
    ]
    outcomes = Counter()
    for name in (name for name, quirk in QUIRKS.items() if quirk.system == user.system):
        stage = QuirkyStage(user, name)
        with ExitStack() as clocks:
            for module in timed:
                clocks.enter_context(patch.object(module, "time", stage))
            if user.talon:
                clocks.enter_context(patch.object(user.talon, "advance", stage.sleep))
            for seed in range(SEEDS):
                try:
                    outcomes[run_fault(f"{name} {seed}", stage, rig, moves=12)] += 1
                except MovedOn:
                    # By keys, undo finds an edit only right before the caret. Else it shows the original.
                    assert LETTERS in stage.paragraphs()[-1] and not stage.elsewhere()
                    assert stage.carry_out({"effect": "document", "reach": "all"})["document"] is None
    assert min(outcomes[each] for each in ("done", "held", "unfinished")) > 0, outcomes
