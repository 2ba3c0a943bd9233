"""Glossary files."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path

from saywhy.errors import GlossaryError
from saywhy.files.disk import read_text
from saywhy.glossary import Glossary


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
    try:
        return Glossary(**tomllib.loads(read_text(Path(source))))
    except tomllib.TOMLDecodeError as error:
        raise GlossaryError(
            f"{source} is not valid TOML: {error}. Put text, and keys with spaces, in straight "
            'quotes, as in label = "monthly charge".'
        ) from None
    except GlossaryError as error:
        raise GlossaryError(f"{source}: {error}") from None
