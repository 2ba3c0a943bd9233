"""How the output moves along one column's values, and for what share of the cases."""

from itertools import pairwise

import numpy as np
import pandas as pd
from msgspec.structs import replace

from saywhy.data.story import MOST_LEGS, Curve, Leg, Point
from saywhy.tables.background.sample import evenly
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.story.legs import WIGGLE, Stretch, stretches
from saywhy.tables.story.probe import Grid, Probe, centred

POINTS = 40
STEP = 0.45  # of the curve's size, between two neighbouring values of the background
FEWEST_ROWS = 5  # with a category, lest it be someone's name
_WINDOW = 7  # points, in a running mean
_SUDDEN = 3  # times the curve's mean slope, since the background may have no value in between
_STILL = 0.25  # of the curve's size, or of its own, that a case may move along a flat leg


def curve(probe: Probe, column: int, sway: float) -> Curve:
    name, grid = probe.background.names[column], probe.grid(np.array([column]), POINTS)
    cells, profile = probe.background.columns[name]
    outputs = probe.along([column], grid.rows)
    moves = outputs - centred(outputs, grid)
    which = int((grid.frequencies @ np.abs(moves.mean(axis=0))).round(9).argmax())
    outputs, moves = outputs[..., which], moves[..., which]
    values = profile.values(cells.iloc[grid.rows])
    shares = (moves * np.sign(moves.mean(axis=0)) > _slack(outputs)).mean(axis=0)
    points = [
        Point(value=value, output=float(mean), frequency=float(often), share=float(share))
        for value, mean, often, share in zip(
            values, outputs.mean(axis=0), grid.frequencies, shares, strict=True
        )
    ]
    made = Curve(feature=name, label=probe.labels[which], points=())
    recorded = [value for value in values if value is not None]
    are_codes = all(map(probe.glossary.feature(name).phrase_of, recorded))
    count = len(recorded) if len(profile.positions) and not are_codes else 0
    points = [p for p in points[count:] if p.frequency * len(cells) >= FEWEST_ROWS - 1e-9]
    if count < 2:
        return replace(made, points=tuple(points))
    line = _Line(
        probe, column, which, Grid(grid.rows[:count], grid.frequencies[:count]), outputs[:, :count]
    )
    legs = line.legs(max(float(np.ptp(line.means)), sway))
    return replace(made, points=(*line.points(), *points), legs=tuple(legs))


class _Line:
    """Of a number or a date. It gains the two points around each step that it finds."""

    def __init__(self, probe: Probe, column: int, which: int, grid: Grid, outputs: Floats) -> None:
        self._probe, self._column, self._which = probe, column, which
        self._cells, self._profile = probe.background.columns[probe.background.names[column]]
        self._places = self._profile.places(self._cells)
        self._outputs = dict(zip(grid.rows.tolist(), outputs.T, strict=True))  # by the donor
        self._frequencies = dict(zip(grid.rows.tolist(), grid.frequencies.tolist(), strict=True))

    @property
    def rows(self) -> list[int]:
        return sorted(self._outputs, key=self._places.__getitem__)

    @property
    def means(self) -> Floats:
        return np.array([self._outputs[row].mean() for row in self.rows])

    def points(self) -> list[Point]:
        values = self._profile.values(self._cells.iloc[self.rows])
        return [
            Point(value=value, output=float(mean), frequency=self._frequencies.get(row, 0.0))
            for row, value, mean in zip(self.rows, values, self.means, strict=True)
        ]

    def legs(self, size: float) -> list[Leg]:
        span = np.ptp(self._places[self.rows])
        is_stairs = (np.abs(np.diff(self.means)) > size / 100).sum() <= MOST_LEGS
        least = size * (WIGGLE if is_stairs else STEP)
        steps = [self._step(*ends, least, size / span) for ends in pairwise(self.rows)]
        means, cuts = self.means, [self.rows.index(step) for step in steps if step is not None]
        found = [(at - 1, at, int(np.sign(means[at] - means[at - 1]))) for at in cuts]
        legs = [replace(self._leg(one, size), is_step=True) for one in found]
        for ends in pairwise([0, *cuts, len(means)]):
            own = self._stretches(means, *ends, size)
            legs += [
                self._leg(one, size)
                for one in own
                if one[2] or (not cuts and self._stays(one, size))
            ]
        moving = [leg for leg in legs if leg.side]
        is_jagged = len(means) > 3 * _WINDOW and not cuts and moving[1:]
        if len(moving) > MOST_LEGS or (
            is_jagged and any(leg.end - leg.start < 3 for leg in moving)
        ):
            legs = self._smoothed(size) or legs
        # Effects in opposite ways may leave the mean flat.
        whole = self._leg((0, len(means) - 1, int(np.sign(means[-1] - means[0])) or 1), size)
        return sorted(legs, key=lambda leg: leg.start) or [whole]

    def _smoothed(self, size: float) -> list[Leg]:
        """Beneath the noise of a fitted model, if that leaves a single turn at most."""
        means = self.means
        smooth = pd.Series(means).rolling(_WINDOW, min_periods=1, center=True).mean().to_numpy()
        found = [one for one in self._stretches(smooth, 0, len(means), size) if one[2]]
        is_simple = len(found) <= 2 and all(s * (means[b] - means[a]) > 0 for a, b, s in found)
        return [replace(self._leg(one, size), is_uneven=True) for one in found if is_simple]

    def _stretches(self, means: Floats, first: int, stop: int, size: float) -> list[Stretch]:
        rows = self.rows[first:stop]
        often = np.array([self._frequencies.get(row, 0.0) for row in rows])
        found = stretches(self._places[rows], means[first:stop], often, size)
        return [(first + start, first + end, side) for start, end, side in found]

    def _stays(self, flat: Stretch, size: float) -> bool:
        """Whether a flat end goes on so to the background's most extreme value."""
        row, way = (self.rows[0], -1) if flat[0] == 0 else (self.rows[-1], 1)
        beyond = np.flatnonzero(way * (self._places - self._places[row]) > 0)
        if not len(beyond):
            return True
        beyond = beyond[np.argsort(way * self._places[beyond], kind="stable")]
        tail = self._probe.along([self._column], [*evenly(beyond, 3), beyond[-1]])[..., self._which]
        return bool(np.abs(tail.mean(axis=0) - self._outputs[row].mean()).max() <= WIGGLE * size)

    def _leg(self, stretch: Stretch, size: float) -> Leg:
        start, end, side = stretch
        outputs = np.array([self._outputs[row] for row in self.rows])
        if not side:
            limits = _STILL * np.maximum(size, np.ptp(outputs, axis=0))
            share = (np.ptp(outputs[start : end + 1], axis=0) <= limits).mean()
            return Leg(start=start, end=end, side=0, share=float(share))
        moves, slack = side * (outputs[end] - outputs[start]), _slack(outputs)
        share, against = float((moves > slack).mean()), float((moves < -slack).mean())
        return Leg(start=start, end=end, side=side, share=share, against=against)

    def _step(self, low: int, high: int, least: float, slope: float) -> int | None:
        """The first row past a step between these two, found by halving their distance."""
        places, outputs = self._places, {row: self._outputs[row] for row in (low, high)}

        def jump(first: int, second: int) -> float:
            return float(abs(outputs[second].mean() - outputs[first].mean()))

        while jump(low, high) >= least:
            inside: Indices = np.flatnonzero((places > places[low]) & (places < places[high]))
            if not len(inside):
                if jump(low, high) < _SUDDEN * slope * (places[high] - places[low]):
                    return None
                self._outputs |= {row: outputs[row] for row in (low, high)}
                return high
            middle = int(inside[np.argsort(places[inside], kind="stable")[len(inside) // 2]])
            outputs[middle] = self._probe.along([self._column], [middle])[:, 0, self._which]
            low, high = (low, middle) if jump(low, middle) >= jump(middle, high) else (middle, high)
        return None


def _slack(outputs: Floats) -> float:
    return 1e-9 * float(np.abs(outputs).max())
