"""items.toml, the self-check, and recordings of a run with items."""

import json

import pytest
from support import LODGE, after, catalog, content, state, write_rules

from combotui.catalog.rulebook import Rulebook
from combotui.formats.base import InputError
from combotui.formats.state import parse_state
from combotui.live.archive import open_run
from combotui.live.recorder import Recorder
from combotui.live.rulefinder import RuleFinder
from combotui.live.session import Session
from combotui.planner.strategy import Strategy
from combotui.review.reviewer import review_run

TOME = (
    '[bookfrontier]\ngroup = "Tome"\ndoes = [\n    { do = "aura", stat = "mult", of = ["frontier"], amount = 2 },\n]\n'
)


def corrected(folder, text):
    write_rules(folder)
    (folder / "items.toml").write_text(text, encoding="utf-8")
    return RuleFinder().catalog(folder)


def follow(*states, rules=None, recorder=None):
    session = Session(Strategy("greedy"), recorder)
    return [[*session.follow(rules or catalog(), one)][-1].advice for one in states][-1]


def test_a_player_corrects_a_row_and_adds_one(tmp_path):
    new = '[Lucky]\ntag = 999\ndoes = [{ do = "aura", stat = "cooldown", amount = -1 }]'
    advice = follow(state(LODGE, heirlooms=[541, 999]), rules=corrected(tmp_path, TOME + new))
    assert (advice.week, advice.cautions) == (135, [])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"aura"', '"aurra"', "line 5: .* not a word for do; the nearest (is|are) aura"),
        ('"mult"', '"gold"', "line 5: .*no stat of 'aura'"),
        ("of =", "off =", "line 5: .*'off' is not a key; the nearest (is|are) of"),
        ('"frontier"', '"Fronteer"', "line 5: .*the nearest (is|are) Frontier"),
        ("amount = 2", 'amount = "multparm"', "line 5: .*the nearest (is|are) multParam"),
        ("amount = 2", "amount = true2", "line 5"),
        ('"Tome"', '"tomb"', "line 3: .*the nearest (is|are) tome"),
        ("bookfrontier", "BookFronteer", "line 2: .*the nearest (is|are) BookFrontier"),
        ('"aura"', '"score"', "line 5: .*needs a trigger"),
        ('"aura"', '"ring"', "line 5: .*by buildings alone"),
    ],
)
def test_a_bad_row_names_its_line_and_the_nearest_word(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"items.toml: .*{message}"):
        corrected(tmp_path, "# mine\n" + TOME.replace(old, new))


def test_a_word_for_items_is_refused_in_a_buildings_row(tmp_path):
    (tmp_path / "buildings.toml").write_text('[Well]\ndoes = [{ do = "wake", in = "map" }]')
    with pytest.raises(InputError, match="'map' is for items"):
        corrected(tmp_path, "")


@pytest.mark.parametrize(
    ("field", "entry", "limit"), [("heirlooms", 500, 48), ("consumables", {"tag": 703}, 16), ("shop", {"tag": 500}, 32)]
)
def test_lists_have_limits_which_only_the_game_may_pass(field, entry, limit):
    def parsed(**fields):
        return parse_state(json.dumps(content(**{field: [entry] * (limit + 1)}, **fields)).encode(), "state")

    with pytest.raises(InputError, match=f"{field}.*at most {limit}"):
        parsed()
    assert len(getattr(parsed(source="game"), field)) == limit


def test_a_value_in_an_heirloom_is_clamped_or_named():
    bad = content(heirlooms=[{"tag": 500, "left": -1}])
    with pytest.raises(InputError, match=r"heirlooms\[0\]\.left"):
        parse_state(json.dumps(bad).encode(), "state")
    assert parse_state(json.dumps(bad | {"source": "game"}).encode(), "state").held[0].left == 0


@pytest.mark.parametrize(
    ("mults", "game"), [((1.5, 1.5), 0.5), ((1.5, 1.0), 0.5), ((1.25, 1.25), 0.25), ((2, 2), 1), ((1.0,), None)]
)
def test_our_bonuses_are_held_to_the_live_values(mults, game):
    lodges = [("HuntingLodge", 4 * n, 11, {"multiplier": mult}) for n, mult in enumerate(mults)]
    advice = follow(state([*LODGE[1:], *lodges], ["HuntingLodge"], heirlooms=["BookFrontier"], votes={}, source="game"))
    assert [bonus.game for bonus in (advice.check.bonuses if advice.check else ())] == [game] * (game is not None)
    wrong = game not in (0.5, None)
    assert (
        advice.offers[0].fidelity == "approximate",
        any("we give +0.5 Mult" in text for text in advice.warnings),
    ) == (wrong, wrong)


def test_a_week_with_an_upgrade_and_a_gem_is_foreseen():
    hand = [{"tag": "BsStatModMult", "amount": 1}]
    start = state(LODGE, ["Well"], consumables=hand, heirlooms=["GemAmethyst"], source="game")
    (week,) = follow(start, after(after(start, "use", 703, (5, 5)), "place", "Well", (0, 0))).check.weeks
    assert (week.low, week.actual, week.high) == (190, 190, 190)


def test_a_shop_is_recorded_with_its_corrections_and_reviewed(tmp_path):
    rules, recorder = corrected(tmp_path, TOME), Recorder(tmp_path / "runs")
    pieces = [*LODGE, ("HuntingLodge", 10, 10, {"countdown": 1}), ("Trees", 11, 11)]
    stock = [{"tag": 541, "price": 5}, {"tag": 703, "price": 3, "amount": 1}]
    states = [state(pieces, phase="shop", shop=stock, gold=8, run="r")]
    for action in ("buy", 541), ("buy", 703), ("leave",), ("use", 703, (10, 10)):
        states.append(after(states[-1], *action))
    follow(*states, rules=rules, recorder=recorder)
    recorder.close()
    run = open_run([recorder.path_for(states[0])], RuleFinder())
    first = run.frames[0].load()
    assert (first.state, first.advice.shop[0].weekly_delta, first.catalog.item_corrections) == (
        states[0],
        90,
        rules.item_corrections,
    )
    moves = review_run(run, Strategy("greedy")).moves
    assert [(move.played, move.lost) for move in moves] == [
        ("Buy Frontier Tome", 0),
        ("Buy Masonry", 0),
        ("Leave", 0),
        ("Use Masonry", 135),
    ]


@pytest.mark.property
@pytest.mark.parametrize("group", ["potion", "vote", "counter", "heirloom"])
@pytest.mark.parametrize(
    "effect",
    [
        '"copy"',
        '"move"',
        '"grow", stat = "sought"',
        '"paint"',
        '"consume"',
        '"spawn"',
        '"yield", stat = "vote", item = "Odd"',
    ],
)
def test_an_odd_row_is_advised_on_without_harm(tmp_path, group, effect):
    rules = corrected(
        tmp_path,
        f'[Odd]\ntag = 9001\ngroup = "{group}"\ndoes = [{{ do = {effect}, in = "itself", on = ["used", "sold"] }}]',
    )
    one = {"tag": 9001, "price": 0}
    start = state(LODGE, phase="shop", shop=[one], heirlooms=[9001], consumables=[one])
    assert follow(start, rules=rules).week == 30
    if group in ("counter", "heirloom"):
        dealt = after(start, "buy" if group == "counter" else "sell", 9001, rules=Rulebook(rules))
        assert dealt.board.standing().keys() == start.board.standing().keys()


def test_a_row_without_effects_changes_only_what_it_says(tmp_path):
    rules = corrected(tmp_path, "[BookFrontier]\nprice = 8\n[BsStatModMult]\nsize = 2")
    advice = follow(state(LODGE, heirlooms=[541], consumables=[703]), rules=rules)
    assert (advice.heirlooms[0].weekly_delta, advice.heirlooms[0].price) == (15, 4)
    assert (advice.consumables[0].weekly_delta, advice.consumables[0].fidelity) == (60, "exact")
