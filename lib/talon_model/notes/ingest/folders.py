"""Which folders hold the user's notes."""

import os
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path

from talon_model.base.errors import UserError
from talon_model.base.files import private_folder
from talon_model.base.locations import config_folder
from talon_model.settings.user_files import UserFiles, user_lines

_ADDED = "note-folders.txt"
NO_FOLDERS = "No notes are indexed. Run `model index FOLDER`, or list folders under `notes` in config.toml."


class Folders:
    """Those in config.toml, those added by `model index`, and our own for `model remember`."""

    def __init__(self, configured: Iterable[str] = ()) -> None:
        self._home = real_path(config_folder())
        self.own = self._home / "remembered"
        self.configured = configured

    def chosen(self) -> list[Path]:
        names = [name for name in [*self.configured, *user_lines(_ADDED)] if name.strip()]
        return list(dict.fromkeys(map(self._named, names)))

    def without(self, folder: Path, names: Iterable[str]) -> list[str]:
        return [name for name in names if self._named(name) != folder]

    def all(self) -> list[Path]:
        chosen = self.chosen()
        return [*chosen, self.own] if self.own not in chosen and self.own.is_dir() else chosen

    def add(self, folder: Path) -> None:
        if str(folder).splitlines() != [str(folder)]:
            raise UserError(f"{str(folder)!r} has a line break in its name. Rename it.")
        if folder not in self.all():
            UserFiles().edit_lines(_ADDED, lambda names: [*self.without(folder, names), str(folder)])

    def remove(self, folder: Path) -> None:
        UserFiles().edit_lines(_ADDED, lambda names: self.without(folder, names))

    def write_note(self, text: str) -> Path:
        """Named for today, so that the date finds it."""
        name = date.today()
        try:
            private_folder(self.own)
            for number in count(1):
                path = self.own / (f"{name}.md" if number == 1 else f"{name} ({number}).md")
                with suppress(FileExistsError):
                    path.touch(mode=0o600, exist_ok=False)
                    break
            path.write_text(text if text.endswith("\n") else f"{text}\n", "utf-8", "replace", newline="")
        except OSError as error:
            raise UserError(
                f"The note could not be saved in {self.own}: {error.strerror}. "
                "Check that folder's permissions and the free space on its disk."
            ) from error
        return path

    def _named(self, name: str) -> Path:
        return real_path(self._home / os.path.expanduser(name))


def real_path(path: str | Path) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))


def why_unusable(folder: Path) -> str:
    if os.path.isdir(folder):
        return ""
    if os.path.exists(folder):
        return f"{folder} is a file. Give the folder that holds your notes."
    return f"{folder} does not exist, so there were no notes found in that folder. Check its name."
