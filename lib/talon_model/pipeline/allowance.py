"""What a request lets a model change, and what form of answer it asks for."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import tomli

from talon_model.grammar.vocabulary import Prompt

_CLAUSE_END = re.compile(r"[.;:,!?](?:\s|$)|\n|\b(?:and|but|then|while)\b")
_WORD = re.compile(r"[\w']+|[%$€£]")


@dataclass(frozen=True)
class Allowance:
    """The default is the strictest: the answer is the same text in other words, with every fact kept."""

    # What may change
    figures: bool = False  # numbers, dates and links
    names: bool = False
    claims: bool = False  # what the text says, and not only how
    cuts: bool = False  # any part may be left out
    brevity: bool = False  # sentences may go, but no condition of those that stay
    additions: bool = False  # new points may be made
    firmness: bool = False  # hedges may go
    layout: bool = False
    language: bool = False
    out_of_english: bool = False  # the language asked for is another
    dialect: bool = False
    markup: bool = False  # what is not prose: code, formulas, quotations
    links: bool = False  # new ones may be added

    # What the answer is
    new_text: bool = False  # something made from the source, and not a version of it
    report: bool = False  # it speaks to the user, and is not their text
    reply: bool = False

    # What the answer may hold, though it would otherwise be the model's own wrapper or remark
    versions: bool = False
    quotes: bool = False
    fence: bool = False
    markdown: bool = False
    tags: bool = False
    blanks: bool = False
    repeats: bool = False
    reasoning: bool = False

    @classmethod
    def named(cls, granted: str) -> "Allowance":
        """The inverse of `granted`. A name that this release does not know grants nothing."""
        return cls(**{name: True for name in granted.split() if name in cls.__dataclass_fields__})

    @property
    def granted(self) -> str:
        """The form in which it is stored, such as "cuts layout"."""
        return " ".join(name for name, is_granted in vars(self).items() if is_granted)

    def __or__(self, other: "Allowance") -> "Allowance":
        return Allowance(**{name: is_granted or vars(other)[name] for name, is_granted in vars(self).items()})


def read_allowance(words: str) -> Allowance:
    """Grants only what the user's own words plainly ask for."""
    prohibition, grants, vetoes = _patterns()
    clauses = []
    for clause in _CLAUSE_END.split(words.lower().replace("’", "'")):
        spaced = "".join(f" {word}" for word in _WORD.findall(clause))
        clauses.append(prohibition.split(spaced, maxsplit=1)[0])

    def is_granted(name: str, clause: str) -> bool:
        return bool(grants[name].search(clause)) and not (name in vetoes and vetoes[name].search(clause))

    return Allowance(**{name: any(is_granted(name, clause) for clause in clauses) for name in grants})


def allowance_of(prompt: Prompt) -> Allowance:
    """A shipped prompt states its allowance. A user's own prompt is read like any of their words."""
    stated = read_allowance(prompt.text) if prompt.allowance is None else Allowance.named(prompt.allowance)
    return stated | Allowance(report=prompt.intent == "tell", new_text=prompt.intent == "write")


@cache
def _patterns() -> tuple[re.Pattern[str], dict[str, re.Pattern[str]], dict[str, re.Pattern[str]]]:
    data = tomli.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    sets = data["sets"]

    def one_word(word: str) -> str:
        choices = (choice for part in word.split("|") for choice in sets.get(part, part).split())
        return " (?:{})(?![^ ])".format("|".join(re.escape(choice.replace("_", " ")) for choice in choices))

    def step(word: str) -> str:
        if word in ("^", "$"):
            return f"^(?:{one_word('OPENER')})*" if word == "^" else "$"
        if word == "...":
            return r"(?: \S+){0,4}"
        if word.startswith("["):
            return f"(?:{one_word(word.strip('[]'))}){{0,3}}"
        if word.startswith("!"):
            return f"(?!{one_word(word[1:])})"
        return one_word(word)

    def any_of(phrases: list[str]) -> re.Pattern[str]:
        return re.compile("|".join("".join(map(step, phrase.split())) for phrase in phrases))

    grants, vetoes = (
        {name: any_of(each) for name, each in data[part].items()} for part in ("grants", "vetoes")
    )
    return any_of(data["prohibitions"]), grants, vetoes
