import pytest

import talon_model
from talon_model.base.errors import UserError
from talon_model.engine.run.destinations import DESTINATIONS, destination_named
from talon_model.grammar.vocabulary import built_in_vocabulary


def test_every_spoken_destination_is_in_the_table_and_an_unknown_one_is_an_error():
    assert set(built_in_vocabulary().lists["modelDestination"].values()) == set(DESTINATIONS) - {"cursorless"}
    with pytest.raises(UserError, match="Did you mean 'clipboard'"):
        destination_named("clipbord")


def test_a_program_of_the_first_release_still_runs():
    from talon_model.pipeline.chat import ModelTraits
    from talon_model.pipeline.task import Kind, Task

    assert (Task, Kind, ModelTraits) == (talon_model.Task, talon_model.Kind, talon_model.ModelTraits)

    class Chat:
        traits = ModelTraits("mine")

        def stream(self, request, job):
            yield "The cat sat.\n--- META ---\nA slip."

    texts, answers = [], []
    session = talon_model.PromptSession(Task("Fix it.", "Teh cat sat.", Kind.PROOFREAD), Chat())
    result = session.execute(texts.append, answers.append)
    assert (result.answer, result.meta) == (texts[-1], "A slip.") == (answers[0].answer, "A slip.")


def test_a_full_disk_is_named(rig, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("tempfile.mkstemp", full)
    rig.say("explain", host="terminal", selection="text")
    rig.settle()
    message = rig.say("save that as digest", host="terminal")["message"]
    assert "will not outlast a restart" in message
    assert "has a bug" not in message
    assert "space" in message.splitlines()[-1] or "full" in message.splitlines()[-1]
