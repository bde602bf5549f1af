import getpass
import json
import zipfile
from pathlib import Path

import pytest
from machines import bare_game, export, with_bepinex, write

from combotui.exporter import steam
from combotui.live import bugreport, doctor


def reported(tmp_path, monkeypatch, user, file, text):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "Zoë Smith")
    monkeypatch.setattr(getpass, "getuser", lambda: user)
    game = with_bepinex(bare_game(Path.home() / "games/Combolands"))
    export(game)
    write(game / file, text)
    bugreport.write(tmp_path / "report.zip", game, doctor.examine(steam.find_game(game)))
    with zipfile.ZipFile(tmp_path / "report.zip") as bundle:
        texts = {name: bundle.read(name).decode() for name in bundle.namelist()}
    return {name: json.loads(text) if name.endswith(".json") else text for name, text in texts.items()}


@pytest.mark.parametrize("file", ["BepInEx/LogOutput.log", "UserData/combotui/diagnostics.json"])
def test_it_has_the_self_check_and_no_names(tmp_path, monkeypatch, file):
    text = (
        rf"denied to\tzsmith, ZOË SMITH and Zed: {tmp_path}/Zoë Smith/x, C:\Users\Zed\AppData, Z:\run\media\deck\card"
    )
    text = text.replace(r"\tz", "\tz")
    text = json.dumps({"problems": {"Write": text}}) if file.endswith(".json") else text
    report = reported(tmp_path, monkeypatch, "zsmith", file, text)
    assert report["advice.json"]["check"]["mismatches"][0]["ours"] == 90
    assert "denied to" in str(report[Path(file).name])
    assert [name for name in ("zoë", "zsmith", "zed:", "deck", str(tmp_path)) if name in str(report).lower()] == []


def test_a_user_who_shares_a_name_with_a_building(tmp_path, monkeypatch):
    noted = json.dumps({"problems": {"well": r"Well: denied to well in C:\Users\O'Brien\x"}, "kinds": ["Well"]})
    report = reported(tmp_path, monkeypatch, "well", "UserData/combotui/diagnostics.json", noted)
    assert report["diagnostics.json"] == {
        "problems": {"<user>": r"Well: denied to <user> in C:\Users\<user>\x"},
        "kinds": ["Well"],
    }
    assert "Well" in [piece["name"] for piece in report["rules.json"]["pieces"]]
