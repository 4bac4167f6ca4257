"""Moved to fitting.py."""

from talon_model.pipeline.prompt.fitting import request_tokens

__all__ = ["request_tokens"]
