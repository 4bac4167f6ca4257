"""What the operating system does for any host outside Talon. A failure is a `HostError`."""

from talon_model.hosts.os.current_desktop import read_clipboard, write_clipboard
from talon_model.hosts.os.programs import open_url
from talon_model.hosts.os.voice import speak, stop_speaking

__all__ = ["open_url", "read_clipboard", "speak", "stop_speaking", "write_clipboard"]
