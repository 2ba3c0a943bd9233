"""Which original column each of the model's inputs comes from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from saywhy.errors import AttributionError, RowsError, SettingError, listed, nearest, summary
from saywhy.tables.imported.handover import Handover
from saywhy.tables.models import lineage, pipelines

_PREFIX = re.compile(r"^(\w+?__)*(missingindicator_)?")  # as scikit-learn's transformers add


class Groups:
    """Those of a mapping. Other inputs keep their names, unless the table shows their column."""

    is_transformed = False  # whether even an input that keeps its name may have been changed
    columns: Sequence[str] = ()  # that the preprocessor was fitted on

    def __init__(self, mapping: Mapping[Any, Any]) -> None:
        self.categories: Mapping[str, list[Any]] = {}
        self._owners: dict[str, str] = {}
        for key, value in mapping.items():
            members, owner = (value, key) if types.is_list_like(value) else ([key], value)
            for member in map(str, members):
                if self._owners.setdefault(member, str(owner)) != str(owner):
                    raise SettingError(f"'groups' puts {member!r} in two groups. Keep it in one.")

    @property
    def members(self) -> list[str]:
        return list(self._owners)

    def inputs(self, table: pd.DataFrame | None) -> Sequence[str] | None:
        """The names of the model's inputs, for attributions that have none."""
        return None if table is None else list(table.columns)

    def owners(self, handover: Handover, table: pd.DataFrame | None) -> list[str | None]:
        names = handover.names or ()
        for member in self._owners:
            if handover.is_ordered and member not in names:
                raise SettingError(
                    f"'groups' names {member!r}, which the attributions do not. "
                    f"{nearest(member, names)} Map each column to a list of its encoded ones."
                )
        return [self._owners.get(name) or _column_of(name, table) for name in names]


class Preprocessor(Groups):
    is_transformed = True

    def __init__(self, preprocessor: Any) -> None:
        super().__init__({})
        # The model may come with its preprocessor, and resamplers act only in training.
        self._steps = [s for s in pipelines.steps_of(preprocessor) if hasattr(s, "transform")]
        if not self._steps or isinstance(preprocessor, pd.DataFrame | pd.Series):
            raise SettingError(
                f"'groups' cannot be a {type(preprocessor).__name__}. Pass the fitted "
                "preprocessor, or a dict from each column to a list of its encoded ones."
            )
        self.columns = [str(name) for name in getattr(self._steps[0], "feature_names_in_", ())]
        self.categories = _categories(preprocessor, self.columns)
        self._outputs: list[tuple[str, str | None]] = []

    def inputs(self, table: pd.DataFrame | None) -> Sequence[str] | None:
        names = lineage.output_names(self._steps)
        if table is None:
            columns = list(self.columns)
            origins: Any = [lineage.named_in(name, columns) for name in names]
            if not (names and columns):
                raise SettingError("'groups' does not name its columns. Pass 'rows' as well.")
        else:
            table = table[[name for name in self.columns if name in table] or table.columns]
            columns = list(table.columns)
            origins = lineage.trace(self._transform, self._steps, table, self.categories)
        if origins is None:
            raise SettingError(
                "'groups' makes one input from several columns, so its weight belongs to none of "
                "them. Explain the whole pipeline instead, as saywhy.Explainer does."
            )
        names = names if len(names) == len(origins) else [f"x{n}" for n in range(len(origins))]
        owners = (None if origin == lineage.UNKNOWN else columns[origin] for origin in origins)
        self._outputs = list(zip(names, owners, strict=True))
        return names

    def owners(self, handover: Handover, table: pd.DataFrame | None) -> list[str | None]:
        names, known = handover.names or (), dict(self._outputs)
        if set(names) <= set(known):
            return [known[name] for name in names]
        if set(names) <= set(known.values()):  # the whole pipeline was explained
            return list(names)
        if len(names) != len(self._outputs) or not handover.is_ordered:
            raise AttributionError(
                f"The attributions are for {listed(names, 3)}, but 'groups' makes "
                f"{listed(known, 3)}. Pass the preprocessor that the explained model was fitted on."
            )
        return [owner for _, owner in self._outputs]

    def _transform(self, table: pd.DataFrame) -> Any:
        try:
            return pipelines.transformed(self._steps, table if self.columns else table.to_numpy())
        except Exception as error:  # a user's transformer may fail in any way
            raise RowsError(
                f"'groups' cannot transform the table ({summary(error)}). Fit it first, and pass "
                "the rows as they were before it."
            ) from error


def _categories(preprocessor: Any, columns: Sequence[str]) -> dict[str, list[Any]]:
    """Those that its encoders know, for columns that reach them unchanged."""
    return {
        name: list(known)
        for step, layout, _ in pipelines.arrivals(preprocessor, columns)
        for name, known in zip(layout or (), getattr(step, "categories_", ()), strict=False)
        if name is not None
    }


def as_groups(setting: Any) -> Groups:
    if setting is None or isinstance(setting, Mapping):
        return Groups(setting or {})
    return Preprocessor(setting)


def summed(
    handover: Handover, owners: Sequence[str | None]
) -> tuple[Handover, dict[str, list[str]]]:
    """With one weight for each original column, and the inputs that each is made of."""
    members: dict[str, list[int]] = {}
    names = handover.names or ()
    for place, owner in enumerate(owners):
        if owner is not None:
            members.setdefault(owner, []).append(place)
        elif np.nan_to_num(handover.weights[:, place]).any():
            raise SettingError(
                f"'groups' does not show which column {names[place]!r} comes from. Pass a "
                "'background' in which that column varies, or a dict as 'groups'."
            )

    def by_column(array: Any) -> Any:
        return np.stack([array[:, places].sum(axis=1) for places in members.values()], axis=1)

    return replace(
        handover,
        names=list(members),
        weights=by_column(handover.weights),
        listed=None if handover.listed is None else by_column(handover.listed) > 0,
    ), {owner: [names[place] for place in places] for owner, places in members.items()}


def _column_of(name: str, table: pd.DataFrame | None) -> str:
    """By its name alone, but only where that leaves no doubt: "age_squared" is not "age"."""
    columns = [] if table is None else list(table.columns)
    if name in columns or (origin := lineage.named_in(name, columns)) == lineage.UNKNOWN:
        return name
    assert table is not None
    column = columns[origin]
    rest = _PREFIX.sub("", name).removeprefix(column)
    is_category = table[column].dtype.kind in "bO" or re.fullmatch(r"(_\d+(\.0)?)?", rest)
    return column if is_category else name
