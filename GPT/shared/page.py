"""The `page` source of docs/hosts.md: the main text of a window, out of any system's tree of elements."""

import time
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from .steps import Pause, Refusal, Steps
from .text_field import OBJECT

# A control is anything that is worked and not read: a menu, a button, a one-line box, a password.
PartKind = Literal["page", "main", "aside", "control", "block", "cell", "inline"]

_ARIA_ROLES: dict[PartKind, str] = {
    "main": "main",
    "aside": "complementary dialog",
    "control": "banner contentinfo listbox menu menubar navigation search tablist toolbar tree",
}
KIND_BY_ARIA_ROLE = {role: kind for kind, roles in _ARIA_ROLES.items() for role in roles.split()}

_MAC_ROLES: dict[PartKind, str] = {
    "page": "AXWebArea",
    "main": "AXLandmarkMain",
    "aside": "AXLandmarkComplementary AXApplicationDialog",
    "control": """
        AXLandmarkBanner AXLandmarkContentInfo AXLandmarkNavigation AXLandmarkSearch AXButton AXCheckBox
        AXComboBox AXImage AXMenu AXMenuBar AXMenuButton AXOutline AXPopUpButton AXRadioButton AXScrollBar
        AXSecureTextField AXTextField AXToolbar
    """,
    "cell": "AXCell",
    "inline": "AXLink AXListMarker AXStaticText",
}
_KIND_BY_MAC_ROLE = {role: kind for kind, roles in _MAC_ROLES.items() for role in roles.split()}
_WINDOWS_CONTROLS = """
    Button CheckBox ComboBox Image Menu MenuBar RadioButton ScrollBar SplitButton StatusBar TabItem TitleBar
    ToolBar Tree
""".split()  # noqa: SIM905

NO_TEXT = "This window offers no text to read. Select the text, and say it again."

_MOST_DEPTH = 200
_MOST_CHARACTERS = 100_000
_MOST_SECONDS = 6
_AFTER = {"inline": "", "cell": "\t"}


class PageElement(NamedTuple):
    element: Any
    pages: int  # how many it is inside: none for the program's own controls, and several in a frame


class PagePart(NamedTuple):
    kind: PartKind
    content: Sequence[Any] = ()  # its own texts and its child elements, in order


Look = Callable[[Sequence[PageElement]], list[PagePart]]


def read_page(lineage: Sequence[Any], look: Look, at_a_time: int = 1) -> Steps[dict[str, Any]]:
    """`lineage` runs from the focused element up to its window. `look` is given `at_a_time` places."""
    root, aside, pages = PageElement(lineage[-1], 0), None, 0
    for element in reversed(lineage):
        (part,) = look([place := PageElement(element, pages)])
        if part.kind == "page":
            root, pages = root if pages else place, pages + 1
        elif part.kind == "aside" and pages:
            # A chat that is open beside the main text, with the caret in its reply box.
            aside = place
        yield Pause(0)
    deadline = time.monotonic() + _MOST_SECONDS
    beside, is_beside_whole = "", True
    if aside:
        beside, is_beside_whole = yield from _text_of(aside, look, at_a_time, deadline)
    main, is_whole = yield from _text_of(root, look, at_a_time, deadline)
    lines = (line.strip() for line in f"{main}\n{beside}".replace(OBJECT, "").splitlines())
    if text := "\n".join(filter(None, lines)):
        return {"text": text, "whole": is_whole and is_beside_whole}
    raise Refusal(NO_TEXT)


def read_mac_page(focused: Any) -> Steps[dict[str, Any]]:
    """An element has `get`, for an attribute or None, and `children`."""
    lineage = [focused]
    while len(lineage) < _MOST_DEPTH and lineage[-1].get("AXRole") != "AXWindow":
        if (parent := lineage[-1].get("AXParent")) is None:
            break
        lineage.append(parent)
    return read_page(lineage, lambda places: [_mac_part(*place) for place in places])


def read_windows_page(window: Any) -> Steps[dict[str, Any]]:
    """An element has UI Automation's members, under Talon's names for them."""
    return read_page([window], lambda places: [_windows_part(*place) for place in places])


def _mac_part(element: Any, pages: int) -> PagePart:
    role = element.get("AXRole")
    kind = _KIND_BY_MAC_ROLE.get(element.get("AXSubrole")) or _KIND_BY_MAC_ROLE.get(role, "block")
    if kind == "control" or (role == "AXTable" and not pages):
        return PagePart("control")
    if role in ("AXListMarker", "AXStaticText", "AXTextArea"):
        return PagePart(kind if pages else "block", [str(element.get("AXValue") or "")])
    return PagePart(kind, list(element.children))


def _windows_part(element: Any, pages: int) -> PagePart:
    control = element.control_type
    if element.is_password or control in _WINDOWS_CONTROLS or (control in ("List", "DataGrid") and not pages):
        return PagePart("control")
    children = list(element.children)
    if control in ("Document", "Edit") and "Text" in element.patterns:
        if children and "Value" in element.patterns and element.value_pattern.is_read_only:
            return PagePart("page", children)
        text = str(element.text_pattern.document_range.text)
        return PagePart("block", [text] if control == "Document" or len(text.splitlines()) > 1 else [])
    if control in ("Text", "Hyperlink") and not children:
        return PagePart("inline" if pages else "block", [element.name])
    role = getattr(element, "aria_role", "") or element.localized_control_type
    return PagePart(KIND_BY_ARIA_ROLE.get(role, "inline" if control == "Hyperlink" else "block"), children)


def _text_of(root: PageElement, look: Look, at_a_time: int, deadline: float) -> Steps[tuple[str, bool]]:
    """From its beginning, and whether that is all of it."""
    texts: list[str] = []
    waiting: list[str | PageElement] = [root]  # the next to be read is the last
    length, is_in_main = 0, False
    while waiting and length <= _MOST_CHARACTERS and time.monotonic() < deadline:
        if isinstance(waiting[-1], str):
            texts.append(str(waiting.pop()))
            length += len(texts[-1])
            continue
        yield Pause(0)
        batch = [waiting.pop() for _ in range(min(at_a_time, len(waiting)))]
        parts = iter(look([each for each in batch if isinstance(each, PageElement)]))
        opened: list[str | PageElement] = []
        for each in batch:
            if isinstance(each, str):
                opened.append(each)
                continue
            part = next(parts)
            if part.kind == "main" and part.content and each.pages == 1 and not is_in_main:
                texts, waiting, length, is_in_main = [], [], 0, True
                opened = _inside(each, part)
                break
            if part.kind != "control" and (part.kind != "aside" or each is root):
                opened += _inside(each, part)
        waiting += reversed(opened)
    return "".join(texts)[:_MOST_CHARACTERS], not waiting and length <= _MOST_CHARACTERS


def _inside(place: PageElement, part: PagePart) -> list[str | PageElement]:
    pages = place.pages + (part.kind == "page")
    content = [each if isinstance(each, str) else PageElement(each, pages) for each in part.content]
    return [*content, _AFTER[part.kind]] if part.kind in _AFTER else ["\n", *content, "\n"]
