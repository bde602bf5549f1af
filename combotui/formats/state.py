"""state.json, version 1: one moment of a run. y grows upward, as in the game."""

from itertools import combinations
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    PlainValidator,
    field_validator,
    model_validator,
)
from pydantic import Tag as Arm

from combotui.formats.actions import IN_A_WEEK, Phase
from combotui.formats.base import (
    MAX_PIECES,
    MAX_SIDE,
    MAX_WEEKS,
    Copies,
    Count,
    InputError,
    InputModel,
    Model,
    Name,
    Number,
    Range,
    Text,
    Whole,
    load_json,
    printable,
    read_bytes,
    validate,
)
from combotui.formats.clamping import MAX_WARNINGS, clamp
from combotui.formats.quests import QUEST_KINDS, QuestKind

MAX_CARDS = 12
MAX_BLUEPRINTS = 64
MAX_UPCOMING = 64
MAX_HEIRLOOMS = 48
MAX_CONSUMABLES = 16
MAX_COUNCILLORS = 16
MAX_STOCK = 32
MAX_VOTES = 1000
MAX_RANK = 10
MAX_QUESTS = 16
MAX_COUNTED = 32  # different types or tiles that a quest remembers
MAX_GUILDS = 9
OPEN_GUILDS = ("Agricultural", "Industrial", "Martial", "Commercial", "Civic", "Marine", "Frontier")


def _tag(value: object) -> int | str:
    if type(value) is int and abs(value) <= 10**9:  # nearly all, and a board has hundreds
        return value
    if isinstance(value, str) and 0 < len(text := value.strip()) <= 200:
        return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else printable(text)
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= 10**9 and value == int(value):
        return int(value)
    raise ValueError("should be a number or an internal name")


def _as_text(value: object) -> object:
    return str(value) if isinstance(value, int) else value


Tag = Annotated[int | str, PlainValidator(_tag)]
Points = Annotated[float, Field(ge=-1e30, le=1e30)]
Spot = tuple[int, int]
_Size = Annotated[float, Field(ge=0, le=1e9)]
_Votes = Annotated[int, Field(ge=0, le=MAX_VOTES)]
Rank = Annotated[int, Field(ge=0, le=MAX_RANK)]
_Guilds = Annotated[tuple[Annotated[Name, AfterValidator(str.title)], ...], Field(max_length=MAX_GUILDS)]
_Rolled = Annotated[tuple[Tag, ...], Field(max_length=2)]


class Building(Model):
    """The optional figures are live values: they already hold every bonus now acting on it."""

    tag: Tag
    x: int
    y: int
    multiplier: Points | None = None
    range: Range | None = None
    cooldown: Whole | None = None
    categories: Annotated[tuple[Whole, ...], Field(max_length=64)] | None = None
    activation_count: Whole | None = None
    countdown: Whole | None = None
    preview: Points | None = None
    stacks: Count | None = None
    stored: Points | None = None
    built_this_week: bool | None = None
    fired_this_week: Count | None = None
    paint: Tag | None = None
    paint_weeks: Count | None = None  # left on it
    paint_amount: _Size | None = None
    seeks: Whole | None = None  # the category that Ghost Paint has it look for


class BoardState(InputModel):
    width: Annotated[int, Field(ge=1, le=MAX_SIDE)]
    height: Annotated[int, Field(ge=1, le=MAX_SIDE)]
    terrain: Annotated[list[Annotated[list[Whole], Field(max_length=MAX_SIDE)]], Field(max_length=MAX_SIDE)]
    blocked: Annotated[tuple[Spot, ...], Field(fail_fast=True)] = ()
    buildings: Annotated[tuple[Building, ...], Field(fail_fast=True)]

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if len(self.terrain) != self.height:
            raise ValueError(f"terrain has {len(self.terrain)} rows, but height is {self.height}")
        for y, row in enumerate(self.terrain):
            if len(row) != self.width:
                raise ValueError(f"terrain[{y}] has {len(row)} tiles, but width is {self.width}")
        for field, spots in ("blocked", self.blocked), ("buildings", [(b.x, b.y) for b in self.buildings]):
            for index, (x, y) in enumerate(spots):
                if not (0 <= x < self.width and 0 <= y < self.height):
                    raise ValueError(f"{field}[{index}] at {x},{y} is off the {self.width}x{self.height} board")
        return self

    def standing(self) -> dict[Spot, Building]:
        """Of two buildings on one tile, the later stands."""
        return {(building.x, building.y): building for building in self.buildings}


class Offer(InputModel):
    tag: Tag
    copies: Copies | None = None
    modifier: Name | None = None


class Blueprint(InputModel):
    tag: Tag
    uses: Count = 1  # whole cards
    charges: Count | None = None  # single buildings, as the game counts them; they replace `uses`

    @property
    def left(self) -> int:
        return self.uses if self.charges is None else self.charges


class Heirloom(InputModel):
    tag: Tag
    left: Count | None = None  # charges, or what is left of its countdown
    categories: _Rolled = ()
    sell: _Size | None = None
    multiplier: Points | None = None


class Consumable(InputModel):
    tag: Tag
    amount: _Size | None = None
    sell: _Size | None = None  # it can be sold only where this is given

    @model_validator(mode="before")
    @classmethod
    def _may_be_a_tag(cls, data: Any) -> Any:
        return {"tag": data} if isinstance(data, int | str) else data


class Ware(InputModel):
    """In the shop, in an open pack, or in a row of sealed ones."""

    tag: Tag
    price: _Size | None = None
    blueprint: bool = False
    amount: _Size | None = None  # its size; of a sealed pack, how many it shows
    categories: _Rolled = ()


class Reward(InputModel):
    """For a quest, or for passing the shop by."""

    kind: Name
    tag: Tag | None = None
    amount: _Size | None = None


class Quest(InputModel):
    kind: Name
    category: Tag | None = None
    amount: Annotated[float, Field(ge=0, le=1e30)] | None = None
    progress: Annotated[float, Field(ge=0, le=1e30)] | None = None
    reward: Reward | None = None
    claimed: bool = False
    # What a quest for different blueprints, or different buildings, has counted already
    types: Annotated[tuple[Tag, ...], Field(max_length=MAX_COUNTED)] = ()
    tiles: Annotated[tuple[Spot, ...], Field(max_length=MAX_COUNTED)] = ()

    @property
    def rule(self) -> QuestKind | None:
        """What advances it, unless its kind is not modelled."""
        return QUEST_KINDS.get(self.kind.lower())

    @property
    def tag(self) -> str:
        return self.kind


class Guilds(NamedTuple):
    names: tuple[str, ...]

    @property
    def tag(self) -> str:
        return " and ".join(self.names)


_Held = Annotated[
    Annotated[Tag, Arm("tag")] | Annotated[Heirloom, Arm("object")],
    Discriminator(lambda held: "object" if isinstance(held, dict | Heirloom) else "tag"),
]


class Placing(InputModel):
    tag: Tag
    remaining: Copies = 1
    modifier: Name | None = None
    blueprint: bool = False


class Upcoming(InputModel):
    target: Points
    weeks: Annotated[int, Field(ge=1, le=MAX_WEEKS)] | None = None


class Payout(InputModel):
    """What clearing a milestone pays."""

    gold: _Size = 0
    gold_a_week: _Size = 0  # for each that is left unused
    rerolls: Count = 0
    removes: Count = 0
    dismisses: Count = 0


class Milestone(InputModel):
    index: Whole | None = None
    name: Name | None = None
    score: Points
    target: Points
    weeks_left: Annotated[int, Field(ge=0, le=MAX_WEEKS)]
    last: bool = False
    upcoming: Annotated[tuple[Upcoming, ...], Field(max_length=MAX_UPCOMING)] | None = None
    extra_weeks: Count | None = None
    endless: Count | None = None  # the round, from 0
    payout: Payout | None = None
    endless_target: Points | None = None  # the first endless round's; with it, endless rounds follow `last`
    assumed_ranks: tuple[Rank, Rank] | None = None  # whose targets `upcoming` has, while the player's are unknown

    @property
    def is_met(self) -> bool:
        return self.score >= self.target

    @property
    def is_over(self) -> bool:
        return self.is_met or not self.weeks_left

    @property
    def is_won(self) -> bool:
        """Whether the run is: the endless rounds come only after a win."""
        return self.endless is not None or (self.last and self.is_met)


class PoolCard(InputModel):
    tag: Tag
    weight: Annotated[float, Field(ge=0, le=1e12)] = 1


class State(InputModel):
    version: Annotated[int, Field(ge=1, le=1)]
    run: Annotated[Name, BeforeValidator(_as_text)] | None = None
    source: Name | None = None
    phase: Phase = "choosing"
    board: BoardState
    offers: Annotated[tuple[Offer, ...], Field(max_length=MAX_CARDS)] = ()
    blueprints: Annotated[tuple[Blueprint, ...], Field(max_length=MAX_BLUEPRINTS)] = ()
    placing: Placing | None = None
    rerolls: Count = 0
    removes: Count = 0
    gold: Points = 0
    enchant: Annotated[float, Field(ge=0, le=1e30)] = 1
    heirlooms: Annotated[tuple[_Held, ...], Field(max_length=MAX_HEIRLOOMS)] = ()
    heirloom_value: Number | None = None
    milestone: Milestone
    pool: Annotated[tuple[PoolCard, ...], Field(max_length=MAX_PIECES)] = ()
    can_skip: bool | None = None
    clamped: Annotated[tuple[Text, ...], Field(max_length=MAX_WARNINGS)] = ()  # what was past our limits
    consumables: Annotated[tuple[Consumable, ...], Field(max_length=MAX_CONSUMABLES)] = ()
    votes: Annotated[dict[Name, _Votes], Field(max_length=MAX_COUNCILLORS)] | None = None
    vote_mult: Annotated[dict[Name, Number], Field(max_length=MAX_COUNCILLORS)] | None = None  # of one step
    shop: Annotated[tuple[Ware, ...], Field(max_length=MAX_STOCK)] = ()
    dismisses: Count = 0
    heirloom_slots: Count | None = None
    consumable_slots: Count | None = None
    rare_draw: bool = False  # the next draw is Rare or better
    place_anywhere: bool = False  # the next building may go anywhere
    can_finish: bool | None = None  # meeting the target does not end the milestone: the player does
    skip_gold: _Size = 0
    rank: Rank | None = None
    assumed: Annotated[tuple[Name, ...], Field(max_length=MAX_WARNINGS)] = ()  # fields that the exporter inferred
    unread: Annotated[tuple[Name, ...], Field(max_length=MAX_WARNINGS)] = ()  # what the exporter could not read
    guilds: _Guilds = ()
    guild_choices: _Guilds = ()
    quests: Annotated[tuple[Quest, ...], Field(max_length=MAX_QUESTS)] = ()  # on offer
    quest: Quest | None = None  # held
    packs: Annotated[tuple[Ware, ...], Field(max_length=MAX_CARDS)] = ()  # a row of sealed ones
    pass_reward: Reward | None = None
    shop_cards: Annotated[int, Field(ge=0, le=MAX_STOCK)] | None = None  # the single cards that a shop stocks
    redraw_price: _Size | None = None
    bribe_price: _Size | None = None
    resumes: Phase | None = None  # once the open pack, or the choice of guilds, is over
    guilds_due: bool = False  # a new choice of them waits for the open pack

    @model_validator(mode="before")
    @classmethod
    def _known_version(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(version := data.get("version"), int) and version > 1:
            raise ValueError("version: written for a later combotui; this one reads version 1")
        return data

    @field_validator("votes", "vote_mult", mode="before")
    @classmethod
    def _seats_that_are_given(cls, seats: Any) -> Any:
        return {name: n for name, n in seats.items() if n is not None} if isinstance(seats, dict) else seats

    @property
    def from_game(self) -> bool:
        return (self.source or "").lower() == "game"

    @property
    def simulated(self) -> bool:
        return (self.source or "").lower() == "simulated"

    @property
    def held(self) -> tuple[Heirloom, ...]:
        """The heirlooms, each as an object."""
        return tuple(one if isinstance(one, Heirloom) else Heirloom(tag=one) for one in self.heirlooms)

    @property
    def between_weeks(self) -> bool:
        """Whether the player is at a shop, a pack or a choice, and not at the week's cards."""
        return self.phase not in IN_A_WEEK

    @property
    def choices(self) -> tuple[Quest | Ware | Guilds, ...]:
        if self.phase == "guilds":
            return tuple(map(Guilds, combinations(dict.fromkeys(self.guild_choices or OPEN_GUILDS), 2)))
        return self.quests if self.phase == "quest" else self.packs if self.phase == "packs" else ()

    @property
    def next_phase(self) -> Phase:
        """After a pack or the choice of guilds, either of which can also come in the middle of a milestone."""
        in_mid_milestone = self.offers or self.milestone.score or self.phase == "guilds"
        given = None if self.resumes in ("pack", "guilds") else self.resumes
        return given or ("choosing" if in_mid_milestone else "door")

    @property
    def opens_milestone(self) -> bool:
        """Whether the milestone has yet to start."""
        if self.phase == "guilds":
            return self.resumes not in IN_A_WEEK and not (self.offers or self.milestone.score)
        return self.between_weeks and (self.phase != "pack" or self.next_phase not in IN_A_WEEK)

    @property
    def plays_on(self) -> bool:
        """Whether the weeks go on once the target is met. Where that is not given, a game that has done so shows it."""
        return self.from_game and self.milestone.is_met if self.can_finish is None else self.can_finish

    @property
    def may_skip(self) -> bool:
        """Skipping a card is an unlock in the game. Passing up its other copies is not."""
        return self.placing is not None or (not self.from_game if self.can_skip is None else self.can_skip)

    @property
    def may_finish(self) -> bool:
        return bool(self.can_finish) and self.milestone.is_met and self.phase == "choosing" and self.placing is None

    @property
    def in_extra_week(self) -> bool:
        """A missed target buys one more week, and the count of weeks left stays at zero."""
        return self.phase == "choosing" and not self.milestone.weeks_left and bool(self.offers or self.placing)

    def changed(self, **fields: object) -> "State":
        return self.model_copy(update=fields)

    def with_milestone(self, **fields: object) -> "State":
        return self.changed(milestone=self.milestone.model_copy(update=fields))

    def to_json(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


class Cursor(InputModel):
    """cursor.json: the tile under the game's mouse, and the card in hand."""

    x: Whole | None = None
    y: Whole | None = None
    holding: Tag | None = None


def parse_state(data: bytes, source: str) -> State:
    if data.startswith(b"SQLite format 3"):
        raise InputError(f"{source}: a recording, not a state. Open it with `combotui replay` or `combotui review`.")
    content = load_json(data, source)
    try:
        return validate(State, content, source)
    except InputError:
        if not (isinstance(content, dict) and str(content.get("source")).strip().lower() == "game"):
            raise
    # The game has no limits, and a player in mid-run cannot mend the file.
    return validate(State, clamp(content, State, Building), source)


def read_state(path: Path) -> State:
    return parse_state(read_bytes(path), str(path))
