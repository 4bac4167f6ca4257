"""Moved to `talon_model.language`."""

from talon_model.language.dates import Period as Period
from talon_model.language.dates import Span as Span
from talon_model.language.dates import day_in as day_in
from talon_model.language.dates import day_labels as day_labels
from talon_model.language.dates import period_in as period_in
