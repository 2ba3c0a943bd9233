"""How the output moves along one column's values, and for what share of the cases."""

from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np
import pandas as pd

from saywhy.data.story import MOST_LEGS, Curve, Leg, Point
from saywhy.tables.background.sample import evenly
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.story.legs import WIGGLE, Stretch, stretches
from saywhy.tables.story.probe import Grid, Probe, centred

POINTS = 40
STEP = 0.45  # of the curve's size, between two neighbouring values of the background
FEWEST_ALIKE = 5  # rows with a category, lest it be someone's name
_WINDOW = 7  # points, in a running mean
_SUDDEN = 3  # times the curve's mean slope, or its slope on either side
_STILL = 0.25  # of the curve's size, or of its own, that a case may move along a flat leg


def curve(probe: Probe, column: int, sway: float) -> Curve:
    name, grid = probe.background.names[column], probe.grid([column], POINTS)
    cells, profile = probe.background.columns[name]
    outputs = probe.along([column], grid.rows)
    moves = outputs - centred(outputs, grid)
    which = int((grid.frequencies @ np.abs(moves.mean(axis=0))).round(9).argmax())
    outputs, moves = outputs[..., which], moves[..., which]
    values = profile.values(cells.iloc[grid.rows])
    recorded = [value for value in values if value is not None]
    are_codes = all(map(probe.glossary.feature(name).phrase_of, recorded))
    ordered = len(recorded) if len(profile.positions) and not are_codes else 0
    shares = (moves * np.sign(moves.mean(axis=0)) > _slack(outputs)).mean(axis=0).tolist()
    means, frequencies = outputs.mean(axis=0).tolist(), grid.frequencies.tolist()
    categories = tuple(
        Point(value=values[at], output=means[at], frequency=frequencies[at], share=shares[at])
        for at in range(ordered, len(values))
        if frequencies[at] * len(cells) >= FEWEST_ALIKE - 1e-9
    )
    label = probe.labels[which]
    if ordered < 2:
        return Curve(feature=name, label=label, points=categories)
    line = _Line(probe, column, which, grid, outputs[:, :ordered], sway)
    return Curve(feature=name, label=label, points=(*line.points(), *categories), legs=line.legs())


class _Line:
    """Of a number or a date. Besides the grid's points, it has the two around each step."""

    def __init__(
        self, probe: Probe, column: int, which: int, grid: Grid, outputs: Floats, sway: float
    ) -> None:
        self._probe, self._column, self._which = probe, column, which
        self._cells, self._profile = probe.background.columns[probe.background.names[column]]
        self._places = self._profile.places(self._cells)
        rows, means = grid.rows[: outputs.shape[1]].tolist(), outputs.mean(axis=0)
        self._scored = dict(zip(rows, outputs.T, strict=True))  # by the row that gives the value
        self._size = max(float(np.ptp(means)), sway)
        steps = list(self._steps(rows, means))
        self._rows = sorted({*rows, *chain(*steps)}, key=self._places.__getitem__)
        self._cuts = [self._rows.index(high) for _, high in steps]
        self._outputs = np.array([self._scored[row] for row in self._rows])  # (points, cases)
        self._means = self._outputs.mean(axis=1)
        frequencies = dict(zip(grid.rows, grid.frequencies, strict=True))
        self._frequencies = np.array([frequencies.get(row, 0.0) for row in self._rows])

    def points(self) -> Iterator[Point]:
        values = self._profile.values(self._cells.iloc[self._rows])
        for value, mean, often in zip(values, self._means, self._frequencies, strict=True):
            yield Point(value=value, output=float(mean), frequency=float(often))

    def legs(self) -> tuple[Leg, ...]:
        means, cuts = self._means, self._cuts
        legs = [self._leg(at - 1, at, is_step=True) for at in cuts]
        for first, stop in pairwise([0, *cuts, len(means)]):
            for start, end, side in self._stretches(means, first, stop):
                if side:
                    legs.append(self._leg(start, end))
                elif not cuts and self._stays(-1 if start == 0 else 1):
                    legs.append(self._flat(start, end))
        moving = [leg for leg in legs if leg.side]
        has_spike = len(moving) > 1 and any(leg.end - leg.start < 3 for leg in moving)
        if len(moving) > MOST_LEGS or (has_spike and not cuts and len(means) > 3 * _WINDOW):
            legs = self._smoothed() or legs
        # Effects in opposite ways may leave the mean flat.
        return tuple(sorted(legs, key=lambda leg: leg.start) or [self._leg(0, len(means) - 1)])

    def _smoothed(self) -> list[Leg]:
        """Beneath the noise of a fitted model, if that leaves a single turn at most."""
        means = self._means
        smooth = pd.Series(means).rolling(_WINDOW, min_periods=1, center=True).mean().to_numpy()
        found = [one for one in self._stretches(smooth, 0, len(means)) if one[2]]
        if len(found) > 2 or any(side * (means[b] - means[a]) <= 0 for a, b, side in found):
            return []
        return [self._leg(start, end, is_uneven=True) for start, end, _ in found]

    def _stretches(self, means: Floats, first: int, stop: int) -> list[Stretch]:
        part = slice(first, stop)
        places = self._places[self._rows[part]]
        found = stretches(places, means[part], self._frequencies[part], self._size)
        return [(first + start, first + end, side) for start, end, side in found]

    def _leg(self, start: int, end: int, **marks: bool) -> Leg:
        side = -1 if self._means[end] < self._means[start] else 1
        moves, slack = side * (self._outputs[end] - self._outputs[start]), _slack(self._outputs)
        share, against = float((moves > slack).mean()), float((moves < -slack).mean())
        return Leg(start=start, end=end, side=side, share=share, against=against, **marks)

    def _flat(self, start: int, end: int) -> Leg:
        limits = _STILL * np.maximum(self._size, np.ptp(self._outputs, axis=0))
        share = (np.ptp(self._outputs[start : end + 1], axis=0) <= limits).mean()
        return Leg(start=start, end=end, side=0, share=float(share))

    def _stays(self, way: int) -> bool:
        """Whether a flat end goes on so to the background's most extreme value."""
        row = self._rows[0 if way < 0 else -1]
        beyond = self._between(self._places[row], way * np.inf)
        if not len(beyond):
            return True
        tail = self._probe.along([self._column], [*evenly(beyond, 3), beyond[-1]])[..., self._which]
        return bool(np.abs(tail.mean(axis=0) - self._mean(row)).max() <= WIGGLE * self._size)

    def _steps(self, rows: list[int], means: Floats) -> Iterator[tuple[int, int]]:
        """The two neighbouring values around each, found by halving their distance."""
        moves, widths = np.diff(means), np.diff(self._places[rows])
        is_stairs = (np.abs(moves) > self._size / 100).sum() <= MOST_LEGS
        least = self._size * (WIGGLE if is_stairs else STEP)
        is_calm = np.abs(moves) < least

        def slope_of(part: slice) -> float:
            width = widths[part] @ is_calm[part]
            return float(abs(moves[part] @ is_calm[part]) / width) if width else np.inf

        for at in np.flatnonzero(~is_calm):
            low, high = rows[at], rows[at + 1]
            while self._jump(low, high) >= least:
                if not len(inside := self._between(self._places[low], self._places[high])):
                    width, usual = np.ptp(self._places[[low, high]]), self._size / widths.sum()
                    if width > _SUDDEN * np.median(widths):  # a gap, which flattens any jump
                        usual = min(usual, max(slope_of(np.s_[:at]), slope_of(np.s_[at + 1 :])))
                    if self._jump(low, high) / width >= _SUDDEN * usual:
                        yield low, high
                    break
                middle = int(inside[len(inside) // 2])
                is_early = self._jump(low, middle) >= self._jump(middle, high)
                low, high = (low, middle) if is_early else (middle, high)

    def _between(self, first: float, last: float) -> Indices:
        """The background's rows, in order from the first place toward the last."""
        low, high = sorted((first, last))
        rows = np.flatnonzero((low < self._places) & (self._places < high))
        return rows[np.argsort(np.abs(self._places[rows] - first), kind="stable")]

    def _jump(self, low: int, high: int) -> float:
        return abs(self._mean(high) - self._mean(low))

    def _mean(self, row: int) -> float:
        if row not in self._scored:
            self._scored[row] = self._probe.along([self._column], [row])[:, 0, self._which]
        return float(self._scored[row].mean())


def _slack(outputs: Floats) -> float:
    return 1e-9 * float(np.abs(outputs).max())
