"""The work behind saywhy narrate."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from saywhy.cli.options import Flags, keywords
from saywhy.cli.reading import Reader, known_to
from saywhy.errors import (
    AttributionError,
    BackgroundError,
    GlossaryError,
    PredictionError,
    RowsError,
    SaywhyError,
    SettingError,
    naming,
)
from saywhy.explanations import Explanations
from saywhy.io.categories import respeller
from saywhy.io.glossaries import with_labels
from saywhy.io.models import open_model
from saywhy.io.toml import read_toml
from saywhy.narration import narrate
from saywhy.tables.imported import headers
from saywhy.tables.imported.encodings import categories_of
from saywhy.tables.imported.forms.conditions import condition

_KEYWORDS = "rows|background|predictions|scale|groups|labels|positive|threshold|target|id"


class Files(NamedTuple):
    attributions: Path
    data: Path | None
    background: Path | None
    predictions: str | None  # or a column
    groups: str | None  # or module:attribute


def narrate_files(files: Files, flags: Flags, settings: dict[str, Any]) -> Explanations:
    read, glossary, settings = Reader(flags), flags["glossary"], keywords(flags) | settings
    settings["glossary"] = with_labels(glossary, files.background, files.data)
    groups = files.groups and _groups(files.groups, flags["trust"])
    known = known_to(categories_of(groups) if hasattr(groups, "transform") else {})
    attributions = read(files.attributions, target=None, mixed=_values_by_feature)
    spelling = respeller(_names(attributions))
    rows, background = (
        None if path is None else read(path, known=known).rename(columns=spelling)
        for path in (files.data, files.background)
    )
    # os.path, unlike Path, does not fail on a long name.
    is_file = files.predictions and os.path.isfile(files.predictions)  # noqa: PTH113
    file = Path(files.predictions or "") if is_file else None
    try:
        with (
            naming(files.attributions, AttributionError, SettingError),
            naming(files.data, RowsError),
            naming(files.background, BackgroundError),
            naming(file or files.attributions, PredictionError),
            naming(glossary, GlossaryError),
        ):
            return narrate(
                attributions,
                rows,
                background=background,
                predictions=read(file, known=known) if file else files.predictions,
                groups=groups,
                **settings,
            )
    except SaywhyError as error:
        raise type(error)(_in_flags(str(error))) from error


def _groups(source: str, trust: bool) -> Any:
    if not source.lower().endswith(".toml"):
        return open_model(source, trust=trust)
    remedy = 'Give each column a line, as in plan = ["plan_basic", "plan_plus"].'
    return read_toml(Path(source), SettingError, remedy)


def _values_by_feature(header: Sequence[str]) -> dict[str, str]:
    feature, _, value = headers.of_long_form(header) or ("", "", None)
    return {value: feature} if value else {}


def _names(attributions: pd.DataFrame) -> list[str]:
    """What the other tables' columns may be called."""
    long = headers.of_long_form(attributions.columns)
    names = [*attributions.columns, *(map(str, attributions[long[0]].unique()) if long else ())]
    return [*names, *(found[0] for found in map(condition, names) if found)]


def _in_flags(message: str) -> str:
    message = message.replace("groups={}", "an empty TOML file as 'groups'")
    message = re.sub(rf"\b({_KEYWORDS})='([^']*)'", r"--\1 \2", message)
    return re.sub(rf"(?<!olumn )'({_KEYWORDS})'", r"--\1", message).replace("--rows", "--data")
