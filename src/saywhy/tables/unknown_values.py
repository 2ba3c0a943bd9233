"""Categories that the model does not know, each with the nearest that it does."""

from collections.abc import Collection, Iterable, Iterator
from difflib import SequenceMatcher

from saywhy.data.evidence import Evidence
from saywhy.data.values import TRUTHS, Value
from saywhy.errors import warn
from saywhy.tables.background.profiles import plain
from saywhy.tables.examiner import Examiner

_MOST_COMPARED, _LONGEST = 1_000, 60  # values, and their characters


def warn_of_unknown_values(examiner: Examiner, found: Iterable[Evidence]) -> None:
    """Of each column's first."""
    warned: set[str] = set()
    for evidence in found:
        for name, message in unknown_values(examiner, evidence, warned):
            warned.add(name)
            warn(message)


def unknown_values(
    examiner: Examiner, evidence: Evidence, skipped: Collection[str] = ()
) -> Iterator[tuple[str, str]]:
    """Each one's column, and a sentence about it."""
    for factor in evidence.factors:
        if factor.unseen and factor.kind in ("category", "yes_no") and factor.name not in skipped:
            profile = examiner.background.profiles[examiner.names.index(factor.name)]
            known = [*profile.categories, *examiner.model.categories.get(factor.name, ())]
            nearest = _nearest(factor.value, [one for one in map(plain, known) if one is not None])
            yield (
                factor.name,
                f"The model does not know the value {factor.value!r:.60} for {factor.name!r}, and "
                f"scored it as it was given. The nearest that it knows is {nearest!r}.",
            )


def _nearest(value: Value, known: list[Value]) -> Value:
    """In another case, else another word for the same truth, else the most alike in spelling."""
    text = _folded(value)
    same = [one for one in known if _folded(one) == text]
    same += [one for one in known if text in TRUTHS and TRUTHS.get(_folded(one)) == TRUTHS[text]]
    others = same[:1] or known[:_MOST_COMPARED]
    return max(others, key=lambda one: SequenceMatcher(None, text, _folded(one)).ratio())


def _folded(value: Value) -> str:
    return str(value).strip().casefold()[:_LONGEST]
