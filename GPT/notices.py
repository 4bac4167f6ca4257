"""What the user is told about one command, through Talon's notifications."""

from talon import app

from .basics import Message, with_quotes


class Notices:
    def __init__(self) -> None:
        self._has_announced = False
        self._progress: set[tuple[str, int]] = set()

    def tell(self, text: str) -> None:
        app.notify(title="Model", body=with_quotes(text))

    def still_working(self) -> None:
        self._has_announced = True
        self.tell("Working…")

    def progress(self, effect: Message) -> None:
        """A notification cannot be updated, so long work gets one for each quarter."""
        label, total = effect["label"], effect["total"]
        quarter = 4 * effect["done"] // total if total else 0
        if (label, quarter) not in self._progress:
            self._progress.add((label, quarter))
            size = f" of {total / 1e6:,.0f} MB" if effect["unit"] == "bytes" else ""
            self.tell(f"{label}: {25 * quarter}%{size}" if total else label)

    def result(self, result: Message, quiet: bool) -> None:
        message = result.get("message") or ("Done." if self._has_announced else "")
        if message and not quiet:
            self.tell(message)
