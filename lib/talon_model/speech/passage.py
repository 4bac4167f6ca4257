"""Free words that grow breath by breath. Parakeet makes far more of a whole sentence than of its pieces."""

from dataclasses import dataclass

from talon_model.speech.lattice import letters
from talon_model.speech.recogniser import Recogniser, Situation
from talon_model.speech.transcription import Word
from talon_model.speech.utterances import Utterance

_LONGEST_REHEARD_SECONDS = 12
_ONSET_SECONDS = 0.3  # by which a word's sound may come before its time
_JITTER_SECONDS = 0.25  # between two hearings of one word


@dataclass(frozen=True)
class Breaths:
    sound: Utterance  # its latest part
    words: tuple[Word, ...] = ()
    offset: float = 0.0  # the second at which that part begins
    fixed: int = 0  # how many of the first words must stay as they are

    @property
    def seconds(self) -> float:
        return self.offset + self.sound.seconds

    def followed_by(self, later: Utterance, recogniser: Recogniser, situation: Situation) -> "Breaths":
        """The last sentence is heard again, together with what follows it."""
        starts = [word.start for at, word in enumerate(self.words) if _begins_sentence(self.words, at)]
        sentence = starts[-1] - _ONSET_SECONDS if starts else 0
        cut = max(self.offset, sentence, self.seconds - _LONGEST_REHEARD_SECONDS)
        return self.reheard(self.sound.followed_by(later), cut, recogniser, situation)

    def reheard(
        self, sound: Utterance, cut: float, recogniser: Recogniser, situation: Situation
    ) -> "Breaths":
        """`sound` is this one's, and more. What comes after the second `cut` is heard anew."""
        passed, rest = sound.split(cut - self.offset)
        cut = self.offset + passed.seconds
        new = [word._replace(start=word.start + cut) for word in recogniser.words(rest, situation)]
        kept = max(self.fixed, sum(word.start < cut for word in self.words))
        old_end, new_start = self._seam(kept, new)
        if old_end < len(self.words) and new_start < len(new):
            new[new_start] = new[new_start]._replace(after_pause=self.words[old_end].after_pause)
        return Breaths(rest, (*self.words[:old_end], *new[new_start:]), cut, self.fixed)

    def _seam(self, kept: int, new: list[Word]) -> tuple[int, int]:
        """Where the old words give way to the new: at a sentence's start, or at a word that both have."""
        old = self.words
        is_covered = len(new) * 2 >= len(old) - kept  # Now and then Parakeet passes over a whole stretch.
        if is_covered and not self.fixed >= kept > 0 and (kept == 0 or _begins_sentence(old, kept)):
            return kept, 0
        # The first new word may be cut in half, and has a capital for no reason.
        for later, word in enumerate(new[1:], 1):
            for at in range(kept, len(old)):
                if _are_one(old[at], word):
                    return at, later
        later = sum(word.start < old[-1].start + _JITTER_SECONDS for word in new)
        is_repeat = later < len(new) and _are_one(old[-1], new[later])
        return len(old), later + is_repeat


def _are_one(old: Word, new: Word) -> bool:
    return letters(old.text) == letters(new.text) and abs(old.start - new.start) < 2 * _JITTER_SECONDS


def _begins_sentence(words: tuple[Word, ...], at: int) -> bool:
    return 0 < at < len(words) and words[at].after_pause and words[at - 1].text.endswith((".", "?", "!"))
