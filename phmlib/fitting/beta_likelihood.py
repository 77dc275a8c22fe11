"""Maximum likelihood for the beta on (0, 1).

The data enter only through the means of ln u and of ln(1 - u). The peak is where these equal their expected
values, psi(q) - psi(q + r) and psi(r) - psi(q + r). Here psi is the digamma function, (ln Gamma)'.
"""

from typing import Any

import numpy as np
from scipy import special

from phmlib.fitting.newton import MOST_STEPS, NOT_CONVERGED

_LARGEST_SUM = 1e10  # of q and r. Beyond it a step may look small only because rounding has swamped it.


def beta_information(q: Any, r: Any) -> tuple[Any, Any, Any]:
    """Minus the second derivatives of one unit's log-likelihood: by q twice, by q and r, and by r twice."""
    # zeta(2, x) is psi'(x). SciPy's polygamma computes it in the same way, but takes several times as long.
    of_both = special.zeta(2.0, q + r)
    return special.zeta(2.0, q) - of_both, -of_both, special.zeta(2.0, r) - of_both


def _advance(value: Any, step: Any) -> Any:
    """Take a step up as it is. Take a step down in 1 / value, so that it cannot pass zero."""
    down = step * (step < 0)
    return (value + (step - down)) / (1 - down / value)


def beta_mle(log_u: Any, log_rest: Any) -> tuple[Any, Any]:
    """The most likely q and r, by Newton's method, from each sample's means of ln u and ln(1 - u)."""
    # The start solves the two equations with psi(x) taken as ln(x - 1/2), which is close for x above 1.
    g, h = np.exp(log_u), np.exp(log_rest)
    q, r = (1 + g / (1 - g - h)) / 2, (1 + h / (1 - g - h)) / 2
    for _ in range(MOST_STEPS):
        of_both = special.digamma(q + r)
        by_q, by_r = log_u - special.digamma(q) + of_both, log_rest - special.digamma(r) + of_both
        qq, qr, rr = beta_information(q, r)
        determinant = qq * rr - qr * qr
        step_q, step_r = (rr * by_q - qr * by_r) / determinant, (qq * by_r - qr * by_q) / determinant
        # Each step squares the relative error, so taking this last one leaves about 1e-12.
        # But psi(q + r) - psi(r) is rounded by more as q + r grows, and then less can be asked.
        if (abs(step_q / q) + abs(step_r / r) < 1e-6 + 1e-13 * (q + r)).all():
            if (q + r > _LARGEST_SUM).any():
                break
            return q + step_q, r + step_r
        q, r = _advance(q, step_q), _advance(r, step_r)
    raise ValueError(NOT_CONVERGED)
