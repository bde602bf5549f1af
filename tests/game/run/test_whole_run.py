import pytest
from support import catalog, rulebook

from combotui.formats._ladder import Rung, shipped_ladder
from combotui.formats.state import State, Ware
from combotui.game._action import Action, IllegalMove
from combotui.game._run.whole_run import WholeRun
from combotui.game.catalog import Catalog, sample_rules
from combotui.lab.players import Arm, play_out
from combotui.lab.scenes import mixed_board
from combotui.planner.turns import what_happened

LADDER = shipped_ladder()


def run(seed=1, target=10**6, on=None, **changes):
    rungs = tuple(Rung(name=rung.name, target=target) for rung in LADDER.milestones)
    return WholeRun(on or catalog(), seed, (16, 14), LADDER.model_copy(update={"milestones": rungs, **changes}))


def finish(game):
    game.state = game.state.with_milestone(score=game.state.milestone.target)
    game.play(Action("finish"))
    return game


def test_it_has_the_real_runs_shape():
    game = WholeRun(catalog(), 1, (16, 14))
    goal = game.state.milestone
    assert (len(game.guilds), len(goal.upcoming), goal.name, goal.extra_weeks) == (2, 8, "Dwelling", 2)
    assert {catalog()[card.tag].guild for card in game.state.pool} == {*game.guilds, "Neutral"}
    assert State.model_validate_json(game.state.to_json()) == game.state


def test_finishing_early_pays_for_the_unused_weeks_and_opens_a_pack_and_then_a_shop():
    game = run()
    with pytest.raises(IllegalMove, match="target is not met"):
        game.play(Action("finish"))
    pack = finish(game).state
    assert pack.gold == LADDER.payout.gold + LADDER.weeks * LADDER.payout.gold_a_week
    assert (pack.phase, len(pack.shop), pack.rerolls, pack.milestone.index) == ("pack", 3, 4, 2)
    game.play(Action("buy", index=0))
    shop = game.state
    assert (shop.phase, shop.gold, len(shop.heirlooms + shop.consumables + shop.blueprints)) == ("shop", pack.gold, 1)
    game.play(Action("buy", "Reroll"))
    game.play(Action("leave"))
    assert (game.state.phase, len(game.state.offers), game.state.rerolls) == ("choosing", 3, 5)
    assert game.state.gold == pack.gold - LADDER.counters["Reroll"]


def test_meeting_the_target_ends_the_milestone_only_where_finishing_is_no_choice():
    games = [run(can_finish=choice, skip_from=1) for choice in (True, False)]
    for game in games:
        game.state = game.state.with_milestone(score=10**7)
        game.play(Action("skip"))
    assert [game.state.phase for game in games] == ["choosing", "pack"]


def test_skipping_opens_later_and_pays_gold():
    game = run()
    with pytest.raises(IllegalMove, match="opens at Hamlet"):
        game.play(Action("skip"))
    for move in "leave", "leave":
        (game if game.stage else finish(game)).play(Action(move))
    gold = game.state.gold
    game.play(Action("skip"))
    assert game.state.gold == gold + LADDER.skip_gold


def test_a_missed_target_draws_on_the_extra_weeks_and_then_loses():
    game, seen = run(skip_from=1), []
    while not game.result:
        seen.append((game.state.milestone.weeks_left, game.state.milestone.extra_weeks, game.state.offers))
        game.play(Action("skip"))
    assert [week[:2] for week in seen[-3:]] == [(1, 2), (0, 1), (0, 0)]
    assert (game.result, len({week[2] for week in seen[-3:]})) == ("lost", 3)


def test_a_dismissed_card_never_comes_back_and_both_moves_are_worked_out():
    game = run()
    before, tag = game.state, game.state.offers[0].tag
    game.play(Action("dismiss", tag))
    assert what_happened(catalog(), before, game.state).actions == (Action("dismiss", tag),)
    met = game.state.with_milestone(score=10**7)
    assert tag not in [card.tag for card in finish(game).state.pool]
    assert what_happened(catalog(), met, game.finished[0]).actions == (Action("finish"),)


@pytest.mark.parametrize("seed", range(8))
def test_a_shop_never_offers_a_ware_twice_or_an_heirloom_that_is_held(seed):
    game = run(seed, shop_size=25)
    game.state = game.state.changed(heirlooms=("Millstone", "Clover", "Hourglass"))
    finish(game).play(Action("leave"))
    tags = [ware.tag for ware in game.state.shop]
    assert len(set(tags)) == 28 and not set(tags) & {catalog()._items.key(held) for held in game.state.heirlooms}
    assert all(isinstance(ware, Ware) and ware.price for ware in game.state.shop)


def test_the_simple_model_is_sold_blueprints_alone():
    game = finish(run(on=Catalog(sample_rules(), "simple")))
    game.play(Action("leave"))
    assert all(ware.blueprint for ware in game.state.shop)


@pytest.mark.property
@pytest.mark.parametrize("arm", ["random", "greedy", "search:effort=40"])
def test_every_player_gets_through_shops_without_an_illegal_move(arm):
    player, game = Arm.parse(arm), run(3, target=10, weeks=2)
    game.state = game.state.changed(board=mixed_board(rulebook(), 3, 30, (16, 14)).board)
    log = play_out(game, player.advisor(catalog()), player.random, until=lambda game: game.stage == 4)
    assert (log.illegal, game.stage, log.actions["buy"] > 0) == (0, 4, True)
