"""Writes rules/sample-run.combo and rules/sample-state.json from one simulated run."""

import tempfile
from pathlib import Path

from combotui.catalog.catalog import Catalog, shipped_rules
from combotui.formats.base import shipped
from combotui.formats.ladder import shipped_ladder
from combotui.formats.state import MAX_RANK, State
from combotui.game.practice.run import PracticeRun
from combotui.lab.players import Arm, play_out
from combotui.live.recorder import Recorder
from combotui.live.session import Session
from combotui.planner.strategy import Strategy

SEED, GUILDS = 10, ("Civic", "Frontier")
SAMPLE_WEEK = 4, 8  # a milestone, and its weeks left


def main() -> None:
    catalog = Catalog(shipped_rules())
    ladder = shipped_ladder()
    # As for a new player, who has not unlocked dismissing.
    locked = {part: getattr(ladder, part).model_copy(update={"dismisses": 0}) for part in ("start", "payout")}
    game = PracticeRun(catalog, SEED, ladder=ladder.model_copy(update=locked), rank=MAX_RANK, guilds=GUILDS)
    states = list[State]()

    def keep(state: State) -> None:
        states.extend(ended for ended in game.finished if ended not in states)
        states.append(state)

    # The player is weaker than the adviser, so that the review has something to say.
    player = Arm.parse("greedy:model=simple,reroll=never").advisor(catalog)
    play_out(game, player, watch=lambda analysis: keep(analysis.state))
    states.append(game.state)
    with tempfile.TemporaryDirectory() as folder:
        recorder = Recorder(Path(folder))
        session = Session(Strategy(), recorder)
        for stamp, state in enumerate(states):
            [*_] = session.follow(catalog, state, stamp)
        recorder.close()
        shipped("sample-run.combo").write_bytes(recorder.path_for(states[0]).read_bytes())
    weeks = (state for state in states if state.phase == "choosing")
    sample = next(state for state in weeks if (state.milestone.index, state.milestone.weeks_left) == SAMPLE_WEEK)
    shipped("sample-state.json").write_text(sample.to_json() + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
