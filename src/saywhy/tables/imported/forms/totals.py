"""The line or column of a table that is no feature, but the sum of the others."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats

from saywhy.errors import AttributionError, warn
from saywhy.tables.frames import Floats, is_blank
from saywhy.tables.imported import headers
from saywhy.tables.imported.attributions import UNKNOWN, Attributions, last_digits, summed
from saywhy.tables.imported.forms.conditions import condition

# The chance that some feature's weights would come so close to the sum of the others.
_RARE, _UNLIKELY, _SUSPECT = 0.002, 0.02, 0.3


class _Sum(NamedTuple):
    """A line that equals the sum of the others in most rows."""

    name: str
    has_base: bool  # and is so the model's output
    is_everywhere: bool
    is_named: bool  # like a total
    chance: float


def without_total(given: Attributions, features: Collection[str], predictions: Any) -> Attributions:
    """`features` are the columns of the user's rows."""
    # A line such as "f(x) = 250" has another name in each case.
    stems = {name: found.name if (found := condition(name)) else name for name in given.names}
    lines, count = summed(given.table, list(stems.values())), len(given.weights)
    valued = {stem for name, stem in stems.items() if _has_value(given, name)}
    spare = [n for n in lines.columns if n not in {*features, *valued} and n.lower() != "label"]
    outputs = headers.named("prediction", spare)
    total = _total(given, lines, features, valued, predictions)
    if outputs and not total:
        total = _total(given, lines.drop(columns=outputs), features, valued, predictions)
    # A line that is named as the prediction, and is no total, holds the predictions.
    if predictions is None and (own := [n for n in outputs if not total or n != total.name]):
        given = replace(given, predictions=lines[own[0]].to_numpy().reshape(count, -1))
    if total and total.has_base:
        given = replace(given, total=lines[total.name].to_numpy().reshape(count, -1))
    if not (kept := [n for n in stems if stems[n] not in (*outputs, total and total.name)]):
        raise AttributionError("The table has no weights. Give a line for each feature.")
    return replace(given, table=given.table[kept])


def _has_value(given: Attributions, name: str) -> bool:
    """A total's line may repeat its weight as its value."""
    cells = given.values.get(name, UNKNOWN)
    weights = given.table[name].to_numpy()[:: given.outputs][list(cells.index)]
    is_own = pd.to_numeric(cells, errors="coerce") == weights
    return bool(condition(name) or (~is_blank(cells) & ~is_own).any())


def _total(
    given: Attributions,
    lines: pd.DataFrame,
    features: Collection[str],
    valued: Collection[str],
    predictions: Any,
) -> _Sum | None:
    # A feature's weight may equal the total too, where the others cancel. And where the base is too
    # small to tell, it is more likely in the total than not.
    sums = sorted(_sums(lines, given.base), key=lambda one: (one.is_named, one.has_base))[::-1]
    for one in sums:
        if one.chance < _RARE and (one.is_named or one.name not in features):
            if one.is_everywhere:
                return one
            raise AttributionError(
                f"{one.name!r} is the sum of the other weights in most rows, as a total is, but "
                "not in all. Correct the others, or remove it."
            )
    # The numbers are too few or too short to show it, so some other sign must.
    sums = [one for one in sums if one.is_everywhere and one.name not in features]
    for one in (one for one in sums if one.name not in valued):
        others = set(lines) - {one.name}
        # An encoded column is not among the rows either, and a feature with a gap has no value.
        is_encoded = any(feature in one.name for feature in features if len(feature) > 1)
        # A weight is seldom as large as the whole prediction.
        is_alone = others <= set(valued) and one.has_base and one.chance < _UNLIKELY
        is_odd = not is_encoded if others <= set(features) else is_alone
        if one.is_named or is_odd or _is_predicted(lines[one.name], predictions):
            return one
    sums = [
        one for one in sums if one.chance < _SUSPECT and (one.is_named or one.name not in valued)
    ]
    # Predictions are held against the base and the weights later.
    if not sums or (predictions is not None and given.base is not None):
        return None
    one = min(sums, key=lambda one: one.chance)
    doubt = (
        f"The weight of {one.name!r} equals the sum of the others. If it is their total, remove "
        "it, and if it is a feature, pass 'rows'."
    )
    # In a lone row of short numbers, some weight often comes within rounding of the sum.
    is_close = (one.has_base or not given.is_ordered) and one.chance < _UNLIKELY
    if is_close or len(lines) > 1 or one.name == lines.columns[-1]:
        raise AttributionError(doubt)
    warn(doubt)
    return None


def _sums(lines: pd.DataFrame, base: Floats | None) -> Iterator[_Sum]:
    table = np.column_stack([lines, np.zeros(len(lines)) if base is None else base.ravel()])
    # A row that is given twice shows nothing more, and one with a gap fails in its own turn.
    table = pd.DataFrame(table).drop_duplicates().to_numpy()
    table = table[~np.isinf(table).any(axis=1) & ~np.isnan(table[:, -1])]
    is_listed, named = ~np.isnan(table[:, :-1]), headers.of_totals(lines.columns)
    for has_base in (False, True) if table[:, -1].any() else (False,):
        terms = np.nan_to_num(table if has_base else table[:, :-1])
        steps, errors = last_digits(terms), np.abs(terms.sum(axis=1, keepdims=True) - 2 * terms)
        holds = is_listed & (errors[:, : lines.shape[1]] <= steps.sum(axis=1, keepdims=True) / 2)
        for place in np.flatnonzero(holds.sum(axis=0) > len(table) / 2).tolist():
            name, rows = str(lines.columns[place]), holds[:, place]
            others = np.delete(terms[rows], place, axis=1)
            telling = np.count_nonzero(others, axis=1) > 1  # two features may simply be alike
            if telling.any() or name in named:
                error, size = errors[rows, place], np.linalg.norm(others, axis=1)
                width = 2 * error + steps[rows].max(axis=1)
                odds = stats.norm.pdf(0, scale=size[telling]) * width[telling]
                chance = lines.shape[1] * float(odds.clip(max=1).prod())
                if (error <= 1e-9 * size).all():  # to its last digits, however few
                    chance = min(chance, _UNLIKELY / 2)
                is_everywhere = bool((rows == is_listed[:, place]).all())
                yield _Sum(name, has_base, is_everywhere, name in named, chance)


def _is_predicted(line: "pd.Series[float]", predictions: Any) -> bool:
    with suppress(TypeError, ValueError):
        numbers, own = np.asarray(predictions, dtype=float).ravel(), line.dropna().iloc[0]
        return any(np.isclose(numbers, one, rtol=1e-3).any() for one in (own, special.expit(own)))
    return False
