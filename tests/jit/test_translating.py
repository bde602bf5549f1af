"""A kernel means compiled what it means in Python."""

import itertools
import math

import numpy as np
import pytest
from toy_kernels import toy

from combotui.jit.calling import KernelError

EXPRESSIONS = [
    "a // (b or 1)", "a % (b or 1)", "a / (b or 2)", "a and b", "a or x", "not a", "~a & 6 | b << 2", "a >> 1 ^ -b",
    "min(a, b, x)", "max(min(a, x), max(b, 1))", "abs(a) + abs(x)", "int(x)", "bool(x) + bool(a)", "a ** 2",
    "-7 < a <= b", "a in (3, b)", "(a, b) == (3, -2)", "a if x > 0 else x", "np.rint(x)", "np.floor(x)",
    "math.sqrt(abs(x))", "math.log(abs(x) * 10.0 ** -3 + 2.0 ** -40)",
    "math.copysign(a, x)", "math.isnan(math.nan) + (x < math.inf)",
]  # fmt: skip
STATEMENTS = """
POINT = np.dtype([("small", np.int8), ("real", np.float32), ("on", np.bool_), ("row", np.int16, 3)], align=True)
Point = Annotated[object, POINT]

class Pack(NamedTuple):
    grid: Annotated[object, Array(np.dtype(np.int64), 2)]
    point: Point
    seed: int

@kernel
def halves(a: int) -> tuple[int, float]:
    return a // 2, a / 2

@entry
def loops(a: int, b: int, x: float) -> float:
    total = 0
    for turn in range(b, a, 2):
        a -= 1
        if turn == 2:
            continue
        total += x
    for one, other in ((1, 0), (-1, 5)):
        a, b = b + one, a * other
    for turn in range(a, b, -3):
        total += turn
    for same in (b, b):
        b, total = b - 1, total + same
    while (b := b + 1) < 9:
        if b == 7:
            break
    short = long = b
    short, double = halves(short)
    return total + 10 * a + 100 * short + double + long

@entry
def store(pack: Pack) -> int:
    point, row = pack.point, pack.grid[1]
    point.small += pack.seed
    point.real, point.on, point.row[2] = 0.5, 4, len(row)
    row[0] = pack.grid[0, pack.grid.shape[1] - 1]
    if pack.seed < 0:
        raise ValueError("a seed below 0")
    return point.small * 100
"""


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernels")
    entries = (
        f"@entry\ndef f{n}(a: int, b: int, x: float) -> float:\n    return {e}\n" for n, e in enumerate(EXPRESSIONS)
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COMBOTUI_CACHE", str(folder))
        module = toy(folder, kernels=STATEMENTS + "".join(entries))
        module.f0(0, 0, 0.0)
    return module


def test_numbers_and_loops(kernels):
    for name in "loops", *(f"f{n}" for n in range(len(EXPRESSIONS))):
        entry = getattr(kernels, name)
        for given in itertools.product((-7, 0, 3, 8), (-2, 0, 3), (-2.5, 0.0, 0.7, 1.5, 1e9)):
            assert math.isclose(entry(*given), entry.__wrapped__(*given), rel_tol=1e-14), (name, given)


def pack(kernels, seed=7):
    return kernels.Pack(np.arange(6).reshape(2, 3), np.zeros(1, kernels.POINT)[0], seed)


def test_records_and_arrays_are_changed_in_place(kernels):
    given = pack(kernels)
    assert kernels.store(given) == 700
    assert (given.point.item()[:3], given.point["row"].tolist()) == ((7, 0.5, True), [0, 0, 3])
    assert given.grid.tolist() == [[0, 1, 2], [2, 4, 5]]


def test_a_raise_reaches_python_once(kernels):
    with pytest.raises(KernelError, match="ValueError: a seed below 0"):
        kernels.store(pack(kernels, -1))
    assert kernels.store(pack(kernels)) == 700


@pytest.mark.parametrize("grid", [np.zeros((2, 3)), np.zeros(6, np.int64), np.zeros((3, 2), np.int64).T])
def test_an_array_of_another_type_is_refused(kernels, grid):
    with pytest.raises(TypeError, match="2 contiguous dimensions of int64"):
        kernels.store(pack(kernels)._replace(grid=grid))


@pytest.mark.parametrize(
    "line", ["a = [a]", "print(a)", "a = a ** 3", "del a", "a = 0.5 // a", "f(0.5)", "a = 1 < a < 3 < a"]
)
def test_what_cannot_be_compiled_is_named_with_its_line(tmp_path, line):
    with pytest.raises(SyntaxError, match="a kernel cannot have") as refused:
        toy(tmp_path, kernels=f"@entry\ndef f(a: int) -> None:\n    {line}\n").f(1)
    assert refused.value.text == line
