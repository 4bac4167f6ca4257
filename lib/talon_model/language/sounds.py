"""How English words sound: `sound_the_same` is strict, and `sound_of` is a rough key."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from talon_model.language.numbers import in_words
from talon_model.language.text import unaccented
from talon_model.language.words import data_lines, table

# In order. Capitals stand for sounds that have no letter of their own.
_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        (r"^[kgp](?=n)|^[wp](?=[rs])|^w(?=ho)|(?<=^t)w(?=o)|(?<=m)[bn]$|(?<=ou)l(?=d)|(?<=a)l(?=[kf])", ""),
        (r"^(?=one$|once$)", "w"),
        (r"(?<=[aeiou]th)[ae](?=r[iy])", ""),
        (r"(?<=[bcdfgkptz])le(?=s?$)", "al"),
        (r"(?<=[aeiou])gh|g(?=n$)", ""),
        (r"(?<=\w\w[^aeiou])e(?=s?$)|(?<=^[aeiou][^aeiou])e$|(?<=ss|ck|ff|pp|nn)e(?=d$)", ""),
        ("[ts]ion", "Sn"),
        ("ch(?=[rl])", "k"),
        ("t?[sc]h|j|d?g(?=[eiy])", "S"),
        ("th", "T"),
        ("ph|v", "f"),
        ("c(?=[eiy])|z", "s"),
        ("x", "ks"),
        ("qu", "kw"),
        ("[cqg]", "k"),
        ("d", "t"),
        ("(?<=.)h|^h(?=our|onest|eir)|(?<=[aeiou])w", ""),
        ("[aeiouy]+", "a"),
        (r"(.)\1+", r"\1"),
    )
]
# Spellings of one sound, for names and the like. Other vowels stay, since Jane is not June.
_VARIANTS = [
    (re.compile(spelling), plain)
    for spelling, plain in (
        (r"[\W_]", ""),
        ("ph", "f"),
        ("ck|ch(?=r)|c(?![eiyh])|q", "k"),
        ("(?<=[^cst])h", ""),
        ("(?<=..)(ey|ie|ee|y)(?![aeiou])", "i"),
        ("(?<=[aeiouy])z", "s"),
        (r"(?<=\w{3})our", "or"),
        ("(?<=[bt])re$", "er"),
        ("(?<=nn|ll)e$", ""),
        (r"([^aeiou\d])\1", r"\1"),
    )
]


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
    key = unaccented(words).lower()
    for spelling, plain in _VARIANTS:
        key = spelling.sub(plain, key)
    return key


def sound_the_same(one: str, other: str) -> bool:
    """As `write` and `right` do, or `Kathryn` and `Catherine`, but not `bit` and `bat`."""
    one, other = (word.lower().replace("’", "'") for word in (one, other))
    return other in homophones(one) or spelling_key(one) == spelling_key(other)


@lru_cache(maxsize=20_000)
def sound_of(word: str) -> str:
    """A key that `their` and `there` share, as do `Kathryn` and `Catherine`. All vowels are one in it."""
    key = re.sub(r"\W", "", unaccented(word.casefold()))
    for spelling, sound in _SOUNDS:
        key = spelling.sub(sound, key)
    return key


def sound_of_phrase(text: str) -> str:
    """A key in which the gaps between words do not count, and `21` is `twenty one`."""
    said = re.sub(r"(?<!\d)\d\d?(?!\d)", lambda digits: f" {in_words(int(digits[0]))} ", text)
    return re.sub(r"(\D)\1+", r"\1", "".join(map(sound_of, re.split(r"[\s-]+", said))))
