"""What passes between a recogniser and the engine."""

from contextlib import suppress

from talon_model.grammar.rules import LISTENING_TAG
from talon_model.hosts.link import EngineGone, Message, try_link
from talon_model.language.words import user_languages
from talon_model.settings.loading import load_settings
from talon_model.settings.user_files import UserFiles
from talon_model.speech.hearing import Phrase
from talon_model.speech.recogniser import Recognition, Situation
from talon_model.speech.transcription import Word, text_of

NAMES: Message = {"action": {"name": "names"}}
TAKE_BACK: Message = {"action": {"name": "take_back"}}

_MOST_NAMES = 60


def situation_now(field: Message | None = None) -> Situation:
    """`field` is the engine's answer to NAMES. Without it, only the dictionary's names are expected."""
    settings, panel_tags = load_settings(), _panel_tags()
    names = (field or {}).get("names") or UserFiles().dictionary()[::-1]
    return Situation(
        settings.vocabulary.grammar,
        panel_tags | {LISTENING_TAG},
        tuple(names[:_MOST_NAMES]),
        user_languages(settings.config.listen.languages),
        takes_answers=bool(panel_tags),
    )


def _panel_tags() -> frozenset[str]:
    """The open panel may be any host's, so the engine is asked. One that is not running has none."""
    if link := try_link("/command", {"action": {"name": "status"}}):
        with link, suppress(EngineGone):
            for message in link:
                if message["effect"] == "result":
                    return frozenset(message["result"].get("tags", ()))
    return frozenset()


def opening_for(heard: Recognition) -> Message:
    if heard.kind == "doubtful":
        return {"action": {"name": "offer", "arguments": {"phrases": list(heard.readings)}}}
    if heard.kind in ("prose", "edit"):
        return _dictation(heard.words, literal=heard.kind == "prose")
    if heard.kind == "answer":  # As `words`, which may leave off the prefix, a stray "undo" would run.
        return {"call": {"name": "panel_answer", "detail": heard.readings[0]}}
    return {"words": heard.readings[0]}


class Drafts:
    """What has been dictated of one passage, so that each later hearing of it can mend the text."""

    def __init__(self) -> None:
        self._passage = self._settled = ""  # with its drafts, and without them
        self.drafted = 0  # how many words of the phrase that is under way have been written

    def opening_for(self, phrase: Phrase) -> Message:
        words = phrase.earlier + phrase.heard.words
        opening = _dictation(
            words,
            replaces=self._passage if self.drafted or phrase.earlier else "",
            added=text_of(phrase.heard.words[self.drafted :]),
            same_phrase=self.drafted > 0,
        )
        self._passage = text_of(words)
        self.drafted = len(phrase.heard.words) if phrase.is_early else 0
        self._settled = self._settled if phrase.is_early else self._passage
        return opening | {"is_early": phrase.is_early}

    def take_back(self) -> None:
        self._passage, self.drafted = self._settled, 0


def _dictation(words: tuple[Word, ...], **details: object) -> Message:
    pauses = [at for at, word in enumerate(words) if word.after_pause]
    return {"action": {"name": "dictate", "arguments": {"text": text_of(words), "pauses": pauses, **details}}}
