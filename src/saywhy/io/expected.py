"""What the flags, the model and the background say of a table before it is read."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal


@dataclass(frozen=True)
class Notation:
    """How the file is written. None leaves it to be seen from the file."""

    decimal: str | None = None
    day_first: bool | None = None
    header: Sequence[str] | None = None  # for a file that has none
    sheet: str | None = None
    zone: str | None = None  # on whose clock the model takes times
    # A file does not say what the model was fitted on.
    dates_as_text: bool = False
    reads_labels: bool = False  # of SPSS and Stata, in place of their codes


@dataclass(frozen=True)
class Known:
    """What a column holds. A flag is a number that is 0 or 1."""

    kind: Literal["number", "whole", "flag", "truth", "date"] | None = None
    categories: Sequence[str] = ()  # those that are text
    year: int | None = None  # a usual one, which gives a two-digit year its century
    layout: str | None = None  # of dates that the model takes as text
    is_naive: bool = False  # its times have no zone
    sizes: tuple[float, float] | None = None  # of a usual and a large number, other than 0
    only_orders: bool = False  # the rows, so that its time zone does not matter


@dataclass(frozen=True)
class Expected:
    columns: Sequence[str] = ()
    known: Mapping[str, Known] = field(default_factory=dict)
    labels: Collection[str] = ()  # columns such as the id, whose text is kept as it is
    target: str | None = None
    unnamed: Sequence[Sequence[str]] = ()  # what a file with no header may hold, in order
    keeps_zeros: bool = True  # "007" is a code, but a model fitted through pandas had 7
    # From the header: any column whose kind of value varies, with the column that it varies by.
    mixed: Callable[[Sequence[str]], Mapping[str, str]] = lambda _: {}

    @cached_property
    def names(self) -> list[str]:
        return [*self.columns, *self.labels, *filter(None, [self.target])]

    def of(self, name: str) -> Known:
        return self.known.get(name, Known())

    def is_typed(self, name: str) -> bool:
        return name in self._inputs if self.columns else name not in self.labels

    @cached_property
    def _inputs(self) -> frozenset[str]:
        return frozenset(self.columns)
