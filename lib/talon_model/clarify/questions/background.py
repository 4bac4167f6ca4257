"""Moved."""

from talon_model.clarify.asking import MOST_PASSAGES as MOST_PASSAGES
from talon_model.clarify.asking import Background as Background
