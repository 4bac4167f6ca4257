from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.asking import route
from support.system import ROOT
from talon_model.ask.conversation import Event
from talon_model.ask.routing import NeedsLiveData, Routed, refuse_invention, refuse_live_data_signal
from talon_model.grammar.grammar import Grammar
from talon_model.grammar.vocabulary import built_in_vocabulary

LIVE = """\
what's the weather
will it rain in Leeds
how cold is it in Oslo
do I need an umbrella
is there a storm coming
how is the traffic on the way to work
are there any accidents on the highway
how much is $5 in euros
how many canadian dollars do I get for 5 us dollars
what is the yen worth
what's in the news
what happened in the world today
who won the game last night
what's the score of the Lakers game
what is the price of bitcoin
how is the stock market doing
is flight BA 117 on time"""

GENERAL = """\
capital of France
what causes weather
what is weather forecasting
what is the weather on Mars
how do you spell weather
what does forecast mean
translate "will it rain today" into German
what temperature does water boil at
is it cool to wear socks with sandals
how do exchange rates work
what is an exchange rate
is the euro older than the dollar
how many pounds are in a kilo
how many cents are in a dollar
who invented the traffic light
how do I reduce network traffic
who won the 1966 world cup
did Napoleon win
what is a good credit score
what are the notes in C major
how do I organize my notes
how do I clear the history in Chrome
remember the Alamo
please tell me a joke"""

NOTES = """\
what did I write about the lease
what did I write about the weather
what did I write about the meaning of life
what do my meeting notes say about hiring
what did I say about the boiler
search my notes for the dentist
when is my dentist appointment
what is our wifi password"""


@pytest.mark.parametrize("question", LIVE.splitlines())
def test_live_data_is_declined_with_the_way_to_get_it(question):
    routed = route(question)
    assert routed.route == "unsupported"
    assert "`use web`" in routed.answer


def test_a_follow_up_to_a_declined_question_is_declined():
    events = [Event("asked", "will it rain tomorrow"), Event("answered", "I have no live source.")]
    assert route("what about Sunday", events).route == "unsupported"


@pytest.mark.parametrize("question", [*GENERAL.splitlines(), "", "?", "why " * 5000], ids=lambda q: q[:50])
def test_general_questions_go_to_the_model(question):
    assert route(question) == Routed("general")


@pytest.mark.parametrize("question", NOTES.splitlines())
def test_the_users_own_affairs_go_to_the_notes(question):
    assert route(question) == Routed("notes")


@pytest.mark.parametrize(
    ("question", "phrase", "only_shows"),
    [
        ("open the last interpretation in the browser", "model meta to browser", True),
        ("Can you show me the last answer again?", "model response to window", True),
        ("what was the last interpretation", "model last meta", True),
        ("what did you change", "model show changes", True),
        ("show me the coding patterns", "model coding patterns", True),
        ("open my history in the browser", "model history to browser", True),
        ("show me the context", "model context to window", True),
        ("clear the context", "model clear context", False),
        ("erase my history", "model forget history", False),
        ("copy the last answer", "model response to clip", False),
        ("paste it here", "model response to this", False),
        ("read that aloud", "model response to speech", False),
        ("undo that", "model undo", False),
        ("fix grammar", "model fix grammar", False),
    ],
)
def test_a_request_becomes_a_phrase_of_the_grammar(question, phrase, only_shows):
    assert route(question) == Routed("command", phrase=phrase, only_shows=only_shows)
    assert built_in_vocabulary().grammar.match(phrase).heard == phrase


def test_a_phrase_uses_the_words_in_force():
    grammar = Grammar({**built_in_vocabulary().lists, "model": {"robot": "model"}})
    assert route("open the interpretation in the browser", grammar=grammar).phrase == "robot meta to browser"


WORDS = """what is the time date day in ago from now a and half 0 31 99999999999 1/3 1/0 ٣ ² february
    days hours
    months next friday until tokyo utc+3 , list item number last of about before that you say first point"""
EVENTS = [Event("asked", "is x in the list"), Event("listed", "a\nb"), Event("answered", "12")]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.text() | st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join))
def test_any_words_get_a_route_that_can_be_followed(question):
    routed = route(question, EVENTS)
    assert bool(routed.phrase) == (routed.route == "command")
    assert routed.route == "context" or bool(routed.answer) == (
        routed.route in ("time", "math", "unsupported")
    )


def test_questions_never_learnt_from_are_declined_when_they_are_live():
    rows = [
        line.split("\t") for line in (ROOT / "tests/cases/questions-kept-aside.tsv").read_text().splitlines()
    ]
    declined = Counter(kind for question, kind in rows if route(question).route == "unsupported")
    asked = Counter(kind for _, kind in rows)
    assert declined["live"] >= 0.9 * asked["live"]
    # The limit by wording alone, as docs/asking.md states it. The embedding model declines none of them.
    assert declined["timeless"] <= 0.06 * asked["timeless"]


@pytest.mark.parametrize("answer", ["NEED LIVE DATA", "**Need live data.**", "Sorry: NEEDS_LIVE_DATA"])
def test_the_model_can_decline(answer):
    with pytest.raises(NeedsLiveData):
        refuse_live_data_signal(answer)


def test_an_answer_may_speak_of_live_data():
    assert refuse_live_data_signal("Need live data? Dashboards need live data to be useful.") is None


def test_a_small_models_invented_answer_is_declined_after_all():
    with pytest.raises(NeedsLiveData):
        refuse_invention("what is inflation running at", "Inflation is currently running at 3%.", None)
    assert refuse_invention("what is an idiom for a downpour", "It is raining cats and dogs.", None) is None
