"""The weights, the rows and the background in the original columns, from before any encoding."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from saywhy.data.glossary import Glossary
from saywhy.errors import (
    AttributionError,
    BackgroundError,
    DataError,
    RowsError,
    SettingError,
    blaming,
    listed,
    nearest,
)
from saywhy.tables import frames, one_hot
from saywhy.tables.imported.alignment import Tables
from saywhy.tables.imported.attributions import UNKNOWN, Attributions, Cells, cells_of, summed
from saywhy.tables.imported.encodings import Encoding, owners_of


class Originals(NamedTuple):
    given: Attributions
    rows: Cells
    background: Cells  # those that are known in every row
    blocks: list[one_hot.Block]
    categories: Mapping[str, list[Any]]  # that a preprocessor knows


def originals(
    given: Attributions, tables: Tables, encoding: Encoding, glossary: Glossary
) -> Originals:
    owners = dict(zip(given.names, owners_of(given, encoding, tables), strict=True))
    blocks = {} if encoding.is_given else _blocks(given, tables, glossary)
    owners |= {str(n): name for name, block in blocks.items() for n in block.like if n in owners}
    members = defaultdict(list)
    for name, owner in owners.items():
        if owner is not None:
            members[owner].append(name)
        elif given.table[name].any():
            raise SettingError(
                f"'groups' does not show which column {name!r} comes from. Pass a 'background' in "
                "which that column varies, or a dict as 'groups'."
            )

    def read_back(name: str, cells: Cells) -> "pd.Series[Any]":
        """Only one-hot columns can be."""
        inputs = list(map(str, blocks[name].like)) if name in blocks else members[name]
        flags = pd.DataFrame({one: cells.get(one, UNKNOWN) for one in inputs}).dropna()
        if flags.empty or not flags.isin([0, 1]).all(axis=None):
            return UNKNOWN
        return blocks[name].decoded(flags) if name in blocks else _decoded(name, flags)

    def of_table(table: pd.DataFrame | None, fault: type[DataError]) -> Cells:
        if table is None:
            return {}
        with blaming(fault):
            _require_columns(table, members)
            cells = cells_of(table)
            return {n: cells[n] if n in cells else read_back(n, cells) for n in members}

    kept = {name for name in members if members[name] == [name] and not encoding.is_transformed}
    own = given.values
    given = replace(
        given,
        table=summed(given.table, list(owners.values())),
        base=given.base if given.listed.all() else None,
        values={n: own.get(n, UNKNOWN) if n in kept else read_back(n, own) for n in members},
        descriptions={n: said for n, said in given.descriptions.items() if n in members},
        bins={name: bins for name, bins in given.bins.items() if name in kept},
    )
    rows, usual = of_table(tables.rows, RowsError), of_table(tables.background, BackgroundError)
    usual = {name: cells for name, cells in usual.items() if len(cells) == len(tables.background)}
    if not encoding.is_given:
        _require_original(given.values | rows | usual, glossary)
    return Originals(given, rows, usual, list(blocks.values()), encoding.categories)


def _blocks(given: Attributions, tables: Tables, glossary: Glossary) -> dict[str, one_hot.Block]:
    table = tables.features(tables.given[-1]) if tables.given else pd.DataFrame(given.values)
    found = one_hot.blocks(table.select_dtypes(["number", "bool"]), glossary.grouped)
    found = [block for block in found if block.like.columns.isin(given.names).any()]
    return {block.name: block for block in found}


def _decoded(name: str, flags: pd.DataFrame) -> "pd.Series[Any]":
    """The categories that the names of one-hot `flags` show."""
    prefix = re.compile(rf"^(\w+?__)*{re.escape(name)}[_=:. ]+")
    if flags.shape[1] == 1 and not prefix.match(flags.columns[0]):
        return UNKNOWN
    is_set = flags.rename(columns=lambda column: prefix.sub("", column)) == 1
    found = is_set.idxmax(axis=1).astype(str)[is_set.sum(axis=1) == 1]
    found = found[~found.str.contains("__|^infrequent_sklearn$")]
    return found.mask(found.isin(["nan", "None", "<NA>"]))


def _require_columns(table: pd.DataFrame, members: dict[str, list[str]]) -> None:
    for name, inputs in members.items():
        if name not in table and not set(inputs) <= set(table.columns):
            raise DataError(
                f"The attributions name {name!r}, which is not a column of the table. "
                f"{nearest(name, table.columns)} If it is an encoded column, pass the "
                "preprocessor or a mapping as 'groups'.",
                column=name,
            )
    frames.require_columns(table, [name for name in members if name in table])


def _require_original(cells: Cells, glossary: Glossary) -> None:
    """An encoded column would be told as a category that the row does not have."""
    stems = Counter(name.partition("=")[0] for name in cells if "=" in name)
    encoded = [n for n in cells if re.match(r"[\w-]+__\w", n) or stems[n.partition("=")[0]] > 1]
    # Rows of zeros make up the number that a block needs, and rule none out.
    flags = pd.DataFrame({n: c.astype(float) for n, c in cells.items() if c.dtype.kind in "biuf"})
    flags = flags.reset_index(drop=True).reindex(range(len(flags) + one_hot.FEWEST_ROWS)).fillna(0)
    alike = [name for block in one_hot.blocks(flags, glossary.grouped) for name in block.like]
    if encoded or alike:
        raise AttributionError(
            f"The columns {listed(encoded or alike, 3)} look encoded. Pass the table from before "
            "encoding as 'rows', a larger 'background', or the preprocessor or a mapping as "
            "'groups'. To tell them as they are, pass groups={}."
        )
