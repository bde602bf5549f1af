"""Faults in a table of rows, each named by its line and with the nearest valid word."""

import re
from pathlib import Path

from pydantic import BaseModel, ValidationError

from combotui.formats.base import InputError, M, nearest, read_bytes, read_toml


def fault_at(path: Path, row: str, words: list[str], message: str) -> InputError:
    """The line is that of the row's first such word or, failing all, of its heading."""
    lines = read_bytes(path).decode("utf-8-sig").split("\n")
    heading = re.compile(rf"""\s*\[*\s*["']?{re.escape(row)}["']?\s*[\].=]""", re.IGNORECASE)
    start = next((n for n, line in enumerate(lines) if heading.match(line)), 0)
    others = (n for n in range(start + 1, len(lines)) if re.match(r"\s*\[", lines[n]) and not heading.match(lines[n]))
    own = range(start, next(others, len(lines)))
    patterns = (re.compile(rf"[^#]*(?<![\w-]){re.escape(word)}(?![\w-])", re.IGNORECASE) for word in words)
    line = next((n for pattern in patterns for n in own if pattern.match(lines[n])), start)
    return InputError(f"{path}: line {line + 1}: [{row[:60]}] {message}")


def _keys(model: type[BaseModel]) -> list[str]:
    return [field.alias or name for name, field in model.model_fields.items()]


def read_located(table: type[M], path: Path, row: type[BaseModel], effect: type[BaseModel]) -> M:
    try:
        return read_toml(table, path)
    except InputError as error:
        faults = error.__cause__.errors() if isinstance(error.__cause__, ValidationError) else []
        if not faults or not faults[0]["loc"]:
            raise
        # A value that fits no arm of a union has a fault for each, and the one about words helps most.
        same = [f for f in faults if f["input"] == faults[0]["input"] and f["loc"][0] == faults[0]["loc"][0]]
        fault = next((f for f in same if f["type"] in ("literal_error", "value_error")), faults[0])
        name, *place = (str(part) for part in fault["loc"])
        keys = [key for key in place if key in (*_keys(row), *_keys(effect))]
        given, message = str(fault["input"])[:60], fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            given = place[-1][:60]
            message = f"'{given}' is not a key; {nearest(given, _keys(effect if len(place) > 1 else row))}"
        elif fault["type"] == "literal_error":
            valid = re.findall(r"'([^']+)'", fault["ctx"]["expected"])
            message = f"'{given}' is not a word for {keys[-1]}; {nearest(given, valid)}"
        elif keys:
            message = f"{keys[-1]}: {message}"
        quoted = re.findall(r"'([^']+)'", message)[:1] if fault["type"] == "value_error" else [given]
        raise fault_at(path, name, [*quoted, *keys[::-1]], message) from error
