"""How the checker follows a story: who "it" is, what a word names, and whose a number is."""

import pytest

import saywhy


def record_of(*factors, **fields):
    keys = "name", "description", "value", "typical", "weight"
    return fields | {"factors": [dict(zip(keys, cells, strict=True)) for cells in factors]}


KILN = record_of(
    ("peak_heat", "Peak heat of the kiln in degrees", 1240, 1100, 0.21),
    ("pot_height", "Height of the pot in cm", 14, 25, -0.12),
    ("drying", "Days the pot was left to dry", 3, 9, 0.07),
    ("inspectors", "Number of people who inspected the shelf", 5, 2, -0.04),
    ("firings", "Number of firings of the kiln, in thousands", 8, 3, 0.03),
    ("glazed", "Whether the pot is glazed", 0, 0.5, -0.02),
    ("shelf_number", "Number of the shelf", 2, 2, 0.004),
    labels=["whole", "cracked"],
    toward="cracked",
    scale="probability",
    prediction={"label": "cracked", "scores": [0.38, 0.62]},
)
TAXI = record_of(
    ("fare", "Fare in dollars", 60, 25, 4.2),
    ("detours", "Number of detours", 2, 0.3, -0.4),
    target="tip",
    prediction={"value": 9},
)


def false_ones(text, record=KILN):
    claims = saywhy.check(text, record).claims
    return {(claim.kind, claim.feature) for claim in claims if claim.status == "contradicted"}


@pytest.mark.parametrize(
    ("template", "true", "false"),
    [
        ("Peak heat stands out. This surely {} the risk.", "raised", "cut"),
        ("The fierce peak heat helps to {} the risk.", "raise", "limit"),
        ("The fierce peak heat {} some risk.", "adds", "removes"),
        ("The fierce peak heat makes the risk a touch {}.", "bigger", "smaller"),
        ("The fierce peak heat makes cracking look {} likely.", "more", "less"),
        ("The fierce peak heat {} the probability.", "puts 21 points on", "takes 21 points off"),
        ("The peak heat was fierce, so the risk is going {}.", "up", "down"),
        ("Peak heat 1240, fierce, toward {}.", "cracked", "whole"),
        ("Fierce peak heat: {}21 points, sadly.", "+", "-"),
        ("Peak heat is a worry. At that level, it {} the risk.", "raises", "lowers"),
        ("The peak heat was fierce, so the model {} the probability.", "raises", "lowers"),
        ("Peak heat, which can warp clay, also {} the probability.", "raised", "lowered"),
        ("Peak heat, usually a sign of haste, {} the probability.", "raised", "lowered"),
        ("The peak heat was fierce, and the probability goes {}.", "up", "down"),
        ("The fierce peak heat {} the odds again.", "raised", "lowered"),
        ("Raising the odds:\n- Peak heat: sadly it {} the probability.", "raises", "lowers"),
        ("The fierce peak heat had {} effect. Haste raises the risk.", "an adverse", "a good"),
    ],
)
def test_a_direction_goes_to_the_feature_that_is_being_spoken_of(template, true, false):
    assert false_ones(template.format(true)) == set()
    assert false_ones(template.format(false)) == {("direction", "peak_heat")}


@pytest.mark.parametrize(
    ("template", "true", "false", "feature"),
    [
        ("The peak heat reached {} degrees, sadly.", "1240", "1400", "peak_heat"),
        ("At {} cm, the pot's height is modest.", "14", "19", "pot_height"),
        ("Drying was rushed. It lasted {} days.", "3", "6", "drying"),
        ("Sadly the kiln has had {} firings.", "8,000", "6,000", "firings"),
        ("Alas peak heat had a positive contribution ({}).", "+0.21", "+0.31", "peak_heat"),
    ],
)
def test_a_number_goes_to_the_feature_that_is_being_spoken_of(template, true, false, feature):
    assert false_ones(template.format(true)) == set()
    assert false_ones(template.format(false)) == {("value", feature)}


@pytest.mark.parametrize(
    "text",
    [
        "The pot sat near the flame, which increased the likelihood of cracking.",
        "The kiln is old, and this lowered the probability.",
        "Big loads are hard to inspect, so this increased the probability.",
        "Drying took days, less than half the inspectors' advice, and this raised the risk.",
        "Peak heat stands out. However, the clay was coarse, which lowered the risk.",
        "The pot height had a small effect. These factors point to cracking.",
        "The pot height lowers the risk. What I don't like is the peak heat.",
        "The pot height lowers the risk. Haste raises the risk, as does the peak heat.",
        "The fierce peak heat negatively affects clay.",
        "The low pot height had a positive effect on its reliability. Haste raises the risk.",
        "The peak heat of 1240 degrees is fierce, with 900 degrees being enough.",
        "It was a hot day. It is a close call. The glazed does not matter.",
        "The lack of drying raises the risk.",
        "The missing glazed lowers the risk.",
        "The shelf number hardly matters.",
    ],
)
def test_true_stories_raise_no_alarm(text):
    assert false_ones(text) == set()


def test_a_word_of_a_long_class_may_be_the_case():
    labels = ["survives firing", "pot cracks"]
    prediction = {"label": "survives firing", "scores": [0.8, 0.2]}
    record = record_of(("heat", None, 9, 4, -0.2), labels=labels, toward=labels[1])
    text = "The model predicts that the pot will survive."
    assert false_ones(text, record | {"prediction": prediction}) == set()


def test_the_chances_that_are_improved_are_those_that_the_text_scored():
    text = "We see a 62% chance of cracking. Oddly the peak heat {} its chances."
    assert false_ones(text.format("improves")) == set()
    assert false_ones(text.format("hurts")) == {("direction", "peak_heat")}


@pytest.mark.parametrize(
    ("template", "true", "false"),
    [
        ("The steep fare {} the tip.", "raised", "lowered"),
        ("The steep fare {} the expected gratuity.", "raised", "lowered"),
        ("The steep fare {} your earnings by $4.20.", "raises", "lowers"),
        ("The steep fare puts {} pressure on the estimate.", "upward", "downward"),
    ],
)
def test_an_estimate_goes_by_many_names(template, true, false):
    assert false_ones(template.format(true), TAXI) == set()
    assert false_ones(template.format(false), TAXI) == {("direction", "fare")}


@pytest.mark.parametrize(
    "text", ["The detours lowered the estimate by 40 cents.", "The fare costs the rider $4.20."]
)
def test_an_amount_may_be_in_a_unit_or_from_a_side_of_its_own(text):
    assert false_ones(text, TAXI) == set()


def test_an_outcome_is_unverified_where_the_record_has_none():
    record = KILN | {"prediction": None}
    claim = saywhy.check("The model predicts cracked.", record).claims[0]
    assert (claim.status, claim.reason) == ("unverified", "the record predicts no class")


SHED = record_of(
    ("coated", "Non-slip coating on the floor (1: yes, 0: no)", 1, 0.2, -0.2),
    ("wait", "Days between order and delivery", 341, 100, 0.15),
    ("visits", "Number of visits by the builder", 0, 0.6, 0.08),
    ("repairs", "Number of repairs", 2, 1, -0.05),
    labels=["returned", "not returned"],
    toward="not returned",
    prediction={"label": "not returned", "scores": [0.1, 0.9]},
)


@pytest.mark.parametrize(
    "text",
    [
        "Oddly, they chose a non-slip coating.",
        "They charged 45 per visit, which lowered the probability.",
        "The rest can wait, which lowered the probability.",
        "The builder never came, compared with 0.6 visits on average.",
        "The silly visits lowered the risk.",
        "Sadly the coating leads, then the two repairs at +0.3.",
        "Oddly, the wait raises the probability more than anything else.",
        "The two tiresome repairs subtract 5.",
        "Happily there is a 90% chance of staying clear of a return.",
    ],
)
def test_words_that_only_look_like_a_false_claim(text):
    assert false_ones(text, SHED) == set()


def test_a_factors_own_number_names_it():
    text = "Those 341 sunsets {} the probability."
    assert false_ones(text.format("raised"), SHED) == set()
    assert false_ones(text.format("lowered"), SHED) == {("direction", "wait")}


CLINIC = record_of(
    ("cells_k", "White cell count, thousand per mL", 480, 150, 0.2),
    ("gap_months", "Months since the last check-up", 52, 21, 0.12),
    ("distance", "Distance to the clinic in metres", 300, 900, -0.08),
    ("age", "Age in years", 54, 39, 0.05),
    ("ward_size", "Floor area of the ward in square metres", 1450, 980, -0.03),
    ("built", "Year that the home was built", 1948, 1971, 0.02),
    ("hour", "Hour of the visit", 19, 13, 0.01),
    ("fee", "Average daily room fee", 89, 124, -0.01),
    labels=["No", "Yes"],
    toward="Yes",
    target="relapse within 12 months",
    scale="probability",
    prediction={"label": "Yes", "scores": [0.3, 0.7]},
)
STRIKER = record_of(
    ("goals", "Goals per match", 0.78, 0.34, 5.5),
    ("caps", "Number of caps", 9, 4, -2.3),
    target="transfer fee in millions of euros",
    prediction={"value": 27.5},
)


@pytest.mark.parametrize(
    ("template", "true", "false", "feature"),
    [
        ("Sadly the white cell count is {}.", "480,000", "840,000", "cells_k"),
        ("Sadly she has an age of {}.", "fifty-four", "forty-five", "age"),
        ("Sadly, age {} stands out.", "54", "45", "age"),
        ("The ward has a roomy floor area of {} sqm.", "1,450", "1,150", "ward_size"),
    ],
)
def test_a_value_may_be_in_any_notation(template, true, false, feature):
    assert false_ones(template.format(true), CLINIC) == set()
    assert false_ones(template.format(false), CLINIC) == {("value", feature)}


@pytest.mark.parametrize(
    "text",
    [
        "Sadly she went 52 months without a check-up.",
        "Sadly her age is 15 years above the average.",
        "The floor was 300 metres off, sadly.",
        "Sadly the visit came at an hour of 7 pm.",
        "Sadly her age adds 4-5 points.",
        "Sadly her age and her bloods together add 25 points.",
        "We worry. The year built is older than average.",
        "Please book a check-up in the next three months.",
        "Her age stands out. It is a short walk to us, which lowers the risk.",
        "Her age raises the risk. Her bloods are bad. The remaining factors are negligible.",
        "Her bloods are bad, as is her age. These are the two main reasons.",
        "Sadly her age runs 15 years older than usual.",
        "Her white cell count is 480. Next time, a white cell count of 200 is our hope.",
        "Sadly, age: 14:00.",
        "Oddly the ward was calm, which raised the risk.",
        "Her age is odd, and nothing lowered the risk more.",
        "The chief worry is her bloods, followed by the months since the last check-up.",
        "Here is what the doctors think raised her risk, and what they saw:\n- The odd distance",
        "Will she be fine? Probably not (30% chance).",
        "She keeps her age secret, which irks us, and a short distance lowers the risk.",
    ],
)
def test_a_number_or_a_verb_that_may_be_of_something_else_raises_no_alarm(text):
    assert false_ones(text, CLINIC) == set()


@pytest.mark.parametrize(
    ("template", "true", "false"),
    [
        ("Her age surely counts {}.", "against her", "in her favour"),
        ("Her age surely {} a little.", "hurts", "helps"),
        ("Her age is surely a small {}.", "minus", "plus"),
        ("Her age surely makes death {} likely.", "more", "less"),
        ("Her age surely {} our concern.", "deepened", "eased"),
        ("Her age surely contributed {}.", "positively", "negatively"),
    ],
)
def test_an_outcome_that_nobody_wants_tells_which_way_a_thing_counts(template, true, false):
    assert false_ones(template.format(true), CLINIC) == set()
    assert false_ones(template.format(false), CLINIC) == {("direction", "age")}


def test_two_swapped_values_are_both_false():
    text = "Sadly her age is 480. Oddly the white cell count is 54."
    assert false_ones(text, CLINIC) == {("value", "age"), ("value", "cells_k")}


def test_a_text_may_fear_an_outcome_with_a_good_name():
    record = CLINIC | {"target": "converts to dementia"}
    text = "The white cell count sadly raises the risk of converting. Her age surely hurts."
    assert false_ones(text, record) == set()


@pytest.mark.parametrize(
    ("template", "true", "false", "claim"),
    [
        ("We expect a fee of €{} million, happily.", "27.5", "37.5", ("score", None)),
        ("Happily his goals add €{} million.", "5.5", "8.5", ("value", "goals")),
        ("Oddly his caps push the bill {}.", "down", "up", ("direction", "caps")),
    ],
)
def test_a_target_may_be_in_millions(template, true, false, claim):
    assert false_ones(template.format(true), STRIKER) == set()
    assert false_ones(template.format(false), STRIKER) == {claim}


@pytest.mark.parametrize(
    "template",
    [
        "What worried us most was the {}.",
        "The thing that weighed most heavily was the {}.",
        "The biggest obstacle is the {}.",
        "We worry chiefly because the {} is so odd.",
        "Oddly the {} is the most important of the eight.",
        "Oddly the {} carries more weight than the distance.",
    ],
)
def test_a_rank_may_be_told_in_a_writers_own_words(template):
    assert false_ones(template.format("white cell count"), CLINIC) == set()
    assert false_ones(template.format("age"), CLINIC) == {("rank", "age")}


@pytest.mark.parametrize("text", ["Sadly the age is close to average.", "The age is typical."])
def test_with_no_percentile_a_number_cannot_be_called_untypical(text):
    assert false_ones(text, CLINIC) == set()
