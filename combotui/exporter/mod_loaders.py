"""The mod loaders that the exporter is built for, and the proxy libraries through which they start."""

import struct
from dataclasses import dataclass
from pathlib import Path

from combotui.exporter.anycase import inside, spellings

DOORSTOP_INI = "doorstop_config.ini"
_HEAD_BYTES = 32 * 2**20
_MACHINES = {0x14C: "32-bit (x86)", 0x8664: "64-bit (x64)", 0xAA64: "ARM64"}
X64 = _MACHINES[0x8664]


@dataclass(frozen=True)
class Loader:
    name: str
    sign: str  # a path that only this loader has
    plugins: str
    dll: str
    proxy: str  # the library beside the game's exe through which it starts
    log: str
    if_silent: str = ""  # what to try when it loads a plugin but never calls it
    other_proxies: tuple[str, ...] = ()  # names under which that library works too
    proxy_mark: str = ""  # text that is found in it

    def copies(self, root: Path, ending: str = "") -> list[Path]:
        """Managers and players move plugins into folders, and switch them off by a further ending."""
        files = (path for folder in spellings(root, self.plugins) for path in sorted(folder.rglob("*")))
        return [path for path in files if path.name.lower() == f"{self.dll}{ending}".lower()]

    def plugin(self, game: Path) -> Path:
        return next(iter(self.copies(game)), inside(game, f"{self.plugins}/{self.dll}"))

    @property
    def launch_option(self) -> str:
        return launch_option(self.proxy)


BEPINEX = Loader(
    "BepInEx 5",
    "BepInEx/core/BepInEx.dll",
    "BepInEx/plugins",
    "Combotui.BepInEx.dll",
    "winhttp",
    "BepInEx/LogOutput.log",
    "set HideManagerGameObject = true in BepInEx/config/BepInEx.cfg",
    ("version",),
    DOORSTOP_INI,
)
MELON = Loader(
    "MelonLoader",
    "MelonLoader",
    "Mods",
    "Combotui.MelonLoader.dll",
    "version",
    "MelonLoader/Latest.log",
    other_proxies=(
        *("winhttp", "winmm", "dinput", "dinput8", "dsound", "ddraw", "msacm32"),
        *(f"d3d{n}" for n in range(8, 13)),
    ),
    proxy_mark="MelonLoader",
)
LOADERS = (BEPINEX, MELON)


def launch_option(proxy: str) -> str:
    return f'WINEDLLOVERRIDES="{proxy}=n,b" %command%'


def _head(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError:
        return b""


def mentions(library: Path, text: str) -> bool:
    data = _head(library, _HEAD_BYTES)
    return text.encode() in data or text.encode("utf-16-le") in data


def machine(program: Path) -> str | None:
    """From its PE header, if it has one."""
    data = _head(program, 4096)
    try:
        signature, code = struct.unpack_from("<4sH", data, *struct.unpack_from("<I", data, 0x3C))
    except struct.error:
        return None
    return _MACHINES.get(code) if (data[:2], signature) == (b"MZ", b"PE\0\0") else None


def _owner(library: Path, game: Path) -> Loader | None:
    """By what is in it, or else by its usual name."""
    marked = (loader for loader in LOADERS if mentions(library, loader.proxy_mark))
    named = (one for one in LOADERS if one.proxy == library.stem.lower() and inside(game, one.sign).exists())
    return next(marked, None) or next(named, None)


def proxy_of(loader: Loader, game: Path) -> Path | None:
    libraries = (inside(game, f"{name}.dll") for name in (loader.proxy, *loader.other_proxies))
    owners = {library: _owner(library, game) for library in libraries if library.is_file()}
    # One with a version resource and no loader's mark is some other program's, such as ReShade's.
    nameless = (one for one in owners if owners[one] is None and not mentions(one, "VS_VERSION_INFO"))
    return next((one for one in owners if owners[one] is loader), None) or next(nameless, None)
