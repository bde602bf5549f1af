"""Why reach is not what the last search said: each part of the value's input is brought up to date in turn."""

from combotui.formats.advice import Movement, Reach
from combotui.formats.value import Value
from combotui.planner.promise import Promise
from combotui.planner.value import ValueInput, appraise

# With its fields of a position, and those of a setting.
_PARTS = (
    ("the board at the milestone's end", ("pay", "steady", "idle", "later", "room", "woken", "mult"), ("leaves",)),
    ("the gold and gifts that the board will give", ("gold_flow", "reroll_flow", "gift_flow", "blueprint_flow"), ()),
    ("gold, counters and votes by then", ("gold", "rerolls", "removes", "dismisses", "votes", "extra_weeks"), ()),
    ("what will be in hand by then", ("paid", "items"), ()),
    ("what new cards would add on the free tiles", (), ("income", "card", "one_off", "guilds")),
    ("time passing: fewer weeks and shops are left", (), ("circumstances",)),
)  # fmt: skip
REST = "the risk in this milestone, and the spread of its plays"
ON_OFFER = "all else: what there is to pick, and the spread of the plays"
NEW_MILESTONE = "this milestone is now played out, where it was only estimated"


def movement(value: Value, before: Promise | None, now: ValueInput | None, reach: Reach | None) -> Movement | None:
    if not (before and before.reach and before.value_input and now and reach):
        return None
    (setting, position), change = before.value_input, reach.mean - before.reach.mean
    if setting.cleared != now.setting.cleared:
        return Movement(since=before.reach.mean, parts=((NEW_MILESTONE, round(change, 4)),))
    position, parts = position.copy(), dict[str, float]()
    standing = float(appraise(value, setting, position)[0].sum())
    for name, of_position, of_setting in _PARTS:
        for field in of_position:
            position[field] = now.position[field]
        setting = setting._replace(**{field: getattr(now.setting, field) for field in of_setting})
        was, standing = standing, float(appraise(value, setting, position)[0].sum())
        parts[name] = round(standing - was, 4)
    parts[ON_OFFER if before.state.between_weeks else REST] = round(change - sum(parts.values()), 4)
    return Movement(since=before.reach.mean, parts=tuple(parts.items()))
