"""Moved."""

from talon_model.clarify.question import Question as Question
from talon_model.clarify.question import ask_clarifying_questions as ask_clarifying_questions
from talon_model.clarify.question import with_clarifications as with_clarifications
