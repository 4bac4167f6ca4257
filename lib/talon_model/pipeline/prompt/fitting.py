"""Cutting texts down, or into pieces, to fit what a model has room for."""

import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import regex

from talon_model.language.text import SENTENCE_END, words_of
from talon_model.language.words import GRAMMAR_WORDS
from talon_model.pipeline.chat import ChatRequest, ModelTraits, estimate_tokens
from talon_model.pipeline.reply.fences import Fences

Measure = Callable[[str], int]

_CUT = " … "
_TOKENS_OF_CHAT_TEMPLATE = 40

_TOKENS_PER_MESSAGE = 6
_PARAGRAPH_END = regex.compile(r"\n(?:[ \t\r]*+\n)++")
_LINE_END = regex.compile(r"\n++|\r(?!\n)")


def room(traits: ModelTraits, fixed: str, reply_tokens: int) -> int:
    """The tokens that are left of the window, beside a prompt's fixed text and the reply."""
    if traits.window is None:
        return sys.maxsize
    return max(0, traits.window - estimate_tokens(fixed) - _TOKENS_OF_CHAT_TEMPLATE - reply_tokens)


def fitting_length(text: str, limit: int, measure: Measure = estimate_tokens) -> int:
    """The length of the longest start of the text that is within the limit."""
    return bisect_right(range(1, len(text) + 1), limit, key=lambda length: measure(text[:length]))


def head(text: str, limit: int, measure: Measure = estimate_tokens) -> str:
    return text if measure(text) <= limit else text[: fitting_length(text, limit, measure)]


def ends(text: str, limit: int) -> str:
    """Leaves out the middle, since a long request says what it wants at its start or at its end."""
    if estimate_tokens(text) <= limit:
        return text
    half = (limit - estimate_tokens(_CUT)) // 2
    return head(text, half) + _CUT + head(text[::-1], half)[::-1] if half > 0 else ""


def shares(sizes: Sequence[int], total: int) -> list[int]:
    """Divides the total evenly, passing on what the small ones do not need."""
    given = [0] * len(sizes)
    for served, index in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        given[index] = min(sizes[index], total // (len(sizes) - served))
        total -= given[index]
    return given


def heads(texts: Sequence[str], total: int, measure: Measure = estimate_tokens) -> list[str]:
    """The start of each text, together within the total."""
    limits = shares([measure(text) for text in texts], total)
    return [head(text, limit, measure) for text, limit in zip(texts, limits, strict=True)]


def request_tokens(request: ChatRequest) -> int:
    return sum(estimate_tokens(message.text) + _TOKENS_PER_MESSAGE for message in request.messages)


def split_to_fit(text: str, tokens: int) -> list[str]:
    """The pieces spell the text, and none is blank. One is over the limit only if it is a single sentence."""
    pieces: list[list[str]] = [[]]
    used, blank = 0, True
    for unit in _units(text, tokens):
        size = estimate_tokens(unit)
        if used + size > tokens and not blank and not unit.isspace():
            pieces.append([])
            used = 0
        pieces[-1].append(unit)
        used, blank = used + size, blank and unit.isspace()
    return ["".join(piece) for piece in pieces]


def most_relevant(pieces: list[str], request: str, count: int) -> list[str]:
    """In their order: those that share rare words with the request, and then some from all over the text."""
    if len(pieces) <= count:
        return pieces
    wanted = {word[:5] for word in words_of(request) if word not in GRAMMAR_WORDS}
    found = [wanted.intersection(word[:5] for word in words_of(piece)) for piece in pieces]
    holders = Counter(word for words in found for word in words)
    scores = [sum(1 / holders[word] for word in words if holders[word] < count) for words in found]
    spread = {step * (len(pieces) - 1) // (count - 1) for step in range(count)}
    best = sorted(range(len(pieces)), key=lambda index: (scores[index], index in spread), reverse=True)
    return [pieces[index] for index in sorted(best[:count])]


def _units(text: str, tokens: int, depth: int = 0) -> Iterator[str]:
    """Cuts between blocks where that is enough, and only then inside a fence or a paragraph."""
    boundaries = (_PARAGRAPH_END, _PARAGRAPH_END, SENTENCE_END, _LINE_END)
    if depth == len(boundaries) or estimate_tokens(text) <= tokens:
        yield text
        return
    fences = Fences(text if depth == 0 else "")
    cuts = [match.end() for match in boundaries[depth].finditer(text) if not fences.encloses(match.start())]
    for start, end in pairwise([0, *cuts, len(text)]):
        if start < end:
            yield from _units(text[start:end], tokens, depth + 1)
