"""Reading and changing a real editor's text."""

import pytest

from support.system import require
from support.waiting import wait_until
from talon_model.base.errors import Cancelled, HostError

WRAPPED = "a long line that wraps " * 12 + "and ends"


def test_a_selection_is_read_and_replaced(desktop, hands):
    editor = desktop.mousepad("    thé cat 🐈\nsat\n")
    assert hands.read() == "    thé cat 🐈\nsat\n"
    assert hands.paste("    The cät 👩‍👩‍👧\nsat.\n", expect="    thé cat 🐈\nsat\n") == {}
    assert editor.text() == "    The cät 👩‍👩‍👧\nsat.\n"


def test_a_large_text_travels_in_pieces_both_ways(desktop, hands):
    text = "".join(f"línea {number}\n" for number in range(30_000))
    editor = desktop.mousepad(text)
    assert hands.read() == text
    assert hands.paste(text.upper()) == {}
    assert editor.text() == text.upper()


def test_nothing_stale_passes_for_the_selection(desktop, hands):
    desktop.mousepad("highlighted in another window")
    desktop.copy(b"dummy-secret")
    desktop.quirky_editor("text", "--ignores", "copy")
    assert hands.read() == ""
    assert desktop.clipboard() == b"dummy-secret"


def test_a_selection_may_equal_the_clipboard_and_is_gone_once_deselected(desktop, hands):
    desktop.mousepad("same")
    desktop.copy(b"same")
    assert hands.read() == "same"
    desktop.press("Right")
    assert hands.read() == ""


def test_a_busy_editor_is_waited_for(desktop, hands):
    desktop.quirky_editor("slow", "--copy-lag", "600")
    assert hands.read() == "slow"


@pytest.mark.parametrize(("name", "caret"), [("Code", "2.1"), ("Code", "1.0"), ("Unheard", "2.0")])
def test_the_line_that_an_editor_copies_for_a_bare_caret_is_no_selection(desktop, hands, name, caret):
    editor = desktop.quirky_editor("one\ntwo\n", "--name", name, "--copies-line", "--caret", caret)
    assert hands.read() == ""
    hands.paste("|", expect="")
    assert editor.text() == {"2.1": "one\nt|wo\n", "1.0": "|one\ntwo\n", "2.0": "one\n|two\n"}[caret]


@pytest.mark.parametrize(("caret", "key"), [("1.0", "shift+Down"), ("2.0", "shift+Up")])
def test_a_whole_line_selected_in_such_an_editor_is_one(desktop, hands, caret, key):
    editor = desktop.quirky_editor("one\ntwo\n", "--name", "Code", "--copies-line", "--caret", caret)
    desktop.press(key)
    hands.paste("One.\n", expect="one\n")
    assert editor.text() == "One.\ntwo\n"


def test_nothing_is_pasted_once_the_selection_the_window_or_the_users_mind_has_changed(desktop, hands):
    first = desktop.mousepad("first")
    window = hands.desktop.focused()
    with pytest.raises(HostError, match="selection has changed"):
        hands.paste("answer", expect="other")
    second = desktop.quirky_editor("first")
    with pytest.raises(HostError, match="Another window"):
        hands.paste("answer", expect="first", window=window)
    hands.job.cancel()
    with pytest.raises(Cancelled):
        hands.paste("answer")
    assert first.text() == second.text() == "first"


def test_above_and_below_go_by_whole_lines_however_they_wrap(desktop, hands):
    editor = desktop.mousepad(f"top\n  {WRAPPED}\nend\n", select=False)
    desktop.press("ctrl+Home", "Down", *["ctrl+Right"] * 20, "ctrl+shift+Right")
    hands.paste("under", "below")
    desktop.press("Home", "Left", "ctrl+shift+Left")
    hands.paste("over", "above")
    desktop.press("ctrl+Home", "shift+Down")
    hands.paste("second", "below", expect="top\n")
    desktop.press("ctrl+Home")
    hands.paste("first", "above")
    desktop.press("ctrl+End", "Left")
    hands.paste("last", "below")
    assert editor.text() == f"first\ntop\nsecond\nover\n  {WRAPPED}\nunder\nend\nlast\n"


def test_right_to_left_lines_are_refused_and_left_unselected(desktop, hands):
    editor = desktop.mousepad("שלום עולם ומה נשמע\nשורה\n", select=False)
    with pytest.raises(HostError, match="edge of the line"):
        hands.paste("answer", "below")
    assert (hands.read(), editor.is_changed()) == ("", False)


def test_chain_chunked_typed_and_deleting(desktop, hands):
    editor = desktop.mousepad("old")
    hands.paste("née\n🐈", "chain", steps=5)
    assert hands.read() == "née\n🐈"
    hands.paste("")
    hands.paste("")
    lines = "".join(f"{number}\n" for number in range(25))
    hands.paste(lines, "chunked")
    typed = "Typed: 1+1 <é> Съешь же ещё этих мягких французских булок, да выпей чаю 猫"
    hands.paste(typed, "typed")
    assert editor.text() == lines + typed


@pytest.mark.parametrize("how", ["snip", "draft", "dictation", "cursorless", "unheard"])
def test_what_only_talon_can_do_is_refused(desktop, hands, how):
    with pytest.raises(HostError, match=r"Talon|cannot"):
        hands.paste("text", how)


def test_select_back_never_takes_later_words(desktop, hands):
    editor = desktop.mousepad("old")
    hands.paste("The answer.")
    hands.do("select_back", text="The answer.", steps=11)
    hands.do("select_back", text="The answer.", steps=11)
    assert hands.read() == "The answer."
    desktop.press("End", "space", "a")
    with pytest.raises(HostError, match="has changed"):
        hands.do("select_back", text="The answer.", steps=11)
    desktop.press("b")
    assert editor.text() == "The answer. ab"


def test_a_long_text_is_selected_back_by_lines(desktop, hands):
    desktop.mousepad("Before. ", select=False)
    desktop.press("ctrl+End")
    text = "".join(f"{WRAPPED[: number * 37 % 280]}é\n" for number in range(60))
    hands.paste(text)
    hands.do("select_back", text=text, steps=len(text))
    assert hands.read() == text


def test_what_is_around_the_caret_is_read_and_selected(desktop, hands):
    text = f"one\n\ntwo\n{WRAPPED}\nthree\n\nfour\n"
    desktop.mousepad(text, select=False)
    desktop.press("ctrl+Home", "Down", "Down", "Down", "Right")
    for name, wanted in [("field", text), ("line", WRAPPED), ("paragraph", f"two\n{WRAPPED}\nthree")]:
        assert hands.read(name) == wanted
    assert hands.read() == ""
    hands.do("select_back", text=wanted)
    assert (hands.read("field"), hands.read()) == (text, wanted)
    desktop.press("ctrl+End", "Left")
    assert hands.read("paragraph") == "four"
    assert hands.read("field") == text


def test_return_goes_back_to_the_editor(desktop, hands, monkeypatch):
    with pytest.raises(HostError, match="no editor"):
        hands.do("control", name="return")
    monkeypatch.setenv("BROWSER", "true")
    editor = desktop.quirky_editor("text")
    hands.do("browser", url="http://127.0.0.1/recap")
    keys = desktop.xterm()
    hands.do("control", name="scroll_down")
    wait_until(lambda: keys.read_bytes() == b"\x1b[6~")
    hands.do("control", name="return")
    assert desktop.xdotool("getwindowfocus") == editor.window


@pytest.mark.parametrize("layout", [["ru"], ["us", "-variant", "dvorak"], ["fr"], ["ru,us"]], ids=" ".join)
def test_any_keyboard_layout(desktop, hands, layout):
    require("setxkbmap")
    editor = desktop.mousepad("old")
    try:
        desktop.output("setxkbmap", *layout)
        hands.do("read", source="all")
        assert hands.paste("new ", expect="old") == {}
        hands.paste("Qa1 ж", "typed")
        assert hands.read("field") == "new Qa1 ж"
    finally:
        desktop.output("setxkbmap", "us", "-variant", "")
    assert editor.text() == "new Qa1 ж"


def test_a_held_hotkey_and_caps_lock_change_nothing(desktop, hands):
    editor = desktop.mousepad("old")
    desktop.xdotool("key", "Caps_Lock", "keydown", "super", "keydown", "alt", "keydown", "shift")
    try:
        hands.paste("Typed", "typed", expect="old")
        desktop.press("38")
    finally:
        desktop.xdotool("keyup", "shift", "keyup", "alt", "keyup", "super", "key", "Caps_Lock")
    assert editor.text() == "TypedA"
