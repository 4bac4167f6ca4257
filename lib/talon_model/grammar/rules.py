"""Talon's rule syntax, and the plugin's rules, each compiled to a graph of the steps that may follow."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from lark import Lark, Token, Tree

from talon_model.base.locations import shipped_folder

# The engine always matches a whole utterance, so anchors are read and dropped.
_SYNTAX = r"""
?start: "^"? choice "$"?
?choice: sequence ("|" sequence)*
?sequence: item+
?item: atom | repeat "+" | repeat "*" -> maybe
repeat: atom
?atom: WORD -> word
     | "{user." WORD "}" -> list
     | "<user." WORD ">" -> capture
     | "[" choice "]" -> maybe
     | "(" choice ")"
WORD: /\w+/
%ignore " "
"""


class RuleNode(NamedTuple):
    """A `word`, `list` or `capture` has a name. A `sequence`, `choice`, `maybe` or `repeat` has items."""

    kind: str
    name: str = ""
    items: tuple["RuleNode", ...] = ()


@cache
def _parser() -> Lark:
    return Lark(_SYNTAX, parser="lalr")


def parse_rule(text: str) -> RuleNode:
    """Names lose their `user.` prefix."""
    return _node(_parser().parse(text))


def _node(tree: Tree[Token]) -> RuleNode:
    name = "".join(child for child in tree.children if isinstance(child, Token))
    items = tuple(_node(child) for child in tree.children if isinstance(child, Tree))
    return RuleNode(str(tree.data), str(name), items)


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
    node: RuleNode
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
    captures: Mapping[str, RuleNode]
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


def _read_rules(path: Path, captures: Mapping[str, RuleNode]) -> list[Rule]:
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
    node: RuleNode, captures: Mapping[str, RuleNode], within: tuple[str, ...]
) -> tuple[list[RuleStep], list[RuleStep], bool]:
    """Glushkov's construction: the steps that can begin and end `node`, and whether it can be left out."""
    first: list[RuleStep] = []
    last: list[RuleStep] = []
    if node.kind == "capture" and node.name in captures:
        return _link(captures[node.name], captures, (*within, node.name))
    if node.kind == "capture":
        first = [RuleStep("dictation" if node.name == DICTATION else "foreign", node.name, within)]
    elif node.kind == "list":
        first = [RuleStep("list", node.name, within)]
    elif node.kind == "word":
        first = [RuleStep("word", node.name.lower(), within)]
    if first:
        return first, first, False
    optional = node.kind != "choice"
    for item in node.items:
        item_first, item_last, item_optional = _link(item, captures, within)
        if node.kind == "choice":
            first, last, optional = first + item_first, last + item_last, optional or item_optional
            continue
        for step in item_last if node.kind == "repeat" else last:
            step.following += item_first
        first = first + item_first if optional else first
        last = last + item_last if item_optional else item_last
        optional = optional and item_optional
    return first, last, optional or node.kind == "maybe"
