"""Numbers, money, dates, times and addresses as they are usually written.

A number of one word stays a word unless it has a unit. Number words that fit no form stay as they were said.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from text_to_num import text2num  # type: ignore[attr-defined,unused-ignore]

from talon_model.language.lexicon import is_english, is_usually_a_name
from talon_model.language.numbers import DIGITS, ORDINAL, ORDINALS, SCALES, SMALL, TEENS, TENS, read_ordinal
from talon_model.language.words import GRAMMAR_WORDS, MONTHS, class_of, key_of, listed, table, unit_of

_ENGLISH = table("en")["numbers"]
_CONTEXT = 60  # characters on either side of a number
_LONGEST_NUMBER = 40  # words
_WORD = re.compile(r"[^\W\d_]+(?:['’]\w+)?")
_ZEROS = ("oh", "o")
_BIG = ("million", "billion", "trillion")


def _any(words: str | Iterable[str]) -> str:
    return f"(?:{'|'.join(words.split() if isinstance(words, str) else words)})"


_UNIT = _any(word for word in DIGITS if word != "zero")
_TWO_DIGITS = rf"(?:{_any(TENS)}(?:[ -]{_UNIT})?|{_any(TEENS)}|oh? {_UNIT})"
_YEAR = (
    rf"(?:two thousand(?:(?: and)? (?:{_TWO_DIGITS}|{_UNIT}))?"
    rf"|(?:(?:fif|six|seven|eigh|nine)teen|twenty) (?:hundred|{_TWO_DIGITS}))\b(?![ -]{_any(SCALES)})"
)
_MONTH = rf"(?P<month>{'|'.join(MONTHS)})"
_DATES = [
    re.compile(rf"\b{pattern}(?![\w-])", re.IGNORECASE)
    for pattern in (
        rf"{_MONTH} (?:the )?(?P<day>{ORDINAL})(?:,? (?P<year>{_YEAR}))?",
        rf"(?P<day>{ORDINAL}) (?P<of>of) {_MONTH}(?:,? (?P<year>{_YEAR}))?",
        rf"{_MONTH} (?P<day>{_TWO_DIGITS}|{_UNIT}),? (?P<year>{_YEAR})",
        rf"{_MONTH} (?P<year>{_YEAR})",
    )
]
# "The twenty second delay" has no ordinal, so `second` counts only before a few words.
_LONG_ORDINAL = re.compile(
    rf"(?<=\b(?:the|her|his|our) ){_any(TENS)}[ -]"
    r"(?:first|second(?! (?!of|century|floor))|third|fourth|fifth|sixth|seventh|eighth|ninth)\b",
    re.IGNORECASE,
)
_HALF_OF_DAY = re.compile(
    r" (?:([ap]) m\b\.?|(?=[ap]\.m\.|o'?clock|pm\b|am\b(?! (?-i:I)\b| i\b)))", re.IGNORECASE
)
_STREET = re.compile(rf"(?: (?!the |a |of |on |in |to )\w+){{1,2}} (?i:{_any(_ENGLISH['streets'])})\b")
_PART = r"(?:(?:[^\W_] ){1,30}[^\W_]\b|g mail|(?:[b-hj-z] )?\w[\w-]*)"  # of an address; it may be spelt
_ENDING = _any(_ENGLISH["domains"])
_WEB_ADDRESS = re.compile(
    rf"(?<![\w'’-])(?!(?:the|a|polka) dot){_PART}(?: dot {_PART}){{0,4}}?"
    rf"(?: dot {_ENDING}\b)+(?: slash \w[\w-]*)*",
    re.IGNORECASE,
)
_MAIL_ADDRESS = re.compile(
    rf"(?<![\w'’.-])(?P<box>{_PART}(?:(?:\.| dot | underscore | dash ){_PART}){{0,4}})"
    rf" at (?P<host>\w[\w.-]*\.{_ENDING})\b(?!/)",
    re.IGNORECASE,
)
_MINUS = re.compile(r"(^|\b(?:is|was|to|of|at) )minus (?=\d)", re.IGNORECASE)  # not that of a subtraction
_PLUS = re.compile(r"\bplus (?=\d{9})", re.IGNORECASE)  # before a telephone number
_SIGNS = {"dot": ".", "slash": "/", "underscore": "_", "dash": "-"}


def in_written_form(text: str, language: str = "en") -> str:
    if "numbers" not in table(language):
        return text
    if language == "en":
        text = _WEB_ADDRESS.sub(lambda found: _joined(found[0]), text) if " dot " in text else text
        text = _MAIL_ADDRESS.sub(_mail_address, text) if " at " in text else text
        for pattern in _DATES:
            text = pattern.sub(_date, text)
        text = _LONG_ORDINAL.sub(lambda found: _ordinal(read_ordinal(found[0].lower())), text)
        text = re.sub(r"(?<=[a-z]{2})(?=[$€£]\d)", " ", text)  # the recogniser writes "cost$25"
        text = re.sub(r"\b[Mm]ister(?= [A-Z])", "Mr.", text)
    parts, position = [], 0
    for start, end in _spans(text, language):
        before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
        if start >= position and (form := _Number(_words(text[start:end]), before, after, language).form):
            parts += [text[position:start], form[0]]
            position = end + form[1]
    written = "".join(parts) + text[position:]
    return _PLUS.sub("+", _MINUS.sub(r"\1-", written)) if parts else text


def _joined(words: str) -> str:
    return "".join(_SIGNS.get(word, word) for word in words.lower().split())


def _mail_address(found: re.Match[str]) -> str:
    """There is no mailbox in "find us at example.com" or "I work at example.com"."""
    box, host = _joined(found["box"]), found["host"].lower()
    previous = _last_word(found.string[max(0, found.start() - _CONTEXT) : found.start()])
    is_name = is_usually_a_name(box) or not is_english(box) or box in _ENGLISH["mailboxes"].split()
    is_expected = not previous or previous in _ENGLISH["before_mailboxes"].split()
    has_mail_host = host.partition(".")[0] in _ENGLISH["mail_hosts"].split()
    is_sure = not box.isalpha() or (has_mail_host and box not in GRAMMAR_WORDS)
    return f"{box}@{host}" if is_sure or (is_expected and (is_name or len(box) == 1)) else found[0]


def _date(found: re.Match[str]) -> str:
    parts = {name: (part or "").lower() for name, part in found.groupdict().items()}
    month, day, year = parts["month"], parts.get("day", ""), parts["year"]
    previous = _last_word(found.string[max(0, found.start() - _CONTEXT) : found.start()])
    after = found.string[found.end() : found.end() + _CONTEXT]
    may_be_a_verb = month in ("may", "march") and (found["month"].islower() or not previous)
    if may_be_a_verb and not (year or parts.get("of") or class_of(previous) in ("preposition", "day")):
        return found[0]  # "we may first ask"
    is_counted = day in ("first", "second") and re.match(r" (?:half|quarter|week|time|edition|hand)\b", after)
    number = read_ordinal(day) if re.fullmatch(ORDINAL, day) else int(_groups(_words(day)) or 0)
    if is_counted or number > 31 or (day[:1].isdigit() and not year):
        return found[0]
    if year:
        year = _cardinal(_words(year), "en") or _groups(_words(year))
    if parts.get("of"):
        return f"{_ordinal(number)} of {month.title()} {year}".strip()
    if day and year:
        return f"{month.title()} {number}, {year}"
    return f"{month.title()} {year or _ordinal(number)}"


def _ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def _last_word(text: str) -> str:
    return key_of((text.split() or [""])[-1])


def _words(text: str) -> list[str]:
    return text.lower().replace("-", " ").split()


@lru_cache(maxsize=20_000)
def is_number_word(word: str, language: str) -> bool:
    if language == "en":
        return word.lower() in SMALL or word.lower() in SCALES
    return bool(_cardinal([word.lower()], language))


def _spans(text: str, language: str) -> list[tuple[int, int]]:
    """The start and end of each run of number words."""
    rules = table(language)["numbers"]
    gap = rf"[ -](?:{_any([rules['point'], rules.get('joiner', 'double|triple')])}[ -])*"
    spans: list[tuple[int, int]] = []
    for word in _WORD.finditer(text):
        if is_number_word(word[0], language) or (language == "en" and word[0] in _ZEROS):
            start, end = spans[-1] if spans else (0, 0)
            between = text[end : word.start()]
            follows_scale = between == " and " and text.endswith(tuple(SCALES), start, end)
            follows_article = end - start < 5 and class_of(text[start:end], language) == "determiner"
            if spans and not follows_article and (follows_scale or re.fullmatch(gap, between, re.IGNORECASE)):
                spans[-1] = (start, word.end())
            else:
                spans.append(word.span())
    return spans


def _cardinal(words: list[str], language: str) -> str:
    """Its digits, or "" if the words are not one whole number."""
    try:
        return str(text2num(" ".join(word for word in words if word != "and"), language)) if words else ""
    except ValueError:
        return ""


def _groups(words: list[str]) -> str:
    """The digits of a number that is said in pieces: "nineteen eighty four", "two oh five", "double six"."""
    said = re.sub(r"triple (\w+)", r"\1 \1 \1", re.sub(r"double (\w+)", r"\1 \1", " ".join(words)))
    if said.endswith("teen hundred"):
        return _cardinal(words, "en")
    if not set(said.split()) <= {*SMALL, *_ZEROS}:
        return ""
    pieces = re.findall(rf"\b(?:{_any(TENS)} {_UNIT}\b|\w+)", said)
    return "".join("0" if piece in _ZEROS else _cardinal(piece.split(), "en") for piece in pieces)


def _figure(words: list[str], language: str) -> str:
    """One number as it is written: `1,500`, `3.14`, `2.5 million`. "" if the words are not one."""
    rules = table(language)["numbers"]
    ends_big = len(words) > 1 and words[-1] in _BIG
    if language == "en" and ends_big and {*_BIG, "thousand"}.isdisjoint(words[:-1]):
        count = _figure(words[:-1], language)
        return f"{count} {words[-1]}" if count else ""
    if rules["point"] in words:
        cut = words.index(rules["point"])
        whole, tail = _figure(words[:cut], language), words[cut + 1 :]
        digits = _groups(tail) if language == "en" else _cardinal(tail, language)
        return f"{whole}{rules['decimal_mark']}{digits}" if whole and digits else ""
    digits = _cardinal(words, language)
    if not set(words).isdisjoint(_ZEROS) or (len(words) > 1 and _cardinal(words[:1], language) == "0"):
        return ""
    if len(digits) < 4 or (len(digits) == 4 and language != "en"):
        return digits
    return f"{int(digits):,}".replace(",", rules["thousands_mark"])


class _Number:
    """A run of number words, with the text on both sides of it."""

    def __init__(self, words: list[str], before: str, after: str, language: str) -> None:
        self.words, self.before, self.after, self.language = words, before, after, language
        self.rules = table(language)["numbers"]
        self.previous = _last_word(before)
        self.next = key_of(re.split("[ -]", after)[1]) if after[:1] in (" ", "-") else ""
        self.figure = _figure(words, language) if len(words) <= _LONGEST_NUMBER else ""
        self.groups = _groups(words) if language == "en" and len(words) <= _LONGEST_NUMBER else ""
        self.is_measure = unit_of(self.next) in _ENGLISH["measures"].split()

    @property
    def form(self) -> tuple[str, int] | None:
        """How it is written, and how many characters of `after` that uses up. None if it stays words."""
        if self._is_part_of_more:
            return None
        if self.figure and (with_unit := self._with_unit):
            return with_unit
        if self.language != "en":
            return (self.figure, 0) if self._wants_digits_abroad else None
        digits = self._year or self._range_start or self._label or self._plain
        return self._time or ((digits, 0) if digits else None)

    @property
    def _is_part_of_more(self) -> bool:
        """Of a word, of a number in digits, or of "two thirds", "a hundred" or "two and a half"."""
        if re.search(r"(?:[-_@/]|\d ?)\Z", self.before[-2:]) or re.match(r"[\w@'’]|\.\w", self.after):
            return True
        is_fraction = self.next.removesuffix("s") in ORDINALS and not self.next.startswith("second")
        is_mixed = re.match(r" and an? (?:half|quarter|third)\b", self.after)
        return self.language == "en" and bool(self.words[0] in SCALES or is_fraction or is_mixed)

    @property
    def _with_unit(self) -> tuple[str, int] | None:
        if percent := re.match(rf" (?:{self.rules['percent']})\b", self.after, re.IGNORECASE):
            return self.figure + self.rules["percent_sign"], percent.end()
        is_article = self.figure == "1" and self.language != "en"
        for names, sign in self.rules["currencies"].items():
            if not is_article and (currency := re.match(rf" {names}\b", self.after, re.IGNORECASE)):
                return self._money(sign, currency.end())
        return None

    def _money(self, sign: str, end: int) -> tuple[str, int] | None:
        amount, rest = self.figure, self.after[end:]
        ending = rf"(?: (?:{self.rules['cents']})\b|(?=[,.!?]|$))"
        cents = re.match(rf"(?: and| und| con| et)? (\w+(?:[ -]\w+)??){ending}", rest, re.IGNORECASE)
        digits = _cardinal(_words(cents[1]), self.language) if cents else ""
        if cents and 0 < len(digits) <= 2 and amount.replace(self.rules["thousands_mark"], "").isdigit():
            amount, end = f"{amount}{self.rules['decimal_mark']}{digits:0>2}", end + cents.end()
        elif sign == "£" and not re.search(rf"\b(?:{self.rules['spending']})", self.before, re.IGNORECASE):
            return None
        return self.rules["money"].format(sign=sign, amount=amount), end

    @property
    def _wants_digits_abroad(self) -> bool:
        is_date = re.match(rf" (?:de )?{_any(listed('months', self.language))}\b", self.after, re.IGNORECASE)
        is_round = len(self.figure.strip("0\u00a0.")) <= 1 or self.figure in map(str, range(20))
        return self.figure not in ("", "1") and (bool(is_date) or not is_round)

    @property
    def _time(self) -> tuple[str, int] | None:
        time = re.fullmatch(rf"({_UNIT}|ten|eleven|twelve)(?: ({_TWO_DIGITS}))?", " ".join(self.words))
        minutes = _groups(_words(time[2] or "")) if time else ""
        if not time or minutes >= "60":
            return None
        clock = _groups([time[1]]) + (f":{minutes}" if minutes else "")
        if half := _HALF_OF_DAY.match(self.after):
            return (f"{clock} {half[1].lower()}.m.", half.end()) if half[1] else (clock, 0)
        is_counted = self.is_measure or (self.next.endswith("s") and not class_of(self.next))
        is_placed = self.previous in self.rules["before_times"].split() and not _STREET.match(self.after)
        return (clock, 0) if minutes and is_placed and not is_counted else None

    @property
    def _year(self) -> str:
        if self.is_measure or not re.fullmatch(_YEAR, " ".join(self.words)):
            return ""
        is_placed = class_of(self.previous) == "preposition" or self.previous in ("year", "since", "")
        if self.words[0] == "two":
            is_year = not self.next.endswith("s") and (len(self.words) > 2 or self.previous == "in")
            return self.figure.replace(",", "") if is_year else ""
        return self.groups if is_placed or len(self.words) > 2 else ""

    @property
    def _range_start(self) -> str:
        """The start of "five to ten percent" follows its end into digits."""
        end = re.match(rf" (?:to|and|or) ((?:{_any([*SMALL, *SCALES, 'point'])}\b[ -]?)+)", self.after)
        if not end or not self.figure:
            return ""
        other = _Number(_words(end[1]), self.before, f" {self.after[end.end() :]}", "en")
        form = other._with_unit or other._time
        return re.split(r"\d", form[0])[0] + self.figure if form and other.figure else ""

    @property
    def _label(self) -> str:
        """A number that names something: a house, a room, a telephone."""
        digits = self.figure.replace(",", "") or self.groups
        is_house = _STREET.match(self.after) and self.previous in ("at", "to", "is", "") and digits != "1"
        if is_house or (self.previous in self.rules["labels"].split() and len(digits) > 1):
            return digits
        is_counting = self.groups in "012345678910" or self.groups in "109876543210"
        is_read_out = len(self.words) >= 5 or len(self.words) == len(self.groups) >= 3
        if is_counting or not is_read_out:
            return ""
        return re.sub(r"^([1-9]\d\d)(\d{3})(\d{4})$", r"\1-\2-\3", self.groups)

    @property
    def _plain(self) -> str:
        if self.previous == "at" and self.words[:2] == ["one", "point"] and not self.is_measure:
            return ""
        stands_alone = not self.before.strip() and self.after in ("", ".")
        is_long = len(self.words) > 1 or (len(self.figure) > 1 and (self.is_measure or stands_alone))
        return self.figure if is_long else ""
