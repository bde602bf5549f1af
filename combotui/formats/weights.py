"""weights.json: the lookahead's weights and the reroll threshold, under the mod's own names."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from combotui.formats.base import InputError, InputModel, parse_json, read_bytes

Weight = Annotated[float, Field(ge=-100, le=100)]


class Weights(InputModel):
    """Each term weighs `flat + urgent * urgency`. Points always weigh 1."""

    potential_flat: Weight = 0.5
    potential_urgent: Weight = -0.45
    room_flat: Weight = 0.03
    room_urgent: Weight = -0.03
    reroll_below: Weight = 0.7


def read_weights(path: Path) -> Weights:
    weights = parse_json(Weights, read_bytes(path), str(path))
    if not weights.model_fields_set:
        raise InputError(f"{path}: has none of {', '.join(Weights().model_dump())}")
    return weights
