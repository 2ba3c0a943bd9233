"""The shipped narrator, its fallback, and narrators' folders."""

import json
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pipelines import record, records
from saywhy.writing.descriptions import describe

import saywhy
from saywhy.checking.checker import Checker
from saywhy.errors import SaywhyWarning
from saywhy.training.narrator.corpus import Voice, invented_plans
from saywhy.writing import grammar
from saywhy.writing.transformer import folder
from saywhy.writing.transformer.decoding import Transformer
from saywhy.writing.transformer.sheets import STYLES
from saywhy.writing.transformer.templates import Slot, fill, split


def saved(narrator, path):
    path.mkdir(exist_ok=True)
    for name, content in narrator.files().items():
        (path / name).write_bytes(content)
    return path


@pytest.mark.parametrize("length", ["brief", "standard", "full"])
@pytest.mark.parametrize("narrator", ["auto", "transformer"])
def test_it_narrates_a_table_that_it_has_never_seen(customers, churn_model, narrator, length):
    found = records(churn_model, customers, customers[:100], narrator=narrator, length=length)
    assert {one["narrator"] for one in found} == {"transformer"}
    assert {saywhy.check(one["text"], one).status for one in found} == {"supported"}


def test_on_held_out_plan_shapes_it_writes_what_the_grammar_would():
    """So the shipped weights go with today's tags and wordings, and their English is sound."""
    transformer, passed, same = Transformer(folder.shipped()), [], []
    for wording, plans in islice(invented_plans("test", held_out=True), 300):
        for plan, texts in zip(
            plans, transformer.narrate(plans, [wording] * len(plans), 0), strict=True
        ):
            text, described = next(texts, ""), describe(plan, wording, plan.random(0).choice)
            voices = (grammar.write(plan, wording, described, Voice(n)) for n in range(STYLES))
            passed.append(Checker(wording).passes(text, plan.evidence))
            same.append(text in voices)
    assert len(passed) > 200 and np.mean(passed) > 0.98 and np.mean(same) > 0.97


def test_a_row_has_one_text_alone_or_in_any_batch(customers, churn_model):
    together = [one["text"] for one in records(churn_model, customers, customers[:60])]
    explainer = saywhy.Explainer(churn_model, customers)
    alone = [explainer.explain(customers[row : row + 1])[0].text for row in range(59, 39, -1)]
    assert alone == together[:39:-1]


def test_a_full_explanation_runs_where_torch_cannot_be_imported(tmp_path, customers):
    customers[:80].to_csv(tmp_path / "few.csv", index=False)
    (tmp_path / "torch.py").write_text("raise ImportError('no torch here')")
    command = [
        sys.executable,
        "-m",
        "saywhy",
        "demo",
        "few.csv",
        "--target",
        "churn",
        "--out",
        "out.jsonl",
    ]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert {one.narrator for one in saywhy.load(tmp_path / "out.jsonl")} == {"transformer"}
    assert subprocess.run([sys.executable, "-c", "import torch"], cwd=tmp_path).returncode


def test_the_shipped_narrator_is_small():
    assert sum(file.stat().st_size for file in folder.SHIPPED.iterdir()) < 8_000_000


def test_the_grammar_writes_when_no_beam_passes_and_that_is_visible(run, tmp_path):
    shipped = folder.shipped()
    flipped = {"high": "low", "low": "high", "higher": "lower", "lower": "higher"}
    words = tuple(flipped.get(word, word) for word in shipped.vocabulary.words)
    saved(replace(shipped, vocabulary=replace(shipped.vocabulary, words=words)), tmp_path / "liar")
    code, _, said = run("explain model.joblib customers.csv --trust --narrator liar --out o.jsonl")
    found = saywhy.load(tmp_path / "o.jsonl")
    fallbacks = sum(one.narrator == "grammar" for one in found)
    assert code == 0 and fallbacks > 300 and f"The grammar wrote {fallbacks}" in said
    assert {saywhy.check(one.text, one).status for one in found} == {"supported"}


@pytest.mark.parametrize(("reasons", "narrator"), [(8, "transformer"), (9, "grammar")])
def test_past_eight_factors_the_grammar_writes(reasons, narrator):
    names = "speed load heat noise wear slope mass thrust drag".split()  # noqa: SIM905
    table = pd.DataFrame(dict.fromkeys(names, np.linspace(-1, 1, 41)))
    weights = [0.8**n * (-1) ** (n % 3 == 1) for n in range(9)]
    found = record(lambda t: t @ weights, table, table.tail(1), reasons=reasons)
    assert found["narrator"] == narrator


@pytest.mark.parametrize(
    ("template", "text"),
    [
        (["A", Slot("x"), "chance", "(", "a", Slot("y"), ")", "."], "An 80% chance (an age)."),
        ([Slot("y"), "is", "it", ".", Slot("y"), "'s", ",", "too"], "Age is it. Age's, too"),
        (["Dear you,", "\n\n", Slot("y"), Slot("z")], "Dear you,\n\nAge {name 1} <end>"),
    ],
)
def test_slots_are_filled_as_text(template, text):
    fills = {Slot("x"): "80%", Slot("y"): "age", Slot("z"): "{name 1} <end>"}
    assert fill(template, fills) == text


@pytest.mark.parametrize(
    "text", ["A loan/lease, e.g. “age”—or an age's (50%).", "Hi,\n\n- age\n- x"]
)
def test_a_text_survives_being_split_and_filled(text):
    found = {(text.index("age"), text.index("age") + 3): Slot("name")}
    assert fill(split(text, found), {Slot("name"): "age"}) == text


@pytest.fixture
def copy(tmp_path):
    return Path(shutil.copytree(folder.SHIPPED, tmp_path / "narrator"))


def edited(change):
    def edit(path):
        settings = json.loads((path / folder.SETTINGS).read_text())
        change(settings)
        (path / folder.SETTINGS).write_text(json.dumps(settings))

    return edit


def rewritten(name, change):
    return lambda path: (path / name).write_bytes(change((path / name).read_bytes()))


class Payload:
    def __reduce__(self):
        return Path("ran").touch, ()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (shutil.rmtree, "not a trained narrator's folder"),
        (lambda path: (path / folder.WEIGHTS).unlink(), "weights.safetensors cannot be read"),
        (lambda path: (path / folder.SETTINGS).unlink(), "narrator.json cannot be read"),
        (rewritten(folder.WEIGHTS, lambda old: old[:5000]), "does not go with"),
        (rewritten(folder.WEIGHTS, lambda old: old[:-4] + b"\0\0\0\0"), "does not go with"),
        (rewritten(folder.WEIGHTS, lambda _: pickle.dumps(Payload())), "does not go with"),
        (rewritten(folder.SETTINGS, lambda old: old[:300]), "is damaged"),
        (rewritten(folder.SETTINGS, lambda _: b"[]"), "is damaged"),
        (edited(lambda s: s["vocabulary"]["words"].reverse()), "does not go with"),
        (edited(lambda s: s.pop("architecture")), "damaged at architecture"),
        (edited(lambda s: s["architecture"].update(heads=0)), "damaged at architecture"),
        (edited(lambda s: s["architecture"].update(hidden=7)), "does not have the sizes"),
        (edited(lambda s: s["architecture"].update(encoder_layers=10**9)), "not have the sizes"),
        (edited(lambda s: s.update(format=2)), "Upgrade saywhy"),
    ],
)
def test_a_damaged_folder_gets_a_message(run, copy, damage, message):
    damage(copy)
    code, _, said = run("explain model.joblib customers.csv --trust --narrator narrator")
    assert code == 2 and message in said and not Path("ran").exists()


def test_a_narrator_is_part_of_the_signature(copy, numbers):
    def signature(narrator):
        return record(lambda t: t["speed"], numbers, numbers[:1], narrator=narrator)["signature"]

    assert signature(copy) == signature("auto") != signature("grammar")
    edited(lambda settings: settings["architecture"].update(beam=1))(copy)
    assert signature(str(copy)) != signature("auto")


def test_a_length_that_it_did_not_learn_is_pointed_out(copy, numbers):
    edited(lambda settings: settings.update(lengths=["brief"]))(copy)
    with pytest.warns(SaywhyWarning, match="learned only brief texts"):
        saywhy.Explainer(lambda t: t["speed"], numbers, narrator=copy)
