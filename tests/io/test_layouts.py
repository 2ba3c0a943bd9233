"""Tables that are not one header over rows of plain cells."""

import io

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
import xlwt

from saywhy import SaywhyError
from saywhy.io.cells import known_of
from saywhy.io.expected import Expected, Notation
from saywhy.io.reader import open_table

CLEAN = {"city": ["Le Havre", "Le Havre", "Oslo"], "income": [17600, 900, 5], "debt": [1.5, 2, 3]}
ROWS = [list(row) for row in zip(*CLEAN.values(), strict=True)]
BY_MODEL_OR_NOT = pytest.mark.parametrize("expected", [Expected(list(CLEAN)), Expected()])


@pytest.fixture
def read(tmp_path):
    def read(content, expected):
        (tmp_path / "table").write_bytes(content.encode() if isinstance(content, str) else content)
        return open_table(tmp_path / "table", expected, Notation()).take().to_dict("list")

    return read


def xlsx(rows, merged=(), style="General"):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for top, bottom, left, right in merged:
        book.active.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    book.active["A2"].number_format = style
    book.save(content := io.BytesIO())
    return content.getvalue()


def xls(rows, merged=(), style="General"):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Rows", cell_overwrite_ok=True)
    for number, row in enumerate(rows):
        for place, cell in enumerate(row):
            sheet.write(number, place, cell, xlwt.easyxf(num_format_str=style))
    for top, bottom, left, right in merged:
        sheet.write_merge(top, bottom, left, right, rows[top][left])
    book.save(content := io.BytesIO())
    return content.getvalue()


def by_xlsxwriter(rows, result=0):
    with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            for place, cell in enumerate(row):
                sheet.write(number, place, cell, *[None, result] * str(cell).startswith("="))
    return content.getvalue()


@BY_MODEL_OR_NOT
@pytest.mark.parametrize("save", [xlsx, xls])
@pytest.mark.parametrize(
    ("rows", "merged"),
    [
        ([list(CLEAN), *ROWS], [(1, 2, 0, 0)]),
        ([["Loans, by city"], list(CLEAN), *ROWS], [(0, 0, 0, 2)]),
        ([["city", "Money"], [None, "income", "debt"], *ROWS], [(0, 1, 0, 0), (0, 0, 1, 2)]),
        ([["Place", "Money"], list(CLEAN), *ROWS], [(0, 0, 1, 2)]),
        ([list(CLEAN), ROWS[0], [], *ROWS[1:]], [(1, 2, place, place) for place in range(3)]),
    ],
    ids=["a city", "a title", "a header, downward", "a header, across", "a tall row"],
)
def test_merged_cells(read, save, rows, merged, expected):
    assert read(save(rows, merged), expected) == CLEAN


@BY_MODEL_OR_NOT
def test_a_header_of_two_rows_that_was_saved_as_csv(read, expected):
    body = pd.DataFrame(CLEAN).to_csv(header=False, index=False)
    assert read(f"city,Money,\n,income,debt\n{body}", expected) == CLEAN


def test_a_name_that_two_groups_share_takes_its_groups(read):
    content = "city,Income,,Debt,\n,min,max,min,max\nOslo,1,2,3,4\n"
    assert read(content, Expected(["income_max", "debt_min"]))["debt_min"] == [3]


@pytest.mark.parametrize("save", [xlsx, by_xlsxwriter])
def test_a_formula_with_no_saved_result_is_refused_where_it_is_needed(read, save):
    content = save([list(CLEAN), ["Oslo", "=17000+600", 1], ROWS[1]])
    with pytest.raises(SaywhyError, match=r"cell B2 has a formula with no saved result.* save it"):
        read(content, Expected(list(CLEAN)))
    assert read(content, Expected(["city", "debt"]))["debt"] == [1, 2]
    with pytest.raises(SaywhyError, match="cell A3"):
        read(save([["a", "b"], [1, 2], ["=A2", "=B2"]]), Expected())


def test_a_formula_gives_its_saved_result(read):
    content = by_xlsxwriter([list(CLEAN), ["Le Havre", "=17000+600", 1.5], *ROWS[1:]], 17600)
    assert read(content, Expected()) == CLEAN


@BY_MODEL_OR_NOT
@pytest.mark.filterwarnings("ignore:The header of .* is one short")
@pytest.mark.parametrize("names", [["1", "2", "3"], None])
@pytest.mark.parametrize(
    ("separator", "decimal", "quote"),
    [(" ", ".", '"'), (" ", ",", '"'), (",", ".", '"'), ("\t", ".", ""), (",", ".", "")],
)
def test_the_tables_that_r_writes(read, expected, names, separator, decimal, quote):
    def line(cells):
        return separator.join(
            f"{quote}{cell}{quote}" if isinstance(cell, str) else str(cell).replace(".", decimal)
            for cell in cells
        )

    rows = [[name, *row] for name, row in zip(names, ROWS, strict=True)] if names else ROWS
    found = read("\n".join(map(line, [CLEAN, *rows])), expected)
    assert found == ({"Unnamed: 0": found["Unnamed: 0"]} if names else {}) | CLEAN


def test_spaces_part_cells_only_where_they_make_a_table(read):
    assert read("  a    b\n 10  2.5\n  7   -1\n", Expected()) == {"a": [10, 7], "b": [2.5, -1]}
    assert list(read("full name\nAnn Lee\nBo Ek\n", Expected())) == ["full name"]
    assert list(read("loan term\n36 months\n", Expected(["loan term"]))) == ["loan term"]
    with pytest.raises(SaywhyError, match=r"line 2 has 4.* the separator, a space"):
        read("city income debt\nLe Havre 1 2\nOslo 3 4\n", Expected(list(CLEAN)))


def test_a_comma_in_every_row_is_not_taken_for_a_rows_name(read):
    with pytest.raises(SaywhyError, match="2 columns, but line 2 has 3"):
        read("income,age\n1,200,41\n2,500,33\n", Expected())


def beside(*background):
    return Expected(["rate"], {"rate": known_of(pd.Series(background))})


@pytest.mark.parametrize(("background", "rate"), [((0.01, 0.05, 0.09), 0.0438), ((1, 5, 9), 4.38)])
def test_a_percentage_takes_the_backgrounds_scale(read, background, rate):
    cells = [["rate", "n"], [0.0438, 1]]
    sheets = [save(cells, style="0.00%") for save in (xlsx, xls)]
    for content in "rate,n\n4.38%,1\n", "rate;n\n4,38 %;1\n", '{"rate": "4.38%"}', *sheets:
        assert read(content, beside(*background))["rate"] == [rate]


@pytest.mark.parametrize(
    ("background", "cell"),
    [((0.2, 0.5, 0.9), "0.4%"), ((0.3, 0.5, 0.8, 3, 4), "6%"), ((1.5, 2.5, 4), "250%")],
)
def test_a_percentage_that_fits_either_scale_is_refused(read, background, cell):
    with pytest.raises(SaywhyError, match=f"'{cell}' on line 2 is a percentage"):
        read(f"rate,n\n{cell},1\n", beside(*background))
