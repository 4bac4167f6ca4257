import ast
import re
import sys
from graphlib import TopologicalSorter

import pytest

import talon_model.engine.dispatch  # noqa: F401 (importing it registers the handlers)
from support.system import ROOT
from talon_model.engine.call import HANDLERS
from talon_model.grammar.rules import rule_book

# A folder may import only those above it in the documented table.
LAYERS = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/architecture.md").read_text("utf-8"), re.MULTILINE)
HTTP = {"openai", "httpx2", "starlette", "uvicorn", "socket", "http"}


def imports(folder):
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield path, node.module.split(".")


def test_imports_point_inward():
    package = ROOT / "lib/talon_model"
    assert {path.name for path in package.glob("[a-z]*/")} - {"py.typed"} == set(LAYERS)
    outward = [
        (path.name, name)
        for depth, layer in enumerate(LAYERS)
        for path, name in imports(package / layer)
        if name[0] == "talon_model" and name[1:2] and name[1] in LAYERS[depth + 1 :]
    ]
    assert outward == []
    assert [(path, name) for path, name in imports(package / "pipeline") if name[0] in HTTP] == []
    assert [path for path, name in imports(package / "hosts") if name[:2] == ["talon_model", "engine"]] == []


def import_graph(base, folder):
    """Each module's name, with those that it imports anywhere in its text."""
    paths = {
        ".".join(path.relative_to(base).with_suffix("").parts).removesuffix(".__init__"): path
        for path in folder.rglob("*.py")
    }
    graph = {name: set() for name in paths}
    for name, path in paths.items():
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                graph[name] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                package = path.relative_to(base).parts[: -node.level] if node.level else ()
                source = ".".join([*package, *filter(None, [node.module])])
                members = {f"{source}.{alias.name}" for alias in node.names}
                graph[name] |= {member if member in paths else source for member in members}
    return graph


@pytest.mark.parametrize(("base", "folder"), [("lib", "lib/talon_model"), (".", "GPT")])
def test_no_modules_import_each_other_in_a_circle(base, folder):
    graph = import_graph(ROOT / base, ROOT / folder)
    assert len(list(TopologicalSorter(graph).static_order())) > len(graph)


def test_the_plugin_imports_only_talon_and_the_standard_library():
    assert {name[0] for _, name in imports(ROOT / "GPT")} - sys.stdlib_module_names == {"talon", "egui"}
    assert {name[0] for _, name in imports(ROOT / "GPT/shared")} <= sys.stdlib_module_names


def test_every_rule_has_a_handler_and_a_description():
    assert set(HANDLERS) == set(rule_book().rules)
    assert len({rule.description + rule.section for rule in rule_book().rules.values()}) == len(HANDLERS)
