"""What each AT-SPI object is to a reader of the page, for GPT/shared/page.py."""

from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import Any, NamedTuple

from talon_model.hosts.os.atspi.bus import Bus, Node
from talon_model.hosts.shared.page import KIND_BY_ARIA_ROLE, PageElement, PagePart, PartKind
from talon_model.hosts.shared.text_field import OBJECT

# By their numbers in AtspiRole.
_DIALOG, _TABLE, _TAB_LIST, _TEXT, _ENTRY, _SECTION, _LANDMARK = 16, 55, 38, 61, 79, 85, 110
_BUTTONS, _MENUS, _BARS = (7, 43, 44, 51, 52, 62), (11, 33, 34, 35, 41, 98), (42, 48, 50, 54, 63)
_PASSWORD, _IMAGES, _TREES = 40, (26, 27), (65, 66)
_KINDS: dict[int, PartKind] = {
    **dict.fromkeys((_PASSWORD, *_BUTTONS, *_MENUS, *_BARS, *_IMAGES, *_TREES), "control"),
    **dict.fromkeys((94, 95), "page"),  # a word processor's, and a browser's
    **dict.fromkeys((88, 116, 119, 120, 125, 126, 127), "inline"),  # a link, plain text, and marked text
    **dict.fromkeys((10, 47, 56), "cell"),
}
_MULTI_LINE, _SHOWING = 1 << 17, 1 << 25
_MANY_CHILDREN = 300


class _Nth(NamedTuple):
    """A child that is looked up only if it is reached. Chromium takes seconds to list thousands."""

    parent: Node
    rank: int


def look(bus: Bus, places: Sequence[PageElement]) -> list[PagePart]:
    """Each kind of question goes out for all of them together, and only where its answer matters."""

    def ask(nodes: list[Node], method: str, *arguments: Any) -> dict[Node, Any]:
        answers = bus.ask_all(node.call_once(method, *arguments) for node in nodes)
        return dict(zip(nodes, answers, strict=True))

    nodes = _looked_up(bus, [place.element for place in places])
    pages = {node: place.pages for node, place in zip(nodes, places, strict=True)}
    roles = ask(nodes, "Accessible.GetRole")
    states = ask(
        [node for node in nodes if not pages[node] or roles[node] in (_TEXT, _ENTRY)], "Accessible.GetState"
    )
    attributes = ask(
        [node for node in nodes if roles[node] in (_SECTION, _LANDMARK)], "Accessible.GetAttributes"
    )
    kinds = {node: _kind(roles[node], states.get(node), attributes.get(node), pages[node]) for node in nodes}
    texts = ask([node for node in nodes if kinds[node] != "control"], "Text.GetText", "ii", 0, -1)
    parents = [node for node, text in texts.items() if not text or OBJECT in text]
    crowded = [node for node in parents if (texts[node] or "").count(OBJECT) > _MANY_CHILDREN]
    listed = ask([node for node in parents if node not in crowded], "Accessible.GetChildren")
    children: dict[Node, Sequence[object]] = {
        node: [Node(*each) for each in found or ()] for node, found in listed.items()
    }
    for node in crowded:
        children[node] = [_Nth(node, rank) for rank in range(bus.ask(node.get("Accessible.ChildCount")))]
    return [PagePart(kinds[node], _content(texts.get(node) or "", children.get(node, ()))) for node in nodes]


def _looked_up(bus: Bus, elements: list[Node | _Nth]) -> list[Node]:
    unknown = [each for each in elements if isinstance(each, _Nth)]
    found = iter(
        bus.ask_all(parent.call_once("Accessible.GetChildAtIndex", "i", rank) for parent, rank in unknown)
    )
    return [
        Node(*next(found) or (each.parent.program, "/gone")) if isinstance(each, _Nth) else each
        for each in elements
    ]


def _kind(
    role: int | None, states: list[int] | None, attributes: dict[str, str] | None, pages: int
) -> PartKind:
    if role is None or (role in (_TEXT, _ENTRY) and not (states and states[0] & _MULTI_LINE)):
        return "control"
    # Outside a page, a table lists files or messages, and a tab that is not in front keeps its contents.
    if not pages and (role == _TABLE or not (states and states[0] & _SHOWING)):
        return "control"
    if pages and role in (_DIALOG, _TAB_LIST):
        return "aside" if role == _DIALOG else "control"
    if attributes and (kind := KIND_BY_ARIA_ROLE.get(attributes.get("xml-roles", ""))):
        return kind
    if attributes and attributes.get("display") == "inline":
        return "inline"
    return _KINDS.get(role, "block")


def _content(text: str, children: Sequence[object]) -> list[object]:
    """Each child stands in the text as one character. Chromium also has a child for each run between them."""
    text = text.replace("\ufeff", "")  # Firefox puts one after each emoji.
    if not children:
        return [text] if text else []
    if text.count(OBJECT) != len(children):
        return list(children)
    return [each for each in chain(*zip_longest(text.split(OBJECT), children)) if each]
