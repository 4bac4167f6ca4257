"""Moved."""

from talon_model.ask.routing import LIVE_DATA_INSTRUCTION as LIVE_DATA_INSTRUCTION
from talon_model.ask.routing import NeedsLiveData as NeedsLiveData
from talon_model.ask.routing import no_live_source as no_live_source
from talon_model.ask.routing import refuse_live_data_signal as refuse_live_data_signal
