import numpy as np
import pytest
from scipy import special
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

import saywhy
from saywhy.errors import SaywhyError

FILLERS = [f"On day {number} we walked to the shop." for number in range(150)]
COMPLAINTS = ["The bed was awful.", "The food was awful too.", "And the noise was awful."]
TEXTS = ["an awful stay", "the bed was awful", "a lovely stay", "the view was lovely"]


def by_rule(texts):
    assert all(text.strip() for text in texts)
    return special.expit([6.0 * ("awful" in text) - 3 for text in texts])


def explained(model, text, **settings):
    [only] = saywhy.SequenceExplainer(model, **settings).explain([text])
    assert saywhy.check(only.text, only).status == "supported"
    return only.to_dict()


def told(record):
    return [factor["value"] for factor in record["factors"] if factor["told"]]


@pytest.mark.parametrize(
    ("text", "unit", "due"),
    [
        ("We came at six. The bed was awful. We left.", "sentence", "The bed was awful."),
        ("We came at six, but the bed was awful.", "clause", "but the bed was awful."),
        ("What an awful place this is.", "word", "awful"),
        ("awful", "sentence", "awful"),
        (["the", "bed", "was", "awful"], "word", "awful"),
    ],
)
def test_a_text_is_told_by_its_sentences_clauses_or_words_and_never_from_nothing(text, unit, due):
    record = explained(by_rule, text, labels=["fine", "bad"], length="full")
    assert (record["sequence"]["unit"], told(record)) == (unit, [due])
    assert f"{unit} " in record["text"] and record["sequence"]["empty"] is None


def test_a_function_gets_the_text_as_it_was_and_one_of_dicts_gets_whole_sentences():
    given, text = [], "First line.\n\nAn  awful one."
    explained(lambda texts: given.extend(texts) or by_rule(texts), text, labels=[0, 1])
    assert given[0] == text

    def of_dicts(rows):
        assert all(len(row["segments"]) == 1 for row in rows)
        return by_rule([row["segments"][0] for row in rows])

    assert told(explained(of_dicts, "What an awful place.", labels=[0, 1])) == ["awful"]


def test_segments_that_stand_in_for_one_another_are_each_credited():
    text = " ".join([FILLERS[0], COMPLAINTS[0], *FILLERS[1:4], *COMPLAINTS[1:]])
    record = explained(by_rule, text, labels=[0, 1])
    assert record["method"] == "ablation" and sorted(told(record)) == sorted(COMPLAINTS)
    assert record["sequence"]["removed"]["label"] == 0


def test_one_segment_among_many_is_found_within_the_budget():
    given = []
    text = " ".join([*FILLERS[:70], COMPLAINTS[0], *FILLERS[70:]])
    record = explained(
        lambda some: given.extend(some) or by_rule(some), text, labels=[0, 1], method="ablation"
    )
    assert told(record) == COMPLAINTS[:1] and len(given) <= 1 + 96 + 10


def test_a_text_is_told_alike_in_any_batch():
    explainer = saywhy.SequenceExplainer(by_rule, labels=[0, 1])
    texts = [" ".join([*FILLERS[:size], *COMPLAINTS]) for size in (2, 9, 20)]
    assert explainer.explain(texts[:1])[0] == explainer.explain(texts)[0]
    assert explainer.explain(texts[2:])[0].text == explainer.explain(texts)[2].text


def test_a_scikit_learn_pipeline_needs_no_glue():
    classes = ["bad", "bad", "good", "good"]
    model = make_pipeline(TfidfVectorizer(), LogisticRegression(C=100)).fit(TEXTS, classes)
    record = explained(model, "We came at six. It was awful.", labels=["Good", "Bad"])
    assert record["labels"] == ["Bad", "Good"] and told(record) == ["It was awful."]
    assert record["prediction"]["scores"] == list(model.predict_proba(["It was awful."])[0])
    with pytest.raises(SaywhyError, match="in that order"):
        explained(model, "It was awful.", labels=["good", "great"])


@pytest.mark.parametrize(
    "classes", [["bad", "bad", "good", "good"], ["bad", "bad", "fine", "good"]]
)
def test_a_model_with_only_margins_is_explained_with_no_chance(classes, tmp_path):
    model = make_pipeline(TfidfVectorizer(), LinearSVC()).fit(TEXTS, classes)
    text = "Lovely. The bed was awful."
    record = explained(model, text, length="full")
    assert record["prediction"]["label"] == model.predict([text])[0] == "bad"
    assert told(record)[0] == "The bed was awful." and record["scale"] == "margin"
    trials = record["prediction"], record["sequence"]["alone"], record["sequence"]["removed"]
    assert [trial["scores"] for trial in trials] == [None] * 3
    assert "%" not in record["text"] and "chance" not in record["text"]
    if len(model.classes_) == 2:
        whole, rest = model.decision_function([text, "Lovely."])
        assert record["factors"][0]["weight"] == pytest.approx(whole - rest)
    found = saywhy.SequenceExplainer(model).explain([text])
    found.save(tmp_path / "page.html")
    found.save(tmp_path / "records.jsonl")
    assert saywhy.load(tmp_path / "records.jsonl") == found


@pytest.mark.parametrize(
    ("last", "settings", "message"),
    [
        (LinearSVC(), {"threshold": 0.3}, "gives no probabilities"),
        (SVC(decision_function_shape="ovo"), {}, "no score for each class"),
        (FixedThresholdClassifier(LogisticRegression(), threshold=0.1), {}, "threshold of its own"),
    ],
)
def test_a_classifier_whose_decision_would_be_mistold_is_refused(last, settings, message):
    model = make_pipeline(TfidfVectorizer(), last).fit(TEXTS, [0, 0, 1, 1])
    with pytest.raises(SaywhyError, match=message):
        explained(model, "Hello.", **settings)


@pytest.mark.slow
def test_a_transformers_pipeline_needs_no_glue(tmp_path):
    import transformers

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "awful", "lovely", "stay"]
    (tmp_path / "vocab.txt").write_text("\n".join(words))
    sizes = {"dim": 8, "hidden_dim": 8, "n_layers": 1, "n_heads": 1, "initializer_range": 0.5}
    config = transformers.DistilBertConfig(vocab_size=8, id2label={0: "z", 1: "a", 2: "m"}, **sizes)
    transformers.set_seed(0)
    pipeline = transformers.pipeline(
        "text-classification",
        transformers.DistilBertForSequenceClassification(config).eval(),
        tokenizer=transformers.DistilBertTokenizer.from_pretrained(tmp_path),
    )
    record, [best] = explained(pipeline, "Awful stay. Lovely."), pipeline("Awful stay. Lovely.")
    assert record["labels"] == ["z", "a", "m"] and record["prediction"]["label"] == best["label"]
    assert np.max(record["prediction"]["scores"]) == pytest.approx(best["score"])

    config.label2id = {"contradiction": 0, "neutral": 1, "entailment": 2}
    zero_shot = transformers.pipeline(
        "zero-shot-classification", pipeline.model, tokenizer=pipeline.tokenizer
    )
    own = zero_shot("Stay.", ["awful", "lovely"])
    assert own["scores"][0] > own["scores"][1]
    record = explained(zero_shot, "Stay.", labels=own["labels"][::-1])
    assert record["prediction"]["scores"] == pytest.approx(own["scores"][::-1], abs=1e-6)


def test_a_model_that_is_random_or_returns_another_order_is_refused():
    random, texts = np.random.default_rng(0), ["It was awful.", "It was fine."]
    for model in lambda some: random.random(len(some)), lambda some: np.sort(by_rule(some)):
        with pytest.raises(SaywhyError, match="differently each time"):
            saywhy.SequenceExplainer(model, labels=[0, 1]).explain(texts)


def test_truths_name_the_classes_0_and_1_in_either_order():
    model = make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(TEXTS, [1, 1, 0, 0])
    assert explained(model, "It was awful.", labels=[True, False])["prediction"]["label"] == 1


@pytest.mark.filterwarnings("ignore:The `probability` parameter", "ignore:Attribute `prob")
def test_an_svms_own_decision_is_told_where_its_probabilities_disagree():
    model = make_pipeline(TfidfVectorizer(), SVC(probability=True, random_state=0))
    decided = model.fit(TEXTS, [1, 1, 0, 0]).predict(TEXTS).tolist()
    likeliest = model.predict_proba(TEXTS).argmax(axis=1).tolist()
    assert decided != likeliest
    for settings, due in ({}, decided), ({"threshold": 0.5}, likeliest):
        assert [explained(model, one, **settings)["prediction"]["label"] for one in TEXTS] == due
