"""How much work each stage of the advice may do."""

from typing import NamedTuple


class Allowance(NamedTuple):
    """In milliseconds of work, on a board of the game's size."""

    maps: float
    checks: float  # of the options' values, in the simulator
    heirlooms: float
    consumables: float
    provisional: bool  # a later stage does what this one has no time for
    hurried: bool = False  # it goes over for nothing, and its position is thrown away

    def cut_to(self, share: float) -> "Allowance":
        return self._replace(**{name: share * getattr(self, name) for name in self._fields[:4]})


GLANCE = Allowance(14, 8, 3, 3, True, hurried=True)
BEFORE_SEARCH = Allowance(100, 80, 12, 15, True)
SEARCHED = Allowance(100, 240, 100, 200, False)
UNSEARCHED = Allowance(120, 40, 100, 60, False)
