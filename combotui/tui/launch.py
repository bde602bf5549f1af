"""Opens the app in the terminal, on a watched file, a practice run or the past, and leaves the terminal as it was."""

import os
import secrets
import signal
import sys
from pathlib import Path

from combotui.formats.base import InputError
from combotui.formats.config import read_config
from combotui.formats.ladder import shipped_ladder
from combotui.game.practice.run import PracticeRun
from combotui.live.archive import open_run
from combotui.live.recorder import Recorder, runs_folder
from combotui.live.rulefinder import RuleFinder
from combotui.planner.strategy import Strategy
from combotui.tui.app import ComboApp
from combotui.tui.workers.feeds import Feed, PracticeFeed, ReplayFeed, WatchFeed


def watch(path: Path, finder: RuleFinder, strategy: Strategy, record: bool) -> int:
    path = (path / "state.json" if path.is_dir() and path.name.lower() != "state.json" else path).absolute()
    if finder.named:
        finder.catalog(path.parent)  # a wrong --rules is better told here than on a waiting screen
    return _run(WatchFeed(path, finder), strategy, str(path) if record else None)


def practise(
    finder: RuleFinder,
    strategy: Strategy,
    seed: int | None,
    record: bool,
    greeting: str = "",
    rank: int = 0,
    milestones: int | None = None,
) -> int:
    ladder = shipped_ladder().first(milestones) if milestones else None
    game = PracticeRun(
        finder.catalog(None), secrets.randbelow(10**6) if seed is None else seed, ladder=ladder, rank=rank
    )
    greeting += f"A simulated practice run at rank {rank}, seed {game.seed}. "
    greeting += "Its gold, its shop and its upgrades' sizes are assumed."
    return _run(PracticeFeed(game, greeting), strategy, secrets.token_hex(4) if record else None)


def replay(paths: list[Path], finder: RuleFinder, strategy: Strategy) -> int:
    return _run(ReplayFeed(open_run(paths, finder)) if paths else None, strategy)


def _run(feed: Feed | None, strategy: Strategy, record_as: str | None = None) -> int:
    """Returns the exit code."""
    app = ComboApp(feed, strategy, None if record_as is None else Recorder(runs_folder(), record_as), read_config())
    drawn_on = sys.stdout if sys.platform == "win32" else sys.stderr
    if not (sys.stdin.isatty() and drawn_on.isatty()):
        raise InputError("the screen needs a terminal. For text, use `combotui advise` or `combotui review`.")
    # Textual restores the terminal after an interrupt, but not after these.
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a script's background job starts with it ignored
    for ending in (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)):
        signal.signal(ending, lambda *_: signal.raise_signal(signal.SIGINT))
    app.run()
    busy = app.main and app.main.threads.busy
    if app.main:
        app.main.threads.finish(seconds=0.3)
    if app.recorder:
        app.recorder.close()
    if busy:
        sys.stdout.flush()
        os._exit(app.return_code or 0)  # a thread that is in the engine can neither be stopped nor torn down
    return app.return_code or 0
