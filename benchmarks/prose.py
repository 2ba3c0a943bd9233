"""Measure the prose on seven public tables, by shape, with and without a glossary.

python benchmarks/prose.py FOLDER [--rows 700] [--texts FILE]
"""

import argparse
import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from public_tables import Case, cases
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

import saywhy
from saywhy.checking.parser import Parser
from saywhy.data.explanation import LENGTHS
from saywhy.data.messages import Mention, Rest
from saywhy.data.record import read_evidence
from saywhy.io.glossaries import as_glossary
from saywhy.language.wording import Wording
from saywhy.planning.shapes import is_flagged, shape_of

GLOSSARIES = Path(__file__).with_name("glossaries")
RELATIVE = r"same way|other way|plays? a part|reinforces? this|but not enough|the one before"
NUMBER = r"(?<![\w.,])\d[\d,.]*"
USERS_WORDS = "feature", "phrase", "band", "label", "rival", "name"
OF_STANDARD = "over six numbers", '"typical" 3 times', '"chance" 4 times'


def with_logistic_titanic(folder: Path) -> Iterator[Case]:
    """Its fares are skewed, so the typical fare and the mean lie far apart."""
    for case in cases(folder):
        yield case
        if case.name == "titanic":
            model = clone(case.model)
            model.steps[-1] = "logistic", LogisticRegression(max_iter=1000)
            model.fit(case.table[case.model.feature_names_in_], case.table[case.target])
            yield replace(case, name="titanic, logistic", model=model)


def measured(case: Case, has_glossary: bool, length: str, rows: int) -> pd.DataFrame:
    path = GLOSSARIES / f"{case.name.partition(',')[0]}.toml"
    glossary = as_glossary(path if has_glossary else None)
    settings = case.settings | {"target": case.target, "glossary": glossary, "length": length}
    sample = case.table.sample(min(rows, len(case.table)), random_state=0)
    with tempfile.TemporaryDirectory() as scratch:
        saved = Path(scratch) / "records.jsonl"
        saywhy.Explainer(case.model, case.table, **settings).explain(sample).save(saved)
        records = [one.to_dict() for one in saywhy.load(saved)]
    parsers, found, said = {}, [], []
    for record in records:
        evidence = read_evidence(record)
        if (key := Wording.key(evidence)) not in parsers:
            parsers[key] = Parser(Wording.of(evidence, glossary))
        said.append([one for top in parsers[key].parse(record["text"]) for one in top.walk()])
        is_supported = saywhy.check(record["text"], record, glossary).status == "supported"
        facts = {"table": case.name, "glossary": has_glossary, "length": length}
        opening = "flagged" if is_flagged(evidence) else "close" if evidence.is_close else None
        facts |= {"shape": opening or shape_of(evidence), "text": record["text"]}
        found.append(facts | {"not supported": not is_supported} | faults(record, said[-1]))
    return pd.DataFrame(found).assign(**{"reversal": reversals(case, sample, records, said)})


def faults(record: dict, said: list) -> dict:
    text, factors = record["text"], {factor["name"]: factor for factor in record["factors"]}
    told = np.array([factor["weight"] for factor in factors.values() if factor["told"]])
    rest = sum(factor["weight"] for factor in factors.values()) - told.sum()
    strongest, is_full = abs(record["factors"][0]["weight"]), record["length"] == "full"
    # The rest dominates if it outweighs each told factor on its side or, with none, the strongest.
    is_dominant = abs(rest) > max(np.abs(told[told * rest > 0]), default=strongest)
    levels = [factors[one.feature]["percentile"] for one in comparisons(said) if one.level]
    return {
        "complement": has_complement(record),
        "relative direction": bool(re.search(RELATIVE, text)),
        "faint factor": bool((np.abs(told) < (0.05 if is_full else 0.2) * strongest).any()),
        "rest untold": is_dominant and not any(isinstance(one, Rest) for one in said),
        "middling level": any(0.35 <= place <= 0.65 for place in levels),
        "over 25 words": longest_sentence(text, said) > 25,
        "over six numbers": len(re.findall(NUMBER, text)) > 6,
        '"typical" 3 times': text.count("typical") >= 3,
        '"chance" 4 times': text.count("chance") >= 4,
        "words": len(text.split()),
    }


def comparisons(said: list) -> list[Mention]:
    own = (one for one in said if isinstance(one, Mention) and not one.is_change)
    return [one for one in own if one.level or one.typical or one.mean]


def has_complement(record: dict) -> bool:
    """Whether a percentage is the other class's chance, and nothing else that may be told."""
    if len(record.get("labels", ())) != 2:
        return False
    chance = record["prediction"]["scores"][record["labels"].index(record["focus"])]
    others = [record["average"], record["prediction"]["threshold"]]
    own = [chance, *(one if record["focus"] == record["toward"] else 1 - one for one in others)]
    return any(
        abs(told - (1 - chance)) <= 0.005 and all(abs(told - one) > 0.01 for one in own)
        for told in (float(digits) / 100 for digits in re.findall(r"([\d.]+)%", record["text"]))
    )


def longest_sentence(text: str, said: list) -> int:
    """In words, with each of the user's names and phrases counted as one."""
    letters = list(text)
    for message in said:
        spans = [message.spans[field] for field in USERS_WORDS if field in message.spans]
        for start, end in spans:
            letters[start:end] = "x" * (end - start)
    return max(len(one.split()) for one in re.split(r"\.\s", "".join(letters)))


def reversals(case: Case, rows: pd.DataFrame, records: list[dict], said: list[list]) -> np.ndarray:
    """Whether a value that a text compares with, put in the row, fails to move it as implied."""
    trials = []
    for row, (record, messages) in enumerate(zip(records, said, strict=True)):
        factors = {factor["name"]: factor for factor in record["factors"]}
        for one in comparisons(messages):
            factor = factors[one.feature]
            other = factor["mean" if one.is_beside_mean else "typical"]
            trials.append((row, one.feature, other, factor["weight"]))
    owners = [row for row, *_ in trials]
    own = rows.iloc[owners][case.model.feature_names_in_].reset_index(drop=True)
    changed = own.astype({name: float for _, name, *_ in trials})
    for place, (_, name, other, _) in enumerate(trials):
        changed.loc[place, name] = other
    about = [records[row] for row in owners]
    moves = output(case, own, about) - output(case, changed, about)
    is_reversed = moves * [weight for *_, weight in trials] <= 0
    return np.isin(np.arange(len(records)), np.array(owners)[is_reversed])


def output(case: Case, rows: pd.DataFrame, records: list[dict]) -> np.ndarray:
    """What each record's weights explain, as far as its direction goes."""
    if "labels" not in records[0]:
        return case.model.predict(rows)
    found = []
    for scores, record in zip(np.log(case.model.predict_proba(rows)), records, strict=True):
        by_label = dict(zip(record["labels"], scores, strict=True))
        found.append(by_label[record["toward"]] - by_label.get(record.get("versus"), 0))
    return np.array(found)


def summary(texts: pd.DataFrame) -> pd.Series:
    counted = texts.drop(columns=["glossary", *OF_STANDARD], errors="ignore").select_dtypes(bool)
    standard, words = texts[texts["length"] == "standard"], texts.groupby("length")["words"]
    shares = {name: f"{standard[name].mean():.1%}" for name in OF_STANDARD}
    medians = ", ".join(f"{words.median().get(length, np.nan):.0f}" for length in LENGTHS)
    return pd.Series({"texts": len(texts), **counted.sum(), **shares, "median words": medians})


def show(texts: pd.DataFrame, *keys: str) -> None:
    table = texts.groupby(list(keys)).apply(summary, include_groups=False).reset_index()
    for cells in table.columns, ["---"] * table.shape[1], *table.to_numpy():
        print("|", " | ".join(map(str, cells)), "|")
    print()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the seven CSV files")
    parser.add_argument("--rows", type=int, default=700, help="of each table, drawn at random")
    parser.add_argument("--texts", type=Path, help="a CSV file for every text and its measures")
    arguments = parser.parse_args()
    runs = product(with_logistic_titanic(arguments.folder), (True, False), LENGTHS)
    texts = pd.concat(measured(*run, arguments.rows) for run in runs)
    if arguments.texts:
        texts.to_csv(arguments.texts, index=False)
    show(texts, "glossary")
    show(texts, "glossary", "shape")
    show(texts, "glossary", "table")
