"""One table, saved in each of the ways that people save tables."""

import unicodedata
from functools import partial

import numpy as np
import pandas as pd
import xlwt

YES_NO = {"yes": True, "no": False}


def as_csv(table, path, edit=str, encoding="utf-8", index=False, **options):
    path.write_bytes(edit(table.to_csv(index=index, **options)).encode(encoding))


def as_excel(table, path, title=None, notes=False):
    with path.open("wb") as file, pd.ExcelWriter(file, engine="openpyxl") as book:
        if notes:
            pd.DataFrame({"About": ["Exported in March"]}).to_excel(book, sheet_name="Notes")
        table.to_excel(book, sheet_name="Rows", index=False, startrow=2 if title else 0)
        if title:
            book.sheets["Rows"]["A1"] = title


def as_old_excel(table, path):
    book, day = xlwt.Workbook(), xlwt.easyxf(num_format_str="DD/MM/YYYY hh:mm")
    sheet = book.add_sheet("Rows")
    for number, row in enumerate([list(table), *table.astype(object).to_numpy()]):
        for place, cell in enumerate(row):
            if not pd.isna(cell):
                sheet.write(number, place, cell, *[day] * isinstance(cell, pd.Timestamp))
    book.save(str(path))


def as_json(table, path):
    table.to_json(path, orient="records", lines=True, date_format="iso", double_precision=10)


def as_parquet(table, path):
    table.to_parquet(path)


def changed(save, change, kinds, **options):
    """With each value of those kinds changed. An id, in the first column, is left alone."""

    def form(table, path):
        table = table.copy()
        for name in table.iloc[:, 1:].select_dtypes(kinds):
            table[name] = table[name].astype(object).map(change, na_action="ignore")
        save(table, path, **options)

    return form


def respelled(change):
    return lambda table, path: changed(as_csv, change, TEXT)(table.rename(columns=change), path)


def truths(true, false, save=as_csv):
    def spelled(cell):
        truth = YES_NO.get(cell.lower(), cell) if isinstance(cell, str) else cell
        return {True: true, False: false}.get(truth, cell)

    return changed(save, spelled, [*TEXT, "bool"])


def dates(layout, save=as_csv):
    def spelled(moment):
        return moment.strftime(layout + " %H:%M" * (moment != moment.normalize()))

    return changed(save, spelled, "datetime")


def fractions_as_text(table, path):
    """Whole numbers as text may be codes, so without a background they would stay text."""
    own = table.select_dtypes(["float", "datetime"]).astype(object)
    table.assign(**own.map(lambda cell: " " if pd.isna(cell) else str(cell))).to_parquet(path)


def grouped(thousands, decimal):
    marks = str.maketrans(",.", thousands + decimal)
    return lambda number: f"{number:,}".translate(marks)


TEXT = ["object", "string", "category"]

FORMS = {
    "semicolons and decimal commas": partial(as_csv, sep=";", decimal=","),
    "quoted decimal commas": partial(as_csv, decimal=","),
    "tabs": partial(as_csv, sep="\t"),
    "byte-order mark": partial(as_csv, encoding="utf-8-sig"),
    "UTF-16": partial(as_csv, sep="\t", encoding="utf-16"),
    "Windows-1252 and CRLF": partial(as_csv, encoding="cp1252", lineterminator="\r\n"),
    "decomposed accents": partial(as_csv, edit=partial(unicodedata.normalize, "NFD")),
    "a title": partial(as_csv, edit=lambda text: f"Quarterly export\nBy region, March\n\n{text}"),
    "Excel's line for the separator": partial(as_csv, sep=";", edit="sep=;\n".__add__),
    "empty rows": partial(as_csv, edit=lambda text: text.replace("\n", "\n\n,,,\n")),
    "an index column": partial(as_csv, index=True),
    "columns in another order": lambda table, path: as_csv(table.iloc[:, ::-1], path),
    "spaces": respelled(" {} ".format),
    "capitals": respelled(str.upper),
    "small letters": respelled(str.lower),
    "a blank for a gap": partial(as_csv, na_rep=" "),
    **{f"{gap} for a gap": partial(as_csv, na_rep=gap) for gap in ("NA", "NULL", "#N/A", "?", "-")},
    "thousands": changed(as_csv, grouped(",", "."), np.number),
    "thousands with points": changed(as_csv, grouped(".", ","), np.number, sep=";"),
    "thousands with spaces": changed(as_csv, grouped("\u00a0", ","), np.number, sep=";"),
    "TRUE and FALSE": truths("TRUE", "FALSE"),
    "Y and N": truths("Y", "N"),
    "day first": dates("%d/%m/%Y"),
    "month first": dates("%m/%d/%Y"),
    "dates with points": dates("%d.%m.%Y"),
    "months by name": dates("%B %d, %Y"),
    "short months and years": dates("%d-%b-%y"),
    "Excel": as_excel,
    "Excel with a title and notes": partial(as_excel, title="Quarterly export", notes=True),
    "Excel with numbers as text": changed(as_excel, grouped(".", ","), "float"),
    "Excel with TRUE and FALSE": truths(True, False, as_excel),
    "Excel 97": as_old_excel,
    "JSON Lines": as_json,
    "Parquet": as_parquet,
    "Parquet in capitals": changed(as_parquet, str.upper, TEXT),
    "Parquet with fractions and dates as text": fractions_as_text,
}
