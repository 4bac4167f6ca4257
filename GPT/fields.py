"""The focused field as `ui.focused_element()` gives it on macOS and Windows."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

from talon import app, ui

from .basics import MISSING
from .focus import Focus
from .keyboard import Keyboard
from .shared.applications import WEB_TERMINAL_CLASS
from .shared.edits import can_cut, spaced
from .shared.steps import Refusal
from .shared.text_field import OBJECT, DocumentError, Mark, Offsets, Range, TextField, Waits

# The whole text is read again after each step of an edit, on Talon's thread.
_MOST_CHARACTERS = 100_000
_MOST_ELEMENTS = 200
_MOST_TYPED = 40
_MOST_CORRECTIONS = 12
_LEAST_POINTS = 5
_LANDMARK = 8
_BLANK = " \t\n\xa0\u200b\ufeff"


class Hands:
    """What the fields of earlier readings need from the `apply` that is under way."""

    keyboard: Keyboard
    may_type = True

    def __init__(self) -> None:
        self.misled_by: set[str] = set()  # the names of fields that selected the wrong place


def focused_field(focus: Focus, hands: Hands) -> "Field | None":
    kind = {"mac": _MacField, "windows": _WindowsField}.get(app.platform)
    with suppress(DocumentError), _as_document_error():
        if kind and (element := ui.focused_element()):
            return kind(element, focus, hands)
    return None


@contextmanager
def _as_document_error() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise DocumentError(str(refusal)) from refusal
    except (ui.UIErr, OSError, RuntimeError, *MISSING) as error:
        raise DocumentError("The field no longer answers.") from error


class Field(TextField):
    """Selects through accessibility. Few programs take text that way, so most get it by keys."""

    is_page = False  # a web page that offers no text
    is_terminal: bool | None = None

    def __init__(self, element: Any, focus: Focus, hands: Hands) -> None:
        self._element, self._hands = element, hands
        self._offsets = Offsets("")

    def is_faithful(self) -> bool:
        """An editor that draws its own text, as Google Docs does, offers a field that is hidden or blank."""
        with _as_document_error():
            if not self._holds_text() or _is_hidden(self._frame()):
                return False
        text = self.text()
        return bool(text.strip(_BLANK)) and len(text) <= _MOST_CHARACTERS and self._selection_agrees()

    def text(self) -> str:
        with _as_document_error():
            self._offsets = Offsets(self._native_text())
        return self._offsets.text

    def selection(self) -> Range:
        with _as_document_error():
            return self._selection()

    def select(self, start: int, end: int) -> None:
        with _as_document_error():
            self._select(start, end)

    def marks(self) -> Sequence[Mark]:
        """Talon gives no ranges for a field's children, so a link is found by its words."""
        text, at = self._offsets.text, 0
        marks = [Mark(start, start + 1, "image") for start, each in enumerate(text) if each == OBJECT]
        with _as_document_error():
            links = [*map(self._link_words, islice(_descendants(self._element), _MOST_ELEMENTS))]
        for words in filter(None, links):
            if (start := text.find(words, at)) >= 0:
                marks.append(Mark(start, at := start + len(words), "link"))
        return marks

    def replace(self, start: int, end: int, text: str, html: str | None = None) -> Waits[None]:
        # Some programs count offsets in one text and give us another, so the place is checked by its words.
        yield from self._select_checked(*(self._landmark(start) if start == end else (start, end)))
        if start == end:
            yield from self.select_and_wait(start, end)
        with _as_document_error():
            if not self._has_focus():
                raise Refusal("Another field has the focus now.")
            self._write(text, html)

    def _write(self, text: str, html: str | None) -> None:
        keyboard = self._hands.keyboard
        if not text:
            keyboard.move("delete")
        elif self._hands.may_type and not html and _is_safe_to_type(text):
            keyboard.type(text)
        else:
            keyboard.paste(text, html or "")

    def _landmark(self, at: int) -> Range:
        text = self._offsets.text
        start = max(at - _LANDMARK, text.rfind("\n", 0, at) + 1)
        end = at if start < at else min(at + _LANDMARK, f"{text}\n".index("\n", at))
        while not can_cut(text, start):
            start -= 1
        while not can_cut(text, end):
            end += 1
        return start, end

    def _select_checked(self, start: int, end: int) -> Waits[None]:
        self.select(start, end)
        if not (yield from self.wait_for(lambda: self.has_selected(start, end) and self._selection_agrees())):
            self._hands.misled_by.add(self.name)
            raise DocumentError("The program did not select the text.")

    def _selection_agrees(self) -> bool:
        with _as_document_error():
            start, end = self._selection()
            return spaced(Offsets(self._selected_text()).text) == spaced(self._offsets.text[start:end])

    @abstractmethod
    def _holds_text(self) -> bool: ...

    @abstractmethod
    def _frame(self) -> Any: ...

    @abstractmethod
    def _has_focus(self) -> bool: ...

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


class _MacField(Field):
    def __init__(self, element: Any, focus: Focus, hands: Hands) -> None:
        super().__init__(element, focus, hands)
        self._role = element.get("AXRole")
        identifier = element.get("AXDOMIdentifier") or element.get("AXIdentifier")
        self.name = f"{focus.window_id} {self._role} {identifier} {element.get('AXDescription')}"
        self.secret = "AXSecureTextField" in (self._role, element.get("AXSubrole"))
        self.multiline = self.rich = self._role == "AXTextArea"
        self.is_page = self._role == "AXWebArea" and element.get("AXEditableAncestor") is None
        if self._role in ("AXTextArea", "AXTextField"):
            self.is_terminal = WEB_TERMINAL_CLASS in (element.get("AXDOMClassList") or ())

    def _holds_text(self) -> bool:
        element = self._element
        # Word gives each page as a field, with offsets in the whole document.
        shared = element.get("AXSharedCharacterRange")
        return (
            self._role in ("AXTextArea", "AXTextField", "AXComboBox")
            and element.get("AXRoleDescription") != "editor"
            and element.get("AXSelectedTextRange") is not None
            and not (shared and shared.left)
            and (element.get("AXNumberOfCharacters") or 0) <= _MOST_CHARACTERS
        )

    def _frame(self) -> Any:
        return self._element.get("AXFrame")

    def _has_focus(self) -> bool:
        return bool(self._element.get("AXFocused"))

    def _native_text(self) -> str:
        return str(self._element.AXValue)

    def _selected_text(self) -> str:
        return self._element.get("AXSelectedText") or ""

    def _selection(self) -> Range:
        span = self._element.AXSelectedTextRange
        return self._offsets.from_native(span.left), self._offsets.from_native(span.right)

    def _select(self, start: int, end: int) -> None:
        from talon.types import Span

        self._element.AXSelectedTextRange = Span(*map(self._offsets.to_native, (start, end)))

    def _write(self, text: str, html: str | None) -> None:
        # A web page's scripts would not hear of text that is set.
        if html or "AXDOMIdentifier" in self._element.attrs:
            super()._write(text, html)
        else:
            self._element.AXSelectedText = text

    def _link_words(self, element: Any) -> str:
        is_link = element.get("AXRole") == "AXLink"
        return (element.get("AXTitle") or element.get("AXDescription") or "") if is_link else ""


class _WindowsField(Field):
    def __init__(self, element: Any, focus: Focus, hands: Hands) -> None:
        super().__init__(element, focus, hands)
        self.name = f"{focus.window_id} {element.control_type} {element.automation_id} {element.name}"
        self.secret = element.is_password
        self.rich = element.class_name != "Edit"
        if element.control_type == "Edit":
            self.is_terminal = WEB_TERMINAL_CLASS in element.class_name
        if not self.secret and "Value" in element.patterns:
            self.editable = not element.value_pattern.is_read_only

    def _holds_text(self) -> bool:
        element = self._element
        return (
            "Text" in element.patterns
            and element.localized_control_type != "editor"
            and len(element.text_pattern.selection) == 1
        )

    def _frame(self) -> Any:
        return self._element.rect

    def _has_focus(self) -> bool:
        return bool(self._element.has_keyboard_focus)

    def _native_text(self) -> str:
        return str(self._element.text_pattern.document_range.text)

    def _selected_text(self) -> str:
        return str(self._selected_range().text)

    def _selection(self) -> Range:
        selected = self._selected_range()
        return _length(self._up_to(selected, "Start")), _length(self._up_to(selected, "End"))

    def _select(self, start: int, end: int) -> None:
        wanted = self._first(end)
        wanted.move_endpoint_by_range("Start", "End", target=self._first(start))
        wanted.select()

    def _link_words(self, element: Any) -> str:
        return element.name if element.control_type == "Hyperlink" else ""

    def _selected_range(self) -> Any:
        for selected in self._element.text_pattern.selection:
            return selected
        raise DocumentError("The field has no caret.")

    def _up_to(self, other: Any, endpoint: str) -> Any:
        head = self._element.text_pattern.document_range.clone()
        head.move_endpoint_by_range("End", endpoint, target=other)
        return head

    def _first(self, characters: int) -> Any:
        """Each program has its own idea of a character, so the range is measured and corrected."""
        head = self._up_to(self._element.text_pattern.document_range, "Start")
        for _ in range(_MOST_CORRECTIONS):
            if not (lacking := characters - _length(head)):
                break
            # Half way back, since one of its characters can be several of ours.
            head.move_endpoint_by_unit("End", "Character", lacking if lacking > 0 else lacking // 2)
        return head


class PageSelection(TextField):
    """The selected part of a web page, which macOS offers as no field."""

    editable = whole = False

    def __init__(self, name: str, text: str) -> None:
        self.name, self._text = name, Offsets(text).text

    def text(self) -> str:
        return self._text

    def selection(self) -> Range:
        return 0, len(self._text)

    def select(self, start: int, end: int) -> None:
        raise DocumentError("Text on this page cannot be selected by voice.")

    def replace(self, start: int, end: int, text: str, html: str | None = None) -> Waits[None]:
        raise DocumentError("This text cannot be edited.")


def _is_safe_to_type(text: str) -> bool:
    """A line break could send a message, a bracket be doubled, and an `@` open a menu."""
    return len(text) <= _MOST_TYPED and all(each.isalnum() or each in " .,-?!'" for each in text)


def _is_hidden(frame: Any) -> bool:
    return frame is not None and min(frame.width, frame.height) < _LEAST_POINTS


def _length(text_range: Any) -> int:
    return len(Offsets(text_range.text).text)


def _descendants(element: Any) -> Iterator[Any]:
    for child in element.children:
        yield child
        yield from _descendants(child)
