"""lime's names for a feature in a bin or a category, such as "0.38 < pedigree <= 0.63"."""

import re
from typing import Any

from saywhy.tables.imports.held import Unknown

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
