"""The numbers that a record holds. A text may quote them in more ways than the reader knows."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from saywhy.checking.english.numbers import Number, fits
from saywhy.checking.english.words import words_of
from saywhy.data.evidence import Evidence, Factor

_MOST_COMPARED = 8  # factors
_NOTATIONS = 1, 1e-2, 1e2, 1e-3, 1e3, 1e-6, 1e6, 1e9  # as in "480,000" of a column in thousands


class Holdings:
    def __init__(self, record: Evidence) -> None:
        self._record, self._factors = record, record.factors[:_MOST_COMPARED]

    def in_prediction(self, number: Number) -> bool:
        record, prediction = self._record, self._record.prediction
        known = prediction.value, prediction.threshold, record.base, record.average
        return _is_among(number, (*known, *(prediction.scores or ()))) or self.in_target(number)

    def in_target(self, number: Number) -> bool:
        return _is_among(number, _written(f"{self._record.target} {self._record.labels}"))

    def in_factor(self, number: Number, factor: Factor) -> bool:
        """In its description, or as its value in another notation."""
        known = _written(re.sub(r"\d+ ?[:=]", "", f"{factor.name} {factor.description}"))
        notations = (replace(number, scale=number.scale * scale) for scale in _NOTATIONS)
        return _is_among(number, known) or any(_is_among(n, [factor.value]) for n in notations)

    def is_distance(self, number: Number, factor: Factor) -> bool:
        ends = [end for end in (factor.value, factor.typical) if isinstance(end, int | float)]
        return _is_among(number, (ends[0] - end for end in ends[1:]))

    def in_values(self, number: Number) -> bool:
        return _is_among(number, (factor.value for factor in self._factors))

    def in_typicals(self, number: Number) -> bool:
        return _is_among(number, (factor.typical for factor in self._factors))

    def in_weights(self, number: Number, beside: float = 0) -> bool:
        """As a weight, or as the sum of one and `beside`."""
        weights = [factor.weight + more for factor in self._factors for more in (0, beside)]
        return _is_among(number, weights)


def _is_among(number: Number, known: Iterable[object]) -> bool:
    """Whatever its sign, with or without its "million", and as a share if it has a "%"."""
    size = replace(number, sign="")
    figures = [one.figure(is_rough=True) for one in (size, replace(size, scale=1))]
    figures += [size.figure(0.01, is_rough=True)] * (number.unit == "%")
    sizes = [abs(one) for one in known if isinstance(one, int | float)]
    return any(fits(figure, one) for figure in figures for one in sizes)


def _written(words: str) -> list[float]:
    found = words_of(re.sub(r"['\"_]", " ", words))
    return [word.meaning.value for word in found if word.kind == "NUMBER"]
