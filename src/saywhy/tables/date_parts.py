"""What a model reads of a date, where that is only its weekday, its hour or its month."""

import numpy as np
import pandas as pd

from saywhy.data.evidence import DatePart
from saywhy.data.values import as_date
from saywhy.tables.background.sample import Background
from saywhy.tables.mixtures import changed
from saywhy.tables.models.model import Model

_TRIED: list[tuple[DatePart, ...]] = [("weekday",), ("hour",), ("month",), ("weekday", "hour")]
_ROWS = 200


def parts_read(model: Model, background: Background, column: int) -> tuple[DatePart, ...] | None:
    """Those for which no score moves when dates that share them are swapped."""
    cells, profile = background.table.iloc[:, column], background.profiles[column]
    moments = map(as_date, profile.values(cells))
    dates = pd.DataFrame(
        [(row, one.month, one.weekday(), one.hour) for row, one in enumerate(moments) if one],
        columns=["row", "month", "weekday", "hour"],
    )
    dates = dates.iloc[np.argsort(profile.places(cells)[dates["row"].to_numpy(dtype=int)])]
    tried = np.unique(np.linspace(0, len(dates) - 1, _ROWS).astype(int))
    for parts in _TRIED if len(dates) else ():
        alike = dates.groupby(list(parts))["row"]
        donors = np.concatenate(
            [alike.transform(end).to_numpy()[tried] for end in ("first", "last")]
        )
        rows = np.tile(dates["row"].to_numpy()[tried], 2)
        if (cells.to_numpy()[rows] != cells.to_numpy()[donors]).mean() < 0.5:
            continue  # too few dates share them to show anything
        scores = model.scores(changed(background.table, rows, {column: (cells, donors)}))
        if np.allclose(
            scores, background.scores[rows], rtol=1e-7, atol=1e-9 * np.abs(scores).max()
        ):
            return parts
    return None
