"""What indexing found, in words for the user of `model index` and `model doctor`."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from talon_model.base.errors import UserError
from talon_model.base.health import Finding
from talon_model.notes.index.search_index import NotesIndex
from talon_model.notes.ingest.reading import EMPTY, PRIVATE
from talon_model.notes.ingest.scanning import NO_FOLDERS, Folders, Scan, why_unusable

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
        reason = (
            "They are all tagged as private."
            if self.private
            else "It needs text, Markdown, PDF, office, web or e-mail files."
        )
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


def findings(index: NotesIndex, folders: Folders, unwatched: Mapping[Path, str]) -> list[Finding]:
    try:
        found = list(_examine(index, folders.all()))
    except UserError as error:
        return [Finding(_SUBJECT, "fail", str(error))]
    for path, reason in unwatched.items():
        detail = f"{path} cannot be watched ({reason}), so it is scanned before each search."
        found.append(Finding(_SUBJECT, "note", detail, "On Linux, raise fs.inotify.max_user_watches."))
    return found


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
