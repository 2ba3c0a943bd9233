"""Where a text shows a table's own name or code, for want of a glossary's words."""

from collections.abc import Iterator
from functools import lru_cache

from saywhy.data.evidence import Factor
from saywhy.data.explanation import Explanation
from saywhy.data.glossary import Feature, Glossary
from saywhy.language.meanings import is_words
from saywhy.language.names import is_opaque
from saywhy.language.words import quoted

_is_opaque, _is_words = lru_cache(10_000)(is_opaque), lru_cache(10_000)(is_words)


def wanted(explanation: Explanation) -> Iterator[str]:
    """The keys of the glossary that would mend it, such as "purpose.values"."""
    evidence, context = explanation._evidence, explanation._context
    if evidence is None or evidence.sequence:
        return
    glossary = context.glossary if context else Glossary()
    for factor in (factor for factor in evidence.factors if factor.told):
        entry = glossary.feature(factor.name)
        if factor.is_value_known and (phrase := entry.phrase_of(factor.value)):
            if phrase[0] != "(" and " " in phrase:  # it names the feature itself
                continue
        elif _shows_code(factor, entry, explanation.text):
            yield f"{factor.name}.values"
        if not entry.label and _is_opaque(factor.name):
            yield f"{factor.name}.label"


def _shows_code(factor: Factor, entry: Feature, text: str) -> bool:
    value = factor.value
    if isinstance(value, str):
        return not _is_words(value) and quoted(value) in text
    if factor.kind != "category" or value is None or entry.unit or entry.band_of(value):
        return False
    is_count = "number" in (entry.label or factor.name).lower()
    return not is_count and f"({value:g})" in text
