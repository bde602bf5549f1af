"""0.1.0 stored some things only as sentences. Each is taken apart once, as it is loaded."""

import re
from typing import Any

from combotui.formats.phrases import THEN, Location, NamedAction

# As 0.1.0 worded them.
_SAMPLE_WARNING = "These are the sample rules: their points are placeholders, not the game's."
_WITHIN_NOISE = "no loss beyond the noise"

_PLACE = re.compile(
    r"(?:on|(?:(\d{1,3}) (left|right))?(?:, )?(?:(\d{1,3}) (up|down))? from) "
    r"(?:the (topmost|lowest|leftmost|rightmost|(?:top|bottom) (?:left|right)) )?(.+)"
)
_DEED = re.compile(r"(Place|Blueprint|Remove|Reroll|Skip|Unknown)(?: (.+?))?(?: ×(\d{1,2}))?")
_SKIPS = {"Skip the rest": "copies", "No cards on offer": "nothing"}


def location(where: object) -> Location | None:
    if not (isinstance(where, str) and (found := _PLACE.fullmatch(where))):
        return None
    across, side, along, end, which, landmark = found.groups()
    right, up = int(across or 0) * (1 if side == "right" else -1), int(along or 0) * (1 if end == "up" else -1)
    return Location(landmark=landmark, which=which, right=right, up=up)


def deed(text: object, where: object) -> NamedAction | None:
    if not isinstance(text, str):
        return None
    if text in _SKIPS:
        return NamedAction.model_validate({"action": "skip", "passes": _SKIPS[text]})
    if not (found := _DEED.fullmatch(text)):
        return None
    fields = {"action": found[1].lower(), "label": found[2], "copies": found[3] or 1, "location": location(where)}
    return NamedAction.model_validate(fields)


def _lacks(data: Any, *spellings: str) -> bool:
    return isinstance(data, dict) and not data.keys() & set(spellings)


def with_location(data: Any) -> Any:
    return data | {"location": location(data.get("where"))} if _lacks(data, "location") else data


def with_deeds(move: Any) -> Any:
    if not (_lacks(move, "deed") and isinstance(move.get("text"), str)):
        return move
    now, _, then = move["text"].partition(THEN)
    after = {"action": then} if then in ("reroll", "skip") else {"action": "place", "label": then} if then else None
    return move | {"deed": deed(now, move.get("where")), "followUp": after}


def with_topics(advice: Any) -> Any:
    if not _lacks(advice, "warningTopics", "warning_topics"):
        return advice
    warnings, unsupported = (
        found if isinstance(found := advice.get(key), list | tuple) else () for key in ("warnings", "unsupported")
    )
    labels, texts = tuple(f"{label}: " for label in unsupported), [str(text) for text in warnings]
    topics = [(text, "sample") for text in texts if text == _SAMPLE_WARNING]
    return advice | {"warningTopics": topics + [(text, "unsupported") for text in texts if text.startswith(labels)]}


def with_ranking(advice: Any) -> Any:
    """Its search ranked by the chance of clearing."""
    forecast = advice.get("forecast") if _lacks(advice, "rankedBy", "ranked_by", "choices") else None
    searched = isinstance(forecast, dict) and forecast.get("chance") is not None
    return advice | {"rankedBy": "chance"} if searched else advice


def with_review_deeds(move: Any) -> Any:
    if not _lacks(move, "playedAs", "played_as"):
        return move
    deeds = {
        f"{side}As": deed(move.get(side), move.get(f"{side}Where", move.get(f"{side}_where")))
        for side in ("played", "advised")
    }
    return move | deeds | {"withinNoise": move.get("remark") == _WITHIN_NOISE}
