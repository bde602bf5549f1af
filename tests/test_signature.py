import pytest
from signature import FOLDER, SIGNATURES


@pytest.mark.parametrize("name", SIGNATURES)
def test_the_results_have_not_drifted(name):
    assert list(SIGNATURES[name]()) == (FOLDER / f"{name}.txt").read_text("utf-8").splitlines()
