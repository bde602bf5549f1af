import pytest
from standin_game import build, game_folder


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    return build(tmp_path_factory.mktemp("standin"))


@pytest.fixture
def game(tmp_path):
    return game_folder(tmp_path / "Spiele für dich" / "Combolands")
