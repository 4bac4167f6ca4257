"""Running a recipe on a model, recording the run, and delivering its answer as soon as it is whole."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import chain

from talon_model.ask.routing import LIVE_DATA_INSTRUCTION, refuse_invention, refuse_live_data_signal
from talon_model.assist.summary import fold_into_summary
from talon_model.base.errors import ModelError, UserError
from talon_model.engine.call import Call
from talon_model.engine.report import Outcome
from talon_model.engine.run import popup, takeaways
from talon_model.engine.run.destinations import changes_document, deliver
from talon_model.engine.run.popup import HeldAnswer
from talon_model.engine.run.reviews import Findings, paste_sure_changes
from talon_model.engine.run.target import Target
from talon_model.notes.withdrawal import noting_answer
from talon_model.pipeline.chat import Chat, estimate_tokens
from talon_model.pipeline.phrasing import label_for, phrase_for
from talon_model.pipeline.prompt.instructions import (
    Setup,
    brief,
    intent_of,
    numbered_items,
    with_standing_axes,
)
from talon_model.pipeline.run import Attempt, Output, Run
from talon_model.pipeline.session import Answer, EditedPiece, Ended, PromptResult, PromptSession, TextSoFar
from talon_model.pipeline.state import Thread, Turn, messages_of
from talon_model.pipeline.task import Kind, Task
from talon_model.views.answer_panel import AnswerView, source_lines, what_changed
from talon_model.views.panel import Line, Panel

# For a server that does not say; `context_tokens` in the model's settings replaces it.
_ASSUMED_WINDOW = 16_000

Event = TextSoFar | EditedPiece | Answer | Ended


def new_run(call: Call, attempt: Attempt, route: str | None = None) -> Run:
    vocabulary = call.vocabulary
    recipe = with_standing_axes(attempt.recipe, call.state.memory)
    label, say = label_for(recipe, vocabulary.grammar), phrase_for(recipe, vocabulary.grammar)
    intent = intent_of(recipe, vocabulary, has_source=bool(attempt.material))
    run = Run(attempt, label, say, recipe.text, route=route, intent=intent)
    call.report.describe(run)
    call.report.moved = bool(recipe.destination) and not changes_document(recipe.destination)
    call.may_send_secrets = attempt.consented
    return run


def ask_model(
    call: Call, run: Run, target: Target, task: Task | None = None, surroundings: Sequence[str] = ()
) -> Outcome:
    """A `task` is sent as it is, in place of the one that the recipe would give now."""
    recipe, memory = run.attempt.recipe, call.state.memory
    chat = call.chat(recipe.model)
    # A small model would give the signal for questions that it can answer.
    if run.route == "general" and not (run.attempt.material or chat.traits.small):
        surroundings = [*surroundings, LIVE_DATA_INSTRUCTION]
    fresh = brief(run.attempt, call.vocabulary, memory, _additions(call, run, surroundings))
    run.instruction = fresh.instruction
    if call.opening.dry_run:
        task = task or _in_thread(fresh, memory.thread_for(recipe.in_thread))
        previews = map(chat.preview, PromptSession(task, chat).planned_requests())
        return Outcome("\n\n".join([f"Dry run of `{run.say}`:", *previews]), informs=True)
    findings = Findings.wanted_for(call, run, target) if fresh.is_edit else None
    entailer = call.engine.entailer
    # Most corrections never need it, so for them it is only fetched. It loads while a rewrite is written.
    if fresh.is_rewrite and (fresh.kind is not Kind.PROOFREAD or not entailer.is_ready):
        entailer.prepare()

    def from_model() -> Generator[Event, None, None]:
        run.task = task or _in_thread(fresh, _fitted_thread(call, recipe.in_thread, fresh, chat))
        session = PromptSession(run.task, chat, call.job, judge=partial(entailer.judge, job=call.job))
        yield from session.events(target.destination == "window", findings.caret if findings else 0)

    if memory.thread_for(recipe.in_thread):
        call.await_phrase_end()  # taking up the thread changes it
    with closing(from_model()) as events:
        # A model on this computer works during the pause, and nothing shows until the phrase has ended.
        ahead = [next(events)] if call.is_early else []
        with under_way(call, run, target) as output:
            for event in chain(ahead, events):
                match event:
                    case TextSoFar(text):
                        output.text = text
                        popup.refresh(call, output)
                    case EditedPiece(changes) if findings:
                        findings.add(changes)
                    case Answer(result):
                        _take_answer(call, run, result, chat)
                        outcome = settle(call, run, output, target, findings)
                        # A terminal prints the popup once, so there it waits for its meta.
                        is_final = call.opening.has_editor or outcome.status == "done"
                        if is_final and not call.opening.wait_for_meta:
                            call.conclude(outcome)
                    case Ended(result):
                        if result.thought_inline:
                            chat.note_inline_thinking()
                        _take_meta(call, run, output, result.presentation.meta_text)
    call.report.describe(run)
    return outcome


@contextmanager
def under_way(call: Call, run: Run, target: Target) -> Iterator[Output]:
    call.await_phrase_end()
    excerpt, output = target.excerpt, Output("", run)
    if call.opening.has_editor and excerpt and excerpt.text and changes_document(target.destination):
        call.runs.aim(call.job, (target.window, excerpt.field, excerpt.text))
    call.runs.begin(call.job, run.attempt, run)
    held = HeldAnswer(output, writer=call.job)
    try:
        if target.destination == "window":
            popup.show(call, held)
        else:
            call.screen.close()
        yield output
    finally:
        call.screen.close(held)  # still this one only if no answer came
        if call.engine.reviews.writer is call.job:  # the findings so far stay
            call.engine.reviews.end()
            call.redraw_review()
        run.end()


def settle(call: Call, run: Run, output: Output, target: Target, findings: Findings | None = None) -> Outcome:
    """Records a whole answer, and then delivers it."""
    call.job.check()
    call.runs.aim(call.job, None)
    output.text, output.fitted = run.answer, run.fitted
    call.report.describe(run)
    with call.runs.recording(call.job) as is_kept:
        run.forgotten = not is_kept
        if is_kept:
            call.runs.answered(run)
            turn, in_thread = _as_turn(call, run), run.attempt.recipe.in_thread
            call.state.update(lambda memory: noting_answer(memory, run).plus(turn, in_thread))
            _keep(call, run, call.runs.history.add)
    outcome = findings.finish() if findings and findings.is_open else _deliver(call, run, output, target)
    run.delivered.set()
    if not findings:  # the whole document would be sent a second time
        takeaways.start(call, run)
    return outcome


def _as_turn(call: Call, run: Run) -> Turn:
    """A follow-up gets a page's text only if any model may have it."""
    is_shared = run.attempt.recipe.reads_page and call.settings.config.surroundings == "always"
    return Turn(f"{run.request_text}\n\n{run.source}" if is_shared else run.request_text, run.answer)


def _take_answer(call: Call, run: Run, result: PromptResult, chat: Chat) -> None:
    if run.route == "general":
        refuse_live_data_signal(result.answer)
        if chat.traits.small and not run.attempt.material:
            refuse_invention(run.attempt.recipe.text, result.answer, call.engine.notes.embed)
    run.answer, run.meta, run.concern = result.answer, result.meta, result.concern
    run.presentation, run.judged, run.language = result.presentation, result.changes or None, result.language


def _take_meta(call: Call, run: Run, output: Output, meta: str) -> None:
    if meta != run.meta:
        run.meta = meta
        call.runs.publish()
        _keep(call, run, call.runs.history.update)
        popup.refresh(call, output)


def _deliver(call: Call, run: Run, output: Output, target: Target) -> Outcome:
    recipe = run.attempt.recipe
    if recipe.alternatives:
        return _offer_versions(call, run, output, target)
    if run.concern and target.destination != "browser":
        is_correction = run.task is not None and run.task.kind is Kind.PROOFREAD
        if is_correction and (in_part := paste_sure_changes(call, output, run, target)):
            return in_part
        is_edit = run.task is not None and run.task.is_edit
        return popup.hold(call, output, AnswerView(run.concern, "changes" if is_edit else "answer"), target)
    is_only_told = run.intent == "tell" and not (recipe.destination or recipe.request == "analyze")
    if is_only_told and target.destination == "window":
        shown = popup.show(call, HeldAnswer(output, waits_for_user=False))
        sources = "\n".join(line.text for line in source_lines(run))
        return Outcome(sources if shown else "The answer will show after the open popup.", in_panel=shown)
    outcome = deliver(call, output, target)
    if outcome.pasted and run.intent == "edit" and call.opening.has_editor and not outcome.message:
        return replace(outcome, message=what_changed(run))
    return outcome


def _offer_versions(call: Call, run: Run, output: Output, target: Target) -> Outcome:
    versions = numbered_items(run.answer)
    if len(versions) < 2 or run.attempt.recipe.destination:
        objection = run.concern or "The model did not number its versions."
        return deliver(call, output, replace(target, objection=objection))
    header = (Line(run.concern, "alert"),) if run.concern else ()
    entries = [(each, partial(_put, output=Output(each, run), target=target)) for each in versions]
    return popup.choice(call, Panel("Alternatives", (), header), entries, output)


def _put(call: Call, output: Output, target: Target) -> Outcome:
    call.result.answer = output.text
    return deliver(call, output, replace(target, objection="", confirmed=True))


def _keep(call: Call, run: Run, write: Callable[[Run], None]) -> None:
    try:
        if call.settings.config.history:
            write(run)
    except UserError as error:
        call.report.warn(f"This run is not in the history. {error}")  # the answer matters more


def _fitted_thread(call: Call, in_thread: bool, task: Task, chat: Chat) -> Thread | None:
    """With a running summary in place of the turns that no longer fit."""
    thread = call.state.update(lambda memory: memory.taking_up(in_thread)).thread_for(in_thread)
    # The other half of the window is for the instructions, the summary and the reply.
    room = (chat.traits.window or _ASSUMED_WINDOW) // 2 - estimate_tokens(task.source)
    if thread is None or not thread.overflow(room):
        return thread
    # Folding more than is needed now spares the next few commands a second model call.
    oldest, summary = thread.overflow(room * 2 // 3), thread.summary
    try:
        summary = fold_into_summary(summary, messages_of(oldest), chat, call.job)
        call.state.update_thread(lambda current: current.folded(thread, len(oldest), summary))
    except ModelError as error:
        call.report.notice(f"The oldest turns were left out, since they could not be summarised. {error}")
    return thread.folded(thread, len(oldest), summary)


def _in_thread(task: Task, thread: Thread | None) -> Task:
    return replace(task, summary=thread.summary, turns=messages_of(thread.turns)) if thread else task


def _additions(call: Call, run: Run, surroundings: Sequence[str]) -> Setup:
    in_talon, axes = call.opening.settings, call.vocabulary.guidance
    # A model that is asked about the present would otherwise make a date up.
    today = [f"It is now {datetime.now():%A %d %B %Y, %H:%M}."] if run.route else []
    return Setup(
        shell=in_talon.get("model_shell_default") or call.settings.config.shell,
        context=[*call.opening.context, *surroundings, *today],
        fallbacks={name: words for name in axes if (words := in_talon.get(f"model_default_{name}"))},
        preferences=call.settings.preferences,
    )
