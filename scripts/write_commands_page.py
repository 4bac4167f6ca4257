"""Writes docs/commands.md from the grammar. A test checks that the page is current."""

from pathlib import Path

from talon_model.grammar.vocabulary import built_in_vocabulary
from talon_model.views.guide import command_tables, word_tables

PAGE = Path(__file__).resolve().parents[1] / "docs/commands.md"

_INTRODUCTION = """\
# Commands

<!-- Written by scripts/write_commands_page.py from GPT/ and lists/. -->

This is every phrase, for looking things up. You need few of them, since [everyday words](everyday-words.md)
work too. `model help` has the same list with a search, examples and your own words.

`model [and] <prompt> [<source>]` stands for phrases such as `model explain clip`. A part in `[…]` is
optional, `(a | b)` is a choice, and `<text>` is any words. [Recipes](recipes.md) explains prompts, sources,
axes and destinations, whose words [follow the phrases](#prompt-words).
"""


def page() -> str:
    vocabulary = built_in_vocabulary()
    grammar = vocabulary.grammar
    lines = [_INTRODUCTION]
    for table in (*command_tables(grammar, grammar.book.rules.values()), *word_tables(vocabulary)):
        rows = [(say.replace("|", r"\|"), does.replace("<", r"\<")) for say, does in table.rows]
        lines += [f"## {table.title}\n", "| say | meaning |", "|---|---|"]
        lines += [*(f"| `{say}` | {does} |" for say, does in rows), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
