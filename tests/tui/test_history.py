from screens import FIRST, SECOND, opened, watching
from support import LODGE, state, write_rules

from combotui.live.archive import open_run
from combotui.live.recorder import Recorder
from combotui.live.rulefinder import RuleFinder
from combotui.text.review_table import notable
from combotui.tui.workers.feeds import ReplayFeed


async def test_looking_back_and_a_restart(path, tmp_path):
    async with watching(path, FIRST, recorder=Recorder(tmp_path)):
        pass
    async with watching(path, SECOND, recorder=Recorder(tmp_path)) as viewer:
        assert ", mean 15" in viewer.text
        await viewer.press("[")
        assert "step 1/2" in viewer.text and "no mean yet" in viewer.text
        await viewer.press("end")
        assert "live" in viewer.text and ", mean 15" in viewer.text


async def test_the_draw_mean_of_a_step_does_not_depend_on_the_way_there(tmp_path):
    third = state([*LODGE, ("Trees", 6, 6), ("Barn", 5, 6)], ["Well"], 6, run="r")
    for n, position in enumerate([FIRST, SECOND, third]):
        (tmp_path / f"{n}.json").write_text(position.to_json())
    write_rules(tmp_path)
    async with opened(ReplayFeed(open_run([tmp_path], RuleFinder()))) as viewer:
        played = []
        for key in "end", "[", "home", "]", "]":
            await viewer.press(key)
            played.append(viewer.view.advice.reroll.played)
        assert played == [(15, 15), (15,), (), (15,), (15, 15)]


async def test_replay_of_the_sample_from_the_list():
    async with opened(None) as viewer:
        assert "sample, simulated" in viewer.text
        await viewer.press("enter", "}")
        assert "Hamlet" in viewer.lines[0]
        assert viewer.view.advice.offers == viewer.view.frames[viewer.view.step].load().advice.offers
        await viewer.press("home", "n")
        assert "gave up" in viewer.lines[-2]
        await viewer.press("home", "t")
        assert "WHAT-IF" in viewer.text
        await viewer.press("v")
        chosen = viewer.view.review.moves.index(notable(viewer.view.review)[0][1])
        await viewer.press("down", "enter")
        assert viewer.view.step == viewer.view.review.moves[chosen].step


async def test_a_new_run_ends_a_look_back(path):
    async with watching(path, FIRST) as viewer:
        path.write_text(SECOND.to_json())
        await viewer.sees("7 wk left")
        await viewer.press("[")
        path.write_text(state(offers=["Well"], weeks=3, run="next").to_json())
        await viewer.sees("3 wk left")
        assert viewer.view.step is None
