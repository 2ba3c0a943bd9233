"""Rows as users hold them."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pipelines import factor, record, records
from sklearn.linear_model import LinearRegression

import saywhy


@pytest.fixture(scope="module")
def explainer(customers, churn_model):
    return saywhy.Explainer(churn_model, customers, id="customer", target="churn")


def as_polars(table):
    cells = table.astype(object).where(table.notna(), None)
    return pl.DataFrame({name: column.tolist() for name, column in cells.items()})


FORMS = {
    "polars": as_polars,
    "dicts": lambda table: table.to_dict("records"),
    "lists": lambda table: table.to_dict("list"),
    "array": lambda table: table.to_numpy(),
    "reordered": lambda table: table[table.columns[::-1]],
    "extra column": lambda table: table.assign(note="x"),
    "no target": lambda table: table.drop(columns="churn"),
    "id as index": lambda table: table.set_index("customer"),
    "nullable types": lambda table: table.convert_dtypes(),
    "all text": lambda table: table.astype(str).where(table.notna(), ""),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_table_gives_the_same_records(explainer, customers, form):
    rows = customers.head(12)
    assert rows["age"].isna().any()
    assert explainer.explain(FORMS[form](rows)) == explainer.explain(rows)


def test_one_row_as_a_series_or_a_dict(explainer, customers):
    gap = customers[customers["age"].isna()].head(1)
    as_dict = gap.iloc[0].to_dict() | {"age": None}
    assert explainer.explain(gap.iloc[0]) == explainer.explain(as_dict) == explainer.explain(gap)
    assert isinstance(explainer.explain(as_dict), saywhy.Explanations)


def test_a_polars_background(explainer, customers, churn_model):
    other = saywhy.Explainer(churn_model, as_polars(customers), id="customer", target="churn")
    texts = [[one.text for one in each.explain(customers.head(9))] for each in (explainer, other)]
    assert texts[0] == texts[1]


@pytest.mark.parametrize("method", ["shapley", "lime"])
def test_the_backgrounds_column_order_does_not_matter(numbers, method):
    def tangled(table):
        return table["speed"] * table["load"] * table["heat"]

    orders = numbers, numbers[numbers.columns[::-1]]
    first, second = (record(tangled, table, numbers.iloc[0], method=method) for table in orders)
    assert first["text"] == second["text"]
    assert factor(first, "load")["weight"] == pytest.approx(factor(second, "load")["weight"])


def test_values_keep_their_json_types(explainer, customers):
    found, row = explainer.explain(customers.head(1))[0].to_dict(), customers.iloc[0]
    values = {factor["name"]: factor["value"] for factor in found["factors"]}
    assert [type(values[name]) for name in ("tenure", "MonthlyCharges", "autopay", "region")] == [
        *(int, float, bool, str)
    ]
    assert values["signup_date"] == row["signup_date"].strftime("%Y-%m-%d")


def test_an_infinite_value_is_a_string_and_is_told_as_infinite(numbers):
    row = numbers.head(1).assign(speed=np.inf)
    found = record(lambda table: 5 * np.tanh(table["speed"]), numbers, row)
    assert factor(found, "speed")["value"] == "inf"
    assert "speed (infinite)" in found["text"]


def test_an_unseen_category_is_explained_if_the_model_takes_it(explainer, customers):
    [found] = explainer.explain(customers.head(1).assign(region="Moon", contract="Weekly"))
    assert found.verdict == "supported"
    assert factor(found.to_dict(), "region")["value"] == "Moon"


def test_ids_are_strings_from_the_column_or_the_index(customers, churn_model, numbers):
    assert record(churn_model, customers, customers.iloc[[7]])["id"] == "7"
    table = numbers.assign(key=range(100, 400))
    assert record(lambda t: t.sum(axis=1), table, table.iloc[3], id="key")["id"] == "103"


def test_a_function_never_sees_the_id_or_the_target(numbers):
    table = numbers.assign(key=range(300), price=1.0)
    found = record(lambda t: t.sum(axis=1), table, table.head(1), id="key", target="price")
    assert found["prediction"]["value"] == pytest.approx(numbers.iloc[0].sum())


def test_a_model_that_uses_the_id_gets_a_warning(numbers):
    model = LinearRegression().fit(numbers, numbers["speed"])
    with pytest.warns(UserWarning, match="id column 'noise'"):
        saywhy.Explainer(model, numbers, id="noise")


@pytest.mark.filterwarnings("error")
def test_a_model_fitted_on_an_array_takes_the_backgrounds_names(numbers):
    model = LinearRegression().fit(numbers.to_numpy(), numbers["load"])
    found = records(model, numbers.assign(y=1), numbers[numbers.columns[::-1]].head(3), target="y")
    assert {one["factors"][0]["name"] for one in found} == {"load"}


def test_numbered_columns(numbers):
    table = pd.DataFrame(numbers.to_numpy())
    found = record(LinearRegression().fit(table, table[2]), table, table.iloc[1])
    assert "column 2" in found["text"].lower()


def test_times_with_different_offsets_and_with_none_share_a_batch():
    background = pd.DataFrame({"at": pd.date_range("2024-03-01", periods=50, freq="7h", tz="CET")})
    times = ["2024-03-30T12:00+01:00", "2024-03-31T12:00+02:00", "2024-03-31T10:00Z"]
    rows = {"at": [*times, "2024-03-31 12:00"]}
    found = records(lambda table: table["at"].dt.hour, background, rows)
    assert [one["prediction"]["value"] for one in found] == [12] * 4


def test_a_float32_threshold_is_recorded_as_it_was_written(customers, churn_model):
    [found] = records(churn_model, customers, customers[:1], threshold=np.float32(0.3))
    assert found["prediction"]["threshold"] == 0.3
