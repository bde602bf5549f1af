import copy
import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import LODGE, catalog, content, state

from combotui.catalog.catalog import Catalog
from combotui.exporter.steam import mod_dump
from combotui.formats.base import MAX_BYTES, InputError, parse_json, shipped
from combotui.formats.config import config_folder, read_config
from combotui.formats.rules import Rules
from combotui.formats.state import parse_state
from combotui.formats.weights import read_weights
from combotui.live.rulefinder import RuleFinder
from combotui.planner.advisor import Advisor
from combotui.planner.strategy import Strategy

LIVE = {
    "multiplier": 1.5,
    "range": 2,
    "cooldown": 3,
    "categories": [13],
    "activationCount": 1,
    "stacks": 1,
    "stored": 5,
}
CLEAN = content(
    [*LODGE, ("Sawmill", 6, 6, LIVE), ("Woodcutter", 3, 3, {"countdown": 2, "preview": 1})],
    ["Barn", {"tag": "Wall", "copies": 2, "modifier": "BsNegMult"}],
    weeks=3, size=8, run="a", rerolls=1, removes=1, gold=3, enchant=1.2,
    blueprints=[{"tag": "Obelisk", "uses": 1}], pool=[{"tag": "Barn", "weight": 1}],
)  # fmt: skip
TEXT = json.dumps(CLEAN, indent=1)


def with_value(document, path, value):
    changed = place = copy.deepcopy(document)
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    return changed


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        json.dumps(CLEAN | {"weather": "rain", "placing": None, "phase": None}).encode(),
        TEXT.replace('"x": 5', '"x": 5.0').encode(),
        json.dumps(CLEAN | {"version": "1", "run": " a\u200b "}).encode(),
    ],
)
def test_files_as_people_save_them(data):
    assert parse_state(data, "s.json") == parse_state(TEXT.encode(), "s.json")


def test_a_tag_is_a_number_or_a_name_in_any_case():
    tags = [offer.tag for offer in state(offers=[109, "109", 109.0, " huntinglodge "]).offers]
    assert {catalog().key(tag) for tag in tags} == {109}


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["version"], 2, "version: written for a later"),
        (["board", "width"], 257, "board.width"),
        (["board", "terrain", 3], [1], r"terrain\[3\] has 1 tiles"),
        (["board", "buildings", 0, "x"], -1, r"buildings\[0\] at -1,5 is off"),
        (["board", "blocked"], [[8, 0]], r"blocked\[0\]"),
        (["board", "buildings", 0, "range"], 65, r"buildings\[0\].range"),
        (["board", "buildings", 0, "multiplier"], math.nan, "multiplier"),
        (["board", "buildings", 0, "multiplier"], "1,5", "multiplier"),
        (["board", "buildings", 0, "tag"], True, "tag"),
        (["milestone", "weeksLeft"], 201, "weeksLeft"),
        (["offers"], [{"tag": 1}] * 13, "offers"),
    ],
)
def test_a_refusal_names_the_file_and_the_field(path, value, message):
    with pytest.raises(InputError, match=f"^s.json: .*{message}"):
        parse_state(json.dumps(with_value(CLEAN, path, value)).encode(), "s.json")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b" ", "empty"),
        (TEXT[:99].encode(), "not valid JSON"),
        (b"[" * 200_000, "nested"),
        (b"\xff\x00\xfe", "not valid JSON"),
        (b"[]", "dictionary"),
        (b" " * (MAX_BYTES + 1), "8 MB"),
    ],
    ids=["empty", "half written", "nested", "binary", "a list", "too large"],
)
def test_files_that_are_not_states(data, message):
    with pytest.raises(InputError, match=message):
        parse_state(data, "s.json")


def test_a_tag_may_appear_once_in_the_rules():
    with pytest.raises(InputError, match="tag 1 appears 2 times"):
        parse_json(Rules, b'{"pieces": [{"tag": 1}, {"tag": 1}]}', "rules.json")


def paths(node, path=()):
    children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    for key, child in children:
        yield (*path, key)
        if key != "terrain":
            yield from paths(child, (*path, key))


ODD = st.sampled_from(
    [None, True, -1, 0, 1, 64, 200, -64, 10**9, -(10**9), 10**30, 1e-300, 0.5, 1e12, "", "Wall", "\x1b[2J", [], {}, [0]]
)
FEW = {"HuntingLodge", "Trees", "Sawmill", "Woodcutter", "Barn", "Wall", "Obelisk"}
RULES = json.loads(shipped("sample-rules.json").read_bytes())
RULES = {"tileTypes": RULES["tileTypes"], "pieces": [piece for piece in RULES["pieces"] if piece["name"] in FEW]}
SIZES = {"money": 1, "rerolls": 1, "enchant": 0.1, "rangeChange": 1, "cooldownChange": 1, "price": 4, "amount": 1}
ITEMS = [
    {"tag": 9001 + n, "name": name, "multParam": 0.5, "cooldown": 2, "activationChance": 0.5, **SIZES}
    for n, name in enumerate(["BookFrontier", "PiggyBank", "BsStatModMult"])
]
PAINTED = {"tag": "Barn", "x": 1, "y": 1, "paint": "BsWhitePaint", "paintWeeks": 2, "paintAmount": 1, "seeks": 13}
WHOLE_RUN = CLEAN | {
    "board": CLEAN["board"] | {"buildings": [*CLEAN["board"]["buildings"], PAINTED | {"firedThisWeek": 1}]},
    "milestone": CLEAN["milestone"] | {
        "last": False, "upcoming": [{"target": 900, "weeks": 4}], "extraWeeks": 1, "endless": None,
        "payout": {"gold": 5, "goldAWeek": 1, "rerolls": 1, "removes": 1, "dismisses": 1},
    },
    "heirlooms": ["BookFrontier", {"tag": "PiggyBank", "left": 2, "categories": [13], "sell": 2, "multiplier": 1}],
    "consumables": ["SpellTrigger", {"tag": "BsStatModMult", "amount": 0.5}],
    "votes": {"Farmer": 2}, "voteMult": {"Farmer": 0.1}, "heirloomValue": 4, "heirloomSlots": 2, "consumableSlots": 4,
    "dismisses": 1, "rareDraw": False, "placeAnywhere": False, "canFinish": True, "canSkip": True, "skipGold": 1,
}  # fmt: skip
STOCK = [{"tag": "Mace", "price": 2, "categories": [13]}, {"tag": "Barn", "price": 1, "blueprint": True}]
SHOP = WHOLE_RUN | {"phase": "shop", "offers": [], "shop": [*STOCK, {"tag": "BsStatModMult", "price": 1, "amount": 1}]}


def mutations_of(position, rules):
    both = {"state": position, "rules": rules}
    each = st.tuples(st.sampled_from([path for path in paths(both) if path[1:]]), ODD)
    return st.tuples(st.just(both), st.lists(each, min_size=1, max_size=2))


@pytest.mark.property
@settings(max_examples=600)
@given(
    mutations_of(CLEAN, RULES)
    | mutations_of(WHOLE_RUN, RULES | {"items": ITEMS})
    | mutations_of(SHOP, RULES | {"items": ITEMS}),
    st.booleans(),
)
def test_mutated_files_give_advice_or_a_clear_error(case, simple):
    both, mutations = case
    for path, value in sorted(mutations, key=lambda mutation: -len(mutation[0])):
        both = with_value(both, path, value)
    try:
        rules = parse_json(Rules, json.dumps(both["rules"]).encode(), "rules.json")
        position = parse_state(json.dumps(both["state"]).encode(), "state.json")
        advice = Advisor(Catalog(rules, "simple" if simple else "full"), Strategy(effort=20)).advise(position).advice
    except InputError as error:
        assert str(error).startswith(("rules.json: ", "state.json: "))
    else:
        assert math.isfinite(json.loads(advice.to_json())["week"])
        assert "\\u001b" not in advice.to_json()


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def test_where_rules_come_from(tmp_path):
    def first_tag(**options):
        return RuleFinder(game=tmp_path / "game", **options).catalog(tmp_path).entries[0].tag

    assert RuleFinder().catalog(tmp_path).is_shipped
    write(mod_dump(tmp_path / "game"), '{"pieces": [{"tag": 7}]}')
    assert first_tag() == 7
    write(tmp_path / "rules.json", '{"pieces": [{"tag": 8}]}')
    assert first_tag() == 8
    assert first_tag(named=write(tmp_path / "mine.json", '{"pieces": [{"tag": 9}]}')) == 9


def test_a_player_corrects_a_row(tmp_path):
    write(tmp_path / "buildings.toml", '\ufeff[smelter]\nfires = ["built"]\ndoes = [{ do = "score", amount = 7 }]\n')
    option = (
        Advisor(RuleFinder().catalog(tmp_path), Strategy("greedy")).advise(state(offers=["Smelter"])).advice.offers[0]
    )
    assert (option.weekly_delta, option.value) == (0, 7)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[Barn]\nfirez = []", "Barn.firez"),
        ("[Barn", "not valid TOML"),
        ('[Barn]\ndoes = [{ do = "wake", of = ["Cows"] }]', "'Cows'"),
        ("[Barnn]", "'barnn'"),
    ],
)
def test_a_wrong_correction(tmp_path, text, message):
    write(config_folder() / "buildings.toml", text)
    with pytest.raises(InputError, match=message):
        RuleFinder().catalog(tmp_path)


def test_config():
    write(config_folder() / "config.toml", "reroll_below = 0.5\n[keys]\nundo = 'z'\n")
    assert (read_config().reroll_below, read_config().keys) == (0.5, {"undo": "z"})
    write(config_folder() / "config.toml", "thema = 'nord'")
    with pytest.raises(InputError, match=r"config\.toml: thema"):
        read_config()


def test_a_folder_in_double_quotes():
    write(config_folder() / "config.toml", r'game = "D:\new\test"')
    with pytest.raises(InputError, match="single quotes"):
        read_config()


def test_a_shown_name_as_a_tag_is_told_its_internal_one():
    assert catalog()["guard tower"].caveat.endswith("its internal name is GuardTower")


def test_the_mods_weights(tmp_path):
    weights = read_weights(write(tmp_path / "w.json", '{"_comment": "x", "potentialFlat": 0.2, "rerollBelow": 0.9}'))
    assert (weights.potential_flat, weights.potential_urgent, weights.reroll_below) == (0.2, -0.45, 0.9)
    with pytest.raises(InputError, match="has none of"):
        read_weights(write(tmp_path / "w.json", "{}"))
