"""From a recipe to its run: its sources, local answers, consent, the gate and clarifying questions."""

from dataclasses import replace
from functools import partial

from talon_model.ask.live import NeedsLiveData
from talon_model.base.errors import UserError
from talon_model.clarify.gate.tokens import split_clarify_token
from talon_model.clarify.gate.verdict import split_override, validate_actionability
from talon_model.engine.call import Call
from talon_model.engine.report import Outcome
from talon_model.engine.run import answers, drafts, popup, runner, sources, surroundings
from talon_model.engine.run.drafts import Draft
from talon_model.engine.run.placement import place
from talon_model.engine.run.target import Target
from talon_model.pipeline.phrasing import INFER
from talon_model.pipeline.prompt.secrets import find_secret
from talon_model.pipeline.recipe import CURSORLESS, Recipe
from talon_model.pipeline.run import Attempt
from talon_model.providers.client.chat import ModelChat

_GATED = ("please", "ask", "notes", "shell", "sql")


def start(
    call: Call, recipe: Recipe, vetted: bool = False, forced: bool = False, needs_text: bool = False
) -> Outcome:
    """Reads the recipe's sources now, and submits it."""
    if not (recipe.prompt or recipe.request):
        recipe = replace(recipe, prompt=INFER)
    attempt = replace(sources.gather(call, recipe, needs_text), vetted=vetted)
    return submit(call, attempt, place(call, attempt), forced)


def rerun(call: Call, attempt: Attempt) -> Outcome:
    """On the saved text, not on what is selected now."""
    recipe = replace(attempt.recipe, is_unsure=False)
    if (last := call.runs.last.attempt) and recipe.model != last.recipe.model:
        attempt = replace(attempt, consented=False)
    if recipe.destination.startswith(CURSORLESS):
        recipe = replace(recipe, destination="window")
    attempt = replace(attempt, recipe=recipe)
    return submit(call, attempt, place(call, attempt, "again"))


def submit(call: Call, attempt: Attempt, target: Target, forced: bool = False) -> Outcome:
    """`forced` has the model ask questions however clear the request is."""
    is_gated, is_real = attempt.recipe.request in _GATED, not call.opening.dry_run
    if is_gated:
        attempt, forced = _without_control_words(call, attempt, forced)
        call.result.request = attempt.recipe.text
    secret = _secret_in(call, attempt) if is_real and not attempt.consented else None
    attempt = replace(attempt, holds_secret=bool(secret))
    if is_real:
        call.runs.begin(call.job, attempt)
    routed = None if forced else answers.route(call, attempt)
    run = runner.new_run(call, attempt, routed.route if routed else None)
    needs_model = routed is None or not (routed.answer or routed.phrase)
    if secret and needs_model and (remote := _remote_model(call, attempt.recipe)):
        warning = f"The text holds {secret}, and {remote} is not on this machine."
        return drafts.show(call, Draft(attempt, target, forced, remark=warning, needs_consent=True))
    run.attempt = attempt = replace(attempt, holds_secret=False)
    if routed and routed.route != "general":
        return answers.answer(call, run, routed, target)
    if is_gated and (forced or not attempt.vetted):
        draft = Draft(attempt, target, forced)
        vague = not forced and _is_vague(call, attempt)
        asks = is_real and (forced or vague or call.settings.config.auto_clarify)
        if asks and (waiting := drafts.ask_questions(call, draft, vague)):
            return waiting
        run.attempt = replace(draft.attempt, vetted=True)
    model = attempt.recipe.model
    if run.intent == "write" and (question := surroundings.question(call, model)):
        share = partial(_share, attempt=run.attempt, target=target)
        yes = ("Yes, from now on", partial(share, agrees=True))
        no = ("No, only to a model on this computer", partial(share, agrees=False))
        return popup.choice(call, question, [yes, no])
    around = surroundings.sentences(call, model) if run.intent == "write" else ()
    try:
        return runner.ask_model(call, run, target, surroundings=around)
    except NeedsLiveData:
        return answers.decline(call, attempt.recipe.text)


def _share(call: Call, agrees: bool, attempt: Attempt, target: Target) -> Outcome:
    surroundings.decide(call, agrees)
    return submit(call, replace(attempt, vetted=True), target)


def _without_control_words(call: Call, attempt: Attempt, forced: bool) -> tuple[Attempt, bool]:
    if attempt.vetted:
        return attempt, forced
    text, has_token = split_clarify_token(attempt.recipe.text)
    text, confirmed = split_override(text)
    if not text.strip():
        raise UserError("There is no request in those words. Say what you want, as in `model please …`.")
    if confirmed and not (forced or has_token):
        call.result.verdict = "ACTIONABLE"
        call.report.notice("You confirmed the request, so it runs as it is.")
    return replace(attempt, recipe=replace(attempt.recipe, text=text), vetted=confirmed), forced or has_token


def _secret_in(call: Call, attempt: Attempt) -> str | None:
    recipe, memory = attempt.recipe, call.state.memory
    texts = [attempt.material.text, attempt.material.reference, recipe.text, *memory.context, *memory.query]
    if thread := memory.thread_for(recipe.in_thread):
        texts.append(thread.transcript())
    return next(filter(None, map(find_secret, texts)), None)


def _remote_model(call: Call, recipe: Recipe) -> str | None:
    """The name of a model on another machine that would be sent the request."""
    chats = [call.chat(recipe.model), _clarifier(call, recipe) if recipe.request in _GATED else None]
    return next((chat.traits.name for chat in chats if chat and chat.traits.remote), None)


def _clarifier(call: Call, recipe: Recipe) -> ModelChat | None:
    try:
        return call.clarifier(recipe.model)
    except UserError:
        return None  # a clear request does not need it, and a round of questions reports the fault


def _is_vague(call: Call, attempt: Attempt) -> bool:
    thread = call.state.memory.thread_for(attempt.recipe.in_thread)
    judgement = validate_actionability(
        attempt.recipe.text,
        allow_override=False,
        has_selection=bool(attempt.material),
        in_conversation=bool(thread and (thread.turns or thread.summary)),
        chat=None if call.opening.dry_run else _clarifier(call, attempt.recipe),
        job=call.job,
    )
    call.result.verdict = judgement["verdict"]
    if judgement["verdict"] == "GIBBERISH" and not call.opening.dry_run:
        raise UserError(
            f"Nothing was run. {judgement['reasoning']} Say `model I meant …` to correct it, or `model help`."
        )
    return bool(judgement["verdict"] == "VAGUE")
