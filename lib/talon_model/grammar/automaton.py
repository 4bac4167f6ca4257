"""The grammar word by word, for the recogniser and for shell completion."""

from collections.abc import Iterable, Mapping

from talon_model.grammar.grammar import Grammar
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
