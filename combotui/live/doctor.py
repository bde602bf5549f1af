"""Checks each link from the game to the screen, and says how to mend it."""

import sys
import time
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from combotui import wording
from combotui.exporter import installer
from combotui.exporter._steam import Search, exports_folder
from combotui.formats.base import InputError, InputModel, Text, parse_json, read_bytes
from combotui.formats.state import read_state
from combotui.live._log import log_path
from combotui.live.rulefinder import RuleFinder

# The exporter rewrites its diagnostics every 5 seconds for as long as the game runs its frames.
HEARTBEAT_SECONDS = 15
PAUSES = "The game pauses when unfocused unless its run-in-background setting is on."


@dataclass(frozen=True)
class Finding:
    link: str
    ok: bool
    text: str


class Diagnostics(InputModel):
    problems: dict[Text, Text] = Field(default_factory=dict)
    frame_failure: Text | None = None


def _written(path: Path) -> float | None:
    """One look, because a file is briefly absent while Windows replaces it."""
    try:
        return path.stat().st_mtime
    except OSError:
        return None


def _running(game: Path) -> bool:
    beat = _written(exports_folder(game) / "diagnostics.json")
    return beat is not None and time.time() - beat < HEARTBEAT_SECONDS


def _silence(loader: installer.Loader, game: Path) -> str | None:
    """The exporter writes its diagnostics in the game's first frames, before any run."""
    ran, installed = _written(game / loader.log), _written(loader.plugin(game))
    if ran is None or installed is None or ran <= installed or (exports_folder(game) / "diagnostics.json").exists():
        return None
    remedy = f"{loader.if_silent}, or else " if loader.if_silent else ""
    return (
        f"{loader.name} has run, but the exporter has written nothing. Unless the game is still loading, restart it. "
        f"If that does not help, {remedy}report it with --zip."
    )


def _loader(game: Path) -> list[Finding]:
    loader = installer.find_loader(game)
    if loader is None:
        return [Finding("loader", False, installer.no_loader(game))]
    found = Finding("loader", True, loader.name)
    idle = not _running(game)  # a loader can work with its proxy renamed or its log turned off
    if idle and not (game / f"{loader.proxy}.dll").exists():
        found = Finding("loader", False, f"{loader.name} lacks its {loader.proxy}.dll beside the game. Unzip it again.")
    elif idle and not (game / loader.log).exists():
        proton = "" if sys.platform == "win32" else f", with the launch option {loader.launch_option}"
        found = Finding("loader", False, f"{loader.name} has never run. Start the game{proton}")
    if not loader.plugin(game).is_file():
        return [found, Finding("plugin", False, "The exporter is not installed. Run `combotui install`.")]
    if not installer.is_current(loader, game):
        return [
            found,
            Finding("plugin", False, "The exporter is another version's. Quit the game and run `combotui install`."),
        ]
    if silence := _silence(loader, game):
        return [found, Finding("plugin", False, silence)]
    return [found, Finding("plugin", True, str(loader.plugin(game)))]


def _rules(game: Path) -> Finding:
    try:
        catalog = RuleFinder(game=game).catalog(None)
    except InputError as error:
        return Finding(
            "rules", False, f"{error}. Mend or delete the file; the exporter writes rules.json at each start."
        )
    if catalog.placeholder:
        return Finding("rules", False, "No rules.json yet. The exporter writes it once a run has begun.")
    return Finding("rules", True, f"{len(catalog.entries)} buildings")


def _state(game: Path) -> list[Finding]:
    state, heartbeat = exports_folder(game) / "state.json", exports_folder(game) / "diagnostics.json"
    findings = []
    try:
        noted = parse_json(Diagnostics, read_bytes(heartbeat), str(heartbeat)) if heartbeat.exists() else Diagnostics()
        if problems := noted.problems:
            text = f"Could not read {', '.join(list(problems)[:6])}. The game may have changed; report it with --zip."
            findings.append(Finding("members", False, text))
        if noted.frame_failure:
            text = f"Off until the game restarts, after {noted.frame_failure}. Report it with --zip."
            findings.append(Finding("frame", False, text))
        if (stamp := _written(state)) is None:
            return [*findings, Finding("state", False, f"No state yet. Start the game and begin a run. {PAUSES}")]
        read_state(state)
    except InputError as error:
        return [*findings, Finding("state", False, f"{error}. Report it with --zip.")]
    written = f"Written {wording.age(time.time() - stamp)} ago"
    if _running(game):
        return [*findings, Finding("state", True, f"{written}, and the exporter is running.")]
    return [*findings, Finding("state", False, f"{written}, but the game is closed or paused. {PAUSES}")]


def examine(search: Search) -> list[Finding]:
    log = Finding("log", True, f"{log_path()}{'' if _written(log_path()) else ' (nothing logged yet)'}")
    if search.folder is None:
        return [Finding("game", False, search.failure), log]
    game = search.folder
    return [Finding("game", True, str(game)), *_loader(game), _rules(game), *_state(game), log]


def waiting_for(game: Path) -> list[str]:
    """What stands between the player and a first state."""
    return [*(finding.text for finding in _loader(game) if not finding.ok), f"Start the game and begin a run. {PAUSES}"]
