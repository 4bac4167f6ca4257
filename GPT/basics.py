"""What the plugin's other files share."""

import re
import subprocess
from typing import Any

Message = dict[str, Any]

# How Talon reports an action that nobody declares or implements, or an API that this version lacks.
MISSING = (AttributeError, KeyError, NotImplementedError)
NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def with_quotes(message: str) -> str:
    """In place of the backticks around a phrase."""
    return re.sub(r"`([^`]+)`", r"“\1”", message)
