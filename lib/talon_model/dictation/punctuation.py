"""Spoken punctuation and casing, which a recogniser writes as words among marks of its own.

The name of a mark may be a noun. Where that is in doubt the word stays, since a lost word is harder to see.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache

from talon_model.dictation.written_forms import is_number_word
from talon_model.language.lexicon import is_adjective, is_plain, is_verb
from talon_model.language.words import GRAMMAR_WORDS, class_of, key_of, listed, table

_PAUSE = "\x1f"  # stands for the space before a word that follows a silence; `str.split` takes it for a space
_CONTEXT = 80  # characters on either side of a mark's name
_OPENING = ("open ", "abrir ", "ouvrez ", " auf", " unten")
_WRITTEN_MARK = re.compile(r"[,.!?;:](?:\s|$)")
_LONGEST_NOUN_PHRASE = 4  # words before its noun
_CASING = re.compile(
    r"(?P<before>[\w']+[ \x1f])?\b(?P<style>snake[ -]?case|camel[ -]?case|all[ -]caps)(?P<mark>[,:]?)[ \x1f]"
    r"(?P<words>\w[\w'’-]*(?: (?!snake.?case|camel.?case|all.caps)\w[\w'’-]*)*)",
    re.IGNORECASE,
)
_BEFORE_A_STYLES_NAME = ("in", "into", "of", "use", "uses", "used", "using", "prefer", "prefers", "the", "a")


@dataclass(frozen=True)
class _Mention:
    """The name of a mark, and what stands around it."""

    name: str
    language: str
    before: list[str]  # the words of its clause; none if a mark stands directly before it
    following: str  # the next word; "" at a mark, or at the end
    pause_before: bool
    pause_after: bool
    has_sound: bool
    closing: str  # the recogniser's marks after it
    is_last: bool
    in_written_prose: bool = True  # the phrase has the recogniser's marks, and no other spoken ones

    @property
    def is_noun(self) -> bool:
        rules = table(self.language)["dictation"]
        last = key_of(self.before[-1]) if self.before else ""
        if self.following.lower() in rules["after_nouns"].split() and not self.pause_after:
            return self.following.islower()
        if self._is_article(self.before[-1:]) or last in rules["before_nouns"].get(self.name, "").split():
            return self.language != "en" or self._modifiers is not None or self.in_written_prose
        if self._modifiers == [] and self.name in ("comma", "hyphen", "semicolon", "colon", "new line"):
            return self.closing in (".", "?") and not self.pause_before  # "Delete that comma."
        if self.name in ("question mark", "full stop", "new line") and self._has_only_adjectives:
            return class_of(self.before[0]) not in ("verb", "question") or self.following.islower()
        return self.name.split()[-1] in rules["everyday_nouns"].split() and self._is_everyday_noun

    @property
    def _is_everyday_noun(self) -> bool:
        if self.pause_after and self.pause_before:
            return False
        if self._has_only_adjectives and self.name != "colon":
            return True
        if self.pause_before:
            return not self.before and not self._sentence_follows
        if self.language != "en":
            leads_on = bool(self.before) and class_of(self.before[-1], self.language) == "preposition"
            return bool(self.following) and (leads_on or (self.in_written_prose and self.following.islower()))
        if self.name == "colon":
            after_small_word = bool(self.before) and class_of(self.before[-1]) in (
                "preposition",
                "conjunction",
            )
            return after_small_word and self.following.islower()
        if not self._sentence_follows:
            return True
        if self.has_sound and not self.is_last:
            return self._may_end_a_compound and self._may_be_a_time
        return self._may_end_a_compound and self.in_written_prose

    @property
    def _may_be_a_time(self) -> bool:
        modifiers = self._modifiers or []
        governor = "".join(self.before[-len(modifiers) - 2 : -len(modifiers) - 1]).lower()
        is_an_event = bool(modifiers and re.search(r"(?:ing|ion|ment)$|-|^[A-Z]", modifiers[-1]))
        return is_an_event or governor in table("en")["dictation"]["before_periods"].split()

    @property
    def _sentence_follows(self) -> bool:
        word, kind = self.following, class_of(self.following)
        if not word or self.pause_after or (word[0].isupper() and word != "I"):
            return True
        if self.in_written_prose and self._modifiers is not None:
            return False
        if kind in (
            "verb",
            "preposition",
            "conjunction",
        ):  # "the period is", "the period in", "the period and"
            return self._modifiers is None and bool(self.before) and not class_of(self.before[-1])
        is_command = is_verb(word) and is_plain(word) and not word.endswith(("s", "ed"))
        return bool(kind) or is_command or word in GRAMMAR_WORDS or word in listed("openers", "en")

    @property
    def _may_end_a_compound(self) -> bool:
        """As in "the harvest period". No compound has a plural or an adverb before its noun."""
        if self._modifiers is None:
            return False
        return not self._modifiers or not re.search(r"[^su']s$|ly$", self._modifiers[-1])

    @property
    def _has_only_adjectives(self) -> bool:
        if not self._modifiers:
            return False
        if endings := table(self.language)["dictation"].get("adjective_endings"):
            return all(word.islower() and word.endswith(tuple(endings.split())) for word in self._modifiers)
        is_sure = class_of(self.before[-len(self._modifiers) - 1]) and self.language == "en"
        return bool(is_sure) and all(is_adjective(word.lower()) for word in self._modifiers)

    @property
    def _modifiers(self) -> list[str] | None:
        """The words between a determiner and the name. None if no determiner opens a phrase there."""
        words = self.before[-_LONGEST_NOUN_PHRASE:]
        for at in reversed(range(len(words))):
            kind = class_of(words[at], self.language)
            if kind == "determiner" or (words[at].endswith(("'s", "’s")) and kind != "pronoun"):
                return words[at + 1 :]
            if kind not in ("", "name", "number", "month") or key_of(words[at]) in ("it", "me", "them", "up"):
                return None
        return None

    def _is_article(self, words: list[str]) -> bool:
        """A determiner that cannot end a clause, as `this` and `her` can. `Plan A` has none."""
        if not words or (words[0] == "A" and len(self.before) > 1):
            return False
        if words[0].endswith(("'s", "’s")):
            return class_of(words[0]) == "name" and self.following.islower() and not class_of(self.following)
        can_stand_alone = key_of(words[0]) in table(self.language)["dictation"].get("pronouns", "").split()
        return class_of(words[0], self.language) == "determiner" and not can_stand_alone


@cache
def _spoken_marks(language: str) -> re.Pattern[str]:
    names = sorted(table(language)["marks"], key=len, reverse=True)
    any_name = "|".join(name.replace(" ", "[ -]").replace("'", "['’]") for name in names)
    literal = table(language)["dictation"]["literal"]
    return re.compile(
        rf"(?P<before>[,.!?]{{0,3}}[ \x1f]?)(?<![\w/@-])(?P<literal>{literal}[ \x1f])?(?P<name>{any_name})"
        r"(?![\w'’/@-]|\.\w)(?P<after>[,.!?]* ?)",
        re.IGNORECASE,
    )


def punctuated(
    text: str, pauses: Collection[int] | None = None, language: str = "en", *, is_code: bool = False
) -> str:
    """`pauses` holds the index, in `text.split()`, of each word that follows a silence."""
    if "marks" not in table(language):
        return text
    text = _with_pauses(text, pauses or ())
    found_all = list(_spoken_marks(language).finditer(text))
    mentions = [_mention(found, language, has_sound=pauses is not None) for found in found_all]
    if not _WRITTEN_MARK.search(text) or not all(mention.is_noun for mention in mentions):
        mentions = [replace(mention, in_written_prose=False) for mention in mentions]
    written, position = "", 0
    for found, mention in zip(found_all, mentions, strict=True):
        between, has_mark_before = text[position : found.start()], position > 0
        if found["literal"]:
            between += found["before"] + found["name"] + found["after"]
        elif mention.is_noun or _is_decimal_point(mention):
            continue
        written += _opened(between, written) if has_mark_before and not is_code else between
        position = found.end()
        if not found["literal"]:
            written = _with_mark(written, found, mention)
    rest = text[position:]
    written += _opened(rest, written) if position and not is_code else rest
    return _cased(written, is_code).replace(_PAUSE, " ").strip(" ")


def _with_pauses(text: str, pauses: Collection[int]) -> str:
    if not pauses:
        return text
    paused = set(pauses) - {0}
    return "".join((_PAUSE if at in paused else " ") + word for at, word in enumerate(text.split())).lstrip()


def _mention(found: re.Match[str], language: str, has_sound: bool) -> _Mention:
    text, start, end = found.string, found.start(), found.end()
    clause = re.split(r"[,.!?;:\n]", text[max(0, start - _CONTEXT) : start] + found["before"])[-1]
    rest = text[end : end + _CONTEXT]
    meets_mark = found["after"].strip() or _spoken_marks(language).match(rest)
    return _Mention(
        name=found["name"].lower().replace("-", " ").replace("’", "'"),
        language=language,
        before=_spoken_marks(language).split(clause)[-1].split(),
        following="" if meets_mark or not rest.split() else rest.split()[0].rstrip(",.!?"),
        pause_before=_PAUSE in found["before"],
        pause_after=rest.startswith(_PAUSE),
        has_sound=has_sound,
        closing=found["after"].strip(),
        is_last=not rest,
    )


def _is_decimal_point(mention: _Mention) -> bool:
    """As in "drei Komma fünf"."""
    if mention.name != table(mention.language)["numbers"]["point"] or not mention.before:
        return False
    return all(is_number_word(word, mention.language) for word in (mention.before[-1], mention.following))


def _with_mark(written: str, found: re.Match[str], mention: _Mention) -> str:
    mark: str = table(mention.language)["marks"][mention.name]
    written, own_marks = written.rstrip(" " + _PAUSE), found["before"].strip()
    if mark[0] == "\n":  # the recogniser's stop before a break is right, and so is a greeting's comma
        return written + own_marks + mark
    if mention.name.startswith(_OPENING) or mention.name.endswith(_OPENING):
        space = " " if written and not written.endswith("\n") else ""
        return written + own_marks.replace(".", "") + space + mark
    if opening := table(mention.language)["dictation"].get("opening_marks", {}).get(mark):
        start = max(written.rfind(end) for end in (". ", "? ", "! ", "\n"))
        start = len(written) - len(written[start + 1 :].lstrip())
        if opening not in written[start:] and written[start:]:
            written = written[:start] + opening + written[start:]
    closing = mention.closing if mention.is_last and mark[-1] in "”“»)" else ""
    return written + mark + closing + ("" if mark[-1] in "\n-—" else " ")


def _opened(text: str, written: str) -> str:
    """The words after a spoken mark, with a capital if it ended a sentence."""
    text = text.lstrip(_PAUSE)
    return capitalised(text) if written[-3:].rstrip(" ").endswith((".", "!", "?", "\n")) else text


def capitalised(text: str) -> str:
    """An address, an identifier or a name such as `iPhone` stays as it is."""
    first = re.match(r"([\"“„«\xa0(¿¡]*)([^\W\d_]+(?:['’-]\w+)*)(?![\w@/]|[.:]\S*\w)", text)
    if not first or text[2:3] == ")" or not first[2].split("-")[0].split("'")[0].islower():
        return text
    return first[1] + first[2][0].upper() + text[first.start(2) + 1 :]


def _cased(text: str, is_code: bool) -> str:
    """`snake case`, `camel case` and `all caps` take the words up to the next mark or pause."""

    def cased(found: re.Match[str]) -> str:
        before, style = found["before"] or "", found["style"].lower()
        words = [word for word in found["words"].split() if word.lower() not in ("um", "uh", "er")]
        is_spoken_of = key_of(before.strip()) in _BEFORE_A_STYLES_NAME or (before and found["mark"])
        if not words or (not is_code and (is_spoken_of or _goes_on_as_prose(words[0]))):
            return found[0]
        if style.startswith("all"):
            return before + " ".join(words).upper()
        length = len(words)
        if not is_code:
            length = next((at for at, word in enumerate(words) if _goes_on_as_prose(word)), length)
        parts = re.split("[ -]", re.sub("['’]", "", " ".join(words[:length]).lower()))
        name = "_".join(parts) if style.startswith("snake") else parts[0] + "".join(map(str.title, parts[1:]))
        return before + " ".join([name, *words[length:]])

    return _CASING.sub(cased, text)


def _goes_on_as_prose(word: str) -> bool:
    return class_of(word) in ("verb", "preposition", "conjunction") and word.lower() != "do"
