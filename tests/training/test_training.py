"""saywhy train narrator, and the corpus that narrators learn from."""

import json
import re
import runpy
import sys
import tomllib
from itertools import islice
from pathlib import Path
from random import Random

import pytest
from pipelines import records
from saywhy.writing.descriptions import describe

import saywhy
from saywhy.checking.checker import Checker
from saywhy.data.explanation import Explanation
from saywhy.io.glossaries import as_glossary
from saywhy.training import checkpoints
from saywhy.training.narrator import corpus, loop, references
from saywhy.training.narrator.alignment import template_of
from saywhy.training.narrator.examples import examples
from saywhy.training.narrator.pretraining import pretrain
from saywhy.writing import grammar
from saywhy.writing.transformer import folder
from saywhy.writing.transformer.sheets import Sheet
from saywhy.writing.transformer.templates import fill

LETTERS = Path(__file__).parents[2] / "examples" / "letters"
TRAIN = f"train narrator mine.jsonl --out mine --glossary '{LETTERS / 'glossary.toml'}'"


@pytest.fixture(scope="module")
def lender(tmp_path_factory):
    path = tmp_path_factory.mktemp("lender")
    runpy.run_path(str(LETTERS / "write_letters.py"))["main"](path)
    return path


@pytest.fixture
def letters(lender, run):
    """The first 80 letters. A test may change them, and `save` them for TRAIN."""
    found = [json.loads(line) for line in (lender / "letters.jsonl").read_text().splitlines()[:80]]
    save(found)
    return found


def save(found):
    Path("mine.jsonl").write_text("".join(json.dumps(one) + "\n" for one in found))


def test_it_learns_a_house_style(run, lender):
    Path("mine.jsonl").write_bytes((lender / "letters.jsonl").read_bytes())
    code, _, said = run(f"{TRAIN} --steps 500")
    assert code == 0 and "step 500: loss" in said and "on validation" in said
    assert sorted(path.name for path in Path("mine").iterdir()) == [folder.SETTINGS, folder.WEIGHTS]

    words = set(folder.read(Path("mine")).vocabulary.words)
    assert "pleased" in words - set(folder.shipped().vocabulary.words)
    assert not {"income", "credit", "rented", "defaulting"} & words
    assert not any(character.isdigit() for word in words for character in word)

    # The narrator brings its own glossary.
    Path("new.csv").write_text("\n".join((lender / "new.csv").read_text().splitlines()[:301]))
    files = f"'{lender}/model.skops' new.csv --background '{lender}/new.csv' --target defaulted"
    assert run(f"explain {files} --narrator mine --out new.jsonl")[0] == 0
    new = saywhy.load("new.jsonl")
    styled = [one for one in new if one.text.startswith("Dear applicant,\n\nThank you")]
    assert len(styled) >= 0.95 * len(new) and {one.narrator for one in styled} == {"transformer"}
    glossary = tomllib.loads((LETTERS / "glossary.toml").read_text())
    assert {saywhy.check(one.text, one, glossary).status for one in new} == {"supported"}

    code, _, said = run("explain model.joblib customers.csv --trust --narrator mine")
    assert code == 2 and "The narrator brings the glossary that it was trained with" in said


def test_false_examples_are_reported_and_not_learned(run, letters):
    letters[0]["text"] = letters[0]["text"].replace("worked in your favour", "lifted the risk")
    letters[1]["text"] = letters[1]["text"].replace("credit score (", "credit score (1")
    letters[2]["text"] = letters[2]["text"].replace("Above all,", "Bizarrely,")
    letters[3]["text"] = ""
    save(letters)
    code, _, said = run(f"{TRAIN} --steps 1")
    assert code == 0 and "76 of 80 examples pass" in said
    assert "Contradicted by their evidence (2)" in said and "Loan 1002: '(1" in said
    assert '"Bizarrely"' in said and "'Loan 1004': the text is empty" in said
    assert not {"lifted", "Bizarrely"} & set(folder.read(Path("mine")).vocabulary.words)


def test_unread_wording_is_listed_as_lines_for_the_glossary(run, letters):
    Path("bare.toml").write_text((LETTERS / "glossary.toml").read_text().split("[style]")[0])
    code, _, said = run("train narrator mine.jsonl --out mine --glossary bare.toml --dry-run")
    offered = tomllib.loads(said[said.index("[style]") :])["style"]["fixed"]
    assert code == 0 and not Path("mine").exists()
    assert offered == tomllib.loads((LETTERS / "glossary.toml").read_text())["style"]["fixed"]
    assert '"We are pleased to offer you the loan" = "?"' in said
    assert '"counted against you" = "?"' in said


def test_a_record_that_lost_a_number_is_reported(run, letters):
    letters[0]["prediction"]["scores"][0] = float("nan")
    del letters[1]["toward"]
    save(letters)
    assert "'Loan 1001', 'Loan 1002': the record is not whole" in run(f"{TRAIN} --dry-run")[2]


def test_one_persons_name_is_never_offered_as_a_fixed_sentence(run, letters):
    for one, name in zip(letters, ["Ann", "Bo"], strict=False):
        one["text"] = one["text"].replace("Dear applicant", f"Dear {name}")
    save(letters)
    said = run(f"{TRAIN} --dry-run")[2]
    assert "#   Dear Ann," in said and "fixed = [" not in said


def test_an_editors_line_breaks_and_missing_quotes_change_nothing(letters):
    def learned(change):
        found = [Explanation._from_record(one | {"text": change(one["text"])}) for one in letters]
        return [
            example.pairs for example in examples(found, as_glossary(LETTERS / "glossary.toml"))
        ]

    def typed(text):
        lines = (re.sub(r"(.{55,}?[a-z]) ", "\\1\r\n", line) for line in text.split("\n"))
        return "\r\n".join(lines).replace('"', "") + "\r\n"

    assert all(learned(str)) and learned(typed) == learned(str)


def test_an_interrupted_run_resumes_to_the_same_weights(run, letters, monkeypatch):
    assert run(f"{TRAIN} --steps 20")[0] == 0
    unbroken, learn = Path("mine", folder.WEIGHTS).read_bytes(), loop.Run._learn

    def interrupted(self, batch):
        if self.step == 13:
            raise KeyboardInterrupt
        return learn(self, batch)

    with monkeypatch.context() as patch:
        patch.setattr(loop.Run, "_learn", interrupted)
        assert run(f"{TRAIN} --steps 20")[0] != 0
    assert Path("mine", folder.WEIGHTS).read_bytes() == unbroken
    Path("mine", folder.WEIGHTS).unlink()

    code, _, said = run(f"{TRAIN} --steps 30")
    assert code == 2 and "--restart" in said
    code, _, said = run(f"{TRAIN} --steps 20")
    assert code == 0 and "Resuming from step 12" in said
    assert Path("mine", folder.WEIGHTS).read_bytes() == unbroken


def test_a_damaged_checkpoint_can_be_discarded(run, letters):
    Path("mine").mkdir()
    Path("mine", checkpoints.CHECKPOINT).write_bytes(b"not weights")
    assert "is damaged" in run(f"{TRAIN} --steps 1")[2]
    assert run(f"{TRAIN} --steps 1 --restart")[0] == 0


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train narrator mine.jsonl --out mine", "0 examples pass the check, and 50 are needed"),
        ("train narrator customers.csv --out mine", "--target"),
        ("train narrator absent.jsonl --out mine", "absent.jsonl cannot be read"),
        ("train narrator mine.jsonl --out five.csv", "another --out"),
        ("train narrator mine.jsonl --out no/such/folder", "another --out"),
        ("train narrator customers.csv --target chrun --out mine", "Did you mean 'churn'"),
    ],
)
def test_a_mistake_gets_its_remedy(run, letters, command, message):
    code, _, said = run(command)
    assert code == 2 and message in said and not Path("mine").exists()


def test_without_torch_it_names_the_extra(run, letters, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    code, _, said = run(TRAIN)
    assert code == 2 and "pip install '.[train]'" in said


BANDS = {
    "tenure": {"bands": [{"phrases": ["a new account", "a fresh start", "a recent arrival"]}]},
    "MonthlyCharges": {"bands": [{"phrases": ["a steep bill", "the bill is steep"]}]},
}


def test_references_come_from_every_combination_of_phrases(customers):
    table, glossary = customers[list(BANDS)], saywhy.Glossary(features=BANDS)
    row = dict.fromkeys(BANDS, 200)
    found = records(lambda t: t.sum(axis=1), table, row, glossary=glossary, length="brief")
    [example] = examples([Explanation._from_record(found[0])], glossary)
    combinations = references.combinations(example.plan, example.wording)
    assert len({tuple(one.phrase for one in told.values()) for told in combinations}) == 6


def test_it_trains_from_a_table_and_a_glossary(run, monkeypatch):
    monkeypatch.setattr(references, "_REHEARSED", 200)
    monkeypatch.setattr(sys.modules["saywhy.cli.train"], "ROWS", 25)
    Path("g.toml").write_text('features.tenure.bands = [{below = 20, phrases = ["a new account"]}]')
    options = "--glossary g.toml --target churn --id customer"
    assert run(f"train narrator customers.csv {options} --out mine --steps 10")[0] == 0
    code, texts, _ = run(f"explain model.joblib customers.csv --trust {options} --narrator mine")
    assert code == 0 and "a new account" in texts


def test_every_text_of_the_grammar_is_its_template_filled_in():
    draw = Random(0)
    for wording, plans in islice(corpus.invented_plans("test", held_out=False), 80):
        checker = Checker(wording)
        for plan in plans:
            described = describe(plan, wording, draw.choice)
            text = grammar.write(plan, wording, described, corpus.Voice(draw.randrange(8)))
            if checker.passes(text, plan.evidence):
                sheet = Sheet(plan, wording, described)
                template = template_of(text, sheet, checker.read(text, plan.evidence))
                assert fill(template, sheet.fills) == text


def test_no_held_out_shape_is_trained_on():
    def shapes(held_out):
        tables = islice(corpus.invented_plans(held_out, held_out=held_out), 200)
        return {corpus.shape(plan) for _, plans in tables for plan in plans}

    assert len(shapes(True)) > 30 and not shapes(True) & shapes(False)


def test_a_seed_rebuilds_the_same_narrator(tmp_path):
    for name in ("first", "second"):
        pretrain(tmp_path / name, texts=640, steps=5)
    first, second = (folder.read(tmp_path / name).fingerprint for name in ("first", "second"))
    assert first == second
