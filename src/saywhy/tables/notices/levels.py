"""Whether a value is too low or too high: it lies on that side of the reference's mean, and the
reference's values on the other side would have helped. A date is set beside the typical one.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from msgspec.structs import replace

from saywhy.data.evidence import Comparison, Evidence, Factor
from saywhy.tables.background.sample import Background, evenly
from saywhy.tables.examiner import Examiner
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.mixtures import swapped

DONORS = 15


def with_levels(
    found: Sequence[Evidence],
    rows: pd.DataFrame,
    examiner: Examiner,
    reference: Background,
    side: int,
) -> list[Evidence]:
    """`side` is 1 if a higher score is adverse."""
    before, tested = examiner.decider.score(examiner.scores(rows)), dict[object, Factor]()
    told = [(row, f) for row, one in enumerate(found) for f in one.factors if f.told]
    for name, (cells, profile) in reference.columns.items():
        own = [(row, f) for row, f in told if f.name == name and _has_level(f, examiner)]
        if not own or not np.isfinite(places := profile.order(cells)).any():
            continue
        is_date, known = profile.kind == "date", np.sort(places[np.isfinite(places)])
        centre = known[(len(known) - 1) // 2] if is_date else known.mean()
        row = np.array([row for row, _ in own])
        values = profile.order(rows[cells.name].iloc[row])
        donor = np.concatenate([_beyond(value, centre, places) for value in values])
        scores = swapped(examiner.model.scores, rows, row.repeat(DONORS), cells.to_frame(), donor)
        after = examiner.decider.score(scores).reshape(-1, DONORS).mean(axis=1)
        helps = (side * (before[row] - after) > 1e-9 * np.abs(after)) & (values != centre)
        for (at, factor), is_so in zip(own, helps, strict=True):
            beside: Comparison = "none" if not is_so else "typical" if is_date else "mean"
            mean = float(centre) if beside == "mean" else None
            tested[at, name] = replace(factor, comparison=beside, mean=mean)
    return [
        replace(one, factors=tuple(tested.get((row, f.name), f) for f in one.factors))
        for row, one in enumerate(found)
    ]


def _has_level(factor: Factor, examiner: Examiner) -> bool:
    """A few whole numbers, such as of late payments, are an amount unless they have names."""
    if factor.kind != "category":
        return factor.percentile is not None
    has_names = examiner.glossary.feature(factor.name).phrase_of(factor.value)
    return type(factor.value) in (int, float) and not has_names


def _beyond(value: float, centre: float, places: Floats) -> Indices:
    """Rows that are spread evenly over those on the centre's side of the value."""
    rows = np.flatnonzero((places - value) * (centre - value) > 0)
    rows = rows[np.argsort(places[rows], kind="stable")] if len(rows) else np.zeros(1, np.intp)
    return evenly(rows, DONORS)
