"""The line or column of a table that is no feature, but the sum of the others."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats

from saywhy.errors import AttributionError, warn
from saywhy.tables.frames import Floats, is_blank
from saywhy.tables.imported import headers
from saywhy.tables.imported.conditions import condition
from saywhy.tables.imported.handover import UNKNOWN, Handover, summed
from saywhy.tables.imported.rounding import steps

# The chance that some feature's weights would come so close to the sum of the others.
_RARE, _UNLIKELY, _SUSPECT = 0.002, 0.02, 0.3


class Total(NamedTuple):
    name: str
    has_base: bool  # and is so the model's output


class _Match(NamedTuple):
    total: Total
    chance: float
    is_exact: bool
    is_everywhere: bool

    @property
    def is_suspect(self) -> bool:
        return self.is_exact or self.chance < _SUSPECT

    @property
    def is_close(self) -> bool:
        return self.is_exact or self.chance < _UNLIKELY

    @property
    def is_likely(self) -> bool:
        """A weight is seldom as large as the whole prediction."""
        return self.total.has_base and self.is_close


def without_total(handover: Handover, features: Collection[str], predictions: Any) -> Handover:
    """`features` are the columns of the user's rows."""
    names, count = handover.names, len(handover.weights)
    # A line such as "f(x) = 250" has another name in each case.
    stems = [found.name if (found := condition(name)) else name for name in names]
    lines = summed(handover.table, stems)
    valued = {stem for name, stem in zip(names, stems, strict=True) if _has_value(handover, name)}
    find = partial(_find, handover, features=features, valued=valued, predictions=predictions)
    total = find(lines)
    # A line that is named as the prediction, and is no total, holds the predictions.
    known = {*features, *valued, total and total.name}
    outputs = [
        n
        for n in headers.named("prediction", lines.columns)
        if n not in known and n.lower() != "label"
    ]
    if outputs and not total:
        total = find(lines.drop(columns=outputs))
    if outputs and predictions is None:
        handover = replace(handover, predictions=lines[outputs[0]].to_numpy().reshape(count, -1))
    if total and total.has_base:
        handover = replace(handover, total=lines[total.name].to_numpy().reshape(count, -1))
    if not any(kept := [stem not in (*outputs, total and total.name) for stem in stems]):
        raise AttributionError("The table has no weights. Give a line for each feature.")
    return replace(handover, table=handover.table.loc[:, kept])


def _has_value(handover: Handover, name: str) -> bool:
    """A total's line may repeat its weight as its value."""
    cells = handover.values.get(name, UNKNOWN)
    weights = handover.table[name].to_numpy()[:: handover.outputs][list(cells.index)]
    is_own = pd.to_numeric(cells, errors="coerce") == weights
    return bool(condition(name) or (~is_blank(cells) & ~is_own).any())


def _find(
    handover: Handover,
    weights: pd.DataFrame,
    features: Collection[str],
    valued: Collection[str],
    predictions: Any,
) -> Total | None:
    base = None if handover.base is None else handover.base.ravel()
    matches = _matches(weights, base)
    named = headers.of_totals(weights.columns)
    # A feature's weight may equal the total too, where the others cancel.
    for match in sorted(matches, key=lambda one: one.total.name in named)[::-1]:
        name, is_rare = match.total.name, match.chance < _RARE
        if name in features:
            is_total = is_rare and name in named
        elif name in valued:
            is_total = is_rare
        else:
            is_total = (
                is_rare
                or name in named
                or _is_predicted(weights[name], predictions)
                or _is_odd_one_out(match, weights.columns, features, valued)
            )
        if is_total and match.is_everywhere:
            return match.total
        if is_total and is_rare:
            raise AttributionError(
                f"{name!r} is the sum of the other weights in most rows, as a total is, but not "
                "in all. Correct the others, or remove it."
            )
    doubtful = [
        match
        for match in matches
        if match.is_everywhere and match.is_suspect and match.total.name not in features
        if match.total.name not in valued or match.total.name in named
    ]
    # Predictions are held against the base and the weights later.
    if not doubtful or (predictions is not None and base is not None):
        return None
    match = min(doubtful[::-1], key=lambda one: one.chance)
    total = match.total
    said = f"The weight of {total.name!r} equals the sum of the others"
    if match.is_likely:
        warn(f"{said} and the base, so it is taken as the total. If it is a feature, pass 'rows'.")
        return total
    doubt = f"{said}. If it is their total, remove it, and if it is a feature, pass 'rows'."
    # Among a few short numbers, some weight often comes within rounding of the sum.
    if not handover.is_ordered and (match.is_close or total.name == weights.columns[-1]):
        raise AttributionError(doubt)
    warn(doubt)
    return None


def _matches(weights: pd.DataFrame, base: Floats | None) -> list[_Match]:
    start = np.zeros(len(weights)) if base is None else base
    table = np.column_stack([weights.to_numpy(dtype=float), start])
    # A row that is given twice shows nothing more, and one with a gap fails in its own turn.
    table = pd.DataFrame(table).drop_duplicates().to_numpy()
    table = table[~np.isinf(table).any(axis=1) & ~np.isnan(table[:, -1])]
    is_listed, found = ~np.isnan(table[:, :-1]), []
    named = headers.of_totals(weights.columns)
    for has_base in (True, False) if table[:, -1].any() else (False,):
        terms = np.nan_to_num(table if has_base else table[:, :-1])
        own, step = terms[:, : weights.shape[1]], steps(terms)
        errors = np.abs(terms.sum(axis=1, keepdims=True) - 2 * own)
        holds = is_listed & (errors <= step.sum(axis=1, keepdims=True) / 2)
        for place in np.flatnonzero(holds.sum(axis=0) > len(table) / 2).tolist():
            name, rows = str(weights.columns[place]), holds[:, place]
            others = np.delete(terms[rows], place, axis=1)
            telling = np.count_nonzero(others, axis=1) > 1  # two features may simply be alike
            if telling.any() or name in named:
                error, size = errors[rows, place], np.linalg.norm(others, axis=1)
                width = 2 * error + step[rows].max(axis=1)
                odds = stats.norm.pdf(0, scale=size[telling]) * width[telling]
                chance = weights.shape[1] * float(odds.clip(max=1).prod())
                is_everywhere = bool((rows == is_listed[:, place]).all())
                is_exact = bool((error <= 1e-9 * size).all())
                found.append(_Match(Total(name, has_base), chance, is_exact, is_everywhere))
    # Where the base is too small to tell, it is more likely in the total than not.
    return sorted(found, key=lambda match: match.total.has_base)


def _is_odd_one_out(
    match: _Match, names: Collection[str], features: Collection[str], valued: Collection[str]
) -> bool:
    """An encoded column is not among the rows either, and a feature with a gap has no value."""
    name = match.total.name
    others = {other for other in names if other != name}
    if others <= set(features):
        return not any(feature in name for feature in features if len(feature) > 1)
    return others <= set(valued) and match.is_likely


def _is_predicted(line: "pd.Series[float]", predictions: Any) -> bool:
    with suppress(TypeError, ValueError):
        numbers, own = np.asarray(predictions, dtype=float).ravel(), line.dropna().iloc[0]
        return any(np.isclose(numbers, one, rtol=1e-3).any() for one in (own, special.expit(own)))
    return False
