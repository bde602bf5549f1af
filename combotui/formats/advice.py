"""The advice: what `advise --json` prints, the screen shows and a recording keeps. Fields are only ever added."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Literal, TypeVar

from pydantic import model_validator

from combotui.formats import migrations
from combotui.formats.actions import PlayerKind
from combotui.formats.assumptions import Lesson
from combotui.formats.base import Model, Text
from combotui.formats.phrases import Location, NamedAction
from combotui.formats.rules import Fidelity
from combotui.formats.state import Spot, Tag

SAMPLE_WARNING = "These rules mark some of their points as placeholders, not the game's."

# The share by which a figure may differ only because the game keeps a Mult to seven digits.
SINGLE_PRECISION = 1e-6
NOT_CHECKED = "not checked"  # in place of figures that the simulator has not borne out
CLOSE = "too close to call"
PARTLY_TRIED = "tried on"  # so many of the buildings
A_MEAN = "on average over the weeks left"  # of a weekly delta that the simulator gave
FILLS_A_SLOT = "it fills a slot"
WITHOUT = "without the first move"  # of a row that is a later step of the advised line
UNADVISED = "none"  # the planner of a state that was recorded with no advice

Grid = list[list[float | None]]
Ranking = Literal["reach", "run_chance", "chance", "leaves", "ends", "worth", "value"]
Factor = Literal["held", "number", "firings", "amount", "growth", "played", "adds"]
INCOME_PARTS = "steady", "pay", "idle"  # of which a gap has one as a part
SOURCES = {"place": "offers", "buy": "shop", "blueprint": "blueprints", "use": "consumables", "choose": "choices"}


@dataclass(slots=True, unsafe_hash=True)
class Standing:
    """No model, and not frozen, since a board has hundreds."""

    x: int
    y: int
    raw: float
    scored: float
    per_week: float


class Payer(Model):
    """A kind of building, or an item, in a part of a gap."""

    label: Text
    gap: float  # its share of the difference in the part's figures
    differs_in: Factor  # most. The last two are of a card that is still to come.
    figures: tuple[float, float]  # of that, after the one move and after the other
    set_off_by: Text | None = None
    ousted_by: Text | None = None  # the card that takes its tile, where it adds less


class GapPart(Model):
    name: Text
    figures: tuple[float, float] | None  # after the one move, and after the other
    reach: float | None = None  # None for a fact whose worth is in the other parts
    payers: tuple[Payer, ...] = ()


class Gap(Model):
    """Between two moves, over the plays that both had. The largest part comes first."""

    plays: int
    reach: float | None  # that the one move gains on the other, which its parts add up to but for the slightest
    noise: float | None  # two standard errors of that, unless a move rests on a sample of something unseen
    parts: tuple[GapPart, ...]

    @property
    def income(self) -> float:
        """A week, that the one move leaves more."""
        return sum(p.figures[0] - p.figures[1] for p in self.parts if p.name in INCOME_PARTS and p.figures)


class Chances(Model):
    """What the search's rollouts came to, with it played now."""

    chance: float | None = None  # of clearing
    run_chance: float | None = None
    reach: float | None = None  # the milestones that the run will have cleared when it ends
    leaves: float | None = None  # the weekly pay of the board that it leaves to the next milestone
    ends: float | None = None  # or else the mean final score
    behind: Text | None = None  # why it is not the move
    side_by_side: Gap | None = None  # with the move or, for a card's other tile, with its own


Raced = TypeVar("Raced", bound=Chances)


class RicherTile(Chances):
    """A card's tile of most points, where another is advised."""

    tiles: tuple[Spot, ...]
    where: Text
    weekly_delta: float
    value: float
    room: int


class RoomMaker(Model):
    """What frees the slot that a ware needs."""

    action: Literal["use", "blueprint", "sell", "sell-consumable"]
    index: int  # in the list that the action takes it from


class Option(Chances):
    """A card, a blueprint or an item at its best tile. The figures are None where no tile is known to be legal."""

    tag: Tag
    name: Text
    label: Text
    x: int | None = None
    y: int | None = None
    weekly_delta: float | None = None
    value: float | None = None
    one_off: float | None = None
    room: int | None = None
    fidelity: Fidelity
    where: Text | None = None
    tiles: tuple[Spot, ...] = ()  # one for each copy, in order
    best_tiles: tuple[Spot, ...] = ()
    worth: float | None = None  # what the planner ranks by, in points
    gap: float | None = None  # worth behind the best option of its sort
    pays: tuple[float, ...] = ()  # expected points in each remaining week
    copies: int = 1
    uses: int | None = None
    modifier: Text | None = None
    yields: tuple[Text, ...] = ()
    notes: tuple[Text, ...] = ()
    checkable: bool = True
    available: bool = True  # False while another card is half placed
    rated: bool = True  # False when points do not capture what it is for
    too_close: bool = False
    weekly_map: Grid | None = None
    value_map: Grid | None = None
    location: Location | None = None  # what `where` words
    rough_tiles: int = 0  # legal tiles whose figures on the maps are only sketched
    group: Text | None = None  # of an item: heirloom, upgrade, potion...
    price: float | None = None  # in the shop; of a held heirloom, what it sells for
    pool_delta: float | None = None  # what it adds to the best card of a draw, in draw value
    sell_first: int | None = None  # in `heirlooms`: the one to sell, for its slot
    needs_slot: bool = False  # that is all that keeps it from being bought
    make_room: RoomMaker | None = None
    blank: Text | None = None  # why an item has no figures
    leads_to: float | None = None  # of a vote: what the councillor's next one would then add, a week
    guilds: tuple[Text, ...] = ()  # of a pair of them
    settled: bool = False  # the simulator's plays show `value` to be within 5%
    richer: RicherTile | None = None
    does: Text | None = None  # of a ware or a consumable, in words
    through: Text | None = None  # of an item for the whole board: the kind of building that gains most of its points
    held: Text | None = None  # of something in hand that would add points: until when, and why
    later_on: Text | None = None  # what its weekly delta comes to, if that fades or grows
    no_tile: Text | None = None  # what rules out every tile

    _upgrade = model_validator(mode="before")(migrations.with_location)

    @property
    def is_withheld(self) -> bool:
        return self.blank == NOT_CHECKED

    @property
    def only_takes_a_slot(self) -> bool:
        """Of a ware: it is a blueprint with no tile."""
        return self.group == "blueprint" and self.no_tile is not None

    @property
    def why_no_tile(self) -> str:
        if self.blank:
            return self.blank
        if not (self.checkable and self.available):
            return "not available now" if self.checkable else "its placement rule is unknown"
        return ": ".join(filter(None, ["no legal tile", self.no_tile]))


class OtherMove(Option):
    """A move that plays no card, ware or choice."""

    action: PlayerKind
    index: int | None = None


class Step(Model):
    action: PlayerKind
    tag: Tag | None = None
    tiles: tuple[Spot, ...] = ()
    index: int | None = None


class Intentions(Model):
    """What the search's rollouts do."""

    steps: tuple[Step, ...]  # the move, and what follows it at once
    then: tuple[Text, ...] = ()  # in later weeks, as sentences
    kept_tile: Spot | None = None  # that one of those names


class Reroll(Chances):
    suggest: bool = False
    draw_value: float | None = None
    draw_mean: float | None = None
    threshold: float | None = None
    held: int = 0
    played: tuple[float, ...] = ()
    withheld: Text | None = None  # why a poor draw is kept all the same
    odds_better: float | None = None
    gain_if_better: float | None = None


class Move(Model):
    action: PlayerKind
    tag: Tag | None = None
    x: int | None = None
    y: int | None = None
    index: int | None = None  # in `offers`, `blueprints`, `consumables`, `shop`, `heirlooms` or `choices`
    guilds: tuple[Text, ...] = ()  # of a chosen pair
    text: Text = ""
    where: Text | None = None
    reason: Text | None = None
    deed: NamedAction | None = None  # what `text` and `where` word
    follow_up: NamedAction | None = None  # after a blueprint, an item or a sale

    _upgrade = model_validator(mode="before")(migrations.with_deeds)


class Removal(Chances):
    tag: Tag
    label: Text
    x: int
    y: int
    where: Text
    weekly_delta: float
    value: float
    advised: bool = False  # it goes before the move
    location: Location | None = None
    reason: Text | None = None
    later_on: Text | None = None

    _upgrade = model_validator(mode="before")(migrations.with_location)

    @property
    def directions(self) -> str:
        return NamedAction(action="remove", location=self.location).directions if self.location else self.where


class QuestStatus(Model):
    """Of the quest that is held."""

    task: Text
    reward: Text
    amount: float
    progress: float
    assumed: bool = False  # the amount is
    chance: float | None = None  # of meeting it, after the advised move


class Pace(Model):
    """Points a week in the next milestone."""

    needed: float
    expected: float  # of the board that this milestone leaves, before any of the next one's cards


class Reach(Model):
    """The milestones that the run will have cleared when it ends, endless rounds included."""

    mean: float
    low: int  # the tenth percentile
    high: int  # the ninetieth


class Ahead(Model):
    """A later milestone: its likely score within its weeks, and the chance of lasting through it."""

    target: float
    low: float
    median: float
    high: float
    chance: float


class Movement(Model):
    """Of reach, since the run's last search."""

    since: float  # what that said
    parts: tuple[tuple[Text, float], ...]  # each cause, with its milestones


class Forecast(Model):
    by_week: tuple[float, ...] = ()  # what the board as it stands will pay
    projected: float = 0  # the final score with no further placement
    chance: float | None = None
    low: float | None = None  # tenth, fiftieth and ninetieth percentiles of the final score, playing on
    median: float | None = None
    high: float | None = None
    clear_week: int | None = None  # 1 is this week
    aim: Literal["clear", "lasting income"] | None = None
    rollouts: int = 0
    run_chance: float | None = None  # of clearing this milestone and all that are upcoming, by the fitted value
    reach: Reach | None = None
    pace: Pace | None = None
    moved: Movement | None = None
    chance_with_extra_weeks: float | None = None  # where some are in stock
    high_with_extra_weeks: float | None = None
    ahead: tuple[Ahead, ...] = ()
    rounds_ahead: int | None = None  # in an endless round: the later ones that `run_chance` is for

    @property
    def run_verb(self) -> str:
        """What `run_chance` is the chance of."""
        rounds = self.rounds_ahead
        return "wins" if rounds is None else f"lasts {rounds} more round{'s' * (rounds != 1)}"

    @property
    def run_heading(self) -> str:
        return "win" if self.rounds_ahead is None else f"{self.rounds_ahead} more"


class Mismatch(Model):
    label: Text
    tag: Tag
    x: int
    y: int
    ours: float
    game: float


class WeekCheck(Model):
    low: float
    expected: float
    high: float
    actual: float

    @property
    def inside(self) -> bool:
        slack = 1 + SINGLE_PRECISION * abs(self.actual)
        return self.low - slack <= self.actual <= self.high + slack


class Difference(Model):
    """A figure after a turn that the simulator did not foresee: a building's or, with no label, the run's."""

    what: Text
    ours: float
    game: float
    label: Text | None = None
    x: int | None = None
    y: int | None = None

    @property
    def text(self) -> str:
        subject = f"{self.label} at {self.x},{self.y}: {self.what}" if self.label else self.what.capitalize()
        return f"{subject} {self.game:,.10g} in the game, predicted {self.ours:,.10g}"


class BonusCheck(Model):
    """An item's standing bonus, beside the live values of the buildings that it reaches."""

    label: Text
    what: Text
    buildings: int
    ours: float
    game: float

    @property
    def agrees(self) -> bool:
        return self.ours == self.game

    @property
    def text(self) -> str:
        return f"{self.label}: we give {self.ours:+g} {self.what}, and {self.buildings} buildings show {self.game:+g}"


class SelfCheck(Model):
    compared: int = 0
    matched: int = 0
    mismatches: tuple[Mismatch, ...] = ()
    weeks: tuple[WeekCheck, ...] = ()
    forecast_off: Text | None = None
    differences: tuple[Difference, ...] = ()  # of the last turn checked: resources, and the first building that differs
    lessons: tuple[Lesson, ...] = ()
    bonuses: tuple[BonusCheck, ...] = ()

    @property
    def findings(self) -> list[str]:
        lessons = [line for lesson in self.lessons for line in (lesson.text, *(f"  {e}" for e in lesson.evidence))]
        bonuses = [bonus.text for bonus in self.bonuses if not bonus.agrees]
        return [difference.text for difference in self.differences] + bonuses + lessons


class Advice(Model):
    model: Literal["full", "simple"]
    planner: Text
    provisional: bool = False
    sample_rules: bool = False
    week: float
    buildings: tuple[Standing, ...] = ()
    offers: tuple[Option, ...] = ()
    blueprints: tuple[Option, ...] = ()
    reroll: Reroll = Reroll()
    move: Move | None = None
    removal: Removal | None = None
    forecast: Forecast = Forecast()
    check: SelfCheck | None = None
    warnings: tuple[Text, ...] = ()
    unsupported: tuple[Text, ...] = ()  # labels of the buildings in play whose effect is not modelled
    warning_topics: tuple[tuple[Text, Literal["sample", "unsupported"]], ...] = ()  # of those that have one
    consumables: tuple[Option, ...] = ()
    shop: tuple[Option, ...] = ()
    heirlooms: tuple[Option, ...] = ()  # what each that is held earns
    ranked_by: Ranking = "value"  # the figure by which the move leads
    choices: tuple[Option, ...] = ()  # quests, sealed packs or pairs of guilds. A quest's `chance` is of meeting it.
    quest: QuestStatus | None = None
    others: tuple[OtherMove, ...] = ()
    plan: Intentions | None = None
    situation: Text | None = None  # that the milestone is cleared or out of reach, and what matters then

    _upgrade = model_validator(mode="before")(migrations.with_topics)
    _upgrade_ranking = model_validator(mode="before")(migrations.with_ranking)

    @property
    def options(self) -> tuple[Option, ...]:
        return self.offers + self.shop + self.blueprints + self.consumables + self.choices

    @property
    def rows(self) -> tuple[Option, ...]:
        return self.options + self.others

    def source(self, place: int) -> tuple[str, int | None]:
        """The action that plays one of `rows`, and its index in the list that it comes from."""
        for action, field in SOURCES.items():
            if place < len(listed := getattr(self, field)):
                return action, place
            place -= len(listed)
        return self.others[place].action, self.others[place].index

    @property
    def starred(self) -> int | None:
        """The place in `rows` of what the headline says to do first."""
        first = ("remove", None) if self.first_removal else self.move and (self.move.action, self.move.index)
        return next((place for place in range(len(self.rows)) if self.source(place) == first), self.advised)

    @property
    def cautions(self) -> list[str]:
        """The warnings, less the one about placeholders, which the screen shows as a badge."""
        return [warning for warning in self.warnings if (warning, "sample") not in self.warning_topics]

    @property
    def advised(self) -> int | None:
        """The move's place in `options`."""
        if self.move is None or self.move.index is None:
            return None
        if self.move.action in ("sell", "sell-consumable"):  # for the slot that the best ware needs
            return next((len(self.offers) + n for n, ware in enumerate(self.shop) if ware.gap == 0), None)
        wanted = self.move.action, self.move.index
        return next((place for place in range(len(self.options)) if self.source(place) == wanted), None)

    @property
    def first_removal(self) -> Removal | None:
        return self.removal if self.removal and self.removal.advised else None

    @property
    def headline(self) -> tuple[NamedAction | None, str | None]:
        """What to do first, and why."""
        if removal := self.first_removal:
            return NamedAction(action="remove", label=removal.label, location=removal.location), removal.reason
        return (self.move.deed, self.move.reason) if self.move else (None, None)

    @property
    def best_card_value(self) -> float:
        """The draw's value. That is from the maps, so it is raised to any card's /wk that the simulator found."""
        return max([self.reroll.draw_value or 0, *(offer.weekly_delta or 0 for offer in self.offers)])

    @property
    def draw_verdict(self) -> Literal["Reroll", "Keep", "Poor", "Fair"]:
        """The mean's word on the draw. It never says to reroll, or to keep, against the move."""
        reroll, move = self.reroll, self.move
        rerolling = move is not None and (move.follow_up or move).action == "reroll"
        if reroll.suggest and move is None:
            return "Reroll"
        if reroll.threshold is not None and reroll.threshold > max(0, self.best_card_value):
            return "Reroll" if rerolling else "Poor"
        skipping = move is not None and (move.follow_up or move).action in ("skip", "finish")
        return "Fair" if rerolling or skipping else "Keep"

    def with_options(self, options: list[Option]) -> "Advice":
        rest, lists = iter(options), SOURCES.values()
        return self.model_copy(update={name: tuple(islice(rest, len(getattr(self, name)))) for name in lists})

    def with_rows(self, rows: list[Option]) -> "Advice":
        return self.with_options(rows).model_copy(update={"others": tuple(rows[len(self.options) :])})

    def with_reach_at(self, mean: float) -> "Advice":
        """Every reach is moved by as much as it takes."""
        if (reach := self.forecast.reach) is None:
            return self

        def moved(row: Raced) -> Raced:
            richer = {"richer": moved(row.richer)} if isinstance(row, Option) and row.richer else {}
            return row.model_copy(update={"reach": row.reach and row.reach + mean - reach.mean} | richer)

        forecast = self.forecast.model_copy(update={"reach": reach.model_copy(update={"mean": mean})})
        return self.with_rows([*map(moved, self.rows)]).model_copy(update={"forecast": forecast})

    def with_nothing_exact(self) -> "Advice":
        def doubted(options: Iterable[Option]) -> list[Option]:
            return [o.model_copy(update={"fidelity": "approximate"}) if o.fidelity == "exact" else o for o in options]

        return self.with_options(doubted(self.options)).model_copy(update={"heirlooms": tuple(doubted(self.heirlooms))})

    def without_figures(self, places: Container[int]) -> "Advice":
        """Of those of the `options`, and without the words that quote them."""
        doubted = [option.value is not None and place in places for place, option in enumerate(self.options)]
        if not any(doubted):
            return self
        figures = dict.fromkeys(("weekly_delta", "value", "one_off", "worth", "pool_delta", "leads_to"))
        blank = figures | {"pays": (), "notes": (), "richer": None, "later_on": None, "blank": NOT_CHECKED}
        shown = [o.model_copy(update=blank) if doubt else o for o, doubt in zip(self.options, doubted, strict=True)]
        advice, cards = self.with_options(shown), any(doubted[: len(self.offers)])
        changes: dict[str, object] = {"reroll": self.reroll.model_copy(update={"draw_value": None})} if cards else {}
        if self.move and (self.advised is None or doubted[self.advised]):
            changes["move"] = self.move.model_copy(update={"reason": None})
        return advice.model_copy(update=changes)

    def to_json(self) -> str:
        absent = {"__all__": {"weekly_map", "value_map"}}
        has_maps = any(option.weekly_map for option in self.options)
        exclude = dict.fromkeys(["heirlooms", "others", *(() if has_maps else SOURCES.values())], absent)
        return self.model_dump_json(exclude=exclude, ensure_ascii=True)
