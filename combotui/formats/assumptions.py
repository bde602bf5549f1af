"""Rules of the game that no public source settles. docs/reference/assumptions.md lists the same names.

Guesses about a single building live in its row of rules/buildings.toml instead.
"""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field, StrictInt

from combotui.formats.base import MAX_WEEKS, Model, Name, Text
from combotui.formats.effects import Strict

Weeks = Annotated[StrictInt, Field(ge=1, le=MAX_WEEKS)]
Setting = bool | Weeks


def _switch(default: bool, when_on: str, when_off: str) -> bool:
    return Field(default, examples=[when_off, when_on])


class Assumptions(Strict):
    counter_ticks_when_built: bool = _switch(
        True, "a new counter runs down in the week of building", "a new counter starts in the week after building"
    )
    waking_resets_counter: bool = _switch(False, "being woken resets a counter", "being woken leaves a counter alone")
    counters_carry_over: bool = _switch(
        True, "counters carry over to the next milestone", "counters start again with each milestone"
    )
    surplus_carries_over: bool = _switch(
        False, "surplus score carries over to the next milestone", "each milestone starts from no score"
    )
    halves_away_from_zero: bool = _switch(True, "halves round away from zero", "halves round to even")
    enchant_covers_building: bool = _switch(
        True, "Enchantment covers points paid on building", "Enchantment leaves out points paid on building"
    )
    cooldown_bonuses_stack: bool = _switch(True, "two Lampposts take off two weeks", "two Lampposts take off one week")
    lends_all_mult: bool = _switch(
        True, "a Fishing Hut passes on all its Mult", "a Fishing Hut passes on only its Mult above 1"
    )
    warehouse_empties: bool = _switch(True, "a Warehouse is empty after it pays", "a Warehouse keeps what it has paid")
    wakers_skip_own_type: bool = _switch(False, "a waker never wakes its own type", "a waker may wake its own type")
    drawback_on_every_copy: bool = _switch(
        True, "a card's drawback applies to every copy", "a card's drawback applies to its first copy alone"
    )
    eaters_wait: bool = _switch(
        True, "Ore and Lumber are eaten on the eater's own turn", "Ore and Lumber are eaten the moment that they arrive"
    )
    alike_auras_count_once: bool = _switch(
        True, "two Campfires or Lighthouses do no more than one", "each Campfire and Lighthouse adds its bonus"
    )
    needs_follow_links: bool = _switch(
        True, "rails and portals count for a placement's needs", "only touching tiles count for a placement's needs"
    )
    dark_paint_weeks: Weeks = Field(8, examples=["Dark Paint lasts {} weeks"])

    def with_settings(self, settings: Mapping[str, Setting]) -> "Assumptions":
        return self.model_copy(update={name: on for name, on in settings.items() if name in SWITCHES})


# What holds when each is off, and when it is on. One that is a number has a single phrase.
SWITCHES: dict[str, list[str]] = {name: field.examples or [] for name, field in Assumptions.model_fields.items()}


class Lesson(Model):
    """A setting that the game's own figures fit, and the figures."""

    switch: Name
    on: Setting
    evidence: tuple[Text, ...] = ()
    overruled: bool = False  # config.toml sets it the other way

    @property
    def text(self) -> str:
        phrases = SWITCHES.get(self.switch, [self.switch])
        finding = phrases[bool(self.on)] if phrases[1:] else phrases[0].format(self.on)
        outcome = f"config.toml overrules this with {self.switch}" if self.overruled else "The advice now assumes so"
        return f"The game's figures show that {finding}. {outcome}."
