"""Measure the shipped narrator, and one that is trained on the letters of examples/letters.

python benchmarks/narrator.py FOLDER [tables] [imports] [shapes] [letters] [logistic]
"""

import argparse
import re
import runpy
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from itertools import islice, product
from pathlib import Path

import pandas as pd
from public_tables import Case, cases
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

import saywhy
from saywhy.checking.checker import Checker
from saywhy.data.explanation import LENGTHS
from saywhy.training.narrator import corpus
from saywhy.writing.transformer import folder
from saywhy.writing.transformer.decoding import Transformer
from saywhy.writing.writer import Writer

LETTERS = Path(__file__).parent.parent / "examples" / "letters"
ROWS, IMPORTED = 300, 50  # of each table


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / whole:.2%})"


def explained(case: Case, rows: int | None = None, **settings) -> saywhy.Explanations:
    explainer = saywhy.Explainer(
        case.model, case.table, target=case.target, **case.settings, **settings
    )
    return explainer.explain(case.table[:rows])


def written(chosen: list[Case], narrator: str) -> None:
    for case, length in product(chosen, LENGTHS):
        found = explained(case, ROWS, length=length, narrator=narrator)
        own = sum(one.narrator == "transformer" for one in found)
        print(f"{case.name}, {length}:", share(own, len(found)), flush=True)


def tables(data: Path, narrator: str) -> None:
    written(list(cases(data)), narrator)


def logistic(data: Path, narrator: str) -> None:
    """In log-odds the base is not the average, which is all that a format 1 narrator knew."""
    chosen = []
    for case in islice(cases(data), 3):
        model = clone(case.model).set_params(
            **{case.model.steps[-1][0]: LogisticRegression(max_iter=1000)}
        )
        model.fit(case.table[case.model.feature_names_in_], case.table[case.target])
        chosen.append(replace(case, model=model))
    written(chosen, narrator)


def imports(data: Path, narrator: str) -> None:
    """The weights of some rows of each table, narrated with more and more left out."""
    is_own = defaultdict(list)
    for case in cases(data):
        records = [one.to_dict() for one in explained(case, IMPORTED, narrator="grammar")]
        weights = pd.DataFrame({f["name"]: f["weight"] for f in r["factors"]} for r in records)
        weights = weights.filter(case.table.columns).fillna(0)  # a group is no column
        first, rows = records[0], case.table[:IMPORTED]
        is_many = len(first.get("labels", ())) > 2
        task = {"labels": first.get("labels"), "scale": first["scale"], "target": case.target}
        task["positive"] = "predicted" if is_many else first.get("toward")
        outputs = getattr(case.model, "predict_proba", case.model.predict)(rows)
        given = {
            "no background or base": (weights, task | {"rows": rows, "predictions": outputs}),
            "no values": (weights, task | {"predictions": outputs}),
            "no outcome": (weights, task | {"rows": rows}),
            "no signs": (weights.abs(), {"rows": rows, "scale": "share"}),
        }
        if is_many:  # whose weights are about the outcome
            del given["no outcome"]
        for (lack, (frame, settings)), length in product(given.items(), LENGTHS):
            found = saywhy.narrate(frame, length=length, narrator=narrator, **settings)
            is_own[lack] += [one.narrator == "transformer" for one in found]
    for lack, own in is_own.items():
        print(f"With {lack}:", share(sum(own), len(own)))


def shapes(_: Path, narrator: str) -> None:
    trained = folder.shipped() if narrator == "transformer" else folder.read(Path(narrator))
    transformer, passes, same = Transformer(trained), defaultdict(list), 0
    for wording, plans in islice(corpus.invented_plans("benchmark", held_out=True), 2500):
        checker = Checker(wording)
        for plan, beams in zip(
            plans, transformer.narrate(plans, [wording] * len(plans), 0), strict=True
        ):
            text = next((text for text in beams if checker.passes(text, plan.evidence)), None)
            passes[corpus.shape(plan)].append(text is not None)
            same += text == Writer(wording).write(plan.messages)
    plans, passed = sum(map(len, passes.values())), sum(map(sum, passes.values()))
    print("Held-out plans with a supported text:", share(passed, plans))
    print("Of those, word for word the phrasebook's:", share(same, passed))
    by_shape = sum(sum(results) / len(results) for results in passes.values()) / len(passes)
    print(f"Mean over {len(passes)} shapes, each weighted equally: {by_shape:.2%}")
    print("Shapes with no failure at all:", share(sum(map(all, passes.values())), len(passes)))


def letters(*_: object) -> None:
    lender, glossary = runpy.run_path(str(LETTERS / "write_letters.py")), LETTERS / "glossary.toml"
    with tempfile.TemporaryDirectory() as scratch:

        def run(*command: str) -> None:
            saywhy_command = [sys.executable, "-m", "saywhy", *command, "--glossary", glossary]
            subprocess.run(saywhy_command, cwd=scratch, check=True)

        lender["main"](Path(scratch))
        start = time.perf_counter()
        run("train", "narrator", "letters.jsonl", "--out", "narrator")
        print(f"Trained on 300 letters in {time.perf_counter() - start:.0f} s")
        run("explain", "model.skops", "new.csv", "--narrator", "narrator", "--out", "new.jsonl")
        new = saywhy.load(Path(scratch) / "new.jsonl")

    def wording(text: str) -> str:
        return re.sub(r"(under |over )?\d[\d,.]*( years?)?", "_", text)

    styled = sum(wording(one.text) == wording(lender["letter"](one.to_dict())) for one in new)
    supported = sum(saywhy.check(one.text, one, glossary).status == "supported" for one in new)
    print(
        "Letters from the transformer:",
        share(sum(one.narrator == "transformer" for one in new), len(new)),
    )
    print("Word for word the lender's own, numbers aside:", share(styled, len(new)))
    print("Supported after saving and loading:", share(supported, len(new)))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (tables, imports, shapes, letters, logistic)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the seven CSV files")
    parser.add_argument("parts", nargs="*", default=list(parts), help="by default, all five")
    parser.add_argument(
        "--narrator", default="transformer", help="a folder, in place of the shipped one"
    )
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments.folder, arguments.narrator)
