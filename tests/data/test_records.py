"""The record, saving and loading, and narrators given as functions."""

import csv
import json
import re
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pipelines import record

import saywhy
from saywhy.report.cases import contents

SAVED = Path(__file__).parents[1] / "saved"


@pytest.fixture(scope="module")
def explanations(customers, churn_model):
    explainer = saywhy.Explainer(churn_model, customers, id="customer", target="churn")
    return explainer.explain(customers.head(100))


def test_the_record_has_the_documented_keys(explanations):
    found = explanations[0].to_dict()
    assert list(found) == [
        *("format", "kind", "id", "text", "target", "labels", "prediction", "method", "toward"),
        *("focus", "scale", "base", "average", "negligible", "factors", "what_if", "length"),
        *("fallback", "narrator", "verdict", "signature"),
    ]
    assert list(found["prediction"]) == ["label", "scores", "threshold"]
    assert (found["format"], found["narrator"], found["what_if"]) == (1, "grammar", None)
    sizes = [abs(factor["weight"]) for factor in found["factors"]]
    assert sizes == sorted(sizes, reverse=True)
    assert json.loads(json.dumps(found, allow_nan=False)) == found


def test_saved_records_load_whole_and_check_as_supported(explanations, tmp_path):
    explanations.save(tmp_path / "reasons.jsonl")
    loaded = saywhy.load(tmp_path / "reasons.jsonl")
    assert loaded == explanations
    assert {saywhy.check(one.text, one.to_dict()).status for one in loaded} == {"supported"}


def test_format_1_files_still_open_whole():
    lines = (SAVED / "records-1.jsonl").read_text().splitlines()
    loaded = saywhy.load(SAVED / "records-1.jsonl")
    assert [one.to_dict() for one in loaded] == [json.loads(line) for line in lines]
    verdicts = {
        saywhy.check(one.text, one, SAVED / "glossary-1.toml").status for one in loaded[:-1]
    }
    assert verdicts == {"supported"} and loaded[-1].error


@pytest.mark.parametrize("folder", ["memory-1-sdnc", "memory-1-sealed"])
def test_format_1_texts_about_sequences_are_still_supported(folder):
    loaded = saywhy.load(SAVED / folder / "records.jsonl")
    assert {saywhy.check(one.text, one).status for one in loaded} == {"supported"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("id,text", "line 1, is not a JSON record"),
        ('{"id": "7", "text": "It is "no"."}', 'after .*"It is ".*write a quote as'),
        ('{"text": "Dear Ann,\nIt is no."}', "after .*Dear Ann,.*a new line as"),
        pytest.param('{"id": ' + "9" * 5000 + "}", "too many digits", id="a long number"),
        pytest.param(
            json.dumps({"factors": [{"name": "age", "weight": 1, "value": 10**400}]}),
            "'age' has a number too large",
            id="a value past floats",
        ),
        ('{"format": 2}', "Upgrade saywhy"),
        ('{"format": null}', "format None, .* Put back the number"),
        ('{"factors": [{"name": "age"}]}', "line 1: The record is wrong at 'factors.0.weight'"),
    ],
)
def test_a_wrong_record_file(tmp_path, line, message):
    (tmp_path / "reasons.jsonl").write_text(line)
    with pytest.raises(saywhy.SaywhyError, match=message):
        saywhy.load(tmp_path / "reasons.jsonl")


def test_a_format_in_quotes_is_the_same_format(explanations, tmp_path):
    record = explanations[0].to_dict() | {"format": "1"}
    (tmp_path / "reasons.jsonl").write_text(json.dumps(record))
    assert list(saywhy.load(tmp_path / "reasons.jsonl")) == [explanations[0]]


def test_the_csv_file_is_the_frame(explanations, tmp_path):
    explanations.save(tmp_path / "reasons.csv")
    saved, frame = pd.read_csv(tmp_path / "reasons.csv"), explanations.to_frame()
    assert list(saved) == list(frame)
    assert list(saved["text"]) == [one.text for one in explanations]
    first = explanations[0].to_dict()["prediction"]
    assert (frame["prediction"][0], frame["score"][0]) == (first["label"], max(first["scores"]))


def test_a_formula_stays_text_in_a_csv_file(tmp_path):
    table = pd.DataFrame({"key": ["=1+1", "@cmd", "plain"], "size": [-1, -2, -6]})
    saywhy.Explainer(lambda t: t["size"], table, id="key").explain(table).save(tmp_path / "r.csv")
    with (tmp_path / "r.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["id"] for row in rows] == ["'=1+1", "'@cmd", "plain"]
    assert rows[0]["prediction"] == "-1.0"


def test_a_failed_save_leaves_the_old_file_and_no_other(explanations, tmp_path, monkeypatch):
    path = tmp_path / "reasons.jsonl"
    path.write_text("before")

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(json, "dumps", full_disk)
    with pytest.raises(saywhy.SaywhyError, match="No space left"):
        explanations.save(path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "before"


@pytest.mark.slow
def test_the_signature_changes_with_settings_glossary_and_background(customers, churn_model):
    changes = [{}, {"seed": 1}, {"threshold": 0.4}, {"glossary": {"subject": "member"}}]
    found = [record(churn_model, customers, customers[:1], **change) for change in changes]
    found.append(record(churn_model, customers[:300], customers[:1]))
    assert len({one["signature"] for one in found}) == 5
    assert record(churn_model, customers, customers[5:6])["signature"] == found[0]["signature"]


TRUE = 'The model predicts "late". The main reason is the distance.'


@pytest.mark.parametrize(
    ("texts", "narrator"),
    [
        (TRUE, "function"),
        ([TRUE.replace("late", "on time"), TRUE], "function"),
        (TRUE.replace("late", "on time"), "grammar"),
        ("The main reason is the distance.", "grammar"),
        ([], "grammar"),
    ],
)
def test_a_narrator_function_is_checked_and_its_fallback_is_visible(texts, narrator):
    def narrate(given):
        assert "text" not in given and given["factors"][0]["told"]
        return texts

    table = pd.DataFrame({"distance": range(40)})
    settings = {"labels": ["on time", "late"], "narrator": narrate}
    found = record(lambda t: t["distance"] / 40, table, {"distance": 38}, **settings)
    assert (found["narrator"], found["text"] == TRUE) == (narrator, narrator == "function")


def test_a_narrator_function_that_raises_is_reported(numbers):
    with pytest.warns(UserWarning, match="ZeroDivisionError"):
        found = record(lambda t: t["speed"], numbers, numbers[:1], narrator=lambda _: 1 / 0)
    assert found["narrator"] == "grammar"


WORDS = {
    "subject": "customer",
    "outcomes": {"Yes": "leave", "No": "stay"},
    "features": {
        "tenure": {
            "label": "time with us",
            "unit": "months",
            "bands": [
                {"below": 12, "phrases": ["a short history", "being new"]},
                {"from": 48, "phrases": ["well above usual"]},
            ],
        },
        "MonthlyCharges": {"prefix": "$", "bands": [{"from": 90, "phrases": ["well above usual"]}]},
        "contract": {
            "change": "any",
            "values": {"Month-to-month": "a rolling deal", "One year": "a short deal"},
        },
        "region": {"values": {"North": "the hills", "South": "the coast", "West": "the plains"}},
    },
    "style": {"fixed": ["Please call us with any questions.", "Thank you for your letter."]},
}


def test_a_saved_file_checks_and_is_drawn_without_its_glossary(customers, churn_model, tmp_path):
    found = saywhy.Explainer(churn_model, customers, glossary=WORDS).explain(customers[:40])
    found.save(tmp_path / "reasons.jsonl")
    loaded = saywhy.load(tmp_path / "reasons.jsonl")
    for one in loaded:
        assert saywhy.check(one.text, one) == saywhy.check(one.text, one, WORDS)
        assert saywhy.check(one.text, one).status == "supported"
        assert len(re.findall("hills|coast|plains", json.dumps(one.to_dict()))) == 1
    live, saved = contents(found), contents(loaded)
    assert [case["text"] for case in saved["cases"]] == [case["text"] for case in live["cases"]]
    assert {"Leave", "Time with us", "the hills"} <= set(saved["shared"])


def test_a_record_holds_the_house_style_that_its_text_used(customers, churn_model):
    [plain] = saywhy.Explainer(churn_model, customers, glossary=WORDS).explain(customers[:1])
    text = f"{plain.text} {WORDS['style']['fixed'][0]}"
    explainer = saywhy.Explainer(churn_model, customers, glossary=WORDS, narrator=lambda _: text)
    record = explainer.explain(customers[:1])[0].to_dict()
    assert "style" not in plain.to_dict()["wording"]
    assert record["wording"]["style"] == {"fixed": WORDS["style"]["fixed"][:1]}
    assert saywhy.check(text, record).status == "supported"
    record["wording"]["style"]["fixed"] = ["Autopay raises the chance of leaving."]
    with pytest.raises(saywhy.SaywhyError, match="cannot be fixed"):
        saywhy.check(text, record)


def test_a_record_holds_nobody_elses_name_or_note(customers):
    def model(rows):
        return rows["tenure"] + rows["note"].str.len()

    table = customers[["tenure"]].assign(note=[f"secret {number // 2}" for number in range(600)])
    glossary = {
        "features": {"note": {"values": {"secret 0": "a secret", "secret 1": "also secret"}}}
    }
    explainer = saywhy.Explainer(model, table, glossary=glossary)
    rows = [{"tenure": 3, "note": "mine"}, {"tenure": 9, "note": "secret 1"}]
    assert "secret" not in json.dumps(explainer.explain(rows)[0].to_dict())


@pytest.mark.parametrize("number", [Decimal, Fraction, np.float32, np.longdouble, np.array])
def test_a_record_by_hand_may_hold_any_kind_of_number_or_list(number):
    fee = {"name": "fee", "value": number(12.5), "typical": number(5), "weight": "+0.2"}
    given = {"factors": {"fee": fee}.values(), "prediction": {"at": pd.Timestamp("2024-01-01")}}
    assert saywhy.check("A fee above the typical 5 raises it.", given).status == "supported"
    assert saywhy.check("A fee of 99 raises it.", given).status == "contradicted"
