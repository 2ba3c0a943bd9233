"""How each column of the background is spread."""

from typing import Any

import numpy as np
import pandas as pd

from saywhy.data.context import Spread
from saywhy.tables.background.profiles import Profile, plain

BINS = 24
_TAIL = 0.01  # at each end, so that one outlier does not squeeze all the rest into one bin


def spread(cells: "pd.Series[Any]", profile: Profile) -> Spread:
    if profile.kind in ("category", "yes_no"):
        sizes = profile.recorded(cells).value_counts(normalize=True, dropna=False)
        return Spread(shares={plain(value): share for value, share in sizes.items()})
    places = profile.places(cells)
    gaps, finite = np.isnan(places).mean().item(), np.flatnonzero(np.isfinite(places))
    if not len(finite):
        return Spread(shares={None: gaps})
    order, cut = finite[np.argsort(places[finite])], int(_TAIL * len(finite))
    ends, places = order[[cut, -1 - cut]], places[order]
    low, high = places[[cut, -1 - cut]]
    # Whole numbers in narrower bins would leave empty ones between them.
    bins = int(min(BINS, high - low + 1)) if (places % 1 == 0).all() else BINS
    shares = (places.clip(low, high) - low) / (high - low or 1)
    first, last = profile.values(cells.iloc[ends])
    counts = np.histogram(shares, bins, (0, 1))[0]
    return Spread(low=first, high=last, counts=tuple(counts.tolist()), shares={None: gaps})
