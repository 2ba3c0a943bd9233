"""From a table and its dictionary to texts, drafts and advice."""

import json
import re
import tomllib
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pyreadstat
import pytest
from sklearn.tree import DecisionTreeClassifier

import saywhy
from saywhy.errors import GlossaryError
from saywhy.tables.background.drafts import gap_codes

EXAMPLE = Path(__file__).parents[2] / "examples" / "dictionary"
WORDS = pd.DataFrame(
    [
        ("ROOF", "Type of roof", "1 = old tiles; 2 = flat felt; 3 = yes; 4 = thatch"),
        ("Wait Time", "Wait in days", "-1 = not recorded"),
        ("leak", "Damage", "0 = slight, 1 = severe"),
        ("chimney", "Chimney", ""),
    ],
    columns=["name", "description", "values"],
)


@pytest.fixture(scope="module")
def houses():
    table = pd.DataFrame({"roof": [1, 2, 3] * 20, "wait_time": [-1] * 12 + list(range(40, 88))})
    table = table.assign(V9=0, leak=((table["roof"] == 1) | (table["wait_time"] < 0)).astype(int))
    inputs = table.drop(columns="leak")
    return DecisionTreeClassifier(random_state=0).fit(inputs, table["leak"]), table


@pytest.fixture
def files(run, houses):
    joblib.dump(houses[0], "tree.joblib")
    houses[1].to_csv("houses.csv", index=False)
    WORDS.to_csv("words.csv", index=False)
    return run


def test_its_words_are_told_and_check_with_it_or_without(houses):
    model, table = houses
    found = saywhy.Explainer(model, table, glossary=WORDS, target="leak").explain(table[9:15])
    texts = " ".join(one.text for one in found).lower()
    for words in "roof (old tiles)", "roof (yes)", "wait was not recorded", 'damage is "severe"':
        assert words in texts
    for glossary in None, WORDS:
        assert {saywhy.check(one.text, one, glossary).status for one in found} == {"supported"}
    record = found[3].to_dict() | {"wording": None}
    for meaning, status in ("old tiles", "supported"), ("flat felt", "contradicted"):
        text = f'The type of roof is {meaning}. The type of roof ({meaning}) favours "severe".'
        assert saywhy.check(text, record, WORDS).status == status


def test_a_meaning_is_not_taken_for_a_value_or_for_another_columns():
    table = pd.DataFrame({"kids": [1, 3] * 5, "pets": ["K", "L"] * 5, "car": ["yes", "no"] * 5})
    words = pd.DataFrame({"name": ["kids", "pets"], "values": ["1 = 0; 3 = 2", "K = yes; L = no"]})
    weights = pd.DataFrame(-1.0, table.index, table.columns)
    text = saywhy.narrate(weights, table, scale="value", glossary=words)[0].text
    assert all(said in text for said in ("kids (0)", "pets (yes)", 'car ("yes")'))


def test_narrate_takes_the_same_words():
    rows = pd.DataFrame({"roof": [1, 2]})
    found = saywhy.narrate(rows * -0.5, rows, scale="value", glossary=WORDS)
    assert "type of roof (flat felt)" in found[1].text


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("colour", "gren = go; red = stop", "code 'gren'.* Did you mean 'green'"),
        ("coluor", "", "'coluor', which is not a column. Did you mean 'colour'"),
        ("shade", "", "has none of them"),
    ],
)
def test_what_looks_like_a_slip_is_refused(name, values, message):
    table = pd.DataFrame({"colour": ["green", "red"] * 5})
    with pytest.raises(GlossaryError, match=message):
        words = pd.DataFrame({"name": [name], "values": [values]})
        saywhy.Explainer(lambda t: t["colour"] == "red", table, glossary=words)


def test_a_sibling_of_a_column_or_code_is_no_slip():
    table = pd.DataFrame({"grade": ["plan A", "level1"] * 5, "bill_1": 0})
    words = pd.DataFrame({"name": ["grade", "bill_2"], "values": ["plan B = x; level2 = y", ""]})
    explainer = saywhy.Explainer(lambda t: t["grade"] == "plan A", table, glossary=words)
    assert "grade (plan A)" in explainer.explain(table[:1])[0].text


def test_the_labels_of_an_spss_file_lie_under_any_glossary(files, houses):
    labels = {"roof": {1: "old tiles", 2: "flat felt", 3: "slate"}}
    pyreadstat.write_sav(
        houses[1], "h.sav", column_labels={"roof": "Roof covering"}, variable_value_labels=labels
    )
    Path("own.toml").write_text('features.roof.values.1 = "having an old roof"')
    code, out, _ = files("explain tree.joblib h.sav --trust --glossary own.toml")
    assert code == 0 and "aving an old roof" in out and "oof covering (slate)" in out


def test_a_run_in_parts_says_which_entries_would_mend_the_most(files):
    said = files("explain tree.joblib houses.csv --trust --out all.jsonl")[2]
    texts = [json.loads(line)["text"] for line in Path("all.jsonl").read_text().splitlines()]
    raw = sum(bool(re.search(r"oof \(\d\)", text)) for text in texts)
    assert f"{raw} of 60 texts show a raw name or code" in said and f"roof.values ({raw})" in said
    assert "mend" not in files("explain tree.joblib houses.csv --trust --glossary words.csv")[2]


def test_a_draft_has_what_the_texts_use_and_tells_as_its_dictionary_does(files):
    draft = "glossary houses.csv --target leak --model tree.joblib --trust"
    assert "# missing = [-1]" in files(draft)[1]
    assert files(f"{draft} --from words.csv --out words.toml")[0] == 0
    text = Path("words.toml").read_text()
    assert set(tomllib.loads(text)["features"]) == {"roof", "wait_time"}
    shares = [int(share) for share in re.findall(r"in (\d+)% of the texts", text)]
    assert shares[0] > shares[1]
    explain = "explain tree.joblib houses.csv --trust --target leak --glossary"
    assert files(f"{explain} words.toml")[1] == files(f"{explain} words.csv")[1]


def test_a_draft_keeps_what_its_dictionary_says_is_protected(files):
    WORDS.assign(protected=["yes", "no", "", ""]).to_csv("words.csv", index=False)
    features = tomllib.loads(files("glossary houses.csv --from words.csv")[1])["features"]
    assert [features[name].get("protected") for name in ("roof", "wait_time", "V9")] == [
        True,
        False,
        None,
    ]


@pytest.mark.parametrize(
    ("spike", "others", "codes"),
    [
        ([0] * 9, range(40, 90), [0]),
        ([-1] * 9, range(50), [-1]),
        ([98, 99] * 4, range(30), [98, 99]),
        ([0] * 30, range(1, 50), []),
        ([-1] * 9, range(-20, 50), []),
        ([500] * 9, range(50), []),
    ],
)
def test_only_a_spike_apart_from_the_other_values_is_taken_for_a_gap(spike, others, codes):
    assert sorted(gap_codes(np.array([*spike, *others], float))) == codes


def test_the_readmes_way_in(run):
    readme = (EXAMPLE.parents[1] / "README.md").read_text()
    command, sample = re.search(
        r"(?s)saywhy (demo examples.*?)\n```.*?```text\n(.*?)```", readme
    ).groups()
    code, out, said = run(command.replace("\\\n", "").replace("examples/dictionary", str(EXAMPLE)))
    assert code == 0 and " ".join(sample.split()) in out and "mend" not in said
