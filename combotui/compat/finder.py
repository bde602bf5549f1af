"""Serves the table's names as they are first asked for, so that a program which uses none pays nothing."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from combotui.compat.table import MEMBERS, MODULES, NAMES

ROOT = "combotui."
_LIVE_MODULES = {key.partition(":")[0] for key in (*NAMES, *MEMBERS)} | {key.rpartition(".")[0] for key in MODULES}


def _lost_name(module: str, name: str) -> Any:
    if f"{module}.{name}" in MODULES:
        return import_module(f"{ROOT}{module}.{name}")
    if f"{module}:{name}" in NAMES:
        return resolve_name(ROOT + NAMES[f"{module}:{name}"])
    raise AttributeError(f"module '{ROOT}{module}' has no attribute '{name}'")


class _Forwarder(ModuleType):
    """Stands at an old path. Setting a name on it, as a test's patch does, reaches the code that reads that name."""

    def _home(self, name: str) -> tuple[ModuleType, str]:
        old = self.__name__.removeprefix(ROOT)
        module, _, path = NAMES.get(f"{old}:{name}", f"{MODULES[old]}:{name}").partition(":")
        return import_module(ROOT + module), path

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [name for name in dir(self) if not name.startswith("_")]
        if name.startswith("__") and name != "__file__":
            raise AttributeError(name)
        return getattr(*self._home(name))

    def __setattr__(self, name: str, value: object) -> None:
        if name.startswith("__"):
            super().__setattr__(name, value)
        else:
            setattr(*self._home(name), value)

    def __delattr__(self, name: str) -> None:
        delattr(*self._home(name))

    def __dir__(self) -> list[str]:
        prefix = self.__name__.removeprefix(ROOT) + ":"
        return [*{*dir(self._home("")[0]), *(key.removeprefix(prefix) for key in NAMES if key.startswith(prefix))}]


class _Graft:
    """A member of a live class that is looked up in the table when it is used."""

    def __init__(self, path: str) -> None:
        self._path = ROOT + path

    def __get__(self, instance: object, owner: type) -> Any:
        return resolve_name(self._path).__get__(instance, owner)


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, _target: object = None) -> ModuleSpec | None:
        short = name.removeprefix(ROOT) if name.startswith(ROOT) else None
        if short in MODULES:
            return ModuleSpec(name, self)  # type: ignore[arg-type]
        if short in _LIVE_MODULES and (spec := PathFinder.find_spec(name, path)) and spec.loader:
            spec.loader.exec_module = partial(self._load_live, spec.loader.exec_module)  # type: ignore[method-assign]
            return spec
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Forwarder(spec.name)

    def exec_module(self, _module: ModuleType) -> None:
        pass

    @staticmethod
    def _load_live(execute: Any, module: ModuleType) -> None:
        execute(module)
        short = module.__name__.removeprefix(ROOT)
        vars(module)["__getattr__"] = partial(_lost_name, short)
        for key, path in MEMBERS.items():
            if key.startswith(f"{short}:"):
                owner, member = key.partition(":")[2].split(".")
                setattr(getattr(module, owner), member, _Graft(path))


def install() -> None:
    sys.meta_path.insert(0, _Finder())
