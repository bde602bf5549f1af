"""What has changed since the step before, as a page."""

from collections import Counter
from collections.abc import Callable, Iterator

from textual.content import Content

from combotui.formats.advice import Forecast
from combotui.live.archive import Snapshot
from combotui.text.wording import milestones, percent, points, signed
from combotui.tui.widgets.lines import DIM, line, spread, wrapped
from combotui.tui.workers.messages import Compared

MOST_NAMED = 5
_Figure = tuple[str, Callable[[Forecast], float | None], Callable[[float], str]]  # with its name and its words
# Reach, and what it rests on
_FORECASTS: list[_Figure] = [
    ("Reach", lambda forecast: getattr(forecast.reach, "mean", None), milestones),
    ("  the /wk that a usual draw is counted on to add", lambda forecast: forecast.usual_draw, points),
]
_OF_A_MILESTONE: list[_Figure] = [
    ("  the chance of clearing this milestone", lambda forecast: forecast.chance, percent),
    ("  the /wk that the next one starts on", lambda forecast: getattr(forecast.pace, "expected", None), points),
]


def _from_to(name: str, old: str, new: str, width: int) -> Content:
    return spread(line(name), line((f"{old} → ", DIM), (new, "bold")), width)


def _income(old: dict[str, float], new: dict[str, float], width: int) -> Iterator[Content]:
    yield _from_to("The board's /wk", points(sum(old.values())), points(sum(new.values())), width)
    gains = ((label, new.get(label, 0) - old.get(label, 0)) for label in old | new)
    parts = sorted((part for part in gains if abs(part[1]) >= 0.05), key=lambda part: -abs(part[1]))
    if rest := parts[MOST_NAMED:]:
        parts[MOST_NAMED:] = [("others", sum(gain for _, gain in rest))]
    yield from (spread(line(f"  {label}"), line(signed(gain)), width) for label, gain in parts)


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


def _forecasts(before: Forecast, now: Forecast, same_milestone: bool, width: int) -> Iterator[Content]:
    for name, figure, worded in _FORECASTS + _OF_A_MILESTONE * same_milestone if before.reach and now.reach else ():
        if (old := figure(before)) is not None and (new := figure(now)) is not None:
            yield _from_to(name, worded(old), worded(new), width)


def changes_page(found: Compared, width: int) -> Content:
    before, now = found.before, found.now
    events = [event + f" (×{count})" * (count > 1) for event, count in Counter(_events(before, now)).items()]
    lines = [*_income(found.old_rates, found.new_rates, width)]
    lines += wrapped(f"{'; '.join(events) or 'The same buildings stand'}.", DIM, width, 6)
    if before.advice and now.advice:
        same = before.state.milestone.target == now.state.milestone.target
        lines += [Content(), *_forecasts(before.advice.forecast, now.advice.forecast, same, width)]
    return Content("\n").join(lines)
