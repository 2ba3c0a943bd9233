"""Table files as people save them, cell by cell."""

import gzip
import io
import os
import unicodedata

import openpyxl
import pandas as pd
import pytest

from saywhy import SaywhyError
from saywhy.io.disk import read_text
from saywhy.io.expected import Expected, Known, Notation
from saywhy.io.reader import open_table

CLEAN = """id,town,income,rate,joined,member
007,Zürich,1200,0.5,2024-03-25,True
008,None,,1.25,2024-04-03,False
009,Málaga,34000,-2.0,2023-12-01,True
"""
EXPECTED = Expected(
    columns=["town", "income", "rate", "joined", "member"],
    known={"town": Known(categories=["Zürich", "None", "Málaga"])},
    labels=["id"],
)
FORMS = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").replace("34000", "34.000"),
    "thousands": CLEAN.replace("34000", '"34,000"').replace("1200", '"$1,200"'),
    "title": "Members by town,,,,,\nExported in March\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,,,\n\n"),
    "a ruler": CLEAN.replace("\n", "\n---,----,-,-,,---\n", 1),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "spaces": CLEAN.replace(",", " , ").replace("007 ", "007"),
    "letter case": CLEAN.upper(),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "gap as a word": CLEAN.replace(",,", ",n/a,"),
    "day first": CLEAN.replace("2024-03-25", "25/03/2024")
    .replace("2024-04-03", "03/04/2024")
    .replace("2023-12-01", "01/12/2023"),
}


def read(tmp_path, content, expected=EXPECTED, **notation):
    path = tmp_path / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return open_table(path, expected, Notation(**notation)).take()


@pytest.mark.parametrize("cell", ["−0.18193", "37 ℃", "§¶†‡•", "👨‍🎨 ✅", "勾剿", "Ã©"])
def test_valid_utf8_is_never_taken_for_another_encoding(tmp_path, cell):
    text = "id,feature,value\n" + "".join(f"{n},tenure,{cell}\n" for n in range(30))
    path = tmp_path / "table.csv"
    path.write_bytes(text.encode())
    assert read_text(path) == text


def test_a_clean_file(tmp_path):
    table = read(tmp_path, CLEAN)
    assert table.iloc[0].tolist() == ["007", "Zürich", 1200, 0.5, pd.Timestamp("2024-03-25"), True]
    assert table["town"][1] == "None" and pd.isna(table["income"][1])


@pytest.mark.parametrize("form", FORMS)
def test_each_form_reads_as_the_clean_file(tmp_path, form):
    pd.testing.assert_frame_equal(read(tmp_path, FORMS[form]), read(tmp_path, CLEAN))


@pytest.mark.parametrize(
    ("content", "flag", "notation", "value"),
    [
        ("a;b\nx;1,200\ny;3,400\n", "--decimal", {"decimal": ","}, 1.2),
        ("a;b\nx;1.200\ny;3.400\n", "--decimal", {"decimal": ","}, 1200),
        ('a,b\nx,"1,200"\ny,950\n', "--decimal", {"decimal": "."}, 1200),
        ("a,b\nx,03/04/2025\n", "--day-first", {"day_first": True}, pd.Timestamp("2025-04-03")),
        ("a,b\nx,03/04/2025\n", "--month-first", {"day_first": False}, pd.Timestamp("2025-03-04")),
    ],
)
def test_an_ambiguous_file_names_the_flag_that_settles_it(tmp_path, content, flag, notation, value):
    with pytest.raises(SaywhyError, match=f"table.csv: in column 'b'.* line 2 .*{flag}"):
        read(tmp_path, content, Expected())
    assert read(tmp_path, content, Expected(), **notation)["b"][0] == value


def test_a_file_with_no_header_loses_no_row(tmp_path):
    with pytest.warns(UserWarning, match="no header"):
        assert read(tmp_path, "6,148,A\n1,85,B\n", Expected())["x1"].tolist() == [148, 85]
    named = read(tmp_path, "6,148,A\n1,85,B\n", Expected(), header=["a", "b", "c"])
    assert named["b"].tolist() == [148, 85]


def test_a_first_row_that_starts_with_0_and_1_is_a_header_only_if_it_counts_on(tmp_path):
    with pytest.warns(UserWarning, match="no header"):
        assert len(read(tmp_path, "0,1,148\n1,0,85\n", Expected())) == 2
    assert list(read(tmp_path, "0,1,2\n1,0,85\n", Expected())) == ["0", "1", "2"]


def test_a_row_of_totals_is_left_out_aloud(tmp_path):
    with pytest.warns(UserWarning, match="Line 5 is a row of totals"):
        assert len(read(tmp_path, CLEAN + "Total,,35200,,,\n")) == 3


@pytest.mark.filterwarnings("ignore::saywhy.errors.SaywhyWarning")
@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ("1;x;2|Subtotal;;2|2;y;3|3;y;4|Subtotal;;7|Grand total;;9", [2, 3, 4]),
        ("N;1;2|N;2;3|N Total;3;5|S;5;4|S;1;4|S Total;6;8|E;1;1", [2, 3, 4, 4, 1]),
        ("N;x;1,5|N;y;1.000,5|N;Total;1.002|S;x;3,5", [1.5, 1000.5, 3.5]),
        ("N;x;2|N;y;3|Total North;;5|S;x;1", [2, 3, 1]),
        ("Total;;9|N;x;2|N;y;3|S;x;4", [2, 3, 4]),
        ("N;x;2|N;y;3|;;5|S;x;4|S;y;6|;;10", [2, 3, 4, 6]),
        ("N;1;2|S;3;4|Average;2;3", [2, 4]),
        # Cases, with gaps or with such a word for a category:
        ("1;2;3|;;4|5;6;7|;;8", [3, 4, 7, 8]),
        ("1;2;3|;;4|5;6;7|;8;15", [3, 4, 7, 15]),
        ("Aim;paste;2|Colgate Total;paste;7", [2, 7]),
        ("Good;1;2|Average;3;4|Good;5;6|Average;;7|Average;1;1", [2, 4, 6, 7, 1]),
        ("1;Partial;2|2;Total;9|3;Partial;4|4;Total;8", [2, 9, 4, 8]),
        ("1;0;1|;0;1|0;1;0", [1, 1, 0]),
        ("Heat;1;2|Total Recall;;7|Up;2;3", [2, 7, 3]),
    ],
)
def test_totals_are_left_out_wherever_they_are_and_cases_are_not(tmp_path, rows, kept):
    assert read(tmp_path, "a;b;w\n" + rows.replace("|", "\n"), Expected())["w"].tolist() == kept


def test_very_many_gaps_hide_no_total(tmp_path, monkeypatch):
    monkeypatch.setattr("saywhy.io.totals._MOST_ALIKE", 3)
    with pytest.warns(UserWarning, match="Line 14 is a row of totals"):
        assert len(read(tmp_path, "a,b,w\n" + "1,2,3\n,5,4\n" * 6 + ",42,42", Expected())) == 12


def test_a_doubtful_total_is_refused_unless_the_model_knows_the_word(tmp_path):
    content = "a,b,w\nPartial,1,2\nTotal,,7\nPartial,2,3\nTotal,2,3\n"
    with pytest.raises(SaywhyError, match="line 3 looks like a row of totals"):
        read(tmp_path, content.replace("Total,2", "Partial,2"), Expected())
    expected = Expected(["a", "w"], {"a": Known(categories=["Partial", "Total"])})
    assert read(tmp_path, content, expected)["w"].tolist() == [2, 7, 3, 3]


@pytest.mark.parametrize("first", ["Adelie,Dream,male,39.1", "Adelie;Dream;male;39,1"])
def test_a_first_row_of_categories_is_no_header_if_they_come_again(tmp_path, first):
    with pytest.warns(UserWarning, match="no header"):
        assert len(read(tmp_path, f"{first}\n{first.replace('39', '41')}\n", Expected())) == 2


def test_where_nothing_is_known_codes_keep_their_zeros_and_their_na(tmp_path):
    with pytest.warns(UserWarning, match="'NA' is read as a code, like 'DE'"):
        table = read(tmp_path, "zip,country,sex\n01234,NA,NA\n54321,DE,F\n", Expected())
    assert table.iloc[0].fillna("gap").tolist() == ["01234", "NA", "gap"]


def test_na_is_the_category_that_the_model_knows(tmp_path):
    expected = Expected(["market"], {"market": Known(categories=["NA", "EMEA"])})
    assert read(tmp_path, "market,n\nNA,1\nna,2\n", expected)["market"].tolist() == ["NA", "NA"]


@pytest.mark.parametrize(("known", "value"), [(["DSL", "No"], "No"), (["M", "F"], "FALSE")])
def test_false_is_the_no_that_the_model_knows(tmp_path, known, value):
    expected = Expected(["a"], {"a": Known(categories=known)})
    assert read(tmp_path, "a,b\nFALSE,1\n", expected)["a"][0] == value


def test_a_background_of_whole_numbers_settles_a_comma(tmp_path):
    expected = Expected(["b"], {"b": Known("whole")})
    assert read(tmp_path, 'a,b\nx,"1,200"\n', expected)["b"][0] == 1200


def test_times_on_both_sides_of_summer_time_need_their_zone(tmp_path):
    content = "at\n2024-03-30T12:00+01:00\n2024-03-31T12:00+02:00\n"
    with pytest.raises(SaywhyError, match=r"several offsets.*--zone"):
        read(tmp_path, content, Expected())
    assert read(tmp_path, content, Expected(), zone="CET")["at"].dt.hour.tolist() == [12, 12]


def test_a_workbooks_own_numbers_are_never_in_doubt_and_keep_the_zeros_that_it_shows(tmp_path):
    book = openpyxl.Workbook()
    for row in ["id", "rate"], [7, 1.234], [8, "2,5"]:
        book.active.append(row)
    book.active["A2"].number_format = "000"
    book.save(content := io.BytesIO())
    table = read(tmp_path, content.getvalue(), Expected(labels=["id"]))
    assert table.to_dict("list") == {"id": ["007", "8"], "rate": [1.234, 2.5]}


def test_a_pipe_is_refused_since_a_table_is_read_twice(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(SaywhyError, match="Save its content as a file"):
        open_table(tmp_path / "pipe", Expected(), Notation())


def test_a_very_long_address_is_only_text(tmp_path):
    address = "http://" + "a." * 40_000
    assert read(tmp_path, f"a,b\n1,{address}\n", Expected())["b"][0] == address


WHOLE = Expected(["w"], {"w": Known("whole")})
MARCH_25 = pd.Timestamp("2024-03-25 13:05")


@pytest.mark.filterwarnings("ignore::saywhy.errors.SaywhyWarning")
@pytest.mark.parametrize(
    ("content", "expected", "values"),
    [
        ('tags,w\n"1,2",1.250\n3,2.375\n', Expected(["w"]), [1.25, 2.375]),
        ('a, w\n1, "x, y"\n', Expected(), ["x, y"]),
        ('a,w\n1,"two\nlines"\n', Expected(), ["two\nlines"]),
        ('a,w\n1,"$(1,200.50)"\n2,$-\n', Expected(), [-1200.5, "gap"]),
        ("a;w\n1;1.200,50-\n", Expected(), [-1200.5]),
        ("a,w\n1,3/25/2024 1:05 PM\n", Expected(), [MARCH_25]),
        ("a,w\n1,25-MAR-24 13:05\n", Expected(), [MARCH_25]),
        ("a,w\n1,25MAR2024:13:05:00\n", Expected(), [MARCH_25]),
        ("a,w\n1,Mon Mar 25 13:05:00 2024\n", Expected(), [MARCH_25]),
        ('a,w\n1,"March 25, 2024 at 1:05 PM"\n', Expected(), [MARCH_25]),
        ("a,w\n1,3/25/2024 12:05 AM\n", Expected(), [pd.Timestamp("2024-03-25 00:05")]),
        ("a,w\n1,2024-25-03\n", Expected(), ["2024-25-03"]),
        ("a,w\n1,Monday 25th March 2024 13:05\n", Expected(), [MARCH_25]),
        ("a,w\n1,2024-03-25 13:05:00 UTC\n", Expected(), [MARCH_25.tz_localize("UTC")]),
        ('a,w\n1,"Mon, 25 Mar 2024 13:05:00 GMT"\n', Expected(), [MARCH_25.tz_localize("UTC")]),
        ('a,w\n1,"Sept 5, 2023"\n', Expected(), [pd.Timestamp("2023-09-05")]),
        ("a,w\n1,1700000000000000001\n", Expected(), [1700000000000000001]),
        ('{"w": 1}\n{"W ": 2}\n', Expected(["w"]), [1, 2]),
        ("a,b,w\n0,x,1\nSumme,,1\n", Expected(), [1]),
        ("a,b,w\n0,x,1\n1,Total,1\nSource: the books\n", Expected(), [1]),
        ("a,b,w\n0,Total,1\n1,x,2\n", Expected(), [1, 2]),
        ("1,2,,\n2,3,4,5\n", Expected(unnamed=[["a", "w", "c", "d"]]), [2, 3]),
        ('{ "w": null}\n{"w": 2}\n', Expected(), ["gap", 2]),
    ],
)
def test_no_value_changes_and_no_row_is_lost(tmp_path, content, expected, values):
    assert read(tmp_path, content, expected)["w"].astype(object).fillna("gap").tolist() == values


def test_one_slip_does_not_turn_thousands_into_fractions_unnoticed(tmp_path):
    content = 'a,w\n1,"1,200"\n2,"12,50"\n'
    with pytest.raises(SaywhyError, match="'1,200' on line 2"):
        read(tmp_path, content, WHOLE)
    with pytest.warns(UserWarning, match="despite --decimal"):
        read(tmp_path, content, WHOLE, decimal=".")
    with pytest.warns(UserWarning, match="month first, despite"):
        read(tmp_path, "a,w\n1,03/25/2024\n", Expected(), day_first=True)


def test_parquets_text_is_not_read_as_numbers_if_codes_would_merge(tmp_path):
    content = pd.DataFrame({"code": ["250.10", "250.1"]}).to_parquet()
    assert read(tmp_path, content, Expected())["code"].tolist() == ["250.10", "250.1"]


def test_parquets_text_is_read_as_numbers_if_it_has_blanks(tmp_path):
    content = pd.DataFrame({"mass": ["3750", " "]}).to_parquet()
    assert read(tmp_path, content, Expected())["mass"].fillna(0).tolist() == [3750, 0]


def test_a_delta_table_is_refused(tmp_path):
    (tmp_path / "_delta_log").mkdir()
    with pytest.raises(SaywhyError, match="deleted rows"):
        open_table(tmp_path, Expected(), Notation())


def test_a_nul_character_is_only_text(tmp_path):
    assert read(tmp_path, CLEAN.replace("008", "0\0x"))["id"][1] == "0\0x"


def test_two_spellings_of_an_unknown_category_are_pointed_out(tmp_path):
    with pytest.warns(UserWarning, match="holds 'RENT'.* stands for 'rent'"):
        read(tmp_path, "home,size\nrent,1\nRENT,2\n", Expected())


def ten_numbers_and(cell):
    return "a;w\n" + "".join(f"x;{number}.5\n" for number in range(10)) + f"x;{cell}\n"


@pytest.mark.parametrize("slip", ["twelve", "#DIV/0!", ">100", "12,5"])
def test_a_slip_among_numbers_makes_them_text_as_in_pandas_and_is_named(tmp_path, slip):
    with pytest.warns(UserWarning, match=f"read as text, because '{slip}' on line 12"):
        table = read(tmp_path, ten_numbers_and(slip), Expected())
    assert table["w"].tolist() == pd.read_csv(tmp_path / "table.csv", sep=";")["w"].tolist()


@pytest.mark.filterwarnings("error")
def test_codes_and_grades_that_are_mostly_numbers_are_text(tmp_path):
    assert read(tmp_path, ten_numbers_and("V57.1"), Expected())["w"][0] == "0.5"
    assert read(tmp_path, "a,w\n" + "x,1\nx,2\n" * 20 + "x,3+\n", Expected())["w"][0] == "1"


def test_unknown_is_a_gap_among_numbers_and_a_category_among_words(tmp_path):
    table = read(tmp_path, "job,age\nunknown,unknown\nnurse,41\n", Expected())
    assert table.fillna(0).to_dict("list") == {"job": ["unknown", "nurse"], "age": [0, 41]}


def test_a_short_year_that_may_be_in_either_century_is_refused(tmp_path):
    with pytest.raises(SaywhyError, match="'25/03/61' on line 3 may be in either century"):
        read(tmp_path, "a,w\n1,25/03/85\n1,25/03/61\n", Expected())
    table = read(tmp_path, "a,w\n1,25/03/85\n1,25/03/31\n", Expected())
    assert table["w"].dt.year.tolist() == [1985, 2031]


DATED = Expected(["w"], {"w": Known("date", year=2024)})


@pytest.mark.parametrize("expected", [Expected(), DATED])
@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    "cells",
    [
        ["25/03/2024", "03/04/2024 13:05", "04/04/2024 09:00:30"],
        ["3/25/2024", "4/3/2024 1:05 PM", "4/4/2024 9:00:30 AM"],
        ["2024-03-25", "2024-04-03 13:05", "2024-04-04T09:00:30"],
    ],
)
def test_only_some_dates_need_have_a_time(tmp_path, cells, step, expected):
    table = read(tmp_path, "a,w\n" + "".join(f"1,{cell}\n" for cell in cells[::step]), expected)
    moments = ["2024-03-25", "2024-04-03 13:05", "2024-04-04 09:00:30"]
    assert table["w"].tolist() == list(map(pd.Timestamp, moments[::step]))


@pytest.mark.parametrize(
    ("slip", "date"),
    [("31/02/2024", "25/03/2024"), ("2024-02-31", "2024-03-25"), ("1/2/2024 25:61", "3/25/2024")],
)
def test_an_impossible_date_spoils_only_its_own_cell_or_is_named(tmp_path, slip, date):
    content = f"a,w\n1,{slip}\n" + "".join(f"1,{date} {hour:02}:00\n" for hour in range(10))
    assert read(tmp_path, content, DATED)["w"][:2].tolist() == [slip, pd.Timestamp("2024-03-25")]
    with pytest.warns(UserWarning, match=f"'{slip}' on line 2 is no date"):
        read(tmp_path, content, Expected())


def test_a_column_with_both_orders_of_day_and_month_is_not_guessed(tmp_path):
    cells = ["25/03/2024", "03/25/2024", "03/04/2024"]
    content = "a,w\n" + "".join(f"1,{cell}\n" for cell in cells)
    with pytest.raises(SaywhyError, match="on line 3 is written unlike '25/03/2024'"):
        read(tmp_path, content, DATED)


@pytest.mark.parametrize(
    ("content", "expected", "warning"),
    [
        ("a,w\n1,12%\n2,7.5%\n", Expected(), "it holds amounts with a unit, such as '12%'"),
        ("a,w\n1,1200 EUR\n", Expected(), "it holds amounts with a unit"),
        ("a,w\n1,Prro\n", Expected(["w"], {"w": Known(categories=["Pro"])}), "stands for 'Pro'"),
        ("a,w\n1,Łódź\n".encode("cp1250"), Expected(), "is read as Windows-1252"),
    ],
)
def test_a_reading_that_may_be_wrong_is_said_aloud(tmp_path, content, expected, warning):
    with pytest.warns(UserWarning, match=warning):
        read(tmp_path, content, expected)


def test_a_flag_may_have_a_decimal_comma(tmp_path):
    expected = Expected(["w"], {"w": Known("flag")})
    assert read(tmp_path, "a;w\nx;1,0\ny;0,5\nz;no\n", expected)["w"].tolist() == [1, 0.5, 0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b\n", "empty"),
        ("a,b\n1,2\n3,4\n5,6,7\n", "2 columns, but line 4 has 3"),
        ("a,b,c\n1,2,3\n4,5\n", "3 columns, but line 3 has 2"),
        ('a,b\n1,ok\n2,"big\n3,ok\n', "line 3 has a quote that is not closed"),
        ('a\tb\n"hello\t1\nx\t2\n12" pizza\t3\n', "line 2 has a quote that is not closed"),
        (gzip.compress(b"a,b\n1,2\n", mtime=0), "application/gzip. Unzip it"),
        (b"ARROW1\0\0\xff\xff\xff\xff", "not a text file, but .*arrow"),
        ("a,a\n1,2\n", "more than one column is named 'a'"),
        (b"\x89PNG" + bytes(range(256)), "not a text file"),
        (b"PK\x03\x04" + bytes(range(256)), "cannot be read as an Excel workbook"),
    ],
)
def test_a_broken_file(tmp_path, content, message):
    with pytest.raises(SaywhyError, match=message):
        read(tmp_path, content, Expected())
