"""The rows of one table, by their ids."""

from collections import defaultdict

import pandas as pd

from saywhy.errors import DataError, nearest
from saywhy.explainer import Explainer
from saywhy.tables.frames import with_origin

_MOST_SEARCHED = 10_000  # ids, for the nearest


class Cases:
    def __init__(self, explainer: Explainer, table: pd.DataFrame) -> None:
        self._table, self._rows = table, defaultdict[str, list[int]](list)
        self._id = explainer._examiner.id
        for row, id in enumerate(explainer._examiner.read(table)[1]):
            self._rows[id].append(row)

    def __getitem__(self, id: str) -> pd.DataFrame:
        rows = self._rows.get(id.strip(), self._rows.get(id, []))
        if len(rows) > 1:
            raise DataError(f"{len(rows):,} rows have the id {id!r}. Give each its own.")
        if not rows:
            ids = list(self._rows)
            numbered = f"With no --id, the rows are numbered from {ids[0]} to {ids[-1]}."
            hint = nearest(id, ids[:_MOST_SEARCHED]) if self._id else numbered
            raise DataError(f"No row has the id {id!r}. {hint}")
        return with_origin(self._table.iloc[rows], "untyped")
