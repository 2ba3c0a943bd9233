"""Numbers that probably stand for a gap, such as a spike at 0 or -1 far from the other values."""

import re

import numpy as np

from saywhy.tables.frames import Floats

_FEWEST_ROWS, _FEWEST_OTHERS = 3, 8  # with the code; and other values, to show how they are spaced
_FAR = 4  # times the usual step between the values at that end


def gap_codes(numbers: Floats) -> dict[int, float]:
    """Each with its share of the numbers."""
    distinct, counts = np.unique(numbers[np.isfinite(numbers)], return_counts=True)
    found: dict[int, float] = {}
    for step in 1, -1:
        values, times = distinct[::step], counts[::step]
        for place in range(min(3, len(values) - _FEWEST_OTHERS)):
            # Codes come in families, such as -9 and -8, so the outermost few are tried together.
            codes, others = values[: place + 1], values[place + 1 :]
            if not all(re.fullmatch(r"0|-\d|-?[789]{2,}\d?", f"{code:.15g}") for code in codes):
                break
            usual = np.median(np.abs(np.diff(others[:20])))
            is_far = abs(others[0] - codes[-1]) >= _FAR * usual
            is_negative_alone = codes[-1] < 0 <= others[0] and times[place] > times[place + 1]
            if (is_far or is_negative_alone) and times[: place + 1].sum() >= _FEWEST_ROWS:
                shares = times[: place + 1] / len(numbers)
                found |= dict(zip(map(int, codes), shares.tolist(), strict=True))
    return found
