"""All our dealings with PortAudio. These functions are called in a child process.

PortAudio lists devices only as it starts, lets ALSA print to standard error, and can hang or abort when a
device goes. A process can be started afresh, silenced and killed.
"""

import queue
from functools import cache
from typing import Any, NamedTuple

RATE = 16_000
_BLOCK_SECONDS, _STALL_SECONDS = 0.064, 3

_blocks: queue.SimpleQueue[bytes] = queue.SimpleQueue()


class Device(NamedTuple):
    name: str
    number: int
    rate: int


def devices() -> list[Device] | None:
    """The inputs, the default first. None if PortAudio is not installed."""
    try:
        import sounddevice  # type: ignore[import-untyped]
    except OSError:
        return None
    inputs = [each for each in sounddevice.query_devices() if each["max_input_channels"]]
    found = [Device(each["name"], each["index"], round(each["default_samplerate"])) for each in inputs]
    return sorted(found, key=lambda device: device.number != sounddevice.default.device[0])


def record(device: Device) -> int:
    """Starts recording, and returns the rate."""
    import sounddevice

    try:
        sounddevice.check_input_settings(device.number, 1, "int16", samplerate=RATE)
    except sounddevice.PortAudioError:
        rate = device.rate
    else:
        rate = RATE
    _stream(device.number, rate).start()
    return rate


def next_block() -> bytes:
    """16-bit mono samples, or none if they have stopped coming."""
    try:
        return _blocks.get(timeout=_STALL_SECONDS)
    except queue.Empty:
        return b""


def play(samples: bytes) -> None:
    import sounddevice

    with sounddevice.RawOutputStream(RATE, channels=1, dtype="int16") as stream:
        stream.write(samples)


@cache  # A stream that nothing refers to is closed.
def _stream(index: int, rate: int) -> Any:
    import sounddevice

    def keep(block: bytes, *details: object) -> None:
        _blocks.put(bytes(block))

    block_size = round(rate * _BLOCK_SECONDS)
    return sounddevice.RawInputStream(rate, block_size, index, channels=1, dtype="int16", callback=keep)
