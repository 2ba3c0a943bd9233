"""Measure the what-ifs beside exhaustive search and DiCE, which needs: pip install dice-ml

python benchmarks/what_ifs.py FOLDER [search] [speed]
"""

import argparse
import contextlib
import io
import time
import warnings
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from public_tables import Case, cases
from sklearn.base import clone

import saywhy

SEARCHED = 300  # rows of each table and aim that exhaustive search is run on
TIMED = 30  # rows that DiCE is run on

CHANGES = {
    "telco": {
        **dict.fromkeys(["Contract", "PaymentMethod", "PaperlessBilling"], "any"),
        **dict.fromkeys(["TechSupport", "OnlineSecurity"], "any"),
        "MonthlyCharges": "down",
    },
    "german": {
        **dict.fromkeys(["credit_amount", "duration_months", "installment_rate"], "down"),
        **dict.fromkeys(["savings_status", "other_debtors"], "any"),
    },
}
LINKED = {"telco": [["InternetService", "TechSupport", "OnlineSecurity"]], "german": []}
WANTED = {"telco": "No", "german": "good"}


def two_tables(data: Path) -> list[Case]:
    """Trees flip at narrow steps that a linear model lacks, so German credit has both."""
    telco, german = (case for case in cases(data) if case.name in CHANGES)
    trees = clone(german.model)
    trees.steps[-1] = "trees", LGBMClassifier(verbose=-1)
    trees.fit(german.table.drop(columns=german.target), german.table[german.target])
    return [telco, german, replace(german, model=trees)]


def title(case: Case) -> str:
    estimator = case.model[-1]
    return f"{case.name}, {type(getattr(estimator, 'estimator', estimator)).__name__}"


def explainer(case: Case, toward: str | None) -> saywhy.Explainer:
    features = {name: {"change": way} for name, way in CHANGES[case.name].items()}
    rules = {"toward": toward, "linked": LINKED[case.name]}
    glossary = {"features": features, "what_if": rules}
    return saywhy.Explainer(
        case.model, case.table, target=case.target, glossary=glossary, **case.settings
    )


def decisions(case: Case, rows: pd.DataFrame) -> np.ndarray:
    if "threshold" not in case.settings:
        return case.model.predict(rows)
    is_bad = case.model.predict_proba(rows)[:, 0] >= case.settings["threshold"]
    return np.where(is_bad, "bad", "good")


def allowed(case: Case, row: pd.Series, names: tuple[str, ...]) -> pd.DataFrame:
    """Every allowed change of just these columns."""
    values = []
    for name in names:
        seen = case.table[name].dropna().unique()
        values.append(
            seen[seen < row[name] if CHANGES[case.name][name] == "down" else seen != row[name]]
        )
    changes = pd.MultiIndex.from_product(values, names=names).to_frame(index=False)
    changed = case.table.loc[[row.name] * len(changes)].reset_index(drop=True).assign(**changes)
    for group in LINKED[case.name]:
        changed = changed.merge(case.table[group].drop_duplicates())
    return changed


def fewest_changes(case: Case, row: pd.Series, label: str) -> int | None:
    for size in (1, 2, 3):
        for names in combinations(CHANGES[case.name], size):
            changed = allowed(case, row, names)
            if len(changed) and (decisions(case, changed) != label).any():
                return size
    return None


def is_allowed(case: Case, row: pd.Series, changes: dict) -> bool:
    is_free = changes.keys() <= CHANGES[case.name].keys() and len(changes) <= 3
    own = pd.DataFrame([{**row, **changes}])
    return (
        is_free
        and all(
            len(own[group].merge(case.table[group])) > 0
            for group in [*LINKED[case.name], *([name] for name in changes)]
        )
        and all(CHANGES[case.name][n] == "any" or v < row[n] for n, v in changes.items())
    )


def search(data: Path) -> None:
    print(
        "| table, model | aim | sought | told | flip | allowed "
        "| of those that can flip | fewest features |"
    )
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for case in two_tables(data):
        for toward in WANTED[case.name], None:
            records = [one.to_dict() for one in explainer(case, toward).explain(case.table)]
            sought = {n: one for n, one in enumerate(records) if one["what_if"] is not None}
            told = {n: one["what_if"][0]["changes"] for n, one in sought.items() if one["what_if"]}
            labels = {n: one["prediction"]["label"] for n, one in sought.items()}
            changed = pd.DataFrame([{**case.table.loc[n], **one} for n, one in told.items()])
            flips = sum(decisions(case, changed) != [labels[n] for n in told])
            kept = sum(is_allowed(case, case.table.loc[n], one) for n, one in told.items())
            sample = np.random.default_rng(2).choice(list(sought), SEARCHED, replace=False)
            sizes = {n: fewest_changes(case, case.table.loc[n], labels[n]) for n in sample}
            can = [n for n, size in sizes.items() if size]
            got = [n for n in can if n in told]
            fewest = sum(len(told[n]) == sizes[n] for n in got)
            cells = [f"{count:,}" for count in (len(sought), len(told), flips, kept)]
            cells += [f"{len(got)} of {len(can)}", f"{fewest} of {len(got)}"]
            print(f"| {title(case)} | {toward or 'either'} | {' | '.join(cells)} |", flush=True)


def speed(data: Path) -> None:
    print("| table, model | aim | DiCE, a row | DiCE finds | the search | the whole explanation |")
    print("|---|---|--:|--:|--:|--:|")
    for case, either in product(two_tables(data), (False, True)):
        toward = None if either else WANTED[case.name]
        rows, whole = case.table[decisions(case, case.table) != toward], explainer(case, toward)
        search_alone = _timed(whole._inquiry, "_what_ifs")
        start = time.perf_counter()
        whole.explain(rows)
        ours = [seconds / len(rows) for seconds in (sum(search_alone), time.perf_counter() - start)]
        theirs, found = _dice(case, rows.dropna().sample(TIMED, random_state=0), toward)
        ratios = " | ".join(f"{theirs / seconds:,.0f}x" for seconds in ours)
        cells = title(case), toward or "either", f"{1000 * theirs:.0f} ms", f"{found} of {TIMED}"
        print(f"| {' | '.join(cells)} | {ratios} |", flush=True)


def _timed(owner: object, name: str) -> list[float]:
    function, seconds = getattr(owner, name), []

    def timed(*arguments):
        start = time.perf_counter()
        result = function(*arguments)
        seconds.append(time.perf_counter() - start)
        return result

    setattr(owner, name, timed)
    return seconds


def _dice(case: Case, rows: pd.DataFrame, toward: str | None) -> tuple[float, int]:
    """Its default method, asked for one what-if from the same columns."""
    import dice_ml
    from raiutils.exceptions import UserConfigValidationException

    columns = list(case.model.feature_names_in_)
    table = case.table.dropna()[[*columns, case.target]]
    table = table.astype(dict.fromkeys(table.select_dtypes("str"), object))
    numbers = list(table[columns].select_dtypes("number"))
    dice = dice_ml.Dice(
        dice_ml.Data(dataframe=table, continuous_features=numbers, outcome_name=case.target),
        dice_ml.Model(model=case.model, backend="sklearn"),
        method="random",
    )
    start, found = time.perf_counter(), 0
    for index, row in rows.iterrows():
        ranges = {
            name: [table[name].min(), row[name]]
            for name, way in CHANGES[case.name].items()
            if way == "down"
        }
        with (
            contextlib.suppress(UserConfigValidationException),  # it found none
            contextlib.redirect_stderr(io.StringIO()),
            contextlib.redirect_stdout(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
        ):
            dice.generate_counterfactuals(
                table.loc[[index], columns],
                total_CFs=1,
                desired_class=list(case.model.classes_).index(toward) if toward else "opposite",
                features_to_vary=list(CHANGES[case.name]),
                permitted_range=ranges,
                random_seed=0,
            )
            found += 1
    return (time.perf_counter() - start) / len(rows), found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the seven CSV files")
    parser.add_argument("parts", nargs="*", default=["search", "speed"])
    arguments = parser.parse_args()
    for part in arguments.parts:
        globals()[part](arguments.folder)
