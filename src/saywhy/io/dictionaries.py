"""Data dictionaries: a CSV or TSV file, a workbook, a frame, or the labels of SPSS and Stata."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from saywhy.data.dictionary import Variable
from saywhy.errors import GlossaryError, naming
from saywhy.io import workbooks
from saywhy.io.cells import as_text
from saywhy.io.delimited import Delimited
from saywhy.io.dictionary_codes import apart_from_codes
from saywhy.io.dictionary_sheets import variables_in
from saywhy.io.statistical import is_statistical, labels_of
from saywhy.io.totals import Line

_SUFFIXES = ".csv", ".tsv", ".tab"


def is_dictionary(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES or is_statistical(path) or workbooks.is_workbook(path)


def read_dictionary(path: Path) -> list[Variable]:
    if is_statistical(path):
        return labels_in(path)
    with naming(path, GlossaryError):
        if not workbooks.is_workbook(path):
            return _variables({"": Delimited(path)})
        with workbooks.opened(path) as sheets:
            return _variables({name: enumerate(rows(), 1) for name, rows in sheets.items()})


def of_frame(frame: pd.DataFrame) -> list[Variable]:
    def text(cell: object) -> str:
        if isinstance(cell, Mapping):
            return "\n".join(f"{text(code)} = {meaning}" for code, meaning in cell.items())
        return ", ".join(map(text, cell)) if isinstance(cell, list | tuple) else as_text(cell)

    if frame.index.name or frame.index.inferred_type == "string":
        frame = frame.reset_index(names=frame.index.name or "name", allow_duplicates=True)
    cells = frame.astype(object).where(frame.notna(), "").to_numpy()
    rows = ([text(cell) for cell in row] for row in (frame.columns, *cells))
    try:
        return _variables({"": enumerate(rows, 1)})
    except GlossaryError as error:
        raise GlossaryError(f"In the frame given as a glossary, {error}") from None


def labels_in(path: Path) -> list[Variable]:
    """None but in an SPSS or Stata file."""
    found = []
    for name, labels in (labels_of(path) or {}).items():
        description, pairs = apart_from_codes(labels["description"] or "")
        meanings = dict(pairs) | {str(code): label for code, label in labels["values"].items()}
        descriptions = (description,) if description else ()
        found.append(Variable(name, descriptions, meanings=meanings, is_embedded=True))
    return found


def _variables(sheets: Mapping[str, Iterable[Line]]) -> list[Variable]:
    """Of every sheet that is a dictionary, such as one of variables and one of values."""
    found: list[Variable] = []
    for name, lines in sheets.items():
        try:
            found += variables_in(lines)
        except GlossaryError as error:
            raise GlossaryError(f"on the sheet {name!r}, {error}" if name else str(error)) from None
    if not found:
        raise GlossaryError(
            "no data dictionary was found. It needs a header with 'name', 'variable' or 'field' "
            "over the columns' names and one of 'label', 'description', 'unit', 'values' or "
            "'missing', and then a line for each column."
        )
    return found
