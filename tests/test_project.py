"""The shape of the code, and the docs that mirror it."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

from combotui.game import assumptions
from combotui.tui.keys import GROUPS

ROOT = Path(__file__).parents[1]
LAYERS = ["formats", "game", "planner", "live", "tui"]


def loaded_by(*modules):
    code = f"import sys, {', '.join(modules)}; print(*{{name.split('.')[0] for name in sys.modules}})"
    return set(subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split())


def test_the_game_and_the_planner_load_neither_textual_nor_rich():
    modules = [
        f"combotui.{layer}.{path.stem}" for layer in LAYERS[1:3] for path in ROOT.glob(f"combotui/{layer}/[a-z]*.py")
    ]
    assert not loaded_by(*modules) & {"textual", "rich"}


def test_the_screen_starts_without_the_engine():
    assert "numba" not in loaded_by("combotui.cli", "combotui.tui.app")


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_run_one_way(layer):
    above = tuple(f"combotui.{name}" for name in [*LAYERS[LAYERS.index(layer) + 1 :], "lab", "cli", "tables"])
    for path in ROOT.glob(f"combotui/{layer}/*.py"):
        imports = [node.module for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.ImportFrom)]
        assert [name for name in imports if name.startswith(above)] == [], path.name


def test_the_docs_list_every_assumption_and_key():
    def missing(names, page):
        return [name for name in names if f"`{name}`" not in (ROOT / "docs" / page).read_text("utf-8")]

    assert missing(filter(str.isupper, vars(assumptions)), "assumptions.md") == []
    assert missing([action.id for group in GROUPS.values() for action in group], "keys.md") == []
