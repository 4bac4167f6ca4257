"""Takes off what a model puts around an answer: an introduction, a sign-off, a fence or quotes.

The same words may be the user's own, translated or reworded. So a line is cut only when it is shown to be
extra, and where that cannot be told it stays and the answer is held.
"""

import re
from itertools import takewhile
from typing import NamedTuple

from rapidfuzz import fuzz

from talon_model.language.text import sentences
from talon_model.pipeline.changes.change import begins_alike, likeness, stems_in, wording
from talon_model.pipeline.reply.fences import FENCE_LINE, Fences, tag_of
from talon_model.pipeline.reply.whitespace import trimmed
from talon_model.pipeline.task import Kind, Task

_ASSENT = (
    r"(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|alright|no problem|got it"
    r"|(?:great|good) question"
    r"|(?:I['’]d be |I['’]m )?(?:happy|glad) to help|I can help(?: you)? with that)[,.!:—– -]\s{0,3}"
)
_DONE = (
    r"(?:correct(?:ed)?|fixed|revised|rewritten|reworded|rephrased|edited|proofread|improved|updated|polished"
    r"|translated|cleaned(?:[ -]up)?|formatted|converted|shortened)"
)
_TEXT = r"(?:text|version|sentences?|paragraphs?|passage|code|message|email|document|snippet)"
_RESULT = (
    rf"(?:{_DONE}|{_TEXT}|corrections?|translation|summary|rewrite|revision|result|answer|command|script|query"
    r"|function|table|list|outline|diagram|explanation|json|yaml|csv|markdown|bullet)"
)
_HERE = r"(?:here(?:['’]s| is| are)|below (?:is|are)|I(?:['’]ve| have) " + _DONE + ")"
_LABEL = (
    rf"(?:(?:the|your|a) )?(?:{_DONE} {_TEXT}|corrected|correction|translation)"
    r"(?: (?:is|reads|(?:should|would) (?:be|read)))?"
)
_COLON = r"\**:\**"
_FINISHED = rf"{_HERE} (?:the|your|an?) {_DONE} {_TEXT}"
_OPENINGS = (
    rf"(?:{_LABEL}|{_FINISHED}){_COLON} ?",
    rf"{_FINISHED}[.!]? *\n",
    rf"(?<=[#*] |\*\*){_DONE} {_TEXT}\** *\n",
    rf"here(?:['’]s| is) (?:what|how) (?:it|this|that|the code)\b[^\n:]{{0,40}}{_COLON} *\n",
    rf"(?=[^\n:]{{0,80}}\b{_RESULT}\b){_HERE}[^\n:]{{0,120}}{_COLON} *(?:\n|\Z)",
    rf"here (?:you go|it is){_COLON} *\n",
)
_INTRODUCTION = re.compile(
    rf"(?:{_ASSENT}){{0,2}}(?:#{{1,4}} )?\**(?:{'|'.join(_OPENINGS)})"
    rf"|(?:{_ASSENT}){{1,2}}(?:{_HERE}[^\n:]{{0,120}}: *\n|(?=```))|(?=[^\n:]*: *\n){_ASSENT}(?<=\n)",
    re.IGNORECASE,
)
_BARE_ASSENT = re.compile(rf"(?:{_ASSENT}){{1,2}}(?<=\n)", re.IGNORECASE)
_OFFER = (
    r"(?:please )?let me know if (?:you|there)|(?:I )?hope (?:this|that) helps|feel free to ask"
    r"|would you like|is there anything else"
)
_SIGN_OFF = re.compile(rf"\n\n(?:---\n\n)?(?:{_OFFER})[^\n]{{0,160}}\Z", re.IGNORECASE)
FILLED_LINE = re.compile(r"\S.*")
_OWN_LABEL = re.compile(r"[^:：\n]{1,60}[:：](?!\d|//)")
_REACH = 300
_UNSURE = "The {} line of the answer may be the model's own remark, or a part of your text."
_OF_THE_WORK = re.compile(
    rf"{_ASSENT}|\b(?!updated){_DONE}"
    r"|\b(?:version|correction|translation|summary|rewrite|result|answer|here you go)",
    re.IGNORECASE,
)

_LONE_WORD = re.compile(rf"\s*+(?:{_ASSENT}|\w++[:\n])", re.IGNORECASE)
_BREAK = re.compile(r"""\n++|[:：]\**\s++|(?<=say|ead| be),? (?=["“])""")  # where a lead-in may end
_REMARK = re.compile(
    rf"\n\s*+(?:---\s++)?(?:##+ )?[*_(]*+(?:{_OFFER}"
    rf"|I(?:['’]ve| have)? (?:{_DONE}|changed|replaced|added|made)"
    r"|(?:[\w'’]+ ){0,4}(?:change[sd]|corrections|edits|fixes|explanation|notes?)(?: \w+){0,2}\**[:\n])",
    re.IGNORECASE,
)
_LONGEST_REMARK = 1500  # characters

_QUOTES = {'"': '"', "“": "”", "'": "'", "‘": "’", "«": "»", "„": "“", "「": "」", "`": "`"}
_QUOTE_MARKS = (*_QUOTES, *_QUOTES.values())
_APOSTROPHE = re.compile(r"(?<=\w)['’](?=\w)")
# A wrapper comes off unless the source has its sign too.
_END_TOKEN = r"(?P<inside>.*)(?P<sign><\|(?:im_end|eot_id|end|endoftext|return)\|>|<end_of_turn>)"
_OUR_ELEMENT = r"\s*+(?P<sign><((?:source|text)(?:-\d+)?))>(?P<inside>\n.*)</\2>"
_ELEMENT = r"\s*+(?P<sign><((?:source|text)(?:-\d+)?|answer|corrected(?:_text)?))>(?P<inside>.*)</\2>"
_RULED = r"(?P<sign>---)-*+\n(?P<inside>.*?)(?:\n---++)?"
_CARELESS_FENCE = r"(?P<sign>```)(?:[\w+#-]*+\n)?+(?P<inside>(?:(?!```).)*+)(?:```)?"
_TRIPLE_QUOTED = r'(?P<sign>")""(?P<inside>.*)"""'
_BOLD = re.compile(r"(?<!\w)\*\*(?=\S)([^*\n]++)\*\*(?!\w)")
_QUOTED_PATH = re.compile(r"""["'](?:[/~$.]|[A-Z]:)""")
_ECHO = re.compile(r"\s*+<((?:source|text|reference)(?:-\d+)?)>(.*?)</\1>", re.DOTALL)
_MARKDOWN_LINE = re.compile(r"^(?:#{1,6} |[-*>] |\||\d+\. )|\*\*\w", re.MULTILINE)


class Cleaned(NamedTuple):
    text: str
    doubt: str = ""


def unwrapped(answer: str, task: Task) -> Cleaned:
    """Whatever the source itself had, or the user asked for, stays."""
    source, allowance, is_correction = task.source.strip(), task.allowance, task.kind is Kind.PROOFREAD
    answer = _without_echo(_inside(_END_TOKEN, answer, source), task)
    body, doubt = _without_introduction(answer, task)
    body = _lined_up(body, source, is_code=allowance.markup) if is_correction else body
    is_introduced = not answer.startswith(body)
    # Any other answer may be a letter, which signs off in its own right.
    if not is_correction and (is_introduced or task.is_report or FENCE_LINE.match(body)):
        body, last_doubt = _without_sign_off(body, task)
        doubt = doubt or last_doubt
    body = _inside(_RULED, body, source) if is_introduced else body
    lines = body.split("\n")
    is_block_quote = all(line.startswith(">") for line in lines) and not source.startswith(">")
    if is_block_quote and (is_introduced or is_correction) and not allowance.quotes:
        body = trimmed("\n".join(line[1:].removeprefix(" ") for line in lines))
    code = body if allowance.fence or _is_markdowns_fence(body, task) else _unfenced(body, source, task.kind)
    was_fenced, body = code != body, _inside(_OUR_ELEMENT if allowance.tags else _ELEMENT, code, source)
    if is_correction:
        # Models also mark what they changed in bold.
        body = _inside(_TRIPLE_QUOTED, body, source)
        return Cleaned(_unquoted(body if "*" in source else _BOLD.sub(r"\1", body), source), doubt)
    if task.kind is Kind.COMMAND and "\n" not in body:
        body = body.removeprefix("$ ")
    quotes_are_code = was_fenced or (task.kind is Kind.COMMAND and _QUOTED_PATH.match(body))
    is_asked_for = allowance.fence if body.startswith("`") else allowance.quotes
    return Cleaned(body if quotes_are_code or is_asked_for else _unquoted(body, source), doubt)


def _inside(wrapper: str, answer: str, source: str) -> str:
    found = re.fullmatch(wrapper, answer, re.DOTALL)
    return trimmed(found["inside"]) if found and found["sign"] not in source.lower() else answer


def _without_echo(answer: str, task: Task) -> str:
    """A model may copy out its material, tags and all, before it answers."""
    while (echo := _ECHO.match(answer)) and f"<{echo[1]}" not in task.source:
        rest = trimmed(answer[echo.end() :])
        if not rest or echo[2].split() not in (task.source.split(), task.reference.split()):
            break
        answer = rest
    return answer


def _lined_up(correction: str, source: str, is_code: bool) -> str:
    """A cut is made only where it brings that end of the text closer to the source's."""
    start, end = wording(source[:_REACH]), wording(source[-_REACH:])
    remarks = _REMARK.finditer(correction, max(0, len(correction) - _LONGEST_REMARK))
    endings = [correction, *(correction[: remark.start()] for remark in remarks)]
    text = max(endings, key=lambda each: likeness(wording(each[-_REACH:]), end))
    # `Okay!` is the user's `ok`, and `Answer:` their `a:`, though few letters show it. `try:` is code.
    is_own = (_LONE_WORD.match(text) and _LONE_WORD.match(source)) or (is_code and not text[:1].isupper())
    if is_own or _lines(text) == _lines(source) > 1:
        return trimmed(text)
    cuts = [0, *(cut.end() for cut in _BREAK.finditer(text, 0, _REACH))]
    cuts.sort(key=lambda cut: -likeness(wording(text[cut : cut + _REACH]), start))
    for cut in takewhile(bool, cuts):
        if begins_alike(text[cut:], source) and not _is_more_than_talk(text[:cut], source):
            return trimmed(text[cut:])
    return trimmed(text)


def _is_more_than_talk(opening: str, source: str) -> bool:
    holds_source = _opens_alike(opening, source) or wording(source[:_REACH]) in wording(opening)
    return holds_source or bool(re.search(r"```|~~~|<\w", opening))


def _without_introduction(answer: str, task: Task) -> Cleaned:
    source = task.source.strip()
    # Where the answer speaks to the user, even a bare `Sure!` is no part of it.
    introduction = _INTRODUCTION.match(answer) or (task.is_report and _BARE_ASSENT.match(answer))
    if not introduction:
        return Cleaned(answer)
    line, rest = introduction[0], trimmed(answer[introduction.end() :])
    words, first_line = wording(line), source.partition("\n")[0].rstrip()
    is_alike = fuzz.ratio(words, wording(source[:_REACH])[: len(words)]) >= 70
    is_dictated = not task.prompt_id and " " in words and words in wording(task.instruction)
    leads_in, has_its_place = first_line.endswith((":", "：")), _lines(answer) == _lines(source)
    is_own = is_alike and likeness(answer, source) >= likeness(rest, source)
    if is_own or is_dictated or (leads_in and has_its_place):
        return Cleaned(answer)
    if task.kind is Kind.PROOFREAD or not task.is_rewrite:
        return Cleaned(rest)
    if not line.endswith("\n") and rest:
        return Cleaned(answer if _OWN_LABEL.match(source) and not _OWN_LABEL.match(rest) else rest)
    if _opens_alike(rest, source):
        return Cleaned(rest)
    is_of_the_work = _OF_THE_WORK.search(line) or stems_in(line) & stems_in(task.instruction)
    takes_a_line = leads_in and _lines(rest) < _lines(source)
    takes_a_place = takes_a_line or (not leads_in and ":" not in line and _is_shorter(rest, source))
    if is_of_the_work and not (has_its_place or takes_a_place or stems_in(line) & _content(source)):
        return Cleaned(rest)
    return Cleaned(answer, _UNSURE.format("first") if is_of_the_work or not has_its_place else "")


def _without_sign_off(answer: str, task: Task) -> Cleaned:
    source = task.source.strip()
    sign_off = _SIGN_OFF.search(answer, max(0, len(answer) - _REACH))
    if not sign_off or (not task.is_report and _lines(answer) == _lines(source)):
        return Cleaned(answer)
    rest, words = answer[: sign_off.start()].rstrip(), wording(sign_off[0])
    if fuzz.ratio(words, wording(source[-_REACH:])[-len(words) :]) >= 60:
        return Cleaned(answer)
    if task.is_rewrite and _is_shorter(rest, source) and not rest.endswith("```"):
        return Cleaned(answer, _UNSURE.format("last"))
    return Cleaned(rest)


def _lines(text: str) -> int:
    """A translated or reworded line has other words, but the same place."""
    return len(FILLED_LINE.findall(text))


def _is_shorter(text: str, source: str) -> bool:
    return len(sentences(text)) < len(sentences(source))


def _content(text: str) -> set[str]:
    """Of its first sentence."""
    return stems_in("".join(sentences(text[:_REACH])[:1]))


def _opens_alike(text: str, source: str) -> bool:
    return 2 * len(_content(source) & _content(text)) > len(_content(source))


def _is_markdowns_fence(answer: str, task: Task) -> bool:
    """Code that is turned into Markdown is a fenced block, but a fence around Markdown is a wrapper."""
    fence = FENCE_LINE.match(answer)
    if not fence or not task.allowance.markdown:
        return False
    tag = tag_of(fence)
    return tag not in ("md", "markdown") and bool(tag or not _MARKDOWN_LINE.search(answer))


def _unfenced(answer: str, source: str, kind: Kind) -> str:
    lines, blocks = list(FENCE_LINE.finditer(answer)), Fences(answer).blocks
    if len(lines) > 1 and _is_outer_fence(answer, lines, source):
        return trimmed(answer[lines[0].end() : lines[-1].start()])
    if "```" in source or "~~~" in source:
        return answer
    if len(lines) < 2:
        return _inside(_CARELESS_FENCE, answer, source)
    # A command or a correction is the block itself, whatever is said around it.
    body = trimmed(blocks[0].body) if len(blocks) == 1 else answer
    is_correction = kind is Kind.PROOFREAD and likeness(body, source) > likeness(answer, source)
    return body if kind is Kind.COMMAND or is_correction else answer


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
    is_document = tag_of(first) in ("md", "markdown") and Fences(inside).unclosed_from is None
    return is_document or (len(lines) == len(FENCE_LINE.findall(source)) + 2 and begins_alike(inside, source))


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
        opens = inner and text[0] != "`" and inner.string.endswith((" ", "\n", "("), 0, inner.start())
        is_wrapper = not inner or bool(opens)
    return trimmed(inside.strip(" ") if text[0] == "«" else inside) if is_wrapper else answer


def _count_quotes(text: str) -> int:
    return sum(map(_APOSTROPHE.sub("", text).count, set(_QUOTE_MARKS)))
