"""The syntax of a Talon rule."""

from dataclasses import dataclass
from functools import cache

from lark import Lark, Token, Transformer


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
