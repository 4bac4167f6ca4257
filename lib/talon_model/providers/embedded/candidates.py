"""The small changes that might mend a sentence. Nearly all are wrong, and the score tells which are not."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from talon_model.language.lexicon import are_forms, is_english, is_ordinary, is_verb, near_words, slips
from talon_model.language.sounds import homophones, sound_of
from talon_model.language.text import word_spans
from talon_model.language.words import GRAMMAR_WORDS, NEGATIONS, class_of
from talon_model.pipeline.changes.change import Change
from talon_model.pipeline.prompt.sentences import is_known

_EASILY_DROPPED = ("a", "an", "the", "to", "of", "is", "are", "be")
_WEAK_PREPOSITIONS = {"in", "on", "at", "to", "for", "of"}  # which grammar chooses more than meaning does
_COUNTING = re.compile("an?|each|every|another|this|these|those|both|all|most|many|much|more|several|few")
_SPELLINGS = 4  # that are tried for a word


class CandidateMend(NamedTuple):
    kind: str
    change: Change


def candidates(text: str, expected_at: Callable[[int], list[str]]) -> Iterator[CandidateMend]:
    """`expected_at` gives the words that the screen would have written at a place."""
    spans = word_spans(text)
    for index, (start, end) in enumerate(spans):
        next_start, next_end = spans[index + 1] if index + 1 < len(spans) else (len(text), len(text))
        word, gap, following = text[start:end], text[end:next_start], text[next_start:next_end]
        before = [text[a:b].lower() for a, b in spans[max(0, index - 3) : index]]
        for kind, new in _other_words(word, expected_at(start), is_first=index == 0):
            if not (kind == "form" and _changes_how_many(word.lower(), new.lower(), before)):
                yield CandidateMend(kind, Change(start, word, new))
        for kind, new in _other_joins(word, gap, following):
            yield CandidateMend(kind, Change(start, text[start:next_end], new))


def _other_words(word: str, expected: list[str], is_first: bool) -> Iterator[tuple[str, str]]:
    lower = word.lower()
    if not is_first:
        yield from (("missing word", f"{each} {word}") for each in expected if each in _EASILY_DROPPED)
    if word[1:] != lower[1:]:
        return  # an abbreviation or a brand
    if word == lower:
        is_needed = is_first or _is_i(word) or class_of(word) in ("day", "month") or not is_ordinary(word)
        yield "needed capital" if is_needed else "capital", _capitalised(word)
    elif not is_first:
        yield "no capital", lower
    others = [*_with_apostrophe(lower)]
    if is_known(lower):
        others += _exchanges(lower, expected)
    elif lower.isalpha() and (word == lower or is_first):
        others += _respellings(lower)
    for kind, other in others:
        yield kind, _capitalised(other) if word != lower or _is_i(other) else other


def _with_apostrophe(word: str) -> Iterator[tuple[str, str]]:
    if word.isalpha() and word.endswith("s") and word not in GRAMMAR_WORDS and is_known(word[:-1]):
        yield from (("possessive", f"{word[:-1]}'s"), ("possessive", f"{word}'"))
    for cut in range(max(1, len(word) - 2), len(word)):
        contraction = f"{word[:cut]}'{word[cut:]}"
        if is_english(contraction) and (word[cut:] != "s" or word[:cut] in (*GRAMMAR_WORDS, "let")):
            yield "same sound" if is_known(word) else "spelling", contraction


def _exchanges(word: str, expected: list[str]) -> Iterator[tuple[str, str]]:
    # A contraction is two tokens, so the screen expects only its first part.
    contractions = (each + ending for each in expected for ending in ("'t", "'re"))
    forms = (word + "s", word + "ed", word + "d", word[:-1], word.replace("'", ""))
    for other in dict.fromkeys(["a", "an", *expected, *contractions, *forms, *sorted(homophones(word))]):
        if other != word and is_english(other) and (kind := _kind_of_exchange(word, other)):
            yield kind, other


def _kind_of_exchange(old: str, new: str) -> str:
    """Empty for a change of meaning or of wording."""
    if {old, new} == {"a", "an"}:
        return "article"
    if min(len(old), len(new)) == 1:
        return ""
    if new in homophones(old) or new == old.replace("'", ""):
        return "same sound"
    if old.endswith("n't") and new.endswith("n't"):
        return "form" if are_forms(old[:-3], new[:-3]) else ""
    if any(word in NEGATIONS or word.endswith("n't") for word in (old, new)):
        return ""
    if are_forms(old, new):
        return "form"
    if class_of(old) and class_of(old) == class_of(new):
        return "preposition" if {old, new} <= _WEAK_PREPOSITIONS else ""
    # The `h` of a helping verb is not heard, so `could have` becomes `could of`.
    if sound_of(old) == sound_of(new.removeprefix("h") if class_of(new) == "verb" else new):
        return "same sound" if "'" in old + new or new == "have" else "near sound"
    return "near spelling" if slips(old, new) == 1 else ""


def _respellings(word: str) -> Iterator[tuple[str, str]]:
    for other in near_words(word)[:_SPELLINGS]:
        # The dictionary is American.
        yield "spelling", other.replace("iz", "is") if "is" in word and "z" not in word else other
    for cut in range(1, len(word) - 1):
        if is_english(word[:cut]) and is_english(word[cut:]):
            yield "split", f"{word[:cut]} {word[cut:]}"


def _other_joins(word: str, gap: str, following: str) -> Iterator[tuple[str, str]]:
    if not (gap or following):
        yield from (("end mark", word + mark) for mark in ".?")
    elif following and gap == ", ":
        yield "no comma", f"{word} {following}"
        yield "full stop", f"{word}. {_capitalised(following)}"
    elif following and gap == " ":
        yield "comma", f"{word}, {following}"
        yield "hyphen", f"{word}-{following}"
        if is_english((word + following).lower()) and following not in NEGATIONS:
            yield "join", word + following
        if word.lower() == following:
            yield "doubled word", word


def _changes_how_many(old: str, new: str, before: list[str]) -> bool:
    """Whether a noun is one or several is the writer's meaning, unless a word before it has already said."""
    is_number = new in (old + "s", old + "es") or old in (new + "s", new + "es")
    is_said = any(_COUNTING.fullmatch(word) or class_of(word) == "number" for word in before)
    return is_number and not is_said and not is_verb(min(old, new))


def _is_i(word: str) -> bool:
    return word.partition("'")[0] == "i"


def _capitalised(word: str) -> str:
    return word[0].upper() + word[1:]
