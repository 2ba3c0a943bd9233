"""The model that the demo fits to any table."""

from typing import Any

import pandas as pd
from pandas.api import types
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from saywhy.errors import DataError, listed
from saywhy.tables.background.profiles import names_rows
from saywhy.tables.frames import as_durations, require_named

FEWEST_ROWS = 30
MOST_CLASSES = 10


def fitted(table: pd.DataFrame, target: str, id: str | None) -> tuple[Any, str]:
    """Gradient-boosted trees, and a note on what they were fitted to."""
    require_named(table, target, id)
    table = table[table[target].notna()]
    answers = table[target].infer_objects()
    classes = answers.nunique()
    if len(table) < FEWEST_ROWS or classes < 2:
        raise DataError(
            f"To fit a model, {target!r} needs {FEWEST_ROWS} rows and two different values; it has "
            f"{len(table)} and {classes}. Use a larger table."
        )
    is_number = types.is_numeric_dtype(answers)
    is_regression = is_number and (classes > MOST_CLASSES or (answers.astype(float) % 1).any())
    if not is_number and classes > 5 * MOST_CLASSES:
        raise DataError(f"{target!r} has {classes} different values. Predict a column with fewer.")
    inputs = table.drop(columns=[target, id], errors="ignore")
    unused = [name for name, cells in inputs.items() if _is_unused(cells)]
    inputs = inputs.drop(columns=unused)
    if inputs.empty:
        raise DataError(f"No column is left to predict {target!r} from. Add some to the table.")
    kind = HistGradientBoostingRegressor if is_regression else HistGradientBoostingClassifier
    trees = kind(max_depth=3, learning_rate=0.08, min_samples_leaf=10, random_state=0)
    note = f"Fitted gradient-boosted trees to predict {target!r} from {len(table):,} rows."
    note += f" Left out, as ids, free text or empty: {listed(unused)}." if unused else ""
    return make_pipeline(_encoder(inputs), trees).fit(inputs, answers), note


def _is_unused(cells: "pd.Series[Any]") -> bool:
    return bool(cells.isna().all()) or (names_rows(cells) and as_durations(cells) is None)


def _encoder(inputs: pd.DataFrame) -> Any:
    dates = list(inputs.select_dtypes(["datetime", "datetimetz"]))
    spans = [name for name, cells in inputs.items() if as_durations(cells) is not None]
    text = [name for name in inputs.select_dtypes(["object", "string"]) if name not in spans]
    one_hot = OneHotEncoder(handle_unknown="ignore", max_categories=30, sparse_output=False)
    days = ((FunctionTransformer(_as_days), [name]) for name in dates)  # apart, to stay exact
    seconds = ((FunctionTransformer(_as_seconds), [name]) for name in spans)
    return make_column_transformer(*days, *seconds, (one_hot, text), remainder="passthrough")


def _as_days(dates: pd.DataFrame) -> pd.DataFrame:
    epoch, day = pd.Timestamp(0, tz="UTC").as_unit("s"), pd.Timedelta(days=1).as_unit("s")
    return pd.DataFrame(
        {name: (pd.to_datetime(c, utc=True) - epoch) / day for name, c in dates.items()}
    )


def _as_seconds(spans: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({name: pd.to_timedelta(c).dt.total_seconds() for name, c in spans.items()})
