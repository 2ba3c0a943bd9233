"""Rows as users hold them."""

from datetime import date, time
from decimal import Decimal

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pipelines import factor, record, records
from scipy import sparse
from sklearn.linear_model import LinearRegression

import saywhy
from saywhy.tables.frames import as_frame, conformed, on_clock, with_known_gaps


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


def test_a_warning_names_the_nearest_known_category(explainer, customers):
    with pytest.warns(UserWarning) as caught:
        found = explainer.explain(customers.head(3).assign(contract=["one year", "Weekly", "?"]))
    assert all("may be guessing" in one.text for one in found)
    [message] = (str(one.message) for one in caught if "does not know" in str(one.message))
    assert "'one year' for 'contract'" in message and message.endswith("is 'One year'.")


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
    rows = numbers[numbers.columns[::-1]].head(3).to_dict("records")
    found = records(model, numbers.assign(y=1), rows, target="y")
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


# Nothing changes on its way

LONG = 2**60 + 1
SIZES = pd.CategoricalDtype(["small", "medium", "large"], ordered=True)
TYPED = pd.DataFrame(
    {
        "sent": pd.date_range("2024-03-09 20:00", periods=4, freq="11h", tz="America/New_York"),
        "seen": pd.to_datetime(["2024-01-01 10:00", None, "2023-05-06 00:00", "2022-02-02 02:02"]),
        "born": [date(1990, 1, 31), None, date(2001, 2, 3), date(1975, 12, 1)],
        "opens": [time(9), time(9, 30), None, time(23, 59)],
        "wait": pd.to_timedelta([90, None, 3, 86_401], unit="s"),
        "price": [Decimal("1.10"), Decimal("2.25"), None, Decimal("0.07")],
        "account": pd.array([LONG, None, LONG + 1, 7], dtype="Int64"),
        "owner": [True, None, False, True],
        "member": [True, False, False, True],
        "city": pd.Series(["Oslo", None, "Rome", "Oslo"], dtype=object),
        "size": pd.Series(["large", "small", None, "medium"], dtype=SIZES),
        "rate": np.float32([0.1, np.nan, 0.3, 1e-8]),
        "count": [1, 2, 3, 4],
    }
)


def as_arrow(table):
    return pa.Table.from_pandas(table, preserve_index=False).replace_schema_metadata()


def as_typed_polars(table):
    return pl.from_arrow(as_arrow(table)).cast({"size": pl.Enum(list(SIZES.categories))})


CONTAINERS = {
    "polars": as_typed_polars,
    "lazy polars": lambda table: as_typed_polars(table).lazy(),
    "polars columns": lambda table: as_typed_polars(table).to_dict(),
    "Arrow table": as_arrow,
    "Arrow batch": lambda table: as_arrow(table).to_batches()[0],
    "Arrow stream": lambda table: as_arrow(table).to_reader(),
    "Arrow types": lambda table: as_arrow(table).to_pandas(types_mapper=pd.ArrowDtype),
    "nullable types": lambda table: table.convert_dtypes(),
    "Dask partition": lambda table: dd.from_pandas(table, npartitions=1).compute(),
    "dicts": lambda table: as_arrow(table).to_pylist(),
    "lists": lambda table: as_arrow(table).to_pydict(),
    "Series": lambda table: [row for _, row in table.iterrows()],
}


def spelled(table):
    return {name: list(map(repr, cells)) for name, cells in table.items()}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("rows", [slice(None), slice(1, 2)], ids=["all", "mostly gaps"])
def test_rows_in_any_container_come_back_as_they_were(container, rows):
    expected = TYPED[rows].reset_index(drop=True)
    found = conformed(as_frame(CONTAINERS[container](expected)), TYPED)
    assert spelled(found) == spelled(expected)
    assert found["size"].dtype == SIZES and found["rate"].dtype == np.float32


@pytest.mark.parametrize("container", ["polars", "Arrow table", "Arrow types", "nullable types"])
def test_a_background_in_another_container_changes_no_prediction(container):
    def model(table):
        hours = table["sent"].dt.hour + table["wait"].dt.total_seconds().fillna(0) / 3600
        ranks = table["size"].astype(SIZES).cat.codes + 7 * table["owner"].isna()
        last_digits = table["account"].fillna(0).astype("int64") % 10
        return hours + ranks + last_digits + table["price"].astype(float).fillna(0)

    columns = ["sent", "wait", "size", "owner", "account", "price"]
    found = records(model, CONTAINERS[container](TYPED[columns]), TYPED, narrator="grammar")
    assert [one["prediction"]["value"] for one in found] == pytest.approx(model(TYPED).tolist())
    assert [factor(one, "account")["value"] for one in found] == [LONG, None, LONG + 1, 7]
    assert factor(found[0], "sent")["value"] == "2024-03-09T20:00:00-05:00"


def test_an_enum_keeps_its_order_and_its_unused_categories():
    assert as_frame(as_typed_polars(TYPED[:1]))["size"].dtype == SIZES


@pytest.mark.parametrize("usual", [None, np.nan, "Rome"])
@pytest.mark.parametrize("kind", [object, "str"])
def test_a_pandas_frame_keeps_its_own_kinds_of_gap(usual, kind):
    background = pd.DataFrame({"city": pd.Series(["Oslo", usual], dtype=kind)})
    rows = pd.DataFrame({"city": pd.Series([None, np.nan, "Oslo"], dtype=object)})
    assert spelled(conformed(rows, background)) == spelled(rows)


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA])
def test_a_null_is_the_backgrounds_kind_of_gap(gap):
    background = pd.DataFrame({"city": ["Oslo", gap], "owner": [True, gap]}, dtype=object)
    rows = {"city": ["Oslo", None], "owner": [True, None]}
    for given in rows, pl.DataFrame(rows), pd.DataFrame(rows).convert_dtypes():
        assert spelled(conformed(as_frame(given), background)) == spelled(background)


@pytest.mark.parametrize("gap", [None, np.nan])
def test_a_backgrounds_null_is_the_kind_of_gap_that_the_encoder_knows(gap):
    fitted = pd.DataFrame({"city": ["Oslo", gap], "owner": [True, gap]}, dtype=object)
    nulls = {"city": ["Oslo", None], "owner": [True, None]}
    for given in nulls, pl.DataFrame(nulls), pa.table(nulls):
        assert spelled(with_known_gaps(as_frame(given), fitted.to_dict("list"))) == spelled(fitted)
    assert with_known_gaps(fitted, {"city": ["Oslo", pd.NA]}) is fitted


def test_a_gap_in_another_row_does_not_respell_a_code():
    rows = as_frame([{"zip": 75001}, {"zip": None}])
    assert conformed(rows, pd.DataFrame({"zip": ["75001"]}, dtype="string"))["zip"][0] == "75001"


def test_dasks_text_is_read_back_for_rows_and_refused_for_a_background():
    def model(table):
        return table["owner"].map({True: 3.0, False: 2.0, None: 1.0}) * table["count"]

    table = TYPED[["owner", "count"]]
    lazy = dd.from_pandas(table, npartitions=2)
    found = records(model, table, lazy, narrator="grammar")
    assert [one["prediction"]["value"] for one in found] == [3, 2, 6, 12]
    with pytest.raises(saywhy.SaywhyError, match="Dask holds column 'owner' as the text"):
        saywhy.Explainer(model, lazy)
    assert as_frame(lazy[["count"]]).equals(table[["count"]])


@pytest.mark.parametrize("first", [LONG, 2**64 - 2])
def test_long_ids_beside_a_gap_keep_their_digits(first):
    rows = {"key": [first, first + 1, None], "count": [1, 2, 3]}
    table = pl.DataFrame(rows, schema_overrides={"key": pl.UInt64})
    explainer = saywhy.Explainer(lambda t: t["count"], TYPED[["count"]], id="key")
    for given in rows, table, table.to_arrow(), table.to_dicts():
        assert [one.id for one in explainer.explain(given)] == [str(first), str(first + 1), ""]


@pytest.mark.parametrize(
    ("kind", "number"),
    [
        *[(kind, 300) for kind in ("int8", "Int8", "UInt8", "int8[pyarrow]")],
        *[(kind, -1) for kind in ("uint8", "UInt64", "uint16[pyarrow]")],
        *[(kind, 1e39) for kind in ("float32", "Float32", "float[pyarrow]", "Int64")],
        *[("float32", 2**24 + 1), ("float64", LONG), ("float16", 70_000), ("float16", 0.1)],
        *[("Int8", 2.5), ("Int8", 100)],
    ],
)
def test_a_narrow_background_does_not_narrow_a_row(kind, number):
    background = pd.DataFrame({"load": np.arange(40)}).astype(kind)
    explainer = saywhy.Explainer(lambda t: t["load"] * 3, background, narrator="grammar")
    for row in {"load": number}, pd.DataFrame({"load": [number]}):
        found = explainer.explain(row)[0].to_dict()
        assert found["prediction"]["value"] == pytest.approx(number * 3, rel=1e-12)
        assert factor(found, "load")["value"] == number


def test_a_float32_keeps_its_digits_and_a_float64_its_bits():
    narrow, wide = (pd.DataFrame({"rate": [0.1]}, dtype=kind) for kind in (np.float32, float))
    assert conformed(narrow, wide).equals(narrow) and conformed(wide, narrow).equals(wide)
    assert conformed(as_frame({"rate": 0.1}), narrow).equals(narrow)


def test_times_and_durations_are_not_cut_to_the_backgrounds_unit():
    rows = pd.DataFrame({"seen": [pd.Timestamp(1_500, unit="ms")], "wait": [pd.Timedelta("1.5s")]})
    background = TYPED[["seen", "wait"]].astype({"seen": "M8[s]", "wait": "m8[s]"})
    assert spelled(conformed(rows, background)) == spelled(rows)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (TYPED.assign(seen=TYPED["sent"]), "'seen' has a time zone and the background has none"),
        (TYPED.assign(sent=TYPED["sent"].dt.tz_convert("UTC")), "'sent' is in the zone UTC"),
        (TYPED.assign(wait=300), "holds 300, where the background has a duration"),
    ],
)
def test_a_time_that_could_be_read_in_two_ways_is_refused(rows, message):
    for given in rows, as_typed_polars(rows):
        with pytest.raises(saywhy.SaywhyError, match=message):
            conformed(as_frame(given), TYPED)


def test_sparse_tables_are_made_dense():
    table = pd.DataFrame({"a": [0.0, 2.0], "b": [3.0, 0.0]})
    for kind in sparse.csr_matrix, sparse.coo_array, sparse.dok_matrix:
        assert as_frame(kind(table.to_numpy()), ["a", "b"]).equals(table)
    assert as_frame(table.astype({"a": pd.SparseDtype(float, 0)})).equals(table)


@pytest.mark.parametrize(
    ("shape", "message"),
    [((10**6, 10**6), "1,000,000 columns"), ((10**8, 1_000), "cells.*at most 100,000 rows")],
)
def test_a_vast_sparse_table_is_refused_before_it_is_made_dense(shape, message):
    with pytest.raises(saywhy.SaywhyError, match=message):
        as_frame(sparse.coo_array(shape))


def patience(rows):
    return pd.to_timedelta(rows["wait"]).dt.total_seconds()


@pytest.mark.parametrize(
    ("unit", "spell", "told"),
    [
        ("min", lambda waits: waits, "5 minutes"),
        ("h", lambda waits: waits.astype(str), "5 hours"),
        ("D", lambda waits: waits.map(pd.Timedelta.isoformat), "5 days"),
    ],
)
def test_a_duration_is_an_amount_in_a_unit_that_its_record_holds(unit, spell, told):
    waits = pd.DataFrame({"wait": spell(pd.Series(pd.to_timedelta(range(5, 24), unit=unit)))})
    [found] = saywhy.Explainer(patience, waits).explain(waits[:1])
    record = found.to_dict()
    assert f"wait ({told}; typically 14" in found.text
    assert f"{factor(record, 'wait')['value']:g} {factor(record, 'wait')['unit']}" == told
    assert saywhy.check(found.text, record).status == "supported"
    assert saywhy.check(found.text.replace(told, "5 weeks"), record).status != "supported"


def test_a_background_that_knows_its_clock_takes_times_with_an_offset():
    on_clock(background := TYPED[["seen"]].copy(), "Europe/Paris")
    rows = as_frame({"seen": ["2024-07-01T20:00Z", "2024-03-31 02:30"]})
    assert conformed(rows, background)["seen"].dt.hour.tolist() == [22, 2]
