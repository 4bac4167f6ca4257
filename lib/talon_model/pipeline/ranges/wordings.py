"""The one matcher of wordings. ranges.yaml describes how they are written."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from talon_model.grammar.rules import RuleNode, parse_rule
from talon_model.language.numbers import ORDINAL, number_at, read_ordinal

Fields = dict[str, Any]
Rules = dict[str, list[tuple[RuleNode, Fields]]]

_TOKEN = re.compile(r"[^\s-]+|(?<!\S)-+(?!\S)")
_RANGES = ("range", "cited", "in_request", "described")  # rules that also tell the words that they matched
_MOST_WORDS = 16  # that name something in the document; the limit keeps matching quick


@cache
def load_rules(*files: Path) -> Rules:
    rules: Rules = {}
    for file in files:
        for name, wordings in yaml.safe_load(file.read_bytes()).items():
            rules[name] = [
                (parse_rule(wording.replace("<", "<user.").replace(":", "__")), meaning or {})
                for wording, meaning in wordings.items()
            ]
    return rules


class _Match(NamedTuple):
    end: int
    value: Any  # the fields of a rule, or the text or number that was said


class SaidWords:
    """What was said, to be matched whatever capitals and punctuation the recogniser gave it."""

    def __init__(self, said: str, rules: Rules) -> None:
        self.said, self.rules = said, rules
        self.spans = [token.span() for token in _TOKEN.finditer(said)]
        self.words = [re.sub(r"^\W+|\W+$|['’]", "", said[start:end].lower()) for start, end in self.spans]
        self._known: dict[tuple[str, int], list[_Match]] = {}

    def readings(self, rule: str, start: int = 0) -> list[Fields]:
        """Every way to read the rest of the phrase by this rule."""
        return [match.value for match in self.matches(rule, start) if match.end == len(self.words)]

    def matches(self, rule: str, start: int) -> list[_Match]:
        if (rule, start) not in self._known:
            self._known[rule, start] = list(self._rule(rule, start))
        return self._known[rule, start]

    def text(self, start: int, end: int) -> str:
        return self.said[self.spans[start][0] : self.spans[end - 1][1]] if start < end else ""

    def _free_text(self, start: int, end: int) -> str:
        """Without the comma that a recogniser puts where the speaker paused."""
        text = self.text(start, end)
        return re.sub(r"(?<=\w),$", "", text) if end < len(self.words) else text

    def _rule(self, rule: str, start: int) -> Iterator[_Match]:
        if rule in ("words", "text"):
            last = min(start + _MOST_WORDS, len(self.words)) if rule == "words" else len(self.words)
            yield from (_Match(end, self._free_text(start, end)) for end in range(start + 1, last + 1))
        elif rule == "number":
            value, end = number_at(self.words, start, across_and=False) or (0, start)
            if value >= 1 and value == int(value):
                yield _Match(end, int(value))
        elif rule == "ordinal":
            for end in (start + 1, start + 2):
                if end <= len(self.words) and re.fullmatch(ORDINAL, said := " ".join(self.words[start:end])):
                    yield from [_Match(end, number)] if (number := read_ordinal(said)) else []
        else:
            for wording, meaning in self.rules[rule]:
                for end, fields in self._node(wording, start):
                    own = {"said": self.text(start, end).rstrip(".,?!")} if rule in _RANGES else {}
                    yield _Match(end, fields | meaning | own)

    def _node(self, node: RuleNode, start: int) -> list[_Match]:
        match node.kind:
            case "word":
                return [_Match(start + 1, {})] if self.words[start : start + 1] == [node.name] else []
            case "maybe":
                return [*self._node(node.items[0], start), _Match(start, {})]
            case "choice":
                return [match for option in node.items for match in self._node(option, start)]
            case "capture":
                field, _, rule = node.name.rpartition("__")
                found = self.matches(rule, start)
                return [_Match(each.end, {field: each.value}) for each in found] if field else found
        found = [_Match(start, {})]
        for item in node.items:
            found = [
                _Match(following.end, so_far.value | following.value)
                for so_far in found
                for following in self._node(item, so_far.end)
            ]
            if not found:
                break
        return found
