"""Moved."""

from talon_model.ask.conversation import MOST_EVENTS as MOST_EVENTS
from talon_model.ask.conversation import Event as Event
from talon_model.ask.conversation import EventKind as EventKind
