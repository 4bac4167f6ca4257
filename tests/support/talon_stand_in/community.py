"""The actions and captures that Talon, talonhub/community and optional add-ons provide."""

from dataclasses import dataclass

from support.talon_stand_in.files import Scope, read_talon

_EDIT_KEYS = {
    "copy": "ctrl-c",
    "paste": "ctrl-v",
    "select_all": "ctrl-a",
    "delete": "backspace",
    "left": "left",
    "right": "right",
    "extend_left": "shift-left",
    "extend_right": "shift-right",
    "extend_up": "shift-up",
    "extend_line_start": "shift-home",
    "extend_line_end": "shift-end",
    "extend_file_start": "ctrl-shift-home",
    "extend_file_end": "ctrl-shift-end",
    "undo": "ctrl-z",
    "redo": "ctrl-y",
    "line_insert_up": "home enter left",
    "line_insert_down": "end enter",
}
_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
# Those of community's rules that come near ours. scripts/check_community_phrases.py looks at them all.
_RULES = (
    "choose <number_small>: user.choose(number_small)",
    'app.name: Code\nos: linux\nos: mac\nos: windows\n-\ngo back: key("alt-left")',
    'app.name: Firefox\n-\ngo back [<number_small>]: key("alt-left")',
    'copy that: key("ctrl-c")',
    'app.name: Outlook\n-\nReply all: key("ctrl-shift-r")',
    'os: windows\napp.name: Outlook\n-\naccept: key("shift-f10")',
    'app.bundle: positron\nwin.file_ext: .qmd\n-\ngo to [<user.text>]: user.vscode("gotoSymbol")',
    'tag: terminal\n-\nrerun [<user.text>]: key("ctrl-r")',
)
ADD_ONS = ("user.tts", "user.cancel_current_speaker", "user.insert_snippet", "user.draft_show")


def provide_community(talon):
    desktop, clip = talon.desktop, talon.api.clip

    def key(keys):
        for each in keys.split():
            desktop.window.press(each)

    def insert(text):
        for character in text:
            desktop.window.press("enter" if character == "\n" else character)

    def selected_text():
        with clip.capture(0.25) as copied:
            key("ctrl-c")
        try:
            return copied.text()
        except clip.NoChange:
            return talon.empty_selection

    provided = {
        "key": key,
        "insert": insert,
        "user.choose": lambda number: key("down " * (number - 1) + "enter"),
        "user.vscode": lambda command: desktop.window.keys.append(command),
        "mimic": talon.say,
        "sleep": talon.sleep,
        "edit.selected_text": selected_text,
        "code.language": lambda: desktop.window.language,
        "user.get_last_phrase": lambda: talon.phrases[-1] if talon.phrases else "",
        "user.clear_last_phrase": lambda: key("backspace " * len(talon.phrases.pop())),
        "user.add_phrase_to_history": talon.phrases.append,
        **{f"edit.{name}": lambda keys=keys: key(keys) for name, keys in _EDIT_KEYS.items()},
    }
    for name, function in provided.items():
        talon.registry.declare("action", name, function)
    talon.registry.declare("tag", "terminal")
    talon.registry.declare("setting", "user.selected_text_timeout", (float, 0.25))
    talon.registry.declare("capture", "user.text", ("<phrase>", lambda m: " ".join(m.phrase)))
    talon.registry.declare("list", "number")
    talon.registry.declare("capture", "number_small", ("{number}", lambda m: int(m.number)))
    numbers = {word: str(number) for number, word in enumerate(_NUMBERS, 1)} | {"ninety": "90"}
    for scope in (Scope(lists={"number": numbers}), *map(read_talon, _RULES)):
        talon.registry.add_scope(scope)


def provide_add_on(talon, action):
    """Gives the list that collects what the action is called with."""
    calls = []
    talon.registry.declare("action", action, calls.append)
    return calls


@dataclass
class _Target:
    mark: object
    modifiers: list | None = None


@dataclass
class _Targets:
    elements: list


@dataclass
class _Destination:
    mode: str
    target: _Targets


def provide_cursorless(talon):
    """A target is lines, "row one and row three", or the word under the hat "air", found afresh on each call.

    Gives the hats' offsets by name.
    """
    declare, hats = talon.registry.declare, {}

    def locate(target):
        text = talon.desktop.window.text
        if target.mark in hats:
            start = hats[target.mark]
            end = start + len(text[start:].split()[0])
        else:
            start = sum(len(line) + 1 for line in text.split("\n")[: int(target.mark)])
            end = f"{text}\n".index("\n", start)
        for modifier in target.modifiers or ():
            start, end = {
                "extendThroughStartOf": (
                    0 if "modifiers" in modifier else text.rfind("\n", 0, start) + 1,
                    end,
                ),
                "extendThroughEndOf": (start, f"{text}\n".index("\n", end)),
            }[modifier["type"]]
        return start, end

    def get_text_list(target, hide_decorations=False):
        return [
            talon.desktop.window.text[slice(*locate(each))] for each in getattr(target, "elements", [target])
        ]

    def insert(destination, text):
        window, spans = talon.desktop.window, [locate(each) for each in destination.target.elements]
        texts = [text] * len(spans) if isinstance(text, str) else text
        for (start, end), new in reversed(list(zip(spans, texts, strict=True))):
            old = window.text[start:end]
            new = {"to": new, "before": f"{new}\n{old}", "after": f"{old}\n{new}"}[destination.mode]
            window.show(window.text[:start] + new + window.text[end:])

    lists = {
        "user.mark": {"row one": "0", "row two": "1", "row three": "2", "air": "air"},
        "user.mode": {mode: mode for mode in ("to", "before", "after")},
    }
    for name in lists:
        declare("list", name)
    declare("tag", "user.cursorless")
    talon.registry.add_scope(Scope(lists=lists, tags=["user.cursorless"]))
    target = ("{user.mark} (and {user.mark})*", lambda m: _Targets([*map(_Target, m.mark_list)]))
    destination = (
        "{user.mode} <user.cursorless_target>",
        lambda m: _Destination(m.mode, m.cursorless_target),
    )
    declare("capture", "user.cursorless_target", target)
    declare("capture", "user.cursorless_destination", destination)
    declare("action", "user.cursorless_get_text_list", get_text_list)
    declare(
        "action", "user.cursorless_create_destination", lambda target, mode="to": _Destination(mode, target)
    )
    declare("action", "user.cursorless_insert", insert)
    return hats
