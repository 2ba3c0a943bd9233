"""TOML files: glossaries, and the groups of encoded columns."""

import re
import tomllib
from pathlib import Path
from typing import Any

from saywhy import limits
from saywhy.errors import SaywhyError
from saywhy.io.disk import read_text

# tomllib takes quadratic time over a key of many parts, so this is looked for first.
_DEEP_KEY = re.compile(rf"^[ \t\[]*+(?:[\w\"' \t-]++\.){{{limits.DEEPEST}}}", re.MULTILINE)


def read_toml(path: Path, kind: type[SaywhyError], remedy: str) -> dict[str, Any]:
    text = read_text(path)
    if _DEEP_KEY.search(text):
        raise limits.too_deep(path)
    try:
        parsed = tomllib.loads(text)
    except RecursionError:
        raise limits.too_deep(path) from None
    except ValueError as error:
        raise kind(f"{path} is not valid TOML: {error}. {remedy}") from None
    limits.require_shallow(path, parsed)
    return parsed
