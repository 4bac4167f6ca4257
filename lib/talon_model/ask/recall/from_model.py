"""Moved."""

from talon_model.ask.from_model import answer_from_events as answer_from_events
