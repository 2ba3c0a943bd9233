"""An event log, with one event a row, gathered into one sequence for each case."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import pairwise
from typing import Any, Self

import pandas as pd

from saywhy.errors import DataError, SettingError, listed, nearest
from saywhy.sequences.inputs.details import Detail
from saywhy.sequences.inputs.rows import Events, Record, as_records, ids_of, scalar

_UNRANKED = -1  # what pandas' factorize gives a gap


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

    def read(self, rows: Any) -> tuple[list[Record], list[str]]:
        """One record for each sequence, and their ids."""
        records = as_records(rows)
        if not (self.case and self.event):
            return records, ids_of(records, self.id)
        for column in filter(None, (self.case, self.event, self.time, *self.details)):
            if column not in records[0]:
                raise DataError(f"There is no column {column!r}. {nearest(column, records[0])}")
        cases: dict[str, list[int]] = defaultdict(list)
        for place, record in enumerate(records):
            if (case := scalar(record.get(self.case))) is None:
                raise DataError(f"Event {place + 1} has no {self.case!r}. Fill it in, or drop it.")
            cases[str(case)].append(place)
        times = _times([one.get(self.time) for one in records] if self.time else [0] * len(records))
        ranks, moments = list(pd.factorize(times, sort=True)[0]), times.tolist()
        found = []
        for places in cases.values():
            places.sort(key=ranks.__getitem__)  # events with the same time keep their order
            events, is_unordered = [records[p] for p in places], ranks[places[0]] == _UNRANKED
            found.append(self._case(events, None if is_unordered else [moments[p] for p in places]))
        return found, list(cases)

    def _case(self, events: Sequence[Record], times: Sequence[Any] | None) -> Record:
        segments = Events(scalar(event.get(self.event or "")) for event in events)
        if times and self.details:
            gaps = [None, *(after - before for before, after in pairwise(times))]
            segments.cells = [
                [_cell(gap if name == self.time else event.get(name)) for name in self.details]
                for event, gap in zip(events, gaps, strict=True)
            ]
        if times is None and self.time:
            event, time = segments[0], scalar(events[0].get(self.time))
            given = f"no {self.time!r}" if time is None else f"{listed([time])} for {self.time!r}"
            segments.fault = (
                f"its event {listed([event])} has {given}, so it cannot be put in order. Give each "
                "event a number, or a time such as 2025-03-04 09:30."
            )
        if self.target is None or self.target not in events[0]:
            return {"segments": segments}
        labels = list(dict.fromkeys(scalar(event.get(self.target)) for event in events))
        labels = [label for label in labels if label is not None]
        return {
            "segments": segments,
            self.target: labels if labels[1:] else next(iter(labels), None),
        }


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
