"""Places and actions as fields, each worded here and nowhere else."""

from typing import Literal

from combotui.formats.actions import ActionKind
from combotui.formats.base import Model, Text

THEN = ", then "


def _legs(right: int, up: int) -> list[tuple[int, str]]:
    legs = (abs(right), "right" if right > 0 else "left"), (abs(up), "up" if up > 0 else "down")
    return [leg for leg in legs if leg[0]]


def way(right: int, up: int) -> str:
    return ", ".join(f"{count} {direction}" for count, direction in _legs(right, up))


class Location(Model):
    """A tile, by its steps from a landmark."""

    landmark: Text  # a building's label, or "corner"
    which: Text | None = None  # "lowest" or "top left", where there are several
    right: int = 0
    up: int = 0
    region: Text | None = None  # of the island: "north-east"

    @property
    def on_landmark(self) -> bool:
        return self.right == self.up == 0

    @property
    def is_sole_building(self) -> bool:
        """Whether the name of the building on the tile, with any region, says as much."""
        return self.on_landmark and self.which is None

    @property
    def text(self) -> str:
        """As in "north-east, 2 left, 1 down from the lowest Forest"."""
        name = f"the {self.which} {self.landmark}" if self.which else self.landmark
        steps = f"on {name}" if self.on_landmark else f"{way(self.right, self.up)} from {name}"
        return f"{self.region}, {steps}" if self.region else steps


class NamedAction(Model):
    """An action as the player is told of it."""

    action: ActionKind
    label: Text | None = None
    copies: int = 1
    passes: Literal["copies", "nothing"] | None = None  # what a skip gives up, if not the week's cards
    location: Location | None = None
    free: bool = False  # of a purchase

    @property
    def verb(self) -> str:
        return "Wait" if self.passes == "nothing" else "Take" if self.free else self.action.partition("-")[0].title()

    @property
    def subject(self) -> str:
        if self.passes:
            return "the rest" if self.passes == "copies" else "No cards on offer"
        return (self.label or "") + f" ×{self.copies}" * (self.copies > 1)

    @property
    def text(self) -> str:
        return self.subject if self.passes == "nothing" else f"{self.verb} {self.subject}".rstrip()

    @property
    def directions(self) -> str:
        """Where it is played, less what its own words say already."""
        if (place := self.location) and self.action == "remove" and place.is_sole_building:
            return place.region or ""
        return place.text if place else ""

    @property
    def briefly(self) -> str:
        """For the end of a sentence."""
        return f"{self.verb.lower()} {self.label}" if self.action == "buy" else self.label or self.action

    def followed_by(self, then: "NamedAction | None") -> str:
        return self.text + (THEN + then.briefly if then else "")
