"""Shell completion: the next words of the grammar."""

from talon_model.base.locations import SUBCOMMANDS
from talon_model.grammar.automaton import Automaton
from talon_model.hosts.arguments import UsageError
from talon_model.hosts.link import open_panels_tags
from talon_model.settings.loading import load_settings

_SCRIPTS = {
    "bash": """\
_talon_model() {
    COMPREPLY=($("$1" --complete "${COMP_WORDS[@]:1:COMP_CWORD}"))
}
complete -o default -F _talon_model model ./model""",
    "zsh": """\
_talon_model() {
    compadd -- ${(f)"$("$words[1]" --complete "${(@)words[2,CURRENT]}")"} || _files
}
compdef _talon_model model""",
    "fish": """\
complete -c model -a '(model --complete (commandline -opc)[2..] (commandline -ct | string collect -a))'""",
}
_OPTIONS = ("--text", "--json", "--dry-run", "--desktop", "--audio", "--help")
_TAKE_A_VALUE = ("--text", "--audio", "--user-dir")


def script(shell: list[str]) -> str:
    if len(shell) != 1 or shell[0] not in _SCRIPTS:
        raise UsageError(f"Name the shell: one of {', '.join(_SCRIPTS)}.")
    return _SCRIPTS[shell[0]]


def next_words(typed: list[str]) -> str:
    """The last of `typed` is the word being completed."""
    *before, begun = typed or [""]
    if before and before[-1] in _TAKE_A_VALUE:
        return ""
    pairs = zip(["", *before], before, strict=False)
    words = [
        word.lower() for former, word in pairs if not word.startswith("-") and former not in _TAKE_A_VALUE
    ]
    candidates = set(_OPTIONS) if begun.startswith("-") else _following(words)
    return "\n".join(sorted(word for word in candidates if word.startswith(begun.lower())))


def _following(words: list[str]) -> set[str]:
    if words in (["install"], ["uninstall"]):
        return {"talon", "autostart"}
    grammar = load_settings().vocabulary.grammar
    automaton = Automaton(grammar, open_panels_tags())
    states = filter(None, (automaton.walk(prefix + words) for prefix in ([], grammar.prefix.lower().split())))
    subcommands = () if words else SUBCOMMANDS
    return {*subcommands, *(word for state in states for word in automaton.next_words(state))}
