"""ONNX Runtime reports to its makers unless a variable is set before it loads."""

import os
import subprocess
import sys

import pytest

from support.system import ROOT

WATCH = """
import os, sys

class Watcher:
    def find_spec(self, name, *rest):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
            os._exit(0)

sys.meta_path.insert(0, Watcher())
"""


@pytest.mark.parametrize(
    "program",
    [
        "from talon_model.models.loading import open_session; open_session('any')",
        "import talon_model.hosts.cli, onnxruntime",
        "from talon_model.models import child;"
        "print(child.Child('os').call('getenv', 'ORT_DISABLE_TELEMETRY'))",
    ],
    ids=["library", "command", "child"],
)
def test_it_is_switched_off_before_it_loads(program):
    environment = {**os.environ, "ORT_DISABLE_TELEMETRY": "0", "PYTHONPATH": str(ROOT / "lib")}
    assert subprocess.check_output([sys.executable, "-c", WATCH + program], env=environment).split() == [b"1"]
