import json
from pathlib import Path

import pandas as pd
import pytest

import saywhy

FLAGS = "model.joblib customers.csv --trust --id customer --target churn"
PERMITTED = '[features.age]\nprotected = "permitted"\n'


@pytest.fixture(scope="module")
def explainer(customers, churn_model):
    return saywhy.Explainer(churn_model, customers, id="customer", target="churn")


def test_each_question_gets_the_librarys_answer(run, explainer, customers):
    row, changes = customers[3:4], {"contract": "Two year", "tenure": 5, "age": None}
    answers = {
        "--what-if 'contract=Two year' --what-if 'tenure = 5' --what-if age=": explainer.what_if(
            row, changes
        ),
        "--why-not Yes": explainer.why_not(row, "Yes"),
        "--compare C0008": explainer.compare(row, customers[8:9]),
    }
    for question, [answer] in answers.items():
        assert run(f"ask {FLAGS} --case C0003 {question}")[:2] == (0, f"C0003\n{answer.text}\n\n")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("ask {} --case C0003", "Ask one question"),
        ("ask {} --case C0003 --why-not No --compare C0001", "Ask one question"),
        ("ask {} --case c0003 --why-not No", "No row has the id 'c0003'. Did you mean 'C0003'?"),
        ("ask {} --case C0003 --what-if tenure", "--what-if cannot be 'tenure'"),
        ("notices {} --adverse Yes --out n.csv", "uses what is protected: 'age' (age)"),
        ("notices {} --adverse Yes --out n.csv --template five.csv", "--template is for letters"),
        ("notices {} --adverse Yes --summary customers.csv", "would be lost"),
        ("describe {} --out customers.csv", "would be lost"),
    ],
)
def test_a_mistake_gets_its_remedy_and_nothing_is_written(run, command, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    code, out, said = run(command.format(FLAGS))
    assert (code, out) == (2, "") and message in said
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_notices_go_to_the_declined_with_a_count_of_their_reasons(run, customers, churn_model):
    Path("glossary.toml").write_text(PERMITTED)
    customers[:40].to_csv("new.csv", index=False)
    flags = FLAGS.replace("customers.csv", "new.csv --background customers.csv")
    command = f"notices {flags} --glossary glossary.toml --adverse Yes --summary counts.csv"
    code, _, said = run(f"{command} --out notices.csv")
    declined = customers["customer"][:40][churn_model.predict(customers[:40]) == "Yes"]
    assert code == 0 and list(pd.read_csv("notices.csv")["id"]) == list(declined)
    assert f"{len(declined)} of 40 applications get a notice." in said
    assert pd.read_csv("counts.csv")["first"].sum() == len(declined)


def test_a_story_is_saved_and_checks(run):
    assert run(f"describe {FLAGS} --out story.jsonl")[0] == 0
    assert json.loads(Path("story.jsonl").read_text())["kind"] == "model"
    assert run("check story.jsonl --strict")[0] == 0
