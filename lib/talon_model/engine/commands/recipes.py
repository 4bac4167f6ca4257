"""Commands that run a prompt or move text."""

from dataclasses import replace
from functools import partial

from talon_model.base.errors import UserError
from talon_model.base.messages import did_you_mean
from talon_model.editing.reading import read_edit
from talon_model.engine.call import Call, action, handles, say
from talon_model.engine.commands import editing, everyday
from talon_model.engine.report import Outcome
from talon_model.engine.run import intake, popup, sources
from talon_model.engine.run.destinations import changes_document, deliver
from talon_model.engine.run.placement import place
from talon_model.grammar.command import Command
from talon_model.intent.requests import as_read, with_range
from talon_model.pipeline.phrasing import recipe_from
from talon_model.pipeline.recipe import DICTATION, SELECTION, Recipe
from talon_model.pipeline.run import Output
from talon_model.pipeline.sources import META
from talon_model.views.panel import Line, Panel


@handles("run", "run_source_first", "request", "request_source_first", "run_cursorless", prepares=True)
def run_recipe(call: Call, command: Command) -> Outcome:
    recipe = recipe_from(command, call.vocabulary)
    if command.text:
        is_courtesy = [part.words for part in command.parts[1:-1]] == ["please"]
        if is_courtesy and (outcome := editing.exact(call, read_edit(command.text))):
            return outcome
        return _run_dictated(call, recipe)
    if command.value("customPrompt"):
        return _run_as_prompt(call, recipe, recipe.text)
    return intake.start(call, recipe, vetted=True)  # a saved instruction cannot have been misheard


def _run_dictated(call: Call, spoken: Recipe) -> Outcome:
    """After `please` or `ask`. Unless the words are surely more, they are a plain instruction or question."""
    if spoken.prompt or spoken.request not in ("please", "ask"):
        return intake.start(call, spoken)
    words = f"{spoken.text} this" if spoken.sources == (SELECTION,) else spoken.text
    recipe, reading = with_range(spoken, words, partial(everyday.read, call, quickly=True))
    if spoken.request == "ask":
        about_text = replace(recipe, intent="tell", counts=reading.counts)
        return intake.start(call, about_text if reading.about_text else spoken)
    is_about_text = reading.intent == "tell" and reading.about_text
    if reading.sure and (reading.intent == "edit" or reading.replies or is_about_text):
        return everyday.run(call, as_read(recipe, reading), reading, needs_text=False)
    return everyday.run(call, recipe, replace(reading, refines=False), needs_text=False)


def _run_as_prompt(call: Call, recipe: Recipe, instruction: str) -> Outcome:
    """Unlike a dictated instruction, it needs a source and skips the gate."""
    recipe = replace(recipe, request="please", sources=recipe.sources or (SELECTION,)).asking(instruction)
    return intake.start(call, recipe, vetted=True)


@handles("await_request")
def await_request(call: Call, command: Command) -> Outcome:
    question, piped = f"Go on: {command.heard} …", call.opening.selection

    def finish(later: Call, rest: str) -> Outcome:
        later.opening.selection = later.opening.selection or piped  # a terminal's cannot be read again
        return say(later, f"{command.heard} {rest}")

    panel = Panel("Waiting for your request", (Line(question),), tags=("user.model_dictation_open",))
    popup.ask(call, panel, finish_request=lambda answer: partial(finish, rest=answer.text))
    return Outcome(f"{question} What is the request?", "waiting", in_panel=True)


@handles("apply_clip", "apply_clip_cursorless", rehearses=True)
def apply_clip(call: Call, command: Command) -> Outcome:
    instruction = sources.read(call, "clipboard").text
    if not (instruction.strip() or call.opening.dry_run):
        raise UserError("The clipboard holds no text to use as the instruction. Copy one first.")
    return _run_as_prompt(call, recipe_from(command, call.vocabulary), instruction)


@handles("that_was", rehearses=True)
def that_was(call: Call, command: Command) -> Outcome:
    recipe = recipe_from(command, call.vocabulary)
    return intake.start(call, replace(recipe, request="correct", sources=(DICTATION,)))


@handles("move", "move_cursorless")
def move_text(call: Call, command: Command) -> Outcome:
    return _move(call, recipe_from(command, call.vocabulary))


@action("pass")
def pass_text(call: Call, source: str = "", destination: str = "") -> Outcome:
    return _move(call, _places(call, source, destination))


@action("apply_prompt")
def apply_prompt(
    call: Call, prompt: str, model: str = "", thread: str = "", source: str = "", destination: str = ""
) -> Outcome:
    known = prompt in call.vocabulary.prompts and not call.vocabulary.prompts[prompt].recipe
    task = Recipe(prompt) if known else Recipe(request="please").asking(prompt)
    options = Recipe(model="" if model == "model" else model, in_thread=bool(thread))
    recipe = task.changed_by(options).changed_by(_places(call, source, destination))
    return intake.start(call, recipe, vetted=True)


def _move(call: Call, recipe: Recipe) -> Outcome:
    attempt = sources.gather(call, recipe)
    target = place(call, attempt)
    if not (text := attempt.material.text):
        raise UserError("An image cannot be moved. Run a prompt on it, as in `model describe clip`.")
    is_meta, result, last = attempt.source in META, call.result, call.runs.last
    run = last.run if is_meta else None
    if attempt.source == "gptResponse":
        run = last.answered
    if run:
        result.recipe, result.say, result.meta = run.label, run.say, run.meta
    result.answer = None if is_meta else text
    call.report.moved = bool(recipe.destination) and not changes_document(recipe.destination)
    return deliver(call, Output(text, run, is_meta=is_meta), target)


def _places(call: Call, source: str, destination: str) -> Recipe:
    vocabulary = call.vocabulary
    if destination and not vocabulary.destination(destination):
        hint = did_you_mean(destination, vocabulary.lists["modelDestination"].values())
        raise UserError(f"There is no destination '{destination}'. {hint}")
    named = (vocabulary.lists["modelSource"].get(source, source),) if source else ()
    return Recipe(sources=named, destination=vocabulary.destination(destination) or "")
