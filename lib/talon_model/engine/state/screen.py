"""The one panel that is open, whichever host draws it."""

import itertools
import threading
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from talon_model.base.errors import UserError
from talon_model.engine.effects import ShowPanel
from talon_model.engine.host import Host
from talon_model.views.panel import PAGES_TAG, PANEL_TAG, Panel, draw_page, page_turns

Subject = TypeVar("Subject")

_CLOSED = "That panel has closed. Say `model what can I say`."


@dataclass(eq=False)
class Showing:
    panel: Panel
    subject: object = None  # what the panel's phrases act on
    beneath: "Showing | None" = None  # a panel that this one covers for a moment; its phrases stay live
    waits_for_user: bool = False  # an answer or a request that nothing may push aside unasked
    page: int = 0
    is_last_page: bool = True

    @property
    def page_turns(self) -> list[str]:
        return page_turns(self.page, self.is_last_page)

    def layers(self) -> Iterator["Showing"]:
        yield self
        if self.beneath:
            yield from self.beneath.layers()

    def tags(self) -> tuple[str, ...]:
        return self.panel.tags + (self.beneath.tags() if self.beneath else ())


class Screen:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._serials = itertools.count(1)
        self._showing: Showing | None = None
        self._host: Host | None = None
        self._host_is_done = False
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

    def layers(self) -> list[Showing]:
        showing = self._showing
        return list(showing.layers()) if showing else []

    def tags(self) -> frozenset[str]:
        if (showing := self._showing) is None:
            return frozenset()
        tags = {PANEL_TAG, *showing.tags()}
        if showing.page_turns:
            tags.add(PAGES_TAG)
        return frozenset(tags)

    def subject(self, kind: type[Subject]) -> Subject | None:
        return next((layer.subject for layer in self.layers() if isinstance(layer.subject, kind)), None)

    def waiting(self) -> object:
        """The held answer or the draft that the user has yet to deal with, if there is one."""
        return next((layer.subject for layer in self.layers()[-1:] if layer.waits_for_user), None)

    def require(self, kind: type[Subject]) -> Subject:
        if (subject := self.subject(kind)) is None:
            raise UserError(_CLOSED)
        return subject

    def show(self, host: Host, showing: Showing) -> None:
        with self._lock:
            former, former_is_done = self._host, self._host_is_done
            # The lower serial is sent last, so a host that gets both does not flicker.
            closing = next(self._serials)
            self._showing, self._host, self._host_is_done = showing, host, former is host and former_is_done
            self._draw()
            if former and former is not host:
                self._dismiss(former, closing, former_is_done)

    def show_or_queue(self, host: Host, showing: Showing, may_replace: Callable[[object], bool]) -> bool:
        """Never changes what the user's next phrase would act on. False if the panel has to wait its turn."""
        with self._lock:
            if (waiting := self.waiting()) and not may_replace(waiting):
                self._queued.append(showing)
                return False
            self.show(host, showing)
            return True

    def show_first(self, host: Host, showing: Showing) -> None:
        """What was waiting comes back once this panel has been dealt with."""
        with self._lock:
            if self.waiting():
                self._queued.appendleft(self.layers()[-1])
            self.show(host, showing)

    def show_queued(self, host: Host) -> bool:
        with self._lock:
            if self._showing or not self._queued:
                return False
            self.show(host, self._queued.popleft())
            return True

    def clear(self) -> None:
        with self._lock:
            self._queued.clear()
            self.close()

    def cover(self, host: Host, showing: Showing) -> None:
        with self._lock:
            showing.beneath = next(iter(self.layers()[-1:]), None)
            self.show(host, showing)

    def uncover(self, host: Host, subject: object = None) -> None:
        """Closes the top panel, and shows any that it covered. A `subject` must still be showing."""
        with self._lock:
            if subject is not None and not any(layer.subject is subject for layer in self.layers()):
                raise UserError(_CLOSED)
            if self._showing and self._showing.beneath:
                self.show(host, self._showing.beneath)
            else:
                self.close()

    def update(self, subject: object, panel: Panel) -> None:
        with self._lock:
            for layer in self.layers():
                if layer.subject is subject:
                    layer.panel = panel
                    self._draw()

    def swap(self, host: Host, subject: object, changed: object, panel: Panel, keeps_page: bool) -> None:
        with self._lock:
            if (layer := next((each for each in self.layers() if each.subject is subject), None)) is None:
                raise UserError(_CLOSED)
            page = layer.page if keeps_page else 0
            self.show(host, replace(layer, subject=changed, panel=panel, page=page))

    def turn(self, host: Host, pages: int) -> None:
        with self._lock:
            if showing := self._showing:
                if pages < 0 or not showing.is_last_page:
                    showing.page = max(showing.page + pages, 0)
                self.show(host, showing)

    def adopt(self, host: Host) -> None:
        """Hands a panel whose host has gone, as in a reload of Talon, to a new host of the same kind."""
        with self._lock:
            former = self._host
            if self._showing and former and not former.connected and former.opening.host == host.opening.host:
                self.show(host, self._showing)

    def take(self, subject: object) -> None:
        """Closes its panel, for one command only: of two that would both paste an answer, one fails here."""
        if not self.close(subject):
            raise UserError(_CLOSED)

    def close(self, subject: object = None) -> bool:
        """With a subject, only if the panel is still about that."""
        with self._lock:
            if self._host and (subject is None or any(layer.subject is subject for layer in self.layers())):
                self._dismiss(self._host, next(self._serials), self._host_is_done)
                self._showing = self._host = None
                return True
            return False

    def release(self, host: Host) -> None:
        """The host's command is over. Its connection lasts as long as a panel that it draws."""
        with self._lock:
            if host is self._host and host.opening.has_editor:
                self._host_is_done = True
            else:
                host.hang_up()

    def _draw(self) -> None:
        if (showing := self._showing) and (host := self._host):
            panel = replace(showing.panel, tags=showing.tags())
            page = draw_page(panel, showing.page, host.opening.columns, host.opening.rows)
            showing.is_last_page = page.is_last
            host.tell(ShowPanel(next(self._serials), page.drawing))

    @staticmethod
    def _dismiss(host: Host, serial: int, is_done: bool) -> None:
        host.tell(ShowPanel(serial, None))
        if is_done:
            host.hang_up()
