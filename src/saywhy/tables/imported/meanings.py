"""The glossary, as it holds for these attributions."""

import re
from typing import Any

import pandas as pd

from saywhy.data.glossary import Feature, Glossary, require_outcomes
from saywhy.errors import nearest, warn
from saywhy.language.entries import fitted, respelled
from saywhy.tables import one_hot
from saywhy.tables.background.dictionary_fit import described
from saywhy.tables.background.glossary_fit import require_fit
from saywhy.tables.groups import Groups, require_columns
from saywhy.tables.imported.alignment import Tables
from saywhy.tables.imported.attributions import UNKNOWN
from saywhy.tables.imported.originals import Originals
from saywhy.tables.imported.outcomes import Outcomes

_CODE = re.compile(r"-?(0|[1-9]\d*)(\.0+)?|True|False")


def meanings(glossary: Glossary, found: Originals, tables: Tables, outcomes: Outcomes) -> Glossary:
    names, labels = found.given.names, outcomes.predicted.labels
    cells = found.given.values | found.rows | found.background
    glossary = one_hot.reworded(glossary, found.blocks)
    entries = {n: _respelled(one, cells.get(n, UNKNOWN)) for n, one in glossary.features.items()}
    glossary = glossary.model_copy(update={"features": entries})
    others = [name for table in tables.given for name in table.columns]
    groups = Groups(names, {}, glossary).names
    # Unsigned weights may well be of classes that nothing shows.
    own = Glossary(features=entries) if not labels and outcomes.given.scale == "share" else glossary
    if tables.background is not None:  # nothing else can show that a name does not exist
        table = tables.background.reset_index(drop=True).assign(**found.background)
        require_columns(glossary.grouped, {*others, *(set(names) - set(glossary.groups))})
        require_fit(own, table, found.categories, labels, groups)
    else:
        for name in entries:
            if name not in (*names, *groups, *others):
                warn(f"The glossary names {name!r}, which has no weight. {nearest(name, names)}")
        require_outcomes(own, labels)
    values = described(glossary, cells, found.categories, [*others, tables.target])
    return fitted(glossary, values, tables.target, labels)


def _respelled(entry: Feature, cells: "pd.Series[Any]") -> Feature:
    """A code in a column's name, or among other features' values, is text: "1.0" for 1."""
    texts = [cell for cell in cells.unique() if isinstance(cell, str) and _CODE.fullmatch(cell)]
    own = {
        "values": respelled(entry.values, texts),
        "missing": tuple(respelled(dict.fromkeys(entry.missing, ""), texts)),
    }
    return entry.model_copy(update={key: one for key, one in own.items() if one})
