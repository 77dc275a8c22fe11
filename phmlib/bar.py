"""Natural frequencies of a freely hanging rectangular bar, by two models (lesson 10a).

Young's modulus E is in psi, as in the calibration study that the lesson follows. All else is in SI units.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from numpy.polynomial import legendre
from scipy import linalg

from phmlib.validation import Floats, as_list_of, as_number, as_positive

Values = Floats | float

PASCALS_PER_PSI = 6894.757293168
_BENDING_ROOTS = {1: 4.730040744862704, 2: 7.853204624095838}  # of cos B cosh B = 1
_DEGREE = 8  # of the polynomials for the solid's motion; 16 lowers the lesson's two modes by under 0.03%
_MOST_SLENDER = 300  # length over thickness. Rounding swamps the bending mode of a far thinner solid

# A mode is named by its shape, because its place in the sorted list can change with Poisson's ratio.
# The shape is whether the motion along the bar is even (0) or odd (1) in length, width and thickness.
_SYMMETRY = {"bending": (1, 0, 1), "second bending": (0, 0, 1), "sideways": (1, 1, 0), "torsion": (0, 1, 1)}


@dataclass(frozen=True)
class Bar:
    """A slender bar of one isotropic material, in metres and kg/m³. The defaults are the lesson's bar.

    >>> [round(float(f), 1) for f in Bar().formulas(E=110_410, nu=0.173)]
    [154.4, 634.3]
    """

    length: float = 0.300
    width: float = 0.040
    thickness: float = 0.012
    density: float = 600.0

    def __post_init__(self) -> None:
        for name in ("length", "width", "thickness", "density"):
            as_positive(getattr(self, name), name)
        if not self.thickness <= self.width < self.length:
            raise ValueError("A bar needs thickness <= width < length. Check their order and their units.")

    @cached_property
    def torsion_ratio(self) -> float:
        """J / I_p: the section's torsion constant over its polar second moment of area."""
        b, h, n = self.width, self.thickness, np.arange(1, 200, 2)
        series = np.sum(np.tanh(n * np.pi * b / (2 * h)) / n**5.0)
        torsion_constant = b * h**3 / 3 * (1 - 192 * h / (np.pi**5 * b) * series)
        return float(torsion_constant / (b * h * (b**2 + h**2) / 12))

    def wave_speed(self, E: Values) -> Values:
        """c = sqrt(E / density), in m/s."""
        speed: Values = np.sqrt(np.asarray(E, dtype=float) * (PASCALS_PER_PSI / self.density))
        return speed

    def bending(self, E: Values, mode: int = 1) -> Values:
        """The first or second bending frequency of a thin beam, in Hz."""
        if as_number(mode, "mode") not in _BENDING_ROOTS:
            raise ValueError(f"mode must be 1 or 2, not {mode!r}.")
        factor = _BENDING_ROOTS[mode] ** 2 * self.thickness / (2 * np.pi * self.length**2 * 12**0.5)
        return self.wave_speed(E) * float(factor)

    def torsion(self, E: Values, nu: Values) -> Values:
        """The first torsion frequency, in Hz, with the sections free to warp."""
        nu = np.asarray(nu, dtype=float)
        return self.wave_speed(E) / (2 * self.length) * np.sqrt(self.torsion_ratio / 2 / (1 + nu))

    def formulas(self, E: Values, nu: Values) -> tuple[Values, Values]:
        """The first bending and torsion frequencies by the handbook formulas. E and nu may be arrays.

        They are not checked, since a sampler must be free to try impossible values: a negative E gives nan.
        """
        return self.bending(E), self.torsion(E, nu)

    def solid(self, E: float, nu: float, modes: tuple[str, ...] = ("bending", "torsion")) -> Floats:
        """The frequencies of `modes` by three-dimensional elasticity, for one E and one nu.

        The modes are "bending", "second bending", "sideways" (bending across the width) and "torsion".
        """
        if np.ndim(E) or np.ndim(nu):
            raise ValueError("solid takes one E and one nu. For arrays, use calibration.fit_surrogate first.")
        if not (as_number(E, "E") > 0 and -1 < as_number(nu, "nu") < 0.5):
            raise ValueError(f"A solid needs E above 0 and nu between -1 and 0.5, not E = {E}, nu = {nu}.")
        if self.length > _MOST_SLENDER * self.thickness:
            raise ValueError(
                f"solid loses its accuracy in a bar over {_MOST_SLENDER} times as long as it is thick. "
                "Check the units, or use formulas, which suit a slender bar."
            )
        if isinstance(modes, str):
            raise ValueError(f"modes must be a tuple of names. For one mode, pass ({modes!r},).")
        modes = tuple(as_list_of(modes, str, "modes", "a name"))
        if unknown := set(modes) - set(_SYMMETRY):
            raise ValueError(f"There is no mode called {unknown.pop()!r}. Choose from {list(_SYMMETRY)}.")
        roots = np.sqrt([self._lowest_eigenvalue(nu, _SYMMETRY[mode]) for mode in modes])
        return np.asarray(self.wave_speed(E) * roots / (2 * np.pi))

    def _lowest_eigenvalue(self, nu: float, symmetry: tuple[int, int, int]) -> float:
        """(angular frequency / c)² by the Rayleigh-Ritz method, among motions of one symmetry.

        Each displacement is a sum of products of Legendre polynomials. These are orthonormal, so the mass
        matrix is the identity and the frequencies come from the stiffness matrix alone.
        """
        unit = np.eye(3, dtype=int)
        degrees = np.array([d for d in product(range(_DEGREE + 1), repeat=3) if sum(d) <= _DEGREE])
        terms = [degrees[((degrees + symmetry + unit[0] + unit[i]) % 2 == 0).all(axis=1)] for i in range(3)]
        slopes = [_legendre_slopes() * 2 / side for side in (self.length, self.width, self.thickness)]

        def integral(i: int, p: int, j: int, q: int) -> Floats:
            """Of (du_i / dx_p)(du_j / dx_q) over the bar, for every pair of terms."""
            result = np.ones((len(terms[i]), len(terms[j])))
            for axis, slope in enumerate(slopes):
                first, second = (slope if axis == along else np.eye(_DEGREE + 1) for along in (p, q))
                result *= (first.T @ second)[np.ix_(terms[i][:, axis], terms[j][:, axis])]
            return result

        lame, shear = nu / ((1 + nu) * (1 - 2 * nu)), 1 / (2 * (1 + nu))  # both per unit of E
        blocks = [
            [lame * integral(i, i, j, j) + shear * integral(i, j, j, i) for j in range(3)] for i in range(3)
        ]
        for i, p in product(range(3), repeat=2):
            blocks[i][i] += shear * integral(i, p, i, p)
        # Each symmetry but torsion's also allows one rigid motion, whose eigenvalue is 0.
        place = 0 if symmetry == _SYMMETRY["torsion"] else 1
        return float(linalg.eigvalsh(np.block(blocks), subset_by_index=(place, place))[0])


def _legendre_slopes() -> Floats:
    """Column n holds the derivative of the nth orthonormal Legendre polynomial, in terms of the others."""
    norms = np.sqrt(np.arange(_DEGREE + 1) + 0.5)
    derivatives = np.vstack([legendre.legder(np.diag(norms)), np.zeros(_DEGREE + 1)])
    return np.asarray(derivatives / norms[:, None])
