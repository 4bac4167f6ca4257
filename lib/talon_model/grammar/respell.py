"""From what Talon matched back to the words, so that the engine's reading of them decides."""

from collections.abc import Mapping
from typing import Any

from talon_model.grammar.command import Command
from talon_model.grammar.grammar import Grammar, Token, tokenize
from talon_model.grammar.rules import DICTATION, LAST_RESORT, PREFIX, RuleNode

# What a capture gives: each list or capture that was spoken in it, with its values in order.
Captured = Mapping[str, list[Any]]
_Spelling = tuple[list[Token], Captured]  # the words, and the values that are left over


def read_talon_call(
    grammar: Grammar, name: str, model: str, detail: Any, tags: frozenset[str]
) -> Command | None:
    """Reads the arguments of `user.model_command`."""
    rule = grammar.book.rules.get(name)
    if rule is None:
        return None
    captured = {PREFIX: [model], **({rule.detail: [detail]} if rule.detail else {})}
    spelling = _spell(grammar, rule.node, captured)
    if spelling is None:
        return None
    rules = [rule] if name in LAST_RESORT else grammar.live_rules(tags | {rule.tag or ""})
    command = grammar.best_reading([other for other in rules if other.prefixed], spelling[0])
    return command or grammar.best_reading([other for other in rules if not other.prefixed], spelling[0])


def _spell(grammar: Grammar, node: RuleNode, captured: Captured) -> _Spelling | None:
    match node:
        case RuleNode("word", word):
            return tokenize(f"{word} "), captured
        case RuleNode("list" | "capture", name):
            if not captured.get(name):
                return None
            value, *later = captured[name]
            tokens = _spell_value(grammar, node, value)
            return None if tokens is None else (tokens, {**captured, name: later})
        case RuleNode("maybe", items=[item]):
            spelling = _spell(grammar, item, captured)
            return spelling if spelling and spelling[1] != captured else ([], captured)
        case RuleNode("repeat", items=[item]):
            spelling = _spell(grammar, item, captured)
            if spelling is None or spelling[1] == captured:
                return spelling
            rest = _spell(grammar, node, spelling[1]) or ([], spelling[1])
            return spelling[0] + rest[0], rest[1]
        case RuleNode("choice"):  # the option that leaves the fewest values over
            spellings = filter(None, (_spell(grammar, option, captured) for option in node.items))
            return min(spellings, key=lambda each: sum(map(len, each[1].values())), default=None)
    tokens = []
    for item in node.items:
        if (spelling := _spell(grammar, item, captured)) is None:
            return None
        tokens, captured = tokens + spelling[0], spelling[1]
    return tokens, captured


def _spell_value(grammar: Grammar, node: RuleNode, value: Any) -> list[Token] | None:
    if node.kind == "list":
        # An alias is given to Talon as its own value, so that it comes back as it was said.
        spoken = grammar.spoken(node.name, value) or (value if value in grammar.lists[node.name] else None)
    elif node.name in grammar.book.captures:
        spelling = isinstance(value, dict) and _spell(grammar, grammar.book.captures[node.name], value)
        return spelling[0] if spelling else None
    else:
        spoken = value if node.name == DICTATION else None
    return tokenize(f"{spoken} ") if spoken else [Token("", str(value), bound_to=node.name)]
