"""Whether a value is too low or too high: it lies on that side of the reference's mean, and the
reference's values on the other side would have helped. A date is set beside the typical one.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import replace

from saywhy.data.evidence import Comparison, Evidence, Factor
from saywhy.data.memo import Memo
from saywhy.tables.background.sample import Background, evenly
from saywhy.tables.examiner import Examiner
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.mixtures import changed

Level = tuple[Comparison, float | None]  # what a value is set beside, and the mean if it is that

_NO_LEVEL: Level = "none", None
DONORS = 15
MOST_CODES = 30
JAGGED = 2  # times its range, that the score travels along a column: more than one hill or dip

_NAMES_A_CODE = re.compile(r"((?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:code|id|type|category|zip)$")


class Levels:
    def __init__(self, examiner: Examiner, reference: Background, side: int) -> None:
        """`side` is 1 if a higher score is adverse."""
        self._examiner, self._reference, self._side = examiner, reference, side
        self._holds_codes = Memo(self._are_codes)

    def __call__(self, found: Sequence[Evidence], rows: pd.DataFrame) -> list[Evidence]:
        told: dict[str, dict[int, Factor]] = defaultdict(dict)
        for row, evidence in enumerate(found):
            for factor in evidence.factors:
                if factor.told and self._has_level(factor):
                    told[factor.name][row] = factor
        before = self._examiner.decider.score(self._examiner.scores(rows))
        tested = {}
        for name, own in told.items():
            levels = self._tested(name, rows.iloc[list(own)], before[list(own)])
            for (row, factor), (beside, mean) in zip(own.items(), levels, strict=True):
                tested[row, name] = replace(factor, comparison=beside, mean=mean)
        return [
            replace(one, factors=tuple(tested.get((row, f.name), f) for f in one.factors))
            for row, one in enumerate(found)
        ]

    def _tested(self, name: str, rows: pd.DataFrame, before: Floats) -> list[Level]:
        cells, profile = self._reference.columns[name]
        places, values = profile.order(cells), profile.order(rows[cells.name])
        known = np.sort(places[np.isfinite(places)])
        if self._holds_codes[name] or not len(known):
            return [_NO_LEVEL] * len(rows)
        centre = known[(len(known) - 1) // 2] if profile.kind == "date" else known.mean()
        level: Level = ("typical", None) if profile.kind == "date" else ("mean", float(centre))
        donors = np.array([_beyond(value, centre, places) for value in values])
        after = self._scores(rows, cells, donors).mean(axis=1)
        helps = (self._side * (before - after) > 1e-9 * np.abs(after)) & (values != centre)
        return [level if is_so else _NO_LEVEL for is_so in helps]

    def _scores(self, rows: pd.DataFrame, cells: "pd.Series[Any]", donors: Indices) -> Floats:
        """(rows, donors): when each row takes each of its donors' `cells`."""
        examiner, copies = self._examiner, np.arange(len(rows)).repeat(donors.shape[1])
        changes = {examiner.names.index(str(cells.name)): (cells, donors.ravel())}
        scores = examiner.model.scores(changed(rows, copies, changes))
        return examiner.decider.score(scores).reshape(donors.shape)

    def _has_level(self, factor: Factor) -> bool:
        """A few whole numbers, such as of late payments, are an amount unless they are codes."""
        if factor.kind != "category":
            return factor.percentile is not None
        has_name = self._examiner.glossary.feature(factor.name).phrase_of(factor.value)
        return type(factor.value) in (int, float) and not (
            has_name or self._holds_codes[factor.name]
        )

    def _are_codes(self, name: str) -> bool:
        """As the model's encoders show, or the column's name, or a score that zigzags along it."""
        model, background = self._examiner.model, self._examiner.background
        cells, profile = background.columns[name]
        is_encoded = profile.kind == "category" and name in model.categories
        if is_encoded or _NAMES_A_CODE.search(name):
            return True
        distinct = np.unique(profile.positions[np.isfinite(profile.positions)])
        if profile.kind != "number" or (distinct % 1).any() or not 3 < len(distinct) <= MOST_CODES:
            return False
        firsts, rows = (profile.places(cells) == distinct[:, None]).argmax(1), background.reference
        means = self._scores(rows, cells, np.tile(firsts, (len(rows), 1))).mean(axis=0)
        travelled = np.abs(np.diff(means)).sum()
        return bool(travelled > JAGGED * np.ptp(means) + 1e-9 * np.abs(means).max())


def _beyond(value: float, centre: float, places: Floats) -> Indices:
    """Rows that are spread evenly over those on the centre's side of the value."""
    rows = np.flatnonzero((places - value) * (centre - value) > 0)
    rows = rows[np.argsort(places[rows], kind="stable")] if len(rows) else np.zeros(1, np.intp)
    return evenly(rows, DONORS)
