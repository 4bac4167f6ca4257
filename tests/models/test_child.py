"""The child runs modules of the standard library here."""

import os
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from support.waiting import wait_until
from talon_model.base.errors import Cancelled
from talon_model.base.job import Job
from talon_model.models.child import Child


def test_values_of_any_size_and_kind_come_back_from_one_process():
    with closing(Child("copy")) as child:
        assert child.call("copy", {"é": b"\n" * 3_000_000}) == {"é": b"\n" * 3_000_000}
        first = child.process
        assert (child.call("copy", None), child.process) == (None, first)


def test_a_death_is_explained_and_the_next_call_starts_afresh():
    with closing(Child("statistics")) as child:
        with pytest.raises(ChildProcessError, match="at least one data point"):
            child.call("mean", [])
        assert child.call("mean", [1, 3]) == 2
        child.kill()
        assert child.call("mean", [2, 4]) == 3


def test_a_call_that_hangs_is_ended_by_its_time_or_by_a_cancel():
    job = Job()
    with closing(Child("signal")) as child:
        with pytest.raises(TimeoutError):
            child.call("pause", seconds=0.3)
        threading.Timer(0.3, job.cancel).start()
        with pytest.raises(Cancelled):
            child.call("pause", job=job)
        assert not child.running


def test_a_child_ends_with_its_parent():
    parent = (
        "import os; from talon_model.models.child import Child;"
        "child = Child('os'); print(child.call('getpid'), flush=True); os._exit(0)"
    )
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    pid = int(subprocess.check_output([sys.executable, "-c", parent], env=environment))
    wait_until(lambda: not is_alive(pid))


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return bool(state.strip()) and not state.strip().startswith("Z")
