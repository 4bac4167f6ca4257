"""Wayland, under real Mutter and Sway. They need more packages, so only `./check wayland` runs this."""

import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from Xlib.display import Display

from support.hands import Hands
from support.home import Home
from support.model_server import ModelServer
from support.waiting import wait_until
from support.wayland import START_SECONDS, Gnome, Portal, Sway
from talon_model.base.errors import HostError
from talon_model.hosts.os.wayland import remote

WRONG, RIGHT = "their going too the café 中", "They're going to the café 中"


@contextmanager
def session(compositor, *options):
    # The path of a socket must be short.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        closing(compositor(Path(folder), *options)) as desktop,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name, value in desktop.variables.items():
            patch.setenv(name, value)
        with closing(Hands()) as desktop.hands:
            yield desktop


@pytest.fixture(scope="module")
def gnome():
    with session(Gnome) as gnome:
        yield gnome


@pytest.fixture
def hands(gnome):
    return gnome.hands


@pytest.fixture(scope="module")
def resident(gnome, tmp_path_factory):
    with ModelServer() as server:
        home = Home(tmp_path_factory.mktemp("gnome") / "home", server)
        home.env |= gnome.variables
        yield home
        home.quit()


@pytest.fixture
def user(resident):
    resident.configure()
    resident.server.requests.clear()
    resident.server.script(RIGHT)
    return resident


def say(home, words, status="done"):
    result = home.say(words, None, "--desktop", timeout=120)
    assert result["status"] == status, result["message"]
    return result


def wait_for_field(hands, text):
    def has_text():
        try:
            document = hands.document()
        except HostError:
            return False  # The focus is still moving.
        return document and document["text"] == text

    wait_until(has_text, START_SECONDS)


@contextmanager
def text_editor(gnome, text):
    with closing(gnome.text_editor(text)) as editor:
        wait_until(lambda: gnome.hands.desktop.focused().process == editor.process.pid, START_SECONDS)
        wait_for_field(gnome.hands, text)
        gnome.press("ctrl+End")
        yield editor


@pytest.fixture(params=["GTK 4", "Chromium"])
def editor(request, gnome):
    if request.param == "GTK 4":
        with text_editor(gnome, WRONG) as editor:
            yield editor
    else:
        browser = gnome.chromium.edit(WRONG)
        browser.select("中", caret=True)
        wait_for_field(gnome.hands, WRONG)
        yield browser


def test_correcting_exact_edits_dictation_and_undo(user, editor, hands):
    hands.do("copy", text="OLD é")
    say(user, "fix grammar")
    assert editor.content() == RIGHT
    say(user, "change going to walking")
    walking = RIGHT.replace("going", "walking")
    assert (editor.content(), len(user.server.requests)) == (walking, 1)
    say(user, "go after walking")
    say(user, "dictate slowly")
    assert editor.content() == RIGHT.replace("going", "walking slowly")
    for before in walking, RIGHT, WRONG:
        say(user, "undo")
        assert editor.content() == before
    assert hands.read("clipboard") == "OLD é"


def test_a_range_that_is_named_is_all_that_is_changed(user, gnome):
    with text_editor(gnome, f"Dear Zoë,\n\n{WRONG}\n\nIt rains. Bye now.") as editor:
        say(user, "proofread the second paragraph")
        say(user, "delete the first sentence of the last paragraph")
        assert editor.content() == f"Dear Zoë,\n\n{RIGHT}\n\nBye now."


def test_a_key_that_we_cannot_see_is_kept_in_the_middle_of_an_edit(gnome, hands, editor, monkeypatch):
    def type_after_the_first_step(window):
        if "SHOP" in watcher.document()["text"] and not typed:
            typed.append(gnome.press("x"))
            wait_until(lambda: "x" in watcher.document()["text"])
        check_user(window)

    check_user, typed = hands.desktop.check_user, []
    with closing(Hands()) as watcher:
        monkeypatch.setattr(hands.desktop, "check_user", type_after_the_first_step)
        reply = hands.apply(("their", "THEIR"), ("café", "SHOP"))
    # GTK takes a step by its offsets, which a letter after them does not disturb.
    first = "their" if "unconfirmed" in reply else "THEIR"
    text = editor.content()
    assert (text.count("x"), text.replace("x", "")) == (1, f"{first} going too the SHOP 中")


def test_the_popup_shows_without_taking_the_focus_and_can_be_obeyed(user, editor, gnome, hands):
    window = hands.desktop.focused()
    say(user, "fix grammar to window", "waiting")
    popup = wait_until(lambda: gnome.window_named("talon-model popup"))
    box = gnome.geometry(popup)
    gnome.click(box["X"] + 5, box["Y"] + 5)
    assert hands.desktop.focused() == window
    say(user, "paste response")
    assert editor.content() == RIGHT
    wait_until(lambda: not gnome.window_named("talon-model popup"))


def test_an_answer_is_held_when_the_window_has_changed(user, gnome):
    user.server.script({"content": RIGHT, "gate": (gate := threading.Event())})
    with text_editor(gnome, WRONG) as first:
        results = []
        asking = threading.Thread(target=lambda: results.append(user.say("fix grammar", None, "--desktop")))
        asking.start()
        wait_until(lambda: user.server.requests)
        with text_editor(gnome, "another letter") as second:
            gate.set()
            asking.join()
            assert (results[0]["status"], second.content()) == ("waiting", "another letter")
        wait_for_field(gnome.hands, WRONG)
        say(user, "paste response")
        assert first.content() == RIGHT


def test_a_field_that_had_the_focus_before_we_started_is_found(gnome):
    with text_editor(gnome, WRONG) as editor, closing(Hands()) as late:
        assert late.document()["text"] == WRONG
        assert editor.path.name in late.desktop.title(late.desktop.focused())


def test_by_keys_any_letters_go_in_and_every_format_of_the_clipboard_comes_back(gnome, hands):
    browser = gnome.chromium.edit("<b>kept</b> old")
    browser.select("kept")
    gnome.press("ctrl+c")
    wait_until(lambda: hands.read("clipboard") == "kept")
    browser.select("old")
    assert hands.read() == "old"
    assert hands.paste("é€中", how="typed", expect="old") == {}
    assert browser.content().replace("&nbsp;", " ") == "<b>kept</b> é€中"
    assert "<b" in hands.desktop.clipboard.formatted()["html"] and hands.read("clipboard") == "kept"


def test_a_copy_outlives_its_command_and_may_be_large(hands):
    text = "é" * 300_000
    script = "from talon_model.hosts.os import *; write_clipboard(open(0, encoding='utf-8').read())"
    subprocess.run([sys.executable, "-c", script], input=text.encode(), check=True)
    wait_until(lambda: hands.read("clipboard") == text)


def test_the_page_is_read_and_keys_are_pressed(gnome, hands):
    browser = gnome.chromium.show("<input><nav>Inbox</nav><main><p>Lunch?</p><textarea>Yes</textarea></main>")
    wait_for_field(hands, "")
    hands.do("press", key="tab")
    wait_until(lambda: browser.run("document.activeElement.value") == "Yes")
    assert hands.do("read", source="page")["text"] == "Lunch?\nYes"


def test_a_terminal_is_recognised_and_gets_no_enter(gnome, hands):
    received = gnome.folder / "received"
    terminal = gnome.start("kgx", "--", "sh", "-c", 'stty raw -echo; exec cat > "$0"', received)
    try:
        wait_until(lambda: received.exists() and hands.desktop.focused().kind == "terminal", START_SECONDS)
        assert hands.read() == ""
        assert hands.paste("ls é\n") == {}
        assert wait_until(received.read_bytes).endswith("ls é".encode())
        assert b"\x03" not in received.read_bytes()
    finally:
        gnome.stop(terminal)


def test_the_self_test_passes_in_chromium(user, gnome):
    opener = user.path / "browser"
    opener.write_text(f'#!/bin/sh\necho "$1" > "{opener}.url"\n')
    opener.chmod(0o755)
    browser = gnome.chromium.show("<input>")
    checking = threading.Thread(
        target=lambda: user.say("check desktop", None, "--desktop", env={"BROWSER": str(opener)})
    )
    checking.start()
    url = wait_until(lambda: (path := opener.with_suffix(".url")).exists() and path.read_text().strip())
    browser.run(f"window.open({url!r}); 0")
    checking.join()
    gnome.press("ctrl+w")
    report = (user.path / "talon-check.txt").read_text("utf-8")
    assert [line.partition(":")[0] for line in report.splitlines()[1:]] == ["ok"] * 4, report
    say(user, "close panel")


def test_elsewhere_the_portal_is_used_and_asks_only_once(gnome, monkeypatch):
    offers = remote._offers
    monkeypatch.setattr(remote, "_offers", lambda bus, name: name is not remote._MUTTER and offers(bus, name))
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "KDE")
    with text_editor(gnome, "start") as editor, closing(Portal(gnome)) as portal:
        portal.allows = False
        with closing(Hands()) as refused, pytest.raises(HostError, match="was refused"):
            refused.paste("never")
        portal.allows, portal.questions = True, 0
        for text in " é", " 中":
            gnome.hands.do("copy", text="OLD")
            with closing(Hands()) as hands:
                assert "portal" in hands.desktop.check_keys()
                assert (hands.paste(text), hands.read("clipboard")) == ({}, "OLD")
        assert (editor.content(), portal.questions) == ("start é 中", 1)


@pytest.mark.parametrize("layout", ["ru,us", "fr,us"])
def test_shortcuts_work_under_any_layout(layout):
    """GNOME Shell always adds the American one."""
    with session(Gnome, layout) as gnome, text_editor(gnome, WRONG):
        with closing(Display()) as xwayland:
            assert xwayland.keycode_to_keysym(38, 0) != ord("a")
        gnome.hands.do("read", source="all")
        assert gnome.hands.read() == WRONG
        assert gnome.hands.paste(RIGHT, expect=WRONG) == {}
        wait_for_field(gnome.hands, RIGHT)


def test_under_sway_text_is_edited_by_keys_and_every_format_of_the_clipboard_comes_back(tmp_path):
    formats = {"text/plain": b"OLD", "text/html": b"<b>OLD</b>", "image/png": bytes(300_000)}
    with session(Sway) as sway, ModelServer() as server:
        editor, hands = sway.text_editor(WRONG), sway.hands
        wait_until(lambda: editor.path.name in hands.desktop.title(hands.desktop.focused()), START_SECONDS)
        hands.desktop.clipboard.restore(formats)
        home = Home(tmp_path / "sway", server)
        home.env |= sway.variables
        server.script(RIGHT)
        try:
            say(home, "fix grammar")
            say(home, "change going to walking")
            assert editor.content() == RIGHT.replace("going", "walking")
            say(home, "undo")
            assert editor.content() == RIGHT
        finally:
            home.quit()
        assert {name: sway.output("wl-paste", "-n", "--type", name) for name in formats} == formats
        assert sway.output("wl-paste", "--primary", "-n").decode() == hands.desktop.primary.text()


def test_under_sway_a_clipboard_managers_read_is_not_taken_for_a_frozen_programs():
    with session(Sway) as sway:
        editor, hands = sway.text_editor("start "), sway.hands
        wait_until(lambda: editor.path.name in hands.desktop.title(hands.desktop.focused()), START_SECONDS)
        history = sway.folder / "history"
        sway.start("wl-paste", "--watch", "sh", "-c", 'cat >> "$0"', history)
        hands.do("copy", text="OLD")
        wait_until(lambda: history.exists() and history.read_text())
        editor.process.send_signal(signal.SIGSTOP)
        threading.Timer(2, editor.process.send_signal, [signal.SIGCONT]).start()
        hands.paste("answer ")
        assert sorted(editor.content().split()) == ["answer", "start"]
