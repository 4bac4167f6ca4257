"""The doubts about any other answer. Its words are free, but not its facts, nor what a rewrite claims."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from talon_model.language.lexicon import are_forms, are_near, is_english, is_ordinary, language_of, stems_of
from talon_model.language.text import unaccented
from talon_model.language.words import GRAMMAR_WORDS, NEGATIONS
from talon_model.pipeline.changes import invariants
from talon_model.pipeline.changes.change import excerpt, find_gaps
from talon_model.pipeline.changes.invariants import Doubt, Judge, cue_words, cues_in, focused, replaced
from talon_model.pipeline.changes.terms import (
    Passage,
    Sort,
    Term,
    content_of,
    keys_of,
    of_sort,
    sentences_in,
    terms_of,
    written,
)
from talon_model.pipeline.prose import reads_as_code
from talon_model.pipeline.task import Task

# A rewrite may add courtesies and drop detail, so it need not imply its source, nor be implied by it.
_CONTRADICTED, _CONTRADICTED_IN_REVERSE = 0.5, 0.8  # the chances from which a sentence is doubted
_UNFOUNDED = 0.05  # the chance of being implied, below which new words make a new claim
_NEW_WORDS = 2
_SHORTENED = 0.75  # of the source's length; a shorter answer was meant to leave things out
_SMALL = 12  # up to this, a number may be a word of another language, or go without saying
_NEARBY = 3  # sentences with a given word, on either side, that are tried as a counterpart
_TURNABLE = 25  # terms; in longer sentences the reverse test found nothing, at twice the time
_CONTEXT = 6  # words that the model reads on either side of what differs
_SIGN_OFF = 3  # terms, at most
_MOST_JOINED = 4  # sentences
_FIGURES = (Sort.NUMBER, Sort.DATE, Sort.LINK)
_DIGITS = re.compile(r"\d(?:[\d.,'\u00a0\u202f]| (?=\d{3}\b))*")


class RewriteCheck:
    def __init__(self, source: str, answer: str, task: Task) -> None:
        self._source, self._answer, self._task, self._allowance = source, answer, task, task.allowance
        is_code = task.allowance.markup or not task.is_rewrite
        self._old, self._new = terms_of(source, is_code=is_code), terms_of(answer, is_code=is_code)
        self._old_keys, self._new_keys = set(keys_of(self._old)), set(keys_of(self._new))
        self._lost = [term for term in self._old if term.key not in self._new_keys]
        self._gained = [term for term in self._new if term.key not in self._old_keys]
        self._said = content_of(terms_of(task.instruction))
        self._may_cut = not task.is_rewrite or task.allowance.cuts or len(answer) <= _SHORTENED * len(source)
        self._in_english = not task.allowance.language and language_of(source) == language_of(answer) == "en"

    @cached_property
    def _told(self) -> set[str]:
        """The content words and figures that the model was told besides the source, and so may use."""
        task = self._task
        background = [task.reference, *task.context, *(turn.text for turn in task.turns)]
        return self._said | content_of(terms_of("\n".join(background)))

    def doubts(self, judge: Judge) -> Iterator[Doubt]:
        allowance = self._allowance
        if not allowance.figures:
            yield from self._figures()
            yield from self._units()
        if self._task.is_rewrite and not allowance.versions:
            yield from self._markup()
            if not (allowance.figures or allowance.language):
                yield from map(replaced, _numbers_abroad(self._lost), _numbers_abroad(self._gained))
            if self._in_english and not (allowance.names or allowance.claims):
                yield from self._names()
            if not (allowance.claims or allowance.language or reads_as_code(self._source)):
                yield from self._claims(judge)

    def _figures(self) -> Iterator[Doubt]:
        has_pm, is_rewrite = "pm" in self._old_keys or "pm" in self._new_keys, self._task.is_rewrite
        lost = [term for term in self._lost if _is_figure(term, self._new_keys, has_pm)]
        gained = [term for term in self._gained if _is_figure(term, self._old_keys, has_pm)]
        is_asked = any(term.key in self._said for term in gained)
        if is_asked or not is_rewrite or not lost:
            gained = [term for term in gained if term.key not in self._told]
        if (lost or gained) and not self._in_english:
            lost, gained = self._untranslated(lost, self._answer), self._untranslated(gained, self._source)
        rivals = {place: term for term in reversed(gained) for place in self._places(term)}
        for term in lost:
            rival = next(filter(None, map(rivals.get, self._places(term))), None)
            # A shorter text may drop an amount, and say `two calls` for `twice`.
            is_chance = rival and self._may_cut and _is_weighty(term) and not _is_weighty(rival)
            if (rival and not is_chance) or (_is_weighty(term) and not self._may_cut and not is_asked):
                yield replaced(term, rival)
        if is_rewrite and self._in_english and not lost:
            yield from (replaced(None, term) for term in gained if self._is_made_up(term))

    def _untranslated(self, figures: Passage, other: str) -> list[Term]:
        """Only digits can be compared, and without the separators that each language sets in its own way."""
        counts_in_myriads = re.search("[万萬億亿만]", self._source + self._answer)

        def bare(number: str) -> str:
            digits = re.sub(r"\D", "", number)
            return digits.strip("0") if counts_in_myriads else digits.lstrip("0")

        numbers = _DIGITS.findall(other)
        whole_parts = (re.sub(r"[.,]\d+\W*$", "", number) for number in numbers)
        found = {"", *map(bare, (*numbers, *whole_parts, *re.findall(r"\d+", other)))}
        return [term for term in figures if term.sort is Sort.LINK or bare(term.written) not in found]

    def _places(self, figure: Term) -> list[tuple[Sort, str]]:
        """Where it stands: by which content words, also in a table. In a rewrite, anywhere will do."""
        before = figure.previous.previous if figure.previous.key == "|" else figure.previous
        beside = (("after", before.key), ("before", figure.following.key))
        places = [f"{side} {key}" for side, key in beside if key.isalpha() and key not in GRAMMAR_WORDS]
        places += ["anywhere"] if self._task.is_rewrite else []
        return [(figure.sort, place) for place in places]

    def _is_made_up(self, figure: Term) -> bool:
        if figure.sort is Sort.NUMBER:
            return _is_weighty(figure) and len(self._numbers) < 2  # from two, it may have been worked out
        # `wensday` and `tmw` are dates too.
        alike = (word for word in self._old_keys if word[0] == figure.key[0] and not is_english(word))
        return figure.sort is Sort.LINK or not any(are_near(word, figure.key[: len(word)]) for word in alike)

    @cached_property
    def _numbers(self) -> list[Term]:
        return of_sort(self._old, Sort.NUMBER)

    def _units(self) -> Iterator[Doubt]:
        units = defaultdict(set)
        for number in self._numbers:
            units[number.key].add(_unit_of(number))
        for term in self._new:
            unit = _unit_of(term) if term.key in units else ""
            if unit and units[term.key].isdisjoint((unit, "")) and self._told.isdisjoint((unit, f"{unit}s")):
                yield Doubt(f"gives {excerpt(term.written)} another unit", new=[term])

    def _markup(self) -> Iterator[Doubt]:
        gained = of_sort(self._gained, Sort.MARKUP)
        rival = next((term for term in gained if term.key.strip("`") not in self._told), None)
        for term in of_sort(self._lost, Sort.MARKUP):
            if rival or not (self._may_cut or term.written.strip("`") in self._answer):
                yield replaced(term, rival)

    def _names(self) -> Iterator[Doubt]:
        lost = list(filter(_is_surely_a_name, self._lost))
        # A hurried writer leaves out capitals.
        lost += [term for term in of_sort(self._lost, Sort.WORD) if not is_ordinary(term.key)]
        gained = (term for term in self._gained if _is_surely_a_name(term) and term.key not in self._told)
        for old, new in zip(lost, gained, strict=False):
            is_respelt = unaccented(old.key) == unaccented(new.key)
            if not is_respelt and (old.sort is Sort.NAME or are_near(old.key, new.key)):
                yield replaced(old, new)

    def _claims(self, judge: Judge) -> Iterator[Doubt]:
        groups = list(_counterparts(sentences_in(self._old), sentences_in(self._new)))
        # Where no sentence is kept, there is no telling which one was lost.
        keeps_some = any(content_of(old) & content_of(new) for old, new in groups)
        changed = []
        for index, (old, new) in enumerate(groups):
            if not new:
                # It may have been worked into a neighbour, in other words.
                spare = sum(len(self._new_words(near)) for _, near in groups[max(0, index - 1) : index + 2])
                may_go = not keeps_some or self._allowance.cuts or self._allowance.brevity
                if len(_claiming_words(old)) > max(1, spare) and not may_go:
                    yield Doubt(f"leaves out {excerpt(written(old))}", old)
            elif keys_of(old) != keys_of(new):
                if broken := next(self._broken_invariants(old, new), None):
                    yield Doubt(broken, old, new)
                elif self._in_english and not self._is_asked_for(old, new):
                    changed.append((old, new))
        yield from self._changed_meanings(changed, judge) if changed else ()

    def _changed_meanings(self, changed: list[tuple[Passage, Passage]], judge: Judge) -> Iterator[Doubt]:
        # The reverse test finds roles that were swapped, but takes a mere change of tone for a contradiction.
        turned = [(old, new) for old, new in changed if len(old) <= _TURNABLE and _is_reordered(old, new)]
        pairs = [*changed, *((new, old) for old, new in turned)]
        verdicts = judge(
            [focused(written(one), written(other), _CONTEXT) for one, other in pairs], waits=True
        )
        for old, new in changed if verdicts == [] else ():
            if self._looks_changed(old, new):
                yield Doubt(f"may change the meaning of {excerpt(written(old))}", old, new)
        for index, ((old, new), verdict) in enumerate(zip([*changed, *turned], verdicts or (), strict=False)):
            is_reverse = index >= len(changed)
            if verdict.contradicts > (_CONTRADICTED_IN_REVERSE if is_reverse else _CONTRADICTED):
                yield Doubt(f"may change the meaning of {excerpt(written(old))}", old, new)
            elif not is_reverse and verdict.implies < _UNFOUNDED and self._says_more(old, new):
                yield Doubt(f"may add a claim in {excerpt(written(new))}", old, new)

    def _looks_changed(self, old: Passage, new: Passage) -> bool:
        """While the model is missing, whatever has the shape of a harmful rewrite is doubted."""
        if not content_of(old) & content_of(new):
            return False  # there is nothing to go by
        lost, gained = _lacking(old, new), _lacking(new, old)
        dropped = [word for word in _claiming_words(old) if not _has_form_of(word, new)]
        added = [word for word in _claiming_words(new) if not _has_form_of(word, old)]
        return (
            len(dropped) == len(added) == 1
            or any(invariants.changed_sense(_without_modals(lost), gained))
            or (_is_denial(old) != _is_denial(new) and not cues_in(new, "denying"))
            or _is_reordered(old, new)
            or self._says_more(old, new)
        )

    def _says_more(self, old: Passage, new: Passage) -> bool:
        """New words may stand for dropped ones, as long as some of the sentence is still there."""
        own = content_of(old) - cue_words("courtesies")
        kept = sum(_has_form_of(word, new) for word in own)
        replacing = min(len(own) - kept, kept + 1)
        return len(self._new_words(new)) - replacing >= _NEW_WORDS and not self._allowance.additions

    def _new_words(self, new: Passage) -> list[str]:
        return [word for word in _claiming_words(new) if self._known_stems.isdisjoint(stems_of(word))]

    @cached_property
    def _known_stems(self) -> set[str]:
        known = (*self._old_keys, *self._told, *cue_words("courtesies"), *NEGATIONS)
        return {stem for word in known for stem in stems_of(word)}

    def _is_asked_for(self, old: Passage, new: Passage) -> bool:
        """It differs only by figures or names that may change, or by content words that the user said."""
        free = {*_FIGURES, Sort.UNIT} if self._allowance.figures else set()
        free |= {Sort.NAME} if self._allowance.names else set()
        gained = _lacking(new, old)
        is_asked = all(term.sort in free or term.key in self._said for term in gained)
        keeps_negations = len(of_sort(old, Sort.NEGATION)) == len(of_sort(new, Sort.NEGATION))
        return bool(gained) and is_asked and keeps_negations

    def _broken_invariants(self, old: Passage, new: Passage) -> Iterator[str]:
        allowance = self._allowance
        if not allowance.figures:
            yield from invariants.traded_places(old, new)
            yield from invariants.changed_bounds(old, new)
        if _is_reversed(old, new) or _is_reversed(new, old):
            yield f"may say the opposite of {excerpt(written(old))}"
        if not self._in_english:
            return
        if not (allowance.brevity or self._may_cut or self._new_words(new)):
            yield from _lost_clause(old, new)
        if not allowance.cuts:
            yield from invariants.lost_qualifier("condition", old, new)
        if not allowance.cuts and not allowance.firmness:
            yield from invariants.lost_qualifier("hedge", old, new)
            yield from invariants.changed_force(old, new)
        yield from invariants.answered_question(old, new)
        yield from _changed_in_place(old, new)
        is_open = new[-1] is self._new[-1] and self._answer.rstrip()[-1].isalpha()
        if is_open and written(old).endswith((".", "!", "?")):
            is_prefix = written(old).startswith(f"{written(new)} ")
            is_cut_short = is_prefix or new[-1].key in cue_words("unfinished")
            if is_cut_short or (len(sentences_in(new)[-1]) > _SIGN_OFF and ". " in self._answer):
                yield "stops in the middle of a sentence"


def _counterparts(olds: list[Passage], news: list[Passage]) -> Iterator[tuple[Passage, Passage]]:
    """Each sentence, or the few that were joined, with the sentences that it became."""
    links = {*_best_matches(olds, news), *((i, j) for j, i in _best_matches(news, olds))}
    last_of, first_for = dict(sorted(links)), {j: i for i, j in sorted(links, reverse=True)}
    # A sentence that shares no word takes a free one that stands in its place.
    j = -1
    for i in range(len(olds)):
        if i in last_of:
            j = last_of[i]
        elif j + 1 < len(news) and j + 1 not in first_for:
            j += 1
            first_for[j] = i
    # What is new goes with the sentence before it.
    i = 0
    for j in range(len(news) if olds else 0):
        i = first_for.get(j, i)
        links.add((i, j))
    became, came_from = defaultdict(list), defaultdict(list)
    for i, j in sorted(links):
        became[i].append(j)
        came_from[j].append(i)
    groups = set()
    for i in range(len(olds)):
        for start in range(0, len(became[i]) or 1, _MOST_JOINED):
            some = became[i][start : start + _MOST_JOINED]
            joined = {other for j in some for other in came_from[j][:_MOST_JOINED]} - {i}
            more = {j for other in joined for j in became[other][:_MOST_JOINED]}
            groups.add((tuple(sorted({i, *joined})), tuple(sorted({*some, *more}))))
    for old, new in sorted(groups):
        yield [term for i in old for term in olds[i]], [term for j in new for term in news[j]]


def _best_matches(sentences: list[Passage], others: list[Passage]) -> Iterator[tuple[int, int]]:
    holders = defaultdict(list)
    for index, other in enumerate(others):
        for stem in {key[:5] for key in content_of(other) - NEGATIONS}:
            holders[stem].append(index)
    expected = 0
    for index, sentence in enumerate(sentences):
        shared: Counter[int] = Counter()
        for stem in {key[:5] for key in content_of(sentence)}:
            middle = bisect_left(holders[stem], expected)
            shared.update(holders[stem][max(0, middle - _NEARBY) : middle + _NEARBY])
        if shared:
            _, _, best = max((count, -abs(other - expected), other) for other, count in shared.items())
            yield index, best
            expected = best + 1


def _numbers_abroad(passage: Passage) -> list[Term]:
    return [term for term in passage if term.key in cue_words("numbers_abroad")]


def _lacking(passage: Passage, other: Passage) -> list[Term]:
    known = set(keys_of(other))
    return [term for term in passage if term.key not in known]


def _claiming_words(passage: Passage) -> list[str]:
    return [key for key in content_of(passage) - cue_words("courtesies") - NEGATIONS if key.isalpha()]


def _has_form_of(word: str, passage: Passage) -> bool:
    return any(are_forms(word, term.key) for term in passage)


def _without_modals(passage: Passage) -> list[Term]:
    return [term for term in passage if term.key not in cue_words("modals")]


def _is_denial(passage: Passage) -> bool:
    return any(term.sort is Sort.NEGATION or stems_of(term.key) & cue_words("refusing") for term in passage)


def _lost_clause(old: Passage, new: Passage) -> Iterator[str]:
    """The model finds nothing wrong with a sentence that says only half."""
    for place, term in enumerate(old):
        words = _claiming_words(old[place:]) if term.key in ("and", "but") else []
        if len(words) > 1 and not any(_has_form_of(word, new) for word in words):
            yield f"leaves out {excerpt(written(old[place:]))}"


def _changed_in_place(old: Passage, new: Passage) -> Iterator[str]:
    """The model takes `or` for `and`, and what was done for what will be."""
    for removed, added in find_gaps(keys_of(old), keys_of(new)):
        if len(removed) == len(added) == 1:
            yield from invariants.changed_sense(_without_modals([old[removed.start]]), [new[added.start]])
    for future, other in ((old, new), (new, old)):
        verbs = {term.following.key for term in future if term.key == "will"} - GRAMMAR_WORDS
        for form in _lacking(other, future) if "will" not in keys_of(other) else ():
            is_past = verbs & stems_of(form.key) and not form.key.endswith(("s", "ing"))
            if is_past and form.previous.key in cue_words("doers"):
                yield f"changes the tense of {excerpt(form.written)}"


def _is_reordered(old: Passage, new: Passage) -> bool:
    shared = content_of(old) & content_of(new)
    before, after = ([key for key in dict.fromkeys(keys_of(each)) if key in shared] for each in (old, new))
    return before != after


def _is_reversed(denying: Passage, plain: Passage) -> bool:
    """The same words, without their negation. This needs no model, and so holds in any language."""
    negations = of_sort(denying, Sort.NEGATION)
    if len(negations) != 1 or of_sort(plain, Sort.NEGATION) or cues_in(plain, "denying"):
        return False
    negation, *following = keys_of(denying[denying.index(negations[0]) :])
    # `Do not forget to pay` denies only the forgetting, so `Pay` says nothing against it.
    denied = [key for key in following if key not in GRAMMAR_WORDS and key != "able"][:1]
    has_own_words = not all(_has_form_of(word, denying) for word in _claiming_words(plain))
    is_kept = all(_has_form_of(word, plain) for word in denied)
    return negation not in ("unless", "without") and is_kept and not has_own_words


def _is_surely_a_name(term: Term) -> bool:
    """Initials may stand for any name, and an unknown word that opens a sentence is as likely slang."""
    if term.sort is not Sort.NAME or term.written.isupper():
        return False
    if term.opens and not term.follows_title:
        return is_english(term.key) and not is_ordinary(term.key)
    # The dictionary takes `John` for an ordinary word. Its capital tells, except in a heading.
    return term.follows_title or not is_ordinary(term.key) or term.previous.written.islower()


def _is_figure(term: Term, other_keys: set[str], has_pm: bool) -> bool:
    if term.sort is not Sort.NUMBER:
        is_called = term.after.startswith("(")  # as `console.log(x)` is
        return term.sort in _FIGURES and term.key not in ("today", "tonight") and not is_called
    opens_a_line = not term.previous.key or "\n" in term.previous.after
    numbers_an_item = opens_a_line and term.after.startswith((". ", ") "))
    is_hour = has_pm and term.key.isdecimal() and len(term.key) < 3
    if numbers_an_item or (is_hour and {str(int(term.key) + 12), str(int(term.key) - 12)} & other_keys):
        return False
    is_idiom = (term.previous.previous.key, term.previous.key) == ("thanks", "a")
    return not is_idiom and term.written.lower() not in (*cue_words("vague_numbers"), "half")


def _is_weighty(figure: Term) -> bool:
    return not (figure.key.isdecimal() and len(figure.key) < 3 and int(figure.key) <= _SMALL)


def _unit_of(number: Term) -> str:
    sign = number.previous
    if sign.sort is Sort.UNIT and not sign.written.isalpha() and not sign.after:
        return sign.key
    return number.following.key if number.following.sort is Sort.UNIT else ""
