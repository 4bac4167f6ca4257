"""Fits an answer into the place of the selection: its edges, indentation, line endings and spacing."""

import re
from collections import Counter
from collections.abc import Iterator

from talon_model.pipeline.changes.change import find_gaps

_LINE_END = re.compile(r"\r\n?|\n")
_LEADING = re.compile(r"[\s\ufeff]*")
_BLOCK_OPENERS = (":", "{", "(", "[")

_SPACE = re.compile(r"(\s+)")
_AROUND_BREAKS = re.compile(r"([^\r\n]*+)([\s\S]*[\r\n])(.*)", re.DOTALL)
_PUNCTUATION = ".,;:!?\"'“”‘’()"
_ALIGNING = 3  # spaces; two between words are a slip, which a correction may mend


def with_unix_endings(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def trimmed(text: str) -> str:
    """Without blank lines at either end, and with the first line's indentation."""
    lead, body, _ = _edges(text)
    return _last_line(lead) + body if body else ""


def fit_to_source(answer: str, source: str) -> str:
    if not source or not answer.strip():
        return answer
    lead, old, trail = _edges(source)
    answer_lead, new, _ = _edges(with_unix_endings(answer))
    old_lines, new_lines = _LINE_END.split(old), new.split("\n")
    if new_lines == old_lines:
        return source
    if _last_line(lead) != _last_line(answer_lead) or "\t" in lead:
        new_lines[1:] = _reindented(new_lines, _last_line(answer_lead), old_lines, _last_line(lead))
    endings = _endings(new_lines, old_lines, _LINE_END.findall(old), _LINE_END.findall(source))
    return lead + "".join(line + end for line, end in zip(new_lines, endings, strict=True)) + trail


def _edges(text: str) -> tuple[str, str, str]:
    rest = _LEADING.sub("", text, count=1)
    body = rest.rstrip()
    return text[: len(text) - len(rest)], body, rest[len(body) :]


def _last_line(lead: str) -> str:
    return _LINE_END.split(lead)[-1].replace("\ufeff", "")


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _reindented(new: list[str], new_indent: str, old: list[str], old_indent: str) -> list[str]:
    """The lines after the first. They move with it, unless it alone lost its indentation."""
    rest = new[1:]
    has_spaces_for_tabs = any(line.startswith(" ") for line in (new_indent, *rest))
    if set(old_indent) == {"\t"} and has_spaces_for_tabs and not any(line.startswith(" ") for line in old):
        new_indent, *rest = _with_tabs([new_indent, *rest], len(old_indent))
        new = [new[0], *rest]
    new_depths, old_depths = (
        [len(_indent(line)) for line in side[1:] if line.strip()] for side in (new, old)
    )
    shift = len(old_indent) - len(new_indent)
    if not new_depths or not shift:
        return rest
    drift = min(old_depths, default=len(old_indent)) - min(new_depths)
    if shift < 0:
        return [line.removeprefix(new_indent[:-shift]) for line in rest] if drift <= shift else rest
    if _opens_flat_block(new, new_depths, old_indent) and not _opens_flat_block(old, old_depths, old_indent):
        drift = shift
    margin = old_indent[: max(0, min(shift, drift))]
    return [margin + line if line.strip() else line for line in rest]


def _with_tabs(lines: list[str], first_depth: int) -> list[str]:
    """Models often give back spaces for tabs."""
    widths = [len(line) - len(line.lstrip(" ")) for line in lines]
    narrowest = min(filter(None, widths), default=1)
    tab = " " * (widths[0] // first_depth if widths[0] >= first_depth else narrowest)
    return [_indent(line).replace(tab, "\t") + line.lstrip(" \t") for line in lines]


def _opens_flat_block(lines: list[str], depths: list[int], indent: str) -> bool:
    return lines[0].rstrip().endswith(_BLOCK_OPENERS) and bool(depths) and 0 < depths[0] <= len(indent)


def _endings(new: list[str], old: list[str], inner: list[str], everywhere: list[str]) -> list[str]:
    """A line keeps the ending that it had, and a new line gets the selection's usual one."""
    counts = Counter(everywhere)
    usual = max(counts, key=counts.__getitem__, default="\n")
    endings = [usual] * len(new)
    if len(counts) > 1:
        known, endings, i = [*inner, usual], [], 0
        for removed, added in find_gaps(old, new):
            endings += known[i : removed.start]
            endings += (known[removed.start : removed.stop] + [usual] * len(added))[: len(added)]
            i = removed.stop
        endings += known[i:]
    return [*endings[:-1], ""]


def with_spacing_of(source: str, answer: str, keeps_lines: bool) -> str:
    """`keeps_lines` says that the model had no reason to join lines or to indent them anew, either."""
    old, new = _SPACE.split(source), _SPACE.split(answer)
    if old[1::2] == new[1::2]:
        return answer
    pairs = [(2 * i + 1, 2 * j + 1) for i, j in _paired_spaces(old, new)]
    tab = _spaces_for_a_tab([(old[i], new[j]) for i, j in pairs])
    if tab and not re.search(r"^ {2}", source, re.MULTILINE):
        new[1::2] = [
            re.sub(rf"(?<=[\r\n])(?:{tab})+", lambda run: "\t" * (len(run[0]) // len(tab)), space)
            for space in new[1::2]
        ]
    for i, j in pairs:
        if old[i] != new[j]:
            new[j] = _chosen(old[i], new[j], new[j - 1], new[j + 1], keeps_lines)
    return "".join(new)


def _paired_spaces(old: list[str], new: list[str]) -> Iterator[tuple[int, int]]:
    """Each space of the source with the one that stands for it. Space `n` follows word `n`."""
    words = [[word.strip(_PUNCTUATION).casefold() for word in side[::2]] for side in (old, new)]
    i = j = 0
    for removed, added in find_gaps(*words, with_end=True):
        yield from zip(range(i, removed.start - 1), range(j, added.start - 1), strict=True)
        before, after = (
            list(range(max(0, run.start - 1), min(run.stop, len(side) - 1)))
            for run, side in zip((removed, added), words, strict=True)
        )
        if len(before) == len(after):
            yield from zip(before, after, strict=True)
        elif before and after:
            # With more or fewer words, only what stands out can be placed.
            odd = [at for at in before if old[2 * at + 1] != " "]
            kept = [at for at in after if new[2 * at + 1] != " "]
            if len(odd) == len(kept):
                yield from zip(odd, kept, strict=True)
            elif not kept:
                edges = {before[0]: after[0], before[-1]: after[-1]}
                yield from ((at, edges[at]) for at in odd if at in edges)
        i, j = removed.stop, added.stop


def _spaces_for_a_tab(pairs: list[tuple[str, str]]) -> str:
    indents = ((_indent_after_break(old), _indent_after_break(new)) for old, new in pairs)
    widths = Counter(len(new) // len(old) for old, new in indents if set(old) == {"\t"} and set(new) == {" "})
    return " " * max(widths, key=widths.__getitem__, default=0)


def _indent_after_break(space: str) -> str:
    parts = _AROUND_BREAKS.fullmatch(space)
    return parts[3] if parts else ""


def _chosen(old: str, new: str, word: str, following: str, keeps_lines: bool) -> str:
    before, after = _AROUND_BREAKS.fullmatch(old), _AROUND_BREAKS.fullmatch(new)
    if before and after:
        is_expanded = "\t" in before[3] and after[3] in (
            before[3].expandtabs(width) for width in (1, 2, 4, 8)
        )
        return old if keeps_lines else before[1] + after[2] + (before if is_expanded else after)[3]
    if before or after:
        return old if before and keeps_lines else new
    if old.strip(" ") or len(old) >= _ALIGNING or (word.endswith((".", "!", "?")) and keeps_lines):
        return old
    wants_hard_space = following.startswith(tuple(";:!?»")) or word == "«"  # in French
    return old if old == " " and new.strip(" ") and not wants_hard_space else new
