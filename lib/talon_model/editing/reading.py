"""Reads an edit that the words spell out, and tells it from a request that needs judgement."""

import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import yaml

from talon_model.language.text import words_of
from talon_model.language.words import class_of
from talon_model.pipeline.ranges import RANGE_WORDINGS, Range
from talon_model.pipeline.ranges.wordings import Fields, Phrase, load_rules

_WORDINGS = Path(__file__).with_name("edits.yaml")
_VALUES = ("number", "day", "month")
_LONGEST = 150  # words
_CLOSING_COURTESY = re.compile(
    r"(?<!\bword)(?<!\bwith)(?<!\bto)(?<!\bafter)(?<!\bbefore)(?<!\bmany)(?<!\bworks)"
    r"(?:[,.]? (?:please|thanks|thank you|for me|instead))+[.?!]*$",
    re.IGNORECASE,
)
_QUESTION = re.compile(r"\b(?:can|could|would|will) (?:you|we)\b", re.IGNORECASE)
_DETERMINER = re.compile(r"(?:the|all|any|every|some|my|this|that|these|those|his|her|our|their)\b", re.I)
_VAGUE = re.compile(
    r"(?:any|anything|whatever|what|where|something|unnecessary|redundant|repeated|duplicate|extra) ", re.I
)
_DESCRIPTION = re.compile(
    r"(?:something|anything|whatever) \w"
    r"|(?:an?|another|some|its|the) (?:\w+ ){0,3}(?:synonym|alternative|equivalent|opposite)"
    r"|(?:an?|another|some) (?:\w+ ){0,3}(?:word|phrase|term|expression|version|one|way)\b"
    r"|(?:be|sound|make it) (?:more|less|\w+er)\b",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"[\"“'‘](.+?)[,.]?[\"”'’][.?!]?")
_LETTERS = re.compile(r"\w(?:[ ,.-]+\w)+\W*|[A-Z]{2,}\W*")


@dataclass(frozen=True)
class Operation:
    action: str  # one of those in edits.yaml, or `rewrite` if `new` describes the new words
    range: Range | None = None
    new: str = ""  # as it was heard; for `press`, the key
    other: Range | None = None  # what it is swapped or joined with, or where it moves to
    style: str = ""  # the case, the pair of marks, the format or the direction
    count: int = 1
    needs_prefix: bool = False  # without "model" before it, it is dictation

    @property
    def quotations(self) -> list[str]:
        return [words for each in (self.range, self.other) if each for words in each.quotations]


@dataclass(frozen=True)
class ExactEdit:
    """Only the document can settle where "change to do to done" divides, so every reading is kept."""

    said: str
    readings: tuple[Operation, ...]  # the likeliest first
    may_describe: bool = False  # if its words are not in the text, it is a request for a model

    @property
    def action(self) -> str:
        return self.readings[0].action


def read_edit(words: str) -> ExactEdit | None:
    """`words` are those after "model". None if they are no exact edit, whatever the document holds."""
    said = " ".join(words.split())
    if said.count(" ") >= _LONGEST:
        return None
    if _QUESTION.search(said[:25]):
        said = said.rstrip("?")
    rules = load_rules(RANGE_WORDINGS, _WORDINGS)
    bare = _CLOSING_COURTESY.sub("", said)
    found = Phrase(bare if " " in bare else said, rules).readings("phrase")
    operations = sorted(filter(_is_well_formed, map(_operation, found)), key=_unlikeliness)
    plainest = min(
        operations, key=lambda each: len(words_of(" ".join([each.new, *each.quotations]))), default=None
    )
    if plainest is None or _needs_judgement(plainest, said):
        return None
    readings: dict[object, Operation] = {}
    for each in operations:
        # "The name" is not the word "name".
        lost_determiner = any(
            f"the {words.lower()}" in said.lower() and _has(words, "things") for words in each.quotations
        )
        if not lost_determiner and not _needs_judgement(each, said):
            is_described = each.action == "replace" and _DESCRIPTION.match(each.new)
            # Of readings that differ only in how much they take for new words, the first is right.
            key = (each.action, *each.quotations) if each.action == "replace" and each.quotations else each
            readings.setdefault(key, replace(each, action="rewrite") if is_described else each)
    may_describe = any(_describes(words, said, "things") for words in _named(plainest))
    return ExactEdit(said, tuple(readings.values()), may_describe) if readings else None


def _operation(fields: Fields) -> Operation:
    fields = {"range": fields.get("fallback")} | fields
    first, other, scope = (
        Range.from_json(each) if (each := fields.get(name)) else None for name in ("range", "other", "scope")
    )
    if first and scope:
        first = _narrowed(first, scope)
    if first and other and first.unit == "same":
        first = replace(first, unit=other.unit)
    if first and other:
        other = _with_unit(other, "paragraph" if first.unit == "that" else first.unit)
    new = fields.get("new", "")
    if isinstance(new, dict):
        new = new["words"]  # a mark
    elif quoted := _QUOTED.fullmatch(new):
        new = quoted[1]
    plain = {name: fields[name] for name in ("action", "style", "count", "needs_prefix") if name in fields}
    return Operation(range=first, other=other, new=new, **plain)


def _narrowed(wanted: Range, scope: Range) -> Range:
    return replace(wanted, within=_narrowed(wanted.within, scope) if wanted.within else scope)


def _with_unit(wanted: Range, unit: str) -> Range:
    """For "the previous one"."""
    if wanted.unit == "same":
        return replace(wanted, unit=unit)
    return replace(wanted, within=_with_unit(wanted.within, unit)) if wanted.within else wanted


def _is_well_formed(operation: Operation) -> bool:
    wanted = operation.range
    match operation.action:
        case "respell":
            return bool(_LETTERS.fullmatch(operation.new)) or len(operation.new.split()) > 2
        case "move":  # the range must not be the cursor
            return not any(re.search("cursor|caret", words) for words in operation.quotations)
        case "join":  # to join sentences is to reword them
            return wanted is not None and wanted.unit != "sentence"
        case "swap":
            return bool(operation.other or (wanted and (wanted.count == 2 or not wanted.which)))
    return True


def _unlikeliness(operation: Operation) -> tuple[int, int, int]:
    """The reading that leaves the least unexplained wins. Of two quotations, the longer is tried first."""
    new_words = 0 if operation.action == "respell" else len(words_of(operation.new))
    quoted = [words for words in operation.quotations if words_of(words)]
    return new_words, len(quoted), -len("".join(quoted))


def _named(operation: Operation) -> list[str]:
    return [operation.new] if operation.action == "correct" else operation.quotations


def _needs_judgement(operation: Operation, said: str) -> bool:
    named, new = _named(operation), operation.new
    if any(_describes(words, said, "qualities") or _VAGUE.match(words) for words in named):
        return True
    match operation.action:
        case "copy" | "read" | "select" | "delete":
            return any(_describes(words, said, "ours") and len(words.split()) < 4 for words in named)
        case "correct":
            return bool(Phrase(new, load_rules(RANGE_WORDINGS)).readings("unquoted"))
        case "replace" if not named:
            is_manner = len(new.split()) < 5 and (_has(new, "manners") or _has(new, "qualities"))
            return is_manner or bool(_DESCRIPTION.match(new))
        case "replace":  # "change the meeting to Monday" means its day
            is_value = all(class_of(word) in _VALUES for word in new.split())
            was_value = any(class_of(word) in _VALUES for word in named[0].split())
            return is_value and not was_value and _describes(named[0], said, "")
        case "insert" if re.match(r"(an?|some|the|more|that|something|another) \w", new, re.IGNORECASE):
            return not named or _has(new, "qualities") or _has(new, "pieces")
    return False


def _describes(words: str, said: str, kind: str) -> bool:
    """Whether they follow "the" or the like, and hold a word of that kind."""
    has_determiner = _DETERMINER.match(words) or re.search(
        rf"\b{_DETERMINER.pattern} {re.escape(words)}", said, re.I
    )
    return bool(has_determiner) and (not kind or _has(words, kind))


def _has(words: str, kind: str) -> bool:
    plain = (word for word in words_of(words) if class_of(word.removesuffix("s")) != "day")
    return any(map(_judgement_words()[kind].fullmatch, plain))


@cache
def _judgement_words() -> dict[str, re.Pattern[str]]:
    lists = yaml.safe_load(Path(__file__).with_name("judgement.yaml").read_text(encoding="utf-8"))
    return {kind: re.compile("|".join(words.split())) for kind, words in lists.items()}
