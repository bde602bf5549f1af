"""Builds and drives the stand-in game. Run as a script, it times the exporter's polls on a 600-building board."""

import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import standin_states as commands_for

from combotui.catalog.rulebook import rulebook_for
from combotui.exporter import installer
from combotui.exporter.sites import sites
from combotui.exporter.steam import exports_folder
from combotui.formats.state import read_state
from combotui.game.board import Board

SOURCES = Path(__file__).parent / "standin"
_TEN = "Plow GemEmerald BookFrontier Hourglass SlotMachine CheckeredFlag Disguise PiggyBank Mace Clover"
# Each adds to the one before.
TIMED = {
    "one heirloom": "wait",
    "ten heirlooms and a full hand": "sell Clover;consumable BsStatModMult BsWhitePaint SpellTrigger;vote Farmer 2;"
    + ";".join(f"heirloom {name} rolls=Nature,Frontier" for name in _TEN.split()),
    "and a shop of ten": f"shop {_TEN}",
}


def build(folder, *game_options, enums=SOURCES / "Enums.cs"):
    def mcs(out, sources, *options):
        references = [f"-r:{dll}" for dll in folder.glob("*.dll")]
        subprocess.run(["mcs", "-warn:0", f"-out:{folder / out}", *references, *options, *sources], check=True)

    for loader in "BepInEx", "MelonLoader":
        mcs(f"{loader}.dll", [installer.BUILT.parent / "stubs" / f"{loader}.cs"], "-target:library")
    mcs("UnityEngine.CoreModule.dll", [SOURCES / "Unity.cs"], "-target:library")
    mcs("UnityEngine.IMGUIModule.dll", [SOURCES / "Gui.cs"], "-target:library")
    game = [enums, *(SOURCES / name for name in ("Game.cs", "Run.cs", "Items.cs"))]
    mcs("Assembly-CSharp.dll", game, "-target:library", *game_options)
    mcs("Host.exe", [SOURCES / "Host.cs", SOURCES / "Fingerprint.cs", *SOURCES.glob("*Commands.cs")])
    return folder / "Host.exe"


def without(host, folder, *names):
    """A copy of a built stand-in in which these members or types have other names. It is quicker than a build."""
    shutil.copytree(host.parent, folder)
    for name in names:
        old, new = (f"\0{spelling}\0".encode() for spelling in (name, f"{name[:-1]}_"))
        assemblies = [path for path in folder.iterdir() if old in path.read_bytes()]
        assert assemblies, f"the stand-in has no {name}"
        for path in assemblies:
            path.write_bytes(path.read_bytes().replace(old, new))
    return folder / host.name


def game_folder(path, loader=installer.LOADERS[0]):
    """A game with a loader that has run once."""
    for name in "Combolands.exe", f"{loader.proxy}.dll", loader.log, loader.sign:
        if not (path / name).exists():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).touch()
    return path


@contextmanager
def running(host, game):
    """Yields do(commands), which returns once the exporter has had time to write."""
    installer.install(game)
    plugin = sites(game)[0].plugin
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(["mono", host, plugin, game], text=True, **pipes) as process:

        def do(commands):
            print(commands, file=process.stdin, flush=True)
            return process.stdout.readline().strip() or process.stderr.read()

        yield do
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


def _pieces(state):
    return {(building.x, building.y, building.stacks) for building in state.board.buildings}


class Display:
    """Makes the stand-in show one state after another, as a run in the game would."""

    def __init__(self, do, game, catalog, rank, weeks):
        self.do, self.game, self.exports = do, game, exports_folder(game)
        self._catalog, self._rulebook, self._settings = catalog, rulebook_for(catalog), f"rank {rank};allow {weeks}"
        self._last, self._shelf = None, ()

    def show(self, state):
        """Returns the state that the DLL exports."""
        board, commands = Board(self._rulebook, state), []
        if self._last is None or self._last.run != state.run:
            commands += [f"start {board.width} {state.board.height} 0", self._settings]
            commands += commands_for.rules(self._catalog)
        elif self._last.phase == "choosing" and _pieces(state) - _pieces(self._last):
            commands += ["hold Trees 1", "polls 1"]  # what is built was picked up first
        commands += [*commands_for.buildings(board), *commands_for.holdings(board), *commands_for.cards(board)]
        commands += [*commands_for.progress(state), *commands_for.choices(self._catalog, state), *self._screen(state)]
        self._last = state
        answer = self.do(";".join(commands))
        assert answer == "ok", answer
        return read_state(self.exports / "state.json")

    def _screen(self, state):
        catalog, pack_is_open = self._catalog, self._last and self._last.phase == "pack"
        if state.phase == "pack":
            return ["quests", "summary down", commands_for.stock(catalog, "pack", state.shop)]
        shelf, self._shelf = self._shelf, state.shop if state.phase == "shop" else ()
        if state.phase == "shop" and (bought := commands_for.purchases(catalog, shelf, state.shop)) is not None:
            return ["close"] * pack_is_open + bought
        clear = ["close", "close", "quests", "summary down", "idle"]
        if state.phase in ("shop", "door"):
            return [*clear, commands_for.stock(catalog, state.phase, state.shop)]
        if state.placing:
            return clear + commands_for.placing(catalog, state.placing)
        return clear + {
            "menu": ["busy", "polls 1", "summary up"],
            "busy": ["busy"],
            "quest": [commands_for.quests(catalog, "quests", state.quests)],
        }.get(state.phase, [])


@contextmanager
def displaying(folder, catalog, rank, weeks=8, guessed=False):
    """A stand-in with this catalog's rules and no previews, built in an empty folder. Yields its Display.

    With `guessed`, every name that the exporter guesses is right. Otherwise it has to infer, as it will in the game.
    """
    (folder / "Enums.cs").write_text(commands_for.enums(catalog))
    host = build(folder, "-define:HUGE", *["-define:GUESSED"] * guessed, enums=folder / "Enums.cs")
    game = game_folder(folder / "game")
    with running(host, game) as do:
        yield Display(do, game, catalog, rank, weeks)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, running(build(Path(name)), game_folder(Path(name) / "game")) as do:
        kinds = "Trees", "HuntingLodge", "Barn", "Trees", "Obelisk"
        do("start 44 27 2;offer Barn;" + ";".join(f"put {kinds[n % 5]} {4 + n % 37} {2 + n // 37}" for n in range(600)))
        for label, commands in TIMED.items():
            do(commands)
            print("{}: idle poll {} ms, a poll that reads everything {} ms".format(label, *do("time").split()))
