"""Files with one JSON object on each line."""

import json
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from saywhy import limits
from saywhy.errors import DataError, naming
from saywhy.io.categories import spellings
from saywhy.io.cells import as_text
from saywhy.io.disk import text_lines
from saywhy.io.expected import Expected
from saywhy.io.headers import require_distinct

_REMEDY = 'Put one row on each line, as in {"age": 41, "plan": "Basic"}.'


def objects(path: Path, remedy: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each with its line number."""
    for number, line in enumerate(text_lines(path), 1):
        if not line.strip():
            continue
        place = f"{path}, line {number},"
        try:
            found = json.loads(line)
        except RecursionError:
            raise limits.too_deep(place) from None
        except json.JSONDecodeError as error:
            raise DataError(f"{place} is not a JSON record. {_typo(error) or remedy}") from None
        except ValueError:
            raise DataError(f"{place} has a number with too many digits. Shorten it.") from None
        if not isinstance(found, dict):
            raise DataError(f"{place} is not a JSON record. {remedy}")
        limits.require_shallow(place, found)
        yield number, found


def _typo(error: json.JSONDecodeError) -> str | None:
    """For a line that starts as a record does, and so was likely broken by editing."""
    if not error.doc.lstrip().startswith('{"'):
        return None
    before = error.doc[: error.pos].rstrip()[-40:]
    return (
        f"It goes wrong after {before!r}. Keep a record whole on one line, with no comma at its "
        'end. Inside a text, write a quote as \\" and a new line as \\n.'
    )


class Objects:
    """As the lines of a table. A key that a line lacks is a gap."""

    separator = ","

    def __init__(self, path: Path, expected: Expected) -> None:
        self._path, self._expected, keys = path, expected, dict[str, None]()
        for _, row in self._rows():
            keys |= dict.fromkeys(row)
            limits.require_narrow(path, len(keys))
        self.header = list(keys)

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        for number, row in self._rows():
            for key in self._expected.columns:
                if isinstance(row.get(key), list | dict):
                    raise DataError(
                        f"{self._path}, line {number}, has several values for {key!r}. Give one."
                    )
            yield number, [as_text(row.get(key)) for key in self.header]

    def _rows(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each line may spell its keys in its own way."""
        spelled = lru_cache(64)(partial(spellings, known=self._expected.names))
        for number, row in objects(self._path, _REMEDY):
            with naming(self._path, DataError):
                require_distinct(names := spelled(tuple(row)))
            yield number, dict(zip(names, row.values(), strict=True))
