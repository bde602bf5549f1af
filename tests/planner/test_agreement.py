"""Over whole seeded runs, the figures of each advice agree with each other and with its first line."""

from dataclasses import replace
from itertools import pairwise

import pytest

from combotui.catalog.catalog import Catalog, shipped_rules
from combotui.catalog.rulebook import rulebook_for
from combotui.game.board import Board
from combotui.game.moves import legal_actions
from combotui.game.practice.run import PracticeRun
from combotui.lab.players import Arm, play_out
from combotui.planner.explain.build import earnings
from combotui.planner.explain.sources import stat_sums
from combotui.text import rows
from combotui.text.wording import shares

CATALOG = Catalog(shipped_rules())


def faults_of_the_table(advice):
    if advice.starred is None:
        yield "the first line has no row"
        return
    column, star = rows.marked(advice), advice.rows[advice.starred]
    listed = [*advice.rows, *(row.richer for row in advice.rows if row.richer)]
    figures = [float(text) for row in listed if (text := rows.figure(advice, row, "reach"))]
    if column != "reach" or float(rows.figure(advice, star, column)) < max(figures):
        yield "the star is not on the best reach"
    if abs(float(rows.figure(advice, star, "reach")) - advice.forecast.reach.mean) > 0.0051:
        yield "the star's reach is not the forecast's"
    if not (advice.first_removal or advice.move).reason:
        yield "the move has no reason"
    moved = advice.forecast.moved
    if moved and abs(moved.since + sum(change for _, change in moved.parts) - advice.forecast.reach.mean) > 1e-3:
        yield "the causes of the change in reach do not add up"
    if len({row.label for row in advice.choices}) < len(advice.choices) and advice.choices[0].group == "pack":
        yield "two packs have one name"
    if advice.plan.steps[-1].action == "finish" and any("build on" in step for step in advice.plan.then):
        yield "the plan goes on after the finish"
    for row in advice.options:
        if row.value is None and not row.group and not rows.remarks(row, in_full=False):
            yield f"{row.label} has no figures and no reason"
        if row.reach is not None and row.reach < advice.forecast.reach.mean - 0.01 and not row.behind:
            yield f"{row.label} is behind for no reason"
    for place, row in enumerate(advice.rows):
        is_played = any((step.action, step.index) == advice.source(place) for step in advice.plan.steps)
        if advice.source(place)[0] in ("use", "blueprint") and (row.value or 0) > 0 and not (row.held or is_played):
            yield f"{row.label} is held for no reason"


def faults_of_the_gaps(advice):
    star = advice.forecast.reach.mean
    for row in (row for row in advice.rows if row.side_by_side):
        gap = row.side_by_side
        if sum(part.reach or 0 for part in gap.parts) != pytest.approx(gap.reach, abs=0.01):
            yield f"the parts of {row.label}'s gap do not add up"
        if star + min(0, gap.reach) != pytest.approx(row.reach, abs=0.001):
            yield f"{row.label}'s gap is not that of the table"
    yield from (f"{row.label} has a reason and no sums" for row in advice.rows if row.behind and not row.side_by_side)


def missing_rows(state, advice):
    shown = {row.action for row in advice.others}
    in_a_week = state.offers and not state.between_weeks
    held = {"reroll": state.rerolls, "remove": state.removes, "skip": state.may_skip}
    held["dismiss"] = state.dismisses and len(state.offers) > 1
    yield from (f"{kind} has no row" for kind, count in held.items() if in_a_week and count and kind not in shown)
    if (removal := advice.removal) and not (removal.advised or removal.value > 0 or removal.weekly_delta > 0):
        yield "a removal that gains nothing is given as the best"


def faults_of_the_sums(state, advice):
    board = Board(rulebook_for(CATALOG), state)
    weekly = [earner.weekly for earner in earnings(board).earners]
    if sum(weekly) != pytest.approx(board.survey().week, rel=1e-4, abs=0.01):
        yield "the earners do not add up to the board's rate"
    if sum(weekly) > 0 and sum(int(share[:-1]) for share in shares(weekly)) != 100:
        yield "the shares do not add up"
    if state.milestone.score + sum(advice.forecast.by_week) != pytest.approx(advice.forecast.projected, abs=0.1):
        yield "the weeks do not add up to the projected score"
    for line in (line for tile in board.occupied()[-5:].tolist() for line in stat_sums(board, tile)):
        total, terms = line.split(" = ")
        words = ["+", *terms.split()]
        parts = [float(sign + figure) for sign, figure in pairwise(words) if sign in "+-"]
        if sum(parts) != pytest.approx(float(total.split()[1]), abs=0.01):
            yield f"{line} does not add up"


def changes_of_mind(before, now):
    promise, advice = before.history.promise, now.advice
    then, first = promise.next_move(now.state), advice.source(advice.starred)
    board = Board(rulebook_for(CATALOG), now.state)
    is_open = then and any(one.tag == then.tag for one in legal_actions(board, [then.kind]))
    dropped = is_open and not any((step.action, step.tag) == (then.kind, then.tag) for step in advice.plan.steps)
    if (dropped or first in promise.held_in(now.state)) and "finds that clearly worse" not in advice.headline[1]:
        yield "it goes back on the last advice without a word"
    if first[0] == "sell" and advice.move.tag in promise.bought_in(now.state) and "no slot" not in advice.move.reason:
        yield "it sells what it has just bought"


@pytest.mark.parametrize(("seed", "rank"), [(1, 10), (2, 5), (3, 8)])
def test_every_screen_of_a_run_agrees_with_itself(seed, rank):
    arm, seen = Arm.parse("search:effort=40"), []
    advisor = replace(arm, strategy=replace(arm.strategy, explains=True)).advisor(CATALOG)
    game = PracticeRun(CATALOG, seed, (20, 14), rank=rank)
    play_out(game, advisor, until=lambda game: len(game.finished) >= 5, watch=seen.append)
    searched = [found for found in seen if found.advice.plan]
    faults = [
        (step, found.advice.move.text, fault)
        for step, found in enumerate(searched)
        for fault in (
            *faults_of_the_table(found.advice),
            *faults_of_the_gaps(found.advice),
            *missing_rows(found.state, found.advice),
            *faults_of_the_sums(found.state, found.advice),
        )
    ]
    faults += [fault for pair in pairwise(searched) for fault in changes_of_mind(*pair)]
    assert faults == []
    assert {"guilds", "choosing", "shop", "pack"} <= {found.state.phase for found in searched}
    assert all(found.advice.starred is not None for found in seen)
