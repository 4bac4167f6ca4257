"""Moved to `talon_model.language`."""

from talon_model.language.numbers import DIGITS as DIGITS
from talon_model.language.numbers import NUMBER_WORDS as NUMBER_WORDS
from talon_model.language.numbers import ORDINAL as ORDINAL
from talon_model.language.numbers import ORDINALS as ORDINALS
from talon_model.language.numbers import SCALES as SCALES
from talon_model.language.numbers import SMALL as SMALL
from talon_model.language.numbers import TEENS as TEENS
from talon_model.language.numbers import TENS as TENS
from talon_model.language.numbers import number_at as number_at
from talon_model.language.numbers import read_ordinal as read_ordinal
from talon_model.language.numbers import with_numbers as with_numbers
