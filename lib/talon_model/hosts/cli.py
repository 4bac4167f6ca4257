"""The `model` command. A phrase takes the short way, and imports nothing that it does not need."""

import json
import os
import sys

from talon_model.base.errors import Cancelled, UserError
from talon_model.base.locations import state_folder
from talon_model.hosts.arguments import NOT_PHRASES, RESIDENT, Arguments, UsageError
from talon_model.hosts.link import EngineGone, Message, desktop_helper, model_variables
from talon_model.hosts.shared.connection import IF_EDITING
from talon_model.hosts.terminal.host import TerminalHost

EXIT_STATUS = {"done": 0, "failed": 1, "not_understood": 2, "waiting": 3}


def main() -> None:
    arguments = Arguments()
    host = TerminalHost(arguments)
    try:
        arguments.parse(sys.argv[1:])
        if arguments.subcommand not in RESIDENT:
            host.streams.cancel_on_signals()
        result = _run(arguments, host)
        host.streams.begin_closing()
    except UserError as error:
        status = "not_understood" if isinstance(error, UsageError) else "failed"
        result = {"status": status, "message": str(error)}
    except KeyboardInterrupt:
        result = {"status": "failed", "message": str(Cancelled())}
    host.finish(result)
    if arguments.json:
        print(json.dumps(result))
    sys.exit(EXIT_STATUS[result["status"]])


def _run(arguments: Arguments, host: TerminalHost) -> Message:
    if arguments.subcommand in NOT_PHRASES:
        from talon_model.hosts.subcommands import run_subcommand

        return run_subcommand(arguments, host)
    opening: Message = {
        "words": " ".join(arguments.words),
        "variables": model_variables(),
        "dry_run": arguments.dry_run,
        "wait_for_meta": arguments.json,
    }
    if arguments.audio is not None:
        host.require("listen")
        from talon_model.hosts.listen.readings import read_audio

        del opening["words"]
        opening |= read_audio(arguments.audio, host, as_dictation=bool(arguments.words))
    if arguments.desktop:
        host.informs = arguments.dry_run
        return _run_on_desktop(opening, host)
    return host.run_and_ask_in_place(opening)


def _run_on_desktop(opening: Message, host: TerminalHost) -> Message:
    """Leaving this function early, as an interrupt does, cancels the command."""
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        from talon_model.hosts.os.programs import NO_DISPLAY

        raise UserError(f"{NO_DISPLAY} In a terminal, leave --desktop out.")
    request = {"opening": opening, "environment": dict(os.environ)}
    try:
        with desktop_helper().open_link("/command", request) as link:
            return dict(link.result(host.display.progress)["result"])
    except EngineGone as error:
        log = os.path.join(state_folder(), "desktop helper.log")
        message = f"The desktop helper stopped before it had finished. Try again, or see {log}."
        raise UserError(f"{message} {IF_EDITING}") from error
