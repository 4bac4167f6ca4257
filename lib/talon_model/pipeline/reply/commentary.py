"""What a model says to the user around the text that it was asked for.

The same words may be the user's own, translated or reworded. So a line is cut only when it is shown to be
extra, and where that cannot be told it stays and the answer is held.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz import fuzz

from talon_model.pipeline.changes.lexicon import GRAMMAR_WORDS
from talon_model.pipeline.changes.prose import begins_alike, likeness, sentence_ends, wording, words_of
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
