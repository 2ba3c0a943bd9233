"""What sets a case apart from those that get another outcome."""

from msgspec.structs import replace

from saywhy.data import messages as m
from saywhy.data.evidence import Evidence, Factor
from saywhy.data.glossary import Glossary
from saywhy.planning.answers.body import is_reached, told_factors, unseen
from saywhy.planning.answers.scores import own_prediction, score_figures, subject_of
from saywhy.planning.what_ifs import of_what_if


def of_why_not(evidence: Evidence, glossary: Glossary) -> list[m.Message]:
    glossary = glossary.aimed_at(evidence.goal)
    found = own_prediction(evidence, glossary, subject_of(evidence))
    if is_reached(evidence):
        return [found[0], m.Reached()]
    peers = _peers(evidence, glossary)
    found += [
        peers,
        *told_factors(evidence, glossary, peers.average, _beside_peers),
        *unseen(evidence),
    ]
    return found + of_what_if(evidence, glossary)


def _peers(evidence: Evidence, glossary: Glossary) -> m.Peers:
    assert evidence.goal and evidence.reference
    peers, average = m.Peers(label=evidence.goal.label), evidence.reference.average
    if (bound := glossary.what_if.goal) is not None:
        side = -1 if evidence.goal.at_least is None else 1
        peers = m.Peers(goal=m.Figure(value=bound), side=side)
    if average is None:
        return peers
    average = average if subject_of(evidence) in (None, evidence.toward) else 1 - average
    return replace(peers, average=score_figures([average], evidence, glossary)[0])


def _beside_peers(_: Factor, mention: m.Mention) -> m.Mention:
    """Levels and bands speak of everyone, and so are left out."""
    return replace(mention, level=0, band=None, link="with")
