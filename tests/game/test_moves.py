"""One run and one action: what is legal, and where each action leaves the run."""

from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from support import LODGE, after, board, catalog, rulebook, state

from combotui.formats.actions import ACTIONS, Phase
from combotui.formats.ladder import shipped_ladder
from combotui.game import moves
from combotui.game.action import Action, IllegalMove
from combotui.game.board import Board
from combotui.game.practice.run import PracticeRun
from combotui.planner.advisor import Advisor
from combotui.planner.strategy import Strategy


def with_tiles(on, action, random):
    """None for a consumable that has no building to go on."""
    if not action.traits.on_tiles or (action.kind == "use" and not catalog().items[action.tag].is_aimed):
        return action
    first = (on.spot(random.choice(on.occupied())),) * (action.kind == "use" and catalog().items[action.tag].is_paired)
    card = moves.aim(on, replace(action, tiles=(*first, (0, 0))))[0]
    tiles = on.legal_tiles(card)
    return replace(action, tiles=(*first, on.spot(random.choice(tiles)))) if len(tiles) else None


@pytest.mark.property
def test_a_run_takes_every_legal_action_and_no_other():
    played, phases = set(), set()
    for seed in range(4):
        ladder = shipped_ladder().first(4)
        game, random = PracticeRun(catalog(), seed, (14, 12), ladder), np.random.default_rng(seed)
        while not game.result:
            game.state = game.state.with_milestone(target=0).changed(gold=20, bribe_price=15)
            on = Board(rulebook(), game.state)
            phases.add(game.state.phase)
            legal = moves.legal_actions(on)
            for kind in ACTIONS.keys() - {action.kind for action in legal}:
                with pytest.raises(IllegalMove):
                    moves.check_in_a_run(on, other := Action(kind, index=0, tiles=((7, 6),)))
                    moves.apply(on, other)
            # A rare kind is as likely as a common one, and leaving or finishing less so.
            kinds = sorted({action.kind for action in legal})
            odds = np.array([0.2 if kind in ("leave", "finish", "bribe") else 1 for kind in kinds])
            kind = random.choice(kinds, p=odds / odds.sum())
            of_kind = [action for action in legal if action.kind == kind]
            if action := with_tiles(on, of_kind[random.integers(len(of_kind))], random):
                game.play(action)
                played.add(action.kind)
                phases.add(game.state.phase)
    assert played == {kind for kind, traits in ACTIONS.items() if traits.by == "player"}
    assert phases == {*get_args(Phase)} - {"busy"}


def test_a_what_if_goes_into_an_extra_week_and_then_ends_the_milestone():
    last = state(LODGE, ["Barn"], weeks=1).with_milestone(extra_weeks=1)
    extra = after(last, "skip")
    assert (extra.in_extra_week, extra.milestone.extra_weeks, extra.offers) == (True, 0, last.offers)
    ended = after(extra, "skip")
    assert (ended.phase, ended.offers, ended.milestone.weeks_left) == ("menu", (), 0)


@pytest.mark.parametrize(("offers", "phase"), [((), "door"), (["Barn"], "choosing")])
def test_a_pack_closes_with_its_pick(offers, phase):
    picked = after(state(offers=offers, phase="pack", shop=[{"tag": "Plow"}, {"tag": "Mace"}]), "buy", "Plow")
    assert (picked.phase, picked.shop, len(picked.heirlooms)) == (phase, (), 1)


def test_the_door_opens_on_its_stock():
    door = state(phase="door", shop=[{"tag": "Plow", "price": 3}])
    assert (after(door, "enter").phase, after(door, "enter").shop) == ("shop", door.shop)
    assert (after(door, "leave").phase, after(door, "leave").shop) == ("choosing", ())


def test_the_last_weeks_mult_does_not_outlast_its_milestone():
    lodge = [("HuntingLodge", 5, 5, {"multiplier": 4})]
    on = board(lodge, weeks=1, target=0, heirlooms=["Sundial"])
    own = on.tiles["own_mult"][on.tile((5, 5))]
    on.act("week-end")
    on.act("next-milestone")
    assert 0 < own < 3
    assert on.to_state().board.buildings[0].multiplier == pytest.approx(1 + own)


@pytest.mark.parametrize(
    ("switch", "pays"), [({}, 270), ({"surplus_carries_over": True}, 770), ({"counters_carry_over": False}, 180)]
)
def test_the_search_carries_over_what_the_switches_say(switch, pays):
    """The Lodge pays 90 every three weeks, next in the second week of the coming milestone."""
    position = state([("HuntingLodge", 5, 5, {"countdown": 3}), *LODGE[1:]], ["Rocks"], 1, score=600, target=100)
    position = position.model_validate(
        position.with_milestone(upcoming=[{"target": 800, "weeks": 8}]).model_dump(warnings=False)
    )
    advice = Advisor(catalog().assuming(switch), Strategy(effort=20)).advise(position).advice
    assert advice.forecast.pace.expected == pytest.approx(pays / 8, abs=0.01)
