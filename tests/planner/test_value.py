import numpy as np
import pytest
from numpy.lib.recfunctions import unstructured_to_structured
from support import state

from combotui.engine.rollout import job
from combotui.formats.value import Value, shipped_value
from combotui.lab.value_fit import Lessons, fit_value
from combotui.planner.value import Setting, appraise, setting_of, stages

SETTING = Setting(np.array([4000.0, 9000]), np.array([8.0, 8]), True, 2, False, True, 8, 200, 60, 20, 12)
POSITION = np.array([250.0, 2000, 0, 2, 1, 1, 3, 0, 1])


def as_records(rows):
    return unstructured_to_structured(rows, job.POSITION)


def worth(position=POSITION, setting=SETTING):
    return appraise(shipped_value(), setting, as_records(position[None]))


@pytest.mark.parametrize("feature", range(len(POSITION)))
@pytest.mark.parametrize("harder", [1e-3, 1, 1e3])
def test_more_of_anything_is_better_even_in_a_run_that_is_won_or_lost(feature, harder):
    setting = SETTING._replace(targets=SETTING.targets * harder)
    assert worth(POSITION + np.eye(len(POSITION))[feature], setting)[1] > worth(POSITION, setting)[1]


def test_it_is_the_same_on_any_scale_of_points():
    position = POSITION * np.where(np.isin(job.POSITION.names, ["weekly", "pay", "paid"]), 1e6, 1)
    points = {name: getattr(SETTING, name) * 1e6 for name in ("targets", "income", "card", "one_off", "reroll_gain")}
    assert np.allclose(worth(position, SETTING._replace(**points)), worth())


def test_unknown_targets_are_assumed_to_grow_and_a_plain_state_has_no_shop():
    setting = setting_of(state(target=100))
    assert (setting.targets.tolist(), setting.known, setting.has_shop) == (
        pytest.approx([160, 256, 409.6]),
        False,
        False,
    )
    assert setting_of(state(source="game")).has_shop


def test_a_fit_finds_the_weights_that_made_its_outcomes():
    random, truth, count = np.random.default_rng(0), Value(card=2.0, spread=0.15), 1500
    positions = as_records(POSITION * random.lognormal(0, 0.6, (count, 1)))
    setting = SETTING._replace(targets=SETTING.targets[:, None] * random.lognormal(0.5, 0.4, (2, count)))
    later = list(stages(truth, setting, positions))
    cleared = np.array([random.random(count) < stage.chance for stage in later], float)
    fitted = fit_value([Lessons(setting, positions, cleared, np.array([stage.income for stage in later]))])

    def error(value):
        return np.mean(
            [abs(a.chance - b.chance) for a, b in zip(stages(value, setting, positions), later, strict=True)]
        )

    assert error(fitted) < 0.03 < 0.1 < error(Value())
