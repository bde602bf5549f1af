"""Notices an advised tile that the game may have refused. A tile that is passed over is the only sign of that."""

from combotui.catalog.catalog import Catalog
from combotui.catalog.rulebook import rulebook_for
from combotui.formats.config import read_config
from combotui.formats.state import State
from combotui.game.action import advised_action
from combotui.game.board import Board
from combotui.game.moves import aim
from combotui.game.turns import lapse, new_buildings
from combotui.planner.analysis import Analysis

LINKS = "needs_follow_links"
DOUBT = "{} did not go on the tile that needed rails or a portal to count, so this run's advice no longer counts them."


def _refusal_of_a_link(catalog: Catalog, last: Analysis, state: State) -> str | None:
    """A warning, if the last move's tile was legal only through a link and the player has done something else."""
    move = advised_action(last.advice)
    if not (move and move.spot and move.kind in ("place", "blueprint") and catalog.assumptions.needs_follow_links):
        return None
    entry, built = catalog[move.tag or 0], new_buildings(catalog, last.state, state)
    has_moved_on = lapse(last.state, state) == "next week" or catalog.key(entry.tag) in built.values()
    if move.spot in built or not (has_moved_on and entry.row.find("need")):
        return None
    strict = Board(rulebook_for(catalog.assuming({LINKS: False})), last.state)
    return None if strict.is_legal(aim(strict, move)[0], strict.tile(move.spot)) else DOUBT.format(entry.label)


class LinkDoubt:
    """Once a tile that needed a link has been passed over, links no longer count in that run."""

    def __init__(self) -> None:
        self.warning: str | None = None
        self._advised: Analysis | None = None  # the last advice that had a move

    def note_advice(self, analysis: Analysis) -> None:
        self._advised = analysis if analysis.advice.move else self._advised

    def note_state(self, catalog: Catalog, state: State, is_settled: bool) -> bool:
        """Returns whether that has raised the doubt, or ended it."""
        before = self.warning
        if self._advised and self._advised.state.run != state.run:
            self._advised = self.warning = None
        if self._advised and not (self.warning or is_settled):
            found = _refusal_of_a_link(catalog, self._advised, state)
            self.warning = found if found and LINKS not in read_config().switches else None
        return self.warning != before
