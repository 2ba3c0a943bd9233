"""The passage that mattered, in a told cell that is too long to quote."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from msgspec.structs import replace

from saywhy import ablation
from saywhy.data.evidence import Evidence, Factor
from saywhy.language.passages import finer, sentences
from saywhy.language.words import LONGEST_QUOTE
from saywhy.tables.examiner import Examiner
from saywhy.tables.frames import Floats
from saywhy.tables.mixtures import changed

_NOTICEABLE = 0.1  # of the factor's weight

Output = Callable[[int, Floats], float]  # from a row's scores, on the scale of its weights


def with_passages(
    found: list[Evidence], rows: pd.DataFrame, examiner: Examiner, output: Output
) -> list[Evidence]:
    told = [(row, f) for row, one in enumerate(found) for f in one.factors if f.told]
    told = [(row, factor) for row, factor in told if _is_long(factor, examiner)]
    marked = {}
    for name in {factor.name for _, factor in told}:
        own = [(row, factor) for row, factor in told if factor.name == name]
        for (row, factor), passage in zip(own, _passages(own, rows, examiner, output), strict=True):
            marked[row, name] = replace(factor, passage=passage)
    for row in {row for row, _ in marked}:
        factors = tuple(marked.get((row, f.name), f) for f in found[row].factors)
        found[row] = replace(found[row], factors=factors)
    return found


def _is_long(factor: Factor, examiner: Examiner) -> bool:
    """A model that takes a cell as a category could not read a part of it."""
    is_long = isinstance(factor.value, str) and len(factor.value) > LONGEST_QUOTE
    return is_long and factor.name not in examiner.model.categories


def _passages(
    told: Sequence[tuple[int, Factor]], rows: pd.DataFrame, examiner: Examiner, output: Output
) -> list[str]:
    """Of one column. It is "" where no part counts the factor's way."""
    place = examiner.names.index(told[0][1].name)
    column = rows.columns[place]
    rows = rows.astype({column: object}) if rows[column].dtype == "category" else rows
    texts = [str(factor.value) for _, factor in told]
    parts = [own if own[1:] else finer(own[0])[0] for own in map(sentences, texts)]

    def score(asked: Sequence[tuple[int, str]]) -> list[float]:
        cells = pd.Series([text for _, text in asked], dtype=rows[column].dtype)
        at = np.array([told[nth][0] for nth, _ in asked])
        scores = examiner.model.scores(changed(rows, at, {place: (cells, np.arange(len(at)))}))
        signs = (np.sign(told[nth][1].weight) for nth, _ in asked)
        return [sign * output(row, one) for sign, row, one in zip(signs, at, scores, strict=True)]

    def of_parts(asked: list[tuple[int, list[int]]]) -> list[float]:
        return score([(nth, " ".join(parts[nth][at] for at in kept)) for nth, kept in asked])

    weights = ablation.weights(list(map(len, parts)), score(list(enumerate(texts))), of_parts)
    return [
        own[sizes.argmax()] if sizes.max() >= _NOTICEABLE * abs(factor.weight) else ""
        for own, sizes, (_, factor) in zip(parts, weights, told, strict=True)
    ]
