"""Checks each link from the game to the screen, and says how to mend it."""

from pathlib import Path

from combotui.exporter.anycase import written
from combotui.exporter.steam import Search, exports_folder
from combotui.formats.base import InputError, read_file
from combotui.formats.state import parse_state
from combotui.live.health import REPORT, Finding, Monitor
from combotui.live.log import log_path
from combotui.live.rulefinder import RuleFinder


def _rules(game: Path) -> Finding:
    try:
        catalog = RuleFinder(game=game).catalog(None)
    except InputError as error:
        text = f"{error}. Mend or delete the file; the exporter writes rules.json at each start."
        return Finding("rules", False, text)
    if catalog.is_shipped:
        return Finding("rules", False, "No rules.json yet. The exporter writes it once a run has begun.")
    return Finding("rules", True, f"{len(catalog.entries)} buildings")


def _unreadable(path: Path) -> Finding | None:
    try:
        if written(path) is not None:
            parse_state(read_file(path), str(path))
    except InputError as error:
        return Finding("state", False, f"{error}. {REPORT}")
    return None


def examine(search: Search) -> list[Finding]:
    log = Finding("log", True, f"{log_path()}{'' if written(log_path()) else ' (nothing logged yet)'}")
    if (game := search.folder) is None:
        return [Finding("game", False, search.failure), log]
    path = exports_folder(game) / "state.json"
    *links, state = Monitor(path, game).look().findings
    return [Finding("game", True, str(game)), *links, _rules(game), _unreadable(path) or state, log]
