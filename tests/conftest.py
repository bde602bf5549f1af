import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from combotui.exporter import profiles
from combotui.tui.controls import advising

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """No test sees the developer's config, recordings, game or mod profiles."""
    monkeypatch.setenv("COMBOTUI_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COMBOLANDS_DIR", str(tmp_path / "no-game"))
    monkeypatch.setattr(profiles, "_app_folders", lambda: [tmp_path / "apps"])
    monkeypatch.setattr(advising, "REACTION_SECONDS", 0)  # a test reads faster than a player
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "state.json"


def pytest_xdist_auto_num_workers():
    """The screen's tests spend half their time waiting for the next frame."""
    return (os.cpu_count() or 1) * 3 // 2


def pytest_collection_finish():
    """Otherwise every full collection walks all of Textual and the tests."""
    gc.freeze()
