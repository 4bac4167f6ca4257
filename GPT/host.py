"""Starts a conversation for each command, and carries out on Talon's thread what the engine sends."""

import threading
import time
from typing import Any

from talon import actions, cron, settings

from .basics import Message
from .conversation import ENDED, EngineConversation, EngineFinder
from .effects import Effects
from .focus import Focus, current_focus, panel_has_focus
from .lane import POLL_SECONDS, Lane, Wakeup
from .panel import Notices, OpenPanel
from .preferences import chosen_settings
from .shared.applications import is_code_editor, shows_markdown
from .words import OwnWordLists, entries_in, split_chain

# A command that is over sooner needs no announcing.
_QUIET_TIME = "700ms"


class TalonHost:
    def __init__(self, panel_context: Any, words_context: Any) -> None:
        self._engine = EngineFinder()
        self._wakeup = Wakeup(self._tick)
        self._lane = Lane(self._tick)
        self._panel = OpenPanel(panel_context, self._wakeup.from_worker)
        self._words = OwnWordLists(words_context, self.fetch_words)
        self._effects = Effects(self._wakeup)
        self._conversations: list[EngineConversation] = []
        self._last_focus = Focus()
        self._is_retired = False
        # Actions and cron may run on different threads. No action waits for `_draining`.
        self._lock = threading.RLock()
        self._draining = threading.Lock()

    def call(self, name: str, model: str, detail: Any = None) -> EngineConversation:
        call, rest = {"name": name, "model": model, "detail": self._effects.targets.with_handles(detail)}, ""
        if name == "everyday":
            words, rest = split_chain(detail)
            call |= {"detail": words, "lists": entries_in(words, model)}
        conversation = self._send(call=call)
        if rest:
            actions.mimic(rest)
        return conversation

    def say(self, words: str) -> None:
        self._send(words=words)

    def act(self, name: str, **arguments: Any) -> EngineConversation:
        return self._send(action={"name": name, "arguments": arguments})

    def fetch_words(self) -> None:
        if not self._is_retired:
            self._open({"action": {"name": "words", "arguments": {}}}, Focus())

    def wait_for(self, conversation: EngineConversation) -> Message:
        while conversation.result is None:
            time.sleep(POLL_SECONDS)
            self._tick()
        return conversation.result

    def take_over(self, earlier: "TalonHost") -> None:
        """Goes on with what the load before had in flight, so a reload neither loses nor repeats a paste."""
        with earlier._draining, earlier._lock, self._lock:
            earlier._is_retired = True
            earlier._wakeup.expect_workers(False)
            self._conversations += earlier._conversations
            for conversation in self._conversations:
                conversation.wake = self._wakeup.from_worker
            self._last_focus = earlier._last_focus
            self._effects.take_over(earlier._effects)
            self._lane.take_over(earlier._lane)
            self._panel.take_over(earlier._panel)

    def _send(self, **command: Any) -> EngineConversation:
        if self._panel.owner and self._last_focus.window and panel_has_focus():
            self._last_focus.window.focus()
        else:
            self._last_focus = current_focus()
        focus = self._last_focus
        language = [f"The user is working in {focus.language} code."] if focus.language else []
        context = [*language, *(actions.user.gpt_additional_user_context() or [])]
        return self._open({**command, "context": context}, focus)

    def _open(self, command: Message, focus: Focus) -> EngineConversation:
        opening = {
            **command,
            "host": "talon",
            "settings": chosen_settings(),
            "application": focus.application,
            "window": focus.window_id,
            "in_terminal": focus.kind == "terminal",
            "in_code_editor": is_code_editor(focus.kind, focus.application),
            "is_markdown": focus.language == "markdown" or shows_markdown(focus.title),
            "columns": settings.get("user.model_window_char_width"),
            "rows": settings.get("user.model_window_rows"),
            "words_version": self._words.version,
        }
        notices = Notices()
        with self._lock:
            before = self._conversations[-1] if self._conversations else None
            conversation = EngineConversation(
                self._engine, opening, focus, notices, before, self._wakeup.from_worker
            )
            self._conversations.append(conversation)
            self._wakeup.expect_workers(True)
        if "call" in command and settings.get("user.model_verbose_notifications"):
            cron.after(_QUIET_TIME, lambda: self._announce(conversation))
        return conversation

    def _announce(self, conversation: EngineConversation) -> None:
        if conversation.result is None and conversation is not self._panel.owner:
            conversation.notices.still_working()

    def _tick(self) -> None:
        if not self._draining.acquire(blocking=False):
            # What has just arrived may come too late for the thread that is at it.
            self._wakeup.after(POLL_SECONDS)
            return
        try:
            if not self._is_retired:
                self._drain()
        finally:
            self._draining.release()

    def _drain(self) -> None:
        while not self._panel.clicks.empty():
            self.say(self._panel.clicks.get())
        for conversation in tuple(self._conversations):
            while not conversation.inbox.empty():
                self._handle(conversation, conversation.inbox.get())
        self._lane.advance()
        with self._lock:
            self._wakeup.expect_workers(bool(self._conversations))

    def _handle(self, conversation: EngineConversation, effect: Message) -> None:
        kind = effect["effect"]
        if "id" in effect:
            self._lane.add(self._effects.serve(conversation, effect))
        elif kind == "notify":
            conversation.notices.tell(effect["text"])
        elif kind == "progress":
            conversation.notices.progress(effect)
        elif kind == "panel":
            self._panel.update(conversation, effect)
        elif kind == "words":
            self._words.update(effect)
        elif kind == "result":
            conversation.result = effect["result"]
            conversation.notices.result(effect["result"], effect.get("quiet", False))
        elif kind == ENDED:
            self._end(conversation, effect["cause"])

    def _end(self, conversation: EngineConversation, cause: str) -> None:
        with self._lock:
            self._conversations.remove(conversation)
        if self._panel.owner is conversation:
            self._panel.close()
        if conversation.result is None:
            conversation.result = {"status": "failed", "message": cause}
            conversation.notices.tell(cause)
