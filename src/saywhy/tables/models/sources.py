"""A user's model, put together from the adapters of its steps, before it has seen a table."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from saywhy.tables.models import pipelines
from saywhy.tables.models.adapter import Adapter, Conversion
from saywhy.tables.models.families import adapter_for
from saywhy.tables.models.families.estimators import Margins
from saywhy.tables.models.pipelines import Layout

_SCORING = "predict", "predict_proba", "decision_function", "score_samples"


class Part(NamedTuple):
    """A step, and the table's column behind each input that gets one unchanged."""

    adapter: Adapter
    columns: dict[int, Any]
    is_sure: bool  # behind a step of the user's own, columns are known only by their names
    is_last: bool


class Source:
    def __init__(self, model: Any) -> None:
        is_method = getattr(model, "__name__", "") in _SCORING and hasattr(model, "__self__")
        self.estimator = model.__self__ if is_method else model
        # `scorer` takes what `front` gives, so that several calls can share one transformation.
        self.front, last = pipelines.halves(self.estimator)
        self.scorer = adapter_for(last)
        method = model.__name__ if is_method else None
        if method == "decision_function" and hasattr(last, "classes_"):
            self.scorer = Margins(last)
        elif method in ("decision_function", "score_samples"):
            self.scorer = Adapter(getattr(last, method))
        self.scorer.require_scores()
        *self.steps, core = pipelines.steps_of(self.estimator)
        self.core = self.scorer if core is self.scorer.model else adapter_for(core)
        entrances = [self._adapter(step) for step in pipelines.entrances(self.estimator)]
        self.entrance = max(entrances, key=lambda one: (bool(one.names), one.takes_array))
        self.names, self.width = self.entrance.names, self.entrance.width

    def _adapter(self, step: Any) -> Adapter:
        if step is self.core.model:
            return self.core
        is_opaque = hasattr(step, "transform") and not hasattr(step, "fit")
        return Adapter(step) if is_opaque else adapter_for(step)

    def parts(self, columns: Layout, *, past_front: bool = False) -> Iterator[Part]:
        model = self.scorer.model if past_front else self.estimator
        for step, layout, is_last in pipelines.arrivals(model, columns):
            adapter = self._adapter(step)
            by_name = {adapter.stored(column): column for column in columns}
            own = map(by_name.get, adapter.names or ()) if layout is None else layout
            placed = {at: column for at, column in enumerate(own) if column is not None}
            yield Part(adapter, placed, layout is not None, is_last)

    @cached_property
    def categories(self) -> dict[str, list[Any]]:
        """Those that the model is sure to know, for reading a file as it was fitted."""
        return {
            part.columns[at]: known
            for part in self.parts(self.names or ())
            for at, known in part.adapter.categories().items()
            if at in part.columns and part.is_sure and known
        }

    def is_as_written(self, written: pd.DataFrame, read: pd.DataFrame, name: str) -> bool:
        """Whether the model knows more of a column as text, such as "007", than as it was read."""

        def scores(cells: Any) -> Any:
            table = read.assign(**{**written, name: cells}).reindex(columns=self.names)
            found = self.scorer.scores(pipelines.transformed(self.front, table))
            return np.reshape(found, (len(table), -1))

        as_read = read[name].convert_dtypes().astype(object).map(str)
        try:
            unknown, own, other = map(scores, ("\n", written[name], as_read))
        except Exception:  # set-up meets the same fault, and names it
            return False
        return bool((own != unknown).sum() > (other != unknown).sum())

    def conversions(self, table: Any) -> dict[Hashable, Conversion]:
        """For what `front` gives. Neither a file nor a dict keeps the types of a frame."""
        found: dict[Hashable, Conversion] = {}
        names: Sequence[Hashable] = list(table) if isinstance(table, pd.DataFrame) else []
        for adapter, columns, *_ in self.parts(names, past_front=True) if names else ():
            own = adapter.conversions({at: table[name] for at, name in columns.items()})
            found |= {columns[at]: conversion for at, conversion in own.items()}
        return found
