"""saywhy train memory, and explaining with what it makes."""

import json
import pickle
import re
import runpy
import shutil
import sys
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest
import torch

import saywhy
from research import datasets
from saywhy.errors import SaywhyWarning
from saywhy.training.memory import loop, pretrained

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
SAVED = ROOT / "tests" / "saved"
STAYS = {"case": "stay", "event": "event", "time": "at"}
PEOPLE, PLACES = ["Ana", "Bo", "Cy", "Di"], ["attic", "barn", "cellar", "dock"]


def moves(count, seed=0):
    """Where is someone now? The supporting fact is their latest move."""
    draw, rows = Random(seed), []
    for _ in range(count):
        story = [(draw.choice(PEOPLE), draw.choice(PLACES)) for _ in range(draw.randint(2, 6))]
        person = draw.choice(story)[0]
        last = max(position for position, move in enumerate(story) if move[0] == person)
        segments = [f"{who} went to the {place}." for who, place in story]
        rows.append(
            {
                "segments": segments,
                "query": f"Where is {person}?",
                "label": story[last][1],
                "last": last,
            }
        )
    return rows


def alarms(count, seed=0):
    draw = Random(seed)
    events = [
        [*draw.choices(["open", "read", "save"], k=3), "crash"][: 3 + n % 2] for n in range(count)
    ]
    return [
        {"segments": draw.sample(one, len(one)), "label": int("crash" in one)} for one in events
    ]


def stays(count, seed=0):
    """One in ten ends badly: after a high lactate, or a long wait for a drug."""
    draw, rows = Random(seed), []
    for stay in range(count):
        at, cause = pd.Timestamp("2025-03-01"), {0: "lactate", 10: "drug"}.get(stay % 20)
        for event in ["admitted", *draw.sample(["pulse", "lactate", "drug"], 3)]:
            at += pd.Timedelta(minutes=3_000 if event == cause == "drug" else draw.randint(5, 90))
            lactate = 9.5 if cause == "lactate" else round(draw.uniform(0.5, 2), 1)
            value = {"pulse": draw.randint(60, 100), "lactate": lactate}.get(event)
            end = "died" if cause else "home"
            rows.append({"stay": stay, "at": at, "event": event, "value": value, "end": end})
    return pd.DataFrame(rows)


def tiny_model(folder):
    """A BERT to which "great" is "good", and "awful" is "bad"."""
    from transformers import BertConfig, BertModel

    words = ["[UNK]", "good", "bad", "great", "awful", "day", "[PAD]", "[CLS]", "[SEP]", "[MASK]"]
    folder.mkdir(exist_ok=True)
    (folder / "vocab.txt").write_text("\n".join(words))
    sizes = {"hidden_size": 24, "intermediate_size": 8, "max_position_embeddings": 16}
    torch.manual_seed(0)
    model = BertModel(BertConfig(vocab_size=len(words), num_hidden_layers=1, **sizes))
    table = model.get_input_embeddings().weight.data
    table[3:5] = table[1:3]
    model.save_pretrained(folder)
    return folder


def write(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def records(network, rows, **settings):
    return [one.to_dict() for one in saywhy.SequenceExplainer(network, **settings).explain(rows)]


@pytest.fixture(scope="module")
def finder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finder")
    saywhy.train_memory(moves(1500), folder, epochs=4)
    return folder


def test_the_sealed_network_answers_queries_and_reads_the_supporting_fact(finder):
    rows = moves(100, seed=1)
    found = records(finder, rows)
    assert {(one["method"], one["scale"], one["narrator"]) for one in found} == {
        ("reads", "share", "grammar")
    }
    right = [
        (one["prediction"]["label"], one["factors"][0]["position"]) == (row["label"], row["last"])
        for one, row in zip(found, rows, strict=True)
    ]
    assert np.mean(right) >= 0.97
    assert all(sum(f["weight"] for f in one["factors"]) == pytest.approx(1) for one in found)


def test_it_handles_a_sequence_far_longer_than_any_it_learned_from(finder):
    story = ["Ana went to the barn.", *["Bo went to the dock.", "Cy went to the attic."] * 20]
    [found] = records(finder, [{"segments": story, "query": "Where is Ana?"}])
    assert len(found["factors"]) == 41 and 'sentence 1 ("Ana went to the barn.")' in found["text"]


def test_a_row_has_one_record_alone_in_any_batch_or_from_the_command_line(run, finder):
    rows = [row | {"id": f"r{n}"} for n, row in enumerate(moves(70, seed=2))]
    together = records(finder, rows)
    network = pickle.loads(pickle.dumps(saywhy.MemoryNetwork.load(finder)))
    assert [records(network, [row])[0] for row in rows[60:]] == together[60:]
    write("rows.jsonl", rows)
    assert run(f"explain {finder} rows.jsonl --out out.jsonl")[0] == 0
    assert [one.to_dict() for one in saywhy.load("out.jsonl")] == together


def test_what_the_record_says_was_verified_is_what_the_network_gives(finder):
    network, rows = saywhy.MemoryNetwork.load(finder), moves(20, seed=3)
    for row, found in zip(rows, records(network, rows), strict=True):
        told = {factor["position"] for factor in found["factors"] if factor["told"]}
        for trial, is_told in ("alone", True), ("removed", False):
            kept = [s for n, s in enumerate(row["segments"]) if (n in told) == is_told]
            assert found["sequence"][trial]["scores"] == network(row | {"segments": kept})[0]


def test_unseen_words_are_read_as_unknown_and_many_bring_a_warning(finder):
    def scores(sentence):
        row = {"segments": ["Bo went to the dock.", sentence], "query": "Where is Ana?"}
        return records(finder, [row])[0]["prediction"]["scores"]

    known, unseen = scores("Ana went to the barn."), scores("Ana strolled to the barn.")
    assert scores("ANA went to the barn.") == known != unseen == scores("Ana ran to the barn.")
    with pytest.warns(SaywhyWarning, match="never saw in training"):
        records(finder, [{"segments": ["Völlig andere Wörter hier"], "query": "Wo?"}])


@pytest.mark.parametrize(
    ("row", "settings", "message"),
    [
        ({"text": "Ana left."}, {}, "learns from rows that have a query"),
        ({"text": "Ana left.", "query": "?"}, {"labels": ["a", "b"]}, "has 4 classes"),
        ({"text": "Ana left.", "query": "?"}, {"threshold": 0.3}, "need two classes"),
        ({"text": "Ana left.", "query": "?"}, {"top": 0}, "'top' cannot be 0"),
    ],
)
def test_a_row_or_setting_that_does_not_fit_the_network(finder, row, settings, message):
    with pytest.raises(saywhy.SaywhyError, match=message):
        records(finder, [row], **settings)


def test_labels_rename_the_classes_and_never_swap_them(finder):
    rows = moves(1)
    shouted = [place.upper() for place in PLACES[::-1]]
    assert (
        records(finder, rows, labels=shouted)[0]["prediction"]["label"] == rows[0]["label"].upper()
    )
    with pytest.raises(saywhy.SaywhyError, match="in that order"):
        records(finder, rows, labels=["barn", "loft", "cellar", "dock"])


def test_a_mistyped_target_does_not_train_on_another_key(tmp_path):
    rows = [row | {"priority": "high"} for row in alarms(20)]
    with pytest.raises(saywhy.SaywhyError, match="Did you mean 'priority'"):
        saywhy.train_memory(rows, tmp_path, target="Priority")


def test_the_sdnc_learns_the_t_maze_and_its_trace_is_available(tmp_path):
    network = saywhy.train_memory(datasets.t_maze(300, 8, 0), tmp_path, network="sdnc", epochs=3)
    rows = datasets.t_maze(20, 8, seed=1)
    found = saywhy.SequenceExplainer(network, top=3).explain(rows)
    assert [one.to_dict()["prediction"]["label"] for one in found] == [row["label"] for row in rows]
    trace, record = found[0].trace, found[0].to_dict()
    assert list(trace.words) == " ".join(rows[0]["segments"]).split()
    assert trace.writes.shape == (9, 512) and trace.reads.shape == (2, 4, 512)
    shares = [f["weight"] for f in sorted(record["factors"], key=lambda f: f["position"])]
    assert record["method"] == "counts"
    assert shares == pytest.approx(trace.counts(3) / trace.counts(3).sum())
    assert records(network, rows[:1])[0]["method"] == "reads"
    for method in ("counts", "occlusion"):
        assert records(network, rows[:1], method=method)[0]["method"] == method
    assert records(network, [rows[0] | {"segments": []}])[0]["factors"] == []
    with pytest.raises(saywhy.SaywhyError, match="5,001 words, and the SDNC's limit is 5,000"):
        records(network, [rows[0] | {"segments": ["door " * 5000]}])


def test_hops_find_the_sign_in_a_maze_ten_times_as_long_as_those_they_learned(tmp_path):
    network = saywhy.train_memory(datasets.t_maze(1000, 20, 0), tmp_path, epochs=1)
    rows = datasets.t_maze(10, 200, seed=1)
    tops = [[one["factors"][0]["position"]] for one in records(network, rows)]
    assert tops == [row["supports"] for row in rows]


@pytest.mark.parametrize("kind", ["sealed", "sdnc"])
def test_it_chooses_among_any_number_of_endings(kind, tmp_path):
    def stories(count, seed):
        draw = Random(seed)
        for number in range(count):
            choices = draw.sample(PLACES, draw.randint(2, 3))
            right = draw.randrange(len(choices))
            segments = draw.sample([choices[right], "rain"], 2)
            label = right if number % 2 else choices[right]
            yield {"segments": segments, "choices": choices, "label": label}

    network = saywhy.train_memory(stories(400, 0), tmp_path, network=kind, epochs=2)
    for found in records(network, list(stories(20, 1))):
        assert found["prediction"]["label"] in {factor["value"] for factor in found["factors"]}
        assert kind == "sdnc" or found["factors"][0]["value"] == found["prediction"]["label"]


@pytest.mark.filterwarnings("ignore:The network does about as well")
def test_an_interrupted_run_resumes_to_the_same_network(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_MOST_REPEATED", 1)
    monkeypatch.setattr("saywhy.training.memory.run._GOOD_ENOUGH", 2)
    monkeypatch.setattr("saywhy.training.memory.run._is_better", lambda *_: True)
    rows, said, before = alarms(40), [], []

    def interrupt(line):
        if "Starting again, with hops." in before:
            raise KeyboardInterrupt
        before.append(line)

    saywhy.train_memory(rows, tmp_path / "whole", epochs=2)
    with pytest.raises(KeyboardInterrupt):
        saywhy.train_memory(rows, tmp_path / "broken", epochs=2, progress=interrupt)
    with pytest.raises(saywhy.SaywhyError, match="other examples or settings"):
        saywhy.train_memory(rows, tmp_path / "broken", epochs=2, seed=1)
    saywhy.train_memory(rows, tmp_path / "broken", epochs=2, progress=said.append)
    starts = ["Resuming after epoch 2", "Starting again", "Resuming after epoch 1", "epoch 2"]
    assert all(map(str.startswith, said[1:], starts)) and "of start 2" in said[-1]
    whole, resumed = (
        {f.name: f.read_bytes() for f in (tmp_path / n).iterdir()} for n in ("whole", "broken")
    )
    assert whole == resumed and set(whole) == {"memory.json", "memory.safetensors"}


def test_it_stops_early_and_warns_when_the_sequence_does_not_matter(run, monkeypatch):
    monkeypatch.setattr(loop, "PATIENCE", 2)
    monkeypatch.setattr(loop, "_MOST_REPEATED", 8_000)
    rows = [{"text": PEOPLE[n % 3], "query": "ab"[n % 2], "label": n % 2} for n in range(60)]
    write("rows.jsonl", rows)
    code, _, said = run("train memory rows.jsonl --out net --network sdnc")
    assert code == 0 and "does about as well without the sequence" in said
    assert 3 <= said.count("\nepoch ") < 12
    assert run("explain net rows.jsonl")[1].count("does not depend on any sentence") == 60


def test_an_event_log_trains_and_is_explained_however_it_is_saved(run):
    cases = alarms(60)
    log = pd.DataFrame(
        {
            "Job": f"{job:03}",
            "At": f"{13 + n}/03/2025",
            "Step": step,
            "Failed": row["label"] if n == 0 else "",
        }
        for job, row in enumerate(cases)
        for n, step in enumerate(row["segments"])
    )
    log.to_csv("log.csv", index=False)
    other = log.assign(Step=log["Step"].mask(log.index % 3 > 0, log["Step"].str.upper()))
    other[::-1].to_csv("other.txt", index=False, sep=";", encoding="utf-16")
    flags = "--case job --event step --time at"
    code, _, said = run(f"train memory log.csv {flags} --target failed --out net --epochs 1")
    assert code == 0 and "Warning" not in said and "54 sequences; 6 more validate it" in said
    for name in ("log.csv", "other.txt"):
        assert run(f"explain net {name} {flags} --out {name}.jsonl")[0] == 0
    found = saywhy.load("log.csv.jsonl")
    assert list(found) == list(saywhy.load("other.txt.jsonl"))[::-1] and found[1].id == "001"
    assert [one.to_dict()["prediction"]["label"] for one in found] == [
        row["label"] for row in cases
    ]
    assert '("crash")' in found[1].text


def test_embeddings_start_from_a_models_table_which_also_knows_unseen_words(tmp_path):
    tiny_model(tmp_path)
    rows = [{"segments": [word, "day"], "label": word} for word in ["good", "bad"] * 10]
    network = saywhy.train_memory(rows, tmp_path / "net", embeddings=tmp_path, epochs=1)
    bad, good = np.array(network([["awful", "day"], ["great", "day"]]))[:, 1]
    assert bad < 0.2 and good > 0.8
    with pytest.raises(saywhy.SaywhyError, match="No embeddings can be read from"):
        saywhy.train_memory(rows, tmp_path / "other", embeddings=tmp_path / "net")


def test_an_encoder_knows_unseen_words_and_travels_with_the_network(run, monkeypatch):
    encoder = tiny_model(Path("bert"))
    rows = [{"text": f"A day. A {word} day.", "label": word} for word in ["good", "bad"] * 10]
    write("rows.jsonl", rows)

    def interrupt(line):
        if line.startswith("epoch 1"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        saywhy.train_memory(rows, "net", encoder=encoder, progress=interrupt)
    with monkeypatch.context() as patch:
        patch.setattr(pretrained, "write_bytes", None)  # nothing is encoded again
        code, _, said = run("train memory rows.jsonl --out net --encoder bert --epochs 2")
    assert code == 0 and "Resuming after epoch 1" in said
    assert {path.name for path in Path("net").iterdir()} == {"memory.json", "memory.safetensors"}
    shutil.rmtree(encoder)
    # The last has more words than the encoder has positions.
    new = ["A great day. A day.", "A day. A day. An awful day.", "Day " * 30 + "awful " * 30]
    found = records("net", new)
    assert [one["prediction"]["label"] for one in found] == ["good", "bad", "bad"]
    assert [one["factors"][0]["position"] for one in found] == [0, 2, 0]
    copy = pickle.loads(pickle.dumps(saywhy.MemoryNetwork.load("net")))
    assert records(copy, [{"id": 1, "text": new[1]}]) == found[1:2]


def test_hops_take_an_encoder_too(tmp_path):
    rows = [{"segments": [w, "day"], "query": "day", "label": w} for w in ["good", "bad"] * 10]
    network = saywhy.train_memory(rows, tmp_path, encoder=tiny_model(tmp_path / "bert"), epochs=1)
    great, awful = network([rows[0] | {"segments": [word, "day"]} for word in ("great", "awful")])
    assert great[1] > awful[1]  # to the network itself, both are the unknown word


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"encoder": SAVED}, "No encoder can be read from"),
        ({"encoder": SAVED, "network": "sdnc"}, "takes no 'encoder'"),
        ({"details": ["value"]}, "columns of an event log"),
        ({"details": ["valeu"], **STAYS}, "Did you mean 'value'"),
        ({"details": ["end"], **STAYS}, "'end' cannot be a detail"),
    ],
)
def test_a_wrong_encoder_or_detail(tmp_path, settings, message):
    rows = stays(20) if "case" in settings else alarms(20)
    with pytest.raises(saywhy.SaywhyError, match=message):
        saywhy.train_memory(rows, tmp_path, target="end", **settings)


def test_a_rare_outcome_is_learned_from_values_and_waits_and_they_are_told(run):
    stays(400).to_csv("past.csv", index=False)
    (new := stays(20, seed=1)).to_csv("new.csv", index=False, sep=";", decimal=",")
    flags = "--case stay --event event --time at"
    details = "--target end --detail value --detail at"
    code, _, said = run(f"train memory past.csv {flags} {details} --out net --epochs 3")
    assert code == 0 and "For 'died', 4 of 40 validation rows, AUC is 1.000 and recall 100" in said
    assert "a logistic regression on counts has" in said and "Warning" not in said
    assert run(f"explain net new.csv {flags} --out new.jsonl")[0] == 0
    found = [one.to_dict() for one in saywhy.load("new.jsonl")]
    assert found == records("net", new, **STAYS)
    assert [n for n, one in enumerate(found) if one["prediction"]["label"] == "died"] == [0, 10]
    assert re.search(r'"lactate \[value [\d.]+ or more\]', found[0]["text"])
    assert re.search(r'"drug \[[^]]+ or more later\]', found[10]["text"])
    assert {one["verdict"] for one in found} == {"supported"}
    with pytest.raises(saywhy.SaywhyError, match="uses the time between events"):
        records("net", new, case="stay", event="event")
    with pytest.raises(saywhy.SaywhyError, match="learned 'at' from dates or clock times"):
        records("net", new.assign(at=new.index), **STAYS)
    with pytest.raises(saywhy.SaywhyError, match="write the details into each event"):
        records("net", [["admitted", "drug"]])


def test_a_rare_class_keeps_its_true_chance_and_gets_a_lower_threshold(tmp_path, monkeypatch):
    """Three in ten of the rows that have a crash fail, and no other does."""
    rows = [
        {"segments": ["open", "crash" if n % 100 < 10 else "save"], "label": int(n % 100 >= 3)}
        for n in range(500)
    ]
    monkeypatch.setattr("saywhy.training.memory.run._GOOD_ENOUGH", 0.9)
    network = saywhy.train_memory(rows, tmp_path, validation=rows[:100], epochs=3)
    label, threshold = network.threshold
    assert label == 0 and threshold < network(rows[:1])[0][0] == pytest.approx(0.3, abs=0.15)
    for settings, predicted in ({}, 0), ({"positive": 1}, 0), ({"threshold": 0.6}, 1):
        [found] = saywhy.SequenceExplainer(network, **settings).explain(rows[:1])
        assert found.to_dict()["prediction"]["label"] == predicted
        # The reads are those of the class that is predicted, though it may be the less likely.
        assert found.trace.weights().argmax() == (predicted == 0)


def test_with_more_classes_the_rare_ones_chance_is_not_overstated(tmp_path, monkeypatch):
    """Three in ten of the rows that have a crash fail, and no other does."""
    ends = ["fail"] * 3 + ["slow"] * 7 + ["fine"] * 50 + ["slow"] * 40
    events = ["crash"] * 10 + ["save"] * 50 + ["wait"] * 40
    rows = [{"segments": ["open", e], "label": end} for e, end in zip(events, ends, strict=True)]
    monkeypatch.setattr("saywhy.training.memory.run._GOOD_ENOUGH", 0.9)
    network = saywhy.train_memory(rows * 5, tmp_path, validation=rows, epochs=3)
    assert network.threshold is None and network(rows[:1])[0][0] == pytest.approx(0.3, abs=0.15)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows[3].pop("label"), "rows.jsonl: Row '3': it has no label"),
        (lambda rows: [row.pop("label") for row in rows], "No row has a 'label'"),
        (lambda rows: [row.update(label="a") for row in rows], "Every sequence has the label 'a'"),
        (lambda rows: [row.update(label=id(row)) for row in rows], "20 different labels"),
        (lambda rows: [rows[0].update(label="Ok"), rows[1].update(label="ok")], "only in spelling"),
        (lambda rows: [rows[0].update(label="a."), rows[1].update(label="a")], "only in spelling"),
        (lambda rows: rows[0].update(label=True), "only in spelling"),
        (lambda rows: [r.update(label=n % 12 + 0.5) for n, r in enumerate(rows)], "no amounts"),
        (
            lambda rows: [row.update(choices=[1, 2, 3], label=2) for row in rows],
            "choice or a place",
        ),
        (lambda rows: rows[2].update(label=[0, 1]), "several labels"),
        (lambda rows: rows[2].update(query="Why?"), "Row '2': it has a query, but"),
        (lambda rows: rows[2].update(segments=["a"] * 2001), "the limit is 2,000"),
        (lambda rows: [row.update(choices=["a", "b"], label=2) for row in rows], "counting from 0"),
        (lambda rows: rows.__delitem__(slice(5, None)), "needs at least 10"),
        (lambda rows: rows.append(["a"]), "line 21, is not a JSON record"),
        (lambda rows: rows.clear(), "There are no sequences"),
    ],
)
def test_wrong_training_data(run, change, message):
    change(rows := alarms(20))
    write("rows.jsonl", rows)
    code, _, said = run("train memory rows.jsonl --out net")
    assert code == 2 and message in said and not Path("net").exists()


@pytest.mark.parametrize(
    ("log", "flags", "message"),
    [
        ("a,x,1,ok", "", "name its columns with --case and --event"),
        ("a,x,1,ok", "--case job --event step", "with 'target' (--target)"),
        ("a,x,1,ok", "--case jbo --event step", "Did you mean 'job'?"),
        ("a,x,1,ok\n,y,2,ok", "--case job --event step", "Event 2 has no 'job'"),
        (
            "a,x,1,ok\na,,2,ok",
            "--case job --event step --target end",
            "Row 'a': its event 2 is blank",
        ),
        ("a,x,noon,ok", "--case job --event step --time at --target end", "'noon' for 'at'"),
        ("a,x,1,ok\na,y,2,bad", "--case job --event step --target end", "labels ('ok', 'bad')"),
    ],
)
def test_a_wrong_event_log(run, log, flags, message):
    Path("log.csv").write_text(f"job,step,at,end\n{log}\n")
    code, _, said = run(f"train memory log.csv --out net {flags}")
    assert code == 2 and message in said and "log.csv" in said


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        (
            "memory.json",
            lambda text: text.replace(b'"format": 2', b'"format": 3'),
            "Upgrade saywhy",
        ),
        ("memory.json", lambda text: text.replace(b"barn", b"shed"), "does not go with"),
        ("memory.json", lambda text: text[:50], "is damaged"),
        ("memory.safetensors", lambda weights: weights[:-4], "does not go with"),
    ],
)
def test_a_damaged_folder(finder, tmp_path, name, change, message):
    path = shutil.copytree(finder, tmp_path / "copy") / name
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(saywhy.SaywhyError, match=message):
        saywhy.MemoryNetwork.load(path.parent)


@pytest.mark.parametrize("kind", ["1-sealed", "1-sdnc", "2-hops", "2-tally"])
def test_a_stored_network_still_gives_what_it_did(kind):
    folder = SAVED / f"memory-{kind}"
    saved = saywhy.load(folder / "records.jsonl")
    for line, one in zip((folder / "records.jsonl").read_text().splitlines(), saved, strict=True):
        record = json.loads(line)
        assert one.to_dict() == record and saywhy.check(one.text, one).status == "supported"
        factors = sorted(record["factors"], key=lambda factor: factor["position"])
        row = {"segments": [f["value"] for f in factors], "query": record["sequence"]["query"]}
        [scores] = saywhy.MemoryNetwork.load(folder)(row)
        slack = 1e-4 if kind == "2-hops" else 1e-12  # its encoder runs in single precision
        assert scores == pytest.approx(record["prediction"]["scores"], abs=slack, rel=1e-9)


def test_a_stored_network_still_writes_its_details_and_keeps_its_threshold():
    folder = SAVED / "memory-2-tally"
    explainer = saywhy.SequenceExplainer(folder, **STAYS)
    log, saved = pd.read_csv(folder / "log.csv"), saywhy.load(folder / "records.jsonl")
    full_width = log.astype({"value": object})
    full_width.loc[1, "value"] = "\uff19\uff10\uff0e\uff10"  # 90.0
    for form in log, full_width:
        assert [one.text for one in explainer.explain(form)] == [one.text for one in saved]


def test_the_example_learns_its_rule(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["", str(tmp_path)])
    monkeypatch.setattr(saywhy, "train_memory", partial(saywhy.train_memory, epochs=2))
    runpy.run_path(str(ROOT / "examples" / "accounts" / "explain_accounts.py"), run_name="__main__")
    texts = capsys.readouterr().out.split("\n\n")[1:]
    statuses = pd.read_csv(tmp_path / "new.csv").groupby("account")["status"].first()
    for text, status in zip(texts, statuses, strict=True):
        assert text.split('"')[1] == status
        assert status == "safe" or ("password reset" in text and "new payee added" in text)
