"""The moves and figures of a few seeded runs and boards, as text. A change of structure leaves them as they are.

After a deliberate change, `uv run python tests/signature.py` rewrites tests/signatures/.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path

from combotui.catalog.catalog import Catalog, shipped_rules
from combotui.catalog.rulebook import Rulebook
from combotui.formats.ladder import shipped_ladder
from combotui.game.practice.run import PracticeRun
from combotui.lab.players import Arm, play_out
from combotui.lab.scenes import equipped, in_a_shop, mixed_board

FOLDER = Path(__file__).with_name("signatures")


def _figure(number):
    return "-" if number is None else f"{number + 0.0:.5g}"


def explaining(arm, catalog):
    parsed = Arm.parse(arm)
    return replace(parsed, strategy=replace(parsed.strategy, explains=True)).advisor(catalog)


def _lines(state, advice):
    goal, move, forecast = state.milestone, advice.move, advice.forecast
    held = f"gold {state.gold:g}, counters {state.rerolls}/{state.removes}/{state.dismisses}"
    yield f"{goal.index}.{goal.weeks_left} {state.phase}: {goal.score:.0f} of {goal.target:.0f}, {held}"
    yield f"  week {_figure(advice.week)}, clear {_figure(forecast.chance)}, win {_figure(forecast.run_chance)}"
    for one in (*advice.options, *advice.heirlooms):
        figures = " ".join(map(_figure, (one.weekly_delta, one.one_off, one.value)))
        yield f"    {one.name} {figures} {one.fidelity} {' '.join(f'{x},{y}' for x, y in one.tiles)}".rstrip()
    removal = advice.first_removal
    yield f"  -> {f'Remove {removal.x},{removal.y}, then ' if removal else ''}{move.text}"


def run(arm, seed, rank, milestones):
    catalog, lines = Catalog(shipped_rules()), []
    game = PracticeRun(catalog, seed, (20, 14), shipped_ladder().first(milestones), rank)
    play_out(game, explaining(arm, catalog), watch=lambda found: lines.extend(_lines(found.state, found.advice)))
    return [*lines, f"{game.result}: {' '.join(f'{state.milestone.score:.0f}' for state in game.finished)}"]


def boards(model):
    """Every building that can be dealt stands on some of them, with and without items."""
    catalog = Catalog(shipped_rules())
    rulebook, advisor = Rulebook(catalog), explaining(f"greedy:model={model}", catalog)
    dealt = [entry.tag for entry in catalog.entries if entry.guild and not entry.uncheckable]
    for seed in range(12):
        town = mixed_board(rulebook, seed, 20 + 8 * seed, (20, 14), dealt)
        for state in town, equipped(rulebook, town, seed), in_a_shop(rulebook, town, seed):
            yield from _lines(state, advisor.advise(state).advice)


SIGNATURES = {
    "greedy-run": partial(run, "greedy", 1, 0, 9),
    "lookahead-run": partial(run, "lookahead", 2, 5, 5),
    "search-run": partial(run, "search:effort=40", 3, 10, 5),
    "full-boards": partial(boards, "full"),
    "simple-boards": partial(boards, "simple"),
}


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, make in SIGNATURES.items():
        (FOLDER / f"{name}.txt").write_text("".join(f"{line}\n" for line in make()), "utf-8", newline="\n")
