"""The accessibility bus, and the objects that programs put on it."""

import os
import subprocess
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple, NewType

from jeepney import DBusAddress, HeaderFields, Message, MessageType, new_method_call
from jeepney.io.blocking import open_dbus_connection

from talon_model.hosts.shared.steps import Refusal

_ANSWER_SECONDS, _SURVEY_SECONDS = 5, 0.5
# A bus refuses a caller that waits for too many replies at once.
_BATCH = 100
_NOTHING = "/org/a11y/atspi/null"

Question = NewType("Question", bytes)


class Role(IntEnum):
    IMAGE = 27
    LIST_ITEM = 32
    PANEL = 39
    PASSWORD = 40
    BUTTON = 43
    TABLE = 55
    CELL = 56
    TEXT = 61
    PARAGRAPH = 73
    ENTRY = 79
    HEADING = 83
    LINK = 88
    TEXT_DOCUMENT = 94
    WEB_DOCUMENT = 95
    COMMENT = 97
    QUOTATION = 105
    FOOTNOTE = 124


class State(IntEnum):
    ACTIVE = 1
    EDITABLE = 7
    FOCUSED = 12
    MULTI_LINE = 17

    def is_in(self, states: list[int] | None) -> bool:
        return bool(states and states[0] >> self & 1)


class NoBus(Refusal):
    def __init__(self) -> None:
        super().__init__("The accessibility bus cannot be reached. Install at-spi2-core, and log in again.")


class Refused(Refusal):
    """The object has gone, or lacks the method."""

    def __init__(self) -> None:
        super().__init__("The text field has gone, or no longer answers.")


class Node(NamedTuple):
    """An accessible object. Its methods only word a question, for `Bus.ask`."""

    program: str
    path: str

    @property
    def exists(self) -> bool:
        return self.path != _NOTHING

    def call(self, method: str, signature: str | None = None, *arguments: Hashable) -> Question:
        """`method` has its interface before it, as in `Text.GetText`."""
        return _usual_question(self, method, signature, *arguments)

    def call_once(self, method: str, signature: str | None = None, *arguments: Any) -> Question:
        interface, _, name = method.rpartition(".")
        address = DBusAddress(self.path, self.program, _in_full(interface))
        return Question(new_method_call(address, name, signature, arguments).serialise(serial=1))

    def get(self, property_: str) -> Question:
        interface, _, name = property_.rpartition(".")
        return self.call("org.freedesktop.DBus.Properties.Get", "ss", _in_full(interface), name)


# Encoding is half the cost of a question, and each reading asks much the same ones.
_usual_question = lru_cache(4096)(Node.call_once)
DAEMON = Node("org.freedesktop.DBus", "/org/freedesktop/DBus")
_LAUNCHER = Node("org.a11y.Bus", "/org/a11y/bus")


class Bus:
    """Used by one thread at a time."""

    def __init__(self, address: str) -> None:
        try:
            self._connection = open_dbus_connection(address, auth_timeout=_ANSWER_SECONDS)
        except (OSError, ValueError, RuntimeError) as error:  # The last two are for a malformed address.
            raise NoBus() from error

    def ask(self, question: Question) -> Any:
        (answer,) = self.ask_all([question])
        if answer is None:
            raise Refused()
        return answer

    def ask_all(self, questions: Iterable[Question]) -> list[Any]:
        """Sends them together, which saves a round trip for each. None stands for a refusal."""
        waiting, answers = list(questions), []
        for start in range(0, len(waiting), _BATCH):
            answers += self._exchange(waiting[start : start + _BATCH])
        return answers

    def survey(self, questions: Iterable[Question]) -> list[Any]:
        """Like `ask_all`, for many programs, of which a frozen one must not hold up the rest."""
        return self._exchange(list(questions), is_survey=True)

    def signals(self) -> Iterator[Message]:
        """Those subscribed to, until the bus goes."""
        # Chromium crashes if its last listener goes while it deals with a key, as one of ours may be when we
        # are killed. So a shell keeps this connection open for a little longer than we live.
        with subprocess.Popen(
            ["/bin/sh", "-c", "read nothing; sleep 2"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[self._connection.sock.fileno()],
            start_new_session=True,
        ):
            while True:
                with _failures():
                    message = self._connection.receive()
                if message.header.message_type is MessageType.signal:
                    yield message

    def close(self) -> None:
        self._connection.close()

    def _exchange(self, questions: list[Question], is_survey: bool = False) -> list[Any]:
        serials = [next(self._connection.outgoing_serial) for _ in questions]
        replies: dict[int, Message] = {}
        with _failures(), suppress(TimeoutError) if is_survey else nullcontext():
            self._connection.sock.sendall(b"".join(map(_numbered, questions, serials)))
            while len(replies) < len(serials):
                reply = self._connection.receive(timeout=_SURVEY_SECONDS if is_survey else _ANSWER_SECONDS)
                # Any other is late for a question that was given up.
                if (serial := reply.header.fields.get(HeaderFields.reply_serial)) in serials:
                    replies[serial] = reply
        return [_value(replies[serial]) if serial in replies else None for serial in serials]


def switch_on() -> str:
    """Asks programs to offer their text, as a screen reader does. Returns the address of their bus."""
    default = f"unix:path={os.environ.get('XDG_RUNTIME_DIR', '')}/bus"
    session = Bus(os.environ.get("DBUS_SESSION_BUS_ADDRESS", default))
    try:
        if not session.ask(_LAUNCHER.get("org.a11y.Status.IsEnabled")):
            setting = "org.a11y.Status", "IsEnabled", ("b", True)
            session.ask(_LAUNCHER.call("org.freedesktop.DBus.Properties.Set", "ssv", *setting))
        return str(session.ask(_LAUNCHER.call("org.a11y.Bus.GetAddress")))
    except Refused as error:
        raise NoBus() from error
    finally:
        session.close()


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except TimeoutError as error:
        raise Refusal("The program is not responding. Try again when it is.") from error
    except OSError as error:
        raise NoBus() from error


def _numbered(question: Question, serial: int) -> bytes:
    return question[:8] + serial.to_bytes(4, "little") + question[12:]


def _value(reply: Message) -> Any:
    if reply.header.message_type is MessageType.error:
        return None
    if reply.header.fields.get(HeaderFields.signature) == "v":
        return reply.body[0][1]
    return reply.body[0] if len(reply.body) == 1 else reply.body


def _in_full(interface: str) -> str:
    return interface if "." in interface else f"org.a11y.atspi.{interface}"
