"""The user's names and terms: spelling them as the user does, and offering other spellings of a word."""

import re
from collections.abc import Mapping, Sequence

import regex
from rapidfuzz import fuzz

from talon_model.language.lexicon import is_english, is_only_a_name, is_usually_a_name, sound_alikes
from talon_model.language.sounds import homophones, sound_of, spelling_key
from talon_model.language.words import class_of

# Not a piece of an address, an identifier or a term such as `R&D`.
_WORD = regex.compile(r"(?<![\w@/.&])\p{L}[\p{L}\p{M}]*+(?![\w@/&+#]|\.\w)")
_MID_SENTENCE_CAPITAL = regex.compile(r"(?<=[\p{L}\d,] )\p{Lu}[\p{L}\p{M}]++|\b\p{L}\p{Ll}++\p{Lu}\p{L}*+")
_PLAIN_NAME = regex.compile(r"[\p{L}\p{M}]++(?:[ '’-][\p{L}\p{M}]++)*+")
_PIECE = re.compile(r"[^\W\d_]+|\d+")
_SAID_SYMBOLS = {"+": "plus", "#": "sharp", "&": "and", ".": "dot", "/": "slash"}
_NEAR = 2000  # characters
_MOST_ALTERNATIVES = 6


def names_near(text: str, caret: int) -> list[str]:
    """The nearest first."""
    start = max(caret - _NEAR, 0)
    found = _MID_SENTENCE_CAPITAL.finditer(text[start : caret + _NEAR])
    nearest_first = sorted(found, key=lambda each: abs(start + each.start() - caret))
    return list(dict.fromkeys(each[0] for each in nearest_first if class_of(each[0]) == "name"))


def respelt(text: str, names: Sequence[str], language: str = "en") -> str:
    """Words that sound just like one of the names become it, unless they are ordinary words."""
    plain = [name for name in names if _PLAIN_NAME.fullmatch(name)]
    lower = text.lower()
    for term in names:
        if not _PLAIN_NAME.fullmatch(term) and all(piece in lower for piece in _PIECE.findall(term.lower())):
            text = _with_term(text, term)
    by_sound = {spelling_key(other): name for name in reversed(plain) for other in homophones(name.lower())}
    by_sound |= {spelling_key(name): name for name in reversed(plain)}
    known = set(plain)
    longest = max((len(name.split()) for name in plain), default=0) + 1  # a recogniser may split a word
    words, result, position = list(_WORD.finditer(text)), "", 0
    for index, word in enumerate(words):
        if word.start() < position:
            continue
        for last in reversed(words[index : index + longest]):
            heard = text[word.start() : last.end()]
            name = heard if heard in known else by_sound.get(spelling_key(heard))
            before = text[max(0, word.start() - 12) : word.start()]
            if name and (name == heard or _is_meant(heard, name, before, language)):
                result, position = result + text[position : word.start()] + name, last.end()
                break
    return result + text[position:]


def _with_term(text: str, term: str) -> str:
    """A term with symbols or digits is known only when all of them were written or said: "c plus plus"."""
    pieces = [
        rf"(?:{re.escape(piece)}|\b{_SAID_SYMBOLS[piece]}\b)" if piece in _SAID_SYMBOLS else re.escape(piece)
        for piece in re.findall(rf"{_PIECE.pattern}|[^\s-]", term)
    ]
    if term[0] in _SAID_SYMBOLS:  # the stop of "the end. Net profit" is not that of `.NET`
        pieces[:2] = [rf"(?:{re.escape(term[0])}|{_SAID_SYMBOLS[term[0]]} ){''.join(pieces[1:2])}"]
    pattern = rf"(?<![\w@/.]){'(?:(?<![.!?])[ -])?'.join(pieces)}(?![\w@/+#])"
    return re.sub(pattern, lambda _: term, text, flags=re.IGNORECASE)


def _is_meant(heard: str, name: str, before: str, language: str) -> bool:
    words = heard.lower().split()
    if not _PLAIN_NAME.fullmatch(heard) or any(class_of(word, language) for word in words):
        return False
    # A capital inside a sentence shows that the recogniser too heard a name. German nouns all have one.
    has_telling_capital = bool(re.search(r"\w,? \Z", before)) and heard[0].isupper() and language != "de"
    if language != "en":
        return has_telling_capital or is_only_a_name(heard.lower())
    if all(is_english(word) and not is_only_a_name(word) for word in words):
        if len(words) > len(name.split()):  # "talon voice", but not "a power point"
            return class_of((before.split() or [""])[-1].lower()) != "determiner"
        return has_telling_capital and (heard.lower() == name.lower() or is_usually_a_name(words[-1]))
    return True


def is_worth_keeping(word: str, dictionary: Sequence[str]) -> bool:
    """Whether a word that the user corrected is a name or term which their dictionary lacks."""
    if word in dictionary or len(word.split()) > 3 or not regex.search(r"\p{L}", word):
        return False
    lower = [piece.lower() for piece in word.split()]
    has_own_spelling = any(not is_english(piece) or is_usually_a_name(piece) for piece in lower)
    return has_own_spelling and not word.islower() and class_of(word) in ("name", "")


def alternatives(word: str, names: Sequence[str]) -> list[str]:
    """The user's own names first, then words that sound the same, then the other capital."""
    own = [
        name
        for name in names
        if sound_of(name) == sound_of(word) or fuzz.ratio(name.lower(), word.lower()) >= 60
    ]
    common = [each.capitalize() if word[:1].isupper() else each for each in sound_alikes(word.lower())]
    others = [each for each in dict.fromkeys([*own, *common]) if each != word][: _MOST_ALTERNATIVES - 1]
    return [*others, word[:1].swapcase() + word[1:]]


def spelt(letters: str, alphabet: Mapping[str, str]) -> str | None:
    """From "capital K A T E", "K-A-T-E" or the spoken alphabet. None if these are not letters."""
    signs = {"space": " ", "hyphen": "-", "apostrophe": "'"}
    word, is_capital = "", False
    for piece in re.findall(r"[^\W_]+", letters):
        said = piece.lower()
        if said in ("capital", "upper"):
            is_capital = True
        elif said in alphabet or piece.isupper() or len(piece) == 1:
            letter = alphabet.get(said, said)
            word, is_capital = word + (letter.capitalize() if is_capital else letter), False
        elif said in signs:
            word += signs[said]
        else:
            return None
    return word or None
