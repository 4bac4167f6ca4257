from contextlib import closing
from pathlib import Path

import pytest

from support.waiting import wait_until
from talon_model.base.errors import UserError
from talon_model.base.job import Job
from talon_model.models.store import StoredModel
from talon_model.notes.ingest import indexer
from talon_model.notes.library import NotesLibrary


class Vault:
    """A folder of notes and the library that searches it."""

    def __init__(self, folder, library):
        self.folder, self.library = folder, library
        folder.mkdir()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def index(self, notes=None):
        for name, content in (notes or {}).items():
            self.write(name, content)
        return self.library.add_folder(self.folder, Job())

    def find(self, query):
        return [Path(passage.path).name for passage in self.library.search(query)]

    def settles_on(self, query, names):
        """Asks the index, which leaves it to the watcher to notice a change."""
        return wait_until(
            lambda: [Path(each.path).name for each in self.library.index.search(query)] == names
        )


@pytest.fixture
def notes_home(tmp_path, monkeypatch):
    monkeypatch.setenv("TALON_MODEL_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def library(notes_home):
    with closing(NotesLibrary()) as library:
        yield library


@pytest.fixture
def vault(tmp_path, library):
    return Vault(tmp_path.resolve() / "vault", library)


@pytest.fixture
def offline(tmp_path, monkeypatch):
    """The embedding model is not in the cache, and cannot be downloaded."""

    def refuse(model, job):
        raise UserError("No connection.")

    monkeypatch.setattr(StoredModel, "obtain", refuse)
    monkeypatch.setattr(StoredModel, "is_ready", False)


@pytest.fixture
def files_read(monkeypatch):
    names, read_note = [], indexer.read_note
    monkeypatch.setattr(
        indexer, "read_note", lambda path, *rest: names.append(path.name) or read_note(path, *rest)
    )
    return names
