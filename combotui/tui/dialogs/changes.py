"""What has changed since the step before, as a page."""

from collections import Counter
from collections.abc import Iterator

from textual.content import Content

from combotui.formats.advice import Forecast
from combotui.live.archive import Snapshot
from combotui.planner.explain.trends import KindIncome, why_it_changed
from combotui.text.wording import milestones, points, signed
from combotui.tui.widgets.lines import DIM, line, spread, wrapped
from combotui.tui.workers.messages import Compared

MOST_NAMED = 5
_UNSEEN = {"packs": "the packs", "door": "the shop"}
_COUNTERS = "gold", "rerolls", "removes", "dismisses"


def _from_to(name: str, old: str, new: str, width: int) -> Content:
    return spread(line(name), line((f"{old} → ", DIM), (new, "bold")), width)


def _by_kind(old: dict[str, KindIncome], new: dict[str, KindIncome], weeks_passed: bool) -> list[tuple[str, float]]:
    parts = []
    for label in old | new:
        was, now = old.get(label, KindIncome()), new.get(label, KindIncome())
        if abs(gain := now.weekly - was.weekly) >= 0.05:
            parts.append((f"{label} {how}" if (how := why_it_changed(was, now, weeks_passed)) else label, gain))
    parts.sort(key=lambda part: -abs(part[1]))
    if rest := parts[MOST_NAMED:]:
        parts[MOST_NAMED:] = [("others", sum(gain for _, gain in rest))]
    return parts


def _income(found: Compared, width: int) -> Iterator[Content]:
    incomes, totals = found.incomes, [sum(kind.weekly for kind in one.values()) for one in found.incomes]
    yield _from_to("The board's /wk", points(totals[0]), points(totals[-1]), width)
    causes = ("by the move", "by what the week's end then built, changed or used up") if incomes[2:] else (None,)
    for n, cause in enumerate(causes):
        if cause:
            yield spread(line(f"  {cause}"), line(signed(totals[n + 1] - totals[n])), width)
        for text, gain in _by_kind(incomes[n], incomes[n + 1], weeks_passed=n > 0):
            yield spread(line((f"    {text}", DIM)), line((signed(gain), DIM)), width)


def _events(before: Snapshot, now: Snapshot) -> Iterator[str]:
    """Those that a player did not cause come first."""
    old, new = (
        {spot: one.catalog[building.tag].label for spot, building in one.state.board.standing().items()}
        for one in (before, now)
    )
    yield from (f"{old[spot]} became {new[spot]}" for spot in old if new.get(spot, old[spot]) != old[spot])
    yield from (f"{old[spot]} went" for spot in old if spot not in new)
    yield from (f"{new[spot]} is new" for spot in new if spot not in old)
    had, has = (Counter(one.catalog.items[held.tag].label for held in one.state.held) for one in (before, now))
    yield from (f"{label} is now held" for label in has - had)
    yield from (f"{label} is no longer held" for label in had - has)


def _reach(forecast: Forecast, width: int) -> Iterator[Content]:
    """What is too small to show goes to the largest part, so that they add up as they are written."""
    if not (forecast.reach and forecast.moved):
        return
    old, new = round(forecast.moved.since, 2), round(forecast.reach.mean, 2)
    yield _from_to("Reach", milestones(old), milestones(new), width)
    (name, _), *rest = sorted(forecast.moved.parts, key=lambda part: -abs(part[1]))
    rest = [(cause, round(change, 2)) for cause, change in rest]
    parts = (name, round(new - old - sum(change for _, change in rest), 2)), *rest
    yield from (spread(line(f"  {cause}"), line(f"{change:+.2f}"), width) for cause, change in parts if change)


def changes_page(found: Compared, width: int) -> Content:
    before, now = found.before, found.now
    events = [event + f" (×{count})" * (count > 1) for event, count in Counter(_events(before, now)).items()]
    lines = [*_income(found, width)]
    lines += wrapped(f"{'; '.join(events) or 'The same buildings stand'}.", DIM, width, 6)
    counts = ((name, getattr(before.state, name), getattr(now.state, name)) for name in _COUNTERS)
    lines += [_from_to(name.title(), points(old), points(new), width) for name, old, new in counts if old != new]
    lines += _reach(now.advice.forecast, width) if now.advice else ()
    for verb, phase in ("rested", before.state.phase), ("now rests", now.state.phase):
        if now.advice and now.advice.forecast.moved and phase in _UNSEEN:
            lines += wrapped(f"Reach {verb} on a small sample of what {_UNSEEN[phase]} may hold.", DIM, width)
    return Content("\n").join(lines)
