"""`--audio`: the words come from a recording."""

from dataclasses import replace
from pathlib import Path

from talon_model.hosts.arguments import UsageError
from talon_model.hosts.link import Message
from talon_model.hosts.listen.readings import NAMES, opening_for, situation_now
from talon_model.hosts.terminal.host import TerminalHost
from talon_model.speech.recogniser import Recogniser
from talon_model.speech.recording import Recording, find_command, write_out


def read_audio(path: str, host: TerminalHost, as_dictation: bool = False) -> Message:
    """The part of an opening message that says what was heard."""
    recording, job = Recording(Path(path)), host.job()
    if not as_dictation:
        recording.check_is_a_command()
    situation = situation_now(host.run(NAMES) if as_dictation else None)
    hear = write_out if as_dictation else find_command
    phrase = hear(recording, Recogniser.load(job), replace(situation, takes_answers=False), job)
    if not phrase.heard.readings and as_dictation:
        raise UsageError(f"No speech was heard in {path}. Check that it plays.")
    if not phrase.heard.readings:
        raise UsageError(
            f"No command was heard in {path}. A command begins with '{situation.grammar.prefix}'."
        )
    if phrase.has_lost_words:
        host.display.say(f"Some speech in {path} could not be made out, and is left out.")
    return opening_for(phrase.heard)
