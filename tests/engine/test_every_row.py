"""The estimate and the simulator agree on every row of the tables, among plain buildings that the row concerns."""

from functools import cache

import numpy as np
import pytest
from support import LODGE, catalog, fixed_rules, rulebook, state

from combotui.catalog.catalog import Catalog
from combotui.catalog.rulebook import Rulebook
from combotui.formats.effects import Effect, Row
from combotui.formats.items import ItemRow
from combotui.formats.state import Consumable, Heirloom
from combotui.game.board import Board
from combotui.game.moves import item_card
from combotui.lab.accuracy import simulated_points
from combotui.lab.scenes import mixed_board

pytestmark = pytest.mark.property

PLAYS, TOLERANCE = 200, 0.1
PLAIN = [e for e in catalog().entries if e.fidelity == "exact" and not (e.uncheckable or e.row.fixed or e.row.link)]
ALWAYS = ["HuntingLodge", "Trees", "Barn", "HouseResidence", "Vault"]
SOURCES = {"built": "Forester", "removed": "Woodcutter", "transformed": "AppleOrchard", "gold": "GoldPan"}
BUILDINGS = [e for e in catalog().entries if e.guild and e.row.does and not e.uncheckable]
ITEMS = [item for item in catalog().items.entries if item.facts.does and (item.is_heirloom or item.is_aimed)]
# What follows from these lies in the boards of later weeks, which the estimate does not have. Plays set them right.
FAR_OFF = {"Granary", "Harvester", "Lantern", "Depot", "Axe", "Heraldry", "ToyBoat", "Torch", "BsPurplePaint", "Mirror"}


@cache
def town(tags):
    return mixed_board(rulebook(), 0, 30, (14, 12), tags).changed(gold=5, votes={}, blueprints=())


def concerned(entry):
    """The buildings that it pays for, picks or hears of."""
    does = getattr(entry, "facts", entry.row).does
    categories = {*entry.piece.category_scores, *(catalog().category(name) for e in does for name in e.of)}
    tags = [e.name for e in sorted(PLAIN, key=lambda e: not e.row.find("score")) if categories & {*e.piece.categories}]
    tags = (
        [name for e in does for name in e.only + e.to]
        + tags[:3]
        + [catalog()[t].name for t in entry.piece.tag_scores][:2]
    )
    tags += ALWAYS + [SOURCES[event] for e in does for event in e.events if event in SOURCES]
    return tuple(dict.fromkeys(tags + ["FaerieRing"] * (entry.row.fires == ("woken",))))


def for_a_card(board, card):
    """The estimate on the tile where it is largest, and the simulator's gain there in each play."""
    values = board.maps(card).value
    if np.isnan(values).all():
        return 0.0, np.zeros(PLAYS)
    tile = int(np.nanargmax(abs(values)))
    return values[tile], simulated_points(board, card, tile, PLAYS) - simulated_points(board, None, 0, PLAYS)


def for_an_heirloom(start, held, tags):
    """What it adds to the board, and to a card that it concerns."""
    boards = Board(rulebook(), start), Board(rulebook(), start.changed(heirlooms=(held,)))
    legal = ((tag, np.intersect1d(*(board.legal_tiles(board.card(tag)) for board in boards))) for tag in tags)
    tag, tiles = next((tag, tiles) for tag, tiles in legal if len(tiles))
    tile = int(tiles[np.argmax(boards[1].maps(boards[1].card(tag), tiles).value)])
    estimates = [board.survey().gain().value + board.gain(board.card(tag), tile).value for board in boards]
    plays = [simulated_points(board, board.card(tag), tile, PLAYS) for board in boards]
    return estimates[1] - estimates[0], plays[1] - plays[0]


def figures(entry):
    start = town(tags := concerned(entry))
    if entry in BUILDINGS:
        board = Board(rulebook(), start)
        return for_a_card(board, board.card(entry.tag))
    if entry.is_heirloom:
        held = Heirloom(tag=entry.key, categories=("Frontier", "Husbandry")[: entry.rolls])
        return for_an_heirloom(start, held, tags)
    board = Board(rulebook(), start.changed(consumables=(Consumable(tag=entry.key),)))
    return for_a_card(board, item_card(board, 0, int(board.survey().tiles[board.survey().per_week.argmax()])))


def agree(estimate, gains):
    return abs(estimate - gains.mean()) <= max(TOLERANCE * abs(gains.mean()), 3.5 * gains.std() / PLAYS**0.5, 1e-6)


@pytest.mark.parametrize(("rows", "paying"), [(BUILDINGS, 85), (ITEMS, 45)], ids=["buildings", "items"])
def test_the_estimate_of_every_row_is_near_the_simulator(rows, paying):
    found = {entry.name: figures(entry) for entry in rows}
    off = {name: (estimate, gains.mean()) for name, (estimate, gains) in found.items() if not agree(estimate, gains)}
    assert off.keys() == FAR_OFF & found.keys(), off
    assert sum(gains.any() for _, gains in found.values()) >= paying


@pytest.mark.parametrize("owner", ["building", "item"])
@pytest.mark.parametrize(
    "fields",
    [
        {"do": "score", "amount": 100},
        {"do": "yield", "stat": "gold", "amount": 3},
        {"do": "grow", "in": "adjacent", "amount": 1},
        {"do": "grow", "in": "adjacent", "amount": 1, "count": 1},
        {"do": "wake", "in": "adjacent"},
    ],
    ids=str,
)
def test_an_effect_comes_off_at_its_chance_whoever_owns_it(owner, fields):
    """The Well fires as it is built, or the item does on hearing of it."""

    def gain(chance):
        effect, well = Effect.model_validate(fields | {"chance": chance}), Row(fires=("built",))
        item = ItemRow(fires=("event",), does=(Effect(do="listen", events=("built",)), effect))
        well = well.model_copy(update={"does": (effect,) * (owner == "building")})
        rules = Catalog(fixed_rules(), corrections={"well": well}, item_corrections={"Plow": item})
        built = [*LODGE, ("HouseResidence", 6, 5), ("Vault", 10, 10, {"countdown": 2})]
        board = Board(Rulebook(rules), state(built, heirlooms=["Plow"] * (owner == "item")))
        card, tile = board.card("Well"), board.tile((5, 6))
        gains = simulated_points(board, card, tile, 2000) - simulated_points(board, None, 0, 1)
        return board.gain(card, tile).value, gains.mean()

    (always, played), (seldom, seldom_played) = gain(1), gain(0.25)
    assert always == pytest.approx(played, rel=0.1) and always > 0
    assert seldom == pytest.approx(always / 4) and seldom == pytest.approx(seldom_played, rel=0.2)
