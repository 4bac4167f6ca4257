"""Takes fillers, stutters and self-corrections out of dictation. It only ever removes words.

A self-correction is a mistake, a cue such as "no, sorry", and a repair. The mistake goes only if the cue is
unmistakable and the repair shows plainly what it replaces. Otherwise every word stays, the cue included.
"""

import re
from dataclasses import dataclass, field

from talon_model.dictation.punctuation import capitalised
from talon_model.language.lexicon import is_adjective, is_usually_a_name, is_verb
from talon_model.language.text import ends_sentence
from talon_model.language.words import GRAMMAR_WORDS, class_of, key_of, listed, table

_STOP = re.compile(r"[.!?][\"”’')]*$")
_MARKS = ",.!?;:"
_LONGEST_CUE = 4  # words
_LONGEST_MISTAKE = 5
_LONGEST_SENTENCE = 200
_SERIES = ("number", "day", "month", "name")
_IN_NOUN_PHRASES = {"", "determiner", *_SERIES}
_ARTICLES = ("the", "a", "an")
_LEAD_ON = ("determiner", "preposition", "conjunction", "verb")


def _phrases(name: str, language: str) -> list[str]:
    return [each.strip() for each in table(language).get("cues", {}).get(name, "").split(",") if each.strip()]


@dataclass
class Tidied:
    text: str = ""
    removed: list[str] = field(default_factory=list)  # each run of words that went, fillers aside
    scratches_last: bool = False  # it began with "scratch that", which takes back the phrase before


def tidied(text: str, language: str = "en", *, follows_dictation: bool = False) -> Tidied:
    result = Tidied()
    is_punctuated = any(word[-1] in _MARKS for word in text.split()[:-1])
    lines: list[str] = []
    for line in text.split("\n"):
        words = _without_fillers(line.split(" "), language)
        follows_dictation = follows_dictation and not lines
        tidier = _LineTidier(words, language, is_punctuated, result, follows_dictation)
        lines.append(" ".join(tidier.tidied()))
    result.text = "\n".join(lines)
    return result


def _without_fillers(words: list[str], language: str) -> list[str]:
    filler = re.compile(table(language).get("dictation", {}).get("filler", "(?!)"))
    kept: list[str] = []
    opens_sentence = False  # the next word does, in place of a filler
    for word, following in zip(words, [*words[1:], ""], strict=True):
        is_abbreviation = word[:2].isupper() or (bool(kept) and kept[-1].isdigit())  # "the ER", "5 um"
        is_exclamation = key_of(following) in ("oh", "huh")
        if is_abbreviation or is_exclamation or not filler.fullmatch(word.rstrip(_MARKS + "…").lower()):
            if word:
                kept.append(capitalised(word) if opens_sentence else word)
            opens_sentence = False
        elif word[0].isupper() and kept and _STOP.search(kept[-1]):
            opens_sentence = True
        elif kept and (stop := _STOP.search(word)) and not _STOP.search(kept[-1]):
            kept[-1] = kept[-1].rstrip(",") + stop[0]
        elif kept and word.endswith(",") and class_of(kept[-1], language) in (*_LEAD_ON, "pronoun"):
            kept[-1] = kept[-1].removesuffix(",")
    return kept


def _closes_sentence(word: str) -> bool:
    return bool(_STOP.search(word)) and ends_sentence(word, "A")


@dataclass
class _LineTidier:
    words: list[str]
    language: str
    is_punctuated: bool  # or it has no marks inside, as when it comes from Talon
    result: Tidied
    follows_dictation: bool
    kept: list[str] = field(default_factory=list)

    def tidied(self) -> list[str]:
        kinds = ("weak", "strong", "scratch")
        cues = {each: kind for kind in kinds for each in _phrases(kind, self.language)}
        keys, place = [key_of(word) for word in self.words], 0
        while place < len(self.words):
            said = (" ".join(keys[place : place + length]) for length in range(_LONGEST_CUE, 0, -1))
            name = next((each for each in said if each in cues), "")
            end = place + len(name.split())
            if name and self._takes_back(cues[name], self.words[place:end], end):
                place = end
            else:
                self.kept.append(self.words[place])
                place += 1
                if self.language == "en" and place < len(self.words):
                    self._drop_stutter(self.words[place])
        return self.kept

    def _takes_back(self, kind: str, cue: list[str], end: int) -> bool:
        """Removes the mistake before a cue, if there is one."""
        sentence, repair = self._last_sentence(), self._sentence_from(end)
        if not sentence:
            opens_phrase = end == len(cue) and cue[-1][-1] in ",.!"
            is_scratch = kind == "scratch" and opens_phrase and self.follows_dictation
            self.result.scratches_last |= is_scratch
            return is_scratch
        length = self._length_of_mistake(kind, sentence, cue, repair)
        if length:
            self.result.removed.append(" ".join([*self.kept[-length:], *cue]))
            del self.kept[-length:]
        return length > 0

    def _length_of_mistake(self, kind: str, sentence: list[str], cue: list[str], repair: list[str]) -> int:
        last = sentence[-1]
        is_set_off = last[-1] in _MARKS and (cue[-1][-1] in _MARKS or not repair)
        if last[-1] not in _MARKS:
            leads_into_cue = class_of(last, self.language) in (*_LEAD_ON, "pronoun")
            leads_into_cue |= key_of(last) in _phrases("before_prose", self.language)
            if leads_into_cue or (self.is_punctuated and kind != "strong"):
                return 0
        if kind == "scratch":
            is_meant = is_set_off or _starts_anew(sentence, cue, repair)
            return self._scratched(sentence, repair) if is_meant else 0
        if not repair or last.endswith("?"):
            return 0
        if kind == "weak":
            return self._weakly_mirrored(sentence, cue, repair) if is_set_off or len(cue) > 1 else 0
        if _closes_sentence(last):  # a recogniser may close the sentence there, but so does a writer
            starts_over = len(repair) > 2 and [*map(key_of, sentence[:2])] == [*map(key_of, repair[:2])]
            return len(sentence) if starts_over else self._same_series(sentence, repair, must_end=True)
        return self._mirrored(sentence, repair) or self._one_for_one(sentence, repair)

    def _scratched(self, sentence: list[str], repair: list[str]) -> int:
        """The whole sentence, unless a shorter repair shows which part it replaces."""
        is_fragment = 0 < len(repair) < len(sentence) and not _closes_sentence(sentence[-1])
        return (self._mirrored(sentence, repair) if is_fragment else 0) or len(sentence)

    def _weakly_mirrored(self, sentence: list[str], cue: list[str], repair: list[str]) -> int:
        """Prose has a use for these cues, so nothing but the replacement may follow them."""
        keys = [key_of(word) for word in sentence]
        if _closes_sentence(sentence[-1]) or not set(keys).isdisjoint(_phrases("explaining", self.language)):
            return 0
        if class_of(repair[0]) == "name" and len(cue) == 1:  # "Thanks, Anna, sorry, Tom."
            return 0
        if keys[0] == "by" or (self.is_punctuated and sentence[-1][-1] != ","):
            return 0
        length = self._same_series(sentence, repair, must_end=True) or self._same_ending(sentence, repair)
        is_one_word = repair[0][-1] in _MARKS and len(cue) > 1 and self.is_punctuated
        return length or (self._one_for_one(sentence, repair[:1]) if is_one_word else 0)

    def _mirrored(self, sentence: list[str], repair: list[str]) -> int:
        return (
            self._same_series(sentence, repair)
            or self._same_opening(sentence, repair)
            or self._same_ending(sentence, repair)
        )

    def _kinds(self, words: list[str]) -> list[str]:
        kinds = [class_of(word, self.language) for word in words]
        return ["" if kind == "name" and self.language == "de" else kind for kind in kinds]

    def _same_series(self, sentence: list[str], repair: list[str], *, must_end: bool = False) -> int:
        """A day for a day, a number for a number, a name for a name."""
        old_kinds, new_kinds = self._kinds(sentence[-_LONGEST_MISTAKE - 2 :]), self._kinds(repair)
        kind = new_kinds[0]
        old = _run_length(old_kinds[::-1], kind)
        new = _run_length(new_kinds, kind)
        is_repeated = key_of(sentence[-1]) == key_of(repair[0])
        if kind not in _SERIES or is_repeated or not 0 < old <= _LONGEST_MISTAKE:
            return 0
        first = key_of(sentence[0])  # which has a capital even if it is no name
        if kind == "name" and old == len(sentence) and not is_usually_a_name(first):
            old = old - 1 if is_verb(first) or first in listed("openers", "en") else 0
        # "A hundred and five" and "Anna, Tom" are longer than they seem, or are two things.
        goes_further = [key_of(word) for word in sentence[-old - 1 : -old]] in (["and"], ["point"], ["oh"])
        if (kind == "number" and goes_further) or any(word[-1] in _MARKS for word in sentence[-old:-1]):
            return 0
        rest = [] if repair[new - 1][-1] in _MARKS and kind == "name" else new_kinds[new:]
        is_all = not rest or (kind == "number" and rest == [""])
        opens_clause = rest[:1] == ["verb"] and len(sentence) > old + 1  # "not Monday, no, Tuesday is better"
        return old if is_all or not (must_end or opens_clause) else 0

    def _same_opening(self, sentence: list[str], repair: list[str]) -> int:
        """As in "on the table, no wait, on the shelf"."""
        keys, new = [key_of(word) for word in sentence], [key_of(word) for word in repair]
        if class_of(keys[0]) == class_of(new[0]) == "question" and self._kinds(repair[1:3]).count("verb"):
            is_broken_off = len(sentence) <= _LONGEST_MISTAKE or keys[:2] == new[:2]
            return len(sentence) if is_broken_off else 0
        for length in range(2, min(len(sentence), _LONGEST_MISTAKE) + 1):
            first, *others = self._kinds(sentence[-length:])
            is_one_phrase = first in ("preposition", "determiner") and set(others) <= _IN_NOUN_PHRASES
            is_unbroken = all(word[-1] not in _MARKS for word in sentence[-length:-1])
            opens_clause = first == "determiner" and "verb" in self._kinds(repair) and length < len(sentence)
            if keys[-length] == new[0] and is_unbroken:
                is_echo = keys[-length:][:2] == new[:2] and first != "determiner"
                return length if is_echo or (is_one_phrase and not opens_clause) else 0
        return 0

    def _same_ending(self, sentence: list[str], repair: list[str]) -> int:
        """As in "the red car, sorry, blue car"."""
        if not (len(repair) == 2 < len(sentence) and key_of(repair[1]) == key_of(sentence[-1])):
            return 0
        old, new = sentence[-2], repair[0]
        are_numbers = self._kinds([sentence[-3], old, new]).count("number") == 2 and class_of(new) == "number"
        return 2 if are_numbers or (self._is_content(old) and self._is_content(new)) else 0

    def _one_for_one(self, sentence: list[str], repair: list[str]) -> int:
        """As in "paint it green, no sorry, blue"."""
        if len(sentence) < 2 or not (self._is_content(sentence[-1]) and self._is_content(repair[0])):
            return 0
        # In "ice cream, no sorry, cake", more than one word is meant.
        before = sentence[-2]
        stands_alone = len(sentence) == 2 or not self._is_content(before) or is_adjective(key_of(before))
        is_one_word = self._kinds(repair[1:2]) in ([], ["preposition"], ["conjunction"], ["day"])
        return 1 if stands_alone and is_one_word else 0

    def _is_content(self, word: str) -> bool:
        is_small = key_of(word) in GRAMMAR_WORDS or key_of(word) in ("no", "not", "never", "yes", "thanks")
        return self._kinds([word]) == [""] and not is_small

    def _last_sentence(self) -> list[str]:
        words = self.kept[-_LONGEST_SENTENCE:]
        starts = [at + 1 for at, word in enumerate(words[:-1]) if _closes_sentence(word)]
        return words[max(starts, default=0) :]

    def _sentence_from(self, start: int) -> list[str]:
        words = self.words[start : start + _LONGEST_SENTENCE]
        return words[: next((at + 1 for at, word in enumerate(words) if _closes_sentence(word)), None)]

    def _drop_stutter(self, following: str) -> None:
        """Drops a word that was broken off, or a repetition that no sentence has a use for."""
        kept = self.kept
        if len(kept) > 1 and kept[-2].endswith("-") and kept[-2][:-1].isalpha():
            if kept[-1].lower().startswith(kept[-2][:-1].lower()) and class_of(kept[-1]) != "conjunction":
                self.result.removed.append(kept.pop(-2))
            return
        for length in range(1, min(_LONGEST_MISTAKE, len(kept) // 2) + 1):
            once, twice = kept[-2 * length : -length], kept[-length:]
            is_same = " ".join(once).removesuffix(",").lower() == " ".join(twice).lower()
            before = kept[-2 * length - 1] if len(kept) > 2 * length else ""
            if is_same and _is_stutter(before, twice, following):
                self.result.removed.append(" ".join(twice))
                kept[-2 * length :] = [once[0].removesuffix(","), *twice[1:]]
                return


def _starts_anew(sentence: list[str], cue: list[str], repair: list[str]) -> bool:
    """For a "scratch that" which no marks set off, since cats may scratch that post."""
    if not repair:
        return cue[-1][-1] not in _MARKS
    return class_of(repair[0]) in ("pronoun", "day", "number") or key_of(repair[0]) == key_of(sentence[0])


def _run_length(kinds: list[str], kind: str) -> int:
    return next((at for at, each in enumerate(kinds) if each != kind), len(kinds))


def _is_stutter(before: str, repeated: list[str], following: str) -> bool:
    """Most repetitions are meant: "had had", "A A R O N", "I do, I do", "a friend of a friend of mine"."""
    first, last = repeated[0], repeated[-1]
    if len(repeated) == 1:
        follows_name = before[:1].isupper() and before.isalpha()  # "after World War I I moved"
        is_a_letter = first == "I" and (follows_name or len(key_of(following)) == 1)
        return first.replace("’", "'") in _phrases("never_doubled", "en") and not is_a_letter
    if len(repeated) == 2 and class_of(first) == "preposition":
        return last in _ARTICLES
    opens_clause = not before or before[-1] in _MARKS or class_of(before) == "conjunction"
    return opens_clause and class_of(first) == "pronoun" and last in (*_ARTICLES, "to")
