import json
import os
import subprocess
import sys

import pytest
from support import LODGE, content, write_rules

from combotui.formats.base import shipped

COMMAND = [sys.executable, "-m", "combotui"]


def run(*arguments, stdin="", **environment):
    options = {"input": stdin.encode(), "capture_output": True, "env": os.environ | environment}
    done = subprocess.run([*COMMAND, *map(str, arguments)], **options, check=False)
    return done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode()


def written(path, document):
    path.write_text(json.dumps(document))
    return path


def test_json_with_maps_for_a_run_of_files(tmp_path):
    write_rules(tmp_path)
    first = written(tmp_path / "état [1].json", content(LODGE, ["Trees"]))
    second = written(tmp_path / "2.json", content([*LODGE, ("Trees", 6, 6)], ["Barn"], 7))
    code, out, _ = run("advise", first, second, "--json", "--maps", "--planner", "greedy")
    one, two = map(json.loads, out.splitlines())
    assert (code, one["week"], one["sampleRules"], two["reroll"]["drawMean"]) == (0, 30, False, 15)
    assert one["buildings"][0] == {"x": 5, "y": 5, "raw": 90, "scored": 90, "perWeek": 30}
    assert one["offers"][0]["weeklyMap"][5][3:7] == [15, None, None, 15]


@pytest.mark.main_job
def test_standard_input_is_answered_line_by_line_bad_lines_included(tmp_path):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [*COMMAND, "advise", "-", "--json", "--effort", "20", "--rules", write_rules(tmp_path)]
    with subprocess.Popen(command, text=True, **pipes) as process:
        answers = []
        for line in json.dumps(content(LODGE)), "{", json.dumps(content()):
            print(line, file=process.stdin, flush=True)
            answers.append(json.loads(process.stdout.readline()))
        _, errors = process.communicate()
    assert [answer.get("week") for answer in answers] == [30, None, 0]
    assert "weeklyMap" not in json.dumps(answers)
    assert (process.returncode, "line 2" in errors) == (1, True)


def test_a_state_spread_over_many_lines_of_standard_input_gets_one_hint():
    code, _, errors = run("advise", "-", stdin=json.dumps(content(), indent=1))
    assert (code, len(errors.splitlines()), "spans several lines" in errors) == (1, 4, True)


def test_a_table_keeps_names_as_text_on_a_narrow_code_page(tmp_path):
    written(
        tmp_path / "rules.json", {"pieces": [{"tag": 1, "name": "[/b]\x1b[2J숲", "reach": "SelfOnly", "selfScore": 5}]}
    )
    code, out, _ = run("advise", written(tmp_path / "s.json", content(offers=[1])), PYTHONIOENCODING="cp1252")
    assert (code, "Place [/b]?[2J?" in out, "\x1b" in out) == (0, True, False)


def test_our_own_symbols_survive_a_narrow_code_page():
    _, out, _ = run(
        "arena", "greedy", "random", "--games", 2, "--workers", 1, "--size", "12x10", PYTHONIOENCODING="ascii"
    )
    assert ("B better | A better" in out, "?" in out) == (True, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["advise", "missing.json"], "missing.json: No such file"),
        (["advise", "real.json", "--rules", "real.json"], "real.json: pieces"),
        (["review", "real.combo"], "not a recording"),
        (["replay", "missing"], "missing: No such file"),
        (["watch"], "COMBOLANDS_DIR"),
        (["advise", shipped("sample-run.combo")], "combotui replay"),
        (["install"], "was not found"),
        (["play"], "needs a terminal"),
        (["arena", "search:speed=9", "greedy"], "no such switch"),
        (["--model", "simple", "play"], "options go after the command"),
    ],
)
def test_errors(tmp_path, arguments, message):
    written(tmp_path / "real.json", content(source="Game"))
    written(tmp_path / "real.combo", content())
    code, out, errors = run(*arguments)
    assert (code, out, message in errors, "Traceback" in errors) == (1, "", True, False), errors


def test_version_and_review():
    assert run("--version")[1].startswith("combotui 0.")
    review = json.loads(run("review", shipped("sample-run.combo"), "--json", "--effort", 10)[1])
    assert (review["simulated"], review["milestones"][0]["name"]) == (True, "Isolated Dwelling")


def test_the_arena_plays_nine_milestones():
    code, out, _ = run("arena", "random", "random", "--rank", 0, "--nine", "--games", 2, "--workers", 1, "--json")
    report = json.loads(out)
    assert (code, report["mode"], report["a"]["illegalMoves"]) == (0, "nine-milestone runs", 0)
    assert {"place", "leave"} <= report["a"]["actions"].keys()
