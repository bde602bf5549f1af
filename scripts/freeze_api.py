"""Prints the names that a release promises, with their arguments: `freeze_api.py > tests/released/api-VERSION.json`.

That is every function, class, method, field and flag with no underscore before any part of its path. Kernels that
run only when compiled, and methods that only Textual calls, are left out.
"""

import ast
import dataclasses
import importlib
import inspect
import json
import re
from collections.abc import Iterator
from pathlib import Path

import typer.main

import combotui
from combotui.cli import app

PACKAGE = Path(combotui.__file__).parent
TEXTUAL_CALLS = re.compile(r"on_|action_|get_|compose$|render")

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def arguments(function: object) -> list[str] | None:
    """One that may be left out ends in `=`."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    starred = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD
    return [p.name + "=" * (p.default is not p.empty or p.kind in starred) for p in parameters]


def describe(found: object) -> dict[str, list[str] | None]:
    if hasattr(found, "model_fields"):
        return {"fields": [f"{name}:{field.alias or name}" for name, field in found.model_fields.items()]}
    fields = {"fields": [field.name for field in dataclasses.fields(found)]} if dataclasses.is_dataclass(found) else {}
    return {"arguments": arguments(found)} | fields


def flags() -> Iterator[str]:
    root = typer.main.get_command(app)
    for name, command in {"": root, **root.commands}.items():
        yield from (f"{name} {flag}".strip() for p in command.params for flag in (*p.opts, *p.secondary_opts))


def public_modules() -> dict[str, Path]:
    paths = {path: path.relative_to(PACKAGE.parent).with_suffix("").parts for path in sorted(PACKAGE.rglob("*.py"))}
    public = (path for path, parts in paths.items() if "compat" not in parts and not any(p[0] == "_" for p in parts))
    return {".".join(paths[path]): path for path in public}


def definitions(body: list[ast.stmt]) -> Iterator[Definition]:
    for node in body:
        if isinstance(node, Definition) and not node.name.startswith("_"):
            if not {"kernel", "inlined"} & {ast.unparse(decorator) for decorator in node.decorator_list}:
                yield node


def names() -> Iterator[tuple[str, dict[str, list[str] | None]]]:
    for name, path in public_modules().items():
        module = importlib.import_module(name)
        for node in definitions(ast.parse(path.read_bytes()).body):
            yield f"{name}:{node.name}", describe(found := getattr(module, node.name))
            for member in definitions(node.body) if isinstance(node, ast.ClassDef) else ():
                if not TEXTUAL_CALLS.match(member.name):
                    yield f"{name}:{node.name}.{member.name}", describe(getattr(found, member.name))


if __name__ == "__main__":
    entries = [("modules", list(public_modules())), ("flags", sorted(flags())), *names()]
    print("{\n" + ",\n".join(f"{json.dumps(name)}: {json.dumps(promise)}" for name, promise in entries) + "\n}")
