"""How an edit is planned, taken, refused and undone, on a field in memory."""

import random

import pytest

from support.editors import Author
from talon_model.base.errors import HostError
from talon_model.engine.run.target import Loss, Unfinished
from talon_model.hosts.shared.text_field import Offsets
from talon_model.hosts.shared.transaction import Documents
from transaction.memory import Memory, MemoryStage

WORDS = [
    "teh",
    "the",
    "a",
    "café",
    "cafe\u0301",
    "שלום",
    "مرحباً",
    "नमस्ते",
    "𝒳y",
    "👩‍👩‍👧",
    "👍🏽",
    "it's",
    "两个",
]
RICH = {"spans": "formatted", "has_undo": True}


@pytest.fixture
def start(rig):
    def start(html, **traits):
        stage = MemoryStage(**traits)
        stage.open([html])
        return Author(rig.engine, stage.carry_out), stage.field

    return start


def test_a_plain_field_takes_any_number_of_corrections_in_one_paste_and_keeps_the_caret(start):
    author, field = start("teh cat adn teh dog " * 40)
    field.selected = 5, 5
    author.rewrite("the cat and the dog " * 40, "field")
    assert (str(field), field.strokes, field.selected) == ("the cat and the dog " * 40, ["paste"], (5, 5))


@pytest.mark.parametrize(
    ("before", "answer", "after"),
    [
        ("in <a>this documen</a>.", "in this document.", "in <a>this document</a>."),
        ("so <b>teh budget</b> is", "so The budget is", "so <b>The budget</b> is"),
        ("it <b>is</b> go", "it was running", "it <b>was</b> running"),
        (
            "teh x<sup>n</sup> is <font>realy</font> so",
            "the xn is really so",
            "the x<sup>n</sup> is <font>really</font> so",
        ),
        ("teh \ufffc <b>cta</b>", "the cat", "the \ufffc <b>cat</b>"),
    ],
)
@pytest.mark.parametrize("spans", ["formatted", "nothing"])
def test_formatting_stays_with_its_words_through_undo(start, before, answer, after, spans):
    author, field = start(before, spans=spans)
    author.rewrite(answer, "field")
    assert str(field) == after
    assert (author.undo(), str(field)) == ("Restored the original.", before)


def test_a_copy_that_lacks_some_of_its_words_is_not_pasted(start):
    author, field = start("Hello <b>wrold</b> again", **RICH)
    field.copy_html = lambda: "<b>wrold</b> a"
    author.rewrite("Hello world again", "field")
    assert str(field) == "Hello <b>world</b> again"


def test_nothing_is_copied_from_the_document_unless_formatting_needs_it(start):
    author, _ = start("We recieved teh parcel from <b>Sam</b>.", **RICH)
    author.rewrite("We received the parcel from Sam.", "field")
    assert not any(effect.get("command") for effect in author.effects)


@pytest.mark.parametrize("spans", ["plain", "formatted", "nothing"])
def test_any_rewrite_is_made_undone_and_made_again(start, spans):
    chance = random.Random(spans)
    for _ in range(60):
        before, after = (" ".join(["So", *chance.choices(WORDS, k=chance.randint(1, 9))]) for _ in "ab")
        author, field = start(before, spans=spans, lag=chance.randint(0, 2))
        author.rewrite(after + " end", "field")
        for wanted, phrase in (after + " end", author.undo), (before, author.redo):
            assert str(field) == wanted
            phrase()


def test_a_write_that_is_ignored_is_pasted_and_a_paste_that_is_ignored_is_typed(start):
    author, field = start("teh end", writes_itself=True, ignores={"write", "paste"})
    author.rewrite("the end", "field")
    assert (str(field), field.strokes) == ("the end", ["write", "paste", "type"])


def test_long_text_is_never_typed(start):
    author, field = start("Hi.", ignores={"paste"})
    with pytest.raises(HostError, match="did not take"):
        author.dictate("many words " * 10)
    assert (str(field), field.strokes, author.engine.undo.last) == ("Hi.", ["paste"], None)


@pytest.mark.parametrize("has_undo", [True, False])
def test_a_failure_halfway_leaves_the_text_and_the_selection_as_they_were(start, has_undo):
    author, field = start("teh one, adn two", spans="nothing", has_undo=has_undo, ignores={2, 3})
    field.selected = 4, 7
    with pytest.raises(HostError, match="did not take") as failure:
        author.rewrite("the one, and two", "field")
    assert not isinstance(failure.value, Unfinished)
    assert (str(field), field.selected, author.engine.undo.last) == ("teh one, adn two", (4, 7), None)


def test_a_field_that_takes_only_part_is_put_back(start):
    author, field = start("hi you", limit=8)
    with pytest.raises(HostError, match="only part"):
        author.rewrite("good morning you", "field")
    assert str(field) == "hi you"


def test_a_program_is_waited_for_while_it_makes_progress(start):
    author, field = start("Hi.")
    field.selected, letters = (3, 3), iter(words := " one two three four five six")
    asked = iter(range(10_000))
    field.paste = lambda text, html: setattr(field, "_answer", trickle)

    def trickle():
        if next(asked) % 40 == 0:  # which is over a second
            field.cells += [(letter, "") for letter in next(letters, "")]

    author.dictate(words)
    assert str(field) == "Hi." + words


def test_what_cannot_be_kept_is_held_and_the_programs_own_undo_brings_it_back(start):
    author, field = start(page := "See x<sup>2</sup> in <font>red</font> now.", **RICH)
    with pytest.raises(Loss, match="superscript of '2', the colour of 'red'"):
        author.rewrite("Look.", "field")
    assert field.strokes == []
    author.rewrite("Look.", "field", accepts_loss=True)
    assert (author.undo(), str(field)) == ("Restored the original.", page)


def test_the_original_is_said_to_be_restored_only_if_it_is(start):
    author, field = start("See <a>this</a> now.", spans="nothing")
    author.rewrite("See now.", "field", accepts_loss=True)
    assert author.undo() == "Restored the words, but not all their formatting: link."
    assert str(field) == "See this now."


def test_letters_that_replace_our_selection_go_to_the_users_own_caret(start):
    author, field = start("Hi, we <b>recieved</b> it.", **RICH)
    field.selected, field.copy_html = (2, 2), lambda: field.user_types("ya") or field.check()
    with pytest.raises(HostError, match="You typed"):
        author.rewrite("Hi, we received it.", "field")
    assert str(field) == "Hiya, we <b>recieved</b> it."


def test_a_key_that_replaces_part_of_a_growing_selection_doubles_nothing(start):
    author, field = start("Dear Al, we sent teh parcel adn the box.", has_undo=True)
    select = field.select

    def select_half(first, last):
        field.select = select
        select(first, (first + last) // 2)
        field.user_types("789")

    field.select = select_half
    with pytest.raises(HostError):
        author.rewrite("Dear Al, we sent the parcel and the box.")

    assert str(field).replace("789", "") == "Dear Al, we sent teh parcel adn the box."
    assert "789" in str(field)


def test_the_user_is_told_where_letters_have_landed(start):
    author, field = start("Hi, we recieved it.")
    paste = field.paste
    field.paste = lambda *pasted: paste(*pasted) or field.user_types("ya")
    author.rewrite("Hi, we received it.", "field")
    assert (str(field), author.notices) == (
        "Hi, we receivedya it.",
        ["What you typed is after 'Hi, we received'."],
    )
    field.paste, field.has_new_keys = paste, False
    author.undo()
    assert str(field) == "Hi, we recievedya it."


def test_an_undo_that_is_interrupted_is_finished_by_saying_it_again(rig):
    stage = MemoryStage(spans="nothing")
    author = Author(rig.engine, stage.carry_out)
    for moment in range(0, 60, 3):
        stage.open(["teh one, adn two, seperate three"])
        author.rewrite("the one, and two, separate three", "field")
        stage.arm("window", moment)
        try:
            author.undo()
        except HostError:
            stage.calm()
            author.undo()
        stage.calm()
        assert str(stage.field) == "teh one, adn two, seperate three"


def test_a_correction_is_merged_into_a_paragraph_that_has_changed(start):
    author, field = start("We recieved teh parcel on Monday adn it was fine.")

    def rewrite_a_part():
        field.cells = Memory("We recieved a big parcel on Friday adn it was fine.").cells

    author.rewrite(
        "We received the parcel on Monday and it was fine.", meanwhile=rewrite_a_part, confirmed=True
    )
    assert str(field) == "We received a big parcel on Friday and it was fine."
    assert author.notices == ["A word that you have changed since was left as you have it."]


@pytest.mark.parametrize(
    ("traits", "new", "reason"),
    [({"editable": False}, "b", "cannot be edited"), ({"multiline": False}, "b\nc", "one line")],
)
def test_what_a_field_cannot_take_is_refused_before_any_step(start, traits, new, reason):
    author, field = start("a z", **traits)
    with pytest.raises(HostError, match=reason):
        author.change(("a", new), ("z", "y"))
    assert field.strokes == []


def test_a_password_is_never_read():
    assert Documents().read(Memory("hunter2", secret=True))["text"] == ""


def test_native_offsets_count_utf16_units_and_both_line_end_characters():
    offsets = Offsets("a😀\r\n\r\nb\rc")
    native = [0, 1, 3, 5, 7, 8, 9, 10]
    assert offsets.text == "a😀\n\nb\nc"
    assert [offsets.to_native(at) for at in range(8)] == native
    assert [offsets.from_native(at) for at in native] == list(range(8))
