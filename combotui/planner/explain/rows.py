"""Makes the advice one table: a row for every move, what each ware does, and the one figure that ranks them all."""

from combotui.catalog import descriptions
from combotui.formats.advice import SOURCES, Advice, Option, OtherMove, Ranking
from combotui.formats.state import State
from combotui.game.action import Action, why_closed
from combotui.game.board import Board
from combotui.game.ladder import gold_for_finishing
from combotui.game.quests import pass_reward, reward_text
from combotui.planner.explain.causes import gainer
from combotui.planner.explain.holdings import change_in_pay
from combotui.planner.explain.landmarks import Landmarks
from combotui.planner.explain.moves import named
from combotui.planner.search.result import SearchResult
from combotui.text.wording import percent, points

WORTH_A_NOTE = 0.05  # of the board's income
_ORDER = "reroll", "redraw", "finish", "skip", "remove", "dismiss", "enter", "leave"


def _gives(board: Board, kind: str) -> tuple[str, ...]:
    state = board.state
    if kind == "leave" and state.phase == "door":
        return (reward_text(board.catalog, pass_reward(state)),)
    by_kind = {
        "finish": gold_for_finishing(state),
        "skip": state.skip_gold * bool(state.offers and not state.placing),
    }
    return (f"{points(gold)} gold",) if (gold := by_kind.get(kind)) else ()


def _cost_of_a_reroll(board: Board) -> dict[str, object]:
    if (found := change_in_pay(board, "reroll", -1)) is None:
        return {}
    note = f"{found.payers} pays for each reroll held"
    return {"weekly_delta": found.gain.weekly, "value": found.gain.value, "notes": (note,)}


def _paid_by_heirlooms(board: Board, action: Action) -> dict[str, object]:
    event = {"dismiss": "dismissed", "skip": "skipped"}.get(action.kind)
    payers = [item.label for item in board.inventory.in_force() if any(event in one.events for one in item.row.does)]
    if not payers:
        return {}
    with board.trial():
        paid = board.act(action.kind, slot=action.index)
    return {"value": paid, "does": f"{' and '.join(dict.fromkeys(payers))} pays for it"} if paid else {}


def _row(board: Board, landmarks: Landmarks, advice: Advice, action: Action) -> OtherMove:
    deed, traits, odds = named(board, landmarks, action), action.traits, advice.reroll.odds_better
    label = "Pass by" if (action.kind, board.state.phase) == ("leave", "door") else deed.text
    fields: dict[str, object] = {"tag": action.tag or action.kind, "name": action.kind, "label": label}
    fields |= {"action": action.kind, "index": action.index, "fidelity": "approximate"}
    fields |= {"yields": _gives(board, action.kind), "price": traits.price and getattr(board.state, traits.price)}
    fields |= _paid_by_heirlooms(board, action)
    if action.kind == "reroll" and odds is not None:
        fields["does"] = f"{percent(odds)} of draws score more"
        fields |= _cost_of_a_reroll(board)
    if action.kind == "remove" and (removal := advice.removal):
        fields |= dict(removal) | {"label": label, "tiles": action.tiles, "best_tiles": action.tiles}
        fields["where"] = removal.directions or None
        gains = max(removal.value, removal.weekly_delta) >= 0.5 > -min(removal.value, removal.weekly_delta)
        if gains and not removal.advised:  # or the headline says it
            fields["does"] = gainer(board, board.tile(action.tiles[0]))
    return OtherMove.model_validate(fields)


def with_other_moves(board: Board, landmarks: Landmarks, advice: Advice, found: SearchResult | None) -> Advice:
    """Those that were raced, and the move itself. A sale has a row only as the move."""
    raced = (one.action for one in (found.options if found else {}).values() if not one.action.kind.startswith("sell"))
    actions = {one.option: one for one in raced if one.kind != "remove" and not why_closed(board.state, one.kind)}
    if move := advice.move:
        actions[move.action, move.index] = Action(move.action, move.tag, index=move.index)
    if removal := advice.removal:
        actions["remove", None] = Action("remove", removal.tag, ((removal.x, removal.y),))
    others = sorted(
        (action for action in actions.values() if action.kind not in SOURCES),
        key=lambda action: (*_ORDER, action.kind).index(action.kind),
    )
    rows = [(action.option, _row(board, landmarks, advice, action)) for action in others]
    return advice.model_copy(update={"others": tuple(found.judged(*row) if found else row[1] for row in rows)})


def _beside_the_hand(board: Board, ware: Option) -> Option:
    """A vote's figures are those of casting it next, but it would follow any like it in hand."""
    items = board.catalog.items
    held = sum(items[one.tag].key == ware.tag for one in board.state.consumables)
    if not (held and (seat := items.councillor_of(items[ware.tag]))):
        return ware
    votes = items.council(board.state)[seat.index] + held + 1
    perks = [descriptions.perk(board.catalog, perk) for perk in items.new_perks(seat, votes)]
    note = f"with those in hand it would be vote {votes}" + "".join(f": {perk}" for perk in perks)
    return ware.model_copy(update={"notes": (note, *ware.notes)})


def _after_the_hand(advice: Advice, ware: Option, found: SearchResult | None) -> Option:
    """A ware's figures are for the board as it is, and what is held may take the same gain first."""
    leaving = found and found.options.get(("leave", None))
    first = max(advice.consumables + advice.blueprints, key=_weekly, default=None)
    if not (leaving and first and ware.side_by_side and _weekly(first) >= _weekly(ware) > WORTH_A_NOTE * advice.week):
        return ware
    gain = ware.side_by_side.income - (gap.income if (gap := leaving.chances.side_by_side) else 0)
    note = f"with {first.label} played, it adds about {points(max(0, gain))}/wk by the milestone's end"
    return ware.model_copy(update={"notes": (note, *ware.notes)}) if gain < _weekly(ware) / 4 else ware


def _weekly(option: Option) -> float:
    return option.weekly_delta or 0


def with_descriptions(board: Board, advice: Advice, found: SearchResult | None) -> Advice:
    def described(option: Option) -> Option:
        catalog = board.catalog
        entry = catalog[option.tag] if option.group == "blueprint" else catalog.items[option.tag]
        is_plain = option.group in (None, "counter", "pack")
        return option if is_plain else option.model_copy(update={"does": descriptions.summary(catalog, entry) or None})

    shop = (_after_the_hand(advice, _beside_the_hand(board, described(ware)), found) for ware in advice.shop)
    return advice.model_copy(update={"shop": tuple(shop), "consumables": tuple(map(described, advice.consumables))})


def _ranking(state: State, advice: Advice, searched: bool) -> Ranking:
    if searched:
        return "reach" if state.milestone.last or state.milestone.upcoming is not None else "worth"
    return "value" if advice.planner == "greedy" or all(o.worth == o.value for o in advice.options) else "worth"


def with_ranking(state: State, advice: Advice, found: SearchResult | None, will_search: bool) -> Advice:
    """Where the later targets are not known, the search's own figure is given as each row's `worth`."""
    advice = advice.model_copy(update={"ranked_by": _ranking(state, advice, bool(found) or will_search)})
    if not found:
        return advice
    winner, rows = found.line[0].option, []
    for place, row in enumerate(advice.rows):
        # A move that only makes room for a purchase, or takes something free, stands for the winner.
        source = winner if place == advice.starred else advice.source(place)
        row = row if source == advice.source(place) else found.judged(source, row)
        if advice.ranked_by == "worth" and state.phase != "quest":
            judged = found.options.get(source)
            row = row.model_copy(update={"worth": judged and round(min(found.options[winner].worth, judged.worth), 4)})
        rows.append(row)
    return advice.with_rows(rows)
