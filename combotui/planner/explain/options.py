"""Describes a plan for the player: its figures, its place, and what the figures leave out."""

from combotui.catalog import descriptions
from combotui.catalog.catalog import Catalog, Entry
from combotui.catalog.items import Item
from combotui.formats.advice import A_MEAN, Chances, Option, RicherTile
from combotui.formats.rules import Fidelity
from combotui.game.board import Board
from combotui.game.cards import Card, drawback_stats
from combotui.game.caveats import leaves_exact
from combotui.game.figures import Gain
from combotui.planner.checking import PlanChecker
from combotui.planner.explain.landmarks import Landmarks
from combotui.planner.lookahead import Choice
from combotui.planner.plans import MappedCard, Plan
from combotui.planner.search.later_cards import KeptTile
from combotui.text.wording import counted, signed

BEST_TILES = 5
NEAR = 0.1
RICHER = 1.1  # times the advised tile's value
UNCHECKED_MS = 5  # of work, for checking a plan that comes unchecked


def yields(entry: Entry, catalog: Catalog | None = None) -> tuple[str, ...]:
    """What a building or an item gives besides points."""
    gifts = []
    for effect in (effect for effect in entry.row.does if effect.do == "yield"):
        count = entry.amount_of(effect) if isinstance(entry, Item) and effect.stat == "item" else 0
        gift = descriptions.gift(catalog, effect, count) if catalog else effect.what or effect.stat
        gifts.append((gift, effect.on or entry.row.fires))
    worded = (f"{gift} when {when[0]}" if when in (("removed",), ("sold",)) else gift for gift, when in gifts)
    return tuple(dict.fromkeys(worded))


def is_rated(catalog: Catalog, entry: Entry) -> bool:
    """False for a card that counts as zero only because points do not measure it."""
    if catalog.model == "simple":
        return True
    return entry.fidelity != "unknown" and not (yields(entry) and entry.row.find("score") is None)


def _lacks_heirloom_value(board: Board, entry: Entry) -> bool:
    score = entry.row.find("score")
    return (
        score is not None
        and score.per == "heirloom"
        and board.state.heirloom_value is None
        and not board.state.heirlooms
    )


def _stats(mult: float, reach: int, cooldown: int) -> str:
    return ", ".join(f"{n:+g} {name}" for n, name in ((mult, "Mult"), (reach, "range"), (cooldown, "cooldown")) if n)


def _drawback(board: Board, card: Card) -> tuple[str | None, bool]:
    """A note of it, and whether the value counts it in full."""
    if card.modifier is None:
        return None, True
    item = board.inventory.items[card.modifier]
    if item.facts.group != "drawback":
        return f"unknown drawback {card.modifier}", False
    if item.row.find("consume") is None:
        return f"drawback: {_stats(*drawback_stats(item))}", True
    if card.drawback is None or not board.inventory.modelled:
        return "drawback: removed later, which the value does not count", False
    return f"drawback: removed after {item.number(item.facts.weeks):g} wk", not item.is_placeholder(item.facts.weeks)


def _roughness(mapped: MappedCard, plan: Plan | None) -> str | None:
    rough = int(mapped.valued.rough.sum())
    if plan and plan.rough:
        return "its value is rough: the board is too busy to work it out in full"
    tiles = len(mapped.order)
    return f"{tiles - rough} of its {tiles} tiles valued in full; the rest are rough" if rough and plan else None


def _notes(mapped: MappedCard, plan: Plan | None) -> tuple[str, ...]:
    board, card, entry = mapped.board, mapped.card, mapped.card.entry
    estimate = plan.check.estimate if plan and plan.check else None
    shared, sums = _stats(*card.bonus), entry.row.find("score")
    summed = sums and sums.per == "heirloom" and board.state.heirlooms and board.state.heirloom_value is None
    notes = [
        entry.caveat,
        "its placement rule cannot be checked, so it is never the move" if entry.uncheckable else None,
        "the state does not give the heirlooms' value" if _lacks_heirloom_value(board, entry) else None,
        "takes the heirlooms' value from their prices" if summed else None,
        _drawback(board, card)[0],
        f"assumes the {shared} that its placed kin share" if shared else None,
        plan and plan.note,
        overruling(estimate, plan.gain) if plan and estimate else None,
        _roughness(mapped, plan),
        f"only {len(plan.tiles)} of {card.copies} copies help" if plan and len(plan.tiles) < card.copies else None,
    ]
    return tuple(note for note in notes if isinstance(note, str))


def _fidelity(mapped: MappedCard, plan: Plan | None) -> Fidelity:
    board, card = mapped.board, mapped.card
    if card.entry.fidelity == "unknown" or _lacks_heirloom_value(board, card.entry):
        return "unknown"
    guessed = any(card.bonus) or not _drawback(board, card)[1] or not leaves_exact(board.inventory)
    if plan:
        check = plan.check or PlanChecker(board, 0).check(mapped, plan, UNCHECKED_MS).check
        guessed |= not (check and check.exact)
    return "approximate" if guessed else card.entry.fidelity


def uses_left(mapped: MappedCard) -> int | None:
    """How often a blueprint can be played with the copies shown. Charges are single buildings."""
    if mapped.kind != "blueprint":
        return None
    held = mapped.board.state.blueprints[mapped.index]
    return held.uses if held.charges is None else -(-held.charges // mapped.card.copies)


def _pays(mapped: MappedCard, plan: Plan) -> tuple[float, ...]:
    board, card = mapped.board, mapped.card
    if plan.check and plan.check.pays:
        return plan.check.pays
    if plan.rough or not mapped.affords(2 * len(plan.tiles)):
        return ()
    with board.trial(), board.tracing():
        for copy, tile in card.on(plan.tiles):
            board.gain(copy, tile)
            board.place(copy, tile)
        return tuple((board.traced_weeks().round(2) + 0.0).tolist())


def describe(mapped: MappedCard, choice: Choice | None, landmarks: Landmarks) -> Option:
    board, card, plan = mapped.board, mapped.card, choice.plan if choice else None
    fidelity = _fidelity(mapped, plan)
    option = Option(
        tag=card.tag,
        name=card.entry.name,
        label=card.entry.label,
        fidelity=fidelity,
        copies=card.copies,
        uses=uses_left(mapped),
        modifier=card.modifier,
        yields=yields(card.entry, board.catalog),
        notes=_notes(mapped, plan),
        checkable=not card.entry.uncheckable,
        rated=is_rated(board.catalog, card.entry) and not _lacks_heirloom_value(board, card.entry),
    )
    if choice is None or plan is None:
        lacks_a_tile = not len(mapped.order) and mapped.kind != "use" and card.entry.basis != "missing"
        return option.model_copy(update={"no_tile": board.why_no_tile(card)}) if lacks_a_tile else option
    first = plan.tiles[0]
    best_tiles = dict.fromkeys([first, *mapped.shortlist(BEST_TILES)])
    location = landmarks.locate(board.spot(first))
    figures = {
        "x": board.spot(first)[0],
        "y": board.spot(first)[1],
        "weekly_delta": plan.gain.weekly,
        "value": plan.gain.value,
        "one_off": plan.borne_out.once,
        "room": board.room(first),
        "where": location.text,
        "location": location,
        "tiles": tuple(map(board.spot, plan.tiles)),
        "best_tiles": tuple(map(board.spot, best_tiles))[:BEST_TILES],
        "worth": round(choice.worth, 4),
        "rough_tiles": int(mapped.valued.rough.sum()),
        "pays": _pays(mapped, plan),
        "settled": bool(plan.check and plan.check.settled),
    }
    return option.model_copy(update=figures)


def richer_tile(
    mapped: MappedCard, advised: Plan, judged: Chances, kept: KeptTile | None, landmarks: Landmarks
) -> RicherTile | None:
    """Unless the advised tile pays about as much."""
    board, plan = mapped.board, mapped.best
    if plan.gain.value <= RICHER * max(0, advised.gain.value) + 1 or plan.check is None:
        return None
    row, weeks = mapped.card.entry.row, mapped.card.entry.piece.cooldown
    change = row.find("become") if weeks and not row.served_by else None
    fate = f"becomes {board.catalog[change.into].label}" if change and change.into else "is gone"
    tiles, figures = tuple(map(board.spot, plan.tiles)), {"weekly_delta": plan.gain.weekly, "value": plan.gain.value}
    taken = f"a later {kept.label} may take that tile anyway" if kept and kept.spot in tiles else None
    why = "; ".join(filter(None, [taken, f"it {fate} in {counted(weeks, 'week')}" if change else None, judged.behind]))
    place = {"tiles": tiles, "where": landmarks.name(tiles[0]), "room": board.room(plan.tiles[0])}
    return RicherTile.model_validate(dict(judged) | place | figures | {"behind": why})


def overruling(estimate: Gain, gain: Gain) -> str | None:
    """Unless the two are near."""
    if abs(estimate.weekly - gain.weekly) >= 0.5:
        return f"its /wk is {A_MEAN}, played out; the board's own will change by about {signed(estimate.weekly)}"
    is_far = abs(estimate.value - gain.value) > 1 + NEAR * abs(gain.value)
    quick = f"{signed(estimate.weekly)}/wk, {signed(estimate.value)} pts"
    return f"its figures were played out; the map has a quicker estimate, {quick}" if is_far else None
