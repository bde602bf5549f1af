"""From the stand-in game, through the DLL, to advice on screen."""

import pytest
from exports import needs_mono
from whole_run import play

from combotui.planner.advice import RANKS_WARNING


@needs_mono
@pytest.mark.main_job
async def test_a_top_rank_run_is_advised_through_its_first_shop_with_no_untrue_warning(tmp_path):
    game, warnings = await play(tmp_path, 1, lambda game: game.stage == 1 and game.state.milestone.weeks_left < 7)
    assert (game.result, game.finished[0].milestone.is_met) == (None, True)
    assert set(warnings) == {RANKS_WARNING.format(7, 10)}
