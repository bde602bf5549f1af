"""Every event against every listener, in the simulator and in the estimates."""

from functools import cache

import numpy as np
import pytest
from support import catalog, fixed_rules, state

from combotui.catalog.catalog import Catalog
from combotui.catalog.rulebook import Rulebook
from combotui.formats.effects import Effect, Row
from combotui.game.board import Board

LISTENERS = {entry.name: listen for entry in catalog().entries if (listen := entry.row.find("listen"))}
EAR, SOURCE = (1, 2), (1, 1)  # adjacent, in range, and directly below
DUE = {"countdown": 1}


def does(*effects, fires=("countdown",), **row):
    return Row(fires=fires, does=tuple(Effect(**effect) for effect in effects), **row)


def spawner(product):
    return {"do": "spawn", "into": product, "in": "orthogonal", "count": 1}


# Each happens once on SOURCE: the rows of its cast, what stands, the card built there, and what befalls which piece.
# A Statue acts from 1,0 on SOURCE, its one open tile.
ACTOR = [("Statue", 1, 0, DUE)]
HAPPENINGS = {
    "a card is built": ({}, [], "Rail", {"built": "Rail"}),
    "a Resource is built": ({}, [], "Ore", {"built": "Ore"}),
    "Nature is spawned": ({"statue": does(spawner("Trees"))}, ACTOR, None, {"built": "Trees"}),
    "a Resource is spawned": ({"statue": does(spawner("Lumber"))}, ACTOR, None, {"built": "Lumber"}),
    "a card is stacked": ({}, [("Obelisk", *SOURCE)], "Obelisk", {}),
    "Nature is consumed": (
        {"statue": does({"do": "consume", "in": "orthogonal", "count": 1})},
        [*ACTOR, ("Trees", *SOURCE)], None, {"removed": "Trees"},
    ),
    "a Resource is built and eaten": (
        {"statue": does({"do": "feed", "only": ["Ore"], "stat": "mult", "amount": 1}, fires=())},
        ACTOR, "Ore", {"built": "Ore", "removed": "Ore"},
    ),
    "a Resource is spawned and eaten": (
        {"statue": does(spawner("Ore"), {"do": "feed", "only": ["Ore"], "stat": "mult", "amount": 1})},
        ACTOR, None, {"built": "Ore", "removed": "Ore"},
    ),
    "a piece burns out": (
        {"statue": does({"do": "become"})}, [("Statue", *SOURCE, DUE)], None, {"removed": "Statue", "fired": "Statue"},
    ),
    "a crop ripens": (
        {"wheatfield": Row()}, [("WheatFieldEmpty", *SOURCE, DUE)], None,
        {"transformed": "WheatField", "fired": "WheatFieldEmpty"},
    ),
    **{
        f"{stat} are earned": (
            {"statue": does({"do": "yield", "stat": stat, "amount": 1})},
            [("Statue", *SOURCE, DUE)], None, {event: "Statue", "fired": "Statue"},
        )
        for stat, event in (("gold", "gold"), ("rerolls", "reroll"), ("removes", "remove"))
    },
    "points are paid by countdown": (
        {"statue": does({"do": "score", "amount": 1})},
        [("Statue", *SOURCE, DUE)], None, {"scored": "Statue", "fired": "Statue"},
    ),
    "points are paid on building": (
        {"statue": does({"do": "score", "amount": 1}, fires=("built",))},
        [], "Statue", {"built": "Statue", "scored": "Statue", "fired": "Statue"},
    ),
}  # fmt: skip


def test_the_grid_has_every_event():
    heard = {event for listen in LISTENERS.values() for event in listen.events}
    assert heard == {event for *_, events in HAPPENINGS.values() for event in events}


@cache
def with_probes(happening):
    """Each listener hears what it always does, but pays 1,000 points for it."""
    does = {
        name: (one.model_copy(update={"chance": 1}), Effect(do="score", amount=1000)) for name, one in LISTENERS.items()
    }
    probes = {name.lower(): Row(fires=("event",), does=effects) for name, effects in does.items()}
    return Rulebook(Catalog(fixed_rules(), corrections=probes | HAPPENINGS[happening][0]))


@pytest.mark.parametrize("listener", LISTENERS)
def test_a_listener_hears_its_own_events_and_no_others(listener):
    listen = LISTENERS[listener]
    for name, (_, standing, card, events) in HAPPENINGS.items():
        wanted = {catalog().category(category) for category in listen.of}
        pieces = [catalog()[piece].piece for event, piece in events.items() if event in listen.events]
        expected = sum(not wanted or bool(wanted & set(piece.categories)) for piece in pieces)
        position = state([(listener, *EAR), *standing], weeks=1, size=3)
        shut = position.board.model_copy(update={"blocked": ((0, 0), (2, 0))})
        board = Board(with_probes(name), position.changed(board=shut))
        board.memory["rules"]["kinds"]["terrains"] = -1
        tile = board.tile(SOURCE)
        estimate = board.survey().by_week.sum() + (board.gain(board.card(card), tile).value if card else 0)
        played = (board.play(board.card(card), tile) if card else 0) + board.end_week()
        assert np.round([played / 1000, estimate / 1000]).tolist() == [expected] * 2, name
