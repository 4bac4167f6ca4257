"""The lessons of the spoken tour, and how far the user has got."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lesson:
    title: str
    say: str  # without the prefix
    remark: str
    key_word: str = ""  # of the command that ends it. With none, any command that writes does

    def is_done_by(self, heard: str, has_written: bool) -> bool:
        return self.key_word in heard if self.key_word else has_written and "undo" not in heard


LESSONS = (
    Lesson(
        "Check the microphone",
        "can you hear me",
        "If nothing happens, choose another microphone in your system's sound settings.",
        "hear me",
    ),
    Lesson(
        "Dictate", "dictate hey can we meet on Tuesday about the budget", "Your words go in at the caret."
    ),
    Lesson("Repair", "change Tuesday to Thursday", "You can also delete, insert and select by naming words."),
    Lesson(
        "Rewrite",
        "make this more formal",
        "Any instruction works. The first may download a model. If the answer is held, say `paste response`.",
    ),
    Lesson("Undo", "undo that", "Every change can be taken back.", "undo"),
)
LOGIN_LESSON = Lesson("Listen from login on", "start at login", "You then never type to begin.", "login")


@dataclass(frozen=True)
class Tour:
    lessons: tuple[Lesson, ...]
    done: int = 0

    @property
    def lesson(self) -> Lesson | None:
        return self.lessons[self.done] if self.done < len(self.lessons) else None

    def prompt(self, prefix: str) -> str:
        if self.lesson is None:
            return f"That was the tour. In any program, `{prefix} what can I say` has more."
        return f"{self.lesson.title}: say `{prefix} {self.lesson.say}`."
