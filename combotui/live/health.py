"""The health of the feed from the game: one account, which the screen, `advise` and the doctor all read."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from combotui.exporter import installer
from combotui.exporter.anycase import written
from combotui.exporter.sites import Site, sites
from combotui.exporter.steam import exports_folder, is_game, last_played
from combotui.formats.base import InputError, parse_json, read_file
from combotui.formats.diagnostics import Diagnostics
from combotui.formats.state import State
from combotui.text import wording

# The exporter rewrites its diagnostics every 5 seconds for as long as the game runs its frames.
HEARTBEAT_SECONDS = 15
# A silence up to this long is taken for a pause, and a longer one for a game that has been closed.
PAUSE_SECONDS = 600
# A loader may write its log only as the game starts.
LONGEST_SITTING = 12 * 3600
_LONGEST_PAUSE = 3600  # between the last heartbeat and quitting
PAUSES = "The game pauses when unfocused unless its run-in-background setting is on."
REPORT = "Report it with `combotui doctor --zip report.zip`."

Status = Literal["live", "paused", "old"]


@dataclass(frozen=True)
class Finding:
    link: str
    ok: bool
    text: str


@dataclass(frozen=True)
class Health:
    status: Status = "live"
    findings: tuple[Finding, ...] = ()
    unread: tuple[str, ...] = ()

    def _failing(self, *links: str) -> tuple[str, ...]:
        return tuple(finding.text for finding in self.findings if not finding.ok and finding.link in links)

    @property
    def setup_faults(self) -> tuple[str, ...]:
        """A loader that has only just gone silent is not at fault, whatever its files say."""
        return self._failing(*["loader"] * (self.status == "old"), "plugin", "members")

    @property
    def faults(self) -> tuple[str, ...]:
        """What a player has to know beside a state. A pause is none of it: the state still holds."""
        return self.setup_faults + self._failing("state") * (self.status == "old")

    def marked(self, state: State) -> State:
        return state.changed(unread=self.unread) if self.unread else state


def _ago(stamp: float) -> str:
    since = time.time() - stamp
    if since < -HEARTBEAT_SECONDS:
        return f"{wording.age(-since)} ahead of the clock"
    return f"{wording.age(since)} ago"


def _loader_finding(site: Site, beat: float, running: bool) -> Finding:
    renamed = f", through {site.proxy.name}" if site.proxy and site.proxy.stem.lower() != site.loader.proxy else ""
    name = f"{site.loader.name}{f' in {site.label}' if site.manager else ''}{renamed}"
    if running:  # that outweighs whatever its files say
        return Finding("loader", True, name)
    if site.fault:
        return Finding("loader", False, site.fault)
    logged = written(site.log)
    if logged is None:
        return Finding("loader", False, f"{name} has never run, or keeps no log. {site.how_to_start}")
    played, installed, ran = last_played(site.game), written(site.plugin), max(logged, beat)
    if played and played > ran + (_LONGEST_PAUSE if beat >= logged else LONGEST_SITTING):
        text = f"{name} last ran {_ago(ran)}, but the game was played {_ago(played)}, without it."
        return Finding("loader", False, f"{text} {site.how_to_start}")
    if installed and installed > ran + LONGEST_SITTING:
        text = f"{name} last ran {_ago(ran)}, before the exporter was installed."
        return Finding("loader", False, f"{text} {site.how_to_start}")
    return Finding("loader", True, f"{name}, last run {_ago(ran)}")


def _plugin_finding(site: Site, among: list[Site], beat: float, version_run: str | None) -> Finding:
    name = site.name if [other.name.lower() for other in among].count(site.name.lower()) == 1 else site.root
    command = f'`combotui install --profile "{name}"`' if among[1:] else "`combotui install`"
    installed, ran = written(site.plugin), written(site.log)
    if installed is None:
        return Finding("plugin", False, f"The exporter is not installed in {site.label}. Run {command}.")
    if not installer.is_current(site.loader, site.root):
        return Finding("plugin", False, f"The exporter is another version's. Quit the game and run {command}.")
    if version_run not in (None, installer.VERSION):
        return Finding("plugin", False, "The game was last started with another version's exporter. Start it again.")
    # The exporter writes its diagnostics in the game's first frames, before any run.
    if ran and ran > installed and beat < ran - _LONGEST_PAUSE:
        remedy = f"{site.loader.if_silent}, or else " if site.loader.if_silent else ""
        text = (
            f"{site.loader.name} has run, but the exporter has written nothing. Unless the game is still loading, "
            f"restart it. If that does not help, {remedy}{REPORT.lower()}"
        )
        return Finding("plugin", False, text)
    return Finding("plugin", True, str(site.plugin))


def _loader(game: Path, beat: float, running: bool, version: str | None) -> list[Finding]:
    """Of several, the one that ran last, unless the exporter has been put into another since."""
    try:
        if not (found := sites(game)):
            return [Finding("loader", False, installer.no_loader(game))]
        site = max(found, key=lambda site: site.last_used)
        return [_loader_finding(site, beat, running), _plugin_finding(site, found, beat, version)]
    except OSError as error:
        return [Finding("plugin", False, f"Could not check {error.filename}: {error.strerror}")]


def _reading(noted: Diagnostics) -> list[Finding]:
    findings = []
    if noted.unread:
        text = f"The exporter cannot read {', '.join(noted.unread)}. The game may have changed. {REPORT}"
        findings.append(Finding("members", False, text))
    # A missed guess is not the player's to mend, and the advice goes on.
    if missed := noted.missed_guesses:
        findings += [
            Finding("guess", True, t) for t in (*missed, "A report made with --zip would help us to read these.")
        ]
    if noted.frame_failure:
        findings.append(Finding("frame", False, f"Off until the game restarts, after {noted.frame_failure}. {REPORT}"))
    return findings


class _Pulse:
    """How long a file has been still. A change that was seen counts whatever the clocks say."""

    def __init__(self, path: Path) -> None:
        self.path, self.stamp, self._seen = path, written(path), -float("inf")

    def look(self) -> None:
        if (stamp := written(self.path)) not in (self.stamp, None):
            self._seen = time.monotonic()
        self.stamp = stamp

    @property
    def since_seen(self) -> float:
        return time.monotonic() - self._seen

    @property
    def silence(self) -> float:
        by_date = time.time() - (self.stamp or 0)
        return min(self.since_seen, by_date if by_date > -HEARTBEAT_SECONDS else float("inf"))


class Monitor:
    """Looks at the files around a state.json and, if that is in a game's folder, at the game's loader."""

    def __init__(self, path: Path, game: Path | None = None) -> None:
        self._state, self._beat = _Pulse(path), _Pulse(path.with_name("diagnostics.json"))
        self._noted = Diagnostics()
        around = filter(is_game, filter(None, [game, *path.absolute().parents[2:3]]))
        self._game = next((one for one in around if exports_folder(one).absolute() == path.absolute().parent), None)

    def look(self) -> Health:
        self._state.look()
        self._beat.look()
        beat, running = self._beat.stamp or 0, self._beat.silence < HEARTBEAT_SECONDS
        reading, noted = self._read_diagnostics(), self._noted
        loader = _loader(self._game, beat, running, noted.exporter) if self._game else []
        status = self._status(running)
        findings = *loader, *reading, *([self._state_finding(running, status)] if beat or self._game else [])
        return Health(status, findings, noted.unread)

    def _read_diagnostics(self) -> list[Finding]:
        try:
            self._noted = parse_json(Diagnostics, read_file(self._beat.path), str(self._beat.path))
        except InputError as error:
            if not isinstance(error.__cause__, OSError):  # it is gone or locked for a moment whenever it is replaced
                return [Finding("members", False, f"{error}. {REPORT}")]
        return _reading(self._noted)

    @property
    def _is_left_over(self) -> bool:
        """From before the game was last started."""
        return not self._noted.state_written and (self._state.stamp or 0) <= (self._beat.stamp or 0)

    def _status(self, running: bool) -> Status:
        if self._state.since_seen < HEARTBEAT_SECONDS:
            return "live"
        if self._is_left_over:
            return "old"
        if running:
            return "live"
        if self._beat.stamp is None:  # whatever writes the state gives no other sign
            return "live" if self._state.silence < PAUSE_SECONDS else "old"
        return "paused" if min(self._beat.silence, self._state.since_seen) < PAUSE_SECONDS else "old"

    def _state_finding(self, running: bool, status: Status) -> Finding:
        if (stamp := self._state.stamp) is None:
            return Finding("state", False, f"No state yet. Start the game and begin a run. {PAUSES}")
        if running and self._is_left_over:
            return Finding("state", False, f"The state was written {_ago(stamp)}, and no run has been loaded since.")
        if running:
            return Finding("state", True, f"Written {_ago(stamp)}, and the exporter is running.")
        if status == "paused":
            return Finding("state", True, f"Written {_ago(stamp)}, and the game is paused or just closed. {PAUSES}")
        return Finding(
            "state", False, f"The state was written {_ago(stamp)}, and the game is closed or paused. {PAUSES}"
        )
