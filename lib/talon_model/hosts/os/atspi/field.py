"""A field that is one accessible object, as in GTK and Qt, and what browsers and Writer share with it."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple, Protocol

from talon_model.hosts.os.atspi.bus import Bus, Node, Question, Refused, Role, State
from talon_model.hosts.os.atspi.layout import ASTRAL, Element, Layout, objects_in
from talon_model.hosts.shared.steps import Pause, Refusal, Steps
from talon_model.hosts.shared.text_field import OBJECT, Hands, Key, Mark, NotSelected, Range, TextField
from talon_model.language.text import caret_steps

LINE_START = 5
_MOST_STEPS, _MOST_CORRECTIONS = 4000, 4
_STALL_SECONDS = 0.3
_BULLET = re.compile(r"(?:[^\w\s\ufffc-\U0010ffff]|\(?(?:\d+|[A-Za-z]|[ivxlcIVXLC]+)[.)]|\d+(?:\.\d+)+\.?)\s")
# Firefox pads each such character, so that offsets count UTF-16 units.
_PADDING = re.compile(f"(?<={ASTRAL.pattern})\ufeff")
_KINDS_OF_ROLE: dict[int, str] = {
    Role.LINK: "link",
    Role.HEADING: "heading",
    Role.LIST_ITEM: "list item",
    Role.QUOTATION: "quotation",
    Role.TABLE: "table",
}
_KINDS_OF_LOOK = {
    "fg-color": "colour",
    "bg-color": "highlighting",
    "family-name": "font",
    "size": "size",
    "text-tracked-change": "tracked change",
}
_LOOKS_OF_KIND = {
    "link": ("underline", "colour", "formatting"),
    "heading": ("bold", "size", "font"),
    "code": ("font", "size", "colour", "highlighting"),
    "superscript": ("size",),
    "subscript": ("size",),
}
# These say nothing of how the text is saved.
_NOT_FORMATTING = {"invalid", "text-spelling", "language", "direction", "writing-mode", "auto-generated"}
_UNDERSTOOD = {
    "weight",
    "style",
    "font-style",
    "underline",
    "strikethrough",
    "text-position",
    "vertical-align",
}


class DesktopHands(Hands, Protocol):
    def highlighted(self) -> str:
        """The primary selection, where there is one."""


class StyleRun(NamedTuple):
    """Characters of an element that look alike, by their indices."""

    first: int
    last: int
    attributes: dict[str, str]


class AtspiField(TextField):
    writes_itself = writes_by_offset = has_undo = True

    def __init__(self, bus: Bus, node: Node, states: list[int], toolkit: str, hands: DesktopHands) -> None:
        self.name = node.program + node.path
        self.editable, self.multiline = State.EDITABLE.is_in(states), State.MULTI_LINE.is_in(states)
        self._bus, self._node, self._toolkit, self._hands = bus, node, toolkit, hands
        self._layout = Layout([])
        self._bulleted: dict[Node, bool] = {}

    @property
    def spans(self) -> Literal["nothing", "plain", "formatted"]:
        """A text view may have styles, of which it says only that they differ."""
        if self.secret:
            return "nothing"
        element = self._layout.pieces[0].element
        run = self._bus.ask_all([element.node.call("Text.GetAttributeRun", "ib", 0, False)])[0]
        return "nothing" if run and 0 < element.index(run[2]) < len(element.text) else "plain"

    def text(self) -> str:
        try:
            self._layout = self._read()
        except Refused:
            # A reading is many questions, and the last key may remove an element between two of them.
            self._layout = self._read()
        return self._layout.text

    def selection(self) -> Range:
        element = self._layout.pieces[0].element
        (start, end), caret = self._selections([element])[0]
        return (start, end) if start < end else (max(caret, 0), max(caret, 0))

    def select(self, start: int, end: int) -> None:
        if start == end:
            self._place_caret(start)
        elif shared := self._layout.shared_span(start, end):
            self._select_in(*shared)

    def select_and_wait(self, start: int, end: int, check: Callable[[], None] = lambda: None) -> Steps[None]:
        """A selection can be set only within one object, so keys may have to take it further."""
        if (anchor := self._foothold(start)) == start:
            yield from super().select_and_wait(start, self._reach(start, end), check)
        else:
            yield from super().select_and_wait(anchor, anchor, check)
            self._press_across(anchor, start, "right", "left")
            if not (yield from self.wait_for(lambda: self.has_selected(start, start))):
                raise NotSelected()
        if start < end != self._extent()[1]:
            yield from self._extend(start, end)

    def replace(self, start: int, end: int, text: str) -> Steps[None]:
        """All is sent in one write, so the program gets the whole of it even if we are killed."""
        self._bus.ask_all([*self._insertion(end, text), *self._deletion(start, end)])
        yield from ()

    def has_focus(self) -> bool:
        return State.FOCUSED.is_in(self._bus.ask(self._node.call("Accessible.GetState")))

    def line(self) -> Range | None:
        if not self.multiline:
            return 0, len(self._layout.text)
        caret = self.selection()[1]
        piece = self._layout.piece_at(caret)
        element, index = piece.element, piece.first + caret - piece.start
        while not element.is_block:
            element, index = self._layout.parents[element]
        question = element.node.call("Text.GetTextAtOffset", "iu", element.native(index), LINE_START)
        if not (line := self._bus.ask_all([question])[0]):
            return None
        start = self._layout.offset(element, element.index(line[1]))
        end = self._layout.offset(element, element.index(line[2]), is_end=True)
        end -= self._layout.text.endswith("\n", start, end)
        return (start, end) if start <= caret <= end else None

    def marks(self) -> Sequence[Mark]:
        if not self.rich:
            return ()
        marks = [*self._objects(), *self._structure()]
        # The look of a link, a heading or a piece of code comes with it.
        wholes = [mark for mark in marks if mark.kind in _LOOKS_OF_KIND]
        for look in _joined(self._looks()):
            covering = (mark for mark in wholes if mark.start <= look.start and look.end <= mark.end)
            if not any(look.kind in _LOOKS_OF_KIND[mark.kind] for mark in covering):
                marks.append(look)
        return sorted(set(marks), key=lambda mark: (mark.start, mark.kind))

    def _read(self) -> Layout:
        return Layout([self._element(self._node)])

    def _objects(self) -> Iterator[Mark]:
        return (Mark(at, at + 1, "image") for at in objects_in(self._layout.text))

    def _structure(self) -> Iterator[Mark]:
        for element, extent in self._layout.extents.items():
            if kind := _KINDS_OF_ROLE.get(element.role):
                yield Mark(*extent, kind)

    def _runs(self, elements: Sequence[Element]) -> dict[Element, list[StyleRun]]:
        """Of each one's own text. One run of every element is asked for at a time."""
        with_defaults = self._toolkit == "Gecko"  # to which all of a <strong> is bold by default
        runs: dict[Element, list[StyleRun]] = {element: [] for element in elements}
        waiting = [(element, element.first) for element in elements]
        while waiting := [
            (each, at) for each, start in waiting if (at := _own_text_from(each, start)) is not None
        ]:
            answers = self._bus.ask_all(
                each.node.call("Text.GetAttributeRun", "ib", each.native(at), with_defaults)
                for each, at in waiting
            )
            asked, waiting = waiting, []
            for (element, at), answer in zip(asked, answers, strict=True):
                if answer and (last := min(element.index(answer[2]), len(element.text))) > at:
                    runs[element].append(StyleRun(at, last, answer[0]))
                    waiting.append((element, last))
        return runs

    def _looks(self) -> Iterator[Mark]:
        for element, runs in self._runs(list(self._layout.extents)).items():
            usual = self._usual_look(element)
            for first, last, attributes in runs:
                start, end = self._layout.offset(element, first), self._layout.offset(element, last, True)
                if start < end:
                    yield from (Mark(start, end, kind) for kind in _kinds(attributes, usual))

    def _usual_look(self, element: Element) -> dict[str, str]:
        """What its runs say though nobody has formatted them."""
        return {}

    def _element(self, node: Node) -> Element:
        if (element := self._elements([node])[0]) is None:
            raise Refused()
        return element

    def _elements(self, nodes: Sequence[Node]) -> list[Element | None]:
        """None for one that has no text, or has gone."""
        texts = self._bus.ask_all(node.call("Text.GetText", "ii", 0, -1) for node in nodes)
        elements = [
            None if text is None else Element(node, _PADDING.sub("", text))
            for node, text in zip(nodes, texts, strict=True)
        ]
        wide = [element for element in elements if element and ASTRAL.search(element.text)]
        counts = self._bus.ask_all(element.node.get("Text.CharacterCount") for element in wide)
        for element, count in zip(wide, counts, strict=True):
            element.counts_utf16 = count != len(element.text)
        return elements

    def _skip_bullets(self, elements: Sequence[Element]) -> None:
        """A bullet reads as text. Only its being a run of its own tells it from a typed one."""
        bullets = {element: found.end() for element in elements if (found := _BULLET.match(element.text))}
        unknown = [element for element in bullets if element.node not in self._bulleted]
        runs = self._bus.ask_all(each.node.call("Text.GetAttributeRun", "ib", 0, False) for each in unknown)
        for element, run in zip(unknown, runs, strict=True):
            self._bulleted[element.node] = bool(run) and element.index(run[2]) == bullets[element]
        for element, length in bullets.items():
            if self._bulleted[element.node]:
                element.first, element.bullet = max(element.first, length), element.text[:length]

    def _selections(self, elements: Sequence[Element]) -> list[tuple[Range, int]]:
        """Each one's selection and caret, as indices. A caret that is elsewhere is negative."""
        ranges = [each.node.call("Text.GetSelection", "i", 0) for each in elements]
        answers = self._bus.ask_all([*ranges, *(each.node.get("Text.CaretOffset") for each in elements)])
        found = []
        for element, span, caret in zip(elements, answers, answers[len(elements) :], strict=False):
            natives = [*sorted(span or (-1, -1)), -1 if caret is None else caret]
            start, end, caret = (element.index(at) if at > 0 else at for at in natives)
            found.append(((start, end), caret))
        return found

    def _foothold(self, offset: int) -> int:
        """The nearest place at which the program can be asked to put its caret."""
        return offset

    def _reach(self, start: int, end: int) -> int:
        """How far it can be asked to select."""
        end = max(start, min(self._foothold(end), end))
        for reached in [end, *(piece.end for piece in reversed([*self._layout.pieces_in(start, end)]))]:
            shared = self._layout.shared_span(start, reached)
            if shared and self._can_select_up_to(shared[0], shared[2], is_final=reached == end):
                return reached
        return start

    def _extent(self) -> Range:
        """The selection, as the next key would find it."""
        return self.selection()

    def _extend(self, start: int, end: int) -> Steps[None]:
        if self.whole and self.editable and end == len(self._layout.text):
            self._hands.press("extend_file_end")
        else:
            self._press_across(self._extent()[1], end, "extend_right", "extend_left")
        if (yield from self.wait_for(lambda: self._extent() == (start, end), _STALL_SECONDS, self._extent)):
            return
        # An editor may take extra steps, as over a bullet. More keys are safe only once these have all been
        # dealt with, which a copy shows: otherwise the selection could pass through the right range.
        for _ in range(_MOST_CORRECTIONS):
            self._hands.copy_html()
            yield Pause(_STALL_SECONDS)
            first, last = self._extent()
            if (first, last) == (start, end):
                return
            if first != start:
                break
            self._press_across(last, end, "extend_right", "extend_left")
        raise NotSelected()

    def _press_across(self, here: int, there: int, forwards: Key, backwards: Key) -> None:
        steps = caret_steps(self._layout.text[min(here, there) : max(here, there)])
        if steps > _MOST_STEPS:
            raise Refusal("The text is too long to select.")
        self._hands.press(*[forwards if here < there else backwards] * steps)

    def _place_caret(self, offset: int) -> None:
        piece = self._layout.piece_at(offset)
        self._bus.ask(piece.element.node.call("Text.SetCaretOffset", "i", piece.native(offset)))

    def _select_in(self, element: Element, first: int, last: int) -> None:
        span = element.native(first), element.native(last)
        if self._is_made_backwards(element, last):
            span = span[::-1]
        if not self._bus.ask(element.node.call("Text.SetSelection", "iii", 0, *span)):
            self._bus.ask(element.node.call("Text.AddSelection", "ii", *span))

    def _can_select_up_to(self, element: Element, last: int, is_final: bool) -> bool:
        """Keys cannot extend a backward selection, and before a block Firefox makes it wrongly."""
        is_before_block = last in element.children and element.children[last].is_block
        return not self._is_made_backwards(element, last) or (is_final and not is_before_block)

    def _is_made_backwards(self, element: Element, last: int) -> bool:
        """Firefox takes a selection that ends before a child to end after it, unless it is made backwards."""
        return self._toolkit == "Gecko" and element.text.startswith(OBJECT, last)

    def _insertion(self, offset: int, text: str) -> list[Question]:
        piece = self._layout.piece_at(offset)
        length = len(text.encode("utf-16-le")) // 2 if self._toolkit == "Qt" else len(text.encode())
        question = piece.element.node.call_once(
            "EditableText.InsertText", "isi", piece.native(offset), text, length
        )
        return [question] if text else []

    def _deletion(self, start: int, end: int, shift: int = 0) -> list[Question]:
        """Last piece first. `shift` is what has been inserted before it, in the program's own units."""
        return [
            piece.element.node.call(
                "EditableText.DeleteText",
                "ii",
                piece.native(piece.start) + shift,
                piece.native(piece.end) + shift,
            )
            for piece in reversed([*self._layout.pieces_in(start, end)])
        ]


def _own_text_from(element: Element, index: int) -> int | None:
    while index in element.children:
        index += 1
    return index if index < len(element.text) - element.left_off else None


def _kinds(attributes: dict[str, str], usual: dict[str, str]) -> Iterator[str]:
    """Words for the user. Whatever is not understood is formatting too."""
    weight = attributes.get("weight", "")
    if weight == "bold" or (weight.isdigit() and int(weight) >= 600):
        yield "bold"
    if {attributes.get("style"), attributes.get("font-style")} & {"italic", "oblique"}:
        yield "italic"
    for kind in "underline", "strikethrough":
        if attributes.get(kind, "none") not in ("none", "false"):
            yield kind
    position = attributes.get("text-position") or attributes.get("vertical-align") or "baseline"
    if position != "baseline":
        yield "subscript" if position.startswith(("sub", "-")) else "superscript"
    for name in attributes.keys() - _UNDERSTOOD - _NOT_FORMATTING:
        if attributes[name] != usual.get(name):
            yield _KINDS_OF_LOOK.get(name, "formatting")


def _joined(marks: Iterator[Mark]) -> list[Mark]:
    """A misspelt word is a run of its own."""
    joined: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: (mark.kind, mark.start)):
        if joined and joined[-1].kind == mark.kind and joined[-1].end >= mark.start:
            last = joined.pop()
            mark = Mark(last.start, max(last.end, mark.end), mark.kind)
        joined.append(mark)
    return joined
