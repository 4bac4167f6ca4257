"""Obtaining a model: it is downloaded, checked and converted once, into a cache that every home shares."""

import hashlib
import os
import re
import shutil
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from talon_model.base.errors import UserError
from talon_model.base.files import cannot_write
from talon_model.base.job import Job, Progress
from talon_model.base.locations import cache_folder
from talon_model.models.child import Child

if TYPE_CHECKING:
    import httpx2

_SILENCE_SECONDS = 30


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

    lock = FileLock(f"{model.published.folder}.lock")
    try:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            job.report(Progress(f"Waiting for another download of {model.name}"))
            lock.acquire()
        if not model.is_ready:
            for filename in model.published.files:
                _download(model.published, filename, job)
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


def _download(published: Published, filename: str, job: Job) -> None:
    """The file appears under its name only once it is whole and checked. A broken-off download resumes."""
    import httpx2

    path, digest = published.folder / filename, published.files[filename]
    if path.is_file() and _sha256(path) == digest:
        return
    transfer = _Transfer(published, filename, job)
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "on", "true", "yes"):
        raise transfer.failure("HF_HUB_OFFLINE is set", "Unset it")
    job.report(Progress(f"Downloading {transfer.name}"))
    path.parent.mkdir(parents=True, exist_ok=True)
    silence = float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT") or _SILENCE_SECONDS)
    with httpx2.Client(headers=_headers(), timeout=silence, follow_redirects=True) as client:
        while True:
            before = transfer.furthest
            try:
                transfer.finish(client, digest or transfer.stated_digest(client)).replace(path)
                return
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                if transfer.furthest == before:  # a connection that drops is tried for as long as it gains
                    cause = str(error).partition("\n")[0] or type(error).__name__
                    raise transfer.failure(cause, "Check the connection") from error


class _Transfer:
    """The part that has arrived lies beside the file's place."""

    def __init__(self, published: Published, filename: str, job: Job) -> None:
        hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
        path = published.folder / filename
        self.name = f"{published.repository}/{filename}"
        self.furthest = 0
        self._url = f"{hub}/{quote(published.repository)}/resolve/{published.revision}/{quote(filename)}"
        self._part = path.with_name(f".{path.name}.part")
        self._job = job

    def stated_digest(self, client: "httpx2.Client") -> str:
        """The hub gives a large file's SHA-256 with the redirect to it, and a mirror as the file's tag."""
        head = client.head(self._url, follow_redirects=False)
        for _ in range(client.max_redirects):
            if head.next_request and "x-linked-etag" not in head.headers:
                head = client.send(head.next_request, follow_redirects=False)
        self._require_offered(head)
        digest: str = head.headers.get("x-linked-etag", head.headers.get("etag", "")).strip('"')
        if not re.fullmatch("[0-9a-f]{64}", digest):
            raise self.failure("no SHA-256 is given for it", "Download it yourself and set gguf to its path")
        return digest

    def finish(self, client: "httpx2.Client", digest: str) -> Path:
        start = self._part.stat().st_size if self._part.exists() else 0
        headers = {"Range": f"bytes={start}-"} if start else {}
        with client.stream("GET", self._url, headers=headers) as response:
            if not (start and response.status_code == 416):  # which says that we have it all
                self._require_offered(response)
                self._receive(response, start if response.status_code == 206 else 0)
        if _sha256(self._part) == digest:
            return self._part
        self._part.unlink()
        if not start:
            raise self.failure("it arrived damaged", "Check the connection")
        self.furthest = 0
        return self.finish(client, digest)  # the beginning may have been another version's

    def failure(self, cause: str, remedy: str) -> UserError:
        return UserError(
            f"{self.name} could not be downloaded from huggingface.co: {cause}. {remedy}, then try again."
        )

    def _require_offered(self, response: "httpx2.Response") -> None:
        if response.status_code in (401, 403, 404):
            raise NotOffered(f"huggingface.co does not offer {self.name}. Check the name.")
        if not response.next_request:
            response.raise_for_status()

    def _receive(self, response: "httpx2.Response", start: int) -> None:
        length = int(response.headers.get("content-length", 0))
        total = start + length if length else 0
        with self._part.open("ab" if start else "wb") as part:
            for piece in response.iter_bytes():
                part.write(piece)
                # It stands still while a server that cannot resume sends the beginning again.
                self.furthest = max(self.furthest, part.tell())
                self._job.report(Progress(f"Downloading {self.name}", self.furthest, total, "bytes"))
            part.flush()
            os.fsync(part.fileno())


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _headers() -> dict[str, str]:
    """With the token of `hf auth login`, for a gated model. The client drops it on a redirect elsewhere."""
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    stored = Path(os.environ.get("HF_TOKEN_PATH") or Path(home, "token")).expanduser()
    token = (os.environ.get("HF_TOKEN") or (stored.read_text("utf-8") if stored.is_file() else "")).strip()
    headers = {"Accept-Encoding": "identity"}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    return headers
