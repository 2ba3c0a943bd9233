"""One adapter for each family of model. None imports its library without need."""

from typing import Any

from sklearn.base import OutlierMixin

from saywhy.errors import ModelError, summary
from saywhy.tables.models.adapter import Adapter
from saywhy.tables.models.families.catboost import CatBoost
from saywhy.tables.models.families.estimators import Detector, Estimator
from saywhy.tables.models.families.lightgbm import LightGBM
from saywhy.tables.models.families.statsmodels import Statsmodels
from saywhy.tables.models.families.torch import Torch
from saywhy.tables.models.families.xgboost import XGBoost
from saywhy.tables.models.pipelines import steps_of

_BY_LIBRARY: dict[str, type[Adapter]] = {
    "lightgbm": LightGBM,
    "xgboost": XGBoost,
    "catboost": CatBoost,
    "statsmodels": Statsmodels,
    "torch": Torch,
}


def adapter_for(model: Any) -> Adapter:
    if isinstance(model, type):
        raise ModelError(f"{model.__name__} is a class. Make one, fit it, and pass that.")
    libraries = {base.__module__.partition(".")[0] for base in type(model).__mro__}
    if family := next((own for name, own in _BY_LIBRARY.items() if name in libraries), None):
        try:
            return family(model)
        except (AttributeError, KeyError, TypeError) as error:  # a library has many other classes
            raise ModelError(
                f"A {type(model).__name__} cannot be read as a model ({summary(error)}). Pass a "
                "function from a table to its predictions."
            ) from error
    if isinstance(steps_of(model)[-1], OutlierMixin):
        return Detector(model)
    if any(hasattr(model, method) for method in ("predict", "predict_proba", "fit")):
        return Estimator(model)
    if callable(model):
        return Adapter(model)
    raise ModelError(
        f"A {type(model).__name__} is not a model. Pass a fitted estimator, a booster, "
        "or a function from a table to predictions."
    )
