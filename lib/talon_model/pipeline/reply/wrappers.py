"""Takes off what a model puts around an answer: an introduction, a sign-off, a fence or quotes."""

import re

from talon_model.pipeline.changes.prose import begins_alike, likeness
from talon_model.pipeline.reply.commentary import (
    Cleaned,
    without_commentary,
    without_introduction,
    without_sign_off,
)
from talon_model.pipeline.reply.fences import FENCE_LINE, Fences
from talon_model.pipeline.reply.whitespace import trimmed
from talon_model.pipeline.task import Kind, Task

_QUOTES = {'"': '"', "“": "”", "'": "'", "‘": "’", "«": "»", "„": "“", "「": "」", "`": "`"}
_QUOTE_MARKS = (*_QUOTES, *_QUOTES.values())
_APOSTROPHE = re.compile(r"(?<=\w)['’](?=\w)")
_END_TOKEN = re.compile(r"(?:<\|(?:im_end|eot_id|end|endoftext|return)\|>|<end_of_turn>)\Z")
_ELEMENT = re.compile(r"\s*+<((?:source|text)(?:-\d+)?|answer|corrected(?:_text)?)>(.*)</\1>", re.DOTALL)
_RULED = re.compile(r"---++\n(.*?)(?:\n---++)?", re.DOTALL)
_CARELESS_FENCE = re.compile(r"```(?:[\w+#-]*+\n)?+((?:(?!```).)*+(?:```)?)", re.DOTALL)
_TRIPLE_QUOTED = re.compile(r'"""(.*)"""', re.DOTALL)
_BOLD = re.compile(r"(?<!\w)\*\*(?=\S)([^*\n]++)\*\*(?!\w)")
_QUOTED_PATH = re.compile(r"""["'](?:[/~$.]|[A-Z]:)""")
_ECHO = re.compile(r"\s*+<((?:source|text|reference)(?:-\d+)?)>(.*?)</\1>", re.DOTALL)
_MARKDOWN_LINE = re.compile(r"^(?:#{1,6} |[-*>] |\||\d+\. )|\*\*\w", re.MULTILINE)


def unwrapped(answer: str, task: Task) -> Cleaned:
    """Whatever the source itself had, or the user asked for, stays."""
    source = task.source.strip()
    if (token := _END_TOKEN.search(answer)) and token[0] not in source:
        answer = answer[: token.start()].rstrip()
    body, doubt = _without_talk(_without_echo(answer, task), task)
    code = (
        body
        if task.allowance.fence or _is_markdowns_fence(body, task)
        else _unfenced(body, source, task.kind)
    )
    was_fenced, body = code != body, _out_of_element(code, task)
    if task.kind is Kind.PROOFREAD:
        return Cleaned(_unquoted(_without_emphasis(body, source), source), doubt)
    if task.kind is Kind.COMMAND and "\n" not in body:
        body = body.removeprefix("$ ")
    quotes_are_code = was_fenced or (task.kind is Kind.COMMAND and _QUOTED_PATH.match(body))
    is_asked_for = task.allowance.fence if body.startswith("`") else task.allowance.quotes
    return Cleaned(body if quotes_are_code or is_asked_for else _unquoted(body, source), doubt)


def _without_echo(answer: str, task: Task) -> str:
    """A model may copy out its material, tags and all, before it answers."""
    while (echo := _ECHO.match(answer)) and f"<{echo[1]}" not in task.source:
        rest = trimmed(answer[echo.end() :])
        if not rest or echo[2].split() not in (task.source.split(), task.reference.split()):
            break
        answer = rest
    return answer


def _without_talk(answer: str, task: Task) -> Cleaned:
    """Any other answer may be a letter, which opens with `Sure!` and signs off in its own right."""
    source = task.source.strip()
    body, doubt = without_introduction(answer, task)
    if task.kind is Kind.PROOFREAD:
        body = without_commentary(body, source)
    introduced = not answer.startswith(body)
    if task.kind is not Kind.PROOFREAD and (introduced or task.is_report or FENCE_LINE.match(body)):
        body, doubt = without_sign_off(body, task)
    if introduced and (ruled := _RULED.fullmatch(body)) and not source.startswith("--"):
        body = trimmed(ruled[1])
    if (introduced or task.kind is Kind.PROOFREAD) and not task.allowance.quotes:
        body = _out_of_block_quote(body, source)
    return Cleaned(body, doubt)


def _is_markdowns_fence(answer: str, task: Task) -> bool:
    """Code that is turned into Markdown is a fenced block, but a fence around Markdown is a wrapper."""
    fence = FENCE_LINE.match(answer)
    if not fence or not task.allowance.markdown:
        return False
    tag = fence["tag"].strip().lower()
    return tag not in ("md", "markdown") and bool(tag or not _MARKDOWN_LINE.search(answer))


def _without_emphasis(correction: str, source: str) -> str:
    """Models mark what they changed in bold, or set off the whole in triple quotes."""
    if '"' not in source and (quoted := _TRIPLE_QUOTED.fullmatch(correction)):
        correction = trimmed(quoted[1])
    return correction if "*" in source else _BOLD.sub(r"\1", correction)


def _out_of_block_quote(answer: str, source: str) -> str:
    lines = answer.split("\n")
    if all(line.startswith(">") for line in lines) and not source.startswith(">"):
        return trimmed("\n".join(line[1:].removeprefix(" ") for line in lines))
    return answer


def _unfenced(answer: str, source: str, kind: Kind) -> str:
    lines, blocks = list(FENCE_LINE.finditer(answer)), Fences(answer).blocks
    if len(lines) > 1 and _is_outer_fence(answer, lines, source):
        return trimmed(answer[lines[0].end() : lines[-1].start()])
    if "```" in source or "~~~" in source:
        return answer
    if len(lines) < 2 and (careless := _CARELESS_FENCE.fullmatch(answer)):
        return trimmed(careless[1].removesuffix("```"))
    if len(blocks) == 1:
        # A command or a correction is the block itself, whatever is said around it.
        body = trimmed(blocks[0].body)
        if kind is Kind.COMMAND or (
            kind is Kind.PROOFREAD and likeness(body, source) > likeness(answer, source)
        ):
            return body
    return answer


def _is_outer_fence(answer: str, lines: list[re.Match[str]], source: str) -> bool:
    first, last = lines[0], lines[-1]
    if first.start() > 0 or last.end() < len(answer) or last["tag"]:
        return False
    inside = trimmed(answer[first.end() : last.start()])
    if FENCE_LINE.match(source):
        return bool(FENCE_LINE.match(inside)) and len(lines) >= len(FENCE_LINE.findall(source)) + 2
    if [block.end for block in Fences(answer).blocks] == [len(answer)]:
        return True
    # Inner fences without a tag look just like the end of one block and the start of the next.
    is_document = first["tag"].strip() in ("md", "markdown") and Fences(inside).unclosed_from is None
    return is_document or (len(lines) == len(FENCE_LINE.findall(source)) + 2 and begins_alike(inside, source))


def _out_of_element(answer: str, task: Task) -> str:
    element = _ELEMENT.fullmatch(answer)
    if not element or f"<{element[1]}" in task.source.lower():
        return answer
    # Our own tags stand on lines of their own.
    is_asked_for = task.allowance.tags and not (element[2].startswith("\n") and element[1] != "answer")
    return answer if is_asked_for else trimmed(element[2])


def _unquoted(answer: str, source: str) -> str:
    text = answer.lstrip()
    if len(text) < 2 or _QUOTES.get(text[0]) != text[-1]:
        return answer
    inside = text[1:-1]
    if source.startswith(_QUOTE_MARKS) or source.endswith(_QUOTE_MARKS):
        same_start = inside.startswith(_QUOTE_MARKS) == source.startswith(_QUOTE_MARKS)
        is_wrapper = same_start and _count_quotes(text) == _count_quotes(source) + 2
    else:
        # In `"Yes," he said, "no."` the first inner mark closes a quotation, so the outer ones are no pair.
        inner = re.search(f"[{text[0]}{text[-1]}]", _APOSTROPHE.sub("", inside))
        is_wrapper = not inner or (
            text[0] != "`" and inner.string[: inner.start()].endswith((" ", "\n", "("))
        )
    return trimmed(inside.strip(" ") if text[0] == "«" else inside) if is_wrapper else answer


def _count_quotes(text: str) -> int:
    return sum(map(_APOSTROPHE.sub("", text).count, set(_QUOTE_MARKS)))
