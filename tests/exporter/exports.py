"""What the tests of a run share: the exported files, and a milestone to start from."""

import shutil

import pytest

from combotui.exporter import steam
from combotui.formats.state import read_state
from combotui.live import doctor

needs_mono = pytest.mark.skipif(not (shutil.which("mono") and shutil.which("mcs")), reason="needs Mono (mono-mcs)")


def opening(number, target, sea=2):
    """Another sea is another island, and so another run."""
    return f"start 12 10 {sea};put HuntingLodge 5 5;offer Barn;milestone {number} {target}"


def begin(number, target):
    return f"milestone {number} {target};score 0;weeks 8;offer Barn"


def state(game):
    return read_state(steam.exports_folder(game) / "state.json")


def missed(game):
    """What the doctor says of the guesses."""
    return " ".join(finding.text for finding in doctor.examine(steam.find_game(game)) if finding.link == "guess")
