"""Data dictionaries, as people lay them out."""

import csv
import io

import openpyxl
import pandas as pd
import pytest

from saywhy.data.dictionary import Variable
from saywhy.errors import GlossaryError
from saywhy.io.dictionary_codes import apart_from_codes, codes_in, pairs_in
from saywhy.io.glossaries import as_glossary

PLAN = Variable("plan", ("Price plan",), meanings={"1": "basic", "2": "gold, with support"})
WAIT = Variable("wait", ("Wait",), "days", missing=("-9",))

LAYOUTS = {
    "wide": """name,description,unit,values,missing
plan,Price plan,,"1 = basic; 2 = gold, with support",
wait,Wait,days,0 - 30,-9""",
    "other headers, a title and short lines": """Codebook
Version 2,of May

No.,Column,Field Name,Type,Definition,Value Labels,Unit(s),Missing Value Codes
1,A,plan,int,Price plan,"1: basic
2: gold, with support"
2,B,wait,int,Wait,-,days,-9 = not recorded""",
    "codes in the description": """Variable;Meaning;UoM;Null values
plan;"Price plan (1 = basic; 2 = gold, with support)";n/a;none
wait;Wait;days;-9""",
    "long": """variable,label,unit,code,meaning,missing
plan,Price plan,,1,basic,
plan,Price plan,,2,"gold, with support",
wait,Wait,days,,,-9""",
    "long, named once": """field,description,units,value,label,missing
plan,Price plan,,1,basic,
,,,2,"gold, with support",
wait,Wait,days,,,-9""",
    "long, with one column of words": """name,code,label,unit,missing
plan,,Price plan,,
,1,basic,,
,2,"gold, with support",,
wait,,Wait,days,-9""",
    "codes below the description, and sections": """name,description,unit,missing
plan,Price plan,,
,1 : basic,,
,"2 : gold, with support",,
wait,Wait,days,-9
,Other columns,,""",
    "a list over several lines": """name\tlabel\tvalues\tunit\tmissing
plan\tPrice plan\t1 = basic\t\t
\t\t2 = gold, with support\t\t
wait\tWait\t\tdays\t-9""",
}


def variables(source):
    glossary = as_glossary(source)
    return [glossary.variable(name) for name in dict.fromkeys(v.name for v in glossary.variables)]


def saved(tmp_path, text):
    (tmp_path / "codes.csv").write_text(text)
    return tmp_path / "codes.csv"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_says_the_same(tmp_path, layout):
    assert variables(saved(tmp_path, LAYOUTS[layout])) == [PLAN, WAIT]


def test_a_frame_says_the_same_with_its_names_as_the_index_and_its_codes_as_floats():
    frame = pd.read_csv(io.StringIO(LAYOUTS["long"]))
    assert variables(frame) == variables(frame.set_index("variable")) == [PLAN, WAIT]


def test_a_sheet_of_variables_joins_a_sheet_of_values_with_merged_cells(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for title, text in {
        "Variables": "Name,Label,Unit,Missing\nplan,Price plan\nwait,Wait,days,-9",
        "Values": 'Our codes\n\nVariable,Value,Label\nPLAN,1,basic\nPLAN,2,"gold, with support"',
    }.items():
        sheet = book.create_sheet(title)
        for row in csv.reader(io.StringIO(text)):
            sheet.append([int(cell) if cell.lstrip("-").isdigit() else cell for cell in row])
    sheet.merge_cells("A4:A5")
    book.save(tmp_path / "codes.xlsx")
    assert variables(tmp_path / "codes.xlsx") == [PLAN, WAIT, PLAN]


def test_names_that_differ_only_in_case_keep_their_own_descriptions(tmp_path):
    found = variables(saved(tmp_path, "name,label\nT,Temperature\nt,Time"))
    assert [one.descriptions for one in found] == [("Temperature",), ("Time",)]


def test_a_column_of_ticks_marks_the_codes_for_a_gap(tmp_path):
    text = "name,code,meaning,missing\npain,1,mild,no\npain,8,skipped,yes"
    assert variables(saved(tmp_path, text))[0].missing == ("8",)


@pytest.mark.parametrize(
    "cell",
    [
        *("1=low, 2=very high", "1=low 2=very high", "1 = low / 2 = very high"),
        *("1 - low\n2 - very high", "1-low; 2-very high", "1) low 2) very high"),
        *("1. low\n2. very\nhigh", "1, low | 2, very high", "1 'low' 2 'very high'"),
        *("{1: 'low', 2: 'very high'}", "1 low; 2 very high", "low (1), very high (2)"),
        *("low = 1; very high = 2", "1 -> low\n2 -> very high", "1 = low ... 2 = very high"),
    ],
)
def test_a_list_of_codes_however_it_is_typed(cell):
    assert pairs_in(cell) == [("1", "low"), ("2", "very high")]


@pytest.mark.parametrize(
    "cell",
    ["0 - 100", "1, 2, 3", "red, blue", "1 year, 2 years", "18 to 25; 26 to 35", "min: 0, max: 9"],
)
def test_a_range_or_a_bare_list_gives_no_meanings(cell):
    assert pairs_in(cell) == []


def test_a_meaning_may_hold_the_marks_of_its_list():
    assert pairs_in("K1 : 0 <= x < 1,000\nK2 : if not K1 : other") == [
        ("K1", "0 <= x < 1,000"),
        ("K2", "if not K1 : other"),
    ]
    assert apart_from_codes("Days away (-1 means never left)")[1] == [("-1", "never left")]
    assert apart_from_codes("Ratio of 1:1 meetings") == ("Ratio of 1:1 meetings", [])
    assert codes_in("-1, 97-99 or '?'") == ["-1", "97", "98", "99", "?"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("plan,Price plan\nwait,Wait", "needs a header with 'name'"),
        ("name,type\nplan,int", "one of 'label', 'description'"),
        ("name,label\nplan,basic\nplan,gold", "in a column headed 'code'"),
        ("name,code,meaning\nplan,1,basic\nplan,1,gold", "means both 'basic' and 'gold'"),
        ("name,label,missing\nplan,Plan,0\nwait,Wait,177", "'missing codes' or 'missing count'"),
        ("name,values\nplan,1 = basic, 2 = gold\nwait,\nage,", "line 2 has more cells"),
    ],
)
def test_an_ambiguous_layout_is_refused(tmp_path, text, message):
    with pytest.raises(GlossaryError, match=rf"codes\.csv: .*{message}"):
        as_glossary(saved(tmp_path, text))
