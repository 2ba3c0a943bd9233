"""Explaining any sequence model that is given as a function."""

import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
from tickets import TICKET, explained, urgency

import saywhy
from saywhy.errors import SaywhyWarning


def told(record):
    return [factor["position"] for factor in record["factors"] if factor["told"]]


@pytest.mark.parametrize("method", ["occlusion", "ablation"])
def test_the_record_holds_the_segments_and_what_was_verified(method):
    record = explained(TICKET, method=method)
    assert (record["kind"], record["method"], record["scale"]) == ("sequence", method, "log-odds")
    weights = {factor["position"]: factor["weight"] for factor in record["factors"]}
    assert list(weights) == [1, 3, 2, 0] and list(weights.values()) == pytest.approx(
        [2.5, 2, -1, 0], abs=1e-4
    )
    assert record["factors"][0] | {"weight": 0} == {
        "name": "sentence 2",
        "value": "It arrived broken.",
        "position": 1,
        "weight": 0,
        "told": True,
        "model_check": "agrees",
    }
    for trial, kept in {"alone": [1, 3], "removed": [0, 2]}.items():
        [scores] = urgency([{"segments": [TICKET[position] for position in kept]}])
        assert record["sequence"][trial]["scores"] == scores


@pytest.mark.parametrize("narrator", ["grammar", "transformer"])
def test_the_text_quotes_the_segments_and_says_what_was_verified(narrator):
    record = explained(TICKET, narrator=narrator)
    text = record["text"]
    assert record["narrator"] == narrator
    assert 'sentence 2 ("It arrived broken.") and sentence 4 ("I want a refund.")' in text
    assert "Given only these two, the prediction is the same." in text
    assert 'Without them, the prediction changes to "routine".' in text
    assert 'entence 3 ("Thanks for the quick delivery.") counts against' in text
    assert "kettle" not in text


def test_weights_favour_the_positive_class_whichever_is_predicted():
    record = explained(["Thanks.", "The lid failed."])
    assert (record["prediction"]["label"], record["toward"]) == ("routine", "urgent")
    assert {f["position"]: np.sign(f["weight"]) for f in record["factors"]} == {0: -1, 1: 1}


@pytest.mark.parametrize("narrator", ["grammar", "transformer"])
def test_repeats_of_an_event_are_told_and_removed_together(narrator):
    record = explained(["login", "fail", "login", "fail", "fail", "exit"], narrator=narrator)
    assert 'the event "fail" (3 times)' in record["text"] and record["narrator"] == narrator
    assert told(record) == [1, 3, 4] and record["sequence"]["removed"]["label"] == "routine"


def test_segments_that_stand_in_for_each_other_are_weighed_alone():
    def either(rows):
        return [float(bool({"smoke", "fire"} & set(row["segments"]))) for row in rows]

    record = explained(["smoke", "rain", "fire"], either)
    assert (record["method"], told(record)) == ("isolation", [0, 2])


@pytest.mark.parametrize("narrator", ["grammar", "transformer"])
@pytest.mark.parametrize("length", ["brief", "standard", "full"])
def test_an_answer_that_does_not_depend_on_the_sequence_gets_no_reason(narrator, length):
    events = ["smoke", "rain", "fire"]
    record = explained(
        events,
        lambda rows: [0.8 for row in rows if row["segments"] is not None],
        narrator=narrator,
        length=length,
    )
    assert "does not depend on any event" in record["text"] and record["narrator"] == narrator
    assert not told(record) and not any(event in record["text"] for event in events)


def test_a_slight_segment_does_not_hide_those_that_stand_in_for_each_other():
    def either(rows):
        seen = [set(row["segments"]) for row in rows]
        return [
            0.05 + 0.9 * bool(one & {"smoke", "fire"}) + 0.005 * ("rain" in one) for one in seen
        ]

    assert told(explained(["smoke", "rain", "fire"], either)) == [0, 2]


def test_a_default_answer_that_segments_can_overturn_is_not_called_independent():
    def wary(rows):
        return [0.1 if set(row["segments"]) == {"rain"} else 0.9 for row in rows]

    assert "does not depend" not in explained(["smoke", "rain", "fire"], wary)["text"]


def test_the_strongest_segment_is_told_though_it_counts_against():
    record = explained(
        ["A refund.", *["Thanks."] * 3, "It is broken.", "It failed."],
        reasons=1,
    )
    assert sorted(told(record)) == [1, 2, 3, 4] and "(3 times) counts against" in record["text"]


def test_a_prediction_that_holds_but_weakens_is_told_so():
    text = explained(["It is broken.", "A refund."], reasons=1)["text"]
    assert "without that sentence, the prediction is the same, though less certain" in text


def test_a_long_quote_keeps_both_ends_and_large_labels_keep_their_digits():
    text = explained(["Hi.", f"Start {'and so on ' * 40}it is broken."], labels=[1000001, 1000002])[
        "text"
    ]
    assert '("Start and so on' in text and 'on it is broken.")' in text and "class 1000002" in text


def test_a_segment_that_barely_matters_is_not_called_relied_on():
    def by_length(rows):
        return [0.52 + 0.02 * len(row["segments"]) for row in rows]

    text = explained([f"Note {letter}." for letter in "abcdefghij"], by_length)["text"]
    assert "did not confirm" in text and "relied" not in text and "rests" not in text


def test_an_empty_sequence_and_a_single_segment():
    assert explained([])["text"].endswith("The model had no sentence to go on.")
    assert explained({"text": " "})["factors"] == []
    single = explained(["It is broken."])
    assert told(single) == [0] and "only" not in single["text"] and "most" not in single["text"]
    assert single["sequence"]["removed"] == single["sequence"]["empty"]


def test_a_function_that_fails_on_no_segments_is_still_explained_with_a_warning():
    def strict(rows):
        return [max(urgency([{"segments": [s]}])[0][1] for s in row["segments"]) for row in rows]

    with pytest.warns(SaywhyWarning, match="fails on a sequence with no segments"):
        record, single = (
            explained(["open", "broken", "fail"], strict),
            explained(["broken"], strict),
        )
    assert record["sequence"]["empty"] is None and told(record)[0] == 1 and told(single) == [0]


def test_a_query_and_choices_reach_the_function_and_the_text():
    def by_overlap(rows):
        assert all(row["query"] == "What next?" for row in rows)
        words = [set(" ".join(row["segments"]).split()) for row in rows]
        odds = [
            [0.5 + 9 * len(own & set(c.split())) for c in row["choices"]]
            for own, row in zip(words, rows, strict=True)
        ]
        return [np.array(one) / sum(one) for one in odds]

    row = {"text": "We woke up. It rained hard.", "query": "What next?"}
    record = explained(
        row | {"choices": ["Sunburn.", "Yet it rained on."]}, by_overlap, labels=None
    )
    assert '"What next?", the model chooses "Yet it rained on." (95%)' in record["text"]
    assert told(record) == [1] and record["labels"] == record["sequence"]["choices"]
    twins = [f"{'x ' * 80}{word}{' x' * 80}" for word in ("dry", "rained")]
    assert (
        "chooses option 2" in explained(row | {"choices": twins}, by_overlap, labels=None)["text"]
    )


def test_the_function_is_called_in_batches():
    sizes = []

    def counting(rows):
        sizes.append(len(rows))
        return urgency(rows)

    rows = [[f"Line {line} of {row}." for line in range(30)] + TICKET for row in range(10)]
    saywhy.SequenceExplainer(counting, narrator="grammar").explain(rows)
    assert max(sizes) == 64 and len(sizes) < 15


def test_a_threshold_decides_and_is_told():
    record = explained(["The lid failed."], threshold=0.3)
    assert record["prediction"]["label"] == "urgent" and "30%" in record["text"]
    assert explained(["The lid failed."], positive="routine", threshold=0.6)["toward"] == "routine"


def test_a_glossary_names_the_subject_the_outcomes_the_unit_and_the_events():
    glossary = {
        "subject": "ticket",
        "outcomes": {"routine": "wait", "urgent": "be escalated"},
        "features": {"event": {"label": "step", "values": {"fail": "payment declined"}}},
    }
    text = explained(["open", "fail", "fail"], glossary=glossary)["text"]
    assert "this ticket" in text and "be escalated" in text
    assert 'the step "payment declined" (twice)' in text


def test_rows_come_in_many_forms_and_give_the_same_texts():
    explainer = saywhy.SequenceExplainer(urgency)
    rows = [{"segments": TICKET}, {"segments": TICKET[:2]}]
    texts = [" ".join(row["segments"]) for row in rows]
    expected = explainer.explain(rows)
    frames = pd.DataFrame(rows), pl.DataFrame(rows), pd.DataFrame({"Text": texts}), pd.Series(texts)
    for form in (texts, [TICKET, TICKET[:2]], iter(rows), *frames):
        assert explainer.explain(form) == expected
    for form in (texts[1], rows[1], pd.DataFrame(rows).iloc[1]):
        assert explainer.explain(form)[0].text == expected[1].text


def test_a_text_is_split_into_sentences_and_nothing_is_lost():
    sentences = ["Dr. Ito paid $3.50 on Jan. 5.", "It was broken!", "壊れた。", "why"]
    factors = explained({"text": "{} {}\n\n{} {}".format(*sentences)})["factors"]
    assert [f["value"] for f in sorted(factors, key=lambda f: f["position"])] == sentences


def test_lines_are_segments_unless_they_were_only_wrapped():
    long = "The kettle that I ordered from you on the first of May"
    factors = explained({"text": f"Agent: Hi\r\nuser: hello\n{long}\nhas arrived."})["factors"]
    assert {f["value"] for f in factors} == {"Agent: Hi", "user: hello", f"{long} has arrived."}


@pytest.mark.parametrize(
    "times",
    [
        ["2025-03-01 10:00:00,123", "2025-03-01 10:00:00,023"],
        ["2025-03-01 10:00 UTC", "2025-03-01 09:00 UTC"],
        ["10:00", "9:05:30"],
        ["10", 2],
        pd.to_timedelta([10, 2], unit="s"),
    ],
)
def test_times_as_logs_write_them(times):
    log = pd.DataFrame({"case": "a", "event": ["fail", "start"], "at": times})
    explainer = saywhy.SequenceExplainer(urgency, case="case", event="event", time="at")
    assert explainer.explain(log)[0].to_dict()["factors"][0]["name"] == "event 2"


@pytest.mark.parametrize(("odd", "said"), [(None, "no 'at'"), ("soon", "'soon' for 'at'")])
@pytest.mark.parametrize("time", ["{}", "{}:00", "{}:00 PM", "2025-03-0{}"])
def test_a_time_that_cannot_be_read_fails_its_own_case(time, odd, said):
    times = [time.format(2), time.format(1), time.format(3), odd]
    log = pd.DataFrame({"case": list("aabb"), "event": ["fail", "start"] * 2, "at": times})
    explainer = saywhy.SequenceExplainer(urgency, case="case", event="event", time="at")
    first, second = explainer.explain(log, on_error="record")
    assert first.to_dict()["factors"][0]["name"] == "event 2"
    assert f"its event 'start' has {said}" in second.error


def test_an_event_log_is_gathered_by_case_and_ordered_by_time():
    log = pd.DataFrame(
        {
            "case": [7, 8, 7, 7],
            "what": ["The disk failed.", "start", "start", "stop"],
            "when": [
                "2025-03-01T10:00+02:00",
                "2025-03-01",
                "2025-03-01T07:00Z",
                "2025-03-01 08:00",
            ],
        }
    )
    found = saywhy.SequenceExplainer(urgency, case="case", event="what", time="when").explain(log)
    assert [one.id for one in found] == ["7", "8"]
    names = {factor["name"]: factor["value"] for factor in found[0].to_dict()["factors"]}
    assert names == {"event 1": "start", "event 2": "The disk failed.", "event 3": "stop"}


def test_saved_records_load_whole_and_a_failed_row_keeps_its_place(tmp_path):
    rows = [{"id": "a", "segments": TICKET}, {"id": "b", "segments": "oops"}, {"text": "Hello."}]
    found = saywhy.SequenceExplainer(urgency).explain(rows, on_error="record")
    assert [(one.id, bool(one.error)) for one in found] == [("a", False), ("b", True), ("2", False)]
    assert found[1].to_dict()["kind"] == "sequence" and found[0].trace is None
    found.save(tmp_path / "out.jsonl")
    assert saywhy.load(tmp_path / "out.jsonl") == found
    assert found.to_frame().loc[0, ["for", "against"]].tolist() == [
        "sentence 2; sentence 4",
        "sentence 3",
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"body": "Hello."}, "neither 'segments' nor 'text', among the keys 'body'"),
        ({"text": "a", "segments": ["a"]}, "both 'segments' and 'text'"),
        ({"text": math.nan}, "its 'text' is missing"),
        ({"segments": "a b"}, "Give a list of strings"),
        ({"segments": ["a", None]}, "holds None, which is not text"),
        ({"segments": ["a"] * 2001}, "2,001 segments, and the limit is 2,000"),
        ({"text": "Go on. " * 2001}, "2,001 sentences, and the limit is 2,000"),
        ({"text": "a" * 500_001}, "500,001 characters, and the limit is 500,000"),
        ({"text": "a", "choices": ["b", "b"]}, "all different"),
        ({"text": "a", "choices": ["b", "c", "d"]}, "the model gives 2 scores"),
        ([], "There are no sequences"),
        (7, "cannot be read as sequences"),
    ],
)
def test_a_wrong_row(row, message):
    with pytest.raises(saywhy.SaywhyError, match=message):
        saywhy.SequenceExplainer(urgency, narrator="grammar").explain(row)


@pytest.mark.parametrize(
    ("model", "settings", "message"),
    [
        (object(), {}, "is not a sequence model"),
        ("no/such/folder", {}, "A memory network's folder holds memory.json"),
        (lambda rows: 1 / 0, {}, "The model failed on strings .ZeroDivisionError"),
        (lambda rows: ["urgent"] * len(rows), {}, "one list of class probabilities"),
        (lambda rows: [[2.0, -1.0]] * len(rows), {}, "apply a softmax"),
        (lambda rows: [[math.nan, 1.0]] * len(rows), {}, "not probabilities"),
        (lambda rows: [0.3] * len(rows), {}, "give two labels"),
        (lambda rows: [[0.5, 0.5]], {}, "returned 1 results for 4"),
        (urgency, {"method": "reads"}, "needs a memory network"),
        (urgency, {"labels": ["a", "b", "c"]}, "the model gives 2 scores"),
        (urgency, {"labels": ["a", "a"]}, "a distinct name for each class"),
        (urgency, {"positive": "x"}, "has no class 'x'"),
        (urgency, {"threshold": 30}, "between 0 and 1"),
        (urgency, {"top": 5}, "'top' is for the method 'counts'"),
        (urgency, {"id": "key"}, "No row has the id 'key'"),
        (urgency, {"case": "key"}, "needs both 'case'"),
        (urgency, {"glossary": {"features": {"age": {}}}}, r"\[features.event\]"),
        (urgency, {"glossary": {"outcomes": {"Yes": "leave"}}}, "not among the model's classes"),
    ],
)
def test_a_wrong_model_or_setting(model, settings, message):
    with pytest.raises(saywhy.SaywhyError, match=message):
        saywhy.SequenceExplainer(model, narrator="grammar", **settings).explain([TICKET])


def test_another_unicode_form_or_space_gives_the_same_wording():
    forms = ["Caf\u00e9 one.", "Cafe\u0301 one.", "Caf\u00e9\u00a0one."]
    assert len({explained([*TICKET, form], length="full")["text"] for form in forms}) == 1
