"""Takes off what a model puts around an answer: an introduction, a sign-off, a fence or quotes.

The same words may be the user's own, translated or reworded. So a line is cut only when it is shown to be
extra, and where that cannot be told it stays and the answer is held.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz import fuzz

from talon_model.language.text import sentence_ends, words_of
from talon_model.language.words import GRAMMAR_WORDS
from talon_model.pipeline.changes.change import begins_alike, likeness, wording
from talon_model.pipeline.reply.fences import FENCE_LINE, Fences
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
_FILLED_LINE = re.compile(r"\S.*")
_REACH = 300
_UNSURE = "The {} line of the answer may be the model's own remark, or a part of your text."
_OF_THE_WORK = re.compile(
    rf"{_ASSENT}|\b(?!updated){_DONE}"
    r"|\b(?:version|correction|translation|summary|rewrite|result|answer|here you go)",
    re.IGNORECASE,
)

# These are loose, because a correction's source shows where the user's text begins and ends.
_LONE_WORD = re.compile(rf"\s*+(?:{_ASSENT}|\w++[:\n])", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"\n*+(?!(?-i:[a-z ]))"  # `try:` and `else:` are code
    rf"(?:(?:.*[:：]\**|{_ASSENT}|.*\b(?:{_DONE}|grammar)\b.*|[#* ]+(?:answer|output)\**) *\n"
    r"|[#* ]*(?:answer|output|result)\**:\** "
    r"""|(?:I(?:['’]d| would) say|it should (?:be|read))[,:]? (?=["“]))""",
    re.IGNORECASE,
)
_REMARK = re.compile(
    rf"\n\s*+(?:---\s++)?(?:##+ )?[*_(]*+(?:{_OFFER}"
    rf"|I(?:['’]ve| have)? (?:{_DONE}|changed|replaced|added|made)"
    r"|(?:[\w'’]+ ){0,4}(?:change[sd]|corrections|edits|fixes|explanation|notes?)(?: \w+){0,2}\**[:\n])",
    re.IGNORECASE,
)
_LONGEST_REMARK, _LONGEST_LEAD_IN, _COMPARED = 1500, 300, 300  # characters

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


class Cleaned(NamedTuple):
    text: str
    doubt: str = ""


def without_introduction(answer: str, task: Task) -> Cleaned:
    source = task.source.strip()
    # Where the answer speaks to the user, even a bare `Sure!` is no part of it.
    introduction = _INTRODUCTION.match(answer) or (task.is_report and _BARE_ASSENT.match(answer))
    if not introduction:
        return Cleaned(answer)
    line, rest = introduction[0], trimmed(answer[introduction.end() :])
    words, first_line = wording(line), source.partition("\n")[0].rstrip()
    is_alike = fuzz.ratio(words, wording(source[:_REACH])[: len(words)]) >= 70
    is_dictated = not task.prompt_id and " " in words and words in wording(task.instruction)
    if is_dictated or (is_alike and likeness(answer, source) >= likeness(rest, source)):
        return Cleaned(answer)
    leads_in = first_line.endswith((":", "："))
    if leads_in and _lines(answer) == _lines(source):
        return Cleaned(answer)
    if task.kind is Kind.PROOFREAD or not task.is_rewrite:
        return Cleaned(rest)
    if not line.endswith("\n") and rest:
        has_label = re.match("[^:：]{1,60}[:：](?!\\d|//)", first_line) and _colons(rest) < _colons(source)
        return Cleaned(answer if has_label else rest)
    if _opens_alike(rest, source):
        return Cleaned(rest)
    is_of_the_work = bool(_OF_THE_WORK.search(line) or _content(line) & _content(task.instruction))
    if _lines(answer) == _lines(source):
        return Cleaned(answer, _UNSURE.format("first") if is_of_the_work else "")
    takes_a_place = (
        _lines(rest) < _lines(source)
        if leads_in
        else ":" not in line and _sentences(rest) < _sentences(source)
    )
    if is_of_the_work and not takes_a_place and not _content(line) & _content(_first_sentence(source)):
        return Cleaned(rest)
    return Cleaned(answer, _UNSURE.format("first"))


def without_sign_off(answer: str, task: Task) -> Cleaned:
    source = task.source.strip()
    sign_off = _SIGN_OFF.search(answer, max(0, len(answer) - _REACH))
    if not sign_off or (not task.is_report and _lines(answer) == _lines(source)):
        return Cleaned(answer)
    rest = answer[: sign_off.start()].rstrip()
    words, ending = wording(sign_off[0]), wording(source[-_REACH:])
    if fuzz.ratio(words, ending[-len(words) :]) >= 60:
        return Cleaned(answer)
    if task.is_rewrite and _sentences(rest) < _sentences(source) and not rest.endswith("```"):
        return Cleaned(answer, _UNSURE.format("last"))
    return Cleaned(rest)


def _lines(text: str) -> int:
    """A translated or reworded line has other words, but the same place."""
    return len(_FILLED_LINE.findall(text))


def _sentences(text: str) -> int:
    return sum(1 + sum(1 for _ in sentence_ends(line.rstrip())) for line in _FILLED_LINE.findall(text))


def _colons(text: str) -> int:
    return len(re.findall("[:：]", text.partition("\n")[0]))


def _first_sentence(text: str) -> str:
    line = text[:_REACH].partition("\n")[0]
    return line[: next(sentence_ends(line), None)]


def _content(text: str) -> set[str]:
    return {word[:5] for word in words_of(text[:_REACH]) if word not in GRAMMAR_WORDS}


def _opens_alike(rest: str, source: str) -> bool:
    """Whether the source's first sentence is still there without the introduction."""
    first = _content(_first_sentence(source))
    return 2 * len(first & _content(_first_sentence(rest))) > len(first)


def without_commentary(correction: str, source: str) -> str:
    """A cut is made only where it brings that end of the text closer to the source's."""
    remarks = _REMARK.finditer(correction, max(0, len(correction) - _LONGEST_REMARK))
    if endings := [correction[: remark.start()] for remark in remarks]:
        end = wording(source[-_COMPARED:])
        correction = max([correction, *endings], key=lambda text: likeness(wording(text[-_COMPARED:]), end))
    if openings := list(_after_lead_ins(correction, source)):
        start = wording(source[:_COMPARED])
        correction = max([correction, *openings], key=lambda text: likeness(wording(text[:_COMPARED]), start))
    return trimmed(correction)


def _after_lead_ins(correction: str, source: str) -> Iterator[str]:
    if _LONE_WORD.match(correction) and _LONE_WORD.match(source):
        return  # `Okay!` is the user's `ok`, and `Answer:` their `a:`, though few letters show it
    position = 0
    while lead_in := _LEAD_IN.match(correction, position, _LONGEST_LEAD_IN):
        position = lead_in.end()
        if begins_alike(correction[position:], source):
            yield correction[position:]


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
