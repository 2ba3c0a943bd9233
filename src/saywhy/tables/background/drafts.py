"""A first glossary for a table. All that is a guess is a comment, and changes no text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import tomlkit

from saywhy.data.evidence import Evidence
from saywhy.data.glossary import FORMAT, Feature, Glossary, Target
from saywhy.data.values import Value, stands_for
from saywhy.language.entries import fitted
from saywhy.language.names import humanized, is_opaque
from saywhy.tables.background.dictionary_fit import described
from saywhy.tables.background.profiles import Profile, names_rows, plain, profile
from saywhy.tables.frames import Floats, require_named

MOST_BLANKS = 12  # for the categories of one column
MOST_CLASSES = 10
_FEWEST_ROWS, _FEWEST_OTHERS = 3, 8  # with a gap's code; and other values, to show their spacing
_FAR = 4  # times the usual step between the values at that end

Lines = Iterator[str]

_HEAD = """\
# A glossary for saywhy. Every key is optional: take the # off a line to use it.
# Write a value's phrase so that "... raises the chance" can follow it, as in "having a loan".
# One in brackets follows the label instead: "(rented)" is told as "housing (rented)".
"""


def of_table(table: pd.DataFrame, given: Glossary, target: str | None, id: str | None) -> str:
    """With no model to show what its texts use: every column that may be a feature."""
    require_named(table, target, id)
    columns = {
        str(name): cells
        for name, cells in table.items()
        if name not in (target, id) and not names_rows(cells)
    }
    labels: list[Value] = []
    if target is not None:
        answers = profile(table[target], (), is_category=table[target].nunique() <= MOST_CLASSES)
        labels = _categories(answers)[:MOST_CLASSES]
    glossary = fitted(given, described(given, columns, {}, table), target, labels)
    sections = []
    for name, cells in columns.items():
        column = profile(cells, glossary.feature(name).missing, is_category=False)
        lines = _feature(name, glossary.feature(name), column, _categories(column))
        sections.append([f"[features.{_key(name)}]", *lines])
    return _text(glossary, target, labels, sections)


def of_texts(
    found: Sequence[Evidence],
    glossary: Glossary,
    profiles: Mapping[str, Profile],
    target: str | None,
) -> str:
    """What the texts for this evidence tell, the most told first. A group has only a label."""
    told: dict[str, Counter[Value]] = {}
    for factor in (factor for one in found for factor in one.factors if factor.told):
        told.setdefault(factor.name, Counter())[factor.value] += 1
    sections = []
    for name, values in sorted(told.items(), key=lambda one: (-one[1].total(), one[0])):
        categories = [value for value, _ in values.most_common() if value is not None]
        lines = _feature(name, glossary.feature(name), profiles.get(name), categories)
        share = _percent(values.total() / len(found))
        sections.append([f"[features.{_key(name)}]  # in {share} of the texts", *lines])
    return _text(glossary, target, found[0].labels or (), sections)


def _text(
    glossary: Glossary, target: str | None, labels: Sequence[Value], sections: Iterable[list[str]]
) -> str:
    head = [_line("format", FORMAT), _line("subject", glossary.subject, "customer")]
    parts = [head, list(_outcomes(glossary, labels))]
    parts += [
        [f"[groups.{_key(n)}]", _line("features", own)] for n, own in glossary.grouped.items()
    ]
    if target is not None and (glossary.target != Target() or not labels):
        parts.append(["[target]", *_naming(target, glossary.target, is_number=not labels)])
    text = _HEAD + "\n".join("\n".join([*lines, ""]) for lines in (*parts, *sections) if lines)
    # TOML lets a string hold what a terminal would obey.
    return "".join(c if c.isprintable() or c == "\n" else f"\\U{ord(c):08x}" for c in text)


def _outcomes(glossary: Glossary, labels: Sequence[Value]) -> Lines:
    if labels:
        yield '[outcomes]  # finish "The model expects this customer to ..." for every class'
        yield from (_line(_key(label), glossary.outcome_of(label)) for label in labels)


def _feature(name: str, entry: Feature, column: Profile | None, told: Sequence[Value]) -> Lines:
    kind = column and column.kind
    yield from _naming(name, entry, is_number=kind == "number")
    if entry.protected is not None:
        yield f"protected = {tomlkit.item(entry.protected).as_string()}"
    if entry.missing:
        yield _line("missing", list(entry.missing))
    elif column and kind == "number":
        codes = {c: n for c, n in gap_codes(column.positions).items() if not entry.phrase_of(c)}
        if codes:
            share = _percent(sum(codes.values()))
            reason = f"{share} of the rows, apart from the other values: is it a code for a gap?"
            yield f"# {_line('missing', sorted(codes))}  # {reason}"
    known = _categories(column) if column and kind != "number" else None
    for code, phrase in entry.values.items():
        if known is None or any(stands_for(code, value) for value in known):
            yield _line(f"values.{_key(code)}", phrase)
    blanks = [value for value in told if known and not entry.phrase_of(value)]
    yield from (_line(f"values.{_key(value)}", None) for value in blanks[:MOST_BLANKS])


def gap_codes(numbers: Floats) -> dict[int, float]:
    """Spikes at numbers such as 0 or -1, far from the other values, each with its share."""
    distinct, counts = np.unique(numbers[np.isfinite(numbers)], return_counts=True)
    found: dict[int, float] = {}
    for step in 1, -1:
        values, times = distinct[::step], counts[::step]
        for place in range(min(3, len(values) - _FEWEST_OTHERS)):
            # Codes come in families, such as -9 and -8, so the outermost few are tried together.
            codes, others = values[: place + 1], values[place + 1 :]
            if not all(re.fullmatch(r"0|-\d|-?[789]{2,}\d?", f"{code:.15g}") for code in codes):
                break
            usual = np.median(np.abs(np.diff(others[:20])))
            is_far = abs(others[0] - codes[-1]) >= _FAR * usual
            is_negative_alone = codes[-1] < 0 <= others[0] and times[place] > times[place + 1]
            if (is_far or is_negative_alone) and times[: place + 1].sum() >= _FEWEST_ROWS:
                shares = times[: place + 1] / len(numbers)
                found |= dict(zip(map(int, codes), shares.tolist(), strict=True))
    return found


def _naming(name: str, entry: Target, *, is_number: bool) -> Lines:
    words, unit = humanized(name) or ("", "")
    yield _line("label", entry.label or ("" if is_opaque(name) else words))
    yield from (_line(key, said) for key in ("prefix", "unit") if (said := getattr(entry, key)))
    if is_number and not (entry.unit or entry.prefix or unit):
        yield '# unit = ""  # or prefix = "$"'


def _categories(column: Profile) -> list[Value]:
    return [plain(category) for category in column.categories]


def _line(key: str, value: Any, guess: str = "") -> str:
    """A comment, where there is no value."""
    return f"{'' if value else '# '}{key} = {tomlkit.item(value or guess).as_string()}"


def _key(value: Value) -> str:
    is_whole = isinstance(value, float) and value.is_integer()
    return tomlkit.key(f"{value:.0f}" if is_whole else str(value)).as_string()


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "under 1%"
