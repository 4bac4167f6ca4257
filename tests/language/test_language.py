import pytest

from talon_model.language.lexicon import are_forms, frequency, is_english, language_of, sound_alikes
from talon_model.language.sounds import sound_of, sound_of_phrase, sound_the_same
from talon_model.language.text import sentence_spans, sentences
from talon_model.language.words import class_of, without_courtesies


@pytest.mark.parametrize(
    "marked",
    [
        "Ask Dr. Lee. |She left at 5 p.m. today. |Really? |Yes!",
        "Bring fruit, e.g. Apples. |J. K. Rowling came. |So did I. |It cost 3.50 in all.",
        "Pens, ink, etc. are here. |Pens, ink, etc. |They are here.",
        '"Is it?" she asked. |"It is." |He left.',
        "Wir kommen am 3. Mai mit z. B. Kuchen. |Gut.",
        "今天下雨。|我们明天再去。",
        "यह ठीक है। |हम कल आएंगे।",
        "Agenda\n|1. Budget\n|2. Staff\n\n|Dear Sam,\n|thanks.",
        "This line was broken by some program near\nthe fiftieth column, and goes on to speak of\nLondon.",
    ],
)
def test_sentences(marked):
    assert sentences(marked.replace("|", "")) == [each.strip() for each in marked.split("|")]


def test_spans_leave_out_the_space_around_a_sentence():
    assert sentence_spans("  One.  Two\r\n") == [(2, 6), (8, 11)]
    assert sentence_spans(" \n") == []


@pytest.mark.parametrize(
    "pair", ["write right", "their there", "Kathryn Catherine", "one won", "principal principle", "hour our"]
)
def test_words_that_sound_alike_share_a_key(pair):
    assert len({sound_of(word) for word in pair.split()}) == 1
    assert sound_the_same(*pair.split())


@pytest.mark.parametrize(
    "pair", ["Katherine Catherine", "two to", "colour color", "summarise summarize", "Anne Ann", "Jon John"]
)
def test_variant_spellings_sound_the_same(pair):
    assert sound_the_same(*pair.split())


@pytest.mark.parametrize("pair", ["Jane June", "Jane Jan", "bit bat", "god good", "plan plane", "100 1000"])
def test_other_vowels_do_not_sound_the_same(pair):
    assert not sound_the_same(*pair.split())


@pytest.mark.parametrize("pair", ["Tuesday Thursday", "fifteen fifty", "form from", "three tree"])
def test_other_words_do_not(pair):
    assert len({sound_of(word) for word in pair.split()}) == 2


def test_a_phrase_sounds_the_same_however_it_is_divided():
    assert sound_of_phrase("proof read 21") == sound_of_phrase("Proofread twenty-one.")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("We fly to Los Angeles.", "en"),
        ("Los Angeles", "en"),
        ("um, er, the café", "en"),
        ("teh recieve", "en"),
        ("", "en"),
        ("das ist gut, er kommt um acht", "de"),
        ("er kommt um acht", "de"),
        ("Nos vemos mañana en la estación.", "es"),
        ("Je vous envoie le dossier demain.", "fr"),
        ("Eu tenho um carro e uma casa.", "other"),
        ("Ik heb er geen zin in.", "other"),
        ("我们明天再去。", "other"),
    ],
)
def test_language(text, language):
    assert language_of(text) == language


def test_the_expected_language_settles_an_unclear_phrase():
    assert language_of("Kuchen", ["de", "en"]) == "de"
    assert language_of("Bring the cake.", ["de"]) == "en"


def test_the_lexicon():
    assert is_english("receive") and not is_english("recieve")
    assert frequency("the") > frequency("lexicon") > 0
    assert are_forms("went", "going") and not are_forms("went", "want")
    assert "right" in sound_alikes("write")


def test_classes_and_courtesies():
    assert [*map(class_of, ["The", "twenty", "Sam,", "cake"])] == ["determiner", "number", "name", ""]
    assert without_courtesies("Could you shorten it, please?") == "shorten it"


def test_a_bracket_may_open_a_sentence_but_not_after_a_shortened_word():
    assert sentences('She said "go home now." (It was late.) Fine.') == [
        'She said "go home now."',
        "(It was late.)",
        "Fine.",
    ]
    assert len(sentences("We met at 5 p.m. (Paris time) and left.")) == 1
