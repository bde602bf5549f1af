"""Brings a state from the game within our limits, by the same constraints that would refuse it."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, ValidationError

from combotui.formats.base import MAX_RANGE

MAX_WARNINGS = 16
# A list is checked for its length before its items, so one pass may not find everything.
PASSES = 3
# A board cannot be cut down, and these say nothing about a limit of ours.
_NEVER = {"version", "width", "height", "terrain"}
_BOUNDS = {
    "less_than_equal": "le",
    "greater_than_equal": "ge",
    "too_long": "max_length",
    "string_too_long": "max_length",
}


def _clamp_fields(model: type[BaseModel], content: Any) -> Iterator[tuple[str, float]]:
    """Changes the content in place. Yields each field that it changed, with the limit."""
    for _ in range(PASSES):
        try:
            model.model_validate(content)
            return
        except ValidationError as error:
            faults = [f for f in error.errors() if f["type"] in _BOUNDS and not _NEVER & set(f["loc"])]
        # Items first, while every index still holds.
        for fault in sorted(faults, key=lambda fault: -len(fault["loc"])):
            *path, last = fault["loc"]
            place, bound = content, _BOUNDS[fault["type"]]
            for key in path:
                place = place.get(key, place) if isinstance(place, dict) else place[key]  # a union's arm is no key
            if place[last] != place[last] or (bound == "max_length" and not isinstance(place[last], str | list)):
                continue  # not a number, or not of the type that the limit is for
            limit = fault["ctx"][bound]
            place[last] = place[last][:limit] if bound == "max_length" else limit
            yield next(key for key in reversed(fault["loc"]) if isinstance(key, str)), limit


def _range_covers(board: dict[str, Any]) -> bool:
    sides = board.get("width"), board.get("height")
    return all(isinstance(n, int) for n in sides) and sum((n - 1) ** 2 for n in sides if n) < MAX_RANGE * (
        MAX_RANGE + 1
    )


def clamp(content: dict[str, Any], state: type[BaseModel], building: type[BaseModel]) -> dict[str, Any]:
    """The content within bounds, with a warning in `clamped` for each field where that can change a result."""
    board = content["board"] if isinstance(content.get("board"), dict) else {}
    # One at a time, because a list of buildings stops at its first fault.
    buildings = board["buildings"] if isinstance(board.get("buildings"), list) else []
    changed = Counter(change for item in buildings for change in _clamp_fields(building, item))
    if _range_covers(board):
        changed = Counter({change: count for change, count in changed.items() if change[0] != "range"})
    changed.update(_clamp_fields(state, content))
    warnings = [
        f"The game's '{field}' is past our limit, and is cut to {limit:,g}" + f" ({count} times)" * (count > 1)
        for (field, limit), count in changed.items()
        if field not in ("name", "run", "preview", "upcoming")
    ]
    return content | {"clamped": warnings[:MAX_WARNINGS]}
