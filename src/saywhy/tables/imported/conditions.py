"""lime's names for a feature in a bin or a category, such as "0.38 < pedigree <= 0.63"."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from saywhy.errors import AttributionError
from saywhy.tables.imported.handover import Handover, Unknown

_NUMBER = r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?"
# With spaces, which a column's own name, such as "age>60", seldom has.
_BINS = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<low>{_NUMBER}) +< +(?P<name>.+?)(?: +(?:<=|≤) +(?P<high>{_NUMBER}))?",
        rf"(?P<name>.+?) +(?:<=|≤) +(?P<high>{_NUMBER})",
        rf"(?P<name>.+?) +> +(?P<low>{_NUMBER})",
    )
]
_CATEGORY = re.compile(r"(?P<name>.*?[^<>=! ]) ?= ?(?P<value>.+)")


def condition(header: str) -> tuple[str, Any] | None:
    """The feature's name, and what the header says of its value."""
    for pattern in _BINS:
        if (found := pattern.fullmatch(header)) and not _CATEGORY.fullmatch(found["name"]):
            edges = (found.groupdict().get(end) for end in ("low", "high"))
            low, high = (None if edge is None else float(edge.replace(",", ".")) for edge in edges)
            # lime keeps two decimals, which leaves nothing of "0.00 < rate <= 0.00".
            is_empty = low is not None and high is not None and low >= high
            return found["name"], Unknown(None if is_empty else (low, high))
    return category(header)


def category(header: str) -> tuple[str, Any] | None:
    if not (found := _CATEGORY.fullmatch(header)):
        return None
    is_code = re.fullmatch(r"0|-?[1-9]\d*", found["value"])
    return found["name"], int(found["value"]) if is_code else found["value"]


def are_conditions(names: "pd.Index[str]", features: Collection[str]) -> bool:
    """lime names every feature so, and among plain names one such is only a name."""
    return all(name not in features and condition(name) for name in names)


def by_feature(handover: Handover) -> Handover:
    """One input for each feature, from one for each of its bins."""
    assert handover.names is not None and handover.listed is not None
    parsed = [found for found in map(condition, handover.names) if found]
    owners, names = pd.factorize(pd.Index([name for name, _ in parsed]))
    weights = np.zeros((len(handover.weights), len(names), handover.weights.shape[2]))
    is_listed = np.zeros(weights.shape[:2], dtype=bool)
    cells = np.full(weights.shape[:2], Unknown(), dtype=object)
    for column, (owner, (name, cell)) in enumerate(zip(owners, parsed, strict=True)):
        rows = handover.listed[:, column]
        if (rows & is_listed[:, owner]).any():
            raise AttributionError(
                f"A row has weights in two bins or categories of {name!r}. Keep only that of the "
                "row's own, or if these are one-hot columns, pass 'groups'."
            )
        weights[rows, owner], is_listed[rows, owner] = handover.weights[rows, column], True
        values = handover.values if isinstance(cell, Unknown) else None  # these say more than a bin
        cells[rows, owner] = cell if values is None else values.iloc[rows, column]
    # A break-down also has lines such as "rooms = 4", but these add up to the model's output.
    is_lime = handover.total is None or any(isinstance(cell, Unknown) for _, cell in parsed)
    if is_lime:  # whose intercept is no average, and whose total is no prediction
        handover = replace(handover, base=None, total=None, method="lime")
    return replace(
        handover,
        weights=weights,
        names=list(names),
        is_ordered=False,
        listed=is_listed,
        values=pd.DataFrame(cells),
    )
