"""The installed plugin in the stand-in, with the real engine and a scripted model server."""

import os
import sys
from contextlib import contextmanager
from types import SimpleNamespace
from unittest.mock import patch

from support.talon_stand_in.talon import Talon
from talon_model.hosts.install.talon import install


class TalonWithPlugin(Talon):
    @property
    def host(self):
        return self.module("gpt").host

    def module(self, name):
        return sys.modules[f"user.talon-model.GPT.{name}"]

    def effect(self, name, /, **fields):
        """Sends what the engine would, and gives the reply."""
        reply = {}
        conversation = self.conversation(reply, self.desktop.window)
        self.host._lane.add(self.host._effects.serve(conversation, {"effect": name, **fields}))
        self.host._tick()
        self.finish()
        return reply

    def conversation(self, reply, window):
        """That of a command which was spoken in `window`."""
        with patch.object(self.desktop, "window", window):
            focus = self.module("focus").current_focus()
        return SimpleNamespace(result=None, focus=focus, reply=lambda _, **told: reply.update(told))

    def parses(self, phrase):
        """Talon does not say which it takes. Free words come last here, so that our captures are tested."""
        return sorted(super().parses(phrase), key=lambda calls: calls[0][1][:1] == ["everyday"])

    def is_exact(self, phrase):
        return any(arguments[0] != "everyday" for (_, arguments), *_ in self.parses(phrase))

    def start(self, phrase, parse=0):
        self.say(phrase, parse)
        return self.host._conversations[-1]

    def do(self, phrase, parse=0):
        """Says the phrase, and gives its result once the clipboard is back."""
        conversation = self.start(phrase, parse)
        self.finish()
        return conversation.result

    def finish(self):
        host = self.host
        self.wait_until(lambda: all(each.result for each in host._conversations) and not host._lane._jobs)

    def is_idle(self):
        return not (self.jobs or self.host._conversations)

    def shown(self):
        return "\n".join(self.popup().lines)


@contextmanager
def running_talon(home, user_dir, version="0.4", platform="linux"):
    """Starts Talon on a clean slate, and fails if it rejected anything."""
    home.configure("takeaways = false")
    home.server.script("The cat")
    # A model name that config.toml lacks would otherwise go to OpenAI.
    with patch.dict(os.environ, home.env | {"OPENAI_BASE_URL": home.server.url}, clear=True):
        user_dir.mkdir(exist_ok=True)
        install(user_dir)
        with TalonWithPlugin(user_dir, version, platform) as talon:
            _remove_own_words(home)
            talon.load()
            for phrase in ("reset writing", "stop thread", "clear all"):
                assert talon.do(f"model {phrase}")["status"] == "done", talon.notices
            talon.notices.clear()
            home.server.requests.clear()
            yield talon
            talon.call("user.model_command", "cancel", "model")
            talon.finish()
            while talon.popups:
                talon.do("close panel")
            talon.wait_until(talon.is_idle)
            assert not talon.rejections


def _remove_own_words(home):
    for path in [*home.path.glob("*.yaml"), *home.path.glob("*.talon-list")]:
        path.unlink()
