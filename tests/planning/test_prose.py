"""The shapes of a text, and the rules of planning."""

import re

import invented
import numpy as np
import pandas as pd
import pytest
from pipelines import factor, record, records, told

from saywhy.data.messages import Effect, Mention

NAMES = ["boat", "car", "dog", "farm", "gym", "horse"]
BACKGROUND = pd.DataFrame(np.eye(50, 6, dtype=int), columns=NAMES)
GLOSSARY = {"features": {name: {"values": {1: f"a {name}"}} for name in NAMES}}
WORDS = {"subject": "tenant", "outcomes": {"Yes": "leave", "No": "stay"}, "glossary": GLOSSARY}


def tell(*pulls, base=0.3, **options):
    """Explains a model whose chance of leaving is `base` plus these weights, exactly."""

    def model(table):
        own = zip(NAMES, pulls, strict=False)
        return base + sum(pull * (table[name] - 0.02) / 0.98 for name, pull in own)

    row = dict.fromkeys(NAMES, 1)
    return record(model, BACKGROUND, row, labels=["No", "Yes"], **WORDS | options)


SHAPES = {
    "plain": ((-0.12, -0.07, 0.04), {}),
    "against": ((0.12, -0.06, 0.05), {}),
    "outweighed": ((0.12, -0.1, -0.08, -0.07), {}),
    "close": ((0.15, 0.07), {}),
    "flagged": ((0.08, 0.04), {"threshold": 0.35}),
    "mixed": ((0.1, -0.09), {}),
}


@pytest.mark.parametrize(
    ("shape", "length", "expected"),
    [
        ("plain", "standard",
         "The model expects this tenant to stay. It puts the chance of leaving at 15%, against"
         " 30% on average. A boat does most to lower that chance. A car also lowers it. A dog "
         "raises it."),
        ("against", "standard",
         "The model expects this tenant to stay. It puts the chance of leaving at 41%, above the"
         " average of 30% but below its cut-off of 50%. A boat does most to raise that chance. A "
         "dog also raises it. But a car lowers it."),
        ("outweighed", "standard",
         "The model expects this tenant to stay. It puts the chance of leaving at 17%, against"
         " 30% on average. A boat raises that chance. But a car, a dog and a farm lower it by "
         "more."),
        ("close", "standard",
         "The model only just expects this tenant to leave. It puts the chance at 52%, above its"
         " cut-off of 50% and above the average of 30%. A boat does most to raise that chance. A "
         "car also raises it."),
        ("flagged", "standard",
         "For this tenant, the model puts the chance of leaving at 42%, against 30% on "
         "average. It flags any case at 35% or more, so this tenant is flagged. A boat does "
         "most to raise the chance of leaving. A car also raises it."),
        ("mixed", "standard",
         "The model expects this tenant to stay. It puts the chance of leaving at 31%, against"
         " 30% on average. The factors pull both ways. A boat raises the chance of leaving. A car "
         "lowers it."),
        ("plain", "brief",
         "The model expects this tenant to stay, mainly because of a boat and a car."),
        ("against", "brief",
         "The model expects this tenant to stay. Even so, the chance of leaving is higher than "
         "average, mainly because of a boat and a dog. That chance is still below the model's "
         "cut-off."),
        ("outweighed", "brief",
         "The model expects this tenant to stay, mainly because of a car and a dog. But a boat "
         "raises the chance of leaving."),
        ("close", "brief",
         "The model only just expects this tenant to leave, mainly because of a boat and a "
         "car."),
        ("flagged", "brief",
         "The model flags this tenant, as the chance of leaving is above its cut-off of 35%. "
         "This is mainly"
         " because of a boat and a car."),
        ("mixed", "brief",
         "The model expects this tenant to stay. The factors pull both ways. A boat raises the"
         " chance of leaving. A car lowers it."),
        ("plain", "full",
         "The model expects this tenant to stay. It puts the chance of leaving at 15%, below"
         " its cut-off of 50% and below the average of 30%.\n\n"
         "A boat does most to lower the chance of leaving. A car also lowers it. A dog raises it. "
         "Taken together, the three factors not named here make little difference.\n\n"
         "The effect of each "
         "factor named here was confirmed by testing the model."),
    ],
)  # fmt: skip
def test_the_shape_follows_the_evidence(shape, length, expected):
    pulls, options = SHAPES[shape]
    assert tell(*pulls, length=length, **options)["text"] == expected


def test_the_only_factor_that_is_told_has_no_rank():
    assert tell(-0.2, -0.01)["text"].endswith("on average. A boat lowers that chance.")
    assert "A boat does most to lower that chance. A car" in tell(-0.15, -0.1)["text"]


def test_a_mixed_text_starts_on_the_side_of_the_average_where_the_score_is():
    text = tell(0.1, -0.06, -0.06)["text"]
    assert "ways. A car and a dog lower the chance of leaving. A boat raises it." in text


def test_reasons_that_all_lead_away_from_the_outcome_are_linked_to_it():
    assert "at 48%, below its cut-off of 50% but above the average of 30%." in tell(0.18)["text"]
    assert "to stay. But a boat raises the chance of leaving." in tell(0.02, length="brief")["text"]


def test_a_mixed_text_owns_up_to_the_rest_that_offsets_its_only_side():
    text = tell(0.1, -0.018, -0.018, -0.018, -0.018, -0.018)["text"]
    assert "pull both ways" in text and text.endswith("Several smaller factors lower it.")


def test_at_most_four_factors_by_default():
    pulls = (0.15, 0.12, 0.1, 0.08, 0.06, 0.04)
    assert [len(told(tell(*pulls, **n))) for n in ({}, {"reasons": 2}, {"reasons": 6})] == [4, 2, 6]


@pytest.mark.parametrize(("length", "count"), [("brief", 1), ("standard", 1), ("full", 2)])
def test_a_faint_factor_is_told_only_in_full_and_a_negligible_one_never(length, count):
    assert len(told(tell(0.5, 0.05, 0.0005, length=length))) == count


@pytest.mark.parametrize("length", ["brief", "standard"])
def test_the_strongest_factor_is_told_even_when_it_counts_against(length):
    assert "a boat" in tell(-0.25, 0.2, 0.17, 0.15, reasons=1, length=length)["text"].lower()


@pytest.mark.parametrize("length", ["brief", "standard", "full"])
def test_nothing_stands_out_when_every_factor_is_negligible(numbers, length):
    usual = numbers.head(100)
    found = record(lambda t: t.sum(axis=1), usual, usual.mean(), length=length)
    constant = record(lambda t: np.full(len(t), 5.0), numbers, numbers.mean(), length=length)
    for one in (found, constant):
        assert "No single factor makes much difference." in one["text"] and not told(one)


@pytest.mark.parametrize(
    ("pulls", "words"),
    [
        ((0.25, 0.24), "A boat and a car do most to raise that chance, in about equal measure."),
        ((0.25, 0.18), "A boat does most to raise that chance."),
        ((0.35, 0.1), "A boat does by far the most to raise that chance."),
    ],
)
def test_a_rank_is_a_tie_a_lead_or_a_long_lead(pulls, words):
    assert words in tell(*pulls)["text"]


def test_no_factor_leads_where_an_untold_one_is_tied_with_it():
    assert "most" not in tell(0.25, 0.24, reasons=1)["text"]


def test_a_rest_that_outweighs_the_told_factors_is_owned_up_to():
    text = tell(-0.2, 0.12, 0.1, 0.1, 0.1, 0.1, reasons=2)["text"]
    assert text.endswith("But a car and several smaller factors raise it by more.")
    assert "factors" not in tell(0.3, 0.2, 0.05, 0.05)["text"]


@pytest.mark.parametrize(
    ("options", "focus", "chance"),
    [({}, "Yes", "leaving at 10%"), ({"positive": "No"}, "No", "chance at 90%")],
)
def test_one_outcome_carries_every_percentage(options, focus, chance):
    found = tell(-0.2, **options)
    assert found["focus"] == focus and chance in found["text"]
    assert len(re.findall("%", found["text"])) == 2


def test_the_focus_is_the_rarer_prediction_whichever_class_the_weights_favour():
    found = tell(-0.4, base=0.7)
    assert (found["focus"], found["toward"]) == ("No", "Yes") and found["average"] > 0.69
    assert "at 70%, against 30% on average. A boat raises that chance." in found["text"]


def test_between_the_base_and_the_average_no_net_direction_is_claimed(customers, churn_model):
    def lies_between(one):
        ends = sorted([1 / (1 + np.exp(-one["base"])), one["average"]])
        return ends[0] < one["prediction"]["scores"][1] < ends[1]

    for length in "brief", "standard":
        found = records(churn_model, customers, customers[:100], length=length)
        texts = [one["text"] for one in found if lies_between(one)]
        assert len(texts) > 5
        assert not any(re.search("because|most to|by more|above average", t) for t in texts)


@pytest.mark.parametrize("length", ["brief", "standard", "full"])
@pytest.mark.parametrize("pull", [-0.25, -0.05, 0.1, 0.6])
def test_a_threshold_other_than_one_half_is_always_told(length, pull):
    text = tell(pull, threshold=0.2, positive="Yes", length=length)["text"]
    assert re.search("20% or more|cut-off of 20%", text)


@pytest.mark.parametrize(
    ("pull", "threshold", "expected"),
    [
        (0.6997, 0.5, "at over 99%, against 30%"),
        (0.2003, 0.5, "at 50.03%, above its cut-off of 50%"),
        (-0.2, 0.3001, "at 10%, below its cut-off of 30% and below the average of 30%."),
        (0.102, 0.4, "at 40.2%, against 30%"),
        (-0.2988, 0.001, "at 0.12%"),
        (0.3, 0.9999, "cut-off of 99.99%"),
    ],
)
def test_a_percentage_is_never_rounded_into_a_falsehood(pull, threshold, expected):
    assert expected in tell(pull, threshold=threshold, positive="Yes")["text"]


def test_the_text_is_never_surer_than_the_score():
    text = tell(0.05, threshold=0.2, positive="Yes")["text"]
    assert "35%" in text and not re.search("expects|will leave|likely", text)


def test_a_regression_gives_sizes_in_the_targets_units(numbers):
    row, words = {"speed": -3, "load": 1, "heat": 0, "noise": 0}, {"target": {"prefix": "$"}}
    centred = numbers - numbers.mean()
    found = record(lambda t: 100 + 10 * t["speed"] + 9 * t["load"], centred, row, glossary=words)
    assert "$79, against an average of $100" in found["text"]
    assert "lower the estimate, by about $30." in found["text"]


def test_no_weights_log_odds_or_encoded_columns(customers, churn_model):
    for one in records(churn_model, customers, customers.head(100), length="full"):
        assert not re.search(r"weight|log|odds|\bnan\b|_|[Ss]hap|None", one["text"])


def test_the_model_check_tests_just_the_told_factors():
    found = tell(0.3, 0.001)
    assert [factor(found, name)["model_check"] for name in NAMES[:2]] == ["agrees", None]


@pytest.fixture(scope="module", params=[*invented.KINDS])
def texts(request):
    return [invented.told(seed, request.param) for seed in range(250)]


@pytest.mark.slow
def test_every_text_is_tidy_and_passes_its_check(texts):
    for one in texts:
        assert one.verdict(one.text).status == "supported", one.text
        untidy = r"[{}\[\]|]|  | [,.;]|[,.]{2}|\. [a-z]|\b(\w+) \1\b|None\b(?! of)"
        assert not re.search(untidy, one.text), one.text
        assert not re.search(r"\b(cause|should|recommend|ought|must|try|sure)", one.text)


@pytest.mark.slow
def test_a_doubt_is_dropped_or_told_as_one_and_a_text_changes_side_once(texts):
    for one in (one for one in texts if not one.evidence.sequence):
        weights = {f.name: f.weight for f in one.evidence.factors}
        effects = [m for m in one.plan.messages if isinstance(m, Effect)]
        named = [(m, f.feature) for m in effects for f in m.factors if isinstance(f, Mention)]
        doubted = {f.name for f in one.evidence.factors if f.told and one.evidence.is_uncertain(f)}
        assert {name for effect, name in named if effect.is_hedged} == doubted
        assert one.plan.length == "full" or doubted <= {one.evidence.factors[0].name}
        assert bool(doubted) == (" uncertain" in one.text)
        assert np.count_nonzero(np.diff([np.sign(weights[name]) for _, name in named])) <= 1


@pytest.mark.parametrize(("length", "most"), [("brief", 0), ("standard", 6), ("full", 7)])
def test_numbers_are_rationed(numbers, length, most):
    def model(table):
        return 1 / (1 + np.exp(-table.sum(axis=1) / 2))

    found = records(model, numbers, numbers[:30], labels=["off", "on"], length=length)
    assert max(len(re.findall(r"\d[\d.]*", one["text"])) for one in found) == most
