"""The commands, run as a user runs them."""

import json
import pickle
import sys
import tomllib
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
import skops.io
from lightgbm import LGBMClassifier
from pipelines import records
from sklearn import ensemble
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC
from xgboost import XGBClassifier

import saywhy

pytestmark = pytest.mark.slow

EXPLAIN = "explain model.joblib five.csv --trust --background customers.csv"


def saved(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"method": "lime", "length": "brief", "reasons": 2, "seed": 3},
        {"method": "shapley", "id": "customer", "target": "churn", "narrator": "grammar"},
        {"positive": "No", "threshold": 0.8, "length": "full"},
    ],
)
def test_the_command_gives_the_librarys_texts(run, tmp_path, customers, churn_model, settings):
    flags = " ".join(f"--{name} {value}" for name, value in settings.items())
    code, out, _ = run(f"{EXPLAIN} --out reasons.jsonl {flags}")
    expected = records(churn_model, customers, customers.head(5), **settings)
    assert (code, out) == (0, "")
    found = saved(tmp_path / "reasons.jsonl")
    assert [(one["id"], one["text"]) for one in found] == [(e["id"], e["text"]) for e in expected]


def test_texts_go_to_standard_output_and_notes_to_standard_error(run):
    code, out, err = run(
        "explain model.joblib customers.csv --trust --id customer --labels stay,go"
    )
    assert (code, out.count("The model")) == (0, 600)
    assert out.startswith("C0000\nThe model") and '"stay"' in out
    assert "No --background" in err


def test_control_characters_do_not_reach_the_terminal(run, customers):
    customers.head(1).assign(customer="\x1b[2Jx", contract="\x07").to_csv("five.csv", index=False)
    code, out, _ = run(f"{EXPLAIN} --id customer")
    assert code == 0 and out.replace("\n", "").isprintable()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "estimator",
    [
        ensemble.RandomForestClassifier(5),
        ensemble.GradientBoostingClassifier(n_estimators=5),
        ensemble.HistGradientBoostingClassifier(max_iter=5),
        CalibratedClassifierCV(SVC(), ensemble=False),
        GridSearchCV(LogisticRegression(), {"C": [1]}, scoring="roc_auc"),
        KNeighborsClassifier(),
        MLPClassifier(max_iter=5),
        LGBMClassifier(n_estimators=5, verbose=-1),
        XGBClassifier(n_estimators=5),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_a_skops_file_of_stock_parts_needs_no_trust(run, customers, estimator):
    encoder = make_column_transformer(
        (OneHotEncoder(), ["contract"]),
        (SimpleImputer(), make_column_selector(dtype_include="number")),
    )
    model = make_pipeline(encoder, estimator).fit(customers, customers["churn"] == "Yes")
    skops.io.dump(model, "model.skops")
    code, out, err = run("explain model.skops five.csv --background customers.csv")
    assert (code, out.count("The model")) == (0, 5), err


@pytest.mark.parametrize("file", ["model.txt", "model.json", "model.ubj"])
def test_a_boosters_own_file(run, tmp_path, customers, file):
    table = customers[["tenure", "contract"]].astype({"contract": "category"})
    answers = (customers["churn"] == "Yes").astype(int)
    if file == "model.txt":
        model = LGBMClassifier(verbose=-1).fit(table, answers)
        model.booster_.save_model(file)
    else:
        model = XGBClassifier(enable_categorical=True).fit(table, answers)
        model.save_model(file)
    run(f"explain {file} five.csv --background customers.csv --out reasons.jsonl")
    found = saved(tmp_path / "reasons.jsonl")
    scores = [one["prediction"]["scores"][1] for one in found]
    assert scores == pytest.approx(model.predict_proba(table.head(5))[:, 1])
    assert found[0]["method"] == "exact"


def test_a_function_in_a_local_module_that_takes_dates_as_text(run, tmp_path):
    code = "def year(table):\n    return table['signup_date'].str[:4].astype(int)\n"
    (tmp_path / "local_scoring.py").write_text(code)
    code, out, _ = run("explain local_scoring:year five.csv --background customers.csv")
    assert code == 0 and "signup date" in out


def test_no_file_runs_code_without_trust(run, tmp_path, churn_model):
    class Marks:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    (tmp_path / "model.skops").write_bytes(pickle.dumps(Marks()))
    skops.io.dump(clone(churn_model), "own.skops")
    for file in ("model.skops", "own.skops", "model.joblib"):
        code, _, err = run(f"explain {file} customers.csv")
        assert code == 2 and "--trust" in err
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("explain model.joblib five.csv --trust", "five.csv has too few rows"),
        ("explain absent.skops five.csv", "absent.skops cannot be read"),
        ("explain five.csv model.joblib", "five.csv is not a model file"),
        ("explain absent:model five.csv", "cannot be imported"),
        ("explain model.joblib absent.csv --trust", "absent.csv cannot be read"),
        (EXPLAIN.replace("five", "short"), "short.csv: The table has no column 'tenure'"),
        (EXPLAIN.replace("customers", "short"), "short.csv: The background has no column 'tenure'"),
        (f"{EXPLAIN} --glossary wrong.toml", "wrong.toml: The glossary names 'tenur'"),
        (f"{EXPLAIN} --method shap", "Did you mean 'shapley'"),
        ("demo customers.csv", "--target"),
        ("demo customers.csv --target Chrun", "customers.csv: There is no column 'Chrun'"),
        ("demo five.csv --target churn", "needs 30 rows"),
    ],
)
def test_a_mistake_exits_2_with_one_message_and_no_file(run, tmp_path, customers, command, message):
    customers.drop(columns="tenure").to_csv("short.csv", index=False)
    (tmp_path / "wrong.toml").write_text("[features.tenur]")
    before = set(tmp_path.iterdir())
    code, out, err = run(f"{command} --out reasons.jsonl")
    assert (code, out, err.count("\n")) == (2, "", 1) and message in err
    assert set(tmp_path.iterdir()) == before


@pytest.mark.parametrize(
    ("out", "message"),
    [
        ("five.csv", "also an input"),
        ("r.docx", ".parquet, .xlsx or .html"),
        ("no/r.csv", "folder"),
    ],
)
def test_a_wrong_output_is_refused(run, out, message):
    code, _, err = run(f"{EXPLAIN} --out {out}")
    assert code == 2 and message in err


def test_failed_rows_exit_3_when_recorded(run, tmp_path, customers):
    customers.head(3).assign(tenure=["1", "two", "3"]).to_csv("five.csv", index=False)
    assert run(f"{EXPLAIN} --out reasons.csv")[0] == 2
    assert not (tmp_path / "reasons.csv").exists()
    assert run(f"{EXPLAIN} --out reasons.csv --on-error record")[0] == 3
    assert pd.read_csv("reasons.csv")["error"].notna().tolist() == [False, True, False]


@pytest.mark.parametrize("target", ["churn", "contract", "MonthlyCharges", "autopay", "age"])
def test_the_demo_on_a_users_table(run, customers, target):
    dates = customers["signup_date"].mask(customers.index % 9 == 0)
    customers.assign(signup_date=dates)[:100].to_csv("customers.csv", index=False)
    code, out, err = run(f"demo customers.csv --target {target}")
    assert (code, out.count("The model")) == (0, 5)
    assert "Left out, as ids, free text or empty: 'customer'" in err


def test_the_glossary_command_drafts_a_file_and_never_overwrites_one(run, tmp_path):
    code, out, _ = run("glossary customers.csv --target churn")
    assert tomllib.loads(out)["features"]["MonthlyCharges"] == {"label": "monthly charges"}
    assert run("glossary customers.csv --out words.toml")[0] == code == 0
    assert run(f"{EXPLAIN} --glossary words.toml")[0] == 0
    assert run("glossary customers.csv --out words.toml")[0] == 2


def test_a_long_run_shows_progress_on_a_terminal(run, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr("saywhy.execution.batches.DELAY", 0)
    assert "/5 " in run(EXPLAIN)[2]


@pytest.mark.parametrize(
    ("file", "fee", "estimate"),
    [
        ("plans.csv", '5.0 * (rows["plan"] == "None")', 5),
        ("plans.csv", '7.0 * rows["plan"].isna()', 7),
        ("plans.sav", '5.0 * (rows["plan"] == "None")', 5),
        ("plans.sav", '3.0 * (rows["plan"] == 1)', 3),
    ],
)
def test_a_function_gets_a_category_as_it_knows_it(run, file, fee, estimate):
    module = f"fees_{file[-3:]}_{estimate}"
    Path(f"{module}.py").write_text(f"def fee(rows):\n    return {fee}")
    plans, names = pd.DataFrame({"plan": [1, 2] * 20}), {1: "None", 2: "Pro"}
    plans.replace(names).to_csv("plans.csv", index=False)
    pyreadstat.write_sav(plans, "plans.sav", variable_value_labels={"plan": names})
    assert run(f"explain {module}:fee {file} --out out.jsonl")[0] == 0
    assert saywhy.load("out.jsonl")[0].to_dict()["prediction"]["value"] == estimate
