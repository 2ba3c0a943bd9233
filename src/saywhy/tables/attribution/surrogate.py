"""A smooth stand-in for a model's last output, which is far cheaper to walk than the model."""

import numpy as np
import pandas as pd
from scipy import sparse, special

from saywhy.tables.attribution.forms import Bumps, Quadratic
from saywhy.tables.attribution.walks import rounds
from saywhy.tables.background.sample import Background
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.mixtures import Takes, taken
from saywhy.tables.models.model import Model

ROUNDS = 4
MOST_NARROW = 10  # columns, that bumps can cover
_ROWS_AT_ONCE = 32


class Surrogate:
    """Each of the `columns` is one number, and the model's log-odds or value a form of those."""

    def __init__(self, model: Model, background: Background, columns: Indices, seed: int) -> None:
        self._background, self.columns = background, columns
        self._is_chance, width = model.output == "probability", len(columns)
        form = Bumps if width <= MOST_NARROW else Quadratic
        random, table = np.random.default_rng(seed), background.table
        parents = random.integers(len(table), size=(form.SAMPLES, form.PARENTS))
        chosen = np.zeros((form.SAMPLES, table.shape[1]), dtype=np.intp)
        chosen[:, columns] = random.integers(form.PARENTS, size=(form.SAMPLES, width))
        sources = np.take_along_axis(parents, chosen, axis=1)
        outputs, weights = model.scores(taken(table, sources))[:, -1], np.ones(form.SAMPLES)
        if self._is_chance:
            weights = np.sqrt(outputs * (1 - outputs) + 0.02)  # errors matter most near one half
            outputs = special.logit(outputs.clip(1e-9, 1 - 1e-9))
        self._mean = float(np.average(outputs, weights=weights**2))
        outputs = outputs - self._mean
        # A category stands for the mean output of the samples that have it.
        self._effects = {
            at: pd.Series(outputs).groupby(profile.bins(table.iloc[:, at])[sources[:, at]]).mean()
            for at, profile in enumerate(background.profiles)
            if not len(profile.positions)
        }
        raw = self._raw(table)
        self._low, self._high = raw.min(axis=0), raw.max(axis=0)
        self._centre, self._spread = raw.mean(axis=0), np.maximum(raw.std(axis=0), 1e-12)
        self.donors = self.numbers(background.reference)
        samples = np.take_along_axis(self.numbers(table), sources[:, columns], axis=0)

        routes = rounds(background, np.arange(width), seed, ROUNDS)
        starts, orders = (np.concatenate(parts) for parts in zip(*routes, strict=True))
        self._form = form(samples, outputs, weights, self.donors[starts], orders)
        # From the outputs along all walks to each column's mean credit.
        places = orders.T.ravel(), np.arange(orders.size)
        shape, shares = (width, orders.size + len(orders)), np.full(orders.size, 1 / len(orders))
        before = sparse.csc_array((shares, places), shape)
        after = sparse.csc_array((shares, (places[0], places[1] + len(orders))), shape)
        self._credits = (after - before).astype(np.float32)

    def numbers(self, rows: pd.DataFrame) -> Floats:
        numbers = (self._raw(rows).clip(self._low, self._high) - self._centre) / self._spread
        return np.asarray(numbers, dtype=np.float32)

    def __call__(self, numbers: Floats) -> Floats:
        """Row by row, since single precision would show how a product was split up."""
        return self._scores(self._form(numbers[:, None])[:, 0])

    def mixed(self, numbers: Floats, donor: Indices, takes: Takes) -> Floats:
        """(rows, pairs, 2): the scores of each row's mixtures."""
        kept = ~takes.reshape(-1, takes.shape[-1]) * np.float32(1)
        given = self.donors[donor.repeat(2)] * (1 - kept)
        outputs = np.array([self._form(given + kept * own) for own in numbers])
        return self._scores(outputs).reshape(len(numbers), -1, 2)

    def weights(self, numbers: Floats) -> Floats:
        """(rows, columns). Products always have one shape, for the same reason."""
        parts = np.pad(numbers, [(0, -len(numbers) % _ROWS_AT_ONCE), (0, 0)])
        found = [
            self._credits @ self._scores(self._form.paths(part)).reshape(-1, _ROWS_AT_ONCE)
            for part in parts.reshape(-1, _ROWS_AT_ONCE, numbers.shape[1])
        ]
        return np.hstack(found, dtype=float).T[: len(numbers)]

    def _scores(self, outputs: Floats) -> Floats:
        """In place, and up to a constant. tanh is the quickest way to the logistic function."""
        if self._is_chance:
            outputs += self._mean
            outputs /= 2
            np.tanh(outputs, out=outputs)
            outputs /= 2
        return outputs

    def _raw(self, rows: pd.DataFrame) -> Floats:
        profiles, cells = self._background.profiles, [own for _, own in rows.items()]
        return np.column_stack(
            [
                self._effects[at].reindex(profiles[at].bins(cells[at]), fill_value=0)
                if at in self._effects
                else profiles[at].amounts(cells[at]).clip(-1e100, 1e100)
                for at in self.columns
            ]
        )
