"""Obtaining a model: it is downloaded, checked and converted once, into a cache that every home shares."""

import os
import shutil
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from talon_model.base.errors import UserError
from talon_model.base.files import cannot_write
from talon_model.base.job import Job, Progress
from talon_model.base.locations import cache_folder
from talon_model.models.child import Child


class NotOffered(UserError):
    """The hub answered, and does not give out that file."""


@dataclass(frozen=True)
class Published:
    """Files on huggingface.co."""

    repository: str
    revision: str  # a commit
    files: Mapping[str, str]  # each one's SHA-256. For a file that the user names it is "", and the hub says

    @property
    def folder(self) -> Path:
        return Path(cache_folder(), "downloads", self.repository.replace("/", "--"))


@dataclass(frozen=True)
class StoredModel:
    """With only `name` and `published`, the files are used as they are, and `path` is their folder."""

    name: str  # as a message calls it
    published: Published
    # The file or folder in the cache that it becomes. Give it a new name whenever its content changes.
    place: str = ""
    # A module whose `convert(downloads: Path, target: Path, job: Job, *options)` makes that file or folder.
    # With none, the one published file is moved there.
    converter: str = ""
    options: tuple[str, ...] = ()

    @property
    def path(self) -> Path:
        return Path(cache_folder(), self.place) if self.place else self.published.folder

    @property
    def is_ready(self) -> bool:
        """Whatever is under its own name is whole, so this needs no network."""
        if self.place:
            return self.path.exists()
        return all((self.path / name).is_file() for name in self.published.files)

    def obtain(self, job: Job, variables: Mapping[str, str] = {}) -> Path:
        """The work is a child's, so that a cancel ends it at once. `variables` may name a proxy for it."""
        if not self.is_ready:
            with closing(Child(__name__, variables)) as child:
                try:
                    child.call("prepare", self, job=job)
                except ChildProcessError as error:
                    raise UserError(
                        f"Setting up {self.name} stopped: {error}. Check the free memory, and try again."
                    ) from error
        return self.path


def prepare(model: StoredModel, job: Job) -> None:
    from filelock import FileLock, Timeout

    from talon_model.models.hub import download

    lock = FileLock(f"{model.published.folder}.lock")
    try:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            job.report(Progress(f"Waiting for another download of {model.name}"))
            lock.acquire()
        if not model.is_ready:
            for filename in model.published.files:
                download(model.published, filename, job)
            if model.place:
                _put_in_place(model, job)
    except OSError as error:
        raise cannot_write(model.path, error) from error
    finally:
        lock.release()


def _put_in_place(model: StoredModel, job: Job) -> None:
    downloads = model.published.folder
    model.path.parent.mkdir(parents=True, exist_ok=True)
    if model.converter:
        job.report(Progress(f"Converting {model.name}, once only"))
        drafts = Path(f"{model.path}.draft")
        shutil.rmtree(drafts, ignore_errors=True)  # what an interrupted conversion left
        drafts.mkdir()
        try:
            import_module(model.converter).convert(downloads, drafts / model.path.name, job, *model.options)
            for file in filter(Path.is_file, drafts.rglob("*")):
                with file.open("rb+") as written:
                    os.fsync(written.fileno())
            (drafts / model.path.name).rename(model.path)
        finally:
            shutil.rmtree(drafts)
    else:
        (filename,) = model.published.files
        (downloads / filename).replace(model.path)
    for filename in model.published.files:
        (downloads / filename).unlink(missing_ok=True)
