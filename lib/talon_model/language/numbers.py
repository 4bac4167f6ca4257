"""Numbers in words, digits or both: "two and a half million", "1.5 billion", "three quarters"."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

_IRREGULAR = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}


def _counted(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * index for index, word in enumerate(words.split())}


DIGITS = _counted("zero one two three four five six seven eight nine", 0)
TEENS = _counted("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
TENS = _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
SMALL = DIGITS | TEENS | TENS
SCALES = {"trillion": 10**12, "billion": 10**9, "million": 10**6, "thousand": 1000, "hundred": 100}
ORDINALS = {
    _IRREGULAR.get(word, re.sub("y$", "ie", word) + "th"): value for word, value in (SMALL | SCALES).items()
}

_SCALES = SCALES | {"dozen": 12}  # the largest first
_PARTS = {word: value for word, value in ORDINALS.items() if value > 2} | {"half": 2, "quarter": 4}
_PARTS_PLURAL = {"halves" if word == "half" else f"{word}s": value for word, value in _PARTS.items()}
NUMBER_WORDS = frozenset({*SMALL, *_SCALES, *_PARTS, *_PARTS_PLURAL})
_JOINING_WORDS = ("a", "an", "point", "oh")
_MOST_WORDS = 24
_LONGEST_NUMERAL = 1000  # characters; Python refuses to read a few thousand digits

# A leading zero marks a date, a code or a telephone number.
_NUMERAL = re.compile(
    r"(?:(?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*)(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,3})?|\d+/[1-9]\d*"
)

ORDINAL = rf"(?:\d{{1,4}}(?:st|nd|rd|th)|(?:(?:{'|'.join(TENS)})[ -])?(?:{'|'.join(ORDINALS)}))"


def in_words(number: int) -> str:
    """For a number below a hundred."""
    names = {value: word for word, value in SMALL.items()}
    return names.get(number) or f"{names[number - number % 10]} {names[number % 10]}"


def read_ordinal(text: str) -> int:
    """`text` matches `ORDINAL`."""
    if text[0].isdigit():
        return int(text[:-2])
    *tens, last = re.split("[ -]", text)
    return sum(TENS[word] for word in tens) + ORDINALS[last]


def number_at(words: Sequence[str], start: int, *, across_and: bool = True) -> tuple[Fraction, int] | None:
    """The value of the longest run of lower-case words from `start` that is one number, and where it ends."""
    end = start
    while end < min(len(words), start + _MOST_WORDS) and _may_be_in_number(words[end], across_and):
        end += 1
    for stop in range(end, start, -1):
        if (value := _number(words[start:stop])) is not None:
            return value, stop
    return None


def with_numbers(words: Sequence[str], *, across_and: bool = True) -> Iterator[str | Fraction]:
    """The words, with each longest run that is one number replaced by its value."""
    start = 0
    while start < len(words):
        value, start = number_at(words, start, across_and=across_and) or (words[start], start + 1)
        yield value


def _may_be_in_number(word: str, across_and: bool) -> bool:
    if word == "and":
        return across_and
    if len(word) > _LONGEST_NUMERAL:
        return False
    return word in NUMBER_WORDS or word in _JOINING_WORDS or bool(_NUMERAL.fullmatch(word))


def _number(words: Sequence[str]) -> Fraction | None:
    if not words:
        return None
    if len(words) == 1 and _NUMERAL.fullmatch(words[0]):
        return Fraction(words[0].replace(",", ""))
    if words[-1] in _PARTS or words[-1] in _PARTS_PLURAL or "/" in words[-1]:
        return _fraction(words)
    if scale := next((scale for scale in _SCALES if scale in words), None):
        return _scaled(words, scale)
    if "point" in words:
        return _decimal(words)
    return _small(words)


def _fraction(words: Sequence[str]) -> Fraction | None:
    *before, last = words
    if "and" in before:
        cut = len(before) - before[::-1].index("and")
        return _mixed(before[: cut - 1], words[cut:])
    if "/" in last:
        return _mixed(before, [last])
    if last in _PARTS and before in ([], ["a"], ["an"], ["one"], ["1"]):
        return Fraction(1, _PARTS[last])
    count = _number(before) if last in _PARTS_PLURAL else None
    return None if count is None else count / _PARTS_PLURAL[last]


def _mixed(whole_words: Sequence[str], part_words: Sequence[str]) -> Fraction | None:
    # "A million and a half" is not 1000000.5.
    if not whole_words or whole_words[-1] in _SCALES:
        return None
    whole, part = _number(whole_words), _number(part_words)
    return whole + part if whole and part and whole.denominator == 1 and part < 1 else None


def _scaled(words: Sequence[str], scale: str) -> Fraction | None:
    cut = words.index(scale)
    before, after = words[:cut], words[cut + 1 :]
    if before and before[-1] == "a":
        before = before[:-1]
    count = _number(before) if before else Fraction(1)
    rest = _number(after[1:] if after[0] == "and" else after) if after else Fraction(0)
    if count is None or rest is None or rest >= _SCALES[scale]:
        return None
    return count * _SCALES[scale] + rest


def _decimal(words: Sequence[str]) -> Fraction | None:
    cut = words.index("point")
    whole = _number(words[:cut]) if cut else Fraction(0)
    after = ["zero" if word == "oh" else word for word in words[cut + 1 :]]
    digits = "".join(str(DIGITS.get(word, word)) for word in after)
    if not digits.isdecimal():
        digits = str(_small(after))  # "point twenty five"
    if whole is None or whole.denominator != 1 or not digits.isdecimal():
        return None
    return whole + Fraction(f"0.{digits}")


def _small(words: Sequence[str]) -> Fraction | None:
    """Below a hundred, or said in two halves: "one twenty eight", "nineteen eighty four"."""
    groups: list[int] = []
    for previous, word in zip(["", *words], words, strict=False):
        if word not in SMALL:
            return None
        if previous in TENS and DIGITS.get(word):
            groups[-1] += DIGITS[word]
        else:
            groups.append(SMALL[word])
    match groups:
        case [number]:
            return Fraction(number)
        case [hundreds, rest] if hundreds and rest >= 10:
            return Fraction(100 * hundreds + rest)
    return None
