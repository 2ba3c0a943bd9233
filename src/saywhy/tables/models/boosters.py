"""LightGBM and XGBoost, as native boosters or inside their scikit-learn wrappers."""

import json
import re
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, special

from saywhy.tables.frames import Floats


class LightGBM:
    def __init__(self, model: Any) -> None:
        self._booster = getattr(model, "booster_", model)
        dump = self._booster.dump_model(num_iteration=1)
        names = self._booster.feature_name()
        self.width = len(names)
        self.names = None if all(re.fullmatch(r"Column_\d+", name) for name in names) else names
        objective = dump.get("objective", "")
        self.is_classifier = objective.startswith(("binary", "multiclass", "cross_entropy"))
        self.gives_margins = False
        # It stores the categories of a pandas frame in column order, but not which columns.
        stored = self._booster.pandas_categorical or []
        declared = self._booster.params
        named = declared.get("categorical_column") or declared.get("categorical_feature") or []
        positions = sorted(position for position in named if isinstance(position, int))
        self.categorical = positions if len(positions) == len(stored) else []
        self.categories: dict[int, list[Any]] = {position: [] for position in positions}
        self.categories |= zip(self.categorical, stored, strict=False)
        self.has_trees = True

    def predict(self, table: Any) -> Floats:
        scores = np.asarray(self._booster.predict(table))
        return scores / scores.sum(axis=1, keepdims=True) if scores.ndim == 2 else scores

    def contributions(self, table: Any) -> Floats:
        table = table.toarray() if sparse.issparse(table) else table
        flat = np.asarray(self._booster.predict(table, pred_contrib=True))
        return flat.reshape(len(flat), -1, self.width + 1).transpose(0, 2, 1)


class XGBoost:
    def __init__(self, model: Any) -> None:
        is_wrapped = hasattr(model, "get_booster")
        self._booster = model.get_booster() if is_wrapped else model
        self._missing = model.missing if is_wrapped else np.nan
        # The wrapper predicts with the trees up to an early stop; a native booster, with all.
        stops_early = is_wrapped or self._booster.attr("scikit_learn")
        best = self._booster.attr("best_iteration") if stops_early else None
        self._trees = (0, int(best) + 1 if best else 0)
        learner = json.loads(self._booster.save_config())["learner"]
        self._objective = learner["objective"]["name"]
        self.has_trees = learner["gradient_booster"]["name"] != "gblinear"
        self.width = self._booster.num_features()
        self.names = self._booster.feature_names
        self.is_classifier = self._objective.startswith(("binary:", "multi:"))
        self.gives_margins = self._objective in ("binary:hinge", "binary:logitraw")
        kinds = self._booster.feature_types or []
        self.categorical = [position for position, kind in enumerate(kinds) if kind == "c"]
        self.categories: dict[int, list[Any]] = {}

    def predict(self, table: Any) -> Floats:
        if self._objective == "multi:softmax":
            return np.asarray(special.softmax(self._run(table, output_margin=True), axis=1))
        return self._run(table, output_margin=self.gives_margins)

    def contributions(self, table: Any) -> Floats:
        flat = self._run(table, pred_contribs=True)
        return flat.reshape(len(flat), -1, self.width + 1).transpose(0, 2, 1)

    def _run(self, table: Any, **output: bool) -> Floats:
        import xgboost

        matrix = xgboost.DMatrix(table, missing=self._missing, enable_categorical=True)
        scores = self._booster.predict(matrix, iteration_range=self._trees, **output)
        return np.asarray(scores, dtype=float)


Booster = LightGBM | XGBoost


def as_booster(model: Any) -> Booster | None:
    """`contributions` of either kind are (rows, inputs + 1, outputs), with the bias last."""
    libraries = {base.__module__.partition(".")[0] for base in type(model).__mro__}
    if "lightgbm" in libraries:
        return LightGBM(model)
    return XGBoost(model) if "xgboost" in libraries else None


def with_categories(table: pd.DataFrame, booster: Booster) -> pd.DataFrame:
    """Boosters take a category only as that dtype, which a file or a dict does not keep."""
    categorical = [table.columns[position] for position in booster.categorical]
    return table.astype(dict.fromkeys(categorical, "category"))
