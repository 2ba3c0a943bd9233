"""Model files. Opening one runs no code of its own unless the user trusts it."""

import importlib
import re
import sys
from functools import reduce
from pathlib import Path
from typing import Any

from saywhy.errors import ModelError, SaywhyError, listed, nearest, summary
from saywhy.io.archives import unpacked_size
from saywhy.io.disk import first_bytes
from saywhy.limits import MOST_MODEL_BYTES, require_within

# Stock parts of a model that skops does not trust by default.
_TRUSTED = frozenset(
    f"{module}.{name}"
    for module, names in {
        "collections": "OrderedDict defaultdict",
        "lightgbm.basic": "Booster",
        "lightgbm.sklearn": "LGBMClassifier LGBMRegressor",
        "numpy": "dtype",
        "sklearn.calibration": "_CalibratedClassifier _SigmoidCalibration _TemperatureScaling",
        "sklearn.compose._column_transformer": "make_column_selector _RemainderColsList",
        "sklearn.ensemble._hist_gradient_boosting.binning": "_BinMapper",
        "sklearn.ensemble._hist_gradient_boosting.predictor": "TreePredictor",
        "sklearn.metrics._classification": "accuracy_score balanced_accuracy_score f1_score "
        "precision_score recall_score log_loss brier_score_loss",
        "sklearn.metrics._ranking": "roc_auc_score average_precision_score",
        "sklearn.metrics._regression": "r2_score mean_absolute_error mean_squared_error "
        "root_mean_squared_error",
        "sklearn.metrics._dist_metrics": "EuclideanDistance64 ManhattanDistance64",
        "sklearn.metrics._scorer": "_PassthroughScorer _Scorer _CurveScorer",
        "sklearn.model_selection._split": "KFold StratifiedKFold",
        "sklearn.neighbors._ball_tree": "BallTree",
        "sklearn.neighbors._kd_tree": "KDTree",
        "sklearn.neural_network._stochastic_optimizers": "AdamOptimizer SGDOptimizer",
        "sklearn.tree._tree": "Tree",
        "xgboost.core": "Booster",
        "xgboost.sklearn": "XGBClassifier XGBRegressor",
    }.items()
    for name in names.split()
)


def open_model(source: str, *, trust: bool) -> Any:
    path = Path(source)
    try:
        if not path.exists() and re.fullmatch(r"[\w.]+:[\w.]+", source):
            return _imported(source)
        return _from_file(path, trust)
    except SaywhyError:
        raise
    except ImportError as error:
        raise ModelError(
            f"{source} needs a module that cannot be imported ({summary(error)}). Install it, or "
            "run saywhy in the folder that holds it."
        ) from error
    except Exception as error:  # each format fails in its own way
        raise ModelError(
            f"{source} cannot be opened ({summary(error)}). Check the name, or save the model "
            "again with the library versions that are installed here."
        ) from error


def _imported(source: str) -> Any:
    module, _, attribute = source.partition(":")
    _allow_local_imports()
    imported = importlib.import_module(module.removesuffix(".py"))
    try:
        return reduce(getattr, attribute.split("."), imported)
    except AttributeError as error:
        names = (name for name in dir(error.obj) if not name.startswith("_"))
        raise ModelError(f"{source} does not exist. {nearest(error.name, names)}") from None


def _from_file(path: Path, trust: bool) -> Any:
    start = first_bytes(path)
    is_archive = start.startswith(b"PK")
    if not trust:
        size = unpacked_size(path, MOST_MODEL_BYTES) if is_archive else path.stat().st_size
        remedy = "Pass --trust if you trust where it came from."
        require_within(path, size, "bytes unpacked", MOST_MODEL_BYTES, remedy)
    if is_archive:
        return _from_skops(path, trust)
    if start.startswith((b"tree\n", b"tree\r\n")):
        import lightgbm

        return lightgbm.Booster(model_str=path.read_text(encoding="utf-8"))
    if start.lstrip().startswith(b"{"):
        import xgboost

        return xgboost.Booster(model_file=bytearray(path.read_bytes()))
    if not (start.startswith(b"\x80") or path.suffix in (".pkl", ".pickle", ".joblib", ".gz")):
        raise ModelError(
            f"{path} is not a model file. Give a .skops file, a LightGBM or XGBoost model file, "
            "a pickle or joblib file with --trust, or module:attribute."
        )
    if not trust:
        raise ModelError(
            f"{path} is a pickle or joblib file, which runs code when it is opened. Pass --trust "
            "if you trust where it came from, or save the model with skops."
        )
    import joblib

    _allow_local_imports()
    return joblib.load(path)


def _from_skops(path: Path, trust: bool) -> Any:
    from skops import io

    types = io.get_untrusted_types(file=path)
    unknown = [name for name in types if name not in _TRUSTED]
    if unknown and not trust:
        raise ModelError(
            f"{path} holds {listed(unknown)}, which may run code. Pass --trust if you trust "
            "where it came from."
        )
    if trust:
        _allow_local_imports()
    return io.load(path, trusted=types)


def _allow_local_imports() -> None:
    """A user's own transformers live in the working folder, which a command's path lacks."""
    sys.path.insert(0, str(Path.cwd()))
