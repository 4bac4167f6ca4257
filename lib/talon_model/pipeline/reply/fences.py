"""Markdown code fences, as models write them."""

import re
from bisect import bisect_right
from typing import NamedTuple

FENCE_LINE = re.compile(r"^[ \t]*+(?P<bar>`{3,}+(?![^\n]*`)|~{3,}+)(?P<tag>[^\n]*)", re.MULTILINE)
# Models put a fenced document in a fence of the same length, which Markdown itself does not allow.
_DOCUMENT_TAGS = ("", "md", "markdown", "text")


class Block(NamedTuple):
    start: int
    end: int
    body: str


class Fences:
    """The closed blocks of a text. `position in fences` also counts a block that is never closed."""

    def __init__(self, text: str) -> None:
        self.blocks: list[Block] = []
        opened: list[re.Match[str]] = []
        for line in FENCE_LINE.finditer(text):
            if opened and not tag_of(line) and line["bar"].startswith(opened[-1]["bar"]):
                first = opened.pop()
                if not opened:
                    self.blocks.append(Block(first.start(), line.end(), text[first.end() + 1 : line.start()]))
            elif not opened or (line["bar"] == opened[-1]["bar"] and tag_of(opened[-1]) in _DOCUMENT_TAGS):
                opened.append(line)
        self.unclosed_from = opened[0].start() if opened else None

    def __contains__(self, position: int) -> bool:
        return self.encloses(position) or (self.unclosed_from is not None and position > self.unclosed_from)

    def encloses(self, position: int) -> bool:
        index = bisect_right(self.blocks, position, key=lambda block: block.start)
        return index > 0 and position < self.blocks[index - 1].end


def tag_of(line: re.Match[str]) -> str:
    return line["tag"].strip().lower()
