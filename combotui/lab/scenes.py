"""Seeded boards of any size, for benchmarks, accuracy figures and tests."""

from collections.abc import Iterable

import numpy as np

from combotui.catalog.items import Item
from combotui.catalog.rulebook import Rulebook
from combotui.formats.state import (
    MAX_BLUEPRINTS,
    Blueprint,
    BoardState,
    Consumable,
    Heirloom,
    Milestone,
    Offer,
    State,
    Ware,
)
from combotui.game.board import Board
from combotui.game.practice.run import PracticeRun

# Buildings gather around this many centres on a 44x27 board, as a player's do.
TOWNS = 4


def mixed_board(
    rulebook: Rulebook,
    seed: int,
    buildings: int,
    size: tuple[int, int] = (44, 27),
    tags: Iterable[int | str] | None = None,
) -> State:
    """A milestone on its own, on an island with so many buildings, drawn by the pool's odds or else from `tags`."""
    run = PracticeRun(rulebook.catalog, seed, size)
    run.begin_milestone(len(run.ladder.early_cards))
    state = run.state
    board, random = Board(rulebook, state), np.random.default_rng(seed)
    pool = [(tag, 1.0) for tag in tags] if tags else [(card.tag, card.weight) for card in state.pool]
    cards, weights = [board.card(tag) for tag, _ in pool], np.array([weight for _, weight in pool])
    towns = random.uniform(0.2, 0.8, (max(1, round(TOWNS * size[0] * size[1] / (44 * 27))), 2)) * size
    spread, placed = 1.5 + (buildings / len(towns)) ** 0.5 / 2, 0
    for pick in random.choice(len(cards), 20 * buildings, p=weights / weights.sum()):
        spots = random.normal(towns[random.integers(len(towns))], spread, (12, 2)).clip(0, np.array(size) - 1)
        tile = next(
            (t for x, y in spots.astype(int).tolist() if board.is_legal(cards[pick], t := board.tile((x, y)))), None
        )
        if tile is not None:
            board.place(cards[pick], tile)
            board.tiles["countdown"][tile] = random.integers(1, max(1, board.tiles["countdown"][tile]) + 1)
            placed += 1
        if placed == buildings:
            break
    # A real board has been played on: houses have climbed and crops have ripened.
    board.seed(seed)
    for _ in range(2):
        board.end_week()
    board.set_weeks(state.milestone.weeks_left)
    target = round(1500 + 1.5 * float(board.survey().by_week.sum()), -1)
    goal = Milestone(index=state.milestone.index, score=0, target=target, weeks_left=state.milestone.weeks_left)
    held = Blueprint(tag=state.pool[random.integers(len(state.pool))].tag)
    return board.to_state().changed(
        milestone=goal, blueprints=(held,), rerolls=2, dismisses=0, can_finish=None, skip_gold=0
    )


def late_boards(rulebook: Rulebook, seed: int) -> dict[str, State]:
    """What makes the end of a run slow, one thing at a time and then all at once."""
    catalog, random = rulebook.catalog, np.random.default_rng(seed)
    dealt = [entry for entry in catalog.entries if entry.guild and not (entry.row.fixed or entry.uncheckable)]
    everything = [entry.tag for entry in dealt]
    wakers = [entry.tag for entry in dealt if entry.row.find("wake")]
    rails = [entry.tag for entry in dealt if entry.row.link == "line"]

    def town(buildings: int, tags: list[int], wider: int = 0) -> State:
        state = mixed_board(rulebook, seed, buildings, tags=tags)
        widened = [
            b.model_copy(update={"range": reach + wider}) if wider and (reach := catalog[b.tag].piece.range) > 0 else b
            for b in state.board.buildings
        ]
        offers = tuple(Offer(tag=int(tag)) for tag in (random.choice(wakers), *random.choice(everything, 2, False)))
        return state.changed(board=state.board.model_copy(update={"buildings": tuple(widened)}), offers=offers)

    railed = everything + rails * (len(everything) // 2)
    hand = tuple(Blueprint(tag=int(tag)) for tag in random.choice(everything, MAX_BLUEPRINTS))
    return {
        "Long ranges": town(500, everything, wider=8),
        "Rails": town(600, railed),
        "Wakers": town(500, everything + wakers * 8, wider=2),
        "64 blueprints": town(400, everything, wider=2).changed(blueprints=hand),
        "All at once": town(600, railed + wakers * 8, wider=5).changed(blueprints=hand),
    }


def tiled(state: State, across: int, down: int) -> State:
    """The same island many times over: a larger board that is no denser."""
    board = state.board
    shifts = [(i * board.width, j * board.height) for j in range(down) for i in range(across)]
    larger = BoardState(
        width=board.width * across,
        height=board.height * down,
        terrain=[row * across for row in board.terrain] * down,
        blocked=tuple((x + dx, y + dy) for dx, dy in shifts for x, y in board.blocked),
        buildings=tuple(
            b.model_copy(update={"x": b.x + dx, "y": b.y + dy}) for dx, dy in shifts for b in board.buildings
        ),
    )
    return state.changed(board=larger)


def equipped(rulebook: Rulebook, state: State, seed: int, heirlooms: int = 10, consumables: int = 3) -> State:
    """With so many heirlooms and consumables, each as likely as any other."""
    random, catalog = np.random.default_rng(seed), rulebook.catalog
    items = [item for item in catalog.items.entries if item.facts.status == "modelled"]
    categories = sorted({number for b in state.board.buildings for number in catalog[b.tag].piece.categories} - {0})

    def any_of(among: list[Item], count: int) -> list[Item]:
        return [among[index] for index in random.choice(len(among), count, replace=False)]

    held = [
        Heirloom(tag=item.key, categories=tuple(random.choice(categories, item.rolls).tolist()))
        for item in any_of([item for item in items if item.is_heirloom], heirlooms)
    ]
    hand = [
        Consumable(tag=item.key)
        for item in any_of([item for item in items if item.is_aimed and item.is_consumable], consumables)
    ]
    return state.changed(
        heirlooms=tuple(held), consumables=tuple(hand), heirloom_slots=10, heirloom_value=None, votes={}
    )


def in_a_shop(rulebook: Rulebook, state: State, seed: int) -> State:
    """Seven heirlooms, two consumables and a blueprint on sale, to a player who has no slot free."""
    held, stock = equipped(rulebook, state, seed), equipped(rulebook, state, seed + 1000, 7, 2)
    wares = [Ware(tag=one.tag, price=5, categories=one.categories) for one in stock.held]
    wares += [
        *(Ware(tag=one.tag, price=3) for one in stock.consumables),
        Ware(tag=state.pool[0].tag, price=4, blueprint=True),
    ]
    return held.changed(phase="shop", offers=(), shop=tuple(wares), gold=12, consumables=(), blueprints=())
