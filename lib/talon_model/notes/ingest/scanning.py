"""The user's folders, and the notes in them, without what their own tools are told to hide."""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path
from typing import NamedTuple

from talon_model.base.errors import UserError
from talon_model.base.files import private_folder, read_text
from talon_model.base.locations import config_folder
from talon_model.settings.user_files import UserFiles, user_lines

VAULT_SETTINGS = Path(".obsidian", "app.json")
GRAPH_SETTINGS = Path("logseq", "config.edn")

_ADDED = "note-folders.txt"
NO_FOLDERS = "No notes are indexed. Run `model index FOLDER`, or list folders under `notes` in config.toml."


class FileKind(NamedTuple):
    reader: str
    suffixes: str
    most_megabytes: int
    needs_extra: bool = True


_FORMATS = (
    FileKind("markdown", ".md .markdown .mdx .txt .text .rst", 20, needs_extra=False),
    FileKind("org", ".org", 20, needs_extra=False),
    FileKind("canvas", ".canvas", 20, needs_extra=False),
    FileKind("table", ".csv .tsv", 5, needs_extra=False),
    FileKind("pdf", ".pdf", 200),
    FileKind("office", ".docx .doc .odt .rtf .xlsx .xls .ods .pptx .ppt .odp .epub", 100),
    FileKind("html", ".html .htm .xhtml", 20),
    FileKind("message", ".eml .mht .mhtml", 50),
    FileKind("mailbox", ".mbox", 200),
)
_BY_SUFFIX = {suffix: kind for kind in _FORMATS for suffix in kind.suffixes.split()}


def format_of(name: str) -> FileKind | None:
    return _BY_SUFFIX.get(os.path.splitext(name)[1].lower())


def logseq_graph(note: Path) -> Path | None:
    return next((folder for folder in note.parents if os.path.isfile(folder / GRAPH_SETTINGS)), None)


def is_hidden(name: str) -> bool:
    """Covers .trash, .git and .obsidian, and the lock files of editors."""
    return name.startswith((".", "~$")) or name in ("node_modules", "$RECYCLE.BIN", "__MACOSX")


def is_note(name: str) -> bool:
    return format_of(name) is not None


def is_unicode(path: Path) -> bool:
    return _shown(path) == str(path)


class Scan:
    """One walk through the folders, which must be free of links themselves. Nothing stops it."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self.notes: list[Path] = []
        self.linked: list[Path] = []  # what links lead to outside the folders
        self.skipped: dict[str, str] = {}  # path to reason
        self.others: list[Path] = []  # files of kinds that cannot be read
        self._roots = list(folders)
        self._exclusions = Exclusions()
        self._seen: set[Path] = set()
        waiting = self._roots.copy()
        while waiting:
            waiting += self._visit(waiting.pop())
        self.skipped |= self._exclusions.unreadable

    def _visit(self, folder: Path) -> list[Path]:
        if folder in self._seen:
            return []
        self._seen.add(folder)
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            self._skip(folder, f"it cannot be read: {error.strerror}")
            return []
        subfolders = []
        for entry in entries:
            path = folder / entry.name
            if is_hidden(entry.name) or (entry.is_symlink() and not self._follow(path)):
                continue
            if entry.is_dir():
                if not self._exclusions.exclude(path, is_folder=True):
                    subfolders.append(path)
            elif not self._exclusions.exclude(path):
                self._add(path, entry.is_file())
        return subfolders

    def _follow(self, link: Path) -> bool:
        try:
            target = Path(os.path.realpath(link, strict=True))
        except OSError:
            self._skip(link, "it is a broken link")
            return False
        if link.is_relative_to(target) or any(root.is_relative_to(target) for root in self._roots):
            self._skip(link, "it is a link back to a folder that is indexed")
            return False
        # What lies in the folders is found under its own name, or is left out on purpose.
        if any(target.is_relative_to(known) for known in self._roots + self.linked):
            return False
        is_folder = target.is_dir()
        if not (is_folder or is_note(link.name)) or ".trash" in target.parts:
            return False
        if self._exclusions.exclude(link, is_folder) or self._exclusions.exclude(target, is_folder):
            return False
        self.linked.append(target)
        return True

    def _add(self, path: Path, is_file: bool) -> None:
        if not is_note(path.name):
            self.others.append(path)
        elif not is_file:
            self._skip(path, "it is not a regular file")
        elif not is_unicode(path):
            self._skip(path, "its name is not valid Unicode")
        else:
            self.notes.append(path)

    def _skip(self, path: Path, reason: str) -> None:
        self.skipped[_shown(path)] = reason


class Exclusions:
    """What Obsidian lists under "Excluded files", and Logseq under `:hidden`.

    Reads each list once, so make a new one to see changes.
    """

    def __init__(self) -> None:
        self.unreadable: dict[str, str] = {}  # settings files, with what is wrong
        self._filters: dict[Path, list[tuple[Path, re.Pattern[str]]]] = {}

    def exclude(self, path: Path, is_folder: bool = False) -> bool:
        """Every vault above the file has a say, even when only a part of that vault is indexed."""
        return any(
            pattern.search(path.relative_to(vault).as_posix() + ("/" if is_folder else ""))
            for vault, pattern in self._in_force(path.parent)
        )

    def _in_force(self, folder: Path) -> list[tuple[Path, re.Pattern[str]]]:
        if folder not in self._filters:
            inherited = self._in_force(folder.parent) if folder.parent != folder else []
            self._filters[folder] = inherited + [(folder, pattern) for pattern in self._read(folder)]
        return self._filters[folder]

    def _read(self, vault: Path) -> list[re.Pattern[str]]:
        patterns = []
        for name, entries in ((VAULT_SETTINGS, _obsidian_patterns), (GRAPH_SETTINGS, _logseq_patterns)):
            if not os.path.isfile(settings := vault / name):
                continue
            try:
                patterns += [re.compile(entry, re.IGNORECASE) for entry in entries(read_text(settings))]
            except (UserError, ValueError, AttributeError, TypeError, re.error) as error:
                # Nobody can tell what was meant to stay out, so everything does.
                self.unreadable[str(settings)] = f"its vault is left out until it is repaired: {error}"
                return [re.compile("")]
        return patterns


def _obsidian_patterns(settings: str) -> list[str]:
    """Obsidian takes /this/ for a regular expression, and anything else for the start of a path."""
    entries = [entry.strip() for entry in json.loads(settings.strip() or "{}").get("userIgnoreFilters") or []]
    return [
        entry[1:-1] if len(entry) > 2 and entry[0] == entry[-1] == "/" else f"^{re.escape(entry)}"
        for entry in filter(None, entries)
    ]


def _logseq_patterns(settings: str) -> list[str]:
    """Its own folder holds old copies of pages, from before they were tagged."""
    hidden = re.findall(r'^[^;\n]*:hidden\s*\[((?:"[^"]*"|[^"\]])*)\]', settings, re.M)
    entries = ["logseq/", *re.findall('"/?([^"]+)"', " ".join(hidden))]
    return [f"^{re.escape(entry)}" for entry in entries]


def _shown(path: Path) -> str:
    return str(path).encode(errors="replace").decode()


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
