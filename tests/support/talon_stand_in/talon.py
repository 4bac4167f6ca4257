"""Talon itself. The thread that makes it is Talon's thread, and time passes only while a test waits."""

import ast
import inspect
import threading
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from support.talon_stand_in.api import make_api, seconds
from support.talon_stand_in.community import ADD_ONS, provide_community
from support.talon_stand_in.desktop import Desktop
from support.talon_stand_in.gui import Frame
from support.talon_stand_in.loader import Loader
from support.talon_stand_in.registry import Registry, check_argument
from support.talon_stand_in.rules import Match, Matcher, Rejected

_LONGEST_SLEEP = 0.2


class NotHeard(Exception):
    """No active rule matches the words."""


class Talon:
    def __init__(self, user_dir, version="0.4", platform="linux"):
        self.version, self.platform = version, platform
        self.now = 0.0
        self.notices, self.popups, self.phrases = [], [], []
        self.rejections = []  # also those that a script caught
        self.empty_selection = ""  # what `edit.selected_text` gives for nothing; it may be None
        self.jobs = {}
        self.takes_jobs_from_threads = True  # as is seen in working plugins, and promised nowhere
        self._thread = threading.current_thread()
        self._ready, self._watches = [], {}
        self.desktop = Desktop(lambda: self.now)
        self.registry = Registry(self._surroundings)
        self.api = make_api(self)
        provide_community(self)
        self._loader = Loader(self, user_dir)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._loader.close()

    def load(self, pattern="*"):
        self._loader.load(pattern)
        self.registry.check()
        while self._ready:
            self._run(*self._ready.pop(0))

    def parses(self, phrase):
        """Every reading, as a list of calls. One long command is preferred to a chain of short ones."""
        self.registry.check()
        matcher = Matcher(phrase.split(), self.registry.active("lists"), self.registry.declared["capture"])
        commands = self.registry.active("commands")

        def chains(start):
            for rule, calls in commands.items():
                for end, bound in matcher.ends(rule, start):
                    for rest in chains(end) if end < len(matcher.words) else [[]]:
                        yield [[self._bind(call, Match(bound)) for call in calls], *rest]

        found = list(chains(0))
        fewest = min(map(len, found), default=0)
        return [[call for calls in chain for call in calls] for chain in found if len(chain) == fewest]

    def say(self, phrase, parse=0):
        parses = self.parses(phrase)
        if not parses:
            raise NotHeard(phrase)
        if len({self._is_communitys(action) for calls in parses for action, _ in calls[:1]}) > 1:
            self.reject(f"'{phrase}' is a phrase of community's too, and Talon may run either")
        for action, arguments in parses[parse]:
            self.call(action, *arguments)

    def dictate(self, phrase):
        self.desktop.window.type(phrase)
        self.phrases.append(phrase)

    def pass_time(self, duration, step=0.05):
        """Lets Talon's clock run, much faster than the real one."""
        end = self.now + duration
        while self.now < end:
            self.advance(step)
            for callback in self.due_callbacks():
                callback()
        self._notice_changed_files()
        for popup in self.popups:
            popup.draw(Frame())

    def due_callbacks(self):
        for job, (due, period, owner, callback) in list(self.jobs.items()):
            if due <= self.now and job in self.jobs:
                del self.jobs[job]
                if period:
                    self.jobs[job] = (self.now + period, period, owner, callback)
                yield partial(self._run, owner, callback)

    def wait_until(self, condition, timeout=30):
        deadline = time.monotonic() + timeout
        while not (outcome := condition()):
            assert time.monotonic() < deadline, f"still waiting; the notices were {self.notices}"
            time.sleep(0.002)
            self.pass_time(0.05)
        return outcome

    def popup(self, click=None):
        """Draws the popup, which is empty if none shows."""
        assert len(self.popups) <= 1
        frame = Frame(click)
        for popup in self.popups:
            popup.draw(frame)
        assert click is None or click in frame.buttons
        return frame

    # What follows is for the API.

    def call(self, name, *arguments, **named):
        self._check_running(f"the action {name}")
        declared = self.registry.declared["action"].get(name)
        if declared is None and name in ADD_ONS:
            raise KeyError(name)
        if declared is None:
            self.reject(f"the action {name} is not declared")
        action = self.registry.active("overrides").get(name, declared)
        owner = self.registry.owner if self._is_communitys(name) else Path(action.__globals__["__file__"])
        with self.running(owner):
            return action(*arguments, **named)

    def setting(self, name):
        self._check_running(f"the setting {name}")
        if name not in self.registry.declared["setting"]:
            self.reject(f"the setting {name} is not declared")
        return self.registry.active("settings").get(name, self.registry.declared["setting"][name][1])

    def sleep(self, timespec):
        if seconds(timespec) > _LONGEST_SLEEP:
            self.reject(f"a sleep of {timespec} holds up speech")
        self.advance(seconds(timespec))

    def register(self, topic, callback):
        if topic != "ready":
            self.reject(f"the stand-in has no event {topic}")
        self._ready.append((self.registry.owner, callback))

    def schedule(self, delay, callback, repeats):
        job = object()
        if threading.current_thread() is not self._thread:
            if not self.takes_jobs_from_threads:
                raise RuntimeError("this thread has no resource context")
            self.jobs[job] = (self.now + delay, None, None, callback)
            return job
        self.jobs[job] = (self.now + delay, delay if repeats else None, self.registry.owner, callback)
        self.registry.on_unload(lambda: self.jobs.pop(job, None))
        return job

    def watch(self, folder, callback):
        if folder.endswith("/"):
            self.reject("a watch with a trailing slash never fires")
        self._watches[callback] = (folder, _stamps(folder), self.registry.owner)
        self.registry.on_unload(lambda: self._watches.pop(callback, None))

    def unwatch(self, folder, callback):
        del self._watches[callback]

    def check_thread(self, what):
        if threading.current_thread() is not self._thread:
            self.reject(f"{what} was used from a worker thread")

    @contextmanager
    def running(self, owner):
        before, self.registry.owner = self.registry.owner, owner
        try:
            yield
        finally:
            self.registry.owner = before

    def _is_communitys(self, name):
        action = self.registry.active("overrides").get(name, self.registry.declared["action"][name])
        return not getattr(action, "__globals__", {}).get("__name__", "").startswith("user.")

    def _check_running(self, what):
        self.check_thread(what)
        if self._loader.is_importing:
            self.reject(f"{what} was used at import time")

    def reject(self, reason):
        self.rejections.append(reason)
        raise Rejected(reason)

    def _run(self, owner, callback, *arguments):
        with self.running(owner):
            callback(*arguments)

    def advance(self, duration):
        self.now += duration
        for window in self.desktop.windows:
            window.catch_up()

    def _bind(self, call, match):
        action, nodes = call
        values = [_evaluate(node, match) for node in nodes]
        signature = inspect.signature(self.registry.require("action", action))
        for name, value in signature.bind(*values).arguments.items():
            if (annotation := signature.parameters[name].annotation) is not signature.empty:
                check_argument(annotation, value, self.version)
        return action, values

    def _surroundings(self):
        window = self.desktop.window
        name, title = (window.app.name, window.title) if window else ("", "")
        application = {"app.name": {name}, "app.bundle": {name.lower()}, "win.file_ext": {Path(title).suffix}}
        return {"os": {self.platform}, "mode": {"command"}, "language": {"en"}, **application}

    def _notice_changed_files(self):
        for callback, (folder, before, owner) in list(self._watches.items()):
            self._watches[callback] = (folder, now := _stamps(folder), owner)
            for path, _ in before.items() ^ now.items():
                self._run(owner, callback, path, SimpleNamespace(exists=path in now, renamed=False))


def _evaluate(node, match):
    if isinstance(node, ast.BoolOp):
        variable, default = node.values
        return _evaluate(variable if hasattr(match, variable.id) else default, match)
    if isinstance(node, ast.Name) and not hasattr(match, node.id):
        raise Rejected(f"{node.id} was not spoken, and has no default")
    return getattr(match, node.id) if isinstance(node, ast.Name) else node.value


def _stamps(folder):
    stamps = {}
    for path in Path(folder).iterdir():
        try:
            stamps[str(path)] = path.stat().st_mtime_ns
        except FileNotFoundError:
            continue
    return stamps
