"""The doubts about a correction, which must say just what its source said.

Respellings, inflections and punctuation pass. A changed fact is doubted. What is left goes to the entailment
model, beside the source with its slips mended, so that the two differ only where there is a question.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from string import ascii_lowercase

from rapidfuzz.distance import Prefix

from talon_model.language import lexicon
from talon_model.language.lexicon import are_forms, are_near, frequency, is_english, is_ordinary, slips
from talon_model.language.numbers import SMALL
from talon_model.language.sounds import sound_of, sound_the_same
from talon_model.language.text import unaccented
from talon_model.language.words import GRAMMAR_WORDS, NEGATIONS, unit_of
from talon_model.pipeline.changes import invariants
from talon_model.pipeline.changes.change import Gap, excerpt, find_gaps
from talon_model.pipeline.changes.invariants import Doubt, Entailment, Judge, cue_words, replaced, senses
from talon_model.pipeline.changes.terms import Sort, Stretch, Terms

# The model judges a sound sentence well. One that needed many repairs reads as nonsense until it is mended,
# so there only a sure verdict counts. All were set on the first half of JFLEG.
_MANY_REPAIRS = 3
_CONTRADICTED = 0.9
_IMPLIED, _IMPLIED_IF_BROKEN = 0.03, 0.007
_LONGEST_PASSAGE = 60  # terms, after which one is cut even within a sentence
_LOST_PASSAGE = 5  # content words
_CLAUSE, _BRIEF = 6, 15  # terms
_LONGEST_FIRST_NAME = 8  # letters; a longer rare word that opens a sentence is seldom a name
_AS_PUNCTUATION = ("-", "*", "/", "|", "/<")  # these may come and go, but not become other signs
_NUMBER_NAMES = {str(value): name for name, value in SMALL.items()}


@dataclass
class _Difference:
    """Sentences that stand for one another, and what differs in them besides slips."""

    old: Stretch
    new: Stretch
    repairs: int = 0  # of grammar or wording; a typo is none
    gaps: list[Gap] = field(default_factory=list)
    lost: list[int] = field(default_factory=list)
    gained: list[int] = field(default_factory=list)
    moved: list[int] = field(default_factory=list)  # places in the source

    def doubt(self, reason: str) -> Doubt:
        removed = [place for gap in self.gaps for place in gap.removed]
        return Doubt(reason, removed, [place for gap in self.gaps for place in gap.added])


class CorrectionCheck:
    def __init__(self, old: Terms, new: Terms) -> None:
        self._old, self._new = old, new
        self._language = "en" if new.is_code else lexicon.language_of(new.text)
        self._meant: dict[int, str] = {}  # for a misspelt word of the source, the answer's spelling

    def doubts(self, judge: Judge) -> list[Doubt]:
        differences = list(self._differences())
        broken = [next(self._broken_invariants(difference), "") for difference in differences]
        unsettled = [each for each, reason in zip(differences, broken, strict=True) if not reason]
        verdicts = None
        if self._language == "en" and not self._new.is_code:
            verdicts = invariants.both_ways(judge, [self._pair(each) for each in unsettled])
        if verdicts is None:
            found = map(self._changed_content, unsettled)
        else:
            found = map(self._changed_meaning, unsettled, verdicts)
        reasons = [reason or next(found) for reason in broken]
        return [each.doubt(reason) for each, reason in zip(differences, reasons, strict=True) if reason]

    def _differences(self) -> Iterator[_Difference]:
        old, new = self._old, self._new
        for old_places, new_places, gaps in _aligned_sentences(old, new):
            difference = _Difference(Stretch(old, old_places), Stretch(new, new_places))
            for gap in (gap for gap in gaps if not self._is_respaced(gap)):
                lost, gained = self._unpaired(list(gap.removed), list(gap.added))
                if lost or gained or all(is_english(old.keys[place]) for place in gap.removed):
                    difference.repairs += 1
                signs = Sort.SIGN in map(old.sort, lost) and Sort.SIGN in map(new.sort, gained)
                lost = [place for place in lost if not self._is_free(old, place, signs)]
                gained = [place for place in gained if not self._is_free(new, place, signs)]
                if lost or gained:
                    difference.gaps.append(gap)
                    difference.lost += lost
                    difference.gained += gained
            if difference.gaps:
                lost, difference.gained = self._unpaired(difference.lost, difference.gained)
                difference.lost, difference.moved = lost, sorted(set(difference.lost) - set(lost))
                yield difference

    def _is_free(self, text: Terms, place: int, has_rival_sign: bool) -> bool:
        """Whether grammar alone may add or drop the word."""
        key = text.keys[place]
        if key in _AS_PUNCTUATION:
            return not has_rival_sign
        if text is self._old and key.isalpha() and key in (text.key(place - 1), text.key(place + 1)):
            return True
        if self._language != "en":
            return key in cue_words("free_abroad")
        if text.is_code and text is self._new and key.isalpha() and self._closes_a_block(place):
            return True
        is_label = text.written(place) == "A" and place not in text.starts  # as in `plan A`
        return key in cue_words("free") and not is_label

    def _closes_a_block(self, place: int) -> bool:
        return self._new.keys[place] in cue_words("block_ends") or self._new.text.endswith(
            "</", 0, self._new.terms[place].start
        )

    def _is_respaced(self, gap: Gap) -> bool:
        """Words were split or joined, as `alot` is, and at most one letter was mended."""
        before, after = self._old.letters(gap.removed), self._new.letters(gap.added)
        sorts = {*map(self._old.sort, gap.removed), *map(self._new.sort, gap.added)}
        if len(gap.removed) == len(gap.added) or not any(map(str.isalpha, before)) or Sort.SIGN in sorts:
            return False
        may_have_slip = sorts == {Sort.WORD} and len(before) > 4 and before[0] == after[:1]
        return before == after or (may_have_slip and slips(before, after) == 1)

    def _unpaired(self, lost: list[int], gained: list[int]) -> tuple[list[int], list[int]]:
        """Takes out each word that is on both sides, if only respelt."""
        gained, left = list(gained), []
        for i in lost:
            near = gained[:_LONGEST_PASSAGE]
            twins = [j for j in near if self._old.keys[i] == self._new.keys[j]]
            if twins := twins or [j for j in near if self._is_respelt(i, j)]:
                gained.remove(twins[0])
                self._meant[i] = self._new.spoken(twins[0])
            else:
                left.append(i)
        return left, gained

    def _is_respelt(self, i: int, j: int) -> bool:
        old, new = self._old, self._new
        was, now = old.sort(i), new.sort(j)
        one, other = _spelling(old, i), _spelling(new, j)
        if {was, now} & {Sort.LINK, Sort.MARKUP, Sort.SIGN}:
            return old.keys[i] == new.written(j)[0].lower() + new.written(j)[1:]
        if unaccented(one) == unaccented(other) or (unit_of(one) or one) == (unit_of(other) or other):
            return Sort.UNIT not in (was, now) or old.written(i).islower()
        if was is now and was in (Sort.NUMBER, Sort.DATE, Sort.UNIT):
            return False
        if self._language != "en":
            return was is not Sort.NEGATION and _is_respelt_abroad(one, other, self._language)
        if was is Sort.NAME and not (is_ordinary(other) and now is not Sort.NAME):
            return _is_same_name(one, other, new.follows_title(j), other in old.vocabulary)
        if not is_english(one):
            return _may_be_meant(one, other)
        if was is now and slips(one, other) == 1 and lexicon.is_rare(one) and lexicon.is_ordinary(other):
            return True  # the dictionary has `blu` and `wich`
        is_confused = senses("confused").get(one, one) == senses("confused").get(other)
        is_inflected = are_forms(one, other) and Sort.NEGATION not in (was, now)
        return is_confused or is_inflected or sound_the_same(one, other)

    def _broken_invariants(self, difference: _Difference) -> Iterator[str]:
        old, new = self._old, self._new
        yield from _missing_passage(
            "leaves out", difference.old, difference.lost, difference.new, difference.gained
        )
        yield from _missing_passage(
            "adds", difference.new, difference.gained, difference.old, difference.lost
        )
        gained = [place for place in difference.gained if self._is_fact(new, place, difference.old)]
        for i in difference.lost:
            rival = next((j for j in difference.gained if new.sort(j) is old.sort(i)), None)
            is_renamed = old.sort(i) is Sort.NAME and rival is not None and self._language == "en"
            if is_renamed and i in old.starts:
                is_renamed = max(len(old.keys[i]), len(new.key(rival or 0))) <= _LONGEST_FIRST_NAME
            if is_renamed or self._is_fact(old, i, difference.new):
                yield replaced(old, i, new, rival).reason
        yield from (replaced(old, None, new, j).reason for j in gained)
        yield from self._changed_negation(difference)
        yield from invariants.traded_places(difference.old, difference.new)
        if self._language == "en":
            yield from invariants.changed_bounds(difference.old, difference.new)
            yield from invariants.changed_force(difference.old, difference.new)
            yield from invariants.answered_question(difference.old, difference.new)
            if len(difference.gaps) < _MANY_REPAIRS:
                yield from invariants.lost_qualifier(
                    "condition", difference.old, difference.new, strictly=True
                )
                yield from invariants.lost_qualifier("hedge", difference.old, difference.new, strictly=True)

    def _is_fact(self, text: Terms, place: int, other: Stretch) -> bool:
        """Whether a correction may never drop or add it."""
        key = text.keys[place]
        match text.sort(place):
            case Sort.WORD | Sort.NEGATION:
                return False
            case Sort.NUMBER:
                is_vague = text.written(place).lower() in ("one", "one's", "first", "second")
                return not is_vague or text.sort(place + 1) is Sort.UNIT
            case Sort.NAME:
                may_be_a_word = is_ordinary(key) or place in text.starts
                return key not in other.keys and (text.follows_title(place) or not may_be_a_word)
            case Sort.UNIT:
                return key not in other.keys and key != "degree"
        return key != "today"

    def _changed_negation(self, difference: _Difference) -> Iterator[str]:
        old, new = self._old, self._new
        lost = [at for at in difference.lost if old.sort(at) is Sort.NEGATION or _denies(self._guess(at))]
        gained = [at for at in difference.gained if new.sort(at) is Sort.NEGATION]
        if len(lost) > len(gained):
            change, text, place, others = (
                "drops the negation in",
                old,
                lost[0],
                map(new.key, difference.gained),
            )
        elif len(lost) < len(gained):
            change, text, place, others = "adds a negation to", new, gained[0], map(old.key, difference.lost)
        else:
            return
        # A new word may stand for it, as `unfair` does for `not fair`. That is for the model to judge.
        has_stand_in = any(key == "or" or key not in GRAMMAR_WORDS | NEGATIONS for key in others)
        if not has_stand_in and not _is_second_negation(text, place, lost if text is old else gained):
            yield f"{change} {excerpt(difference.old.written)}"

    def _guess(self, place: int) -> str:
        """What a misspelt word of the source was most likely meant for, or "" for any other."""
        key = self._old.keys[place]
        is_misspelt = self._language == "en" and self._old.sort(place) is Sort.WORD and not is_english(key)
        return next(iter(_one_slip_from(key)), "") if is_misspelt else ""

    def _pair(self, difference: _Difference) -> tuple[str, str]:
        """The answer with the source's words wherever more than a slip was changed, and the answer."""
        old, new = self._old, self._new
        answer = {place: new.before(place) + new.spoken(place) for place in difference.new.places}
        mended = dict(answer)
        for removed, added in difference.gaps:
            mended |= dict.fromkeys(added, "")
            words = [self._meant.get(place) or self._guess(place) or old.spoken(place) for place in removed]
            mended[added.start] = f" {' '.join(words)} {mended.get(added.start, '')}"
        closing = new.before(difference.new.places[-1] + 1).strip()[:1]
        premise, hypothesis = (
            " ".join("".join(each.values()).split()).lstrip(".?!,;: ") for each in (mended, answer)
        )
        return premise[:1].upper() + premise[1:] + closing, hypothesis + closing

    def _changed_meaning(self, difference: _Difference, verdicts: tuple[Entailment, Entailment]) -> str:
        is_sound = difference.repairs < _MANY_REPAIRS
        content = self._changed_content(difference)
        if is_sound and content and self._is_lone_swap(difference):
            return content
        is_contradicted = max(each.contradicts for each in verdicts) > _CONTRADICTED
        forth, back = verdicts
        is_unlike = (
            min(forth.implies, back.implies) < _IMPLIED if is_sound else forth.implies < _IMPLIED_IF_BROKEN
        )
        if is_contradicted or (is_unlike and content):
            return f"may change the meaning of {excerpt(difference.old.written)}"
        return ""

    def _is_lone_swap(self, difference: _Difference) -> bool:
        """The model takes `invoice` and `receipt` for the same, but grammar never calls for the change."""
        if not len(difference.lost) == len(difference.gained) == 1:
            return False
        is_brief = len(difference.old.keys) <= _BRIEF
        one, other = self._old.keys[difference.lost[0]], self._new.keys[difference.gained[0]]
        if (
            (is_brief and invariants.differ_in_sense(one, other))
            or (unit_of(one) and unit_of(other))
            or not is_english(other)
        ):
            return True
        is_idiom = lexicon.is_plain(one) or (other in GRAMMAR_WORDS if is_brief else lexicon.is_plain(other))
        return is_english(one) and not is_idiom and not are_near(one, other)

    def _changed_content(self, difference: _Difference) -> str:
        """With no model to ask, only the words of grammar may change, and those not in their sense."""
        old, new = self._old, self._new
        grammar = (GRAMMAR_WORDS | NEGATIONS) - cue_words("weighty") if self._language == "en" else NEGATIONS
        lost = [
            at for at in difference.lost if old.keys[at] not in grammar and self._guess(at) not in grammar
        ]
        gained = [at for at in difference.gained if new.keys[at] not in grammar]
        if lost or gained:
            return replaced(old, next(iter(lost), None), new, next(iter(gained), None)).reason
        for i in difference.lost:
            for j in difference.gained:
                if invariants.differ_in_sense(old.keys[i], new.keys[j]):
                    return replaced(old, i, new, j).reason
        movable = GRAMMAR_WORDS - cue_words("owners")
        moved = [place for place in difference.moved if old.keys[place] not in movable]
        return f"moves {excerpt(old.written(moved[0]))}" if moved else ""


def _aligned_sentences(old: Terms, new: Terms) -> Iterator[tuple[range, range, list[Gap]]]:
    """The shortest runs of sentences that stand for one another, wherever they differ."""
    start_i = start_j = i = j = 0
    gaps: list[Gap] = []
    end = Gap(range(len(old.keys), len(old.keys)), range(len(new.keys), len(new.keys)))
    for gap in [*find_gaps(old.keys, new.keys), end]:
        for at_i, at_j in zip(range(i, gap.removed.start + 1), range(j, gap.added.start + 1), strict=True):
            is_long = at_i - start_i > _LONGEST_PASSAGE and i < at_i < gap.removed.start
            if is_long or (at_i in old.starts and at_j in new.starts):
                if gaps:
                    yield range(start_i, at_i), range(start_j, at_j), gaps
                start_i, start_j, gaps = at_i, at_j, []
        gaps.append(gap)
        i, j = gap.removed.stop, gap.added.stop


def _missing_passage(
    verb: str, own: Stretch, words: list[int], other: Stretch, others: list[int]
) -> Iterator[str]:
    """`words` are those of its own that the other passage lacks."""
    content = [place for place in words if own.text.keys[place] not in GRAMMAR_WORDS]
    if words and not other.places:
        yield f"{verb} {excerpt(own.written)}"
    elif content:
        sentences, surplus = own.sentences(), len(own.keys) - len(other.keys)
        # Where neighbours share words, the run that was cut straddles them, and only the length tells.
        is_shorter = len(sentences) > len(other.sentences()) and surplus >= min(
            len(each.keys) for each in sentences
        )
        lost = {own.text.keys[place] for place in content}
        is_gone = len(sentences) > 1 and any(
            2 * len(each.content() & lost) > len(each.content()) and 2 * surplus >= len(each.keys)
            for each in sentences
        )
        if is_shorter or is_gone or len(content) - len(others) >= _LOST_PASSAGE:
            yield f"{verb} {excerpt(own.text.passage(range(words[0], words[-1] + 1)))}"


def _is_second_negation(text: Terms, place: int, changed: list[int]) -> bool:
    """`don't know nothing` has one too many, and French needs `ne` beside `pas`. Two `not`s are two."""
    key = text.keys[place]
    for at in range(max(0, place - _CLAUSE), min(place + _CLAUSE, len(text.keys))):
        if text.sort(at) is Sort.NEGATION and text.keys[at] != key and at not in changed:
            between = range(min(at, place) + 1, max(at, place) + 1)
            is_apart = any(
                text.before(each).strip(" '’") or text.keys[each] in ("and", "but") for each in between
            )
            if not is_apart and not {key, text.keys[at]} & {"without", "unless"}:
                return True
    return False


def _spelling(text: Terms, place: int) -> str:
    """In letters, so that `2` can be compared with `to`."""
    if text.terms[place].sort in (Sort.WORD, Sort.NEGATION):
        return text.keys[place]
    return _NUMBER_NAMES.get(text.written(place), text.written(place).casefold())


def _is_same_name(one: str, other: str, follows_title: bool, is_in_source: bool) -> bool:
    """`Amercia` is a slip for `America`, but `Jon` and `John` are two people."""
    if follows_title:
        return sorted(one) == sorted(other) and not is_english(one)
    if is_english(one):
        return len(one) > 2 and (other == f"{one}s" or (is_ordinary(other) and are_forms(one, other)))
    is_slip = len(one) > 4 and slips(one, other) <= (2 if len(one) > 7 else 1) and is_english(other)
    return is_slip or ((is_in_source or is_ordinary(other)) and _may_be_meant(one, other))


def _may_be_meant(misspelt: str, word: str) -> bool:
    """`unacceptible` is near `acceptable`, but nearer to another word."""
    if not is_english(word) and not _denies(word):
        return len(word) > 4 and slips(misspelt, word) == 1
    rivals = _one_slip_from(misspelt)
    if any(are_forms(rival, word) for rival in rivals):
        return True
    if sound_of(misspelt) == sound_of(word) or sorted(misspelt) == sorted(word):
        return True
    if misspelt[0] != word[0]:
        return False
    letters = iter(word)
    is_shortened = len(misspelt) <= 4 and all(
        letter in letters for letter in misspelt.rstrip("xz")
    )  # as `plz` is
    is_near = slips(misspelt, word) <= 2 if lexicon.is_rare(word) else are_near(misspelt, word)
    return is_shortened or (is_near and not rivals)


def _denies(word: str) -> bool:
    return word in cue_words("denials")


@lru_cache(maxsize=5000)
def _one_slip_from(misspelt: str) -> list[str]:
    """The words that one slip would turn into this: a negation first, and then the commonest."""
    variants = set()
    for cut in range(len(misspelt) + 1 if len(misspelt) < _LONGEST_PASSAGE else 0):
        head, tail = misspelt[:cut], misspelt[cut:]
        variants |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        variants |= {head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])}
    words = sorted(filter(is_english, variants), key=lambda word: (-frequency(word), word))
    return [*sorted(filter(_denies, variants)), *words]


def _is_respelt_abroad(one: str, other: str, language: str) -> bool:
    """Only its ending has changed, or one letter of what was no word."""
    stem = one[: Prefix.similarity(one, other)]
    if len(stem) > 1 and {one.removeprefix(stem), other.removeprefix(stem)} <= {
        "",
        *cue_words("endings_abroad"),
    }:
        return len(stem) > 2 or stem in (one, other)
    is_slip = len(stem) > 0 and len(unaccented(one)) > 3 and slips(one, other) == 1
    return is_slip and (language == "other" or not frequency(one, language))
