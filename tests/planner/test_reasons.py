"""Each reason agrees with the figures that it stands beside."""

import re
from types import SimpleNamespace

import pytest
from support import GUARDED, LODGE, OCEAN, advise, board, catalog, custom, rulebook, state

from combotui.formats.advice import Payer
from combotui.formats.state import Upcoming
from combotui.game.figures import Gain
from combotui.lab.scenes import mixed_board
from combotui.planner.advisor import Advisor
from combotui.planner.explain import causes
from combotui.planner.explain.causes import gainer
from combotui.planner.explain.landmarks import Landmarks
from combotui.planner.plans import Plan
from combotui.planner.search.differences import Difference
from combotui.planner.search.gaps import in_words
from combotui.planner.strategy import Strategy
from combotui.text.wording import counted, percent

WOOD = [("Trees", x, 5) for x in range(2, 10)]
RAILS = [{"tag": "Rail"}]


@pytest.mark.parametrize(
    ("standing", "card", "reason"),
    [
        (LODGE, "Trees", "raises the pay of 1 Hunting Lodge, +15/wk"),
        (LODGE, "Lamppost", "speeds up 1 Hunting Lodge, +15/wk"),
        (LODGE, "Obelisk", "boosts 1 Hunting Lodge, +15/wk"),
        (WOOD, "HuntingLodge", "scores from 5 Forests, +75/wk"),
        (WOOD, "Rail", "no card adds more"),
        (WOOD, "HerbGarden", "it gives rerolls"),
    ],
)
def test_the_cause_is_the_largest_part_of_the_gain(standing, card, reason):
    assert advise(state(standing, [card])).move.reason == reason


def test_the_only_card_that_clears_is_called_so():
    position = state([*WOOD, ("Kitchen", 5, 7, {"countdown": 3})], ["WatchTower", "Park"], 1, score=480, target=600)
    assert advise(position, "search", effort=100).move.reason.endswith("; the only card that clears")


def test_a_richer_card_that_would_cost_a_week_is_named():
    worths = custom([{"tag": n, "reach": "SelfOnly", "selfScore": n} for n in (70, 100, 101)])
    position = state(offers=[100, 70], weeks=2, target=100, pool=[{"tag": 101}])
    position = position.with_milestone(upcoming=(Upcoming(target=1800, weeks=4),))
    move = Advisor(worths, Strategy(effort=100)).advise(position).advice.move
    assert (move.tag, "#100 would end the milestone sooner" in move.reason) == (70, True)


def test_a_move_that_wins_by_what_comes_later_names_the_follow_up():
    position = state([], [{"tag": "Trees", "copies": 6}, "Stockpile"], 8, pool=[{"tag": "HuntingLodge"}])
    move = advise(position.with_milestone(last=True), "search", effort=200).move
    assert (move.text, "a later Hunting Lodge is worth" in move.reason) == ("Place Forest ×6", True)


def test_a_removal_says_how_near_the_miss_was():
    position = state(GUARDED, ["Rail"], 1, target=10, removes=1, pool=RAILS)
    reason = advise(position, "search", effort=100).removal.reason
    assert reason.startswith("it pays when removed, which adds +250 pts, where many plays end only 10 short; ")
    assert reason.endswith("clears >99% against <1% without it")


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ({"score": 200, "target": 100}, "Target met"),
        ({"score": 200, "target": 100, "last": True}, "The run is won"),
        ({"target": 1000}, "still 910 short"),
        ({"target": 150, "extra_weeks": 1}, "needs an extra week, and then clears >99%"),
        ({"target": 50}, None),
    ],
)
def test_a_cleared_or_hopeless_milestone_is_said_plainly(goal, words):
    situation = advise(state(LODGE, ["Rail"], 3, pool=RAILS).with_milestone(**goal), "search", effort=50).situation
    assert words in situation if words else situation is None


@pytest.mark.property
@pytest.mark.parametrize("seed", range(12))
def test_every_figure_in_a_reason_is_the_advices_own(seed):
    position = mixed_board(rulebook(), seed, 8 + 3 * seed, (16, 14)).changed(rerolls=0, blueprints=())
    advice = advise(position.with_milestone(weeks_left=1 + seed % 4, target=300 * (1 + seed)), "search", effort=150)
    mine, reason = advice.options[advice.advised or 0], advice.move.reason
    by_label = {option.label: option for option in advice.offers}
    for figure, unit in re.findall(r", \+([\d,.]+)(/wk| pts)", reason):
        assert 0 < float(figure.replace(",", "")) <= (mine.weekly_delta if unit == "/wk" else mine.value) + 0.5
    for ours, theirs, label in re.findall(r"clears (\S+) against (\S+) for ([^;]+)", reason):
        assert (ours, theirs) == (percent(mine.chance), percent(by_label[label].chance))
    for label in re.findall(r"more lasting income than ([^;]+)", reason):
        assert mine.weekly_delta > by_label[label].weekly_delta
    ranks = [
        getattr(option, advice.ranked_by)
        for option in advice.offers
        if not option.too_close and option.chance is not None
    ]
    assert advice.move.action != "place" or getattr(mine, advice.ranked_by) >= max(ranks) or mine.too_close


def test_plurals():
    assert [counted(2, name) for name in ("Fishing Boat", "Apiary", "Church", "Herbs", "Quay")] == [
        "2 Fishing Boats", "2 Apiaries", "2 Churches", "2 Herbs", "2 Quays",
    ]  # fmt: skip


@pytest.mark.property
@pytest.mark.parametrize("seed", range(3))
def test_a_place_leads_to_one_tile_on_a_crowded_board(seed):
    board = mixed_board(rulebook(), seed, 200).board
    landmarks, standing = Landmarks(catalog(), board), board.standing()
    places = {(x, y): landmarks.locate((x, y)) for x in range(0, 44, 2) for y in range(0, 27, 2)}
    assert len({place.text for place in places.values()}) == len(places)
    for (x, y), place in places.items():
        kin = [spot for spot, building in standing.items() if catalog()[building.tag].label == place.landmark]
        local = [spot for spot in kin if len(kin) == 1 or landmarks.locate(spot).region == place.region]
        assert place.region and (place.which or local == [(x - place.right, y - place.up)])


def test_a_removal_names_the_building_that_gains_by_it():
    boats = [("FishingBoat", 5, 6, {"multiplier": 9}), ("FishingBoat", 6, 5), ("Fish", 6, 6)]
    fleet = board([("Trawler", 5, 5, {"activationCount": 1}), *boats], ground=OCEAN)
    assert gainer(fleet, fleet.tile((6, 5))) == "Trawler then wakes better earners in its place"


@pytest.mark.parametrize(
    ("found", "words"),
    [
        (Difference("steady", 25876, 25877), "it is behind by very little"),
        (Difference("later", -61, -9), "it leaves a board that, left alone, fades by 61/wk a milestone, against 9"),
        (
            Difference("later", -61, 70),
            "it leaves a board that, left alone, fades by 61/wk a milestone, against a rise of 70",
        ),
        (Difference("later", -40, 0), "it leaves a board that, left alone, fades by 40/wk a milestone, against 0"),
        (
            Difference("later", 0, 50),
            "it leaves a board that, left alone, holds steady, against a rise of 50/wk a milestone",
        ),
        (Difference("removes", 1, 2), "it goes on to the next milestone with 1 remove, against 2"),
        (Difference("dismisses", 1, 2), "it goes on to the next milestone with 1 dismiss, against 2"),
        (Difference("extra_weeks", 1, 2), "it is less likely to keep your extra weeks"),
        (Difference("rerolls", 1.5, 2), "it goes on to the next milestone with 1.5 rerolls, against 2"),
        (Difference("survived", 0.995, 1), "it ends the run here in 0.5% of plays, against <0.1%"),
        (Difference("items", 0.08, 0.12), "it gets 0.08 items as gifts, against 0.12"),
        (Difference("reroll_flow", 0, 4), "it leaves a board that gives 0 rerolls a milestone, against 4"),
    ],
)
def test_a_gap_counts_in_plain_words(found, words):
    assert in_words(found) == words


@pytest.mark.parametrize(
    ("factor", "figures", "by", "words"),
    [
        ("number", (0, 1), None, "no Mason stands"),
        ("number", (1.2, 2), None, "fewer Masons stand"),
        ("firings", (1, 2), None, "Mason fires less often"),
        ("firings", (1, 2), "Outpost", "Outpost sets Mason off less often"),
        ("amount", (1, 2), "Outpost", "by then, each Mason pays less"),
        ("adds", (1, 2), None, "any Mason drawn later adds less"),
        ("played", (0.1, 0.9), None, "a later Mason is played less often"),
        ("held", (0, 1), None, "Mason is not held"),
        ("held", (0, 0.4), None, "it is less likely to hold Mason"),
    ],
)
def test_a_gap_says_how_its_main_payer_differs(factor, figures, by, words):
    payer = Payer(label="Mason", gap=-1, differs_in=factor, figures=figures, set_off_by=by)
    assert in_words(Difference("gift_flow", 1, 2, payer)).endswith(f"against 2 ({words})")


@pytest.mark.parametrize(
    ("whole", "part", "words"),
    [
        ((-2, 100), (-2, 40), "it scores for +40 of its +100 pts, at a cost of 2/wk"),
        ((20, 160), (12, 96), "it scores for +12 of its +20/wk"),
        ((20, 160), (30, 240), "it scores, +20/wk"),
    ],
)
def test_a_part_of_a_gain_is_not_credited_with_more_than_its_share(monkeypatch, whole, part, words):
    monkeypatch.setattr(causes, "_parts", lambda *_: [causes._Part("it scores", *part)])
    mapped = SimpleNamespace(board=None, card=None, affords=lambda _: True)
    assert causes.cause(mapped, Plan((0,), Gain(*whole, 0))) == words
