"""Our own names, and where our files are.

Every `model` command imports this, so it deals in strings: `pathlib` and `platformdirs` together take
longer to import than a whole command takes to run.
"""

import os
import sys

# Words that the `model` command takes for itself, so that no phrase may begin with one.
SUBCOMMANDS = ("listen", "index", "install", "uninstall", "doctor", "status", "quit", "mcp")


APPLICATION = "talon-model"
HOME_VARIABLE = "TALON_MODEL_HOME"
ADDRESS_FILE = "engine.json"  # in the state folder
CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_DIR")
PACKAGE = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))


def config_folder() -> str:
    """What the user writes: config.toml and their own words."""
    return _home() or _usual_folder("XDG_CONFIG_HOME", "~/.config", "~/Library/Application Support")


def state_folder() -> str:
    """What the engine writes: its address, log, history and notes index."""
    usual = _usual_folder("XDG_STATE_HOME", "~/.local/state", "~/Library/Application Support")
    return _home() or as_others_see(usual)


def cache_folder() -> str:
    """Downloaded and converted models, shared by all homes."""
    return as_others_see(_usual_folder("XDG_CACHE_HOME", "~/.cache", "~/Library/Caches"))


def as_others_see(path: str) -> str:
    """The Microsoft Store's Python keeps what it makes under %LOCALAPPDATA% in a folder of its own.

    It reads from both places, so the user's folder is resolved only where it is shown.
    """
    return os.path.realpath(path) if sys.platform == "win32" else path


def shipped_folder(name: str) -> str:
    """`GPT` or `lists`: inside the package in a wheel, beside `lib` in a checkout."""
    packaged = os.path.join(PACKAGE, name)
    if os.path.isdir(packaged):
        return packaged
    return os.path.join(os.path.dirname(os.path.dirname(PACKAGE)), name)


def _home() -> str:
    home = os.environ.get(HOME_VARIABLE)
    return os.path.abspath(os.path.expanduser(home)) if home else ""


def _usual_folder(xdg_variable: str, on_linux: str, on_mac: str) -> str:
    if sys.platform == "win32":
        parent = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif sys.platform == "darwin":
        parent = on_mac
    else:
        parent = os.environ.get(xdg_variable) or on_linux
    return os.path.join(os.path.expanduser(parent), APPLICATION)
