import numpy as np
import pandas as pd
import pytest

from phmlib import validation
from phmlib.distributions import require_distribution, weibull

SCALAR_CHECKS = [
    validation.as_number,
    validation.as_positive,
    validation.as_count,
    validation.require_level,
    validation.require_sd,
]


@pytest.mark.parametrize("check", SCALAR_CHECKS)
@pytest.mark.parametrize("value", [[0.5], np.array([0.5, 0.9]), pd.Series([0.5]), "0.5", None, 1j, np.nan])
def test_a_scalar_check_refuses_anything_but_one_number_and_names_the_argument(check, value):
    with pytest.raises(ValueError, match=r"^width (must be one number|is nan)"):
        check(value, "width")


@pytest.mark.parametrize("value", [3, 3.0, np.int8(3), np.float32(3), np.array(3.0)])
def test_a_number_may_come_in_any_numeric_type(value):
    assert validation.as_positive(value, "n") == validation.as_count(value, "n") == 3


def test_a_seed_is_not_a_generator():
    with pytest.raises(ValueError, match="default_rng"):
        validation.require_rng(42)


def test_a_distribution_with_array_parameters_is_refused():
    with pytest.raises(ValueError, match="one at a time"):
        require_distribution(weibull([1, 2], 100), "life")
