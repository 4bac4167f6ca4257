"""The pages that the engine serves, and what they show."""

import base64
import hashlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from talon_model.base.messages import preview
from talon_model.grammar.vocabulary import Vocabulary
from talon_model.pipeline.changes.change import Change
from talon_model.pipeline.run import Output, Run
from talon_model.providers.discovery import Provider
from talon_model.store.history import compares_with_source, searchable
from talon_model.views.guide import FIRST_STEPS, Tip, guide, reference
from talon_model.views.markup import as_written, code_styles, render_reply, render_text

_TEMPLATES = Path(__file__).parent / "templates"
_LANGUAGES = {"shell": "bash", "sql": "sql"}  # of the requests that have one
_ROOM_FOR_COURTESIES = 200  # characters
_WORDS_BEFORE, _WORDS_IN_EXCERPT = 8, 36


@dataclass(frozen=True, eq=False)
class SetupProgress:
    provider: str = ""  # the one that was chosen, until one of its models is the default
    listed: tuple[str, ...] = ()  # its models
    running: frozenset[str] | None = None  # the local servers that answered, once they have been asked
    news: str = ""  # how the last step ended
    failed: bool = False


@dataclass(frozen=True)
class SettingsView:
    current: str  # the default model, or why there is none
    is_usable: bool
    providers: Mapping[Provider, str]  # each with a remark
    provider: Provider | None
    key_source: str
    listed: Sequence[str]
    own_models: Mapping[str, str]  # by the names of their tables
    default_name: str
    folders: Sequence[Path]
    progress: SetupProgress


@dataclass(frozen=True)
class TourLesson:
    title: str
    say: str  # without the prefix
    remark: str
    key_word: str = ""  # of the command that ends it. With none, any command that writes does
    only_when_listening: bool = False

    def is_done_by(self, heard: str, has_written: bool) -> bool:
        return self.key_word in heard if self.key_word else has_written and "undo" not in heard


@dataclass(frozen=True)
class Tour:
    lessons: tuple[TourLesson, ...]
    done: int = 0

    @classmethod
    def begin(cls, is_listening: bool) -> "Tour":
        lessons = (TourLesson(**fields) for fields in FIRST_STEPS["lessons"])
        return cls(tuple(each for each in lessons if is_listening or not each.only_when_listening))

    @property
    def lesson(self) -> TourLesson | None:
        return self.lessons[self.done] if self.done < len(self.lessons) else None

    def prompt(self, prefix: str) -> str:
        if self.lesson is None:
            return f"That was the tour. In any program, `{prefix} what can I say` has more."
        return f"{self.lesson.title}: say `{prefix} {self.lesson.say}`."


@dataclass(frozen=True)
class Frame:
    """What every page has around it. With no `path`, a page leads nowhere and holds no key."""

    prefix: str = "model"
    path: Callable[[str], str] | None = None  # of a page, by its name
    revision: str = ""

    def recap(self, output: Output, entry: str, shows_meta: bool, is_pending: bool) -> str:
        run = output.run
        response = run.answer if run else output.text
        is_edit = bool(run and run.source and (compares_with_source(run) or _is_rewrite(run)))
        changes = run.changes if run and is_edit else ()
        return self.render(
            "recap.html",
            run=run,
            entry=entry,
            meta=run.meta if run and shows_meta else "",
            is_pending=is_pending,
            awaits_meta=is_pending and shows_meta,
            response=response,
            rendered=_answer(run) if run else render_text(response),
            is_edit=is_edit,
            changes=changes,
            diff=list(_diff(run.source, changes)) if run else [],
            original=run.source if run and (entry or is_edit) else "",
        )

    def history(self, runs: Sequence[Run], query: str, has_more: bool, shows_meta: bool, is_on: bool) -> str:
        words = searchable(query).split()
        entries = [(run, list(_excerpts(run, words, shows_meta))) for run in runs]
        return self.render("history.html", entries=entries, query=query, has_more=has_more, is_on=is_on)

    def help(self, vocabulary: Vocabulary, query: str, found: Sequence[Tip]) -> str:
        (_, first), *topics = guide(vocabulary).items()
        tables = reference(vocabulary)
        return self.render("help.html", first=first, topics=topics, tables=tables, query=query, found=found)

    def notice(self, text: str) -> str:
        return self.render("notice.html", text=text)

    def render(self, template: str, **values: Any) -> str:
        return _environment().get_template(template).render(vars(self) | values)


@cache
def content_security_policy(script: str = "") -> str:
    """Only our own script may run, and nothing may be loaded from elsewhere."""
    digest = base64.b64encode(hashlib.sha256((script or _script()).encode()).digest()).decode()
    return (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )


def _is_rewrite(run: Run) -> bool:
    """An answer that is many times as long as its source is a new text, with nothing to compare."""
    return run.intent == "edit" and len(run.answer) <= 3 * len(run.source) + _ROOM_FOR_COURTESIES


def _answer(run: Run) -> Markup:
    """An edit is in the format of the user's own text, which may be anything."""
    language = run.language or _LANGUAGES.get(run.attempt.recipe.request, "")
    if language in ("md", "markdown"):
        return render_reply(run.answer)
    if language or compares_with_source(run):
        return render_text(run.answer, language)
    return render_reply(run.answer, is_talk=run.intent == "tell")


def _diff(source: str, changes: Sequence[Change]) -> Iterator[tuple[str, Change | None]]:
    """Each change, with the unchanged text before it."""
    position = 0
    for change in changes:
        yield source[position : change.start], change
        position = change.end
    yield source[position:], None


def _excerpts(run: Run, words: Sequence[str], shows_meta: bool) -> Iterator[tuple[str, Markup]]:
    """The answer always, and any other part that explains why the run was found."""
    yield "", _excerpt(run.answer, words)
    if words and any(word in searchable(run.source) for word in words):
        yield "Original", _excerpt(run.source, words)
    if run.meta and shows_meta:
        yield "Meta", _excerpt(run.meta, words)
    if run.takeaways:
        yield "Auto takeaways", _excerpt(run.takeaways, words)


def _excerpt(text: str, words: Sequence[str]) -> Markup:
    def is_found(piece: str) -> bool:
        return any(word in searchable(piece) for word in words)

    def pieces() -> Iterator[str]:
        return (found.group() for found in re.finditer(r"\S{1,80}", text))

    first = next((at for at, piece in enumerate(pieces()) if is_found(piece)), 0) if is_found(text) else 0
    start = first - _WORDS_BEFORE if first > 2 * _WORDS_BEFORE else 0
    shown = list(islice(pieces(), start, start + _WORDS_IN_EXCERPT + 1))
    marked = [Markup("<mark>{}</mark>").format(each) if is_found(each) else each for each in shown]
    before = "… " if start else ""
    after = " …" if len(shown) > _WORDS_IN_EXCERPT else ""
    return before + Markup(" ").join(marked[:_WORDS_IN_EXCERPT]) + after


def _with_phrases(text: str) -> Markup:
    """Our messages put a phrase between backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<kbd>\1</kbd>", str(escape(text))))


def _script() -> str:
    return (_TEMPLATES / "page.js").read_text("utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("talon_model.views"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"script": Markup(_script()), "code_styles": Markup(code_styles())}
    environment.filters |= {
        "rendered": render_reply,
        "as_written": as_written,
        "with_phrases": _with_phrases,
        "preview": preview,
        "file_name": lambda path: Path(path).name,
        "as_spoken": lambda name: re.sub(r"[-_:/ ]+", " ", name.lower().removesuffix(":latest")),
        "moment": datetime.fromtimestamp,
    }
    return environment
