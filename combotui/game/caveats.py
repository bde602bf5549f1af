"""What the held items leave in doubt."""

from combotui.catalog.items import Item
from combotui.formats.state import Building
from combotui.game.inventory import Inventory


def heirloom_caveat(inventory: Inventory, item: Item, categories: tuple[int | str, ...]) -> str | None:
    """Why an heirloom counts for nothing."""
    if len([category for category in categories if inventory.category_slot(category)]) < item.rolls:
        return "the state does not give its categories, so it counts for nothing"
    if inventory.is_withheld(item):
        return "its size is unknown, so it counts for nothing"
    return item.caveat


def _paint_caveat(inventory: Inventory, item: Item, building: Building) -> str | None:
    if inventory.withholds(item, item.facts.size) and building.paint_amount is None:
        return "its size is unknown, so it counts for nothing"
    return "its weeks left are unknown" if item.facts.weeks and building.paint_weeks is None else item.caveat


def standing_caveats(inventory: Inventory) -> list[tuple[Item, str]]:
    """Of what acts unasked. Any of these may touch any figure."""
    state, items = inventory.state, inventory.items
    held = [(inventory.of_sort(one.tag, heirloom=True), one.categories) for one in state.held]
    found = [(item, heirloom_caveat(inventory, item, categories)) for item, categories in held]
    painted = [(items[b.paint], b) for b in state.board.buildings if b.paint is not None]
    found += [(item, _paint_caveat(inventory, item, building)) for item, building in painted]
    strangers = [
        items.stand_in(name) for name, n in (state.votes or {}).items() if n and not inventory.items.seat(name)
    ]
    return [(item, why) for item, why in [*found, *((item, item.caveat) for item in strangers)] if why]


def item_warnings(inventory: Inventory) -> list[str]:
    if not inventory.modelled:
        return []
    state, found = inventory.state, standing_caveats(inventory)
    in_hand = [inventory.of_sort(one.tag, heirloom=False) for one in state.consumables]
    on_sale = [inventory.items[ware.tag] for ware in state.shop if not inventory.is_blueprint(ware)]
    found += [(item, item.caveat or "") for item in (*in_hand, *on_sale) if item.basis == "missing"]
    return list(dict.fromkeys(f"{item.label}: {why}" for item, why in found))


def leaves_exact(inventory: Inventory) -> bool:
    """Whether nothing that is held can make an estimate of what a card adds."""
    if not inventory.modelled:
        return True
    return not standing_caveats(inventory) and all(item.fidelity == "exact" for item in inventory.in_force())
