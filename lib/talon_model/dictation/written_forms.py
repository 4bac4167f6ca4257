"""Numbers, money, dates, times and addresses as they are usually written.

A number of one word stays a word unless it has a unit. Number words that fit no form stay as they were said.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from text_to_num import text2num

from talon_model.language.lexicon import is_english, is_usually_a_name
from talon_model.language.numbers import DIGITS, ORDINAL, ORDINALS, SCALES, TEENS, TENS, read_ordinal
from talon_model.language.words import MONTHS, class_of, key_of, listed, table, unit_of

_ENGLISH = table("en")["numbers"]
_CONTEXT = 60  # characters on either side of a number
_LONGEST_NUMBER = 40  # words
_WORD = re.compile(r"[^\W\d_]+")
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
_HALF_OF_DAY = re.compile(r" (?:([ap]) m\b\.?|(?=[ap]\.m\.|pm\b|am\b(?! (?-i:I)\b| i\b)))", re.IGNORECASE)
_STREET = re.compile(rf"(?: (?!the |a |of |on |in |to )\w+){{1,2}} (?i:{_any(_ENGLISH['streets'])})\b")
_RANGE = re.compile(rf"\b({_TWO_DIGITS}|{_UNIT}) (to|and|or) \Z", re.IGNORECASE)
_PART = r"(?:(?:[^\W_] ){1,30}[^\W_]\b|g mail|\w[\w-]*)"
_DOMAIN = (
    rf"{_PART}(?: dot {_PART}){{0,4}}? dot {_any(_ENGLISH['domains'])}(?: dot {_any(_ENGLISH['domains'])})?"
)
_WEB_ADDRESS = re.compile(rf"\b(?<!['’]){_DOMAIN}\b(?: slash \w[\w-]*)*", re.IGNORECASE)
_MAIL_ADDRESS = re.compile(
    rf"(?P<before>\S+ )?\b(?<!['’])(?P<box>\w[\w.-]*(?: (?:dot|underscore|dash) \w+){{0,4}})"
    rf" at (?P<host>\w[\w.-]*\.{_any(_ENGLISH['domains'])})\b(?!/)",
    re.IGNORECASE,
)
_SIGNS = {"dot": ".", "slash": "/", "underscore": "_", "dash": "-"}
_BEFORE_MAILBOX = ("to", "is", "at", "email", "e-mail", "mail", "contact", "cc", "from", "address", "use")


def in_written_form(text: str, language: str = "en") -> str:
    if "numbers" not in table(language):
        return text
    if language == "en":
        text = _with_addresses(text)
        for pattern in _DATES:
            text = pattern.sub(_date, text)
        text = _LONG_ORDINAL.sub(lambda found: _ordinal(read_ordinal(found[0].lower())), text)
        text = re.sub(r"(?<=[a-z]{2})(?=[$€£]\d)", " ", text)  # the recogniser writes "cost$25"
        text = re.sub(r"\b[Mm]ister(?= [A-Z])", "Mr.", text)
    written, position = "", 0
    for start, end in _runs(text, language):
        before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
        if start >= position and (form := _form(before, text[start:end], after, language)):
            number, used = form
            written += text[position:start]
            if (used or _HALF_OF_DAY.match(after)) and language == "en":
                written = _with_range_start(written, number)
            written, position = written + number, end + used
    return written + text[position:]


def _with_addresses(text: str) -> str:
    def joined(words: str) -> str:
        return "".join(_SIGNS.get(word, word) for word in words.lower().split())

    def web(found: re.Match[str]) -> str:
        return found[0] if class_of(found[0].split(" dot ")[0]) == "determiner" else joined(found[0])

    def mail(found: re.Match[str]) -> str:
        """ "Find us at example.com" and "I work at example.com" name no mailbox."""
        box, before = joined(found["box"]), found["before"] or ""
        is_name = is_usually_a_name(box) or not is_english(box) or box in _ENGLISH["mailboxes"].split()
        has_mail_host = found["host"].lower().partition(".")[0] in _ENGLISH["mail_hosts"].split()
        is_expected = not before or before.endswith(": ") or key_of(before.strip()) in _BEFORE_MAILBOX
        if (is_name and is_expected) or (has_mail_host and not class_of(box)) or not box.isalpha():
            return f"{before}{box}@{found['host'].lower()}"
        return found[0]

    text = _WEB_ADDRESS.sub(web, text) if " dot " in text else text
    return _MAIL_ADDRESS.sub(mail, text) if " at " in text else text


def _date(found: re.Match[str]) -> str:
    parts = {name: (part or "").lower() for name, part in found.groupdict().items()}
    month, day, year = parts["month"], parts.get("day", ""), parts["year"]
    before, after = found.string[max(0, found.start() - 12) : found.start()], found.string[found.end() :][:20]
    if month in ("may", "march") and not year and not parts.get("of"):  # "we may first ask"
        is_placed = class_of((before.split() or [""])[-1]) in ("preposition", "day")
        if not is_placed and (found["month"].islower() or not before):
            return found[0]
    is_counted = day in ("first", "second") and re.match(r" (?:half|quarter|week|time|edition|hand)\b", after)
    number = read_ordinal(day) if re.fullmatch(ORDINAL, day) else int(_groups(_words(day)) or 0)
    if is_counted or number > 31 or (day[:1].isdigit() and not year):
        return found[0]
    year = year and (_cardinal(_words(year), "en") or _groups(_words(year)))
    if parts.get("of"):
        return f"{_ordinal(number)} of {month.title()} {year}".strip()
    if day and year:
        return f"{month.title()} {number}, {year}"
    return f"{month.title()} {year or _ordinal(number)}"


def _ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def _words(text: str) -> list[str]:
    return text.lower().replace("-", " ").split()


@lru_cache(maxsize=20_000)
def is_number_word(word: str, language: str) -> bool:
    if language == "en":
        return word.lower() in DIGITS | TEENS | TENS | SCALES
    return bool(_cardinal([word.lower()], language))


def _runs(text: str, language: str) -> list[tuple[int, int]]:
    """The start and end of each run of number words."""
    rules = table(language)["numbers"]
    gap = rf"[ -]|[ -](?:{rules['point']}|{rules.get('joiner', 'oh?')})(?: oh?)*[ -]"
    runs: list[tuple[int, int]] = []
    for word in _WORD.finditer(text):
        if is_number_word(word[0], language):
            start, end = runs[-1] if runs else (0, 0)
            between = text[end : word.start()]
            after_scale = between == " and " and text.endswith(tuple(SCALES), start, end)
            is_article = (
                class_of(text[start:end], language) == "determiner"
                and len(_cardinal([word[0].lower()], language)) < 4
            )
            if runs and not is_article and (after_scale or re.fullmatch(gap, between, re.IGNORECASE)):
                runs[-1] = (start, word.end())
            else:
                runs.append(word.span())
    return runs


def _cardinal(words: list[str], language: str) -> str:
    """Its digits, or "" if the words are not one whole number."""
    try:
        return str(text2num(" ".join(word for word in words if word != "and"), language)) if words else ""
    except ValueError:
        return ""


def _groups(words: list[str]) -> str:
    """The digits of a number that is said in pieces: "nineteen eighty four", "two oh five"."""
    said = " ".join(words)
    pieces = re.findall(rf"\b(?:{_any(TENS)} {_UNIT}\b|\w+)", said)
    if said.endswith("teen hundred"):
        return _cardinal(words, "en")
    if not set(words) <= {*DIGITS, *TEENS, *TENS, *_ZEROS}:
        return ""
    return "".join("0" if piece in _ZEROS else _cardinal(piece.split(), "en") for piece in pieces)


def _figure(words: list[str], language: str) -> str:
    """One number as it is written: `1,500`, `3.14`, `2.5 million`. "" if the words are not one."""
    rules = table(language)["numbers"]
    if (
        len(words) > 1
        and words[-1] in _BIG
        and language == "en"
        and not set(words[:-1]) & {*_BIG, "thousand"}
    ):
        count = _figure(words[:-1], language)
        return count and f"{count} {words[-1]}"
    if rules["point"] in words:
        cut = words.index(rules["point"])
        whole, tail = _figure(words[:cut], language), words[cut + 1 :]
        digits = _groups(tail) if language == "en" else _cardinal(tail, language)
        if language != "en" and all(len(_cardinal([word], language)) == 1 for word in tail):
            digits = "".join(_cardinal([word], language) for word in tail)
        return whole and digits and f"{whole}{rules['decimal_mark']}{digits}"
    digits = _cardinal(words, language)
    if len(words) > 1 and _cardinal(words[:1], language) == "0":
        return ""
    if len(digits) < 4 or (len(digits) == 4 and language != "en"):
        return digits
    return f"{int(digits):,}".replace(",", rules["thousands_mark"])


def _form(before: str, said: str, after: str, language: str) -> tuple[str, int] | None:
    """How a run of number words is written, and how many characters of `after` that uses up."""
    words, last = _words(said), key_of((before.split() or [""])[-1])
    following = key_of(re.split("[ -]", after)[1]) if after[:1] in (" ", "-") else ""
    is_part_of_a_word = before[-1:] in ("-", "_", "@", "/") or re.match(r"[\w@'’]|\.\w", after)
    if is_part_of_a_word or before[-1:].isdigit() or last[-1:].isdigit() or len(words) > _LONGEST_NUMBER:
        return None
    if language == "en":
        goes_on = following.removesuffix("s") in ORDINALS and following not in ("second", "seconds")
        if words[0] in SCALES or goes_on or re.match(r" and an? (?:half|quarter|third)\b", after):
            return None
    figure = _figure(words, language)
    if figure and (with_unit := _with_unit(before, figure, after, language)):
        return with_unit
    if language == "en":
        return _english_form(last, words, after, figure)
    is_one = figure == "1"  # or the article
    is_round = len(figure.strip("0\u00a0.")) <= 1 or figure in map(str, range(20))
    is_date = re.match(rf" (?:de )?{_any(listed('months', language))}\b", after, re.IGNORECASE)
    return (figure, 0) if figure and ((is_date and not is_one) or not is_round) else None


def _with_unit(before: str, figure: str, after: str, language: str) -> tuple[str, int] | None:
    rules = table(language)["numbers"]
    if percent := re.match(rf" (?:{rules['percent']})\b", after, re.IGNORECASE):
        return figure + rules["percent_sign"], percent.end()
    for names, sign in rules["currencies"].items():
        if not (money := re.match(rf" {names}\b", after, re.IGNORECASE)) or (
            figure == "1" and language != "en"
        ):
            continue
        cents = re.match(
            rf"{money[0]}(?: \w{{1,3}})?? (\w+(?:[ -]\w+)??) (?:{rules['cents']})\b", after, re.I
        )
        cents = cents or re.match(rf"{money[0]} (\w+(?:[ -]\w+)?)(?=[,.!?]|$)", after)
        digits = _cardinal(_words(cents[1]), language) if cents and figure.replace(",", "").isdigit() else ""
        if cents and 0 < len(digits) <= 2:
            figure, money = f"{figure}{rules['decimal_mark']}{digits:0>2}", cents
        elif sign == "£" and not re.search(
            r"(?i)\b(?:cost|pa[iy]|price|fee|owe|charg|spen[dt]|worth)", before
        ):
            return None  # it may be a weight
        return rules["money"].format(sign=sign, amount=figure), money.end()
    return None


def _english_form(last: str, words: list[str], after: str, figure: str) -> tuple[str, int] | None:
    groups = _groups(words)
    following = key_of(after.split()[0]) if after[:1] == " " and after.split() else ""
    is_measure = unit_of(following) in _ENGLISH["measures"].split()
    time = re.fullmatch(rf"({_UNIT}|ten|eleven|twelve)(?: ({_TWO_DIGITS}))?", " ".join(words))
    if time and int(minutes := _groups(_words(time[2] or "")) or "0") < 60:
        clock = _cardinal([time[1]], "en") + (f":{minutes:0>2}" if time[2] else "")
        if half := _HALF_OF_DAY.match(after):
            return (f"{clock} {half[1].lower()}.m.", half.end()) if half[1] else (clock, 0)
        is_counted = is_measure or (following.endswith("s") and not class_of(following))
        if (
            time[2]
            and last in _ENGLISH["before_times"].split()
            and not is_counted
            and not _STREET.match(after)
        ):
            return clock, 0
    is_labelled = last in _ENGLISH["labels"].split()
    if re.fullmatch(_YEAR, " ".join(words)) and not is_measure:
        is_placed = class_of(last) == "preposition" or last in ("year", "since") or is_labelled
        if (
            words[:2] == ["two", "thousand"]
            and not following.endswith("s")
            and (len(words) > 2 or last == "in")
        ):
            return figure.replace(",", ""), 0
        if groups and (is_placed or len(words) > 2):
            return groups, 0
    is_address = _STREET.match(after) and (last in ("at", "to", "is") or not last) and words != ["one"]
    is_counting = groups in "012345678910" or groups in "109876543210"
    if (is_address or (is_labelled and len(groups or figure) > 1)) and (figure or groups):
        return figure.replace(",", "") or groups, 0
    if len(words) >= 5 and groups and not is_counting:
        return (
            f"{groups[:3]}-{groups[3:6]}-{groups[6:]}" if len(groups) == 10 and groups[0] != "0" else groups
        ), 0
    if last == "at" and words[:2] == ["one", "point"] and not is_measure:
        return None
    return (figure, 0) if figure and (len(words) > 1 or (is_measure and len(figure) > 1)) else None


def _with_range_start(written: str, number: str) -> str:
    """The start of "five to ten percent" follows its end into digits."""
    if not (found := _RANGE.search(written, max(0, len(written) - _CONTEXT))):
        return written
    sign = "" if number[0].isdigit() else number[0]
    return f"{written[: found.start()]}{sign}{_groups(_words(found[1]))} {found[2]} "
