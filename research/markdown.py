"""Figures as Markdown tables."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import stats

NOTHING = "–"


def table(header: Sequence[str], rows: Iterable[Sequence[object]], words: int = 1) -> str:
    """The first columns hold `words`, and the others numbers."""
    rule = "|" + "---|" * words + "--:|" * (len(header) - words)
    lines = ("| " + " | ".join(map(_cell, row)) + " |" for row in (header, *rows))
    return "\n".join([next(lines), rule, *lines])


def interval(values: Iterable[float | None], digits: int, scale: float = 1) -> str:
    """The mean over seeds, and the half-width of Student's 95% interval if there are several."""
    known = scale * np.array([value for value in values if value is not None], dtype=float)
    if len(known) < 2:
        return mean(known, digits)
    half = stats.t.ppf(0.975, len(known) - 1) * stats.sem(known)
    return f"{known.mean():.{digits}f} ± {half:.{digits}f}"


def percent(values: Iterable[float | None]) -> str:
    return interval(values, 1, 100)


def mean(values: Iterable[float | None], digits: int) -> str:
    known = [value for value in values if value is not None]
    return f"{np.mean(known):,.{digits}f}" if known else NOTHING


def _cell(value: object) -> str:
    """A model may write anything, and Markdown would take some of it for a tag or a border."""
    return str(value).replace("|", r"\|").replace("<unknown", r"\<unknown")
