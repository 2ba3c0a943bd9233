"""Sequences as users hold them, made into rows."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Any, Self

import narwhals
import numpy as np
import pandas as pd

from saywhy.data.evidence import Unit
from saywhy.data.values import Value
from saywhy.errors import DataError, listed
from saywhy.language import passages
from saywhy.language.words import word_set
from saywhy.limits import MOST_CHARACTERS, MOST_CHOICES, MOST_SEGMENTS

Record = Mapping[str, Any]

_KEYS = ("id", "segments", "text", "query", "choices", "label")
_SMALL_WORDS = word_set("a an the and but of to in is was it this that not i with for")
_ENDS_SENTENCE = re.compile(r"[.!?…。！？][\"'”’)]*$")  # noqa: RUF001


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    segments: tuple[str, ...]
    unit: Unit
    query: str | None = None
    choices: tuple[str, ...] | None = None
    text: str | None = None  # that the segments were cut from

    @property
    def joined(self) -> str:
        return " ".join(self.segments) if self.text is None else self.text

    @property
    def texts(self) -> tuple[str, ...]:
        return (*self.segments, self.query or "", *(self.choices or ()))

    def only(self, positions: Iterable[int]) -> Self:
        kept = tuple(self.segments[position] for position in sorted(positions))
        text = None if self.text is None else " ".join(kept)
        return self if kept == self.segments else replace(self, segments=kept, text=text)

    def without(self, positions: Iterable[int]) -> Self:
        return self.only(set(range(len(self.segments))).difference(positions))


class Events(tuple[Any, ...]):
    """Segments that are known to be events, whatever they look like."""


def as_records(rows: Any) -> list[Record]:
    """A string stands for a text, and a list inside a list for its segments."""
    if isinstance(rows, pd.DataFrame):
        rows = rows.to_dict("records")
    elif hasattr(rows, "columns"):
        rows = narwhals.from_native(rows, eager_only=True).iter_rows(named=True)
    elif isinstance(rows, pd.Series) and {"segments", "text"} & set(map(_spelled, rows.index)):
        rows = rows.to_dict()
    if isinstance(rows, str | Mapping):
        rows = [rows]
    if isinstance(rows, bytes) or not isinstance(rows, Iterable):
        raise DataError(
            f"A {type(rows).__name__} cannot be read as sequences. Pass a list of dicts, each "
            "with 'segments' or 'text', or a data frame."
        )
    records = [_record(row) for row in rows]
    if not records:
        raise DataError("There are no sequences. Pass at least one.")
    return records


def ids_of(records: Sequence[Record], key: str | None) -> list[str]:
    """A row with no id goes by its place, from 0."""
    if key is not None and not any(key in record for record in records):
        raise DataError(f"No row has the id {key!r}. The keys are {listed(records[0])}.")
    ids = (scalar(record.get(key or "id")) for record in records)
    return [str(place if id is None else id) for place, id in enumerate(ids)]


def read_row(record: Record) -> Row:
    segments, text, query, choices = map(record.get, ("segments", "text", "query", "choices"))
    if isinstance(segments, DataError):  # raised only now, so that a log's other cases go on
        raise segments
    if segments is text is None and (keys := record.keys() & {"segments", "text"}):
        key = min(keys)
        raise DataError(f"its {key!r} is missing. Fill it in, or leave the row out.", column=key)
    if (segments is None) == (text is None):
        problem = "neither 'segments' nor" if text is None else "both 'segments' and"
        raise DataError(
            f"it has {problem} 'text', among the keys {listed(record) or '(none)'}. "
            "Give a list of strings as 'segments', or one string as 'text'.",
            column="segments",
        )
    if text is None:
        key, parts = "segments", _texts("segments", segments, MOST_SEGMENTS)
        unit: Unit = "event" if isinstance(segments, Events) else _unit(parts)
    else:
        key, text, unit = "text", _text("text", text), "sentence"
        _require_count("characters", len(text), MOST_CHARACTERS, key)
        parts = passages.sentences(text)
        _require_count("sentences", len(parts), MOST_SEGMENTS, key)
    row = Row(
        segments=parts,
        unit=unit,
        query=None if query is None else _text("query", query) or None,
        choices=None if choices is None else _choices(choices),
        text=text,
    )
    _require_count("characters", sum(map(len, row.texts)), MOST_CHARACTERS, key)
    return row


def scalar(cell: Any) -> Value:
    """An id or a label as JSON holds it. One gap in a column turns its 1 into 1.0."""
    cell = cell.item() if isinstance(cell, np.number | np.bool_) else cell
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() else cell if math.isfinite(cell) else None
    return cell if cell is None or isinstance(cell, int) else str(cell).strip() or None


def _record(row: Any) -> Record:
    if not isinstance(row, Mapping):
        return {"text" if isinstance(row, str) else "segments": row}
    known = {_spelled(key): value for key, value in row.items() if _spelled(key) in _KEYS}
    return {
        str(key): None if pd.api.types.is_scalar(value) and pd.isna(value) else value
        for key, value in {**known, **row}.items()
    }


def _spelled(key: object) -> str:
    return str(key).strip().lower()


def _texts(key: str, given: Any, most: int) -> tuple[str, ...]:
    if not isinstance(given, list | tuple | np.ndarray | pd.Series):
        raise DataError(f"{key!r} is {given!r:.60}. Give a list of strings.", column=key)
    _require_count(key, len(given), most, key)
    return tuple(_text(key, part) for part in given)


def _text(key: str, given: Any) -> str:
    """Event codes may be numbers."""
    if not isinstance(given, str | int | float | np.number) or given != given:
        raise DataError(
            f"{key!r} holds {given!r:.60}, which is not text. Give a string.", column=key
        )
    # Half of a surrogate pair, as from an emoji that was cut short, cannot be written anywhere.
    text = given.encode(errors="replace").decode() if isinstance(given, str) else scalar(given)
    return str(text).strip()


def _choices(given: Any) -> tuple[str, ...]:
    choices = _texts("choices", given, MOST_CHOICES)
    if len(set(choices) - {""}) < max(2, len(choices)):
        raise DataError(
            f"its choices are {listed(choices) or 'none'}. Give two or more, all different and "
            "none blank.",
            column="choices",
        )
    return choices


def _unit(segments: Sequence[str]) -> Unit:
    """Sentences end in a stop, or else are long and never come twice. Prose has small words."""
    small = sum(segment.casefold() in _SMALL_WORDS for segment in segments)
    has_words = any(len(segment) > 3 for segment in segments)  # unlike the events A, B and C
    if has_words and 8 * small >= len(segments) and not any(" " in one for one in segments):
        return "word"
    if 2 * sum(bool(_ENDS_SENTENCE.search(segment)) for segment in segments) >= len(segments):
        return "sentence"
    are_long = median(len(segment.split()) for segment in segments) >= 5
    return "sentence" if are_long and len(set(segments)) == len(segments) else "event"


def _require_count(what: str, count: int, most: int, key: str) -> None:
    if count > most:
        message = f"it has {count:,} {what}, and the limit is {most:,}. Split or shorten it."
        raise DataError(message, column=key)
