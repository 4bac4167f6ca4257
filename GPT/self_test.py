"""The part of `model check talon` that tries Talon's own interfaces. It presses no key."""

import platform
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path

from talon import app, clip, registry

from .basics import Message
from .focus import current_focus
from .keyboard import Loan, SavedClipboard, rich_flavour
from .lane import Wakeup
from .panel import Popup, Row
from .shared.steps import Pause, Refusal, Steps
from .words import entries_in, split_chain

_NEEDED = ("edit.selected_text", "edit.extend_line_start", "user.get_last_phrase", "user.choose")
_ADD_ONS = ("user.insert_snippet", "user.draft_show", "user.tts", "user.cursorless_insert")
_WAIT_SECONDS, _POLL_SECONDS = 2, 0.1


class _Skipped(Exception):
    pass


class InterfaceChecks:
    """One step for each effect, so that none outlasts the engine's wait. A check's docstring is its name."""

    def __init__(self, wakeup: Wakeup) -> None:
        self._wakeup = wakeup

    def run(self, step: int) -> Steps[Message]:
        checks: list[Callable[[], str | Steps[str]]] = [
            self._versions,
            self._actions,
            self._grammar,
            self._waking,
            self._watching,
            self._clipboard,
            self._panel,
        ]
        if step == len(checks):
            return {}
        check = checks[step]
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
        return f"Talon {version}, Python {platform.python_version()}"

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
        with SavedClipboard():
            Loan().put("café", "<b>café</b>")
            _require(clip.text() == "café", "Text beside HTML was lost.")
            _require("<b>café" in rich_flavour(clip.mime()).get("html", ""), "The HTML was lost.")
        _require((clip.text() or "") == (before or ""), "The old contents did not come back.")
        return ""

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


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Refusal(otherwise)


def _await(condition: Callable[[], bool], otherwise: str) -> Steps[None]:
    for _ in range(round(_WAIT_SECONDS / _POLL_SECONDS)):
        if condition():
            return
        yield Pause(_POLL_SECONDS)
    raise Refusal(otherwise)
