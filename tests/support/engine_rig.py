"""The engine in this process, with an editor host whose timing a test controls."""

import threading
from concurrent.futures import Future
from contextlib import contextmanager

from support.home import Home
from support.model_server import ModelServer
from talon_model.engine.call import Call
from talon_model.engine.dispatch import serve
from talon_model.engine.host import Host, Opening
from talon_model.engine.state.engine import Engine


class Field:
    """The host's side of docs/hosts.md, over a string. `«` and `»` mark the selection."""

    def __init__(self, text="«»", **traits):
        self.traits, self.applied, self.lock = traits, [], threading.RLock()
        self.page, self.spoken = "", []
        self.confirms = threading.Event()
        self.confirms.set()
        self.set(text)

    def set(self, text):
        with self.lock:
            self.start, self.end = text.index("«"), text.index("»") - 1
            self.text = text.replace("«", "").replace("»", "")

    @property
    def shown(self):
        return f"{self.text[: self.start]}«{self.text[self.start : self.end]}»{self.text[self.end :]}"

    def reply(self, effect):
        if effect["effect"] == "apply":
            self.confirms.wait()
        with self.lock:
            if effect["effect"] == "document":
                whole = {"field": "body", "snapshot": self.text, "text": self.text}
                return {"document": whole | {"start": self.start, "end": self.end} | self.traits}
            if effect.get("source") == "page":
                return {"text": self.page} if self.page else {"error": "This window offers no text."}
            if effect["effect"] == "speak":
                self.spoken.append(effect["text"])
            return self._apply(effect) if effect["effect"] == "apply" else {}

    def _apply(self, effect):
        if effect["snapshot"] != self.text:
            return {"error": "The text has changed."}
        for change in reversed(effect["changes"]):
            start, end = change["start"], change["start"] + len(change["old"])
            assert self.text[start:end] == change["old"]
            self.text = self.text[:start] + change["new"] + self.text[end:]
            moved = (
                at if at <= start else max(at, end) - end + start + len(change["new"]) for at in self.range
            )
            self.start, self.end = moved
        self.start, self.end = effect["select"] or self.range
        self.applied += effect["changes"]
        return {"texts": [change["new"] for change in effect["changes"]]}

    @property
    def range(self):
        return self.start, self.end


class Rig:
    def __init__(self, home):
        self.home, self.server = home, home.server
        self.engine, self.field, self.panel = Engine("http://127.0.0.1:1"), Field(), None
        self._serial, self._threads = 0, []

    def start(self, words=None, **opening):
        """A future of the result. `entered` is set once the engine has taken the command in."""
        result = Future()
        result.entered = threading.Event()

        def hear(message):
            result.entered.set()
            if message is None:
                return
            if message["effect"] == "result":
                result.set_result(message["result"])
            elif message["effect"] == "panel" and message["serial"] > self._serial:
                self._serial, self.panel = message["serial"], message["panel"]
            elif "id" in message:
                host.receive({"id": message["id"], **self.field.reply(message)})

        host = Host(Opening(**{"host": "desktop", "window": 1, "words": words, **opening}), hear)
        self._threads.append(threading.Thread(target=serve, args=(Call(self.engine, host),), daemon=True))
        self._threads[-1].start()
        return result

    def say(self, words, **opening):
        return self.start(words, **opening).result(timeout=60)

    def settle(self):
        while self._threads:
            self._threads.pop().join(timeout=60)

    def restart(self):
        self.settle()
        self.engine.close()
        self.engine, self.panel, self._serial = Engine("http://127.0.0.1:1"), None, 0

    @property
    def panel_text(self):
        return "\n".join(line["text"] for line in self.panel["lines"])

    def on_disk(self):
        self.settle()
        return b"".join(path.read_bytes() for path in self.home.path.rglob("*") if path.is_file()).decode(
            "latin-1"
        )


@contextmanager
def running_rig(path):
    """`path` must be TALON_MODEL_HOME."""
    with ModelServer() as server:
        rig = Rig(Home(path, server))
        try:
            yield rig
        finally:
            rig.engine.interrupt()
            rig.field.confirms.set()
            rig.settle()
            rig.engine.close()


class KeysField(Field):
    """A field that offers no document, and so is read and changed through its selection."""

    def reply(self, effect):
        kind, selected = effect["effect"], self.text[self.start : self.end]
        if kind == "read":
            return self._read(effect["source"])
        if kind == "deselect":
            self.start = self.end
        elif kind == "select_back" and selected != effect["text"]:
            text, caret = effect["text"], self.end - effect["skip"]
            start = self.text.find(text, max(caret - len(text), 0), caret + len(text))
            if selected not in text or start < 0:
                return {"error": "The text before the caret has changed."}
            self.start, self.end = (start, start + len(text)) if effect["selects"] else (caret, caret)
        elif kind == "paste":
            if effect["expect"] not in (None, selected):
                return {"error": "The selection has changed."}
            text = effect["text"]
            if effect["how"] == "below":
                self.start = self.end = (self.text + "\n").index("\n", self.end)
                text = "\n" + text
            self.text = self.text[: self.start] + text + self.text[self.end :]
            self.start = self.end = self.start + len(text)
        return {}

    def _read(self, source):
        caret = self.start
        if source == "document":
            place = {"start": self.start, "end": self.end}
            return {"document": {"field": "", "snapshot": "", "text": self.text} | place}
        if source == "paragraph":
            start = ("\n\n" + self.text).rindex("\n\n", 0, caret + 2)
            return {
                "text": self.text[start : (self.text + "\n\n").index("\n\n", caret)],
                "caret": caret - start,
            }
        if source == "all":
            self.start, self.end = 0, len(self.text)
        return {"text": self.text if source == "field" else self.text[self.start : self.end]}
