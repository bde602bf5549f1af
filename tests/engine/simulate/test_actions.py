import numpy as np
import pytest
from consistency import assert_consistent, position
from support import LODGE, board, catalog, rulebook, state, tag

from combotui.engine.simulate.actions import play_actions
from combotui.engine.world import layout as L
from combotui.formats.actions import CODES
from combotui.formats.state import State
from combotui.game import moves
from combotui.game.action import Action, IllegalMove
from combotui.game.board import Board
from combotui.jit.calling import KernelError
from combotui.lab.scenes import mixed_board

EVERYTHING = [entry.tag for entry in catalog().entries if entry.name != "CorruptedObelisk"]
# These widen the bounds on ranges and on links.
FAR_REACHING = [tag(name) for name in ("Rail", "MagicPortal", "TownBell", "Lighthouse", "Wall")]


def crowded(seed, model="full"):
    start = mixed_board(rulebook(), seed, 50, (16, 14), EVERYTHING)
    return Board(rulebook(model), start.changed(enchant=1.5, removes=3))


def act_at_random(on, random, kind):
    card = on.card(int(random.choice(EVERYTHING if random.random() < 0.6 else FAR_REACHING)))
    legal = [tile for tile in on.all_tiles.tolist() if on.is_legal(card, tile)]
    if kind == "remove":
        on.act(kind, int(random.choice(on.occupied())))
    elif legal:
        on.act(kind, int(random.choice(legal)), card, 0)


@pytest.mark.property
@pytest.mark.parametrize("seed", range(12))
def test_pop_restores_everything_after_any_actions(seed):
    on, random = crowded(seed, "full" if seed % 4 else "simple"), np.random.default_rng(seed)
    before = position(on)
    for kind in CODES:
        with on.trial():
            act_at_random(on, random, kind)
            between = position(on)
            with on.trial():
                for later in random.choice(list(CODES), 10):
                    act_at_random(on, random, later)
                assert position(on) != between
                assert_consistent(on)
            assert position(on) == between
        assert position(on) == before


def test_the_consistency_check_sees_a_stale_sum():
    on = board(LODGE)
    on.tiles["raw"][on.tile((5, 5))] += 1
    with pytest.raises(AssertionError, match="raw"):
        assert_consistent(on)


@pytest.mark.property
@pytest.mark.parametrize("seed", range(12))
def test_a_week_pays_the_same_after_a_trip_through_a_file(seed):
    on, random = crowded(seed), np.random.default_rng(seed)
    for _ in range(12):
        act_at_random(on, random, "free")
    reloaded = Board(rulebook(), State.model_validate_json(on.to_state().to_json()))
    for each in on, reloaded:
        each.seed(seed)
    assert reloaded.end_week() == on.end_week()


def test_a_building_from_a_blueprint_still_goes_after_the_older_ones():
    # The older Forester plants first, although the Lodge has the earlier priority.
    on = board([("Forester", 6, 5, {"countdown": 1, "range": 1}), ("Lamppost", 4, 4), ("Lamppost", 4, 6)], weeks=1)
    on.play(on.card("HuntingLodge"), on.tile((5, 5)))
    assert Board(rulebook(), on.to_state()).end_week() == 45


def test_an_action_of_several_tiles_is_its_copies_in_turn():
    start = state(LODGE, [{"tag": "Trees", "copies": 3, "modifier": "BsNegMult"}])
    spots = (6, 6), (6, 5), (6, 4)
    stepwise = start
    for count, spot in enumerate(spots, 1):
        stepwise = moves.apply(Board(rulebook(), stepwise), Action("place", "Trees", (spot,))).state
        at_once = moves.apply(Board(rulebook(), start), Action("place", "Trees", spots[:count])).state
        assert (at_once.changed(board=None), at_once.board.standing()) == (
            stepwise.changed(board=None),
            stepwise.board.standing(),
        )
    assert (stepwise.placing, stepwise.milestone.weeks_left, stepwise.milestone.score) == (None, 7, 5 * 45)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (Action("reroll"), "no reroll"),
        (Action("unknown"), "not an action"),
        (Action("place", "Barn"), "no tile"),
        (Action("place", "Barn", ((0, 0), (9, 9))), "places 1"),
    ],
)
def test_refusals(action, message):
    with pytest.raises(IllegalMove, match=message):
        moves.apply(board(offers=["Barn"]), action)


def test_a_kind_of_action_with_no_branch_fails():
    actions = np.zeros(1, L.STEP)
    actions["kind"] = len(CODES)
    with pytest.raises(KernelError, match="no branch"):
        play_actions(board().world, actions, np.empty(1))
