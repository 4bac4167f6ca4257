"""Interrupts one edit at a seeded moment, and checks that one phrase puts everything right.

`run_fault` works on any `Stage`. `FieldStage` makes one of a `TextField` and its `Hands`, and
tests/desktop/test_faults.py has one for real programs.
"""

import random
import re
from unittest.mock import patch

from support.editors import Author
from talon_model.base.errors import HostError
from talon_model.engine.run.target import Unfinished
from talon_model.engine.state.undo import Edits
from talon_model.hosts.shared import text_field, transaction
from talon_model.hosts.shared.steps import Refusal

FAULTS = ("typing", "tab", "window", "freeze", "kill")
LETTERS = "789"  # what the user types; no document here has a digit
_SLIPS = {
    "teh": "the",
    "recieved": "received",
    "adn": "and",
    "seperate": "separate",
    "documen": "document",
    "very very": "very",
    "to go": "to go now",
    "café": "restaurant",
}
_WORDS = ("parcel", "budget", "morning", "we", "sent", "it", "late", "with", "plan", "a", "office")


class Killed(BaseException):
    """The host's process ends here, so nothing may catch this."""


class Stage:
    """A field with a user at it. Its documents are HTML, or plain text unless it `is_rich`."""

    is_rich = False
    faults = FAULTS

    def open(self, paragraphs):
        """With the caret in the first."""

    def carry_out(self, effect):
        """As `Author` wants it. Raises `ConnectionError` once the host has been killed."""

    def arm(self, fault, moment):
        """Has the fault happen before the host's move of that number."""

    def calm(self):
        """The user comes back to the field, and the program wakes. True if the fault had happened."""

    def paragraphs(self): ...

    def elsewhere(self):
        """What has reached the next field and the other window."""


def letter(chance, is_rich):
    """Its paragraphs with their slips, and without."""
    wrong, right = [], []
    for _ in range(chance.randint(1, 3)):
        slips = chance.sample(sorted(_SLIPS), chance.randint(1, 4))
        pairs = [("Dear", "Dear")]
        for slip in slips:
            look = "<b>{}</b>" if is_rich and slip.isalpha() and chance.random() < 0.4 else "{}"
            words = " ".join(chance.sample(_WORDS, chance.randint(1, 4)))
            pairs += [(look.format(slip), look.format(_SLIPS[slip])), (words, words)]
        for paragraphs, side in zip((wrong, right), zip(*pairs, strict=True), strict=True):
            paragraphs.append(" ".join(side) + ".")
    return wrong, right


def run_fault(seed, stage, rig, fault=None, moves=60):
    """Gives what came of the edit before any phrase: done, held or unfinished, or undisturbed."""
    chance = random.Random(seed)
    wrong, right = letter(chance, stage.is_rich)
    fault = fault or chance.choice(stage.faults)
    stage.open(wrong)
    rig.engine.undo.restore(Edits())
    author = Author(rig.engine, stage.carry_out)
    moment = chance.randrange(moves)
    try:
        author.rewrite(_text(right), "field", meanwhile=lambda: stage.arm(fault, moment))
        outcome = "done"
    except Unfinished:
        outcome = "unfinished"
    except HostError:
        outcome = "held"
    has_happened = stage.calm()
    if fault == "kill" and outcome == "unfinished":
        author.engine = _after_a_kill(rig)

    def check(wanted, said, keeps_looks=True):
        found, other = stage.paragraphs(), stage.elsewhere()
        story = f"seed {seed}, {fault} at move {moment}, {outcome}, {said}: {found}"
        ours = [re.sub(rf"[{LETTERS}\t]", "", each).replace("<b></b>", "") for each in found]
        assert (ours == wanted) if keeps_looks else (_text(ours) == _text(wanted)), f"{story} is not {wanted}"
        assert not other.strip(LETTERS + "\t"), f"{story}, and {other!r} went astray"
        if fault == "typing" and has_happened:
            assert re.sub(r"\D", "", "".join(found) + other) == LETTERS, f"{story} lacks the user's letters"

    if outcome == "held":
        check(wrong, "nothing said")
    elif chance.random() < 0.5:
        message = author.undo()
        check(wrong, message, keeps_looks="formatting" not in message)
    else:
        message = author.finish()
        check(right, message, keeps_looks="formatting" not in message)
    return outcome if has_happened else "undisturbed"


def _text(paragraphs):
    return re.sub("<.*?>", "", "\n".join(paragraphs))


def _after_a_kill(rig):
    """An engine that knows only what was on the disk."""
    with patch.object(rig.engine, "save"):
        rig.restart()
    return rig.engine


class FieldStage(Stage):
    """A subclass's `open` sets `field` and `hands`, and its `happen` plays the user or the program.

    No wait takes any time. The clock moves on by each pause.
    """

    def __init__(self):
        self._documents, self._seconds = transaction.Documents(), 0.0
        self._fault, self._moves_left, self._has_happened = None, 0, False

    def happen(self, fault): ...

    def monotonic(self):
        return self._seconds

    def arm(self, fault, moment):
        self._fault, self._moves_left, self._has_happened = fault, moment, False

    def calm(self):
        self._fault = None
        return self._has_happened

    def carry_out(self, effect):
        try:
            with patch.object(text_field, "time", self), patch.object(transaction, "time", self):
                if effect["effect"] == "document":
                    return {"document": self._documents.read(_Counted(self.field, self._move))}
                work = self._documents.apply(effect, _Counted(self.hands, self._move))
                while True:
                    self._seconds += next(work).seconds
        except StopIteration as end:
            return end.value
        except Refusal as refusal:
            raise HostError(str(refusal)) from refusal
        except Killed as killed:
            self._documents = transaction.Documents()
            raise ConnectionError from killed

    def _move(self):
        self._moves_left -= 1
        if self._fault and self._moves_left < 0:
            fault, self._fault, self._has_happened = self._fault, None, True
            if fault == "kill":
                raise Killed
            self.happen(fault)


class _Counted:
    """Stands for a field or for hands, and tells of each call before it is made."""

    def __init__(self, inner, before):
        self._inner, self._before = inner, before

    def __getattr__(self, name):
        if not callable(found := getattr(self._inner, name)):
            return found

        def call(*arguments, **named):
            self._before()
            return found(*arguments, **named)

        return call
