"""Finding and opening the microphone. This needs no extra, so `model doctor` can use it."""

import os
import re
import shutil
import sys
from collections.abc import Iterable
from contextlib import closing
from typing import Any, NamedTuple

from talon_model.base.errors import HostError
from talon_model.hosts.listen import portaudio
from talon_model.hosts.os.programs import output_of
from talon_model.models.child import Child
from talon_model.settings.loading import load_settings

_INSTALLERS = {
    "apt-get": "sudo apt-get install libportaudio2",
    "dnf": "sudo dnf install portaudio",
    "pacman": "sudo pacman -S portaudio",
    "zypper": "sudo zypper install libportaudio2",
    "apk": "sudo apk add portaudio",
    "brew": "brew install portaudio",
}
_CHECK_IT = "Check that it is plugged in, and that this program is allowed to use it."
_OPENING_SECONDS = 10
FULL_SCALE = 2**15


class _Source(NamedTuple):
    """One of PulseAudio's or PipeWire's microphones, all of which PortAudio sees as one device."""

    id: str
    name: str


class Microphone:
    """Delivers sound once it has been made. `wanted` is a part of its name, or empty for the default."""

    def __init__(self, wanted: str) -> None:
        self.wanted = wanted
        self._source = source = _source_for(wanted)
        # Asking a sound server costs far less than starting PortAudio.
        self.seconds_between_checks = 8 if source else 15
        routing = {"PULSE_SOURCE": source.id, "PIPEWIRE_NODE": source.id} if source else {}
        self._child = Child(portaudio.__name__, routing, urgent=True)
        try:
            device = _device_for("" if source else wanted, self._child)
            self.name = source.name if source else device.name
            self.rate: int = _ask(self._child, "record", device)
            if not self.read():
                raise HostError(f"The microphone '{self.name}' delivers no sound. {_CHECK_IT}")
        except BaseException:
            self.close()
            raise

    def read(self) -> bytes:
        """A block of 16-bit mono samples, or none once the microphone has died or been interrupted."""
        try:
            return bytes(self._child.call("next_block")) if self._child.running else b""
        except ChildProcessError:
            return b""

    def is_superseded(self) -> bool:
        """Whether opening it now would give another microphone, or none."""
        try:
            if self._source:
                return _source_for(self.wanted) != self._source
            if sys.platform == "linux":
                return False  # ALSA does not list a device that is in use.
            with closing(Child(portaudio.__name__)) as child:
                return _device_for(self.wanted, child).name != self.name
        except HostError:
            return True

    def interrupt(self) -> None:
        """Any thread may call this."""
        self._child.kill()

    def close(self) -> None:
        self._child.close()


def wanted_microphone() -> str:
    return load_settings().config.listen.microphone or ""


def _source_for(wanted: str) -> _Source | None:
    """None if there is no sound server."""
    try:
        about, listing = _pactl("info"), _pactl("list", "sources")
    except HostError:
        return None
    default = os.environ.get("PULSE_SOURCE") or "".join(re.findall(r"^Default Source: (.*)", about, re.M))
    known = [_Source(*names) for names in re.findall(r"^\tName: (.*)\n\tDescription: (.*)", listing, re.M)]
    # A loudspeaker's monitor has the name of its headset too.
    known.sort(key=lambda source: (source.id != default, source.id.endswith(".monitor")))
    fitting = [source for source in known if wanted.casefold() in f"{source.id}\n{source.name}".casefold()]
    if known and not fitting:
        raise _absent(wanted, (source.name for source in known))
    return fitting[0] if fitting else None


def _pactl(*question: str) -> str:
    return output_of(["env", "LC_ALL=C.UTF-8", "LANGUAGE=", "pactl", *question]).decode(errors="replace")


def _device_for(wanted: str, child: Child) -> portaudio.Device:
    devices: list[portaudio.Device] | None = _ask(child, "devices")
    if devices is None:
        commands = (command for manager, command in _INSTALLERS.items() if shutil.which(manager))
        install = next(commands, "pip install --force-reinstall sounddevice")
        raise HostError(f"PortAudio, which reads the microphone, is missing. Install it with `{install}`.")
    if fitting := [device for device in devices if wanted.casefold() in device.name.casefold()]:
        return fitting[0]
    raise _absent(wanted, (device.name for device in devices))


def _ask(child: Child, function: str, *arguments: object) -> Any:
    try:
        return child.call(function, *arguments, seconds=_OPENING_SECONDS)
    except (ChildProcessError, TimeoutError) as error:
        reason = str(error).rstrip(".") or "no answer came"
        raise HostError(f"The microphone cannot be opened: {reason}. {_CHECK_IT}") from error


def _absent(wanted: str, names: Iterable[str]) -> HostError:
    if choices := ", ".join(f"'{name}'" for name in dict.fromkeys(names)):
        return HostError(
            f"No microphone is called '{wanted}'. "
            f"Plug it in, or set `microphone` under [listen] in config.toml to one of {choices}."
        )
    return HostError("No microphone was found. Plug one in, and check the system's sound settings.")
