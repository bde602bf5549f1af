"""The value of a position, made linear: what one more of each thing held is worth, in weekly income."""

from typing import NamedTuple

from combotui.engine.world import layout as L
from combotui.formats.value import Value
from combotui.planner.features import BOARD_INCOMES, COUNTS, FACTORS, INCOMES, Positions, Setting, useful
from combotui.planner.value import weights_of

AHEAD = 4  # milestones
LONG_RUN = 24  # the weeks of a map that shows what lasts and what grows
FLOWING_MILESTONES = 3  # one gift is worth as much less than one in each milestone


class Prices(NamedTuple):
    to_come: float  # what later cards add to the board's income
    card: float  # what each point on the best card of a draw counts for
    weights: dict[str, float]  # of the factors
    flows: dict[str, float]  # what the board gives in a milestone, since the more that is, the less one more is worth

    @classmethod
    def under(cls, value: Value, setting: Setting, position: Positions) -> "Prices":
        by_income, by_factor = (weights[:, AHEAD].tolist() for weights in weights_of(value))
        incomes, factors = dict(zip(INCOMES, by_income, strict=True)), dict(zip(FACTORS, by_factor, strict=True))
        own = sum(incomes[name] for name in BOARD_INCOMES)
        to_come = incomes["card"] * setting.usual_card + incomes["rate"] * setting.rate
        factors |= {name: factors[name] / FLOWING_MILESTONES for name in ("gift_flow", "blueprint_flow")}
        factors["gold"] *= setting.has_shop
        flows = {"gold": "gold_flow", "rerolls": "reroll_flow"} | {
            name: name for name in ("gift_flow", "blueprint_flow")
        }
        return cls(to_come / own, incomes["card"] / own, factors, {n: float(position[f][0]) for n, f in flows.items()})

    def of(self, count: str, held: float, income: float) -> float:
        """To a board of that income."""
        held, unit = max(0, held) + max(0, self.flows.get(count, 0)), COUNTS[count]
        return (max(0, income) + self.to_come) * self.weights[count] * (useful((held + 1) / unit) - useful(held / unit))

    def of_gifts(self, run: L.Fields, income: float) -> dict[int, float]:
        counters = {L.GOLD: "gold", L.REROLLS: "rerolls", L.REMOVES: "removes", L.DISMISSES: "dismisses"}
        others = {L.A_BLUEPRINT: "blueprint_flow", L.AN_ITEM: "gift_flow", L.A_VOTE: "gift_flow"}
        return {
            stat: self.of(name, run[name] if stat in counters else 0, income)
            for stat, name in (counters | others).items()
        }
