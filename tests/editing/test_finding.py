import pytest

from editing.plain import document
from talon_model.pipeline.ranges import Range
from talon_model.pipeline.ranges.resolving import Outline

FAR = " and so on" * 20


def texts(marked, wanted, **fields):
    field = document(marked, **fields)
    return [field.text[span.start : span.stop] for span in Outline(field).find(wanted).spans]


def found(marked, spoken):
    return texts(marked, Range("words", words=spoken))


@pytest.mark.parametrize(
    ("text", "spoken", "expected"),
    [
        ("Well, THANKS, Bob!|", "thanks bob", "THANKS, Bob"),
        ("We saw their house.|", "there", "their"),
        ("They're late.|", "their", "They're"),
        ("A nice colour.|", "color", "colour"),
        ("Buy 2 eggs.|", "two eggs", "2 eggs"),
        ("Buy twenty-one eggs.|", "21", "twenty-one"),
        ("It costs 4,250 now.|", "four thousand two hundred and fifty", "4,250"),
        ("Due on the 3rd of May.|", "third of may", "3rd of May"),
        ("Buy 2 eggs.|", "to eggs", "2 eggs"),
        ("Ask Kathryn first.|", "catherine", "Kathryn"),
        ("Ask Geoff first.|", "jeff", "Geoff"),
        ("Ask Stephen first.|", "steven", "Stephen"),
        ("I know it.|", "no", "know"),
        ("Please write back.|", "right", "write"),
        ("My notebook is here.|", "note book", "notebook"),
        ("Send an e-mail.|", "email", "e-mail"),
        ("We recieve it.|", "receive", "recieve"),
        ("👩‍💻 At the café.|", "cafe", "café"),
        ("שלום עולם|", "עולם", "עולם"),
        ("there, and their| too", "there", "there"),
        ("The cat and the category.|", "cat", "cat"),
        ("Really?|", "?", "?"),
        ("call get_user_name now|", "get user name", "get_user_name"),
    ],
)
def test_words_are_found_by_spelling_or_sound(text, spoken, expected):
    assert found(text, spoken) == [expected]


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("We ship on Monday.|", "elephant"),
        ("We ship on Monday.|", ""),
        ("|", "ship"),
        ("Pay 12345 now.|", "12346"),
        ("The dog is big.|", "cat"),
    ],
)
def test_nothing_is_found_when_nothing_is_near(text, spoken):
    assert found(text, spoken) == []


def test_a_match_is_sure_when_its_rivals_are_out_of_sight():
    assert found(f"Cat{FAR * 6} cat is|", "cat") == ["cat"]
    assert found(f"Cat{FAR} cat is|", "cat") == ["cat", "Cat"]


def test_a_name_is_found_by_its_sound_far_from_the_caret():
    assert found(f"Ask Kathryn{FAR * 100}.|", "Catherine") == ["Kathryn"]


def test_close_matches_come_nearest_first():
    assert found("CAT, Cat and cat sat.|", "cat") == ["cat", "Cat", "CAT"]


WRAPPED = "This paragraph was wrapped by hand at about\nForty columns, and it goes on. It has a\nlast line."


@pytest.mark.parametrize(
    ("marked", "unit", "expected"),
    [
        ("One. Tw|o here. Three.", "sentence", "Two here."),
        ("One. Two here.|", "sentence", "Two here."),
        ("One. Two here. |", "sentence", "Two here."),
        ("One.| Two.", "sentence", "One."),
        ("One. |Two.", "sentence", "Two."),
        ("Go. Ask Dr. Lee at 5 p.m. to|day. Bye.", "sentence", "Ask Dr. Lee at 5 p.m. today."),
        ('He said "Go." Then| left.', "sentence", "Then left."),
        ("their late. we| is too. ok", "sentence", "we is too."),
        ("今日は晴れ。明日|は雨。", "sentence", "明日は雨。"),
        ("Title\nThe bo|dy is here.", "sentence", "The body is here."),
        (WRAPPED.replace("columns", "col|umns"), "sentence", WRAPPED.partition(" It")[0]),
        ("a\r\n  b| c \r\nd", "line", "b c"),
        ("a\nb|", "line", "b"),
        ("a\n|", "line", ""),
        ("|", "paragraph", ""),
        ("a\n\n|\n\nb", "paragraph", ""),
        (f"Before.\n\n{WRAPPED}|\n\nAfter.", "paragraph", WRAPPED),
        (f"One{FAR}.\nTw|o{FAR}.\nThree.", "paragraph", f"Two{FAR}."),
        (
            "Hi Bob,\nWe ship the order on Monday, as agreed.|",
            "paragraph",
            "We ship the order on Monday, as agreed.",
        ),
        ("- the first item of a list that is long\n- the sec|ond", "paragraph", "- the second"),
    ],
)
def test_the_unit_around_the_caret(marked, unit, expected):
    assert "".join(texts(marked, Range(unit, "this"))) == expected


def test_each_block_of_a_rich_field_is_a_paragraph():
    assert texts(f"|{WRAPPED}", Range("paragraph", "this"), rich=True) == [WRAPPED.partition("\n")[0]]
