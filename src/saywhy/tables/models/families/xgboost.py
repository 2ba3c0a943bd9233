"""XGBoost, as a Booster or inside its scikit-learn wrappers."""

import json
import re
from operator import methodcaller
from typing import Any

import pandas as pd
import pyarrow as pa
from pandas.api import types
from scipy import special

from saywhy.errors import DataError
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


class XGBoost(Adapter):
    takes_absent_as_gap = True

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        require_fitted(model)
        self._booster = booster = model.get_booster() if hasattr(model, "get_booster") else model
        learner = json.loads(booster.save_config())["learner"]
        self._objective = learner["objective"]["name"]
        self.is_trees = learner["gradient_booster"]["name"] != "gblinear"
        self.names, self.width = booster.feature_names, booster.num_features()
        self.gap = getattr(model, "missing", None)
        if hasattr(model, "classes_"):
            self.classes, self.decisions = list(model.classes_), model.predict
        self.output = "value"
        if self._objective in ("binary:hinge", "binary:logitraw"):
            self.output, self.threshold = "margin", None if self.decisions else 0.0
        elif self.classes or (model is booster and re.match("binary|multi", self._objective)):
            self.output = "probability"
            if is_stock(model, "xgboost") and learner["learner_model_param"]["num_target"] == "1":
                self.decisions = None
        if not re.search("poisson|gamma|tweedie|survival", self._objective):
            self.link = usual_link(self.output)

    def scores(self, inputs: Any) -> Any:
        if self.model is not self._booster:
            if self.output == "probability":
                return self.model.predict_proba(inputs)
            return self.model.predict(inputs, output_margin=self.output == "margin")
        import xgboost

        # A wrapper predicts with the trees up to an early stop; a native booster, with all.
        best = self._booster.attr("scikit_learn") and self._booster.attr("best_iteration")
        is_softmax = self._objective == "multi:softmax"
        scores = self._booster.predict(
            xgboost.DMatrix(inputs, enable_categorical=True),
            iteration_range=(0, int(best) + 1 if best else 0),
            output_margin=is_softmax or self.output == "margin",
        )
        return special.softmax(scores, axis=1) if is_softmax else scores

    def categories(self) -> dict[int, list[Any]]:
        return {at: _listed(known) for at, known in self._stored().items()}

    def _stored(self) -> dict[int, Any]:
        coded = [at for at, kind in enumerate(self._booster.feature_types or ()) if kind == "c"]
        stored = []
        if coded and hasattr(self._booster, "get_categories"):  # since XGBoost 3.1
            found = self._booster.get_categories(export_to_arrow=True)
            stored = [] if found.empty() else [known for _, known in found.to_arrow()]
        return {at: stored[at] if stored else None for at in coded}

    def conversions(self, columns: Arriving) -> dict[int, Conversion]:
        """It reads a number as a code, and a category by what it stores, or by its place."""
        found: dict[int, Conversion] = {}
        categories, kinds = self._stored(), self._booster.feature_types or ()
        was_given_codes = self.names is None or "q" in kinds
        for at, cells in columns.items():
            values = cells.cat.categories if is_category(cells) else cells.infer_objects()
            if known := categories.get(at):
                found[at] = as_category if _listed(known) else _as_fitted(cells, known)
            elif types.is_numeric_dtype(values):
                if is_category(cells) and (was_given_codes or at not in categories):
                    found[at] = as_number
            elif at in categories and not is_category(cells):
                raise DataError(
                    f"The model does not store the categories of {cells.name!r}. Give that column "
                    "as it was in fitting, or fit the model with XGBoost 3.1 or later."
                )
        return found

    def terms(self) -> trees.Forest | None:
        return trees.of_xgboost(self.model)


def _listed(known: Any) -> list[Any]:
    """XGBoost cuts the names in the wrong places once one has a letter beyond ASCII."""
    names = known.view(pa.binary()).to_pylist() if known and pa.types.is_string(known.type) else ()
    return known.to_pylist() if known and all(map(bytes.isascii, names)) else []


def _as_fitted(cells: "pd.Series[Any]", known: Any) -> Conversion:
    """With such names it cannot match categories, so they must come just as they did in fitting."""
    kind, cut = as_category(cells).dtype, known.view(pa.binary()).to_pylist()
    own = list(map(str, as_category(cells).cat.categories))
    if not (len(own) == len(cut) and "".join(own).encode().startswith(b"".join(cut))):
        raise DataError(
            f"XGBoost cannot match the categories of {cells.name!r}, as they have letters beyond "
            "ASCII. Give that column the 'category' type that it had in fitting."
        )
    return methodcaller("astype", kind)
