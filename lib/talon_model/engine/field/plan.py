"""From changes to the steps that make them. A step is one paste, so none leaves half a word."""

from talon_model.pipeline.changes.change import Change, applied, shifted
from talon_model.pipeline.document import BLOCK_KINDS, IMAGE, Document, Mark

_WIDEST_GAP = 2000  # the unchanged characters between two changes that one step may write again
# What every editor reads back from the HTML that it has copied.
_CARRIED = ("bold", "italic", "underline", "strikethrough", "link", "code", "superscript", "subscript")


class Plan:
    def __init__(self, document: Document, changes: tuple[Change, ...], may_copy: bool = True) -> None:
        self._document, self._text = document, document.text
        self._may_copy = may_copy and document.spans == "formatted"
        self._marks = [mark for mark in document.marks if mark.kind not in BLOCK_KINDS]
        self.parts: list[list[Change]] = []  # the changes of each step
        spans: list[range] = []
        for change in changes:
            span = self._reach(change)
            if spans and (span.start < spans[-1].stop or self._may_join(spans[-1], span)):
                spans[-1] = range(spans[-1].start, max(spans[-1].stop, span.stop))
                self.parts[-1].append(change)
            else:
                spans.append(span)
                self.parts.append([change])
        self.steps = tuple(map(self._step, spans, self.parts))

    def needs_copy(self, step: Change) -> bool:
        """Plain text that is pasted at the edge of some formatting may fall on either side of it."""
        return self._can_copy(step.start, step.end) and self._has_edge(step.start, step.end + 1)

    def _step(self, span: range, changes: list[Change]) -> Change:
        old = self._text[span.start : span.stop]
        return Change(span.start, old, applied(old, shifted(changes, -span.start)))

    def _reach(self, change: Change) -> range:
        """A step that is copied takes whole marks, since a browser cannot select from the middle of one."""
        start, end = change.start, change.end
        if not (change.old and change.new and "\n" not in change.new and self._has_edge(start, end + 1)):
            return range(start, end)
        while wider := [mark for mark in self._marks if _crosses(mark, start, end)]:
            start, end = min(start, *(mark.start for mark in wider)), max(end, *(mark.end for mark in wider))
        return range(start, end) if self._can_copy(start, end) else range(change.start, change.end)

    def _may_join(self, first: range, second: range) -> bool:
        document, start, end = self._document, first.start, second.stop
        if document.spans == "nothing" or second.start - first.stop > _WIDEST_GAP:
            return False
        if IMAGE in self._text[start:end] or (document.rich and "\n" in self._text[start:end]):
            return False
        is_inside_mark = any(_crosses(mark, start, end) for mark in self._marks)
        return not self._has_edge(start + 1, end) or (self._can_copy(start, end) and not is_inside_mark)

    def _can_copy(self, start: int, end: int) -> bool:
        own = self._text[start:end]
        inside = (mark for mark in self._marks if mark.start < end and start < mark.end)
        is_words = bool(own) and "\n" not in own and IMAGE not in own
        return self._may_copy and is_words and all(mark.kind in _CARRIED for mark in inside)

    def _has_edge(self, start: int, stop: int) -> bool:
        return any(start <= edge < stop for mark in self._marks for edge in (mark.start, mark.end))


def _crosses(mark: Mark, start: int, end: int) -> bool:
    return mark.start < start < mark.end or mark.start < end < mark.end
