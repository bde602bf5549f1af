"""What a search is asked: the options on the table, and what the last advice said of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from combotui.formats.state import Tag
from combotui.game.action import Action, OptionKey
from combotui.planner.analysis import NO_ITEMS, Valuation, Valued
from combotui.planner.plans import MappedCard
from combotui.planner.search.candidate import Candidate
from combotui.planner.search.gambles import Gamble
from combotui.planner.search.lines import Line


@dataclass(frozen=True)
class Question:
    mapped_cards: list[MappedCard]
    first: Line  # the first advice
    poor_draw: bool = False  # by the running mean
    unrated: Sequence[str] = ()  # labels of the cards on offer that points do not measure
    removals: Sequence[Action] = ()
    items: Valuation = NO_ITEMS
    played: Action | None = None  # to be rated against the winner
    windfall: float | None = None  # with it, if the cards are new: what the last week's dice added to the score
    promised: Action | None = None  # what the last advice said would follow its move
    held: frozenset[OptionKey] = frozenset()  # what its plan said would stay in hand
    # Between weeks
    bought: frozenset[Tag] = frozenset()  # on advice, in this visit
    ways_on: Sequence[Action] = ()
    wares: Sequence[Valued] = ()  # those on sale, and then the samples of what is unseen
    gambles: Mapping[OptionKey, Gamble] = field(default_factory=dict)

    @property
    def paying_in_hand(self) -> list[OptionKey]:
        blueprints = [p.option for p in self.mapped_cards if p.kind == "blueprint" and p.best.gain.value > 0]
        return blueprints + [("use", n) for n, (item, _) in enumerate(self.items.consumables) if (item.value or 0) > 0]

    def is_dropped_by(self, candidate: Candidate) -> bool:
        """Of the promised move."""
        return self.promised is not None and self.promised not in candidate.actions

    def buys_at_a_loss(self, candidate: Candidate) -> bool:
        """A ware whose points tell all that it is for, and are negative."""
        wares = (self.wares[one.index or 0].option for one in candidate.actions if one.kind == "buy")
        return any(ware.rated and (ware.worth or 0) < 0 for ware in wares)

    def goes_back(self, candidate: Candidate) -> bool:
        """On the last advice."""
        return self.is_dropped_by(candidate) or candidate.option in self.held
