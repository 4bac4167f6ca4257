"""Reads an edit that the words spell out, and tells it from a request that needs judgement."""

import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import yaml

from talon_model.language.text import words_of
from talon_model.language.words import class_of, key_of, listed
from talon_model.pipeline.ranges import RANGE_WORDINGS, Range
from talon_model.pipeline.ranges.wordings import Fields, SaidWords, load_rules

_WORDINGS = Path(__file__).with_name("edits.yaml")
_VALUES = ("number", "day", "month")
_KEY_NAMES = {"control": "ctrl", "command": "cmd", "option": "alt", "windows": "super", "return": "enter"}
_CHORD = re.compile(
    r"((ctrl|cmd|alt|super|shift)-)*"
    r"(enter|tab|escape|space|backspace|delete|home|end|pageup|pagedown|left|right|up|down|f\d\d?|\w)"
)
_MOST_PRESSES = 50
_LONGEST = 150  # words
_CLOSING_COURTESY = re.compile(
    r"(?<!\bword)(?<!\bwith)(?<!\bto)(?<!\bafter)(?<!\bbefore)(?<!\bmany)(?<!\bworks)"
    r"(?:[,.]? (?:please|thanks|thank you|for me|instead))+[.?!]*$",
    re.IGNORECASE,
)
_QUESTION = re.compile(r"\b(?:can|could|would|will) (?:you|we)\b", re.IGNORECASE)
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
    is_tentative: bool = False  # requests for a model, or dictated sentences, are worded so too
    needs_prefix: bool = False  # without "model" before it, it is dictation

    @property
    def is_on_everything(self) -> bool:
        return self.range is not None and self.range.unit in ("all", "email", "page", "thread")

    @property
    def quotations(self) -> list[str]:
        return [words for each in (self.range, self.other) if each for words in each.quotations]


@dataclass(frozen=True)
class ExactEdit:
    """Only the document can settle where "change to do to done" divides, so every reading is kept."""

    said: str
    readings: tuple[Operation, ...]  # the likeliest first
    quotation: str = ""  # the words to name if they are not found
    may_describe: bool = False  # if its words are not in the text, it is a request for a model

    @property
    def action(self) -> str:
        return self.readings[0].action

    @property
    def is_local(self) -> bool:
        """Whether the text near the caret is enough to settle it."""
        return all(
            each.is_local for reading in self.readings for each in (reading.range, reading.other) if each
        )

    def without_prefix(self) -> "ExactEdit | None":
        """As far as it holds while the user dictates. "Delete the email" is then a sentence."""
        said = self.said.lower()

        def holds(each: Operation) -> bool:
            if each.needs_prefix or each.action == "rewrite":
                return False
            if each.action == "replace" and each.quotations and _is_much_longer(each.new, each.quotations[0]):
                return False  # "Replace the oven with a newer model next year."
            if each.action == "join" and each.quotations and not each.style:
                return False  # "Join the builders."
            if each.is_on_everything:
                return bool(_cues()["all_of_it"].search(said))
            lost_article = any(f"the {words.lower()}" in said for words in each.quotations)
            return not lost_article and (each.action, each.range) != ("insert", Range("caret"))

        readings = tuple(replace(each, is_tentative=True) for each in self.readings if holds(each))
        return replace(self, readings=readings) if readings else None


def read_edit(words: str) -> ExactEdit | None:
    """`words` are those after "model". None if they are no exact edit, whatever the document holds."""
    said = " ".join(words.split())
    if said.count(" ") >= _LONGEST or _cues()["second_request"].search(said):
        return None
    if _QUESTION.search(said[:25]):
        said = said.rstrip("?")
    bare = _CLOSING_COURTESY.sub("", said)
    phrase = SaidWords(bare if " " in bare else said, load_rules(RANGE_WORDINGS, _WORDINGS))
    found = [] if phrase.readings("idiom") else map(_operation, phrase.readings("phrase"))
    operations = sorted((each for each in found if _is_well_formed(each, said)), key=_unlikeliness)
    if phrase.readings("cut_short") and not any(each.new for each in operations):
        return ExactEdit(said, (Operation("cut_short", needs_prefix=True),))
    if not operations:
        return None
    plainest = min(operations, key=lambda each: len(words_of(" ".join([each.new, *each.quotations]))))
    if _needs_judgement(plainest, said):
        return None
    # What names a part may also be a word of the text, as in "replace it with them".
    is_quoting = bool(plainest.quotations)
    plain_words = [] if is_quoting else list(filter(_is_plain_word, operations))
    readings: dict[object, Operation] = {}
    for each in plain_words + [each for each in operations if bool(each.quotations) == is_quoting]:
        # "The name" is not the word "name".
        if any(f"the {words.lower()}" in said.lower() and _has(words, "things") for words in each.quotations):
            continue
        if not _needs_judgement(each, said):
            is_described = each.action == "replace" and _cues()["description"].match(each.new)
            # Of readings that differ only in how much they take for new words, the first is right.
            key = (each.action, *each.quotations) if each.action == "replace" and each.quotations else each
            readings.setdefault(key, replace(each, action="rewrite") if is_described else each)
    quotation = " … ".join(_named(plainest))
    edit = ExactEdit(said, tuple(readings.values()), quotation, _may_describe(plainest, said))
    return edit if readings else None


def _is_much_longer(new: str, old: str) -> bool:
    return len(new.split()) > max(3, 2 * len(old.split()))


def _may_describe(operation: Operation, said: str) -> bool:
    if operation.action in ("spell", "respell"):
        return not _LETTERS.fullmatch(operation.new)
    if operation.is_tentative:
        return not operation.new or len(" ".join([operation.new, *operation.quotations]).split()) > 2
    return any(
        _describes(words, said, "things") or _cues()["pointer"].search(words) for words in _named(operation)
    )


def _operation(fields: Fields) -> Operation:
    fields = {"range": fields.get("fallback")} | fields
    first, other, scope = (
        Range.from_json(each) if (each := fields.get(name)) else None for name in ("range", "other", "scope")
    )
    if first and scope:
        first = _narrowed(first, scope)
    if first and other:
        other = _with_unit(other, "paragraph" if first.unit == "that" else first.unit)
    new = fields.get("new", "")
    if isinstance(new, dict):
        new = new["words"]  # a mark
    elif quoted := _QUOTED.fullmatch(new):
        new = quoted[1]
    if fields["action"] == "press":
        new = _key_named(new)
    fields.pop("fallback", None)
    fields.pop("scope", None)
    fields.update(range=first, other=other, new=new)
    return Operation(**fields)


def _key_named(words: str) -> str:
    """As Talon names it, or "" if there is no such key."""
    names = [_KEY_NAMES.get(word, word) for word in words_of(re.sub(r"(?i)\b(page|back|f) ", r"\1", words))]
    return chord if _CHORD.fullmatch(chord := "-".join(names)) else ""


def _narrowed(wanted: Range, scope: Range) -> Range:
    return replace(wanted, within=_narrowed(wanted.within, scope) if wanted.within else scope)


def _with_unit(wanted: Range, unit: str) -> Range:
    """For "the previous one"."""
    if wanted.unit == "same":
        return replace(wanted, unit=unit)
    return replace(wanted, within=_with_unit(wanted.within, unit)) if wanted.within else wanted


def _is_plain_word(operation: Operation) -> bool:
    words = words_of(" ".join(operation.quotations))
    if len(words) - (words[:1] == ["the"]) != 1 or operation.action in ("select", "go", "read", "copy"):
        return False
    if words[-1] in ("that", "this", "it", "them", "these", "those"):
        return operation.action == "replace" and key_of(operation.new) in listed("function", "en")
    return operation.action == "replace" or words[-1] not in ("word", "sentence", "line", "paragraph")


def _is_well_formed(operation: Operation, said: str) -> bool:
    wanted = operation.range
    if operation.is_on_everything and operation.action in ("delete", "cut", "replace"):
        return bool(_cues()["all_of_it"].search(said))  # "delete the draft" must not empty the document
    if wanted and wanted.is_pair and wanted.words and operation.action not in ("delete", "case", "format"):
        return False
    match operation.action:
        case "respell":
            return bool(_LETTERS.fullmatch(operation.new)) or len(operation.new.split()) > 2
        case "replace" if operation.style == "contrast":  # "Monday, not Friday", but not "I'm not hungry"
            new, old = operation.new.split(), " ".join(operation.quotations).split()
            is_clause = class_of(new[-1]) in ("verb", "conjunction") or re.search("['’](m|s|re)$", new[0])
            return len(new) < 4 and abs(len(new) - len(old)) < 2 and not (is_clause and len(old + new) > 2)
        case "replace" if operation.style == "alike":  # "make Friday Monday", but not "make Friday shorter"
            classes = [class_of(word) for word in " ".join([*operation.quotations, operation.new]).split()]
            return len(classes) == 2 and classes[0] == classes[1] and classes[0] in _VALUES
        case "press":
            return bool(operation.new) and operation.count <= _MOST_PRESSES
        case "move":  # the range must not be the cursor
            return not any(re.search("cursor|caret", words) for words in operation.quotations)
        case "join":  # to join sentences is to reword them
            return wanted is not None and wanted.unit != "sentence"
        case "swap":
            return bool(
                operation.other or (wanted and (wanted.count == 2 or wanted.until or not wanted.which))
            )
    return True


def _unlikeliness(operation: Operation) -> tuple[int, int, int]:
    """The reading that leaves the least unexplained wins. Of two quotations, the longer is tried first."""
    new_words = len(words_of(operation.new))
    if operation.action == "respell":  # every letter is explained
        new_words = -new_words
    quoted = [words for words in operation.quotations if words_of(words)]
    return new_words, len(quoted), -len("".join(quoted))


def _named(operation: Operation) -> list[str]:
    return [operation.new] if operation.action == "correct" else operation.quotations


def _needs_judgement(operation: Operation, said: str) -> bool:
    named, new = _named(operation), operation.new
    if any(_describes(words, said, "qualities") or _cues()["vague"].match(words) for words in named):
        return True
    match operation.action:
        case "copy" | "read" | "select" | "delete" | "move":
            return any(_describes(words, said, "ours") and len(words.split()) < 4 for words in named)
        case "correct":
            return bool(SaidWords(new, load_rules(RANGE_WORDINGS)).readings("unquoted"))
        case "replace" if not named:
            is_manner = len(new.split()) < 5 and (_has(new, "manners") or _has(new, "qualities"))
            return is_manner or bool(_cues()["description"].match(new) or _cues()["form"].match(new))
        case "replace" if operation.style == "contrast":
            return _has(new, "manners")
        case "replace":  # "change the meeting to Monday" means its day
            is_value = all(class_of(word) in _VALUES for word in new.split())
            was_value = any(class_of(word.removesuffix("s")) in _VALUES for word in named[0].split())
            return is_value and not was_value and _describes(named[0], said, "")
        case "insert" if len(new.split()) < 3 and "the word" not in said and _has(new, "ornaments"):
            return True
        case "insert" if _cues()["indefinite"].match(new):
            return not named or _has(new, "qualities") or _has(new, "pieces")
    return False


def _describes(words: str, said: str, kind: str) -> bool:
    """Whether they follow "the" or the like, and hold a word of that kind."""
    determiner = _cues()["determiner"]
    has_determiner = determiner.match(words) or re.search(
        rf"(?i)\b{determiner.pattern}{re.escape(words)}", said
    )
    return bool(has_determiner) and (not kind or _has(words, kind))


def _has(words: str, kind: str) -> bool:
    plain = (word for word in words_of(words) if class_of(word.removesuffix("s")) != "day")
    return any(map(_cues()[kind].fullmatch, plain))


@cache
def _cues() -> dict[str, re.Pattern[str]]:
    lists = yaml.safe_load(Path(__file__).with_name("judgement.yaml").read_text(encoding="utf-8"))
    return {name: re.compile("|".join(each.split()).replace("_", " "), re.I) for name, each in lists.items()}


def operations_in(words: str) -> tuple[Operation, ...]:
    """The ways to read the words as an exact edit, the likeliest first."""
    edit = read_edit(words)
    return edit.readings if edit else ()
