"""Every name, argument, field and flag of a release is still there. The lists in released/ are frozen."""

import importlib
import json
import runpy
from functools import reduce
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FREEZER = runpy.run_path(str(ROOT / "scripts" / "freeze_api.py"))
RELEASES = {path.stem: json.loads(path.read_bytes()) for path in ROOT.glob("tests/released/api-*.json")}


def breaks(name, promise):
    module, _, path = name.partition(":")
    now = FREEZER["describe"](reduce(getattr, path.split("."), importlib.import_module(module)))
    yield from (f"lost the field {field}" for field in promise.get("fields", ()) if field not in now.get("fields", ()))
    if (before := promise.get("arguments")) is not None:
        kept, added = now["arguments"][: len(before)], now["arguments"][len(before) :]
        same = len(kept) == len(before) and all(new in (old, old + "=") for old, new in zip(before, kept, strict=True))
        if not same or not all(argument.endswith("=") for argument in added):
            yield f"took {before}, now {now['arguments']}"


@pytest.mark.parametrize("release", RELEASES)
def test_names_and_arguments(release):
    promises = {name: promise for name, promise in RELEASES[release].items() if ":" in name}
    assert [f"{name} {fault}" for name, promise in promises.items() for fault in breaks(name, promise)] == []


@pytest.mark.parametrize("release", RELEASES)
def test_flags(release):
    assert set(RELEASES[release]["flags"]) <= set(FREEZER["flags"]())


@pytest.mark.parametrize("before", [["figure", "unit"], ["number"], ["figure="], []])
def test_a_changed_argument_is_noticed(before):
    assert list(breaks("combotui.wording:points", {"arguments": before}))


@pytest.mark.parametrize("release", RELEASES)
def test_modules(release):
    names = RELEASES[release]["modules"]
    assert [importlib.import_module(name).__name__ for name in names] == names


def test_a_new_module_is_private():
    released = {name for promises in RELEASES.values() for name in promises["modules"]}
    assert FREEZER["public_modules"]().keys() - released == set()
