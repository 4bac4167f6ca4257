"""Parts of messages: a shortened text, and the name that was probably meant."""

from collections.abc import Iterable
from difflib import get_close_matches


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def preview(text: str, length: int = 160) -> str:
    """On one line."""
    return shortened(" ".join(text[: 4 * length].split()), length)


def nearest(name: str, known: Iterable[str]) -> str | None:
    spellings = {each.lower(): each for each in known}
    return next((spellings[close] for close in get_close_matches(name.lower(), spellings, n=1)), None)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    names = list(known)
    if close := nearest(name, names):
        return f"Did you mean '{close}'?"
    return f"Use one of: {', '.join(names)}." if len(names) <= 24 else "`model help` lists the words."
