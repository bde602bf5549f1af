"""The doctor judges a loader by what would really run."""

import os
import re
import time

import pytest
from machines import (
    DOORSTOP_3,
    DOORSTOP_4,
    X64,
    X86,
    bare_game,
    export,
    files,
    program,
    to_fix,
    with_bepinex,
    with_melon,
    write,
)

from combotui.exporter import installer
from combotui.formats.base import InputError

DAY = 24 * 3600
SIX = "BepInEx.Unity.Mono.Preloader.dll"


@pytest.fixture
def game(tmp_path):
    return bare_game(tmp_path / "steamapps/common/Combolands")


@pytest.mark.parametrize(
    "ini",
    [
        DOORSTOP_3,
        DOORSTOP_4,
        DOORSTOP_4.upper(),
        "\ufeff# a comment\n" + DOORSTOP_4.replace("\\", "/").replace("enabled", "  enabled"),
        DOORSTOP_4.replace("=Bep", '="Bep').replace(".dll", '.dll"') + "a stray line\n",
    ],
)
def test_a_sound_loader(game, ini):
    assert "loader" not in to_fix(with_bepinex(game, ini))


@pytest.mark.parametrize(
    ("file", "content", "fix"),
    [
        ("doorstop_config.ini", DOORSTOP_4.replace("true", "false"), r"enabled = true under \[General\]"),
        ("doorstop_config.ini", DOORSTOP_3.replace("true", "False"), r"enabled = true under \[UnityDoorstop\]"),
        ("doorstop_config.ini", DOORSTOP_4.replace("BepInEx.Preloader", "Other"), "Set target_assembly=BepInEx"),
        ("doorstop_config.ini", DOORSTOP_3.replace("core", "gone"), "Set targetAssembly=BepInEx"),
        ("doorstop_config.ini", None, "no doorstop_config.ini.*Unzip"),
        ("winhttp.dll", program(X64, "targetAssembly"), r"reads \[UnityDoorstop\].*Unzip"),
        ("winhttp.dll", program(X86), "32-bit.*Unzip BepInEx 5 for Windows x64"),
        ("winhttp.dll", None, "lacks its winhttp.dll.*Unzip"),
        ("BepInEx/core/BepInEx.Preloader.dll", None, "lacks core/BepInEx.Preloader.dll.*Unzip"),
        ("BepInEx/LogOutput.log", None, "never run.*Start the game"),
    ],
    ids=range(10),
)
def test_each_fault_names_its_fix(game, file, content, fix):
    with_bepinex(game)
    (game / file).unlink() if content is None else write(game / file, content)
    assert re.search(fix, to_fix(game)["loader"])


def test_six_laid_over_five_and_five_over_six(game):
    write(with_bepinex(game, DOORSTOP_4.replace("BepInEx.Preloader.dll", SIX)) / "BepInEx/core" / SIX)
    assert "BepInEx 6 is what would run" in to_fix(game)["loader"]
    with pytest.raises(InputError, match="needs 5"):
        installer.install(game)
    with_bepinex(game)
    assert ("loader" in to_fix(game), "Combotui.BepInEx.dll" in installer.install(game)) == (False, True)


def test_a_renamed_proxy_is_found_and_its_launch_option_given(game):
    with_melon(game, "winmm.dll")
    assert ('"winmm=n,b"' in installer.install(game)) == (os.name != "nt")
    assert "loader" not in to_fix(game)
    write(game / "UserData/Loader.cfg", "[loader]\ndisable = true\n")
    assert "disable = false" in to_fix(game)["loader"]


def test_of_two_loaders_the_one_that_can_run_gets_the_plugin(game):
    with_melon(with_bepinex(game, DOORSTOP_4.replace("true", "false")))
    installer.install(game)
    assert [path.name for path in game.rglob("Combotui.*")] == ["Combotui.MelonLoader.dll"]


def test_a_log_from_before_the_game_was_last_played(game):
    os.utime(with_bepinex(game) / "BepInEx/LogOutput.log", (time.time() - 30 * DAY,) * 2)
    assert "loader" not in to_fix(game)
    write(game.parents[1] / "appmanifest_4075620.acf", f'"AppState"\n{{\n"LastPlayed" "{int(time.time())}"\n}}\n')
    assert re.search("last ran 30 d.*without it", to_fix(game)["loader"])


def test_no_twin_is_made_of_a_folder_in_another_case(game):
    (with_bepinex(game, name="bepinex") / "bepinex/Plugins").mkdir()
    before = files(game)
    installer.install(game)
    assert files(game) - before == {game / "bepinex/Plugins/Combotui.BepInEx.dll"}
    assert "plugin" not in to_fix(game)
    installer.uninstall(game)
    assert files(game) == before


def test_another_program_s_library_is_no_proxy(game):
    write(with_melon(game) / "d3d11.dll", program(X64, "VS_VERSION_INFO", "ReShade"))
    (game / "version.dll").unlink()
    assert "lacks its version.dll" in to_fix(game)["loader"]


def test_a_plugin_that_was_moved_is_updated_where_it_is(game):
    moved = write(with_bepinex(game) / "BepInEx/plugins/Unknown-combotui/Combotui.BepInEx.dll", "older")
    installer.install(game)
    assert (list(game.rglob("Combotui.*")), "plugin" in to_fix(game)) == ([moved], False)


def test_uninstall_after_the_game_has_moved(game, tmp_path):
    installer.install(with_bepinex(game))
    installer.uninstall(bare_game(tmp_path / "card"))
    assert list(tmp_path.rglob("Combotui.*")) == []


def test_an_exporter_that_used_to_write(game):
    installer.install(with_bepinex(game))
    for old in export(game) / "diagnostics.json", *game.rglob("Combotui.*"):
        os.utime(old, (time.time() - 20 * DAY,) * 2)
    assert "HideManagerGameObject" in to_fix(game)["plugin"]


def test_a_loader_that_was_unzipped_into_a_folder_of_its_own(game):
    nested = with_bepinex(game / "BepInEx_win_x64_5.4.23.5")
    assert f"Move all that is in {nested} up" in to_fix(game)["loader"]
    with pytest.raises(InputError, match="too deep"):
        installer.install(game, str(nested))
