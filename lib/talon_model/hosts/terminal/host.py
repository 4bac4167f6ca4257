"""Carries out the engine's effects in a terminal."""

import codecs
import os
import stat
import sys

from talon_model.base.errors import HostError
from talon_model.hosts.arguments import Arguments
from talon_model.hosts.link import Link, Message, open_link
from talon_model.hosts.terminal.display import TerminalDisplay, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal

    from talon_model.base.job import Job
else:
    import _signal as signal  # without the enums, which would add a millisecond to every command

# UTF-8 takes up to four bytes for each of the characters that the engine accepts.
_MOST_BYTES = 8_000_000
_MARKS = ((codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"))
_GLANCE_SECONDS = 0.1
_SOCKET_SECONDS = 1.0
_SECONDS_TO_CLOSE = 10
_NEEDS_TALON = ("dictation", "cursorless", "draft")


class TerminalHost:
    def __init__(self, arguments: Arguments) -> None:
        self.display = TerminalDisplay()
        self.informs = False
        self.address: Message = {}
        self._arguments = arguments
        self.streams = Streams()
        self._panel: Message | None = None
        self._ending: Message = {}

    def run(self, opening: Message) -> Message:
        columns = max(self.display.size().columns - 1, 0)
        opening = {"host": "terminal", "selection": self._arguments.text, "columns": columns, **opening}
        self._panel = None
        with open_link("/command", opening) as link:
            self.address = link.address
            self._ending = link.result(lambda effect: self._obey(effect, link))
        self.informs = self._ending["informs"]
        return dict(self._ending["result"])

    def run_and_ask_in_place(self, opening: Message) -> Message:
        result = self.run(opening)
        interactive = self.display.is_live and sys.stdin and sys.stdin.isatty() and not self._arguments.json
        while interactive and self._panel and "user.model_draft_open" in self._panel["tags"]:
            panel = self._panel
            self.display.panel(panel)
            print("> ", end="", file=sys.stderr, flush=True)
            if not (typed := sys.stdin.readline()):
                break
            words = _phrase_for(typed.strip(), panel, bool(result["questions"]))
            answered = self.run({"words": words, "variables": opening["variables"]})
            if answered["status"] in ("failed", "not_understood") and not answered["recipe"]:
                self.display.say(answered["message"])
                self._panel = panel
            else:
                result = answered
        return result

    def job(self) -> "Job":
        """For slow work in this process, with its progress on standard error."""
        from talon_model.base.job import Job

        return Job(lambda progress: self.display.progress(vars(progress)), self.display.say)

    def require(self, extra: str) -> None:
        from talon_model.base.extras import require_extra

        require_extra(extra, self.job())
        self.display.clear()

    def finish(self, result: Message) -> None:
        self.streams.begin_closing()
        self.display.clear()
        done, arguments = result["status"] == "done", self._arguments
        is_answer = done and result.get("route") and result.get("answer") and not arguments.desktop
        try:
            if is_answer and not arguments.json and not self.streams.has_written:
                self.streams.write(result["answer"])
            if arguments.is_filter and not (done and self._ending.get("moved")):
                self.streams.give_back()
        except HostError as error:
            done = False
            result |= {"status": "failed", "message": str(error)}
        # Editors mix standard error into a filter's output.
        if done and not (self.display.is_live or (self.informs and not is_answer)):
            return
        if self._panel and not is_answer and self._ending.get("quiet"):
            self.display.say("\n".join(self._ending["notices"]))
            self.display.panel(self._panel)
        elif result["message"] != result.get("answer") and not (arguments.json and done):
            self.display.say(result["message"])

    def _obey(self, effect: Message, link: Link) -> None:
        if "id" in effect:
            try:
                reply = self._carry_out(effect)
            except HostError as error:
                reply = {"error": str(error)}
            link.send({"id": effect["id"], **reply})
        elif effect["effect"] == "progress":
            self.display.progress(effect)
        elif effect["effect"] == "panel":
            self._panel = effect["panel"]
            self.display.passing_panel(self._panel)

    def _carry_out(self, effect: Message) -> Message:
        if (kind := effect.get("source") or effect.get("how")) in _NEEDS_TALON:
            raise HostError(f"A terminal has no {kind}: that needs Talon.")
        match effect:
            case {"effect": "read", "source": "variable", "name": name}:
                return {"text": os.environ.get(name, "")}
            case {"effect": "read"} if kind != "clipboard":
                return {"text": self.streams.selection(effect.get("patient", True))}
            case {"effect": "paste", "text": text}:
                self.display.clear()
                if not self._arguments.json:
                    self.streams.write(text)
            case {"effect": "select_back", "text": text}:
                given = self._arguments.text
                selection = self.streams.selection(patient=False) if given is None else given
                if selection not in ("", text):
                    raise HostError("The text is no longer what was pasted.")
            case _:
                return _on_the_system(effect)
        return {}


def _on_the_system(effect: Message) -> Message:
    from talon_model.hosts import os as system

    match effect["effect"]:
        case "read":
            return dict(system.read_clipboard())
        case "copy":
            system.write_clipboard(effect["text"])
        case "browser":
            system.open_url(effect["url"])
        case "speak":
            system.speak(effect["text"])
        case "control" if effect["name"] == "stop_speaking":
            system.stop_speaking()
        case _:
            raise HostError("A terminal cannot do that. It works under `model listen`.")
    return {}


def _phrase_for(typed: str, panel: Message, has_question: bool) -> str:
    if not typed:
        return "skip question" if has_question else "repeat question"
    if any(line["say"] == f"choose {typed}" for line in panel["lines"]):
        return f"choose {typed}"
    words = typed.lower().replace("'", "").rstrip(".")
    is_phrase = words in (*panel["buttons"], "im sure", "i am sure", "yes proceed", "confirmed")
    if is_phrase or words.startswith(("choose ", "reply ", "add detail ", "model ")):
        return typed
    return f"reply {typed}" if has_question else f"add detail {typed}"


class Streams:
    """Standard input and output, byte for byte. Output is written in the encoding that the input came in."""

    def __init__(self) -> None:
        self.has_written = False
        self._taken: list[bytes] = []
        self._is_reading = False
        self._is_closing = False
        self._was_signalled = False
        self._mark, self._encoding = b"", "utf-8"

    def cancel_on_signals(self) -> None:
        """A signal to stop becomes one `KeyboardInterrupt`, and never cuts the output short."""

        def stop(number: int, frame: object) -> None:
            is_first, self._was_signalled = not self._was_signalled, True
            if is_first and sys.platform != "win32":
                signal.alarm(_SECONDS_TO_CLOSE)  # ends us if nobody takes the output
            if is_first and not self._is_closing:
                raise KeyboardInterrupt

        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
            if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, stop)

    def begin_closing(self) -> None:
        self._is_closing = True

    def selection(self, patient: bool = True) -> str:
        """Unless `patient`, a pipe that has nothing ready counts as empty."""
        if not self._is_reading and _has_input(patient):
            self._is_reading, size = True, 0
            while size <= _MOST_BYTES and (more := self._take()):
                size += more
        data = b"".join(self._taken)
        if len(data) > _MOST_BYTES:
            raise HostError("The input is too long: the limit is 2,000,000 characters. Give less at a time.")
        self._mark, self._encoding = next(
            (each for each in _MARKS if data.startswith(each[0])), (b"", "utf-8")
        )
        try:
            return data.removeprefix(self._mark).decode(self._encoding)
        except UnicodeDecodeError as error:
            raise HostError(
                f"The input is not text: it is binary, or not UTF-8 (byte {error.start}). Save it as UTF-8."
            ) from error

    def write(self, text: str) -> None:
        if sys.stdout.isatty():
            text = printable(text).removesuffix("\n") + "\n"
        self._write(self._mark + text.encode(self._encoding, "replace"))

    def give_back(self) -> None:
        """An editor replaces its selection with our output, whatever our exit status."""
        if self.has_written or sys.stdout is None or sys.stdout.isatty():
            return
        if not (self._is_reading or _has_input(patient=False)):
            return
        while self._write(b"".join(self._taken)):
            self._taken.clear()
            if (self._was_signalled and not _has_input(patient=False)) or not self._take():
                break

    def _take(self) -> int:
        # In one call, so that no signal can fall between reading a piece and keeping it.
        self._taken.extend(map(os.read, [0], [1 << 16]))
        return len(self._taken[-1])

    def _write(self, data: bytes) -> bool:
        self._is_closing = self.has_written = True
        try:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        except OSError as error:
            # Python would complain again when it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if isinstance(error, BrokenPipeError):  # the reader has had enough, as `head` does
                return False
            raise HostError(f"Standard output cannot be written: {error.strerror}.") from error
        return True


def _has_input(patient: bool) -> bool:
    if sys.stdin is None:
        return False
    mode = os.fstat(0).st_mode
    if not (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)):
        return stat.S_ISREG(mode)
    if patient and stat.S_ISFIFO(mode):
        return True
    if sys.platform == "win32":
        import _winapi
        import msvcrt
        import time

        deadline = time.monotonic() + _GLANCE_SECONDS
        try:
            while not (ready := _winapi.PeekNamedPipe(msvcrt.get_osfhandle(0))[0]):
                if time.monotonic() > deadline:
                    break
                time.sleep(0.01)
        except OSError:  # it is closed, and empty
            return False
        return bool(ready)
    # Some editors pipe through a socket, but so do programs that will never write to it.
    import select

    return bool(select.select([0], [], [], _SOCKET_SECONDS if patient else _GLANCE_SECONDS)[0])
