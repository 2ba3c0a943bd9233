"""saywhy train narrator, and the corpus that narrators learn from."""

import json
import re
import runpy
import sys
import tomllib
from itertools import islice
from pathlib import Path

import pytest
from joblib import Parallel
from pipelines import records

import saywhy
from saywhy.checking.checker import Checker
from saywhy.data.explanation import Explanation
from saywhy.io.glossaries import as_glossary
from saywhy.training import checkpoints
from saywhy.training.narrator import corpus, loop, references
from saywhy.training.narrator.alignment import Alignment
from saywhy.training.narrator.examples import examples
from saywhy.training.narrator.pretraining import pretrain
from saywhy.writing.transformer import folder
from saywhy.writing.transformer.cells import Cells
from saywhy.writing.transformer.templates import fill, split
from saywhy.writing.writer import Writer

pytestmark = pytest.mark.slow

SAVED = Path(__file__).parents[1] / "saved"
LETTERS = Path(__file__).parents[2] / "examples" / "letters"
TRAIN = f"train narrator mine.jsonl --out mine --glossary '{LETTERS / 'glossary.toml'}'"


@pytest.fixture(autouse=True)
def few_checkpoints(monkeypatch):
    monkeypatch.setattr(loop, "ROUNDS", 2)


@pytest.fixture(scope="module")
def lender(tmp_path_factory):
    path = tmp_path_factory.mktemp("lender")
    main = runpy.run_path(str(LETTERS / "write_letters.py"))["main"]
    main.__globals__["LETTERS"] = 100
    main(path)
    return path


@pytest.fixture
def letters(lender, run):
    """The first 56 letters. A test may change them, and `save` them for TRAIN."""
    found = [json.loads(line) for line in (lender / "letters.jsonl").read_text().splitlines()[:56]]
    save(found)
    return found


@pytest.fixture
def few_letters(letters, monkeypatch):
    monkeypatch.setattr("saywhy.training.narrator.tuning.FEWEST_EXAMPLES", 10)
    save(letters[:10])


def save(found):
    Path("mine.jsonl").write_text("".join(json.dumps(one) + "\n" for one in found))


def test_it_learns_a_house_style(run, lender):
    Path("mine.jsonl").write_bytes((lender / "letters.jsonl").read_bytes())
    code, _, said = run(f"{TRAIN} --steps 180")
    assert code == 0 and "step 180: loss" in said and "on validation" in said
    assert sorted(path.name for path in Path("mine").iterdir()) == [folder.SETTINGS, folder.WEIGHTS]

    words = set(folder.read(Path("mine")).vocabulary.words)
    assert "pleased" in words - set(folder.shipped().vocabulary.words)
    assert not {"income", "credit", "rented", "defaulting"} & words
    assert not any(character.isdigit() for word in words for character in word)

    # The narrator brings its own glossary.
    Path("new.csv").write_text("\n".join((lender / "new.csv").read_text().splitlines()[:41]))
    files = f"'{lender}/model.skops' new.csv --background '{lender}/new.csv' --target defaulted"
    assert run(f"explain {files} --narrator mine --out new.jsonl")[0] == 0
    new = saywhy.load("new.jsonl")
    styled = [one for one in new if one.text.startswith("Dear applicant,\n\nThank you")]
    assert len(styled) >= 0.5 * len(new) and {one.narrator for one in styled} == {"transformer"}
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
    assert code == 0 and "52 of 56 examples pass" in said
    assert "Contradicted by their evidence (2)" in said and "Loan 1002: 'credit score (1" in said
    assert '"Bizarrely"' in said and "'Loan 1004': the text is empty" in said
    assert not {"lifted", "Bizarrely"} & set(folder.read(Path("mine")).vocabulary.words)


def test_unread_wording_is_listed_as_lines_for_the_glossary(run, letters):
    save(
        [
            one | {"text": one["text"].replace("worked in your favour", "won praise")}
            for one in letters
        ]
    )
    Path("bare.toml").write_text((LETTERS / "glossary.toml").read_text().split("[style]")[0])
    code, _, said = run("train narrator mine.jsonl --out mine --glossary bare.toml --dry-run")
    offered = tomllib.loads(said[said.index("[style]") :])["style"]["fixed"]
    assert code == 0 and not Path("mine").exists()
    assert offered == tomllib.loads((LETTERS / "glossary.toml").read_text())["style"]["fixed"]
    assert '"We are pleased to offer you the loan" = "?"' in said
    assert '"won praise" = "?"' in said


def test_a_record_that_lost_a_number_is_reported(run, letters):
    letters[0]["prediction"]["scores"][0] = float("nan")
    del letters[1]["toward"]
    save(letters[:3])
    assert "'Loan 1001', 'Loan 1002': the record is not whole" in run(f"{TRAIN} --dry-run")[2]


def test_a_letter_that_leaves_something_out_gets_its_remedy(run, letters):
    close = next(one for one in letters if " It was a close decision." in one["text"])
    save([close | {"text": close["text"].replace(" It was a close decision.", "")}])
    assert "add a sentence such as 'This is a close call.'" in run(f"{TRAIN} --dry-run")[2]


def test_one_persons_name_is_never_offered_as_a_fixed_sentence(run, letters):
    for one, name in zip(letters, ["Ann", "Bo"], strict=False):
        one["text"] = one["text"].replace("Dear applicant", f"Dear {name}")
    save(letters[:5])
    said = run(f"{TRAIN} --dry-run")[2]
    assert "#   Dear Ann," in said and "fixed = [" not in said


def test_an_editors_line_breaks_and_missing_quotes_do_no_harm(letters):
    def learned(change):
        found = [
            Explanation._from_record(one | {"text": change(one["text"])}) for one in letters[:8]
        ]
        return [
            example.pairs for example in examples(found, as_glossary(LETTERS / "glossary.toml"))
        ]

    def typed(text):
        lines = (re.sub(r"(.{55,}?[a-z]) ", "\\1\r\n", line) for line in text.split("\n"))
        return "\r\n".join(lines) + "\r\n"

    assert all(learned(str)) and learned(typed) == learned(str)
    assert all(learned(lambda text: text.replace('"', "")))


def test_an_interrupted_run_resumes_to_the_same_weights(run, few_letters, monkeypatch):
    assert run(f"{TRAIN} --steps 4")[0] == 0
    unbroken, learn = Path("mine", folder.WEIGHTS).read_bytes(), loop.Run._learn

    def interrupted(self, batch):
        if self.step == 3:
            raise KeyboardInterrupt
        return learn(self, batch)

    with monkeypatch.context() as patch:
        patch.setattr(loop.Run, "_learn", interrupted)
        assert run(f"{TRAIN} --steps 4")[0] != 0
    assert Path("mine", folder.WEIGHTS).read_bytes() == unbroken
    Path("mine", folder.WEIGHTS).unlink()

    code, _, said = run(f"{TRAIN} --steps 6")
    assert code == 2 and "--restart" in said
    code, _, said = run(f"{TRAIN} --steps 4")
    assert code == 0 and "Resuming from step 2" in said
    assert Path("mine", folder.WEIGHTS).read_bytes() == unbroken


def test_a_damaged_checkpoint_can_be_discarded(run, few_letters):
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
    "tenure": {
        "bands": [{"from": 60, "phrases": ["an old account", "a long stay", "loyal custom"]}]
    },
    "MonthlyCharges": {"bands": [{"from": 100, "phrases": ["a steep bill", "the bill is steep"]}]},
}


def test_references_come_from_every_combination_of_phrases(customers):
    table, glossary = customers[list(BANDS)], saywhy.Glossary(features=BANDS)
    row = {"tenure": 70, "MonthlyCharges": 115}
    found = records(lambda t: t.sum(axis=1), table, row, glossary=glossary, length="brief")
    [example] = examples([Explanation._from_record(found[0])], glossary)
    combinations = references.combinations(example.plan, glossary)
    assert len({Writer(example.wording).write(one.messages) for one in combinations}) == 6


def test_an_example_may_use_any_phrase_of_a_band(customers):
    table = customers[["MonthlyCharges"]]
    glossary = saywhy.Glossary(features={"MonthlyCharges": BANDS["MonthlyCharges"]})
    [found] = records(lambda t: t.sum(axis=1), table, {"MonthlyCharges": 110}, glossary=glossary)
    [example] = examples([Explanation._from_record(found)], glossary)
    sources = set()
    for planned in references.combinations(example.plan, glossary):
        text = Writer(example.wording).write(planned.messages)
        [example] = examples([Explanation._from_record(found | {"text": text})], glossary)
        sources |= {token for pair in example.pairs for token in pair.source}
    assert {"<band:noun>", "<band:clause>"} < sources


def test_the_texts_of_the_last_release_are_learned_with_the_average_for_their_base():
    stored = saywhy.load(SAVED / "records-1.jsonl")
    found = list(examples(stored, as_glossary(SAVED / "glossary-1.toml")))
    learned = [" ".join(pair.target) for example in found for pair in example.pairs]
    assert sum(bool(example.pairs) for example in found) >= 6
    assert any("a typical applicant" in one.text for one in stored)
    assert not any("typical applicant" in passage for passage in learned)
    assert any("the average applicant ( {" in passage for passage in learned)


def test_it_trains_from_a_table_and_a_glossary(run, monkeypatch):
    monkeypatch.setattr(references, "_REHEARSED", 30)
    monkeypatch.setattr(sys.modules["saywhy.cli.train"], "ROWS", 20)
    Path("g.toml").write_text('features.tenure.bands = [{below = 20, phrases = ["a new account"]}]')
    options = "--glossary g.toml --target churn --id customer"
    assert run(f"train narrator customers.csv {options} --out mine --steps 2")[0] == 0
    background = "--trust --background customers.csv"
    code, texts, _ = run(f"explain model.joblib five.csv {options} {background} --narrator mine")
    assert code == 0 and "a new account" in texts.lower()


@pytest.mark.parametrize("has_hints", [False, True])
def test_every_text_of_the_phrasebook_is_its_template_filled_in(has_hints):
    for wording, plans in islice(corpus.invented_plans("test", held_out=False), 15):
        checker = Checker(wording)
        for plan in plans:
            text = Writer(wording).write(plan.messages)
            read, cells = (
                checker.read(text, plan.evidence),
                Cells(plan, wording, has_hints=has_hints),
            )
            assert fill(split(text, Alignment(text, read, cells).found)) == text


def test_no_held_out_shape_is_trained_on():
    def shapes(held_out):
        tables = islice(corpus.invented_plans(held_out, held_out=held_out), 30)
        return {corpus.shape(plan) for _, plans in tables for plan in plans}

    assert len(shapes(True)) > 5 and not shapes(True) & shapes(False)


def test_a_seed_rebuilds_the_same_narrator(tmp_path, monkeypatch):
    monkeypatch.setattr("saywhy.training.narrator.pretraining._SHARDS", 1)
    monkeypatch.setattr("saywhy.training.narrator.pretraining.Parallel", lambda n_jobs: Parallel(1))
    for name in ("first", "second"):
        pretrain(tmp_path / name, texts=100, steps=2)
    first, second = (folder.read(tmp_path / name).fingerprint for name in ("first", "second"))
    assert first == second
