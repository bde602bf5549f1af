"""Why a tile is worth what it is: a trace of the kernels that valued it."""

from dataclasses import replace

from combotui.catalog import descriptions
from combotui.catalog.catalog import Entry
from combotui.catalog.rulebook import Rulebook
from combotui.engine.rules import payout
from combotui.engine.world import layout as L
from combotui.engine.world.areas import lender
from combotui.formats.state import Spot, State
from combotui.game.action import Action, IllegalMove
from combotui.game.cards import Card, ItemCard
from combotui.game.moves import aim
from combotui.planner import mapping
from combotui.planner.analysis import Part, Why
from combotui.planner.explain.causes import paying_targets, tiles_reached
from combotui.planner.explain.landmarks import Landmarks
from combotui.planner.explain.sources import stat_sums


class Explainer:
    """Answers for one state, on a board of its own."""

    def __init__(self, rulebook: Rulebook, state: State) -> None:
        self.board = mapping.surveyed(rulebook, state)
        self.landmarks = Landmarks(rulebook.catalog, state.board)

    def why(self, spot: Spot, move: Action | None) -> Why:
        """What the move's card would do on a tile or, if a building is in the way, what that building does."""
        board = self.board
        tile, location = board.tile(spot), self.landmarks.locate(spot)
        where = location.text
        if move and move.kind == "use" and (found := self._use(move, where)):
            return found
        try:
            card = aim(board, move)[0] if move and move.kind != "use" else None
        except IllegalMove:
            card = None
        refusal = board.why_illegal(card, tile) if card else None
        if card and card.entry.basis == "missing":
            refusal = f"{card.entry.label} is not in the rules"
        if card and not refusal:
            return self._placement(card, tile, where)
        if entry := board.entry_at(tile):
            return replace(
                self._building(entry, tile, where), title_says_where=location.is_sole_building and not location.region
            )
        terrain = board.catalog.terrain_name(board.state.board.terrain[spot[1]][spot[0]])
        return Why(spot, terrain, where, refusal)

    def _stats(self, tile: int) -> dict[str, str]:
        board, record = self.board, self.board.tiles[tile]
        if record["kind"] == L.NONE:
            return {}
        stats = {"Mult": record["mult"], "Range": record["range"], "Cooldown": max(1, record["cooldown"])}
        stats |= {"Picks": record["count"], "A firing": payout.payout(board.world, tile, int(record["kind"]), 0)}
        return {name: f"{figure:,g}" for name, figure in stats.items()}

    def _use(self, move: Action, where: str) -> Why | None:
        """What a consumable would do to the building under the cursor. None if it is not aimed at one."""
        board = self.board
        try:
            card, tiles = aim(board, move)
        except IllegalMove:
            return None
        assert isinstance(card, ItemCard)
        item, there = board.inventory.in_hand(card.slot), board.entry_at(tile := tiles[0] if tiles else 0)
        if not item.is_aimed or not (there or item.is_paired):
            return None
        title = f"On {there.label}" if there else "Moved here"
        if refusal := board.why_illegal(card, tile):
            return Why(board.spot(tile), title, where, refusal)
        if board.state.from_game and board.inventory.is_unsized(item, board.state.consumables[card.slot].amount):
            return Why(board.spot(tile), title, where, lines=("Its size is unknown",))
        before = self._stats(tile)
        with board.trial():
            board.place(card, tile)
            changes = [
                f"{name} {before[name]} → {now}"
                for name, now in self._stats(tile).items()
                if before.get(name, now) != now
            ]
        found = self._placement(card, tile, where)
        return replace(found, title=title, room=None, changes=tuple(changes))

    def _placement(self, card: Card, tile: int, where: str) -> Why:
        board = self.board
        with board.tracing():
            gain = board.gain(card, tile)
        pays, sources = tuple(board.traced_weeks().tolist()), board.parts()
        own = None if isinstance(card, ItemCard) else board.own_part(tile)
        all_weekly, all_value = sources.pop(tile, (0.0, 0.0))
        all_value += gain.value - all_value - sum(value for _, value in sources.values())
        own = own or (all_weekly, all_value)
        parts = [Part("itself", *own, own=True), Part("sets off", all_weekly - own[0], all_value - own[1])]
        by_label: dict[str, list[tuple[float, float]]] = {}
        for source, figures in sources.items():
            by_label.setdefault(entry.label if (entry := board.entry_at(source)) else "?", []).append(figures)
        others = [
            Part(label + (f" ×{len(rows)}" if len(rows) > 1 else ""), sum(r[0] for r in rows), sum(r[1] for r in rows))
            for label, rows in by_label.items()
        ]
        parts += sorted(others, key=lambda part: -abs(part.value))
        room = board.room(tile)
        with board.trial():
            board.place(card, tile)
            there = board.entry_at(tile)
            entry = there if isinstance(card, ItemCard) else card.entry
            lines, reach, paying = self._firing(entry, tile) if there and entry else ((), frozenset(), frozenset())
        parts = [part for part in parts if abs(part.weekly) + abs(part.value) > 1e-6]
        paying |= {board.spot(source) for source in sources}
        title = f"{card.entry.label} here"
        return Why(
            board.spot(tile),
            title,
            where,
            None,
            lines,
            tuple(parts),
            gain.weekly,
            gain.value,
            pays,
            room,
            reach,
            paying,
        )

    def _building(self, entry: Entry, tile: int, where: str) -> Why:
        board, survey = self.board, self.board.survey()
        lines, reach, paying = self._firing(entry, tile)
        if countdown := int(board.tiles["countdown"][tile]) * ("countdown" in entry.row.fires):
            lines += (f"next in {countdown} wk",)
        memo = board.scratch["memo"][tile]
        own = Part("itself", float(memo["own_weekly"]), float(memo["own_value"]), own=True)
        weekly, value = float(survey.per_week[survey.tiles == tile][0]), float(memo["value"])
        parts = [
            p
            for p in (own, Part("sets off", weekly - own.weekly, value - own.value))
            if abs(p.weekly) + abs(p.value) > 1e-6
        ]
        why = Why(board.spot(tile), entry.label, where, lines=lines, reach=reach, paying=paying)
        return replace(why, parts=tuple(parts), weekly=weekly, value=value) if parts else why

    def _firing(self, entry: Entry, tile: int) -> tuple[tuple[str, ...], frozenset[Spot], frozenset[Spot]]:
        """One firing by target, the tiles in reach, and those that pay."""
        board, catalog = self.board, self.board.catalog
        record = board.tiles[tile]
        kind_index = int(board.rulebook.kinds[record["kind"]]["ripe"])
        targets, paying = paying_targets(board, tile)
        lines = [f"{count} {name} × {rate:g}" for (name, rate), count in targets.most_common()]
        raw, scored = (f(board.world, tile, kind_index, 0) for f in (payout.raw_now, payout.payout))
        if raw:
            mult = f"{raw:,g} × {record['mult']:g} Mult = " if record["mult"] != 1 else "= " if lines else ""
            lines.append(f"{mult}{scored:,.0f} a firing")
        lines += stat_sums(board, tile)
        lines += descriptions.effects(catalog, entry, leaving_out="score" if raw else None)
        lines += filter(None, [descriptions.timing(catalog, entry, int(record["cooldown"])), entry.caveat])
        reach = set(map(board.spot, tiles_reached(board, tile, kind_index)))
        for source in (lender(int(record["lenders"]), n) for n in range(record["lender_count"])):
            reach |= {board.spot(t) for t in board.area(source, L.IN_RANGE, int(board.tiles["range"][source]))}
        return tuple(lines), frozenset(reach), frozenset(paying)
