"""The evidence for follow-up questions: what if, why not, and why this case and not another."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from saywhy.data.evidence import Evidence, Factor, Goal, Other, Reference
from saywhy.errors import BackgroundError, DataError, SettingError, nearest
from saywhy.tables import frames
from saywhy.tables.attribution.differences import of_differences
from saywhy.tables.background.profiles import plain
from saywhy.tables.examiner import Examiner
from saywhy.tables.frames import Indices
from saywhy.tables.inquiry import Inquiry, Select, attributor

FEWEST_PEERS = 10  # the typical values of fewer would be someone's own

_BOUND = re.compile(r"\s*(?:(at most|<=)|at least|>=)?\s*(-?[\d.]+(?:e[-+]?\d+)?)\s*", re.I)


def differences(
    examiner: Examiner,
    rows: pd.DataFrame,
    others: pd.DataFrame,
    ids: list[str],
    changed: list[str] | None = None,
) -> list[Evidence]:
    """Of each row against its other, whose `ids` these are. In a what-if, some are `changed`."""
    background, decider = examiner.background, examiner.decider
    scores, starts = examiner.scores(rows), examiner.scores(others)
    moving = background.groups.owners[np.isin(examiner.names, changed or examiner.names)]
    pairs = (rows, scores), (others, starts)
    found = []
    for own, start, decided, before, attribution, cells, theirs, id in zip(
        scores,
        starts,
        decider.decide(rows, scores).tolist(),
        decider.decide(others, starts).tolist(),
        of_differences(examiner.model, background.groups, *pairs, moving, examiner.seed),
        examiner.cells(rows, background),
        examiner.cells(others, background),
        ids,
        strict=True,
    ):
        named = zip(examiner.names, cells, theirs, strict=True)
        differing = {name: cell for name, mine, cell in named if mine[0] != cell[0]}
        other = Other(
            id=id,
            values={name: value for name, (value, _, _) in differing.items()},
            prediction=decider.prediction(start, before),
            unseen=tuple(name for name, (_, _, is_unseen) in differing.items() if is_unseen),
        )
        sides, shared = (
            decider.sides(own, decided, attribution.scale),
            {*examiner.names} - {*differing},
        )
        one = examiner.evidence(own, decided, attribution, sides, cells, background, shared)
        found.append(replace(one, kind="what_if" if changed else "comparison", other=other))
    return found


class Changes:
    """New values for some columns."""

    def __init__(self, examiner: Examiner, changes: Any) -> None:
        changes = changes.to_dict() if isinstance(changes, pd.Series) else changes
        if not isinstance(changes, Mapping) or not changes:
            raise SettingError(
                f"The changes cannot be {changes!r:.100}. Give a new value for each column, as in "
                "{'Contract': 'One year'}."
            )
        self._examiner, self._outside = examiner, dict[str, Any]()
        self._cells = {str(name): self._cell(str(name), value) for name, value in changes.items()}

    def __call__(self, rows: pd.DataFrame, ids: list[str]) -> list[Evidence]:
        changed = rows.copy()
        for cell in self._cells.values():
            # A row may have a category that the background lacks.
            is_category = isinstance(cell.dtype, pd.CategoricalDtype)
            changed[cell.name] = cell.take([0] * len(rows)).reset_index(drop=True)
            if is_category:
                both = pd.api.types.union_categoricals([rows[cell.name], cell], ignore_order=True)
                kind = pd.CategoricalDtype(both.categories, cell.cat.ordered)
                changed[cell.name] = changed[cell.name].astype(kind)
        found = differences(self._examiner, changed, rows, ids, list(self._cells))
        return [replace(one, factors=tuple(map(self._marked, one.factors))) for one in found]

    def _marked(self, factor: Factor) -> Factor:
        sides = (self._outside[name] for name in factor.names if name in self._outside)
        return replace(factor, outside=next(sides, None)) if self._outside else factor

    def _cell(self, name: str, value: Any) -> "pd.Series[Any]":
        examiner = self._examiner
        if name not in examiner.names:
            raise SettingError(self._no_column(name), column=name)
        cells, profile = examiner.background.columns[name]
        if not pd.api.types.is_scalar(value):
            raise SettingError(f"{name!r} cannot become {value!r:.100}. Give one value.")
        typed = frames.with_origin(pd.DataFrame({cells.name: [value]}), "untyped")
        cell = frames.conformed(typed, cells.to_frame()).iloc[:, 0]
        known = examiner.model.categories.get(name, [])
        is_coded = name in examiner.model.categories or not isinstance(
            profile.values(cell)[0], Real
        )
        if profile.kind in ("category", "yes_no") and is_coded:
            if profile.are_unseen(cell, known)[0]:
                hint = nearest(value, dict.fromkeys(map(plain, [*profile.categories, *known])))
                raise DataError(f"{name!r} has no category {value!r}. {hint}", column=name)
        elif np.isfinite(places := profile.order(cells)).any():
            [place] = profile.order(cell)
            if place < np.nanmin(places) or place > np.nanmax(places):
                self._outside[name] = "below" if place < np.nanmin(places) else "above"
        return cell

    def _no_column(self, name: str) -> str:
        examiner = self._examiner
        for block in examiner.inputs.blocks:
            if name in (flags := list(map(str, block.like))):
                example = {block.name: block.categories[flags.index(name)]}
                return f"{name!r} is one-hot. Change its category instead, as in {example}."
        if name in map(str, examiner.layout):
            return f"The model does not take {name!r}, so no change to it would matter."
        return f"The model takes no column {name!r}. {nearest(name, examiner.names)}"


def goal_of(examiner: Examiner, label: Any) -> Goal:
    if examiner.labels:
        return Goal(label=examiner.labels[examiner.position(label)])
    try:
        found = _BOUND.fullmatch(str(label))
        bound = float(found[2]) if found else math.nan
    except ValueError:
        bound = math.nan
    if not found or not math.isfinite(bound):
        raise SettingError(
            f"The model is a regression, so the outcome cannot be {label!r}. Give a bound in plain "
            "digits, such as 'at least 2500' or 'at most 2500'."
        )
    return Goal(at_most=bound) if found[1] else Goal(at_least=bound)


class WhyNot:
    """Weighs rows against those of the background that get an outcome."""

    def __init__(self, examiner: Examiner, goal: Goal, method: str) -> None:
        peers = examiner.background.narrowed(_peers(examiner, goal))
        self._examiner, self._goal, self._mean = examiner, goal, peers.mean
        self._rows = len(peers.table)
        self._inquiry = Inquiry(examiner, peers, attributor(method, examiner, peers), goal)

    def __call__(self, rows: pd.DataFrame, select: Select) -> list[Evidence]:
        return self._inquiry(rows, lambda evidence: select(self._asked(evidence)))

    def _asked(self, evidence: Evidence) -> Evidence:
        toward = evidence.labels.index(evidence.toward) if evidence.labels else 0
        average = self._examiner.decider.average(self._mean, toward)
        reference = Reference(name="goal", rows=self._rows, average=average)
        return replace(evidence, kind="why_not", goal=self._goal, reference=reference)


def _peers(examiner: Examiner, goal: Goal) -> Indices:
    rules, scores = examiner.glossary.aimed_at(goal).what_if, examiner.background.scores[:, 0]
    if examiner.labels:
        rows = np.flatnonzero(examiner.decider.usual == examiner.labels.index(goal.label))
        outcome, remedy = repr(goal.label), ""
    else:
        rows = np.flatnonzero(rules.is_met(scores))
        outcome = f"at {'most' if goal.at_least is None else 'least'} {rules.goal:,.10g}"
        remedy = f", or a bound from {scores.min():,.6g} to {scores.max():,.6g}"
    if len(rows) < FEWEST_PEERS:
        raise BackgroundError(
            f"The model predicts {outcome} for too few rows of the background to compare with "
            f"({len(rows)}; {FEWEST_PEERS} are needed). Give a larger background{remedy}."
        )
    return rows
