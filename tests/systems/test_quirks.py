"""Real commands in every misbehaving field, under Talon and in the desktop host."""

import pytest

from support.field_quirks import QUIRKS
from support.talon_stand_in.accessibility import Part
from support.talon_stand_in.desktop import RichWindow

HOSTS, SYSTEMS = ("talon", "desktop"), ("mac", "windows")
EVERY_QUIRK = pytest.mark.parametrize(
    ("user", "quirk"),
    [
        pytest.param((host, quirk.system), name, id=f"{host}: {name}")
        for host in HOSTS
        for name, quirk in QUIRKS.items()
    ],
    indirect=["user"],
)
EVERYWHERE = pytest.mark.parametrize(
    "user", [(host, system) for host in HOSTS for system in SYSTEMS], indirect=True, ids=" ".join
)
ON_MAC = pytest.mark.parametrize("user", [(host, "mac") for host in HOSTS], indirect=True, ids=" ".join)
LETTER = "Hi 🙂 <b>Ada</b>,<br>One more line.<br>Thanks for teh notes<i> you</i> sent."


def do(user, words):
    result = user.say(words)
    assert result["status"] == "done", result["message"]


def document(user):
    return user.effect("document", reach="all")["document"]


@EVERY_QUIRK
def test_a_letter_is_edited_and_an_empty_field_written_in(user, quirk):
    user.screen.clipboard = {"text": "OLD"}
    window = user.screen.open_quirky(quirk, LETTER.replace("teh", "«teh»"))
    user.server.script("the")
    do(user, "fix grammar")
    assert window.html == LETTER.replace("teh", "the")
    do(user, "replace more with last")
    assert window.html == LETTER.replace("teh", "the").replace("more", "last")
    do(user, "undo")
    do(user, "undo")
    assert window.html == LETTER

    window = user.screen.open_quirky(quirk, "«»")
    user.server.script("Hello there.")
    do(user, "please write a greeting")
    assert window.text == "Hello there." and "Ask anything" not in str(user.server.requests)
    do(user, "undo")
    assert (window.text, user.screen.clipboard) == ("", {"text": "OLD"})


@EVERY_QUIRK
def test_what_is_offered_as_a_document_is_the_true_text_and_caret(user, quirk):
    long = "A line of some words.<br>" * 500
    texts = [
        "«»",
        "«»One line",
        "One<br>«»",
        "One«»<br>Two",
        "One<br>Two «words»<br>End",
        f"{long}«»",
        f"«»{long}",
    ]
    for marked in texts:
        window = user.screen.open_quirky(quirk, marked)
        if found := document(user):
            assert (found["text"], [found["start"], found["end"]]) == (window.text, window.span), marked
    window = user.screen.open_quirky(quirk, "One line«»")
    # A field whose offsets nothing confirms is left to keys, however short it is.
    assert (document(user) is None) == (window.role == "web area" or not window.tells_words)


@pytest.mark.parametrize("user", [(host, "windows") for host in HOSTS], indirect=True, ids=" ".join)
def test_words_own_bullets_leave_it_to_keys_and_typed_ones_do_not(user):
    window = user.screen.open_quirky("paragraphs end in a lone CR", "Bring:<br>• eggs<br>• milk«»")
    assert document(user)["text"] == window.text
    window.has_bullets = True
    assert document(user) is None


@ON_MAC
def test_a_text_past_the_cut_can_change_its_length(user):
    window = user.screen.open_quirky("the value is cut short", f"«teh»{' word' * 2100}")
    user.server.script("these")
    do(user, "fix grammar")
    assert window.text == f"these{' word' * 2100}"


@ON_MAC
def test_a_code_editor_is_never_told_that_a_screen_reader_is_running(user):
    window = user.screen.open(RichWindow, "Code")
    window.show("«teh»")
    assert document(user) is None and not window.app.element.AXManualAccessibility


@EVERYWHERE
def test_an_editors_terminal_is_known_by_its_class(user):
    window = user.screen.open(RichWindow, "Code", role="line")
    window.field_name = "xterm-helper-textarea"
    assert "would run" in user.effect("paste", text="cd /tmp\nls", how="replace")["error"]
    assert window.keys == []


@EVERYWHERE
def test_the_page_is_read_without_its_menus_or_passwords(user):
    def part(mac, windows, *children, **more):
        role, _, subrole = mac.partition(" ")
        control, _, aria = windows.partition(" ")
        return Part(
            AXRole=role, AXSubrole=subrole, control_type=control, aria_role=aria, children=children, **more
        )

    def text(words):
        return part("AXStaticText", "Text", AXValue=words, name=words)

    password = part("AXTextField AXSecureTextField", "Edit", text("hunter2"), is_password=True)
    message = part("AXGroup", "Group", text("Bring "), part("AXLink", "Hyperlink", text("slides")), text("?"))
    menu = part("AXGroup AXLandmarkNavigation", "Group navigation", text("Inbox"))
    main = part("AXGroup AXLandmarkMain", "Group main", menu, message, password)
    window = user.screen.open(RichWindow, "Safari")
    window.show("«»")
    window.around = [
        part("AXToolbar", "ToolBar", text("Reload")),
        part("AXWebArea", "Document", text("Advert"), main, **Part.READ_ONLY_TEXT),
    ]
    assert user.effect("read", source="page") == {"text": "Bring slides?", "whole": True}


@ON_MAC
def test_an_edit_that_makes_the_offsets_untrue_can_be_undone(user):
    window = user.screen.open_quirky("offsets skip paragraph breaks", "Dear Ada, «thanks for teh notes»")
    user.server.script("thanks.\nThe notes are good.")
    do(user, "please make this two paragraphs")
    assert window.text == "Dear Ada, thanks.\nThe notes are good."
    do(user, "undo")
    assert window.text == "Dear Ada, thanks for teh notes"
