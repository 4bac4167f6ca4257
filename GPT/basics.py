"""What the plugin's other files share."""

import subprocess
from typing import Any

Message = dict[str, Any]

# How Talon reports an action that nobody declares or implements, or an API that this version lacks.
MISSING = (AttributeError, KeyError, NotImplementedError)
NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)
