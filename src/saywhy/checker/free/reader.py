"""Runs the steps of the free reading over a text."""

from dataclasses import replace

from saywhy.checker.claims import Claim
from saywhy.checker.free.cues import read_cues
from saywhy.checker.free.directions import check_directions
from saywhy.checker.free.findings import Findings
from saywhy.checker.free.layout import sentences
from saywhy.checker.free.legends import check_legends
from saywhy.checker.free.levels import check_levels
from saywhy.checker.free.predictions import check_prediction
from saywhy.checker.free.ranks import check_ranks
from saywhy.checker.free.sides import Sides
from saywhy.checker.free.subjects import Subjects
from saywhy.checker.free.tagging import Sentence, Tagger
from saywhy.checker.free.values import check_values
from saywhy.checker.free.weights import check_weights
from saywhy.evidence import Evidence
from saywhy.wording import Wording


def read_freely(
    text: str, evidence: Evidence, wording: Wording
) -> tuple[list[Sentence], list[Claim]]:
    tagger, findings = Tagger(text, evidence, wording), Findings(text, evidence, wording)
    sides, subjects = Sides(evidence, tagger.classes.welcome_side), Subjects()
    tagged = list(map(tagger.sentence, sentences(text)))
    for sentence in tagged:
        tokens = read_cues(check_prediction(sentence.tokens, sides, findings), sides)
        sentence = replace(sentence, tokens=tokens)
        subjects.read(sentence)
        check_values(sentence, subjects, check_weights(sentence, subjects, findings), findings)
        for check in check_legends, check_levels, check_ranks:
            check(sentence, subjects, findings)
    # A feature's direction may come a sentence later, so these wait for the whole text.
    check_directions(subjects.found, sides, findings)
    for sentence in tagged:
        findings.claim_the_rest(sentence)
    return tagged, findings.claims
