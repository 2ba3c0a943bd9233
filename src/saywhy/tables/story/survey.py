"""The evidence for a model's story: how far each factor moves it and which way, if at all."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from saywhy.data.evidence import Evidence, Factor, Scale, strongest_first
from saywhy.data.story import Story
from saywhy.errors import BackgroundError
from saywhy.tables.examiner import Examiner
from saywhy.tables.story.curves import FEWEST_ALIKE, curve
from saywhy.tables.story.interactions import strongest
from saywhy.tables.story.probe import FEWEST_ROWS, Probe, centred
from saywhy.tables.usage import ignored

FAINT = (0.08,) * 6 + (0.35,)  # of the strongest sway, for a factor in each place to be told
_POINTS = 12  # of each number, for its sway
_MOST_MEMBERS = 3  # of a group, for each to have a curve
_COMMON = 0.02  # of the background, for a value to be an example


class _Measured(NamedTuple):
    factor: Factor
    columns: list[int]
    contrast: tuple[int, int] | None  # two rows, whose values set the output furthest apart


def survey(examiner: Examiner) -> Evidence:
    background = examiner.background
    if len(background.table) < FEWEST_ROWS:
        raise BackgroundError(
            f"The background has too few rows to show how the model behaves "
            f"({len(background.table)}; {FEWEST_ROWS} are needed). Give a larger one."
        )
    probe = Probe(examiner)
    found = [_measured(probe, at) for at in range(len(background.groups.names))]
    measured = {one.factor.name: one for one in found}
    factors = strongest_first(one.factor for one in found)
    top, slack = factors[0].weight, 1e-9 * float(np.abs(probe.outputs).max())
    worthy = zip(factors, FAINT, strict=False)
    told = [measured[f.name] for f, faint in worthy if f.weight > max(faint * top, slack)]
    curves = [
        curve(probe, column, one.factor.weight / len(one.columns))
        for one in told
        for column in (one.columns if len(one.columns) <= _MOST_MEMBERS else ())
    ]
    contrasts = {one.columns[0]: one.contrast for one in told if one.contrast}
    still = [
        examiner.names[at] for one in found if one.factor.weight <= slack for at in one.columns
    ]
    unused = ignored(examiner.model, background, background.table, still)
    unused = [f.name for f in factors if set(f.members or [f.name]) <= set(unused)]
    taken = {*map(str, examiner.inputs.columns), *measured, examiner.id, examiner.target}
    spare = [name for name in map(str, examiner.layout) if name not in taken]
    story = Story(
        rows=len(background.table),
        tested=len(probe.outputs),
        curves=tuple(curves),
        interaction=strongest(probe, contrasts, top),
        ignored=(*unused, *spare),
    )
    names = {one.factor.name for one in told}
    marked = [replace(factor, told=factor.name in names) for factor in factors]
    marked += [Factor(name=name, is_value_known=False, weight=0.0) for name in spare]
    is_single = len(probe.labels) == 1
    scale: Scale = "value" if examiner.decider.is_in_points else examiner.model.output
    return Evidence(
        kind="model",
        target=examiner.target,
        labels=examiner.labels or None,
        toward=probe.labels[0] if is_single else None,
        scale=scale,
        average=float(probe.of(background.mean)[0]) if is_single and scale != "margin" else None,
        negligible=slack,
        factors=tuple(marked),
        story=story,
    )


def _measured(probe: Probe, at: int) -> _Measured:
    """Its weight is its sway: how far a case lies, on average, from its mean over all values."""
    background = probe.background
    name, columns = background.groups.names[at], background.groups.columns_of(at).tolist()
    grid = probe.grid(columns, _POINTS)
    outputs = probe.along(columns, grid.rows)
    moves = np.abs(probe.outputs - centred(outputs, grid)[:, 0]).sum(axis=1)
    sway = float(moves.mean()) / min(len(probe.labels), 2)  # what one class gains, others lose
    factor = Factor(name=name, is_value_known=False, weight=sway)
    if len(columns) > 1 or name not in background.names:
        members = dict.fromkeys(background.names[column] for column in columns)
        return _Measured(replace(factor, members=members), columns, None)
    cells, profile = background.columns[name]
    factor = replace(factor, kind=profile.kind, unit=profile.unit, typical=profile.typical)
    is_common = grid.frequencies >= max(_COMMON, FEWEST_ALIKE / len(cells))
    usable = np.flatnonzero(is_common & profile.recorded(cells.iloc[grid.rows]).notna().to_numpy())
    if len(usable) < 2:
        return _Measured(factor, columns, None)
    own = outputs[:, usable]
    distances = np.abs(own[:, :, None] - own[:, None]).mean(axis=(0, 3))
    ends = np.unravel_index((distances / (distances.max() or 1)).round(9).argmax(), distances.shape)
    first, second = grid.rows[usable[sorted(ends)]].tolist()
    return _Measured(factor, columns, (first, second))
