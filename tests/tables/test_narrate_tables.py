"""Attributions in frames and files, and what is told when little comes with them."""

import json
import re
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from narrated import NAMES, TABLE, narrated
from pipelines import factor, weights
from scipy import special

import saywhy
from saywhy.errors import SaywhyWarning

pytestmark = pytest.mark.filterwarnings("error::saywhy.errors.SaywhyWarning")

ROWS = TABLE[:6].set_axis(pd.Index(list("abcdef"), name="key"))
WEIGHTS = (ROWS - 100) * [0.06, 0.02, -0.01, 0.001]
SCORES = special.expit(WEIGHTS.sum(axis=1) - 0.5)
WIDE = WEIGHTS.assign(base_value=-0.5, probability=SCORES).reset_index()
LONG = WEIGHTS.reset_index().melt("key", var_name="feature", value_name="shap_value")
LONG = LONG.assign(value=ROWS.to_numpy().ravel("F")).merge(
    WIDE[["key", "base_value", "probability"]]
)
BINS = "glucose > 140.00,skin > 32.00,0.38 < pedigree <= 0.63,bmi > 36.50,Label\n.5,.05,.04,.1,1\n"


def texts(attributions, rows=None, **settings):
    return {one["id"]: one["text"] for one in narrated(attributions, rows, **settings)}


@pytest.fixture(scope="module")
def expected():
    return texts(WIDE, ROWS, id="key")


def test_a_wide_frame_with_its_base_and_predictions():
    for one, key in zip(narrated(WIDE, ROWS, id="key"), ROWS.index, strict=True):
        assert (one["id"], one["base"], one["scale"]) == (key, -0.5, "log-odds")
        assert weights(one) == WEIGHTS.loc[key].to_dict()
        assert one["prediction"]["scores"][1] == SCORES[key]


@pytest.mark.parametrize(
    ("attributions", "rows"),
    [
        (WIDE, ROWS[::-1].reset_index()),
        (WIDE[WIDE.columns[::-1]], pd.concat([ROWS, ROWS.rename(str.upper) + 1])),
        (WIDE.rename(columns={"base_value": "Bias", "probability": "y_pred"}), ROWS),
        (WIDE.rename(columns={n: f"shap_{n}" for n in NAMES}).join(ROWS, on="key"), None),
        (WIDE, ROWS.assign(probability=SCORES)),
        (LONG, None),
        (LONG.rename(columns={"value": "feature_value"}).iloc[:, ::-1], None),
        (LONG.sample(frac=1, random_state=0).astype({"value": str}), None),
        (LONG.drop(columns="value"), ROWS),
        (WIDE.melt(["key", "probability"]), ROWS),
    ],
)
def test_every_layout_gives_the_same_texts(expected, attributions, rows):
    assert texts(attributions, rows, id="key") == expected


def test_frames_and_predictions_are_matched_by_their_index(expected):
    frame = WEIGHTS.assign(base=-0.5)
    assert texts(frame, ROWS[::-1], predictions=SCORES.sort_values()) == expected
    assert texts(frame, ROWS.assign(p=SCORES)[::-1], predictions="p") == expected
    with pytest.raises(saywhy.SaywhyError, match=r"no row 'a'.*'id'"):
        saywhy.narrate(frame, ROWS.rename({"a": "z"}), predictions=SCORES)
    with pytest.raises(saywhy.SaywhyError, match="Several rows are named 'a'"):
        saywhy.narrate(frame, pd.concat([ROWS, ROWS]), predictions=SCORES)


def test_named_columns_of_probabilities_name_the_classes():
    scores = pd.DataFrame({"leave": SCORES, "stay": 1 - SCORES})
    for labels in None, ["stay", "leave"]:
        for one in narrated(WEIGHTS, predictions=scores, labels=labels):
            assert (one["prediction"]["label"] == "leave") == (SCORES[one["id"]] > 0.5)
            way = 1 if one["toward"] == "leave" else -1
            assert way * weights(one)["speed"] == WEIGHTS["speed"][one["id"]]


def test_a_long_frame_of_several_classes():
    parts = [LONG[["key", "feature"]].assign(shap=way * LONG["shap_value"], output=name, base=0.1)
             for name, way in {"up": 1, "flat": 0, "down": -1}.items()]  # fmt: skip
    for one in narrated(pd.concat(parts), id="key"):
        leads = "up" if WEIGHTS.loc[one["id"]].sum() > 0 else "down"
        assert (one["prediction"]["label"], one["versus"]) == (leads, "flat")


def test_the_top_few_weights_give_no_outcome_and_no_base():
    top = LONG[LONG["shap_value"].abs() > 0.2].drop(columns="probability")
    for one in narrated(top, id="key", scale="log-odds"):
        assert one["base"] is None and one["prediction"]["label"] is None
        assert len(one["factors"]) == (top["key"] == one["id"]).sum()


def test_a_column_of_notes_is_left_out(expected):
    with pytest.warns(SaywhyWarning, match="No weights are in 'remarks'"):
        assert texts(WIDE.assign(remarks="seen"), ROWS, id="key") == expected


def test_features_may_be_named_like_the_other_columns():
    frame = WEIGHTS.set_axis(["label", "base", "store_id", "value"], axis=1)
    assert set(weights(narrated(frame, scale="value")[0])) == set(frame)
    [one] = narrated(
        {"age>60": 2.0, "height": -1.0}, {"age>60": True, "height": 150}, scale="value"
    )
    assert factor(one, "age>60")["value"] is True


@pytest.mark.parametrize(
    ("attributions", "message"),
    [
        (WEIGHTS.assign(load=[1, 2, 3, 4, 5, "n.k."]), "Column 'load' holds 'n.k.'"),
        (LONG, "several weights in one row.*'id'"),
        (WIDE.drop(columns="key").assign(prediction=1), "Name one as 'predictions'"),
        (WIDE[["base_value", "probability"]], "no weights"),
        (LONG[::6].drop(columns="key").assign(output=0), "may be the score of the line's class"),
        ({"age > 5.00": 0.1, "age <= 5.00": 0.2}, "two bins"),
        ({"num__age": 0.1, "cat__plan_basic": -0.2}, "look encoded"),
        (WEIGHTS.assign(account=range(6)), "'account' are whole numbers.*'id'.*'rows'"),
        (WEIGHTS.assign(fold=[1, 2, 3] * 2), "'fold' are whole numbers.*remove it"),
        ({"account": 1001, "age": -0.2}, "'account' are whole numbers"),
        (WEIGHTS.assign(score=SCORES), "'score'.*model's output.*'predictions'.*'rows'"),
    ],
)
def test_a_table_that_cannot_be_read(attributions, message):
    with pytest.raises(saywhy.SaywhyError, match=message):
        saywhy.narrate(attributions, scale="log-odds")


# Bins


@pytest.fixture
def bins():
    header, row = (line.split(",") for line in BINS.splitlines())
    return pd.DataFrame([map(float, row)], columns=header)


def test_bins_are_told_as_ranges(bins):
    [one] = narrated(bins, labels=["healthy", "diabetic"], length="full")
    assert re.search(r'(?s)"diabetic".*\(above 140\).*\(above 0.38 and at most 0.63', one["text"])
    assert factor(one, "pedigree")["bin"] == [0.38, 0.63] and "value" not in factor(one, "skin")
    [one] = narrated(bins, {"glucose": 148, "skin": 35, "pedigree": 0.627, "bmi": 40})
    assert "148" in one["text"] and "140" not in one["text"]


@pytest.mark.parametrize(("start", "is_told"), [(140, True), (126, True), (150, False)])
def test_a_band_is_told_only_if_it_holds_the_whole_bin(bins, start, is_told):
    band = {"from": start, "phrases": ["her glucose is dangerously high"]}
    [one] = narrated(bins, glossary={"features": {"glucose": {"bands": [band]}}}, length="brief")
    assert ("dangerously" in one["text"]) == is_told


@pytest.mark.parametrize(
    ("said", "status"),
    [
        ("glucose is above 120", "supported"),
        ("glucose is above 150", "unverified"),
        ("glucose is at most 140", "contradicted"),
        ("glucose is between 140 and 200", "unverified"),
        ("pedigree is between 0.3 and 0.7", "supported"),
        ("pedigree is between 0.7 and 0.9", "contradicted"),
        ("pedigree is below 0.63", "unverified"),
        ("glucose is 148", "unverified"),
        ("glucose is high", "unverified"),
        ("glucose was not recorded", "unverified"),
    ],
)
def test_what_a_bin_can_settle(bins, said, status):
    claims = saywhy.check(f"One reason is that {said}.", narrated(bins)[0]).claims
    assert [claim.status for claim in claims if claim.kind in ("value", "level")] == [status]


def test_each_row_has_its_own_bins():
    frame = pd.DataFrame(
        {
            "age <= 30.00": [-0.3, None],
            "age > 30.00": [0, 0.4],
            "plan=<=50K": [0.1, None],
            "0.00 < rate <= 0.00": [None, 0.2],
            "Label": [0, 1],
        }
    )
    young, old = narrated(frame)
    assert re.search('Age .at most 30.*"<=50K"', young["text"])
    assert "above 30" in old["text"] and "bin" not in factor(old, "rate")
    with pytest.raises(saywhy.SaywhyError, match="positive='predicted'"):
        saywhy.narrate(frame.abs())
    assert weights(narrated(frame.abs(), positive="predicted")[0])["age"] == -0.3


def test_bins_of_scaled_columns_are_not_told():
    with pytest.warns(SaywhyWarning, match="look scaled"):
        [one] = narrated([("age <= -0.95", 0.3), ("income > 0.62", -0.1)], scale="value")
    assert not re.search(r"\d", one["text"])


# What is told


@pytest.mark.parametrize("length", ["brief", "standard", "full"])
@pytest.mark.parametrize("settings", [{"scale": "value"}, {"scale": "margin", "labels": [*"AB"]}])
def test_weights_alone_give_no_outcome_score_or_value(length, settings):
    for one in narrated(WEIGHTS, length=length, **settings):
        assert not re.search(r"%|\(|predicts|average|high|recorded", one["text"])
        way = "raise" if sum(weights(one).values()) > 0 else "lower"
        assert way in one["text"].split(".")[0]


def test_a_near_miss_is_close_even_without_its_score():
    near, far = narrated(
        {"age": [0.3, 2], "height": [-0.1, -0.1], "bias": [-0.1] * 2}, scale="log-odds"
    )
    assert "only just" in near["text"] and "just" not in far["text"] and "%" not in near["text"]


def test_a_gap_is_not_an_unknown_value():
    rows, glossary = ROWS[:2].assign(speed=[None, 0]), {"features": {"speed": {"missing": [0]}}}
    for one in narrated(WEIGHTS[:2], rows, scale="value", glossary=glossary):
        assert "speed was not recorded" in one["text"].lower()


def test_weights_that_do_not_follow_the_predictions_need_a_scale_that_says_so():
    given, predictions = (TABLE[:40] - 100) * [0.06, 0.02, -0.01, 0.001], TABLE["noise"][:40]
    with pytest.raises(saywhy.SaywhyError, match=r"hardly follow.*scale='margin'"):
        saywhy.narrate(given, predictions=predictions)
    told = narrated(given, predictions=predictions, scale="value")
    assert [one["prediction"]["value"] for one in told] == pytest.approx(list(predictions))


def test_one_row_of_a_rare_class_does_not_refuse_the_weights():
    given = (TABLE[:40] - 100) * [0.06, 0.02, -0.01, 0.001]
    rare = given.sum(axis=1).rank(ascending=False) == 6
    classes = np.where(rare, "ill", "well")
    told = narrated(given, predictions=classes, labels=["well", "ill"], positive="ill")
    assert [one["prediction"]["label"] for one in told] == list(classes)


def test_a_whole_weight_among_a_few_is_a_weight():
    (one,) = narrated({"age": 2, "height": -0.5}, scale="log-odds")
    assert weights(one) == {"age": 2, "height": -0.5}


@pytest.mark.parametrize(
    ("given", "settings", "sides"),
    [
        (WEIGHTS, {"scale": "value"}, {"for", "against"}),
        (WEIGHTS, {"scale": "log-odds", "background": TABLE}, {"for", "against"}),
        (WEIGHTS, {"predictions": WEIGHTS.sum(axis=1)}, {"for", "against"}),
        (WEIGHTS.abs(), {"scale": "share"}, {"uncertain"}),
        (
            [("age > 30.00", 0.4), ("height <= 150.00", -0.1)],
            {"scale": "value"},
            {"for", "against"},
        ),
    ],
)
def test_they_are_saved_loaded_and_drawn(tmp_path, given, settings, sides):
    found = saywhy.narrate(given, **settings)
    for suffix in "jsonl", "csv", "html":
        found.save(tmp_path / f"out.{suffix}")
    assert saywhy.load(tmp_path / "out.jsonl") == found
    summary = pd.read_csv(tmp_path / "out.csv")[["for", "against", "uncertain"]]
    assert set(summary.dropna(axis=1, how="all")) == sides
    page = (tmp_path / "out.html").read_text()
    shared = json.loads(re.search(r'id="data"[^>]*>(.*?)</script>', page, re.S)[1])["shared"]
    assert not re.search("not recorded|average|None", str(shared))
    assert ("above 30" in shared) == isinstance(given, list)


# The command


@pytest.fixture
def files(run):
    WIDE.to_csv("wide.csv", index=False)
    ROWS[::-1].to_csv("rows.csv")
    return run


@pytest.mark.parametrize("style", [{}, {"sep": ";", "decimal": ","}])
@pytest.mark.parametrize("arguments", ["wide.csv --data rows.csv", "long.csv"])
def test_the_command_tells_what_the_library_does(files, expected, arguments, style):
    WIDE.to_csv("wide.csv", index=False, **style)
    LONG.to_csv("long.csv", index=False, **style)
    code, _, said = files(f"narrate {arguments} --id key --narrator grammar --out out.jsonl")
    assert (code, said) == (0, "Wrote out.jsonl: 6 explained and checked.\n")
    assert {one.id: one.text for one in saywhy.load("out.jsonl")} == expected


def test_the_command_reads_bins_and_mixed_values(run):
    Path("bins.csv").write_text(BINS)
    assert "glucose (above 140)" in run("narrate bins.csv ")[1].lower()
    Path("long.csv").write_text("feature;value;weight\nrate;1,5;0,4\nplan;Basic;-0,2\nage;41;0,1\n")
    code, printed, said = run("narrate long.csv --scale value")
    assert (code, said) == (0, "") and re.search('1.5.*41.*"Basic"', printed)


def test_the_command_takes_a_preprocessor_a_mapping_and_predictions(run, customers, churn_model):
    rows = customers[:5]
    given = churn_model[-1].predict(churn_model[:-1].transform(rows), pred_contrib=True)
    pd.DataFrame(given).to_csv("encoded.csv", index=False)
    pd.DataFrame(churn_model.predict_proba(rows), columns=["No", "Yes"]).to_csv("scores.csv")
    flags = "--data five.csv --background customers.csv --predictions scores.csv --id customer"
    code, printed, _ = run(f"narrate encoded.csv {flags} --groups model.joblib --trust")
    assert code == 0 and printed.startswith("C0000\n") and "The contract (" in printed
    assert re.findall('^[^"\n]*"(Yes|No)"', printed, re.M) == list(churn_model.predict(rows))
    Path("plans.csv").write_text("age,p1,p2\n-1.5,1,1\n")
    Path("groups.toml").write_text('plan = ["p1", "p2"]')
    assert "The plan does most" in run("narrate plans.csv --groups groups.toml --scale value")[1]
    joblib.dump(churn_model[-1], "bare.joblib")
    assert "--groups cannot be" in run("narrate plans.csv --groups bare.joblib --trust")[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("wide.csv --data rows.csv", "wide.csv: Column 'key' holds 'a'.*--id"),
        ("bare.csv --id key", "bare.csv: .*--predictions.*--scale value.*--labels"),
        ("wide.csv --id key --data five.csv", "five.csv: There are 5 rows here and 6"),
        ("wide.csv --id key --background five.csv", "five.csv: .*'speed'.*--groups"),
        ("wide.csv --id key --predictions five.csv", "five.csv: "),
        ("wide.csv --id key --predictions lost.csv", "no column 'lost.csv'"),
        ("wide.csv --id key --groups model.joblib", "--trust"),
        ("wide.csv --id key --out wide.csv", "also an input"),
        ("lost.csv", "lost.csv cannot be read"),
    ],
)
def test_a_mistake_names_the_file_and_the_flag(files, arguments, message):
    WEIGHTS.to_csv("bare.csv")
    code, printed, said = files(f"narrate {arguments}")
    assert (code, printed) == (2, "") and re.search(message, said)


def test_the_manuals_examples(run, capsys):
    page = (Path(__file__).parents[2] / "docs" / "narrate.md").read_text()
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1])
    assert "cultivar" in capsys.readouterr().out
    for table, words in zip(
        re.findall(r"```csv\n(.*?)```", page, re.S), ["above 140", "45%", "30 months"], strict=True
    ):
        Path("example.csv").write_text(table)
        assert words in run("narrate example.csv" + " --scale value" * ("month" in words))[1]


def test_rows_that_fail_exit_3(files):
    WIDE.assign(load=np.where(WIDE["key"] == "c", np.nan, WIDE["load"])).to_csv("gap.csv")
    code, printed, said = files("narrate gap.csv --id key --on-error record")
    assert code == 3 and "1 of 6 rows failed" in said and "weight of 'load'" in printed
