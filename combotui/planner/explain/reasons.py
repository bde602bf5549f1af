"""Why the move is the move, from its difference to the runner-up. Every figure quoted is one of the advice's own."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

from combotui.formats.advice import A_MEAN, CLOSE, FILLS_A_SLOT, PARTLY_TRIED, WITHOUT, Advice, Chances, Option, Removal
from combotui.formats.state import State
from combotui.game.action import OptionKey
from combotui.game.ladder import gold_for_finishing
from combotui.game.quests import wants
from combotui.planner.explain.causes import amount
from combotui.planner.search.differences import WEEK_SOONER
from combotui.planner.search.gaps import SLIGHT
from combotui.planner.search.rating import Regret
from combotui.planner.search.result import NOT_BEHIND, Judgement, SearchResult
from combotui.text.wording import brief, counted, earnings, estimate, percent, points, signed

CLEAR_LEAD = 0.03  # in chance
LOOKS_BETTER, FAR_RICHER = 1.15, 2
NEVER, WORTH_A_WARNING = 0.01, 0.15  # chances
NO_POINTS = "it adds no points now"
HOLDING_IS_LEVEL = "holding it gains nothing clear"
FEW_DRAWS, MOST_DRAWS = 0.25, 0.75
# The field of a state that says whether an action is unlocked, and the action's name in a sentence.
UNLOCKS = {"skip": ("canSkip", "skipping"), "finish": ("canFinish", "finishing early")}


@dataclass(frozen=True)
class Evidence:
    found: SearchResult | None = None
    cause: str | None = None
    follow_up: Callable[[], str | None] = lambda: None  # worked out only if it is needed
    waker: str | None = None  # in reach of the card's tile
    makes_room: str | None = None  # for the card that goes on a removal's tile
    gift: str | None = None  # that a removal gives
    held_blueprint: str | None = None  # that the first advice would have played
    by_gold: str | None = None  # what a price does to the buildings that are paid for gold
    target: str | None = None  # the building that an item is used on, unless the directions name it
    over_the_played: str | None = None  # in a review, the one comparison that matters
    change_of_plan: str | None = None

    def _judged(self, option: OptionKey) -> Judgement | None:
        return self.found.options.get(option) if self.found else None

    def ends_sooner(self, option: OptionKey) -> bool:
        """The milestone, than the move does."""
        return (judged := self._judged(option)) is not None and judged.weeks_sooner >= WEEK_SOONER

    @property
    def leaving(self) -> Chances | None:
        """The shop."""
        return judged.chances if (judged := self._judged(("leave", None))) else None

    @property
    def no_reroll(self) -> str | None:
        return self.found.no_reroll if self.found else None


def _joined(*clauses: str | None) -> str | None:
    return "; ".join(filter(None, clauses)) or None


def _lift(advice: Advice, mine: Chances, other: Chances | None, name: str) -> str | None:
    """Of either chance, where it is plain."""
    if other is None or mine.chance is None or other.chance is None:
        return None
    if mine.chance - other.chance >= CLEAR_LEAD:
        return f"clears {percent(mine.chance)} against {percent(other.chance)} {name}"
    if mine.run_chance is not None and mine.run_chance - (other.run_chance or 0) >= CLEAR_LEAD:
        chances = f"{estimate(mine.run_chance)} against {estimate(other.run_chance or 0)}"
        return f"{advice.forecast.run_verb} {chances} {name}"
    return None


def _best_card(advice: Advice, but: Option | None = None) -> Option | None:
    ranked = (one for one in advice.offers if one is not but and (one.gap is not None or one.reach is not None))
    return max(ranked, key=lambda o: (o.reach or 0, -inf if o.gap is None else -o.gap), default=None)


def _beside(rival: Chances | None, name: str) -> str | None:
    """Its row's reason, as a reason for the move."""
    if rival is None or (why := rival.behind) is None:
        return None
    if why == CLOSE:
        return f"{CLOSE} against {name}"
    if why.startswith(WITHOUT):
        return why.replace(f"{WITHOUT}, it", f"without it, {name}")
    is_a_verdict = why in NOT_BEHIND or why.startswith(SLIGHT)
    return why.replace("it", name, 1) if is_a_verdict else f"{name} is behind, as {why}"


def _against_the_runner_up(advice: Advice, mine: Option) -> str | None:
    """Of the wares or the packs. A counter costs so little that it is no rival."""
    others = (o for o in (*advice.shop, *advice.choices) if o is not mine and o.behind and o.group != "counter")
    rival = max(others, key=lambda option: option.reach or option.worth or 0, default=None)
    return _beside(rival, rival.label) if rival else None


def _later_on(row: Option) -> str | None:
    return row.later_on and row.later_on.replace("its", f"{row.label}'s", 1)


def _against_the_rival(advice: Advice, mine: Option, evidence: Evidence) -> str | None:
    """The rival is the card that looks best at a glance."""
    others = {n: o for n, o in enumerate(advice.offers) if o is not mine and o.value is not None and o.available}
    if not others:
        return None
    index = max(others, key=lambda n: (others[n].value or 0) + 4 * (others[n].weekly_delta or 0))
    rival = others[index]
    if (mine.chance or 0) >= 0.5 and all(o.chance is not None and o.chance < NEVER for o in others.values()):
        return "the only card that clears"
    richer = (rival.value or 0) > LOOKS_BETTER * max(0, mine.value or 0) + 1
    lasts_longer = (rival.weekly_delta or 0) > LOOKS_BETTER * max(0, mine.weekly_delta or 0) + 1
    lift = _lift(advice, mine, rival, f"for {rival.label}")
    if (
        richer
        and (mine.weekly_delta or 0) > LOOKS_BETTER * max(0, rival.weekly_delta or 0) + 1
        and advice.forecast.aim != "clear"
    ):
        return lift or f"more lasting income than {rival.label}"
    if not (richer or (lasts_longer and not lift and rival.leaves is not None)):
        looks_better = round(rival.value or 0) > round(mine.value or 0)
        return lift or (_beside(rival, rival.label) if looks_better else None)
    if evidence.ends_sooner(("place", index)):
        return f"{rival.label} would end the milestone sooner, so you would place fewer cards"
    if advice.forecast.chance is None:
        return "it has more room and a better follow-up" if advice.planner == "lookahead" else None
    return _joined(_later_on(rival) or evidence.follow_up(), lift or _beside(rival, rival.label))


def _for_keeping(advice: Advice, mine: Chances, evidence: Evidence) -> str | None:
    """Only where the draw looks poor."""
    reroll = advice.reroll
    if reroll.chance is None or not (reroll.suggest or (reroll.odds_better or 0) >= MOST_DRAWS):
        return None
    if evidence.no_reroll:
        return evidence.no_reroll
    if evidence.ends_sooner(("reroll", None)):
        return "no reroll, since a better card would end the milestone sooner and cost a placement"
    lift = _lift(advice, mine, reroll, "for a reroll")
    poor = "this draw is well below your mean, but " * (advice.draw_verdict == "Poor")
    is_behind = reroll.behind not in (None, *NOT_BEHIND)
    return lift or poor + ("the reroll is better saved" if is_behind else "a reroll is not clearly better")


def _cost(row: Option | Removal) -> str | None:
    weekly, slot = row.weekly_delta or 0, _slot_note(row) if isinstance(row, Option) else ""
    return f"it costs {points(-weekly)}/wk{slot}" if weekly <= -0.5 else None


def _slot_note(heirloom: Option) -> str:
    return "".join(f" ({note})" for note in heirloom.notes if note.startswith(FILLS_A_SLOT))


def _for_a_card(advice: Advice, mine: Option, evidence: Evidence, is_blueprint: bool) -> str | None:
    gift = f"it gives {mine.yields[0]}" if mine.yields else None
    gift = f"{gift}, and {evidence.waker} can wake it there" if gift and evidence.waker else gift
    gift = gift if evidence.cause else _joined(gift, _cost(mine))  # a cause has its own figures
    if is_blueprint:
        lift = evidence.over_the_played or _lift(advice, mine, _best_card(advice), "without it")
        adds = f"adds {amount(mine.weekly_delta or 0, mine.value or 0)}" if (mine.value or 0) >= 0.5 else None
        own = evidence.cause or adds or gift or evidence.follow_up()
        if not own:  # a chance alone would leave it with no cause
            lift = evidence.over_the_played or _against_the_best_card(advice) or lift or HOLDING_IS_LEVEL
        elif _cost(mine):
            lift = lift or _against_the_best_card(advice) or HOLDING_IS_LEVEL
        return _joined(own or NO_POINTS, lift)
    if evidence.over_the_played:
        return _joined(evidence.cause or gift or evidence.follow_up(), evidence.over_the_played)
    comparison = _against_the_rival(advice, mine, evidence)
    own, kept = _joined(evidence.cause, gift), _for_keeping(advice, mine, evidence)
    if comparison and not own and abs(mine.value or 0) < 0.5:
        own = NO_POINTS
    if not (own or comparison):
        rerolled = None if kept or evidence.no_reroll else _beside(advice.reroll, "a reroll")
        own = evidence.follow_up() or _joined("no card adds more", _against_the_best_card(advice, mine) or rerolled)
    return _joined(
        own, comparison, kept, evidence.held_blueprint and f"keep the {evidence.held_blueprint} blueprint for now"
    )


def _against_the_best_card(advice: Advice, but: Option | None = None) -> str | None:
    kept = _best_card(advice, but)
    return _beside(kept, kept.label) if kept and not kept.too_close else None


def _for_a_reroll(advice: Advice, evidence: Evidence) -> str | None:
    reroll, found = advice.reroll, evidence.found
    mean = f"this draw is worth {points(reroll.draw_value or 0)} against a mean of {points(reroll.draw_mean or 0)}"
    if reroll.chance is None or found is None:
        return mean
    kept, few = _best_card(advice), (reroll.odds_better or 0) < FEW_DRAWS
    lift = _lift(advice, reroll, kept, "for keeping")
    lead = evidence.over_the_played or (lift and f"a new one {lift}") or _against_the_best_card(advice)
    poor = "the cards on offer add less lasting income than a usual draw, and " * found.poor_draw
    own = lead or f"{poor}keeping is not clearly better"
    better = f"{percent(reroll.odds_better or 0)} of draws score more, by about {brief(reroll.gain_if_better or 0)};"
    odds = "few draws score more at once, but" if few else better
    later_on, hope = next(filter(None, map(_later_on, advice.offers)), None), found.hope
    gain = hope and f"{hope.label}: about {brief(hope.weekly)}/wk in the long run, found in {percent(hope.chance)}"
    return _joined(f"{odds} {own}", later_on, gain and f"the card to hope for is {gain} of plays")


def no_tile(state: State) -> str:
    locked = "is locked" if state.can_skip is False and "canSkip" not in state.assumed else "is not known to be open"
    return f"no card has a tile that is known to be legal, and skipping {locked}"


def _for_a_skip(state: State, advice: Advice, evidence: Evidence) -> str | None:
    if not state.offers:
        return None
    if advice.forecast.chance is None or all(option.value is None or option.value < 0 for option in advice.offers):
        return "no card has a tile that is known to be legal and does no harm"
    gold = f"it pays {points(state.skip_gold)} gold" if state.skip_gold and not state.milestone.last else None
    lead = _against_the_best_card(advice) or "no card is clearly better than none"
    return _joined(gold, lead, _for_keeping(advice, Chances(), evidence))


def _for_finishing(state: State, advice: Advice) -> str:
    gold = gold_for_finishing(state)
    lead = _against_the_best_card(advice) or "no card is clearly better than finishing"
    return f"the weeks left pay {points(gold)} gold; {lead}" if gold else lead


def _what_it_adds(item: Option) -> str | None:
    words = "its best pick adds {} on average" if item.group == "pack" else "adds {}"
    is_unplaced = item.tiles and any("blueprint" in gift for gift in item.yields)
    words = "can add {}" if is_unplaced else words + f" {A_MEAN}" * any(A_MEAN in note for note in item.notes)
    words = words.format("at least {}") if any(note.startswith(PARTLY_TRIED) for note in item.notes) else words
    adds = words.format(amount(item.weekly_delta or 0, item.value or 0)) if (item.value or 0) >= 0.5 else None
    if not adds and (item.weekly_delta or 0) >= 0.5:
        adds = words.format(f"{signed(item.weekly_delta or 0)}/wk, though {signed(item.value or 0)} pts for now")
    adds = adds and adds + f", mostly through {item.through}" * bool(item.through)
    to_cards = f"adds {points(item.pool_delta or 0)}/wk to each new card" if (item.pool_delta or 0) >= 0.5 else None
    gives = item.yields and not adds and item.group != "counter"
    return _joined(adds or _cost(item), to_cards, f"it gives {item.yields[0]}" if gives else None)


def _for_a_use(advice: Advice, mine: Option, evidence: Evidence) -> str | None:
    own, kept = _what_it_adds(mine), _best_card(advice)
    lift = evidence.over_the_played or _lift(advice, mine, kept, "without it")
    if not (own or lift or (advice.move and advice.move.reason)):
        later = evidence.found.lasting if evidence.found else 0
        if later >= 0.5:
            return f"{NO_POINTS}, but about {signed(later)}/wk in the long run, with the gifts that it leads to"
        return _against_the_best_card(advice) or f"{NO_POINTS}, and holding it is not clearly better"
    return _joined(own, lift or (HOLDING_IS_LEVEL if own and kept and kept.too_close else None))


def _for_a_purchase(advice: Advice, mine: Option, evidence: Evidence) -> str | None:
    own, found = _what_it_adds(mine), evidence.found
    # What adds nothing, or costs income, has first of all to be better than leaving.
    is_doubtful = not own or (mine.group != "pack" and _cost(mine))
    against = [_against_the_runner_up(advice, mine), _beside(evidence.leaving, "leaving")][:: -1 if is_doubtful else 1]
    lift = evidence.over_the_played or _lift(advice, mine, evidence.leaving, "without it")
    lift = lift or next(filter(None, against), None)
    if not own and evidence.leaving:
        worth_it = f"one more is likely to do more than its {points(mine.price)} gold" if mine.price else None
        perk = mine.notes[0] if mine.group == "vote" and mine.notes else None
        own = worth_it if mine.group == "counter" else perk or "it adds nothing to this board yet"
    fruitless = found.fruitless if found else 0
    risk = f"{percent(fruitless)} of the time nothing in it is worth taking" if fruitless >= WORTH_A_WARNING else None
    return _joined(own, risk, lift)


def _for_a_sale(advice: Advice, index: int) -> str | None:
    held = advice.heirlooms[index]
    if held.weekly_delta is None:
        return None
    to_cards = f" and {points(held.pool_delta or 0)}/wk on each new card" * bool((held.pool_delta or 0) >= 0.5)
    earns = earnings(held.weekly_delta, held.rated)
    sale = f"it earns {earns}{_slot_note(held)}{to_cards}, and sells for {points(held.price or 0)} gold"
    return _joined(sale, f"it gives {held.yields[0]}" if held.yields else None)


def _for_the_quest(state: State, advice: Advice, event: str) -> str | None:
    if advice.quest is None or not wants(state.quest, event) or advice.quest.progress >= advice.quest.amount:
        return None
    last = advice.quest.progress + 1 >= advice.quest.amount
    return f"it {'meets' if last else 'counts towards'} the quest, which gives {advice.quest.reward}"


def _for_the_tile(mine: Option, evidence: Evidence) -> str | None:
    """Where the card's tile of most points is to be kept free, or pays far more. Its row has the reason."""
    richer, kept = mine.richer, evidence.found.kept_tile if evidence.found else None
    if richer and kept and kept.spot in richer.tiles:
        return f"its tile of most points may go to a later {kept.label}"
    if richer and richer.value > FAR_RICHER * (mine.value or 0):
        return f"its tile of most points, at {signed(richer.value)}, takes the run no further"
    return None


def for_the_move(state: State, advice: Advice, evidence: Evidence) -> str | None:
    """A reason that the move has already, for what no figure shows, comes last."""
    if (move := advice.move) is None:
        return None
    mine, found = None if advice.advised is None else advice.options[advice.advised], None
    is_stuck = state.offers and not state.may_skip and all(option.x is None for option in advice.offers)
    if is_stuck and move.action in ("reroll", "skip", "finish"):
        found = no_tile(state) + "; nothing that you hold frees one" * (move.action == "skip")
    elif move.action == "reroll":
        found = _for_a_reroll(advice, evidence)
    elif move.action == "skip":
        found = _for_a_skip(state, advice, evidence)
    elif move.action == "finish":
        found = _for_finishing(state, advice)
    elif move.action == "dismiss" and evidence.over_the_played and move.follow_up:
        found = f"it goes with {move.follow_up.text}; {evidence.over_the_played}"
    elif move.action == "bribe":
        found = f"{points(state.bribe_price or 0)} gold clears the milestone, and is likely to do less elsewhere"
    elif move.action == "dismiss":
        found = _for_the_quest(state, advice, "dismissed")
        found = (
            found or "in the long run it adds less than a usual draw's best card, so later draws do better without it"
        )
    elif mine and move.action in ("place", "blueprint"):
        found = _for_a_card(advice, mine, evidence, move.action == "blueprint")
    elif mine and move.action in ("use", "buy"):
        found = (_for_a_use if move.action == "use" else _for_a_purchase)(advice, mine, evidence)
        found = f"on {evidence.target}: {found}" if found and evidence.target else found
    last = _against_the_runner_up(advice, mine) if mine and state.phase == "packs" else None
    if move.action == "sell":
        instead = f"{mine.label}: {adds}" if mine and (adds := _what_it_adds(mine)) else None
        found, last = _for_a_sale(advice, move.index or 0), instead or _beside(evidence.leaving, "leaving")
    flag, name = UNLOCKS.get(move.action, ("", ""))
    guessed = flag in state.assumed and state.offers and not (is_stuck or state.placing)
    assumed = f"this assumes that {name} is unlocked" if guessed else None
    change_of_plan = None if advice.first_removal else evidence.change_of_plan
    later_on = _later_on(mine) if mine and move.action in ("place", "blueprint", "use") else None
    tile = _for_the_tile(mine, evidence) if mine else None
    return _joined(found, later_on, move.reason, last, evidence.by_gold, assumed, change_of_plan, tile)


def _for_a_removal(advice: Advice, removal: Removal, evidence: Evidence) -> str | None:
    cost = _cost(removal)
    room = evidence.makes_room and _joined(evidence.makes_room, cost)
    adds = room or f"{evidence.cause}, which adds {amount(removal.weekly_delta, removal.value)}"
    gift = evidence.gift and f"it gives {evidence.gift}"
    if not (evidence.makes_room or max(removal.value, removal.weekly_delta) > 0):
        adds, gift = gift or cost or "the run is likely to go further without it", None
    lift = evidence.over_the_played or _lift(advice, removal, _best_card(advice), "without it")
    if removal.chance is None:
        return f"{adds} and covers what is short of the target"
    shortfall = evidence.found.shortfall if evidence.found and not evidence.makes_room else None
    if lift and shortfall is not None and shortfall <= removal.value:
        return _joined(f"{adds}, where many plays end only {points(shortfall)} short", lift)
    despite_its_cost = _against_the_best_card(advice) if min(removal.weekly_delta, removal.value) < 0 else None
    return _joined(gift, adds, evidence.follow_up(), lift or despite_its_cost)


def for_the_removal(state: State, advice: Advice, removal: Removal, evidence: Evidence) -> str | None:
    own = _for_the_quest(state, advice, "demolished") or _for_a_removal(advice, removal, evidence)
    return _joined(own, removal.later_on, evidence.change_of_plan)


def over_the_played(advice: Advice, regret: Regret) -> str | None:
    (lost, _, best), forecast = regret.chance, advice.forecast
    if lost < CLEAR_LEAD and forecast.reach:
        return None if regret.why == CLOSE else f"the move played {regret.why.removeprefix('it ')}"
    verb, chance = ("clears", percent) if forecast.run_chance is None else (forecast.run_verb, estimate)
    played = max(0, round(best, 2) - round(lost, 2))  # so that the gap is the loss as that is written
    return f"{verb} {chance(best)} against {chance(played)} for the move played"


def situation(state: State, advice: Advice) -> str | None:
    goal, forecast = state.milestone, advice.forecast
    if advice.move is None:
        return None
    if state.between_weeks:
        if goal.endless == 0 and not state.gold:
            return "The run is won. The endless rounds start with no gold."
        is_last_shop = state.phase == "shop" and goal.last and goal.endless is None and state.gold > 0
        return "The last shop before the win: no gold is kept past that." if is_last_shop else None
    if goal.is_met and goal.last:
        left = "the score is left to raise" if goal.endless_target is None else "the endless rounds matter now"
        loses_gold = goal.endless_target is not None and state.gold > 0
        return f"The run is won: only {left}{', and they start with no gold' * loses_gold}."
    if goal.is_met:
        return "Target met: only the next milestone matters now."
    if forecast.chance is None or forecast.chance >= NEVER:
        return None
    if (forecast.chance_with_extra_weeks or 0) >= NEVER:
        return f"This needs an extra week, and then clears {percent(forecast.chance_with_extra_weeks or 0)}."
    short = points(goal.target - (forecast.high_with_extra_weeks or forecast.high or 0))
    even = f" even with {counted(goal.extra_weeks, 'extra week')}" if goal.extra_weeks else ""
    return f"Out of reach{even}: a lucky finish is still {short} short, so only points now matter."
