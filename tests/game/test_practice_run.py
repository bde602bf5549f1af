from collections import Counter

import numpy as np
import pytest
from support import catalog, rulebook

from combotui.catalog.catalog import Catalog, shipped_rules
from combotui.formats.ladder import Rung, shipped_ladder
from combotui.formats.state import Building, Consumable, Reward, State, Ware
from combotui.game.action import Action, IllegalMove
from combotui.game.practice.resume import resumed
from combotui.game.practice.run import PracticeRun
from combotui.game.stock import Stock
from combotui.game.turns import what_happened
from combotui.lab.players import Arm, play_out
from combotui.lab.scenes import mixed_board

LADDER, GUILDS = shipped_ladder(), ("Frontier", "Civic")


def run(seed=1, target=10**6, on=None, rank=0, **changes):
    rungs = tuple(Rung(name=rung.name, targets=(target,) * 3) for rung in LADDER.milestones)
    ladder = LADDER.model_copy(update={"milestones": rungs, **changes})
    return PracticeRun(on or catalog(), seed, (16, 14), ladder, rank, guilds=GUILDS)


def finish(game):
    game.state = game.state.with_milestone(score=game.state.milestone.target)
    game.play(Action("finish"))
    return game


def begin_next(game):
    return go_to(finish(game), "choosing")


def go_to(game, phase):
    """Taking nothing that can be left."""
    while game.state.phase != phase:
        kind = "choose" if game.state.choices else "enter" if game.state.phase == "door" else "leave"
        game.play(Action(kind, index=0 if kind == "choose" else None))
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
    assert (goal.name, goal.weeks_left, goal.extra_weeks) == ("Isolated Dwelling", 8, 3)
    assert (game.state.phase, len(game.state.choices), game.state.offers) == ("guilds", 21, ())
    game.play(Action("choose", "Martial and Marine"))
    assert drawable(game).keys() == {"Barracks", "TrainingRing", "SeaweedFarm", "FishingBoat"}
    assert (game.state.phase, game.state.guilds, len(game.state.offers)) == ("choosing", ("Martial", "Marine"), 3)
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
    whole, short = (PracticeRun(catalog(), 2, (16, 14), one, guilds=GUILDS) for one in (LADDER, LADDER.first(5)))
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
    stocks = (Stock(catalog(), LADDER, game.state, np.random.default_rng(seed)) for seed in range(400))
    drawn = Counter(items[stock.contents(Ware(tag="SmallHeirloomPack"), 1)[0].tag].facts.rarity for stock in stocks)
    sold = Counter(item.facts.rarity for item in items.entries if item.is_heirloom and item.facts.status == "modelled")
    weights = {rarity: odds * sold[rarity] for rarity, odds in (("common", 0.6), ("uncommon", 0.3), ("rare", 0.1))}
    assert drawn == pytest.approx({r: 400 * weight / sum(weights.values()) for r, weight in weights.items()}, abs=25)


def test_a_consumable_sells_for_half_its_price():
    game = run()
    game.state = game.state.changed(consumables=(Consumable(tag="BsStatModMult"),))
    finish(game).play(Action("sell-consumable", index=0))
    assert (game.state.consumables, game.state.gold) == ((), LADDER.payout.gold + 8 + 2)


def test_finishing_early_pays_for_the_unused_weeks_and_leads_through_a_pack_to_the_shop():
    game = run()
    with pytest.raises(IllegalMove, match="target is not met"):
        game.play(Action("finish"))
    row = finish(game).state
    assert row.gold == LADDER.payout.gold + LADDER.weeks * LADDER.payout.gold_a_week
    assert (row.phase, len(row.packs), row.rerolls, row.milestone.index) == ("packs", 3, 4, 2)
    game.play(Action("choose", index=0))
    assert (game.state.phase, len(game.state.shop)) == ("pack", LADDER.packs[row.packs[0].tag].shows)
    game.play(Action("buy", index=0))
    door = game.state
    assert (door.phase, door.gold, len(door.heirlooms + door.consumables + door.blueprints)) == ("door", row.gold, 1)
    assert (go_to(game, "choosing").state.gold, len(game.state.offers)) == (row.gold, 3)


@pytest.mark.parametrize(("rank", "prices"), [(5, [1, 2, 3, 4, 5, 5]), (6, [2, 3, 4, 5, 5, 5])])
def test_a_counter_costs_more_with_each_purchase_for_the_whole_run(rank, prices):
    game, paid = go_to(finish(run(rank=rank)), "shop"), []
    for number in range(6):
        game = go_to(finish(go_to(game, "choosing")), "shop") if number == 2 else game
        game.state = game.state.changed(gold=9, rerolls=0)
        game.play(Action("buy", "Reroll"))
        paid.append((9 - game.state.gold, game.state.rerolls))
    assert paid == [(price, 1) for price in prices]


def test_a_refresh_costs_more_each_time_and_changes_only_the_single_cards():
    game = go_to(finish(run()), "shop")
    first = game.state
    game.play(Action("redraw"))
    game.play(Action("redraw"))
    assert (game.state.gold, game.state.redraw_price, game.state.shop[2:]) == (first.gold - 11, 7, first.shop[2:])
    assert game.state.shop[:2] != first.shop[:2]
    with pytest.raises(IllegalMove, match="it costs 7 gold"):
        game.play(Action("redraw"))


def test_a_pack_from_the_shop_gives_way_to_the_rest_of_its_stock():
    game = go_to(finish(run()), "shop")
    shelves = game.state.shop
    game.play(Action("buy", index=2))
    assert [catalog().items[ware.tag].is_heirloom for ware in game.state.shop] == [True] * 3
    game.play(Action("buy", index=1))
    assert (game.state.phase, game.state.shop, len(game.state.heirlooms)) == ("shop", shelves[:2] + shelves[3:], 1)


def test_passing_the_shop_by_pays_its_reward():
    game = go_to(finish(run()), "door")
    game.state = game.state.changed(pass_reward=Reward(kind="Removes", amount=4), removes=0, heirlooms=("CoinStack",))
    with pytest.raises(IllegalMove, match="keeps the shop closed"):
        game.play(Action("enter"))
    game.play(Action("leave"))
    assert (game.state.phase, game.state.removes, len(game.state.offers)) == ("choosing", 4, 3)


def test_four_milestones_have_a_quest_and_the_first_redraw_is_free():
    game = run()
    held = [begin_next(game).state.quest is not None for _ in range(9)]
    assert [number for number, has in enumerate(held, 2) if has] == [3, 5, 7, 8]
    game = go_to(finish(begin_next(run())), "quest")
    first = game.state
    game.play(Action("redraw"))
    assert (len(first.quests), game.state.gold, game.state.redraw_price) == (3, first.gold, 1)
    assert game.state.quests != first.quests


@pytest.mark.parametrize(("rank", "milestones"), [(2, []), (3, [4]), (10, [4, 6, 8])])
def test_hazards_come_by_rank(rank, milestones):
    game, counts = run(rank=rank), [0]
    for _ in range(8):
        buildings = begin_next(game).state.board.buildings
        counts.append(sum(catalog()[b.tag].name.startswith("Corrupted") for b in buildings))
    assert (np.flatnonzero(np.diff(counts)) + 2).tolist() == milestones


@pytest.mark.parametrize(("rank", "kinds"), [(3, 0), (5, 2), (10, 4)])
def test_drawbacks_come_by_rank(rank, kinds):
    game, seen = run(rank=rank), set()
    game.state = game.state.changed(rerolls=60)
    for _ in range(60):
        game.play(Action("reroll"))
        seen |= {offer.modifier for offer in game.state.offers}
    assert seen - {None} == {*["BsNegCooldown", "BsNegRange", "BsNegBlackPaint", "BsNegMult"][:kinds]}


def test_gold_starts_again_with_the_endless_rounds_and_is_less_from_rank_one():
    game = run(rank=1)
    game.begin_milestone(8)
    game.state = game.state.changed(gold=50)
    assert finish(game).state.gold == 0
    assert finish(go_to(game, "choosing")).state.gold == LADDER.payout.gold - 2 + LADDER.weeks


def with_a_vote(councillor, votes):
    game = run(skip_from=1)
    game.state = game.state.changed(votes={councillor: votes}, consumables=(Consumable(tag=f"Favour{councillor}"),))
    game.play(Action("use", index=0))
    return game


def test_a_perks_pack_opens_in_the_middle_of_the_week():
    offers, game = run().state.offers, with_a_vote("Fool", 1)
    wanted = {catalog().category("Entertainment"), catalog().category("Stall")}
    assert [bool(wanted & {*catalog()[ware.tag].piece.categories}) for ware in game.state.shop] == [True] * 3
    game.play(Action("buy", index=0))
    assert (game.state.phase, game.state.offers, len(game.state.blueprints)) == ("choosing", offers, 1)


def test_the_politicians_fourth_vote_changes_the_guilds():
    game = with_a_vote("Politician", 3)
    game.play(Action("choose", "Martial and Marine"))
    game.play(Action("skip"))
    assert {catalog()[offer.tag].guild for offer in game.state.offers} <= {"Martial", "Marine"}


def test_a_bribe_clears_the_milestone_and_then_costs_double():
    game = with_a_vote("Spymaster", 3)
    game.state = game.state.changed(gold=20)
    game.play(Action("bribe"))
    assert (game.finished[0].gold, game.state.phase, game.state.bribe_price) == (0, "packs", 40)


def test_perks_change_what_the_shop_has_and_asks():
    def wares(**votes):
        stock = Stock(catalog(), LADDER, run().state.changed(votes=votes), np.random.default_rng(0))
        return {catalog().items[ware.tag].name: ware.price for ware in stock.single_cards(600)}

    plain, seven = wares(), dict.fromkeys(["Admiral", "Druid", "Farmer", "Ranger", "Tycoon", "Witch", "Fool"], 1)
    assert ("BsPurplePaint" in plain, "BsPurplePaint" in wares(Wizard=4)) == (False, True)
    assert (plain["PocketWatch"], wares(Merchant=4)["PocketWatch"]) == (12, 9)
    assert {name[6:] for name in wares(**seven) if name.startswith("Favour")} == seven.keys()


def test_meeting_the_target_ends_the_milestone_only_where_finishing_is_no_choice():
    games = [run(can_finish=choice, skip_from=1) for choice in (True, False)]
    for game in games:
        game.state = game.state.with_milestone(score=10**7)
        game.play(Action("skip"))
    assert [game.state.phase for game in games] == ["choosing", "packs"]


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
    game = run(seed, shops=LADDER.shops.model_copy(update={"cards": (25,)}))
    game.state = game.state.changed(heirlooms=("Millstone", "Clover", "Hourglass"))
    go_to(finish(game), "shop")
    tags = [ware.tag for ware in game.state.shop]
    assert (
        len(set(tags)) >= 29
        and len(tags) == 30
        and not set(tags) & {catalog().items.key(held) for held in game.state.heirlooms}
    )
    assert [ware.tag for ware in game.state.shop if not ware.price] == ["SmallHeirloomPack"]


def test_the_simple_model_is_sold_blueprints_alone():
    game = finish(run(on=Catalog(shipped_rules(), "simple")))
    assert all("Blueprint" in pack.tag for pack in game.state.packs)
    assert all(ware.blueprint or "Blueprint" in ware.tag for ware in go_to(game, "shop").state.shop)


@pytest.mark.property
@pytest.mark.parametrize("arm", ["random", "greedy", "search:effort=40"])
def test_every_player_gets_through_shops_without_an_illegal_move(arm):
    player, game = Arm.parse(arm), run(3, target=10, weeks=2)
    game.state = game.state.changed(board=mixed_board(rulebook(), 3, 30, (16, 14)).board)
    log = play_out(game, player.advisor(catalog()), player.random, until=lambda game: game.stage == 4)
    assert (log.illegal, game.stage, log.actions["buy"] > 0) == (0, 4, True)


def test_two_potions_in_one_week_meet_different_dice():
    game, gifts = PracticeRun(catalog(), 0, (16, 12), guilds=("Civic", "Marine")), set()
    for _ in range(6):
        game.state = game.state.changed(consumables=(Consumable(tag="SpellCreateRandomVotes"),))
        game.play(Action("use", index=0))
        gifts.add(game.state.consumables)
    assert len(gifts) > 3


def test_a_run_that_is_resumed_in_a_shop_keeps_its_packs_on_a_refresh():
    game = PracticeRun(catalog(), 1, (20, 14))
    game.begin_milestone(2)
    wares = Ware(tag="Harpoon", price=5), Ware(tag="Reroll", price=7)
    again = resumed(catalog(), game.state.changed(phase="shop", offers=(), shop=wares, gold=20, redraw_price=6), 2)
    again.play(Action("redraw"))
    kept = [ware for ware in again.state.shop if catalog().items[ware.tag].facts.group in ("pack", "counter")]
    assert ([(ware.tag, ware.price) for ware in kept], again.state.redraw_price > 6) == ([("Reroll", 7)], True)
