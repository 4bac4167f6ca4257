"""What a request's words show by themselves: whether they are words, and whether they name anything."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import regex

from talon_model.language.text import UNSPACED
from talon_model.language.words import table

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
    return bits_a_letter(letters) > _MOST_BITS_A_LETTER


def bits_a_letter(letters: str) -> float:
    """How surprising the spelling is, in the family of languages that it suits best."""
    places = [int(trigram, len(ALPHABET)) for trigram in trigrams(letters.translate(_AS_DIGITS), "0")]
    return min(sum(costs[place] for place in places) for costs in _tables()) / STEPS_PER_BIT / len(places)


def trigrams(letters: str, edge: str = " ") -> list[str]:
    padded = edge * 2 + letters + edge
    return [padded[start : start + 3] for start in range(len(padded) - 2)]


@cache
def _tables() -> list[bytes]:
    values = bytes.maketrans(COST_DIGITS.encode(), bytes(range(len(COST_DIGITS))))
    return [line.translate(values) for line in COSTS_FILE.read_bytes().splitlines() if line[:1] != b"#"]
