"""Writes letter_costs.txt. It needs `wordfreq`."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from importlib.util import find_spec
from itertools import product
from pathlib import Path

from wordfreq import top_n_list  # type: ignore[import-not-found]

from talon_model.clarify.verdict import ALPHABET, COST_DIGITS, COSTS_FILE, STEPS_PER_BIT, trigrams

_WORDS_A_LANGUAGE = 20_000
_FAMILIES = (
    ("en",),
    ("es", "fr", "it", "pt", "ro", "ca"),
    ("de", "nl", "sv", "da", "nb"),
    ("pl", "cs", "sk", "sl", "sh"),
    ("fi", "hu", "tr", "lt", "lv", "id", "fil", "vi"),
)
_HEADER = """\
# Written by count_letters.py: how surprising each letter is after two others, a line for each family of
# languages and one for code. Counted in the word lists of wordfreq (Robyn Speer, data CC BY-SA 4.0) and
# the keywords and built-in names that Pygments knows (BSD-2-Clause).
"""


def _words_of(language: str) -> list[str]:
    bare = (unicodedata.normalize("NFKD", word) for word in top_n_list(language, _WORDS_A_LANGUAGE))
    return [word.encode("ascii", "ignore").decode() for word in bare]


def _words_of_code() -> set[str]:
    lexers = find_spec("pygments.lexers")
    assert lexers and lexers.origin
    sources = (path.read_text("utf-8") for path in Path(lexers.origin).parent.glob("*.py"))
    return {word.lower() for source in sources for word in re.findall("[A-Za-z][a-z]+", source)}


def _costs(words: Iterable[str]) -> str:
    """Each trigram's cost, leaning on the bigram where the two letters before it are rare."""
    counts: Counter[str] = Counter()
    for word in filter(re.compile("[a-z]{3,}").fullmatch, words):
        for trigram in trigrams(word):
            counts.update((trigram, trigram[:2] + "?", trigram[1:], trigram[1] + "?"))
    digits = []
    for first, second, third in product(ALPHABET, repeat=3):
        after_one = (counts[second + third] + 0.5) / (counts[second + "?"] + 0.5 * len(ALPHABET))
        after_two = (counts[first + second + third] + 10 * after_one) / (counts[first + second + "?"] + 10)
        digits.append(COST_DIGITS[min(round(-math.log2(after_two) * STEPS_PER_BIT), len(COST_DIGITS) - 1)])
    return "".join(digits)


if __name__ == "__main__":
    families = [[word for language in family for word in _words_of(language)] for family in _FAMILIES]
    lines = [_costs(words) for words in [*families, _words_of_code()]]
    COSTS_FILE.write_text(_HEADER + "\n".join(lines) + "\n", "ascii")
