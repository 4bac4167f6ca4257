"""Reading text as people save it, and writing files in one step."""

import codecs
import errno
import glob
import json
import locale
import os
import re
import shutil
import sys
import tempfile
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from talon_model.base.errors import UserError

# Bytes that are not Unicode are from an older Notepad. A library that guesses would cost the engine 27 MB.
_AS_NOTEPAD = "talon-model-notepad"
_CODE_PAGE = locale.getencoding() if sys.platform == "win32" else "cp1252"
_BOM = "\ufeff"
_DOS_END_OF_FILE = "\x1a"
_LINE = re.compile(r"([^\r\n]*)(\r\n|\r|\n|\Z)")
STRAY_SPACES = str.maketrans({"\u00a0": " ", "\u2009": " ", "\u202f": " ", "\u3000": " ", "\u200b": None})
_MOST_BYTES = 1_000_000
# Windows neither replaces nor deletes a file while it is being read, or scanned for viruses.
_SECONDS_FOR_READERS = 5.0 if sys.platform == "win32" else 0.0


def _as_notepad(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode(_CODE_PAGE, "replace"), error.end


codecs.register_error(_AS_NOTEPAD, _as_notepad)


def read_text(path: Path) -> str:
    """A settings or list file, with plain line feeds, whatever the editor saved it as."""
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}. Check its permissions.") from error
    if len(data) > _MOST_BYTES:
        raise UserError(f"{path} is too long: the limit is 1 MB. Shorten it.")
    text = data.decode(json.detect_encoding(data), _AS_NOTEPAD)
    if "\0" in text:
        raise UserError(f"{path} is not a text file. Save it as UTF-8.")
    # Files that were joined with `cat` have a BOM in the middle.
    return text.replace(_BOM, "").removesuffix(_DOS_END_OF_FILE).replace("\r\n", "\n").replace("\r", "\n")


def doubt_about(path: Path) -> str:
    """Off Windows nothing says which code page a file has, and a few names are too few to tell it by."""
    with suppress(OSError), path.open("rb") as file:  # `read_text` reports one that cannot be read
        data = file.read(_MOST_BYTES)
        if sys.platform != "win32" and json.detect_encoding(data).startswith("utf-8"):
            for number, line in enumerate(data.splitlines(), 1):
                stray = re.sub("[^\udc80-\udcff]", "", line.decode("utf-8", "surrogateescape"))
                unsure = stray.encode("utf-8", "surrogateescape")
                if (read := unsure.decode("cp1252", "replace")) != unsure.decode("cp1250", "replace"):
                    guess = f"it is not Unicode, so it was read as Windows-1252, with '{read[:10]}' in it"
                    return f"{path}, line {number}: {guess}. Save the file as UTF-8."
    return ""


def private_folder(path: str | Path) -> Path:
    folder = Path(path)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def private_file(path: Path) -> Path:
    """Creates the file if need be, before a library can create it with wider permissions."""
    private_folder(path.parent)
    path.touch(mode=0o600)
    return path


def write_privately(path: Path, text: str) -> None:
    """Replaces the file in one step, so a reader or a crash never meets half of it."""
    with _draft_of(path) as draft:
        draft.write_text(text, "utf-8")


def rewrite(path: Path, text: str) -> None:
    """Like `write_privately`, for a file of the user's. `text` is what `read_text` gave, edited.

    The lines that are unchanged keep their bytes, the file keeps its permissions, and a link stays a link.
    """
    path = path.resolve()
    try:
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, "it is read-only")
        data = _saved_like(path.read_bytes() if path.exists() else b"", text)
        with _draft_of(path) as draft, draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
            if path.exists():
                shutil.copymode(path, draft)
    except OSError as error:
        raise cannot_write(path, error) from error


def remove(path: Path) -> None:
    _once_readers_are_done(lambda: path.unlink(missing_ok=True))


def remove_drafts(path: Path) -> None:
    """A crash during a save leaves one. Only the file's one writer can know that none is in use."""
    for draft in path.parent.glob(f".{glob.escape(path.name)}.*"):
        remove(draft)


def try_writing(folder: Path) -> None:
    """Raises the `OSError` that a new file there would meet."""
    with tempfile.TemporaryFile(dir=private_folder(folder)) as probe:
        probe.write(bytes(1 << 16))
        probe.flush()


def is_disk_full(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT)


def cannot_write(path: str | Path, error: OSError) -> UserError:
    if is_disk_full(error):
        return UserError(f"{path} cannot be written: the disk is full. Free some space, and try again.")
    return UserError(f"{path} cannot be written: {error.strerror}. Check its permissions, and try again.")


def _saved_like(old: bytes, text: str) -> bytes:
    """The code page of an old file is only a guess, so its lines are copied and never encoded again."""
    orders = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
    encoding = next((name for name in orders if old.startswith(_BOM.encode(name))), json.detect_encoding(old))
    exact = old.decode(encoding, "surrogateescape")
    is_unicode = exact == old.decode(encoding, _AS_NOTEPAD)
    old_lines = _LINE.findall(exact.removeprefix(_BOM).removesuffix(_DOS_END_OF_FILE))
    usual_ending = old_lines[0][1] or "\n"

    unchanged: defaultdict[str, deque[bytes]] = defaultdict(deque)
    for line, ending in old_lines:
        as_read = line.encode(encoding, "surrogateescape").decode(encoding, _AS_NOTEPAD).replace(_BOM, "")
        saved = (line + (ending or usual_ending)).encode(encoding, "surrogateescape")
        unchanged[as_read.translate(STRAY_SPACES)].append(saved)

    pieces = [_BOM.encode(encoding)] if exact.startswith(_BOM) else []
    for line in text.removesuffix("\n").split("\n") if text else ():
        if copies := unchanged[line.translate(STRAY_SPACES)]:
            pieces.append(copies.popleft())
        elif not is_unicode and line.encode(_CODE_PAGE, "replace").decode(encoding, _AS_NOTEPAD) == line:
            pieces.append((line + usual_ending).encode(_CODE_PAGE))
        else:
            pieces.append((line + usual_ending).encode(encoding))
    return b"".join(pieces)


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    descriptor, name = tempfile.mkstemp(dir=private_folder(path.parent), prefix=f".{path.name}.")
    os.close(descriptor)
    try:
        yield Path(name)
        _once_readers_are_done(lambda: os.replace(name, path))
    finally:
        Path(name).unlink(missing_ok=True)


def _once_readers_are_done(change: Callable[[], None]) -> None:
    deadline = time.monotonic() + _SECONDS_FOR_READERS
    while True:
        try:
            return change()
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.01)
