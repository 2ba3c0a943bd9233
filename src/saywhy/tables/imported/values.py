"""What there is to say of each value: from the rows, or from the attributions, or nothing."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types

from saywhy.data.evidence import Kind
from saywhy.data.glossary import Feature, Glossary
from saywhy.data.values import Value, as_date, stands_for
from saywhy.errors import RowsError, blaming, listed, warn
from saywhy.tables import frames
from saywhy.tables.background.profiles import Columns, Profile, plain, profile
from saywhy.tables.imported.attributions import UNKNOWN, Cells
from saywhy.tables.imported.originals import Originals

_SCALED = 2.5  # the most that a scaled column's median lies from 0, even in a single row
_FEWEST = 20  # values, to show a mean and a spread


class Values(NamedTuple):
    facts: dict[str, dict[Any, dict[str, Any]]]  # by column and row, as the fields of a Factor
    cells: Cells
    background: Columns  # those that hold a column as the texts tell it


def values_of(found: Originals, glossary: Glossary) -> Values:
    told, bins = (_of_rows(found, glossary), {}) if found.rows else _of_attributions(found)
    facts, background = {}, {}
    for name, cells in told.items():
        entry, usual = glossary.feature(name), found.background.get(name)
        if usual is None or _names_codes(cells, usual):
            each = [_alone(plain(cell), entry) for cell in cells.array]
        else:
            is_category = name in found.categories and not entry.bands
            background[name] = usual, profile(usual, entry.missing, is_category=is_category)
            with blaming(RowsError):
                conformed = frames.conformed(cells.to_frame(name), usual.to_frame(name))
            told[name] = conformed[name].set_axis(cells.index)
            each = _beside(told[name], background[name][1])
        edges = bins.get(name, UNKNOWN).items()
        facts[name] = {row: {"is_value_known": False, "bin": bin} for row, bin in edges}
        facts[name] |= zip(cells.index, each, strict=True)
    return Values(facts, told, background)


def _of_rows(found: Originals, glossary: Glossary) -> Cells:
    """But with lime's and shap's names for codes to which the glossary gives no meaning."""
    rows, own = found.rows, found.given.values
    # A scaler changes a column's values, but not their order.
    pairs = (pd.concat([_numbers(own[n]), _numbers(rows[n])], axis=1).dropna() for n in rows)
    agrees = [
        two.corr("spearman").to_numpy()[0, 1] > 0.9 for two in pairs if min(two.nunique()) > 1
    ]
    if agrees and np.mean(agrees) < 0.5:
        raise RowsError(
            "The rows do not have the values that came with the attributions. Pass the same rows, "
            "in the same order."
        )
    if scaled := _scaled({name: _numbers(cells) for name, cells in rows.items()}):
        warn(
            f"The values of {listed(scaled, 3)} look scaled, and are told as they are. If they "
            "are scaled, pass 'rows' in their original units."
        )
    coded = [name for name in rows if _names_codes(own[name], rows[name])]
    return rows | {n: own[n] for n in coded if not any(map(glossary.feature(n).phrase_of, rows[n]))}


def _of_attributions(found: Originals) -> tuple[Cells, Cells]:
    """Their values and bins are as the model saw them, which may be in no unit."""
    values, bins = found.given.values, found.given.bins
    numbers = {name: _numbers(cells) for name, cells in values.items()}
    for name, own in bins.items():
        edges = own.map(lambda bin: max((end for end in bin if end is not None), key=abs))
        numbers[name] = numbers[name].combine_first(edges.astype(float))
    if scaled := _scaled(numbers):
        warn(
            f"The attributions' own values for {listed(scaled, 3)} look scaled, so the texts leave "
            "them out. Pass the table in its original units as 'rows'."
        )
    left_out = dict.fromkeys(scaled, UNKNOWN)
    return values | left_out, bins | left_out


def _scaled(numbers: Cells) -> list[str]:
    """All the measurements if all are small fractions, and else any that look standardized."""
    measured = {name: own for name, own in numbers.items() if not own.isin([0, 1]).all()}
    small = {n: own for n, own in measured.items() if own.abs().median() < _SCALED and any(own % 1)}
    return [
        name
        for name, own in small.items()
        if len(small) == len(measured)
        or (len(own) >= _FEWEST and abs(own.mean()) < 0.4 and 0.6 < own.std() < 1.4)
    ]


def _numbers(cells: "pd.Series[Any]") -> "pd.Series[float]":
    cells = cells.dropna().infer_objects()
    return (cells if types.is_numeric_dtype(cells) else UNKNOWN).astype(float)


def _names_codes(own: "pd.Series[Any]", column: "pd.Series[Any]") -> bool:
    is_text = column.dtype.kind in "iuf" and types.infer_dtype(own) == "string"
    return is_text and pd.to_numeric(own.dropna(), errors="coerce").hasnans


def _beside(cells: "pd.Series[Any]", usual: Profile) -> list[dict[str, Any]]:
    shared = {"kind": usual.kind, "typical": usual.typical, "unit": usual.unit}
    each = usual.values(cells), usual.percentiles(cells), usual.are_unseen(cells)
    return [
        shared | {"value": value, "percentile": place, "unseen": unseen}
        for value, place, unseen in zip(*each, strict=True)
    ]


def _alone(value: Value, entry: Feature) -> dict[str, Any]:
    """With no background, each value is judged alone, and so in any batch alike."""
    kind: Kind
    if value is None or any(stands_for(key, value) for key in entry.missing):
        return {}
    if isinstance(value, bool):
        kind = "yes_no"
    elif isinstance(value, str) and value not in ("inf", "-inf"):
        kind = "date" if as_date(value) else "category"
    else:  # a 0 or a 1 may be an answer or a code, which "a smoker of 1" would make an amount
        kind = "category" if value in (0, 1) else "number"
    return {"kind": kind, "value": value}
