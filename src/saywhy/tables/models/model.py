"""One face for every kind of model: the columns it takes and the scores it gives."""

import copy
import warnings
from collections.abc import Callable, Collection, Hashable
from typing import Any

import numpy as np
import pandas as pd

from saywhy.errors import DataError, ModelError, listed, summary
from saywhy.tables.frames import Floats, require_columns
from saywhy.tables.models import pipelines
from saywhy.tables.models.boosters import with_categories
from saywhy.tables.models.sources import Output, Source

_MOST_KEPT = 256  # rows

Table = pd.DataFrame | Floats  # an array is what the Pipeline's transformers have already made


class Model:
    """A source bound to the columns of a table. Scores are (rows, classes), or (rows, 1)."""

    def __init__(
        self,
        source: Source,
        table: pd.DataFrame,
        *,
        set_aside: Collection[str | None],
        named: bool,
        labels: int | None,
    ) -> None:
        self.source = source
        self._latest: tuple[pd.DataFrame, Any] | None = None
        self._inputs = _inputs(source, table, set_aside)
        dropped = pipelines.dropped_columns(source.estimator)
        self.columns = [column for column in self._inputs if column not in dropped]
        require_columns(table, self.columns)
        # A model fitted without names expects an array, unless the columns had numbers for names.
        unnamed = source.names is None and source.width is not None
        numbered = not any(isinstance(column, str) for column in self.columns)
        has_categories = bool(source.booster and source.booster.categorical)
        is_array = (unnamed and not numbered) or not (named or source.names)
        self._takes_array = is_array and not has_categories
        try:
            trial = self._numbers(self.inputs_of(table).head(7))
        except ModelError as error:
            absent = [name for name in table if str(name) in set_aside and name not in self.columns]
            note = f" As the id or the target, {listed(absent)} is not passed to it."
            raise ModelError(
                f"{error}{note * bool(absent and not source.names)}"
            ) from error.__cause__
        if trial.shape[1] > 1 and source.output is None and source.width is not None:
            raise ModelError(
                f"The model predicts {trial.shape[1]} targets. Pass a function that returns one "
                "prediction a row, such as lambda rows: model.predict(rows)[:, 0]."
            )
        is_score = trial.shape[1] > 1 or labels == 2
        self.output: Output = source.output or ("probability" if is_score else "value")
        self.width = 1 if self.output == "value" else max(2, trial.shape[1])

    def inputs_of(self, table: pd.DataFrame) -> pd.DataFrame:
        """The columns that the model takes, in its order and types."""
        booster = self.source.booster
        return with_categories(table[self.columns], booster) if booster else table[self.columns]

    def _as_input(self, frame: pd.DataFrame) -> Any:
        """The frame in the form that the user's model takes."""
        if len(self._inputs) > len(self.columns):
            frame = frame.reindex(columns=self._inputs)
        return frame.to_numpy() if self._takes_array else frame

    def scores(self, frame: Table) -> Floats:
        scores = self._numbers(frame)
        if not np.isfinite(scores).all():
            raise ModelError(
                "The model returned NaN or infinity. Make it return a number for every row, "
                "including rows with gaps and rows that mix values from the background."
            )
        if self.output != "value" and scores.shape[1] == 1:
            first = 1 - scores if self.output == "probability" else np.zeros_like(scores)
            scores = np.hstack([first, scores])
        if scores.shape[1] != self.width:
            raise ModelError(
                f"The model returned {scores.shape[1]} numbers a row, not {self.width}. "
                "Pass a function that returns one prediction, or one probability for each class."
            )
        if self.output == "probability":
            _require_probabilities(scores)
        return scores

    def run(self, function: Callable[[Any], Any], frame: Table) -> Any:
        """Calls `function` on what a Pipeline's last step would get, or any other model itself."""
        try:
            with warnings.catch_warnings():
                # Neither is news: we choose the input's form, and unseen categories are allowed.
                warnings.filterwarnings("ignore", "X does not have valid feature names")
                warnings.filterwarnings("ignore", "Found unknown categories")
                return function(self._transformed(frame))
        except Exception as error:
            raise ModelError(
                f"The model raised {summary(error)}. Check that the columns hold the types and "
                "values that it was fitted on."
            ) from error

    def _transformed(self, frame: Table) -> Any:
        """A batch is scored, decided and weighed in turn, and most of each is the transformers."""
        if isinstance(frame, np.ndarray):
            return frame
        if (latest := self._latest) and latest[0] is frame:
            return copy.deepcopy(latest[1])
        table = pipelines.transformed(self.source.front, self._as_input(frame.copy()))
        if self.source.front and len(frame) <= _MOST_KEPT:
            self._latest = frame, copy.deepcopy(table)
        return table

    def _numbers(self, frame: Table) -> Floats:
        returned = self.run(self.source.function, frame)
        try:
            numbers = np.asarray(returned, dtype=float)
        except (TypeError, ValueError):
            raise ModelError(
                "The model returned something other than numbers. Make it return probabilities "
                "or predicted values, not class names."
            ) from None
        if numbers.ndim not in (1, 2) or len(numbers) != len(frame) or not numbers.size:
            raise ModelError(
                f"The model returned shape {numbers.shape} for {len(frame)} rows. Make it return "
                "one number a row, or one probability for each class a row."
            )
        return numbers.reshape(len(frame), -1)


def _require_probabilities(scores: Floats) -> None:
    wrong = (scores < -1e-6).any(axis=1) | (np.abs(scores.sum(axis=1) - 1) > 1e-3)
    if wrong.any():
        raise ModelError(
            f"The model's scores for a row, {listed(scores[wrong][0].round(4).tolist())}, are not "
            "probabilities. Make them lie between 0 and 1 and add up to 1. For a regression, "
            "return one number a row and give no labels."
        )


def _inputs(
    source: Source, table: pd.DataFrame, set_aside: Collection[str | None]
) -> list[Hashable]:
    """The table's names for the model's inputs, in the model's order."""
    if source.names:
        # LightGBM stores a space in a name as an underscore, and boosters store 0 as "0".
        known = {str(column).replace(" ", "_"): column for column in table if source.booster}
        return [name if name in table else known.get(name, name) for name in source.names]
    columns: list[Hashable] = list(table.columns)
    if len(columns) != source.width:
        columns = [column for column in columns if str(column) not in set_aside]
    if not columns:
        raise DataError("The table has only the id and the target. Add the model's columns.")
    if source.width not in (None, len(columns)):
        raise DataError(
            f"The model was fitted on {source.width} unnamed columns, and the table has "
            f"{len(columns)}: {listed(columns)}. Give it just those columns, in their order, or "
            "name the id and target columns so that they are set aside."
        )
    return columns
