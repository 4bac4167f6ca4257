"""Moved."""

from talon_model.clarify.verdict import split_clarify_token as split_clarify_token
