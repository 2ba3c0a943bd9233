"""The record, saving and loading, and narrators given as functions."""

import csv
import json
from pathlib import Path

import pandas as pd
import pytest
from pipelines import record

import saywhy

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
    with (tmp_path / "r.csv").open() as file:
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
