"""What `model doctor` says of listening."""

from talon_model.hosts.listen.microphone import findings

__all__ = ["findings"]
