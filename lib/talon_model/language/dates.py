"""The days that words name: a written day, a period ("last quarter") or a moment ("in ten days")."""

import re
from calendar import isleap, monthrange
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone
from fractions import Fraction

from talon_model.language.numbers import ORDINAL, ORDINALS, SMALL, read_ordinal, with_numbers
from talon_model.language.words import MONTHS, WEEKDAYS, any_line, rewritten, table

Span = tuple[date, date]  # the first day and the last

_COUNTS = SMALL | {"a": 1, "a couple of": 2, "couple of": 2, "few": 3, "a few": 3}
_ORDINAL_WORDS = {value: word for word, value in ORDINALS.items()}
_DAY_STEPS = {"the day before yesterday": -2, "yesterday": -1, "last night": -1, "tomorrow": 1}
_STEPS = {"this": 0, "last": -1, "previous": -1, "next": 1} | _DAY_STEPS
_DAYS_IN = {"day": 1, "week": 7, "month": 31, "quarter": 92, "year": 365}
_YEARS_BACK = 10

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_WEEKDAY, _ANY_MONTH = "|".join(WEEKDAYS), "|".join(MONTHS)
_MONTH = rf"(?P<month>{_ANY_MONTH})"
_SHORT_MONTH = rf"(?P<month>{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in MONTHS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_UNIT = rf"(?P<unit>{'|'.join(_DAYS_IN)})"
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})"
_STEP = "(?P<step>this|last|previous|next)"
# 03/04/2024 is left alone, since it means two different days.
_WRITTEN_DAYS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<!\d){_YEAR}(?P<mark>[-_./ ]?)(?P<month>\d\d)(?P=mark)(?P<day>\d\d)(?!\d)",
        rf"\b{_SHORT_MONTH} {_DAY},? {_YEAR}\b",
        rf"\b{_DAY} {_SHORT_MONTH},? {_YEAR}\b",
    )
]

_SECONDS = {"second": 1, "minute": 60, "hour": 3600}
_WHOLE_DAYS = {"day": 1, "week": 7, "fortnight": 14}
_MONTHS_IN = {"month": 1, "year": 12, "decade": 120}
_UNIT_SIZES = _SECONDS | _WHOLE_DAYS | _MONTHS_IN
_LENGTH = rf"(\d+(?:/[1-9]\d*)?) ({'|'.join(_UNIT_SIZES)})s?"
_SPAN = rf"{_LENGTH}(?: (?:and )?{_LENGTH})*"
_NEAR_DAYS = {"yesterday": -1, "today": 0, "now": 0, "tomorrow": 1}
_DAY_OF_MONTH = re.compile(
    rf"\b(?:the )?({ORDINAL}) (?:of )?({_ANY_MONTH})\b|\b({_ANY_MONTH}) (?:the )?({ORDINAL})\b"
)
_OF_YEAR = r"(?: (?:in )?(?P<year>\d{4})| (?P<this_year>this year))"
_ANY_DAY = any_line(rf"""
    (?P<near>{"|".join(_NEAR_DAYS)})
    (?:(?P<which>next|last|this(?: coming)?) )?(?P<weekday>{_WEEKDAY})
    (?:(?P<month>{_ANY_MONTH}) (?P<day>\d\d?)|(?P<day_first>\d\d?) (?P<month_last>{_ANY_MONTH})){_OF_YEAR}?
""")
_NAMED_DAY = re.compile(rf"\b(?:(?:on|for) )?{_ANY_DAY}\b")
_WAY = "ago|back|before|later|from|after"
_SHIFT = re.compile(rf"(?<!\S)(?:(?P<ahead>in|after) )?(?P<span>{_SPAN})(?: time)?(?: (?P<way>{_WAY}))?\b")


def day_in(text: str) -> date | None:
    for pattern in _WRITTEN_DAYS:
        if found := pattern.search(text):
            with suppress(ValueError):
                return date(int(found["year"]), _month_number(found["month"]), int(found["day"]))
    return None


def day_labels(day: date) -> str:
    """Every way to say the day."""
    tens = "twenty" if day.day < 30 else "thirty"
    ordinal = _ORDINAL_WORDS.get(day.day) or f"{tens} {_ORDINAL_WORDS[day.day % 10]}"
    return f"{day:%A %B %b %Y-%m-%d} {day.day} {day.day}{ordinal[-2:]} {ordinal}"


@dataclass(frozen=True)
class Period:
    """The time that a question names."""

    words: str  # as they were said
    rest: str  # the question without them
    spans: tuple[Span, ...]  # what they may mean, the likeliest first
    name: str = ""  # a month or a year, which a note from any time may speak of


def period_in(question: str, today: date) -> Period | None:
    said = " ".join(question.split())
    for pattern, read in _PERIODS:
        if found := pattern.search(said):
            spans = read({name: part.lower() for name, part in found.groupdict("").items()}, today)
            if (found["lead"] or "").lower() == "since":
                spans = [(next((first for first, _ in spans if first <= today), today), today)]
            rest = " ".join(f"{said[: found.start()]} {said[found.end() :]}".split())
            name = found.groupdict().get("month") or found.groupdict().get("year") or ""
            return Period(found["words"], rest, tuple(spans), name)
    return None


def _calendar_span(unit: str, steps: int, today: date) -> Span:
    """The day, week, month, quarter or year that lies `steps` from today's. A week begins on Monday."""
    if unit in ("day", "week"):
        first = today + timedelta(steps * _DAYS_IN[unit] - (today.weekday() if unit == "week" else 0))
        return first, first + timedelta(_DAYS_IN[unit] - 1)
    months = {"month": 1, "quarter": 3, "year": 12}[unit]
    year, month = divmod(((today.year * 12 + today.month - 1) // months + steps) * months, 12)
    return date(year, month + 1, 1), date(year, month + months, monthrange(year, month + months)[1])


def _lately(parts: dict[str, str], today: date) -> list[Span]:
    return [(today - timedelta(_count(parts.get("count", "")) * _DAYS_IN[parts["unit"]]), today)]


def _stepped(parts: dict[str, str], today: date) -> list[Span]:
    """As in "two weeks ago", "last month" and "yesterday"."""
    steps = -_count(parts["count"]) if "count" in parts else _STEPS.get(parts.get("step", parts["words"]), 0)
    return [_calendar_span(parts.get("unit", "day"), steps, today)]


def _days_to_weekday(ahead: int, direction: int) -> int:
    """To the next or the last such weekday, which is never today. This week's lies `ahead` days on."""
    return (ahead % 7 or 7) if direction > 0 else ahead % 7 - 7


def _weekday(parts: dict[str, str], today: date) -> list[Span]:
    """A weekend counts as a Saturday that lasts two days."""
    is_weekend = parts["weekday"] == "weekend"
    ahead = (5 if is_weekend else WEEKDAYS.index(parts["weekday"])) - today.weekday()
    if parts["step"] != "this":
        ahead = _days_to_weekday(ahead, _STEPS[parts["step"]])
    if is_weekend and ahead == -1 and parts["step"] != "this":  # on a Sunday, this weekend is not the last
        ahead -= 7
    first = today + timedelta(ahead)
    return [(first, first + timedelta(1 if is_weekend else 0))]


def _month(parts: dict[str, str], today: date) -> list[Span]:
    month = _month_number(parts["month"])
    latest = today.year - 1 if month > today.month else today.year
    before = today.year - 1 if month >= today.month else today.year
    if parts.get("year") or "year_step" in parts:
        years = [int(parts.get("year") or today.year + _STEPS[parts["year_step"]])]
    elif "step" in parts:
        years = [{"this": today.year, "next": latest + 1}.get(parts["step"], before)]
    else:
        years = [latest, latest + 1, *range(latest - 1, latest - _YEARS_BACK, -1)]
    return [_calendar_span("month", 0, date(year, month, 1)) for year in years]


def _year(parts: dict[str, str], today: date) -> list[Span]:
    return [_calendar_span("year", 0, date(int(parts["year"]), 1, 1))]


def _count(words: str) -> int:
    return int(words) if words.isdigit() else _COUNTS.get(words, 1)


def _month_number(month: str) -> int:
    return int(month) if month.isdigit() else [name[:3] for name in MONTHS].index(month[:3].lower()) + 1


_LEAD = "in|during|from|since|for|over|of|on"
_AFTER_LEAD = "(?(lead)|(?!))"  # "may" and "2000" are other things too, unless "in" or the like goes before
_NO_DAY = rf"(?! (?:the )?(?:\d|twenty|thirty|{'|'.join(ORDINALS)}))"  # one day is found by its labels
_READINGS: dict[str, Callable[[dict[str, str], date], list[Span]]] = {
    rf"(?<!\d )(?<!\dth ){_MONTH},? (?:of )?{_YEAR}": _month,
    rf"{_MONTH} (?:of )?(?P<year_step>this|last|next) year": _month,
    rf"(?:the |this )?(?:last|past|previous) {_COUNT} {_UNIT}s?": _lately,
    rf"(?:the last|(?:the |this )?past) {_UNIT}(?! of)": _lately,
    rf"{_COUNT} {_UNIT}s? ago": _stepped,
    rf"(?<!the ){_STEP} (?P<unit>week|month|quarter|year)": _stepped,
    rf"(?<!the ){_STEP} (?P<weekday>weekend|{_WEEKDAY})": _weekday,
    rf"(?!this may){_STEP} {_MONTH}": _month,
    rf"{'|'.join(_DAY_STEPS)}|today|tonight|this (?:morning|afternoon|evening)": _stepped,
    rf"{_AFTER_LEAD}(?<!of )(?<!on ){_MONTH}{_NO_DAY}": _month,
    rf"(?:(?<=\bin )|(?<=\bduring )|(?<=\bsince )){_YEAR}(?![-/.]\d)": _year,
}
_PERIODS = [
    (re.compile(rf"\b(?:(?P<lead>{_LEAD}) )?(?P<words>{words})(?:['’]s)?\b", re.IGNORECASE | re.ASCII), read)
    for words, read in _READINGS.items()
]


@dataclass(frozen=True)
class Moment:
    """How to get from now to the time that was named."""

    rest: str  # the question without the words that named it
    day: re.Match[str] | None
    steps: tuple[tuple[Fraction, str], ...]
    past: bool  # a date with no year, or a bare weekday, is the last one and not the next

    @property
    def is_now(self) -> bool:
        return not self.steps and (not self.day or self.day["near"] in ("now", "today"))

    @property
    def is_named_day(self) -> bool:
        return bool(self.day and not self.day["near"] and not self.steps)

    @property
    def has_time(self) -> bool:
        return any(unit in _SECONDS for _, unit in self.steps)

    def resolve(self, now: datetime) -> datetime:
        """Raises ValueError or OverflowError where the calendar has no such day."""
        moment = self._named_day(self.day, now) if self.day else now
        for count, unit in self.steps:
            moment = _shifted(moment, count, unit)
        return moment

    def _named_day(self, day: re.Match[str], now: datetime) -> datetime:
        if day["near"]:
            return now + timedelta(_NEAR_DAYS[day["near"]])
        if day["weekday"]:
            ahead = (WEEKDAYS.index(day["weekday"]) - now.weekday()) % 7
            if day["which"] == "last" or self.past:
                return now + timedelta(_days_to_weekday(ahead, -1))
            return now + timedelta(_days_to_weekday(ahead, 1) if day["which"] == "next" else ahead)
        named = MONTHS.index(day["month"] or day["month_last"]) + 1, int(day["day"] or day["day_first"])
        if day["year"] or day["this_year"]:
            return now.replace(int(day["year"] or now.year), *named)
        way = -1 if self.past else 1
        has_passed = named > (now.month, now.day) if self.past else named < (now.month, now.day)
        year = now.year + way if has_passed else now.year
        while named == (2, 29) and not isleap(year):
            year += way
        return now.replace(year, *named)


def find_moment(text: str) -> Moment | None:
    """None when a length of time is named that leads nowhere, as in "what is ten days"."""
    text = _DAY_OF_MONTH.sub(lambda day: f"{day[2] or day[3]} {read_ordinal(day[1] or day[4])}", text)
    words = re.findall(r"\d[\d,.]*\d|[^\s,]+", re.sub(r"(?<=[a-z])-(?=[a-z])|(?<=\d),(?= )", " ", text))
    text = rewritten(" ".join(map(str, with_numbers(words))), table("en")["moments"])
    steps: tuple[tuple[Fraction, str], ...] = ()
    if shift := _SHIFT.search(text):
        sign = -1 if shift["way"] in ("ago", "back", "before") else 1
        steps = tuple((sign * Fraction(count), unit) for count, unit in re.findall(_LENGTH, shift["span"]))
        is_whole = all((count * _UNIT_SIZES[unit]).denominator == 1 for count, unit in steps)
        if not (is_whole and (shift["ahead"] or shift["way"])):
            return None
        if shift["way"] in ("from", "after", "before") and not _NAMED_DAY.match(text, shift.end() + 1):
            return None
        text = text.replace(shift[0], "", 1)
    days = sorted(_NAMED_DAY.finditer(text), key=lambda day: day["near"] in ("now", "today"))
    rest = text.replace(days[0][0], "", 1) if days else text
    is_past = bool(re.search(r"\b(?:was|since)\b", text))
    return Moment(" ".join(rest.split()), days[0] if days else None, steps, is_past)


def _shifted(moment: datetime, count: Fraction, unit: str) -> datetime:
    if unit in _WHOLE_DAYS:
        return moment + timedelta(int(count * _WHOLE_DAYS[unit]))
    if unit in _MONTHS_IN:
        year, month = divmod(moment.year * 12 + moment.month - 1 + int(count * _MONTHS_IN[unit]), 12)
        return moment.replace(year, month + 1, min(moment.day, monthrange(year, month + 1)[1]))
    # Hours pass in UTC, since the clocks may change meanwhile. The system's zone comes as a bare offset.
    later = moment.astimezone(UTC) + timedelta(seconds=int(count * _SECONDS[unit]))
    is_system_zone = isinstance(moment.tzinfo, timezone) and moment.astimezone().tzname() == moment.tzname()
    return later.astimezone(None if is_system_zone else moment.tzinfo)
