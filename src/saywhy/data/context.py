"""What a live run knows beyond its records, and only a page draws."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from saywhy.data.glossary import Glossary
from saywhy.data.values import Value


@dataclass(frozen=True, kw_only=True)
class Spread:
    """Of a column of the background. Numbers and dates have a histogram from `low` to `high`."""

    low: Value = None
    high: Value = None
    counts: tuple[int, ...] = ()
    shares: Mapping[Value, float] = field(default_factory=dict)  # of each category, and of gaps


@dataclass(frozen=True, eq=False)
class Context:
    glossary: Glossary = field(default_factory=Glossary)
    spreads: Mapping[str, Spread] = field(default_factory=dict)
