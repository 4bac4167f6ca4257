"""Replaced by `writing.write`."""

from collections.abc import Sequence

from talon_model.dictation.writing import Caret, write


def fitted(phrase: str, before: str, after: str, names: Sequence[str] = ()) -> str:
    return write(phrase, Caret(before, after, names=names)).text
