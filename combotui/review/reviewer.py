"""Walks a past run and builds its review."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby

from combotui.catalog.rulebook import Rulebook
from combotui.formats.advice import Advice, WeekCheck
from combotui.formats.base import InputError
from combotui.formats.review import Earner, Rated, Rating, Review, ReviewedMilestone, ReviewedMove, milestone_name
from combotui.formats.state import Milestone, State
from combotui.game import turns
from combotui.game.action import advised_action
from combotui.game.quest_progress import as_shown
from combotui.live.archive import Run
from combotui.live.selfcheck import check_week
from combotui.live.session import Session
from combotui.planner import mapping
from combotui.planner.strategy import Strategy
from combotui.review.earnings import earned
from combotui.review.points_lost import gap_after, rate_turn
from combotui.review.rater import Rater
from combotui.review.verdict import verdict


@dataclass
class _Step:
    index: int
    run: str | None
    when: turns.Moment
    goal: Milestone
    rerolls: int
    between_weeks: bool
    digest: int  # of its state
    windfall: float | None
    moves: list[ReviewedMove] = field(default_factory=list)
    earned: Counter[str] = field(default_factory=Counter)
    week: WeekCheck | None = None
    for_the_run: bool = True  # what its moves' chances are of


def _with_rating(move: ReviewedMove, rating: Rating | None) -> ReviewedMove:
    return move.model_copy(update={name: getattr(rating, name) for name in Rated.model_fields}) if rating else move


def _review_step(
    step: _Step, rulebook: Rulebook, before: State, advice: Advice, after: State, turn: turns.Turn, rater: Rater
) -> None:
    board = mapping.surveyed(rulebook, before)
    ratings = list(rater.turn(board, turn.actions, step.windfall, advised_action(advice)))
    moves = (move.model_copy(update={"phase": before.phase}) for move in rate_turn(board, advice, turn, step.index))
    step.moves = [*map(_with_rating, moves, ratings)]
    step.for_the_run = all(rating.for_the_run for rating in ratings if rating)
    step.earned = earned(rulebook, before, after, turn)
    step.week = check_week(rulebook, before, after, turn) if turn.lapse == "next week" else None


def _windfall(state: State, steps: list[_Step], turn: turns.Turn | None) -> float | None:
    """What the last week's dice added to the score. None unless the state's cards have just been dealt."""
    if not (state.offers and turns.is_decision(state)):
        return None
    if turn is None or not steps or steps[-1].between_weeks or turn.lapse == "next week":
        week = steps[-1].week if steps and turn else None
        return week.actual - week.expected if week else 0.0
    return 0.0 if any(action.kind == "reroll" for action in turn.actions) else None


def _not_undone(steps: list[_Step], latest: State, state: State, digest: int) -> list[_Step]:
    """A run goes back to an earlier week or, with a take-back in practice, to the very same state."""
    if same := [n for n, step in enumerate(steps[:-1]) if step.digest == digest and state.simulated]:
        return steps[: same[0]]
    if turns.lapse(latest, state) != "earlier":
        return steps
    return [step for step in steps if step.run != state.run or step.when < turns.moment(state)]


def _summarise(steps: list[_Step]) -> ReviewedMilestone:
    goal, weeks = steps[-1].goal, [step.week for step in steps if step.week]
    earners, moves = sum((step.earned for step in steps), Counter[str]()), [m for step in steps for m in step.moves]
    return ReviewedMilestone(
        name=milestone_name(goal),
        target=goal.target,
        score=goal.score,
        finished=goal.is_over,
        margin=goal.score - goal.target,
        lost=sum(move.lost or 0 for move in moves),
        rerolls_unspent=steps[-1].rerolls,
        earners=tuple(Earner(label=label, points=round(points)) for label, points in earners.most_common(3)),
        predicted=round(sum(week.expected for week in weeks)),
        actual=sum(week.actual for week in weeks),
        weeks_checked=len(weeks),
        chance_lost=round(sum(move.chance_lost or 0 for move in moves), 4),
        reach_lost=round(sum(move.reach_lost or 0 for move in moves), 4),
    )


def review_run(
    run: Run,
    strategy: Strategy,
    progress: Callable[[], object] = lambda: None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Review:
    """States that were not recorded with their advice are advised here, by `strategy`. Cancelling cuts it short."""
    session, steps, skipped, abandoned = Session(strategy), list[_Step](), list(run.skipped), 0
    rater = Rater(strategy, cancelled)
    latest: State | None = None
    previous: tuple[State, Advice] | None = None
    for index, frame in enumerate(run.frames):
        if cancelled():
            break
        progress()
        try:
            found = frame.load()
        except InputError as error:
            skipped.append(str(error))
            continue
        state, catalog = found.state, found.catalog
        if not (turns.is_decision(state) or state.between_weeks or turns.is_ending(state)):
            continue
        digest = hash(state.to_json())
        if latest and len(kept := _not_undone(steps, latest, state, digest)) < len(steps):
            steps, abandoned, previous, latest = kept, abandoned + len(steps) - len(kept), None, None
        turn = turns.what_happened(catalog, previous[0], state) if previous else None
        if previous and turn and turn.actions:
            _review_step(steps[-1], session.advisor(catalog).rulebook, *previous, state, turn, rater)
        if latest and not previous and turns.lapse(latest, state) == "later":
            steps[-1].moves.append(gap_after(latest, steps[-1].index))
        facts = state.run, turns.moment(state), state.milestone, state.rerolls, state.between_weeks
        steps.append(_Step(index, *facts, digest, _windfall(state, steps, turn)))
        latest, previous = state, None
        if found.advice and not turns.is_ending(state):
            previous = as_shown(state, found.advice.quest), found.advice
        elif not turns.is_ending(state):
            analysis = session.advise(catalog, state)
            previous = analysis.state, analysis.advice
    moves, for_the_run = [move for step in steps for move in step.moves], all(step.for_the_run for step in steps)
    goes_on = any(step.goal.endless_target or step.goal.endless is not None for step in steps)
    by_reach = goes_on and for_the_run and any(move.reach is not None for move in moves)
    reach = previous[1].forecast.reach if previous else None
    return Review(
        simulated=run.frames[0].summary.simulated,
        moves=tuple(moves),
        milestones=tuple(_summarise(list(group)) for _, group in groupby(steps, lambda step: (step.run, step.when[0]))),
        abandoned_steps=abandoned,
        skipped=tuple(skipped),
        chance_of="run" if for_the_run else "milestone",
        by_reach=by_reach,
        verdict=verdict(moves, latest, reach.mean if reach else None, for_the_run, by_reach) if latest else (),
    )
