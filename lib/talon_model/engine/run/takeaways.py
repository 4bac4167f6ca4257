"""When takeaways are written, and where they are kept."""

import threading

from talon_model.assist.takeaways import deserves_takeaways, write_takeaways
from talon_model.base.errors import UserError
from talon_model.base.job import Job
from talon_model.engine.call import Call
from talon_model.engine.state.engine import only_logged
from talon_model.pipeline.chat import Chat
from talon_model.pipeline.prompt.secrets import find_secret
from talon_model.pipeline.run import Run


def start(call: Call, run: Run) -> None:
    config = call.settings.config
    if config.history and config.takeaways and not run.forgotten and deserves_takeaways(run.answer):
        only_logged("Takeaways", lambda: _start(call, run, _chat_for(call, run), Job()))


def of_last_answer(call: Call) -> str:
    run = call.runs.last.answered
    if run and not run.takeaways:
        call.runs.in_background(run, None)
        _write(call, run, _chat_for(call, run), call.job, background=False)
    return run.takeaways if run else ""


def _start(call: Call, run: Run, chat: Chat, job: Job) -> None:
    def write() -> None:
        run.ended.wait()
        only_logged("Takeaways", lambda: _write(call, run, chat, job, background=True))
        call.runs.in_background(run, None)

    call.runs.in_background(run, job)
    threading.Thread(target=write, daemon=True).start()


def _chat_for(call: Call, run: Run) -> Chat:
    chat = call.clarifier(run.attempt.recipe.model)
    if chat.traits.remote and (secret := find_secret(run.answer)):
        raise UserError(f"The answer holds {secret}, so it was not sent to {chat.traits.name} for takeaways.")
    return chat


def _write(call: Call, run: Run, chat: Chat, job: Job, background: bool) -> None:
    run.takeaways = write_takeaways(run.answer, chat, job, background=background)
    call.runs.history.update(run)
