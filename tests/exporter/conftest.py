import pytest
from standin_game import build, game_folder


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    return build(tmp_path_factory.mktemp("standin"))


@pytest.fixture(scope="session")
def lucky_host(tmp_path_factory):
    """A game in which every guessed name is right."""
    return build(tmp_path_factory.mktemp("lucky"), "-define:GUESSED")


@pytest.fixture
def game(tmp_path):
    return game_folder(tmp_path / "Spiele für dich" / "Combolands")
