"""One zip for a bug report, with no user name or home path in it."""

import contextlib
import getpass
import platform
import re
import zipfile
from importlib.metadata import version
from pathlib import Path

from combotui.exporter._steam import exports_folder
from combotui.exporter.installer import LOADERS
from combotui.formats._lessons import lessons_path
from combotui.formats.base import InputError
from combotui.formats.config import data_folder
from combotui.formats.state import read_state
from combotui.live._log import log_path
from combotui.live.doctor import Finding
from combotui.live.rulefinder import RuleFinder, require_real_rules
from combotui.planner.strategy import Strategy

LOG_TAIL = 100_000


def scrub(text: str, game: Path | None) -> str:
    for folder, name in (game, "<game>"), (data_folder(), "<data>"), (Path.home(), "<home>"):
        if folder and len(folder.parts) > 1:
            parts = [re.escape(part) for part in re.split(r"[\\/]+", str(folder))]
            text = re.sub(r"[\\/]+".join(parts), name, text, flags=re.IGNORECASE)
    # Under Proton, logs spell the same folders as Windows paths.
    return re.sub(r"(?i)([\\/](?:users|home|run[\\/]+media)[\\/]+)[^\\/\"\r\n]+", r"\1<user>", text)


def _scrub_names(text: str) -> str:
    """For free text only: in a game file, a user called Smith or Well would be a building."""
    names = {Path.home().name}
    with contextlib.suppress(OSError, KeyError):
        names.add(getpass.getuser())
    for name in filter(None, names):
        text = re.sub(rf"(?i)(?<![^\W_]){re.escape(name)}(?![^\W_])", "<user>", text)
    return text


def _advice(game: Path) -> str:
    """The advice for the present state, which holds the self-check."""
    try:
        state, catalog = read_state(exports_folder(game) / "state.json"), RuleFinder(game=game).catalog(None)
        require_real_rules(catalog, state, "state.json")
    except InputError:
        return ""
    from combotui.live.recorder import Recorder, runs_folder
    from combotui.live.session import Session

    *_, analysis = Session(Strategy("greedy")).follow(catalog, state)
    advice = analysis.advice
    # Only a run that was followed has had its weeks checked, and its recording keeps them.
    if recorded := Recorder(runs_folder()).last_advice(state):
        advice = advice.model_copy(update={"check": recorded.check or advice.check})
    return advice.to_json()


def write(path: Path, game: Path | None, findings: list[Finding]) -> None:
    report = [f"combotui {version('combotui')}, Python {platform.python_version()}, {platform.platform()}"]
    report += [f"{'ok' if finding.ok else 'FIX'} {finding.link}: {finding.text}" for finding in findings]
    files = {"doctor.txt": "\n".join(report)}
    sources = [log_path(), lessons_path()]
    if game:
        files["advice.json"] = _advice(game)
        sources += [exports_folder(game) / name for name in ("state.json", "rules.json", "diagnostics.json")]
        sources += [game / loader.log for loader in LOADERS]
    for source in sources:
        with contextlib.suppress(OSError):
            files[source.name] = source.read_text("utf-8", "replace")[-LOG_TAIL if source.suffix == ".log" else 0 :]
    try:
        with zipfile.ZipFile(path, "x", zipfile.ZIP_DEFLATED) as bundle:
            for name, text in files.items():
                if text:
                    bundle.writestr(
                        name, scrub(text, game) if name.endswith(".json") else _scrub_names(scrub(text, game))
                    )
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
