"""Commands that act on the document, with no model call."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from talon_model.base.errors import HostError, UserError
from talon_model.base.shortening import preview
from talon_model.engine.call import Call, Step, handles, say
from talon_model.engine.commands import everyday
from talon_model.engine.effects import Control
from talon_model.engine.report import Outcome
from talon_model.engine.run import popup
from talon_model.engine.run.destinations import deliver
from talon_model.engine.run.popup import HeldAnswer
from talon_model.engine.run.target import Target
from talon_model.grammar.command import Command
from talon_model.pipeline.document import Excerpt
from talon_model.pipeline.recipe import IN_FIELD
from talon_model.pipeline.run import Output
from talon_model.views.answer_panel import AnswerView
from talon_model.views.panel import Panel

_NO_DOCUMENT = "A terminal has no document to select in. Use `--desktop`, or `model pass response`."


@handles("undo")
def undo(call: Call, command: Command) -> Outcome:
    with call.editor.turn():
        if (edit := call.engine.undo.last) is None:
            raise UserError("There is nothing to undo.")
        if call.opening.in_terminal and not call.editor.is_elsewhere(edit.window):
            call.engine.undo.move(edit)
            raise UserError(
                "Text in a terminal cannot be taken back from here, nor can a command that has run. "
                "If it is still at the prompt, Control U clears the line in most shells."
            )
        try:
            call.engine.undo.move(edit, undone=call.editor.revise(edit, edit.everything))
        except HostError as error:
            if call.editor.has_field_of(edit):  # or it can still be undone there
                call.engine.undo.move(edit)
            if not edit.original:
                raise UserError(f"Nothing was deleted, and that paste replaced no text. {error}") from error
            call.result.answer = edit.original
            reason = f"The document has moved on, so here is the original. {error}"
            return popup.hold(call, Output(edit.original), AnswerView(reason))
    if (review := call.screen.subject(HeldAnswer)) and review.edit:
        call.screen.close(review)
    if call.opening.has_editor:
        return Outcome("Restored the original.", pasted=edit.original)
    message = "A terminal can only print the original again. What was already printed or saved is unchanged."
    return Outcome(message, pasted=edit.original)


@handles("redo")
def redo(call: Call, command: Command) -> Outcome:
    with call.editor.turn():
        if not call.engine.undo.edits.undone:
            raise UserError("There is nothing to redo.")
        edit, rejected = call.engine.undo.edits.undone[-1]
        call.engine.undo.move(edit, done=call.editor.revise(edit, rejected))
    return Outcome("Made the edit again.", pasted=edit.text_without(rejected))


@handles("take_response")
def take_response(call: Call, command: Command) -> Outcome:
    if not call.opening.has_editor:
        raise UserError(_NO_DOCUMENT)
    if (edit := call.engine.undo.last) is None:
        raise UserError("Nothing has been pasted yet, so there is nothing to select.")
    if call.editor.is_elsewhere(edit.window):
        raise UserError("That was pasted into another window.")
    call.editor.select(call.editor.excerpt_of(edit))
    return Outcome()


@handles("select_words")
def select_words(call: Call, command: Command) -> Outcome:
    if not call.opening.has_editor:
        raise UserError(_NO_DOCUMENT)
    if (unit := command.text.lower().strip(".").replace("everything", "all")) in IN_FIELD:
        if not (excerpt := call.editor.read(unit)).selected:
            call.editor.select(excerpt)
        call.editor.undo.left_selected = None  # it was asked for
        return Outcome()
    if not (matches := call.editor.find(command.text)):
        reading = everyday.read(call, f"select {command.text}")
        if reading.intent == "command" and reading.sure and " select " not in reading.say:
            return say(call, reading.say)
        raise UserError(f"'{preview(command.text)}' is not near the caret. Move closer, or say other words.")
    return _pick(call, "Select which?", matches, [partial(_select, excerpt=each) for each in matches])


@handles("replace_words")
def replace_words(call: Call, command: Command) -> Outcome:
    text, target = command.text, call.editor.target("paste", changes_document=False)
    for split in reversed([*re.finditer(r",? with ", text, re.IGNORECASE)]):  # either side may hold the word
        if matches := call.editor.find(text[: split.start()]):
            targets = [replace(target, excerpt=each) for each in matches]
            choices = [partial(_replace, new=text[split.end() :], target=each) for each in targets]
            return _pick(call, "Replace which?", matches, choices)
    prefix = command.parts[0].words
    return popup.offer(call, [f"{prefix} please replace {text}"], "Those words are not near the caret.")


@handles("type")
def type_text(call: Call, command: Command) -> Outcome:
    return deliver(call, Output(command.text), call.editor.target("paste"))


@handles("sleep", "wake", "stop_speaking", "return", "scroll_down", "scroll_up")
@handles("select_all", "select_line", "select_paragraph")
def control(call: Call, command: Command) -> Outcome:
    call.host.ask(Control(command.name))
    return Outcome()


def _pick(call: Call, title: str, matches: list[Excerpt], choices: Sequence[Step]) -> Outcome:
    if len(choices) == 1:
        return choices[0](call)
    panel = Panel(title, (), buttons=("choose one", "close panel"))
    return popup.choice(
        call, panel, [(each.in_context(), step) for each, step in zip(matches, choices, strict=True)]
    )


def _select(call: Call, excerpt: Excerpt) -> Outcome:
    call.editor.select(excerpt)
    return Outcome()


def _replace(call: Call, new: str, target: Target) -> Outcome:
    old = target.excerpt.text if target.excerpt else ""
    # A recogniser ends every phrase with a stop, and does not know where a sentence begins.
    new = new.removesuffix(".") if new.count(".") == 1 and not old.endswith(".") else new
    starts_sentence = (
        old[:1].isupper() and target.excerpt and re.search(r"(^|[\0\n]|[.!?] )\s*$", target.excerpt.before)
    )
    return deliver(call, Output(new[:1].upper() + new[1:] if starts_sentence else new), target)
