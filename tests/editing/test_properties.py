"""Any action on any range of any text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from editing.plain import document, read_range
from talon_model.base.errors import UserError
from talon_model.editing.changes import changes_for, place
from talon_model.editing.reading import read_edit
from talon_model.language.text import words_of
from talon_model.pipeline.changes.change import applied, inverse
from talon_model.pipeline.ranges.resolving import Outline

WORDS = ["cat", "Cat", "dog", "the", "I", "3:30", "don't", "café", "👩‍💻", "(fox)", '"hen"', "日本"]
GAPS = [" ", " ", " ", ", ", ". ", "? ", ".\n\n", "\n", "\r\n", "\n- ", "\n\n# ", "  "]
UNITS = ["word", "sentence", "line", "paragraph", "section", "character"]
PLACES = ["this", "the next", "the previous", "the first", "the last", "the second", "every"]
RANGES = [f"{where} {unit}" for where in PLACES for unit in UNITS] + [
    *(
        "that",
        "cat",
        "every cat",
        "the second dog",
        "from cat to dog",
        "everything",
        "the comma",
        "every comma",
    ),
    *("the last two words", "the first word of the last sentence", "the sentence that starts with cat"),
    *("the paragraph about dog", "the rest of the line", "everything after dog"),
]
KEEP_WORDS = [
    *("uppercase {}", "capitalise {}", "put quotes around {}", "make {} bold", "put a comma after {}"),
    *("new paragraph before {}", "move {} up", "move {} to the end", "move {} before dog", "swap {} and dog"),
    *("join {}", "remove the brackets around {}"),
]
CHANGE_WORDS = [
    "delete {}",
    "replace {} with owl",
    "insert owl before {}",
    "insert owl after {}",
    "duplicate {}",
]
seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)


@st.composite
def outlines(draw):
    pieces = draw(st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)), max_size=14))
    parts = [part for piece in pieces for part in piece]
    start, end = sorted(draw(st.lists(st.integers(0, len(parts)), min_size=2, max_size=2)))
    selected = "".join(parts[start:end]) + "|" if start < end else ""
    return Outline(document("".join(parts[:start]) + "|" + selected + "".join(parts[end:])))


def changes_of(phrase, outline):
    edit = read_edit(phrase)
    choices, _ = place(edit, outline, {}) if edit else ([], "")
    try:
        return [(choice, changes_for(choice, outline)) for choice in choices]
    except UserError:
        return []


def letters(text):
    return sorted("".join(words_of(text)))


@seeded
@given(outlines(), st.sampled_from(RANGES))
def test_a_range_lies_in_the_text(outline, words):
    for span in outline.find(read_range(words)).spans:
        assert 0 <= span.start < span.stop <= len(outline.text)


@seeded
@given(outlines(), st.sampled_from(KEEP_WORDS + CHANGE_WORDS), st.sampled_from(RANGES))
def test_every_edit_can_be_undone_and_only_some_change_words(outline, action, words):
    for _, changes in changes_of(action.format(words), outline):
        edited = applied(outline.text, changes)
        assert applied(edited, inverse(changes)) == outline.text
        assert action in CHANGE_WORDS or letters(edited) == letters(outline.text)


@seeded
@given(outlines(), st.sampled_from(RANGES))
def test_a_deletion_takes_its_own_words_and_no_others(outline, words):
    for choice, changes in changes_of(f"delete {words}", outline):
        taken = " ".join(outline.text[span.start : span.stop] for span in choice.spans)
        assert letters(f"{applied(outline.text, changes)} {taken}") == letters(outline.text)


@pytest.mark.parametrize(
    "phrase",
    ["delete " + "the a of " * 45, "change " + "to " * 140, "x " * 5000, "", "?", "cut the zeroth line"],
)
def test_a_strange_phrase_changes_nothing(phrase):
    assert changes_of(phrase, Outline(document("One cat."))) == []
