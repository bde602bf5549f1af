"""A state with samples of what it does not show yet, so that those can be valued and played like the rest."""

import zlib
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from statistics import fmean

import numpy as np

from combotui.formats.advice import Option
from combotui.formats.ladder import shipped_ladder
from combotui.formats.state import MAX_QUESTS, MAX_STOCK, OPEN_GUILDS, Ware
from combotui.game.action import Action, OptionKey, why_closed
from combotui.game.board import Board
from combotui.game.draft import pool_for, stage_of
from combotui.game.stock import Stock, by_visit, shown_by
from combotui.planner.allowance import SEARCHED
from combotui.planner.analysis import Valuation
from combotui.planner.explain.landmarks import Landmarks
from combotui.planner.items.inventory import Valuer
from combotui.planner.search.candidates import is_known, purchase
from combotui.planner.search.gambles import Gamble, Lot, Pick
from combotui.planner.strategy import Strategy
from combotui.text.wording import points

SAMPLE = 8  # of each pack, shop or redraw, at the usual effort

_Sample = tuple[range, int, int]  # its places in the list, how many of them are shown, and how many may be kept


class Unseen:
    """The samples follow the real wares and quests in their lists, so every real one keeps its place."""

    def __init__(
        self, board: Board, landmarks: Landmarks, strategy: Strategy, cancelled: Callable[[], bool], spare: int | None
    ) -> None:
        """`spare` is a blueprint that would free a slot."""
        self._real, self._ladder, self._strategy, self._spare = board.state, shipped_ladder(), strategy, spare
        self._catalog, self._sample = board.catalog, max(4, round(SAMPLE * strategy.effort_share))
        self._wares, self._quests = list(board.state.shop), list(board.state.quests)
        self._lots: dict[OptionKey, tuple[float, list[_Sample]]] = {}  # with the price of the action
        self._take_samples()
        state = board.state.changed(shop=tuple(self._wares), quests=tuple(self._quests))
        if state.phase == "guilds":
            stage, guilds = max(stage_of(state), len(self._ladder.early_cards)), state.guild_choices or OPEN_GUILDS
            pool = tuple(pool_for(board.catalog, self._ladder, guilds, stage, state))
            state = state.changed(pool=pool, offers=(), resumes=None)
        self.board = Board(board.rulebook, state) if self._lots or state.phase == "guilds" else board
        allowance = SEARCHED.cut_to(strategy.effort_share)
        self._valuer = Valuer(self.board, landmarks, allowance, strategy.seed, cancelled)

    def _stock(self, lot: object) -> Stock:
        """Alike all through a visit, but not at every visit, or one lucky sample would flatter a pack in every run."""
        visit = zlib.crc32(repr((self._real.board.terrain, self._real.milestone.target, lot)).encode())
        return Stock(self._catalog, self._ladder, self._real, np.random.default_rng([abs(self._strategy.seed), visit]))

    def _room(self, shown: int) -> int:
        return min(max(self._sample, shown + 1), MAX_STOCK - len(self._wares))

    def _stocked(self, wares: list[Ware], shown: int, kept: int) -> _Sample:
        self._wares += wares
        return range(len(self._wares) - len(wares), len(self._wares)), shown, kept

    def _pack(self, pack: Ware, price: float = 0) -> _Sample:
        shown = shown_by(self._catalog, self._ladder, pack)
        # By what it holds, so that a large pack is never judged by a worse sample than a small one.
        pick = self._catalog.items[pack.tag].row.find("yield")
        stock = self._stock(pick and (pick.stat, pick.item, pick.of, pack.categories))
        wares = stock.contents(pack, self._room(shown)) if self._room(shown) else []
        return self._stocked([ware.model_copy(update={"price": price}) for ware in wares], shown, 1)

    def _cards(self) -> _Sample:
        shown = self._real.shop_cards or by_visit(self._ladder.shops.cards, self._real)
        return self._stocked(self._stock("cards").single_cards(self._room(shown)), shown, shown)

    def _whole_shop(self) -> list[_Sample]:
        """A pack's price goes on each thing in it."""
        shops = self._ladder.shops
        is_first = stage_of(self._real) == 1
        packs = [Ware(tag=shops.free_pack)] if is_first else self._stock("packs").sealed_packs(1, priced=True)
        counters = [
            Ware(tag=name, price=(shops.counters.price + shops.counters.dearest) / 2) for name in shops.counters.names
        ]
        lots = [self._pack(pack, pack.price or 0) for pack in packs]
        return [*lots, self._cards(), self._stocked(counters, len(counters), len(counters))]

    def _take_samples(self) -> None:
        state, searching = self._real, self._strategy.planner == "search"
        for slot, pack in enumerate(state.packs if state.phase == "packs" else ()):
            self._lots["choose", slot] = 0, [self._pack(pack)]
        for slot, ware in enumerate(state.shop):
            if self._catalog.items[ware.tag].facts.group == "pack" and (ware.price or 0) <= state.gold:
                self._lots["buy", slot] = ware.price or 0, [self._pack(ware)]
        if searching and state.phase == "door":
            self._lots["enter", None] = 0, self._whole_shop()
        if searching and state.phase == "quest" and not why_closed(state, "redraw"):
            first = len(self._quests)
            self._quests += self._stock("quests").quests(min(self._sample, MAX_QUESTS - first))
            self._lots["redraw", None] = state.redraw_price or 0, [(range(first, len(self._quests)), first, 1)]
        elif searching and not why_closed(state, "redraw"):
            if state.gold - (state.redraw_price or 0) >= self._ladder.shops.cheapest_card:
                self._lots["redraw", None] = state.redraw_price or 0, [self._cards()]

    @cached_property
    def items(self) -> Valuation:
        return self._valuer.value(self._spare)

    def _pick(self, slot: int) -> Pick | None:
        if self._real.phase == "quest":
            return Pick((Action("choose", self._quests[slot].kind, index=slot),))
        ware = self.items.shop[slot].option
        return Pick(purchase(self.board, slot, ware), ware.price or 0) if ware.available and is_known(ware) else None

    @cached_property
    def gambles(self) -> dict[OptionKey, Gamble]:
        return {
            key: Gamble(
                tuple(Lot(tuple(map(self._pick, slots)), shown, kept) for slots, shown, kept in lots),
                self._real.gold - price,
            )
            for key, (price, lots) in self._lots.items()
        }

    def with_best_pick(self, key: OptionKey, pack: Option) -> Option:
        """A sealed pack's figures are the means of those of the best thing that it shows."""
        if not ((gamble := self.gambles.get(key)) and (lot := gamble.lots[0]).picks):
            return pack
        wares = {pick: self.items.shop[pick.line[-1].index or 0].option for pick in gamble.picks}
        outcomes = gamble.outcomes({pick: ware.worth or 0 for pick, ware in wares.items()}, self._strategy.seed)
        best = [wares[taken[0]] if taken else None for taken in outcomes]
        means = {
            name: round(fmean(getattr(ware, name, None) or 0 for ware in best), 2)
            for name in ("weekly_delta", "value", "worth")
        }
        means["settled"] = all(ware.settled for ware in best if ware and ware.value is not None)
        note = f"the best of {lot.shown}, on average in a sample of {len(lot.picks)}"
        note = note if gamble.picks else "nothing in it would have a slot"
        if labels := Counter(ware.label for ware in best if ware):
            note += f", most often {labels.most_common(1)[0][0]}"
        low = sorted(getattr(ware, "weekly_delta", None) or 0 for ware in best)[len(best) // 4]
        if low + 1 < means["weekly_delta"] / 2:
            note += f"; one time in four it adds {points(low)}/wk or less"
        return pack.model_copy(update=means | {"blank": None, "fidelity": "approximate", "notes": (note, *pack.notes)})

    @cached_property
    def real_items(self) -> Valuation:
        wares = enumerate(self.items.shop[: len(self._real.shop)])
        shop = (ware._replace(option=self.with_best_pick(("buy", slot), ware.option)) for slot, ware in wares)
        return self.items._replace(shop=tuple(shop))
