import pytest
from support import catalog

from combotui.game._action import Action
from combotui.game._run.practice import Game
from combotui.game.moves import IllegalMove
from combotui.lab.players import play_out
from combotui.planner.advisor import Advisor
from combotui.planner.strategy import Strategy

# As 0.1.0 dealt them: the blueprint, the first draw, its reroll, and the second week's.
DEALT = {
    0: ["Scaffolding", "Campfire Wall Lantern", "Trapper Lamppost BotanyStall", "Well DeliStall Park"],
    7: ["CottonField", "Vineyard Forester GoldPan", "Vineyard Well GrocerStall", "Tannery GoldPan Trapper"],
    123456: ["Apiary", "GrocerStall Composter Quay", "Apiary WheatField CottonField", "SheepFarm FishTrap TownBell"],
}


@pytest.mark.parametrize("seed", DEALT)
def test_an_old_seed_deals_the_same_cards(seed):
    game = Game(catalog(), seed)
    dealt = [game.state.blueprints, game.state.offers]
    for kind in "reroll", "skip":
        game.play(Action(kind))
        dealt.append(game.state.offers)
    assert [" ".join(catalog()[card.tag].name for card in cards) for cards in dealt] == DEALT[seed]


def test_a_practice_run_can_be_won_and_lost():
    won, lost = (Game(catalog(), 11, (24, 16), milestones=1) for _ in range(2))
    assert play_out(won, Advisor(catalog(), Strategy("greedy"))).illegal == 0
    while not lost.result:
        lost.play(Action("skip"))
    assert (won.result, lost.result, lost.state.milestone.weeks_left) == ("won", "lost", 0)
    with pytest.raises(IllegalMove, match="over"):
        lost.play(Action("skip"))


def test_a_reroll_does_not_shift_later_cards():
    rerolled, kept = Game(catalog(), 5), Game(catalog(), 5)
    rerolled.reroll()
    assert rerolled.state.offers != kept.state.offers
    for game in rerolled, kept:
        game.play(Action("skip"))
    assert rerolled.state.offers == kept.state.offers


def test_the_pool_holds_cards_at_the_games_odds():
    pools = [Game(catalog(), seed).state.pool for seed in range(12)]
    weights = {catalog()[card.tag].name: card.weight for pool in pools for card in pool}
    assert [weights[name] for name in ("HousePlot", "Campfire", "WheatField", "Obelisk", "Rail", "Plaza")] == [
        0.7, 0.7, 0.7, 0.24, 0.05, 0.01,
    ]  # fmt: skip
    assert not weights.keys() & {"HouseHut", "CampfireDepleted", "WheatFieldEmpty", "Trees", "Depot"}
