"""The two forms that a surrogate may take.

Each is fitted to SAMPLES mixtures of PARENTS rows each, and is given walks: their starts, and their
orders. `paths` is (steps + 1, walks, rows): the output at the start, and after each step.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.linalg import LinearOperator, lsqr

from saywhy.tables.frames import Floats, Indices


class Quadratic:
    SAMPLES, PARENTS = 16_000, 16  # the columns of mixtures of two would be hard to tell apart
    RIDGE, ITERATIONS = 2.0, 14

    def __init__(
        self, samples: Floats, outputs: Floats, weights: Floats, starts: Floats, orders: Indices
    ) -> None:
        form = self._fitted(samples, outputs, weights)
        self._square, self._linear = form[:-1, :-1].copy(), 2 * form[-1, :-1]
        self._constant, self._orders, each = form[-1, -1], orders.T.copy(), np.arange(len(starts))
        self._moved, self._first = starts[each, self._orders], self(starts)
        # A step changes the output by its move times a slope that is linear in the explained row.
        steps, self._slopes = orders.argsort().astype(np.float32), []
        at_start = self._linear + 2 * starts @ self._square
        for step, order in enumerate(self._orders):
            slopes = self._square[order] * (np.sign(step - steps) + 1)  # (walks, columns)
            offsets = at_start[each, order] - np.einsum("wc,wc->w", slopes, starts)
            self._slopes.append(np.column_stack([slopes, offsets]))

    def __call__(self, numbers: Floats) -> Floats:
        slopes = numbers @ self._square + self._linear
        return np.asarray(np.einsum("...c,...c->...", slopes, numbers) + self._constant)

    def paths(self, numbers: Floats) -> NDArray[Any]:
        paths = np.empty((len(self._orders) + 1, len(self._first), len(numbers)), np.float32)
        paths[0], columns = self._first[:, None], _with_ones(numbers).T.copy()
        for step, order in enumerate(self._orders):
            change = self._slopes[step] @ columns
            change *= columns.take(order, axis=0) - self._moved[step, :, None]
            np.add(paths[step], change, out=paths[step + 1])
        return paths

    def _fitted(self, samples: Floats, outputs: Floats, weights: Floats) -> Floats:
        """The symmetric form of the columns and a one, without making every product of two."""
        terms = _with_ones(samples) * np.sqrt(weights, dtype=np.float32)[:, None]
        size = terms.shape[1]

        def square(form: Floats) -> NDArray[Any]:
            return form.astype(np.float32).reshape(size, size)

        products = LinearOperator(
            (len(terms), size**2),
            matvec=lambda form: np.einsum("ij,ij->i", terms @ square(form), terms).astype(float),
            rmatvec=lambda errors: ((terms.T * errors.astype(np.float32)) @ terms).astype(float),
            dtype=float,
        )
        form = lsqr(products, weights * outputs, self.RIDGE, 0, 0, iter_lim=self.ITERATIONS)[0]
        return square(form)


def _with_ones(numbers: Floats) -> Floats:
    return np.column_stack([numbers, np.ones(len(numbers), dtype=np.float32)])


class Bumps:
    """Gaussians around some of the samples. Each is a product of one term for each column."""

    SAMPLES, PARENTS = 6_000, 2
    CENTRES, RIDGE = 512, 1e-6

    def __init__(
        self, samples: Floats, outputs: Floats, weights: Floats, starts: Floats, orders: Indices
    ) -> None:
        width = samples.shape[1]
        self._centres = samples[: self.CENTRES].T.astype(float)
        terms = self._bumps(samples, np.ones(width, dtype=bool)) * weights[:, None]
        gram = terms.T @ terms + self.RIDGE * np.eye(self.CENTRES)
        self._heights = np.linalg.solve(gram, (weights * outputs) @ terms)
        # States with the same columns from the row share the row's terms.
        are_own = (orders.argsort() < np.arange(width + 1)[:, None, None]).reshape(-1, width)
        self._shape, self._states = (width + 1, len(starts), -1), []
        kinds, kind_of = np.unique(are_own, axis=0, return_inverse=True)
        for kind, own in enumerate(kinds):
            at = np.flatnonzero(kind_of == kind)
            self._states.append(
                (own, at, self._heights * self._bumps(starts[at % len(starts)], ~own))
            )

    def __call__(self, numbers: Floats) -> Floats:
        return self._bumps(numbers, np.ones(numbers.shape[-1], dtype=bool)) @ self._heights

    def paths(self, numbers: Floats) -> Floats:
        paths = np.empty((self._shape[0] * self._shape[1], len(numbers)))
        # Each half of the columns has few subsets, and a product is cheaper than an exponential.
        bumps = cache(lambda columns: self._bumps(numbers, np.array(columns)).T)
        is_early = np.arange(numbers.shape[1]) < numbers.shape[1] // 2
        for own, at, of_starts in self._states:
            paths[at] = of_starts @ (bumps(tuple(own & is_early)) * bumps(tuple(own & ~is_early)))
        return paths.reshape(self._shape)

    def _bumps(self, numbers: Floats, columns: Indices) -> Floats:
        """(..., centres): the product of these columns' terms."""
        own, centres = numbers[..., columns].astype(float), self._centres[columns]
        logs = own @ centres
        logs -= (centres**2).sum(axis=0) / 2
        logs -= (own**2).sum(axis=-1, keepdims=True) / 2
        logs /= len(columns)
        return np.asarray(np.exp(logs, out=logs))
