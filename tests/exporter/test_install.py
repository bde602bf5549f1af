import os

import pytest
from machines import export, files, to_fix
from standin_game import game_folder

from combotui.exporter import installer
from combotui.formats.base import InputError
from combotui.live import doctor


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
    monkeypatch.setattr(doctor, "read_file", lambda path: (path.read_bytes(), path.unlink())[0])
    assert "state" not in to_fix(game)
