"""What was said, shown and done, and the answers that code can give about it: lists, and looking back."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from talon_model.ask.wording import LONGEST_QUESTION, WORDING, phrases, plain
from talon_model.language.numbers import ORDINAL, read_ordinal, with_numbers
from talon_model.language.words import any_line, keyed

EventKind = Literal["asked", "answered", "listed", "opened", "did"]

MOST_EVENTS = 50

_ELLIPSIS = re.compile(r"(?:and (?:what|how) about|(?:what|how) about|and) ((?:\S+ ){0,3}\S+)")
_WHEN = r"(?: now| earlier| again| a (?:moment|second|minute) ago| ?(?P<before>before(?: that| this)?))?"
_VERBS = {"answered": "said", "asked": "asked", "opened": "opened"}
_RETOLD = {"answered": "I said: {}", "asked": "You said: {}", "opened": "I opened {}."}

_LIST = (
    r"(?:the|that|this|your|those|these) (?:(?P<name>[\w ]{1,30}?) )??"
    r"(?:list|options|choices|menu|results|items|sources|suggestions|patterns)"
    r"(?: of (?P<topic>[\w ]{1,30}?))?"
    r"(?: (?:that )?you (?:just )?(?:gave|showed|listed|made)(?: me)?| above|(?: from)? (?:before|earlier))?"
)
_IN = r"(?:also |included |anywhere |listed )?(?:in|on|among|one of|part of)"
_ITEM = r"(?:item|one|option|entry|thing|choice)"
_MEMBERSHIP = (
    re.compile(rf"(?:is|was|are|were) (?:there )?(?P<term>.+?) {_IN} (?:{_LIST}|there|them|those)(?: too)?"),
    re.compile(rf"(?:if|whether) (?P<term>.+?) (?:is|was|are) {_IN} {_LIST}"),
    re.compile(rf"(?:does|did|do) {_LIST} (?:have|contain|include|mention) (?P<term>.+)"),
)
_POSITION = re.compile(
    rf"(?:what|which) (?:is|was) (?:the (?P<ordinal>{ORDINAL}|last) {_ITEM}"
    rf"|(?:{_ITEM} number|{_ITEM}|number) (?P<number>\w+))(?: (?:in|on|of) {_LIST})?"
)
_ENDS_WITH_LIST = re.compile(rf"\b{_LIST}(?: again)?$")
_LATEST = ("last", "latest", "current")
_DESCRIPTION = phrases(WORDING["descriptions"])
_LETTERS = keyed("b bee, c cee, d dee, f eff, g gee, j jay, k kay")
_WORD = re.compile(r"\w+[+#]*")
_LONGEST_NAME = 6  # words; anything longer is a clause
_MARKED_ITEM = re.compile(r"([ \t]*)(?:[-*+•]|\d{1,3}[.)])[ \t]+(\S.*)")
_LEAD_IN = re.compile(r"^.{0,200}?(?::|\b(?:are|include)\b:?)\s")
_SEPARATOR = re.compile(r"(?:[,;]\s|\n)\s*(?:and |or )?| and | or ")
_CLAUSE = re.compile(r"\b(?:is|was|will|has|you|yes|no|sure)\b", re.IGNORECASE)
_LONGEST_BARE_LIST = 2000  # characters


@dataclass(frozen=True)
class Event:
    """Events are passed oldest first, without the question that is being answered."""

    kind: EventKind
    text: str  # one item a line for "listed"; a description for "opened" and "did"
    title: str = ""  # the name of a listed panel


def new_part(text: str) -> str | None:
    """The "friday" of "what about friday"."""
    return found[1] if (found := _ELLIPSIS.fullmatch(text)) else None


@dataclass(frozen=True)
class _Lookback:
    kind: str  # of event; "" keeps that of the question before
    goes_back: bool  # it asks for what came before the last answer's subject


@dataclass(frozen=True)
class _ShownList:
    items: tuple[str, ...]
    about: str  # its title, its lead-in and the request that it answered
    exact: bool  # the items' bounds and order are beyond doubt


class Recollection:
    def __init__(self, events: Sequence[Event]) -> None:
        self.events = list(events[-MOST_EVENTS:])
        self.topic = ""  # the last question that stood on its own, in plain wording
        self._questions: dict[int, str] = {}
        for index, event in enumerate(self.events):
            if event.kind == "asked":
                text = plain(event.text) if len(event.text) <= LONGEST_QUESTION else ""
                text = self._questions[index] = re.sub(r"^(?:model )?ask ", "", text)
                self.topic = self.topic if new_part(text) else text

    @property
    def last_answer(self) -> str:
        last = next((event for event in reversed(self.events) if event.kind != "did"), None)
        return last.text if last and last.kind == "answered" else ""

    def answer(self, text: str) -> str | None:
        """Only where code can tell for certain."""
        if lookback := _read_lookback(text):
            return self._looked_back(lookback)
        question = _read_list_question(text)
        if not question or not (lists := self._lists_meant_by(question)):
            return None
        if question.re is _POSITION:
            return _item_at(question, lists[0].items) if lists[0].exact else None
        return _membership(question["term"].strip("\"' "), lists, self.without_echoes())

    def is_continued_by(self, text: str, reads_like_follow_up: bool) -> bool:
        if (mention := _ENDS_WITH_LIST.search(text)) and self._lists_meant_by(mention):
            return True
        question = _read_list_question(text)
        names_no_list = question and not (question["name"] or question["topic"])
        return bool(self.events and (reads_like_follow_up or names_no_list or new_part(text)))

    def without_echoes(self) -> list[Event]:
        """Leaves out turns that only repeat earlier ones: "No, F is not in the list" is no list with F."""
        return self._without(lambda text: _read_lookback(text) or _read_list_question(text))

    def _lists_meant_by(self, mention: re.Match[str]) -> list[_ShownList]:
        lists, name = list(_shown_lists(self.without_echoes())), mention["name"] or mention["topic"]
        if name in _LATEST:
            return lists[:1]
        return [each for each in lists if not name or _naming(name).search(each.about)]

    def _without(self, is_left_out: Callable[[str], object]) -> list[Event]:
        asked = {index for index, text in self._questions.items() if is_left_out(text)}
        answered = {
            index for index, each in enumerate(self.events) if each.kind == "answered" and index - 1 in asked
        }
        return [event for index, event in enumerate(self.events) if index not in asked | answered]

    def _looked_back(self, lookback: _Lookback) -> str | None:
        """The "that" of "before that" is what the question before found, so such questions are replayed."""
        run = [lookback]
        for index, event in reversed(list(enumerate(self.events))):
            if earlier := _read_lookback(self._questions.get(index, "")):
                run.insert(0, earlier)
            elif event.kind != "did" and not (event.kind == "answered" and index - 1 in self._questions):
                break  # an answer may have been copied or read aloud in between
        if not any(question.kind for question in run):
            return None  # "before that" follows a question that only the model could read
        events, kind, position = self._without(_read_lookback), "answered", None
        for question in run:
            kind = question.kind or kind
            if not (places := [index for index, event in enumerate(events) if event.kind == kind]):
                continue
            if position is None or not question.goes_back:
                position = places[-1]
            if question.goes_back:
                position = max((index for index in places if index < position), default=-1)
        if position is None or not places:
            return f"{'You' if kind == 'asked' else 'I'} have not {_VERBS[kind]} anything yet."
        if position < 0:
            return "I remember nothing before this. " + _RETOLD[kind].format(events[places[0]].text)
        return _RETOLD[kind].format(events[position].text)


def _read_lookback(text: str) -> _Lookback | None:
    text = re.sub(r" (?:just|last|latest|previous|that(?= you))\b", "", text)
    for kind, ways in WORDING["lookbacks"].items():
        if found := re.fullmatch(any_line(ways) + _WHEN, text):
            return _Lookback(kind, goes_back=bool(found["before"]))
    return None


def _read_list_question(text: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(text) for pattern in (*_MEMBERSHIP, _POSITION))), None)


def _item_at(question: re.Match[str], items: tuple[str, ...]) -> str | None:
    if ordinal := question["ordinal"]:
        position = len(items) if ordinal == "last" else read_ordinal(ordinal)
    elif (number := _in_digits(question["number"])).isdecimal():
        position = int(number)
    else:
        return None
    return items[position - 1] if 0 < position <= len(items) else f"The list ends at item {len(items)}."


def _membership(term: str, lists: list[_ShownList], events: Sequence[Event]) -> str | None:
    name = re.sub(r"^(?:(?:an?|the) )?(?:letter )?", "", term)
    if not _WORD.search(name):
        return None
    naming = _naming(name)
    for shown in lists:
        # A mention in an item's description does not make an item.
        if named := [item for item in shown.items if naming.search(_heading(item))]:
            where = "the list" if shown is lists[0] else "an earlier list"
            return f"Yes, “{min(named, key=len)}” is in {where}."
    # It may be an item that was described, misheard or abbreviated.
    headings = [_heading(item).lower() for item in lists[0].items]
    initials = ["".join(word[0] for word in heading.split()) for heading in headings if " " in heading]
    is_near = name in initials or (len(name.split()[-1]) > 3 and get_close_matches(name, headings, 1, 0.75))
    if is_near or _DESCRIPTION.search(term) or len(name.split()) > 3:
        return None
    # It may stand in a list that was not recognised, unless the one meant was named.
    listed = {item for shown in _shown_lists(events) if shown not in lists for item in shown.items}
    lines = (line for event in events if event.kind != "asked" for line in event.text.splitlines())
    if any(naming.search(line) and not any(item in line for item in listed) for line in lines):
        return None
    return f"No, “{name.upper() if len(name) == 1 else name}” is not in the list."


def _heading(item: str) -> str:
    if len(item.split()) <= _LONGEST_NAME:
        return item
    return " ".join(re.split(r": | [-–—] | \(", item)[0].split()[:_LONGEST_NAME])


def _naming(name: str) -> re.Pattern[str]:
    """Finds the name as whole words, singular or plural, with its numbers in words or digits."""
    forms = {name, _in_digits(name), _LETTERS.get(name, name)}
    return re.compile(rf"(?<![\w'’])(?:{'|'.join(map(_spelled, forms))})(?![\w+#])", re.IGNORECASE)


def _spelled(form: str) -> str:
    if form in ("a", "i"):
        return rf"{form}(?!['’]| (?-i:[a-z]))"  # the letter, not the word in "A new hope"
    words = [
        re.escape(word.removesuffix("s")) + "(?:e?s)?" if len(word) > 2 else re.escape(word)
        for word in _WORD.findall(form)
    ]
    return r"\W*".join(words)


def _in_digits(text: str) -> str:
    return " ".join(map(str, with_numbers(_WORD.findall(text), across_and=False)))


def _shown_lists(events: Sequence[Event]) -> Iterator[_ShownList]:
    """Newest first."""
    for index, event in reversed(list(enumerate(events))):
        lines = [line for line in re.sub(r"\*\*|`|\[[ x]\] ", "", event.text).splitlines() if line.strip()]
        if lines and event.kind in ("answered", "listed"):
            request = events[index - 1].text if index and events[index - 1].kind == "asked" else ""
            about = f"{event.title} {request[:200]} {lines[0][:200].rpartition(':')[0]}"
            items, exact = _items(lines, is_panel=event.kind == "listed")
            if items:
                yield _ShownList(tuple(map(str.strip, items)), about, exact)


def _items(lines: list[str], *, is_panel: bool) -> tuple[list[str], bool]:
    matches = [_MARKED_ITEM.match(line) for line in lines]
    if is_panel:
        return [found[2] if found else line for found, line in zip(matches, lines, strict=True)], True
    if not (marked := list(filter(None, matches))):
        return _unmarked_items("\n".join(lines)), False
    is_one_run = all(matches[matches.index(marked[0]) :][: len(marked)])
    return [found[2] for found in marked], is_one_run and len({found[1] for found in marked}) == 1


def _unmarked_items(text: str) -> list[str]:
    if len(text) > _LONGEST_BARE_LIST:
        return []
    body = _LEAD_IN.sub("", text)
    items = [item.rstrip(".") for item in _SEPARATOR.split(body) if item.strip()]
    is_sentence = body == text and text.endswith(".")
    are_names = all(len(item.split()) <= _LONGEST_NAME and not _CLAUSE.search(item) for item in items)
    return items if are_names and len(items) >= (3 if is_sentence else 2) else []
