"""The commands. Each imports what it needs when it runs, so that none waits for another's libraries."""

import codecs
import gc
import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.console import Console
from rich.progress import Progress
from rich.prompt import IntPrompt
from rich.text import Text

from combotui.catalog.catalog import ScoringModel
from combotui.exporter import steam
from combotui.formats.base import InputError
from combotui.formats.config import read_config
from combotui.formats.state import MAX_RANK
from combotui.formats.weights import Weights, read_weights
from combotui.jit.progress import reporting_to
from combotui.live.archive import Snapshot, open_run
from combotui.live.log import log_crashes, report_fault, start_logging
from combotui.live.rulefinder import RuleFinder
from combotui.live.stream import STDIN, read_states
from combotui.planner.strategy import PlannerName, Strategy
from combotui.text import wording
from combotui.text.advice_table import advice_table
from combotui.text.arena_table import arena_table
from combotui.text.review_table import review_table

if TYPE_CHECKING:
    from combotui.exporter.sites import Site
    from combotui.lab.arena import Setup
    from combotui.live.session import Session

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

# Bad lines of standard input in a row.
MOST_COMPLAINTS = 3

RulesFile = Annotated[Path | None, typer.Option("--rules", help="The rules.json to score by.")]
GameFolder = Annotated[Path | None, typer.Option("--game", help="The game's folder, if it is not found by itself.")]
ModelName = Annotated[ScoringModel, typer.Option("--model", help="The game's real rules, or the mod's simple ones.")]
Planner = Annotated[PlannerName, typer.Option("--planner", help="How moves are chosen.")]
WeightsFile = Annotated[Path | None, typer.Option("--weights", help="Lookahead weights and reroll threshold.")]
Effort = Annotated[int | None, typer.Option("--effort", min=1, max=10**6, help="Rollouts a decision.")]
Seed = Annotated[int, typer.Option("--seed", min=0, help="Seeds the rollouts.")]
Record = Annotated[bool, typer.Option("--record/--no-record", help="Keep the run for replay.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
Workers = Annotated[int | None, typer.Option("--workers", min=1, help="Processes. Default: one a core, up to 16.")]
Rank = Annotated[int, typer.Option("--rank", min=0, max=MAX_RANK, help="Sets the targets: 0-1, 2-6 or 7-10.")]
Size = Annotated[str, typer.Option("--size", help="The islands' width and height.")]


def _strategy(planner: PlannerName, weights: Path | None, effort: int | None, seed: int = 0) -> Strategy:
    chosen, threshold = read_weights(weights) if weights else Weights(), read_config().reroll_below
    if threshold is not None and "reroll_below" not in chosen.model_fields_set:
        chosen = chosen.model_copy(update={"reroll_below": threshold})
    return Strategy(planner, weights=chosen, effort=effort, seed=seed)


def _search(game: Path | None) -> steam.Search:
    return steam.find_game(game, read_config().game)


def _game_folder(game: Path | None) -> Path:
    search = _search(game)
    if search.folder is None:
        raise InputError(search.failure)
    return search.folder


def _finder(rules: Path | None, game: Path | None, model: ScoringModel) -> RuleFinder:
    return RuleFinder(rules, _game_folder(game) if game else _search(None).folder, model)


@contextmanager
def _progress() -> Iterator[Progress]:
    """Bars on standard error, with one for the compiler if it runs."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bars:
        task = bars.add_task("Compiling the engine, once only", total=1, visible=False)
        with reporting_to(lambda share: bars.update(task, completed=share, visible=share < 1)):
            yield bars


def _complain(error: Exception) -> None:
    print(f"combotui: {error}", file=sys.stderr, flush=True)


def _watch(path: Path | None, finder: RuleFinder, strategy: Strategy, record: bool) -> int:
    from combotui.tui import launch

    path = path or steam.exports_folder(finder.game or _game_folder(None)) / "state.json"
    return launch.watch(path, finder, strategy, record)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    game: GameFolder = None,
    rules: RulesFile = None,
    model: ModelName = "full",
    planner: Planner = "search",
    weights: WeightsFile = None,
    effort: Effort = None,
    record: Record = True,
) -> None:
    """A planning assistant for Combolands. With no command, it watches the game or else opens a practice run."""
    if show_version:
        print(f"combotui {version('combotui')}")
        raise typer.Exit
    if context.invoked_subcommand:
        if (game, rules, model, planner, weights, effort, record) != (None, None, "full", "search", None, None, True):
            raise InputError(f"options go after the command: combotui {context.invoked_subcommand} --help")
        return
    from combotui.tui import launch

    finder, strategy = _finder(rules, game, model), _strategy(planner, weights, effort)
    if finder.game:
        raise typer.Exit(_watch(None, finder, strategy, record))
    search = _search(game)
    missing = "Combolands was not found; `combotui doctor` says where it looked." if search.looked_in[1:] else None
    raise typer.Exit(launch.practise(finder, strategy, None, record, f"{missing or search.failure}\n"))


@app.command()
def watch(
    state: Annotated[Path | None, typer.Argument(help="It need not exist yet. Default: the exporter's.")] = None,
    game: GameFolder = None,
    rules: RulesFile = None,
    model: ModelName = "full",
    planner: Planner = "search",
    weights: WeightsFile = None,
    effort: Effort = None,
    seed: Seed = 0,
    record: Record = True,
) -> None:
    """Follow a state file."""
    raise typer.Exit(_watch(state, _finder(rules, game, model), _strategy(planner, weights, effort, seed), record))


@app.command()
def play(
    seed: Annotated[int | None, typer.Option(min=0, help="The island and the draws. Default: a new one.")] = None,
    game: GameFolder = None,
    rules: RulesFile = None,
    model: ModelName = "full",
    planner: Planner = "search",
    weights: WeightsFile = None,
    effort: Effort = None,
    record: Record = True,
    five: Annotated[bool, typer.Option("--five", help="Only the first five milestones.")] = False,
    rank: Rank = 0,
) -> None:
    """Play a practice run on the simulator."""
    from combotui.tui import launch

    finder, strategy = _finder(rules, game, model), _strategy(planner, weights, effort)
    raise typer.Exit(launch.practise(finder, strategy, seed, record, rank=rank, milestones=5 if five else None))


@app.command()
def replay(
    paths: Annotated[list[Path] | None, typer.Argument(help="A recording, a folder of states, or states.")] = None,
    game: GameFolder = None,
    rules: RulesFile = None,
    model: ModelName = "full",
    planner: Planner = "search",
    weights: WeightsFile = None,
    effort: Effort = None,
    seed: Seed = 0,
) -> None:
    """Step through a past run. With no path, list the runs."""
    from combotui.tui import launch

    finder = _finder(rules, game, model) if paths else RuleFinder()
    raise typer.Exit(launch.replay(paths or [], finder, _strategy(planner, weights, effort, seed)))


@app.command()
def advise(
    states: Annotated[list[Path], typer.Argument(help="States of one run, in order. - reads a state a line.")],
    as_json: AsJson = False,
    maps: Annotated[bool, typer.Option("--maps", help="Add each option's maps to the JSON.")] = False,
    game: GameFolder = None,
    rules: RulesFile = None,
    model: ModelName = "full",
    planner: Planner = "search",
    weights: WeightsFile = None,
    effort: Effort = None,
    seed: Seed = 0,
) -> None:
    """Print the advice for states."""
    finder, strategy = _finder(rules, game, model), _strategy(planner, weights, effort, seed)
    failed, in_a_row = False, 0

    @cache
    def session() -> "Session":
        from combotui.live.session import Session

        gc.freeze()  # or each full collection would walk every module
        return Session(strategy)

    def print_advice(found: Snapshot) -> InputError | None:
        try:
            with _progress():
                analysis = session().advise(found.catalog, found.state)
            advice = analysis.advice_with_maps() if maps and as_json else analysis.advice
            advice = advice.model_copy(update={"warnings": (*found.faults, *advice.warnings)})
            if as_json:
                print(advice.to_json(), flush=True)
            else:
                Console().print(advice_table(found.state, advice), "")
        except OSError:
            raise  # no one is listening any more
        except Exception as error:  # one state must not end the advice for the rest
            return InputError(report_fault(error))
        return None

    for found in read_states(states, sys.stdin.buffer, finder):
        fault = found if isinstance(found, InputError) else print_advice(found)
        if fault is None:
            in_a_row = 0
            continue
        failed, in_a_row = True, in_a_row + 1
        if in_a_row <= MOST_COMPLAINTS or STDIN not in states:
            _complain(fault)
        elif in_a_row == MOST_COMPLAINTS + 1:
            _complain(InputError("more bad lines follow. Name a state that spans several lines as a file."))
        if as_json and STDIN in states:
            print(json.dumps({"error": str(fault)}), flush=True)  # a program waits for a line for each of its own
    raise typer.Exit(failed)


@app.command()
def review(
    paths: Annotated[list[Path], typer.Argument(help="A recording, a folder of states, or states.")],
    as_json: AsJson = False,
    game: GameFolder = None,
    rules: RulesFile = None,
    model: ModelName = "full",
    planner: Planner = "search",
    effort: Effort = None,
) -> None:
    """Print where a run was won or lost."""
    run = open_run(paths, _finder(rules, game, model))
    from combotui.review.reviewer import review_run

    with _progress() as progress:
        task = progress.add_task("Reviewing", total=len(run.frames))
        found = review_run(run, _strategy(planner, None, effort), lambda: progress.advance(task))
    if as_json:
        print(found.model_dump_json(ensure_ascii=True))
    else:
        Console().print(review_table(found))


def _ask_which(found: "list[Site]") -> "Site":
    for number, site in enumerate(found, 1):
        print(f"{number}  {site.loader.name} in {site.label}")
    choices = [str(number) for number in range(1, len(found) + 1)]
    return found[IntPrompt.ask("Which do you play with?", choices=choices, default=1) - 1]


@app.command()
def install(
    game: GameFolder = None,
    profile: Annotated[str | None, typer.Option(help="A mod manager's profile, by name or folder.")] = None,
) -> None:
    """Put the exporter into the game."""
    from combotui.exporter import installer

    asking = [_ask_which] if sys.stdin and sys.stdin.isatty() else []
    print(installer.install(_game_folder(game), profile, *asking))


@app.command()
def uninstall(game: GameFolder = None) -> None:
    """Take the exporter, and the files that it wrote, out of the game."""
    from combotui.exporter import installer

    # A profile, and what a removed game leaves behind, still hold the exporter.
    search = _search(game)
    if search.folder is None:
        print(search.failure)
    print(installer.uninstall(search.folder or next(filter(Path.is_dir, search.looked_in), search.looked_in[0])))


@app.command()
def doctor(
    game: GameFolder = None,
    bundle: Annotated[Path | None, typer.Option("--zip", help="Also write a bug report to this file.")] = None,
) -> None:
    """Check each link from the game to the screen."""
    from combotui.live import bugreport
    from combotui.live.doctor import examine

    search = _search(game)
    findings = examine(search)
    for finding in findings:
        verdict = ("ok   ", "green") if finding.ok else ("FIX  ", "bold red")
        Console(soft_wrap=True).print(Text.assemble(verdict, (f"{finding.link:<9}", "bold"), finding.text))
    if bundle:
        bugreport.write(bundle, search.folder, findings)
        print(f"Wrote {bundle}")
    raise typer.Exit(not all(finding.ok for finding in findings))


def _setup(rules: Path | None, model: ScoringModel, milestones: int | None, size: str) -> "Setup":
    sides = [int(side) for side in size.lower().split("x") if side.isdecimal()]
    if len(sides) != 2 or not all(8 <= side <= 256 for side in sides):
        raise InputError(f"--size {size}: should be like 44x27, from 8 to 256 a side")
    catalog = RuleFinder(rules, None, model).catalog(None)
    from combotui.lab.arena import Setup

    return Setup(catalog.rules, catalog.corrections, model, milestones, (sides[0], sides[1]), catalog.item_corrections)


@app.command()
def arena(
    a: Annotated[str, typer.Argument(help="random, greedy, lookahead or search, with switches: lookahead:room=off")],
    b: str,
    games: Annotated[int, typer.Option(min=2, max=100_000, help="Pairs of games.")] = 100,
    runs: Annotated[bool, typer.Option("--runs", help="The first five milestones of a run, instead of one.")] = False,
    seeds: Annotated[Literal["dev", "fresh"], typer.Option(help="Tune on dev; publish from fresh.")] = "dev",
    size: Size = "24x16",
    workers: Workers = None,
    as_json: AsJson = False,
    rules: RulesFile = None,
    model: ModelName = "full",
    nine: Annotated[bool, typer.Option("--nine", help="All nine milestones of a run.")] = False,
    rank: Rank = MAX_RANK,
    endless: Annotated[bool, typer.Option("--endless", help="Whole runs, each until it is lost.")] = False,
    steeper: Annotated[float, typer.Option(min=1, max=4, help="Multiplies the targets again at each milestone.")] = 1,
) -> None:
    """Compare two planners on identical simulated games."""
    from combotui.lab.arena import compare
    from combotui.lab.players import Arm

    arms, setup = (
        (Arm.parse(a), Arm.parse(b)),
        _setup(rules, model, 9 if nine or endless else 5 if runs else None, size),
    )
    setup = replace(setup, rank=rank, endless=endless, steeper=steeper)
    with _progress() as progress:
        task = progress.add_task("Playing", total=2 * games)
        report = compare(setup, *arms, games, seeds, workers, lambda: progress.advance(task))
    if as_json:
        print(report.model_dump_json(ensure_ascii=True))
    else:
        Console().print(arena_table(report))


def _train_value(setup: "Setup", games: int, generations: int, seed: int, workers: int | None, out: Path) -> None:
    from combotui.formats.value import shipped_value
    from combotui.lab.trainer import check_destination

    try:
        from combotui.lab import self_play
    except ModuleNotFoundError as error:
        raise InputError(f"--value needs {error.name}. Install combotui[train], which has it") from error
    check_destination(picture := out.with_suffix(".png"))
    with _progress() as progress:
        advance = partial(progress.advance, progress.add_task("Playing", total=games * generations))
        found = self_play.train(setup, shipped_value(), games, generations, seed, workers, advance)
    Console().print(self_play.table(found))
    self_play.plot(found, picture)
    if any(generation.is_adopted for generation in found):
        out.write_text(found[-1].value.to_json(), encoding="utf-8")
        print(f"Wrote {out} and {picture}. The search uses it once it takes the place of rules/value.json.")
    else:
        print(f"No fit did better on the held-out runs, so only {picture} was written.")


@app.command()
def train(
    out: Annotated[Path, typer.Option(help="Written only for a visible held-out gain.")] = Path("trained-weights.json"),
    games: Annotated[int, typer.Option(min=2, max=10_000, help="To fit on; with --value, runs in a generation.")] = 40,
    generations: Annotated[int, typer.Option(min=1)] = 5,
    population: Annotated[int, typer.Option(min=4)] = 12,
    size: Size = "24x16",
    workers: Workers = None,
    rules: RulesFile = None,
    model: ModelName = "full",
    seed: Seed = 0,
    value: Annotated[bool, typer.Option("--value", help="Instead, fit the search's value of a position.")] = False,
) -> None:
    """Fit the lookahead's weights and the reroll threshold."""
    from combotui.lab import trainer

    out = Path("trained-value.json") if value and out == Path("trained-weights.json") else out
    trainer.check_destination(out)
    setup = _setup(rules, model, None, size)
    if value:
        _train_value(setup, games, generations, seed, workers, out)
        return
    with _progress() as progress:
        task = progress.add_task("Training", total=trainer.games_played(games, generations, population))
        fit = trainer.fit(setup, games, generations, population, seed, workers, lambda: progress.advance(task))
    Console().print(trainer.table(fit))
    print(trainer.save_if_better(fit, out))


@app.command()
def bench(
    accuracy: Annotated[
        bool, typer.Option("--accuracy", help="Instead, hold the value maps to the simulator.")
    ] = False,
    repeats: Annotated[int, typer.Option(min=1, help="Each figure is the median of so many.")] = 7,
    beside: Annotated[str | None, typer.Option(help="Another release's combotui, to time on the same boards.")] = None,
) -> None:
    """Time the engine and the screen."""
    from combotui.lab import bench

    for result in bench.accuracy() if accuracy else bench.speed(repeats, beside):
        Console(width=120).print(result, "")  # or a pipe would crop its figures


def _plainly(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    return wording.plain(error.object[error.start : error.end]).encode("ascii", "replace"), error.end


def main() -> None:
    gc.set_threshold(20_000)  # a state is thousands of small objects, and none is in a cycle
    codecs.register_error("plainly", _plainly)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plainly")  # a pipe on Windows takes only the local code page
    start_logging()
    log_crashes()
    try:
        app()
    except (InputError, OSError) as error:
        _complain(error)
        sys.exit(1)
