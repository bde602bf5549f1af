import os
import time

import pytest
from machines import DOORSTOP_4, bare_game, files, program, to_fix, with_bepinex, write

from combotui.exporter import installer
from combotui.formats.base import InputError


@pytest.fixture
def game(tmp_path):
    """As a manager leaves it: Doorstop is there, and switched off."""
    folder = bare_game(tmp_path / "game")
    write(folder / "winhttp.dll", program())
    write(folder / "doorstop_config.ini", DOORSTOP_4.replace("true", "false"))
    return folder


def profile(game, name, manager="r2modmanPlus-local/Combolands"):
    return game.parent / "apps" / manager / "profiles" / name


def holders(game):
    return sorted(path.parents[2].name for path in game.parent.rglob("Combotui.*.dll"))


@pytest.mark.parametrize("manager", ["r2modmanPlus-local/Combolands", "com.kesomannen.gale/combolands"])
def test_the_only_profile_gets_the_plugin(game, manager):
    with_bepinex(profile(game, "Default", manager))
    assert "Start the game modded" in installer.install(game)
    assert (holders(game), set(to_fix(game))) == (["Default"], {"rules", "state"})


def test_of_several_the_player_chooses_and_an_update_keeps_the_choice(game):
    for name in "Default", "Co-op":
        with_bepinex(profile(game, name))
    with pytest.raises(InputError, match=r"(?s)several.*--profile.*Co-op"):
        installer.install(game)
    assert "--profile" in to_fix(game)["plugin"]
    installer.install(game, choose=lambda found: min(found, key=lambda site: site.name))
    installer.install(game)
    assert holders(game) == ["Co-op"]
    installer.install(game, "default")
    assert holders(game) == ["Co-op", "Default"]


def test_uninstall_finds_every_copy_though_one_was_moved_or_switched_off(game):
    usual, portable = with_bepinex(profile(game, "Default")), with_bepinex(game.parent / "stick" / "Mine")
    before = files(usual) | files(portable)
    installer.install(game)
    installer.install(game, str(portable))
    plugin = usual / "BepInEx/plugins/Combotui.BepInEx.dll"
    plugin.replace(write(plugin.parent / "Unknown-combotui" / f"{plugin.name}.old"))
    installer.uninstall(game)
    assert files(usual) | files(portable) == before


def test_a_manager_s_player_is_never_told_to_unzip_a_loader(game):
    said = [to_fix(game)["loader"]]
    profile(game, "Default").mkdir(parents=True)
    said.append(to_fix(game)["loader"])
    write(with_bepinex(profile(game, "Default")) / "BepInEx/core/BepInEx.Unity.Mono.Preloader.dll")
    said.append(to_fix(game)["loader"])
    assert ["unzip" in text.lower() for text in said] == [False] * 3
    assert ("--profile" in said[0], "r2modman" in said[1], "BepInEx 6" in said[2]) == (True, True, True)


def test_a_profile_that_is_not_there(game):
    with_bepinex(profile(game, "Default"))
    with pytest.raises(InputError, match=r"(?s)--profile Defualt: no profile.*Default"):
        installer.install(game, "Defualt")


def test_a_player_who_has_moved_on_to_another_profile_is_asked(game):
    old = with_bepinex(profile(game, "Default"))
    installer.install(game)
    for file in files(old):
        os.utime(file, (time.time() - 9000,) * 2)
    new = with_bepinex(profile(game, "Default", "com.kesomannen.gale/combolands"))
    with pytest.raises(InputError, match="several"):
        installer.install(game)
    assert f'--profile "{new}"'.lower() in to_fix(game)["plugin"].lower()


def test_a_profile_that_lacks_a_file(game):
    (with_bepinex(profile(game, "Default")) / "BepInEx/core/BepInEx.Preloader.dll").unlink()
    assert "In r2modman, uninstall the loader" in to_fix(game)["loader"]
