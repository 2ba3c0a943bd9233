"""Where a text shows a table's own name or code, for want of a glossary's words."""

from collections.abc import Iterable, Iterator
from functools import cache

from saywhy.data.context import Context
from saywhy.data.explanation import Explanation
from saywhy.data.glossary import Feature
from saywhy.data.values import Value
from saywhy.language.meanings import is_words
from saywhy.language.names import is_opaque
from saywhy.language.words import quoted


def wanted(explanations: Iterable[Explanation]) -> Iterator[list[str]]:
    """For each text, the keys of the glossary that would mend it, such as "purpose.values"."""
    gaps = cache(_gaps)  # rows share most of their names and values
    for one in explanations:
        factors = one._evidence.factors if one._evidence and not one._evidence.sequence else ()
        told = (gaps(one._context, f.name, f.value, f.kind) for f in factors if f.told)
        yield [key for own in told for key, sign in own if sign in one.text]


def _gaps(
    context: Context | None, name: str, value: Value, kind: str | None
) -> list[tuple[str, str]]:
    """Each key that the glossary lacks, with the words by which a text shows that."""
    entry, found = context.glossary.feature(name) if context else Feature(), []
    if phrase := entry.phrase_of(value):
        if phrase[0] != "(" and " " in phrase:  # it names the feature itself
            return []
    elif isinstance(value, str):
        if not is_words(value):
            found.append((f"{name}.values", quoted(value)))
    elif kind == "category" and value is not None:
        is_count = "number" in (entry.label or name).lower()
        if not (is_count or entry.unit or entry.band_of(value)):
            found.append((f"{name}.values", f"({value:g})"))
    if not entry.label and is_opaque(name):
        found.append((f"{name}.label", ""))
    return found
