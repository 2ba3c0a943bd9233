"""The checker on English that is not in saywhy's own words."""

import runpy
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from pipelines import record as explained

import saywhy

ROOT = Path(__file__).parents[2]


def factor(*cells):
    return dict(zip(("name", "description", "value", "typical", "weight"), cells, strict=True))


SEEDLING = {
    "labels": ["wilts", "thrives"],
    "toward": "thrives",
    "scale": "probability",
    "prediction": {"label": "thrives", "scores": [0.28, 0.72]},
    "factors": [
        factor("sun_hrs", "Hours of direct sunlight a day", 7, 4.5, 0.21),
        factor("frostnights", "Number of nights with frost", 12, 3.2, -0.14),
        factor("soil", "Type of soil in the bed", "loam", "clay", 0.08),
        factor(
            "fert", "Fertiliser (1: no fertiliser, 2: less than 50 g, 3: above 50 g)", 2, 2, 0.05
        ),
        factor("stem_width", "Width of the stem", "narrow", "wide", -0.03),
        factor("sown", "Time since sowing, in days", 21, 30.5, 0.02),
        factor("pot_size", "Volume of the pot in litres", 5, 5, 0.001),
    ],
}
BOAT = {
    "target": "boat price",
    "prediction": {"value": 48200},
    "factors": [
        {"name": "Hull length in feet", "value": 31, "weight": 12757.84},
        {"name": "Engine hours", "value": 2400, "weight": -6157.86},
        {"name": "Year of construction", "value": 2003, "weight": -5466.64},
    ],
}


def found(text, record=SEEDLING, glossary=None, kind="direction"):
    claims = saywhy.check(text, record, glossary).claims
    return {claim.feature: claim.status for claim in claims if claim.kind == kind}


def turned(record):
    return record | {"factors": [f | {"weight": -f["weight"]} for f in record["factors"]]}


BOTH = ["sun_hrs", "frostnights"]


@pytest.mark.parametrize(
    ("text", "features"),
    [
        ("The generous direct sunlight significantly boosted the odds of thriving.", ["sun_hrs"]),
        ("Twelve frost nights had a marked negative impact on the outlook.", ["frostnights"]),
        (
            "The sunlight and the loam both contributed positively to the result.",
            ["sun_hrs", "soil"],
        ),
        ("Sunlight lifted the plant's chances, whereas the frost dented them.", ["sun_hrs"]),
        ("While the sunlight had a positive effect, the frost cut the probability.", BOTH),
        ("The frost made wilting more likely for this poor little plant.", ["frostnights"]),
        ("Ample sunlight reduced the likelihood that the plant would wilt.", ["sun_hrs"]),
        ("The frost increased the probability that it would not thrive.", ["frostnights"]),
        ("Sunlight and frost increased and decreased the odds, respectively.", BOTH),
        ("The bitter frost boosted the odds it wilts.", ["frostnights"]),
        ("The plant saw a lot of frost. This clearly lowered the probability.", ["frostnights"]),
        ("The probability was pulled down by a spell of frost.", ["frostnights"]),
        ("A positive contribution came from the bed's soil.", ["soil"]),
        ("The frost evidently did not increase the chance of thriving.", ["frostnights"]),
        ("Sunlight, which spared it from frost, pushed the model towards thriving.", ["sun_hrs"]),
        ("The sunlight was plentiful, and the frost reduced the probability.", ["frostnights"]),
        ("Most telling were the sunlight (+0.21) and the frost (-0.14).", BOTH),
        ("Neither the frost nor the stem width boosted the odds.", ["frostnights", "stem_width"]),
        ("Unlike the sunlight, the frost curbed the probability.", ["frostnights"]),
        ("The sunlight boosted the odds. So did the loam.", ["sun_hrs", "soil"]),
        ("The sunlight boosted the odds, and the loam did too.", ["sun_hrs", "soil"]),
        ("Sunlight and frost pushed the odds up and down, respectively.", BOTH),
        ("### Raising the odds\n- **Sunlight**\n\nLowering the odds:\n1. Frost (12)", BOTH),
        ("- Sunlight: +0.21\n- Frost: -0.14", BOTH),
        ("The time since sowing nudged the estimate upward.", ["sown"]),
        ("Sunlight (7) -> boosts the odds\nFrost (12) -> curbs the odds", BOTH),
        ("| Factor | Value | SHAP |\n|--|--|--|\n| Sunlight | 7 | +0.21 |\n|Frost|12|-0.14|", BOTH),
        ("The ample sunlight pushed the probability up to 72%.", ["sun_hrs"]),
        ("The bitter frost dragged the chance of thriving down to 72%.", ["frostnights"]),
        ("The sunlight caused the probability to rise.", ["sun_hrs"]),
        ("The frost had a downward effect.", ["frostnights"]),
    ],
)
def test_a_direction_is_supported_when_true_and_contradicted_when_false(text, features):
    assert found(text) == dict.fromkeys(features, "supported")
    assert found(text, turned(SEEDLING)) == dict.fromkeys(features, "contradicted")


@pytest.mark.parametrize(
    "text",
    [
        "The engine hours take roughly $6,000 off.",
        "The many engine hours sadly lowered the value.",
        "The engine hours are responsible for a decrease of $6,158.",
    ],
)
def test_directions_of_an_estimate(text):
    assert found(text, BOAT) == {"Engine hours": "supported"}
    assert found(text, turned(BOAT)) == {"Engine hours": "contradicted"}


@pytest.mark.parametrize(
    ("name", "description", "words"),
    [
        ("OverHead", None, "The heavy overhead"),
        ("DaysAtSea", None, "Its ninety days at sea"),
        ("cost", None, "The cost, oddly,"),
        ("x1", "Highest boat speed reached", "Oddly the top boat speed"),
        ("x2", "Mean boat level measured", "Oddly the boat level"),
    ],
)
def test_names_made_of_common_words_are_found(name, description, words):
    record = BOAT | {"factors": [{"name": name, "description": description, "weight": -900}]}
    assert found(f"{words} reduced the estimate.", record) == {name: "supported"}


def test_an_owner_alone_names_no_feature():
    record = BOAT | {"factors": [{"name": "age", "description": "Skipper's age", "weight": -900}]}
    assert found("A grumpy skipper reduced the estimate.", record) == {}


def test_a_would_that_tells_the_prediction_is_no_what_if():
    text = "Sun hrs and soil were the main reasons why the model predicted that it would thrive."
    record = SEEDLING | {"labels": ["wilt", "thrive"], "toward": "thrive"}
    record["prediction"] = {"label": "thrive", "scores": [0.28, 0.72]}
    assert found(text, record) == {"sun_hrs": "supported", "soil": "supported"}


def test_two_opposite_directions_for_one_feature_are_not_supported():
    text = "The sunlight had a negative impact, increasing the probability of thriving."
    for record in SEEDLING, turned(SEEDLING):
        assert found(text, record) == {}


def test_this_outcome_is_the_predicted_one_and_raising_it_may_mean_either_way():
    record = SEEDLING | {"prediction": {"label": "wilts", "scores": [0.72, 0.28]}}
    text = "The bitter frost boosted the likelihood of this outcome."
    assert found(text, record) == {"frostnights": "supported"}
    assert found("The bitter frost boosted this outcome.", record) == {}


def test_the_risk_is_of_the_unwelcome_class():
    prediction = {"label": "good", "scores": [0.28, 0.72]}
    record = SEEDLING | {"labels": ["bad", "good"], "toward": "good", "prediction": prediction}
    assert found("Sadly the risk is 28%.", record, kind="score") == {None: "supported"}
    assert found("Sadly the risk is 72%.", record, kind="score") == {None: "contradicted"}


def test_a_positive_sign_gives_no_direction_where_the_positive_class_is_unwelcome():
    record = {"labels": ["good", "bad"], "toward": "bad", "factors": SEEDLING["factors"]}
    assert found("The bitter frost was a positive sign.", record) == {}


def test_a_change_in_percent_is_not_held_against_a_weight_in_log_odds():
    record = SEEDLING | {"scale": "log-odds"}
    text = "The sunlight boosted the odds by 5%."
    assert found(text, record, kind="value") == {"sun_hrs": "unverified"}


def test_a_direction_that_is_only_implied_is_never_called_false():
    text = "The plant's good prospects were mainly driven by all that sunlight."
    assert found(text) == {"sun_hrs": "supported"}
    assert found(text, turned(SEEDLING)) == {"sun_hrs": "unverified"}
    assert saywhy.check(text, SEEDLING).status == "unverified"


@pytest.mark.parametrize(
    "text",
    [
        "If the frost had raised the chance of thriving, we would be surprised.",
        "Frost typically increases the likelihood of thriving in alpine plants.",
        "The frost increased the likelihood of aphids.",
        "The frost was severe, while the weather in May increased the probability.",
        "There was too little frost to increase the probability by much.",
        "The frost mattered, as frost boosts the probability that roots harden.",
        "Increasing the frost will boost the odds of thriving.",
        "Plants with frost are more likely to thrive.",
        "The frost nights dropped by 0.14.",
        "The frost nights were 40% that spring.",
        "The bitter frost had a positive effect on the roots.",
        "The soil increased.",
        "Your frostnights have increased, and the soil has decreased.",
        "Only the sunlight boosted the odds.",
        "The threshold is a 50% probability of thriving.",
        "The stem's sunlight came to 420 minutes, sadly.",
        "\ud800 sunlight",
        "It is untrue that the sunlight lowered the probability.",
    ],
)
def test_what_is_not_said_of_this_case_is_neither_called_false_nor_passed(text):
    assert saywhy.check(text, SEEDLING).status == "unverified"


@pytest.mark.parametrize(
    ("template", "true", "false", "kind", "feature"),
    [
        ("It basked in {} hours of sunlight.", "7", "9", "value", "sun_hrs"),
        ("It basked in {} hours of sunlight.", "seven", "four", "value", "sun_hrs"),
        ("Sadly the frost nights, at {}, piled up.", "about 11", "11", "value", "frostnights"),
        ("Sadly the time since sowing was {} weeks.", "3", "5", "value", "sown"),
        ("The fertiliser, which came to {} g, helped.", "under 50", "over 50", "value", "fert"),
        ("The {} stem width hurt a bit.", "narrow", "broad", "value", "stem_width"),
        ("Its sunlight dwarfs the average of {} hours.", "4.5", "6", "value", "sun_hrs"),
        ("Its frost count sat {} the average.", "well above", "below", "level", "frostnights"),
        ("Sunlight alone boosted the odds by {} points.", "21", "40", "value", "sun_hrs"),
        ("The most influential factor was surely the {}.", "sunlight", "frost", "rank", None),
        ("The second largest influence came from the {}.", "frost", "loam", "rank", None),
        ("We see a {}% probability that this seedling would thrive.", "72", "28", "score", None),
        ("We see a {}% probability that this seedling would wilt.", "28", "72", "score", None),
        ("**Prediction:** {}\n**Probability:** high", "thrives", "wilts", "outcome", None),
        ("The model predicts that wilting is {}.", "unlikely", "likely", "outcome", None),
        ("The model classified this seedling as {}.", "thriving", "wilting", "outcome", None),
    ],
)
def test_other_claims_are_held_against_the_record(template, true, false, kind, feature):
    for words, status in (true, "supported"), (false, "contradicted"):
        statuses = found(template.format(words), kind=kind)
        assert list(statuses.values()) == [status]
        assert feature in (None, *statuses)


@pytest.mark.parametrize(
    ("amounts", "expected"),
    [
        ("about $6,000 and $5,000", ["supported", "supported"]),
        ("$6,157 and 5.5k", ["supported", "supported"]),
        ("about $5,000 and $6,000", ["contradicted", "supported"]),
        ("$615.79 and $5,466.64", ["contradicted", "supported"]),
    ],
)
def test_listed_weights_go_to_their_features_in_order(amounts, expected):
    text = f"Its engine hours and construction year reduced the price by {amounts}, respectively."
    assert list(found(text, BOAT, kind="value").values()) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The second most important factor is the frostnights.",
        "- Soil: 0.08\n- Frostnights: -0.14",
        "The soil is loam, and frostnights lower the chance.",
        "Frostnights increase the risk.",
        "The model predicts that failing is unlikely.",
    ],
)
def test_true_statements_in_saywhys_vocabulary_but_not_its_grammar_are_not_called_false(text):
    glossary = {"outcomes": {"wilts": "fail", "thrives": "succeed"}}
    assert saywhy.check(text, SEEDLING, glossary).status != "contradicted"


def record_of(*factors, labels=("wilts", "thrives"), label="thrives"):
    factors = [factor(*cells) for cells in factors]
    return {
        "labels": labels,
        "toward": labels[1],
        "prediction": {"label": label},
        "factors": factors,
    }


def test_a_gloss_casts_doubt_on_the_feature_that_a_vaguer_phrase_seemed_to_name():
    record = record_of(
        ("logins", "Number of logins", 41, 12, -0.13),
        ("activity_fee", "Fee for account activity", 9, 4, 0.06),
    )
    text = "Heavy account activity, meaning many logins, lowered the chance of thriving."
    assert found(text, record) == {"activity_fee": "unverified"}


def test_an_everyday_word_names_a_column_only_where_it_is_used_as_a_name():
    record = record_of(
        ("frost", None, 12, 3, -0.2),
        ("higher", "Grown at a higher altitude", 0, 1, -0.1),
        ("weight", None, 2, 6, -0.05),
    )
    text = "The frost lowered the chance, and a higher one would have helped."
    assert found(text, record) == {"frost": "supported"}
    assert found("The weight of the evidence raises the chance of thriving.", record) == {}
    assert found("Alas its weight raises the chance.", record) == {"weight": "contradicted"}
    assert found("Alas the higher altitude lowers the chance.", record, kind="level") == {}


@pytest.mark.parametrize(
    "text",
    [
        "Its sunlight was neither weak nor harsh, either of which could have reduced the chance.",
        "Less frost might have raised the chance of thriving.",
        "Harsh sunlight can reduce the chance of thriving.",
        "A bed that gets frost increases its odds of thriving.",
        "The rule is simple: less sunlight reduces the chance of thriving.",
        "You might expect that the frost raises the chance.",
        "The sunlight, far from hurting the chance of thriving, was welcome.",
        "The sunlight boosted the odds. Too often sunlight reduces the odds, gardeners say.",
        "Slugs spoiled the sunlight and reduced the chance of thriving.",
        "The frost, though milder than the sunlight, reduced the chance.",
        "The sunlight and frost both counted, with the frost reducing the chance.",
        "Despite these positive effects, the frost mattered.",
        "The sunlight undid this negative effect.",
        "The frost never grew into a large positive effect.",
        "A positive effect came from the sunlight, and a negative one from the frost.",
        "The sunlight helped, beating its below-average showing in other respects.",
        "The bitter frost lowered the chance, and so increased the chance of sulking.",
        "The time since sowing has little effect.",
        "We see a 72% chance of thriving. Under glass the chance of thriving is 90%.",
    ],
)
def test_true_words_that_look_like_a_false_claim_raise_no_alarm(text):
    assert saywhy.check(text, SEEDLING).status != "contradicted"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("The frost never grew into a negative effect.", "direction"),
        ("The bitter frost was a neutral factor.", "direction"),
        ("The frost did not significantly sway the prediction.", "direction"),
        ("Sadly the time since sowing of 29 days boosted the odds.", "value"),
        ("Sadly 15 frost nights hurt, and more would have killed it.", "value"),
        ("Sadly it had a below-average tally of frost nights.", "level"),
    ],
)
def test_false_words_in_a_loose_sentence_are_contradicted(text, kind):
    assert list(found(text, kind=kind).values()) == ["contradicted"]


def test_a_flag_or_a_code_that_is_told_in_words_is_checked():
    record = record_of(
        ("bed_raised", "One-hot variable for the bed -- raised planter", 0, 0.5, -0.2),
        ("watering", "Watering (1: scant, 2: ample)", 1, 2, -0.1),
        ("pot_glazed", "Whether the pot is glazed", 0, 0.5, -0.05),
    )
    assert found("You chose a glazed pot.", record, kind="value") == {"pot_glazed": "contradicted"}
    assert found("You never chose a glazed pot.", record, kind="value") == {}
    assert found("Sadly the watering is scant.", record, kind="value") == {"watering": "supported"}
    assert found("The watering is ample.", record, kind="value") == {"watering": "contradicted"}


def test_positive_is_unsure_where_the_text_may_take_the_other_classs_side():
    record = record_of(("frost", None, 1, 3, -0.2), labels=("keeps", "rots"), label="keeps")
    text = "The mild frost had a positive effect on the prediction."
    assert found(text, record) == {"frost": "unverified"}


def test_a_capital_k_after_a_space_is_no_thousand():
    record = record_of(("heat", "Heat in K", 297, 300, 0.2))
    assert found("Oddly the heat of 297 K helped.", record, kind="value") == {"heat": "supported"}


@pytest.mark.parametrize(
    ("template", "true", "false"),
    [
        ("The main reason is surely the {}.", "sunlight", "loam"),
        ("The outlook was primarily driven by the plant's {}.", "sunlight", "loam"),
        ("Oddly the {} played the most significant role.", "sunlight", "frost"),
        ("Oddly the {} boosted the odds more than anything else.", "sunlight", "loam"),
        ("The bitter frost ranks {}.", "second", "third"),
        ("The largest negative effect came from the nasty {}.", "frost", "stem width"),
        ("The two most important factors are surely sunlight and {}.", "frost", "loam"),
        ("Sunlight has the largest effect, followed closely by ample {}.", "frost", "fertiliser"),
        ("Oddly the frost mattered {} than the sunlight.", "less", "more"),
        ("Oddly the frost had a {} impact on the prediction than the loam.", "larger", "smaller"),
        ("Oddly the loam is {} influential than the frost.", "less", "more"),
        ("Oddly the frost {} the sunlight.", "was outweighed by", "outweighed"),
        ("Alas the frost hurt. Oddly the {} had the smallest effect.", "loam", "sunlight"),
    ],
)
def test_a_rank_is_held_against_the_weights(template, true, false):
    assert set(found(template.format(true), kind="rank").values()) == {"supported"}
    assert "contradicted" in found(template.format(false), kind="rank").values()


def test_a_near_tie_may_be_told_in_either_order():
    record = record_of(
        ("sun", None, 7, 4, 0.3), ("rain", None, 9, 4, 0.2), ("loam", None, 1, 0, 0.197)
    )
    for text in "Oddly the sun matters most, followed by loam.", "Oddly the loam ranks second.":
        assert found(text, record, kind="rank")["loam"] == "unverified"


def test_a_text_that_leaves_out_the_strongest_factor_of_anyones_record_is_unverified():
    text = "The frostnights lower the chance of thriving."
    verdict = saywhy.check(text, SEEDLING)
    assert (verdict.status, verdict.claims[-1].reason) == (
        "unverified",
        "the text leaves out sun_hrs",
    )
    assert saywhy.check(f"{text} The sun hrs raise it.", SEEDLING).status == "supported"


def test_listed_values_go_to_their_features_in_order():
    text = "Sadly the sunlight and frost were {}, respectively."
    assert set(found(text.format("7 and 12"), kind="value").values()) == {"supported"}
    assert set(found(text.format("12 and 7"), kind="value").values()) == {"contradicted"}


def test_an_estimate_is_read_with_its_currency():
    assert saywhy.check("The predicted price is $48,200.", BOAT).claims[0].status == "supported"
    assert saywhy.check("The predicted price is $58,200.", BOAT).status == "contradicted"


def test_a_glossarys_words_are_known():
    record = BOAT | {"factors": [{"name": "x17", "value": 3, "weight": -900}]}
    glossary = {"features": {"x17": {"label": "number of leaks in the hull"}}}
    text = "Those leaks inflated the valuation."
    assert found(text, record) == {}
    assert found(text, record, glossary) == {"x17": "contradicted"}


def test_a_text_is_supported_only_if_every_word_is_accounted_for():
    text = "The hull length added about $13,000 to the price, whereas the engine hours trimmed it"
    assert saywhy.check(f"{text}.", BOAT).status == "supported"
    verdict = saywhy.check(f"{text} unfairly.", BOAT)
    [doubt] = [claim for claim in verdict.claims if claim.status != "supported"]
    assert (verdict.status, doubt.span) == ("unverified", (len(text) + 1, len(text) + 9))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sentence", "narrator"),
    [
        ("The distance raises the chance of leaving.", "function"),
        ("The distance leads to leaving.", "grammar"),
        ("The distance raises the chance of leaving. This member will leave.", "grammar"),
    ],
)
def test_what_is_read_only_loosely_may_be_supported_but_is_never_handed_over(sentence, narrator):
    text, table = (
        f"The model predicts leaving. {sentence}",
        pd.DataFrame({"distance": range(40)}),
    )
    glossary = {"subject": "member", "outcomes": {"0": "wait", "1": "leave"}}
    settings = {"labels": [0, 1], "narrator": lambda _: text, "glossary": glossary}
    told = explained(lambda rows: rows["distance"] / 40, table, {"distance": 38}, **settings)
    assert (told["narrator"], saywhy.check(text, told, glossary).status) == (narrator, "supported")


def test_a_claim_has_its_span_its_evidence_and_its_reason():
    text = "Ça va 🌱. Sadly the frost enhanced the probability of thriving."
    [claim] = [c for c in saywhy.check(text, SEEDLING).claims if c.status == "contradicted"]
    assert text[slice(*claim.span)] == "frost enhanced the probability of thriving"
    assert claim.reason == "the weight of frostnights is -0.14 toward 'thrives'"


@pytest.mark.parametrize(
    "text",
    [
        "Sadly the cafe\u0301 visits boosted the estimate.",
        "Sadly the café visits\nboosted the\r\nestimate.",
        "SADLY THE CAFÉ VISITS BOOSTED THE ESTIMATE",
        "Sadly the **café visits** *boosted* the estimate.",
    ],
)
def test_a_text_reads_the_same_however_it_was_typed(text):
    record = {"factors": [{"name": "café", "weight": -1}]}
    assert found(text, record) == {"café": "contradicted"}


def test_a_record_without_values_or_signs_settles_neither():
    bare = {"factors": [{"name": "frost", "weight": 0.4}], "scale": "share"}
    verdict = saywhy.check("Sadly the 12 frost nights boosted the prediction.", bare)
    assert {claim.status for claim in verdict.claims} == {"unverified"}


def test_nulls_and_nans_in_a_record_are_things_not_known():
    factors = [{"name": "frost", "value": float("nan"), "typical": float("nan"), "weight": 0.4}]
    record = {"factors": factors, "prediction": None, "labels": None, "kind": None}
    assert saywhy.check("Frost is missing, and raises the estimate.", record).status == "supported"


@pytest.mark.slow
def test_a_generators_text_is_handed_over_only_if_all_of_it_passes():
    example = runpy.run_path(str(ROOT / "examples/generator/write_with_a_generator.py"))

    def written(reword):
        explanations = example["explain"](lambda prompt: [reword(prompt.split("\n")[-1])])
        assert {one.verdict for one in explanations} == {"supported"}
        return explanations.to_frame()

    faithful = written(lambda facts: facts.replace("raises the chance", "boosts the probability"))
    assert faithful["text"][faithful["narrator"] == "function"].str.contains("boosts").sum() >= 5
    for reword in (
        lambda facts: facts.replace("raises the chance", "reduces the probability"),
        lambda facts: f"{facts} There is nothing to worry about.",
    ):
        assert set(written(reword)["narrator"]) == {"grammar"}


def test_one_of_three_classes_must_be_the_one_that_the_weights_are_about():
    record = SEEDLING | {
        "labels": ["wilts", "thrives", "bolts"],
        "prediction": {"label": "thrives", "scores": [0.18, 0.72, 0.1]},
    }
    assert found("Sadly the frost boosted the odds of thriving.", record) == {
        "frostnights": "contradicted"
    }
    assert found("Sadly the frost boosted the odds of wilting.", record) == {}


def narratives():
    """Each true text with its record, and the features that it gives a direction."""
    for task in tomllib.loads(Path(__file__).with_name("narratives.toml").read_text("utf-8"))[
        "task"
    ]:
        for case in task["case"]:
            factors = [
                factor(name, task["features"][name][0], value, task["features"][name][1], weight)
                for name, (value, weight) in case["factors"].items()
            ]
            record = {key: task[key] for key in ("labels", "toward")} | {"factors": factors}
            yield case["text"], record | {"prediction": case["prediction"]}, case["directions"]


@pytest.mark.slow
def test_long_narratives_are_seldom_called_false_and_mostly_are_once_they_are_false():
    cases = list(narratives())
    alarms, borne_out = 0, []
    for text, record, names in cases:
        verdict = saywhy.check(text, record)
        alarms += verdict.status == "contradicted"
        statuses = {c.feature: c.status for c in verdict.claims if c.kind == "direction"}
        borne_out += [statuses.get(name) == "supported" for name in names]
    caught = sum("contradicted" in found(text, turned(r)).values() for text, r, _ in cases)
    assert (len(cases), len(borne_out)) == (48, 197)
    assert alarms <= 1
    assert caught >= 36
    assert sum(borne_out) >= 120
