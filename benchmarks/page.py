"""Open a page of 10,000 Telco cases in Chromium: python benchmarks/page.py FOLDER

The peer is the same texts as a plain HTML table, from pandas.
"""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from playwright.sync_api import sync_playwright
from public_tables import cases
from what_ifs import WANTED, explainer

CASES, RUNS = 10_000, 5
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def seconds_to_open(browser, path: Path) -> float:
    page, start = browser.new_page(), time.perf_counter()
    page.goto(path.as_uri())
    page.evaluate(PAINTED)
    seconds = time.perf_counter() - start
    page.close()
    return seconds


if __name__ == "__main__":
    telco = next(cases(Path(sys.argv[1])))
    rows = pd.concat([telco.table] * 2)[:CASES]
    explanations = explainer(telco, WANTED["telco"]).explain(rows)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        ours, table = Path(folder, "reasons.html"), Path(folder, "table.html")
        explanations.save(ours)
        explanations.to_frame().to_html(table)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for path in ours, table:
            seconds = statistics.median(seconds_to_open(browser, path) for _ in range(RUNS))
            print(f"{path.name}: {path.stat().st_size / 1e6:.1f} MB, opens in {seconds:.2f} s")
