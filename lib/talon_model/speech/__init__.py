"""Offline recognition of commands and dictation."""
