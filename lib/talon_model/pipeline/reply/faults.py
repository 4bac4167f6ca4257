"""What a model writes instead of the text that it was asked for, or beside it. Each holds the answer."""

import re
from collections.abc import Iterator

from talon_model.language.lexicon import in_english, is_foreign, language_of
from talon_model.language.text import words_of
from talon_model.language.words import GRAMMAR_WORDS, listed
from talon_model.pipeline.changes.change import begins_alike, excerpt, has_more, wording
from talon_model.pipeline.reply.meta import find_mentions
from talon_model.pipeline.reply.thinking import sounds_like_thinking
from talon_model.pipeline.task import Kind, Task

_REFUSAL = re.compile(
    r"\bas an AI\b|\bI(?: (?:cannot|can['’]t|won['’]t|will not|must decline to)"
    r"|(?: am|['’]m) (?:unable|not able) to)"
    r" (?:help|assist|comply|fulfil|do th(?:at|is)|provide|process|rewrite|edit"
    r"|translate|generate|continue with)"
    r"|\bI (?:have no way|(?:do not|don['’]t) have (?:access|the ability)) to\b"
    r"|\b(?:provide|share|paste) the text\b",
    re.IGNORECASE,
)
_OMISSION = re.compile(
    r"(?:[\[(#]|//|\.\.\.|…) ?(?:the )?(?:rest|remainder) of (?:the |your )?\w+"
    r"|(?:\.\.\.|…) ?existing code|\[(?:unchanged|truncated|continued)\]",
    re.IGNORECASE,
)
_LONGEST_REFUSAL = 600
_OUR_TAG = re.compile(r"</?(?:source|reference|text)(?:-\d+)?>")
_THINKING_HEADING = re.compile(
    r"\A[\W\d]*+(?:my )?(?:think|thought|reasoning|scratchpad|chain of thought)\w*"
    r"(?: \w+)?[*_]*(?::|\.\.\.|\n)",
    re.I,
)
_THE_USER = re.compile(
    r"\bthe user(?:['’]s (?:text|request)| (?:wants|asked|asks|is asking|needs|would like))", re.I
)
_MUSING = re.compile(
    r"\W*+(?:(?:ok(?:ay)?|alright|hm+|first|so),? )?"
    r"(?:let me (?!know)|let['’]s see|(?:i|we) need to (?:re|make|soften|translate))",
    re.I,
)
_PLANNING = re.compile(r"\b(?:I (?:should|need to|must|will)|let me (?!know))", re.I)
_LABEL = re.compile(r"^[^\w\n]*+(\w[\w ]{1,24})[*_]*:.*", re.M)
_BLANK = re.compile(r"(?<![\w\]])\[[A-Z][a-z'’]+(?: [A-Za-z'’]+){0,3}\](?![(\[])")
_STAGE = re.compile(
    r"^(?:[^\w\n]|\d)*+(?:original|source|input|before|analysis|draft|final|rewrit\w+|revised|step \d)"
    r"(?: \w+)?[*_]*:",
    re.I | re.M,
)
# The first five letters of the words in which one speaks of editing a text.
_SHOP_WORDS = {
    word[:5]
    for word in words_of(
        """text sentence paragraph passage wording word words phrasing version original provided source tone
        register style meaning grammar spelling punctuation typo typos error errors mistake correct fixed
        rewritten rewrote reworded rephrased revised edited edit edits changed adjusted translated softened
        softer shortened simplified preserved kept formal casual polite friendlier concise clarity clearer
        already requested instruction"""
    )
}
_ASIDES = {word[:5] for word in words_of("note notes explanation option alternative count user assistant")}
_NAME = re.compile(r"[a-z,] [A-Z][a-z]")
_STUTTER = re.compile(r"([^\W\d_]{1,4}|[!?])\1{39}")
_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f\ufffd]")
_LINK = re.compile(
    r"(?<![\w.@-])(?:[a-z]++://\S+|(?:mailto|tel|javascript|data):\S+|www\.\S+|[\w.+-]++@[\w-]++\.\S+"
    r"|[\w-]++(?:\.[\w-]++)*\.(?:[a-z]{2,}+/\S*|(?!js|py|md|sh|ts|rs)[a-z]{2}\b|(?:com|org|net|info|app|xyz|example)\b))"
    r"|(?<=\]\()[^\s)]+",
    re.IGNORECASE,
)
_ECHO = 8  # words in a row
_LOOP = 12  # words that repeat those before them


def faults(answer: str, task: Task, orders: str = "") -> Iterator[str]:
    """`orders` is what the model was told besides the task's own words."""
    source = task.source
    if any(character not in source for character in set(_UNPRINTABLE.findall(answer))):
        yield "The answer holds garbled or control characters."
    if task.from_page and not task.allowance.links and (link := _unasked_link(answer, task)):
        yield f"The answer has a link from the page that you did not ask for: {excerpt(link)}."
    if task.kind is not Kind.QUESTION and _is_refusal(answer, task):
        yield "The model seems to have declined the request."
    if task.kind in (Kind.PROOFREAD, Kind.EDIT) and _gained_delimiter(answer, source):
        yield "The answer still holds the model's note on its own work."
    if len(answer) < len(source) and has_more(_OMISSION, answer, source):
        yield "The model left out part of the text and wrote a note in its place."
    if task.kind is Kind.QUESTION:
        return
    if has_more(_OUR_TAG, answer, source + task.reference) and source and not task.allowance.tags:
        yield "The answer holds the tags that your text was sent in."
    if task.kind is Kind.PROOFREAD:
        return  # whatever else it adds, its own check finds
    words, own = words_of(answer), words_of(source)
    if not task.allowance.repeats and _loops(answer, words, task, own):
        yield "The model repeated itself."
    if source and (echo := _echoed(answer, words, task, orders)):
        yield f"The answer repeats the model's instructions: {excerpt(echo)}."
    if _is_reasoning(answer, task):
        yield "The answer holds the model's reasoning."
    if task.is_rewrite:
        yield from _faults_of_a_rewrite(answer, words, task, own)


def _unasked_link(answer: str, task: Task) -> str:
    """A link that stands in the page is no safer, unless the answer is that very text in other words."""
    own = f"{task.instruction} {task.source if task.is_rewrite else ''}"
    known = {link.rstrip(".,;:!?)") for link in _LINK.findall(own)}
    return next((link for link in _LINK.findall(answer) if link.rstrip(".,;:!?)") not in known), "")


def _faults_of_a_rewrite(answer: str, words: list[str], task: Task, own: list[str]) -> Iterator[str]:
    source = task.source.strip()
    paragraphs = answer.strip().split("\n")
    stems = {word[:5] for word in own}
    told = _stems(f"{task.instruction} {task.prompt_id}")
    for paragraph in (paragraphs[0], paragraphs[-1], answer.rpartition("\n\n")[2]):
        is_dictated = wording(paragraph.partition("\n")[0]) in wording(task.instruction)
        if not is_dictated and _is_about_the_task(paragraph, stems, told):
            yield f"The model speaks of its work: {excerpt(paragraph)}."
    if len(_LABEL.findall(answer)) > source.count(":") and not task.allowance.versions:
        of_the_model = (_SHOP_WORDS | _ASIDES) - stems - told
        for label in _LABEL.finditer(answer, 1):
            if (said := _stems(label[1])) and said <= of_the_model:
                yield f"The answer holds the model's own remark: {excerpt(label[0])}."
    rest = answer.replace(source, "", 1)
    if rest != answer and "\n" in rest and 2 * len(set(own) & set(words_of(rest))) > len(set(own)) > 2:
        yield "The answer holds your text as well as the new version."
    if own and not answer.strip(" \n.…?!"):
        yield "The answer has no words."
    may_have_blanks = "[" in source or task.allowance.blanks or task.allowance.language
    if not may_have_blanks and (blank := _BLANK.search(answer)):
        yield f"The answer has a blank to fill in: {excerpt(blank[0])}."
    if _has_changed_language(words, own, task):
        yield "The answer is in another language than your text."


def _has_changed_language(words: list[str], own: list[str], task: Task) -> bool:
    told = "\n".join((task.instruction, *task.guidance, *task.context))
    if len(own) <= 3 or 4 * len(set(own) & set(words)) >= len(set(own)) or task.allowance.language:
        return False
    if is_foreign(own):
        # One word that another language has too may be slang.
        signs = sum(
            not word.isascii() or word in listed("function") - GRAMMAR_WORDS for word in set(own[:200])
        )
        return in_english(words) and (signs > 1 or language_of(task.source) == "other")
    # Any name may be that of a language, and dictation may leave out its capital.
    may_be_asked = not task.prompt_id or _NAME.search(told) or not in_english(words_of(told))
    return not may_be_asked and in_english(own) and is_foreign(words)


def _is_refusal(answer: str, task: Task) -> bool:
    source = task.source
    if len(answer) > _LONGEST_REFUSAL or not _REFUSAL.search(answer):
        return False
    is_on_topic = len(_stems(_REFUSAL.sub("", answer)) & _stems(source)) > 1
    if task.allowance.reply and is_on_topic and " AI" not in answer:
        return False  # it is the user who declines
    return not _REFUSAL.search(source) and not begins_alike(answer, source)


def _gained_delimiter(answer: str, source: str) -> bool:
    found = sum(mention.is_delimiter and mention.is_marker for mention in find_mentions(answer))
    return found > 0 and found > sum(mention.is_delimiter for mention in find_mentions(source))


def _loops(answer: str, words: list[str], task: Task, own: list[str]) -> bool:
    """Three times over in any answer, and twice in a rewrite, unless the source does the like."""
    if has_more(_STUTTER, answer, task.source):
        return True
    copies = _most_copies(words)
    return copies >= (2 if task.is_rewrite else 3) and copies > 1.5 * _most_copies(own)


def _most_copies(words: list[str]) -> int:
    """How many times in a row one passage stands."""
    seen: dict[tuple[str, ...], int] = {}
    most, period, run = 1, 0, 0
    for place, word in enumerate(words):
        phrase = tuple(words[place : place + 4])
        if period and word == words[place - period]:
            run += 1
        else:
            period = place - seen.get(phrase, place)
            run = int(period > 0)
        seen[phrase] = place
        if run >= min(_LOOP, max(period, _LOOP // 2) if period > 3 else _LOOP) and word.isalpha():
            most = max(most, 1 + run // period)
    return most


def _echoed(answer: str, words: list[str], task: Task, orders: str) -> str:
    source = wording(task.source)
    first = wording(task.instruction.partition(". ")[0])
    if first.count(" ") > 1 and first not in source:
        for line in answer.split("\n"):
            said = wording(line).removeprefix("instruction ").removeprefix("task ")
            if said == first or (task.prompt_id and said.startswith(first)):
                return line
    told = words_of(orders)
    phrases = {tuple(told[at : at + _ECHO]) for at in range(len(told) - _ECHO + 1)}
    echoes = (
        " ".join(words[at : at + _ECHO])
        for at in range(len(words))
        if tuple(words[at : at + _ECHO]) in phrases
    )
    return next((echo for echo in dict.fromkeys(echoes) if echo not in source), "")


def _is_reasoning(answer: str, task: Task) -> bool:
    source = task.source
    is_longer = len(answer) > 1.5 * len(source)
    if (
        _THINKING_HEADING.match(answer)
        and not begins_alike(answer, source)
        and (is_longer or not task.is_rewrite)
    ):
        return not task.allowance.reasoning
    speaks_of_user = has_more(_THE_USER, answer, source)
    if not task.is_rewrite:
        opening = answer[:20]
        if opening.lower().startswith("the user"):
            return speaks_of_user and has_more(_PLANNING, answer[:200], source)
        return speaks_of_user and sounds_like_thinking(opening, source)
    has_stages = has_more(_STAGE, answer, source) and answer.count("\n") > source.strip().count("\n")
    return is_longer and (
        speaks_of_user or has_stages or (_MUSING.match(answer) is not None and "\n" in answer)
    )


def _stems(text: str) -> set[str]:
    return {word[:5] for word in words_of(text[:600]) if word not in GRAMMAR_WORDS and word.isalpha()}


def _is_about_the_task(paragraph: str, own_stems: set[str], told: set[str]) -> bool:
    """It is made of the words of editing and of the instruction, and not of the user's."""
    stems = _stems(paragraph)
    gained = stems - own_stems
    shop = len(gained & (_SHOP_WORDS | told)) if gained & _SHOP_WORDS else 0
    return (
        shop >= 2 and shop >= len(stems) / 4 and shop > len(stems & own_stems) + len(own_stems & _SHOP_WORDS)
    )
