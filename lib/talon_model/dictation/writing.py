"""From the words that were heard to the text that goes in at the caret."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import regex

from talon_model.dictation.punctuation import capitalised, punctuated
from talon_model.dictation.spelling import respelt
from talon_model.dictation.tidying import tidied
from talon_model.dictation.written_forms import in_written_form
from talon_model.language import lexicon
from talon_model.language.text import UNSPACED, ends_sentence, starts_sentence, unaccented
from talon_model.language.words import GRAMMAR_WORDS, class_of, key_of, listed
from talon_model.pipeline.prose import Markup, protected_spans

_CONTEXT = 200  # characters before the caret
_WIDE = rf"{UNSPACED}\u3000-\u303f\uff00-\uff65"  # scripts without spaces, and their marks
_TAKES_NO_SPACE_AFTER = regex.compile(rf"(?:\A|[\s([{{‘„«¿¡/—@_{_WIDE}-]|(?<!\S)“)\Z")
_TAKES_NO_SPACE_BEFORE = regex.compile(rf"\Z|[\s.,;:!?…)\]}}”’»—{_WIDE}-]")
_ADDRESS = re.compile(
    r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+|(?:https?://)?[\w-]{2,}(?:\.[\w-]+)*\.[a-z]{2,}(?:/\S*\w)?"
)
_OPENS_WITH_MARK = re.compile(r"\xa0?[,;:.!?](?!\w)")
_BEFORE_MEMBER = re.compile(r"(?:^\s*|[=(] ?|return )[\w.]+\.\Z", re.MULTILINE)  # as in `x = user.`


@dataclass(frozen=True)
class Caret:
    """What is known of the place where the words go."""

    before: str = ""
    after: str = ""
    last_phrase: str = ""  # the end of `before`, if that was the last thing dictated
    is_code: bool = False  # in a terminal or a code editor
    names: Sequence[str] = ()  # the dictionary's, then those nearby
    languages: Sequence[str] = ("en",)


@dataclass(frozen=True)
class Written:
    text: str
    removed: tuple[str, ...] = ()  # each run of words that was left out, fillers aside
    replaces: int = 0  # characters before the caret, all of `Caret.last_phrase` at most


def write(said: str, caret: Caret, pauses: Collection[int] | None = None) -> Written:
    """`pauses` holds the index, in `said.split()`, of each word that follows a silence."""
    before = caret.before[-_CONTEXT:]
    caret = replace(caret, is_code=caret.is_code or _is_inside_code(caret))
    language = lexicon.language_of(said, [lexicon.language_of(before, caret.languages), *caret.languages])
    phrase = punctuated(said, pauses, language, is_code=caret.is_code)
    is_stop_spoken = key_of(_last_word(said)) not in _last_word(phrase).lower()
    tidy = tidied(phrase, language, follows_dictation=bool(caret.last_phrase))
    phrase = respelt(in_written_form(tidy.text, language), caret.names, language)
    removed, replaces = tidy.removed, 0
    if tidy.scratches_last:
        removed, replaces = [caret.last_phrase.strip(), *removed], len(caret.last_phrase)
    elif _OPENS_WITH_MARK.match(phrase) and caret.last_phrase.endswith(".") and ends_sentence(before, "a"):
        replaces = 1  # the recogniser's stop, from the pause before the mark was said
    elif re.match(r"\.(?: |$)", phrase) and before.endswith("."):
        phrase = phrase[2:]
    before = caret.before[: len(caret.before) - replaces][-_CONTEXT:]
    if phrase and not is_stop_spoken and _has_a_needless_stop(phrase, before, caret, language):
        phrase = phrase[:-1]
    if phrase:
        phrase = _spaced(_with_fitting_case(phrase, before, caret, language), before, caret.after)
    if caret.is_code and _BEFORE_MEMBER.search(before):
        phrase = phrase.removeprefix(" ")
    return Written(phrase, tuple(removed), replaces)


def _is_inside_code(caret: Caret) -> bool:
    """Between backticks, in prose."""
    if "`" not in caret.before:
        return False
    spans = protected_spans(f"{caret.before}x{caret.after}")
    return any(span.kind == Markup.CODE and span.start < len(caret.before) < span.end for span in spans)


def _last_word(text: str) -> str:
    return (text[-_CONTEXT:].split() or [""])[-1]


def _has_a_needless_stop(phrase: str, before: str, caret: Caret, language: str) -> bool:
    """A recogniser closes every phrase, also where no sentence ends."""
    if not re.search(r"[^\s.]\.\Z", phrase[-2:]):
        return False
    if caret.is_code or (_ADDRESS.fullmatch(phrase[:-1]) and not before.rpartition("\n")[2].strip()):
        return True
    following, last = caret.after.lstrip(" \xa0")[:1], _last_word(phrase)[:-1]
    if following.islower() or following in tuple(",;:.!?)"):
        return following == "." or ends_sentence(phrase, "a")
    # "That is what it is made of." ends well, and "I had lunch with." does not.
    is_stranded = re.search(r"(?i)\b(?:wh\w+|that|how|to \w+) ", phrase[-_CONTEXT:])
    seldom_ends = last in listed("seldom_last", language) and not is_stranded
    return seldom_ends or last in listed("never_last", language)


def _with_fitting_case(phrase: str, before: str, caret: Caret, language: str) -> str:
    first = phrase.split(" ")[0]
    if _ADDRESS.fullmatch(first.rstrip(".,")) and first[1:].islower():
        return first.lower() + phrase[len(first) :]
    if not caret.is_code and starts_sentence(before, first):
        return capitalised(phrase)
    if before.endswith(("“", "„", "«\xa0")) or _opens_quotation(before):
        return phrase
    word = re.split(r"[\W\d_]", first)[0]
    is_name = word in caret.names and not (caret.is_code and lexicon.is_ordinary(word.lower()))
    if not word.istitle() or is_name or (len(word) == 1 and word not in ("A", "Y", "À")):
        return phrase
    if caret.is_code or _is_ordinary_here(word.lower(), phrase.split()[1:2], _last_word(before), language):
        return phrase[0].lower() + phrase[1:]
    return phrase


def _is_ordinary_here(word: str, following: list[str], previous: str, language: str) -> bool:
    """Whether a phrase's first word has its capital only because it is the first."""
    if language != "en":
        is_small = word in listed("function", language) | listed("common", language)
        if language in ("de", "other"):  # German nouns keep their capital, and so does the polite "Sie"
            return is_small and word not in listed("capitalised", language)
        is_name = lexicon.is_only_a_name(unaccented(word)) or "".join(following)[:1].isupper()
        return is_small or (lexicon.frequency(word, language) > 0 and not is_name)
    next_word = "".join(following)
    if word in ("will", "may") and class_of(previous) == "preposition":
        return False
    if word in listed("weekdays", "en") or class_of(word) == "month":
        return False
    name_follows = next_word.istitle() and class_of(next_word) == "name"
    if name_follows and word not in listed("function", "en") and _is_no_name_alone(key_of(next_word)):
        return False  # "Long Island"
    if word in GRAMMAR_WORDS or word in listed("openers", "en") | listed("function", "en") or class_of(word):
        return True
    if lexicon.is_usually_a_name(word):  # but "please mark it" has a verb
        wants_verb = key_of(previous) in listed("before_verbs", "en")
        return wants_verb and not lexicon.is_only_a_name(word)
    if name_follows:  # "New York", but "ask Anna"
        return lexicon.is_verb(word) or word.endswith("ly")
    return lexicon.is_english(word)


def _is_no_name_alone(word: str) -> bool:
    return lexicon.is_english(word) and not lexicon.is_usually_a_name(word)


def _opens_quotation(before: str) -> bool:
    return before.endswith('"') and before.rpartition("\n")[2].count('"') % 2 == 1


def _spaced(phrase: str, before: str, after: str) -> str:
    is_enclosed = _opens_quotation(before) or (before.endswith("`") and after.startswith("`"))
    if not is_enclosed and _need_a_space(before, phrase):
        phrase = f" {phrase}"
    closes = is_enclosed and after.startswith(before[-1])
    return f"{phrase} " if not closes and _need_a_space(phrase, after) else phrase


def _need_a_space(left: str, right: str) -> bool:
    return not _TAKES_NO_SPACE_AFTER.search(left[-2:]) and not _TAKES_NO_SPACE_BEFORE.match(right)
