"""Edits that the words spell out, made with no model."""
