"""The day that a note is from, and the days that a question is about."""

import re
from calendar import monthrange
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from talon_model.language.numbers import ORDINALS, SMALL
from talon_model.language.words import MONTHS, WEEKDAYS

Span = tuple[date, date]  # the first day and the last

_COUNTS = SMALL | {"a": 1, "a couple of": 2, "couple of": 2, "few": 3, "a few": 3}
_ORDINAL_WORDS = {value: word for word, value in ORDINALS.items()}
_STEPS = {"this": 0, "last": -1, "previous": -1, "next": 1}
_DAY_STEPS = {"the day before yesterday": -2, "yesterday": -1, "last night": -1, "tomorrow": 1}
_DAYS_IN = {"day": 1, "week": 7, "month": 31, "quarter": 92, "year": 365}
_YEARS_BACK = 10

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTH = rf"(?P<month>{'|'.join(MONTHS)})"
_SHORT_MONTH = rf"(?P<month>{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in MONTHS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_UNIT = rf"(?P<unit>{'|'.join(_DAYS_IN)})"
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})"
_STEP = rf"(?P<step>{'|'.join(_STEPS)})"
# 03/04/2024 is left alone, since it means two different days.
_WRITTEN_DAYS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<!\d){_YEAR}(?P<mark>[-_./ ]?)(?P<month>\d\d)(?P=mark)(?P<day>\d\d)(?!\d)",
        rf"\b{_SHORT_MONTH} {_DAY},? {_YEAR}\b",
        rf"\b{_DAY} {_SHORT_MONTH},? {_YEAR}\b",
    )
]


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


def _ago(parts: dict[str, str], today: date) -> list[Span]:
    return [_calendar_span(parts["unit"], -_count(parts["count"]), today)]


def _stepped(parts: dict[str, str], today: date) -> list[Span]:
    return [_calendar_span(parts["unit"], _STEPS[parts["step"]], today)]


def _near_day(parts: dict[str, str], today: date) -> list[Span]:
    return [_calendar_span("day", _DAY_STEPS.get(parts["words"], 0), today)]


def _weekday(parts: dict[str, str], today: date) -> list[Span]:
    """A weekend counts as a Saturday that lasts two days."""
    is_weekend = parts["weekday"] == "weekend"
    ahead = (5 if is_weekend else WEEKDAYS.index(parts["weekday"])) - today.weekday()
    if step := _STEPS[parts["step"]]:
        ahead = ahead - 7 if is_weekend and step < 0 else step * (step * ahead % 7 or 7)
    first = today + timedelta(ahead)
    return [(first, first + timedelta(is_weekend))]


def _month(parts: dict[str, str], today: date) -> list[Span]:
    month = _month_number(parts["month"])
    latest = today.year - (month > today.month)
    if parts.get("year"):
        years = [int(parts["year"])]
    elif step := parts.get("year_step"):
        years = [today.year + _STEPS[step]]
    elif step := parts.get("step"):
        years = [{-1: today.year - (month >= today.month), 0: today.year, 1: latest + 1}[_STEPS[step]]]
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
    rf"{_COUNT} {_UNIT}s? ago": _ago,
    rf"(?<!the ){_STEP} (?P<unit>week|month|quarter|year)": _stepped,
    rf"(?<!the ){_STEP} (?P<weekday>weekend|{'|'.join(WEEKDAYS)})": _weekday,
    rf"(?!this may){_STEP} {_MONTH}": _month,
    rf"{'|'.join(_DAY_STEPS)}|today|tonight|this (?:morning|afternoon|evening)": _near_day,
    rf"{_AFTER_LEAD}(?<!of )(?<!on ){_MONTH}{_NO_DAY}": _month,
    rf"(?:(?<=\bin )|(?<=\bduring )|(?<=\bsince )){_YEAR}(?![-/.]\d)": _year,
}
_PERIODS = [
    (re.compile(rf"\b(?:(?P<lead>{_LEAD}) )?(?P<words>{words})(?:['’]s)?\b", re.IGNORECASE | re.ASCII), read)
    for words, read in _READINGS.items()
]
