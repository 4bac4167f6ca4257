"""Words that match no rule: an answer to the open panel, a request in everyday words, or nothing."""

import re
import time
from dataclasses import replace
from functools import partial

from talon_model.base.messages import preview
from talon_model.clarify.verdict import split_clarify_token
from talon_model.editing.reading import read_edit
from talon_model.engine.call import Call, carry_out, handles, say
from talon_model.engine.commands import editing
from talon_model.engine.effects import Read
from talon_model.engine.report import Outcome
from talon_model.engine.run import intake, popup
from talon_model.engine.run.placement import is_in_hand, place
from talon_model.engine.run.popup import HeldAnswer, Menu
from talon_model.engine.run.sources import FRESH_SECONDS
from talon_model.grammar.automaton import TYPO, near_phrases
from talon_model.grammar.command import Command
from talon_model.grammar.rules import PREFIX
from talon_model.intent.panel_answers import read_panel_answer
from talon_model.intent.reader import IntentReader, Reading, has_unknown_word
from talon_model.intent.requests import as_read, with_range
from talon_model.language.text import words_of
from talon_model.pipeline.phrasing import recipe_from
from talon_model.pipeline.recipe import SELECTION, Recipe
from talon_model.pipeline.run import Attempt, Material, Run
from talon_model.pipeline.sources import require_text


def command_in(call: Call, words: str) -> Command | None:
    require_text(words)
    grammar, tags = call.vocabulary.grammar, call.live_tags
    command = grammar.read(words, tags)
    if command and command.name == "everyday" and split_clarify_token(words)[1]:
        return grammar.match(f"please {words.removeprefix(f'{grammar.prefix} ')}")
    # A closed panel's phrase, such as "go back", may be an everyday answer to the open one.
    if command and not call.is_live(command) and (phrase := _panel_phrase(call, command.said)):
        return grammar.read(phrase, tags)
    return command


# The rules for the commonest verbs are there for the help, and for Talon.
@handles("everyday", "delete_words", "replace_words", "insert_words", "select_words", prepares=True)
@handles("go_to_words", "read_words", "press_key", prepares=True)
def everyday(call: Call, command: Command) -> Outcome:
    words, call.result.intent = command.said, None
    edit = read_edit(words)
    if not editing.may_mean_answer(call, edit) and (answered := answer_panel(call, words)):
        return answered
    if outcome := editing.exact(call, edit):
        return outcome
    recipe = recipe_from(call.vocabulary.grammar.match_dictated(command), call.vocabulary)
    if recipe.sources == (SELECTION,):
        recipe = replace(recipe, sources=()).asking(f"{recipe.text} this")
    recipe, reading = with_range(recipe, words, partial(read, call))
    if reading.intent == "none" or _is_mistyped(call, command):
        call.result.heard = None
        return not_understood(call, words)
    if reading.request_word == "ask" and _names_selected_thing(call, words):
        reading = replace(reading, about_text=True)
    if reading.intent != "command":
        recipe = as_read(replace(recipe, request=reading.request_word), reading)
        if reading.command and reading.command.name == "run":  # the words plainly mean a built-in prompt
            recipe = recipe.changed_by(recipe_from(reading.command, call.vocabulary))
        return run(call, recipe, reading)
    call.result.intent, call.result.say = "command", _phrase(call, reading, command)
    if call.opening.dry_run:
        return Outcome(f"Dry run: that stands for `{call.result.say}`.", informs=True)
    if reading.sure and reading.command:
        return carry_out(call, reading.command)
    phrases = (_phrase(call, each, command) for each in (reading, reading.alternative) if each)
    return popup.offer(call, list(dict.fromkeys(phrases)))


@handles("panel_answer", prepares=True)
def panel_answer(call: Call, command: Command) -> Outcome:
    """Words that came with no `model`, and so may be only talk."""
    return answer_panel(call, command.value("modelPanelAnswer")) or Outcome("", "not_understood")


def answer_panel(call: Call, words: str) -> Outcome | None:
    return say(call, phrase) if (phrase := _panel_phrase(call, words)) else None


def _panel_phrase(call: Call, words: str) -> str | None:
    """None if the words are no answer to an open panel."""
    for layer in call.screen.layers():
        labels = (layer.labels or [""] * len(layer.choices)) if isinstance(layer, Menu) else []
        if phrase := read_panel_answer(words, labels, [*layer.panel.buttons, *layer.page_turns]):
            call.result.say = phrase
            return phrase
    return None


def read(call: Call, words: str, quickly: bool = False) -> Reading:
    """A quick reading needs no embedding model, so it can delay no exact phrase."""
    if not quickly:
        call.engine.notes.prepare_embedding()
    reader = IntentReader(None if quickly else call.engine.notes.embed)
    return reader.read(words, has_selection=call.opening.selection != "", after_answer=bool(_fresh(call)))


def run(call: Call, recipe: Recipe, reading: Reading, needs_text: bool = True) -> Outcome:
    """An edit that names no text may be one of the answer just given, whose place it then takes."""
    is_edit, vetted = reading.intent == "edit", bool(recipe.prompt)
    may_refine = is_edit and (reading.refines or recipe.in_thread) and not (recipe.sources or recipe.range)
    if may_refine and (last := _fresh(call)):
        earlier = last.attempt.recipe
        if not call.editor.document:
            call.await_phrase_end()  # it takes keys to see what is in hand
        if is_in_hand(call, last):
            recipe = replace(recipe, intent="edit" if recipe.request else None, is_unsure=False)
            recipe = replace(recipe, range=None if earlier.reads_page else earlier.range)
            attempt = Attempt(recipe, Material(_as_it_stands(call, last)), vetted)
            return intake.submit(call, attempt, place(call, attempt, last))
        if call.last_was_reviewed and not call.editor.read(SELECTION).text:
            recipe = replace(recipe, range=earlier.range, sources=earlier.sources)
    return intake.start(call, recipe, vetted, needs_text=needs_text and is_edit)


def not_understood(call: Call, words: str) -> Outcome:
    grammar = call.vocabulary.grammar
    nearest = ", ".join(f"`{phrase}`" for phrase in near_phrases(grammar, words, call.live_tags))
    hint = f"Nearest phrases: {nearest}. " if nearest else ""
    way_out = f"If it is a request, say `{grammar.prefix} please` before it."
    message = f"Not understood: '{preview(words)}'. {hint}{way_out} `{grammar.prefix} help` has examples."
    # What a microphone hears is mostly talk in the room, which its indicator shows.
    return Outcome(message, "not_understood", in_panel=call.opening.host == "listen")


def _is_mistyped(call: Call, command: Command) -> bool:
    """`fix gramar` would run as a loose request, without the check that `fix grammar` has."""
    grammar = call.vocabulary.grammar
    return has_unknown_word(command.said) and bool(near_phrases(grammar, command.heard, call.live_tags, TYPO))


def _names_selected_thing(call: Call, question: str) -> bool:
    """ "When is the engineer coming" is about a selected letter that speaks of an engineer."""
    things = re.findall(r"\bthe (\w+)", question.lower())
    if not things or (call.opening.has_editor and not call.editor.document):
        return False  # it would take keys to see the selection
    if document := call.editor.document:
        selected = "" if document.secret else document.text[document.start : document.end]
    else:
        selected = call.opening.selection or call.host.ask(Read(SELECTION, patient=False)).text
    return not set(words_of(selected)).isdisjoint(things)


def _fresh(call: Call) -> Run | None:
    last = call.runs.last
    is_fresh = last.run and last.run is last.answered and time.time() - last.run.started < FRESH_SECONDS
    return last.run if is_fresh else None


def _as_it_stands(call: Call, last: Run) -> str:
    """The answer, without the changes that were rejected and the versions that were not chosen."""
    held, edit = call.screen.subject(HeldAnswer), call.editor.edit_of(last)
    if held and held.output.run is last and held.view.rejected and not held.edit:
        return held.accepted_text.strip()
    if edit and (edit.rejected or last.attempt.recipe.alternatives):
        return call.editor.excerpt_of(edit).words.strip()
    return last.answer


def _phrase(call: Call, reading: Reading, command: Command) -> str:
    """What the user can say for that reading of their words."""
    grammar = call.vocabulary.grammar
    if reading.say.startswith(f"{PREFIX} "):
        return grammar.prefix + reading.say.removeprefix(PREFIX)
    return reading.say or " ".join([*command.opening, reading.request_word, command.said])
