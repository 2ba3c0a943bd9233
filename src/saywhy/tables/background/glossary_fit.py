"""Whether a glossary speaks of the columns, categories and classes that there are."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pandas as pd
from pandas.api import types

from saywhy.data.glossary import Glossary, require_among, require_outcomes
from saywhy.data.values import Value
from saywhy.errors import GlossaryError, nearest
from saywhy.tables.background.profiles import plain
from saywhy.tables.frames import is_blank


def require_fit(
    glossary: Glossary,
    table: pd.DataFrame,
    categories: Mapping[str, list[Any]],
    labels: Sequence[Value],
    groups: Collection[str] = (),
) -> None:
    columns = {str(column): cells for column, cells in table.items()}
    linked = [name for group in glossary.what_if.linked for name in group]
    for name in [*glossary.features, *linked]:
        if name not in columns and name not in groups:
            raise GlossaryError(
                f"The glossary names {name!r}, which is not a column. {nearest(name, columns)}"
            )
    for name, feature in glossary.features.items():
        if name not in columns:
            if feature.change or feature.phrases:
                raise GlossaryError(
                    f"The group {name!r} takes only a label. Put the rest under its columns."
                )
            continue
        cells = columns[name][~is_blank(columns[name])]
        if feature.values:
            seen = [*cells.unique(), *categories.get(name, [])]
            known = [value for value in dict.fromkeys(map(plain, seen)) if value is not None]
            require_among(list(feature.values), known, f"the values of {name!r}")
        is_date = types.is_datetime64_any_dtype(cells)
        if feature.bands and (is_date or pd.to_numeric(cells, errors="coerce").isna().any()):
            raise GlossaryError(
                f"The glossary gives bands for {name!r}, which does not hold numbers. "
                "Give phrases for its categories under 'values' instead."
            )
    require_outcomes(glossary, labels)
