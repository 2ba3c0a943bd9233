"""A glossary, from whatever was given as one."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from saywhy.data.dictionary import Dictionary, Variable
from saywhy.data.glossary import Glossary
from saywhy.errors import GlossaryError, naming
from saywhy.io import dictionaries
from saywhy.io.dictionary_codes import apart_from_codes
from saywhy.io.toml import read_toml

_REMEDY = (
    'Put text, and keys with spaces, in straight quotes, as in label = "monthly charge". If it '
    "is a data dictionary, end its name in .csv."
)


def as_glossary(source: object) -> Glossary:
    if source is None:
        return Glossary()
    if isinstance(source, Glossary):
        return source
    if isinstance(source, pd.DataFrame):
        return _over(Glossary(), dictionaries.of_frame(source))
    if isinstance(source, Mapping):
        return Glossary(**{str(key): value for key, value in source.items()})
    if not isinstance(source, str | os.PathLike):
        raise GlossaryError(
            f"A {type(source).__name__} is not a glossary. Pass a path, a dict, a Glossary, or a "
            "data dictionary as a pandas DataFrame."
        )
    if dictionaries.is_dictionary(path := Path(source)):
        return _over(Glossary(), dictionaries.read_dictionary(path))
    keys = read_toml(path, GlossaryError, _REMEDY)
    with naming(path, GlossaryError):
        return Glossary(**keys)


def with_labels(source: object, *tables: Path | None) -> Glossary | None:
    """The glossary, over the labels that these files carry. None if there is neither."""
    glossary = None if source is None else as_glossary(source)
    paths = dict.fromkeys(path for path in tables if path and path.is_file())
    labels = [variable for path in paths for variable in dictionaries.labels_in(path)]
    return _over(glossary or Glossary(), labels) if labels else glossary


def with_descriptions(glossary: Glossary, descriptions: Mapping[str, str]) -> Glossary:
    """The glossary, over what these say of their features and codes."""
    parts = {name: apart_from_codes(said) for name, said in descriptions.items()}
    found = [Variable(name, (text,), meanings=dict(codes)) for name, (text, codes) in parts.items()]
    return _over(glossary, found) if found else glossary


def _over(glossary: Glossary, variables: Iterable[Variable]) -> Dictionary:
    own: dict[str, Any] = dict(glossary)
    own["variables"] = *own.get("variables", ()), *variables
    return Dictionary.model_construct(**own)
