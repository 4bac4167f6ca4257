"""Talon's rule syntax, and the plugin's rules, each compiled to a graph of the steps that may follow."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from lark import Lark, Token, Transformer

from talon_model.base.locations import shipped_folder


@dataclass(frozen=True)
class Keyword:
    text: str


@dataclass(frozen=True)
class ListName:
    name: str


@dataclass(frozen=True)
class CaptureName:
    name: str


@dataclass(frozen=True)
class Sequence:
    items: tuple["Node", ...]


@dataclass(frozen=True)
class Choice:
    options: tuple["Node", ...]


@dataclass(frozen=True)
class Maybe:
    item: "Node"


@dataclass(frozen=True)
class Repeat:
    item: "Node"


Node = Keyword | ListName | CaptureName | Sequence | Choice | Maybe | Repeat

# The engine always matches a whole utterance, so anchors are read and dropped.
_SYNTAX = r"""
?start: "^"? choice "$"?
?choice: sequence ("|" sequence)*
?sequence: item+
?item: atom | atom "+" -> some | atom "*" -> any
?atom: WORD -> word
     | "{user." WORD "}" -> list_name
     | "<user." WORD ">" -> capture_name
     | "[" choice "]" -> maybe
     | "(" choice ")"
WORD: /\w+/
%ignore " "
"""


class _Nodes(Transformer[Token, Node]):
    def word(self, tokens: list[Token]) -> Node:
        return Keyword(str(tokens[0]))

    def list_name(self, tokens: list[Token]) -> Node:
        return ListName(str(tokens[0]))

    def capture_name(self, tokens: list[Token]) -> Node:
        return CaptureName(str(tokens[0]))

    def sequence(self, items: list[Node]) -> Node:
        return Sequence(tuple(items))

    def choice(self, options: list[Node]) -> Node:
        return Choice(tuple(options))

    def maybe(self, items: list[Node]) -> Node:
        return Maybe(items[0])

    def some(self, items: list[Node]) -> Node:
        return Repeat(items[0])

    def any(self, items: list[Node]) -> Node:
        return Maybe(Repeat(items[0]))


@cache
def _parser() -> Lark:
    return Lark(_SYNTAX, parser="lalr")


def parse_rule(text: str) -> Node:
    """Names lose their `user.` prefix."""
    return _Nodes().transform(_parser().parse(text))


DICTATION = "text"
PREFIX = "model"
LISTENING_TAG = "user.model_listening"
DICTATING_TAG = "user.model_dictating"
# Rules that only Talon matches. Anywhere else, their words are those that match no other rule.
LAST_RESORT = ("everyday", "panel_answer")

_RULE_LINE = re.compile(
    r'(?P<rule>.+): user\.model_command\("(?P<command>\w+)"(, [^,]+(, (?P<detail>\w+))?)?\)'
)


@dataclass(eq=False)
class RuleStep:
    """One place in a rule. A foreign step is another plugin's capture, which only Talon can match."""

    kind: Literal["word", "list", "dictation", "foreign"]
    name: str
    captures: tuple[str, ...]  # those that enclose it, outermost first
    following: list["RuleStep"] = field(default_factory=list, repr=False)
    ends_rule: bool = False


@dataclass(frozen=True, eq=False)
class Rule:
    command: str
    node: Node
    detail: str | None  # the list or capture that the body passes on
    tag: str | None
    section: str
    description: str
    first: tuple[RuleStep, ...]

    @property
    def prefixed(self) -> bool:
        return self.first[0].kind == "list" and self.first[0].name == PREFIX

    def is_live(self, tags: frozenset[str]) -> bool:
        return (self.tag is None or self.tag in tags) and self.command not in LAST_RESORT


@dataclass(frozen=True)
class RuleBook:
    rules: Mapping[str, Rule]  # by command
    captures: Mapping[str, Node]
    lists: Mapping[str, str]  # name to description

    @property
    def panel_tags(self) -> frozenset[str]:
        """Every tag but the one under which any words at all are a phrase."""
        return frozenset(r.tag for r in self.rules.values() if r.tag and r.first[0].kind != "dictation")


@cache
def rule_book() -> RuleBook:
    folder = Path(shipped_folder("GPT"))
    declared = json.loads((folder / "grammar.json").read_text("utf-8"))
    captures = {name: parse_rule(rule) for name, rule in declared["captures"].items()}
    files = sorted(folder.glob("*.talon"), key=lambda path: path.stem)
    rules = [rule for path in files for rule in _read_rules(path, captures)]
    return RuleBook({rule.command: rule for rule in rules}, captures, declared["lists"])


def _read_rules(path: Path, captures: Mapping[str, Node]) -> list[Rule]:
    rules = []
    tag, section, description = None, "", ""
    for number, line in enumerate(map(str.strip, path.read_text("utf-8").splitlines()), 1):
        if line.startswith("tag:"):
            tag = line.removeprefix("tag:").strip()
        elif line.startswith("##"):
            section = line.lstrip("# ")
        elif line.startswith("#"):
            description = line.lstrip("# ")
        elif found := _RULE_LINE.fullmatch(line):
            node = parse_rule(found["rule"])
            first, last, _ = _link(node, captures, ())
            for step in last:
                step.ends_rule = True
            rules.append(Rule(found["command"], node, found["detail"], tag, section, description, (*first,)))
        elif line not in ("", "-") and not line.startswith("not tag:"):
            raise ValueError(f"{path}, line {number}: a rule's body must be one call of user.model_command")
    return rules


def _link(
    node: Node, captures: Mapping[str, Node], within: tuple[str, ...]
) -> tuple[list[RuleStep], list[RuleStep], bool]:
    """Glushkov's construction: the steps that can begin and end `node`, and whether it can be left out."""
    match node:
        case Keyword(text):
            step = RuleStep("word", text.lower(), within)
        case ListName(name):
            step = RuleStep("list", name, within)
        case CaptureName(name) if name in captures:
            return _link(captures[name], captures, (*within, name))
        case CaptureName(name):
            step = RuleStep("dictation" if name == DICTATION else "foreign", name, within)
        case Maybe(item):
            first, last, _ = _link(item, captures, within)
            return first, last, True
        case Repeat(item):
            first, last, optional = _link(item, captures, within)
            for step in last:
                step.following += first
            return first, last, optional
        case Choice(options):
            firsts, lasts, optionals = zip(
                *(_link(option, captures, within) for option in options), strict=True
            )
            return (
                [s for steps in firsts for s in steps],
                [s for steps in lasts for s in steps],
                any(optionals),
            )
        case Sequence(items):
            first, last, optional = [], [], True
            for item in items:
                item_first, item_last, item_optional = _link(item, captures, within)
                for step in last:
                    step.following += item_first
                first = first + item_first if optional else first
                last = last + item_last if item_optional else item_last
                optional = optional and item_optional
            return first, last, optional
    return [step], [step], False
