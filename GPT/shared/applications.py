"""Other programs: which kind a window belongs to, and so which keys are safe in it, and which can speak."""

import re
import shutil
from collections.abc import Callable
from typing import Any, Literal

from .steps import Pause, Refusal, Steps

# A workbench is a code editor. It may copy a line for a bare caret, and may have a terminal inside.
Kind = Literal["ordinary", "terminal", "workbench", "browser", "emacs"]

# On Linux these paste with ctrl-shift-v. To xterm and its kin, ctrl-shift-c is ctrl-c.
_SHIFTING_TERMINALS = """
    alacritty, foot, footclient, ghostty, guake, hyper, kitty, konsole, lxterminal, qterminal, sakura, tabby,
    terminal, terminator, tilix, warp, wezterm, yakuake
"""
# With nothing selected, GNOME Console too takes ctrl-shift-c for ctrl-c. These others are built as it is.
_GTK4_TERMINALS = "blackbox, console, kgx, ptyxis"
_NAMES: dict[Kind, str] = {
    "terminal": f"""{_SHIFTING_TERMINALS}, {_GTK4_TERMINALS},
        cmd, cmder, command prompt, conemu, conhost, contour, mintty, openconsole, powershell, putty, pwsh,
        rio, rxvt, st, terminology, termite, termius, tilda, urxvt, windows command processor
    """,
    "workbench": """
        android studio, antigravity, clion, code, codium, cursor, devenv, eclipse, geany, goland, idea,
        intellij, kate, kdevelop, kiro, obsidian, phpstorm, positron, pulsar, pycharm, rider, rstudio,
        rubymine, sublime, visual studio, vscode, vscodeinsiders, vscodium, webstorm, windsurf, zed
    """,
    "browser": """
        brave, chrome, chromium, firefox, librewolf, microsoft edge, msedge, navigator, opera, safari, vivaldi
    """,
    "emacs": "aquamacs, emacs",
}
# The class of the element that takes the keys in xterm.js, the terminal of VS Code and of web pages.
WEB_TERMINAL_CLASS = "xterm-helper-textarea"

_TITLE_SECONDS, _POLL_SECONDS = 8, 0.1
_POWERSHELL_SCRIPT = (
    "Add-Type -AssemblyName System.Speech;"
    "$text = [IO.StreamReader]::new([Console]::OpenStandardInput(), [Text.Encoding]::UTF8).ReadToEnd();"
    "[System.Speech.Synthesis.SpeechSynthesizer]::new().Speak($text)"
)
# Each reads its text from standard input, where it cannot be taken for an option.
_SYNTHESISERS = (
    ("espeak-ng", "--stdin"),
    ("espeak", "--stdin"),
    ("spd-say", "--wait", "--pipe-mode"),
    ("say",),
    ("powershell", "-NoProfile", "-Command", _POWERSHELL_SCRIPT),
)


def kind_of(*names: str) -> Kind:
    """From whatever is known of a program: its name, window class, bundle id or file name."""
    for name in names:
        words = _words(name)
        if "terminal" in name.casefold() or words.endswith("term "):
            return "terminal"
        if "jetbrains" in name.casefold():
            return "workbench"
        for kind, known in _NAMES.items():
            if _has_one(words, known):
                return kind
    return "ordinary"


def is_code_editor(kind: Kind | None, application: str) -> bool:
    return kind == kind_of(application) == "workbench" and not _is_for_prose(application)


def shows_markdown(title: str) -> bool:
    """By a window's title."""
    return bool(re.search(r"\w\.(md|markdown|mdx|qmd|rmd)\b| - Obsidian\b", title, re.IGNORECASE))


def copy_key(terminal: str) -> str | None:
    """On Linux, the key that is known to copy in it, and never to interrupt its program."""
    if _has_one(_words(terminal), _GTK4_TERMINALS):
        return "ctrl-insert"
    return "ctrl-shift-c" if _has_one(_words(terminal), _SHIFTING_TERMINALS) else None


def refuse_lines_in_terminal(
    kind: Kind | None, application: str, is_terminal: bool | None, field: Any
) -> None:
    """Before a paste with a line break, which an editor's built-in terminal would run.

    `is_terminal` is what accessibility says of the focus. If it does not say, an editor must prove itself
    through `field`, a `FieldKeys` of selection.py.
    """
    if is_terminal:
        raise Refusal("This terminal would run the answer's lines. Say 'copy response' to paste it yourself.")
    may_hold_one = kind == "workbench" and not _is_for_prose(application)
    if is_terminal is None and may_hold_one and not _selects_by_keys(field):
        raise Refusal("This may be the editor's terminal, which would run the answer. Say 'copy response'.")


def await_title(wanted: str, focused_title: Callable[[], str]) -> Steps[None]:
    for _ in range(round(_TITLE_SECONDS / _POLL_SECONDS)):
        if wanted in focused_title():
            return
        yield Pause(_POLL_SECONDS)
    raise Refusal("The scratch page is not in front, or its text is not what it should be.")


def synthesiser(path: str | None = None) -> list[str]:
    """The command that reads aloud."""
    for name, *arguments in _SYNTHESISERS:
        if program := shutil.which(name, path=path):
            return [program, *arguments]
    raise Refusal("Nothing here can read aloud. Install espeak-ng.")


def _is_for_prose(workbench: str) -> bool:
    return "obsidian" in workbench.casefold()


def _selects_by_keys(field: Any) -> bool:
    """No arrow key selects anything in a terminal. The selection is left as it was."""
    before = field.copy()
    for there, back in ("extend_left", "extend_right"), ("extend_right", "extend_left"):
        if (after := field.copy([there], [back])) == before:
            field.move(there)  # At the text's edge only the way back has had an effect.
        elif after:
            return True
    # This is what a code editor copies in an empty file.
    return before in ("\n", "\r\n")


def _words(name: str) -> str:
    """Between spaces, without digits, and without the maker's part of an id such as org.kde.konsole."""
    plain = name.casefold().removesuffix(".exe")
    own = plain if " " in plain else plain.rstrip("0123456789.").rpartition(".")[2]
    return re.sub(r"[\W\d_]+", " ", f" {own} ")


def _has_one(words: str, known: str) -> bool:
    return any(f" {name.strip()} " in words for name in known.split(","))
