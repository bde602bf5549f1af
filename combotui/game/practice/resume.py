"""A practice run that goes on from any state, such as a step of a recording."""

from itertools import starmap

from combotui.catalog.catalog import Catalog
from combotui.formats.base import InputError
from combotui.formats.ladder import ENDLESS_GROWTH, Ladder, Rung, shipped_ladder
from combotui.formats.state import OPEN_GUILDS, State
from combotui.game.draft import pool_for
from combotui.game.ladder import cleared_before
from combotui.game.practice.run import PracticeRun


def _ladder_of(state: State) -> Ladder:
    """The game's, with the targets and the weeks that the state gives."""
    ladder, goal = shipped_ladder(), state.milestone
    rungs, stage, later = [*ladder.milestones], cleared_before(goal), () if goal.last else goal.upcoming

    def rung(number: int, target: float) -> Rung:
        return Rung(name=rungs[min(number, len(rungs) - 1)].name, targets=(target,) * len(ladder.bands))

    first_round = goal.endless_target if goal.endless is None else goal.target / ENDLESS_GROWTH**goal.endless
    if goal.endless is None:
        given = [*starmap(rung, enumerate([goal.target, *(one.target for one in later or ())], stage))]
        rungs = [*(rungs + given[:1] * stage)[:stage], *given, *(rungs[stage + 1 :] if later is None else ())]
    changes = {"milestones": tuple(rungs), "endless": first_round and rung(len(rungs), first_round)}
    changes |= {"weeks": (later and later[0].weeks) or ladder.weeks, "can_finish": state.plays_on}
    return ladder.model_copy(update=changes)


def resumed(catalog: Catalog, state: State, seed: int) -> PracticeRun:
    if state.resumes == "shop":
        raise InputError("this step does not hold the shop that its pack came from; go a step back")
    seen = {catalog[card.tag].guild for cards in (state.pool, state.offers) for card in cards}
    guilds = tuple(state.guilds) or tuple(guild for guild in OPEN_GUILDS if guild in seen)
    game = PracticeRun(catalog, seed, ladder=_ladder_of(state), rank=state.rank or 0, guilds=guilds)
    start = state.changed(run=game.state.run, source="simulated", unread=(), assumed=())
    game.go_on_from(start.with_milestone(index=cleared_before(state.milestone) + 1))
    usual = pool_for(catalog, game.ladder, game.guilds, game.stage, state)
    game.dismissed = {card.tag for card in usual if state.pool} - {catalog.key(card.tag) for card in state.pool}
    return game
