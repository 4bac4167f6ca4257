"""How often the help page's search puts a fitting phrase first, or in the first three, and how often a
spoken question is rightly answered from the help or left to the model.

The questions are model-written and model-labelled, and nothing was tuned on them.
"""

import re
import time

from talon_model.grammar.vocabulary import built_in_vocabulary
from talon_model.notes.library import NotesLibrary
from talon_model.views.guide import HelpSearch, tips_answering

# Each question, and the words of which a fitting phrase has one.
QUESTIONS = {
    "portuguese": "translate",
    "put it in Japanese": "translate",
    "I ruined my paragraph": "undo|original",
    "get back what I wrote last week": "history|original",
    "it is too wordy": "short",
    "sound less angry": "softer|rude|kind|gentl",
    "read it out loud": "speech",
    "where do I enter my token": "key|settings",
    "work without internet": "local",
    "which AI is this": "which model",
    "remove everything you know about me": "forget",
    "see what was edited": "changes",
    "it is taking forever": "cancel",
    "define a new voice command": "save that",
    "American spelling every time": "always",
    "look through my documents": "notes",
    "respond to my boss": "reply",
    "tldr": "summar|gist",
    "turn it into a spreadsheet": "table|sheet",
    "what does this function do": "code|explain",
    "a different wording": "ways|rephrase",
    "it misunderstood me": "meant|meta",
    "don't paste automatically": "window",
    "long division": "percent|math",
    "spell checker": "grammar|spelling",
    "see the exact request": "show request",
    "keep the conversation going": "thread|and why",
    "write a unix one-liner": "shell",
    "make a to-do list": "todo|checklist",
    "explain like I am five": "simpl|kid|explain",
}
ABOUT_US = {
    "how do I get rid of the last sentence": "delete",
    "how can I take back what I just did": "undo",
    "how do I make a word italic": "bold",
    "how do I jump to the top of the document": "go after",
    "how do I put a question mark": "comma",
    "what do I say to highlight a paragraph": "select",
    "how do I teach you a new name": "dictionary",
    "how can I pause the microphone": "sleep",
    "how do I translate a paragraph": "translate",
    "is there a way to see what changed": "show changes",
    "how do I reject a change": "show changes",
    "how do I switch to Claude": "use local",
    "where do I put my OpenAI key": "settings",
    "how do I create my own command": "save that",
    "how do I search my notes": "search notes",
    "how can I insert a word in the middle": "insert",
    "how do I move a paragraph down": "move",
    "how do I make everything uppercase": "capitalise",
    "how do I go to the next field": "next field",
    "how do I proofread everything": "proofread|fix grammar",
    "how do I cancel a request": "cancel",
    "can I hear my email read back": "read",
    "how do I fix a word you got wrong": "change",
    "how do I erase what you know about me": "forget",
    "how do I redo the tutorial": "tutorial",
}
ABOUT_OTHER_THINGS = [
    "how do I delete a branch in git",
    "how do I change a tyre",
    "how can I move abroad",
    "how do I select a good wine",
    "how to press a shirt",
    "how do I read faster",
    "can I cancel a cheque",
    "how do I join a union",
    "how do I undo a commit",
    "how can I sound more confident",
    "how do I cut an onion",
    "where can I learn French",
    "how do I copy a list in Python",
    "how do I start a business",
    "how do I make a table",
    "what do I say when someone sneezes",
    "how do I stop snoring",
    "how do I end an email",
    "is there a way to wake up earlier",
    "how can I learn English",
]


def score_questions() -> None:
    vocabulary = built_in_vocabulary()
    answers = {question: tips_answering(question, vocabulary) for question in ABOUT_US}
    right = [
        question for question, tips in answers.items() if tips and re.search(ABOUT_US[question], tips[0].say)
    ]
    answered = sum(map(bool, answers.values()))
    taken = sum(bool(tips_answering(question, vocabulary)) for question in ABOUT_OTHER_THINGS)
    print(f"about the product: answered {answered}, fitting phrase first {len(right)}, of {len(ABOUT_US)}")
    print(f"about other things: wrongly answered from the help {taken}, of {len(ABOUT_OTHER_THINGS)}")


def score(name: str, search: HelpSearch) -> None:
    started, first, among_three = time.perf_counter(), 0, 0
    for question, wanted in QUESTIONS.items():
        found = search.find(question, built_in_vocabulary())
        fits = [any(word in tip.say for word in wanted.split("|")) for tip in found]
        first, among_three = first + any(fits[:1]), among_three + any(fits[:3])
    each = (time.perf_counter() - started) / len(QUESTIONS) * 1000
    print(f"{name}: first {first}, in three {among_three}, of {len(QUESTIONS)}; {each:.0f} ms each")


def main() -> None:
    score_questions()
    notes = NotesLibrary()
    search = HelpSearch(notes.embed)
    score("words alone", search)
    notes.prepare_embedding().result()
    search.learn(built_in_vocabulary())
    if not search.vectors:
        raise SystemExit(f"The embedding model cannot be had. {notes.index.embedder.problem}")
    score("meaning and words", search)
    notes.close()


if __name__ == "__main__":
    main()
