"""Words that match no rule: an answer to the open panel, a request in everyday words, or nothing."""

import time
from dataclasses import replace
from functools import partial

from talon_model.base.messages import preview
from talon_model.engine.call import Call, carry_out, handles, say
from talon_model.engine.commands import editing
from talon_model.engine.report import Outcome
from talon_model.engine.run import intake, popup
from talon_model.engine.run.placement import is_in_hand, place
from talon_model.engine.run.popup import HeldAnswer, Menu
from talon_model.engine.run.sources import FRESH_SECONDS
from talon_model.grammar.automaton import TYPO, near_phrases
from talon_model.grammar.command import Command
from talon_model.grammar.rules import PREFIX
from talon_model.intent.panel_answers import read_panel_answer
from talon_model.intent.reader import Reading, has_unknown_word
from talon_model.intent.requests import read_with_range, request_from
from talon_model.pipeline.recipe import SELECTION, Recipe
from talon_model.pipeline.run import Attempt, Material, Run


@handles("everyday", prepares=True)
def everyday(call: Call, command: Command) -> Outcome:
    grammar, words = call.vocabulary.grammar, command.text
    if not editing.passes_over_answer(call, words) and (answered := answer_panel(call, words)):
        return answered
    # A phrase of a panel that is closed, or of another mode, is no request for a model.
    out_of_place = grammar.match(words, grammar.book.panel_tags)
    is_exact_edit = out_of_place and out_of_place.name.startswith("select_")  # and so it works anywhere
    is_tagged = out_of_place and grammar.book.rules[out_of_place.name].tag
    if out_of_place and is_tagged and not (out_of_place.text or is_exact_edit):
        return _where_live(call, out_of_place)
    if outcome := editing.exact(call, words):
        return outcome
    reading = read(call, words)
    if reading.intent == "none" or _is_mistyped(call, command):
        call.result.heard = None
        return not_understood(call, words)
    if reading.intent != "command":
        return run(call, request_from(grammar.match_dictated(command), reading, call.vocabulary), reading)
    call.result.intent, call.result.say = "command", _phrase(call, reading, command)
    if call.opening.dry_run:
        return Outcome(f"Dry run: that stands for `{call.result.say}`.", informs=True)
    if reading.sure and reading.command:
        return _where_live(call, reading.command)
    phrases = (_phrase(call, each, command) for each in (reading, reading.alternative) if each)
    return popup.offer(call, list(dict.fromkeys(phrases)))


@handles("panel_answer")
def panel_answer(call: Call, command: Command) -> Outcome:
    """Words that came with no `model`, and so may be only talk."""
    return answer_panel(call, command.heard) or Outcome("", "not_understood")


def answer_panel(call: Call, words: str) -> Outcome | None:
    """None if the words are no answer to an open panel."""
    for layer in call.screen.layers():
        buttons = [*layer.panel.buttons, *layer.page_turns]
        labels = (layer.labels or [""] * len(layer.choices)) if isinstance(layer, Menu) else []
        if phrase := read_panel_answer(words, labels, buttons):
            call.result.say = phrase
            return say(call, phrase)
    return None


def read(call: Call, words: str, quickly: bool = False) -> Reading:
    reader = call.engine.readers.quick if quickly else call.engine.readers.best()
    has_selection, after_answer = call.opening.selection != "", bool(_fresh(call))
    return read_with_range(
        words, partial(reader.read, has_selection=has_selection, after_answer=after_answer)
    )


def run(call: Call, recipe: Recipe, reading: Reading, needs_text: bool = True) -> Outcome:
    """An edit that names no text may be one of the answer just given, whose place it then takes."""
    is_edit, vetted = reading.intent == "edit", bool(recipe.prompt)
    may_refine = is_edit and (reading.refines or recipe.in_thread) and not (recipe.sources or recipe.range)
    last = _fresh(call) if may_refine else None
    if last and not call.editor.document:
        call.await_phrase_end()  # it takes keys to see what is in hand
    if last and is_in_hand(call, last):
        recipe = replace(recipe, intent="edit" if recipe.request else None, is_unsure=False)
        if not last.attempt.recipe.reads_page:
            recipe = replace(recipe, range=last.attempt.recipe.range)
        attempt = Attempt(recipe, Material(_as_it_stands(call, last)), vetted)
        return intake.submit(call, attempt, place(call, attempt, last))
    if last and last.started == call.engine.reviews.review.run and not call.editor.read(SELECTION).text:
        # A long text's changes went in one by one, so the same part is read again.
        recipe = replace(recipe, range=last.attempt.recipe.range, sources=last.attempt.recipe.sources)
    return intake.start(call, recipe, vetted, needs_text=needs_text and is_edit)


def not_understood(call: Call, words: str) -> Outcome:
    grammar = call.vocabulary.grammar
    nearest = ", ".join(f"`{phrase}`" for phrase in near_phrases(grammar, words, call.live_tags))
    hint = f"Nearest phrases: {nearest}. " if nearest else ""
    way_out = (
        f"If it is a request, say `{grammar.prefix} please` before it. `{grammar.prefix} help` has examples."
    )
    # What a microphone hears is mostly talk in the room, which its indicator shows.
    is_shown = call.opening.host == "listen"
    return Outcome(
        f"Not understood: '{preview(words)}'. {hint}{way_out}", "not_understood", in_panel=is_shown
    )


def _where_live(call: Call, command: Command) -> Outcome:
    rule = call.vocabulary.grammar.book.rules[command.name]
    if rule.tag is None or rule.tag in call.live_tags:
        return carry_out(call, command)
    when = rule.section[0].lower() + rule.section[1:]
    return Outcome(f"'{command.heard}' works only {when}.", "not_understood")


def _is_mistyped(call: Call, command: Command) -> bool:
    """`fix gramar` would run as a loose request, without the check that `fix grammar` has."""
    grammar = call.vocabulary.grammar
    return has_unknown_word(command.text) and bool(near_phrases(grammar, command.heard, call.live_tags, TYPO))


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
    start = [part.words for part in command.parts[:-1]]
    return reading.say or " ".join([*start, reading.request_word, command.text])
