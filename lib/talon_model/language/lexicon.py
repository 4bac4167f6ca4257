"""Which words exist, how common they are, what they are forms of, and which language a text is in."""

import re
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA, Levenshtein, Prefix
from spellchecker import SpellChecker

from talon_model.language.sounds import homophones, sound_of
from talon_model.language.text import unaccented, words_of
from talon_model.language.words import GRAMMAR_WORDS, LANGUAGES, data_lines, listed

_PLAIN_ENDINGS = ("s", "es", "ed", "d", "ing", "er", "r", "est", "st", "ly", "ness", "ment", "al")
# An ending, and what stands in its place in the stem.
_ENDINGS = [
    *((ending, "") for ending in _PLAIN_ENDINGS),
    *((ending, "y") for ending in ("ies", "ied", "ier", "iest", "ily")),
    *(("ing", "e"), ("al", "e"), ("ly", "le"), ("ion", ""), ("ion", "e")),
]
_SHORTEST_STEM = 3
_VERB_SHARE = 0.004
_RARE, _COMMONER_THAN_NAMES, _EVERYDAY = 500, 20_000, 300_000  # uses in the dictionary's corpus
_SAMPLE = 400  # words that are enough to tell a text's language
_HESITATION = re.compile(r"\b(?:um|er),", re.IGNORECASE)  # without the comma, these are German words
_OWN_LETTERS = {"de": "äöüß", "es": "ñáíóú", "fr": "àâçèéêëîôùûœ"}


@cache
def _dictionary(language: str) -> tuple[str, Sequence[int], Sequence[int]]:
    """Its words in one text, their hashes in order, and their counts. A dict would take 24 MB."""
    counts = SpellChecker(language=language).word_frequency.dictionary
    hashed = sorted(counts, key=hash)
    return "\n".join(counts), array("q", map(hash, hashed)), array("q", map(counts.__getitem__, hashed))


@cache
def _irregular_stems() -> dict[str, set[str]]:
    stems = defaultdict(set)
    for line in data_lines("en-irregular.txt"):
        form, stem = line.split(" < ")
        stems[form].add(stem)
    return dict(stems)


@lru_cache(maxsize=5000)
def frequency(word: str, language: str = "en") -> int:
    """How often a lower-case word is used in the dictionary's corpus; 0 if it is no word."""
    _, hashes, counts = _dictionary(language)
    at = bisect_left(hashes, hash(word))
    return counts[at] if at < len(hashes) and hashes[at] == hash(word) else 0


def is_english(word: str) -> bool:
    return word in GRAMMAR_WORDS or frequency(word) > 0


def is_ordinary(word: str) -> bool:
    """Not just a name. The dictionary has no capitals, but a name has few forms: there is no `londoned`."""
    if word in GRAMMAR_WORDS or frequency(word) > _COMMONER_THAN_NAMES:
        return True
    endings = ("s", "es", "ed", "d", "ing", "ly", "ness")
    forms = (stem + ending for stem in stems_of(word) if frequency(stem) for ending in endings)
    return is_english(word) and any(frequency(form) > 100 for form in forms)


@cache
def _names() -> dict[str, bool]:
    """Each word that mostly has a capital, and whether it always has."""
    return {line.split()[0].lower(): " " not in line for line in data_lines("en-names.txt")}


def is_usually_a_name(word: str) -> bool:
    """As `mark` and `london` are."""
    return word in _names()


def is_only_a_name(word: str) -> bool:
    """As `london` is, but not `mark`."""
    return _names().get(word, False)


def is_adjective(word: str) -> bool:
    """To judge by its forms: it has an adverb, and hardly a plural."""
    adverbs = [f"{word[:-1]}ily"] if word.endswith("y") else [f"{word}ly", f"{word}ally"]
    has_adverb = any(map(frequency, adverbs))
    return word in listed("adjectives", "en") or (has_adverb and frequency(f"{word}s") < frequency(word) / 50)


def is_plain(word: str) -> bool:
    """One of the few hundred everyday words."""
    return word in GRAMMAR_WORDS or any(frequency(stem) > _EVERYDAY for stem in stems_of(word))


def is_rare(word: str) -> bool:
    return all(frequency(stem) < _RARE for stem in stems_of(word))


@lru_cache(maxsize=20_000)
def stems_of(word: str) -> frozenset[str]:
    """The word, and each that it may be a form of."""
    stems = {word.removesuffix(ending) + rest for ending, rest in _ENDINGS if word.endswith(ending)}
    stems |= {stem[:-1] for stem in stems if stem[-1:] == stem[-2:-1]}
    regular = (stem for stem in stems if len(stem) >= _SHORTEST_STEM or stem in ("go", "do"))
    return frozenset({word, *regular, *_irregular_stems().get(word, ())})


def are_forms(one: str, other: str) -> bool:
    return not stems_of(one).isdisjoint(stems_of(other))


@lru_cache(maxsize=2000)
def is_verb(word: str) -> bool:
    """Whether it is often one, to judge by its stem's forms: `showing` is common, and `numbering` is rare."""

    def ongoing(stem: str) -> int:
        return max(frequency(base + "ing") for base in (stem, stem.removesuffix("e"), stem + stem[-1:]))

    stems = {word, word.removesuffix("s"), word.removesuffix("es"), *_irregular_stems().get(word, ())}
    return any(ongoing(stem) > _VERB_SHARE * frequency(stem) > 0 for stem in stems if len(stem) > 1)


def slips(one: str, other: str) -> int:
    """Letters that are wrong, missing, extra or in each other's place."""
    return OSA.distance(unaccented(one), unaccented(other))


@lru_cache(maxsize=20_000)
def are_near(one: str, other: str) -> bool:
    """Whether one word could have been written for the other, by ear, by hand or with the wrong ending."""
    shorter, longer = sorted((len(one), len(other)))
    if one[0] == other[0]:
        most_slips = max(2 if shorter > 3 else 1, (longer + 1) // 3)
        most_sounds = 1 if shorter > 4 else 0
    else:
        most_slips, most_sounds = 2 if longer > 5 else 1, 0
    return (
        slips(one, other) <= most_slips
        or sorted(one) == sorted(other)
        or Prefix.similarity(one, other) >= max(4, 0.7 * shorter)
        or are_forms(one, other)
        or slips(sound_of(one), sound_of(other)) <= most_sounds
    )


def near_words(word: str) -> list[str]:
    """The English words that a misspelling may stand for, the likeliest first."""
    most, words = 2 if len(word) < 8 else 3, _dictionary("en")[0].split("\n")
    near = process.extract(word, words, scorer=OSA.distance, score_cutoff=most, limit=None)
    costs = {other: distance + (sound_of(other) != sound_of(word)) for other, distance, _ in near}
    return sorted(costs, key=lambda other: -frequency(other) / 30 ** costs[other])


def sound_alikes(word: str) -> list[str]:
    """The English words that a recogniser may have taken for it, the likeliest first."""
    words = _dictionary("en")[0].split("\n")
    near = process.extract(word, words, scorer=Levenshtein.distance, score_cutoff=3, limit=None)
    likelihoods = {
        other: frequency(other) / 8**distance
        for other, distance, _ in near
        if distance and sound_of(other) == sound_of(word)
    }
    same = sorted(homophones(word), key=lambda other: (-frequency(other), other))
    return list(dict.fromkeys([*same, *sorted(likelihoods, key=lambda other: -likelihoods[other])]))


def in_english(words: Sequence[str]) -> bool:
    """Whether the dictionary has most of these lower-case words. Short words count for less."""
    sample = [word for word in words[:_SAMPLE] if word.isalpha()]
    known = sum(min(len(word), 5) for word in sample if is_english(word))
    return known >= 0.65 * sum(min(len(word), 5) for word in sample)


@cache
def _common_words(language: str) -> frozenset[str]:
    lists = ("grammar", "function", "common", "not", "negations", "weekdays", "months")
    return frozenset().union(*(listed(name, language) for name in lists))


def language_of(text: str, expected: Sequence[str] = ("en",)) -> str:
    """`en`, `de`, `es`, `fr` or `other`, by the commonest words. `expected` settles a doubt."""
    words = [word for word in words_of(_HESITATION.sub("", text[: 10 * _SAMPLE])) if word.isalpha()]
    votes = {each: float(sum(word in _common_words(each) for word in words)) for each in LANGUAGES}
    for word in words:
        if not word.isascii():
            users = [each for each, letters in _OWN_LETTERS.items() if set(letters) & set(word)]
            votes[users[0] if len(users) == 1 else "other"] += 0.5
    preferred = [each if each in LANGUAGES else "other" for each in expected]
    best = max([*preferred, *LANGUAGES], key=lambda each: votes[each])
    # "Los Angeles" and "de facto" are English: one small word is too little where the rest is known.
    if "en" in preferred and best not in preferred and votes[best] - votes["en"] <= 1:
        others = [word for word in words if word not in _common_words(best)]
        is_a_name = all(word[:1].isupper() for word in text.split()) and text.isascii()
        return "en" if is_a_name or (others and in_english(others)) else best
    return best


def is_foreign(words: Sequence[str]) -> bool:
    """Slang and slips are not in the dictionary either, so this takes a sign of another language."""
    return language_of(" ".join(words[:_SAMPLE])) != "en"
