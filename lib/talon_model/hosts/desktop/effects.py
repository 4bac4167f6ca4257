"""Carries out the effects that need a reply."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from talon_model.base.errors import Cancelled, HostError
from talon_model.base.job import Job
from talon_model.hosts import os as system
from talon_model.hosts.desktop.borrowed_clipboard import Desk
from talon_model.hosts.desktop.field import KeyedField, field_of
from talon_model.hosts.desktop.in_place import InPlace
from talon_model.hosts.os.desktop import Window
from talon_model.hosts.os.keys import chord_of
from talon_model.hosts.shared import pasting, selection
from talon_model.hosts.shared.applications import await_title, refuse_lines_in_terminal
from talon_model.hosts.shared.steps import Refusal, finish

_SCROLL_KEYS = {"scroll_down": "Next", "scroll_up": "Prior"}
_ACTIVATION_SECONDS = 2
_ONLY_IN_TALON = {
    "snip": "Snippets need Talon.",
    "draft": "The draft window needs Talon.",
    "dictation": "The last dictated phrase needs Talon. Select the text instead.",
    "cursorless": "Cursorless needs Talon. Select the text instead.",
}


@dataclass
class CommandOrigin:
    window: Window  # which had the focus when the command began
    environment: Mapping[str, str]
    job: Job
    await_phrase_end: Callable[[], bool] = lambda: True


class Effects:
    def __init__(self, desk: Desk, controls: Mapping[str, Callable[[], object]]) -> None:
        self._desk, self._in_place = desk, InPlace(desk)
        self._controls = {"stop_speaking": system.stop_speaking, "return": self._return, **controls}
        self._editor: Window | None = None

    def carry_out(self, effect: dict[str, Any], caller: CommandOrigin) -> dict[str, Any]:
        if refusal := _ONLY_IN_TALON.get(effect.get("source") or effect.get("how", "")):
            raise HostError(refusal)
        desktop = self._desk.desktop
        match effect:
            case {"effect": "read", "source": "variable", "name": name}:
                return {"text": caller.environment.get(name, "")}
            case {"effect": "read", "source": "clipboard"}:
                with self._desk.turn:
                    return desktop.clipboard.read()
            case {"effect": "document", "reach": reach}:
                self._editor = caller.window
                return {"document": self._in_place.read(caller.window, reach)}
            case {"effect": "apply"}:
                return self._in_place.apply(effect, caller.window, caller.job)
            case {"effect": "paste"}:
                return self._paste(effect, caller)
            case {"effect": "copy", "text": text}:
                with self._desk.turn:
                    self._desk.clipboard.give_away(text)
            case {"effect": "browser", "url": url}:
                if caller.window.kind != "browser" or self._editor is None:
                    self._editor = caller.window
                system.open_url(url, caller.environment)
            case {"effect": "await_window", "title": title}:
                finish(await_title(title, lambda: desktop.title(desktop.focused())))
                caller.window = desktop.focused()
                return {"texts": [caller.window.id, caller.window.application]}
            case {"effect": "speak", "text": text}:
                system.speak(text, caller.environment)
            case {"effect": "control", "name": name} if name in self._controls:
                self._controls[name]()
            case {"effect": "control", "name": "await_phrase_end"}:
                if not caller.await_phrase_end():
                    raise Cancelled
            case {"effect": "control", "name": name} if name not in _SCROLL_KEYS:
                raise HostError(f"'{name}' works only under `model listen`.")
            case _:
                with field_of(self._desk, caller.window, caller.job) as field:
                    return self._in_the_field(effect, field)
        return {}

    def _in_the_field(self, effect: dict[str, Any], field: KeyedField) -> dict[str, Any]:
        match effect:
            case {"effect": "read", "source": "page"}:
                return self._desk.accessibility.page(field.window)
            case {"effect": "read", "source": source} if source in selection.SOURCES:
                self._editor = field.window
                self._in_place.refuse_password(field.window)
                field.formatted_copies = {}
                reply = finish(selection.read(field, source))
                return reply | field.formatted_copies.get(reply.get("text", ""), {})
            case {"effect": "select_back", "text": text}:
                skip, selects = effect.get("skip", 0), effect.get("selects", True)
                return finish(selection.select_back(field, text, skip, selects))
            case {"effect": "deselect"}:
                field.move("selection_end")
            case {"effect": "press", "key": key}:
                field.press(chord_of(key, self._desk.desktop.session))
            case {"effect": "control", "name": name}:
                field.press(_SCROLL_KEYS[name])
            case _:
                raise HostError(f"The desktop cannot carry out '{effect['effect']}'.")
        return {}

    def _paste(self, effect: dict[str, Any], caller: CommandOrigin) -> dict[str, Any]:
        window = self._editor = caller.window
        is_terminal = None
        if window.kind != "terminal":
            with self._desk.turn, suppress(Refusal):
                is_terminal = self._desk.accessibility.is_terminal(window)
        if is_terminal:
            window = replace(window, kind="terminal")
        with field_of(self._desk, window, caller.job) as field:
            if {"\r", "\n"}.intersection(effect["text"]):
                refuse_lines_in_terminal(window.kind, window.application, is_terminal, field)
            return finish(pasting.paste(field, effect))

    def _return(self) -> None:
        editor, desktop = self._editor, self._desk.desktop
        if editor is None or not editor.id:
            raise HostError("I know of no editor to return to.")
        with self._desk.turn:
            desktop.activate(editor)
            deadline = time.monotonic() + _ACTIVATION_SECONDS
            while desktop.focused().id != editor.id:
                if time.monotonic() > deadline:
                    raise HostError(f"The {editor.application} window did not come back. It may have closed.")
                time.sleep(0.02)
