"""However a table was saved, the commands give the same explanations."""

import json
import re
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from catboost import CatBoostRegressor
from forms import FORMS, as_csv, as_excel, as_json
from pipelines import as_days, remembering
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

import saywhy
from saywhy.cli import jobs

pytestmark = pytest.mark.slow

QUICK = "--trust --narrator grammar"


@pytest.fixture(scope="module")
def members():
    random, size = np.random.default_rng(0), 40
    table = pd.DataFrame(
        {
            "member": ["NA", *(f"{number:05}" for number in range(1, size))],
            "Town": random.choice(["Zürich", "Málaga", "Le Havre"], size),
            "market": random.choice(["EU", "APAC", "US"], size),
            "zip": random.choice(["01234", "09876", "54321"], size),
            "income": random.integers(900, 90_000, size),
            "balance": random.uniform(-50, 3000, size).round(2),
            "insured": random.choice(["Yes", "No"], size),
            "autopay": random.random(size) < 0.5,
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(size) * 17, "D"),
        }
    )
    table.loc[::7, "balance"] = np.nan
    table.loc[::9, "Town"] = np.nan
    return table


@pytest.fixture(scope="module")
def model(members):
    encoder = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), ["Town", "market", "zip", "insured"]),
        (SimpleImputer(), ["income", "balance"]),
        ("passthrough", ["autopay"]),
        (FunctionTransformer(as_days), ["joined"]),
    )
    spending = np.random.default_rng(1).normal(100, 20, len(members))
    model = make_pipeline(encoder, LinearRegression()).fit(members.iloc[:, 1:], spending)
    return remembering(model, members)


@pytest.fixture(scope="module")
def expected(model, members):
    return said(saywhy.Explainer(model, members, id="member", narrator="grammar").explain(members))


@pytest.fixture
def explain(run, model, members):
    joblib.dump(model, "model.joblib")
    as_csv(members, Path("clean.csv"))

    def explain(arguments, model="model.joblib"):
        code, _, err = run(f"explain {model} {arguments} {QUICK} --out out.jsonl")
        assert code == 0, err
        return said(saywhy.load("out.jsonl"))

    return explain


def said(explanations):
    """Each id and text, and every value, told or not."""
    return [
        (one.id, one.text, {f["name"]: f["value"] for f in one.to_dict()["factors"]})
        for one in explanations
    ]


@pytest.fixture(scope="module")
def explainers():
    return {}


@pytest.fixture
def set_up_once(monkeypatch, explainers):
    """For each reading of the background, since setting up is most of a test's time."""

    def once(model, table, **settings):
        key = repr((table.to_dict("list"), table.dtypes.to_dict(), settings))
        if key not in explainers:
            explainers[key] = saywhy.Explainer(model, table, **settings)
        return explainers[key]

    monkeypatch.setattr(jobs, "Explainer", once)


@pytest.mark.usefixtures("set_up_once")
@pytest.mark.parametrize("form", FORMS)
def test_a_table_that_is_its_own_background(explain, members, expected, form):
    FORMS[form](members, Path("table"))
    assert explain("table --id member") == expected


@pytest.mark.usefixtures("set_up_once")
@pytest.mark.parametrize("form", FORMS)
def test_a_few_rows_beside_a_clean_background(explain, members, expected, form):
    FORMS[form](members.head(4), Path("table"))
    assert explain("table --background clean.csv --id member") == expected[:4]


def alarm(rows):
    return [0.9 if "réinitialisé" in str(row["segments"][-1:]).lower() else 0.2 for row in rows]


# An event log has no numbers, truth values or gaps.
@pytest.mark.parametrize(
    "form", [form for form in FORMS if not re.search("thousands|decimal|gap|TRUE|Y and", form)]
)
def test_an_event_log(explain, form):
    log = pd.DataFrame(
        {
            "account": ["007", "007", "NA", "007", "NA", "NA"],
            "event": ["réinitialisé", "login", "login", "payee", "réinitialisé", "NA"],
            "at": pd.Timestamp("2024-03-30 09:30") + pd.to_timedelta([5, 0, 9, 3, 1, 2], "D"),
        }
    )
    FORMS[form](log, Path("log"))
    columns = {"case": "account", "event": "event", "time": "at"}
    explainer = saywhy.SequenceExplainer(alarm, labels=["a", "b"], narrator="grammar", **columns)
    flags = " ".join(f"--{flag} {name}" for flag, name in columns.items())
    found = explain(f"log {flags} --labels a,b", "test_forms:alarm")
    # A function says nothing of how events are spelled, so they are quoted as the file has them.
    assert [(id, str(values).lower()) for id, _, values in found] == [
        (id, str(values).lower()) for id, _, values in said(explainer.explain(log))
    ]


@pytest.mark.parametrize(
    ("column", "change"),
    [
        ("zip", lambda cells: cells.astype(int)),
        ("insured", lambda cells: (cells == "Yes").astype(int)),
        ("autopay", lambda cells: cells.astype(int)),
        ("joined", lambda cells: (cells - pd.Timestamp("1899-12-30")).dt.days),
        ("joined", lambda cells: cells.dt.strftime("%Y%m%d")),
        ("joined", lambda cells: (cells - pd.Timestamp(0)) // pd.Timedelta("1s")),
        ("joined", lambda cells: (cells - pd.Timestamp(0)) // pd.Timedelta("1ms")),
    ],
)
@pytest.mark.parametrize("save", [as_csv, as_json])
@pytest.mark.usefixtures("set_up_once")
def test_the_background_says_what_numbers_stand_for(
    explain, members, expected, column, change, save
):
    save(members.assign(**{column: change(members[column])}), Path("table"))
    assert explain("table --background clean.csv --id member") == expected


def days_since(table):
    return pd.to_datetime(table["joined"].str.strip(), format="%d/%m/%Y").dt.dayofyear


def test_a_model_that_takes_dates_as_text_gets_them_as_the_background_has_them(explain, members):
    as_csv(members[["joined"]], Path("background"), date_format="%d/%m/%Y")
    as_excel(members[["joined"]][1:3], Path("table"))
    found = explain("table --background background", "test_forms:days_since")
    assert [values["joined"] for *_, values in found] == ["18/01/2020", "04/02/2020"]


def test_the_background_gives_a_short_year_its_century(explain, members):
    as_csv(members.assign(joined=members["joined"] - pd.DateOffset(years=60)), Path("old.csv"))
    as_csv(members[:1].assign(joined="25/03/61"), Path("table"))
    assert explain("table --background old.csv")[0][2]["joined"] == "1961-03-25"


def test_a_word_among_numbers_fails_its_own_row_and_misleads_no_other(run, explain, members):
    rows = members.head(3).assign(income=["1.200", "twelve", "2.500,5"], balance="0,5")
    as_csv(rows.assign(joined=["soon", "25/03/2021", "01/04/2021"]), Path("table"), sep=";")
    command = f"explain model.joblib table --background clean.csv {QUICK} --on-error record"
    assert run(f"{command} --out out.jsonl")[0] == 3
    first, second, third = saywhy.load("out.jsonl")
    assert "'soon'" in first.error and "'twelve'" in second.error
    assert said([third])[0][2].items() >= {"income": 2500.5, "joined": "2021-04-01"}.items()


@pytest.mark.parametrize("options", [{}, {"sep": ";", "decimal": ","}, {"index": True}])
def test_a_model_with_no_column_names_needs_no_header(explain, members, options):
    table = members[["income", "balance"]].fillna(0.5) + 0.5
    joblib.dump(model := LinearRegression().fit(table.to_numpy(), range(40)), "array.joblib")
    as_csv(table, Path("table"), header="index" in options, **options)
    explain("table", "array.joblib")
    found = [one.to_dict()["prediction"]["value"] for one in saywhy.load("out.jsonl")]
    assert found == pytest.approx(model.predict(table.to_numpy()))
    as_csv(table, Path("named.csv"))
    assert list(explain("table --background named.csv", "array.joblib")[0][2]) != ["x0", "x1"]


def test_a_workbook_that_leaves_the_sheet_open_asks_for_it(run, explain, members, expected):
    with pd.ExcelWriter("book.xlsx") as book:
        members[:2].to_excel(book, sheet_name="March", index=False)
        members[2:4].to_excel(book, sheet_name="April", index=False)
    rows = "book.xlsx --background clean.csv --id member"
    assert "'March', 'April'. Pass --sheet" in run(f"explain model.joblib {rows} {QUICK}")[2]
    assert "Did you mean 'April'" in run(f"explain model.joblib {rows} {QUICK} --sheet Apil")[2]
    assert explain(f"{rows} --sheet April") == expected[2:4]


def test_the_other_commands_read_them_too(run, members):
    weights = members[["member", "income", "balance"]].fillna(0).assign(income=-0.25)
    for command, table in {
        "demo {} --target insured --id member": members,
        "glossary {} --target insured --id member": members,
        "narrate {} --id member --scale value --narrator grammar --sheet Rows": weights,
    }.items():
        as_csv(table, Path("clean"))
        clean = run(command.format("clean"))
        for form in "Excel with a title and notes", "JSON Lines", "Parquet":
            FORMS[form](table, Path("table"))
            found = run(command.format("table"))
            assert (found[0], found[1]) == (0, clean[1]), found[2]


def test_json_lines_with_a_column_of_text_is_a_table_if_the_model_says_so(explain, members):
    as_json(members.assign(text="Called twice."), Path("table.jsonl"))
    assert len(explain("table.jsonl")) == len(members)


def test_several_values_in_a_cell_are_refused(run, explain):
    Path("table.jsonl").write_text(json.dumps({"Town": ["Zürich"]}))
    code, _, err = run(f"explain model.joblib table.jsonl --background clean.csv {QUICK}")
    assert code == 2 and "line 1, has several values for 'Town'" in err


@pytest.mark.parametrize("placeholder", ["9999-12-31", "0001-01-01"])
def test_a_databases_placeholder_for_a_date_is_a_date(run, members, placeholder):
    joined = [placeholder, *members["joined"].dt.strftime("%Y-%m-%d")[1:]]
    as_csv(members.assign(joined=joined), Path("table"))
    assert run("glossary table")[0] == 0
    assert run("demo table --target insured --id member --out out.jsonl")[0] == 0
    assert said(saywhy.load("out.jsonl"))[0][2]["joined"] == placeholder


def hour(table):
    return table["joined"].dt.hour


def test_the_flag_puts_times_with_an_offset_on_the_backgrounds_clock(run, explain, members):
    as_csv(members[["joined"]], Path("background"))
    times = ["2021-06-01 21:00-04:00", "2021-12-01T21:00Z"]
    as_csv(pd.DataFrame({"joined": [*times, "2021-03-28 02:30"]}), Path("text"))
    pd.DataFrame({"joined": pd.to_datetime(times, utc=True, format="ISO8601")}).to_parquet("typed")
    for name, hours in ("text", [3, 22, 2]), ("typed", [3, 22]):
        code, _, err = run(f"explain test_forms:hour {name} --background background")
        assert code == 2 and "'joined' has a time zone" in err and "--zone" in err
        explain(f"{name} --background background --zone Europe/Paris", "test_forms:hour")
        assert saywhy.load("out.jsonl").to_frame()["prediction"].tolist() == hours
    assert (
        "Did you mean 'Europe/Paris'"
        in run(f"explain model.joblib text --zone Europe/Pari {QUICK}")[2]
    )


def test_unix_times_are_in_utc(run, explain, members):
    as_csv(members[["joined"]], Path("naive"))
    members[["joined"]].apply(lambda own: own.dt.tz_localize("Asia/Tokyo")).to_parquet("zoned")
    Path("table").write_text(f"joined\n{pd.Timestamp('2021-06-01 21:00Z').timestamp():.0f}\n")
    assert "--zone" in run("explain test_forms:hour table --background naive")[2]
    for background, expected in ("zoned", 6), ("naive --zone Europe/Paris", 23):
        explain(f"table --background {background}", "test_forms:hour")
        assert saywhy.load("out.jsonl").to_frame()["prediction"].tolist() == [expected]


def test_days_since_1970_are_not_taken_for_excels(run, explain, members):
    as_csv(members.assign(joined=(members["joined"] - pd.Timestamp(0)).dt.days), Path("table"))
    code, _, err = run(f"explain model.joblib table --background clean.csv {QUICK}")
    assert code == 2 and "days since 1970" in err


@pytest.mark.parametrize("cell", ["25/03/61", "03/04/2025", "1,200"])
def test_a_column_that_the_model_drops_may_be_ambiguous(explain, members, cell):
    rows = members[["income"]].assign(other=cell)
    kept = make_column_transformer(("passthrough", ["income"]))
    joblib.dump(make_pipeline(kept, LinearRegression()).fit(rows, range(40)), "income.joblib")
    as_csv(rows, Path("table"), sep=";")
    assert explain("table", "income.joblib")[0][2] == {"income": members["income"][0]}


def minutes(table):
    return table["wait"].dt.total_seconds() / 60


@pytest.mark.parametrize("save", [as_csv, as_json])
def test_a_model_that_takes_durations_gets_them(explain, save):
    save(pd.DataFrame({"wait": pd.to_timedelta(range(5, 36), unit="min")}), Path("table"))
    assert "(5 minutes; typically 20" in explain("table", "test_forms:minutes")[0][1]


def test_percentages_that_the_model_cannot_take_are_named_as_the_cause(run, explain, members):
    as_csv(members.assign(balance="4.38%"), Path("table"))
    code, _, err = run(f"explain model.joblib table {QUICK}")
    assert code == 2 and "'balance' holds percentages such as '4.38%'" in err.splitlines()[-1]


@pytest.mark.parametrize("as_labels", [True, False])
def test_a_model_that_cannot_list_its_categories_gets_those_that_it_knows(explain, as_labels):
    codes, plans = pd.DataFrame({"plan": [1, 2, 3] * 10}), {1: "Basic", 2: "Family", 3: "Premium"}
    codes.to_stata("table", write_index=False, value_labels={"plan": plans})
    rows = codes.map(plans.get) if as_labels else codes
    model = CatBoostRegressor(3, cat_features=["plan"], verbose=0, allow_writing_files=False)
    joblib.dump(model.fit(rows, codes["plan"] * 10), "plans.joblib")
    explain("table", "plans.joblib")
    found = saywhy.load("out.jsonl").to_frame()["prediction"]
    assert found.tolist() == pytest.approx(model.predict(rows))


def is_basic(table):
    return table["plan"].str.startswith("Basic").astype(float)


def test_a_function_that_fails_on_a_files_codes_gets_its_labels(explain):
    plans = pd.DataFrame({"plan": pd.Categorical(["Basic", "Pro"] * 15)})
    plans.to_stata("table", write_index=False)
    assert explain("table", "test_forms:is_basic")[0][2] == {"plan": "Basic"}


@pytest.mark.parametrize(
    "times", [("1:00 PM", "9:05 am"), ("1700000000000000002", "1700000000000000001")]
)
def test_events_are_put_in_order(explain, times):
    Path("log").write_text("case,event,at\nA,second,{}\nA,first,{}\n".format(*times))
    explain("log --case case --event event --time at --labels a,b", "test_forms:alarm")
    segments = saywhy.load("out.jsonl")[0].to_dict()["factors"]
    assert {one["position"]: one["value"] for one in segments} == {0: "first", 1: "second"}


def test_narrate_keeps_a_codes_zeros_and_doubts_whole_weights(run):
    Path("long").write_text("id,feature,value,shap_value\n1,zip,01067,0.8\n2,zip,80331,-0.3\n")
    assert '"01067"' in run("narrate long --scale log-odds")[1]
    Path("wide").write_text("account,income,rate\n1001,0.8,-0.2\n1002,-0.3,0.1\n")
    assert "those in 'account' are whole numbers" in run("narrate wide --scale log-odds")[2]


def test_narrate_doubts_a_column_named_like_the_models_output(run):
    Path("wide").write_text("income,rate,Score\n0.8,-0.2,0.65\n-0.3,0.1,0.45\n")
    assert "The numbers in 'Score' are taken" in run("narrate wide --scale log-odds")[2]
    _, out, err = run("narrate wide --scale log-odds --predictions Score")
    assert "65%" in out
    assert "'Score'" not in err


def test_labels_in_another_order_and_letter_case_do_not_swap_the_outcomes(run):
    command = "explain model.joblib five.csv --background customers.csv --trust"
    assert run(f"{command} --labels yes,no")[1].lower() == run(command)[1].lower()


def test_check_reads_saved_parquet(run):
    run("explain model.joblib five.csv --background customers.csv --trust --out out.parquet")
    assert "5 supported" in run("check out.parquet --strict")[2]


def test_a_misspelt_function_gets_the_nearest_name(run):
    assert "Did you mean 'alarm'" in run("explain test_forms:alram five.csv")[2]
