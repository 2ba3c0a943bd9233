"""Glossary files."""

import os
from collections.abc import Mapping
from pathlib import Path

from saywhy.data.glossary import Glossary
from saywhy.errors import GlossaryError
from saywhy.io.toml import read_toml


def as_glossary(source: object) -> Glossary:
    if source is None:
        return Glossary()
    if isinstance(source, Glossary):
        return source
    if isinstance(source, Mapping):
        return Glossary(**{str(key): value for key, value in source.items()})
    if not isinstance(source, str | os.PathLike):
        raise GlossaryError(
            f"A {type(source).__name__} is not a glossary. Pass a path, a dict or a Glossary."
        )
    remedy = 'Put text, and keys with spaces, in straight quotes, as in label = "monthly charge".'
    keys = read_toml(Path(source), GlossaryError, remedy)
    try:
        return Glossary(**keys)
    except GlossaryError as error:
        raise GlossaryError(f"{source}: {error}") from None
