"""The milestone and those that follow it, from the stand-in game through the built DLL."""

import pytest
from exports import begin, needs_mono, opening, state
from standin_game import build, running, without

pytestmark = needs_mono

HARDEST = [1200, 1800, 3000, 4500, 6500, 12000, 25000, 40000]
MIDDLE = [1100, 1600, 2400, 3800, 5500, 9000, 15000, 25000]


def goal(game):
    milestone = state(game).milestone
    return milestone.index, milestone.name, milestone.score, milestone.target, milestone.weeks_left


def ahead(game):
    milestone = state(game).milestone
    return [later.target for later in milestone.upcoming], milestone.endless_target, milestone.assumed_ranks


def test_milestones_have_the_names_that_the_game_shows(host, game):
    names = []
    with running(host, game) as do:
        do(opening(1, 500))
        for number, target in enumerate([500, *HARDEST, 60000], 1):
            do(begin(number, target))
            names.append((*goal(game)[:2], state(game).milestone.last))
    shown = "Isolated Dwelling,Tiny Hamlet,Quaint Village,Small Town,Large Town,Small City,Big City,Capital City"
    assert names == [(n, name, n == 9) for n, name in enumerate([*shown.split(","), "Metropolis", "Metropolis 1"], 1)]


def test_the_ranks_are_assumed_until_a_target_shows_them_and_then_remembered(host, game):
    with running(host, game) as do:
        do(opening(1, 500))
        assert (ahead(game), state(game).rank) == ((HARDEST, 60000, (7, 10)), None)
        assert {"upcoming", "endlessTarget"} <= set(state(game).assumed)
        do("score 600;offer;shop Plow")
        assert (goal(game)[3], "target" in state(game).assumed) == (1200, True)
        do(f"close;{begin(2, 1100)}")
        assert ahead(game) == (MIDDLE[1:], 35000, None)
        assert not {"upcoming", "target"} & set(state(game).assumed)
        do(begin(4, 9999))  # a target that fits no rank rules none out
        assert ahead(game) == (MIDDLE[3:], 35000, None)
    with running(host, game) as do:
        do(opening(1, 500, sea=3))
        assert ahead(game) == (MIDDLE, 35000, (2, 6))
        do(begin(2, 900))
        assert ahead(game)[1:] == (18000, None)


def test_a_rank_that_reads_is_given_unless_the_targets_belie_it(lucky_host, game):
    with running(lucky_host, game) as do:
        do(f"{opening(1, 500)};rank 3")
        assert (ahead(game), state(game).rank) == ((MIDDLE, 50000, None), 3)
        assert "endlessTarget" not in state(game).assumed
        do(begin(2, 900))
        assert (ahead(game)[0][0], state(game).rank) == (1400, None)


def test_the_games_table_comes_before_the_published_one(host, tmp_path, game):
    for standin, last in (host, 26000), (without(host, tmp_path / "updated", "MilestoneConfigLookup"), 25000):
        with running(standin, game) as do:
            do(f"{opening(2, 1100)};retarget 9 14000 26000 41000")
        assert ahead(game) == ([*MIDDLE[1:-1], last], 35000, None)
        assert ("upcoming" in state(game).assumed) == (last == 25000)


def test_later_milestones_have_the_weeks_that_this_one_was_allowed(host, game):
    def weeks():
        return {later.weeks for later in state(game).milestone.upcoming}

    with running(host, game) as do:
        do(opening(2, 1100))
        assert weeks() == {8}
        do("heirloom Hourglass")
        assert weeks() == {9}
        do("allow 9;weeks 1;extra 0")  # an extra week, if the game adds it to the allowance
        assert weeks() == {9}
        do(f"allow 8;{begin(10, 35000)}")
        assert weeks() == {9}


@pytest.mark.parametrize(
    ("game_does", "target"),
    [("wait", 1600), ("milestone 3 1100", 1600), ("milestone 3 1633;score 0", 1633),
     (f"{begin(3, 1600)};polls 4", 1600)],
    ids=["nothing", "the index", "the index and the target", "everything, and deals"],
)  # fmt: skip
def test_the_shop_shows_the_next_milestone_whatever_the_game_has_moved_on(host, game, game_does, target):
    coming = 3, "Quaint Village", 0, target
    with running(host, game) as do:
        do(f"{opening(2, 1100)};weeks 3")
        do("score 1250;weeks 2;offer")
        assert (state(game).phase, goal(game)) == ("menu", (2, "Tiny Hamlet", 1250, 1100, 2))
        do(f"{game_does};offer;pack Plow")
        assert (state(game).phase, goal(game)) == ("pack", (*coming, 8))
        do("close;door Hourglass:6")
        assert (state(game).phase, goal(game)) == ("door", (*coming, 8))
        do("fade")
        assert (state(game).phase, goal(game), ahead(game)[0]) == ("shop", (*coming, 8), MIDDLE[2:])
        do("heirloom Hourglass;close")
        assert (state(game).phase, goal(game)) == ("menu", (*coming, 9))
        do("milestone 3 1600;score 5;weeks 8;offer Barn")
        assert goal(game) == (3, "Quaint Village", 5, 1600, 8)


def test_a_pack_in_mid_milestone_keeps_the_milestone(host, game):
    with running(host, game) as do:
        do(f"{opening(2, 1100)};score 50")
        do("offer;pack Plow")
        assert (state(game).phase, goal(game)) == ("pack", (2, "Tiny Hamlet", 50, 1100, 8))
        do("offer Barn;score 1300")  # playing on past the target
        assert (state(game).phase, goal(game)) == ("pack", (2, "Tiny Hamlet", 1300, 1100, 8))


@pytest.mark.parametrize(("missing", "first"), [((), 0), ((), 1), (("EndlessIndex",), 0)])
def test_endless_rounds_are_counted_and_their_first_target_is_remembered(host, tmp_path, game, missing, first):
    def endless():
        milestone = state(game).milestone
        return milestone.endless, milestone.name, milestone.target, milestone.endless_target

    standin = without(host, tmp_path / "updated", *missing)
    with running(standin, game) as do:
        do(f"{opening(9, 40000)};score 1")
        do("offer;score 45000;shop Plow")
        assert endless() == (0, "Metropolis 1", 60000, 60000)
        do(f"close;{begin(10, 70000)};endless {first};score 1")
        assert (endless(), ahead(game)[0]) == ((0, "Metropolis 1", 70000, 70000), [140000, 280000, 560000])
        do("offer;score 75000;shop Plow")
        assert endless() == (1, "Metropolis 2", 140000, 70000)
    with running(standin, game) as do:
        do(f"{opening(10, 280000)};endless {first + 2}")
        assert endless() == (2, "Metropolis 3", 280000, 70000)
        do(opening(2, 1200, sea=3))
        assert (ahead(game)[1], "endlessTarget" in state(game).assumed) == (70000, False)


def test_the_round_after_the_last_that_fits_a_long(host, game):
    target = 60000 * 2**47
    with running(host, game) as do:
        do(f"{opening(10, target)};endless 47;score 1")
        do("offer;score 9e18;shop Plow")
        assert (goal(game)[3], ahead(game)[0][0]) == (2 * target, 4 * target)
        do(f"close;{begin(10, 2 * target - 2**64)};endless 48")  # the game's own has wrapped
        assert goal(game)[3] == 2 * target


def test_points_past_a_long(tmp_path, game):
    with running(build(tmp_path, "-define:HUGE"), game) as do:
        do(f"{opening(10, 60000 * 2**60)};endless 60;score 3e19")
    assert (goal(game)[1:4], ahead(game)[1]) == (("Metropolis 61", 3e19, 60000 * 2**60), 60000)
