"""The gate: whether a request in the user's own words can run as it stands, or they ask for questions."""

import logging
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import regex

from talon_model.base.errors import ModelError
from talon_model.base.job import Job
from talon_model.language.text import UNSPACED
from talon_model.language.words import table
from talon_model.pipeline.chat import Chat, ChatRequest, Message
from talon_model.pipeline.reply.extraction import answer_to, object_schema, object_with, one_line

_KNOWN = {name: frozenset(words.split()) for name, words in table("en")["requests"].items()}
_GLUE, _POINTERS, _PLACEHOLDERS = _KNOWN["glue"], _KNOWN["pointers"], _KNOWN["placeholders"]
_QUESTION_WORDS, _BLANK_VERBS = _KNOWN["question_words"], _KNOWN["blank_verbs"]
_VERBS = _BLANK_VERBS | _KNOWN["verbs"]
_REQUEST_WORDS = _VERBS | _QUESTION_WORDS | _KNOWN["request_verbs"]
# None of these says what a request is about.
_GENERAL = _QUESTION_WORDS | _GLUE | _PLACEHOLDERS | _POINTERS | _VERBS | _KNOWN["qualities"]

# A longer request has shown its nature by then.
_WORDS_READ = 60
_CHARACTERS_READ_OF_A_WORD = 60
_LONGEST_ABBREVIATION = 4

# What is quoted is one piece, and data: "reverse 'asdf qwerty'" makes sense.
_PIECE = re.compile(r"""(?<=\s)(?P<quoted>["'`“‘«][^"'`“”‘’«»\n]{1,200}+["'`”’»])(?!\w)\S*|\S+""")
_UNSPACED = regex.compile(rf"[{UNSPACED}\p{{Hangul}}\p{{Tibetan}}]")  # one run of these can be a sentence
_CODE = re.compile(
    r"""  \w [_./\\@:=+*^<>|&(\[{]+ [\w)\]}'"]  # signs inside a name
        | ^ (?: --? | [$./~\\#@<]+ ) \w           # a flag, a variable, a path or a tag
        | \w \+\+ | [a-z]{2} [A-Z] [a-z]""",
    re.VERBOSE,
)
_OPERATOR = re.compile(r"[-+*/=<>|&^%×÷]{1,3}")
_LETTERS = re.compile(r"[^\W\d_]+")
_PUNCTUATION = ".,;:!?\"'`()[]{}<>*…“”‘’«»¿¡-–—"

ALPHABET = " abcdefghijklmnopqrstuvwxyz"
COSTS_FILE = Path(__file__).with_name("letter_costs.txt")
COST_DIGITS = "0123456789abcdefghijklmnopqrstuv"
STEPS_PER_BIT = 2

# A trigram, read as a number in base 27, is its place in a table.
_AS_DIGITS = str.maketrans(ALPHABET, COST_DIGITS[: len(ALPHABET)])
_ROWS = (
    "qwertyuiop asdfghjkl zxcvbnm azerty qwertz qsdfghjklm yxcvbnm wxcvbn йцукенгшщзх фывапролджэ ячсмитьбю"
)
_COLUMNS = "qazwsxedcrfvtgbyhnujm"
_WALKS = f"{_ROWS} {_COLUMNS} {_ROWS[::-1]}"
_WORDS_ON_A_ROW = frozenset({"wer", "wert", "ert", "tre", "poi", "klm", "про", "сми", "iii", "www"})
_STUTTER = re.compile(r"(.)\1{2,}|(..)\2{2,}.?")
_TOO_SHORT_TO_JUDGE = 3
_MOST_BITS_A_LETTER = 4.75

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
class Wording:
    words: tuple[str, ...]  # in lower case, with no apostrophes, fillers or stray punctuation
    non_words: tuple[str, ...]
    has_notation: bool  # numbers, code, a quotation or an unspaced script: counting words says nothing
    has_acronym: bool

    @property
    def asks_or_tells(self) -> bool:
        return not _REQUEST_WORDS.isdisjoint(self.words)

    @property
    def is_word_list(self) -> bool:
        """Nothing shows that the words belong together. It may be a topic, another language or noise."""
        is_sentence = self.asks_or_tells or not _GLUE.isdisjoint(self.words)
        return not (is_sentence or self.has_notation) and all(map(str.isascii, self.words))

    @property
    def names_no_subject(self) -> bool:
        """As in "fix it". But "who are you", "explain make", "say no" and "what is IT" name one."""
        words = set(self.words)
        if self.has_notation or self.has_acronym or not words <= _GENERAL:
            return False
        if words & (_PLACEHOLDERS | _POINTERS):
            return True
        if words & _QUESTION_WORDS:
            return not words & ({"you", "your"} | (_VERBS - {"do"}))
        return "say" not in words and len(words & _VERBS) < 2

    @property
    def names_no_task(self) -> bool:
        """As in "do something with this", which a selection does not make clear."""
        words = set(self.words) - _POINTERS - _GLUE - _BLANK_VERBS
        return bool(words) and words <= _PLACEHOLDERS and not self.has_notation


def read_wording(text: str) -> Wording:
    words: list[str] = []
    non_words: list[str] = []
    has_notation = has_acronym = False
    for found in _PIECE.finditer(text.lstrip()):
        piece = found[0][:_CHARACTERS_READ_OF_A_WORD]
        word = piece.strip(_PUNCTUATION).replace("'", "").replace("’", "").casefold()
        if word in _KNOWN["fillers"] or not any(map(str.isalnum, word)):
            has_notation |= bool(words and (found["quoted"] or _OPERATOR.fullmatch(piece)))
            continue
        words.append(word)
        is_code = bool(_CODE.search(piece))
        if not found["quoted"] and word not in _GENERAL and _is_non_word(piece, is_code):
            non_words.append(word)
        elif found["quoted"] or is_code or _UNSPACED.search(word) or any(map(str.isnumeric, word)):
            has_notation = True
        has_acronym |= len(word) == 2 and word.upper() in piece and word != "ok"
        if len(words) == _WORDS_READ:
            break
    return Wording(tuple(words), tuple(non_words), has_notation, has_acronym and not text.isupper())


def telling_words(text: str) -> set[str]:
    """Those that set one question apart from another."""
    return set(read_wording(text).words) - _GLUE - _QUESTION_WORDS - _POINTERS - _BLANK_VERBS


def _is_non_word(piece: str, is_code: bool) -> bool:
    runs = _LETTERS.findall(piece)
    has_digits = any(map(str.isdigit, piece))
    mashed = 0
    for run in runs:
        is_abbreviation = len(run) <= _LONGEST_ABBREVIATION and (has_digits or run.isupper())
        is_spelled_freely = is_code or is_abbreviation or not run.isascii() or run.lower() in _KNOWN["jargon"]
        if _is_keyboard_walk(run.lower()) or (not is_spelled_freely and _is_unpronounceable(run.lower())):
            mashed += len(run)
    return mashed * 2 > sum(map(len, runs))


def _is_keyboard_walk(letters: str) -> bool:
    """Neighbouring keys in turn, or one key held down. Takes lower case."""
    if len(letters) < 3 or letters in _WORDS_ON_A_ROW:
        return False
    unit = letters[: (letters * 2).find(letters, 1)]
    return (len(unit) > 2 and unit in _WALKS) or bool(_STUTTER.fullmatch(letters))


def _is_unpronounceable(letters: str) -> bool:
    """Unlike any language that is written in a to z, and unlike the names in code. Takes lower case."""
    if len(letters) <= _TOO_SHORT_TO_JUDGE:
        return False
    places = [int(trigram, len(ALPHABET)) for trigram in trigrams(letters.translate(_AS_DIGITS), "0")]
    # Each table is a family of languages, and the one that suits the spelling best counts.
    steps = min(sum(costs[place] for place in places) for costs in _tables())
    return steps / STEPS_PER_BIT / len(places) > _MOST_BITS_A_LETTER


def trigrams(letters: str, edge: str = " ") -> list[str]:
    padded = edge * 2 + letters + edge
    return [padded[start : start + 3] for start in range(len(padded) - 2)]


@cache
def _tables() -> list[bytes]:
    values = bytes.maketrans(COST_DIGITS.encode(), bytes(range(len(COST_DIGITS))))
    return [line.translate(values) for line in COSTS_FILE.read_bytes().splitlines() if line[:1] != b"#"]


@dataclass(frozen=True)
class _Ruling:
    verdict: Verdict
    confidence: float  # in the verdict
    reasoning: str


_MODEL_RULINGS = {
    "ACTIONABLE": _Ruling("ACTIONABLE", 0.8, "The model read it as a request."),
    "VAGUE": _Ruling("VAGUE", 0.7, "The model could not tell what is wanted."),
    "GIBBERISH": _Ruling("GIBBERISH", 0.7, "The model found no meaning in these words."),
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
        ruling = _Ruling("ACTIONABLE", 1.0, "The user confirmed the request, which overrides the check.")
    else:
        ruling = _judge(read_wording(request), has_subject=has_selection or in_conversation)
    if chat and ruling.confidence <= _DOUBTFUL:
        verdict = _second_opinion(request, chat, job or Job())
        if verdict == "GIBBERISH" and chat.traits.small:
            verdict = "VAGUE"  # it says so of "git stash pop" too, so it may ask but not refuse
        ruling = _MODEL_RULINGS.get(verdict, ruling)
    return {
        "is_actionable": ruling.verdict == "ACTIONABLE",
        "confidence": ruling.confidence,
        "needs_clarification": ruling.verdict == "VAGUE",
        "questions": list(_QUESTIONS) if ruling.verdict == "VAGUE" else [],
        "reasoning": ruling.reasoning,
        "verdict": ruling.verdict,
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


def _judge(wording: Wording, has_subject: bool) -> _Ruling:
    if fault := _why_gibberish(wording, has_subject):
        return _Ruling("GIBBERISH", 0.9, f"The request looks like gibberish: {fault}.")
    if wording.names_no_task:
        return _Ruling("VAGUE", 0.8, "The request is too vague: it does not say what is wanted.")
    if wording.names_no_subject and not has_subject:
        return _Ruling("VAGUE", 0.8, "The request is too vague: it has no subject, and nothing is selected.")
    if _is_doubtful(wording, has_subject):
        return _Ruling("ACTIONABLE", _DOUBTFUL, "The request may be a topic, jargon or another language.")
    return _Ruling("ACTIONABLE", 0.9, "The request says what is wanted.")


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
    schema = object_schema(verdict={"type": "string", "enum": list(_MODEL_RULINGS)})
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
