"""The questionnaire in a real browser, and the tally of what raters send back."""

import json
from random import Random

import pytest
from experiments import patients, research, shrink

from research.narrative.corpus import corpus
from research.narrative.systems import MODELS, MODIFIED
from research.study.questionnaire import RAW, questionnaire
from research.study.ratings import tally

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def study():
    """The LSTM writes markup, and CopyNet the very text of the modified transformer."""
    cases = corpus(patients()).test
    texts = {name: [one.references(6)[n] for one in cases] for n, name in enumerate(MODELS)}
    return questionnaire(cases, texts | {"LSTM": [MARKUP] * 10, "CopyNet": texts[MODIFIED]})


@pytest.fixture
def key(study, tmp_path):
    (tmp_path / "key.json").write_text(study[1].model_dump_json())
    return tmp_path / "key.json"


def returned(key, rater, answer, question="fluency", **changes):
    """The file of a rater who gives `answer(systems)` to one question, wherever it is asked."""
    content = json.loads(key.read_text())
    answers = {
        f"{code}/{question}": answer(systems)
        for case in content["cases"]
        for code, systems in case.items()
        if systems != [RAW] or question == "trust"
    }
    path = key.with_name(f"{rater}.json")
    sheet = {"study": content["study"], "rater": rater, "answers": answers}
    path.write_text(json.dumps(sheet | changes))
    return path


def test_the_command_writes_a_page_that_names_no_system(tmp_path, monkeypatch):
    shrink(monkeypatch)
    patients().to_csv(tmp_path / "pima.csv", index=False)
    code, _ = research(f"questionnaire {tmp_path} --out {tmp_path} --top 1 --epochs 1 --jobs 1")
    (folder,) = tmp_path.glob("study-*")
    page, key = ((folder / name).read_text() for name in ("questionnaire.html", "key.json"))
    assert code == 0
    assert [(name in key, name in page) for name in MODELS] == [(True, False)] * 6


def test_a_code_does_not_give_its_system_away(study):
    places = {code[-1] for case in study[1].cases for code in case if MODIFIED in case[code]}
    assert len(places) > 2


def test_each_rater_has_an_order_and_keeps_it_with_the_answers(study, opened):
    page, other = opened(study[0]), opened(study[0])
    order = page.locator("blockquote").all_text_contents()
    assert order != other.locator("blockquote").all_text_contents()
    assert order.count(MARKUP) == 10
    page.get_by_label("Strongly agree").first.check()
    page.reload()
    assert page.locator("blockquote").all_text_contents() == order
    assert page.get_by_label("Strongly agree").first.is_checked()


def test_what_the_page_saves_is_tallied(study, opened, key, tmp_path):
    page = opened(study[0])
    page.evaluate("document.querySelectorAll('label:last-child input').forEach(i => i.click())")
    with page.expect_download() as download:
        page.get_by_text("Save my answers").click()
    download.value.save_as(tmp_path / "sent.json")
    code, printed = research(f"tally {key} {tmp_path / 'sent.json'} --out {tmp_path / 'new'}")
    assert code == 0
    assert "Unanswered: 0." in printed
    assert "| trust | 1.00 (p = 1) | 1.00 | -0.45 | 0.84 |" in printed
    assert "| Can't say |" + " 100 |" * 6 in printed


def test_a_steady_gap_is_significant_after_holms_correction(key):
    def answer(systems):
        return 5 if MODIFIED in systems else 2

    figures = tally(key, [returned(key, rater, answer, "trust") for rater in "ab"])
    trust = figures["scores"]["trust"]
    assert trust[RAW] == {"mean": -0.5, "p": pytest.approx(6 * 2 / 2**10)}  # 6 tests, 10 patients
    assert trust["CopyNet"] == {"mean": 1, "p": 1}
    assert figures["agreement"] == {"trust": 1}


def test_raters_who_guess_neither_agree_nor_find_a_winner(key):
    draw = Random(0)
    figures = tally(key, [returned(key, rater, lambda _: draw.randint(1, 5)) for rater in "abcd"])
    assert abs(figures["agreement"]["fluency"]) < 0.15
    assert min(found["p"] or 1 for found in figures["scores"]["fluency"].values()) > 0.05


def test_systems_with_one_text_share_their_places(key):
    file = returned(key, "a", lambda systems: 1 if MODIFIED in systems else 2, "rank")
    ranks = tally(key, [file])["scores"]["rank"]
    assert [ranks[name]["mean"] for name in (MODIFIED, "CopyNet", "LSTM")] == [1.5, 1.5, 4.5]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"study": "other"}, "answers another questionnaire"),
        ({"answers": {"0-0/fluency": 6}}, "does not offer"),
        ({"answers": {"0-w/fluency": 1}}, "does not offer"),
        ({"answers": {}}, "hold no answers"),
        ({"answers": []}, "damaged, or is the wrong file"),
    ],
)
def test_a_wrong_file_is_refused(key, changes, message):
    code, printed = research(f"tally {key} {returned(key, 'a', len, **changes)}")
    assert (code, message in printed) == (2, True)


def test_a_rater_is_not_counted_twice(key):
    file = returned(key, "a", len)
    assert "are from one rater" in research(f"tally {key} {file} {file}")[1]
