"""Where an answer was asked for."""

from dataclasses import dataclass

from talon_model.base.errors import HostError
from talon_model.pipeline.changes.formatting import markdown_as_html
from talon_model.pipeline.document import Excerpt
from talon_model.pipeline.reply.whitespace import with_unix_endings
from talon_model.pipeline.run import Output
from talon_model.pipeline.task import Kind

BESIDE = ("above", "below")
_FOR_ITS_SOURCE = ("convert", "shell", "format comment")  # prompts whose answer is meant letter for letter


@dataclass(frozen=True)
class Target:
    destination: str
    window: str | int | None = None
    excerpt: Excerpt | None = None  # what a paste would replace; None when that is not known
    source: str = ""  # the id of the only source, if there is just one
    source_text: str = ""
    spared: str = ""  # the message that the answer replies to, and must never replace
    continues: bool = False  # goes on from the words before it, so it needs a space
    objection: str = ""  # why the answer must not be pasted unseen
    confirmed: bool = False  # the user has seen the answer
    accepts_loss: bool = False  # and has been told what formatting it loses
    spoken: str = ""  # of dictation, the words as they were heard


class Loss(HostError):
    def __init__(self, what: str) -> None:
        super().__init__(f"Putting this in would lose {what}.")


class TextChanged(HostError):
    def __init__(self) -> None:
        super().__init__("The text has changed since. Select what this should replace, and say it again.")


class Unfinished(HostError):
    """The document may be partly changed, and the undo log knows how."""

    def __init__(self, reason: str) -> None:
        advice = "`paste response` finishes it, and `model undo` takes it back"
        super().__init__(f"{reason} The edit may be unfinished: {advice}.")


def rich_form(output: Output, text: str, replaced: str) -> str:
    """The HTML of an answer that is new Markdown, or ""."""
    task = output.run.task if output.run else None
    if (
        task is None
        or task.kind in (Kind.PROOFREAD, Kind.COMMAND)
        or task.prompt_id.startswith(_FOR_ITS_SOURCE)
    ):
        return ""
    if markdown_as_html(replaced):
        return ""
    return markdown_as_html(with_unix_endings(text)) or ""
