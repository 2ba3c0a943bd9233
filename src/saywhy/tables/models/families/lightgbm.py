"""LightGBM, as a Booster or inside its scikit-learn wrappers."""

import re
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from pandas.api import types

from saywhy.errors import DataError, listed
from saywhy.tables import trees
from saywhy.tables.models.adapter import (
    Adapter,
    Arriving,
    Conversion,
    as_category,
    as_number,
    is_category,
    usual_link,
)
from saywhy.tables.models.families.estimators import is_stock, require_fitted


class LightGBM(Adapter):
    is_trees = True

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        require_fitted(model)
        self._booster = booster = getattr(model, "booster_", model)
        dump, names = booster.dump_model(num_iteration=1), booster.feature_name()
        self.width = len(names)
        self.names = None if all(re.fullmatch(r"Column_\d+", name) for name in names) else names
        objective = dump.get("objective", "")
        self.has_rival_scores = not objective.startswith("multiclassova")
        self.gap = 0 if booster.params.get("zero_as_missing") else None
        is_classifier = bool(re.match(r"binary|multiclass|cross_entropy\b", objective))
        self.output = "probability" if is_classifier else "value"
        if hasattr(model, "classes_"):
            self.classes = list(model.classes_)
            # With an objective of the user's own, it gives raw scores and no classes.
            self.output = "probability" if is_classifier else "margin"
            if is_classifier and not is_stock(model, "lightgbm"):
                self.decisions = model.predict
        elif hasattr(model, "booster_"):
            self.output = "value"
        self.threshold = 0.0 if self.output == "margin" else 0.5
        if not re.match("poisson|gamma|tweedie|multiclassova", objective):
            self.link = usual_link(self.output)
        params = booster.params
        declared = params.get("categorical_column", params.get("categorical_feature"))
        self._declared = sorted(at for at in declared or () if isinstance(at, int))
        # It stores the categories of a frame in the order of their columns, but not which columns.
        self._stored = booster.pandas_categorical or []
        self._highest = [dump["feature_infos"].get(name, {}).get("max_value", 0) for name in names]

    def scores(self, inputs: Any) -> Any:
        if self.output == "margin":
            return self._booster.predict(inputs)
        return (self.model.predict_proba if self.classes else self.model.predict)(inputs)

    def stored(self, column: Hashable) -> str:
        return str(column).replace(" ", "_")

    def categories(self) -> dict[int, list[Any]]:
        fits = (self._may_be(*pair) for pair in zip(self._declared, self._stored, strict=False))
        if len(self._declared) == len(self._stored) and all(fits):
            return dict(zip(self._declared, self._stored, strict=True))
        return {at: [] for at in self._declared}

    def conversions(self, columns: Arriving) -> dict[int, Conversion]:
        typed = [at for at in sorted(columns) if is_category(columns[at])]
        numbers = (at for at in typed if not _is_text(columns[at]))
        for is_strict in True, False:
            fits = partial(self._fits, columns, is_strict=is_strict)
            if len(typed) == len(self._stored) and all(map(fits, typed, self._stored)):
                return dict.fromkeys(typed, as_category)
            if chosen := self._placed(columns, fits):
                return dict.fromkeys(numbers, as_number) | dict.fromkeys(chosen, as_category)
        return {} if self._stored else dict.fromkeys(numbers, as_number)

    def _fits(self, columns: Arriving, at: int, known: list[Any], *, is_strict: bool) -> bool:
        if _is_text(columns[at]) and not is_strict:
            return True
        are_known = columns[at].dropna().isin(known)
        return self._may_be(at, known) and bool(are_known.all() if is_strict else are_known.any())

    def _may_be(self, at: int, known: list[Any]) -> bool:
        """A category reaches it as a code, which counts from 0."""
        return bool(self._highest[at] < len(known) and self._highest[at] % 1 == 0)

    def _placed(self, columns: Arriving, fits: Callable[[int, list[Any]], bool]) -> list[int]:
        """The column of each stored list, sought from both ends lest there be two answers."""
        first = _in_order(sorted(columns), self._stored, fits, columns)
        last = _in_order(sorted(columns)[::-1], self._stored[::-1], fits, columns)[::-1]
        for known, one, other in zip(self._stored, first, last, strict=False):
            if one != other and known != list(range(len(known))):  # these equal their codes
                names = listed([columns[one].name, columns[other].name])
                raise DataError(
                    f"The model has the categories {listed(known)} for one of {names}, and does "
                    "not say which. Give that column the 'category' type, as it had in fitting."
                )
        return first

    def terms(self) -> trees.Forest | None:
        return trees.of_lightgbm(self.model)


def _in_order(
    places: list[int], stored: list[Any], fits: Callable[[int, Any], bool], columns: Arriving
) -> list[int]:
    """The earliest places that fit the lists in turn, and leave out no column of text."""
    ways: dict[int, list[int]] = {0: []}  # by how many lists they have placed
    for at in places:
        is_text = _is_text(columns[at])
        open_ways = (way for way in ways.values() if len(way) < len(stored))
        taking = {len(w) + 1: [*w, at] for w in open_ways if fits(at, stored[len(w)])}
        ways = taking if is_text else taking | ways
    return ways.get(len(stored), [])


def _is_text(cells: Any) -> bool:
    return types.infer_dtype(cells.cat.categories if is_category(cells) else cells) == "string"
