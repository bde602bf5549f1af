import sys
from pathlib import Path

import pytest
import vdf
from machines import bare_game, with_bepinex, write

from combotui.exporter import steam

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Steam's homes on Linux")


def installed(library, steamapps="steamapps", common="common/Combolands", **manifest):
    manifest = {"installdir": "Combolands", "StateFlags": "4"} | manifest
    write(library / steamapps / "appmanifest_4075620.acf", vdf.dumps({"AppState": manifest}))
    return bare_game(library / steamapps / common)


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "player")
    monkeypatch.setattr(steam, "_CARDS", tmp_path / "media")
    monkeypatch.delenv("COMBOLANDS_DIR")
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    return Path.home()


@pytest.fixture
def libraries(tmp_path, home, monkeypatch):
    root, card = tmp_path / "Steam", tmp_path / "sd cárd"
    write(root / "steamapps/libraryfolders.vdf", vdf.dumps({"libraryfolders": {"1": {"path": str(card)}}}))
    monkeypatch.setattr(steam, "steam_roots", lambda: [tmp_path / "nowhere", root])
    return root, card


@on_linux
@pytest.mark.parametrize(
    "library",
    [
        "player/.local/share/Steam",
        "player/.steam/debian-installation",
        "player/.var/app/com.valvesoftware.Steam/.local/share/Steam",
        "player/snap/steam/common/.local/share/Steam",
        "player/.snap/data/steam/common/.local/share/Steam",
        "media/mmcblk0p1",
        "media/deck/My Card",
    ],
)
def test_each_home_of_steam(tmp_path, home, library):
    game = installed(tmp_path / library)
    assert steam.find_game().folder == game


def test_a_second_library_as_old_and_new_clients_list_it(libraries):
    root, card = libraries
    game, listing = (
        installed(card, common="common/Combo Lands", installdir="Combo Lands"),
        "steamapps/libraryfolders.vdf",
    )
    assert steam.find_game().folder == game
    write(root / listing, vdf.dumps({"LibraryFolders": {"1": str(card)}}))
    assert steam.find_game().folder == game
    write(root / listing, '"libraryfolders"\n{\n')
    assert str(root) in steam.find_game().failure


def test_a_named_folder_is_the_only_one_tried(libraries, monkeypatch):
    installed(libraries[1])
    monkeypatch.setenv("COMBOLANDS_DIR", "elsewhere")
    assert steam.find_game().folder is None


def test_folders_in_any_letter_case(libraries):
    game = installed(libraries[1], "SteamApps", "Common/combolands")
    assert steam.find_game().folder.samefile(game)


@pytest.mark.parametrize("has_exe", [False, True])
def test_the_manifest_decides_between_copies(libraries, has_exe):
    left_behind = with_bepinex(libraries[0] / "steamapps/common/Combolands")
    if has_exe:
        bare_game(left_behind)
    game = installed(libraries[1])
    assert steam.find_game().folder == game


def test_a_move_that_steam_has_not_finished(libraries):
    installed(libraries[0], StateFlags="1026", LastUpdated="200")
    game = installed(libraries[1], LastUpdated="100")
    assert steam.find_game().folder == game


def test_mods_with_no_exe_are_not_the_game(libraries):
    with_bepinex(libraries[0] / "steamapps/common/Combolands")
    assert "it has no Combolands.exe" in steam.find_game().failure


@pytest.mark.parametrize("typed", ['{}"', '"{}"', "{}/Combolands.exe"])
def test_the_game_folder_as_windows_shells_and_players_give_it(tmp_path, typed):
    assert steam.find_game(Path(typed.format(bare_game(tmp_path)))).folder == tmp_path


def test_of_two_equal_manifests_the_one_that_steam_lists(libraries):
    root, card = libraries
    installed(root)
    game, listing = installed(card), {"1": {"path": str(card), "apps": {"4075620": "1"}}}
    write(root / "steamapps/libraryfolders.vdf", vdf.dumps({"libraryfolders": listing}))
    assert steam.find_game().folder == game


def test_a_twin_folder_that_leads_nowhere(libraries):
    (libraries[1] / "steamapps/sourcemods").mkdir(parents=True)
    game = installed(libraries[1], "SteamApps")
    assert steam.find_game().folder.samefile(game)
