"""Each row's prediction, base and scale, as far as they are known; and those of a regression."""

from collections.abc import Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from saywhy.data.evidence import Evidence, Prediction, Scale
from saywhy.data.values import Value
from saywhy.errors import AttributionError, PredictionError, SettingError, warn
from saywhy.tables.frames import Floats
from saywhy.tables.imported import fits
from saywhy.tables.imported.fits import SAME_ROWS, Fit, Guess
from saywhy.tables.imported.handover import Handover
from saywhy.tables.imported.rounding import steps

_MANY = 30  # signed weights, among which one would be negative
AMOUNTS = fits.VALUE, fits.EXPONENTIAL, *fits.TARGETS


class Stated(NamedTuple):
    """What the user says of the model's output."""

    scale: Scale | None
    labels: Sequence[Value] | None
    positive: Any
    threshold: float | None


class Outcomes:
    labels: tuple[Value, ...] = ()

    def __init__(self, handover: Handover, scale: Scale | None) -> None:
        self.handover, self.scale, self._base = handover, scale, handover.base
        self._sums = handover.weights.sum(axis=1)
        self._fit: Fit | None = None

    def of(self, row: int) -> tuple[Evidence, dict[str, float]]:
        """The row's evidence, as yet without factors, and the weights that it lists."""
        weights = self.handover.weights[row]
        if not np.isfinite(weights).all():
            name = self.handover.names[np.isfinite(weights).all(axis=1).argmin()]
            raise AttributionError(
                f"The weight of {name!r} is missing or infinite. Give a number, or 0 if it had no "
                "part.",
                column=name,
            )
        if self._base is not None and not np.isfinite(self._base[row]).all():
            raise AttributionError("The base is missing or infinite. Give a number.")
        if self._fit and not self._fit.holds[row]:
            raise PredictionError(f"The weights do not add up to the prediction. {SAME_ROWS}")
        evidence, own = self._of(row)
        pairs = zip(self.handover.names, own.tolist(), strict=True)
        return evidence, dict(compress(pairs, self.handover.listed[row]))

    def _of(self, row: int) -> tuple[Evidence, Floats]:
        raise NotImplementedError

    def _totals(self) -> tuple[Floats, Floats]:
        """Each row's base and weights added up, and how far rounding may have moved that."""
        weights, base = self.handover.weights, self.handover.base
        terms = weights if base is None else np.concatenate([weights, base[:, None]], axis=1)
        # Errors of rounding mostly cancel.
        return terms.sum(axis=1), np.sqrt((steps(terms) ** 2).sum(axis=(1, 2)))

    def _is_unsigned(self) -> bool:
        """Settles it, once the weights have had their chance to add up."""
        if self.scale != "share" and not self._fit and look_unsigned(self.handover, self.scale):
            self.scale = "share"
            warn(
                "No weight is negative, so the texts rank the factors and give no direction. Pass "
                "scale='share' if that is right, and otherwise 'predictions' and the 'scale'."
            )
        self._base = None if self.scale == "share" else self._base
        return self.scale == "share"


class Estimates(Outcomes):
    """Also for unsigned weights that come with nothing to say what they are of."""

    def __init__(self, handover: Handover, scale: Scale | None, table: pd.DataFrame | None) -> None:
        super().__init__(handover, scale)
        is_mixed = handover.sliced and len(set(handover.sliced[0])) > 1
        if handover.outputs > 1 or is_mixed or (table is not None and table.shape[1] > 1):
            raise SettingError(
                "The weights or the predictions are of different outputs. If these are classes, "
                "pass 'labels' and no scale='value'. Of a regression, pass one target at a time."
            )
        self._values: Floats | None = None
        if table is not None:
            if table.dtypes.iloc[0].kind not in "iuf":
                raise SettingError("The predictions are classes, so leave out scale='value'.")
            self._values = table.to_numpy(dtype=float)
            self._fit = fit_numbers(handover, self._values, AMOUNTS)
        if self._is_unsigned():
            return
        if self._values is not None and handover.method != "lime" and fits.is_in_doubt(self._fit):
            totals, slack = self._totals()
            if not fits.is_near_miss(totals, self._values):
                self._fit = fits.rising(totals, slack, self._values, None) or self._fit
        self.scale = self._fit.scale if self._fit else "value"
        if self._values is None:
            summed = None if handover.base is None else handover.base + self._sums
            self._values = summed if handover.total is None else handover.total
        elif self._fit is None and handover.base is not None:
            raise PredictionError(
                f"The base and the weights do not add up to the predictions. {SAME_ROWS} If they "
                f"are of two classes, pass 'labels'. {fits.OTHER_LINK}"
            )
        elif self._fit is None:
            fits.require_agreement(self._sums, self._values, SAME_ROWS)
        self._base = handover.base if self.scale == "value" else None

    def _of(self, row: int) -> tuple[Evidence, Floats]:
        value, base = (None if a is None else a[row, 0].item() for a in (self._values, self._base))
        evidence = Evidence(
            prediction=Prediction(value=value), scale=self.scale, base=base, factors=()
        )
        return evidence, self.handover.weights[row, :, 0]


def fit_numbers(handover: Handover, numbers: Floats, links: Sequence[fits.Link]) -> Fit | None:
    if handover.method == "lime":
        return None
    # A file has few decimals, and a booster adds in float32.
    size = np.abs(np.nan_to_num(handover.weights, posinf=0, neginf=0)).sum(axis=1).mean()
    tolerance = size / 50 + 1e-4 * np.abs(numbers).max()
    guesses = (Guess(link, numbers) for link in links)
    return fits.best_fit(handover.weights.sum(axis=1), handover.base, guesses, tolerance)


def look_unsigned(handover: Handover, scale: Scale | None) -> bool:
    count = int(np.count_nonzero(handover.weights > 0))
    is_bare = scale is None and handover.base is None and handover.about is None
    has_no_sign = handover.method != "lime" and not (handover.weights < 0).any()
    return has_no_sign and count >= (1 if is_bare else _MANY)
