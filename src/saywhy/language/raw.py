"""Where a text shows a table's own name or code, for want of a glossary's words."""

from functools import lru_cache

from saywhy.data.context import Context
from saywhy.data.explanation import Explanation
from saywhy.data.glossary import Feature
from saywhy.data.values import Value
from saywhy.language.meanings import is_words
from saywhy.language.names import is_opaque
from saywhy.language.words import quoted

_remembered = lru_cache(10_000)  # a run asks about the same names and values for every row


def wanted(explanation: Explanation) -> list[str]:
    """The keys of the glossary that would mend it, such as "purpose.values"."""
    evidence, context = explanation._evidence, explanation._context
    if evidence is None or evidence.sequence:
        return []
    found = []
    for factor in evidence.factors:
        if factor.told:
            name, value, is_category = factor.name, factor.value, factor.kind == "category"
            if not (is_category or isinstance(value, str) or _entry(context, name).values):
                value = None  # all amounts are alike here, and they seldom repeat
            for key, sign in _gaps(context, name, value, is_category):
                if sign in explanation.text:
                    found.append(key)
    return found


@_remembered
def _gaps(
    context: Context | None, name: str, value: Value, is_category: bool
) -> list[tuple[str, str]]:
    """Each key that the glossary lacks, with the words by which a text shows that."""
    entry, found = _entry(context, name), []
    if phrase := entry.phrase_of(value):
        if phrase[0] != "(" and " " in phrase:  # it names the feature itself
            return []
    elif isinstance(value, str):
        if not is_words(value):
            found.append((f"{name}.values", quoted(value)))
    elif is_category and value is not None:
        is_count = "number" in (entry.label or name).lower()
        if not (is_count or entry.unit or entry.band_of(value)):
            found.append((f"{name}.values", f"({value:g})"))
    if not entry.label and is_opaque(name):
        found.append((f"{name}.label", ""))
    return found


@_remembered
def _entry(context: Context | None, name: str) -> Feature:
    return context.glossary.feature(name) if context else Feature()
