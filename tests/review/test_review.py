"""The review by chance of winning."""

import pytest
from support import LODGE, advise, after, catalog, state, write_rules

from combotui.formats.base import shipped
from combotui.formats.phrases import NamedAction
from combotui.formats.review import Rated, ReviewedMove, grade_of
from combotui.formats.state import Upcoming
from combotui.game.action import Action, is_advised
from combotui.live.archive import open_run
from combotui.live.rulefinder import RuleFinder
from combotui.planner.draws import History
from combotui.planner.position import Position
from combotui.planner.search import rating as search_rating
from combotui.planner.strategy import Strategy
from combotui.review import rater
from combotui.review.chance_lost import Played
from combotui.review.reviewer import review_run
from combotui.review.verdict import verdict
from combotui.text.review_table import move_line, notable, overview

STRATEGY = Strategy(effort=200)
RAILS = [{"tag": "Rail"}]
RAIL = {"tag": "Rail", "copies": 1}


def reviewed(folder, *states):
    for number, one in enumerate(states):
        (folder / f"{number}.json").write_text(one.to_json())
    write_rules(folder)
    return review_run(open_run([folder], RuleFinder()), STRATEGY)


def ended(position, *move):
    return after(position, *move).changed(phase="menu")


def test_a_thrown_win_is_a_blunder_and_the_verdict_says_so(tmp_path):
    start = state(LODGE, ["Trees", RAIL], 1, target=130, removes=2, pool=RAILS)
    review = reviewed(tmp_path, start, ended(start, "place", "Rail", (0, 0)))
    (move,) = review.moves
    assert (move.chance, move.chance_lost, move.grade, move.better.label) == (1, 1, "blunder", "Forest")
    assert (move.played_tiles, len(move.better_tiles), review.milestones[0].chance_lost) == (((0, 0),), 1, 1)
    assert review.verdict[0] == "Lost at Milestone 1, 40 short. The moves lost it, more than the draws."
    assert (
        "clears >99% against <1% for the move played" in review.verdict[2]
        and review.verdict[-1] == "Left unspent: 2 removes."
    )


def test_a_run_that_the_draws_lost(tmp_path):
    start = state(LODGE[1:], [RAIL], 2, target=40, pool=[{"tag": "WatchTower"}, *RAILS])
    unlucky = after(start, "place", "Rail", (0, 0))
    review = reviewed(tmp_path, start, unlucky, ended(unlucky, "place", "Rail", (11, 11)))
    assert review.verdict[0].endswith("The draws lost it, more than the moves.")
    assert "Moves gave up 0 points of chance, and the draws and dice took 100" in review.verdict[1]


def test_a_forecast_that_fell_with_no_bad_draw_is_not_called_luck(tmp_path):
    start = state(LODGE[1:], [RAIL], 2, target=40, pool=[{"tag": "WatchTower"}, *RAILS])
    misjudged = after(start, "place", "Rail", (0, 0)).changed(pool=state(pool=RAILS).pool)
    review = reviewed(tmp_path, start, misjudged, ended(misjudged, "place", "Rail", (11, 11)))
    assert "The forecast was too hopeful" in review.verdict[0] and "dice added 0" in review.verdict[1]


def test_leaving_a_free_pack_has_a_row_and_following_the_advice_has_none(tmp_path):
    pack = state(LODGE, [], 1, target=130, phase="pack", shop=[{"tag": "BookFrontier"}], pool=RAILS)
    week = state(LODGE, [RAIL], 1, target=130, pool=RAILS)
    (listed,), rest = notable(reviewed(tmp_path, pack, week, ended(week, "place", "Rail", (0, 0))))
    assert "Leave gave up 100 points of chance. Better: Take Frontier Tome" in move_line(listed).plain
    assert rest.startswith("1 other move ")


def test_what_was_earned_counts_one_offs_and_adds_up_to_the_score(tmp_path):
    start = state(LODGE, ["WatchTower"], 1, target=100, pool=RAILS)
    (stage,) = reviewed(tmp_path, start, ended(start, "place", "WatchTower", (3, 4))).milestones
    assert {earner.label for earner in stage.earners} == {"Hunting Lodge", "Watch Tower"}
    assert sum(earner.points for earner in stage.earners) == pytest.approx(stage.score)


def test_with_the_later_targets_known_the_chance_is_the_runs(tmp_path):
    start = state(LODGE, ["Trees", RAIL], 1, target=50, pool=RAILS).with_milestone(
        upcoming=(Upcoming(target=600, weeks=6),)
    )
    review = reviewed(tmp_path, start, ended(start, "place", "Rail", (0, 0)))
    assert (review.chance_of, 0 < review.moves[0].chance_lost < review.moves[0].chance < 1) == ("run", True)


def rating(position, *move):
    return rater.Rater(STRATEGY).move(catalog(), position.with_milestone(last=True), Played(Action(*move)))


@pytest.mark.parametrize(
    ("fields", "move", "lost"),
    [
        ({"rerolls": 1}, ("reroll",), 1),
        ({}, ("skip",), 1),
        ({"removes": 1}, ("remove", "HuntingLodge", ((5, 5),)), 1),
        ({"removes": 1}, ("place", "Trees", ((6, 6),)), 0),
        ({"blueprints": [{"tag": "Rail"}]}, ("blueprint", "Rail", ((0, 0),)), 0),
        ({"consumables": [{"tag": "BsStatModMult", "amount": 0.1}]}, ("use", "BsStatModMult", ((5, 5),)), 0),
        ({"dismisses": 1}, ("dismiss", "Rail"), 0),
        ({"dismisses": 1}, ("dismiss", "Trees"), 1),
    ],
)
def test_every_kind_of_move_is_rated(fields, move, lost):
    assert rating(state(LODGE, ["Trees", RAIL], 1, target=130, pool=RAILS, **fields), *move).chance_lost == lost


@pytest.mark.parametrize(
    ("move", "lost"), [(("buy", "BookFrontier"), 0), (("buy", "Harpoon"), 1), (("leave",), 1), (("buy", "Reroll"), 0)]
)
def test_purchases_are_rated_by_what_they_rule_out(move, lost):
    wares = [{"tag": "BookFrontier", "price": 5}, {"tag": "Harpoon", "price": 5}, {"tag": "Reroll", "price": 1}]
    assert (
        rating(state(LODGE, [], 1, target=130, phase="shop", shop=wares, gold=6, pool=RAILS), *move).chance_lost == lost
    )


def test_nine_in_ten_of_the_samples_moves_are_rated_and_the_ratings_are_kept(monkeypatch):
    def review():
        return review_run(open_run([shipped("sample-run.combo")], RuleFinder()), Strategy(effort=60))

    first = review()
    assert sum(move.chance_lost is not None for move in first.moves) >= 0.9 * len(first.moves) > 10
    monkeypatch.setattr(rater, "rate", None)
    assert review() == first
    assert any("█" in str(part) for part in overview(first).renderables)


def test_the_door_and_the_choice_of_a_quest_are_moves_with_a_rating(tmp_path):
    pool, gold = [{"tag": "Trees"}, *RAILS], {"kind": "Gold", "amount": 10}
    quests = [{"kind": kind, "amount": 3, "reward": gold} for kind in ("CreateBuildings", "UseSpells")]
    door = state(LODGE, phase="door", target=400, pool=pool, passReward=gold)
    offered = state(LODGE, phase="quest", target=400, pool=pool, gold=10, quests=quests)
    taken = state(LODGE, ["Trees"], target=400, pool=pool, gold=10, quest=quests[1])
    left, chosen = reviewed(tmp_path, door, offered, taken).moves
    assert (left.played_as.action, chosen.played) == ("leave", "Choose Use 3 potions")
    assert (chosen.advised, chosen.as_advised, chosen.lost) == ("Choose Build 3 buildings", False, None)
    assert left.chance_lost is not None and chosen.chance_lost is not None


def test_a_card_whose_later_copies_were_advised_afresh_is_still_the_advised_one():
    advice = advise(state(LODGE, [{"tag": "Trees", "copies": 2}]))
    first, _ = advice.offers[0].tiles
    assert is_advised(catalog(), advice, Action("place", "Trees", ((0, 0), first)))
    assert not is_advised(catalog(), advice, Action("place", "Trees", ((0, 0), (1, 0))))


def test_a_loss_of_next_to_nothing_is_not_listed(tmp_path):
    start = state(LODGE, ["Trees", RAIL], 1, target=130, pool=RAILS)
    review = reviewed(tmp_path, start, ended(start, "place", "Rail", (0, 0)))
    for lost, listed in (0.01, 0), (0.15, 1):
        move = review.moves[0].model_copy(update={"grade": None, "chance_lost": 0, "reach_lost": lost})
        assert len(notable(review.model_copy(update={"moves": (move,)}))[0]) == listed


def test_a_move_that_is_no_better_than_the_one_advised_at_the_time_does_not_take_its_place():
    position = state(LODGE, ["Trees", RAIL], 1, target=130, pool=RAILS).with_milestone(last=True)
    thrown = Action("place", "Rail", ((0, 0),))
    first_choice = rater.Rater(STRATEGY).move(catalog(), position, Played(thrown)).better_tiles
    as_good = next((tile,) for tile in advise(position).offers[0].best_tiles if (tile,) != first_choice)
    rated = rater.Rater(STRATEGY).move(catalog(), position, Played(thrown, advised=Action("place", "Trees", as_good)))
    assert rated.better_tiles == as_good


def test_a_use_that_makes_room_for_the_best_purchase_is_not_worse_than_itself():
    held = [{"tag": "BsStatModMult", "amount": 0.1}]
    shop = {"phase": "shop", "shop": [{"tag": "BsStatModMult", "amount": 3, "price": 1}], "gold": 1}
    full = state(LODGE, [], 1, target=130, pool=RAILS, consumables=held, consumableSlots=1, **shop)
    assert advise(full.with_milestone(last=True), "search", effort=200).move.action == "use"
    assert rating(full, "use", "BsStatModMult", ((5, 5),)).grade is None


def test_a_loss_against_a_sealed_pack_has_the_error_of_a_few_showings(monkeypatch):
    packs = [{"tag": "SmallBlueprintPackWild", "amount": shown} for shown in (1, 7)]
    pool = [{"tag": tag} for tag in ("HuntingLodge", "Trees", "Kitchen", "Rail")]
    position = state(LODGE, [], 4, target=100, phase="packs", packs=packs, pool=pool)
    position = position.with_milestone(upcoming=(Upcoming(target=4000, weeks=8),))

    def error():
        searcher = Position(catalog(), STRATEGY, position, History()).searcher(played=Action("choose", index=0))
        return searcher.answer().regret.reach.error

    sampled = error()
    monkeypatch.setattr(search_rating, "SAMPLED_SHOWINGS", 16 * search_rating.SAMPLED_SHOWINGS)
    assert sampled == pytest.approx(4 * error()) and sampled > 0


def test_a_move_that_followed_the_advice_is_not_put_down_to_the_player(tmp_path):
    start = state(LODGE, ["Trees", RAIL], 1, target=130, pool=RAILS)
    (move,) = reviewed(tmp_path, start, ended(start, "place", "Rail", (0, 0))).moves
    own, followed = (move_line(move.model_copy(update={"as_advised": flag})).plain for flag in (False, True))
    assert ". Better: Place Forest" in own and ". That was the advice, but a second look prefers: Place" in followed


def test_what_the_advice_itself_gave_up_is_told_from_the_player_s_own_loss():
    words = dict.fromkeys(("milestone", "played", "played_where", "advised", "advised_where"), "Hamlet")
    usual = {"step": 0, "weeks_left": 8, "chance": 1, "reach": 10, "lost": None, **words}
    moves = [ReviewedMove(reach_lost=lost, as_advised=flag, **usual) for lost, flag in ((0.2, True), (0.5, False))]
    account = verdict(moves, state(), 9.3, True, True)[1]
    assert "Moves gave up 0.7 milestones" in account and "0.2 was the advice's loss, and the rest was yours" in account
    assert verdict(moves[:1], state(), 9.8, True, True)[1].endswith("What moves gave up was the advice's loss.")
    assert "may have cost less" not in account and "may have cost less" in verdict(moves, state(), 10, True, True)[1]


@pytest.mark.parametrize(
    ("chance", "reach", "words"),
    [
        (0.04, 1.2, "1.20 milestones of reach"),
        (0.25, 1.2, "25 points of chance"),
        (0.01, 0.1, "0.10 milestones of reach"),
    ],
)
def test_a_move_is_shown_with_the_loss_that_earned_its_grade(chance, reach, words):
    assert Rated(chance_lost=chance, reach_lost=reach, grade=grade_of(chance, reach)).gave_up == words


def test_what_a_forecast_gained_as_a_shop_was_opened_is_not_put_down_to_its_error():
    def move(action, reach):
        words = dict.fromkeys(("milestone", "played", "played_where", "advised", "advised_where"), "Hamlet")
        rated = {"chance": 1, "reach": reach, "played_as": NamedAction(action=action), "lost": None}
        return ReviewedMove(step=0, weeks_left=8, **words, **rated)

    lines = verdict([move("enter", 10), move("leave", 11.5), move("place", 11.5)], state(), 11.2, True, True)
    assert "It rose 1.5 as packs and shops were opened. No move, draw or shop accounts for the other 0.3" in lines[1]
