"""Exact Shapley values for sums of trees. `tables.LeafTables` loads numba, so it is not here."""

from saywhy.tables.trees.forest import Forest
from saywhy.tables.trees.readers.catboost import of_catboost
from saywhy.tables.trees.readers.lightgbm import of_lightgbm
from saywhy.tables.trees.readers.sklearn import of_sklearn
from saywhy.tables.trees.readers.xgboost import of_xgboost

__all__ = ["Forest", "of_catboost", "of_lightgbm", "of_sklearn", "of_xgboost"]
