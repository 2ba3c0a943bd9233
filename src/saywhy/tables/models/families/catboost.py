"""CatBoost, in any of its classes."""

import re
from typing import Any

import pandas as pd
from pandas.api import types

from saywhy.tables import trees
from saywhy.tables.models.adapter import Adapter, Arriving, Conversion, Link
from saywhy.tables.models.families.estimators import not_fitted


class CatBoost(Adapter):
    is_trees = True

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        if not model.is_fitted():
            raise not_fitted(model)
        names, self._loss = model.feature_names_, model.get_all_params().get("loss_function", "")
        self.names = None if names == list(map(str, range(len(names)))) else names
        self.width, self.output = len(names), "value"
        self.has_rival_scores = not self._loss.startswith("MultiClassOneVsAll")
        if re.search("Logloss|CrossEntropy|MultiClass|Focal", self._loss) or len(model.classes_):
            self.output, self.classes = "probability", list(model.classes_) or [0, 1]
            self.decisions = self._classes
            self.threshold = float(model.get_metadata().get("binclass_probability_threshold", 0.5))

    def scores(self, inputs: Any) -> Any:
        kind = "Probability" if self.classes else "RawFormulaVal" if self.link else "Exponent"
        return self.model.predict(inputs, prediction_type=kind)

    def _classes(self, inputs: Any) -> Any:
        return self.model.predict(inputs, prediction_type="Class")

    def categories(self) -> dict[int, list[Any]]:
        return {at: [] for at in self.model.get_cat_feature_indices()}

    def conversions(self, columns: Arriving) -> dict[int, Conversion]:
        return {at: _as_code for at in self.categories() if at in columns}

    def terms(self) -> trees.Forest | None:
        return trees.of_catboost(self.model)

    @property
    def link(self) -> Link | None:
        is_other = re.match("Poisson|Tweedie|MultiClassOneVsAll", self._loss)
        return None if is_other else super().link


def _as_code(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    """It takes 3 for a category but not 3.0, which an array or a row of numbers makes of it."""
    is_whole = types.is_float_dtype(cells) and (cells % 1 == 0).all()
    return cells.astype(int).astype(object) if is_whole or types.is_integer_dtype(cells) else cells
