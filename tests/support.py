"""Small boards on the game's buildings, at rates of the tests' own, so that a patch to the game's points moves no test.

Hunting Lodge 45 a Forest, range 2, every 3 weeks. Ranch (Barn) 40 a Husbandry, range 2, every 4. Estate 250 when woken.
"""

import os
import time
from functools import cache

import numpy as np

from combotui.catalog.catalog import Catalog, shipped_rules
from combotui.catalog.rulebook import Rulebook
from combotui.formats.effects import Row
from combotui.formats.rules import Rules
from combotui.formats.state import State
from combotui.game import moves
from combotui.game.action import Action
from combotui.game.board import Board
from combotui.lab.accuracy import simulated_points
from combotui.planner.advisor import Advisor
from combotui.planner.strategy import Strategy

GRASS, SAND, SHORE, OCEAN = 1, 2, 3, 4
# A Hunting Lodge at 5,5 that pays 90 at the end of weeks 1, 4, 7...
LODGE = [("HuntingLodge", 5, 5, {"countdown": 1}), ("Trees", 4, 5), ("Trees", 4, 4)]
# Taking the Well down has the Guard Tower wake the Estate.
GUARDED = [("GuardTower", 5, 5), ("HouseResidence", 5, 6), ("Well", 8, 5)]
RATES = {
    "Apiary": 50, "Windmill": 30, "SheepFarm": 8, "HuntingLodge": 45, "Herbalist": 40, "BerryPicker": 40, "Circus": 30,
    "SeaweedFarm": 12, "Port": 40, "Fortress": 40, "ToolShed": 20, "Carpenter": 55, "Blacksmith": 100, "Scarecrow": 40,
    "BotanyStall": 20, "Barracks": 45, "TrainingRing": 8, "WatchTower": 20, "Tannery": 35, "Shaman": 40,
    "FishingBoat": 40, "University": 35, "Kitchen": 30, "TownHall": 30, "Church": 35, "WitchHut": 40,
    "SunflowerFarm": 40, "SunflowerFarmEmpty": 40, "Galleon": 70, "Stockpile": 8,
}  # fmt: skip


@cache
def fixed_rules():
    def priced(piece):
        fields = ("tag_scores", "category_scores", "rarity_scores", "tile_type_scores") if piece.name in RATES else ()
        return piece.model_copy(update={f: dict.fromkeys(getattr(piece, f), RATES[piece.name]) for f in fields})

    return shipped_rules().model_copy(update={"pieces": tuple(map(priced, shipped_rules().pieces))})


def write_rules(folder):
    (path := folder / "rules.json").write_text(fixed_rules().model_dump_json(exclude_defaults=True))
    return path


@cache
def catalog(model="full"):
    return Catalog(fixed_rules(), model)


@cache
def rulebook(model="full"):
    return Rulebook(catalog(model))


def tag(name):
    return catalog()[name].tag


def content(buildings=(), offers=(), weeks=8, size=12, ground=GRASS, score=0, target=10**6, index=1, **fields):
    """A state as JSON content. A building is (tag, x, y), optionally followed by its live values."""
    return {
        "version": 1,
        "board": {
            "width": size,
            "height": size,
            "terrain": [[ground] * size for _ in range(size)],
            "buildings": [{"tag": b[0], "x": b[1], "y": b[2], **(b[3] if b[3:] else {})} for b in buildings],
        },
        "offers": [offer if isinstance(offer, dict) else {"tag": offer} for offer in offers],
        "milestone": {"index": index, "score": score, "target": target, "weeksLeft": weeks},
        **fields,
    }


def state(*args, **kwargs):
    return State.model_validate(content(*args, **kwargs))


def board(*args, **kwargs):
    return Board(rulebook(), state(*args, **kwargs))


def gain(on, name, x, y, **card):
    return on.gain(on.card(name, **card), on.tile((x, y)))


def simulated(on, name=None, spot=(0, 0), plays=1):
    """Mean points to the milestone's end, with a card built first or not."""
    return float(np.mean(simulated_points(on, on.card(name) if name else None, on.tile(spot), plays)))


def after(start, kind, tag=None, *tiles, seed=0, rules=None):
    """The state that follows one action in the simulator."""
    on = Board(rules or rulebook(), start)
    on.seed(seed)
    return moves.apply(on, Action(kind, tag, tiles)).state


def advise(position, planner="greedy", model="full", **strategy):
    return Advisor(catalog(model), Strategy(planner, **strategy)).advise(position).advice


def custom(pieces, model="simple"):
    return Catalog(Rules.model_validate({"pieces": pieces}), model)


def replace(source, target):
    """Windows refuses while the target is being read, so this tries again, as the exporter does."""
    for _ in range(100):
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(0.01)
    return os.replace(source, target)


def without_a_model(name):
    """With a player's row that gives up on one building."""
    return Catalog(fixed_rules(), corrections={name.lower(): Row(status="unsupported")})
