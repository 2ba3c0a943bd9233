"""More cores for the models that are known to use just one, and to be safe to share."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from sklearn import svm
from sklearn.utils.parallel import Parallel, delayed
from threadpoolctl import ThreadpoolController

from saywhy.tables.models.pipelines import steps_of
from saywhy.tables.trees.readers.sklearn import AVERAGED

_FEWEST_ROWS = 2_000  # that repay starting a thread
_SERIAL = svm.SVC, svm.SVR, svm.NuSVC, svm.NuSVR, *AVERAGED


def is_serial(model: Any) -> bool:
    """A user's own step or kernel may keep state, so it is never called from two threads."""
    *front, last = steps_of(model)
    if hasattr(last, "calibrated_classifiers_") and not front:
        return is_serial(last.calibrated_classifiers_[0].estimator)
    is_plain = not front and type(last) in _SERIAL and not callable(getattr(last, "kernel", None))
    return is_plain and getattr(last, "n_jobs", None) in (None, 1)


def in_threads(function: Callable[[Any], Any], table: Any) -> Any:
    """On as many threads as OpenMP may have, so that one limit holds for all models."""
    rows = table.shape[0]
    threads = min([rows // _FEWEST_ROWS, *(pool.num_threads for pool in _openmp())])
    if threads < 2 or not _openmp():
        return function(table)
    edges, sliced = np.linspace(0, rows, threads + 1, dtype=int), getattr(table, "iloc", table)
    calls = (delayed(function)(sliced[part]) for part in map(slice, edges[:-1], edges[1:]))
    return np.concatenate(Parallel(threads, backend="threading")(calls))


@cache
def _openmp() -> list[Any]:
    return list(ThreadpoolController().select(user_api="openmp").lib_controllers)
