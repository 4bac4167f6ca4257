"""Commands that overlap paste nothing twice, lose nothing, and bring nothing back."""

import itertools
import re
import threading
from collections import Counter

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from support.engine_rig import Field
from support.waiting import wait_until
from talon_model.settings.loading import load_settings

TOKEN = re.compile(r"item\d+x")
# An answer that was pasted is the document's from then on, but a request and its meta are only ours.
OF_A_RUN = re.compile(r"(?:write|It was) (item\d+x)")


def test_any_interleaving_of_commands(rig):
    numbers, gates = itertools.count(), {}

    def answer(body):
        token = TOKEN.findall(body["messages"][-1]["content"])[-1]
        return {"content": f"{token};\n--- META ---\nIt was {token}.", "gate": gates[token]}

    rig.server.script(answer)

    class User(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            rig.field = Field("Start. «»")
            assert rig.say("forget history")["status"] == rig.say("start thread")["status"] == "done"
            self.runs, self.forgotten, self.others = {}, set(), []

        @rule(held=st.booleans(), slow=st.booleans())
        def request(self, held, slow):
            token = f"item{next(numbers)}x"
            gates[token] = threading.Event()
            action = {"name": "apply_prompt", "arguments": {"prompt": f"write {token}"}}
            action["arguments"]["destination"] = "window" if held else "paste"
            self.runs[token] = run = rig.start(action=action)
            wait_until(lambda: run.done() or token in str(rig.server.requests[-8:]))
            if not slow:
                gates[token].set()

        @rule(slow=st.booleans())
        def confirm_twice(self, slow):
            self.request(held=True, slow=slow)
            if not slow:
                list(self.runs.values())[-1].result(timeout=60)
            self.command("paste response", twice=True)

        @precondition(lambda self: self.runs)
        @rule(data=st.data())
        def reply_arrives(self, data):
            gates[data.draw(st.sampled_from(list(self.runs)))].set()

        @rule(
            words=st.sampled_from(["paste response", "undo", "cancel", "discard response"]),
            twice=st.booleans(),
        )
        def command(self, words, twice):
            self.others += [rig.start(words) for _ in range(1 + twice)]

        @rule(slow=st.booleans())
        def host_confirms(self, slow):
            rig.field.confirms.clear() if slow else rig.field.confirms.set()

        @rule()
        def forget(self):
            assert rig.say("forget history")["status"] == "done"
            self.forgotten |= set(self.runs)

        @invariant()
        def nothing_is_pasted_twice(self):
            pasted = Counter(TOKEN.findall(" ".join(change["new"] for change in rig.field.applied)))
            assert max(pasted.values(), default=0) <= 1

        @invariant()
        def nothing_is_brought_back(self):
            last = rig.engine.runs.last
            kept = str([rig.engine.runs.history.newest(99), rig.engine.state.memory, last])
            assert not self.forgotten & set(OF_A_RUN.findall(kept))

        def teardown(self):
            rig.field.confirms.set()
            for gate in gates.values():
                gate.set()
            results = {token: run.result(timeout=60) for token, run in self.runs.items()}
            others = [each.result(timeout=60) for each in self.others]
            assert not [each for each in (*results.values(), *others) if "has a bug" in each["message"]]
            assert not self.forgotten & set(OF_A_RUN.findall(rig.on_disk()))
            self.nothing_is_pasted_twice()
            self.nothing_is_brought_back()
            answered = {token for token, result in results.items() if result["answer"]} - self.forgotten
            assert answered <= set(TOKEN.findall(str(rig.engine.runs.history.newest(99))))
            assert answered <= set(TOKEN.findall(rig.engine.state.memory.thread.transcript()))
            undone = TOKEN.findall(" ".join(change["old"] for change in rig.field.applied))
            pasted = TOKEN.findall(" ".join(each["pasted"] or "" for each in (*results.values(), *others)))
            assert sorted(TOKEN.findall(rig.field.text) + undone) == sorted(pasted)
            assert rig.field.text.startswith("Start. ")

    limits = settings(
        max_examples=20,
        stateful_step_count=20,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],  # threads do not replay, so there is nothing to shrink
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(User, settings=limits)


def test_two_paste_responses_paste_once_although_the_host_is_slow(rig):
    rig.server.script("Once.")
    rig.say("please write a short greeting to window")
    rig.field.confirms.clear()
    both = [rig.start("paste response"), rig.start("paste response")]
    wait_until(lambda: any(each.done() for each in both))
    rig.field.confirms.set()
    assert [each.result(60)["pasted"] for each in both].count("Once.") == 1
    assert rig.field.text == "Once."


def test_a_run_in_flight_is_forgotten_too_and_still_delivered(rig):
    gate = threading.Event()
    rig.server.script({"content": "Slow.", "gate": gate}, "Quick.")
    slow = rig.start("explain", host="terminal", selection="marmalade")
    wait_until(lambda: rig.server.requests)
    rig.say("forget history")
    rig.say("explain", host="terminal", selection="other")
    gate.set()
    assert slow.result(60)["pasted"] == "Slow."
    assert "marmalade" not in rig.on_disk()


def test_two_summaries_at_once_lose_no_turn(rig):
    rig.home.configure(model="context_tokens = 2000")
    both_asked = threading.Barrier(2, timeout=60)

    def reply(body):
        if "running summary" not in str(body["messages"][0]):
            return "Fine."
        both_asked.wait()
        return " ".join(sorted(set(re.findall(r"turn\d", str(body)))))

    rig.server.script(reply)
    rig.say("start thread")
    for number in range(5):
        rig.say("this to thread", host="terminal", selection=f"turn{number} " + "word " * 130)
    for run in [rig.start("explain", host="terminal", selection=f"turn{number}") for number in (5, 6)]:
        assert run.result(60)["status"] == "done"
    thread = rig.engine.state.memory.thread
    assert thread.summary
    assert sorted(re.findall(r"turn\d", thread.transcript())) == [f"turn{number}" for number in range(7)]


def test_twenty_saves_at_once_are_all_kept(rig):
    rig.say("explain gist", host="terminal", selection="text")
    names = [f"digest {letter}" for letter in "abcdefghijklmnopqrst"]
    runs = [rig.start(f"save that as {name}") for name in names]
    assert {run.result(600)["status"] for run in runs} == {"done"}  # the first may have to wait for them all
    assert set(names) <= set(load_settings().vocabulary.prompts)
