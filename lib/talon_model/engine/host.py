"""The engine's end of the conversation in docs/hosts.md."""

import itertools
import queue
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from talon_model.base.errors import HostError
from talon_model.engine.effects import Effect, Unanswered
from talon_model.pipeline.document import Document

Message = dict[str, Any]

OUT_OF_STEP = "The plugin and the engine are of different versions. Run `model install talon`."


class TalonCall(BaseModel):
    name: str
    model: str = ""
    detail: Any = None
    lists: dict[str, dict[str, str]] = {}


class Action(BaseModel):
    name: str
    arguments: dict[str, Any] = {}


class Opening(BaseModel):
    host: Literal["terminal", "talon", "desktop", "listen"] = "terminal"
    words: str | None = None
    call: TalonCall | None = None
    action: Action | None = None
    variables: dict[str, str] = {}
    settings: dict[str, Any] = {}
    context: list[str] = []
    application: str | None = None
    window: str | int | None = None
    in_terminal: bool = False
    in_code_editor: bool = False
    is_markdown: bool = False
    dictating: bool = False
    columns: int = 0
    rows: int = 0
    selection: str | None = None
    words_version: str | None = None
    is_early: bool = False
    dry_run: bool = False
    wait_for_meta: bool = False

    @property
    def has_editor(self) -> bool:
        """Whether the host works on a live document, which can change while the model thinks."""
        return self.host != "terminal"


class Reply(BaseModel):
    text: str = ""
    image: str = ""
    html: str = ""
    rtf: str = ""
    caret: int | None = None
    texts: list[str] = []
    unconfirmed: str = ""
    whole: bool = True
    document: Document | None = None


@dataclass(eq=False)
class Host:
    opening: Opening
    _send: Callable[[Message | None], object]  # queues a message, or ends the response when given None
    connected: bool = True
    is_done: bool = False  # its command is over, and it stays only to draw a panel

    def __post_init__(self) -> None:
        self._replies: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._ids = itertools.count(1)

    def tell(self, effect: Effect, **more: int) -> None:
        if self.connected:
            self._send(effect.as_message() | more)

    def ask(self, effect: Effect) -> Reply:
        number = next(self._ids)
        self.tell(effect, id=number)
        # A terminal may be waiting for a slow program to fill its standard input.
        patience = effect.seconds if self.opening.has_editor else None
        try:
            while self.connected and (reply := self._replies.get(timeout=patience)):
                if reply.get("id") != number:
                    continue
                if reply.get("error"):
                    raise HostError(str(reply["error"]))
                return Reply.model_validate({name: each for name, each in reply.items() if each is not None})
        except ValidationError as error:
            raise HostError(OUT_OF_STEP) from error
        except queue.Empty:
            pass
        raise Unanswered("The application did not respond in time.")

    def receive(self, reply: Message) -> None:
        self._replies.put(reply)

    def hang_up(self) -> None:
        if self.connected:
            self.connected = False
            self._replies.put(None)
            self._send(None)
