"""Whether a text is code, and in which language.

A text that is not recognised is shown as it was written, so a miss costs only colours.
"""

import ast
import json
import re
import tomllib
import warnings

import yaml

_SAMPLE = 20_000  # characters
_COMMENT = re.compile(r"^[ \t]*(?:/\*[\s\S]*?(?:\*/|\Z)|(?:#|//|-- ).*)| (?:#|//) .*", re.M)
_MARKDOWN_LINE = re.compile(r"\s*(?:[-*+>] |\d+[.)] |\|)")
_INLINE_CODE = re.compile(r"`[^`\n]+`|\[[^\[\]\n]+\]\([^()\n]+\)")
_SENTENCE = re.compile(r"^[^\"']*?(?:\b[A-Za-z]+,? ){6}|^\s*[A-Z][a-z']*,?(?: \S+){3,}[.!?:]\s*$")
_CODE_LINE = re.compile(
    r"[{};(\[\\]\s*$|;\S|^\s*[})\]]| [-+:]?==? |=>|::|&&| \| | --?[a-z]|\w\(.*\)|\$[A-Za-z_{(]|</\w"
)
_KEY = re.compile(r"[a-z_.][\w./-]*")
# For languages that the standard library cannot parse. The first that is found counts.
_SIGNS = {
    "diff": r"^@@ .* @@|^--- .*\n\+\+\+ ",
    "sql": r"\A\s*(?:--.*\n\s*)*(?:SELECT|INSERT INTO|UPDATE|DELETE FROM|WITH|(?:CREATE|ALTER|DROP) [A-Z]+)\s"
    r"|\A\s*select\s[^\n]{1,200}\sfrom\s[^;]*;\s*\Z",
    "docker": r"\A(?:#.*\n|\n)*FROM \S+.*\n[\s\S]*^(?:RUN|COPY|CMD) ",
    "html": r"\A\s*<[!?a-zA-Z][\s\S]*>\s*\Z",
    "bash": r"\A#!.*sh\b|\A\$ ",
}
_SIGNS_IN_CODE = {
    "python": r"^\s*(?:def|class|for|if|with) .*:$",
    "rust": r"\bfn \w+|\blet mut\b",
    "go": r"^func |^package \w+$",
    "cpp": r"^#include|\bstd::",
    "java": r"^\s*(?:public|private) \w",
    "typescript": r"\b(?:const|let|var|function|interface) \w|=>",
    "css": r"^\s*[a-z-]+: [^;\n]+;|\{ *[a-z-]+: [^;\n]+;",
    "bash": r" --?[a-z]|\$[A-Za-z_{(]| \| |&&",
    "c": r"[{;]$",
}


def language_of(text: str) -> str:
    """A name that Pygments knows, or "" for prose and Markdown."""
    sample = text[:_SAMPLE]
    if parsed := _parsed_as(text):
        return parsed
    if re.search(r"^ {0,3}(?:```|~~~)", sample, re.M):
        return ""
    return _first(_SIGNS, sample) or ((_first(_SIGNS_IN_CODE, sample) or "text") if _is_code(sample) else "")


def _first(signs: dict[str, str], text: str) -> str:
    return next((language for language, sign in signs.items() if re.search(sign, text, re.M)), "")


def _is_code(text: str) -> bool:
    """Half of its lines look it, apart from the comments."""
    lines = [line[:300] for line in _INLINE_CODE.sub("", _COMMENT.sub("", text)).splitlines() if line.strip()]
    prose = [
        line
        for line in lines
        if _MARKDOWN_LINE.match(line) or _SENTENCE.match(line) or not _CODE_LINE.search(line)
    ]
    return len(prose) * 2 <= len(lines) if lines else text.lstrip().startswith(("/*", "//"))


def _parsed_as(text: str) -> str:
    for language, parses in {
        "json": _is_json,
        "python": _is_python,
        "toml": _is_toml,
        "yaml": _is_yaml,
    }.items():
        try:
            if parses(text):
                return language
        except (ValueError, SyntaxError, RecursionError, MemoryError, yaml.YAMLError):
            continue
    return ""


def _is_json(text: str) -> bool:
    return isinstance(json.loads(text), dict | list)


def _is_python(text: str) -> bool:
    """A word, a number or "Name: value" would parse too."""
    with warnings.catch_warnings(action="ignore"):
        statements = ast.parse(text).body
    return any(
        isinstance(each.value, ast.Call)
        if isinstance(each, ast.Expr)
        else not isinstance(each, ast.AnnAssign)
        for each in statements
    )


def _is_toml(text: str) -> bool:
    return "=" in text and bool(tomllib.loads(text))


def _is_yaml(text: str) -> bool:
    """Much prose is YAML too, but its "keys" have capitals or spaces."""
    lines = text[:_SAMPLE].splitlines()[: -1 if len(text) > _SAMPLE else None]
    nodes = list(yaml.compose_all("\n".join(lines), yaml.BaseLoader))
    nodes = [
        each for node in nodes for each in (node.value if isinstance(node, yaml.SequenceNode) else [node])
    ]
    if len(lines) < 2 or not nodes or not all(isinstance(node, yaml.MappingNode) for node in nodes):
        return False
    return all(_KEY.fullmatch(str(key.value)) for node in nodes for key, _ in node.value)
