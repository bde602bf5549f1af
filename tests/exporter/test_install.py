import getpass
import json
import os
import zipfile
from pathlib import Path

import pytest
from standin_game import game_folder
from support import LODGE, state

from combotui.exporter import _steam, installer
from combotui.formats.base import InputError, shipped
from combotui.live import bugreport, doctor


def files(folder):
    return {path for path in folder.rglob("*") if path.is_file()}


def to_fix(game):
    return {finding.link: finding.text for finding in doctor.examine(_steam.find_game(game)) if not finding.ok}


def export(game):
    folder = _steam.exports_folder(game)
    folder.mkdir(parents=True)
    (folder / "rules.json").write_text(shipped("sample-rules.json").read_text().replace(', "placeholder": true', ""))
    (folder / "state.json").write_text(state([(*LODGE[0][:3], {"preview": 7}), *LODGE[1:]], source="game").to_json())
    (folder / "diagnostics.json").write_text("{}")
    return folder


@pytest.mark.parametrize("entry", ['"1" { "path" "%s" }', '"1" "%s"'], ids=["current", "older"])
def test_the_game_is_found_in_a_second_library(tmp_path, monkeypatch, entry):
    root, card = tmp_path / "Steam", tmp_path / "sd cárd"
    game = game_folder(card / "steamapps/common/Combo Lands")
    (root / "steamapps").mkdir(parents=True)
    listing = (entry % card.as_posix()).replace(" { ", "\n{\n").replace(" }", "\n}")
    (root / "steamapps/libraryfolders.vdf").write_text(f'"libraryfolders"\n{{\n{listing}\n}}\n', encoding="utf-8")
    (card / "steamapps/appmanifest_4075620.acf").write_text('"AppState"\n{\n"installdir" "Combo Lands"\n}\n')
    monkeypatch.setattr(_steam, "steam_roots", lambda: [tmp_path / "nowhere", root])
    assert _steam.find_game().folder is None  # COMBOLANDS_DIR names another place
    monkeypatch.delenv("COMBOLANDS_DIR")
    assert _steam.find_game().folder == game
    (root / "steamapps/libraryfolders.vdf").write_text('"libraryfolders"\n{\n')
    assert str(root) in _steam.find_game().failure


@pytest.mark.parametrize("loader", installer.LOADERS, ids=lambda loader: loader.name)
def test_install_adds_one_file_and_uninstall_takes_only_ours(tmp_path, loader):
    game = game_folder(tmp_path / "game", loader)
    before = files(game)
    installer.install(game)
    assert files(game) - before == {game / loader.plugins / loader.dll}
    corrections = export(game) / "buildings.toml"
    corrections.touch()
    installer.uninstall(game)
    assert files(game) == before | {corrections}


def test_no_loader(tmp_path):
    with pytest.raises(InputError, match=r"BepInEx 5.*WINEDLLOVERRIDES"):
        installer.install(tmp_path)


def test_the_doctor_follows_each_link(tmp_path):
    game = tmp_path / "game"
    assert "COMBOLANDS_DIR" in to_fix(game)["game"]
    game_folder(game)
    assert set(to_fix(game)) == {"plugin", "rules", "state"}
    installer.install(game)
    folder = export(game)
    assert to_fix(game) == {}
    os.utime(folder / "diagnostics.json", (0, 0))
    assert "run-in-background" in to_fix(game)["state"]
    installer.LOADERS[0].plugin(game).write_bytes(b"older")
    assert "combotui install" in to_fix(game)["plugin"]


@pytest.mark.parametrize("loader", installer.LOADERS, ids=lambda loader: loader.name)
def test_the_doctor_tells_a_silent_exporter_from_a_game_not_yet_started(tmp_path, loader):
    game = game_folder(tmp_path / "game", loader)
    installer.install(game)
    assert "plugin" not in to_fix(game)
    os.utime(loader.plugin(game), (0, 0))
    assert "has written nothing" in to_fix(game)["plugin"]
    assert ("HideManagerGameObject" in to_fix(game)["plugin"]) == (loader.name == "BepInEx 5")
    export(game)
    assert to_fix(game) == {}


@pytest.mark.parametrize("absent", ["version.dll", "MelonLoader/Latest.log"])
def test_a_running_exporter_vouches_for_its_loader(tmp_path, absent):
    game = game_folder(tmp_path / "game", installer.LOADERS[1])
    installer.install(game)
    folder = export(game)
    (game / absent).unlink()
    assert to_fix(game) == {}
    os.utime(folder / "diagnostics.json", (0, 0))
    assert "loader" in to_fix(game)


def test_the_doctor_survives_the_moment_when_a_file_is_being_replaced(tmp_path, monkeypatch):
    game = game_folder(tmp_path / "game")
    export(game)
    monkeypatch.setattr(doctor, "read_state", Path.unlink)
    assert "state" not in to_fix(game)


def test_a_bug_report_has_the_self_check_and_no_names(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "Zoë Smith")
    monkeypatch.setattr(getpass, "getuser", lambda: "zsmith")
    game = game_folder(Path.home() / "games/Combolands")
    export(game)
    log = rf"zsmith: {Path.home()}/x, C:\Users\Zed\AppData, Z:\run\media\deck\card, {game}"
    (game / installer.LOADERS[0].log).write_text(log, encoding="utf-8")
    bugreport.write(tmp_path / "report.zip", game, doctor.examine(_steam.find_game(game)))
    with zipfile.ZipFile(tmp_path / "report.zip") as bundle:
        everything = "".join(bundle.read(name).decode() for name in bundle.namelist())
        assert json.loads(bundle.read("advice.json"))["check"]["mismatches"][0]["ours"] == 90
    assert [name for name in ("Zoë", "zsmith", "Zed", "deck", str(tmp_path)) if name in everything] == []


@pytest.mark.parametrize("typed", ['{}"', '"{}"', "{}/Combolands.exe"])
def test_the_game_folder_as_windows_shells_and_players_give_it(tmp_path, typed):
    (tmp_path / "Combolands.exe").touch()
    assert _steam.find_game(Path(typed.format(tmp_path))).folder == tmp_path
