"""Which original column each of the model's inputs comes from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd
from pandas.api import types

from saywhy.errors import AttributionError, RowsError, SettingError, listed, nearest, summary
from saywhy.tables.imported.alignment import Tables
from saywhy.tables.imported.attributions import Attributions
from saywhy.tables.models import lineage, pipelines

_PREFIX = re.compile(r"^(\w+?__)*(missingindicator_)?")  # as scikit-learn's transformers add


@dataclass(frozen=True)
class Encoding:
    """What `groups` shows."""

    inputs: Sequence[str] | None  # the model's, for attributions that have no names
    owners: Mapping[str, str | None]  # each input's column, where `groups` speaks of it
    is_given: bool = True
    is_transformed: bool = False  # so even an input that keeps its name may have been changed
    categories: Mapping[str, list[Any]] = field(default_factory=dict)


def encoding_of(groups: Any, tables: Tables) -> Encoding:
    if groups is not None and not isinstance(groups, Mapping):
        return _traced(groups, tables.given[-1] if tables.given else None)
    owners: dict[str, str | None] = {}
    for key, value in (groups or {}).items():
        members, owner = (value, key) if types.is_list_like(value) else ([key], value)
        for member in map(str, members):
            if owners.setdefault(member, str(owner)) != str(owner):
                raise SettingError(f"'groups' puts {member!r} in two groups. Keep it in one.")
    inputs = list(tables.features(tables.given[0]).columns) if tables.given else None
    return Encoding(inputs, owners, is_given=groups is not None)


def owners_of(given: Attributions, encoding: Encoding, tables: Tables) -> list[str | None]:
    """For each of the attributions' columns."""
    names, known = given.names, encoding.owners
    if not encoding.is_transformed:
        if given.is_ordered and (absent := [one for one in known if one not in names]):
            raise SettingError(
                f"'groups' names {absent[0]!r}, which the attributions do not. "
                f"{nearest(absent[0], names)} Map each column to a list of its encoded ones."
            )
        table = tables.features(tables.given[0]) if tables.given else pd.DataFrame()
        return [known.get(name) or _column_of(name, table) for name in names]
    if set(names) <= set(known):
        return [known[name] for name in names]
    if set(names) <= set(known.values()):  # the whole pipeline was explained
        return list(names)
    if len(names) != len(known) or not given.is_ordered:
        raise AttributionError(
            f"The attributions are for {listed(names, 3)}, but 'groups' makes "
            f"{listed(known, 3)}. Pass the preprocessor that the explained model was fitted on."
        )
    return list(known.values())


def fitted_columns(groups: Any) -> list[str] | None:
    """None if it is no preprocessor."""
    steps = _transformers(groups)
    return list(map(str, getattr(steps[0], "feature_names_in_", ()))) if steps else None


def categories_of(groups: Any) -> dict[str, list[Any]]:
    """Those that its encoders know, for columns that reach them unchanged."""
    return {
        name: list(known)
        for step, layout, _ in pipelines.arrivals(groups, fitted_columns(groups))
        for name, known in zip(layout or (), getattr(step, "categories_", ()), strict=False)
        if name is not None
    }


def _transformers(groups: Any) -> list[Any]:
    """The model may come with its preprocessor."""
    return [step for step in pipelines.steps_of(groups) if hasattr(step, "transform")]


def _traced(groups: Any, table: pd.DataFrame | None) -> Encoding:
    if not (steps := _transformers(groups)) or isinstance(groups, pd.DataFrame | pd.Series):
        raise SettingError(
            f"'groups' cannot be a {type(groups).__name__}. Pass the fitted preprocessor, or a "
            "dict from each column to a list of its encoded ones."
        )
    columns, categories = fitted_columns(groups) or [], categories_of(groups)
    names = lineage.output_names(steps)
    if table is not None:
        transform = partial(_transformed, steps, is_named=bool(columns))
        columns = [name for name in columns if name in table] or list(table.columns)
        origins: Any = lineage.trace(transform, steps, table[columns], categories)
    elif names and columns:
        origins = [lineage.named_in(name, columns) for name in names]
    else:
        raise SettingError("'groups' does not name its columns. Pass 'rows' as well.")
    if origins is None:
        raise SettingError(
            "'groups' makes one input from several columns, so its weight belongs to none of "
            "them. Explain the whole pipeline instead, as saywhy.Explainer does."
        )
    is_named = len(set(names)) == len(origins)
    names = names if is_named else [f"x{place}" for place in range(len(origins))]
    found = (None if origin == lineage.UNKNOWN else columns[origin] for origin in origins)
    owners = dict(zip(names, found, strict=True))
    return Encoding(names, owners, is_transformed=True, categories=categories)


def _transformed(steps: list[Any], table: pd.DataFrame, *, is_named: bool) -> Any:
    try:
        return pipelines.transformed(steps, table if is_named else table.to_numpy())
    except Exception as error:  # a user's transformer may fail in any way
        raise RowsError(
            f"'groups' cannot transform the table ({summary(error)}). Fit it first, and pass the "
            "rows as they were before it."
        ) from error


def _column_of(name: str, table: pd.DataFrame) -> str:
    """By its name alone, but only where that leaves no doubt: "age_squared" is not "age"."""
    if name in table or (origin := lineage.named_in(name, list(table.columns))) == lineage.UNKNOWN:
        return name
    column = table.columns[origin]
    rest = _PREFIX.sub("", name).removeprefix(column)
    is_category = table[column].dtype.kind in "bO" or re.fullmatch(r"(_\d+(\.0)?)?", rest)
    return column if is_category else name
