"""What saywhy asks of a model. Each family's adapter answers what it knows."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from saywhy.tables.frames import Floats, Indices
from saywhy.tables.trees import Forest

Output = Literal["probability", "margin", "value"]
Link = Literal["identity", "logit"]  # from the sum of a model's terms to its scores
Conversion = Callable[["pd.Series[Any]"], "pd.Series[Any]"]
Arriving = Mapping[int, "pd.Series[Any]"]  # a table's columns, by the input that each becomes


def as_floats(matrix: Any) -> Any:
    return matrix if sparse.issparse(matrix) else np.asarray(matrix, dtype=float)


@dataclass(frozen=True)
class Linear:
    coefficients: Floats  # (terms, outputs)
    intercept: Floats
    columns: Indices  # the input that each term comes from
    numbers: Callable[[Any], Any] = as_floats  # from the inputs to the terms


class Adapter:
    """This one is a function's, which says nothing of itself."""

    names: list[str] | None = None  # of its inputs
    width: int | None = None
    output: Output | None = None  # None where only its scores can show
    classes: list[Any] | None = None
    codes: tuple[Any, ...] = ()  # what it calls its classes, where saywhy has other names
    threshold: float | None = 0.5  # the score from which `positive` is predicted, if it is known
    positive: Any = None  # None is the second class
    link: Link | None = None  # None where its scores are no such sum
    gap: Any = None  # what stands for one, besides NaN
    decisions: Callable[[Any], Any] | None = None  # its own rule, where it has one

    is_trees = False
    may_give_logits = False
    has_rival_scores = True  # its probabilities add up to 1
    takes_absent_as_gap = False  # in a sparse matrix

    def __init__(self, model: Any) -> None:
        self.model = model

    def require_scores(self) -> None:
        """Refuses a model that has no score to explain."""

    def scores(self, inputs: Any) -> Any:
        return self.model(inputs)

    @property
    def takes_array(self) -> bool:
        """Whether only their order tells it which column is which."""
        return self.names is None and self.width is not None

    def contained(self, table: pd.DataFrame) -> Any:
        """For one that takes neither a frame nor an array."""
        return None

    def stored(self, column: Hashable) -> str:
        """A table's column, as `names` would spell it."""
        return str(column)

    def categories(self) -> dict[int, list[Any]]:
        """The inputs that it treats as categories, each with those that it is known to know."""
        return {}

    def conversions(self, columns: Arriving) -> dict[int, Conversion]:
        """For inputs that it reads rightly only in the type that it was fitted on."""
        return {}

    def spans(self) -> dict[int, tuple[float, float]]:
        """Where the values of each input lay when it was fitted, roughly."""
        terms = self.terms()
        return terms.spans() if isinstance(terms, Forest) else {}

    def terms(self) -> Forest | Linear | None:
        """The parts that it adds up, if it is such a sum."""
        return None


def usual_link(output: Output | None) -> Link:
    return "logit" if output == "probability" else "identity"


def as_category(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    return cells.astype("category")


def as_number(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    return cells.astype(float)


def is_category(cells: "pd.Series[Any]") -> bool:
    return isinstance(cells.dtype, pd.CategoricalDtype)
