"""Reading the page beside a field, pressing keys, and a terminal inside a page, in real programs."""

import pytest

from support.hands import Hands
from support.waiting import wait_until
from talon_model.base.errors import HostError

WEBMAIL = """<div><header>Postbox <input value="secret search"><button>Sign out</button></header></div>
<nav><a href=#>Inbox</a> <a href=#>Drafts</a></nav>
<TAG><h1>Lunch on <i>Friday</i>?</h1><div role=toolbar><span>Archive</span></div>
<div>Hi 😀 Sam,<div>Can you bring <a href=#>the <b>slides</b></a>, <span id=a>and</span> a pen?</div>Ada</div>
<p hidden>Unseen words</p><input type=password value=hunter2>
<table border=1><tr><th>Dish<th>Price<tr><td>Soup<td>4</table>
<iframe srcdoc="<main><p>Sent from a frame</p></main>"></iframe>
<textarea id=reply></textarea></TAG>
<aside><p>Ben: are you there?</p><div contenteditable id=chat></div></aside><footer>Terms</footer>"""
MESSAGE = (
    "Lunch on Friday?\nHi 😀 Sam,\nCan you bring the slides, and a pen?\nAda\n"
    "Dish\tPrice\nSoup\t4\nSent from a frame"
)


@pytest.fixture(scope="module")
def hands(programs):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in programs.desktop.variables.items():
            patch.setenv(name, value)
        patch.delenv("WAYLAND_DISPLAY", raising=False)
        hands = Hands()
        yield hands
        hands.close()


def page_with(hands, words):
    def read():
        try:
            page = hands.do("read", source="page")
        except HostError:
            return None  # The browser has yet to build its tree.
        return words in page["text"] and page

    return wait_until(read, 60)


def focus(browser, selector):
    browser.run(f"document.querySelector('{selector}').focus()")
    browser.settle()


@pytest.mark.parametrize(("name", "tag"), [("chromium", "main"), ("chromium", "div"), ("firefox", "main")])
def test_the_message_is_read_without_menus_or_passwords(programs, hands, name, tag):
    browser = getattr(programs, name).show(WEBMAIL.replace("TAG", tag))
    for selector in "#reply", "[type=password]":
        focus(browser, selector)
        assert page_with(hands, "a frame") == {"text": MESSAGE, "whole": True}
    focus(browser, "#chat")
    assert page_with(hands, "Ben")["text"] == f"{MESSAGE}\nBen: are you there?"


def test_a_page_past_the_limit_says_that_it_is_not_whole(programs, hands):
    programs.chromium.show("<textarea></textarea>" + f"<p>{'word ' * 200}</p>" * 150)
    page = page_with(hands, "word")
    assert not page["whole"] and 90_000 < len(page["text"]) <= 100_000


def test_a_native_window_is_read_without_its_menus(programs, hands):
    programs.desktop.mousepad("Dear Ada,\nthanks.", select=False)
    lines = page_with(hands, "Ada")["text"].splitlines()
    assert [line for line in lines if "root account" not in line] == ["Dear Ada,", "thanks."]


def test_keys_are_pressed_by_talons_names(programs, hands):
    browser = programs.chromium.show("<input><input>")
    browser.run("""window.keys = []; for (const box of document.body.children) box.onkeydown = (event) => {
        const held = ["ctrl", "shift", "alt"].filter((name) => event[name + "Key"]);
        if (!event.location) keys.push([...held, event.key].join("-"));
        if (event.key != "Tab") event.preventDefault();
    }""")
    for key in "tab", "shift-tab", "enter", "cmd-s", "alt-down", "f2", "ctrl-minus":
        hands.do("press", key=key)
    with pytest.raises(HostError, match="no key called 'hyper-x'"):
        hands.do("press", key="hyper-x")
    wanted = ["Tab", "shift-Tab", "Enter", "ctrl-s", "alt-ArrowDown", "F2", "ctrl--"]
    assert wait_until(lambda: len(keys := browser.run("keys")) >= len(wanted) and keys) == wanted


def test_a_terminal_inside_a_page_gets_no_line_break(programs, hands):
    browser = programs.chromium.show('<textarea class="xterm-helper-textarea"></textarea>')
    with pytest.raises(HostError, match="would run"):
        hands.paste("cd /tmp\nls")
    hands.paste("ls -l")
    assert wait_until(browser.content) == "ls -l"
