"""Tokens, sentences, word classes, sounds, numbers and dates, with the words as data."""
