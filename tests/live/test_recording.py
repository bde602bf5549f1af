import random
import shutil
import sqlite3
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import LODGE, SAND, catalog, rulebook, state

from combotui.formats.base import InputError, shipped
from combotui.formats.recording import Recording
from combotui.game.board import Board
from combotui.lab.scenes import mixed_board
from combotui.live.archive import list_runs, open_run
from combotui.live.recorder import Recorder, runs_folder
from combotui.live.rulefinder import RuleFinder
from combotui.live.session import Session
from combotui.planner.strategy import Strategy
from combotui.review.reviewer import review_run
from combotui.text.review_table import move_line

GREEDY = Strategy("greedy")
SPOTS = [(6, 6), (6, 5), (6, 4), (5, 6), (5, 4)]


def week(n, offers=("Trees", "Well"), **fields):
    """The nth week of a run in which a tree is planted by the Lodge each week."""
    return state([*LODGE, *(("Trees", *spot) for spot in SPOTS[:n])], offers, 8 - n, **{"run": "r", **fields})


def record(folder, *states, strategy=GREEDY):
    recorder = Recorder(folder)
    session = Session(strategy, recorder)
    shown = [[*session.follow(catalog(), position, time.time_ns())][-1].advice for position in states]
    recorder.close()
    return shown


def reopened(folder):
    (path,) = folder.glob("*.combo")
    return open_run([path], RuleFinder())


def test_a_recording_gives_back_each_state_once_with_the_advice_shown(tmp_path):
    states = [week(0), week(0), week(0, phase="busy"), week(1)]
    shown = record(tmp_path, *states, strategy=Strategy(effort=30))
    (tmp_path / "rules.json").write_text('{"pieces": []}')  # the game was updated
    found = [frame.load() for frame in reopened(tmp_path).frames]
    assert [snapshot.state for snapshot in found] == [week(0), week(1)]
    assert [s.advice for s in found] == [shown[i].model_copy(update={"buildings": ()}) for i in (0, 3)]
    assert found[0].catalog.rules == catalog().rules


def test_a_restart_restores_the_draw_mean(tmp_path):
    record(tmp_path, week(0), week(1))
    assert record(tmp_path, week(2))[0].reroll.played == (15, 15)
    assert len(reopened(tmp_path).frames) == 3


def test_two_instances_store_each_state_once(tmp_path):
    quick, slow = (Session(GREEDY, Recorder(tmp_path)) for _ in range(2))
    for session, n in (quick, 0), (quick, 1), (slow, 0), (slow, 1), (slow, 2), (quick, 2):
        [*_] = session.follow(catalog(), week(n), stamp=n + 1)
    assert [frame.load().state for frame in reopened(tmp_path).frames] == [week(0), week(1), week(2)]


WRITER = """
import sys
from dataclasses import replace
from pathlib import Path
from support import catalog, state
from combotui.formats.advice import Advice
from combotui.live.recorder import Recorder
from combotui.planner.analysis import Analysis
from combotui.planner.draws import History

recorder, advice = Recorder(Path(sys.argv[1])), Advice(model="full", planner="greedy", week=0)
for score in range(int(sys.argv[2]), 10**6):
    recorder.record(catalog(), Analysis(state(score=score, run="r"), advice, (), History()), score)
    print(recorder.warning or score, flush=True)
"""


def test_a_kill_loses_at_most_the_state_being_written(tmp_path):
    stored, dice = 0, random.Random(1)
    for _ in range(5):
        command = [sys.executable, "-c", WRITER, tmp_path, str(stored)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[1]) as writer:
            confirmed = [writer.stdout.readline()]
            time.sleep(dice.uniform(0, 0.1))
            writer.kill()
            confirmed += writer.stdout.read().split()
        scores = [frame.load().state.milestone.score for frame in reopened(tmp_path).frames]
        stored = len(scores)
        assert scores == list(range(stored))
        assert stored - 1 - int(confirmed[-1]) in (0, 1)


def test_a_folder_that_cannot_be_written_is_a_warning(tmp_path):
    (tmp_path / "file").touch()
    advice = record(tmp_path / "file" / "runs", week(0), week(1))[-1]
    assert (advice.warnings[0].startswith("Not recording"), advice.move.action) == (True, "place")


def test_a_full_disk_is_a_warning_and_recording_resumes(tmp_path):
    recorder = Recorder(tmp_path)
    session = Session(GREEDY, recorder)

    def follow(position):
        return [*session.follow(catalog(), position)][-1].advice

    follow(week(0))
    recorder._open.file._db.execute("PRAGMA max_page_count = 1")
    assert any("disk is full" in str(follow(week(1, score=n)).warnings) for n in range(40))
    recorder._open.file._db.execute("PRAGMA max_page_count = 100000")
    follow(week(2))
    assert (recorder.warning, reopened(tmp_path).frames[-1].load().state) == (None, week(2))


def replace_with(path, data):
    path.with_suffix(".sync").write_bytes(data)
    path.with_suffix(".sync").replace(path)


MEDDLING = {
    "replaced by a copy": lambda path, older: replace_with(path, path.read_bytes()),
    "replaced by an older copy": replace_with,
    "overwritten by an older copy": Path.write_bytes,
    "emptied": lambda path, older: path.write_bytes(b""),
    "moved": lambda path, older: path.rename(path.with_suffix(".conflict")),
    "deleted": lambda path, older: path.unlink(),
    "deleted with its folder": lambda path, older: shutil.rmtree(path.parent),
}
needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows refuses these while the file is open")


def meddled(folder, meddle, later_weeks):
    recorder = Recorder(folder)
    session = Session(GREEDY, recorder)
    path, copies = recorder.path_for(week(0)), []
    for n in range(3 + later_weeks):
        [*_] = session.follow(catalog(), week(n), time.time_ns())
        copies.append(path.read_bytes())
        if n == 2:
            meddle(path, copies[0])
    recorder.close()
    assert recorder.warning is None
    return path


@needs_posix
@pytest.mark.parametrize("later_weeks", [0, 2])
@pytest.mark.parametrize("how", MEDDLING)
def test_a_sync_client_loses_nothing(tmp_path, how, later_weeks):
    meddled(tmp_path / "runs", MEDDLING[how], later_weeks)
    states = [frame.load().state for frame in reopened(tmp_path / "runs").frames]
    assert states == [week(n) for n in range(3 + later_weeks)]


@needs_posix
@pytest.mark.parametrize("sound_bytes", [0, 8192])
def test_what_is_no_recording_is_left_and_the_run_goes_on_beside_it(tmp_path, sound_bytes):
    spoilt = []

    def spoil(path, older):
        spoilt.append(older[:sound_bytes].ljust(len(older), b"?"))
        replace_with(path, spoilt[0])

    path = meddled(tmp_path, spoil, 1)
    record(tmp_path, week(4))  # after a restart too
    assert path.read_bytes() == spoilt[0]
    assert len(open_run([path.with_stem(f"{path.stem}-2")], RuleFinder()).frames) == 5


def as_exported(board, building):
    """The exporter writes every live value."""
    tile = board.tiles[board.tile((building.x, building.y))]
    fields = {
        "multiplier": "mult",
        "range": "range",
        "cooldown": "cooldown",
        "activation_count": "count",
        "preview": "raw",
    }
    live = {name: tile[field].item() for name, field in fields.items()}
    return building.model_copy(update=live | {"categories": catalog()[building.tag].piece.categories})


def test_two_hundred_weeks_on_a_full_board_stay_small(tmp_path):
    board = Board(rulebook(), mixed_board(rulebook(), 1, 500))
    recorder = Recorder(tmp_path)
    analysis = Session(GREEDY).advise(catalog(), board.state)
    sizes = []
    for n in range(21):
        board.end_week()
        position = board.to_state()
        live = [as_exported(board, building) for building in position.board.buildings]
        position = position.changed(board=position.board.model_copy(update={"buildings": tuple(live)}))
        recorder.record(catalog(), replace(analysis, state=position), n)
        sizes.append(recorder.path_for(position).stat().st_size)
    assert sizes[0] + (sizes[-1] - sizes[0]) / 20 * 200 * 1.5 < 3e6  # with a reroll or a blueprint every other week


def test_a_later_version_is_refused(tmp_path):
    sqlite3.connect(tmp_path / "new.combo").execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="later combotui"):
        Recording(tmp_path / "new.combo", create=True)


@given(st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 255)), min_size=1, max_size=30), st.floats(0.2, 3))
def test_a_damaged_recording_opens_or_gives_a_clear_error(tmp_path, damage, kept):
    data = bytearray(shipped("sample-run.combo").read_bytes())
    for place, byte in damage:
        data[int(place * len(data))] = byte
    (tmp_path / "damaged.combo").write_bytes(data[: int(kept * len(data))])
    try:
        assert all(frame.load().state.version == 1 for frame in reopened(tmp_path).frames)
    except InputError as error:
        assert "damaged.combo" in str(error)


def test_the_list_of_runs():
    record(runs_folder(), week(0), week(1, phase="menu", score=10**6))
    assert [(run.sample, run.result) for run in list_runs()][:1] == [(False, "cleared")]
    assert (list_runs()[-1].sample, list_runs()[-1].summary.simulated) == (True, True)


def test_a_folder_opens_in_natural_order_without_its_bad_file(tmp_path):
    for name, n in ("week10", 2), ("week2", 1), ("Week1", 0):
        (tmp_path / f"{name}.json").write_text(week(n).to_json())
    (tmp_path / "week3.json").write_text("{")
    run = open_run([tmp_path], RuleFinder())
    assert [frame.summary.milestone.weeks_left for frame in run.frames] == [8, 7, 6]
    assert ["week3.json" in reason for reason in run.skipped] == [True]


def reviewed(tmp_path, *states):
    record(tmp_path, *states)
    return review_run(reopened(tmp_path), GREEDY)


def test_the_review_rates_a_move_against_the_advice(tmp_path):
    blunder = state([*LODGE, ("Well", 0, 0)], weeks=7, run="r", score=90, target=1000, rerolls=2)
    review = reviewed(tmp_path, week(0, target=1000, rerolls=2), blunder)
    (move,), (milestone,) = review.moves, review.milestones
    assert (move.played, move.advised, move.lost, move.costly) == ("Place Well", "Place Forest", 135, True)
    assert (milestone.lost, milestone.rerolls_unspent, milestone.predicted, milestone.actual) == (135, 2, 90, 90)
    assert (milestone.finished, milestone.earners[0].label) == (False, "Hunting Lodge")


@pytest.mark.parametrize(
    ("after", "remark"),
    [
        (week(1), "no loss beyond the noise"),
        (state([*LODGE, ("GoldPan", 3, 3)], weeks=7, run="r"), "points do not measure this card"),
        (state([*LODGE, ("Barn", 3, 3)], weeks=7, run="r"), "the states do not show what was played"),
    ],
)
def test_what_is_not_rated(tmp_path, after, remark):
    (move,) = reviewed(tmp_path, week(0, ["Trees", "GoldPan"]), after).moves
    assert (move.lost, move.remark) == (None, remark)


def test_abandoned_weeks_leave_the_review(tmp_path):
    review = reviewed(tmp_path, week(0), week(1), week(2), week(3), week(1), week(2))
    assert ([move.step for move in review.moves], review.abandoned_steps) == ([0, 4], 3)


def test_passing_over_an_advised_reroll_is_costly_though_no_card_was_better(tmp_path):
    pool = [{"tag": tag} for tag in ("HuntingLodge", "WatchTower", "Plaza")]
    forest = [("Trees", 4, 5), ("Trees", 4, 4), ("Trees", 3, 4)]
    before = state(forest, ["Well"], 1, target=100, rerolls=1, pool=pool, run="r")
    after = state([*forest, ("Well", 9, 9)], weeks=0, target=100, rerolls=1, run="r", phase="menu")
    record(tmp_path, before, after, strategy=Strategy(effort=100))
    (move,) = review_run(reopened(tmp_path), GREEDY).moves
    assert (move.advised, move.lost, move.costly) == ("Reroll", None, True)
    assert move.remark == "a reroll was advised, for 100 points more chance"


def test_a_folder_of_recordings_says_what_to_do(tmp_path):
    record(tmp_path, week(0))
    with pytest.raises(InputError, match="only recordings"):
        open_run([tmp_path], RuleFinder())


PLANTED = [*LODGE, ("Trees", 6, 6)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (week(0), week(3)),
        (week(0), state(PLANTED, weeks=3, index=2, score=700, run="r")),
        (week(0), state([*PLANTED, ("Barn", 1, 1)], index=2, run="r")),
        (state(LODGE, ["Trees"], 0, run="r"), state([*PLANTED, ("Barn", 1, 1)], ["Well"], 0, run="r")),
        (state(LODGE, phase="shop", run="r"), state(PLANTED, ["Well"], 2, score=500, run="r")),
        (week(0, phase="menu", target=0), state(PLANTED, ["Well"], index=4, run="r")),
    ],
    ids=[
        "in one milestone",
        "into the next",
        "to the start of the next",
        "in extra weeks",
        "from a shop",
        "from an end",
    ],
)
def test_weeks_that_were_missed_are_a_gap_and_no_move(tmp_path, before, after):
    review = reviewed(tmp_path, before, after)
    (move,) = review.moves
    assert (move.gap, move.played_tiles, move.lost, move.chance_lost) == (True, (), None, None)
    assert "a gap, where weeks went by unseen" in move_line(move).plain


def test_the_last_move_of_a_milestone_is_no_gap(tmp_path):
    (move,) = reviewed(tmp_path, week(0), state(PLANTED, index=2, run="r")).moves
    assert (move.gap, move.played) == (False, "Place Forest")


def test_a_run_without_an_id_is_one_recording_across_midnight_and_a_restart(tmp_path, monkeypatch):
    for day, n in ("01", 0), ("02", 1):
        monkeypatch.setattr(time, "strftime", lambda _, day=day: f"2030-01-{day}")
        record(tmp_path, week(2 * n, run=None), week(2 * n + 1, run=None))
    assert len(reopened(tmp_path).frames) == 4
    record(tmp_path, state(ground=SAND))
    assert len([*tmp_path.glob("*.combo")]) == 2


@needs_posix
def test_advice_that_comes_late_joins_its_own_state(tmp_path):
    recorder = Recorder(tmp_path)
    for n in range(4):
        for again in 1, 2:  # as after a busy spell
            recorder.record_unadvised(catalog(), week(n), 2 * n + again)
    session = Session(GREEDY, recorder)
    for n in 0, 2:
        [*_] = session.follow(catalog(), week(n), 2 * n + 2)
    recorder.path_for(week(0)).unlink()  # the spare copy has to have followed
    recorder.close()
    found = [frame.load() for frame in reopened(tmp_path).frames]
    assert [(one.state, bool(one.advice)) for one in found] == [(week(n), n % 2 == 0) for n in range(4)]


def far_off(n, **lodge):
    return state(
        [("HuntingLodge", 5, 5, lodge), *LODGE[1:]], ["HuntingLodge"], 8 - n, score=999 * n, run="r", source="game"
    )


def test_a_restart_restores_the_self_check(tmp_path):
    before = record(tmp_path, far_off(0, preview=7), *map(far_off, (1, 2, 3)))[-1]
    (again,) = record(tmp_path, far_off(3))
    assert "The forecast is off" in again.warnings[0]
    assert (again.check, again.offers[0].fidelity) == (before.check, "approximate")
    assert len(record(tmp_path, far_off(4))[0].check.weeks) == 4
