"""Everyday answers to an open panel: "the second one", "paste it", "never mind".

A panel hears everything that is said while it shows, so every word of an answer must be accounted for.
"""

import re
from collections.abc import Sequence

from talon_model.intent.wording import stem
from talon_model.language.numbers import ORDINALS, SMALL, number_at
from talon_model.language.words import listed, without_courtesies

_LONGEST = 400  # characters
_YES = "yes|yeah|yep|sure|ok|okay|do|go|go ahead|go for|correct|right|is right|confirm"
_LEAVE = (
    "never mind|nevermind|cancel|close|dismiss|forget|forget about|go away|hide|leave|stop|exit|quit|no|nope"
    "|none|none of|neither|neither of|not now|nothing"
)
_DROP = (
    "discard|throw away|throw out|bin|scrap|trash|drop|get rid of|reject|do not want|do not paste|do not send"
)
# Each button's answers, without the words in _IDLE. The first button here that the panel has is taken.
_ANSWERS = {
    "paste response": "paste|paste in|insert|put in|use|apply|accept|keep|take|go with|looks good|accept all"
    "|apply all|apply changes|accept changes|accept all changes",
    "chain response": "paste and select",
    "copy response": "copy|copy to clipboard|put on clipboard|to clipboard|clipboard",
    "open browser": "open in browser|show in browser|browser|in browser",
    "show more": "more|tell more|show rest|show all|details|more details|show details",
    "pass to context": "add to context",
    "send request": f"send|send anyway|send as is|submit|proceed|{_YES}",
    "use web": f"search|search for|search web|search online|look up|look up online|google|web|{_YES}",
    "next page": "next|more|page down|scroll down|go on|keep going|show more",
    "previous page": "previous|back|go back|page up|scroll up|page before",
    "skip question": "skip|pass|next|next question|do not know|no idea|not sure|does not matter|do not care",
    "repeat question": "repeat|say again|again|what|pardon|come again|what was question",
    "go back": "back|previous|previous question|last question",
    "discard response": f"{_DROP}|reject all|{_LEAVE}",
    "discard request": f"{_DROP}|{_LEAVE}",
    "close panel": f"done|am done|all done|got|is all|{_LEAVE}",
}
_IDLE = re.compile(
    r"\b(?:i|me|it|that|this|them|these|those|the|a|my|one|here|answer|response|window|panel|popup)\b"
)
_AGREEING = re.compile(r"^(?:yes|yeah|yep|great|good|perfect|fine|no) (?=\w)")
_PICKING = re.compile(
    r"^(?:(?:i (?:will |would )?(?:like|want|prefer|mean|meant)|i will|let us|it is|give me|go (?:with|for)"
    r"|choose|pick|select|take|use|have|try|do) )*(?:the )?(?P<named>(?:number|option|choice|version|item) )?"
    r"(?P<pick>.+?)(?P<framed> (?:one|option|choice|version|item))?$"
)
_SOUNDS_LIKE = {"won": 1, "to": 2, "too": 2, "for": 4, "ate": 8}
_CONTRACTIONS = {"n't": " not", "'ll": " will", "'d": " would", "'m": " am", "let's": "let us", "t's": "t is"}
_SMALL_WORDS = listed("function", "en") | {"one", "model"}


def read_panel_answer(words: str, options: Sequence[str], buttons: Sequence[str]) -> str | None:
    """The panel's phrase that `words` stand for. `options` are its numbered labels, without their numbers."""
    if len(words) > _LONGEST:
        return None
    text = _plain(without_courtesies(words) or words)
    named = [number for number, option in enumerate(options, 1) if _plain(option) in (text, _plain(words))]
    if len(named) == 1 and _position(text, len(options)) in (None, named[0]):
        return f"choose {named[0]}"
    if number := _position(text, len(options)):
        return None if named else f"choose {number}"  # "two", where the third option is "2"
    if len(options) == 1 and _is_one_of(text, _YES):
        return "choose 1"
    for answer in (text, _AGREEING.sub("", text)):
        for button, answers in _ANSWERS.items():
            # Every panel can be closed, whether or not it has a button for that.
            if button in (*buttons, "close panel") and _is_one_of(answer, answers):
                return button
    number = _by_own_words(_AGREEING.sub("", text), options)
    return f"choose {number}" if number else None


def _plain(words: str) -> str:
    text = words.lower().replace("’", "'")
    for short, written_out in _CONTRACTIONS.items():
        text = text.replace(short, written_out)
    return " ".join(re.findall(r"\w+", text))


def _is_one_of(text: str, answers: str) -> bool:
    return " ".join(_IDLE.sub("", text).split()) in answers.split("|")


def _position(text: str, count: int) -> int | None:
    if not (found := _PICKING.match(_AGREEING.sub("", text))):
        return None
    pick = found["pick"]
    if pick in SMALL and found["framed"] == " one":  # "twenty one"
        pick += " one"
    places = {**ORDINALS, "top": 1, "last": count, "bottom": count, "final": count}
    places |= dict.fromkeys(("second last", "second to last", "next to last", "last but"), count - 1)
    places |= {"middle": (count + 1) // 2} if count % 2 else {}
    places |= _SOUNDS_LIKE if found["named"] else {}
    spoken = re.sub(r"(?<=\d)(?:st|nd|rd|th)$", "", pick).split()
    value, end = number_at(spoken, 0) or (0, 0)
    number = places.get(pick, value if end == len(spoken) else 0)
    return int(number) if number in range(1, count + 1) else None


def _by_own_words(text: str, options: Sequence[str]) -> int | None:
    """The one option that has all the words. A single word must be much of it, or be said as "the … one"."""
    if not (found := _PICKING.match(text)):
        return None
    said = _telling_words(found["pick"])
    having = [
        (number, own) for number, option in enumerate(options, 1) if said <= (own := _telling_words(option))
    ]
    having = [(number, own) for number, own in having if own == said] or having
    if not said or len(having) != 1:
        return None
    number, own = having[0]
    return number if len(said) > 1 or len(own) <= 4 or found["framed"] or " one " in f" {text}" else None


def _telling_words(text: str) -> set[str]:
    words = (word for word in _plain(text).split() if word not in _SMALL_WORDS)
    return {word if word.isdigit() else str(SMALL.get(word, stem(word))) for word in words}
