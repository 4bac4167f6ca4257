"""A frozen value that outlives the engine, in a JSON file that only the user can read."""

import json
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from talon_model.base.errors import UserError
from talon_model.base.files import remove, remove_drafts, write_privately

Value = TypeVar("Value")

_FORMAT = 1


class SavedValue(Generic[Value]):
    """Makes no file while there is nothing to keep."""

    def __init__(self, path: Path, kind: type[Value]) -> None:
        self._path, self._adapter = path, TypeAdapter(kind)
        self._aside = path.with_suffix(".unreadable")
        self._lock = threading.Lock()
        self._empty = kind()
        self._on_disk: Value | None = None

    def load(self) -> Value:
        """A file that cannot be read is moved aside, so that saving cannot destroy it."""
        remove_drafts(self._path)
        try:
            stored = json.loads(self._path.read_bytes())
            if stored["format"] != _FORMAT:
                raise ValueError("it was written by a newer talon-model")
            self._on_disk = self._adapter.validate_python(stored["value"])
        except FileNotFoundError:
            self._on_disk = self._empty
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            self._path.replace(self._aside)
            raise UserError(
                f"{self._path} is damaged, or is from a newer talon-model. What it held is not in force, "
                f"and it is now {self._aside.name}."
            ) from error
        return self._on_disk

    def save(self, current: Callable[[], Value]) -> None:
        """The value is read under the lock, so an older one never overwrites a newer."""
        with self._lock:
            if (value := current()) == self._on_disk:
                return
            if value == self._empty:
                remove(self._path)
            else:
                stored = {"format": _FORMAT, "value": self._adapter.dump_python(value, mode="json")}
                write_privately(self._path, json.dumps(stored))
            self._on_disk = value

    def erase(self) -> None:
        self.save(lambda: self._empty)
        with self._lock:
            remove(self._aside)
            remove_drafts(self._path)
