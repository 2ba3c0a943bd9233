"""From a table to what the model takes: its columns, in its order, types and container."""

import copy
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from saywhy.errors import DataError, listed
from saywhy.tables import frames, one_hot
from saywhy.tables.models import pipelines
from saywhy.tables.models.adapter import as_category
from saywhy.tables.models.sources import Source

MOST_KEPT = 1_000_000  # cells of transformed rows


class Inputs:
    def __init__(
        self,
        source: Source,
        given: Any,
        table: pd.DataFrame,
        set_aside: Collection[str | None],
        groups: Mapping[str, Sequence[str]],
    ) -> None:
        """`table` is the background as a frame, and `given` as the user gave it."""
        self._source, self._all = source, _matched(source, table, set_aside)
        used = pipelines.used_columns(source.estimator, self._all)
        self.columns = [column for column in self._all if column in used]
        self.set_aside = [name for name in table if str(name) in set_aside and name not in used]
        frames.require_columns(table, self.columns)
        self.blocks = one_hot.blocks(table[self.columns], groups)
        self.parts = list(source.parts(self._all))
        self.conversions: dict[Hashable, Any] = {}
        self._kept: list[tuple[pd.DataFrame, Any]] = []
        self._is_sparse = sparse.issparse(given)
        self._require_same_gaps(given)
        # A frame whose columns had numbers for names gives a model no names either.
        is_numbered = not any(isinstance(column, str) for column in self.columns)
        is_unnamed = not (frames.has_names(given) or source.names)
        self.takes_array = is_unnamed or (source.entrance.takes_array and not is_numbered)

    def of(self, table: pd.DataFrame) -> pd.DataFrame:
        """The columns that are explained: the model's, with one in place of each one-hot block."""
        if not self.blocks:
            return table[self.columns]
        firsts = {block.like.columns[0]: block for block in self.blocks}
        encoded = {column for block in self.blocks for column in block.like}
        columns = {}
        for name in self.columns:
            if name in firsts:
                columns[firsts[name].name] = firsts[name].decoded(table)
            elif name not in encoded:
                columns[name] = table[name]  # type: ignore[index]
        return frames.with_origin(pd.DataFrame(columns), frames.origin_of(table))

    def origins(self, table: pd.DataFrame) -> frames.Indices:
        """The column of `table` that each of the model's own comes from."""
        owners = {column: block.name for block in self.blocks for column in block.like}
        return table.columns.get_indexer(pd.Index([owners.get(one, one) for one in self._all]))

    def typed(self, table: pd.DataFrame) -> pd.DataFrame:
        """Rows take the background's types, which spares each later call the conversion."""
        own = [] if self._source.front else self.conversions.items()
        return table.astype({name: "category" for name, one in own if one is as_category})

    def made(self, frame: pd.DataFrame) -> Any:
        """What the model's last step gets."""
        if self._source.front:
            return self._converted(self._transformed(frame))
        return self._contained(self._converted(self._arranged(frame)))

    def _transformed(self, frame: pd.DataFrame) -> Any:
        """A frame is scored, decided and weighed in turn, and most of each is the transformers.

        So the latest is kept, and the longest, which at set-up is the background.
        """
        for known, made in self._kept:
            if known is frame:
                return copy.deepcopy(made)
        made = pipelines.transformed(self._source.front, self._contained(self._arranged(frame)))
        if getattr(made, "size", np.inf) <= MOST_KEPT:
            longest = sorted(self._kept, key=lambda pair: len(pair[0]))[-1:]
            self._kept = [*longest, (frame, copy.deepcopy(made))]
        return made

    def _arranged(self, frame: pd.DataFrame) -> pd.DataFrame:
        if self.blocks:
            flags = [block.encoded(frame[block.name]) for block in self.blocks]
            rest = frame.drop(columns=[block.name for block in self.blocks])
            frame = pd.concat([rest, *flags], axis=1)
        return frame.reindex(columns=self._all).copy()

    def _converted(self, table: Any) -> Any:
        for name, conversion in self.conversions.items():
            table[name] = conversion(table[name])
        return table

    def _contained(self, table: pd.DataFrame) -> Any:
        if (own := self._source.entrance.contained(table)) is not None:
            return own
        if self._is_sparse:
            return sparse.csr_matrix(table.to_numpy(dtype=float))
        return table.to_numpy() if self.takes_array else table

    def require_fit(self, given: Any, rows: pd.DataFrame) -> None:
        """Refuses rows that the model, given them as they are, would read in another way."""
        frames.require_columns(rows, self.columns)
        self._require_same_gaps(given)
        own = list(rows.columns[rows.columns.isin(self.columns)])
        is_ordered = hasattr(given, "columns") or isinstance(given, pd.Series)  # unlike a dict
        if self.takes_array and is_ordered and own != self.columns:
            raise DataError(
                "The model knows its columns only by their order, which differs between the "
                f"background ({listed(self.columns)}) and the rows ({listed(own)}). Put both in "
                "the order that it was fitted on."
            )

    def _require_same_gaps(self, given: Any) -> None:
        takes_absent_as_gap = any(part.adapter.takes_absent_as_gap for part in self.parts)
        if not (takes_absent_as_gap and sparse.issparse(given)):
            return
        if not self._is_sparse:
            raise DataError(
                "XGBoost takes the zeros of a sparse matrix as gaps, and those of the dense "
                "background as zeros. Give both in the form that it was fitted on."
            )
        if given.nnz > given.count_nonzero():
            raise DataError(
                "The sparse matrix stores some zeros, which XGBoost tells from those that it "
                "leaves out. Give a dense array with NaN for the cells that are left out."
            )


def _matched(
    source: Source, table: pd.DataFrame, set_aside: Collection[str | None]
) -> list[Hashable]:
    """The table's names for the model's inputs, in the model's order."""
    if source.names:
        known = {source.entrance.stored(column): column for column in table}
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
