"""An event log, with one event a row, gathered into one sequence for each case."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import chain
from typing import Any, NamedTuple, Self

import pandas as pd

from saywhy.data.values import Value
from saywhy.errors import DataError, SettingError, listed, nearest
from saywhy.sequences.inputs.details import Detail, fitted
from saywhy.sequences.inputs.rows import Events, Record, as_records, ids_of, scalar


class Event(NamedTuple):
    name: Value
    time: Any
    cells: Sequence[Any]  # of the columns that are details
    record: Record

    def told(self, details: Sequence[Detail]) -> str:
        own = zip(details, self.cells, strict=True)
        words = (detail.words(self.name, cell) for detail, cell in own if cell is not None)
        return " ".join([str(self.name), *words])


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Which keys or columns hold what. With a `case`, the rows are an event log."""

    case: str | None = None
    event: str | None = None
    time: str | None = None
    target: str | None = None
    id: str | None = None
    details: Sequence[str] = ()  # for the column `time`, the time since the event before

    def __post_init__(self) -> None:
        if (self.case or self.event or self.time) and not (self.case and self.event):
            raise SettingError(
                "An event log needs both 'case', the column that says which sequence a row "
                "belongs to, and 'event', the column that says what happened."
            )
        if self.case and self.id not in (None, self.case):
            raise SettingError("In an event log, 'case' names each sequence. Leave 'id' out.")
        if self.details and not self.case:
            raise SettingError("'details' are columns of an event log. Give 'case' and 'event'.")
        if taken := {self.case, self.event, self.target}.intersection(self.details):
            raise SettingError(
                f"{listed(taken)} cannot be a detail, as it holds the case, the event or the "
                "outcome. Name only other columns, and the time's."
            )

    def having(self, details: Sequence[Detail]) -> Self:
        """With the columns of a network's details, if the rows are an event log."""
        if not self.case:
            return self
        if self.time is None and any(detail.is_gap for detail in details):
            raise SettingError(
                "The network uses the time between events. Name its column with 'time' (--time)."
            )
        names = [self.time if one.is_gap and self.time else one.column for one in details]
        return replace(self, details=names)

    def read(self, rows: Any, details: Sequence[Detail] = ()) -> tuple[list[Record], list[str]]:
        """One record for each sequence, and their ids."""
        records = as_records(rows)
        if not self.case:
            return records, ids_of(records, self.id)
        cases = self._cases(records)
        return [self._record(events, details) for events in cases.values()], list(cases)

    def fitted_details(self, records: Sequence[Record]) -> list[Detail]:
        events = list(chain(*self._cases(records).values())) if self.details else []
        return [
            fitted(column, ((one.name, one.cells[n]) for one in events), is_gap=column == self.time)
            for n, column in enumerate(self.details)
        ]

    def _cases(self, records: Sequence[Record]) -> dict[str, list[Event]]:
        """Events with the same time keep their order, and any with no time come first."""
        for column in filter(None, (self.case, self.event, self.time, *self.details)):
            if column not in records[0]:
                raise DataError(f"There is no column {column!r}. {nearest(column, records[0])}")
        ids = [scalar(record.get(self.case or "")) for record in records]
        if None in ids:
            place = ids.index(None)
            raise DataError(f"Event {place + 1} has no {self.case!r}. Fill it in, or drop it.")
        cases: dict[str, list[Event]] = {str(id): [] for id in ids}
        times = _times([record.get(self.time) if self.time else 0 for record in records])
        times = times.sort_values(kind="stable", na_position="first")
        for place, time in zip(times.index, times, strict=True):
            record, events = records[place], cases[str(ids[place])]
            gap = time - events[-1].time if events and self.time in self.details else None
            cells = [_cell(gap if one == self.time else record.get(one)) for one in self.details]
            events.append(Event(scalar(record.get(self.event or "")), time, cells, record))
        return cases

    def _record(self, events: Sequence[Event], details: Sequence[Detail]) -> Record:
        segments = self._fault(events) or Events(event.told(details) for event in events)
        record: Record = {"segments": segments}
        if self.target is None or self.target not in events[0].record:
            return record
        given = dict.fromkeys(scalar(event.record.get(self.target)) for event in events)
        labels = [label for label in given if label is not None]
        return {**record, self.target: labels if labels[1:] else next(iter(labels), None)}

    def _fault(self, events: Sequence[Event]) -> DataError | None:
        if self.time and pd.isna(events[0].time):
            time = scalar(events[0].record.get(self.time))
            given = f"no {self.time!r}" if time is None else f"{time!r} for {self.time!r}"
            return DataError(
                f"its event {events[0].name!r} has {given}, so it cannot be put in order. Give "
                "each event a number, or a time such as 2025-03-04 09:30."
            )
        for number, event in enumerate(events, 1):
            if event.name is None:
                return DataError(f"its event {number} is blank. Fill it in, or drop it.")
        return None


def _cell(given: Any) -> Any:
    return given if isinstance(given, timedelta) else scalar(given)


def _times(cells: Sequence[Any]) -> "pd.Series[Any]":
    """Most of the times decide how all are read, so that an odd one fails only its own case."""
    given = pd.Series(cells)
    text = given.dropna().astype(str).str.strip()
    # Python's logging writes "10:00:00,123".
    text = text.str.replace(r"(:\d\d),", r"\1.", regex=True).str.replace(" UTC", "Z")
    times: pd.Series[Any]
    if given.dtype.kind in "iufmM":
        times = given
    elif (is_clock := text.str.fullmatch(r"\d\d?:\d\d(:\d\d(\.\d+)?)?")).mean() > 0.5:
        times = pd.to_timedelta(text[is_clock].str.replace(r"^(\d+:\d+)$", r"\1:00", regex=True))
    elif (is_clock := text.str.fullmatch(r"\d\d?(:\d\d){1,2} ?[AaPp][Mm]")).mean() > 0.5:
        times = pd.to_datetime("1970-01-01 " + text[is_clock], format="mixed", errors="coerce")
    elif (numbers := pd.to_numeric(text, errors="coerce")).notna().mean() > 0.5:
        times = numbers
    else:
        times = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")
    return times.reindex(given.index)
