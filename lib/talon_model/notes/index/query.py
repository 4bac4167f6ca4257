"""A question, prepared for both halves of the search."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from talon_model.notes.index.embedder import Embedding
from talon_model.notes.index.words import search_terms, stem

# The model cuts nonsense and most other languages into crumbs, and finds all crumbs alike.
_LEAST_CHARACTERS_PER_TOKEN = 2.3

_FRAME = re.compile(
    r"^(?:what |where )?(?:did|do|does|have) (?:i|we|my notes?) "
    r"(?:write|written|say|said|noted?|know|have)(?: down)? (?:about|on|regarding) (?=\S)"
    r"|\s+(?:in|from|according to) my notes\W*$",
    re.IGNORECASE,
)


def subject_of(question: str) -> str:
    """The words around it would draw "what did I write about my flat" towards a list of books."""
    return _FRAME.sub("", " ".join(question.split()))


@dataclass(frozen=True)
class Query:
    terms: tuple[str, ...]  # an FTS5 expression for each word
    vector: bytes | None  # None when only keywords can be trusted
    among: Sequence[int] | None = None  # the only passages to consider

    @classmethod
    def of(cls, text: str, embedding: Embedding | None, among: Sequence[int] | None = None) -> "Query":
        words = search_terms(text)
        terms = tuple(_expression(word, words[max(0, at - 1) : at + 2]) for at, word in enumerate(words))
        characters = len("".join(text.split()))
        if embedding and characters >= embedding.tokens * _LEAST_CHARACTERS_PER_TOKEN:
            return cls(terms, embedding.vector, among)
        return cls(terms, None, among)


def _expression(word: str, neighbours: list[str]) -> str:
    """A note may have two of the words as one, as where a PDF's hyphen was taken for a line break's."""
    own = f'"{word}"' if stem(word) == word else f'"{stem(word)}"*'
    joined = [f'"{first}{second}"' for first, second in pairwise(neighbours)]
    return " OR ".join([own, *joined])
