"""CatBoost, in any of its classes."""

import json
import re
from typing import Any

import pandas as pd
from pandas.api import types

from saywhy.errors import ModelError
from saywhy.tables import trees
from saywhy.tables.models.adapter import Adapter, Arriving, Conversion, usual_link
from saywhy.tables.models.families.estimators import not_fitted


class CatBoost(Adapter):
    is_trees = True

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        if not model.is_fitted():
            raise not_fitted(model)
        names, stored = model.feature_names_, dict(model.get_metadata())
        # Not get_all_params, which fails on a sum of models.
        loss = json.loads(stored.get("params") or "{}").get("loss_function")
        objective = str(loss or stored.get("loss_function", ""))
        self.names = None if names == list(map(str, range(len(names)))) else names
        self.width, self.output = len(names), "value"
        self.has_rival_scores = "MultiClassOneVsAll" not in objective
        if not (objective or len(model.classes_) or hasattr(model, "score")):
            raise ModelError(
                "The model does not say whether it predicts classes or amounts. Convert it with "
                "catboost.to_classifier or catboost.to_regressor."
            )
        is_classifier = hasattr(model, "predict_proba") or len(model.classes_)
        if is_classifier or re.search("Logloss|CrossEntropy|MultiClass|Focal", objective):
            self.output, self.classes = "probability", list(model.classes_) or [0, 1]
            self.decisions = self._classes
            self.threshold = float(stored.get("binclass_probability_threshold", 0.5))
        if not re.search("Poisson|Tweedie|MultiClassOneVsAll", objective):
            self.link = usual_link(self.output)

    def scores(self, inputs: Any) -> Any:
        if hasattr(self.model, "predict_proba" if self.classes else "score"):  # not the bare class
            return getattr(self.model, "predict_proba", self.model.predict)(inputs)
        kind = "Probability" if self.classes else "RawFormulaVal" if self.link else "Exponent"
        return self.model.predict(inputs, prediction_type=kind)

    def _classes(self, inputs: Any) -> Any:
        is_bare = not hasattr(self.model, "predict_proba")
        return self.model.predict(inputs, **({"prediction_type": "Class"} if is_bare else {}))

    def categories(self) -> dict[int, list[Any]]:
        return {at: [] for at in self.model.get_cat_feature_indices()}

    def conversions(self, columns: Arriving) -> dict[int, Conversion]:
        return {at: _as_code for at in self.categories() if at in columns}

    def terms(self) -> trees.Forest | None:
        return trees.of_catboost(self.model)


def _as_code(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    """It takes 3 for a category but not 3.0, which an array or a row of numbers makes of it."""
    is_whole = types.is_float_dtype(cells) and (cells % 1 == 0).all()
    return cells.astype(int).astype(object) if is_whole or types.is_integer_dtype(cells) else cells
