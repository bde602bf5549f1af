"""A player's buildings.toml does what it says, or is refused by name."""

import pytest
from support import SAND, gain, state, write_rules

from combotui.catalog.rulebook import Rulebook, rulebook_for
from combotui.formats.base import InputError
from combotui.game.board import Board
from combotui.live.rulefinder import RuleFinder


def corrected(folder, text):
    (folder / "buildings.toml").write_text(text)
    write_rules(folder)
    return RuleFinder().catalog(folder)


def test_names_resolve_whatever_their_case(tmp_path):
    drops = (
        '{ do = "Spawn", into = "tREES", in = "adjacent", terrain = ["sAND"], count = 1, amount = "TAGSCORES.trees" }'
    )
    catalog = corrected(tmp_path, f'[huntinglodge]\nfires = ["Built"]\ndoes = [{drops}]')
    position = state()
    position.board.terrain[5][6] = SAND
    on = Board(rulebook_for(catalog), position)
    assert (gain(on, "HuntingLodge", 5, 5).value, gain(on, "HuntingLodge", 1, 1).value) == (45, 0)


@pytest.mark.parametrize(
    ("effect", "message"),
    [
        ('terrain = ["Gras"]', "'Gras'.*nearest is Grass"),
        ('of = ["Natur"]', "'Natur'.*nearest (is|are) Nature"),
        ('only = ["HuntingLoge"]', "'HuntingLoge'.*nearest (is|are) HuntingLodge"),
        ('into = "Forest"', "'Forest', whose internal name is Trees"),
        ('amount = "tagScores.Tres"', "'Tres'.*nearest (is|are) Trees"),
        ('only = ["Barn", "Well", "Park", "Bank", "Inn"]', "only.*at most 4"),
    ],
)
def test_a_wrong_name_is_refused_with_the_nearest(tmp_path, effect, message):
    with pytest.raises(InputError, match=message):
        corrected(tmp_path, f'[Well]\ndoes = [{{ do = "wake", {effect} }}]')


def test_a_ninth_ring_is_refused(tmp_path):
    rows = [f'[{name}]\ndoes = [{{ do = "ring", amount = 1 }}]' for name in "Well Barn Park Bank Inn Port Mine".split()]
    assert len(Rulebook(corrected(tmp_path, "\n".join(rows[:6]))).rings) == 8
    with pytest.raises(InputError, match=r"9 rings .*Mine.*the limit is 8"):
        corrected(tmp_path, "\n".join(rows))
