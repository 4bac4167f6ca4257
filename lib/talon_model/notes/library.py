"""The user's notes as the engine uses them, and what `model index` and `model doctor` say of them."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from pathlib import Path

from talon_model.base.errors import UserError
from talon_model.base.health import Finding
from talon_model.base.job import Job
from talon_model.notes.enquiry import Enquiry, find, follow_up
from talon_model.notes.index.search_index import IDLE_SECONDS, NotesIndex
from talon_model.notes.ingest.indexer import Indexer
from talon_model.notes.ingest.reading import EMPTY, PRIVATE
from talon_model.notes.ingest.scanning import NO_FOLDERS, Folders, Scan, real_path, why_unusable
from talon_model.notes.passage import Passage, fingerprint
from talon_model.settings.config import Config
from talon_model.settings.loading import load_settings

_CATCH_UP_SECONDS = 3
_MOST_SEARCHES = 5
_SUBJECT = "Notes"
_MOST_KINDS = 12
_MOST_LISTED = 20


@dataclass(frozen=True)
class IndexReport:
    notes: int
    passages: int
    private: int
    skipped: dict[str, str]  # path to reason
    keywords_only: str = ""  # why the embedding model could not be had
    other_kinds: Counter[str] = field(default_factory=Counter)  # the files that cannot be read, by suffix
    partly_private: int = 0
    no_readers: str = ""  # why the readers of documents could not be had

    @classmethod
    def of(
        cls, index: NotesIndex, unscanned: dict[str, str], others: Iterable[Path], folder: Path | None = None
    ) -> "IndexReport":
        """`unscanned` and `others` are what the scan left. With a folder, it covers that one alone."""
        prefix = os.path.join(folder, "") if folder else ""
        entries = {path: entry for path, entry in index.notes.entries().items() if path.startswith(prefix)}
        unread = {
            path: entry.problem
            for path, entry in entries.items()
            if entry.problem not in ("", EMPTY, PRIVATE)
        }
        return cls(
            notes=sum(entry.passages > 0 for entry in entries.values()),
            passages=sum(entry.passages for entry in entries.values()),
            private=sum(entry.withheld and not entry.passages for entry in entries.values()),
            skipped={path: reason for path, reason in unscanned.items() if path.startswith(prefix)} | unread,
            keywords_only=index.embedder.problem,
            other_kinds=kinds_of(path for path in others if str(path).startswith(prefix)),
            partly_private=sum(entry.withheld and entry.passages > 0 for entry in entries.values()),
        )

    def no_notes_in(self, folder: Path) -> str:
        reason = "It needs text, Markdown, PDF, office, web or e-mail files."
        if self.private:
            reason = "They are all tagged as private."
        return "\n".join([f"{folder}: no notes found in that folder. {reason}", *self._skipped_lines])

    @property
    def summary(self) -> str:
        lines = [f"Indexed {counted(self.notes, 'note')} in {counted(self.passages, 'passage')}."]
        if self.private:
            lines.append(f"Left out {counted(self.private, 'private note')}.")
        if self.partly_private:
            lines.append(f"Left out the private parts of {counted(self.partly_private, 'note')}.")
        if self.keywords_only:
            lines.append(f"Search uses keywords alone for now. {self.keywords_only}")
        return "\n".join(lines + self._skipped_lines)

    @property
    def _skipped_lines(self) -> list[str]:
        lines = [f"Skipped {counted(len(self.skipped), 'file')}:"] if self.skipped else []
        lines += [f"  {path}: {reason}" for path, reason in sorted(self.skipped.items())[:_MOST_LISTED]]
        if len(self.skipped) > _MOST_LISTED:
            lines.append(f"  and {len(self.skipped) - _MOST_LISTED} more")
        return lines + list(filter(None, [self.no_readers, self._other_kinds_line]))

    @property
    def _other_kinds_line(self) -> str:
        if not (total := self.other_kinds.total()):
            return ""
        commonest = self.other_kinds.most_common(_MOST_KINDS)
        kinds = [f"{count:,} {kind}" for kind, count in commonest]
        if rest := total - sum(count for _, count in commonest):
            kinds.append(f"{rest:,} more")
        return f"Skipped {counted(total, 'file')} of kinds that cannot be read: {', '.join(kinds)}."

    @property
    def unsearched(self) -> str:
        """For a search that found nothing: what it could not look in."""
        if not (files := len(self.skipped) + self.other_kinds.total()):
            return ""
        return f"{counted(files, 'file')} in your folders could not be read; `model index` says which."


def kinds_of(paths: Iterable[Path]) -> Counter[str]:
    return Counter(
        path.suffix.lower().encode(errors="replace").decode() or "without a suffix" for path in paths
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class NotesLibrary:
    """One for each engine. It opens and starts nothing until there is a folder to index."""

    def __init__(self) -> None:
        self.index = NotesIndex.open()
        self._folders = Folders()
        self._indexer = Indexer(self.index, self._folders)
        # A scan that did not know the settings would drop the user's folders and read their private notes.
        self._adopt(load_settings().config)
        self._scanned_with: object = None

    def configure(self, config: Config) -> None:
        """Begins indexing and watching, and again whenever the settings for notes have changed."""
        self.index.idle.seconds = min(IDLE_SECONDS, config.unload_after_seconds)
        if (config.notes, config.private_tags) != self._scanned_with:
            self._scanned_with = config.notes, config.private_tags
            self._adopt(config)
            self._indexer.rescan()

    def add_folder(self, folder: Path | None, job: Job) -> IndexReport:
        """Indexes and remembers a folder; with None, refreshes them all."""
        if folder is not None:
            folder = real_path(folder)
            if reason := why_unusable(folder):
                raise UserError(reason)
            if not (scan := Scan([folder])).notes:
                empty = IndexReport(0, 0, 0, scan.skipped, other_kinds=kinds_of(scan.others))
                raise UserError(empty.no_notes_in(folder))
            self._folders.add(folder)
        self._indexer.finish(job)
        report = self._report(folder)
        if not report.notes:
            raise UserError(report.no_notes_in(folder) if folder else self.trouble())
        return report

    def remove_folder(self, folder: Path) -> None:
        """One that config.toml lists must have been taken out of there."""
        self._folders.remove(folder)
        self._indexer.rescan()

    def search(self, query: str, limit: int = 10) -> list[Passage]:
        """Each note found is checked against its file, since the watcher may not have heard of a change."""
        self._indexer.catch_up(_CATCH_UP_SECONDS)
        for _ in range(_MOST_SEARCHES):
            found = find(self.index, query, limit, self._folders.own)
            if not (outdated := self._indexer.correct({passage.path for passage in found})):
                break
            self._indexer.rescan()
            self._indexer.catch_up(_CATCH_UP_SECONDS)
        return [passage for passage in found if passage.path not in outdated]

    def enquire(self, question: str, earlier: Enquiry | None = None, limit: int = 5) -> Enquiry:
        """What to answer from. A question that follows on from `earlier` gets its subject and passages."""
        if earlier is None or not (joined := follow_up(question, earlier)):
            return Enquiry(question, question, tuple(self.search(question, limit)))
        found = self.search(joined.searched, limit)
        # They may have been edited, or tagged as private, since the question before.
        kept = [passage for passage in joined.passages if self._still_stands(passage)]
        in_turn = chain.from_iterable(zip_longest(found, kept))
        distinct = {(passage.path, passage.text): passage for passage in filter(None, in_turn)}
        return replace(joined, passages=tuple(distinct.values())[:limit])

    def withdrawn(self, marks: set[tuple[str, int]]) -> set[tuple[str, int]]:
        """Those of these passages, each a path and a fingerprint, that may have become private.

        A note that is gone counts, since it may have been renamed or excluded. One that was edited does not.
        """
        paths, notes = {path for path, _ in marks}, self.index.notes
        self._indexer.correct(paths)
        doubtful = {path for path in paths if not notes.is_wholly_open(path)}
        standing = {(path, fingerprint(text)) for path in doubtful for text in notes.texts_of(path)}
        return {mark for mark in marks - standing if mark[0] in doubtful}

    def open_notes(self) -> list[str]:
        """The paths of the indexed notes that are not private."""
        return [path for path, entry in self.index.notes.entries().items() if entry.passages]

    def unsearched(self) -> str:
        """To follow "it is not in your notes": how many files could not be read, or "" if all were."""
        return self._report(None).unsearched

    def trouble(self) -> str:
        """Why there is nothing to search, or a folder is missing from it; "" when all is well."""
        self._indexer.catch_up(_CATCH_UP_SECONDS)
        if not (folders := self._folders.all()):
            return NO_FOLDERS
        if missing := [reason for folder in folders if (reason := why_unusable(folder))]:
            return "\n".join(missing)
        if not self.index.notes.is_empty():
            return ""
        if self._indexer.reading:
            return "Your notes are still being read. Try again in a moment."
        return "\n".join(self._report(folder).no_notes_in(folder) for folder in folders)

    def remember(self, text: str) -> Path:
        if not text.strip():
            raise UserError("There is nothing to remember. Say it after `model remember`, or select it.")
        path = self._folders.write_note(text)
        self._indexer.read(path)
        self._indexer.rescan()
        return path

    def embed(self, texts: Sequence[str]) -> list[tuple[float, ...]] | None:
        """A vector of unit length for each text, or None until the model is here. Fetches nothing."""
        return self.index.embed(texts)

    def prepare_embedding(self) -> Future[None]:
        """Fetches and starts the model in the background. If that fails, `embed` goes on giving None."""
        return self.index.prepare_embedding()

    def findings(self) -> list[Finding]:
        """Changes nothing, so it may run beside the engine."""
        try:
            found = list(_examine(self.index, self._folders.all()))
        except UserError as error:
            return [Finding(_SUBJECT, "fail", str(error))]
        unwatched = self._indexer.watcher.refused if self._indexer.watcher else {}
        for path, reason in unwatched.items():
            detail = f"{path} cannot be watched ({reason}), so it is scanned before each search."
            found.append(Finding(_SUBJECT, "note", detail, "On Linux, raise fs.inotify.max_user_watches."))
        return found

    def close(self) -> None:
        self._indexer.close()
        self.index.close()

    def _still_stands(self, passage: Passage) -> bool:
        self._indexer.correct({passage.path})
        return passage.text in self.index.notes.texts_of(passage.path)

    def _adopt(self, config: Config) -> None:
        self._folders.configured = config.notes
        self._indexer.private_tags = frozenset(config.private_tags)

    def _report(self, folder: Path | None) -> IndexReport:
        missing = {str(path): "there is no such folder" for path in self._folders.all() if why_unusable(path)}
        report = IndexReport.of(self.index, self._indexer.skipped | missing, self._indexer.others, folder)
        return replace(report, no_readers=self._indexer.readers_problem)


def _examine(index: NotesIndex, folders: list[Path]) -> Iterator[Finding]:
    if not folders:
        yield Finding(_SUBJECT, "note", NO_FOLDERS)
    for folder in folders:
        if reason := why_unusable(folder):
            yield Finding(_SUBJECT, "fail", reason)
            continue
        scan = Scan([folder])
        report = IndexReport.of(index, scan.skipped, scan.others, folder)
        if not scan.notes:
            yield Finding(_SUBJECT, "note", report.no_notes_in(folder))
        elif not (report.notes or report.private or report.skipped):
            yield Finding(_SUBJECT, "note", f"{folder} is not indexed yet.", "Run `model index`.")
        else:
            yield Finding(_SUBJECT, "note" if report.skipped else "ok", f"{folder}: {report.summary}")
    if waiting := index.notes.count_unembedded():
        detail = f"Passages that only keywords find so far: {waiting:,}."
        yield Finding(_SUBJECT, "note", detail, "Run `model index` to have them found by meaning too.")
