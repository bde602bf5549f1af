"""Rules of the game that no public source settles. docs/assumptions.md lists the same names.

Guesses about a single building live in its row of rules/buildings.toml instead.
"""

# A new building's counter already runs down at the end of the week in which it was built.
COUNTER_TICKS_WHEN_BUILT = True
# Being woken leaves a building's own counter alone.
WAKING_RESETS_COUNTER = False
# Counters keep their place from one milestone to the next.
COUNTERS_CARRY_OVER = True
# 0.5 rounds to 1 and -0.5 to -1. False rounds halves to even, as .NET does by default.
HALVES_AWAY_FROM_ZERO = True
# Enchantment covers points paid on building too. The week's total is not rounded again.
ENCHANT_COVERS_BUILDING = True
# Two Lampposts beside one building take off two weeks.
COOLDOWN_BONUSES_STACK = True
# A Fishing Hut passes on all its Mult. 1.0 would pass on only the part above 1.
LENT_MULT_KEPT_BACK = 0.0
# A Warehouse is empty after it pays.
WAREHOUSE_EMPTIES = True
# A waker may pick another building of its own type, unless its row says `others`.
WAKERS_SKIP_OWN_TYPE = False
# A card's drawback applies to every copy, not only the first.
DRAWBACK_ON_EVERY_COPY = True
# Score starts at zero in each milestone.
SURPLUS_CARRIES_OVER = False
