"""One face for every kind of model: a table in, and its scores out."""

import warnings
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from saywhy.errors import ModelError, listed, summary
from saywhy.tables.frames import Floats
from saywhy.tables.models.adapter import Output
from saywhy.tables.models.inputs import Inputs
from saywhy.tables.models.sources import Source

_TRIAL_ROWS = 7
_SEVERAL_LABELS = (
    "The model predicts several labels or targets for each row. Explain one at a time: pass a "
    "function that returns that label's probability, with labels=['no', 'yes']."
)

Table = pd.DataFrame | Floats  # an array is what the Pipeline's transformers have already made


class Model:
    """A source bound to the columns of a table. Scores are (rows, classes), or (rows, 1)."""

    def __init__(
        self, source: Source, inputs: Inputs, table: pd.DataFrame, labels: int, threshold: Any
    ) -> None:
        """`table` holds the background's inputs, and `labels` is how many were given."""
        self.source, self.inputs, self._scorer = source, inputs, source.scorer
        if self._scorer.classes and np.ndim(self._scorer.classes[0]):
            raise ModelError(_SEVERAL_LABELS)
        rows = table.head(_TRIAL_ROWS)
        try:
            trial = self._first_run(table, rows)
        except ModelError as error:
            if source.names or not inputs.set_aside:
                raise
            note = f"As the id or the target, {listed(inputs.set_aside)} is not passed to it."
            raise ModelError(f"{error} {note}") from error.__cause__
        self._require_one_target(table, rows, trial.shape[1], labels)
        self.output = self._output(table, trial.shape[1], labels, threshold)
        self.width = 1 if self.output == "value" else max(2, trial.shape[1])
        self.categories, self.gaps = self._categories(table), self._gaps()
        self.is_trees = all(part.adapter.is_trees for part in inputs.parts if part.is_last)

    def _first_run(self, table: pd.DataFrame, rows: pd.DataFrame) -> Floats:
        if isinstance(self.run(lambda made: made, rows), pd.DataFrame):
            self.inputs.conversions = self.source.conversions(self.run(lambda made: made, table))
        try:
            return self._numbers(rows)
        except ModelError:
            if all(part.is_sure for part in self.inputs.parts):
                raise
            self.inputs.conversions = {}  # a step of the user's own may make them itself
            return self._numbers(rows)

    def _require_one_target(
        self, table: pd.DataFrame, rows: pd.DataFrame, width: int, labels: int
    ) -> None:
        scorer = self._scorer
        is_fitted_so = scorer.output == "value" or (not scorer.output and self.source.width)
        rule = scorer.classes and scorer.decisions
        if rule and np.size(self.run(rule, rows)) > len(rows):
            raise ModelError(_SEVERAL_LABELS)
        if width > 1 and is_fitted_so:
            raise ModelError(
                f"The model predicts {width} targets. Pass a function that returns one "
                "prediction a row, such as lambda rows: model.predict(rows)[:, 0]."
            )
        is_guessed = width > 1 and scorer.may_give_logits and not labels
        if is_guessed and self._numbers(table).min(axis=0).max() > 1 - 1e-9:
            raise ModelError(
                f"As logits, the module's {width} outputs give all rows one class. If they are "
                "targets, pass a function that returns one. If they are classes, give 'labels'."
            )

    def _output(self, table: pd.DataFrame, width: int, labels: int, threshold: Any) -> Output:
        """With a threshold, one number that is no probability decides between two classes."""
        own = self._scorer.output or ("probability" if width > 1 else None)
        if own not in (None, "value"):
            return own
        if threshold is None:
            return own or ("probability" if labels == 2 else "value")
        numbers = self._numbers(table)
        is_share = isinstance(threshold, Real) and 0 < float(threshold) < 1
        are_shares = ((numbers >= 0) & (numbers <= 1)).all()
        if labels == 2 and not own and (are_shares or (self._scorer.may_give_logits and is_share)):
            return "probability"
        return "value" if not labels and (is_share or are_shares) else "margin"

    def _categories(self, table: pd.DataFrame) -> dict[str, list[Any]]:
        found = {str(name): list[Any]() for name in self.inputs.conversions if name in table}
        for adapter, columns, is_sure, _ in self.inputs.parts:
            for at, known in adapter.categories().items():
                if (name := columns.get(at)) not in table:
                    continue
                # A step of the user's own may have made bands of an amount, under its name.
                if is_sure or not known or table[name].astype(str).isin(map(str, known)).any():
                    found[str(name)] = known if is_sure and known else found.get(str(name), [])
        return found | {block.name: block.categories[:-1] for block in self.inputs.blocks}

    def _gaps(self) -> dict[str, str]:
        parts = (part for part in self.inputs.parts if not pd.isna(part.adapter.gap))
        return {str(name): str(one.adapter.gap) for one in parts for name in one.columns.values()}

    def are_scored(self, table: pd.DataFrame) -> Any:
        """Some models leave out a row with a gap in fitting, and then give it no score."""
        is_whole = table.notna().all(axis=1).to_numpy()
        return is_whole | (is_whole.all() or np.isfinite(self._numbers(table)).all(axis=1))

    def scores(self, frame: Table) -> Floats:
        scores = self._numbers(frame)
        if not np.isfinite(scores).all():
            raise ModelError(
                "The model returned NaN or infinity. Fill the row's gaps, or make it return a "
                "number for every row, including rows that mix values from the background."
            )
        if self.output == "margin" and scores.shape[1] == 1:
            scores = np.hstack([np.zeros_like(scores), scores])
        elif self.output == "probability" and scores.shape[1] == 1:
            scores = special.expit(scores) if self._scorer.may_give_logits else scores
            scores = np.hstack([1 - scores, scores])
        if scores.shape[1] != self.width:
            raise ModelError(
                f"The model returned {scores.shape[1]} numbers a row, not {self.width}. "
                "Pass a function that returns one prediction, or one probability for each class."
            )
        if self.output == "probability" and self.source.core.has_rival_scores:
            _require_probabilities(scores)
        return scores

    def run(self, function: Callable[[Any], Any], frame: Table) -> Any:
        """Calls `function` on what a Pipeline's last step would get, or any other model itself."""
        try:
            with warnings.catch_warnings():
                # Neither is news: we choose the input's form, and unseen categories are allowed.
                warnings.filterwarnings("ignore", "X does not have valid feature names")
                warnings.filterwarnings("ignore", "Found unknown categories")
                return function(frame if isinstance(frame, np.ndarray) else self.inputs.made(frame))
        except Exception as error:
            raise ModelError(
                f"The model raised {summary(error)}. Check that the columns hold the types and "
                "values that it was fitted on."
            ) from error

    def _numbers(self, frame: Table) -> Floats:
        returned = self.run(self._scorer.scores, frame)
        if hasattr(returned, "detach"):  # a tensor
            returned = returned.detach().cpu().double()
        try:
            numbers = np.asarray(returned, dtype=float)
        except (TypeError, ValueError, RuntimeError):
            raise ModelError(
                "The model returned something other than numbers. Make it return probabilities "
                "or predicted values, not class names."
            ) from None
        numbers = np.atleast_2d(numbers) if len(frame) == 1 else numbers  # it may be squeezed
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
            "return one number a row and give no labels. For points, give the 'threshold'."
        )
