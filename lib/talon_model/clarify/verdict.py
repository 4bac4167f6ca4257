"""The gate: whether a request in the user's own words can run as it stands, or they ask for questions."""

import logging
import re
from dataclasses import dataclass
from typing import Any, Literal

from talon_model.base.errors import ModelError
from talon_model.base.job import Job
from talon_model.clarify.wording import Wording, read_wording
from talon_model.pipeline.chat import Chat, ChatRequest, Message
from talon_model.pipeline.reply.extraction import answer_to, object_schema, object_with, one_line

Verdict = Literal["GIBBERISH", "VAGUE", "ACTIONABLE"]

_OVERRIDE = re.compile(
    r"""(?: (?<![\w'"‘“`/-]) (?: i['’]?m \s+ sure | i \s+ am \s+ sure | yes [,.]? \s+ proceed )
          | (?: \A\s* | (?<=[,;!?…—–。，！？]) \s* | (?<=[.:]) \s+ | (?<=\s-) \s+ ) confirmed
        ) [.!…。\s]* \Z""",
    re.VERBOSE | re.IGNORECASE,
)
_OVERRIDE_CHARACTERS = 60
_DOUBTFUL = 0.5
_LONGEST_WORD_LIST = 8  # more words with no English glue between them are another language

# For a caller with no model to ask better ones.
_QUESTIONS = ("What exactly do you want done, and to what?", "What should the result look like?")

log = logging.getLogger(__name__)

_CHARACTERS_SHOWN = 400
_TASK = """\
The user's message came from speech recognition or a keyboard, and may be garbled. Do not carry it out. \
Judge it:
ACTIONABLE: an assistant could give a useful answer. A topic, jargon, names, code and any language count.
VAGUE: it is a request, but does not say what is wanted.
GIBBERISH: random letters, or words that mean nothing together.
Reply with JSON alone, such as {"verdict": "ACTIONABLE"}."""

_TOKEN = r"/clarif(?:y|ications?)"
_PIECES = re.compile(
    rf"""
    # Code is matched first, so that a token inside it is passed over. An open fence runs to the end.
      ^[ \t>]*+ (?P<fence> ```++ (?![^\n]*`) | ~~~++ )
      .*? (?: ^[ \t>]*+ (?P=fence) [`~]*+ [ \t\r]*+$ | \Z)
    | ```++ .*? ```++
    | (?P<ticks> `++ ) (?: [^`\n]++ | \n (?![ \t\r]*+\n) | (?!(?P=ticks)(?!`)) `++ )*+ (?P=ticks)
    | `++
    # So is an address, whose query may hold punctuation.
    | :// \S++
    | (?P<token>
          \( {_TOKEN} \)
        | (?<![^\s,;!?，。；！？]) {_TOKEN} (?: [:,] (?!\S) | (?= [.;!?]*+ (?!\S) ) )
      )
      (?P<gap> [ \t]*+ )
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class _Finding:
    verdict: Verdict
    confidence: float  # in the verdict
    reasoning: str


_MODEL_FINDINGS: dict[str, _Finding] = {
    finding.verdict: finding
    for finding in (
        _Finding("ACTIONABLE", 0.8, "The model read it as a request."),
        _Finding("VAGUE", 0.7, "The model could not tell what is wanted."),
        _Finding("GIBBERISH", 0.7, "The model found no meaning in these words."),
    )
}


def validate_actionability(
    text: str,
    allow_override: bool = True,
    *,
    has_selection: bool = False,
    in_conversation: bool = False,
    chat: Chat | None = None,
    job: Job | None = None,
) -> dict[str, Any]:
    """Only a doubtful request goes to `chat`. Without one, or if it fails, such a request passes."""
    request, confirmed = split_override(text)
    if confirmed and allow_override:
        finding = _Finding("ACTIONABLE", 1.0, "The user confirmed the request, which overrides the check.")
    else:
        finding = _judge(read_wording(request), has_subject=has_selection or in_conversation)
    if chat and finding.confidence <= _DOUBTFUL:
        verdict = _second_opinion(request, chat, job or Job())
        if verdict == "GIBBERISH" and chat.traits.small:
            verdict = "VAGUE"  # it says so of "git stash pop" too, so it may ask but not refuse
        finding = _MODEL_FINDINGS.get(verdict, finding)
    return {
        "is_actionable": finding.verdict == "ACTIONABLE",
        "confidence": finding.confidence,
        "needs_clarification": finding.verdict == "VAGUE",
        "questions": list(_QUESTIONS) if finding.verdict == "VAGUE" else [],
        "reasoning": finding.reasoning,
        "verdict": finding.verdict,
    }


def split_override(text: str) -> tuple[str, bool]:
    """The request without a closing "I'm sure" or the like, and whether it had one."""
    end = len(text.rstrip())
    confirmed = False
    while override := _OVERRIDE.search(text, max(0, end - _OVERRIDE_CHARACTERS), end):
        end, confirmed = override.start(), True
        while end and (text[end - 1].isspace() or text[end - 1] in ",;:，—–-"):
            end -= 1
    return (text[:end], True) if confirmed else (text, False)


def _judge(wording: Wording, has_subject: bool) -> _Finding:
    if fault := _why_gibberish(wording, has_subject):
        return _Finding("GIBBERISH", 0.9, f"The request looks like gibberish: {fault}.")
    if wording.names_no_task:
        return _Finding("VAGUE", 0.8, "The request is too vague: it does not say what is wanted.")
    if wording.names_no_subject and not has_subject:
        return _Finding("VAGUE", 0.8, "The request is too vague: it has no subject, and nothing is selected.")
    if _is_doubtful(wording, has_subject):
        return _Finding("ACTIONABLE", _DOUBTFUL, "The request may be a topic, jargon or another language.")
    return _Finding("ACTIONABLE", 0.9, "The request says what is wanted.")


def _why_gibberish(wording: Wording, has_subject: bool) -> str:
    count, non_words = len(wording.words), len(wording.non_words)
    if not count:
        return "it has no words"
    if non_words * 2 > count or (non_words * 2 == count > 2 and not wording.asks_or_tells):
        return "it has non-words such as " + ", ".join(f'"{word[:20]}"' for word in wording.non_words[:2])
    if wording.has_notation:
        return ""
    if count > 2 and (len(set(wording.words)) == 1 or all(len(word) == 1 for word in wording.words)):
        return "it is one word repeated, or loose letters"
    return "one word is too short when nothing is selected" if count < 2 and not has_subject else ""


def _is_doubtful(wording: Wording, has_subject: bool) -> bool:
    count, non_words = len(wording.words), len(wording.non_words)
    if non_words > 1 and non_words * 3 >= count:
        return True
    return wording.is_word_list and not has_subject and (non_words > 0 or 2 < count <= _LONGEST_WORD_LIST)


def _second_opinion(request: str, chat: Chat, job: Job) -> str:
    """The verdict that the model wrote, or "" if it failed or wrote none."""
    messages = (Message("system", _TASK), Message("user", request[:_CHARACTERS_SHOWN]))
    schema = object_schema(verdict={"type": "string", "enum": list(_MODEL_FINDINGS)})
    try:
        reply = answer_to(ChatRequest(messages, schema, fixed=1), chat, job)
    except ModelError as error:
        log.warning("A doubtful request passes unchecked: %s", error)
        return ""
    return one_line((object_with("verdict", reply) or {}).get("verdict")).upper()


def split_clarify_token(text: str) -> tuple[str, bool]:
    """The request without the token or the gap that it leaves, and whether there was one."""
    kept, start = [], 0
    for piece in _PIECES.finditer(text):
        if piece["token"]:
            before, start = text[start : piece.start()], piece.end()
            if text[start : start + 1] in "\r\n.;!?":
                before = before.rstrip(" \t")
            elif before[-1:].strip():
                before += piece["gap"]
            kept.append(before)
    return "".join(kept) + text[start:], bool(kept)
