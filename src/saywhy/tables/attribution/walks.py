"""Walks from a reference row to an explained row, which take on its values one factor at a time.

Each factor is credited with the change that its step makes. A walk and its reverse are together
exact for interactions of two factors.
"""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from saywhy.tables.attribution.weights import CELLS_PER_CALL
from saywhy.tables.background.sample import REFERENCE_ROWS, Background
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.mixtures import Mixer
from saywhy.tables.models.lineage import like

_STEPS_AT_ONCE = 60_000


class Routes(NamedTuple):
    starts: Indices  # (walks,): which reference row
    orders: Indices  # (walks, steps): which factor

    def part(self, walks: Indices | slice) -> "Routes":
        return Routes(self.starts[walks], self.orders[walks])


def rounds(background: Background, factors: Indices, seed: int, count: int) -> list[Routes]:
    """In each, every reference row is walked in a random order and then in its reverse."""
    by_score = background.reference_scores[:, -1].round(9).argsort(kind="stable")
    starts = by_score.repeat(math.ceil(REFERENCE_ROWS / len(by_score)))
    orders = np.random.default_rng(seed).permuted(np.tile(factors, (count, len(starts), 1)), axis=2)
    return [Routes(starts.repeat(2), both_ways(own)) for own in orders]


def both_ways(orders: Indices) -> Indices:
    return np.stack([orders, orders[:, ::-1]], axis=1).reshape(2 * len(orders), -1)


class Walker:
    def __init__(self, mixer: Mixer, rows: pd.DataFrame, owners: Indices) -> None:
        """It walks from the mixer's donors to these rows. `owners` gives each column's factor."""
        self._mix, self._owners = mixer.of(rows), owners
        # A random mark for each value: the sum over a state's values then identifies the state.
        table = pd.concat([rows, like(mixer.donors, rows)], ignore_index=True)
        codes = np.column_stack([cells.factorize()[0] for _, cells in table.items()])
        of_values = np.random.default_rng(0).integers(2**63, size=codes.shape, dtype=np.uint64)
        marks = np.zeros((len(table), owners.max() + 1), dtype=np.uint64)
        np.add.at(marks.T, owners, np.take_along_axis(of_values, codes, axis=0).T)
        self._ends, self._starts = np.split(marks, [len(rows)])

    def means(self, routes: Routes, *, are_paired: bool = False) -> Floats:
        """(rows, factors, outputs). If they `are_paired`, each row starts from its own donor."""
        size, rows = max(1, _STEPS_AT_ONCE // routes.orders.size), np.arange(len(self._ends))
        parts = np.split(rows, range(size, len(rows), size))
        return np.vstack([self.credits(row, routes, are_paired).mean(axis=1) for row in parts])

    def credits(self, row: Indices, routes: Routes, are_paired: bool = False) -> Floats:
        """(rows, walks, factors, outputs). A state that comes up again is scored only once."""
        (count, width), steps = routes.orders.shape, routes.orders.argsort().astype(np.int16)
        starts = np.broadcast_to(row[:, None] if are_paired else routes.starts, (len(row), count))
        marks = self._starts[starts]
        moves = self._ends[row][:, routes.orders] - self._starts[starts[..., None], routes.orders]
        states = np.concatenate([marks.sum(axis=2, keepdims=True), moves], axis=2).cumsum(axis=2)
        numbers, distinct = pd.factorize(states.ravel())
        places = np.empty(len(distinct), dtype=np.intp)
        places[numbers] = np.arange(len(numbers))
        step_of, scores = steps[:, self._owners], []
        for some in np.array_split(places, 1 + len(places) * len(self._owners) // CELLS_PER_CALL):
            at, walk, step = np.unravel_index(some, states.shape)
            takes = step_of.take(walk, axis=0) >= step.astype(np.int16)[:, None]
            scores.append(self._mix(row[at], starts[at, walk], takes))
        paths = np.vstack(scores).take(numbers, axis=0)
        changes = np.diff(paths.reshape(len(row), count * (width + 1), -1), axis=1)
        return np.asarray(changes.take(steps + (width + 1) * np.arange(count)[:, None], axis=1))

    def noise(self, row: Indices, first: Routes, second: Routes, every: int) -> Floats:
        """(rows, samples, factors, outputs): draws of the error of one round's mean credits.

        They come from one start in `every`, walked as in two rounds.
        """
        walks = np.flatnonzero(np.arange(len(first.starts)) // 2 % every == 0)
        gaps = self.credits(row, first.part(walks)) - self.credits(row, second.part(walks))
        return np.asarray((gaps[:, ::2] + gaps[:, 1::2]) / 2 / np.sqrt(len(first.starts)))
