"""Weighs each declined applicant against one of the regulation's two references."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd
from msgspec.structs import replace

from saywhy.data.evidence import Evidence, Factor, Goal, Reference
from saywhy.errors import BackgroundError, GlossaryError, SettingError, listed, nearest
from saywhy.tables.attribution.exact import exact_or
from saywhy.tables.attribution.scorecards import additive_or
from saywhy.tables.attribution.settled import SettledShapley
from saywhy.tables.examiner import Examiner
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.inquiry import Inquiry
from saywhy.tables.notices.levels import Levels
from saywhy.tables.notices.protection import Protection

# Fewer would lie nearer the cut-off, and leave more to which applicants the background holds.
NEAREST = 1 / 3  # of the approved applicants, and from so many to so many:
FEWEST, MOST = 20, 1_000
STARTS = 400  # of the reference, where weights are sampled


class Assessor:
    def __init__(
        self, examiner: Examiner, adverse: int, reference: Literal["cutoff", "all"]
    ) -> None:
        self._examiner, self._adverse, model = examiner, adverse, examiner.model
        self._protection, decider = Protection(examiner), examiner.decider
        side = 1 if adverse == decider.positive else -1  # of the weights that are adverse
        everyone = _everyone(examiner)
        rows = everyone if reference == "all" else _just_approved(examiner, adverse, side)
        background = examiner.background.narrowed(rows, STARTS)
        average = decider.average(background.mean, decider.positive)
        self._reference = Reference(name=reference, rows=len(rows), average=average)
        sampled = SettledShapley(model, background, examiner.lineage, _sums(examiner, adverse))
        if (attribute := exact_or(sampled, model, background, examiner.lineage)) is sampled:
            attribute = additive_or(sampled, model, background)
        approval = Goal(label=examiner.labels[1 - adverse])
        self._inquiry = Inquiry(examiner, background, attribute, approval)
        self._levels = Levels(examiner, background, side)

    def __call__(
        self, rows: pd.DataFrame, select: Callable[[Evidence], Evidence]
    ) -> tuple[Indices, list[Evidence]]:
        """Which rows are declined, and their evidence."""
        examiner = self._examiner
        scores = examiner.scores(rows)
        self._protection.require_unused(rows)
        declined = np.flatnonzero(examiner.decider.decide(rows, scores) == self._adverse)
        if not len(declined):
            return declined, []
        rows = rows.iloc[declined].reset_index(drop=True)
        adverse = examiner.labels[self._adverse]
        notice = partial(replace, kind="notice", reference=self._reference, adverse=adverse)
        found = self._inquiry(rows, lambda evidence: select(notice(evidence)))
        return declined, self._levels(found, rows)


def adverse_class(examiner: Examiner, adverse: Any) -> int:
    if len(examiner.labels) != 2:
        task = f"has {len(examiner.labels)} classes" if examiner.labels else "is a regression"
        raise SettingError(
            f"A notice needs two outcomes, and this model {task}. For a score, give the "
            "'threshold' and two 'labels'. For more classes, pass a function that returns the "
            "chance of the adverse one."
        )
    decider, position = examiner.decider, examiner.position(adverse)
    threshold, other = decider.threshold or 0.5, examiner.labels[decider.positive]
    if decider.is_threshold_loose and position != decider.positive and threshold < 0.5:
        raise SettingError(
            f"The threshold of {threshold:g} may be on either class. Give 'positive' as "
            f"{examiner.labels[position]!r} to decline those whose chance of that reaches it, or "
            f"as {other!r} to decline only those whose chance of that is under it."
        )
    return position


def _everyone(examiner: Examiner) -> Indices:
    if (count := len(examiner.background.table)) < FEWEST:
        raise BackgroundError(
            f"The background has too few applicants to compare with ({count}; {FEWEST} are "
            "needed). Give a larger one."
        )
    return np.arange(count)


def _just_approved(examiner: Examiner, adverse: int, side: int) -> Indices:
    """Those nearest the cut-off, with all who tie with the last of them."""
    approved = np.flatnonzero(examiner.decider.usual != adverse)
    if len(approved) < 2 * FEWEST:
        raise BackgroundError(
            f"The background has too few approved applicants to find those just above the cut-off "
            f"({len(approved)}; {2 * FEWEST} are needed). Give a larger one, or use the reference "
            "'all'."
        )
    scores = examiner.decider.score(examiner.background.scores[approved])
    distances = (-side * scores / (np.abs(scores).max() or 1)).round(12)
    count = min(max(math.ceil(NEAREST * len(approved)), FEWEST), MOST)
    return approved.compress(distances <= np.sort(distances)[count - 1])


def _sums(examiner: Examiner, adverse: int) -> Floats:
    """(factors, outputs, reasons): from the weights to how adverse each reason is."""
    glossary, groups = examiner.glossary, examiner.background.groups
    known = [*map(str, examiner.layout), *groups.names, *examiner.names]
    for key, code in glossary.reason_codes.items():
        if unknown := [name for name in code.features if name not in known]:
            raise GlossaryError(
                f"The reason code {key!r} names {unknown[0]!r}, which is not a column. "
                + nearest(unknown[0], dict.fromkeys(known))
            )
    reasons: list[object] = []
    for at, name in enumerate(groups.names):
        columns = [examiner.names[column] for column in groups.columns_of(at)]
        reasons.append(_code(examiner, [name, *columns]) or at)
    owners = pd.factorize(pd.Series(reasons, dtype=object))[0]
    is_own = owners[:, None] == np.arange(owners.max() + 1)
    return np.stack([is_own * (1.0 if one == adverse else -1.0) for one in (0, 1)], axis=1)


def _code(examiner: Examiner, parts: Sequence[str]) -> str | None:
    found = {examiner.glossary.code_of(Factor(name=part, weight=0.0)) for part in parts} - {None}
    if len(found) > 1:
        raise GlossaryError(
            f"The columns of {parts[0]!r} are weighed as one, but have the reason codes "
            f"{listed(sorted(map(str, found)))}. Put them under one code."
        )
    return next(iter(found), None)
