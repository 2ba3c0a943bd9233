"""A quadratic stand-in for a model with one output, which is far cheaper to walk than the model."""

import numpy as np
import pandas as pd
from scipy import special
from scipy.sparse.linalg import LinearOperator, lsqr

from saywhy.tables.attribution.walks import Routes
from saywhy.tables.background.sample import Background
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.mixtures import taken
from saywhy.tables.models.model import Model

SAMPLES = 12_000
_RIDGE, _ITERATIONS = 2.0, 50


class Surrogate:
    """Each column is one number, and the model's log-odds or value a quadratic of those."""

    def __init__(self, model: Model, background: Background, routes: Routes, seed: int) -> None:
        self._background, self._is_chance = background, model.output == "probability"
        sources = _mixtures(background, seed)
        scores = model.scores(taken(background.table, sources))[:, -1]
        outputs, weights = scores, np.ones(SAMPLES)
        if self._is_chance:
            outputs = special.logit(scores.clip(1e-9, 1 - 1e-9))
            weights = np.sqrt(scores * (1 - scores) + 0.02)  # errors matter most near one half
        mean = np.average(outputs, weights=weights**2)
        bins = np.take_along_axis(background.bins(background.table), sources, axis=0)
        # A category stands for the mean output of the samples that have it.
        self._effects = [pd.Series(outputs - mean).groupby(column).mean() for column in bins.T]
        raw = self._raw(background.table)
        self._low, self._high = raw.min(axis=0), raw.max(axis=0)
        self._centre, self._spread = raw.mean(axis=0), np.maximum(raw.std(axis=0), 1e-12)
        samples = np.take_along_axis(self.numbers(background.table), sources, axis=0)
        form = _fitted(samples, outputs - mean, weights)
        square, linear, constant = form[:-1, :-1], 2 * form[-1, :-1], form[-1, -1] + mean

        # A step changes the output by its move times a slope that is linear in the explained row.
        donors = self.numbers(background.reference)[routes.starts]  # (walks, columns)
        self._orders = orders = routes.orders.T  # (steps, walks)
        step = np.arange(len(orders))[:, None, None]
        self._slopes = square[orders]  # (steps, walks, columns)
        self._slopes *= np.sign(step - routes.steps).astype(np.int8) + 1
        at_start = (linear + 2 * donors @ square)[np.arange(len(donors)), orders]
        self._offsets = at_start - np.einsum("swc,wc->sw", self._slopes, donors)
        self._donors = donors[np.arange(len(donors)), orders]
        self._starts = constant + donors @ linear + (donors @ square * donors).sum(axis=1)

    def numbers(self, rows: pd.DataFrame) -> Floats:
        return np.asarray(
            (self._raw(rows).clip(self._low, self._high) - self._centre) / self._spread
        )

    def paths(self, numbers: Floats) -> Floats:
        """(steps + 1, walks, rows): the output at the start of each walk, and after each step."""
        paths = np.empty((len(self._orders) + 1, len(self._starts), len(numbers)))
        paths[0], columns = self._starts[:, None], np.ascontiguousarray(numbers.T)
        for step, order in enumerate(self._orders):
            change = self._slopes[step] @ columns + self._offsets[step, :, None]
            change *= columns[order] - self._donors[step, :, None]
            np.add(paths[step], change, out=paths[step + 1])
        if self._is_chance:  # the logistic function less a half; numpy's tanh is the quickest way
            paths /= 2
            np.tanh(paths, out=paths)
            paths /= 2
        return paths

    def _raw(self, rows: pd.DataFrame) -> Floats:
        columns = zip(self._background.profiles, rows.items(), self._effects, strict=True)
        return np.column_stack(
            [
                profile.amounts(cells).clip(-1e100, 1e100)
                if len(profile.positions)
                else effects.reindex(profile.bins(cells), fill_value=0)
                for profile, (_, cells), effects in columns
            ]
        )


def _mixtures(background: Background, seed: int) -> Indices:
    """Like the states of a walk, each sample has its cells from two rows."""
    random, (size, width) = np.random.default_rng(seed), background.table.shape
    is_first = np.empty((SAMPLES, width), dtype=bool)
    is_first[:, background.by_name] = random.random((SAMPLES, width)) < random.random((SAMPLES, 1))
    first, second = random.integers(size, size=(2, SAMPLES, 1))
    return np.asarray(np.where(is_first, first, second))


def _fitted(samples: Floats, outputs: Floats, weights: Floats) -> Floats:
    """The symmetric form of the columns and a one, without making every product of two columns."""
    terms = np.column_stack([samples, np.ones(len(samples))]) * np.sqrt(weights)[:, None]
    size = terms.shape[1]
    products = LinearOperator(
        (len(terms), size**2),
        matvec=lambda form: np.einsum("ij,ij->i", terms @ form.reshape(size, size), terms),
        rmatvec=lambda errors: ((terms.T * errors) @ terms).ravel(),
        dtype=float,
    )
    form = lsqr(products, weights * outputs, _RIDGE, atol=0, btol=0, iter_lim=_ITERATIONS)[0]
    return np.asarray(form.reshape(size, size))
