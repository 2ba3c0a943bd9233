"""Changed copies of a batch of rows: which are allowed, how far they go, and their cells."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from saywhy.data.evidence import MOST_CHANGES, Alternative, Prediction
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.mixtures import changed
from saywhy.tables.what_if.levers import UNORDERED, Lever, Link, Truths

NONE = -1  # in place of a pick
STEPS = 12  # values that are tried at once, of a column that has more

_LINKED_STEPS = 256  # most are not allowed, and so never scored


class Candidates(NamedTuple):
    """A pick is one value of one lever, numbered through all the levers."""

    rows: Indices
    picks: Indices  # (candidates, MOST_CHANGES)

    @classmethod
    def of(cls, rows: Indices, picks: Indices) -> Self:
        spare = MOST_CHANGES - picks.shape[1]
        return cls(rows, np.pad(picks, [(0, 0), (0, spare)], constant_values=NONE))

    def at(self, selection: Indices | Truths | slice) -> Self:
        return type(self)(self.rows[selection], self.picks[selection])


class Options:
    """Every lever's values in one numbering. Each array ends with an entry for NONE."""

    def __init__(self, levers: Sequence[Lever], links: Sequence[Link]) -> None:
        self.levers, self.links = levers, links
        sizes = np.array([len(lever.values) for lever in levers], dtype=np.intp)
        columns = np.array([lever.column for lever in levers], dtype=np.intp)
        self.starts = np.cumsum([0, *sizes])
        self.lever_of = np.append(np.repeat(np.arange(len(levers)), sizes), NONE)
        self.column_of = np.append(np.repeat(columns, sizes), NONE)
        self.is_long = (sizes > STEPS) & np.array([len(v.scale) > 0 for v in levers], dtype=bool)
        self.places = [lever.places(lever.cells) for lever in levers]
        self.shares = np.concatenate([*map(Lever.shares, levers, self.places), [0]])
        none = np.zeros(1, np.uint64)
        self.marks = [
            np.concatenate([*(link.marks(one.column, one.values) for one in levers), none])
            for link in links
        ]

    def alternative(self, picks: Indices, prediction: Prediction) -> Alternative:
        changes, percentiles = {}, {}
        for pick in picks[picks != NONE]:
            lever, place = self.levers[self.lever_of[pick]], pick - self.starts[self.lever_of[pick]]
            changes[lever.name] = lever.values[place]
            if lever.are_rare[place]:
                percentiles[lever.name] = round(float(self.shares[pick]), 4)
        return Alternative(changes=changes, prediction=prediction, percentiles=percentiles or None)


class Space:
    def __init__(self, options: Options, rows: pd.DataFrame) -> None:
        self.options, self._rows = options, rows
        self._own = [rows.iloc[:, lever.column] for lever in options.levers]
        self._places = list(map(Lever.places, options.levers, self._own))
        self._shares = np.column_stack(list(map(Lever.shares, options.levers, self._places)))
        self._marks = [link.row_marks(rows) for link in options.links]
        # (rows, levers): the picks next below and above a row's own value.
        self._below, self._above = self._insertions("left") - 1, self._insertions("right")

    def singles(self, steps: int, is_wanted: Truths) -> Candidates:
        """Changes of one column, for the (rows, levers) that are wanted.

        Some are allowed only beside a change of a linked column.
        """
        by_lever = enumerate(np.broadcast_to(is_wanted, self._shares.shape).T)
        found = [self._singles(number, np.flatnonzero(own), steps) for number, own in by_lever]
        return Candidates(*map(np.concatenate, zip(*found, strict=True)))

    def nearest(self, rows: Indices, picks: Indices) -> Indices:
        """On the way to each pick, the first after the row's own value; itself, with no order."""
        levers = self.options.lever_of[picks]
        below, above = self._below[rows, levers], self._above[rows, levers]
        has_way = (picks != NONE) & ~np.isnan(self._shares[rows, levers])
        return np.where(has_way, np.where(picks >= above, above, below), picks)

    def allows(self, rows: Indices, picks: Indices) -> Truths:
        columns, allowed = self.options.column_of[picks], np.ones(picks.shape[:-1], dtype=bool)
        for link, new, own in zip(self.options.links, self.options.marks, self._marks, strict=True):
            shifts = (new[picks] - own[rows[..., None], columns]) * (picks != NONE)
            allowed &= link.allows(own.sum(axis=1)[rows], columns, shifts)
        return allowed

    def distances(self, candidates: Candidates) -> Floats:
        rows, picks = candidates
        own = self._shares[rows[:, None], self.options.lever_of[picks]]
        each = np.nan_to_num(np.abs(self.options.shares[picks] - own), nan=UNORDERED)
        return np.asarray((each * (picks != NONE)).sum(axis=1).round(9))

    def frame(self, candidates: Candidates) -> pd.DataFrame:
        rows, picks = candidates
        levers, changes = self.options.lever_of[picks], {}
        for number in np.unique(levers[levers != NONE]):
            own = np.where(levers == number, picks - self.options.starts[number], NONE).max(axis=1)
            lever = self.options.levers[number]
            changes[lever.column] = lever.cells, own
        return changed(self._rows, rows, changes)

    def _insertions(self, side: Literal["left", "right"]) -> Indices:
        pairs = zip(self.options.places, self._places, strict=True)
        places = np.column_stack([np.searchsorted(values, own, side) for values, own in pairs])
        return np.asarray(places + self.options.starts[:-1])

    def _singles(self, number: int, rows: Indices, steps: int) -> Candidates:
        lever = self.options.levers[number]
        is_linked = any(lever.column in link.columns for link in self.options.links)
        is_sparse = is_linked and self.options.is_long[number]
        if len(lever.scale):
            picks = self._spread(number, rows, _LINKED_STEPS if is_sparse else steps)
        else:
            own = np.array(lever.profile.values(self._own[number]), dtype=object)[rows]
            is_own = own[:, None] == np.array(lever.values, dtype=object)
            picks = np.where(is_own, NONE, np.arange(*self.options.starts[number : number + 2]))
        which, places = np.nonzero(picks != NONE)
        found = Candidates.of(rows[which], picks[which, places, None])
        return found.at(self.allows(*found)) if is_sparse else found

    def _spread(self, number: int, rows: Indices, steps: int) -> Indices:
        """For each row, picks from its own value to each end that it may move toward."""
        way, is_gap = self.options.levers[number].way, np.isnan(self._places[number][rows])
        first, last = (np.full(len(rows), end) for end in self.options.starts[number:][:2] - [0, 1])
        # A gap is neither above nor below a value, so only "any" may fill it.
        below = np.where(is_gap, NONE if way else last, self._below[rows, number])
        above = np.where(is_gap, last + 1, self._above[rows, number])
        down = np.where((below >= first)[:, None], between(below, first, steps), NONE)
        up = np.where((above <= last)[:, None], between(above, last, steps), NONE)
        return np.hstack([down] * (way <= 0) + [up] * (way >= 0))


def between(first: Indices, last: Indices, steps: int) -> Indices:
    """For each pair, evenly spaced picks from the one to the other, and NONE for a repeat."""
    picks = np.linspace(first, last, steps, axis=1).round().astype(np.intp)
    return np.where(np.diff(picks, axis=1, prepend=-2) == 0, NONE, picks)
