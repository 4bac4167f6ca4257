"""The user's folders, and the notes in them, without what their own tools are told to hide."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path
from typing import NamedTuple

from talon_model.base.errors import UserError
from talon_model.base.files import cannot_write, private_folder, read_text
from talon_model.base.locations import config_folder
from talon_model.settings.user_files import UserFiles, user_lines

VAULT_SETTINGS = Path(".obsidian", "app.json")
GRAPH_SETTINGS = Path("logseq", "config.edn")

_ADDED = "note-folders.txt"


class FileKind(NamedTuple):
    reader: str
    most_megabytes: int


_FORMATS = {
    ".md .markdown .mdx .txt .text .rst .org .canvas": FileKind("text", 20),
    ".csv .tsv": FileKind("text", 5),
    ".pdf": FileKind("pdf", 200),
    ".docx .doc .odt .rtf .xlsx .xls .ods .pptx .ppt .odp .epub": FileKind("office", 100),
    ".html .htm .xhtml": FileKind("html", 20),
    ".eml .mht .mhtml": FileKind("message", 50),
    ".mbox": FileKind("mailbox", 200),
}
_BY_SUFFIX = {suffix: kind for suffixes, kind in _FORMATS.items() for suffix in suffixes.split()}


def format_of(name: str) -> FileKind | None:
    return _BY_SUFFIX.get(os.path.splitext(name)[1].lower())


def needs_converter(name: str) -> bool:
    return (kind := format_of(name)) is not None and kind.reader != "text"


def logseq_graph(note: Path) -> Path | None:
    return next((folder for folder in note.parents if os.path.isfile(folder / GRAPH_SETTINGS)), None)


def is_hidden(name: str) -> bool:
    """Covers .trash, .git and .obsidian, and the lock files of editors."""
    return name.startswith((".", "~$")) or name in ("node_modules", "$RECYCLE.BIN", "__MACOSX")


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
        waiting, seen = self._roots.copy(), set()
        while waiting:
            if (folder := waiting.pop()) not in seen:
                seen.add(folder)
                waiting += self._visit(folder)
        self.skipped |= self._exclusions.unreadable

    def _visit(self, folder: Path) -> Iterator[Path]:
        """Takes its files, and yields its folders."""
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            self.skipped[_shown(folder)] = f"it cannot be read: {error.strerror}"
            return
        for entry in entries:
            path = folder / entry.name
            if is_hidden(entry.name) or (entry.is_symlink() and not self._follow(path)):
                continue
            if self._exclusions.exclude(path, entry.is_dir()):
                continue
            if entry.is_dir():
                yield path
            elif not format_of(entry.name):
                self.others.append(path)
            elif entry.is_file() and is_unicode(path):
                self.notes.append(path)
            else:
                reason = "its name is not valid Unicode" if entry.is_file() else "it is not a regular file"
                self.skipped[_shown(path)] = reason

    def _follow(self, link: Path) -> bool:
        try:
            target = Path(os.path.realpath(link, strict=True))
        except OSError:
            self.skipped[_shown(link)] = "it is a broken link"
            return False
        if link.is_relative_to(target) or any(root.is_relative_to(target) for root in self._roots):
            self.skipped[_shown(link)] = "it is a link back to a folder that is indexed"
            return False
        # What lies in the folders is found under its own name, or is left out on purpose.
        if any(target.is_relative_to(known) for known in self._roots + self.linked):
            return False
        is_folder = target.is_dir()
        if not (is_folder or format_of(link.name)) or ".trash" in target.parts:
            return False
        if self._exclusions.exclude(link, is_folder) or self._exclusions.exclude(target, is_folder):
            return False
        self.linked.append(target)
        return True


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

    def __init__(self, configured: Sequence[str]) -> None:
        self.configured = configured
        self.own = real_path(config_folder()) / "remembered"

    def chosen(self) -> list[Path]:
        names = filter(str.strip, [*self.configured, *user_lines(_ADDED)])
        return list(dict.fromkeys(map(self._named, names)))

    def all(self) -> list[Path]:
        chosen = self.chosen()
        return [*chosen, self.own] if self.own not in chosen and self.own.is_dir() else chosen

    def add(self, folder: Path) -> None:
        if str(folder).splitlines() != [str(folder)]:
            raise UserError(f"{str(folder)!r} has a line break in its name. Rename it.")
        if folder not in self.all():
            UserFiles().edit_lines(_ADDED, lambda names: [*self._without(folder, names), str(folder)])

    def remove(self, folder: Path) -> None:
        if folder not in self.chosen():
            raise UserError(f"{folder} is not one of your notes folders.")
        if len(kept := self._without(folder, self.configured)) < len(self.configured):
            UserFiles().set_config("notes", kept)
            self.configured = kept
        UserFiles().edit_lines(_ADDED, lambda names: self._without(folder, names))

    def write_note(self, text: str) -> Path:
        """Named for today, so that the date finds it."""
        names = (f"{date.today()} ({number}).md".replace(" (1)", "") for number in count(1))
        try:
            for path in map(private_folder(self.own).joinpath, names):
                with suppress(FileExistsError):
                    path.touch(mode=0o600, exist_ok=False)
                    break
            path.write_text(text if text.endswith("\n") else f"{text}\n", "utf-8", "replace", newline="")
        except OSError as error:
            raise cannot_write(self.own, error) from error
        return path

    def _without(self, folder: Path, names: Iterable[str]) -> list[str]:
        return [name for name in names if self._named(name) != folder]

    def _named(self, name: str) -> Path:
        return real_path(self.own.parent / os.path.expanduser(name))


def real_path(path: str | Path) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))


def why_unusable(folder: Path) -> str:
    if os.path.isdir(folder):
        return ""
    if os.path.exists(folder):
        return f"{folder} is a file. Give the folder that holds your notes."
    return f"{folder} does not exist, so there were no notes found in that folder. Check its name."
