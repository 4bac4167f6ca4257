"""While any host reads an answer aloud the microphone may hear it, so only a phrase that ends it counts."""

import math
import re
import time
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from rapidfuzz.fuzz import partial_ratio

from talon_model.hosts.os.voice import words_being_spoken
from talon_model.speech.audio import Samples, samples_in

_STOP_PHRASE = "stop speaking"
# Two voices at once blur the words, and ending an answer by mistake does little harm. Cancelling may.
_BLURRED, _EXACT = 75, 100

_ECHO_SECONDS = 0.3  # for the last word to get from the synthesiser to the microphone
# Our own voice leaves no pause to cut an utterance at, so overlapping windows are searched.
_STRIDE, _OVERLAP, _LONGEST_WINDOW = samples_in(0.8), samples_in(1.4), samples_in(8)


class OwnVoice:
    def __init__(self) -> None:
        self.is_speaking, self._text = False, ""
        self._last_audible = -math.inf
        self._window: Samples = np.empty(0, np.float32)

    def is_audible(self) -> bool:
        """To be asked as each block is recorded."""
        text = words_being_spoken()
        self.is_speaking = text is not None
        if text is not None:
            self._text, self._last_audible = text, time.monotonic()
        return time.monotonic() - self._last_audible < _ECHO_SECONDS

    def stop_phrases(self, prefix: str) -> list[str]:
        """Those that the answer will not say itself."""
        return [each for each in (_STOP_PHRASE, f"{prefix} cancel") if _likeness(each, self._text) < _EXACT]

    def add(self, samples: Samples) -> None:
        self._window = np.concatenate([self._window, samples])[-_LONGEST_WINDOW:]

    def forget(self) -> None:
        self._window = self._window[:0]

    def find_stop_phrase(self, prefix: str, transcribe: Callable[[Samples], str]) -> str | None:
        if len(self._window) < _OVERLAP + _STRIDE:
            return None
        heard = transcribe(self._window)
        self._window = self._window[-_OVERLAP:]
        for phrase in self.stop_phrases(prefix):
            likeness, least = _likeness(phrase, heard), _BLURRED if phrase == _STOP_PHRASE else _EXACT
            if likeness >= least and likeness > _likeness(phrase, self._text):
                return phrase
        return None


@lru_cache(8)
def _likeness(phrase: str, text: str) -> float:
    """Of the part of `text` that is most like `phrase`, from 0 to 100."""
    wanted, letters = (re.sub(r"[\W_]", "", words.casefold()) for words in (phrase, text))
    margin = " " * len(wanted)  # or a piece of the phrase would pass for the whole at either end
    return partial_ratio(wanted, margin + letters + margin)
