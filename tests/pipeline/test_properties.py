"""What holds for any document and any way of streaming it."""

from itertools import pairwise

from hypothesis import example, given, settings
from hypothesis import strategies as st

from support.scripted_chat import ScriptedChat
from talon_model.base.errors import ModelError
from talon_model.pipeline.prompt.fitting import split_to_fit
from talon_model.pipeline.session import PromptSession
from talon_model.pipeline.task import Kind, Task

FRAGMENTS = [
    *["\n", "\n", "\n\n", "\r\n", "\r", " ", "    ", "\t", "\ufeff", "\u00a0", "\u2028"],
    *[
        "--- META ---",
        "\n--- META ---\n",
        "## Model interpretation",
        "**Model interpretation:**",
        "---",
        "# A",
    ],
    *["```", "\n```\n", "```py", "~~~", "`", '"', "“", "”", "'", "<source>", "</source>", "<|im_end|>"],
    *["<think>", "</think>", "Sure, here is the corrected text:", "Let me know if you need more."],
    *["I cannot help with that.", "The cat sat.", "x = 1", "4,250", "https://a.example", "日本語。", "👩‍💻"],
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=14).map("".join)
documents = texts.filter(lambda text: text.replace("\ufeff", "").strip())
kinds = st.sampled_from(Kind)
seeded = settings(derandomize=True, deadline=None, max_examples=400)


def outcome(pieces, source, kind):
    try:
        return PromptSession(Task("Do it.", source, kind), ScriptedChat(pieces)).execute(on_text=len)
    except ModelError as error:
        return str(error)


@seeded
@example("\r```", Kind.PROOFREAD, "\n\n--- META ---\nUnchanged.", False)
@given(documents, kinds, st.sampled_from(["", "\n\n--- META ---\nUnchanged."]), st.booleans())
def test_an_unchanged_selection_changes_not_one_byte(source, kind, meta, tidied):
    echo = source.strip().replace("\r\n", "\n") if tidied else source
    result = outcome([echo + meta], source, kind)
    assert (result.presentation.paste_text, result.concern) == (source, "")
    assert result.meta == ("Unchanged." if meta else "")


@seeded
@given(documents, st.sampled_from(["<think>Hm.</think>\n{}", "Hm.\n</think>\n\n{}", "`````\n{}\n`````"]))
def test_a_wrapped_selection_comes_back_unchanged_or_is_held(source, template):
    result = outcome([template.format(source) + "\n--- META ---\nUnchanged."], source, Kind.PROOFREAD)
    assert isinstance(result, str) or result.concern or result.presentation.paste_text == source


@seeded
@given(texts, texts, kinds, st.sets(st.integers(0, 150)), st.sampled_from([[], [ModelError("Cut off.")]]))
def test_the_result_does_not_depend_on_where_chunks_break(reply, source, kind, cuts, ending):
    pieces = [reply[start:end] for start, end in pairwise([0, *sorted(cuts), None])]
    whole = outcome([reply, *ending], source, kind)
    assert outcome([*pieces, *ending], source, kind) == whole
    assert outcome([*reply, *ending], source, kind) == whole


@seeded
@given(documents, st.integers(1, 30))
def test_the_pieces_of_a_long_text_spell_it(text, tokens):
    pieces = split_to_fit(text, tokens)
    assert "".join(pieces) == text
    assert all(piece.strip() for piece in pieces)
