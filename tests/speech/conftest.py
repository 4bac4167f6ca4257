import pytest

from talon_model.base.job import Job
from talon_model.speech.recogniser import Recogniser


@pytest.fixture(scope="session")
def recogniser():
    return Recogniser.load(Job(), threads=1)
