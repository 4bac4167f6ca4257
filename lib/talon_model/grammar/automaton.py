"""The grammar word by word, and the phrases in it that are nearest to words that matched nothing."""

from collections.abc import Iterable, Mapping

from rapidfuzz.distance import Indel

from talon_model.grammar.grammar import Grammar, tokenize
from talon_model.grammar.rules import RuleStep

# Each member is a step and those of its words that are still to be said.
State = frozenset[tuple[RuleStep, tuple[str, ...]]]


class Automaton:
    """Deterministic, and built as it is walked. Words are lower case, and a command has its prefix.

    It accepts a little more than `Grammar.match`, which also applies the rules of precedence.
    """

    def __init__(self, grammar: Grammar, tags: frozenset[str] = frozenset()) -> None:
        self._grammar = grammar
        self._edges: dict[State, dict[str, State]] = {}
        first = [step for rule in grammar.live_rules(tags) for step in rule.first]
        self.start: State = frozenset({(RuleStep("word", "", (), first), ())})

    def next_words(self, state: State) -> Mapping[str, State]:
        if state not in self._edges:
            unfinished = [(step, words) for step, words in state if words]
            begun = [(step, words) for step in self._next_steps(state) for words in self._forms(step)]
            targets: dict[str, set[tuple[RuleStep, tuple[str, ...]]]] = {}
            for step, words in unfinished + begun:
                targets.setdefault(words[0], set()).add((step, words[1:]))
            self._edges[state] = {word: frozenset(targets[word]) for word in sorted(targets)}
        return self._edges[state]

    def accepts(self, state: State) -> bool:
        return any(step.ends_rule and not words for step, words in state)

    def takes_dictation(self, state: State) -> bool:
        """Whether any words at all may follow, to the end of the utterance."""
        return any(step.kind == "dictation" for step in self._next_steps(state))

    def walk(self, words: Iterable[str]) -> State | None:
        state = self.start
        for word in words:
            if word not in self.next_words(state):
                return None
            state = self.next_words(state)[word]
        return state

    @staticmethod
    def _next_steps(state: State) -> set[RuleStep]:
        return {following for step, words in state if not words for following in step.following}

    def _forms(self, step: RuleStep) -> list[tuple[str, ...]]:
        if step.kind == "list":
            return [tuple(spoken.lower().split()) for spoken in self._grammar.lists[step.name]]
        return [(step.name,)] if step.kind == "word" else []


_MOST_OFFERED = 3
_BEAM = 12
_LONGEST_PHRASE = 12
_LEFT_OUT = 0.8  # the cost of a word that the user left out
_STRAY = 0.8  # and of one too many
_MISSPELT = 0.55  # the most that a word may cost and still be taken for another
NEAR, TYPO = 1.0, 0.36  # the most that a phrase may cost: one such slip; a letter or two

_Guess = tuple[float, tuple[str, ...]]  # its cost and its words


def near_phrases(grammar: Grammar, words: str, tags: frozenset[str], limit: float = NEAR) -> list[str]:
    """A beam search through the grammar for the cheapest repairs that cost no more than `limit`."""
    automaton = Automaton(grammar, tags)
    said = [token.key for token in tokenize(words)]
    prefix = tuple(grammar.prefix.lower().split())
    if not {*said} - {*prefix} or len(said) > _LONGEST_PHRASE:
        return []
    beam: dict[_Guess, State] = {(0.0, ()): automaton.start}
    beam[0.0, prefix] = automaton.walk(prefix) or automaton.start
    for word in said:
        beam |= _with_one_left_out(automaton, beam, limit)
        guesses = {(cost + _STRAY, phrase): state for (cost, phrase), state in beam.items()}
        guesses |= {
            (cost + slip, (*phrase, meant)): after
            for (cost, phrase), state in beam.items()
            for meant, after in automaton.next_words(state).items()
            if (slip := 2 * Indel.normalized_distance(word, meant)) <= _MISSPELT
        }
        beam = {guess: guesses[guess] for guess in sorted(guesses)[:_BEAM] if guess[0] <= limit}
    beam |= _with_one_left_out(automaton, beam, limit)
    phrases = dict.fromkeys(" ".join(guess[1]) for guess in sorted(beam) if automaton.accepts(beam[guess]))
    return [phrase for phrase in phrases if grammar.match(phrase, tags)][:_MOST_OFFERED]


def _with_one_left_out(automaton: Automaton, beam: dict[_Guess, State], limit: float) -> dict[_Guess, State]:
    return {
        (cost + _LEFT_OUT, (*phrase, word)): after
        for (cost, phrase), state in beam.items()
        if cost + _LEFT_OUT <= limit
        for word, after in automaton.next_words(state).items()
    }
