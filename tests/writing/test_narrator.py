"""The shipped narrator, its cells, its fallback, and narrators' folders of both formats."""

import dataclasses
import json
import pickle
import shutil
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from pipelines import record, records

import saywhy
from saywhy.checking.checker import Checker
from saywhy.data.evidence import Evidence, Factor, Prediction
from saywhy.data.messages import Direction, Effect, Figure, Mention, Message, Outcome, Score
from saywhy.errors import SaywhyWarning
from saywhy.io.glossaries import as_glossary
from saywhy.language import phrasebook
from saywhy.language.wording import Wording
from saywhy.planning.plan import Plan, plan
from saywhy.training.narrator.corpus import invented_plans
from saywhy.training.narrator.examples import examples
from saywhy.writing import writer
from saywhy.writing.transformer import folder, outlines
from saywhy.writing.transformer.cells import Cells
from saywhy.writing.transformer.decoding import Transformer
from saywhy.writing.transformer.format_1.cells import MigratedCells
from saywhy.writing.transformer.templates import Slot, fill, split

SAVED = Path(__file__).parents[1] / "saved"
FARE = Factor(
    name="fare", kind="number", value=80.5, typical=14.5, percentile=0.95, weight=0.9, told=True
)
# The base is a chance of 27%.
SURVIVAL = Evidence(
    labels=("died", "lived"),
    prediction=Prediction(label="lived", scores=(0.3, 0.7), threshold=0.5),
    toward="lived",
    scale="log-odds",
    base=-1.0,
    average=0.38,
    factors=(replace(FARE, comparison="typical"),),
)
WORDING = Wording.of(SURVIVAL, saywhy.Glossary())
OUTLINE = [("{prediction}",), ("{factor 1}",)]


def saved(narrator, path):
    path.mkdir(exist_ok=True)
    for name, content in narrator.files().items():
        (path / name).write_bytes(content)
    return path


def said(passage):
    """Its tags, and the words of its slots."""
    words = {token: slot.words for token, slot in passage.slots.items()}
    return {token for token in passage.source if token not in words}, words


def test_cells_are_named_after_the_fields_of_the_messages():
    """Trained narrators depend on these names."""
    mention = Mention(feature="fare", value=Figure(value=80.5), level=2, kind="number")
    told = (
        Outcome(label="lived", is_likely=True),
        Score(link="then", figure=Figure(value=0.99, bound=1)),
        Effect(factors=(mention,), direction=Direction(side=-1, label="died"), rank="most"),
    )
    cells = Cells(Plan(SURVIVAL, "standard", told), WORDING, has_hints=False)
    (opening, numbers), (factor, words) = map(said, cells.passages(OUTLINE))
    assert {"<Outcome>", "<label:outcome>", "<is_likely:True>", "<Score>", "<link:then>"} < opening
    assert (numbers["{Score.figure 1}"], numbers["{rival}"]) == ("over 99%", '"died"')
    assert {"<rank:most>", "<direction.side:-1>", "<direction.label:rival>", "<level:2>"} < factor
    assert (words["{feature 1}"], words["{value 1}"]) == ("fare", "80.5")


def reworded_entries(book, page, kind, fields):
    own = phrasebook.phrasebook(page)[kind]
    return [book[kind][own.index(entry)] for entry in phrasebook.fitting(page, kind, fields)]


def test_a_new_kind_of_message_needs_no_new_code():
    class Waiting(Message, frozen=True, kw_only=True):
        chance: Figure
        is_urgent: bool = False

    told = (Waiting(chance=Figure(value=0.25), is_urgent=True),)
    cells = Cells(Plan(SURVIVAL, "standard", told), WORDING, has_hints=False)
    tags, words = said(cells.passages(OUTLINE[:1])[0])
    assert {"<Waiting>", "<is_urgent:True>"} < tags and words["{Waiting.chance 1}"] == "25%"
    planned = plan(SURVIVAL, WORDING.glossary, "standard", 0)
    plans = [planned, replace(planned, messages=(*planned.messages, *told))]
    known, new = Transformer(folder.shipped()).narrate(plans, [WORDING] * 2, 0)
    assert next(known) and not list(new)


def test_a_change_of_wording_leaves_its_input_as_it_is(monkeypatch):
    def seen():
        planned = plan(SURVIVAL, WORDING.glossary, "standard", 0)
        cells = Cells(planned, WORDING, has_hints=True)
        text = writer.Writer(WORDING).write(planned.messages)
        return text, [cells.overview(), *map(said, cells.passages(OUTLINE))]

    text, inputs = seen()
    source = Path(phrasebook.__file__).with_name("prediction.toml").read_text()
    reworded = phrasebook.compiled(source.replace("the model", "the system"), {})
    monkeypatch.setattr(writer, "fitting", partial(reworded_entries, reworded))
    assert seen()[0] != text and seen()[1] == inputs


@pytest.mark.parametrize(
    ("written", "is_read"),
    [
        ("{prediction}|<break>|{factor 1}|{Rest 1}|<break>|{prediction}", True),
        ("{prediction}|{factor 1}", True),
        ("{prediction}|{Rest 1}", False),
        ("{prediction}|{factor 1}|{factor 1}", False),
        ("{prediction}|{factor 1}|the", False),
    ],
)
def test_an_outline_names_each_factor_once(written, is_read):
    tokens = tuple(written.split("|"))
    outline = outlines.from_tokens(tokens, ("{prediction}", "{factor 1}", "{Rest 1}"))
    assert outlines.as_tokens(outline) == tokens if is_read else outline is None


@pytest.mark.slow
@pytest.mark.parametrize("length", ["brief", "standard", "full"])
def test_it_narrates_a_table_that_it_has_never_seen(customers, churn_model, length):
    found = records(churn_model, customers, customers[:40], narrator="transformer", length=length)
    assert sum(one["narrator"] == "transformer" for one in found) >= 39
    assert {saywhy.check(one["text"], one).status for one in found} == {"supported"}


@pytest.mark.slow
def test_its_first_text_passes_the_check_on_held_out_plan_shapes():
    """So the shipped weights go with today's messages."""
    transformer, passed = Transformer(folder.shipped()), []
    for wording, plans in islice(invented_plans("test", held_out=True), 70):
        written = transformer.narrate(plans, [wording] * len(plans), 0)
        for planned, texts in zip(plans, written, strict=True):
            passed.append(Checker(wording).passes(next(texts, ""), planned.evidence))
    assert len(passed) > 30 and np.mean(passed) > 0.95


@pytest.mark.slow
def test_a_row_has_one_text_alone_or_in_any_batch(customers, churn_model):
    together = records(churn_model, customers, customers[:40], narrator="transformer")
    explainer = saywhy.Explainer(churn_model, customers, narrator="transformer")
    alone = [explainer.explain(customers[row : row + 1])[0].text for row in range(39, 33, -1)]
    assert alone == [one["text"] for one in together[:33:-1]]


def test_the_shipped_narrator_is_small_and_has_learned_no_name_or_number():
    assert sum(file.stat().st_size for file in folder.SHIPPED.iterdir()) < 8_000_000
    words = set(folder.shipped().vocabulary.words)
    assert not {"tenure", "humidity", "member", "cancel", "Basic", "churn"} & words
    assert not any(character.isdigit() for word in words for character in word)


@pytest.mark.slow
def test_the_grammar_writes_when_no_beam_passes_and_that_is_visible(run, tmp_path, customers):
    shipped = folder.shipped()
    flipped = {"raise": "lower", "lower": "raise", "raises": "lowers", "lowers": "raises"}
    words = tuple(flipped.get(word, word) for word in shipped.vocabulary.words)
    vocabulary = dataclasses.replace(shipped.vocabulary, words=words)
    saved(dataclasses.replace(shipped, vocabulary=vocabulary), tmp_path / "liar")
    customers[:40].to_csv("few.csv", index=False)
    code, _, said = run("explain model.joblib few.csv --trust --narrator liar --out o.jsonl")
    found = saywhy.load(tmp_path / "o.jsonl")
    fallbacks = sum(one.narrator == "grammar" for one in found)
    assert code == 0 and fallbacks > 30 and f"The grammar wrote {fallbacks}" in said
    assert {saywhy.check(one.text, one).status for one in found} == {"supported"}


@pytest.mark.slow
@pytest.mark.parametrize(("reasons", "narrator"), [(8, "transformer"), (9, "grammar")])
def test_past_eight_factors_the_grammar_writes(reasons, narrator):
    names = "speed load heat noise wear slope mass thrust drag".split()  # noqa: SIM905
    table = pd.DataFrame(dict.fromkeys(names, np.linspace(-1, 1, 41)))
    weights = [0.83**n * (-1) ** (n % 3 == 1) for n in range(9)]
    settings = {"reasons": reasons, "narrator": "transformer"}
    found = record(lambda t: t @ weights, table, table.tail(1), **settings)
    assert found["narrator"] == narrator


@pytest.mark.parametrize(
    ("template", "text"),
    [
        (["A", Slot("80%"), "chance", "(", "a", Slot("age"), ")", "."], "An 80% chance (an age)."),
        ([Slot("age"), "is", "it", ".", Slot("age"), "'s", ",", "too"], "Age is it. Age's, too"),
        (["Dear you,", "\n\n", Slot("age"), Slot("<join>")], "Dear you,\n\nAge <join>"),
    ],
)
def test_slots_are_filled_as_text(template, text):
    assert fill(template) == text


@pytest.mark.parametrize(
    "text", ["A loan/lease, e.g. “age”—or an age's (50%).", "Hi,\n\n- age\n- x"]
)
def test_a_text_survives_being_split_and_filled(text):
    assert fill(split(text, {(text.index("age"), text.index("age") + 3): Slot("age")})) == text


@pytest.mark.slow
def test_a_format_2_narrator_still_writes_what_it_did():
    narrator, stored = folder.read(SAVED / "narrator-2"), SAVED / "narrator-2" / "records.jsonl"
    found = list(examples(saywhy.load(stored), narrator.glossary))
    written = Transformer(narrator).narrate([e.plan for e in found], [e.wording for e in found], 0)
    assert [next(texts) for texts in written] == [one.text for one in saywhy.load(stored)]
    assert narrator.format == 2 and all(example.pairs for example in found)


def test_a_format_1_narrator_still_writes_in_its_style():
    narrator, stored = folder.read(SAVED / "narrator-1"), saywhy.load(SAVED / "records-1.jsonl")
    found = list(examples(stored, as_glossary(SAVED / "glossary-1.toml")))
    written = Transformer(narrator).narrate([e.plan for e in found], [e.wording for e in found], 0)
    texts = [next(texts, "") for texts in written]
    assert sum(text.startswith("Dear applicant,\n\n") for text in texts) >= 6
    assert narrator.format == 1
    assert narrator.glossary.style == as_glossary(SAVED / "glossary-1-style.toml").style


def migrated(length="standard", **changes):
    planned = plan(replace(SURVIVAL, **changes), WORDING.glossary, length, 0)
    return map(said, MigratedCells(planned, WORDING, 0).passages(OUTLINE))


def test_a_format_1_narrator_gets_its_own_tags_with_the_average_for_its_base():
    (opening, numbers), (factor, words) = migrated()
    assert {"<drift:with>", "<base>", "<norm:average>", "<half>", "<cut_off:up>"} < opening
    assert (numbers["{outcome score}"], numbers["{outcome base}"]) == ("70%", "38%")
    assert {"<role:main>", "<weight:up>", "<kind:level>", "<level:3>", "<countable>"} < factor
    assert (words["{name 1}"], words["{value 1}"], words["{typical 1}"]) == ("fare", "80.5", "14.5")


@pytest.mark.parametrize("comparison", [{"comparison": "none"}, {"comparison": "mean", "mean": 32}])
def test_a_format_1_narrator_gets_no_comparison_that_the_model_did_not_bear_out(comparison):
    _, (factor, words) = migrated(factors=(replace(FARE, **comparison),))
    assert "<kind:number>" in factor and "{typical 1}" not in words
    assert not any(tag.startswith("<level:") for tag in factor)


@pytest.mark.parametrize("length", ["brief", "standard"])
def test_a_format_1_narrator_gets_no_net_direction_between_the_base_and_the_average(length):
    between = Prediction(label="died", scores=(0.68, 0.32), threshold=0.5)
    (opening, _), (factor, _) = migrated(length, prediction=between)
    # With both tags it says "the chance is higher because", and in brief only "because".
    assert not any({"<drift:against>", "<base>"} <= tags for tags in (opening, factor))
    assert {"<drift:against>", "<length:standard>"} < factor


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
        (edited(lambda s: s.update(format=3)), "Upgrade saywhy"),
    ],
)
def test_a_damaged_folder_gets_a_message(copy, damage, message, numbers, monkeypatch):
    monkeypatch.chdir(copy.parent)
    damage(copy)
    with pytest.raises(saywhy.SaywhyError, match=message):
        saywhy.Explainer(lambda t: t["speed"], numbers, narrator="narrator")
    assert not Path("ran").exists()


def test_a_narrator_is_part_of_the_signature(copy, numbers):
    def signature(narrator):
        return record(lambda t: t["speed"], numbers, numbers[:1], narrator=narrator)["signature"]

    assert signature(copy) == signature("transformer") != signature("auto") == signature("grammar")
    edited(lambda settings: settings["architecture"].update(beam=1))(copy)
    assert signature(str(copy)) != signature("transformer")


def test_a_length_that_it_did_not_learn_is_pointed_out(copy, numbers):
    edited(lambda settings: settings.update(lengths=["brief"]))(copy)
    with pytest.warns(SaywhyWarning, match="learned only brief texts"):
        saywhy.Explainer(lambda t: t["speed"], numbers, narrator=copy)
