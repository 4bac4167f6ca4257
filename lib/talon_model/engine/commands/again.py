"""Commands that work from the last run, or tell of it."""

from dataclasses import replace

from talon_model.base.errors import UserError
from talon_model.editing.reading import read_edit
from talon_model.engine.call import Call, handles, say
from talon_model.engine.commands import editing, everyday
from talon_model.engine.report import Outcome
from talon_model.engine.run import intake, popup, runner, sources
from talon_model.engine.run.placement import place
from talon_model.engine.state.runs import Runs
from talon_model.engine.state.screen import Showing
from talon_model.grammar.command import Command
from talon_model.language.text import words_of
from talon_model.pipeline.phrasing import phrase_for, recipe_from
from talon_model.pipeline.prompt.instructions import with_standing_axes
from talon_model.pipeline.ranges import range_in
from talon_model.pipeline.recipe import Recipe
from talon_model.pipeline.run import Attempt, Material, Run
from talon_model.views.panel import Line, Panel


@handles("again", rehearses=True)
def again(call: Call, command: Command) -> Outcome:
    last, spoken = _last_attempt(call.runs), recipe_from(command, call.vocabulary)
    recipe = last.recipe.changed_by(spoken)
    if spoken.sources:
        return intake.start(call, recipe, last.vetted)
    if spoken.prompt and not last.material:
        raise UserError("The last request had no text to run a prompt on. Name one: `model this again …`.")
    return intake.rerun(call, replace(last, recipe=recipe))


@handles("i_meant", rehearses=True)
def i_meant(call: Call, command: Command) -> Outcome:
    # After dictation or an exact edit, the words are about the text, and not about an older request.
    if edit := editing.edited_since_run(call):
        mending = f"{'correct' if edit.spoken else 'replace that with'} {command.text}"
        is_word_or_two = len(command.text.split()) < 3 and not range_in(command.text)
        meant_edit = read_edit(f"I meant {command.text}") or read_edit(command.text)
        if done := editing.exact(call, meant_edit or (read_edit(mending) if is_word_or_two else None)):
            return done
        raise UserError("Nothing was changed. Say `model undo`, and then the whole command again.")
    last, meant = _last_attempt(call.runs), call.vocabulary.grammar.match(command.text)
    if named := range_in(command.text):
        # "I meant the first paragraph" keeps the instruction, and "I meant shorten the third" does not.
        if words_of(named[1]) == ["this"]:
            return intake.start(call, replace(last.recipe, range=named[0], sources=()), last.vetted)
        return say(call, " ".join([*command.opening, command.text]))
    if meant and meant.name == "run" and last.material and not meant.within("modelSources"):
        spoken = recipe_from(meant, call.vocabulary)
    else:
        spoken = Recipe(request=last.recipe.request or "please").asking(command.text)
        reading = everyday.read(call, command.text, quickly=True)
        # A question or a reply must not overwrite the text.
        if spoken.request == "please" and reading.sure and (reading.intent == "tell" or reading.replies):
            spoken = replace(spoken, intent="tell" if reading.intent == "tell" else "write")
    recipe = last.recipe.changed_by(replace(spoken, model=command.model or ""))
    return intake.rerun(call, Attempt(recipe, last.material, origin=last.origin))


@handles("replay", rehearses=True)
def replay(call: Call, command: Command) -> Outcome:
    if (last := call.runs.last.run) is None or (last.task is None and last.route not in (None, "general")):
        raise UserError("There is no request to send again. Run a prompt first.")
    recipe = last.attempt.recipe.changed_by(recipe_from(command, call.vocabulary))
    attempt = replace(last.attempt, recipe=recipe)
    if recipe.model != last.attempt.recipe.model or last.task is None or recipe.reads_page:
        return intake.rerun(call, replace(attempt, consented=False))
    run = runner.new_run(call, attempt, last.route)
    return runner.ask_model(call, run, place(call, attempt, "again"), last.task)


@handles("analyze", rehearses=True)
def analyze_last(call: Call, command: Command) -> Outcome:
    return analyze(call, run=call.runs.last.answered, spoken=recipe_from(command, call.vocabulary))


def analyze(call: Call, run: Run | None, spoken: Recipe) -> Outcome:
    if run is None or run.forgotten:
        raise UserError("There is no answer to analyze. Run a prompt first.")
    recipe = replace(spoken, request="analyze", model=spoken.model or run.attempt.recipe.model)
    attempt = Attempt(recipe, Material(run.exchange))
    return intake.submit(call, attempt, place(call, attempt))


@handles("save_as")
def save_as(call: Call, command: Command) -> Outcome:
    grammar = call.vocabulary.grammar
    name = " ".join(command.text.lower().strip(".!?\"'").split())
    phrase = phrase_for(with_standing_axes(_last_attempt(call.runs).recipe, call.state.memory), grammar)
    call.engine.files.save_recipe(name, phrase.removeprefix(f"{grammar.prefix} "))
    return Outcome(f"Saved. `{grammar.prefix} {name}` now runs `{phrase}`.")


@handles("last_meta")
def last_meta(call: Call, command: Command) -> Outcome:
    result, run = call.result, call.runs.last.run
    result.meta = ""
    result.meta, result.recipe = sources.read(call, "meta").text, run.label if run else None
    return Outcome(f"Last meta: {result.meta}", informs=True)


@handles("last_recipe")
def last_recipe(call: Call, command: Command) -> Outcome:
    if (run := call.runs.last.run) is None:
        raise UserError("There is no last recipe yet. Run a prompt first, such as `model fix grammar`.")
    call.result.recipe, call.result.say = run.label, run.say
    return Outcome(f"Last recipe: {run.label}", informs=True)


@handles("show_request")
def show_request(call: Call, command: Command) -> Outcome:
    if not (sent := call.runs.last_sent()):
        raise UserError("Nothing was sent to a model lately. `--dry-run` shows what a phrase would send.")
    return popup.inform(call, Showing(Panel("Last request", (Line("\n\n".join(sent)),))))


def _last_attempt(runs: Runs) -> Attempt:
    if (attempt := runs.last.attempt) is None:
        raise UserError("There is no last request yet. Run a prompt first, such as `model fix grammar`.")
    return attempt
