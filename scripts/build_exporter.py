"""Rebuilds the exporter's DLLs with Debian's mono-mcs. With --check, fails if the shipped ones are out of date."""

import subprocess
import sys
import tempfile
from pathlib import Path

EXPORTER = Path(__file__).resolve().parents[1] / "combotui" / "exporter"


def compile_library(out: Path, sources: list[Path], *options: str) -> None:
    flags = ["-target:library", "-deterministic", "-optimize", "-warnaserror", f"-out:{out}", *options]
    subprocess.run(["mcs", *flags, *map(str, sources)], check=True)


def build(folder: Path) -> list[Path]:
    """Builds each loader's stub and plugin into a folder, and returns the plugins."""
    plugins = []
    for loader in "BepInEx", "MelonLoader":
        stub, plugin = folder / f"{loader}.dll", folder / f"Combotui.{loader}.dll"
        compile_library(stub, [EXPORTER / "stubs" / f"{loader}.cs"])
        compile_library(
            plugin, [*sorted(EXPORTER.glob("core/*.cs")), EXPORTER / "loaders" / f"{loader}.cs"], f"-r:{stub}"
        )
        plugins.append(plugin)
    return plugins


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for plugin in build(Path(folder)):
            shipped = EXPORTER / "bin" / plugin.name
            if "--check" not in sys.argv:
                shipped.write_bytes(plugin.read_bytes())
            elif shipped.read_bytes() != plugin.read_bytes():
                sys.exit(f"{shipped.name} is out of date with its source. Run scripts/build_exporter.py.")


if __name__ == "__main__":
    main()
