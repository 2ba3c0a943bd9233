"""What if some values were others."""

from collections.abc import Sequence

from msgspec.structs import replace

from saywhy.data import messages as m
from saywhy.data.evidence import MOST_CHANGES, Evidence, Factor, Other
from saywhy.data.glossary import Glossary
from saywhy.data.values import Value
from saywhy.planning.answers.body import told_factors
from saywhy.planning.answers.scores import (
    both_outcomes,
    both_scores,
    cut_off,
    own_prediction,
    subject_of,
)
from saywhy.planning.mentions import bare, kind_of, stated
from saywhy.planning.what_ifs import change, columns_of


def of_changes(evidence: Evidence, glossary: Glossary) -> list[m.Message]:
    other = evidence.other
    assert other
    if not other.values:
        return [m.Identical(), *own_prediction(evidence, glossary, subject_of(evidence))]
    columns = columns_of(evidence, other.values)
    scores = both_scores(evidence, other, glossary)
    if len(columns) > MOST_CHANGES:
        found: list[m.Message] = [replace(scores, count=len(columns))]
    else:
        found = [replace(scores, changes=_listed(columns, other, glossary))]
    if scores.side and sum(bool(other.values.keys() & f.names) for f in evidence.factors) > 1:
        found += told_factors(evidence, glossary, scores.figure, lambda factor, _: bare(factor))
    found += [*both_outcomes(evidence, other), *cut_off(evidence)]
    for at, one in enumerate(column for column in columns if column.name in other.outside):
        side = 1 if other.outside[one.name] == "above" else -1
        found.append(
            m.Beyond(feature=one.name, side=side, kind=kind_of(one), link="also" if at else None)
        )
    return found


def _listed(columns: Sequence[Factor], other: Other, glossary: Glossary) -> tuple[m.Mention, ...]:
    """One "changing" serves for all the values, which therefore come after the phrases."""
    made = [_change(f, other.values[f.name], glossary, not columns[1:]) for f in columns]
    values = [one for one in made if one.value]
    values[1:] = (replace(one, link="also") for one in values[1:])
    return (*(one for one in made if not one.value), *values)


def _change(factor: Factor, former: Value, glossary: Glossary, is_alone: bool) -> m.Mention:
    entry = glossary.feature(factor.name)
    made = change(replace(factor, value=former), factor.value, entry, is_alone)
    if not is_alone or made.former or former is None:
        return replace(made, level=0)
    if made.phrase:
        return replace(made, former_phrase=entry.phrase_of(former))
    return replace(made, former=stated(former, replace(factor, reads=None)))
