"""Calls whatever lives on in compat/, as a program written against 0.1.0 would."""

import importlib
import pickle
import subprocess
import sys
from dataclasses import replace
from functools import reduce
from unittest import mock

import numpy as np
import pytest
from screens import FIRST, watching
from support import LODGE, board, rulebook

from combotui.compat.table import MEMBERS, MODULES, NAMES
from combotui.game._action import Action


@pytest.mark.parametrize("key", [*MODULES, *NAMES, *MEMBERS])
def test_every_row_of_the_table_resolves(key):
    module, _, path = key.partition(":")
    found = importlib.import_module(f"combotui.{module}")
    assert reduce(getattr, path.split("."), found) is not None if path else dir(found)


def test_nothing_but_the_table_is_loaded_until_an_old_name_is_used():
    code = "import sys, combotui.cli, combotui.tui.launch, combotui.api; "
    code += "print(*(name for name in sys.modules if name.startswith('combotui.compat.')))"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert sorted(loaded.split()) == ["combotui.compat.finder", "combotui.compat.table"]


def test_an_old_path_can_be_starred_patched_and_unpickled():
    from combotui.exporter import _steam
    from combotui.live import steam

    exec("from combotui.tui.desk import *", starred := {})
    assert {"Desk", "Request"} <= starred.keys()
    with mock.patch("combotui.live.steam.steam_roots", list):
        assert _steam.steam_roots() == []
    assert steam.steam_roots() == _steam.steam_roots() != []
    assert pickle.loads(b"ccombotui.live.steam\nSearch\n.") is _steam.Search
    with pytest.raises(ImportError):
        from combotui.live.steam import no_such_name  # noqa: F401


def test_a_play_goes_wherever_an_action_does():
    from combotui.game.moves import Play, play

    move = replace(Play("place", "Trees"), spot=(6, 6))
    assert play(board(LODGE, ["Trees"]), move).state.milestone.score == 135
    assert {move, Action("place", "Trees", ((6, 6),)), Play("skip")} == {Play("place", "Trees", (6, 6)), Action("skip")}


def test_the_world_as_one_flat_record():
    from combotui.game import layout, snapshot

    on = board(LODGE, gold=3)
    on.fields["gold"] += 4
    assert (on.fields["weeks"], on.fields["tiles"]["countdown"][65], snapshot.to_state(on).gold) == (8, 1, 7)
    memory, fields = layout.new_world()
    rulebook().load_into(fields)
    assert np.frombuffer(memory.data, layout.WORLD)["kind_count"] == len(rulebook().kinds)


def test_the_buildings_that_a_gain_affects():
    on = board(LODGE)
    on.gain(on.card("Trees"), on.tile((6, 6)))
    assert "HuntingLodge" in [entry.name for entry in on.affected()]


def test_kernels_that_python_used_to_call():
    from combotui.game import edits, simulator

    on = board(LODGE)
    edits.put_card(on.world, on.tile((6, 6)), on.card("Trees").record)
    assert [on.can_stand(on.card("Barn"), on.tile(spot)) for spot in ((6, 6), (0, 0))] == [False, True]
    assert simulator.play_card(on.world, on.tile((5, 6)), on.card("Barn").record) == 40
    assert simulator.play_removal(on.world, on.tile((4, 4))) == 0
    assert (simulator.play_week_end(on.world), on.weeks) == (90, 7)


def test_rollouts_with_eleven_arguments():
    from combotui.planner.search import Search, Step

    from combotui.planner import rollouts
    from combotui.planner.plans import Prospect, town_distance
    from combotui.planner.strategy import Strategy

    on = board(LODGE, ["Trees"], 2, target=300, blueprints=[{"tag": "Trees", "uses": 2}])
    prospects = [Prospect(on, on.card("Trees"), town_distance(on), source) for source in ("offer", "blueprint")]
    search = Search(on, (), Strategy(effort=20), 1, lambda: False)
    search.run(prospects, Step("skip"), False, [])
    deck, results = search.deck, np.empty((2, 4))
    assert deck.table[:, [rollouts.HELD, rollouts.OFFERED]].tolist() == [[0, 1], [2, 0]]
    assert (deck.reroll_bars(True).tolist(), deck.reroll_income) == (search.bars.tolist(), 0)
    for steps, trees in ([[0, on.tile((6, 6)), 1]], 3), ([[1, on.tile((6, 6)), 0]], 5), ([[-1, -1, 1]], 2):
        arrays = deck.cards, deck.table, deck.opening, deck.tops, search.bars, np.array(steps), search.heat
        rollouts.roll_out(on.world, *arrays, 0, 0, results)
        assert results[:, rollouts.SCORE].tolist() == [45 * trees] * 2


def test_a_place_that_was_already_worded():
    from combotui.wording import short_place

    assert [*map(short_place, ["2 left from the lowest Forest", "elsewhere"])] == ["2L lowest Forest", "elsewhere"]


def test_the_parts_of_a_moves_text():
    from combotui.formats.advice import Move, Removal

    move = Move(action="blueprint", text="Use Well, then Barn")
    removal = Removal(tag=1, label="Well", x=0, y=0, where="on Well", weekly_delta=0, value=0)
    assert (move.now, move.then, removal.place) == ("Use Well", "Barn", "")


async def test_the_desk_and_the_engine(path):
    from combotui.tui.engine import Engine

    from combotui.tui import bars, board_view, lines, pages, panel

    async with watching(path, FIRST) as viewer:
        screen = viewer.app.main
        desk = screen.desk
        assert (desk, isinstance(screen.engine, Engine)) == (screen.view, True)
        assert screen.query_one(board_view.BoardView).desk is screen.query_one(panel.OptionsPanel).desk is desk
        assert lines.Lines(desk=desk, make=bars.status, id="mine").desk is desk
        assert "PLACE" in bars.headline(desk=desk, width=120, _height=30)[0].plain
        assert ("Forest" in pages.details(desk=desk).plain, board_view.heat_scale(desk=desk)[2]) == (True, 135)
        for draw in bars.status, bars.strip, panel.outlook, panel.why, panel.legend:
            assert draw(desk, 80, 30)
        assert [draw(desk, 80, 30) for draw in (bars.banner, bars.timeline)] == [[], []]
        assert bars.waiting(desk, 80, 30) and bars.hints(screen.keymap, desk=desk, width=80, _height=30)
        assert panel.verdict_line(desk=desk) and panel.option_lines(desk, desk.advice, 0, 40, 3)
