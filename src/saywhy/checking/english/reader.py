"""Runs the steps of the free reading over a text."""

from dataclasses import replace

from saywhy.checking.claims import Claim
from saywhy.checking.english.cues import read_cues
from saywhy.checking.english.directions import check_directions
from saywhy.checking.english.findings import Findings
from saywhy.checking.english.layout import sentences
from saywhy.checking.english.legends import check_legends
from saywhy.checking.english.levels import check_levels
from saywhy.checking.english.predictions import check_prediction
from saywhy.checking.english.ranks import check_ranks
from saywhy.checking.english.sides import Sides
from saywhy.checking.english.subjects import Subjects
from saywhy.checking.english.tagging import Sentence, Tagger
from saywhy.checking.english.values import check_values
from saywhy.checking.english.weights import check_weights
from saywhy.data.evidence import Evidence
from saywhy.language.wording import Wording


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
