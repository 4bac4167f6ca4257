"""A text as a row of terms, each with a key that every way of writing the same thing shares.

`3` and `three` have one key, as have `kg` and `kilograms`, so comparing keys leaves only real differences.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from talon_model.language.lexicon import are_forms, is_ordinary
from talon_model.language.numbers import NUMBER_WORDS, ORDINALS, TENS, number_at
from talon_model.language.text import UNSPACED, sentence_spans
from talon_model.language.words import GRAMMAR_WORDS, NEGATIONS, UNITS, WEEKDAYS_AND_MONTHS, unit_of
from talon_model.pipeline.prose import Markup, blanked, protected_spans


class Sort(StrEnum):
    """The values are what a message calls them."""

    WORD = "word"
    NEGATION = "negation"
    NUMBER = "number"
    UNIT = "unit"
    DATE = "date"
    NAME = "name"
    LINK = "link"
    MARKUP = "code or markup"
    SIGN = "sign"


class Term(NamedTuple):
    key: str
    sort: Sort
    start: int
    end: int


_LETTERS = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]++"
_TERM = regex.compile(
    r"(?P<digits>(?:\d{1,3}(?:,\d{3})++(?!\d)|\d++|(?<![\w.])\.\d++)(?:[./]\d++)*+)"
    r"(?:st\b|nd\b|rd\b|th\b|:00(?![\d:]))?"
    r"|(?P<meridiem>(?<=\d ?)[apAP]\.? ?[mM]\b)"
    r"|(?P<negation>ませ[んぬ]|な(?:い|かっ)|않|없|!(?==|[\w(](?<=[\s(]..)))"
    rf"|(?P<word>[{UNSPACED}]|{_LETTERS}(?:['’]{_LETTERS})*+|[\p{{Sc}}%‰°])"
    r"|(?P<minus>(?<![\w)\]-])[-−](?=\p{Sc}?\.?\d))"
    r"|(?P<sign>(?![©®™])\p{Extended_Pictographic}"
    r"|(?<=[\w)\]] ?|\A)(?!(?<=\p{L})[-/*]\p{L})[-+*/<>=&|^≤≥≠±×÷~]++(?= ?[\w(\p{Sc}]))",
    regex.VERSION1,
)
_DENIED = re.compile(
    r"(do|does|did|is|are|was|were|has|have|had|[cw]ould|should|must|need|ca|wo|ai)n{1,2}o?t|(\w*?)n?'n?t"
)
_IN_FULL = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is", "n": "ne", "u": "you", "r": "are"}
_CLITICS = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would"}
_TITLES = {"mr", "mrs", "ms", "miss", "dr", "prof", "dear", "hi", "hello", "hey", "herr", "frau"}
_CHINESE_DIGITS = frozenset("〇一二三四五六七八九十百千万")
# As dates these count only with a capital, or beside a number.
_ALSO_WORDS = ("may", "march", "mar", "sat", "sun", "wed", "mon", "august")
_SCALE_OF_SUFFIX = {"k": "thousand", "K": "thousand", "M": "million", "B": "billion", "bn": "billion"}
_SCALE_OF_MONEY = {"m": "million", "b": "billion"}
_IN_NUMBERS = {*NUMBER_WORDS, *ORDINALS, "and", "a", "point", "oh"}
# Their capitals count: `Mb` is not `MB`, nor `mW` `MW`.
_CASED_UNITS = {"Kb", "Mb", "Gb", "Tb", "mW", "mV", "mJ", "mHz"}
_LONGEST_SENTENCE = 80  # terms; dictated text may have no stops at all


class Terms:
    def __init__(self, text: str, *, is_code: bool = False) -> None:
        """In code, markup is read as words like the rest."""
        self.text, self.is_code = text, is_code
        spans = [span for span in protected_spans(text) if not is_code or span.kind is Markup.ADDRESS]
        literals = [
            Term(
                _literal_key(text[start:end]),
                Sort.LINK if kind in (Markup.ADDRESS, Markup.LINK) else Sort.MARKUP,
                start,
                end,
            )
            for start, end, kind in spans
        ]
        terms = sorted([*_terms(blanked(text, spans)), *literals], key=lambda term: term.start)
        self.terms = _with_numbers(terms, text)
        self.keys = [term.key for term in self.terms]

    @cached_property
    def starts(self) -> frozenset[int]:
        """The places of the terms that open a sentence, and the place after the last."""
        offsets = [term.start for term in self.terms]
        places = (bisect_left(offsets, start) for start, _ in sentence_spans(self.text))
        return frozenset({0, *places, len(offsets)})

    @cached_property
    def sentences(self) -> list[range]:
        return [
            range(start, min(start + _LONGEST_SENTENCE, stop))
            for first, stop in pairwise(sorted(self.starts))
            for start in range(first, stop, _LONGEST_SENTENCE)
        ]

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self.keys)

    def key(self, place: int) -> str:
        return self.keys[place] if 0 <= place < len(self.keys) else ""

    def sort(self, place: int) -> Sort | None:
        """A name is known by its capital, and an unknown unit such as `IU` by the number before it."""
        if not 0 <= place < len(self.terms):
            return None
        key, sort, start, end = self.terms[place]
        if sort is not Sort.WORD or key in GRAMMAR_WORDS:
            return sort
        follows_digit = place and self.text[self.terms[place - 1].end - 1].isdigit()
        if follows_digit and self.before(place) in ("", " ") and end - start <= 4 and not is_ordinary(key):
            return Sort.UNIT if key.isascii() else sort
        if not self.text[start].isupper():
            return sort
        opens = place in self.starts or any(mark in self.before(place) for mark in ':"“(')
        return sort if opens and not self.follows_title(place) and is_ordinary(key) else Sort.NAME

    def follows_title(self, place: int) -> bool:
        return self.key(place - 1) in _TITLES

    def written(self, place: int) -> str:
        return self.text[self.terms[place].start : self.terms[place].end]

    def spoken(self, place: int) -> str:
        """As it is written, but with each part of a contraction as a word of its own."""
        start = self.terms[place].start
        if place and self.terms[place - 1].start == start:
            return "'s" if self.keys[place] == "s" else f" {self.keys[place]}"
        is_contracted = place + 1 < len(self.terms) and self.terms[place + 1].start == start
        if not is_contracted:
            return self.written(place)
        return self.keys[place].capitalize() if self.text[start].isupper() else self.keys[place]

    def letters(self, places: range) -> str:
        """Without spaces, marks or capitals."""
        written = self.text[self.terms[places.start].start : self.terms[places[-1]].end] if places else ""
        return "".join(filter(str.isalnum, written)).casefold()

    def before(self, place: int) -> str:
        """The space and punctuation between a term and the one before it."""
        start = self.terms[min(place, len(self.terms)) - 1].end if place and self.terms else 0
        return self.text[start : self.terms[place].start if place < len(self.terms) else None]

    def passage(self, places: range) -> str:
        """As it is written, with the marks that close it."""
        if not places:
            return ""
        closing = re.split(r"\s", self.before(places.stop), maxsplit=1)[0]
        return self.text[self.terms[places.start].start : self.terms[places[-1]].end] + closing


class Stretch:
    """Some terms of a text, in order."""

    def __init__(self, text: Terms, places: Sequence[int]) -> None:
        self.text, self.places = text, places
        self.keys = [text.keys[place] for place in places]
        self.spaced = f" {' '.join(self.keys)} "

    @property
    def written(self) -> str:
        runs: list[range] = []
        for place in self.places:
            start = runs.pop().start if runs and runs[-1].stop == place else place
            runs.append(range(start, place + 1))
        return " ".join(" ".join(map(self.text.passage, runs)).split())

    def content(self) -> set[str]:
        return {key for key in self.keys if key not in GRAMMAR_WORDS}

    def has_form_of(self, word: str) -> bool:
        return any(are_forms(word, key) for key in self.keys)

    def sentences(self) -> list["Stretch"]:
        cuts = [rank for rank, place in enumerate(self.places) if rank == 0 or place in self.text.starts]
        return [
            Stretch(self.text, self.places[start:stop]) for start, stop in pairwise([*cuts, len(self.places)])
        ]

    def negations(self) -> list[int]:
        return [place for place in self.places if self.text.terms[place].sort is Sort.NEGATION]


def _literal_key(written: str) -> str:
    """Capitals do not count in a host's name, nor at the start of a sentence."""
    return re.sub(r"\A(?:\w+://[^/]*|\w)", lambda start: start[0].lower(), written)


def _terms(text: str) -> Iterator[Term]:
    for match in _TERM.finditer(text):
        written, (start, end) = match[0], match.span()
        match match.lastgroup:
            case "word" if written in _CASED_UNITS or not written[0].isalpha():
                yield Term(UNITS.get(written, written), Sort.UNIT, start, end)
            case "word":
                yield from (Term(key, _sort_of(key), start, end) for key in _keys(written.casefold()))
            case "digits":
                digits = "".join(str(unicodedata.digit(digit, digit)) for digit in match["digits"])
                yield Term(digits, Sort.NUMBER, start, end)
            case "meridiem":
                yield Term(f"{written[0].lower()}m", Sort.UNIT, start, end)
            case "minus":
                yield Term("minus", Sort.SIGN, start, end)
            case "negation":
                yield Term("not", Sort.NEGATION, start, end)
            case _:
                yield Term("".join(sorted(set(written.replace("**", "^")))), Sort.SIGN, start, end)


@lru_cache(maxsize=20_000)
def _keys(word: str) -> tuple[str, ...]:
    """`won't` is `will` and `not`."""
    word = unicodedata.normalize("NFC", word).replace("’", "'")
    if denied := _DENIED.fullmatch(word):
        verb = denied[1] or denied[2]
        is_known = verb in GRAMMAR_WORDS or verb == "need"
        return (verb if is_known else _IN_FULL.get(verb, "do"), "not") if verb else ("not",)
    first, *clitics = word.split("'")
    if first not in _ALSO_WORDS:
        first = WEEKDAYS_AND_MONTHS.get(first, first)
    if len(first) == 1:
        first = _IN_FULL.get(first, first)
    return (first, *(_CLITICS.get(clitic, clitic) for clitic in clitics))


def _sort_of(key: str) -> Sort:
    if key in NEGATIONS:
        return Sort.NEGATION
    if key in NUMBER_WORDS or key in ORDINALS or key in _CHINESE_DIGITS:
        return Sort.NUMBER
    return Sort.DATE if key in WEEKDAYS_AND_MONTHS and key not in _ALSO_WORDS else Sort.WORD


def _with_numbers(terms: list[Term], text: str) -> list[Term]:
    """Makes one term of each number, and knows the word after it for a unit."""
    joined: list[Term] = []
    place = 0
    while place < len(terms):
        term, place = terms[place], place + 1
        following = terms[place] if place < len(terms) else term
        follows_number = bool(joined) and (joined[-1].sort is Sort.NUMBER or joined[-1].key == "degree")
        if follows_number and (term.key, following.key) == ("per", "cent"):
            term, place = Term("percent", Sort.UNIT, term.start, following.end), place + 1
        elif follows_number and (term.key == "am" or unit_of(term.key)):
            term = term._replace(key=unit_of(term.key) or "am", sort=Sort.UNIT)
        elif term.sort is Sort.NUMBER:
            term, place = _number(terms, place - 1, text)
        elif term.key in _ALSO_WORDS:
            has_capital = term.start > 1 and text[term.start].isupper() and text[term.start - 2].isalpha()
            if follows_number or following.sort is Sort.NUMBER or has_capital:
                term = term._replace(key=WEEKDAYS_AND_MONTHS[term.key], sort=Sort.DATE)
        joined.append(term)
    return joined


def _number(terms: list[Term], start: int, text: str) -> tuple[Term, int]:
    """The number that starts at a place, and the place after it."""
    first = terms[start]
    is_money = unicodedata.category(text[first.start - 1]) == "Sc"
    scales = _SCALE_OF_SUFFIX | _SCALE_OF_MONEY if is_money else _SCALE_OF_SUFFIX
    words = [first.key]
    for before, term in pairwise(terms[start : start + 24]):
        between = text[before.end : term.start]
        word = term.key if between else scales.get(text[term.start : term.end], "")
        if between not in ("", " ", "-") or word not in _IN_NUMBERS:
            break
        words.append(word)
    value, length = first.key, 1  # such as 007 or 1.2.3
    if first.key in _CHINESE_DIGITS:
        value = f"{unicodedata.numeric(first.key):.0f}"
    elif first.key in ORDINALS:
        value = str(ORDINALS[first.key])
    elif first.key in TENS and ORDINALS.get("".join(words[1:2]), 10) < 10:
        value, length = str(TENS[first.key] + ORDINALS[words[1]]), 2
    elif (len(words) > 1 or not first.key.isdecimal()) and (read := number_at(words, 0)):
        # Version 3.10 is not 3.1.
        keeps_zeros = read[1] == 1 and "." in first.key and first.key.endswith("0") and not is_money
        value, length = (first.key if keeps_zeros else str(read[0])), read[1]
    return Term(value, Sort.NUMBER, first.start, terms[start + length - 1].end), start + length
