"""Work that waits for a program. It yields where other code would sleep: Talon hears nothing in a sleep."""

import time
from collections.abc import Generator
from typing import NamedTuple, TypeVar

_Result = TypeVar("_Result")


class Refusal(Exception):
    """Its message names the cause and the next step, and is shown as it is."""


class Interrupted(Refusal):
    """The user has gone elsewhere or cancelled, so nothing more may be done, not even a repair."""


class UserActed(Interrupted):
    def __init__(self) -> None:
        super().__init__("You typed or clicked, so the edit stopped.")


class Pause(NamedTuple):
    seconds: float
    gives_way: bool = False  # it ends as soon as another job is waiting


Steps = Generator[Pause, None, _Result]


def finish(steps: Steps[_Result]) -> _Result:
    """For a host that may sleep."""
    try:
        while True:
            time.sleep(next(steps).seconds)
    except StopIteration as end:
        result: _Result = end.value
        return result
