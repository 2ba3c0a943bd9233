"""Attributions in a frame: what its columns and lines are, be it wide or long."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from saywhy.errors import AttributionError, listed, warn
from saywhy.tables.background.profiles import plain
from saywhy.tables.frames import Floats, is_blank
from saywhy.tables.imported import headers
from saywhy.tables.imported.alignment import Tables, labels_of
from saywhy.tables.imported.attributions import Attributions, cells_of
from saywhy.tables.imported.forms.conditions import by_feature, condition, typed
from saywhy.tables.imported.forms.totals import without_total


def from_frame(frame: pd.DataFrame, tables: Tables, features: Collection[str]) -> Attributions:
    """`features` are known to be features, whatever else their names suggest."""
    stated = tables.predictions
    named = [n for n in headers.named("prediction", frame.columns) if _predicts(frame[n], features)]
    if stated is None and len(named) > 1:
        raise AttributionError(
            f"The columns {listed(named)} may each be the prediction. Name one as 'predictions'."
        )
    column = next(iter(named), None) if stated is None else stated
    predicted = frame.pop(column) if isinstance(column, str) and column in frame else None
    stated = stated if predicted is None else predicted
    if (long := headers.of_long_form(frame.columns)) and not types.is_numeric_dtype(frame[long[0]]):
        given = _from_long(frame, long, predicted, features)
    else:
        frame = frame.drop(columns=[*named, tables.target], errors="ignore")
        given = _from_wide(frame, predicted, features)
    given = without_total(given, features, stated)
    if "" in given.names:
        raise AttributionError("A weight has no feature. Name it in the empty cell.")
    spare = [name for name in given.names if name not in features]
    if given.is_ordered:
        _require_weights(given.table, spare, has_predictions=stated is not None)
    # lime names every feature so, and among plain names one such is only a name.
    if spare != given.names or not all(map(condition, spare)):
        return given
    if given.is_ordered:  # a row has no weight, or a weight of 0, in the bins that it is not in
        given = replace(given, table=given.table.replace([0, np.inf], np.nan), values={})
    return by_feature(given)


def _from_wide(frame: pd.DataFrame, predicted: Any, features: Collection[str]) -> Attributions:
    """A column for each feature."""
    spare = [name for name in frame.columns if name not in features]
    named = headers.named("base", spare)
    bases = [name for name in named if "value" in name.lower() or frame[name].nunique() == 1]
    weights = frame.drop(columns=bases)
    if marked := headers.marked(name for name in spare if name not in bases):
        weights = frame[list(marked)].rename(columns=marked)
    words = [n for n in weights.select_dtypes(exclude="number") if n not in features]
    if notes := [n for n in words if pd.to_numeric(weights[n], errors="coerce").isna().all()]:
        warn(
            f"No weights are in {listed(notes)}, so that is left out. If it names the rows or the "
            "predicted class, pass it as 'id' or 'predictions'."
        )
        weights = weights.drop(columns=notes)
    if weights.empty:
        raise AttributionError("The table has no weights. Give one column for each feature.")
    return Attributions.of(
        _numbers(weights)[:, :, None],
        list(weights.columns),
        index=labels_of(frame),
        base=_numbers(frame[bases[:1]]) if bases else None,
        values=cells_of(frame.filter(list(marked.values()))),
        predictions=None if predicted is None else predicted.to_numpy(),
    )


def _from_long(
    frame: pd.DataFrame, columns: headers.Long, predicted: Any, features: Collection[str]
) -> Attributions:
    """A line for each row and feature."""
    has_ids = frame.index.name is not None or frame.index.has_duplicates
    ids = frame.index if has_ids else np.zeros(len(frame))
    rows, index = pd.factorize(ids, use_na_sentinel=False)
    names = frame[columns.feature].astype("string").fillna("").str.strip().to_numpy()
    outputs, labels, about = _classes(frame, rows)
    keys = pd.MultiIndex.from_arrays([rows, outputs, names])
    if keys.has_duplicates:
        raise AttributionError(
            f"The feature {names[keys.duplicated()][0]!r} has several weights in one row. Name the "
            "column that tells the rows apart as 'id', and call that of the class 'class'."
        )
    lines, shape = frame.set_axis(keys), (len(index), outputs.max() + 1)
    weights = pd.Series(_numbers(lines[[columns.weight]])[:, 0], keys)
    table = weights.where(np.isfinite(weights), np.inf).unstack()[pd.unique(names)]
    base = None
    if starts := headers.named("base", (name for name in table.columns if name not in features)):
        base = table.pop(starts[0]).to_numpy().reshape(shape)
    elif bases := headers.named("base", frame.columns):
        base = _numbers(lines[bases[:1]].groupby(level=[0, 1]).first()).reshape(shape)
    if predicted is not None:
        is_score = types.is_float_dtype(predicted)  # of which each class has its own
        if is_score and about:
            raise AttributionError(
                f"Column {predicted.name!r} may be the score of the line's class or of another. "
                "Pass every class's as 'predictions', or remove the column of classes and name one "
                "as 'positive'."
            )
        predicted = predicted.groupby([rows, outputs * is_score]).first().unstack().to_numpy()
    once = ~keys.droplevel(1).duplicated()
    each = frame.set_axis(rows)[once].groupby(names[once])
    return Attributions(
        table=table.reset_index(drop=True),
        outputs=shape[1],
        is_ordered=False,
        index=pd.Index(index, name=frame.index.name) if has_ids else None,
        base=base,
        values={str(name): typed(own[columns.value]) for name, own in each if columns.value},
        descriptions={
            str(name): said.iloc[0]
            for header in headers.named("description", frame.columns)
            for name, cells in each[header]
            # One that differs between rows is of their values.
            if (said := cells[~is_blank(cells)].astype(str)).nunique() == 1
        },
        predictions=predicted,
        labels=labels,
        about=about,
    )


def _classes(frame: pd.DataFrame, rows: Any) -> tuple[Any, Any, Any]:
    """Each line's output, and either the outputs' labels or the class of each row's only one."""
    if not (found := headers.named("class", frame.columns)):
        return np.zeros_like(rows), None, None
    classes = frame[found[0]]
    if classes.isna().any():
        raise AttributionError(f"Column {found[0]!r} has an empty cell. Name the class there.")
    counts = classes.groupby(rows).nunique()
    if (counts == 1).all():
        return np.zeros_like(rows), None, list(map(plain, classes.groupby(rows).first()))
    outputs, labels = pd.factorize(classes, sort=True)
    if (counts < len(labels)).any():
        raise AttributionError(
            f"Some rows have weights for only some of the classes in {found[0]!r}. Give each row "
            "those of every class, or of the predicted one alone."
        )
    return outputs, list(map(plain, labels)), None


def _numbers(frame: pd.DataFrame) -> Floats:
    numbers = frame.apply(pd.to_numeric, errors="coerce")
    for name in frame.select_dtypes(exclude="number"):
        words = frame[name][numbers[name].isna() & frame[name].notna()]
        if len(words) or not types.is_string_dtype(frame[name].dtype):
            raise AttributionError(
                f"Column {name!r} holds {[*words, *frame[name]][0]!r}, which is not a weight. "
                "Correct or remove it, or name the column as 'id', 'target' or 'predictions'.",
                column=str(name),
            )
    return np.asarray(numbers.to_numpy(dtype=float, na_value=np.nan))


def _predicts(cells: "pd.Series[Any]", features: Collection[str]) -> bool:
    """Not if it holds the weights of a feature so named, which are fractions of either sign."""
    if not types.is_float_dtype(cells) or (cells.dropna() % 1 == 0).all():
        return True
    return str(cells.name).lower() != "label" and not (cells.name in features and (cells < 0).any())


def _require_weights(table: pd.DataFrame, spare: list[str], *, has_predictions: bool) -> None:
    """A wide table's ids and scores would pass for weights."""
    if not has_predictions and (scores := headers.named("score", spare)):
        raise AttributionError(
            f"The numbers in {listed(scores)} are taken to be the model's output, and no weights. "
            "Pass that column as 'predictions'. If it is a feature, rename it or pass 'rows'."
        )
    is_whole = ((table % 1 == 0) & (table >= 0)).all()
    if is_whole.all():
        return
    others = table.loc[:, ~is_whole].abs()
    # The chance that a feature's weights would all be whole, by how many of the others' are.
    chance = (((others % 1 == 0).sum().sum() + 1) / (others.size + 2)) ** len(table)
    for name in (n for n in spare if is_whole[n] and table[n].max() > 1):
        is_key = len(table) > 2 and table[name].is_unique
        if is_key or chance < 0.1 or table[name].max() > 20 * others.max().max():
            raise AttributionError(
                f"Unlike the other weights, those in {name!r} are whole numbers. If that names the "
                "rows, pass it as 'id', and if it is a feature, pass 'rows'. Otherwise remove it."
            )
