"""The evidence for follow-up questions: what if, why not, and why this case and not another."""

import math
import re
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import replace

from saywhy.data.evidence import Evidence, Goal, Other, Reference
from saywhy.errors import BackgroundError, DataError, SettingError, nearest
from saywhy.tables import frames
from saywhy.tables.attribution.differences import of_differences
from saywhy.tables.background.profiles import plain
from saywhy.tables.examiner import Examiner
from saywhy.tables.frames import Indices
from saywhy.tables.inquiry import Inquiry, Select, attributor
from saywhy.tables.mixtures import changed

FEWEST_PEERS = 10  # the typical values of fewer would be someone's own

_BOUND = re.compile(r"(?i)(?:(at most|<=)|at least|>=)?\s*(-?(?:\d+\.?|\d*\.\d+)(?:e[-+]?\d+)?)")


def differences(
    examiner: Examiner,
    rows: pd.DataFrame,
    others: pd.DataFrame,
    ids: list[str],
    changes: list[str] | None = None,
    outside: Mapping[str, Any] | None = None,
) -> list[Evidence]:
    """Of each row against its other, whose `ids` these are. In a what-if, there are `changes`."""
    background, decider = examiner.background, examiner.decider
    scores, starts = examiner.scores(rows), examiner.scores(others)
    moving = background.groups.owners[np.isin(examiner.names, changes or examiner.names)]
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
        # Two kinds of gap have one value, and differ only in their weight.
        weighs = background.groups.by_column(attribution.weights.any(axis=1))
        named = zip(examiner.names, cells, theirs, weighs, strict=True)
        differing = {n: c for n, mine, c, w in named if mine[0] != c[0] or (w and c[0] is None)}
        other = Other(
            id=id,
            values={name: value for name, (value, _, _) in differing.items()},
            prediction=decider.prediction(start, before),
            unseen=tuple(name for name, (_, _, is_unseen) in differing.items() if is_unseen),
            outside={name: side for name, side in (outside or {}).items() if name in differing},
        )
        sides = decider.sides(own, decided, attribution.scale, before)
        shared = {*examiner.names} - {*differing}
        one = examiner.evidence(own, decided, attribution, sides, cells, background, shared)
        found.append(replace(one, kind="what_if" if changes else "comparison", other=other))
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
        self._cells: dict[str, pd.Series[Any]] = {}
        for key, value in changes.items():
            is_place = isinstance(key, int) and f"x{key}" in examiner.names
            name = f"x{key}" if is_place else str(key)
            if name not in examiner.names:
                raise SettingError(self._no_column(name), column=name)
            self._cells[name] = self._cell(name, value)
            self._place(name, value)

    def __call__(self, rows: pd.DataFrame, ids: list[str]) -> list[Evidence]:
        examiner, changes = self._examiner, {}
        for name, cell in self._cells.items():
            column = examiner.names.index(name)
            own, profile = rows.iloc[:, column], examiner.background.profiles[column]
            # A gap stays as it is, since the model may tell one kind from another.
            is_kept = profile.recorded(own).isna() & profile.recorded(cell).hasnans
            changes[column] = cell, np.where(is_kept, -1, 0)
            if isinstance(own.dtype, pd.CategoricalDtype):  # the model may know more categories
                more = cell.cat.categories.difference(own.cat.categories)
                rows = rows.astype({own.name: own.cat.add_categories(more).dtype})
        new = changed(rows, np.arange(len(rows)), changes)
        return differences(examiner, new, rows, ids, list(self._cells), self._outside)

    def _cell(self, name: str, value: Any) -> "pd.Series[Any]":
        cells, profile = self._examiner.background.columns[name]
        if not pd.api.types.is_scalar(value):
            raise SettingError(f"{name!r} cannot become {value!r:.100}. Give one value.")
        if plain(value) is None:  # as the background or the model has it, which may be by a code
            gaps = cells[profile.recorded(cells).isna()]
            if len(gaps):
                return gaps.head(1).reset_index(drop=True)
            value = next(iter(profile.missing), value)
        elif plain(value) not in map(plain, profile.categories):
            value = self._code(name, value)
        typed = frames.with_origin(pd.DataFrame({cells.name: [value]}), "untyped")
        try:
            return frames.conformed(typed, cells.to_frame()).iloc[:, 0]
        except DataError as error:
            raise SettingError(f"In the changes: {error}", column=name) from None

    def _code(self, name: str, value: Any) -> Any:
        """For a code's meaning, as "farmer" is that of "being a farmer"."""
        if not isinstance(value, str) or not any(map(str.isalpha, value)):
            return value
        phrases = self._examiner.glossary.feature(name).values.items()
        ending = f" {value.casefold()}"
        found = [
            code for code, said in phrases if f" {said.strip('()').casefold()}".endswith(ending)
        ]
        return found[0] if len(found) == 1 else value

    def _place(self, name: str, value: Any) -> None:
        """Refuses an unknown category, and notes a number outside the background's range."""
        (cells, profile), cell = self._examiner.background.columns[name], self._cells[name]
        known = self._examiner.model.categories.get(name)
        is_coded = known is not None or not isinstance(profile.values(cell)[0], Real)
        if profile.kind in ("category", "yes_no") and is_coded:
            if profile.are_unseen(cell, known or ())[0]:
                options = dict.fromkeys(map(plain, [*profile.categories, *(known or ())]))
                raise SettingError(
                    f"{name!r} has no category {value!r}. {nearest(value, options)}", column=name
                )
        elif np.isfinite(places := profile.order(cells)).any():
            [place] = profile.order(cell)
            if place < np.nanmin(places) or place > np.nanmax(places):
                self._outside[name] = "below" if place < np.nanmin(places) else "above"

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
    found = _BOUND.fullmatch(re.sub(r"(?<=\d),(?=\d{3}\b)", "", str(label)).strip())
    if not found or not math.isfinite(bound := float(found[2])):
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
        ordered = np.sort(scores)[:: 1 if goal.at_least is None else -1]
        remedy = f", or a bound no further out than {ordered[:FEWEST_PEERS][-1]:,.10g}"
    if len(rows) < FEWEST_PEERS:
        raise BackgroundError(
            f"The model predicts {outcome} for too few rows of the background to compare with "
            f"({len(rows)}; {FEWEST_PEERS} are needed). Give a larger background{remedy}."
        )
    return rows
