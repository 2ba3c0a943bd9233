"""Why two cases got different predictions."""

from saywhy.data import messages as m
from saywhy.data.evidence import Evidence, Factor
from saywhy.data.glossary import Glossary
from saywhy.planning.answers.body import told_factors, unseen
from saywhy.planning.answers.scores import both_outcomes, both_scores, cut_off
from saywhy.planning.mentions import bare, pair


def of_comparison(evidence: Evidence, glossary: Glossary) -> list[m.Message]:
    other = evidence.other
    assert other
    scores = both_scores(evidence, other, glossary)
    found = [*both_outcomes(evidence, other), *[scores] * bool(scores.figure), *cut_off(evidence)]
    if not other.values:
        return [*found, m.Identical()]

    def with_theirs(factor: Factor, _: m.Mention) -> m.Mention:
        if not factor.is_value_known:
            return bare(factor)
        return pair(factor, other.values[factor.name], glossary.feature(factor.name))

    found += [*told_factors(evidence, glossary, scores.figure, with_theirs), *unseen(evidence)]
    strange = (factor for factor in evidence.factors if factor.told and factor.name in other.unseen)
    return found + [m.Unseen(mention=bare(factor), is_of_other=True) for factor in strange]
