"""The rows that an explainer takes as JSON: their schema, their faults, and which can be mixed."""

import re
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from saywhy.errors import DataError
from saywhy.explainer import Explainer
from saywhy.sequence_explainer import SequenceExplainer
from saywhy.tables.background.profiles import Profile, plain
from saywhy.tables.frames import as_frame

Row = dict[str, Any]
Rows = list[tuple[int, Row]]  # each with its place in its request, which stands in for an id
Schema = dict[str, Any]

_MOST_EXAMPLES = 20  # a column with more categories may hold people's names
_JSON_TYPES = {bool: "boolean", int: "number", float: "number", str: "string"}
_ID = {"type": ["string", "number"]}
_FRACTION = re.compile(r"\.0*[1-9]")
_WHOLE = 2**53  # past this, a float skips whole numbers


class TableForm:
    def __init__(self, explainer: Explainer) -> None:
        examiner = explainer._examiner
        columns = examiner.background.columns
        schemas = {name: _schema(profile) for name, (_, profile) in columns.items()}
        self._is_usual = {name: _usual(cells) for name, (cells, _) in columns.items()}
        self._numbers = {
            name
            for name, (cells, profile) in columns.items()
            if profile.kind == "number" or (cells.dtype.kind in "iuf" and profile.kind != "yes_no")
        }
        for block in examiner.inputs.blocks:
            del schemas[block.name], self._is_usual[block.name]
            schemas |= {str(name): {"type": ["boolean", "number"]} for name in block.like}
            self._is_usual |= {str(name): _usual(cells) for name, cells in block.like.items()}
        if examiner.id is not None:
            schemas = {examiner.id: _ID} | schemas
            self._is_usual.setdefault(examiner.id, lambda id: type(id) is str or _is_whole(id))
        self.schema: Schema = {"type": "object", "properties": schemas, "required": list(schemas)}

    def read(self, rows: list[Row]) -> Rows:
        return [(place, self.cells(row, "It", place)) for place, row in enumerate(rows)]

    def cells(self, row: Row, holder: str, place: int | None = None) -> Row:
        """Only the model's. In a table, other rows would turn a forgotten column into a gap."""
        for name in self._is_usual:
            if name not in row:
                message = f"{holder} has no {name!r}. Add it, as null for a gap."
                raise DataError(message, row=place, column=name)
        return self.checked({name: row[name] for name in self._is_usual}, place)

    def checked(self, cells: Row, place: int | None = None) -> Row:
        for name, cell in cells.items():
            if isinstance(cell, list | dict):
                fault = "several values. Give one"
            elif type(cell) is int and abs(cell) > sys.float_info.max:
                fault = "too large a number. Correct it"
            elif type(cell) is bool and name in self._numbers:
                fault = f"{str(cell).lower()}, where the background has a number. Give one, or null"
            else:
                continue
            raise DataError(f"{name!r} holds {fault}.", row=place, column=name)
        return cells

    def can_mix(self, rows: Rows) -> bool:
        """A frame's column has one type, so an unusual cell could change the others in it."""
        return all(usual(row[name]) for _, row in rows for name, usual in self._is_usual.items())

    def joined(self, rows: Rows) -> pd.DataFrame:
        frame = as_frame([row for _, row in rows])
        frame.index = pd.Index([place for place, _ in rows])
        return frame


class SequenceForm:
    def __init__(self, explainer: SequenceExplainer) -> None:
        self._layout, self._id = explainer._layout, explainer._layout.id or "id"
        text = {"type": "string"}
        texts = {"type": "array", "items": text}
        keys = {self._id: _ID, "segments": texts, "text": text, "query": text, "choices": texts}
        either = [{"required": ["segments"]}, {"required": ["text"]}]
        self.schema: Schema = {"type": "object", "properties": keys, "oneOf": either}

    def read(self, rows: list[Row]) -> Rows:
        ids = self._layout.read(rows)[1] if rows else []
        return [(place, row | {self._id: ids[place]}) for place, row in enumerate(rows)]

    def can_mix(self, rows: Rows) -> bool:
        """A model that fails on one row's bare query is not tried on the others'."""
        return not any(key.strip().lower() in ("query", "choices") for _, r in rows for key in r)

    def joined(self, rows: Rows) -> list[Row]:
        return [row for _, row in rows]


def _schema(profile: Profile) -> Schema:
    if profile.kind == "date":
        return {"type": ["string", "null"], "description": "An ISO date, such as 2025-03-04."}
    usual = plain(next(iter(profile.categories), profile.typical))
    schema: Schema = {"type": [_JSON_TYPES.get(type(usual), "string"), "null"]}
    if 0 < len(profile.categories) <= _MOST_EXAMPLES:
        schema["examples"] = list(map(plain, profile.categories))
    return schema


def _usual(like: "pd.Series[Any]") -> Callable[[Any], bool]:
    """Whether a cell takes the background's type in the same way, whatever is beside it."""
    if isinstance(like.dtype, pd.CategoricalDtype):
        known = {(type(one), one) for one in like.cat.categories.tolist()}
        return lambda cell: (type(cell), cell) in known
    if isinstance(like.dtype, pd.StringDtype):
        return lambda cell: cell is None or type(cell) is str
    if like.dtype.kind == "M":  # part of a second may change the unit
        return lambda cell: cell is None or (type(cell) is str and not _FRACTION.search(cell))
    if like.dtype == np.float64:
        return lambda cell: cell is None or type(cell) is float or _is_whole(cell)
    if like.dtype == np.float32:
        return lambda cell: cell is None or _is_short(cell)
    if like.dtype.kind in "iu":
        return _is_whole
    if like.dtype.kind == "b":
        return lambda cell: type(cell) is bool
    return lambda cell: like.dtype.kind == "O" and type(cell) is str


def _is_whole(cell: Any) -> bool:
    return type(cell) in (int, float) and abs(cell) < _WHOLE and cell == int(cell)


def _is_short(cell: Any) -> bool:
    """With no more digits than a float32 holds."""
    is_number = type(cell) in (int, float) and abs(cell) < _WHOLE
    return is_number and cell == float(str(np.float32(cell)))
