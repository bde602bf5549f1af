"""What holds whatever items are held."""

from functools import cache

import numpy as np
import pytest
from consistency import assert_consistent, position
from support import catalog, rulebook, simulated

from combotui.catalog import descriptions
from combotui.engine.world import layout as L
from combotui.formats.items import HEIRLOOMS
from combotui.formats.state import State
from combotui.game.board import Board
from combotui.game.moves import item_card
from combotui.lab.scenes import equipped, mixed_board
from combotui.planner.advisor import Advisor
from combotui.planner.strategy import Strategy

ITEMS = catalog().items.entries
EVERY_BUILDING = [entry.tag for entry in catalog().entries if entry.guild and not entry.uncheckable]


@cache
def town(seed):
    return mixed_board(rulebook(), seed, 50, (16, 12), EVERY_BUILDING)


def scene(seed, heirlooms=24):
    return equipped(rulebook(), town(seed % 8), seed, heirlooms, 6).changed(votes={"Ranger": 2}, consumable_slots=9)


def act_at_random(on, random):
    run, tile = on.run, int(random.choice(on.all_tiles))
    match random.choice(
        ["free", "free", "free", "remove", "use", "sell", "week-end", "skip", "start", "next-milestone"]
    ):
        case "free":
            card = on.card(
                int(random.choice(EVERY_BUILDING)),
                modifier=random.choice([None, "BsNegBlackPaint"]),
                blueprint=tile % 2 == 0,
            )
            on.act("free", tile, card) if on.is_legal(card, tile) else None
        case "remove":
            on.act("remove", int(random.choice(on.occupied())))
        case "use" if len(slots := np.flatnonzero(run["hand"]["kind"])):
            card = item_card(on, int(random.choice(slots)), int(random.choice(on.occupied())))
            tiles = [t for t in random.permutation(on.all_tiles).tolist() if on.is_legal(card, t)]
            on.act("use", tiles[0] if tiles else 0, card, card.slot) if tiles or not card.entry.is_aimed else None
        case "sell" if len(slots := np.flatnonzero(on.rulebook.items["group"][run["held"]["kind"]] & L.HEIRLOOMS)):
            on.act("sell", slot=int(random.choice(slots)))
        case "week-end" | "skip" | "start" | "next-milestone" as kind:
            on.act(kind)


def test_the_table_covers_the_game():
    heirlooms = [item for item in ITEMS if item.facts.group in HEIRLOOMS]
    assert len(heirlooms) == 138
    assert sum(item.facts.status != "unsupported" for item in heirlooms) == 134
    assert sum(item.facts.status != "unsupported" and not item.facts.does for item in heirlooms) == 2
    assert all(item.facts.does for item in ITEMS if item.is_consumable or item.facts.group == "drawback")


def test_every_effect_has_its_phrase():
    for item in ITEMS:
        lines = descriptions.effects(catalog(), item)
        assert len(lines) == sum(effect.do != "listen" for effect in item.facts.does), item.name
        assert "None" not in " ".join(lines) + descriptions.timing(catalog(), item), item.name


@pytest.mark.property
@pytest.mark.parametrize("seed", range(40))
def test_actions_keep_the_board_consistent_and_are_undone(seed):
    on, random = Board(rulebook(), scene(seed)), np.random.default_rng(seed)
    before, week = position(on), on.survey().week
    with on.trial():
        for _ in range(25):
            act_at_random(on, random)
        assert_consistent(on)
        State.model_validate_json(on.to_state().to_json())
    if on.rulebook.amenders:  # taking the rules up again may widen a bound
        assert on.to_state() == Board(rulebook(), scene(seed)).to_state()
    else:
        assert position(on) == before
    assert on.survey().week == pytest.approx(week)


@pytest.mark.property
@pytest.mark.parametrize("seed", range(40))
def test_a_weekly_delta_is_the_difference_of_two_surveys(seed):
    on, random = Board(rulebook(), scene(seed, 12)), np.random.default_rng(seed)
    week, cards = on.survey().week, [on.card(int(tag)) for tag in random.choice(EVERY_BUILDING, 8)]
    for card in cards + [item_card(on, slot, int(random.choice(on.occupied()))) for slot in range(6)]:
        for tile in [t for t in random.permutation(on.all_tiles).tolist() if on.is_legal(card, t)][:3]:
            found = on.gain(card, tile).weekly
            with on.trial():
                on.place(card, tile)
                assert found == pytest.approx(on.survey().week - week, abs=0.01 + 0.002 * abs(week)), card.entry.name


@pytest.mark.property
@pytest.mark.parametrize("seed", range(30))
def test_what_is_called_exact_is_what_the_simulator_gives(seed):
    plain = [e.tag for e in catalog().entries if e.guild and e.fidelity == "exact" and not e.uncheckable]
    start = equipped(rulebook(), mixed_board(rulebook(), seed, 14, (12, 10), plain), seed, 3, 0)
    advice, on = Advisor(catalog(), Strategy("greedy")).advise(start).advice, Board(rulebook(), start)
    for option in advice.offers:
        if option.fidelity == "exact" and len(option.tiles) == 1:
            assert option.value == pytest.approx(
                simulated(on, option.tag, option.tiles[0], 20) - simulated(on, plays=20)
            )
    for slot, option in enumerate(advice.heirlooms):
        if option.fidelity == "exact":
            with on.trial():
                on.act("drop", slot=slot)
                without = simulated(on, plays=20)
            assert option.value == pytest.approx(simulated(on, plays=20) - without), option.name
