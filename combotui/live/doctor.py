"""Checks each link from the game to the screen, and says how to mend it."""

import time
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from combotui import wording
from combotui.exporter import installer
from combotui.exporter._anycase import written
from combotui.exporter._sites import Site, sites
from combotui.exporter._steam import Search, exports_folder, last_played
from combotui.formats.base import InputError, InputModel, Text, parse_json, read_bytes
from combotui.formats.state import read_state
from combotui.live._log import log_path
from combotui.live.rulefinder import RuleFinder

# The exporter rewrites its diagnostics every 5 seconds for as long as the game runs its frames.
HEARTBEAT_SECONDS = 15
# A loader may write its log only as the game starts.
LONGEST_SITTING = 12 * 3600
_LONGEST_PAUSE = 3600  # between the last heartbeat and quitting
PAUSES = "The game pauses when unfocused unless its run-in-background setting is on."
# For each of the exporter's guesses at a name in the game: what it is for, and what a miss means to the player.
GUESSES = {
    "blueprints.charges": ("how many buildings a blueprint has left", "each counts as one whole card"),
    "builtThisWeek": ("which buildings were built this week", "it goes by what stood as the week began"),
    "consumables.sell": ("what a consumable sells for", "it assumes 2 gold"),
    "copies": ("how many copies a card places before it is dealt", "it uses the published counts"),
    "heirloomValue": ("what your heirlooms sell for together", "it goes by their prices"),
    "heirlooms.categories": ("the categories that an heirloom has rolled", "what rests on them is not counted"),
    "heirlooms.left": ("what is left of an heirloom's charges or countdown", "they are taken to be full"),
    "heirlooms.multiplier": ("an heirloom's own Mult", "what it has gained is not counted"),
    "heirlooms.sell": ("what an heirloom sells for", "it goes by the price"),
    "milestone.endless": ("which endless round this is", "it counts how often the target has doubled"),
    "milestone.endlessTarget": ("the first endless target", "it is a guess until you have reached it once"),
    "paintWeeks": ("the weeks left on a paint", "advice on painted buildings is less sure"),
    "placeAnywhere": ("whether the next building may go anywhere", "it watches for the potion being used"),
    "rank": ("your rank", "it goes by the targets, and in the first milestone by your last run"),
    "rareDraw": ("whether the next draw is Rare or better", "it watches for the potion and the Inn"),
    "shop.categories": ("the categories of an heirloom on sale", "what rests on them is not counted"),
    "shop.sold": ("which wares have been sold", "it goes by what you paid and gained, and leaves out any in doubt"),
    "shop.untagged": ("the shop's counters and sealed packs", "they get no advice"),
    "stored": ("what a Warehouse has stored, or an Obelisk's stacks", "those points are not counted"),
    "unlocks": ("whether skipping and finishing early are unlocked", "it goes by what your runs have shown"),
}


@dataclass(frozen=True)
class Finding:
    link: str
    ok: bool
    text: str


class Diagnostics(InputModel):
    problems: dict[Text, Text] = Field(default_factory=dict)
    guesses: dict[Text, bool] = Field(default_factory=dict)  # whether each has ever given a value
    frame_failure: Text | None = None


def _heartbeat(game: Path) -> float | None:
    return written(exports_folder(game) / "diagnostics.json")


def _running(game: Path) -> bool:
    beat = _heartbeat(game)
    return beat is not None and time.time() - beat < HEARTBEAT_SECONDS


def _ago(stamp: float) -> str:
    return f"{wording.age(time.time() - stamp)} ago"


def _loader_finding(site: Site) -> Finding:
    renamed = f", through {site.proxy.name}" if site.proxy and site.proxy.stem.lower() != site.loader.proxy else ""
    name = f"{site.loader.name}{f' in {site.label}' if site.manager else ''}{renamed}"
    if _running(site.game):  # that outweighs whatever its files say
        return Finding("loader", True, name)
    if site.fault:
        return Finding("loader", False, site.fault)
    logged = written(site.log)
    if logged is None:
        return Finding("loader", False, f"{name} has never run, or keeps no log. {site.how_to_start}")
    beat, played, installed = _heartbeat(site.game) or 0, last_played(site.game), written(site.plugin)
    ran = max(logged, beat)
    if played and played > ran + (_LONGEST_PAUSE if beat >= logged else LONGEST_SITTING):
        text = f"{name} last ran {_ago(ran)}, but the game was played {_ago(played)}, without it."
        return Finding("loader", False, f"{text} {site.how_to_start}")
    if installed and installed > ran + LONGEST_SITTING:
        text = f"{name} last ran {_ago(ran)}, before the exporter was installed."
        return Finding("loader", False, f"{text} {site.how_to_start}")
    return Finding("loader", True, f"{name}, last run {_ago(ran)}")


def _plugin_finding(site: Site, among: list[Site]) -> Finding:
    name = site.name if [other.name.lower() for other in among].count(site.name.lower()) == 1 else site.root
    command = f'`combotui install --profile "{name}"`' if among[1:] else "`combotui install`"
    installed, ran = written(site.plugin), written(site.log)
    if installed is None:
        return Finding("plugin", False, f"The exporter is not installed in {site.label}. Run {command}.")
    if not installer.is_current(site.loader, site.root):
        return Finding("plugin", False, f"The exporter is another version's. Quit the game and run {command}.")
    # The exporter writes its diagnostics in the game's first frames, before any run.
    if ran and ran > installed and (_heartbeat(site.game) or 0) < ran - _LONGEST_PAUSE:
        remedy = f"{site.loader.if_silent}, or else " if site.loader.if_silent else ""
        text = (
            f"{site.loader.name} has run, but the exporter has written nothing. Unless the game is still loading, "
            f"restart it. If that does not help, {remedy}report it with --zip."
        )
        return Finding("plugin", False, text)
    return Finding("plugin", True, str(site.plugin))


def _loader(game: Path) -> list[Finding]:
    """Of several, the one that ran last, unless the exporter has been put into another since."""
    found = sites(game)
    if not found:
        return [Finding("loader", False, installer.no_loader(game))]
    site = max(found, key=lambda site: site.last_used)
    return [_loader_finding(site), _plugin_finding(site, found)]


def _rules(game: Path) -> Finding:
    try:
        catalog = RuleFinder(game=game).catalog(None)
    except InputError as error:
        return Finding(
            "rules", False, f"{error}. Mend or delete the file; the exporter writes rules.json at each start."
        )
    if catalog.is_shipped:
        return Finding(
            "rules",
            False,
            "No rules.json yet. The exporter writes it once a run has begun.",
        )
    return Finding("rules", True, f"{len(catalog.entries)} buildings")


def _missed_guesses(guesses: dict[str, bool]) -> list[Finding]:
    """They are not the player's to mend, and the advice goes on."""
    missed = [GUESSES.get(field, (field, "it goes without")) for field, hit in guesses.items() if not hit]
    texts = [f"The exporter cannot read {what}, so {instead}." for what, instead in missed]
    texts += ["A report made with --zip would help us to read these."] if missed else []
    return [Finding("guess", True, text) for text in texts]


def _state(game: Path) -> list[Finding]:
    state, heartbeat = exports_folder(game) / "state.json", exports_folder(game) / "diagnostics.json"
    findings = []
    try:
        noted = parse_json(Diagnostics, read_bytes(heartbeat), str(heartbeat)) if heartbeat.exists() else Diagnostics()
        if problems := noted.problems:
            text = f"Could not read {', '.join(list(problems)[:6])}. The game may have changed; report it with --zip."
            findings.append(Finding("members", False, text))
        findings += _missed_guesses(noted.guesses)
        if noted.frame_failure:
            text = f"Off until the game restarts, after {noted.frame_failure}. Report it with --zip."
            findings.append(Finding("frame", False, text))
        if (stamp := written(state)) is None:
            return [*findings, Finding("state", False, f"No state yet. Start the game and begin a run. {PAUSES}")]
        read_state(state)
    except InputError as error:
        return [*findings, Finding("state", False, f"{error}. Report it with --zip.")]
    if _running(game):
        return [*findings, Finding("state", True, f"Written {_ago(stamp)}, and the exporter is running.")]
    return [*findings, Finding("state", False, f"Written {_ago(stamp)}, but the game is closed or paused. {PAUSES}")]


def examine(search: Search) -> list[Finding]:
    log = Finding("log", True, f"{log_path()}{'' if written(log_path()) else ' (nothing logged yet)'}")
    if search.folder is None:
        return [Finding("game", False, search.failure), log]
    game = search.folder
    return [Finding("game", True, str(game)), *_loader(game), _rules(game), *_state(game), log]


def waiting_for(game: Path) -> list[str]:
    """What stands between the player and a first state."""
    faults = [finding.text for finding in _loader(game) if not finding.ok]
    return [*faults, f"Start the game and begin a run. {PAUSES}", "`combotui play` opens a practice run, with no game."]
