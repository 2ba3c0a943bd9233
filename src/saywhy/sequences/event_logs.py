"""An event log, with one event a row, gathered into one sequence for each case."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from saywhy.errors import DataError, SettingError, listed, nearest
from saywhy.sequences.rows import Events, Record, as_records, ids_of, scalar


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
        if self.time:
            times = _times(records, self.time, self.case)
            # Events with the same time keep their order.
            cases = {case: sorted(places, key=times.__getitem__) for case, places in cases.items()}
        found = [self._case([records[p] for p in places]) for places in cases.values()]
        return found, list(cases)

    def _case(self, events: Sequence[Record]) -> Record:
        segments = Events(scalar(event.get(self.event or "")) for event in events)
        if self.target is None or self.target not in events[0]:
            return {"segments": segments}
        labels = list(dict.fromkeys(scalar(event.get(self.target)) for event in events))
        labels = [label for label in labels if label is not None]
        return {
            "segments": segments,
            self.target: labels if labels[1:] else next(iter(labels), None),
        }


def _times(records: Sequence[Record], column: str, case: str) -> list[Any]:
    given = pd.Series(cells := [record.get(column) for record in records])
    text = given.dropna().astype(str).str.strip()
    # Python's logging writes "10:00:00,123".
    text = text.str.replace(r"(:\d\d),", r"\1.", regex=True).str.replace(" UTC", "Z")
    times: pd.Series[Any]
    if given.dtype.kind in "iufmM":
        times = given
    elif text.str.fullmatch(r"\d\d?:\d\d(:\d\d(\.\d+)?)?").all():
        times = pd.to_timedelta(text.str.replace(r"^(\d+:\d+)$", r"\1:00", regex=True))
    elif text.str.fullmatch(r"\d\d?(:\d\d){1,2} ?[AaPp][Mm]").all():
        times = pd.to_datetime("1970-01-01 " + text, format="mixed", errors="coerce")
    elif (numbers := pd.to_numeric(text, errors="coerce")).notna().mean() > 0.5:
        times = numbers
    else:
        times = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")
    times = times.reindex(given.index)
    if times.isna().any():
        place = int(times.isna().to_numpy().argmax())
        raise DataError(
            f"Event {place + 1}, of {scalar(records[place][case])!r}, has "
            f"{listed([cells[place] or ''])} for {column!r}, which cannot be put in order. Give "
            "each event a number, or a time such as 2025-03-04 09:30."
        )
    return list(pd.factorize(times, sort=True)[0])
