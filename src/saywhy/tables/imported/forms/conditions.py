"""lime's names for a feature in a bin or a category, such as "0.38 < pedigree <= 0.63"."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd
from pandas.api import types

from saywhy.data.evidence import Bin
from saywhy.errors import AttributionError
from saywhy.tables.imported.attributions import UNKNOWN, Attributions, summed

_NUMBER = r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?"
# With spaces, which a column's own name, such as "age>60", seldom has.
_BINS = (
    rf"(?P<low>{_NUMBER}) +< +(?P<name>.+?)(?: +(?:<=|≤) +(?P<high>{_NUMBER}))?",
    rf"(?P<name>.+?) +(?:<=|≤) +(?P<high>{_NUMBER})",
    rf"(?P<name>.+?) +> +(?P<low>{_NUMBER})",
)
CATEGORY = re.compile(r"(?P<name>.*?[^<>=! ]) ?= ?(?P<value>.+)")


class Condition(NamedTuple):
    name: str
    value: str | None = None
    bin: Bin | None = None


def condition(header: str) -> Condition | None:
    for pattern in _BINS:
        if (found := re.fullmatch(pattern, header)) and not CATEGORY.fullmatch(found["name"]):
            edges = (found.groupdict().get(end) for end in ("low", "high"))
            low, high = (None if edge is None else float(edge.replace(",", ".")) for edge in edges)
            # lime keeps two decimals, which leaves nothing of "0.00 < rate <= 0.00".
            is_empty = low is not None and high is not None and low >= high
            return Condition(found["name"], bin=None if is_empty else (low, high))
    found = CATEGORY.fullmatch(header)
    return Condition(found["name"], found["value"]) if found else None


def by_feature(given: Attributions) -> Attributions:
    """One input for each feature, from one for each of its bins or categories."""
    parsed = list(filter(None, map(condition, given.names)))
    rows, columns = given.listed.nonzero()
    lines = pd.DataFrame(parsed).assign(header=given.names).iloc[columns].assign(row=rows)
    if len(twice := lines["name"][lines.duplicated(["row", "name"])]):
        raise AttributionError(
            f"A row has weights in two bins or categories of {twice.iloc[0]!r}. Keep only that of "
            "the row's own, or if these are one-hot columns, pass 'groups'."
        )
    values, bins = {}, {}
    for name, own in lines.set_index("row").groupby("name"):
        # A value says more than its bin.
        binned = own["header"][own["value"].isna()].unique()
        cells = [own["value"].dropna(), *(given.values.get(one, UNKNOWN) for one in binned)]
        values[str(name)] = typed(pd.concat([one.astype(object) for one in cells]))
        bins[str(name)] = own["bin"].dropna()
    # A break-down also has lines such as "rooms = 4", but these add up to the model's output.
    if given.total is None or any(one.value is None for one in parsed):
        # lime's intercept is no average, and its total is no prediction.
        given = replace(given, base=None, total=None, method="lime")
    table = summed(given.table, [one.name for one in parsed])
    # A bin's description is not its feature's.
    return replace(given, table=table, values=values, bins=bins, descriptions={}, is_ordered=False)


def typed(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    """One feature's values, which came as text or among those of other features."""
    cells = cells.sort_index().infer_objects()
    is_text = types.infer_dtype(cells) == "string"
    with suppress(TypeError, ValueError):
        if is_text and not cells.str.fullmatch(r"0\d+").any():  # as codes have
            return pd.to_numeric(cells)
    return cells
