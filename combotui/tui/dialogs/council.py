"""The council as a page: who sits, what each gives, and what the next votes bring."""

from textual.content import Content

from combotui.catalog import descriptions
from combotui.catalog.catalog import Catalog
from combotui.catalog.items import Item
from combotui.engine.rules.auras import vote_steps
from combotui.formats.ladder import shipped_ladder
from combotui.formats.state import State
from combotui.text.wording import counted
from combotui.tui.widgets.lines import DIM, line, rule, wrapped

LEAD_CELLS = 15
VOTES_AHEAD = 8  # in which a next perk is looked for


def _favoured(councillor: Item) -> str:
    aura = councillor.row.find("aura")
    return " and ".join(aura.of) if aura else ""


def _words(catalog: Catalog, perk: Item) -> str:
    effects, timing = descriptions.effects(catalog, perk), descriptions.timing(catalog, perk)
    when = f", {timing}" if timing and perk.is_lasting else ""
    when += ", picked from a pack" * (perk.facts.group == "pack")
    return "; ".join(effects) + when if effects else perk.caveat or perk.row.note or perk.label


def _next_perks(catalog: Catalog, councillor: Item, votes: int) -> tuple[int, list[Item]]:
    """The least count that brings something new, and what."""
    perks = [one for one in catalog.items.perks(councillor) if not (one.is_lasting and one.is_due_at(votes))]
    due = ((count, [one for one in perks if one.is_due_at(count)]) for count in range(votes + 1, votes + VOTES_AHEAD))
    return next(((count, found) for count, found in due if found), (votes, []))


def _led(lead: Content, cells: int, text: str, width: int) -> list[Content]:
    rows = wrapped(text, "", width - cells)
    return [(line() if number else lead).truncate(cells, pad=True) + row for number, row in enumerate(rows)]


def _sitting(catalog: Catalog, councillor: Item, votes: int, step: float, width: int) -> list[Content]:
    mult, favoured = step * vote_steps(votes), _favoured(councillor)
    name = Content.styled(councillor.label, "bold $text-accent").truncate(LEAD_CELLS, pad=True)
    lines = [line(name, (counted(votes, "vote"), "bold"), f", {mult:+g} Mult for {favoured}" if favoured else None)]
    in_force = [one for one in catalog.items.perks(councillor) if one.is_lasting and one.is_due_at(votes)]
    count, coming = _next_perks(catalog, councillor, votes)
    for lead, perks in ("in force", in_force), (f"at {counted(count, 'vote')}", coming):
        for perk in perks:
            lines += _led(line((f"  {lead}", DIM)), LEAD_CELLS, _words(catalog, perk), width)
    return lines


def _briefly(catalog: Catalog, councillor: Item, width: int) -> list[Content]:
    count, coming = _next_perks(catalog, councillor, 0)
    perk = f"At {count}: {'; '.join(_words(catalog, one) for one in coming)}" if coming else ""
    text = ". ".join(filter(None, [_favoured(councillor), perk]))
    return _led(line((councillor.label, "bold")), LEAD_CELLS, text, width)


def council(catalog: Catalog, state: State, width: int) -> Content:
    votes = catalog.items.council(state)
    steps = {one.index: size for name, size in (state.vote_mult or {}).items() if (one := catalog.items.seat(name))}
    everyone = [item for item in catalog.items.entries if item.facts.group == "councillor"]
    sitting = sorted((one for one in everyone if votes[one.index]), key=lambda one: -votes[one.index])
    seats = shipped_ladder().seats
    lines = [rule(f"{len(sitting)} of {seats} seats taken", width)]
    lines += [line(("This state does not give the votes.", "$text-warning"))] * (state.votes is None)
    for one in sitting:
        lines += _sitting(catalog, one, votes[one.index], steps.get(one.index, one.number(one.facts.size)), width)
    lines += [Content(), rule("The others: whom they give Mult, and their first perk", width)]
    lines += [row for one in everyone if not votes[one.index] for row in _briefly(catalog, one, width)]
    return Content("\n").join(lines)
