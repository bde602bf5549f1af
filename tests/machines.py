"""A player's drive in small: Steam, the game, and its loaders as they are shipped."""

import struct

from support import LODGE, state, write_rules

from combotui.exporter import steam
from combotui.live import doctor

X86, X64 = 0x14C, 0x8664
DOORSTOP_4 = "[General]\r\nenabled = true\r\ntarget_assembly=BepInEx\\core\\BepInEx.Preloader.dll\r\n"
DOORSTOP_3 = "[UnityDoorstop]\r\nenabled=true\r\ntargetAssembly=BepInEx\\core\\BepInEx.Preloader.dll\r\n"


def write(path, content=b""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def program(machine=X64, *texts):
    header = b"MZ".ljust(0x3C, b"\0") + struct.pack("<I4sH", 0x40, b"PE\0\0", machine)
    return header + "\0".join(texts).encode("utf-16-le")


def bare_game(folder):
    return write(folder / "Combolands.exe", program()).parent


def with_bepinex(root, ini=DOORSTOP_4, name="BepInEx"):
    """It has run once."""
    for file in "core/BepInEx.dll", "core/BepInEx.Preloader.dll", "LogOutput.log":
        write(root / name / file)
    write(root / "winhttp.dll", program(X64, "doorstop_config.ini"))
    write(root / "doorstop_config.ini", ini)
    return root


def with_melon(root, proxy="version.dll"):
    write(root / "MelonLoader/Latest.log")
    write(root / proxy, program(X64, "MelonLoader"))
    return root


def files(folder):
    return {path for path in folder.rglob("*") if path.is_file()}


def to_fix(game):
    return {finding.link: finding.text for finding in doctor.examine(steam.find_game(game)) if not finding.ok}


def export(game):
    folder = steam.exports_folder(game)
    write(folder / "state.json", state([(*LODGE[0][:3], {"preview": 7}), *LODGE[1:]], source="game").to_json())
    write(folder / "diagnostics.json", "{}")
    write_rules(folder)
    return folder
