"""Carrying out the effects that the engine waits for."""

import _thread
import subprocess
import tempfile
import threading
import traceback
from contextlib import suppress

from talon import actions, clip

from .accessibility import Accessibility
from .basics import MISSING, NO_WINDOW, Message
from .conversation import EngineConversation
from .cursorless import Targets
from .focus import Focus, current_focus
from .keyboard import Keyboard, Loan, TalonHands, press
from .lane import POLL_SECONDS, Wakeup
from .self_test import InterfaceChecks
from .shared import pasting, selection
from .shared.applications import await_title, kind_of, refuse_lines_in_terminal, synthesiser
from .shared.steps import Refusal, Steps
from .shared.text import same_text


class Effects:
    def __init__(self, wakeup: Wakeup) -> None:
        self._wakeup = wakeup
        self.targets = Targets()
        self._accessibility = Accessibility()
        self._voice = Voice()

    def take_over(self, earlier: "Effects") -> None:
        # Their snapshots and handles are known to the engine.
        self.targets, self._accessibility = earlier.targets, earlier._accessibility
        self._voice = earlier._voice

    def serve(self, conversation: EngineConversation, effect: Message) -> Steps[None]:
        if conversation.result is not None:
            # It was cancelled, or the engine gave up waiting and holds the answer.
            return
        loan = Loan()
        try:
            reply = yield from self._carry_out(effect, conversation, loan)
        except Refusal as refusal:
            reply = {"error": str(refusal)}
        except Exception as error:  # noqa: BLE001
            # Actions are other people's code. Told of the failure, the engine keeps the answer.
            traceback.print_exc()
            reply = {"error": f"A Talon action failed with {error!r}. Talon's log has the details."}
        conversation.reply(effect, **reply)
        # A slow program may yet read a paste that is not confirmed, and must not get the old contents.
        if "unconfirmed" not in reply:
            yield from loan.give_back(is_read=effect["effect"] == "apply")

    def _carry_out(self, effect: Message, conversation: EngineConversation, loan: Loan) -> Steps[Message]:
        match effect:
            case {"effect": "read", "source": "clipboard"}:
                text = clip.text() or ""
                image = None if text else clip.image()
                return (
                    {"text": text} if image is None else {"text": "", "image": bytes(image.encode().data())}
                )
            case {"effect": "read", "source": "dictation"}:
                return {"text": actions.user.get_last_phrase() or ""}
            case {"effect": "paste", "how": "draft", "text": text}:
                _call_add_on("draft_show", text, "The draft window needs talonhub/community's draft plugin.")
            case {"effect": "copy", "text": text}:
                clip.set_text(text)
            case {"effect": "speak", "text": text}:
                self._voice.speak(text)
            case {"effect": "control", "name": "stop_speaking"}:
                self._voice.stop()
            case {"effect": "self_test", "step": step}:
                return (yield from InterfaceChecks(self._wakeup).run(step))
            case {"effect": "await_window", "title": title}:
                yield from await_title(title, lambda: current_focus().title)
                conversation.focus = focus = current_focus()
                return {"texts": [focus.window_id, focus.application]}
            case _:
                yield from conversation.focus.confirm()
                return (yield from self._in_the_window(effect, conversation, loan))
        return {}

    def _in_the_window(self, effect: Message, conversation: EngineConversation, loan: Loan) -> Steps[Message]:
        focus, keyboard = conversation.focus, Keyboard(conversation.focus, loan)
        match effect:
            case {"effect": "document"}:
                return {"document": self._accessibility.read(focus, keyboard, effect.get("reach", "near"))}
            case {"effect": "apply"}:
                hands = TalonHands(keyboard, is_cancelled=lambda: bool(conversation.result))
                return (yield from self._accessibility.documents.apply(effect, hands))
            case {"effect": "read", "source": source} if source in selection.SOURCES:
                if (field := self._accessibility.field(focus)) and field.secret:
                    raise Refusal("This is a password field, which is never read.")
                return (yield from _read(keyboard, source))
            case {"effect": "read", "source": "page"}:
                return (yield from self._accessibility.page(focus))
            case {"effect": "press", "key": key}:
                press(key)
            case {"effect": "read", "source": "cursorless", "name": handle}:
                return {"text": self.targets.read(handle)}
            case {"effect": "paste", "how": "cursorless"}:
                self.targets.insert(effect)
            case {"effect": "paste", "how": "dictation", "text": text}:
                yield from _replace_dictation(keyboard, text, effect.get("expect"))
            case {"effect": "paste", "text": text}:
                self._guard_terminal(focus, keyboard, text)
                return (yield from _paste(keyboard, effect))
            case {"effect": "select_back", "text": text, "skip": skip, "selects": selects}:
                return (yield from selection.select_back(keyboard, text, skip, selects))
            case {"effect": "deselect"}:
                keyboard.move("selection_end")
            case _:
                asked = effect.get("source") or effect.get("name") or effect["effect"]
                raise Refusal(f"The Talon plugin cannot do '{asked}'. Run `model install talon` again.")
        return {}

    def _guard_terminal(self, focus: Focus, keyboard: Keyboard, text: str) -> None:
        """The engine itself asks before several lines go into a program that is only a terminal."""
        program = kind_of(focus.application)
        if {"\r", "\n"}.intersection(text) and (focus.kind != "terminal" or program == "workbench"):
            field = self._accessibility.field(focus)
            is_terminal = focus.has_terminal_tag or (field.is_terminal if field else None)
            refuse_lines_in_terminal(focus.kind, focus.application, is_terminal, keyboard)


class Voice:
    """Reads aloud with sight-free-talon's `user.tts`, or else with the system's synthesiser."""

    def __init__(self) -> None:
        self._stopped = threading.Event()

    def speak(self, text: str) -> None:
        self._stopped.set()
        try:
            actions.user.tts(text)
        except MISSING:
            self._stopped = threading.Event()
            _thread.start_new_thread(_speak_until, (synthesiser(), text, self._stopped))

    def stop(self) -> None:
        self._stopped.set()
        with suppress(*MISSING):
            actions.user.cancel_current_speaker()


def _speak_until(command: list[str], text: str, stopped: threading.Event) -> None:
    with tempfile.TemporaryFile() as words:
        words.write(text.encode(errors="replace"))
        words.seek(0)
        speaker = subprocess.Popen(command, stdin=words, creationflags=NO_WINDOW)
        while speaker.poll() is None:
            if stopped.wait(POLL_SECONDS):
                speaker.kill()
                speaker.wait()
                # spd-say is only the client of a server, which would speak on.
                if command[0].endswith("spd-say"):
                    subprocess.run([command[0], "--cancel"])


def _read(keyboard: Keyboard, source: str) -> Steps[Message]:
    reply: Message = yield from selection.read(keyboard, source)
    return reply | keyboard.formatting() if source == "selection" and reply["text"] else reply


def _paste(keyboard: Keyboard, effect: Message) -> Steps[Message]:
    # Emacs yanks beside the region. It also copies a stale one, so only the text of an edit may go.
    keyboard.paste_replaces = not (keyboard.kind == "emacs" and effect.get("revises"))
    if effect["how"] == "snip" and keyboard.kind != "terminal" and effect["text"]:
        if pasting.checked_selection(keyboard, effect.get("expect")) and not keyboard.paste_replaces:
            keyboard.move("delete")
        _call_add_on("insert_snippet", effect["text"], "Snippets need a newer talonhub/community.")
        return {}
    how = "replace" if effect["how"] == "snip" else effect["how"]
    return (yield from pasting.paste(keyboard, effect | {"how": how}))


def _replace_dictation(keyboard: Keyboard, text: str, expect: str | None) -> Steps[None]:
    phrase = actions.user.get_last_phrase()
    if not phrase or (expect is not None and not same_text(phrase, expect)):
        raise Refusal("The last dictated phrase has changed.")
    yield from selection.select_back(keyboard, phrase)
    # Community's history must follow the document, or "scratch that" would delete other text.
    if text:
        if keyboard.kind == "emacs":
            keyboard.move("delete")
        keyboard.paste(text)
        with suppress(*MISSING):
            actions.user.add_phrase_to_history(text)
    else:
        keyboard.move("selection_end")
        actions.user.clear_last_phrase()


def _call_add_on(name: str, text: str, if_missing: str) -> None:
    try:
        getattr(actions.user, name)(text)
    except MISSING as error:
        raise Refusal(if_missing) from error
