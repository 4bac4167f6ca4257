"""No phrase has two meanings, and the `Say:` phrase reproduces its recipe."""

import random
from dataclasses import replace

from talon_model.grammar.automaton import Automaton
from talon_model.grammar.grammar import Grammar, rank, tokenize
from talon_model.grammar.vocabulary import AXES, PERSONA, built_in_vocabulary
from talon_model.pipeline.phrasing import phrase_for, recipe_from
from talon_model.pipeline.recipe import Recipe

VOCABULARY = built_in_vocabulary()
GRAMMAR = VOCABULARY.grammar
# These two panels share some names, and are never open together.
PATTERNS, PRESETS = "user.model_pattern_window_open", "user.model_prompt_pattern_window_open"
SAME_HANDLER = {"run_source_first": "run", "request_source_first": "request"}


def a_phrase_for_every_state(grammar, tags):
    """Phrases that end in the same state have the same parses, so this search is complete."""
    automaton = Automaton(grammar, tags)
    phrases = {automaton.start: ()}
    queue = [automaton.start]
    for state in queue:
        for word, after in automaton.next_words(state).items():
            if automaton.accepts(after):
                yield " ".join((*phrases[state], word))
            if after not in phrases:
                phrases[after] = (*phrases[state], word)
                queue.append(after)


def collisions(grammar, closed):
    tags = frozenset(rule.tag for rule in grammar.book.rules.values()) - {"user.model_dictation_open", closed}
    rules = grammar.live_rules(tags)
    for phrase in a_phrase_for_every_state(grammar, tags):
        readings = list(grammar.readings(rules, tokenize(phrase)))
        best = [reading for reading in readings if rank(reading) == min(map(rank, readings))]
        names = {SAME_HANDLER.get(reading.name, reading.name) for reading in best}
        slots = {frozenset((part.step.name, part.value) for part in reading.slots) for reading in best}
        if len(names) > 1 or len(slots) > 1:
            yield phrase


def test_no_phrase_has_two_meanings():
    assert list(collisions(GRAMMAR, PATTERNS)) == list(collisions(GRAMMAR, PRESETS)) == []


def test_the_search_finds_a_planted_collision():
    lists = {**VOCABULARY.lists, "staticPrompt": {**VOCABULARY.lists["staticPrompt"], "wasinawa": "wasinawa"}}
    assert "model wasinawa" in collisions(Grammar(lists), PRESETS)


def test_every_word_has_a_meaning():
    lists = VOCABULARY.lists
    assert VOCABULARY.problems == ()
    assert set(lists["staticPrompt"].values()) == set(VOCABULARY.prompts)
    assert set(lists["modelPattern"].values()) == set(VOCABULARY.patterns)
    assert set(lists["modelPreset"].values()) == set(VOCABULARY.presets)
    for name, list_name in (AXES | PERSONA).items():
        assert set(lists[list_name].values()) == set(VOCABULARY.guidance[name])
    recipes = [pattern.recipe for pattern in VOCABULARY.patterns.values()]
    recipes += [f"infer {axes}" for axes in VOCABULARY.presets.values()]
    recipes += [f"infer {prompt.axes}" for prompt in VOCABULARY.prompts.values()]
    assert [words for words in recipes if not GRAMMAR.match(words)] == []


def test_say_reproduces_any_recipe():
    chance = random.Random(4)

    def some(list_name, likelihood=0.3):
        return chance.choice([*VOCABULARY.lists[list_name].values()]) if chance.random() < likelihood else ""

    recipes = [Recipe("describe", axes=(("style", "code"),)), Recipe("shell")]
    for _ in range(400):
        text = chance.choice(["", "", "be brief", "look at this", "move it to clip"])
        recipes.append(
            Recipe(
                prompt=some("staticPrompt", 0.2 if text else 1),
                request="please" if text else "",
                text=text,
                axes=tuple((axis, word) for axis, name in AXES.items() if (word := some(name))),
                sources=tuple(filter(None, [some("modelSource"), some("modelSource", 0.1)])),
                reference=some("modelSource", 0.1),
                destination=some("modelDestination"),
                model=chance.choice(["", "gpt-4o"]),
                in_thread=chance.random() < 0.2,
            )
        )
    for recipe in recipes:
        read = recipe_from(GRAMMAR.match(phrase_for(recipe, GRAMMAR)), VOCABULARY)
        assert recipe.asking(recipe.text) in (read, replace(read, sources=())), phrase_for(recipe, GRAMMAR)
