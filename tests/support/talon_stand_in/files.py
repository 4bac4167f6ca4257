"""Reading .talon and .talon-list files, and matching their headers."""

import ast
import re
from collections import defaultdict
from dataclasses import dataclass, field

from support.talon_stand_in.rules import Rejected, parse_rule

_KEYS = ("os", "app", "app.name", "title", "tag", "not tag", "mode", "code.language", "language", "list")
_KEYS += ("app.bundle", "win.file_ext")


class Header:
    def __init__(self, text=""):
        self.conditions = defaultdict(list)
        for line in _lines(text):
            key, _, value = map(str.strip, line.partition(":"))
            if key not in _KEYS or not value:
                raise Rejected(f"bad header line {line!r}")
            self.conditions[key].append(value)
        self.list_name = self.conditions.pop("list", [None])[0]

    def holds(self, scope):
        """Lines with one key are alternatives, and every key must hold."""
        return all(
            any(_holds(key, value, scope) for value in values) for key, values in self.conditions.items()
        )


def _holds(key, value, scope):
    if key == "not tag":
        return value not in scope.get("tag", ())
    if value.startswith("/"):
        return any(re.search(value.strip("/"), each) for each in scope.get(key, ()))
    return value in scope.get(key, ())


@dataclass
class Scope:
    """What a file or a Context contributes while its header holds."""

    header: Header = field(default_factory=Header)
    lists: dict = field(default_factory=dict)
    tags: list = field(default_factory=list)
    settings: dict = field(default_factory=dict)
    overrides: dict = field(default_factory=dict)
    commands: dict = field(default_factory=dict)  # rule to its calls


def read_talon(text):
    header, body = _split(text)
    scope = Scope(header)
    for entry in re.split(r"\n(?=\S)", "\n".join(_lines(body))) if _lines(body) else ():
        rule, colon, script = entry.partition(":")
        statements = [line.strip() for line in _lines(script)]
        if not colon or not statements:
            raise Rejected(f"bad command {entry!r}")
        if rule == "settings()":
            for name, _, value in (statement.partition("=") for statement in statements):
                value = value.strip()
                scope.settings[name.strip()] = ast.literal_eval(value.title() if value.isalpha() else value)
        elif rule == "tag()":
            scope.tags += statements
        else:
            parse_rule(rule)
            scope.commands[rule] = [_read_call(statement) for statement in statements]
    return scope


def read_talon_list(text):
    header, body = _split(text)
    if header.list_name is None:
        raise Rejected("a list file needs 'list:' in its header")
    entries = {}
    for line in _lines(body):
        spoken, _, value = map(str.strip, line.partition(":"))
        if value.startswith(("'", '"')):
            value = ast.literal_eval(value)
        elif re.search("['\"]", value):
            raise Rejected(f"a quote inside an unquoted value: {line!r}")
        entries[spoken] = value or spoken
    return Scope(header, lists={header.list_name: entries})


def _read_call(statement):
    """An action's name and its arguments, which are constants, variables, or `variable or default`."""
    call = ast.parse(statement, mode="eval").body
    if not isinstance(call, ast.Call) or call.keywords:
        raise Rejected(f"not a call with plain arguments: {statement!r}")
    parts = [part for each in call.args for part in (each.values if _has_default(each) else [each])]
    if not all(isinstance(part, ast.Constant | ast.Name) for part in parts):
        raise Rejected(f"an argument is neither a constant nor a variable: {statement!r}")
    return ast.unparse(call.func), call.args


def _has_default(node):
    return isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or)


def _split(text):
    *header, body = re.split(r"^-$", text, maxsplit=1, flags=re.MULTILINE)
    return Header(*header), body


def _lines(text):
    return [line for line in text.splitlines() if line.strip() and not line.lstrip().startswith("#")]
