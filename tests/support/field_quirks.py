"""How real fields misbehave. The Talon stand-in and the fakes of macOS and Windows all play these."""

from typing import NamedTuple


class Quirk(NamedTuple):
    system: str
    program: str
    traits: dict  # of the stand-in's RichWindow
    source: str


QUIRKS = {
    "a native text view": Quirk("mac", "TextEdit", {"is_web": False}, "AppKit's accessibility attributes"),
    "a web editor": Quirk("mac", "Safari", {}, "WebKit's accessibility attributes"),
    "offsets skip paragraph breaks": Quirk(
        "mac", "Google Chrome", {"skips_breaks": True}, "znat/parrotflow issue 175"
    ),
    "offsets skip breaks, and nothing says what is selected": Quirk(
        "mac", "Slack", {"skips_breaks": True, "tells_words": False}, "znat/parrotflow pull 173"
    ),
    "the value is one page": Quirk(
        "mac",
        "Microsoft Word",
        {"is_web": False, "is_paged": True},
        "phillco/talon-axkit, dictation_context.py",
    ),
    "the value is cut short": Quirk(
        "mac", "Google Chrome", {"cut_at": 10_000}, "kMaxStringAttributeLength in Blink's ax_object.cc"
    ),
    "the placeholder is the value": Quirk(
        "mac", "Google Chrome", {"when_empty": "Ask anything\n"}, "macmixing/keyvox pull 141"
    ),
    "a write is ignored": Quirk(
        "mac", "Messages", {"is_web": False, "ignores_writes": True}, "feedback-assistant/reports issue 326"
    ),
    "the web area is the editor": Quirk(
        "mac", "Mail", {"role": "web area"}, "saurabhav88/EnviousWispr issue 3057"
    ),
    "there is no tree until it is asked for": Quirk(
        "mac", "Slack", {"is_asleep": True}, "AXManualAccessibility in Electron's documentation"
    ),
    "a native document": Quirk("windows", "WordPad", {"is_web": False}, "UI Automation's text pattern"),
    "paragraphs end in a lone CR": Quirk(
        "windows", "WINWORD", {"is_web": False, "line_end": "\r"}, "Word's paragraph mark"
    ),
    "a table's cells end in a bell": Quirk(
        "windows", "WINWORD", {"is_web": False, "line_end": "\a"}, "nvaccess/nvda pull 12731"
    ),
    "an empty box is U+FFFC": Quirk(
        "windows",
        "msedge",
        {"when_empty": "\ufffc", "line_end": "\n"},
        "IsEmptyObject in Chromium's ax_position.h",
    ),
}
