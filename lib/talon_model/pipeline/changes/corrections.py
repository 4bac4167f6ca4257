"""The doubts about a correction, which must say just what its source said.

Respellings, inflections and punctuation pass. A changed fact is doubted. What is left goes to the entailment
model, beside the source with its slips mended, so that the two differ only where there is a question.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from string import ascii_lowercase

from rapidfuzz.distance import Prefix

from talon_model.language.lexicon import (
    are_forms,
    are_near,
    frequency,
    is_english,
    is_ordinary,
    is_plain,
    is_rare,
    slips,
)
from talon_model.language.numbers import SMALL
from talon_model.language.sounds import sound_of, sound_the_same
from talon_model.language.text import unaccented
from talon_model.language.words import GRAMMAR_WORDS, NEGATIONS, keyed, unit_of
from talon_model.pipeline.changes import invariants
from talon_model.pipeline.changes.change import Gap, excerpt, find_gaps
from talon_model.pipeline.changes.invariants import CUES, Doubt, Entailment, Judge, cue_words, replaced
from talon_model.pipeline.changes.terms import (
    Passage,
    Sort,
    Term,
    content_of,
    keys_of,
    of_sort,
    sentences_in,
    written,
)

# The model judges a sound sentence well. One that needed many repairs reads as nonsense until it is mended,
# so there only a sure verdict counts. All were set on the first half of JFLEG.
_MANY_REPAIRS = 3
_CONTRADICTED = 0.9
_IMPLIED, _IMPLIED_IF_BROKEN, _SURELY_IMPLIED = 0.03, 0.007, 0.5
_CONTEXT = 12  # words that the model reads on either side of what differs
_LONGEST_PASSAGE = 60  # terms, after which one is cut even within a sentence
_LOST_CLAUSE, _LOST_PASSAGE = 3, 5  # content words
_CLAUSE, _BRIEF = 6, 15  # terms
_LONGEST_FIRST_NAME = 8  # letters; a longer rare word that opens a sentence is seldom a name
_NUMBER_NAMES = {str(value): name for name, value in SMALL.items()}
_CONFUSED = keyed(CUES["confused"])


def correction_doubts(old: Passage, new: Passage, language: str, is_code: bool, judge: Judge) -> list[Doubt]:
    known = set(keys_of(old))
    differences = [_Difference(*each, language, is_code, known) for each in _aligned_sentences(old, new)]
    reasons = {each: next(each.broken_invariants(), "") for each in differences if each.gaps}
    pairs = {each: each.pair() for each, reason in reasons.items() if not reason}
    for is_reverse in (False, True):
        verdicts = judge(list(pairs.values())) if pairs and language == "en" and not is_code else None
        if not verdicts:
            reasons |= {each: each.changed_content() for each in pairs}
            break
        judged = dict(zip(pairs, verdicts, strict=True))
        reasons |= {each: each.changed_meaning(verdict, is_reverse) for each, verdict in judged.items()}
        pairs = {
            each: (hypothesis, premise)
            for each, (premise, hypothesis) in pairs.items()
            if not reasons[each] and each.needs_reverse(judged[each])
        }
    return [Doubt(reason, each.removed, each.added) for each, reason in reasons.items() if reason]


def _aligned_sentences(old: Passage, new: Passage) -> Iterator[tuple[Passage, Passage, list[Gap]]]:
    """The shortest runs of sentences that stand for one another, wherever they differ."""
    start_i = start_j = i = j = 0
    gaps: list[Gap] = []
    for removed, added in find_gaps(keys_of(old), keys_of(new), with_end=True):
        for at_i, at_j in zip(range(i, removed.start + 1), range(j, added.start + 1), strict=True):
            is_long = at_i - start_i > _LONGEST_PASSAGE and i < at_i < removed.start
            if is_long or ((at_i == len(old) or old[at_i].opens) and (at_j == len(new) or new[at_j].opens)):
                if gaps:
                    yield old[start_i:at_i], new[start_j:at_j], gaps
                start_i, start_j, gaps = at_i, at_j, []
        i, j = removed.stop, added.stop
        removed = range(removed.start - start_i, i - start_i)
        gaps.append(Gap(removed, range(added.start - start_j, j - start_j)))


class _Difference:
    """Sentences that stand for one another, and what differs in them besides slips."""

    def __init__(
        self, old: Passage, new: Passage, gaps: list[Gap], language: str, is_code: bool, known: set[str]
    ) -> None:
        """`known` has the keys of the whole source."""
        self.old, self.new, self._language, self._is_code, self._known = old, new, language, is_code, known
        self._meant: dict[Term, str] = {}  # for a misspelt word of the source, the answer's spelling
        self.gaps: list[Gap] = []
        repairs, all_lost, all_gained = 0, [], []  # a typo is no repair
        for gap in gaps:
            removed, added = [old[at] for at in gap.removed], [new[at] for at in gap.added]
            if _is_respaced(removed, added):
                continue
            lost, gained = self._unpaired(removed, added)
            repairs += bool(lost or gained or all(is_english(term.key) for term in removed))
            if not (of_sort(lost, Sort.SIGN) and of_sort(gained, Sort.SIGN)):
                lost, gained = _without_punctuation(lost), _without_punctuation(gained)
            lost = [term for term in lost if not (self._is_free(term) or self._is_doubled(term))]
            gained = [term for term in gained if not (self._is_free(term) or self._ends_block(term))]
            if lost or gained:
                self.gaps.append(gap)
                all_lost += lost
                all_gained += gained
        self.removed = [old[at] for gap in self.gaps for at in gap.removed]
        self.added = [new[at] for gap in self.gaps for at in gap.added]
        self._lost, self._gained = self._unpaired(all_lost, all_gained)
        self._moved = [term for term in all_lost if term in self._meant]
        self._is_sound = repairs < _MANY_REPAIRS

    def _is_free(self, term: Term) -> bool:
        """Whether grammar alone may add or drop it."""
        is_label = term.written == "A" and not term.opens  # as in `plan A`
        return term.key in cue_words("free" if self._language == "en" else "free_abroad") and not is_label

    def _is_doubled(self, term: Term) -> bool:
        word = self._guess(term) or term.key
        return word.isalpha() and word in (term.previous.key, term.following.key)

    def _ends_block(self, term: Term) -> bool:
        closes_tag = (term.previous.written + term.previous.after).endswith("</")
        return self._is_code and (closes_tag or term.key in cue_words("block_ends"))

    def _unpaired(self, lost: Passage, gained: Passage) -> tuple[list[Term], list[Term]]:
        """Takes out each word that is on both sides, if only respelt."""
        spare = list(gained)
        for term in lost:
            near = spare[:_LONGEST_PASSAGE]
            twins = [each for each in near if each.key == term.key]
            if twins := twins or [each for each in near if self._is_respelt(term, each)]:
                spare.remove(twins[0])
                self._meant[term] = _spoken(twins[0])
        return [term for term in lost if term not in self._meant], spare

    def _is_respelt(self, old: Term, new: Term) -> bool:
        sorts, one, other = {old.sort, new.sort}, _spelling(old), _spelling(new)
        if sorts & {Sort.LINK, Sort.MARKUP, Sort.SIGN}:
            return old.key == new.written[0].lower() + new.written[1:]
        if unaccented(one) == unaccented(other) or (unit_of(one) or one) == (unit_of(other) or other):
            return Sort.UNIT not in sorts or old.written.islower()
        if sorts in ({Sort.NUMBER}, {Sort.DATE}, {Sort.UNIT}):
            return False
        if self._language != "en":
            return old.sort is not Sort.NEGATION and _is_respelt_abroad(one, other, self._language)
        if old.sort is Sort.NAME and (new.sort is Sort.NAME or not is_ordinary(other)):
            return _is_same_name(one, other, new.follows_title, other in self._known)
        if not is_english(one):
            return _may_be_meant(one, other)
        # The dictionary has `blu` and `wich`.
        is_slip = len(sorts) == 1 and slips(one, other) == 1 and is_rare(one) and is_ordinary(other)
        is_inflected = are_forms(one, other) and Sort.NEGATION not in sorts
        is_confused = _CONFUSED.get(one, one) == _CONFUSED.get(other) or sound_the_same(one, other)
        return is_slip or is_inflected or is_confused

    def broken_invariants(self) -> Iterator[str]:
        old, new = self.old, self.new
        yield from _missing_passage("leaves out", old, self._lost, new, self._gained)
        yield from _missing_passage("adds", new, self._gained, old, self._lost)
        for removed, added in self.gaps:
            cut = old[removed.start : removed.stop]
            if len(cut) - len(added) >= _CLAUSE and len(content_of(cut) - content_of(new)) >= _LOST_CLAUSE:
                yield f"leaves out {excerpt(written(cut))}"
        for term in self._lost:
            rival = next(iter(of_sort(self._gained, term.sort)), None)
            if _is_fact(term, new) or (rival and self._language == "en" and _is_renamed(term, rival)):
                yield replaced(term, rival).reason
        yield from (replaced(None, term).reason for term in self._gained if _is_fact(term, old))
        yield from self._changed_negation()
        yield from invariants.traded_places(old, new)
        if self._language == "en":
            yield from invariants.changed_bounds(old, new)
            yield from invariants.changed_force(old, new)
            yield from invariants.answered_question(old, new)
            for one, other in ((self.removed, self.added), (self.added, self.removed)):
                if len(self.gaps) == 1 and "will" in keys_of(one) and cue_words("past") & set(keys_of(other)):
                    yield f"changes the tense of {excerpt(written(old))}"
            for name in ("condition", "hedge") if len(self.gaps) < _MANY_REPAIRS else ():
                yield from invariants.lost_qualifier(name, old, new, strictly=True)
            yield from (replaced(term, None).reason for term in self._lost if self._is_cut(term))
            if self._is_sound and self._is_lone_swap() and self.changed_content():
                yield self.changed_content()

    def _changed_negation(self) -> Iterator[str]:
        lost = [term for term in self._lost if term.sort is Sort.NEGATION or _denies(self._guess(term))]
        gained = of_sort(self._gained, Sort.NEGATION)
        if len(lost) > len(gained) and not _is_explained(lost, self.old, self._gained):
            yield f"drops the negation in {excerpt(written(self.old))}"
        if len(lost) < len(gained) and not _is_explained(gained, self.new, self._lost):
            yield f"adds a negation to {excerpt(written(self.old))}"

    def _guess(self, term: Term) -> str:
        """What a misspelt word of the source was most likely meant for, or "" for any other."""
        is_misspelt = self._language == "en" and term.sort is Sort.WORD and not is_english(term.key)
        return next(iter(_one_slip_from(term.key)), "") if is_misspelt else ""

    def pair(self) -> tuple[str, str]:
        """The answer with the source's words wherever more than a slip was changed, and the answer."""
        answer = [*(term.previous.after + _spoken(term) for term in self.new), ""]
        mended = list(answer)
        for removed, added in reversed(self.gaps):
            own = self.old[removed.start : removed.stop]
            words = " ".join(self._meant.get(term) or self._guess(term) or _spoken(term) for term in own)
            mended[added.start : added.stop] = [f" {words} "]
        closing = self.new[-1].after.strip()[:1]
        premise, hypothesis = (
            "".join(each).lstrip(".?!,;: \n").rstrip() + closing for each in (mended, answer)
        )
        return invariants.focused(premise[:1].upper() + premise[1:], hypothesis, _CONTEXT)

    def needs_reverse(self, forth: Entailment) -> bool:
        """A sentence implies any part of itself, so only the reverse shows that something was left out."""
        return forth.implies < _SURELY_IMPLIED or (self._is_sound and bool(self.changed_content()))

    def changed_meaning(self, verdict: Entailment, is_reverse: bool) -> str:
        content = self.changed_content()
        least = _IMPLIED if self._is_sound else 0 if is_reverse else _IMPLIED_IF_BROKEN
        if verdict.contradicts > _CONTRADICTED or (content and verdict.implies < least):
            return f"may change the meaning of {excerpt(written(self.old))}"
        return ""

    def _is_cut(self, term: Term) -> bool:
        """The model takes a sentence without its `Hi` or its `very` for the same, though it is not."""
        word = self._guess(term) or term.key
        is_only_change = len(self.gaps) == 1 and not self._gained and self._is_sound and is_english(term.key)
        if word in cue_words("manners"):
            return cue_words("manners").isdisjoint(keys_of(self._gained))
        is_plain_cut = len(self.old) <= _BRIEF and len(self._lost) == 1 and is_telling(word)
        return is_only_change and is_plain_cut and not any(are_forms(word, each.key) for each in self.new)

    def _is_lone_swap(self) -> bool:
        """It also takes `invoice` and `receipt` for the same."""
        if not len(self._lost) == len(self._gained) == 1:
            return False
        is_brief, one, other = len(self.old) <= _BRIEF, self._lost[0].key, self._gained[0].key
        has_other_sense = is_brief and any(invariants.changed_sense(self._lost, self._gained))
        if has_other_sense or (unit_of(one) and unit_of(other)) or not is_english(other):
            return True
        is_idiom = is_plain(one) or (other in GRAMMAR_WORDS if is_brief else is_plain(other))
        return is_english(one) and not is_idiom and not are_near(one, other)

    def changed_content(self) -> str:
        """With no model to ask, only the words of grammar may change, and those not in their sense."""
        grammar = NEGATIONS | (GRAMMAR_WORDS - cue_words("weighty") if self._language == "en" else set())
        lost = next((term for term in self._lost if grammar.isdisjoint((term.key, self._guess(term)))), None)
        gained = next((term for term in self._gained if term.key not in grammar), None)
        if lost or gained:
            return replaced(lost, gained).reason
        movable = GRAMMAR_WORDS - cue_words("owners")
        moves = [f"moves {excerpt(term.written)}" for term in self._moved if term.key not in movable]
        return next(iter([*invariants.changed_sense(self._lost, self._gained), *moves]), "")


def is_telling(word: str) -> bool:
    """A word of grammar may be one too many. Any other, such as a greeting, is the writer's to take out."""
    return word in cue_words("telling") | cue_words("manners") or word not in GRAMMAR_WORDS | NEGATIONS


def _missing_passage(
    verb: str, own: Passage, words: Passage, other: Passage, others: Passage
) -> Iterator[str]:
    """`words` are those of its own that the other passage lacks, and `others` the reverse."""
    content = [term for term in words if term.key not in GRAMMAR_WORDS]
    if words and not other:
        yield f"{verb} {excerpt(written(own))}"
    elif content:
        sentences, surplus, lost = sentences_in(own), len(own) - len(other), content_of(content)
        # Where neighbours share words, the run that was cut straddles them, and only the length tells.
        is_shorter = len(sentences) > len(sentences_in(other)) and surplus >= min(map(len, sentences))
        is_gone = len(sentences) > 1 and any(
            2 * len(content_of(each) & lost) > len(content_of(each))
            and (2 * surplus >= len(each) or (surplus > 0 and content_of(each) <= lost))
            for each in sentences
        )
        if is_shorter or is_gone or len(content) - len(others) >= _LOST_PASSAGE:
            yield f"{verb} {excerpt(written(own[own.index(words[0]) : own.index(words[-1]) + 1]))}"


def _is_fact(term: Term, other: Passage) -> bool:
    """Whether a correction may never drop or add it."""
    match term.sort:
        case Sort.WORD | Sort.NEGATION:
            return False
        case Sort.NUMBER:
            return term.written.lower() not in cue_words("vague_numbers") or term.following.sort is Sort.UNIT
        case Sort.NAME:
            may_be_a_word = is_ordinary(term.key) or term.opens
            return term.key not in keys_of(other) and (term.follows_title or not may_be_a_word)
        case Sort.UNIT:
            return term.key not in keys_of(other) and term.key != "degree"
    return term.key != "today"


def _is_renamed(old: Term, new: Term) -> bool:
    return old.sort is Sort.NAME and not (old.opens and max(len(old.key), len(new.key)) > _LONGEST_FIRST_NAME)


def _is_explained(negations: Passage, passage: Passage, others: Passage) -> bool:
    """Whether a negation that only one side has may leave the meaning as it was."""
    if "or" in keys_of(others) or content_of(others) - NEGATIONS:
        return True  # a new word may stand for it, as `unfair` does for `not fair`. That is for the model.
    # `don't know nothing` has one too many, and French needs `ne` beside `pas`. Two `not`s are two.
    place = passage.index(negations[0])
    for at, twin in enumerate(passage):
        keys, between = {twin.key, negations[0].key}, passage[min(at, place) : max(at, place)]
        if (
            twin.sort is Sort.NEGATION
            and twin not in negations
            and len(keys) == 2
            and len(between) <= _CLAUSE
        ):
            is_apart = any(each.after.strip(" '’") or each.key in ("and", "but") for each in between)
            if not is_apart and not keys & {"without", "unless"}:
                return True
    return False


def _without_punctuation(terms: Passage) -> list[Term]:
    """These signs may come and go, though they may not become others."""
    return [term for term in terms if term.key not in ("-", "*", "/", "|", "/<")]


def _is_respaced(old: Passage, new: Passage) -> bool:
    """Words were split or joined, as `alot` is, and at most one letter was mended."""
    before, after = ("".join(filter(str.isalnum, written(side))).casefold() for side in (old, new))
    sorts = {term.sort for term in (*old, *new)}
    if len(old) == len(new) or not any(map(str.isalpha, before)) or Sort.SIGN in sorts:
        return False
    if sorts == {Sort.WORD} and sound_the_same(*(written(side).lower().strip(",.") for side in (old, new))):
        return True  # as `their` and `they're` do
    may_have_slip = sorts == {Sort.WORD} and len(before) > 4 and before[0] == after[:1]
    return before == after or (may_have_slip and slips(before, after) == 1)


def _spoken(term: Term) -> str:
    """As it is written, but with each part of a contraction as a word of its own."""
    if term.previous.end == term.end:
        return "'s" if term.key == "s" else f" {term.key}"
    if term.following.start == term.start:
        return term.key.capitalize() if term.written[0].isupper() else term.key
    return term.written


def _spelling(term: Term) -> str:
    """In letters, so that `2` can be compared with `to`."""
    if term.sort in (Sort.WORD, Sort.NEGATION, Sort.NAME):
        return term.key
    return _NUMBER_NAMES.get(term.written, term.written.casefold())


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
    is_jumbled = sorted(misspelt) == sorted(word)
    if is_jumbled or sound_of(misspelt) == sound_of(word) or any(are_forms(each, word) for each in rivals):
        return True
    letters = iter(word)
    is_shortened = len(misspelt) <= 4 and all(
        each in letters for each in misspelt.rstrip("xz")
    )  # as `plz` is
    is_near = slips(misspelt, word) <= 2 if is_rare(word) else are_near(misspelt, word)
    return misspelt[0] == word[0] and (is_shortened or (is_near and not rivals))


def _denies(word: str) -> bool:
    return word in cue_words("denials")


@lru_cache(maxsize=5000)
def _one_slip_from(misspelt: str) -> Sequence[str]:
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
    endings = {one.removeprefix(stem), other.removeprefix(stem)} - {""}
    if len(stem) > 1 and endings <= cue_words("endings_abroad"):
        return len(stem) > 2 or stem in (one, other)
    is_slip = len(stem) > 0 and len(unaccented(one)) > 3 and slips(one, other) == 1
    return is_slip and (language == "other" or not frequency(one, language))
