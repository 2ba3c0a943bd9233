"""How far a table's numbers may be from those that they were rounded from."""

from decimal import Decimal

import numpy as np

from saywhy.tables.frames import Floats

_SAMPLE = 500  # numbers, to show the digits that were kept
_FEWEST_DIGITS = 3  # so that a 200 is not taken to stand for 249


def steps(numbers: Floats) -> Floats:
    """The worth of each number's last digit, whether decimals or significant digits were kept."""
    sizes = np.abs(np.nan_to_num(numbers, posinf=0, neginf=0))
    shown = [Decimal(f"{size:.7g}").normalize() for size in sizes[sizes > 0][:_SAMPLE]]
    last = min([0, *(int(one.as_tuple().exponent) for one in shown)])
    digits = max([_FEWEST_DIGITS, *(len(one.as_tuple().digits) for one in shown)])
    with np.errstate(divide="ignore"):
        places = np.maximum(last, np.floor(np.log10(sizes)) - digits + 1)
    # A booster adds in float32.
    return np.where(sizes > 0, np.maximum(10.0**places, 1e-5 * sizes), 0.0)
