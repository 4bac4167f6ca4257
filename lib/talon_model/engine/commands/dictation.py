"""Dictation: putting tidied words at the caret, and taking them back or correcting them."""

from dataclasses import replace
from functools import partial

from talon_model.base.errors import UserError
from talon_model.dictation.fitting import fitted
from talon_model.dictation.punctuation import punctuated
from talon_model.dictation.spelling import alternatives, names_near, respelt, spelt
from talon_model.dictation.tidying import tidy
from talon_model.engine.call import Call, action, handles
from talon_model.engine.commands.editing import undo
from talon_model.engine.effects import Control
from talon_model.engine.report import Outcome
from talon_model.engine.run import popup
from talon_model.engine.run.destinations import deliver
from talon_model.engine.run.editor import Editor
from talon_model.engine.run.popup import Dilemma
from talon_model.engine.run.target import Target
from talon_model.engine.state.undo import UndoLog
from talon_model.grammar.command import Command
from talon_model.pipeline.document import Edit, Excerpt
from talon_model.pipeline.recipe import SELECTION
from talon_model.pipeline.run import Output
from talon_model.pipeline.sources import require_text
from talon_model.settings.user_files import UserFiles
from talon_model.views.panel import Line, Panel

_LONGEST_CORRECTION = 4  # words; more are a sentence that begins with "correct"


class Correction(Dilemma):
    """The subject of the panel that `spell` answers too."""

    def __init__(self, target: Target) -> None:
        self.target = target


@handles("start_dictating", "stop_dictating")
def switch_mode(call: Call, command: Command) -> Outcome:
    if call.opening.host != "listen":
        raise UserError(
            "Continuous dictation needs `model listen`. Here, say `model dictate` and your words."
        )
    call.host.ask(Control(command.name))
    return Outcome()


@handles("dictate")
def dictate_phrase(call: Call, command: Command) -> Outcome:
    return dictate(call, text=command.text)


@action("dictate")
def dictate(call: Call, text: str) -> Outcome:
    require_text(text)
    with call.editor.turn():
        call.editor.drop_whole_selection(always=True)
        target, names = call.editor.target("paste"), _names(call.editor, call.engine.files)
        before, after = _around(call.editor, target.excerpt)
        phrase = respelt(tidy(punctuated(text)), names)
        if not phrase:
            return Outcome()
        if phrase[0] in ",;:.!?" and before.endswith(".") and (last := _last_phrase(call.editor)):
            # The stop was the recogniser's, where the user paused before saying the mark.
            if document := call.editor.document:
                if document.start == document.end and call.editor.holds_caret(last.excerpt):
                    stop = Excerpt.of(document.text, document.start - 1, document.start, document.field)
                    target, before = replace(target, excerpt=stop), before[:-1]
            else:
                phrase = phrase.removeprefix(".").lstrip(" ")
        call.result.intent, call.result.answer = "write", fitted(phrase, before, after, names)
        return _as_dictation(
            deliver(call, Output(call.result.answer), target) if phrase else Outcome(), call.engine.undo, text
        )


@action("names")
def names(call: Call) -> Outcome:
    call.report.extra["names"] = _names(call.editor, call.engine.files)
    return Outcome()


@handles("scratch_that")
def scratch_that(call: Call, command: Command) -> Outcome:
    if _last_phrase(call.editor) is None:
        raise UserError("The last change here was not dictation. `model undo` takes back any other.")
    return undo(call, command)


@handles("as_spoken")
def as_spoken(call: Call, command: Command) -> Outcome:
    if (last := _last_phrase(call.editor)) is None:
        raise UserError("The last change here was not dictation, so there are no words to bring back.")
    text = last.excerpt.text
    raw = text[: len(text) - len(text.lstrip(" "))] + last.spoken.strip() + text[len(text.rstrip(" ")) :]
    target = call.editor.target("paste", changes_document=False)
    excerpt = call.editor.excerpt_of(last) if call.opening.has_editor else Excerpt(text)
    with call.editor.turn():
        return _as_dictation(
            deliver(call, Output(raw), replace(target, excerpt=excerpt)), call.editor.undo, last.spoken
        )


@handles("correct")
def correct(call: Call, command: Command) -> Outcome:
    if len(command.text.split()) > _LONGEST_CORRECTION or not (matches := call.editor.find(command.text)):
        return Outcome("Those words are not near the caret.", "not_understood", in_panel=True)
    target = replace(call.editor.target("paste", changes_document=False), excerpt=matches[0])
    others = alternatives(matches[0].text, _names(call.editor, call.engine.files))
    subject = Correction(target)
    entries = [(each, subject.once(partial(_put, word=each, target=target))) for each in others]
    header, footer = Line(matches[0].in_context(), "note"), Line("Or say `spell` and its letters.", "note")
    buttons, tags = ("choose one", "close panel"), ("user.model_correction_open",)
    panel = Panel("Correct", (), (header,), (footer,), buttons, tags)
    return replace(popup.menu(call, panel, entries, subject), status="waiting")


@handles("spell")
def spell(call: Call, command: Command) -> Outcome:
    correction = call.screen.require(Correction)
    if (word := spelt(command.text, call.vocabulary.lists["modelLetter"])) is None:
        raise UserError("Those are not letters. Say them one by one, as in `spell K A T E`.")
    call.screen.uncover(call.host, correction)
    old = correction.target.excerpt
    word = word[0].upper() + word[1:] if old and old.text[:1].isupper() else word
    return _put(call, word=word, target=correction.target)


@handles("add_word", "add_selected_word")
def add_word(call: Call, command: Command) -> Outcome:
    letters = (
        spelt(command.text, call.vocabulary.lists["modelLetter"]) if len(command.text.split()) > 2 else None
    )
    word = (
        letters[0].upper() + letters[1:]
        if letters
        else command.text.rstrip(".") or call.editor.read(SELECTION).words
    )
    return Outcome(f"'{call.engine.files.add_word(word)}' is in your dictionary.")


@handles("drop_word")
def drop_word(call: Call, command: Command) -> Outcome:
    call.engine.files.drop_word(command.text.rstrip("."))
    return Outcome(f"Dropped '{command.text}'.")


def _as_dictation(outcome: Outcome, log: UndoLog, spoken: str) -> Outcome:
    if outcome.pasted and (edit := log.last):
        log.move(edit, done=replace(edit, spoken=spoken))
    return outcome


def _put(call: Call, word: str, target: Target) -> Outcome:
    return deliver(call, Output(word), target)


def _names(editor: Editor, files: UserFiles) -> list[str]:
    near = names_near(editor.document.text, editor.document.start) if editor.document else []
    return list(dict.fromkeys([*reversed(files.dictionary()), *near]))


def _last_phrase(editor: Editor) -> Edit | None:
    last = editor.undo.last
    return last if last and last.spoken and not editor.is_elsewhere(last.window) else None


def _around(editor: Editor, excerpt: Excerpt | None) -> tuple[str, str]:
    """By keys the text cannot be read without moving the caret, so only our own last phrase is known."""
    if document := editor.document:
        return document.text[: document.start], document.text[document.end :]
    last = _last_phrase(editor) if editor.opening.has_editor and not (excerpt and excerpt.text) else None
    return last.excerpt.text if last else "", ""
