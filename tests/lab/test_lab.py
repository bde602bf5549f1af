import sys
from dataclasses import replace

import numpy as np
import pytest

from combotui.catalog.catalog import shipped_rules
from combotui.formats.advice import Reach
from combotui.formats.base import InputError
from combotui.formats.value import Luck, shipped_value
from combotui.formats.weights import Weights, read_weights
from combotui.lab import arena, self_play, trainer
from combotui.lab.intervals import paired, reach_check
from combotui.lab.players import Arm
from combotui.lab.trainer import Fit, Result
from combotui.lab.value_fit import examples_of, outcomes

SETUP = arena.Setup(shipped_rules(), {}, size=(16, 12))
ONE = replace(SETUP, milestones=1, size=(12, 10))


def match(a, b, games=2, workers=1, setup=SETUP):
    return arena.compare(setup, Arm.parse(a), Arm.parse(b), games, workers=workers)


def test_an_arm_against_itself_differs_by_exactly_zero():
    report = match("search:effort=30", "search:effort=30", 2, setup=ONE)
    assert {(d.difference, d.low, d.high) for d in (report.clears, report.margin, report.score)} == {(0, 0, 0)}
    assert report.chose_differently == 0


def test_swapping_the_arms_flips_the_sign_whatever_the_workers():
    forward, back = match("greedy", "random"), match("random", "greedy", workers=2)
    assert forward.score.difference > 0
    assert (back.score.difference, back.score.low, back.a) == (
        -forward.score.difference,
        -forward.score.high,
        forward.b,
    )


def test_planning_by_the_simple_model_still_places_legally():
    report = match("greedy:model=simple", "random", 4, setup=replace(SETUP, milestones=4))
    # It knows no range bonus, which can widen the rule against two of a kind.
    assert (report.a.illegal_moves < 0.01 * 4 * report.a.actions["place"], report.b.illegal_moves) == (True, 0)


def test_switches():
    strategy = Arm.parse("lookahead:room=off,window=run,reroll=never").strategy
    assert (strategy.weights, strategy.window, strategy.reroll) == (Weights(room_flat=0, room_urgent=0), None, "never")


def test_the_interval_is_students():
    found = paired(np.arange(10.0).tolist(), [0.0] * 10)
    assert (found.difference, found.high) == pytest.approx((4.5, 4.5 + 2.262 * 0.9574), abs=0.005)


def test_fresh_seeds_are_apart_from_development_ones():
    assert arena.seeds_of("dev", 100_000, 100_000)[-1] < arena.seeds_of("fresh", 1)[0]


@pytest.mark.parametrize(
    ("result", "written"),
    [
        (Result(6, 0), True),
        (Result(5, 1), True),
        (Result(5, 0.9), False),
        (Result(7, -0.1), False),
        (Result(4, 9), False),
    ],
)
def test_weights_are_written_only_for_a_visible_held_out_gain(tmp_path, result, written):
    fit = Fit(Weights(room_flat=0.5), 10, (Result(0, 0), Result(10, 50)), (Result(5, 0), result))
    trainer.save_if_better(fit, tmp_path / "w.json")
    assert (tmp_path / "w.json").exists() == written
    if written:
        assert read_weights(tmp_path / "w.json") == fit.weights
        with pytest.raises(InputError, match="already exists"):
            trainer.check_destination(tmp_path / "w.json")


def test_training_is_seeded_and_moves_the_weights():
    played = []
    first, again = (trainer.fit(ONE, 2, 1, 4, workers=1, progress=lambda: played.append(1)) for _ in range(2))
    assert (first, len(played)) == (again, 2 * trainer.games_played(2, 1, 4))
    assert first.weights != Weights()


@pytest.mark.skipif(sys.platform == "win32", reason="a script stands in for the other program")
def test_another_program_chooses_an_arm_s_moves(tmp_path):
    program = tmp_path / "other"
    program.write_text(f'#!/bin/sh\ntee -a "{tmp_path}/asked" | "{sys.executable}" -m combotui "$@"\n')
    program.chmod(0o755)
    report = match(f"greedy:program={program}", "random", 2, setup=ONE)
    assert (report.a.illegal_moves, report.score.difference > 0) == (0, True)
    assert (tmp_path / "asked").read_text().count('"board"') >= 16


def test_one_command_trains_the_value_by_self_play_and_plots_it(tmp_path, monkeypatch):
    monkeypatch.setattr(arena, "MOST_POINTS", 2500)
    found = self_play.train(replace(ONE, size=(16, 12)), poor_value(), 5, 2, 0, 1, lambda: None)
    self_play.plot(found, tmp_path / "plot.png")
    assert ([one.runs for one in found], found[0].is_adopted, found[0].value.runs) == ([5, 10], True, 5)
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    (tmp_path / "value.json").write_text(found[-1].value.to_json())
    assert Arm.parse(f"search:value={tmp_path / 'value.json'}").strategy.value == found[-1].value


def poor_value():
    return shipped_value().model_copy(update={"luck": Luck(shift=-3)})


def test_a_fit_that_does_no_better_on_held_out_runs_is_not_adopted(monkeypatch):
    monkeypatch.setattr(arena, "MOST_POINTS", 2500)
    venue = arena.Venue(replace(SETUP, milestones=9, endless=True, varied=True))
    scores = [venue.play(self_play.arm_for(shipped_value(), seed), seed) for seed in range(3)]
    monkeypatch.setattr(self_play, "fit_value", lambda *_: poor_value())
    found = self_play.next_generation(shipped_value(), [], scores)
    assert (found.is_adopted, found.value) == (False, shipped_value())
    assert all(score.given_up or len(score.weekly) > score.clears for score in scores)


def test_the_forecasts_of_reach_are_held_to_what_happened():
    steps = (0, "choosing", 4), (1, "door", 5), (1, "shop", 4.5), (1, "choosing", 4.5)
    forecasts = [(stage, phase, Reach(mean=mean, low=3, high=5)) for stage, phase, mean in steps]
    found = reach_check([(forecasts, 4), (forecasts, 6)])
    assert [one.mean for _, one in found] == [-0.5, 0.5, 0.75, -0.5]


def test_a_true_forecast_neither_leans_nor_drifts():
    """Each milestone is cleared four times in five, so four more are always to come."""
    reached = np.random.default_rng(0).geometric(0.2, 4000) - 1
    found = reach_check(
        [([(n, "choosing", Reach(mean=n + 4, low=0, high=0)) for n in range(r + 1)], r) for r in reached]
    )
    assert abs(found.lean.mean) < found.lean.margin < 0.5 and abs(found.drift.mean) < found.drift.margin < 0.05


def test_a_run_that_was_to_stop_early_says_nothing_of_later_milestones_even_if_it_is_lost():
    venue = arena.Venue(replace(SETUP, milestones=9, endless=True, varied=True))
    score = venue.play(replace(self_play.arm_for(shipped_value(), 1), most_milestones=3), 1)
    for ending in score, replace(score, clears=2, given_up=False):
        lasted = outcomes(shipped_value(), examples_of([ending]))
        assert lasted[0, :2].tolist() == [1, ending is score] and np.isnan(lasted[:, 2:]).all()


@pytest.mark.parametrize("switch", ["guilds=random", "quests=random", "shop=greedy"])
def test_an_arm_can_go_without_one_part_of_the_advice(switch):
    venue = arena.Venue(replace(SETUP, milestones=3, rank=0))
    logs = [venue.play(Arm.parse(f"search:effort=10,{switch}"), 1).log]
    advised = {phase for _, phase, _ in logs[0].reaches}
    left_out = {"guilds=random": "guilds", "quests=random": "quest", "shop=greedy": "door"}[switch]
    assert ({"guilds", "quest", "door"} - advised, logs[0].illegal) == ({left_out}, 0)


def test_runs_that_are_given_up_midway_through_a_milestone_are_reported(monkeypatch):
    monkeypatch.setattr(arena, "MOST_MOVES", 12)
    arm = Arm.parse("search:effort=20")
    report = arena.compare(replace(SETUP, milestones=5), arm, arm, 2, workers=1)
    assert report.clears.a == 1 and sum(band.games for band in report.a.milestone_bands) >= 2


def test_a_run_that_was_given_up_counts_as_it_was_last_forecast():
    forecasts = [(stage, "choosing", Reach(mean=20, low=18, high=22)) for stage in range(3)]
    assert [one.mean for _, one in reach_check([(forecasts, None)] * 2)] == [0, 1, 0, 0]


@pytest.mark.parametrize(("quick", "shops"), [("on", False), ("weeks", True)])
def test_the_quick_player_can_leave_the_shops_to_the_search(quick, shops):
    arm = replace(Arm.parse(f"search:effort=20,quick={quick}"), most_milestones=2)
    log = arena.Venue(replace(SETUP, milestones=9)).play(arm, 1).log
    phases = [phase for _, phase, _ in log.reaches]
    assert ("shop" in phases) == shops and phases.count("choosing") <= 4
