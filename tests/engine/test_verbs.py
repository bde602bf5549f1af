"""Every kind of effect has its branch and its phrase, and one without fails aloud."""

import pytest
from support import LODGE, fixed_rules, state

from combotui.catalog import descriptions
from combotui.catalog.catalog import Catalog
from combotui.catalog.rulebook import Rulebook
from combotui.formats.effects import Effect, Row
from combotui.formats.verbs import TRAITS, Traits
from combotui.game.board import Board
from combotui.jit.calling import KernelError


def well_that_does(word):
    effect = Effect(do="wake", area="adjacent", amount=1).model_copy(update={"do": word})
    row = Row().model_copy(update={"fires": ("built",), "does": (effect,)})
    return Catalog(fixed_rules(), corrections={"well": row})


def build_well(catalog):
    board = Board(Rulebook(catalog), state(LODGE))
    board.play(board.card("Well"), board.tile((5, 6)))
    return board


@pytest.mark.property
@pytest.mark.parametrize("word", [word for word, traits in TRAITS.items() if "building" in traits.owners])
def test_each_verb_plays_and_is_described(word):
    catalog = well_that_does(word)
    assert (build_well(catalog).entry_at(6 * 12 + 5) is None) == (word in ("become", "move"))
    assert bool(descriptions.effects(catalog, catalog["Well"])) == (word not in ("listen", "need"))


def test_a_new_row_alone_is_approximate_and_fails_for_want_of_a_branch_and_a_phrase(monkeypatch):
    monkeypatch.setitem(TRAITS, "juggle", Traits("juggle"))
    catalog = well_that_does("juggle")
    assert catalog["Well"].fidelity == "approximate"
    with pytest.raises(KernelError, match="no branch"):
        build_well(catalog)
    with pytest.raises(KeyError, match="juggle"):
        descriptions.effects(catalog, catalog["Well"])


def test_a_passive_row_alone_fails_too(monkeypatch):
    monkeypatch.setitem(TRAITS, "glow", Traits("glow", passive=True))
    with pytest.raises(NotImplementedError, match="glow"):
        Rulebook(well_that_does("glow"))
