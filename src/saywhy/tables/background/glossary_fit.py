"""Whether a glossary speaks of the columns, categories and classes that there are."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pandas as pd
from pandas.api import types

from saywhy.data.glossary import Glossary, require_among, require_outcomes
from saywhy.data.values import Value
from saywhy.errors import GlossaryError, nearest, warn
from saywhy.tables.background.profiles import plain
from saywhy.tables.frames import is_blank
from saywhy.tables.one_hot import Block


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


def require_blocks(glossary: Glossary, blocks: Sequence[Block]) -> None:
    """One-hot columns are told and changed as one, under the name that they share."""
    for block in blocks:
        columns, place = list(map(str, block.like)), f'[features."{block.name}"]'
        named = [name for name in columns if name in glossary.features]
        is_linked = any(set(columns) & set(group) for group in glossary.what_if.linked)
        if is_linked or any(glossary.feature(name).change for name in named):
            raise GlossaryError(
                f"The one-hot columns of {block.name!r} can change only as one. Put "
                f'change = "any" under {place}, and take them out of any other rule.'
            )
        if named:
            warn(
                f"The glossary's words for {named[0]!r} are not used, since that column is a "
                f"category of {block.name!r}. Give them as 'values' under {place}."
            )
