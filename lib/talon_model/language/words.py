"""The lists of words in `data/`, one file for each language, and the classes that they put words in."""

import locale
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import tomli

from talon_model.language.numbers import NUMBER_WORDS, ORDINALS

FOLDER = Path(__file__).with_name("data")
LANGUAGES = ("en", "de", "es", "fr", "other")


@cache
def table(language: str) -> dict[str, Any]:
    """A language's file. One that has none gets the file `other`."""
    name = language if language in LANGUAGES else "other"
    return tomli.loads((FOLDER / f"{name}.toml").read_text("utf-8"))


@cache
def listed(name: str, *languages: str) -> frozenset[str]:
    """The words of one list in these languages, or in all if none is named."""
    return frozenset(word for each in languages or LANGUAGES for word in table(each).get(name, "").split())


def data_lines(name: str) -> list[str]:
    """The lines of a generated table, without its notice."""
    return [line for line in (FOLDER / name).read_text("utf-8").splitlines() if not line.startswith("#")]


def user_languages(configured: Sequence[str] = ()) -> tuple[str, ...]:
    """The codes of the languages that the user writes in: those configured, or English and the system's."""
    system = locale.getlocale()[0] or "en"
    # Windows says `German_Germany`.
    code = locale.normalize(system.partition("_")[0]).partition("_")[0].lower()
    return tuple(dict.fromkeys(configured or ("en", code if len(code) == 2 else "en")))


def keyed(groups: str) -> dict[str, str]:
    """Each word of the groups, which commas separate, with its group's first word."""
    return {word: group.split()[0] for group in groups.split(",") for word in group.split()}


def any_line(lines: str) -> str:
    """A regular expression that matches what any of the lines does."""
    return f"(?:{'|'.join(line.strip() for line in lines.strip().splitlines())})"


def rewritten(text: str, rules: dict[str, str]) -> str:
    """Applies each regular expression, with its replacement, in turn."""
    for pattern, replacement in rules.items():
        text = _compiled(pattern).sub(replacement, text)
    return text


_compiled = cache(re.compile)  # faster than the cache in `re`, which other patterns also crowd


GRAMMAR_WORDS = listed("grammar", "en")
WEEKDAYS: list[str] = table("en")["weekdays"].split()  # not from `calendar`, whose names follow the locale
MONTHS: list[str] = table("en")["months"].split()
WEEKDAYS_AND_MONTHS = keyed(table("en")["days_and_months"])
UNITS = keyed(table("en")["units"])
MARKS: dict[str, str] = table("en")["marks"]  # by their spoken names
NOT = listed("not")
NEGATIONS = NOT | listed("negations")

_OPENING_COURTESIES = re.compile(rf"(?:{any_line(table('en')['courtesies']['opening'])}[,.]? +)*", re.I)
_CLOSING_COURTESIES = re.compile(rf"(?:,? {any_line(table('en')['courtesies']['closing'])})*[ .?!]*$", re.I)


def key_of(word: str) -> str:
    """A word as the lists hold it: in lower case, without the marks around it."""
    return word.strip("\"“”„«»'‘’()[].,;:!?¿¡…—-").replace("’", "'").lower()


@cache
def _classes(language: str) -> dict[str, str]:
    classes = table(language).get("classes", {})
    return {word: name for name, words in classes.items() for word in words.split()}


def class_of(word: str, language: str = "en") -> str:
    """One of the file's `classes`, `number`, `name` if it has a capital, or "" for any other word."""
    key = key_of(word)
    if known := _classes(language).get(key):
        return known
    if key in NUMBER_WORDS or key in ORDINALS or any(map(str.isdigit, key[:2])):
        return "number"
    return "name" if word[:1].isupper() else ""


def unit_of(word: str) -> str:
    """Its name in `UNITS`, or "" if it is none."""
    may_be_plural = len(word) > 2 and not word.endswith("bps")
    return UNITS.get(word) or UNITS.get(word.removesuffix("s") if may_be_plural else word, "")


def without_courtesies(words: str) -> str:
    """Turns "Could you shorten it, please?" into "shorten it"."""
    text = " ".join(words.replace("’", "'").split())
    return _CLOSING_COURTESIES.sub("", _OPENING_COURTESIES.sub("", text, count=1))
