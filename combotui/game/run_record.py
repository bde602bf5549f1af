"""From a state to the kernels' record of the run, and back."""

from typing import get_args

from combotui.catalog.catalog import Catalog
from combotui.engine.world.layout import NONE, Fields
from combotui.formats.actions import Phase
from combotui.formats.ladder import shipped_ladder
from combotui.formats.state import MAX_RANK, Blueprint, Milestone, Placing, State
from combotui.game.ladder import Later, later_milestones, payout_of

PHASES = get_args(Phase)


def load_run(run: Fields, catalog: Catalog, state: State) -> None:
    goal, ladder = state.milestone, shipped_ladder()
    run["weeks"], run["needed"] = goal.weeks_left + state.in_extra_week, goal.target - goal.score
    run["phase"], run["between"], run["plays_on"] = (
        PHASES.index(state.phase),
        state.opens_milestone,
        state.can_finish is not False,
    )
    run["resumes"], run["dearest"] = PHASES.index(state.next_phase), ladder.shops.counters.dearest
    run["guilds_due"] = state.guilds_due
    run["redraw_price"], run["bribe_price"] = state.redraw_price or 0, state.bribe_price or 0
    run["gold_restarts"] = goal.last and goal.endless_target is not None
    lowest_rank = ladder.ranks.hazards.get((goal.index or 0) + 1, MAX_RANK + 1)
    run["hazard_due"] = catalog.model == "full" and (state.rank or 0) >= lowest_rank
    run["overtime"], run["extra_weeks"] = state.in_extra_week, goal.extra_weeks or 0
    run["next_target"], run["next_weeks"] = next(iter(later_milestones(goal, 1)), Later(0, 1))
    for name, amount in payout_of(state) or ():
        run["payout"][name] = amount
    run["enchant"] = 1 if catalog.model == "simple" else state.enchant
    run["rerolls"], run["removes"], run["gold"] = state.rerolls, state.removes, state.gold
    run["skip_gold"] = state.skip_gold
    run["uses"][: len(state.blueprints)] = [held.left for held in state.blueprints]
    run["blueprint_count"] = len(state.blueprints)
    run["blueprint_kinds"][: len(state.blueprints)] = [catalog[held.tag].index for held in state.blueprints]
    run["charged"][: len(state.blueprints)] = [held.charges is not None for held in state.blueprints]
    run["dismisses"], run["rare_draw"], run["anywhere"] = state.dismisses, state.rare_draw, state.place_anywhere
    run["slot"] = run["offered"] = NONE
    run["offered"][: len(state.offers)] = [catalog.placed_as(catalog[offer.tag]).index for offer in state.offers]
    if state.placing:
        run["copies_left"], run["from_blueprint"] = state.placing.remaining, state.placing.blueprint


def _placing(loaded: State, run: Fields, catalog: Catalog) -> Placing | None:
    left, slot, from_blueprint = int(run["copies_left"]), int(run["slot"]), bool(run["from_blueprint"])
    if left == 0:
        return None
    card = loaded.placing if slot == NONE else (loaded.blueprints if from_blueprint else loaded.offers)[slot]
    if card is None or (card is loaded.placing and left == card.remaining):
        return loaded.placing
    modifier = getattr(card, "modifier", None) if catalog.assumptions.drawback_on_every_copy else None
    return Placing(tag=catalog.key(card.tag), remaining=left, modifier=modifier, blueprint=from_blueprint)


def _milestone(loaded: Milestone, run: Fields) -> Milestone:
    """Of a later one, only what the engine knows. Whoever has the ladder gives it its name and its place."""
    score, target = (0, float(run["needed"])) if run["stage"] else (loaded.score, loaded.target)
    changes = {
        "score": round(score + float(run["scored"]), 2) if run["scored"] else score,
        "target": target,
        "weeks_left": 0 if run["overtime"] else int(run["weeks"]),
        "extra_weeks": loaded.extra_weeks and int(run["extra_weeks"]),
    }
    return loaded.model_copy(update=changes)


def with_run(loaded: State, run: Fields, catalog: Catalog) -> State:
    """The state that the record was loaded from, with the run as it is now."""
    blueprints, uses = loaded.blueprints, run["uses"][: len(loaded.blueprints)].tolist()
    if uses != [held.left for held in blueprints]:
        blueprints = tuple(
            held.model_copy(update={"uses" if held.charges is None else "charges": n})
            for held, n in zip(blueprints, uses, strict=True)
            if n
        )
    for slot in range(len(loaded.blueprints), run["blueprint_count"]):
        kind, charges = run["blueprint_kinds"][slot], min(10**9, int(run["uses"][slot]))
        tag = catalog.entries[kind].tag if kind < len(catalog.entries) else 0
        blueprints += (Blueprint(tag=tag, charges=charges),) * (charges > 0)
    phase, resumes = PHASES[run["phase"]], PHASES[run["resumes"]]
    stays = phase == loaded.phase and not run["pack"]["kind"]
    here = resumes if phase in ("pack", "guilds") else phase
    return loaded.changed(
        phase=phase,
        resumes=loaded.resumes if stays else resumes if phase in ("pack", "guilds") else None,
        guilds_due=bool(run["guilds_due"]),
        quests=loaded.quests if here == "quest" else (),
        packs=loaded.packs if here == "packs" else (),
        pass_reward=loaded.pass_reward if here == "door" else None,
        redraw_price=float(run["redraw_price"])
        if loaded.redraw_price is not None and here in ("shop", "quest")
        else None,
        bribe_price=loaded.bribe_price and float(run["bribe_price"]),
        offers=() if phase == "menu" != loaded.phase else loaded.offers,
        milestone=_milestone(loaded.milestone, run),
        rerolls=int(run["rerolls"]),
        removes=int(run["removes"]),
        gold=float(run["gold"]),
        enchant=loaded.enchant if catalog.model == "simple" else round(float(run["enchant"]), 6),
        dismisses=int(run["dismisses"]),
        rare_draw=bool(run["rare_draw"]),
        place_anywhere=bool(run["anywhere"]),
        blueprints=blueprints,
        placing=_placing(loaded, run, catalog),
    )
