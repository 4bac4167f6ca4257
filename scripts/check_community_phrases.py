"""Lists the phrases of ours that talonhub/community has too. Talon may run either, so there must be none."""

import argparse
import re
import sys
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from pathlib import Path

from talon_model.grammar.rules import (
    DICTATING_TAG,
    DICTATION,
    LISTENING_TAG,
    PREFIX,
    RuleNode,
    parse_rule,
    rule_book,
)
from talon_model.grammar.vocabulary import built_in_vocabulary

ROOT = Path(__file__).resolve().parents[1]
Phrase = tuple[str, ...]
ANY = "…"  # one word or more

# GPT/gpt.py overrides this rule's action. GPT/community/ holds the rules that we override whole.
_OVERRIDDEN = {"choose <number_small>"}
_NUMBERS = "one, two, three, four, five, six, seven, eight, nine, ten"
# The data has only rules. These are the everyday words of the lists that can begin or end one.
_COMMUNITY_WORDS = {
    "number": _NUMBERS,
    "number_small": _NUMBERS,
    "ordinals": "first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth",
    "letter": """air, bat, cap, drum, each, fine, gust, harp, sit, jury, crunch, look, made, near, odd, pit,
        quench, red, sun, trap, urge, vest, whale, plex, yank, zip""",
    "special_key": "end, enter, escape, home, insert, space, tab, delete, wipe, page up, page down, menu key",
    "symbol_key": "dot, point, period, full stop, comma, question, question mark, dash, minus, plus, star",
    "arrow_key": "left, right, up, down",
    "prose_formatter": "say, speak, sentence, title",
    "word_formatter": "word, trot, proud, leap",
    "edit_action": "select, go before, go after, copy, cut, paste, paste to, clear, chuck, delete",
    "edit_modifier": "all, paragraph, line, line start, line end, word, word left, word right, left, right",
    **dict.fromkeys(("text", "prose", "phrase", "word"), ANY),
}


def clashes(rules: list[tuple[str, str]]) -> list[str]:
    """`rules` are community's, each with its file."""
    overridden = _OVERRIDDEN | {
        line.partition(":")[0]
        for path in (ROOT / "GPT/community").glob("*.talon")
        for line in path.read_text("utf-8").splitlines()
    }
    ours: dict[str, list[tuple[Phrase, str]]] = {}
    for phrase, command in _our_phrases():
        ours.setdefault(phrase[0], []).append((phrase, command))
    found = {
        (command, rule, file): phrase
        for rule, file in rules
        if rule not in overridden
        for theirs in _phrases(_parse(rule), _their_words)
        if theirs
        for phrase, command in ours.get(theirs[0], ())
        if _overlap(phrase, theirs)
    }
    return [
        f"'{' '.join(phrase)}' ({command}) is also '{rule}' in {file}"
        for (command, rule, file), phrase in sorted(found.items())
    ]


def _our_phrases() -> Iterator[tuple[Phrase, str]]:
    """A rule of nothing but free words is left out: it is live only when the user has asked to dictate."""
    for rule in rule_book().rules.values():
        if rule.prefixed:
            phrases = [(*prefix, ANY) for prefix in _our_words(PREFIX)]
        else:
            phrases = _phrases(rule.node, _our_words)
        if rule.tag not in (LISTENING_TAG, DICTATING_TAG):  # never set in Talon
            yield from ((phrase, rule.command) for phrase in phrases if phrase[0] != ANY)


@cache
def _our_words(name: str) -> list[Phrase]:
    if name == DICTATION:
        return [(ANY,)]
    if capture := rule_book().captures.get(name):
        return _phrases(capture, _our_words)
    return [tuple(spoken.lower().split()) for spoken in built_in_vocabulary().lists.get(name, ())]


def _their_words(name: str) -> list[Phrase]:
    return [tuple(words.split()) for words in _COMMUNITY_WORDS.get(name, "").split(",") if words]


def _parse(rule: str) -> RuleNode:
    """Our syntax knows only plain words, and names that begin with `user.`."""
    named = re.sub(r"([{<])(?:\w+\.)?(\w+)", r"\1user.\2", rule)
    return parse_rule(re.sub(r"(?<![{<]user)[^\w\s{}<>()\[\]|+*]", "", named))


def _phrases(node: RuleNode, words_of: Callable[[str], list[Phrase]]) -> list[Phrase]:
    match node:
        case RuleNode("word", text):
            return [(text.lower(),)]
        case RuleNode("list" | "capture", name):
            return words_of(name)
        case RuleNode("maybe", items=[item]):
            return [(), *_phrases(item, words_of)]
        case RuleNode("repeat", items=[item]):
            return _phrases(item, words_of)
        case RuleNode("choice", items=options):
            return [phrase for option in options for phrase in _phrases(option, words_of)]
    return [sum(parts, ()) for parts in product(*(_phrases(item, words_of) for item in node.items))]


def _overlap(one: Phrase, other: Phrase) -> bool:
    if not one or not other:
        return one == other
    if one[0] != other[0] and ANY not in (one[0], other[0]):
        return False
    return (
        _overlap(one[1:], other[1:])
        or (one[0] == ANY and _overlap(one, other[1:]))
        or (other[0] == ANY and _overlap(one[1:], other))
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data",
        type=Path,
        default=ROOT.parent / "shared/data",
        help="community-phrases.txt, or its folder. Each line has a rule, a tab and the rule's file",
    )
    path = parser.parse_args().data
    path = path / "community-phrases.txt" if path.is_dir() else path
    if not path.is_file():
        parser.error(f"{path} does not exist. Name community's rules with --data.")
    rows = [line.split("\t") for line in path.read_text("utf-8-sig").splitlines() if line.strip()]
    found = clashes([(row[0], "".join(row[1:2])) for row in rows])
    print("\n".join([*found, f"{len(found)} clashes with {len(rows)} rules."]))
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
