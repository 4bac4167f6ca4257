"""The focused field on macOS and Windows, for Talon and the desktop host alike.

Programs misreport their text in many ways, which tests/support/field_quirks.py lists with their sources.
A field is edited in place only if its offsets can be confirmed by its words. Any other is left to keys.
"""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal, Protocol

from .applications import WEB_TERMINAL_CLASS
from .edits import spaced
from .steps import Interrupted, Refusal, Steps
from .text_field import OBJECT, Mark, Offsets, Range, TextField

_MOST_CHARACTERS = 1_000_000
_MOST_ELEMENTS = 200
_MOST_CORRECTIONS = 12
_LEAST_POINTS = 5
_LANDMARK = 8  # the characters that confirm a place
_BLANK = " \t\n\xa0\u200b\ufeff"
_LONGEST_PLACEHOLDER = 200
# Chromium cuts a value at 10,000 bytes, and never inside a character.
_CUT_BYTES = range(9_997, 10_001)
_LIST_MARKER, _MOST_MARKERS = re.compile(r"^(?:[^\w\s]|o|\w{1,3}[.)])[ \t]", re.MULTILINE), 5


@dataclass
class Lessons:
    """What a host has learnt of fields, by their names."""

    failures: tuple[type[Exception], ...] = ()  # what its system raises for a field that has gone
    misleading: set[str] = field(default_factory=set)  # they selected other words than were asked for
    when_empty: dict[str, str] = field(default_factory=dict)  # what they gave once we had emptied them

    @contextmanager
    def asking(self) -> Iterator[None]:
        try:
            yield
        except self.failures as error:
            raise Refusal("The field has gone, or no longer answers.") from error


class SystemField(TextField):
    has_undo = True
    first_pause = 0.012  # Each look is several questions to another process, and holds up Talon.
    is_web = True  # unless it is known not to be
    is_terminal: bool | None = None

    def __init__(self, element: Any, name: str, lessons: Lessons) -> None:
        self.name, self._element, self._lessons = name, element, lessons
        self._offsets = Offsets("")
        self._selected_whole = ""  # its text, while all of it is what we last selected

    @property
    def spans(self) -> Literal["nothing", "plain", "formatted"]:
        return "formatted" if self.rich and self.is_web else super().spans

    def is_faithful(self) -> bool:
        """Whether it gives the user's text, all of it, and counts its offsets in that."""
        with self._lessons.asking():
            if self.name in self._lessons.misleading or not self._offers_text():
                return False
            text = self.text()
            if not text.strip(_BLANK):
                # An editor that draws its own text, as Google Docs does, offers a blank field.
                return not self.is_web or self.name in self._lessons.when_empty
            return (
                len(text) <= _MOST_CHARACTERS and self._is_plausible() and self._has_words(*self.selection())
            )

    def text(self) -> str:
        with self._lessons.asking():
            native = self._native_text()
            self._offsets = Offsets(native)
            if len(native) <= _LONGEST_PLACEHOLDER and self._stands_for_nothing(native):
                self._offsets = Offsets("")
        return self._offsets.text

    def selection(self) -> Range:
        with self._lessons.asking():
            return self._selection() if self._offsets.text else (0, 0)

    def select(self, start: int, end: int) -> None:
        text = self._offsets.text
        self._selected_whole = text if (start, end) == (0, len(text)) else ""
        with self._lessons.asking():
            self._select(start, end)

    def has_selected(self, start: int, end: int) -> bool:
        with self._lessons.asking():
            return self.selection() == (start, end) and self._has_words(start, end)

    def select_and_wait(self, start: int, end: int, check: Callable[[], None] = lambda: None) -> Steps[None]:
        text = self._offsets.text

        def check_text() -> None:
            """Talon does not see the user's keys, but only what they do."""
            check()
            if spaced(self.text()) != spaced(text):
                raise Interrupted("The text changed while it was being edited.")

        try:
            yield from super().select_and_wait(start, end, check_text)
        except Interrupted:
            raise
        except Refusal:
            if self.selection() == (start, end) and not self.has_selected(start, end):
                self._lessons.misleading.add(self.name)
            raise

    def marks(self) -> Sequence[Mark]:
        if not self.rich:
            return ()
        images = [Mark(at, at + 1, "image") for at, each in enumerate(self._offsets.text) if each == OBJECT]
        with self._lessons.asking():
            styles = self._styles()
            self.tells_marks = styles is not None
            return sorted([*images, *self._links(), *(styles or ())], key=lambda mark: mark.start)

    def _stands_for_nothing(self, native: str) -> bool:
        """An empty box may give its placeholder as its text."""
        when_empty = self._lessons.when_empty
        if self._selected_whole not in ("", self._offsets.text) and self._selection() == (0, 0):
            when_empty[self.name], self._selected_whole = native, ""
        return native == when_empty.get(self.name) and self._selection() == (0, 0)

    def _has_words(self, start: int, end: int) -> bool:
        selected = Offsets(self._selected_text()).text if start < end else ""
        return spaced(selected) == spaced(self._offsets.text[start:end])

    def _links(self) -> Iterator[Mark]:
        """A field's children have no ranges, so a link is found by its words."""
        at = 0
        for element in islice(_descendants(self._element), _MOST_ELEMENTS):
            if (words := self._link_words(element)) and (start := self._offsets.text.find(words, at)) >= 0:
                at = start + len(words)
                yield Mark(start, at, "link")

    def _styles(self) -> Sequence[Mark] | None:
        """None unless they are known for all the text."""
        return None

    @abstractmethod
    def _is_plausible(self) -> bool: ...

    @abstractmethod
    def _offers_text(self) -> bool: ...

    @abstractmethod
    def _native_text(self) -> str: ...

    @abstractmethod
    def _selected_text(self) -> str: ...

    @abstractmethod
    def _selection(self) -> Range: ...

    @abstractmethod
    def _select(self, start: int, end: int) -> None: ...

    @abstractmethod
    def _link_words(self, element: Any) -> str: ...


class MacElement(Protocol):
    """A range is its start and end in UTF-16 units, and a size is a width and a height."""

    @property
    def children(self) -> Sequence["MacElement"]: ...

    def get(self, attribute: str, of_range: Range | None = None) -> Any:
        """None if it has no such attribute."""

    def set(self, attribute: str, value: Range | str) -> None: ...


class MacField(SystemField):
    _element: MacElement

    def __init__(self, element: MacElement, name: str, lessons: Lessons) -> None:
        super().__init__(element, name, lessons)
        role = element.get("AXRole")
        self.secret = "AXSecureTextField" in (role, element.get("AXSubrole"))
        self.is_web = element.get("AXDOMIdentifier") is not None
        self.multiline = role == "AXTextArea"
        # Nothing tells a native rich text view from a plain one, and the careful steps harm neither.
        self.rich = self.multiline and (not self.is_web or bool(element.children))
        # A web page's scripts would not hear of text that is set.
        self.writes_itself = not self.is_web
        if role in ("AXTextArea", "AXTextField", "AXComboBox"):
            self.is_terminal = WEB_TERMINAL_CLASS in (element.get("AXDOMClassList") or ())

    def has_focus(self) -> bool:
        with self._lessons.asking():
            return bool(self._element.get("AXFocused"))

    def replace(self, start: int, end: int, text: str) -> Steps[None]:
        with self._lessons.asking():
            self._element.set("AXSelectedText", text)
        yield from ()

    def _offers_text(self) -> bool:
        element = self._element
        # Word gives each page as a field, with offsets in the whole document.
        shared = element.get("AXSharedCharacterRange")
        is_one_page = shared is not None and (
            shared[0] or len(element.get("AXSharedTextUIElements") or ()) != 1
        )
        return (
            self.is_terminal is False
            and not is_one_page
            and element.get("AXRoleDescription") != "editor"
            and element.get("AXSelectedTextRange") is not None
            and min(element.get("AXSize") or [_LEAST_POINTS]) >= _LEAST_POINTS
        )

    def _is_plausible(self) -> bool:
        text = self._offsets.text
        if self.is_web and len(text.encode(errors="replace")) in _CUT_BYTES:
            return False
        if (self._element.get("AXNumberOfCharacters") or 0) > self._offsets.to_native(len(text)):
            return False
        is_short_line = len(text) <= _LONGEST_PLACEHOLDER and "\n" not in text.strip()
        if self.is_web and self.multiline and is_short_line and self._selection() == (0, 0):
            return False  # It may be a placeholder, which nothing tells from text.
        return self._counts_truly(len(text))

    def _counts_truly(self, offset: int) -> bool:
        """In Chromium's rich fields, the value has a break after each paragraph, and offsets have none."""
        text, start = self._offsets.text, max(offset - _LANDMARK, 0)
        if not offset:
            return True
        words = self._element.get("AXStringForRange", self._native_range(start, offset))
        if words is None:
            return not (self.is_web and self.rich)
        return spaced(Offsets(str(words)).text) == spaced(text[start:offset])

    def _native_text(self) -> str:
        if not isinstance(value := self._element.get("AXValue"), str):
            raise Refusal("The field has gone, or no longer answers.")
        return str(value)

    def _selected_text(self) -> str:
        element = self._element
        # Some fields give no selected text, but do give the text of any range.
        words = element.get("AXSelectedText") or element.get(
            "AXStringForRange", element.get("AXSelectedTextRange")
        )
        return str(words or "")

    def _selection(self) -> Range:
        if (span := self._element.get("AXSelectedTextRange")) is None:
            raise Refusal("The field has no caret.")
        return self._offsets.from_native(span[0]), self._offsets.from_native(span[1])

    def _select(self, start: int, end: int) -> None:
        if not self._counts_truly(end):
            raise Refusal("The program counts its text in its own way.")
        self._element.set("AXSelectedTextRange", self._native_range(start, end))

    def _native_range(self, start: int, end: int) -> Range:
        return self._offsets.to_native(start), self._offsets.to_native(end)

    def _link_words(self, element: MacElement) -> str:
        is_link = element.get("AXRole") == "AXLink"
        return str(element.get("AXTitle") or element.get("AXDescription") or "") if is_link else ""


class WindowsField(SystemField):
    """UI Automation, under Talon's names. A range's offset is the length of the text before it."""

    def __init__(self, element: Any, name: str, lessons: Lessons) -> None:
        super().__init__(element, name, lessons)
        self.secret = bool(element.is_password)
        self.is_web = getattr(element, "framework_id", "Chrome") in ("Chrome", "Gecko")
        # Nothing says so outright. A browser's plain controls have no children, and Word is a document.
        self.rich = element.control_type != "Edit" or bool(element.children)
        self.multiline = self.rich or "multiline=false" not in getattr(element, "aria_properties", "")
        if not self.secret and "Value" in element.patterns:
            self.editable = not element.value_pattern.is_read_only
        if element.control_type == "Edit":
            self.is_terminal = WEB_TERMINAL_CLASS in element.class_name

    def has_focus(self) -> bool:
        with self._lessons.asking():
            return bool(self._element.has_keyboard_focus)

    def _offers_text(self) -> bool:
        element = self._element
        return (
            "Text" in element.patterns
            and not self.is_terminal
            and element.localized_control_type != "editor"
            and min(element.rect.width, element.rect.height) >= _LEAST_POINTS
            and len(element.text_pattern.selection) == 1
        )

    def _is_plausible(self) -> bool:
        """Word gives a list's bullets and numbers as text, but no caret can stand inside one."""
        markers = islice(_LIST_MARKER.finditer(self._offsets.text), _MOST_MARKERS)
        return all(_length(self._first(marker.start() + 1)) == marker.start() + 1 for marker in markers)

    def _stands_for_nothing(self, native: str) -> bool:
        """Chromium gives an empty box one character, the same as it gives an image."""
        if native == OBJECT and not any(each.control_type == "Image" for each in _descendants(self._element)):
            if self._selected_whole:
                self._lessons.when_empty[self.name] = native
            return True
        return super()._stands_for_nothing(native)

    def _native_text(self) -> str:
        return _text_of(self._stretch())

    def _selected_text(self) -> str:
        return _text_of(self._selected_range())

    def _selection(self) -> Range:
        return self._extent(self._selected_range())

    def _select(self, start: int, end: int) -> None:
        wanted = self._first(end)
        wanted.move_endpoint_by_range("Start", "End", target=self._first(start))
        wanted.select()

    def _link_words(self, element: Any) -> str:
        return str(element.name) if element.control_type == "Hyperlink" else ""

    def _stretch(self) -> Any:
        return self._element.text_pattern.document_range.clone()

    def _selected_range(self) -> Any:
        for selected in self._element.text_pattern.selection:
            return selected
        raise Refusal("The field has no caret.")

    def _extent(self, text_range: Any) -> Range:
        return _length(self._up_to(text_range, "Start")), _length(self._up_to(text_range, "End"))

    def _up_to(self, other: Any, endpoint: str) -> Any:
        head = self._stretch()
        head.move_endpoint_by_range("End", endpoint, target=other)
        return head

    def _first(self, characters: int) -> Any:
        """Each program has its own idea of a character, so the range is measured and corrected."""
        head = self._up_to(self._stretch(), "Start")
        for _ in range(_MOST_CORRECTIONS):
            if not (lacking := characters - _length(head)):
                break
            # Half way back, since one of its characters can be several of ours.
            head.move_endpoint_by_unit("End", "Character", lacking if lacking > 0 else lacking // 2)
        return head


def _text_of(text_range: Any) -> str:
    # Word ends a line within a paragraph with a vertical tab, and a table's cell or row with a bell.
    return re.sub("[\v\a]", "\n", text_range.text or "")


def _length(text_range: Any) -> int:
    return len(Offsets(_text_of(text_range)).text)


def _descendants(element: Any) -> Iterator[Any]:
    for child in element.children:
        yield child
        yield from _descendants(child)
