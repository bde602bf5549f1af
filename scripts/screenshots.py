"""Renders screenshots/ from the real app. Needs the DejaVu fonts. `--all FOLDER` adds every other size and dialog."""

import asyncio
import io
import os
import sys
import tempfile
from pathlib import Path

import resvg_py
from PIL import Image

from combotui.catalog.catalog import Catalog, shipped_rules
from combotui.catalog.rulebook import Rulebook
from combotui.formats.base import shipped
from combotui.formats.config import Config
from combotui.formats.state import Consumable, Quest, Reward, State, Upcoming, Ware, read_state
from combotui.game.practice.run import PracticeRun
from combotui.lab.scenes import mixed_board
from combotui.live.archive import Run, open_run
from combotui.live.rulefinder import RuleFinder
from combotui.tui.app import ComboApp
from combotui.tui.headless import settle, until
from combotui.tui.workers.feeds import Feed, PracticeFeed, ReplayFeed, WatchFeed

FRAME_MS = 2500
ROOT = Path(__file__).resolve().parents[1]


def png(svg: str) -> bytes:
    svg = svg.replace("Fira Code", "DejaVu Sans Mono").replace("arial", "DejaVu Sans")
    return bytes(resvg_py.svg_to_bytes(svg_string=svg))


def animate(frames: list[bytes], path: Path) -> None:
    first, *rest = (Image.open(io.BytesIO(frame)).convert("RGB").quantize(64) for frame in frames)
    first.save(path, save_all=True, append_images=rest, duration=FRAME_MS, loop=0)


async def shoot(
    path: Path, feed: Feed, keys: str = "", size: tuple[int, int] = (120, 30), theme: str = "combotui"
) -> None:
    """A GIF has a frame for each word of `keys`, in which commas join several."""
    app, frames = ComboApp(feed, config=Config(theme=theme)), []
    async with app.run_test(size=size) as pilot:
        if isinstance(feed, WatchFeed) and not feed.path.exists():
            # A few weeks are played first, so that there is a draw mean.
            for state in lead_up():
                feed.path.write_text(state.to_json(), encoding="utf-8")
                await until(lambda state=state: app.main.view.state == state and app.main.view.advice)
        await until(lambda: app.main.view.advice)
        for word in ["", *keys.split()]:
            await settle(pilot)
            for key in filter(None, word.split(",")):
                await pilot.press(key)
                await settle(pilot)
            frames.append(app.export_screenshot(title="combotui, on a simulated run"))
    if path.suffix == ".gif":
        animate([*map(png, frames)], path)
    else:
        path.write_bytes(png(frames[-1]))


def lead_up() -> list[State]:
    states = [frame.load().state for frame in sample_run().frames]
    return states[: states.index(read_state(shipped("sample-state.json"))) + 1][-12:]


def with_items() -> State:
    hand = Consumable(tag="BsStatModMult", amount=0.5), Consumable(tag="SpellTrigger")
    held = "BookAgri", "Millstone", "GemAmethyst", "Plow"
    state = read_state(shipped("sample-state.json"))
    return state.changed(heirlooms=held, consumables=hand, votes={}, enchant=1.2)


def shopping() -> State:
    prices = {
        "LookingGlass": 6,
        "BookFrontier": 5,
        "PocketWatch": 12,
        "Calipers": 4,
        "BsStatModCooldown": 3,
        "Reroll": 2,
    }
    stock = tuple(Ware(tag=tag, price=price) for tag, price in prices.items())
    state = with_items().changed(phase="shop", offers=(), blueprints=(), consumables=(), shop=stock, gold=9, enchant=1)
    return state.with_milestone(score=0, weeks_left=8)


def at_the_quests() -> State:
    quests = (
        Quest(kind="CreateBuildings", amount=12, reward=Reward(kind="Gold", amount=10)),
        Quest(kind="RemoveBuildings", amount=2, reward=Reward(kind="Removes", amount=4)),
        Quest(kind="UseSpells", amount=2, reward=Reward(kind="Heirloom", tag="PocketWatch")),
    )
    return shopping().changed(phase="quest", shop=(), quests=quests, redraw_price=0)


def practice() -> PracticeFeed:
    return PracticeFeed(PracticeRun(Catalog(shipped_rules()), 3))


def late_board() -> State:
    state = mixed_board(Rulebook(Catalog(shipped_rules())), 4, 250)
    later = Upcoming(target=25_000, weeks=8), Upcoming(target=40_000, weeks=8)
    return state.with_milestone(index=7, name="Big City", target=12_000, upcoming=later, endless_target=60_000)


def watching(folder: str, state: State) -> WatchFeed:
    path = Path(tempfile.mkdtemp(dir=folder)) / "state.json"
    path.write_text(state.to_json(), encoding="utf-8")
    return WatchFeed(path, RuleFinder())


def sample_run() -> Run:
    return open_run([shipped("sample-run.combo")], RuleFinder())


async def main(out: Path, everything: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["COMBOTUI_HOME"] = folder

        def live() -> WatchFeed:
            return WatchFeed(Path(tempfile.mkdtemp(dir=folder)) / "state.json", RuleFinder())

        await shoot(out / "live.png", live())
        await shoot(out / "tour.gif", live(), "1 tab,tab t escape,B escape,P")
        await shoot(out / "why.png", live(), "W")
        await shoot(out / "build.png", live(), "B")
        await shoot(out / "pace.png", live(), "P")
        await shoot(out / "items.png", watching(folder, with_items()), "4")
        await shoot(out / "shop.png", watching(folder, shopping()))
        await shoot(out / "guilds.png", practice())
        await shoot(out / "quests.png", watching(folder, at_the_quests()))
        await shoot(out / "late.png", watching(folder, late_board()))
        await shoot(out / "replay.png", ReplayFeed(sample_run()), "n")
        await shoot(out / "review.png", ReplayFeed(sample_run()), "v", (120, 36))
        if everything:
            for size in (80, 24), (50, 6), (170, 44):
                await shoot(out / f"live-{size[0]}.png", live(), size=size)
            await shoot(out / "items-80.png", watching(folder, with_items()), "5", (80, 24))
            await shoot(out / "shop-80.png", watching(folder, shopping()), size=(80, 24))
            await shoot(out / "heirlooms.png", watching(folder, with_items()), "o down")
            await shoot(out / "light.png", live(), "enter", (130, 40), "textual-light")
            votes = {"Ranger": 4, "Merchant": 2, "Druid": 1}
            await shoot(out / "council.png", watching(folder, with_items().changed(votes=votes)), "C")
            for name, keys in ("help", "?"), ("reference", "i l o d"), ("details", "d"), ("practice", ""):
                await shoot(out / f"{name}.png", practice(), f"enter {keys}")


if __name__ == "__main__":
    everything = sys.argv[1:2] == ["--all"]
    destination = Path(sys.argv[2]) if everything else ROOT / "screenshots"
    destination.mkdir(exist_ok=True)
    asyncio.run(main(destination, everything))
