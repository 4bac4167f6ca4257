"""The one panel that is open, whichever host draws it."""

import itertools
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from talon_model.base.errors import UserError
from talon_model.engine.effects import ShowPanel
from talon_model.engine.host import Host
from talon_model.views.panel import PAGES_TAG, PANEL_TAG, Panel, draw_page, page_turns

Subject = TypeVar("Subject")

CLOSED = "That panel has closed. Say `model what can I say`."


@dataclass(eq=False)
class Showing:
    panel: Panel
    subject: object = None  # what the panel's phrases act on
    waits_for_user: bool = False  # an answer or a request that nothing may push aside unasked
    page: int = 0
    is_last_page: bool = True

    @property
    def page_turns(self) -> list[str]:
        return page_turns(self.page, self.is_last_page)

    def tags(self) -> tuple[str, ...]:
        return self.panel.tags


class Screen:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._serials = itertools.count(1)
        # The top one, and any that it covers for a moment, whose phrases stay live.
        self._layers: tuple[Showing, ...] = ()
        self._host: Host | None = None
        self._queued: deque[Showing] = deque()
        self._news: list[str] = []
        self._problems_told: tuple[str, ...] = ()

    def post(self, text: str) -> None:
        """Keeps a message that has no command to go with, for the next one."""
        with self._lock:
            if text not in self._news:
                self._news.append(text)

    def news(self, problems: tuple[str, ...], is_editor: bool) -> list[str]:
        """A notification for every command would nag; a terminal's message is read only when it is wanted."""
        with self._lock:
            news, self._news = self._news, []
            if not is_editor or problems != self._problems_told:
                news += problems
            if is_editor:
                self._problems_told = problems
            return news

    def layers(self) -> tuple[Showing, ...]:
        return self._layers

    def tags(self) -> frozenset[str]:
        if not (layers := self._layers):
            return frozenset()
        tags = frozenset({PANEL_TAG, *(tag for layer in layers for tag in layer.tags())})
        return tags | {PAGES_TAG} if layers[0].page_turns else tags

    def subject(self, kind: type[Subject]) -> Subject | None:
        return next((layer.subject for layer in self._layers if isinstance(layer.subject, kind)), None)

    def require(self, kind: type[Subject]) -> Subject:
        if (subject := self.subject(kind)) is None:
            raise UserError(CLOSED)
        return subject

    def waiting(self) -> Showing | None:
        """The held answer or the question that the user has yet to deal with, if there is one."""
        return next((layer for layer in self._layers[-1:] if layer.waits_for_user), None)

    def show(self, host: Host, *layers: Showing) -> None:
        with self._lock:
            # The lower serial is sent last, so a host that gets both does not flicker.
            former, closing = self._host, next(self._serials)
            self._layers, self._host = layers, host
            self._draw()
            if former and former is not host:
                self._dismiss(former, closing)

    def show_or_queue(self, host: Host, showing: Showing, may_replace: Callable[[object], bool]) -> bool:
        """Never changes what the user's next phrase would act on. False if the panel has to wait its turn."""
        with self._lock:
            if (waiting := self.waiting()) and not may_replace(waiting.subject):
                self._queued.append(showing)
                return False
            self.show(host, showing)
            return True

    def show_first(self, host: Host, showing: Showing) -> None:
        """What was waiting comes back once this panel has been dealt with."""
        with self._lock:
            if waiting := self.waiting():
                self._queued.appendleft(waiting)
            self.show(host, showing)

    def show_queued(self, host: Host) -> bool:
        with self._lock:
            if self._layers or not self._queued:
                return False
            self.show(host, self._queued.popleft())
            return True

    def cover(self, host: Host, showing: Showing) -> None:
        with self._lock:
            self.show(host, showing, *self._layers[-1:])

    def uncover(self, host: Host, subject: object = None) -> None:
        """Closes the panel about that subject, or else the top one, and shows any that it covered."""
        with self._lock:
            if beneath := self._layers[1 if subject is None else self._index(subject) + 1 :]:
                self.show(host, *beneath)
            else:
                self.close()

    def update(self, subject: object, panel: Panel) -> None:
        with self._lock:
            for layer in self._layers:
                if layer.subject is subject:
                    layer.panel = panel
                    self._draw()

    def swap(self, host: Host, subject: object, changed: object, panel: Panel, keeps_page: bool) -> None:
        with self._lock:
            layer, *beneath = self._layers[self._index(subject) :]
            page = layer.page if keeps_page else 0
            self.show(host, replace(layer, subject=changed, panel=panel, page=page), *beneath)

    def turn(self, host: Host, pages: int) -> None:
        with self._lock:
            for top in self._layers[:1]:
                if pages < 0 or not top.is_last_page:
                    top.page = max(top.page + pages, 0)
                self.show(host, *self._layers)

    def adopt(self, host: Host) -> None:
        """Hands a panel whose host has gone, as in a reload of Talon, to a new host of the same kind."""
        with self._lock:
            if self._host and not self._host.connected and self._host.opening.host == host.opening.host:
                self.show(host, *self._layers)

    def take(self, subject: object) -> None:
        """Closes its panel, for one command only: of two that would both paste an answer, one fails here."""
        with self._lock:
            self._index(subject)
            self.close()

    def close(self, subject: object = None) -> None:
        """With a subject, only if the panel is still about that."""
        with self._lock:
            if self._host and (subject is None or any(layer.subject is subject for layer in self._layers)):
                self._dismiss(self._host, next(self._serials))
                self._layers, self._host = (), None

    def clear(self) -> None:
        with self._lock:
            self._queued.clear()
            self.close()

    def release(self, host: Host) -> None:
        """The host's command is over. Its connection lasts as long as a panel that it draws."""
        with self._lock:
            host.is_done = True
            if not (host is self._host and host.opening.has_editor):
                host.hang_up()

    def _index(self, subject: object) -> int:
        for index, layer in enumerate(self._layers):
            if layer.subject is subject:
                return index
        raise UserError(CLOSED)

    def _draw(self) -> None:
        if host := self._host:
            top, tags = self._layers[0], tuple(tag for layer in self._layers for tag in layer.tags())
            page = draw_page(replace(top.panel, tags=tags), top.page, host.opening.columns, host.opening.rows)
            top.is_last_page = page.is_last
            host.tell(ShowPanel(next(self._serials), page.drawing))

    @staticmethod
    def _dismiss(host: Host, serial: int) -> None:
        host.tell(ShowPanel(serial, None))
        if host.is_done:
            host.hang_up()
