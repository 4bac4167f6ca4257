from contextlib import closing

import pytest

from talon_model.base.job import Job
from talon_model.providers.entailment import Entailer


@pytest.fixture(scope="module")
def entailer():
    with closing(Entailer()) as entailer:
        entailer.obtain(Job())
        yield entailer


@pytest.fixture
def judge(entailer, monkeypatch):
    """The real entailment model. Other tests run without it."""
    monkeypatch.delenv("TALON_MODEL_ENTAILMENT", raising=False)
    return entailer.judge
