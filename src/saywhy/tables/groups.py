"""Columns that say one thing between them, and so are one factor."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from saywhy.data.evidence import Factor
from saywhy.data.glossary import Glossary
from saywhy.data.values import Value
from saywhy.tables.background.profiles import Columns, plain

FEWEST_ROWS = 10  # with a category, and without it: fewer may agree by chance
MOST_CATEGORIES = 100

_STARTS = r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
_LATITUDE = re.compile(rf"{_STARTS}(?i:latitude|lat)(?![a-z])")
_LONGITUDE = re.compile(rf"{_STARTS}(?i:longitude|long|lon|lng)(?![a-z])")


class Groups:
    """A latitude with its longitude, and categories that mark exactly the same background rows."""

    def __init__(self, names: Sequence[str], background: Columns, glossary: Glossary) -> None:
        self._locations = dict(_locations(names, glossary))
        self._alike = list(_alike(background, glossary))

    def merged(self, factors: Sequence[Factor]) -> list[Factor]:
        """One row's factors, with each group's weights summed."""
        by_name = {factor.name: factor for factor in factors}

        def merge(group: Factor, names: Sequence[str]) -> None:
            own = [by_name.pop(name) for name in names]
            members, weight = {f.name: f.value for f in own}, sum(f.weight for f in own)
            by_name[group.name] = replace(group, members=members, weight=weight)

        for name, pair in self._locations.items():
            if all(one in by_name and by_name[one].is_value_known for one in pair):
                merge(Factor(name=name, is_value_known=False, weight=0.0), pair)
        for marks in self._alike:
            if all(name in by_name and by_name[name].value == one for name, one in marks.items()):
                merge(by_name[next(iter(marks))], list(marks))
        return list(by_name.values())


def _locations(names: Sequence[str], glossary: Glossary) -> Iterator[tuple[str, tuple[str, str]]]:
    """Not where the glossary has its own phrases for either half."""
    plain_names = [name for name in sorted(names) if not glossary.feature(name).phrases]
    longitudes = {_LONGITUDE.sub("\0", name, 1): name for name in plain_names}
    for name in plain_names:
        pattern = _LATITUDE.sub("\0", name, 1)
        if pattern != name and pattern in longitudes:
            for word in "location", "coordinates":
                if (
                    group := pattern.replace("\0", word.title() if name[0].isupper() else word)
                ) not in names:
                    yield group, (name, longitudes[pattern])
                    break


def _alike(background: Columns, glossary: Glossary) -> Iterator[dict[str, Value]]:
    """For each set of rows, the categories that mark it. The one to tell comes first."""
    marking: dict[bytes, dict[str, Value]] = defaultdict(dict)
    for name, (cells, profile) in sorted(background.items()):
        if 1 < len(profile.categories) <= MOST_CATEGORIES:
            codes = profile.categories.get_indexer(pd.Index(profile.recorded(cells), dtype=object))
            for code, category in enumerate(profile.categories):
                if FEWEST_ROWS <= (codes == code).sum() <= len(codes) - FEWEST_ROWS:
                    marking[np.packbits(codes == code).tobytes()][name] = plain(category)
    for marks in marking.values():
        if len(marks) > 1:
            yield _plainest_first(marks, glossary)


def _plainest_first(marks: dict[str, Value], glossary: Glossary) -> dict[str, Value]:
    """Of one "No" and six times "No internet service", the six follow from the one."""
    uses = Counter(marks.values())

    def obscurity(mark: tuple[str, Value]) -> tuple[object, ...]:
        name, value = mark
        return (
            glossary.feature(name).phrase_of(value) is None,
            uses[value],
            not value,
            len(str(value)),
        )

    return dict(sorted(marks.items(), key=obscurity))
