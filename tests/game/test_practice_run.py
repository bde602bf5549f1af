from collections import Counter

import numpy as np
import pytest
from support import catalog, rulebook

from combotui.catalog.catalog import Catalog, shipped_rules
from combotui.formats.ladder import Rung, shipped_ladder
from combotui.formats.state import Building, Consumable, State, Ware
from combotui.game.action import Action, IllegalMove
from combotui.game.practice.run import PracticeRun
from combotui.game.turns import what_happened
from combotui.lab.players import Arm, play_out
from combotui.lab.scenes import mixed_board
from combotui.planner.items.shop import Shop

LADDER = shipped_ladder()


def run(seed=1, target=10**6, on=None, **changes):
    rungs = tuple(Rung(name=rung.name, targets=(target,) * 3) for rung in LADDER.milestones)
    return PracticeRun(on or catalog(), seed, (16, 14), LADDER.model_copy(update={"milestones": rungs, **changes}))


def finish(game):
    game.state = game.state.with_milestone(score=game.state.milestone.target)
    game.play(Action("finish"))
    return game


def begin_next(game):
    finish(game).play(Action("leave"))
    game.play(Action("leave"))
    return game


def drawable(game):
    return {catalog()[card.tag].name: card.weight for card in game.state.pool}


def of_guilds(*guilds, stage=0):
    game = run()
    game.guilds = guilds
    game.begin_milestone(stage)
    return game


def test_it_has_the_real_runs_shape():
    game = PracticeRun(catalog(), 1, (16, 14))
    goal = game.state.milestone
    assert (len(game.guilds), goal.name, goal.weeks_left, goal.extra_weeks) == (2, "Isolated Dwelling", 8, 3)
    assert State.model_validate_json(game.state.to_json()) == game.state


@pytest.mark.parametrize(
    ("ranks", "targets"),
    [
        ((0, 1), [500, 900, 1400, 2000, 3000, 4500, 6500, 10000, 13000, 18000]),
        ((2, 6), [500, 1100, 1600, 2400, 3800, 5500, 9000, 15000, 25000, 35000]),
        ((7, 10), [500, 1200, 1800, 3000, 4500, 6500, 12000, 25000, 40000, 60000]),
    ],
)
def test_each_band_of_ranks_has_its_published_targets(ranks, targets):
    for rank in ranks:
        goal = PracticeRun(catalog(), 1, (16, 14), rank=rank).state.milestone
        assert [goal.target, *(later.target for later in goal.upcoming), goal.endless_target] == targets


def test_starters_come_first_then_secondaries_and_then_the_rest():
    first, second, third = (drawable(of_guilds("Frontier", "Civic", stage=stage)) for stage in range(3))
    assert first.keys() == {"HuntingLodge", "Herbalist", "HousePlot", "Fountain"}
    assert second.keys() - first.keys() == {"HerbGarden", "Forester", "Campfire", "Kitchen"}
    assert {catalog()[name].guild for name in third} == {"Frontier", "Civic", "Neutral"}
    assert [first["HousePlot"], third["HousePlot"], third["Obelisk"], third["Plaza"]] == [0.7, 0.658, 0.264, 0.013]
    assert not third.keys() & {"HouseHut", "CampfireDepleted", "Trees"}


@pytest.mark.parametrize(("card", "anchor"), [("Irrigation", "Reservoir"), ("Quay", "Port"), ("Quay", "Crane")])
def test_a_card_waits_for_its_anchor(card, anchor):
    game = of_guilds("Agricultural", "Marine", stage=2)
    assert card not in drawable(game)
    board = game.state.board
    built = (*board.buildings, Building(tag=anchor, x=0, y=0))
    game.state = game.state.changed(board=board.model_copy(update={"buildings": built}))
    game.play(Action("skip"))
    assert card in drawable(game)


def test_endless_rounds_follow_the_win_and_losing_one_leaves_it_won():
    game = PracticeRun(catalog(), 1, (16, 14), rank=10)
    game.begin_milestone(8)
    assert game.state.milestone.last
    rounds = [begin_next(game).state.milestone for _ in range(2)]
    assert [(goal.name, goal.endless, goal.target, goal.last) for goal in rounds] == [
        ("Metropolis 1", 0, 60_000, False),
        ("Metropolis 2", 1, 120_000, False),
    ]
    while not game.result:
        game.play(Action("skip"))
    assert (game.result, game.state.milestone.is_met) == ("won", False)


def test_a_short_run_is_the_start_of_the_whole_one():
    whole, short = PracticeRun(catalog(), 2, (16, 14)), PracticeRun(catalog(), 2, (16, 14), LADDER.first(5))
    for _ in range(4):
        assert begin_next(whole).state.offers == begin_next(short).state.offers
    assert (finish(whole).result, finish(short).result) == (None, "won")
    with pytest.raises(IllegalMove, match="over"):
        short.play(Action("skip"))


def test_a_reroll_does_not_shift_later_cards():
    rerolled, kept = of_guilds("Frontier", "Civic", stage=2), of_guilds("Frontier", "Civic", stage=2)
    rerolled.play(Action("reroll"))
    assert rerolled.state.offers != kept.state.offers
    for game in rerolled, kept:
        game.play(Action("skip"))
    assert rerolled.state.offers == kept.state.offers


def test_heirlooms_are_stocked_at_the_games_odds():
    game, items = run(), catalog().items
    shelf = LADDER.model_copy(update={"shelves": LADDER.shelves[:1], "shop_size": 1, "counters": {}})
    stockists = (Shop(catalog(), shelf, game.state, np.random.default_rng(seed)) for seed in range(400))
    drawn = Counter(items[stockist.shop()[0].tag].facts.rarity for stockist in stockists)
    sold = Counter(item.facts.rarity for item in items.entries if item.is_heirloom and item.facts.status == "modelled")
    weights = {rarity: odds * sold[rarity] for rarity, odds in (("common", 0.6), ("uncommon", 0.3), ("rare", 0.1))}
    assert drawn == pytest.approx({r: 400 * weight / sum(weights.values()) for r, weight in weights.items()}, abs=25)


def test_a_consumable_sells_for_half_its_price():
    game = run()
    game.state = game.state.changed(consumables=(Consumable(tag="BsStatModMult"),))
    finish(game).play(Action("sell-consumable", index=0))
    assert (game.state.consumables, game.state.gold) == ((), LADDER.payout.gold + 8 + 2)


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
    with pytest.raises(IllegalMove, match="not unlocked yet"):
        game.play(Action("skip"))
    gold = begin_next(begin_next(game)).state.gold
    game.play(Action("skip"))
    assert game.state.gold == gold + LADDER.skip_gold


def test_a_missed_target_draws_on_the_extra_weeks_and_then_loses():
    game, seen = run(skip_from=1), []
    while not game.result:
        seen.append((game.state.milestone.weeks_left, game.state.milestone.extra_weeks, game.state.offers))
        game.play(Action("skip"))
    assert [week[:2] for week in seen[-4:]] == [(1, 3), (0, 2), (0, 1), (0, 0)]
    assert game.result == "lost" and len({week[2] for week in seen[-3:]}) > 1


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
    assert len(set(tags)) == 28 and not set(tags) & {catalog().items.key(held) for held in game.state.heirlooms}
    assert all(isinstance(ware, Ware) and ware.price for ware in game.state.shop)


def test_the_simple_model_is_sold_blueprints_alone():
    game = finish(run(on=Catalog(shipped_rules(), "simple")))
    game.play(Action("leave"))
    assert all(ware.blueprint for ware in game.state.shop)


@pytest.mark.property
@pytest.mark.parametrize("arm", ["random", "greedy", "search:effort=40"])
def test_every_player_gets_through_shops_without_an_illegal_move(arm):
    player, game = Arm.parse(arm), run(3, target=10, weeks=2)
    game.state = game.state.changed(board=mixed_board(rulebook(), 3, 30, (16, 14)).board)
    log = play_out(game, player.advisor(catalog()), player.random, until=lambda game: game.stage == 4)
    assert (log.illegal, game.stage, log.actions["buy"] > 0) == (0, 4, True)
