"""0.1.0's drawbacks: Mult, range and cooldown."""

from combotui.game.cards import _public_items, drawback_stats

DRAWBACKS = {name: drawback_stats(_public_items()[name]) for name in ("BsNegMult", "BsNegRange", "BsNegCooldown")}
