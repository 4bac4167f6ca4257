"""The doubts about any other answer. Its words are free, but not its facts, nor what a rewrite claims."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from talon_model.language.lexicon import are_near, is_english, is_ordinary, language_of, stems_of
from talon_model.language.words import GRAMMAR_WORDS, NEGATIONS
from talon_model.pipeline.changes import invariants
from talon_model.pipeline.changes.change import excerpt
from talon_model.pipeline.changes.invariants import Doubt, Judge, cue_words, cues_in, replaced
from talon_model.pipeline.changes.terms import Sort, Stretch, Terms
from talon_model.pipeline.prose import reads_as_code
from talon_model.pipeline.task import Task

# A rewrite may add courtesies and drop detail, so it need not imply its source, nor be implied by it.
_CONTRADICTED, _CONTRADICTED_IN_REVERSE = 0.5, 0.8  # the chances from which a sentence is doubted
_UNFOUNDED = 0.05  # the chance of being implied, below which new words make a new claim
_NEW_WORDS = 2
_SHORTENED = 0.75  # of the source's length; a shorter answer was meant to leave things out
_SMALL = 12  # up to this, a number may be a word of another language, or go without saying
_NEARBY = 3  # sentences with a given word, on either side, that are tried as a counterpart
_SIGN_OFF = 3  # terms, at most
_MOST_JOINED = 4  # sentences
_FIGURES = (Sort.NUMBER, Sort.DATE, Sort.LINK)
_DIGITS = re.compile(r"\d(?:[\d.,'\u00a0\u202f]| (?=\d{3}\b))*")


class RewriteCheck:
    def __init__(self, old: Terms, new: Terms, task: Task) -> None:
        self._old, self._new, self._task = old, new, task
        self._allowance, self._is_rewrite = task.allowance, task.is_rewrite
        is_shortened = len(new.text) <= _SHORTENED * len(old.text)
        self._may_cut = not task.is_rewrite or task.allowance.cuts or is_shortened

    @cached_property
    def _said(self) -> frozenset[str]:
        """The content words and figures of the request."""
        return Terms(self._task.instruction).vocabulary - GRAMMAR_WORDS

    @cached_property
    def _told(self) -> frozenset[str]:
        """Those of all that the model was told besides the source, which the answer may use."""
        task = self._task
        background = "\n".join([task.reference, *task.context, *(turn.text for turn in task.turns)])
        return self._said | (Terms(background).vocabulary - GRAMMAR_WORDS)

    @cached_property
    def _in_english(self) -> bool:
        return (
            not self._allowance.language
            and language_of(self._old.text) == language_of(self._new.text) == "en"
        )

    def doubts(self, judge: Judge) -> list[Doubt]:
        allowance = self._allowance
        doubts = [] if allowance.figures else [*self._figures(), *self._units()]
        if self._is_rewrite and not allowance.versions:
            doubts += self._markup()
            if not (allowance.figures or allowance.language):
                doubts += self._numbers_abroad()
            if self._in_english and not (allowance.names or allowance.claims):
                doubts += self._names()
            if not (allowance.claims or allowance.language or reads_as_code(self._old.text)):
                doubts += self._claims(judge)
        return doubts

    def _lacking(self, text: Terms, other: Terms, *sorts: Sort) -> list[int]:
        missing = (at for at, key in enumerate(text.keys) if key not in other.vocabulary)
        return [at for at in missing if text.sort(at) in sorts]

    def _figures(self) -> Iterator[Doubt]:
        old, new = self._old, self._new
        lost, gained = (
            [at for at in self._lacking(text, other, *_FIGURES) if _is_figure(text, at, other)]
            for text, other in ((old, new), (new, old))
        )
        is_asked = any(new.keys[at] in self._said for at in gained)
        if is_asked or not self._is_rewrite or not lost:
            gained = [at for at in gained if new.keys[at] not in self._told]
        if (lost or gained) and not self._in_english:
            lost, gained = _lost_in_translation(old, lost, new), _lost_in_translation(new, gained, old)
        rivals: dict[tuple[Sort | None, str], int] = {}
        for place in gained:
            for side in self._sides(new, place):
                rivals.setdefault((new.sort(place), side), place)
        for place in lost:
            found = (rivals.get((old.sort(place), side)) for side in self._sides(old, place))
            rival = next((at for at in found if at is not None), None)
            is_weighty = _is_weighty(old, place)
            # A shorter text may drop an amount, and say `two calls` for `twice`.
            is_chance = rival is not None and self._may_cut and is_weighty and not _is_weighty(new, rival)
            if (rival is not None and not is_chance) or (is_weighty and not self._may_cut and not is_asked):
                yield replaced(old, place, new, rival)
        if self._is_rewrite and self._in_english and not lost:
            yield from (replaced(old, None, new, place) for place in gained if self._is_made_up(place))

    def _sides(self, text: Terms, place: int) -> list[str]:
        """Where a figure stands: by which content words, also in a table. In a rewrite, anywhere will do."""
        before = text.key(place - 2 if text.key(place - 1) == "|" else place - 1)
        beside = (("after", before), ("before", text.key(place + 1)))
        sides = [f"{side} {key}" for side, key in beside if key.isalpha() and key not in GRAMMAR_WORDS]
        return [*sides, "anywhere"] if self._is_rewrite else sides

    def _is_made_up(self, place: int) -> bool:
        key, sort = self._new.keys[place], self._new.sort(place)
        if sort is Sort.NUMBER:
            may_be_worked_out = len(self._numbers) > 1
            return _is_weighty(self._new, place) and not may_be_worked_out
        # `wensday` and `tmw` are dates too.
        alike = (word for word in self._old.vocabulary if word[0] == key[0] and not is_english(word))
        return sort is Sort.LINK or not any(are_near(word, key[: len(word)]) for word in alike)

    @cached_property
    def _numbers(self) -> list[int]:
        return [place for place, term in enumerate(self._old.terms) if term.sort is Sort.NUMBER]

    def _numbers_abroad(self) -> Iterator[Doubt]:
        old, new, counts = self._old, self._new, cue_words("numbers_abroad")
        lost = [at for at in self._lacking(old, new, Sort.WORD) if old.keys[at] in counts]
        gained = [at for at in self._lacking(new, old, Sort.WORD) if new.keys[at] in counts]
        return (replaced(old, i, new, j) for i, j in zip(lost, gained, strict=False))

    def _units(self) -> Iterator[Doubt]:
        old, new = self._old, self._new
        units = defaultdict(set)
        for place in self._numbers:
            units[old.keys[place]].add(_unit_at(old, place))
        for place, key in enumerate(new.keys):
            unit = _unit_at(new, place) if key in units else ""
            if unit and units[key].isdisjoint((unit, "")) and self._told.isdisjoint((unit, f"{unit}s")):
                yield Doubt(f"gives {excerpt(new.written(place))} another unit", new=[place])

    def _markup(self) -> Iterator[Doubt]:
        old, new = self._old, self._new
        gained = [
            at for at in self._lacking(new, old, Sort.MARKUP) if new.keys[at].strip("`") not in self._told
        ]
        for place in self._lacking(old, new, Sort.MARKUP):
            if gained or not (self._may_cut or old.written(place).strip("`") in new.text):
                yield replaced(old, place, new, next(iter(gained), None))

    def _names(self) -> Iterator[Doubt]:
        old, new = self._old, self._new
        lost = [at for at in self._lacking(old, new, Sort.NAME) if _is_surely_a_name(old, at)]
        # A hurried writer leaves out capitals.
        lost += [at for at in self._lacking(old, new, Sort.WORD) if not is_ordinary(old.keys[at])]
        gained = [at for at in self._lacking(new, old, Sort.NAME) if _is_surely_a_name(new, at)]
        for i, j in zip(lost, (at for at in gained if new.keys[at] not in self._told), strict=False):
            if old.sort(i) is Sort.NAME or are_near(old.keys[i], new.keys[j]):
                yield replaced(old, i, new, j)

    def _claims(self, judge: Judge) -> Iterator[Doubt]:
        groups = list(_counterparts(self._old, self._new))
        # Where no sentence is kept, there is no telling which one was lost.
        keeps_some = any(old.content() & new.content() for old, new in groups)
        keeps_all = keeps_some and not (self._allowance.cuts or self._allowance.brevity)
        changed = []
        for index, (old, new) in enumerate(groups):
            if not new.places:
                # It may have been worked into a neighbour, in other words.
                spare = sum(len(self._new_words(near)) for _, near in groups[max(0, index - 1) : index + 2])
                lost = [key for key in old.content() - cue_words("courtesies") if key.isalpha()]
                if keeps_all and len(lost) > max(1, spare):
                    yield Doubt(f"leaves out {excerpt(old.written)}", old.places)
            elif old.keys != new.keys:
                if broken := next(self._broken_invariants(old, new), None):
                    yield Doubt(broken, old.places, new.places)
                elif self._in_english and not self._is_asked_for(old, new):
                    changed.append((old, new))
        # The reverse test finds roles that were swapped, but takes a mere change of tone for a contradiction.
        turned = [(old, new) for old, new in changed if _is_reordered(old, new)]
        pairs = [(old.written, new.written) for old, new in changed]
        pairs += [(new.written, old.written) for old, new in turned]
        verdicts = (judge(pairs) if pairs else None) or ()
        for index, ((old, new), verdict) in enumerate(zip([*changed, *turned], verdicts, strict=False)):
            is_reverse = index >= len(changed)
            if verdict.contradicts > (_CONTRADICTED_IN_REVERSE if is_reverse else _CONTRADICTED):
                yield Doubt(f"may change the meaning of {excerpt(old.written)}", old.places, new.places)
            elif not is_reverse and verdict.implies < _UNFOUNDED and self._says_more(old, new):
                yield Doubt(f"may add a claim in {excerpt(new.written)}", old.places, new.places)

    def _says_more(self, old: Stretch, new: Stretch) -> bool:
        """New words may stand for dropped ones, as long as some of the sentence is still there."""
        own = old.content() - cue_words("courtesies")
        kept = sum(map(new.has_form_of, own))
        replacing = min(len(own) - kept, kept + 1)
        return len(self._new_words(new)) - replacing >= _NEW_WORDS and not self._allowance.additions

    def _new_words(self, new: Stretch) -> list[str]:
        return [key for key in new.content() if key.isalpha() and self._known_stems.isdisjoint(stems_of(key))]

    @cached_property
    def _known_stems(self) -> set[str]:
        known = (*self._old.vocabulary, *self._told, *cue_words("courtesies"), *NEGATIONS)
        return {stem for word in known for stem in stems_of(word)}

    def _is_asked_for(self, old: Stretch, new: Stretch) -> bool:
        """It differs only by figures or names that may change, or by content words that the user said."""
        free: list[Sort] = [*_FIGURES, Sort.UNIT] if self._allowance.figures else []
        if self._allowance.names:
            free.append(Sort.NAME)
        gained = [place for place in new.places if new.text.keys[place] not in old.keys]
        unasked = [
            at for at in gained if new.text.sort(at) not in free and new.text.keys[at] not in self._said
        ]
        return bool(gained) and not unasked and len(old.negations()) == len(new.negations())

    def _broken_invariants(self, old: Stretch, new: Stretch) -> Iterator[str]:
        allowance = self._allowance
        if not allowance.figures:
            yield from invariants.traded_places(old, new)
            yield from invariants.changed_bounds(old, new)
        if _is_reversed(old, new) or _is_reversed(new, old):
            yield f"may say the opposite of {excerpt(old.written)}"
        if not self._in_english:
            return
        if not allowance.cuts:
            yield from invariants.lost_qualifier("condition", old, new)
        if not allowance.cuts and not allowance.firmness:
            yield from invariants.lost_qualifier("hedge", old, new)
            yield from invariants.changed_force(old, new)
        yield from invariants.answered_question(old, new)
        is_open = new.places[-1] == len(self._new.keys) - 1 and self._new.text.rstrip()[-1].isalpha()
        is_cut_short = new.keys[-1] in cue_words("unfinished") or old.written.startswith(f"{new.written} ")
        has_stops = len(new.sentences()[-1].keys) > _SIGN_OFF and ". " in self._new.text
        if is_open and (is_cut_short or has_stops) and old.written.endswith((".", "!", "?")):
            yield "stops in the middle of a sentence"


def _counterparts(old: Terms, new: Terms) -> Iterator[tuple[Stretch, Stretch]]:
    """Each sentence, or the few that were joined, with the sentences that it became."""
    olds, news = ([Stretch(text, places) for places in text.sentences] for text in (old, new))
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
            links.add((i, j))
    # What is new goes with the sentence before it.
    i = 0
    for j in range(len(news) if olds else 0):
        i = first_for.get(j, i)
        links.add((i, j))
    became, came_from = defaultdict(list), defaultdict(list)
    for i, j in sorted(links):
        became[i].append(j)
        came_from[j].append(i)
    groups: dict[tuple[tuple[int, ...], tuple[int, ...]], None] = {}
    for i in range(len(olds)):
        for start in range(0, len(became[i]) or 1, _MOST_JOINED):
            some = tuple(became[i][start : start + _MOST_JOINED])
            near = sorted({i, *(other for j in some for other in came_from[j][:_MOST_JOINED])})
            all_new = sorted(
                {*some, *(j for other in near if other != i for j in became[other][:_MOST_JOINED])}
            )
            groups[tuple(near), tuple(all_new)] = None
    for old_group, new_group in groups:
        yield (
            Stretch(old, [at for i in old_group for at in olds[i].places]),
            Stretch(new, [at for j in new_group for at in news[j].places]),
        )


def _best_matches(sentences: list[Stretch], others: list[Stretch]) -> Iterator[tuple[int, int]]:
    holders = defaultdict(list)
    for index, other in enumerate(others):
        for stem in {key[:5] for key in other.content() - NEGATIONS}:
            holders[stem].append(index)
    expected = 0
    for index, sentence in enumerate(sentences):
        shared: Counter[int] = Counter()
        for stem in {key[:5] for key in sentence.content()}:
            middle = bisect_left(holders[stem], expected)
            shared.update(holders[stem][max(0, middle - _NEARBY) : middle + _NEARBY])
        if shared:
            best = max((count, -abs(other - expected), other) for other, count in shared.items())[2]
            yield index, best
            expected = best + 1


def _is_reordered(old: Stretch, new: Stretch) -> bool:
    shared = old.content() & new.content()
    before, after = ([key for key in dict.fromkeys(each.keys) if key in shared] for each in (old, new))
    return before != after


def _is_reversed(denying: Stretch, plain: Stretch) -> bool:
    """The same words, without their negation. This needs no model, and so holds in any language."""
    if len(denying.negations()) != 1 or plain.negations() or cues_in(plain, "denying"):
        return False
    negation, *following = denying.keys[denying.places.index(denying.negations()[0]) :]
    # `Do not forget to pay` denies only the forgetting, so `Pay` says nothing against it.
    denied = [key for key in following if key not in GRAMMAR_WORDS and key != "able"][:1]
    own = [key for key in plain.content() - cue_words("courtesies") if not denying.has_form_of(key)]
    own = [key for key in own if key.isalpha()]
    return negation not in ("unless", "without") and not own and all(map(plain.has_form_of, denied))


def _is_surely_a_name(text: Terms, place: int) -> bool:
    """Initials may stand for any name, and an unknown word that opens a sentence is as likely slang."""
    key = text.keys[place]
    if text.written(place).isupper():
        return False
    if text.follows_title(place):
        return True
    if place in text.starts:
        return is_english(key) and not is_ordinary(key)
    # The dictionary takes `John` for an ordinary word. Its capital tells, except in a heading.
    return not is_ordinary(key) or text.written(place - 1).islower()


def _is_figure(text: Terms, place: int, other: Terms) -> bool:
    key, following = text.keys[place], text.before(place + 1)
    if text.sort(place) is not Sort.NUMBER:
        return key not in ("today", "tonight") and not following.startswith("(")  # as `console.log(x)` is
    numbers_an_item = (not place or "\n" in text.before(place)) and following.startswith((". ", ") "))
    is_hour = key.isdecimal() and len(key) < 3 and ("pm" in text.vocabulary or "pm" in other.vocabulary)
    if numbers_an_item or (is_hour and {str(int(key) + 12), str(int(key) - 12)} & other.vocabulary):
        return False
    is_idiom = text.key(place - 1) == "a" and text.key(place - 2) == "thanks"
    return not is_idiom and text.written(place).lower() not in ("one", "first", "second", "half")


def _lost_in_translation(text: Terms, places: list[int], other: Terms) -> list[int]:
    """Only digits can be compared, and without the separators that each language sets in its own way."""

    counts_in_myriads = re.search("[万萬億亿만]", text.text + other.text)

    def bare(written: str) -> str:
        digits = re.sub(r"\D", "", written)
        return digits.strip("0") if counts_in_myriads else digits.lstrip("0")

    numbers = _DIGITS.findall(other.text)
    whole_parts = (re.sub(r"[.,]\d+\W*$", "", number) for number in numbers)
    found = {"", *map(bare, (*numbers, *whole_parts, *re.findall(r"\d+", other.text)))}
    return [at for at in places if text.sort(at) is Sort.LINK or bare(text.written(at)) not in found]


def _is_weighty(text: Terms, place: int) -> bool:
    key = text.keys[place]
    return not (key.isdecimal() and len(key) < 3 and int(key) <= _SMALL)


def _unit_at(text: Terms, place: int) -> str:
    if (
        place
        and text.terms[place - 1].sort is Sort.UNIT
        and not text.written(place - 1).isalpha()
        and not text.before(place)
    ):
        return text.keys[place - 1]
    return (
        text.keys[place + 1] if place + 1 < len(text.keys) and text.terms[place + 1].sort is Sort.UNIT else ""
    )
