"""Reads a model's raw reply: takes out thinking, meta and wrappers, then judges what is left."""

from dataclasses import dataclass, replace

from talon_model.pipeline.changes.change import Change, changes_between
from talon_model.pipeline.changes.check import Verdict, check_facts, check_proofreading
from talon_model.pipeline.reply.characters import gained_unprintable, well_formed, without_invisible
from talon_model.pipeline.reply.faults import faults
from talon_model.pipeline.reply.markers import Mention
from talon_model.pipeline.reply.meta import split_reply
from talon_model.pipeline.reply.spacing import with_spacing_of
from talon_model.pipeline.reply.thinking import THINK_TAG, Unthought, without_thinking
from talon_model.pipeline.reply.whitespace import fit_to_source, trimmed, with_unix_endings
from talon_model.pipeline.reply.wrappers import unwrapped
from talon_model.pipeline.task import Kind, Task

_GARBLED = "The answer holds garbled or control characters."


@dataclass(frozen=True)
class Reading:
    answer: str
    meta: str = ""
    concern: str = ""
    marker: Mention | None = None  # what ended the answer
    thought_inline: bool = False
    still_thinking: bool = False
    fitted: str = ""  # the answer with the whitespace of the source
    changes: tuple[Change, ...] = ()  # of an edit, from the source to `fitted`


def read_reply(reply: str, task: Task, orders: str = "") -> Reading:
    """`orders` is what the model was told besides the task's own words."""
    source = task.source
    task = replace(task, source=with_unix_endings(source))
    unthought = separate_thinking(without_invisible(with_unix_endings(well_formed(reply)), source), task)
    split = split_reply(unthought.text, task.source)
    reading = Reading(split.answer, split.meta, "", split.marker, unthought.thought, unthought.unclosed)
    if not split.answer or split.answer.strip() == trimmed(task.source).strip():
        fitted = fit_to_source(split.answer, source)
        return replace(
            reading, fitted=fitted, changes=changes_between(source, fitted) if task.is_edit else ()
        )
    answer, doubt = unwrapped(split.answer, task)
    fitted = fit_to_source(answer, source)
    if answer and task.is_rewrite and (task.kind is Kind.PROOFREAD or not task.allowance.layout):
        keeps_lines = task.kind is Kind.PROOFREAD and not task.allowance.markup
        if (respaced := with_spacing_of(source, fitted, keeps_lines)) != fitted:
            answer, fitted = trimmed(with_unix_endings(respaced)), respaced
    verdict = _checked(source, fitted, task)
    garbled = _GARBLED if gained_unprintable(answer, source) else ""
    concern = unthought.doubt or split.doubt or garbled or next(faults(answer, task, orders), "") or doubt
    changes = verdict.changes if task.is_edit else ()
    return replace(reading, answer=answer, concern=concern or verdict.concern, fitted=fitted, changes=changes)


def _checked(source: str, fitted: str, task: Task) -> Verdict:
    if task.kind is Kind.PROOFREAD:
        return check_proofreading(source, fitted)
    if source and task.kind in (Kind.EDIT, Kind.WRITE):
        allowance = task.allowance
        given = [task.instruction, task.reference, *task.context, *(turn.text for turn in task.turns)]
        return check_facts(
            source,
            fitted,
            "\n".join(given),
            keeps_figures=not allowance.figures,
            keeps_all=task.is_rewrite and not allowance.cuts,
            keeps_claims=task.is_rewrite and not (allowance.claims or allowance.names or allowance.language),
        )
    return Verdict(changes_between(source, fitted) if task.is_edit else ())


def separate_thinking(reply: str, task: Task) -> Unthought:
    source = trimmed(task.source).strip()
    text = trimmed(reply).lstrip()
    if source and text.startswith(source) and not THINK_TAG.search(text, len(source)):
        return Unthought(reply)
    return without_thinking(reply, task.source, asked_about=bool(THINK_TAG.search(task.instruction)))
