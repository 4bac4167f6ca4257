"""Fitting passages into a model's window."""

import math
import textwrap
from collections import Counter, defaultdict
from collections.abc import Sequence

import regex

from talon_model.language.text import sentences as text_sentences
from talon_model.notes.index.words import indexed_form, search_terms
from talon_model.pipeline.chat import estimate_tokens

_STEM_LENGTH = 5
_WRAPPING_TOKENS = 6  # for the tags around each text
_WORD = regex.compile(r"\w+")


def excerpts(query: str, texts: Sequence[str], tokens: int) -> list[str]:
    """The sentences of each text that match the query best and fit in `tokens` together, in their order.

    The texts come best first. One that has no room is left out.
    """
    if sum(estimate_tokens(text) + _WRAPPING_TOKENS for text in texts) <= tokens:
        return list(texts)
    sentences = [(rank, sentence) for rank, text in enumerate(texts) for sentence in _sentences(text, tokens)]
    matches = _matches(query, [sentence for _, sentence in sentences])

    def worth(position: int) -> float:
        rank = sentences[position][0]
        # The answer often stands beside the sentence that names its subject.
        beside = [
            n for n in (position - 1, position + 1) if 0 <= n < len(sentences) and sentences[n][0] == rank
        ]
        # A passage that was found by meaning may share no word with the query.
        return (1 + matches[position] + max((matches[n] for n in beside), default=0) / 2) / (1 + rank / 2)

    kept: defaultdict[int, list[int]] = defaultdict(list)
    for position in sorted(range(len(sentences)), key=worth, reverse=True):
        rank, sentence = sentences[position]
        if (cost := estimate_tokens(f"{sentence}\n") + _WRAPPING_TOKENS * (rank not in kept)) <= tokens:
            kept[rank].append(position)
            tokens -= cost
    return ["\n".join(sentences[position][1] for position in sorted(kept[rank])) for rank in sorted(kept)]


def _sentences(text: str, tokens: int) -> list[str]:
    """One that is too long to be chosen is cut up."""
    whole = [" ".join(sentence.split()) for sentence in text_sentences(text)]
    return [
        piece
        for sentence in filter(None, whole)
        for piece in textwrap.wrap(sentence, max(1, len(sentence) * tokens // 2 // estimate_tokens(sentence)))
    ]


def _matches(query: str, sentences: list[str]) -> list[float]:
    """How many of the query's words each sentence holds, the rare ones counting for more."""
    wanted = {term[:_STEM_LENGTH] for term in search_terms(query)}
    held = [
        wanted & {word[:_STEM_LENGTH] for word in _WORD.findall(indexed_form(text))} for text in sentences
    ]
    counts = Counter(stem for stems in held for stem in stems)
    return [sum(math.log(1 + len(sentences) / counts[stem]) for stem in stems) for stems in held]
