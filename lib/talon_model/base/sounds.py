"""Moved to `talon_model.language`."""

from talon_model.language.sounds import sound_of as sound_of
from talon_model.language.text import unaccented as unaccented
