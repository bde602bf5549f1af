"""What happened between two states. The draw mean, the self-check and the review all ask this."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from combotui.catalog.amendments import amended_for
from combotui.catalog.catalog import Catalog, Entry
from combotui.formats.ladder import shipped_ladder
from combotui.formats.state import Guilds, Offer, PoolCard, Quest, Spot, State, Ware
from combotui.game.action import Action
from combotui.game.trades import could_hold, trades

Lapse = Literal["same week", "next week", "later", "earlier", "new run"]
Moment = tuple[float, int]
_ENDLESS_STEP = 2**-10


@dataclass(frozen=True)
class Turn:
    lapse: Lapse
    actions: tuple[Action, ...] = ()
    played_draw: bool = False  # the week ended with a building from one of the earlier state's cards


def is_decision(state: State) -> bool:
    """Whether the player is at rest before a choice, and not midway through one."""
    return state.phase == "choosing" and state.placing is None


def is_ending(state: State) -> bool:
    """Whether the state shows how a milestone ended."""
    return state.phase == "menu" and state.milestone.is_over


def is_step(state: State) -> bool:
    """Whether the state is worth recording and looking back at."""
    return state.phase == "choosing" or state.between_weeks or is_ending(state)


def moment(state: State) -> Moment:
    """Sorts the weeks of a run. Targets rise, so they can stand in for a missing milestone index."""
    milestone = state.milestone
    # The index may or may not stand still through the endless rounds.
    rounds = 0 if milestone.endless is None else (milestone.endless + 1) * _ENDLESS_STEP
    stage = milestone.target if milestone.index is None else milestone.index + rounds
    return stage, -milestone.weeks_left


def _opens_the_next(before: State, after: State) -> bool:
    """Whether the later state stands at the very start of the milestone that follows the earlier one's."""
    old, new = before.milestone, after.milestone
    if old.index is not None and ((new.index or 0) > old.index + 1 or (new.endless or 0) > (old.endless or 0) + 1):
        return False
    weeks = old.upcoming[0].weeks if old.upcoming else None
    return after.opens_milestone or new.weeks_left >= (weeks or (shipped_ladder().weeks if new.score else 0))


def lapse(before: State, after: State) -> Lapse:
    if before.run != after.run:
        return "new run"
    (stage, week), (new_stage, new_week) = moment(before), moment(after)
    if new_stage != stage:
        return "earlier" if new_stage < stage else "next week" if _opens_the_next(before, after) else "later"
    if new_week > week and before.between_weeks:
        # A Crystal Ball takes one away.
        return "same week" if new_week == week + 1 and after.milestone.score == before.milestone.score else "later"
    if new_week > week:
        return "next week" if new_week == week + 1 else "later"
    if new_week < week:
        # An Hourglass adds weeks too, but takes back neither points nor buildings.
        undone = before.board.standing().keys() - after.board.standing().keys()
        return "earlier" if undone or after.milestone.score < before.milestone.score else "same week"
    return "same week"


def forms(catalog: Catalog, entry: Entry) -> set[int | str]:
    """Every tag that a card can show as once placed: a Plot may be a Hut by the week's end."""
    found: set[int | str] = {entry.tag if entry.basis != "missing" else entry.tag or entry.name}
    form: Entry | None = catalog.placed_as(entry)
    for _ in range(8):
        if form is None or form.basis == "missing":
            break
        found.add(form.tag)
        change = form.row.find("become")
        form = catalog.find(change.into) if change and change.into else None
    return found


def new_buildings(catalog: Catalog, before: State, after: State) -> dict[Spot, int | str]:
    old = before.board.standing()
    return {
        spot: catalog.key(building.tag)
        for spot, building in after.board.standing().items()
        if spot not in old
        or (building.stacks or 1) > (old[spot].stacks or 1)
        or (
            old[spot].tag != building.tag
            and catalog[old[spot].tag].row.find("foundation")
            and catalog.key(old[spot].tag) != catalog.key(building.tag)
        )
    }


def added_hazards(catalog: Catalog, before: State, after: State) -> set[Spot]:
    """Those that a rank may have put down as a new milestone began."""
    if moment(before)[0] == moment(after)[0]:
        return set()
    hazard, new = catalog.category("Hazard"), new_buildings(catalog, before, after)
    return {spot for spot, tag in new.items() if hazard in catalog[tag].piece.categories}


def _spawnable(catalog: Catalog, state: State) -> set[int | str]:
    """Tags that the board can add by itself."""
    tags: set[int | str] = set()
    for entry in (catalog[tag] for tag in {building.tag for building in state.board.buildings}):
        if entry.row.status == "unsupported":
            tags.add(entry.tag)
        for effect in (effect for effect in entry.row.does if effect.do == "spawn"):
            copied = {catalog.category(name) for name in effect.of}
            tags |= {other.tag for other in catalog.entries if copied & set(other.piece.categories)}
            tags |= {catalog.key(effect.into)} if effect.into else set()
    for item in (catalog.items[one.tag] for one in state.held):
        for effect in (effect for effect in item.row.does if effect.do in ("spawn", "move")):
            listen = item.row.find("listen") if effect.do == "move" else effect
            named = {catalog.category(name) for name in (listen.of if listen else ())}
            tags |= {other.tag for other in catalog.entries if named & set(other.piece.categories)}
            tags |= {catalog.key(effect.into)} if effect.into else set()
    return tags


def _charges(catalog: Catalog, state: State) -> Counter[int | str]:
    """The buildings that the blueprints in hand can still place."""
    charges: Counter[int | str] = Counter()
    for held in state.blueprints:
        charges[catalog.key(held.tag)] += held.left * (catalog.copies(catalog[held.tag]) if held.charges is None else 1)
    return charges


def _spent_blueprints(catalog: Catalog, before: State, after: State, new: dict[Spot, int | str]) -> list[Action]:
    """Takes the buildings that spent blueprints explain out of `new`."""
    actions = []
    for tag, spent in (_charges(catalog, before) - _charges(catalog, after)).items():
        shapes, cards = forms(catalog, catalog[tag]), math.ceil(spent / catalog.copies(catalog[tag]))
        matching = [spot for spot, found in new.items() if found in shapes]
        explained = matching[:spent]
        for spot in explained:
            del new[spot]
        if explained:
            sure = cards == 1 and explained == matching
            actions += [Action("blueprint", tag, tuple(explained) if sure else ())] * min(cards, len(explained))
    return actions


def _dismissed(catalog: Catalog, before: State, after: State) -> int | str | None:
    def tags(cards: Iterable[Offer | PoolCard]) -> set[int | str]:
        return {catalog.key(card.tag) for card in cards}

    gone = tags(before.offers) - tags(after.offers) - tags(card for card in after.pool if card.weight)
    return gone.pop() if len(gone) == 1 else None


def _fits_choice(catalog: Catalog, choice: Quest | Ware | Guilds, after: State) -> bool:
    if isinstance(choice, Guilds):
        guilds = after.guilds or [catalog[card.tag].guild or "" for card in after.pool or after.offers]
        return {name.lower() for name in choice.names} <= {name.lower() for name in guilds}
    if isinstance(choice, Ware):
        return could_hold(catalog, choice, after)
    held = after.quest
    if held is None or (held.kind.lower(), held.category) != (choice.kind.lower(), choice.category):
        return False
    # Either side may lack what the other shows.
    return all(
        a is None or b is None or a == b for a, b in ((held.amount, choice.amount), (held.reward, choice.reward))
    )


def _chosen(catalog: Catalog, before: State, after: State) -> list[Action]:
    """From a row of guilds, quests or sealed packs."""
    if before.phase in (after.phase, after.resumes):
        return [Action("redraw")] * (before.phase == after.phase == "quest" and before.quests != after.quests)
    fitting = [n for n, choice in enumerate(before.choices) if _fits_choice(catalog, choice, after)]
    if len({before.choices[n] for n in fitting}) != 1:
        return [Action("unknown")]
    return [Action("choose", catalog.key(before.choices[fitting[0]].tag), index=fitting[0])]


def _bribed(before: State, after: State) -> bool:
    """Each bribe raises the price of the next. Where that is not shown, the gold goes as the milestone ends."""
    if not (price := before.bribe_price):
        return False
    return (after.bribe_price or 0) > price or (is_ending(after) and before.gold - after.gold >= price)


def side_actions(catalog: Catalog, before: State, after: State, new: dict[Spot, int | str]) -> list[Action]:
    """Those that spend no week. The buildings that they explain are taken out of `new`."""
    # Across a shop that was not seen, there is no telling on which side of it an item went.
    seen = moment(before)[0] == moment(after)[0] or after.phase != "choosing"
    actions = trades(catalog, before, after, new) if seen else []
    catalog = amended_for(catalog, before)
    actions += _spent_blueprints(catalog, before, after, new)
    if after.removes < before.removes:
        gone = {spot: b for spot, b in before.board.standing().items() if spot not in after.board.standing()}
        spot = next(iter(gone)) if len(gone) == 1 else None
        actions.append(Action("remove", catalog.key(gone[spot].tag), (spot,)) if spot else Action("remove"))
    if after.dismisses < before.dismisses:
        actions.append(Action("dismiss", _dismissed(catalog, before, after)))
    return actions


def what_happened(catalog: Catalog, before: State, after: State) -> Turn:
    """Both states are decisions, or between weeks. Whatever the two do not settle is reported as unknown."""
    passed = lapse(before, after)
    if passed in ("new run", "earlier"):
        return Turn(passed)
    if passed == "later" or (before.board.width, before.board.height) != (after.board.width, after.board.height):
        return Turn(passed, (Action("unknown"),))
    plain, catalog = catalog, amended_for(catalog, before)
    hazards = added_hazards(catalog, before, after)
    new = {spot: tag for spot, tag in new_buildings(catalog, before, after).items() if spot not in hazards}
    actions = side_actions(plain, before, after, new)
    if before.between_weeks:
        return Turn("same week", (*actions, *(_chosen(catalog, before, after) if before.choices else ())))
    cards = {catalog.key(offer.tag): forms(catalog, catalog[offer.tag]) for offer in before.offers}
    built = {tag: tuple(spot for spot, found in new.items() if found in shapes) for tag, shapes in cards.items()}
    built = {tag: spots for tag, spots in built.items() if spots}
    redrawn = [catalog.key(offer.tag) for offer in after.offers] != list(cards)
    rerolled = after.rerolls < before.rerolls
    # A missed target buys an extra week, and the count of weeks left stands still.
    extra_week = before.milestone.weeks_left <= 1 and built and redrawn and not rerolled
    if _bribed(before, after) and not built:
        return Turn(passed, (*actions, Action("bribe")))
    if passed == "same week" and before.may_finish and after.phase == "menu" and not built:
        return Turn(passed, (*actions, Action("finish")))
    if passed == "same week" and not extra_week:
        return Turn(passed, (*actions, Action("reroll")) if rerolled and redrawn else tuple(actions))

    spawnable = _spawnable(catalog, after)
    certain = {tag: spots for tag, spots in built.items() if not cards[tag] & spawnable}
    strays = [tag for spot, tag in new.items() if tag not in spawnable and not any(spot in s for s in built.values())]
    # Only a count of weeks that has gone down by one shows that no more than one was played.
    if strays and (moment(after)[0] != moment(before)[0] or not before.milestone.weeks_left or passed == "same week"):
        return Turn("later", (Action("unknown"),))
    if len(certain) == 1 and not rerolled:
        ((tag, spots),) = certain.items()
        # More of them than a card places: an item has added a twin, or a week went unseen.
        most = max(
            offer.copies or catalog.copies(catalog[tag]) for offer in before.offers if catalog.key(offer.tag) == tag
        )
        shared = any(action.tag == tag for action in actions) or len(spots) > most
        ending = Action("place", tag, () if shared else spots)
    else:
        # A stack that the state does not count leaves no trace.
        traceless = any(catalog[tag].row.stacks and tag in _tags_on_board(catalog, after) for tag in cards)
        finished = before.may_finish and moment(after)[0] > moment(before)[0]
        # In a last week, skipping and finishing lead to the same next milestone.
        unclear = built or strays or rerolled or traceless or (finished and before.milestone.weeks_left <= 1)
        ending = Action("unknown" if unclear else "finish" if finished else "skip")
    return Turn("next week", (*actions, ending), played_draw=bool(built))


def _tags_on_board(catalog: Catalog, state: State) -> set[int | str]:
    return {catalog.key(building.tag) for building in state.board.buildings}
