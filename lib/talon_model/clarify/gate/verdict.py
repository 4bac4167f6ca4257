"""Moved."""

from talon_model.clarify.verdict import split_override as split_override
from talon_model.clarify.verdict import validate_actionability as validate_actionability
