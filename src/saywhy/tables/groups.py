"""Columns that say one thing between them, and so are one factor."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from msgspec.structs import replace

from saywhy.data.evidence import Factor
from saywhy.data.glossary import Glossary
from saywhy.data.values import Value
from saywhy.errors import SettingError, nearest
from saywhy.tables.background.profiles import Columns, plain
from saywhy.tables.frames import Floats, Indices

FEWEST_ROWS = 10  # with a category, and without it: fewer may agree by chance
MOST_CATEGORIES = 100

_STARTS = r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
_LATITUDE = re.compile(rf"{_STARTS}(?i:latitude|lat)(?![a-z])")
_LONGITUDE = re.compile(rf"{_STARTS}(?i:longitude|long|lon|lng)(?![a-z])")


class Groups:
    """The user's, and a latitude with its longitude, are each weighed as one.

    Categories that mark exactly the same background rows are summed, for a row that has them.
    """

    def __init__(self, columns: Sequence[str], background: Columns, glossary: Glossary) -> None:
        # A group that was one-hot is one column by now.
        given = {n: own for n, own in glossary.grouped.items() if set(own) <= set(columns)}
        taken = {column for own in given.values() for column in own}
        free = [column for column in columns if column not in taken]
        found = {**dict(_locations(free, glossary)), **given}
        self._members = {name: own for name, own in found.items() if own != (name,)}
        owner = {column: name for name, own in self._members.items() for column in own}
        codes, names = pd.factorize(pd.Series([owner.get(column, column) for column in columns]))
        self.names: list[str] = list(names)
        self.owners: Indices = codes  # each column's place in `names`
        self._is_first = ~pd.Index(codes).duplicated()
        # Random draws follow this order, so that they do not depend on the order of the columns.
        self.by_name = np.argsort(self.names)
        alone = {name: own for name, own in background.items() if name not in owner}
        self._alike = list(_alike(alone, glossary))

    def columns_of(self, factor: int) -> Indices:
        return np.flatnonzero(self.owners == factor)

    def by_column(self, weights: Floats) -> Floats:
        """A group's weight goes to its first column."""
        if not self._members:
            return weights
        return np.where(self._is_first, weights[self.owners], 0.0)

    def merged(self, factors: Sequence[Factor], apart: Collection[str] = ()) -> Iterable[Factor]:
        """One row's factors, with each group's weights summed. Columns `apart` mark no rows."""
        if not (self._members or self._alike):
            return factors
        by_name = {factor.name: factor for factor in factors}

        def merge(group: Factor, names: Sequence[str]) -> None:
            own = [by_name.pop(name) for name in names]
            members, weight = {f.name: f.value for f in own}, sum(f.weight for f in own)
            by_name[group.name] = replace(group, members=members, flags=None, weight=weight)

        for name, own in self._members.items():
            if all(one in by_name and by_name[one].is_value_known for one in own):
                merge(Factor(name=name, is_value_known=False, weight=0.0), own)
        for marks in self._alike:
            for name, category in marks.items():
                if name in apart or name not in by_name or by_name[name].value != category:
                    break
            else:
                merge(by_name[next(iter(marks))], list(marks))
        return by_name.values()


def require_columns(groups: Mapping[str, Sequence[str]], columns: Collection[str]) -> None:
    for name, members in groups.items():
        if absent := [member for member in members if member not in columns]:
            raise SettingError(
                f"The group {name!r} has {absent[0]!r}, which the model does not take. "
                f"{nearest(absent[0], columns)}"
            )
        if name in columns and name not in members:
            raise SettingError(f"The group {name!r} has the name of another column. Rename it.")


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
    marking: dict[object, dict[str, Value]] = defaultdict(dict)
    for name, (cells, profile) in sorted(background.items()):
        reason = glossary.code_of(Factor(name=name, weight=0.0))  # two codes stay two reasons
        if 1 < len(profile.categories) <= MOST_CATEGORIES:
            codes = profile.bins(cells) - 2
            for code, category in enumerate(profile.categories):
                if FEWEST_ROWS <= (codes == code).sum() <= len(codes) - FEWEST_ROWS:
                    marking[np.packbits(codes == code).tobytes(), reason][name] = plain(category)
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
