"""What advice promises: an exact value is exact, a win is not thrown away, and a busy board is owned up to."""

import numpy as np
import pytest
from support import LODGE, advise, catalog, rulebook, state

from combotui.catalog.catalog import Catalog, shipped_rules
from combotui.catalog.rulebook import rulebook_for
from combotui.engine.simulate.actions import play_actions, play_many
from combotui.engine.world import layout as L
from combotui.formats.state import Offer
from combotui.game import moves
from combotui.game.action import Action, advised_action
from combotui.game.board import Board
from combotui.game.cards import REMOVAL, steps
from combotui.game.figures import Gain
from combotui.game.practice.run import PracticeRun
from combotui.lab.bench_runs import run_boards
from combotui.lab.players import play_out
from combotui.lab.scenes import late_boards, mixed_board
from combotui.planner import mapping
from combotui.planner.advisor import Advisor
from combotui.planner.checking import PlanChecker, contradicts, overruled, trial_steps
from combotui.planner.explain.landmarks import Landmarks
from combotui.planner.removals import removal_at
from combotui.planner.strategy import Strategy
from combotui.tui.workers.trials import Trials

DEALT = [entry.tag for entry in catalog().entries if entry.guild and not entry.uncheckable]


def final_scores(position, action, plays):
    """Of one move, and then of weeks without any."""
    scores = []
    for seed in range(plays):
        board = Board(rulebook(), position)
        board.seed(seed, 99)
        moves.apply(board, action)
        while board.weeks:
            board.act("week-end")
        scores.append(position.milestone.score + float(board.run["scored"]))
    return np.array(scores)


@pytest.mark.property
def test_every_value_marked_exact_is_what_the_simulator_gives():
    checked = 0
    for seed in range(60):
        random = np.random.default_rng(seed)
        position = mixed_board(rulebook(), seed, 6 + seed % 20, (14, 12), random.choice(DEALT, 14).tolist())
        position = position.changed(offers=tuple(Offer(tag=tag) for tag in random.choice(DEALT, 10).tolist()))
        bare = final_scores(position, Action("skip"), 6)
        for index, option in enumerate(advise(position).offers):
            if option.fidelity == "exact" and option.tiles and len(option.tiles) == option.copies:
                gains = final_scores(position, Action("place", option.tag, option.tiles, index), 6) - bare
                assert gains == pytest.approx(option.value, abs=0.01), (seed, option.label)
                checked += option.value != 0
    assert checked >= 30


def test_a_sure_win_is_not_given_up_for_income():
    wood = [("Trees", x, 5) for x in range(2, 10)]
    position = state([*wood, ("Kitchen", 5, 7, {"countdown": 3})], ["WatchTower", "Park"], 1, score=480, target=600)
    advice = advise(position.changed(pool=()), "search", effort=200)
    assert (advice.move.text, advice.forecast.chance) == ("Place Watch Tower", 1)
    assert advice.offers[0].gap == 0 != advice.offers[1].gap


@pytest.mark.property
@pytest.mark.parametrize("seed", range(16))
def test_in_a_last_week_the_search_clears_about_as_often_as_greedy(seed):
    position = mixed_board(rulebook(), seed, 10 + 2 * seed, (16, 14)).changed(rerolls=0, blueprints=(), removes=0)
    position = position.with_milestone(weeks_left=1)
    greedy = final_scores(position, advised_action(advise(position)), 60)
    # A target that greedy's move just reaches, for sure or half of the time.
    position = position.with_milestone(target=max(1.0, float(np.quantile(greedy, 0.5 * (seed % 2)))))
    searched = final_scores(position, advised_action(advise(position, "search", effort=400)), 60)
    assert (searched >= position.milestone.target).mean() >= (greedy >= position.milestone.target).mean() - 0.15


@pytest.fixture(scope="module")
def late():
    return late_boards(rulebook(), 0)


def test_where_not_every_tile_fits_the_leaders_are_valued_in_full_and_the_rest_are_called_rough(late):
    advice = advise(late["Long ranges"])
    assert all(option.rough_tiles > 0 for option in advice.offers if option.tiles and option.value)
    board = Board(rulebook(), late["Long ranges"])
    mapping.survey(board)
    card = board.card("Obelisk")
    sheet = mapping.Mapper(board, 80, 1).map(card, leader=True)
    best = int(np.nanargmax(np.where(sheet.rough, np.nan, sheet.maps.value)))
    assert sheet.rough.any() and sheet.maps.value[best] >= 0.8 * np.nanmax(board.maps(card).value)
    assert sheet.maps.at(best) == board.gain(card, best)


def test_cancelled_advice_still_ends_with_a_legal_move_and_is_not_refined(late):
    (only,) = Advisor(catalog()).stages(late["64 blueprints"], cancelled=lambda: True)
    assert (len(only.advice.blueprints), only.history.last_value) == (64, None)
    moves.apply(Board(rulebook(), late["64 blueprints"]), advised_action(only.advice))


def test_cancelled_advice_is_never_the_last_word():
    (only,) = Advisor(catalog(), Strategy("greedy")).stages(state(LODGE, ["Trees"]), cancelled=lambda: True)
    assert only.advice.provisional


def test_equal_blueprints_are_mapped_once(monkeypatch):
    mapped, real = [], mapping.Mapper.map
    monkeypatch.setattr(mapping.Mapper, "map", lambda *a, **k: mapped.append(a[1].entry.index) or real(*a, **k))
    hand = [{"tag": "Obelisk", "uses": 1 + n % 2} for n in range(64)]
    advice = Advisor(catalog(), Strategy("greedy")).advise(state(LODGE, blueprints=hand)).advice
    assert (len(mapped), [(o.value, o.uses) for o in advice.blueprints]) == (1, [(135, 1), (135, 2)] * 32)


@pytest.mark.parametrize("name", ["Wakers", "64 blueprints"])
def test_no_figure_is_shown_before_the_simulator_has_borne_it_out(late, name):
    *early, final = (stage.advice for stage in Advisor(catalog(), Strategy(effort=60)).stages(late[name]))
    hidden = [option for option in early[0].options if option.is_withheld]
    assert hidden and all((o.value, o.weekly_delta, o.pays) == (None, None, ()) and o.tiles for o in hidden)
    assert all(option.settled for advice in early for option in advice.options if option.value is not None)
    assert all(option.value is not None for option in final.offers if option.tiles)
    assert final.forecast.rollouts


def test_the_heaviest_board_is_searched(late):
    assert Advisor(catalog()).advise(late["All at once"]).advice.forecast.chance is not None


@pytest.mark.parametrize("number", [1, 4, 9, 15])
def test_the_last_advice_is_the_same_with_or_without_the_early_ones(number):
    advisor, position = Advisor(Catalog(shipped_rules()), Strategy(effort=100)), run_boards()[number]
    assert [*advisor.stages(position)][-1].advice == advisor.advise(position).advice


@pytest.mark.parametrize("planner", ["search", "greedy"])
def test_a_planner_that_explains_nothing_makes_the_same_moves(planner):
    def moves_of(explains):
        advisor, made = Advisor(catalog(), Strategy(planner, effort=20, threads=1, explains=explains)), []
        game = PracticeRun(catalog(), 3, (20, 14))
        play_out(
            game, advisor, until=lambda game: game.stage > 2, watch=lambda a: made.append(advised_action(a.advice))
        )
        return made

    assert moves_of(False) == moves_of(True)


def test_a_few_plays_that_fall_short_of_the_map_do_not_overrule_it():
    nothing = np.zeros(24)
    assert [contradicts(nothing[:6], 70), contradicts(nothing, 70), contradicts(nothing[:6] + 200, 70)] == [
        False,
        True,
        True,
    ]


@pytest.mark.parametrize("number", range(0, len(run_boards()), 3))
def test_a_play_that_nobody_sees_pays_the_same(number):
    board, weeks = Board(rulebook_for(Catalog(shipped_rules())), run_boards()[number]), steps("week-end", [L.NONE] * 4)
    card = board.card(board.state.offers[0].tag)
    actions = (
        np.append(steps("free", board.legal_tiles(card)[:1].tolist(), card), weeks)
        if len(board.legal_tiles(card))
        else weeks
    )
    unseen, seen = np.empty((1, len(actions))), np.empty(len(actions))
    play_many(board.world, actions, np.array([7]), unseen)
    board.scratch["random"] = 7
    play_actions(board.world, actions, seen)
    assert unseen[0].tolist() == seen.tolist()


def simulated_gain(position, first, plays=400):
    checker = PlanChecker(Board(rulebook(), position), 7)
    gains = checker.plays(first, plays) - checker.plays(first[:0], plays)
    return gains.sum(axis=1).mean()


def test_a_what_if_and_a_removal_take_the_simulators_figure_where_the_maps_are_wrong(monkeypatch):
    position = state(LODGE, ["Well"], removes=1)
    monkeypatch.setattr(Board, "gain", lambda *_: Gain(-1e6, -1e7))
    board, removal = Board(rulebook(), position), Action("remove", tiles=((5, 5),))
    lost = simulated_gain(position, trial_steps(REMOVAL, [board.tile((5, 5))]))
    assert -1e4 < lost < 0
    assert Trials(print).play(rulebook(), position, (removal,))[0][1].gain.value == pytest.approx(lost)
    shown = removal_at(PlanChecker(board, 0), Landmarks(catalog(), position.board), board.tile((5, 5)), Gain(1, 1e7))
    assert (shown.value, shown.weekly_delta) == pytest.approx((lost, lost / board.weeks), abs=0.01)


@pytest.mark.parametrize(
    ("mapped", "value", "weekly"),
    [(Gain(10, 290, 250), -350, -150), (Gain(-60, 260, 500), 300, -50), (Gain(-20, 900, 10**6), 40, 10)],
)
def test_one_offs_that_were_not_paid_are_not_charged_to_the_weekly_delta(mapped, value, weekly):
    assert overruled(Board(rulebook(), state(LODGE, ["Well"], 4)), mapped, value, rough=True).weekly == weekly
