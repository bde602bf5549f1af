"""Advice on guilds, quests, votes, sealed packs and the shop's door."""

from dataclasses import replace
from typing import get_args

import pytest
from support import GRASS, LODGE, OCEAN, advise, after, catalog, state

from combotui.formats.actions import Phase
from combotui.formats.advice import Option
from combotui.formats.state import Payout
from combotui.game.action import Action, advised_action
from combotui.game.practice.run import PracticeRun
from combotui.planner.advisor import Advisor
from combotui.planner.analysis import Valued
from combotui.planner.choices import at_the_door
from combotui.planner.draws import History
from combotui.planner.position import Position
from combotui.planner.search.candidate import Candidate
from combotui.planner.search.question import Question
from combotui.planner.strategy import Strategy

FOREST = [("Trees", x, y) for x in range(0, 12, 2) for y in range(0, 12, 3)]
POOL = [{"tag": tag} for tag in ("HuntingLodge", "Herbalist", "Kitchen", "Forester")]
LATER = [{"target": 400 * 2**n, "weeks": 8} for n in range(5)]


def position(buildings=(*FOREST, LODGE[0]), offers=(), target=150, **fields):
    fields = {"canFinish": True} | fields
    start = state(buildings, offers, target=target, votes=fields.pop("votes", {}), pool=POOL, **fields)
    data = start.model_dump() | {"milestone": start.milestone.model_dump() | {"upcoming": LATER, "payout": {"gold": 5}}}
    return type(start).model_validate(data)


def searched(start):
    return advise(start, "search", effort=300)


def quest(kind, amount, reward="Gold", size=20, **fields):
    return {"kind": kind, "amount": amount, "reward": {"kind": reward, "amount": size}, **fields}


@pytest.mark.parametrize("planner", ["greedy", "search"])
@pytest.mark.parametrize(("scenery", "ground", "guild"), [("Fish", OCEAN, "Marine"), ("Trees", GRASS, "Frontier")])
def test_the_guilds_follow_the_island(planner, scenery, ground, guild):
    island = position([(scenery, x, y) for _, x, y in FOREST], phase="guilds", ground=ground, target=500)
    advice = advise(island, planner, effort=300)
    assert (len(advice.choices), guild in advice.move.guilds) == (21, True)
    assert advice.choices[advice.move.index].guilds == advice.move.guilds
    assert f"from {'Fish' if scenery == 'Fish' else 'Forest'} (24 on the island)" in advice.move.reason


def test_the_quest_that_can_be_met_is_chosen():
    advice = searched(position(phase="quest", quests=[quest("UseSpells", 9, size=99), quest("CreateBuildings", 2)]))
    assert (advice.move.index, [one.chance for one in advice.choices]) == (1, [0, 1])
    assert advice.choices[0].worth is None and advice.choices[1].worth > 0


def test_hopeless_quests_are_redrawn_only_at_a_known_price():
    hopeless = position(phase="quest", quests=[quest("UseSpells", 9)] * 3, removes=3, dismisses=3)
    assert [searched(hopeless.changed(redraw_price=price)).move.action for price in (0, None)] == ["redraw", "choose"]


@pytest.mark.parametrize("planner", ["greedy", "search"])
def test_a_quest_of_unknown_size_is_advised_and_marked(planner):
    advice = advise(position(phase="quest", quests=[{"kind": "Odd"}, {"kind": "CreateBuildings"}]), planner, effort=99)
    assert [one.notes[:1] for one in advice.choices] == [("it is not modelled",), ("its amount is assumed",)]
    assert advice.move.action == "choose"


@pytest.mark.parametrize(("size", "spends"), [(6, True), (0, False)])
def test_a_remove_is_spent_to_win_more(size, spends):
    held = quest("RemoveBuildings", 2, "Removes", size, progress=1)
    advice = searched(position(offers=["Kitchen"], weeks=1, score=200, removes=1, quest=held))
    assert (bool(advice.first_removal), advice.quest.chance) == (spends, spends)


def test_it_does_not_finish_one_building_short():
    def move(held):
        start = position(FOREST, ["Well"], weeks=1, score=200, quest=held)
        return searched(start.with_milestone(payout=Payout(gold=5, gold_a_week=3))).move.action

    assert [move(None), move(quest("CreateBuildings", 5, progress=4))] == ["finish", "place"]


def test_a_vote_that_adds_no_mult_is_worth_half_of_what_it_leads_to():
    buildings = [("Barn", 5, 5), ("SheepFarm", 4, 5)]
    advice = advise(position(buildings, ["Well"], votes={"Fool": 1}, consumables=["FavourFool"]))
    (vote,) = advice.consumables
    assert (vote.value, advice.move.action) == (0, "use") and vote.leads_to > 0 and vote.worth > 0
    assert vote.notes[0] == "vote 2: opens a pack, for a blueprint: Entertainment or Stall"


@pytest.mark.parametrize("planner", ["greedy", "search"])
def test_a_sealed_pack_is_worth_its_best_pick(planner):
    packs = [{"tag": "Mystery"}, *({"tag": "SmallBlueprintPackWild", "amount": shown} for shown in (1, 7))]
    advice = advise(position(phase="packs", packs=packs), planner, effort=2000)
    assert (advice.move.index, advice.choices[0].value) == (2, None)
    assert advice.choices[2].value > advice.choices[1].value >= 0


@pytest.mark.parametrize(("gold", "reward", "action"), [(40, 1, "enter"), (0, 3, "leave")])
def test_the_door_weighs_the_stock_against_passing_by(gold, reward, action):
    door = position(phase="door", index=4, gold=gold, passReward={"kind": "Gold", "amount": reward})
    advice = searched(door)
    assert advice.move.action == action and f"{reward} gold" in advice.move.reason


@pytest.mark.parametrize("wares", [[], [{"tag": "Pontoon", "price": 4}]])
def test_a_poor_shop_is_refreshed_only_with_gold_to_spare(wares):
    shop = position(phase="shop", index=4, shop=wares, redrawPrice=1)
    assert [searched(shop.changed(gold=gold)).move.action for gold in (2, 90)] == ["leave", "redraw"]


def test_a_milestone_that_is_out_of_reach_is_bought():
    lost = position(offers=["Kitchen"], weeks=1, target=10**4, gold=30, bribePrice=20)
    assert searched(lost).move.action == "bribe"


def test_unseen_things_give_the_same_advice_on_any_number_of_threads():
    row = position(phase="packs", rank=10, packs=[{"tag": "SmallHeirloomPack"}, {"tag": "LargeFavourPack"}])
    assert advise(row, "search", effort=200, threads=1) == advise(row, "search", effort=200, threads=3)


@pytest.mark.parametrize("resumes", get_args(Phase))
def test_a_pack_is_advised_whatever_follows_it(resumes):
    assert searched(position(phase="pack", resumes=resumes, shop=[{"tag": "Millstone"}])).move.action == "buy"


def test_the_simple_model_takes_nothing_from_a_pack():
    pack = position(phase="pack", shop=[{"tag": "Barn", "blueprint": True}])
    assert advise(pack, "search", "simple").move.action == "leave"


def test_guilds_may_be_typed_in_any_case():
    typed, clean = (position(phase="guilds", guildChoices=n) for n in (["marine", "CIVIC "], ["Marine", "Civic"]))
    assert advise(typed) == advise(clean)


def test_the_forecast_holds_once_the_guilds_are_chosen():
    game = PracticeRun(catalog(), 3, (24, 16))
    choosing = searched(game.state)
    game.play(advised_action(choosing))
    assert searched(game.state).forecast.reach.mean == pytest.approx(choosing.forecast.reach.mean, abs=0.3)


def test_gold_for_the_shop_ahead_counts_towards_the_milestone():
    packs = position(phase="packs", packs=[{"tag": "BlueprintPack"}])
    poor, rich = (searched(packs.changed(gold=gold)).forecast for gold in (0, 30))
    assert poor.low < rich.low and 1.05 < rich.high / poor.high < 1.3


def test_a_quest_that_can_be_met_goes_before_a_hopeless_one_whatever_it_costs():
    quests = [quest("UseSpells", 9), quest("RemoveBuildings", 3, size=0)]
    advice = searched(position(phase="quest", quests=quests, removes=3))
    assert (advice.move.index, [one.chance for one in advice.choices]) == (1, [0, 1])


def test_a_sealed_pack_is_judged_by_the_same_sample_all_through_a_visit_and_by_another_at_the_next():
    def sample(target=150, **fields):
        packs = [{"tag": "LargeSpellPack", "price": 8}, {"tag": "SmallHeirloomPack", "price": 3}]
        start = position(target=target, phase="shop", shop=packs, **fields)
        return [ware.tag for ware in Position(catalog(), Strategy(), start, History()).unseen.board.state.shop[-8:]]

    assert sample(gold=5) == sample(gold=9) != sample(target=160, gold=5)


def test_the_last_milestone_is_no_less_likely_to_be_cleared_for_being_the_last():
    start = position(offers=["Trees"], target=3000)
    start = start.with_milestone(target=1.02 * searched(start).forecast.median)
    chances = [searched(one).forecast.chance for one in (start, start.with_milestone(last=True, upcoming=()))]
    assert 0.2 < chances[0] < chances[1] + 0.1


def test_reach_does_not_fall_when_a_move_that_was_foreseen_is_played():
    grown = [("HuntingLodge", 3, 3, {"multiplier": 40})]
    start = position([*FOREST, *grown], ["Rail"], consumables=[{"tag": "BsStatModMult", "amount": 60}])
    start = start.with_milestone(last=True, upcoming=(), endless_target=2000)
    before = searched(start)
    used = after(start, "use", "BsStatModMult", *advised_action(before).tiles)
    assert searched(used).week > 2 * before.week
    assert 0 <= searched(used).forecast.reach.mean - before.forecast.reach.mean < 0.3


def test_a_blueprint_with_no_tile_is_left_even_when_it_is_free():
    advice = searched(position(phase="pack", shop=[{"tag": "FishingBoat"}]))
    assert (advice.move.action, "gold" in advice.move.reason) == ("leave", False)


def test_an_imprint_is_worth_the_building_that_it_would_copy():
    wares = [{"tag": item.name, "price": 1} for item in catalog().items.entries if item.imprints][:1]
    advice = searched(position([*FOREST, ("HuntingLodge", 3, 3)], phase="shop", shop=wares, gold=1))
    assert advice.move.action == "buy" and advice.move.reason.startswith("on Hunting Lodge: can add")


def test_a_large_pack_is_never_worth_less_than_a_small_one_of_its_kind():
    for target in range(150, 155):
        packs = [{"tag": "SmallHeirloomPack"}, {"tag": "LargeHeirloomPack"}]
        small, large = advise(position(target=target, phase="packs", packs=packs)).choices
        assert large.worth >= small.worth


def test_a_change_in_reach_is_put_down_to_its_cause():
    advisor = Advisor(catalog(), Strategy(effort=100))
    start = position(offers=["Rail"]).with_milestone(last=True, upcoming=(), endless_target=2000)
    first = advisor.advise(start)
    assert first.advice.forecast.moved is None
    moved = advisor.advise(start.changed(removes=30, dismisses=30), first.history).advice.forecast.moved
    cause, change = max(moved.parts, key=lambda part: part[1])
    assert (moved.since, "counters" in cause, change > 0) == (first.advice.forecast.reach.mean, True, True)


def test_a_redraw_has_a_row_with_its_price_when_it_is_not_the_move():
    quests = [quest("UseSpells", 9), quest("CreateBuildings", 2)]
    advice = searched(position(phase="quest", quests=quests, redrawPrice=3, gold=5))
    assert (advice.move.action, [(row.action, row.price) for row in advice.others]) == ("choose", [("redraw", 3)])


def test_a_purchase_is_held_against_the_next_best_ware():
    wares = [
        {"tag": tag, "amount": amount, "price": 1} for tag, amount in (("BsStatModMult", 3), ("BsStatModRange", 1))
    ]
    advice = searched(position(phase="shop", index=4, shop=wares, gold=1))
    assert advice.move.reason == f"on Hunting Lodge: adds +180/wk; Winch is behind, as {advice.shop[1].behind}"


def test_a_pack_in_the_shop_has_its_category():
    pack = {"tag": "SmallBlueprintPackWild", "categories": ["Nature"], "price": 0}
    advice = searched(position(phase="shop", index=4, shop=[pack]))
    assert advice.shop[0].label.endswith(" (Nature)") and advice.move.text == f"Buy {advice.shop[0].label}"


def test_a_door_that_is_too_close_to_call_does_not_claim_that_the_stock_is_better():
    state = position(phase="door", index=4, gold=40, passReward={"kind": "Gold", "amount": 1})
    door = Position(catalog(), Strategy(effort=100), state, History())
    found = door.searcher().answer()
    found.options["leave", None] = replace(found.options["leave", None], too_close=True)
    assert at_the_door(door, found).reason == "passing by pays 1 gold, which is not clearly better, and is final"


def test_a_pack_whose_mean_rests_on_luck_says_so():
    advice = searched(position(phase="shop", index=4, shop=[{"tag": "SmallBlueprintPackWild", "price": 0}]))
    assert advice.shop[0].weekly_delta > 2 and advice.shop[0].notes[0].endswith("one time in four it adds 0/wk or less")


def test_the_door_plans_no_week_on_a_sample():
    advice = searched(position(phase="door", index=4, gold=40, passReward={"kind": "Gold", "amount": 1}))
    assert advice.move.reason == "a usual stock does more than passing by, which pays 1 gold"
    assert advice.plan.then == ("see what turns up",)


@pytest.mark.parametrize(("worth", "rated", "is_a_loss"), [(-5, True, True), (-5, False, False), (5, True, False)])
def test_a_ware_has_to_be_surely_better_only_if_its_points_tell_all_and_are_negative(worth, rated, is_a_loss):
    ware = Option(tag=1, name="", label="", fidelity="exact", worth=worth, rated=rated)
    question = Question([], (), wares=[Valued(ware, None)])
    assert question.buys_at_a_loss(Candidate((Action("buy", index=0), Action("leave")))) == is_a_loss


def test_a_pack_that_may_hold_nothing_worth_taking_says_how_often():
    advice = searched(position(target=300, phase="shop", shop=[{"tag": "SmallHeirloomPack", "price": 0}]))
    assert advice.move.action == "buy" and "% of the time nothing in it is worth taking" in advice.move.reason
