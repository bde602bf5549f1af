"""One zip for a bug report, with no user name or home path in it."""

import contextlib
import getpass
import json
import os
import platform
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import version
from pathlib import Path

from combotui.catalog.catalog import Catalog, shipped_rules
from combotui.exporter.sites import sites
from combotui.exporter.steam import exports_folder
from combotui.formats.base import InputError, read_file
from combotui.formats.config import data_folder
from combotui.formats.lessons import lessons_path
from combotui.formats.state import parse_state
from combotui.live.health import Finding
from combotui.live.log import crash_path, log_path
from combotui.live.rulefinder import RuleFinder
from combotui.planner.strategy import Strategy

LOG_TAIL = 100_000
_USER_FOLDER = re.compile(r"(?i)([\\/](?:users|home|run[\\/]+media)[\\/]+)((?:[^\\/\"'\r\n]|'(?=\w))+)")
# Their text is the game's, in which a user called Smith or Well would be a building.
_GAME_FILES = {"state.json", "rules.json", "advice.json", "learned.json"}


def scrub(text: str, game: Path | None) -> str:
    for folder, name in (game, "<game>"), (data_folder(), "<data>"), (Path.home(), "<home>"):
        if folder and len(folder.parts) > 1:
            parts = [re.escape(part) for part in re.split(r"[\\/]+", str(folder))]
            text = re.sub(r"[\\/]+".join(parts), name, text, flags=re.IGNORECASE)
    # Under Proton, logs spell the same folders as Windows paths.
    return _USER_FOLDER.sub(r"\1<user>", text)


def _user_names(texts: Iterable[str]) -> set[str]:
    """This system's, and any that a path gives away."""
    names = {Path.home().name, *(name for text in texts for _, name in _USER_FOLDER.findall(text))}
    with contextlib.suppress(OSError, KeyError):
        names.add(getpass.getuser())
    return names


def _any_of(words: set[str]) -> str:
    return "|".join(map(re.escape, sorted(filter(None, words), key=len, reverse=True))) or "<user>"


def _each_text(content: object, change: Callable[[str], str]) -> object:
    if isinstance(content, dict):
        return {change(key): _each_text(value, change) for key, value in content.items()}
    if isinstance(content, list):
        return [_each_text(value, change) for value in content]
    return change(content) if isinstance(content, str) else content


def _readable(name: str, text: str) -> object:
    """JSON is scrubbed by its texts, since its escapes would hide a name."""
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(text) if name.endswith(".json") else text
    return text


def _scrubbed(files: dict[str, str], game: Path | None) -> Iterator[tuple[str, str]]:
    contents = {name: _readable(name, text) for name, text in files.items()}
    names = _user_names(c if isinstance(c, str) else json.dumps(c, ensure_ascii=False) for c in contents.values())
    buildings = {name for entry in Catalog(shipped_rules()).entries for name in (entry.name, entry.label)}

    # A building's name is spared, unless it is spelt just like a user's and stands in a sentence.
    word = re.compile(rf"(?<![^\W_])(?:(?P<building>{_any_of(buildings - names)})|(?i:{_any_of(names)}))(?![^\W_])")
    folder = re.compile(rf"(?i)(?<=[\\/])(?:{_any_of(names)})(?![^\W_])")

    def in_paths(text: str) -> str:
        return folder.sub("<user>", scrub(text, game))

    def anywhere(text: str) -> str:
        return text if text in buildings else word.sub(lambda found: found["building"] or "<user>", in_paths(text))

    for name, content in contents.items():
        clean = _each_text(content, in_paths if name in _GAME_FILES else anywhere)
        text = clean if isinstance(clean, str) else json.dumps(clean)
        yield name, text[-LOG_TAIL:] if name.endswith(".log") else text


def _advice(game: Path) -> str:
    """The advice for the present state, which holds the self-check."""
    try:
        state = parse_state(read_file(exports_folder(game) / "state.json"), "state.json")
        catalog = RuleFinder(game=game).catalog(None)
    except InputError:
        return ""
    from combotui.live.recorder import Recorder, runs_folder
    from combotui.live.session import Session

    analysis = Session(Strategy("greedy")).advise(catalog, state)
    advice = analysis.advice
    # Only a run that was followed has had its weeks checked, and its recording keeps them.
    if recorded := Recorder(runs_folder()).last_advice(state):
        advice = advice.model_copy(update={"check": recorded.check or advice.check})
    return advice.to_json()


def write(path: Path, game: Path | None, findings: list[Finding]) -> None:
    report = [f"combotui {version('combotui')}, Python {platform.python_version()}, {platform.platform()}"]
    report += [f"{'ok' if finding.ok else 'FIX'} {finding.link}: {finding.text}" for finding in findings]
    files = {"doctor.txt": "\n".join(report)}
    sources = [log_path(), crash_path(), lessons_path()]
    if game:
        files["advice.json"] = _advice(game)
        sources += [
            exports_folder(game) / name for name in ("state.json", "rules.json", "diagnostics.json", "memory.txt")
        ]
        sources += [site.log for site in reversed(sites(game))]  # of two with one name, the later run's is kept
    for source in filter(os.path.isfile, sources):
        with contextlib.suppress(OSError):
            # Cut again once scrubbed, so that no half of a name begins it.
            files[source.name] = source.read_text("utf-8-sig", "replace")[-2 * LOG_TAIL * (source.suffix == ".log") :]
    try:
        with zipfile.ZipFile(path, "x", zipfile.ZIP_DEFLATED) as bundle:
            for name, text in _scrubbed(files, game):
                if text:
                    bundle.writestr(name, text)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
