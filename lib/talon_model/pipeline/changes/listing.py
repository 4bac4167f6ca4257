"""Moved to change.py."""

from talon_model.pipeline.changes.change import listed

__all__ = ["listed"]
