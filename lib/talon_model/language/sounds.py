"""How English words sound: `sound_the_same` is strict, and `sound_of` is a rough key."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from talon_model.language.numbers import in_words
from talon_model.language.text import unaccented
from talon_model.language.words import data_lines, rewritten, table


@cache
def _homophones() -> dict[str, set[str]]:
    others: dict[str, set[str]] = defaultdict(set)
    for group in map(str.split, [*data_lines("en-homophones.txt"), *table("en")["homophones"].split(",")]):
        for word in group:
            others[word] |= set(group) - {word}
    return dict(others)


def homophones(word: str) -> frozenset[str]:
    """The other words that are pronounced just as this lower-case word is."""
    return frozenset(_homophones().get(word, ()))


@lru_cache(maxsize=20_000)
def spelling_key(words: str) -> str:
    """A key that only variant spellings share: `Kristof` and `Christoph`, `colour` and `color`."""
    return rewritten(unaccented(words).lower(), table("en")["variant_spellings"])


def sound_the_same(one: str, other: str) -> bool:
    """As `write` and `right` do, or `Kathryn` and `Catherine`, but not `bit` and `bat`."""
    one, other = (word.lower().replace("’", "'") for word in (one, other))
    return other in homophones(one) or spelling_key(one) == spelling_key(other)


@lru_cache(maxsize=20_000)
def sound_of(word: str) -> str:
    """A key that `their` and `there` share, as do `Kathryn` and `Catherine`. All vowels are one in it."""
    return rewritten(re.sub(r"\W", "", unaccented(word.casefold())), table("en")["sounds"])


def sound_of_phrase(text: str) -> str:
    """A key in which the gaps between words do not count, and `21` is `twenty one`."""
    said = re.sub(r"(?<!\d)\d\d?(?!\d)", lambda digits: f" {in_words(int(digits[0]))} ", text)
    return re.sub(r"(\D)\1+", r"\1", "".join(map(sound_of, re.split(r"[\s-]+", said))))
