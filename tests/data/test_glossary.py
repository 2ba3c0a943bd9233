import tomllib

import pandas as pd
import pytest
from pipelines import factor, record, records

import saywhy
from saywhy.tables.background.drafts import of_table

TEXT = """
format = 1
subject = "customer"
outcomes = { Yes = "leave", No = "stay" }

[what_if]
toward = "No"
linked = [["contract", "autopay"]]

[features.tenure]
label = "time as a customer"
unit = "months"
bands = [{ below = 6, phrases = ["a very short time as a customer", "being new"] }]

[features.MonthlyCharges]
label = "monthly charge"
prefix = "$"

[features.contract]
values = { "Month-to-month" = "the month-to-month contract", "One year" = "a one-year contract" }
change = "any"

[features.autopay]
values = { true = "paying automatically", false = "paying by hand" }
"""


def test_a_path_a_dict_and_a_glossary_are_the_same(tmp_path, customers, churn_model):
    path, keys = tmp_path / "words.toml", tomllib.loads(TEXT)
    path.write_text(TEXT, encoding="utf-16")
    sources = (path, str(path), keys, saywhy.Glossary(**keys))
    found = [records(churn_model, customers, customers.head(3), glossary=one) for one in sources]
    assert all(one == found[0] for one in found)


def test_its_words_are_used_and_pass_the_check(customers, churn_model):
    glossary = tomllib.loads(TEXT)
    found = records(churn_model, customers, customers.head(200), glossary=glossary)
    texts = " ".join(one["text"] for one in found).lower()
    for words in (
        *("expects this customer to leave", "chance of leaving", "a high monthly charge ($"),
        *("the month-to-month contract", "being new (", "a very short time as a customer ("),
        *(" months", "paying by hand"),
    ):
        assert words in texts
    assert {saywhy.check(one["text"], one, glossary).status for one in found} == {"supported"}


def test_keys_are_read_as_the_columns_type():
    table = pd.DataFrame({"deck": [1.0, 2.0, 3.0] * 10})
    glossary = {
        "outcomes": {"1": "survive", "0": "not survive"},
        "features": {"deck": {"values": {"1": "a berth on the top deck"}}},
    }
    found = record(lambda t: 1 / t["deck"], table, {"deck": 1}, labels=[0, 1], glossary=glossary)
    assert "survive" in found["text"] and "berth on the top deck" in found["text"]


def test_a_value_that_stands_for_a_gap_is_told_and_counted_as_one():
    table = pd.DataFrame({"Insulin": [0] * 30 + list(range(100, 121))})
    glossary = {"features": {"Insulin": {"missing": [0]}}}
    found = record(lambda t: t["Insulin"], table, {"Insulin": 0}, glossary=glossary)
    assert "insulin was not recorded" in found["text"]
    assert (factor(found, "Insulin")["value"], factor(found, "Insulin")["typical"]) == (None, 110)


def test_a_regressions_target_has_a_label_and_a_prefix(numbers):
    glossary = {"target": {"label": "house price", "prefix": "$"}}
    row = {"speed": 1.5123, "load": 0, "heat": 0, "noise": 0}
    text = record(lambda t: 2e5 + 1e5 * t["speed"], numbers, row, glossary=glossary)["text"]
    assert "house price" in text and "$351,000" in text


@pytest.mark.parametrize(
    ("outcome", "expected"),
    [
        ("approved", "be approved"),
        ("a good risk", "be a good risk"),
        ("to repay", "applicant to repay"),
        ("fraudulent", "be fraudulent"),
    ],
)
def test_an_outcome_that_is_not_a_bare_verb_still_reads(outcome, expected):
    table = pd.DataFrame({"income": range(40)})
    glossary = {"subject": "applicant", "outcomes": {"1": outcome, "0": "be refused"}}
    found = records(lambda t: t["income"] / 39, table, table[30:], labels=[0, 1], glossary=glossary)
    assert any(expected in one["text"] for one in found)


def test_a_phrase_that_only_renames_a_value_keeps_the_features_name():
    table = pd.DataFrame({"port": ["S", "C"] * 10})
    glossary = {"features": {"port": {"values": {"S": "Southampton"}}}}
    found = record(lambda t: t["port"] == "S", table, {"port": "S"}, glossary=glossary)
    assert 'The port ("Southampton")' in found["text"]


def test_a_phrase_that_starts_with_a_verb_becomes_a_noun():
    table = pd.DataFrame({"remote": [True, False] * 10})
    glossary = {"features": {"remote": {"values": {True: "works from home"}}}}
    home, office = records(lambda t: t["remote"], table, table[:2], glossary=glossary)
    assert "Working from home" in home["text"]
    denial = "Not working from home lowers the estimate."
    assert saywhy.check(denial, office, glossary).status == "supported"
    assert saywhy.check(denial, home, glossary).status == "contradicted"


def test_a_phrase_of_the_phrasebooks_own_words_may_stand_alone():
    table = pd.DataFrame({"marital": ["S", "M"] * 10})
    glossary = {"features": {"marital": {"values": {"S": "being single"}}}}
    found = record(lambda t: t["marital"] == "S", table, table[:1], glossary=glossary)
    assert ". Being single raises" in found["text"]


def test_a_feature_named_like_an_outcome_is_kept_apart_from_it():
    table = pd.DataFrame({"smoking": range(40)})
    glossary = {"outcomes": {"1": "smoke", "0": "quit"}}
    settings = {"labels": [0, 1], "glossary": glossary, "length": "full", "threshold": 0.9}
    found = records(lambda t: t["smoking"] / 39, table, table[:31], **settings)
    assert '"smoking" value (30;' in found[-1]["text"] and "chance of smoking" in found[-1]["text"]


def band(**limits):
    return limits | {"phrases": ["a phrase"]}


@pytest.mark.parametrize(
    ("glossary", "message"),
    [
        ({"features": {"tenur": {}}}, "Did you mean 'tenure'"),
        ({"features": {"contract": {"values": {"One yaer": "x y"}}}}, "Did you mean 'One year'"),
        ({"features": {"tenure": {"lable": "time"}}}, "features.tenure.* Did you mean 'label'"),
        ({"features": {"tenure": {"label": " "}}}, "features.tenure.label"),
        ({"features": {"tenure": {"bands": [band(below=9), band(below=20)]}}}, "overlap"),
        ({"features": {"tenure": {"bands": [band(below=3, **{"from": 5})]}}}, "less than"),
        ({"features": {"tenure": {"bands": [{"below": 3, "phrases": "new"}]}}}, "square brackets"),
        ({"features": {"contract": {"bands": [band(below=3)]}}}, "does not hold numbers"),
        ({"features": {"contract": {"change": "sideways"}}}, "'up', 'down' or 'any'"),
        ({"outcomes": {"yes": "leave", "No": "stay"}}, "Did you mean 'Yes'"),
        ({"outcomes": {"Yes": "leave"}}, "each of 'No', 'Yes'"),
        ({"what_if": {"linked": [["contract", "regoin"]]}}, "Did you mean 'region'"),
        ({"subjects": "customer"}, "Did you mean 'subject'"),
        ({"format": 2}, "Upgrade saywhy"),
        ({"format": "2"}, "has format '2'"),
        ("absent.toml", "absent.toml cannot be read"),
        (7, "not a glossary"),
    ],
)
def test_a_wrong_glossary(customers, churn_model, glossary, message):
    with pytest.raises(saywhy.SaywhyError, match=message):
        saywhy.Explainer(churn_model, customers, glossary=glossary)


def test_broken_toml_names_the_file_and_the_line(tmp_path, customers, churn_model):
    (tmp_path / "words.toml").write_text("format = 1\nsubject = customer\n")
    with pytest.raises(saywhy.SaywhyError, match=r"words\.toml is not valid TOML.*line 2"):
        saywhy.Explainer(churn_model, customers, glossary=tmp_path / "words.toml")


def test_an_unedited_draft_changes_no_text(customers, churn_model):
    glossary = tomllib.loads(of_table(customers, saywhy.Glossary(), "churn", None))
    assert set(glossary["features"]) == set(customers) - {"customer", "churn"}
    plain, drafted = (
        [one["text"] for one in records(churn_model, customers, customers[:30], glossary=words)]
        for words in (None, glossary)
    )
    assert plain == drafted


def test_a_draft_with_odd_names_is_valid_toml_even_uncommented():
    table = pd.DataFrame({'say "hi"\n[x]': ["a.b", 'c"\x7f'] * 20, "größe.cm": range(100, 180, 2)})
    text = of_table(table, saywhy.Glossary(), None, None).replace("\n# values.", "\nvalues.")
    features = tomllib.loads(text)["features"]
    assert list(features) == list(table)
    assert set(features['say "hi"\n[x]']["values"]) == {"a.b", 'c"\x7f'}
