"""`model check talon`: tries each of Talon's interfaces that the plugin relies on.

Keys go only to the engine's scratch page, and nothing of the user's own goes into the report.
"""

import platform
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path

from talon import actions, app, clip, registry, ui

from .accessibility import Accessibility
from .basics import Message
from .clipboard import READING_SECONDS, Loan, Snapshot, rich_flavour
from .everyday import entries_in, split_chain
from .focus import current_focus
from .keyboard import Keyboard, TalonHands
from .popup import Popup, Row
from .shared import pasting, selection
from .shared.steps import Pause, Refusal, Steps
from .wakeup import Wakeup

_NEEDED = ("edit.selected_text", "edit.extend_line_start", "user.get_last_phrase", "user.choose")
_ADD_ONS = ("user.insert_snippet", "user.draft_show", "user.tts", "user.cursorless_insert")
_WAIT_SECONDS, _BROWSER_SECONDS, _POLL_SECONDS = 2, 8, 0.1


class _Skipped(Exception):
    pass


class SelfTest:
    """One step for each effect, so that none outlasts the engine's wait. A check's docstring is its name."""

    def __init__(self, effect: Message, wakeup: Wakeup, loan: Loan) -> None:
        self._step, self._title = effect["step"], effect["title"]
        self._wakeup, self._loan = wakeup, loan

    def run(self) -> Steps[Message]:
        checks: list[Callable[[], str | Steps[str]]] = [
            self._versions,
            self._actions,
            self._grammar,
            self._waking,
            self._watching,
            self._clipboard,
            self._scratch_page,
            self._panel,
            self._copying,
            self._in_place,
            self._pasting,
            self._selecting,
        ]
        if self._step == len(checks):
            return {}
        check = checks[self._step]
        try:
            outcome = check()
            status, detail = "ok", outcome if isinstance(outcome, str) else (yield from outcome)
        except _Skipped as reason:
            status, detail = "skipped", str(reason)
        except Refusal as refusal:
            status, detail = "failed", str(refusal)
        except Exception:  # noqa: BLE001 (an unforeseen error is what the report is for)
            status, detail = "failed", traceback.format_exc().replace(str(Path.home()), "~")
        return {"texts": [check.__doc__, status, detail]}

    def _versions(self) -> str:
        """Versions"""
        version = getattr(app, "version", "of unknown version")
        return f"Talon {version}, Python {platform.python_version()}, {app.platform} {platform.release()}"

    def _actions(self) -> str:
        """Community's actions"""
        lacking = [name for name in _NEEDED if name not in registry.actions]
        _require(not lacking, f"Missing: {', '.join(lacking)}. Update talonhub/community.")
        return f"Add-ons: {', '.join(name for name in _ADD_ONS if name in registry.actions) or 'none'}"

    def _grammar(self) -> str:
        """Reading lists, and trying a phrase"""
        prefixes = entries_in("", "model").get("model")
        _require(bool(prefixes), "Your lists in Talon's folder may be missed in everyday words.")
        chain = f"clear context {next(iter(prefixes or ()))} help"
        _require(bool(split_chain(chain)[1]), "Commands cannot follow ours in one phrase.")
        return ""

    def _waking(self) -> str:
        """Waking Talon from a thread"""
        if not self._wakeup.is_proven:
            raise _Skipped("This Talon does not allow it, so the plugin polls during a command.")
        return ""

    def _watching(self) -> Steps[str]:
        """Noticing a saved file"""
        from talon import fs

        seen: list[str] = []

        def notice(path: str, flags: object) -> None:
            seen.append(path)

        with tempfile.TemporaryDirectory() as scratch:
            folder = str(Path(scratch).resolve())
            fs.watch(folder, notice)
            try:
                Path(folder, "words.yaml").touch()
                yield from _await(lambda: bool(seen), "New words will arrive only with the next command.")
            finally:
                fs.unwatch(folder, notice)
        return ""

    def _clipboard(self) -> str:
        """Borrowing the clipboard"""
        before = clip.text()
        with Snapshot():
            Loan().put("café", "<b>café</b>")
            _require(clip.text() == "café", "Text beside HTML was lost.")
            _require("<b>café" in rich_flavour(clip.mime()).get("html", ""), "The HTML was lost.")
        _require((clip.text() or "") == (before or ""), "The old contents did not come back.")
        return ""

    def _scratch_page(self) -> Steps[str]:
        """Finding the focused window"""
        yield from _await(self._is_in_front, "The scratch page did not come to the front.", _BROWSER_SECONDS)
        focus = current_focus()
        return f"{focus.application}, taken for: {focus.kind}"

    def _panel(self) -> Steps[str]:
        """Showing a panel"""
        focus = current_focus()
        spans = [{"text": style, "style": style} for style in ("removed", "added", "doubt")]
        popup = Popup([Row("Checking Talon"), Row("removed added doubt", "", spans)], print)
        try:
            yield from _await(lambda: popup.was_drawn, "It was not drawn. Talon's log may say why.")
            _require(current_focus().window_id == focus.window_id, "It took the focus.")
        finally:
            popup.close()
        return ""

    def _copying(self) -> Steps[str]:
        """Copying formatted text"""
        keyboard = yield from self._all_selected()
        _require("wrold" in keyboard.formatting().get("html", ""), "The copy had no HTML.")
        return ""

    def _in_place(self) -> Steps[str]:
        """Editing in place"""
        if app.platform == "linux":
            raise _Skipped("Talon has no accessibility on Linux.")
        keyboard = yield from self._all_selected()
        accessibility = Accessibility()
        document = accessibility.read(current_focus(), keyboard, "all")
        if document is None:
            raise Refusal("The page offered no accessibility.")
        _require(document["end"] - document["start"] >= len(self._title), "The selection was misread.")
        change = {"start": document["text"].index("wrold"), "old": "wrold", "new": "world"}
        effect = {"snapshot": document["snapshot"], "changes": [change]}
        yield from accessibility.documents.apply(effect, TalonHands(keyboard, lambda: False))
        yield from self._all_selected()
        html = keyboard.formatting().get("html", "")
        _require("world</b>" in html, "The word did not arrive, or lost its bold.")
        return ""

    def _pasting(self) -> Steps[str]:
        """Pasting formatted text"""
        keyboard = yield from self._all_selected()
        text = f"{self._title} pasted"
        yield from pasting.paste(keyboard, {"text": text, "html": f"<i>{text}</i>", "how": "replace"})
        yield Pause(READING_SECONDS)
        yield from self._all_selected()
        _require("pasted</i>" in keyboard.formatting().get("html", ""), "It did not arrive in italics.")
        return ""

    def _selecting(self) -> Steps[str]:
        """Typing, and selecting by keys"""
        keyboard = yield from self._all_selected()
        keyboard.move("selection_end")
        actions.insert(" typed")
        yield from selection.select_back(keyboard, "typed", len("typed"))
        line = yield from selection.read(keyboard, "line")
        _require(line["text"].startswith(self._title), "The line was not selected from its start.")
        return ""

    def _all_selected(self) -> Steps[Keyboard]:
        if not self._is_in_front():
            raise _Skipped("The scratch page is not in front.")
        keyboard = Keyboard(current_focus(), self._loan)
        copied = yield from selection.read(keyboard, "all")
        _require(
            copied["text"].startswith(self._title), "Selecting all and copying did not give the page's text."
        )
        return keyboard

    def _is_in_front(self) -> bool:
        try:
            return self._title in ui.active_window().title
        except ui.UIErr:
            return False


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Refusal(otherwise)


def _await(condition: Callable[[], bool], otherwise: str, seconds: float = _WAIT_SECONDS) -> Steps[None]:
    for _ in range(round(seconds / _POLL_SECONDS)):
        if condition():
            return
        yield Pause(_POLL_SECONDS)
    raise Refusal(otherwise)
