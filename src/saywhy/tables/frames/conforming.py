"""Rows in the types of the background, as far as that changes no value."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from saywhy.data.values import TRUTHS
from saywhy.errors import DataError, summary
from saywhy.tables.frames.containers import Origin, in_numpy_types, origin_of

_DURATION = re.compile(r"-?\d+ days?(,? \+?\d\d?:\d\d:[\d.]+)?|-?P(\d+D)?T[\d.HMS]+")

# For text beside a background of such objects, by pandas' name for them.
_READERS: dict[str, Any] = {
    "boolean": {"True": True, "False": False}.__getitem__,
    "integer": int,
    "floating": float,
    "mixed-integer-float": float,
    "decimal": Decimal,
    "date": lambda text: pd.to_datetime(text, format="%Y-%m-%d").date(),
    "datetime": lambda text: pd.to_datetime(text, format="ISO8601"),
    "time": lambda text: pd.to_datetime(f"2000-01-01 {text}", format="ISO8601").time(),
    "timedelta": pd.Timedelta,
}


def is_blank(cells: "pd.Series[Any]") -> "pd.Series[bool]":
    if types.is_numeric_dtype(cells) or types.is_datetime64_any_dtype(cells):
        return cells.isna()
    return cells.isna() | (cells.astype(str).str.strip() == "")


def as_durations(cells: "pd.Series[Any]") -> "pd.Series[Any] | None":
    """None unless the column holds them, or their text as pandas, Python and ISO 8601 write it."""
    if isinstance(cells.dtype, pd.CategoricalDtype) or cells.dtype.kind not in "mOU":
        return None
    present = cells[~is_blank(cells)].astype(object)
    content = types.infer_dtype(present)
    is_text = content == "string" and all(map(_DURATION.fullmatch, present))
    if not (is_text or content.startswith("timedelta")):
        return None
    durations: pd.Series[Any] = pd.to_timedelta(cells.astype(object), errors="coerce")
    return durations if durations.count() == len(present) else None


def on_clock(background: pd.DataFrame, zone: str) -> None:
    """Notes the zone of its times that have none, so that rows may come with an offset."""
    background.attrs[__name__] = zone


def conformed(rows: pd.DataFrame, like: pd.DataFrame) -> pd.DataFrame:
    """The columns of `like`, in its order and types, whatever a dict or a Series made of them."""
    origin = origin_of(rows)
    rows = rows if rows.columns.equals(like.columns) else rows[like.columns]
    rows = rows.reset_index(drop=True)
    rows.attrs = {}
    kinds = zip(like.columns.tolist(), rows.dtypes.tolist(), like.dtypes.tolist(), strict=True)
    for name, own, wanted in kinds:
        if own == wanted and isinstance(own, pd.CategoricalDtype):
            is_alike = own.categories.equals(wanted.categories)  # also in their order
        elif own == wanted and isinstance(own, np.dtypes.ObjectDType):
            is_alike = _are_usual_texts(rows[name], like[name])
        else:
            is_alike = own == wanted
        if is_alike:
            continue
        try:
            rows[name] = _conformed(rows[name], like[name], origin)
        except OverflowError:
            message = f"Column {name!r} holds too large a number. Correct it."
            raise DataError(message, column=str(name)) from None
        except (TypeError, ValueError) as error:
            raise DataError(
                f"Column {name!r} cannot be read as {wanted}, which the background has "
                f"({summary(error)}). Correct its values.",
                column=str(name),
            ) from error
    return rows


def with_known_gaps(table: pd.DataFrame, categories: Mapping[str, Sequence[Any]]) -> pd.DataFrame:
    """A background that has only nulls takes the kind of gap that the model's encoders know."""
    origin = origin_of(table)
    for name, cells in list(table.items()) if origin != "pandas" else ():
        is_plain = cells.dtype.kind == "O" and not isinstance(cells.dtype, pd.CategoricalDtype)
        if is_plain and str(name) in categories and cells.hasnans:
            # Where they know none, an imputer comes first, and that looks for NaN.
            gaps = [one for one in categories[str(name)] if pd.isna(one)] or [np.nan]
            table = table.copy(deep=False)
            table[name] = _with_gaps(cells, cells, pd.Series(gaps, dtype=object), origin)
    return table


def _are_usual_texts(cells: "pd.Series[Any]", like: "pd.Series[Any]") -> bool:
    """Which spares a look at all of the background's objects."""
    texts = {cell for cell in like.to_numpy()[:200] if isinstance(cell, str)}
    return all(isinstance(cell, str) and cell in texts for cell in cells.to_numpy())


def _conformed(cells: "pd.Series[Any]", like: "pd.Series[Any]", origin: Origin) -> "pd.Series[Any]":
    if isinstance(like.dtype, pd.CategoricalDtype):
        return _categories(cells, like, origin)
    if isinstance(cells.dtype, pd.CategoricalDtype):
        cells = cells.astype(object if cells.hasnans else cells.dtype.categories.dtype)
    if (usual := in_numpy_types(cells)) is not cells:
        cells, origin = usual, "arrow"
    if getattr(like.dtype, "na_value", None) is not pd.NA:
        return _read(cells, like, origin)
    read = _conformed(cells, in_numpy_types(like.dropna()), origin)
    if like.dtype.kind not in "iuf":
        return _recast(read, like.dtype)
    # Wide, since the rows may hold numbers that the background's type cannot.
    is_narrow = like.dtype.kind == "f" and read.dtype == np.float32
    names = ["Float32"] * is_narrow + ["Int64", "UInt64"] * (like.dtype.kind != "f") + ["Float64"]
    if isinstance(like.dtype, pd.ArrowDtype):
        names = [f"{name.lower()}[pyarrow]" for name in names]
    return _recast(read, *names)


def _read(cells: "pd.Series[Any]", like: "pd.Series[Any]", origin: Origin) -> "pd.Series[Any]":
    if like.dtype.kind == "O" and origin != "pandas" and cells.hasnans:
        cells = _whole(cells)  # a gap in another row must not make the code 75001 "75001.0"
    if types.is_object_dtype(like):
        return _with_gaps(_objects(cells, like), cells, like, origin)
    if cells.dtype == like.dtype:
        return cells
    if like.dtype.kind == "b":
        truths = cells.astype(str).str.strip().str.lower().map(TRUTHS)
        truths = _all_read(truths, cells, "true or false")
        return _with_gaps(truths, cells, like, origin) if truths.hasnans else truths
    if like.dtype.kind in "iuf":
        return _numbers(cells, like.dtype, origin)
    if like.dtype.kind == "M":
        moments = _all_read(_moments(cells, like, origin), cells, "a date such as 2024-12-31")
        return _recast(moments, like.dtype)
    if like.dtype.kind == "m":
        return _recast(_all_read(_durations(cells), cells, "a duration such as 5 min"), like.dtype)
    read = cells.astype(like.dtype)
    has_none = origin == "pandas" and any(gap is None for gap in cells[cells.isna()])
    return _with_gaps(read, cells, like, origin) if has_none else read


def _categories(
    cells: "pd.Series[Any]", like: "pd.Series[Any]", origin: Origin
) -> "pd.Series[Any]":
    known = like.cat.categories
    if ((codes := known.get_indexer(pd.Index(cells))) >= 0).all():
        return pd.Series(pd.Categorical.from_codes(codes, known, like.cat.ordered), name=cells.name)
    cells = _conformed(cells, known.to_series(), origin)
    unseen = [value for value in cells.dropna().unique() if value not in known]
    return cells.astype(like.cat.add_categories(unseen).dtype)


def _objects(cells: "pd.Series[Any]", like: "pd.Series[Any]") -> "pd.Series[Any]":
    """Dask makes text of any objects, and Arrow makes times of dates and floats of codes."""
    content, objects = types.infer_dtype(like), cells.astype(object)
    if content == "date" and cells.dtype.kind == "M":
        return objects.where(cells != cells.dt.normalize(), cells.dt.date)
    if content == "integer":
        objects = _whole(cells).astype(object)
    if content == "string" or types.infer_dtype(objects) != "string":
        return objects
    # Where the background has both 1 and "1", text is itself.
    known = {str(cell): cell for cell in like.dropna().unique() if not isinstance(cell, str)}
    known |= {cell: cell for cell in like.dropna().unique() if isinstance(cell, str)}
    for text in set(objects.dropna()) - set(known):
        with suppress(KeyError, ValueError, ArithmeticError):  # then it is an unseen category
            known[text] = _READERS[content](text)
    return pd.Series([known.get(cell, cell) for cell in objects], dtype=object)


def _whole(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    if cells.dtype.kind != "f":
        return cells
    return pd.Series([int(n) if n.is_integer() else n for n in cells.tolist()], dtype=object)


def _with_gaps(
    read: "pd.Series[Any]", cells: "pd.Series[Any]", like: "pd.Series[Any]", origin: Origin
) -> "pd.Series[Any]":
    """Encoders tell None from NaN. Only pandas says which it means; else the background does."""
    objects = read.to_numpy(dtype=object, copy=True)
    gaps = np.flatnonzero(read.isna())
    own: list[Any] = [c if pd.isna(c) else np.nan for c in cells.to_numpy(dtype=object)[gaps]]
    if origin != "pandas" and own:
        usual = {_spelling(gap): gap for gap in like[like.isna()]}
        is_text = types.infer_dtype(like) == "string"
        for place, gap in enumerate(own):
            if usual:
                own[place] = usual.get(_spelling(gap), next(iter(usual.values())))
            elif is_text or gap is pd.NA:
                own[place] = np.nan
    objects[gaps] = own
    return pd.Series(objects, cells.index, object, cells.name)


def _spelling(gap: Any) -> type:
    return float if types.is_float(gap) else type(gap)


def _numbers(cells: "pd.Series[Any]", kind: Any, origin: Origin) -> "pd.Series[Any]":
    """Never in a narrow type, in which the model's own arithmetic could overflow."""
    numbers = cells
    if cells.dtype.kind not in "iuf":
        given = cells.astype(object).mask(is_blank(cells), None)
        read = pd.to_numeric(given, errors="coerce", dtype_backend="numpy_nullable")
        numbers = _all_read(in_numpy_types(read), cells, "a number")
        numbers = numbers if numbers.dtype.kind in "iu" else numbers.astype(float)
    if kind.kind != "f":
        return numbers if numbers.dtype.kind in "iu" else _recast(numbers, np.int64)
    if kind == np.float32 and origin == "untyped":
        # A 0.1 that is of no type is the background's 0.1.
        with np.errstate(over="ignore"):
            narrow = numbers.astype(float).astype(kind)
        if _are_same(narrow.astype(str).astype(float), numbers):
            return narrow
    if kind == np.float32:
        numbers = _recast(numbers, kind)
    return numbers if numbers.dtype.kind == "f" else _recast(numbers, np.float64)


def _moments(cells: "pd.Series[Any]", like: "pd.Series[Any]", origin: Origin) -> "pd.Series[Any]":
    """Each cell may have an offset of its own, or none, and is then in the background's zone."""
    texts, zone = cells.astype(str), like.dt.tz
    clock = zone or like.attrs.get(__name__)
    given = cells if cells.dtype.kind == "M" else texts
    moments = pd.to_datetime(given, errors="coerce", format="ISO8601", utc=True)
    has_offset = texts.str.contains(r":\d\d.*(?:Z|[-+]\d\d(?::?\d\d)*)\s*$", na=False)
    if clock is None and has_offset.any():
        raise DataError(
            f"Column {cells.name!r} has a time zone and the background has none, so the hour that "
            "the model expects is not known. Give times without a zone, on the background's "
            "clock, or on the command line name its zone, as in --zone Europe/Paris.",
            column=str(cells.name),
        )
    local = moments.dt.tz_localize(None).dt.tz_localize(zone, ambiguous="NaT", nonexistent="NaT")
    moments = moments.dt.tz_convert(clock)
    read = (moments if zone else moments.dt.tz_localize(None)).where(has_offset, local)
    is_typed = origin != "untyped" and isinstance(cells.dtype, pd.DatetimeTZDtype)
    if is_typed and not _are_same(read.dt.tz_localize(None), cells.dt.tz_localize(None)):
        raise DataError(
            f"Column {cells.name!r} is in the zone {cells.dt.tz}, and the background in {zone}, "
            "so a model would read other hours. Convert both to the zone that it was fitted on.",
            column=str(cells.name),
        )
    return read


def _durations(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    if cells.dtype.kind == "m":
        return cells
    has_unit = pd.to_numeric(cells.astype(str), errors="coerce").isna() & ~cells.map(types.is_bool)
    return pd.to_timedelta(cells.astype(object).where(has_unit, None), errors="coerce")


def _recast(cells: "pd.Series[Any]", *kinds: Any) -> "pd.Series[Any]":
    """In the first of these types that holds every value, and else as they are."""
    for kind in kinds:
        with suppress(TypeError, ValueError, OverflowError, NotImplementedError):
            with np.errstate(over="ignore", invalid="ignore"):
                cast: pd.Series[Any] = cells.astype(kind)
            back = in_numpy_types(cast)
            if back.dtype == object or _are_same(back, cells):
                return cast
    return cells


def _are_same(cells: "pd.Series[Any]", others: "pd.Series[Any]") -> bool:
    """In Python, which does not round a long integer to compare it with a float."""
    return cells.dropna().tolist() == others.dropna().tolist()


def _all_read(read: "pd.Series[Any]", cells: "pd.Series[Any]", kind: str) -> "pd.Series[Any]":
    unread = cells[read.isna() & ~is_blank(cells)]
    if len(unread):
        raise DataError(
            f"Column {cells.name!r} holds {unread.tolist()[0]!r:.60}, where the background has "
            f"{kind}. Correct the value, or leave it empty.",
            column=str(cells.name),
        )
    return read
