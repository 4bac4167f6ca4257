"""Runs commands on the desktop, for the resident helper and for `model listen`."""

import os
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from talon_model.base.errors import UserError
from talon_model.base.job import Job
from talon_model.hosts.desktop.borrowed_clipboard import Desk
from talon_model.hosts.desktop.display import Display
from talon_model.hosts.desktop.effects import CommandOrigin, Effects
from talon_model.hosts.link import EngineGone, Link, Message, model_variables, open_link
from talon_model.hosts.os.current_desktop import open_desktop
from talon_model.hosts.os.desktop import Area
from talon_model.hosts.shared.applications import is_code_editor, shows_markdown
from talon_model.hosts.shared.connection import IF_EDITING
from talon_model.hosts.shared.steps import Refusal


class DesktopHost:
    """Make it and `serve` it on the main thread; call `run` and `stop` from any other.

    `controls` carries out further `control` effects, such as `sleep` and `wake`.
    """

    def __init__(
        self, name: str = "desktop", controls: Mapping[str, Callable[[], object]] | None = None
    ) -> None:
        self.desktop = open_desktop()
        self.display = Display(self.desktop, self._click, self._caret)
        self._name = name
        self._desk = Desk(self.desktop)
        self._effects = Effects(self._desk, controls or {})
        self.stopped = threading.Event()
        # A click on the popup has no caller of its own, so it acts as the last one.
        self._last_caller: tuple[Message, Mapping[str, str]] = model_variables(), os.environ

    def serve(self) -> None:
        """Until `stop`, or an interrupt."""
        try:
            if self.display.surface:
                self.display.surface.serve()
            else:
                self.stopped.wait()
        finally:
            with self._desk.turn:
                self.desktop.close()

    def stop(self) -> None:
        self.stopped.set()
        if self.display.surface:
            self.display.surface.stop()

    def run(
        self,
        opening: Message,
        on_progress: Callable[[Message], None] = lambda progress: None,
        environment: Mapping[str, str] = os.environ,
        job: Job | None = None,
        await_phrase_end: Callable[[], bool] = lambda: True,
    ) -> Message:
        """Shows and returns the `result`, which is `failed` for any `UserError`. Cancel it through `job`.

        `await_phrase_end` waits until the spoken phrase has ended, and is false if it went on.
        """
        opening = {"variables": model_variables(), **opening}
        self._last_caller = opening["variables"], environment
        try:
            caller = CommandOrigin(self.desktop.focused(), environment, job or Job(), await_phrase_end)
            ending = self._converse(self._introduced(opening, caller), caller, on_progress)
        except UserError as error:
            message = f"{error} {IF_EDITING}" if isinstance(error, EngineGone) else str(error)
            ending = {"result": {"status": "failed", "message": message}}
        result: Message = ending["result"]
        if self.display.missing and self.display.panel:
            result["message"] = f"{result.get('message') or ''} {self.display.missing}".strip()
        if result.get("message") and not ending.get("quiet") and await_phrase_end():
            self.display.tell(result["message"], is_alert=result["status"] != "done")
        return result

    def _introduced(self, opening: Message, caller: CommandOrigin) -> Message:
        columns, rows = self.display.page_size()
        return opening | {
            "host": self._name,
            "application": caller.window.application,
            "window": caller.window.id,
            "in_terminal": caller.window.kind == "terminal",
            "in_code_editor": is_code_editor(caller.window.kind, caller.window.application),
            "is_markdown": shows_markdown(self.desktop.title(caller.window)),
            "columns": columns,
            "rows": rows,
        }

    def _converse(
        self, opening: Message, caller: CommandOrigin, on_progress: Callable[[Message], None]
    ) -> Message:
        def obey(effect: Message) -> None:
            if effect["effect"] == "progress":
                self.display.show_progress(link, effect)
                on_progress(effect)
            self._obey(effect, link, caller)

        link = open_link("/command", opening)
        if self._name == "desktop":  # `model listen` has an indicator of its own.
            self.display.show_if_slow(link)
        try:
            with caller.job.interrupted_by(link.hang_up):
                return link.result(obey)
        except BaseException:
            link.hang_up()
            caller.job.check()
            raise
        finally:
            self.display.end_progress(link)
            threading.Thread(target=self._follow_panel, args=(link, caller), daemon=True).start()

    def _follow_panel(self, link: Link, caller: CommandOrigin) -> None:
        """The connection outlives its command for as long as its panel is open."""
        with link, suppress(EngineGone):
            for effect in link:
                self._obey(effect, link, caller)
        self.display.close_panel_of(link)

    def _obey(self, effect: Message, link: Link, caller: CommandOrigin) -> None:
        if "id" in effect:
            try:
                reply = self._effects.carry_out(effect, caller)
            except (UserError, Refusal) as error:
                reply = {"error": str(error)}
            link.send({"id": effect["id"], **reply})
        elif effect["effect"] == "panel":
            self.display.show_panel(effect["panel"], link.address["token"], effect["serial"], link)
        elif effect["effect"] == "notify":
            self.display.tell(effect["text"])

    def _caret(self) -> Area | None:
        """The popup does not wait for an edit that is under way."""
        if self._desk.turn.acquire(blocking=False):
            try:
                with suppress(Refusal):
                    return self._desk.accessibility.caret_area(self.desktop.focused())
            finally:
                self._desk.turn.release()
        return None

    def _click(self, phrase: str) -> None:
        variables, environment = self._last_caller
        opening = {"words": phrase, "variables": variables}
        threading.Thread(target=partial(self.run, opening, environment=environment), daemon=True).start()
