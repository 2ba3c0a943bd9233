"""Columns that were one-hot encoded before fitting. saywhy works on the category that they stand
for, and encodes it again for the model, so it never mixes two categories in a row.
"""

import os
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from saywhy.data.glossary import Glossary
from saywhy.data.values import Value
from saywhy.errors import DataError, GlossaryError, SettingError, listed
from saywhy.tables.frames import conformed

FEWEST_ROWS = 10
FEWEST_CLASHES = 5  # rows that would have two set by chance, where none has

_SEPARATOR = re.compile(r"\[T\.|\s*[_=:.\[ ]+|-(?!\d)")
_GAPS = "nan", "<NA>", "null"
_BOTH = " + "  # joins the categories of a user's row that has several
_MOST_DENIED = 3

Flags = Mapping[Hashable, NDArray[np.bool_]]


@dataclass(frozen=True)
class Block:
    name: str
    like: pd.DataFrame  # no rows, but its columns in their types
    categories: list[str | None]  # of each column, and then of a row with none

    def decoded(self, table: pd.DataFrame) -> "pd.Series[Any]":
        flags = conformed(table, self.like).to_numpy(dtype=float, na_value=np.nan)
        if not np.isin(flags, (0, 1)).all():
            raise DataError(
                f"The columns {listed(self.like, 3)} are one-hot in the background, so they may "
                "hold only 0 and 1. Correct the row. If they are separate facts, give each a "
                "group of its own under 'groups'.",
                column=str(self.like.columns[0]),
            )
        places = np.where(flags.any(axis=1), flags.argmax(axis=1), -1)
        cells = np.array(self.categories, dtype=object)[places]
        for row in np.flatnonzero(flags.sum(axis=1) > 1):
            cells[row] = _BOTH.join(map(str, compress(self.categories, flags[row])))
        return pd.Series(cells, table.index, object)

    def encoded(self, cells: "pd.Series[Any]") -> pd.DataFrame:
        codes, distinct = pd.factorize(cells)
        flags = np.array([self._are_set(one) for one in [*distinct, None]])[codes]
        return pd.DataFrame(flags, cells.index, self.like.columns).astype(self.like.dtypes)

    def flags(self, category: Value) -> dict[str, Value]:
        """For the record."""
        pairs = zip(self.like.dtypes.items(), self._are_set(category), strict=True)
        return {str(name): one if kind.kind == "b" else int(one) for (name, kind), one in pairs}

    def _are_set(self, category: Any) -> list[bool]:
        if category in self.categories:
            return [own == category for own in self.categories[:-1]]
        several = f"{_BOTH}{category or ''}{_BOTH}"
        return [f"{_BOTH}{own}{_BOTH}" in several for own in self.categories[:-1]]


def blocks(table: pd.DataFrame, groups: Mapping[str, Sequence[str]]) -> list[Block]:
    """Those among the user's `groups`, and those that the other columns' names or sums show."""
    flags = {name: cells.to_numpy() == 1 for name, cells in table.items() if _is_flag(cells)}
    named = {str(name): name for name in flags}
    found = {
        name: [named[member] for member in members]
        for name, members in groups.items()
        if set(members) <= set(named) and _is_sure([flags[named[one]] for one in members])
    }
    grouped = {named[one] for members in groups.values() for one in members if one in named}
    for columns in _found(dict(flags)):
        if grouped.isdisjoint(columns):
            stem = _stem(columns)[0]
            is_taken = stem in (*found, *groups, *map(str, table))
            found[stem if stem and not is_taken else "/".join(map(str, columns))] = columns
        else:
            _require_whole(columns, grouped, flags)
    return [Block(name, table[own].iloc[:0], _categories(own)) for name, own in found.items()]


def reworded(glossary: Glossary, blocks: Sequence[Block]) -> Glossary:
    """What it says of a block's columns then holds for their categories."""
    features, owners = dict(glossary.features), dict[str, str]()
    for block in blocks:
        own = {
            category: glossary.feature(str(c))
            for c, category in zip(block.like, block.categories, strict=False)
        }
        owners |= dict.fromkeys(map(str, block.like), block.name)
        changes, whole = {entry.change for entry in own.values()}, glossary.feature(block.name)
        if changes not in ({None}, {"any"}):
            raise GlossaryError(
                f"The one-hot columns of {block.name!r} can change only as one. Put "
                f'change = "any" under [features."{block.name}"], and under none of them.'
            )
        words = {name: entry.phrase_of(True) or entry.label for name, entry in own.items() if name}
        values = {name: said for name, said in words.items() if said} | whole.values
        marks = [entry.protected for entry in (whole, *own.values())]
        protected = next((one for one in (True, "permitted", False) if one in marks), None)
        said = {"values": values, "change": whole.change or changes.pop(), "protected": protected}
        if any(said.values()) or protected is not None:
            features[block.name] = whole.model_copy(update=said)
    linked = tuple(tuple(owners.get(name, name) for name in one) for one in glossary.what_if.linked)
    features = {name: entry for name, entry in features.items() if name not in owners}
    what_if = glossary.what_if.model_copy(update={"linked": linked})
    return glossary.model_copy(update={"features": features, "what_if": what_if})


def _is_flag(cells: "pd.Series[Any]") -> bool:
    return cells.dtype.kind in "biuf" and bool(cells.isin([0, 1]).all())


def _is_sure(flags: Sequence[NDArray[np.bool_]]) -> bool:
    """Whether no row has two set, and that is no chance."""
    counts, shares = np.sum(flags, axis=0), np.mean(flags, axis=1)
    clashes = len(counts) * (shares.sum() ** 2 - (shares**2).sum()) / 2
    is_whole = counts.all() and len(counts) >= FEWEST_ROWS
    return bool(len(flags) > 1 and counts.max() == 1 and (is_whole or clashes >= FEWEST_CLASHES))


def _require_whole(columns: Sequence[Hashable], grouped: set[Hashable], flags: Flags) -> None:
    left = [column for column in columns if column not in grouped]
    if left and _is_sure([flags[column] for column in columns]):
        raise SettingError(
            f"The columns {listed(columns, 3)} are one-hot, and 'groups' has only some of them. "
            f"Add {listed(left, 3)}, or no row could keep to one category."
        )


def _found(free: dict[Hashable, NDArray[np.bool_]]) -> Iterator[list[Hashable]]:
    """Those that leave no row out first. Finding "plan_old" may free "plan", so look again."""
    partly = partial(_by_stem, is_whole=False)
    for search in partial(_by_stem, is_whole=True), _by_sum, partly, partly:
        for columns in search(free):
            yield columns
            for column in columns:
                del free[column]


def _by_stem(free: Flags, *, is_whole: bool) -> Iterator[list[Hashable]]:
    """The shortest stem first, since a category's own name may hold a separator."""
    sharing: dict[str, list[Hashable]] = {}
    for column in free:
        for end in _SEPARATOR.finditer(str(column), 1):
            sharing.setdefault(str(column)[: end.end()], []).append(column)
    for stem in sorted(sharing, key=len):
        columns = [column for column in sharing[stem] if column in free]
        counts = np.sum([free[column] for column in columns], axis=0)
        is_one_hot = len(columns) > 1 and len(counts) >= FEWEST_ROWS and counts.max() == 1
        if is_one_hot and (counts.all() if is_whole else _stem(columns)[0]):
            yield columns


def _by_sum(free: Flags) -> Iterator[list[Hashable]]:
    """Neighbours of which every row has exactly one."""
    run: list[Hashable] = []
    counts: Any = 0
    for column in [column for column in free if 0 < free[column].mean() < 1]:
        run, counts = [*run, column], counts + free[column]
        while counts.max() > 1:
            counts = counts - free[run.pop(0)]
        if counts.all() and len(counts) >= FEWEST_ROWS:
            yield run
            run, counts = [], 0


def _stem(columns: Sequence[Hashable]) -> tuple[str, int]:
    """The name that they share, and where each one's category starts."""
    shared = os.path.commonprefix([str(column)[:-1] for column in columns])  # noqa: RUF071
    ends = list(_SEPARATOR.finditer(shared, 1))
    # A space or a stop is more often a part of the categories, as in "plan_Gold 1".
    end = max(ends[::-1], key=lambda end: bool(end[0].strip(" .")), default=None)
    name = shared[: end.start()].rpartition("__")[2] if end else ""
    return "" if name.lower() in ("is", "has") else name, end.end() if end else 0


def _categories(columns: Sequence[Hashable]) -> list[str | None]:
    start, first = _stem(columns)[1], str(columns[0])
    closing = "]" * ("[" in first[:start])
    names = [str(column)[start:].removesuffix(closing) for column in columns]
    gap = next((name for name in names if name in _GAPS), None)
    categories = [None if name == gap else name for name in names]
    # The name of a category that was dropped is not known.
    rest = f"not {' or '.join(filter(None, categories))}"
    return [*categories, rest if len(names) <= _MOST_DENIED or "other" in names else "other"]
