"""Moved."""

from talon_model.clarify.asking import find_questions as find_questions
