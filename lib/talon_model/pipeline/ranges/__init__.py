"""A named part of a document, and reading one from words. `resolving` finds it in a text."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from talon_model.pipeline.ranges.wordings import Fields, SaidWords, load_rules

RANGE_WORDINGS = Path(__file__).with_name("ranges.yaml")

_OPENS_RANGE = re.compile(
    r"the|this|my|all|everything|(sentence|line|paragraph|section)s?|first|second|third|fourth|fifth|next|previous|last|whole|entire"
)
_OPENS_CONTENT = ("saying", "says", "say", "telling", "asking", "that", "if", "whether")
_ENDS_TOPIC = re.compile(
    r"more|less|much|sound|sounds|so|into|to|in|as|a|please|say|says|mean|\w+ier"
    r"|(short|long|clear|simpl|nic|warm|soft|strong|tight|bett|kind|brief|firm|plain|crisp|gentl)er"
)


@dataclass(frozen=True)
class Range:
    """`asdict` stores it as JSON, and `from_json` reads that back."""

    # that, selection, recent; words; character, word, sentence, line, paragraph, section, heading, item,
    # function;
    # caret, start, end, before, after; all, email; page, thread
    unit: str
    # this, its (as in "the paragraph"), next, previous, last, nth, every;
    # starting, ending, containing, about; or "" for the nearest words
    which: str = ""
    words: str = ""
    number: int = 0  # of `nth`: 1 is the first, and -1 the final one
    count: int = 1
    within: "Range | None" = None
    beside: "Range | None" = None  # where `next` and `previous` count from, if not from the caret
    until: "Range | None" = None  # the range runs on to the end of this one
    is_pair: bool = False  # it is this and `until`, without what lies between
    said: str = field(default="", compare=False)  # for messages

    @classmethod
    def from_json(cls, fields: Fields) -> "Range":
        inner: Fields = {name: cls.from_json(each) for name, each in fields.items() if isinstance(each, dict)}
        return cls(**fields | inner)

    @property
    def is_only_read(self) -> bool:
        """It lies beside the field, so the host reads it and nothing changes it."""
        return self.unit in ("page", "thread")

    @property
    def is_local(self) -> bool:
        """It is known by its words or by the caret, and not by counting from an end of the document."""
        if outer := self.within or self.beside:
            return outer.is_local and (self.until is None or self.until.is_local)
        is_counted = self.which in ("nth", "every", "about") or (self.which == "last" and self.unit != "word")
        is_wide = self.unit in ("all", "email", "start", "end", "section", "heading", "function")
        return not (is_counted or is_wide) and (self.until is None or self.until.is_local)

    @property
    def quotations(self) -> list[str]:
        """All the words of the document that it quotes."""
        inner = [
            words for each in (self.within, self.beside, self.until) if each for words in each.quotations
        ]
        return [self.words, *inner] if self.words else inner


def range_in(request: str) -> tuple[Range, str] | None:
    """The range that a request for a model names, and the request with "this" in its place."""
    phrase = SaidWords(request, load_rules(RANGE_WORDINGS))
    named: list[tuple[Range, int, int]] = []
    for start, word in enumerate(phrase.words):
        if named and start < named[-1][2]:
            continue
        if word in _OPENS_CONTENT and start > 0 and not named:
            break
        if _OPENS_RANGE.fullmatch(word) and (found := _range_at(phrase, start)):
            named.append((found[0], start, found[1]))
    if not named:
        found_roughly = (_range_at(phrase, start, "described") for start in range(len(phrase.words)))
        return next(((found[0], request) for found in found_roughly if found), None)
    if len({each for each, _, _ in named}) > 1:
        return Range("all", said="the whole document"), request
    found_range, start, end = named[0]
    before, after = request[: phrase.spans[start][0]], request[phrase.spans[end - 1][1] :]
    closing = re.sub(r".*\w", "", phrase.text(end - 1, end))
    return found_range, f"{before}this{closing}{after}"


def _range_at(phrase: SaidWords, start: int, rule: str = "in_request") -> tuple[Range, int] | None:
    words, previous = phrase.words, phrase.words[start - 1] if start else ""
    if previous in ("a", "an", "one", "another", "every", "each", "me", "per", "with", "add"):
        return None
    # In "rewrite this so the last sentence comes first", the sentence is not what is rewritten.
    if {"this", "it"} & set(words[:start]) and previous not in (
        "in",
        "throughout",
        "across",
        "of",
        "to",
        "on",
    ):
        return None
    for match in sorted(phrase.matches(rule, start), key=lambda each: -each.end):
        found = replace(Range.from_json(match.value), said=phrase.text(start, match.end).rstrip(".,?!"))
        topic = [word for quotation in found.quotations for word in quotation.lower().split()[1:]]
        lacks_complement = match.end == len(words) and previous == "make" and bool(found.quotations)
        if lacks_complement or any(_ENDS_TOPIC.fullmatch(word.strip(".,")) for word in topic):
            continue
        if (
            found.said.lower() == "all"
            or found.unit == "character"
            or (found.beside and found.beside.unit == "words")
        ):
            continue
        following = words[match.end] if match.end < len(words) else ""
        # "The first line of Hamlet" and "everything about Rome" are not in the document.
        if following == "of" or (words[start] == "everything" and following in ("about", "you", "i", "is")):
            return None
        return found, match.end
    return None
