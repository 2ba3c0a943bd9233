"""An event log, with one event a row, gathered into one sequence for each case."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from saywhy.errors import DataError, SettingError, listed, nearest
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

    def __post_init__(self) -> None:
        if (self.case or self.event or self.time) and not (self.case and self.event):
            raise SettingError(
                "An event log needs both 'case', the column that says which sequence a row "
                "belongs to, and 'event', the column that says what happened."
            )
        if self.case and self.id not in (None, self.case):
            raise SettingError("In an event log, 'case' names each sequence. Leave 'id' out.")

    def read(self, rows: Any) -> tuple[list[Record], list[str]]:
        """One record for each sequence, and their ids."""
        records = as_records(rows)
        if not (self.case and self.event):
            return records, ids_of(records, self.id)
        for column in filter(None, (self.case, self.event, self.time)):
            if column not in records[0]:
                raise DataError(f"There is no column {column!r}. {nearest(column, records[0])}")
        cases: dict[str, list[int]] = defaultdict(list)
        for place, record in enumerate(records):
            if (case := scalar(record.get(self.case))) is None:
                raise DataError(f"Event {place + 1} has no {self.case!r}. Fill it in, or drop it.")
            cases[str(case)].append(place)
        ranks = _ranks([one.get(self.time) for one in records]) if self.time else [0] * len(records)
        found = []
        for places in cases.values():
            places.sort(key=ranks.__getitem__)  # events with the same time keep their order
            found.append(self._case([records[p] for p in places], ranks[places[0]] == _UNRANKED))
        return found, list(cases)

    def _case(self, events: Sequence[Record], is_unordered: bool) -> Record:
        segments = Events(scalar(event.get(self.event or "")) for event in events)
        if is_unordered and self.time:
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


def _ranks(cells: Sequence[Any]) -> list[int]:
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
    return list(pd.factorize(times.reindex(given.index), sort=True)[0])
