"""Every sentence that saywhy writes. prediction.toml explains the notation.

Each other kind of record has a file of its own, whose entries go before those of prediction.toml.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from string import Template
from typing import Any, NamedTuple

from saywhy.data import messages

PREDICTION = "prediction"
OTHER_PAGES = "notice", "what_if", "why_not", "comparison", "model"

_PIECE = re.compile(
    r"""\{(?P<field>\w+)\.?(?P<form>\w*)} | \[(?P<one>[^|]*)\|(?P<many>[^]]*)]
    | (?P<open><)(?:(?P<key>\w+)(?:=(?P<value>[^:]+))?:)? | (?P<shut>>) | [^{[<>]+""",
    re.VERBOSE,
)


class Slot(NamedTuple):
    field: str
    form: str


class Agreement(NamedTuple):
    one: str
    many: str


class Option(NamedTuple):
    key: str | None  # the field that must have the value
    value: Any
    parts: tuple["Part", ...]


Part = str | Slot | Agreement | Option


class Entry(NamedTuple):
    kind: type[messages.Message]
    when: Mapping[str, list[Any]]  # the values that each field may have
    parts: tuple[Part, ...]
    is_plural: bool | None  # None if its last noun decides


Phrasebook = dict[type, list[Entry]]


@cache
def phrasebook(page: str) -> Phrasebook:
    source = files(__package__).joinpath(f"{page}.toml").read_text("utf-8")
    return compiled(source, {} if page == PREDICTION else phrasebook(PREDICTION))


def fitting(page: str, kind: type, fields: Mapping[str, Any]) -> list[Entry]:
    """The entries that are for these fields, and have no slot for one that is None."""
    chosen_by, slots = _deciding(page, kind)
    gaps = [name for name in slots if fields[name] is None]
    return _fitting(page, kind, tuple(map(fields.get, chosen_by)), tuple(gaps))


@cache
def _deciding(page: str, kind: Any) -> tuple[list[str], list[str]]:
    entries = phrasebook(page)[kind]
    slots = {part.field for one in entries for part in one.parts if isinstance(part, Slot)}
    return [*{key for one in entries for key in one.when}], [*slots & {*kind.__struct_fields__}]


@lru_cache(maxsize=4096)
def _fitting(page: str, kind: type, values: tuple[Any, ...], gaps: tuple[str, ...]) -> list[Entry]:
    fields = dict(zip(_deciding(page, kind)[0], values, strict=True))
    return [
        entry
        for entry in phrasebook(page)[kind]
        if all(fields[key] in allowed for key, allowed in entry.when.items())
        and not any(isinstance(part, Slot) and part.field in gaps for part in entry.parts)
    ]


def compiled(source: str, beneath: Phrasebook) -> Phrasebook:
    sections = tomllib.loads(source)
    shared, book = sections.pop("parts", {}), dict(beneath)
    for section, entries in sections.items():
        kind = getattr(messages, section)
        book[kind] = [_entry(kind, entry, shared) for entry in entries] + book.get(kind, [])
    return book


def _entry(kind: type, keys: dict[str, Any], shared: dict[str, str]) -> Entry:
    parts = tuple(_parts(_PIECE.finditer(Template(keys.pop("say")).substitute(shared))))
    is_plural = keys.pop("plural", None)
    keys = {key: None if value == "" else value for key, value in keys.items()}
    when = {key: value if isinstance(value, list) else [value] for key, value in keys.items()}
    return Entry(kind, when, parts, is_plural)


def _parts(pieces: Iterator[re.Match[str]]) -> Iterator[Part]:
    """Up to the end of the option that they are in."""
    for piece in pieces:
        if piece["shut"]:
            return
        if piece["open"]:
            yield Option(piece["key"], _value(piece["value"] or "true"), tuple(_parts(pieces)))
        elif piece["field"]:
            yield Slot(piece["field"], piece["form"])
        else:
            yield Agreement(piece["one"], piece["many"]) if piece["one"] else piece[0]


def _value(written: str) -> Any:
    with suppress(ValueError):
        return int(written)
    return {"true": True, "false": False}.get(written, written)
