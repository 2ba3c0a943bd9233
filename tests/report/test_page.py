"""The page, in a real browser. Every test also fails on a console error or a request."""

import re
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from pipelines import told
from playwright.sync_api import expect

import saywhy

pytestmark = pytest.mark.slow

HOSTILE = '</script><img src=x onerror="window.hacked=1"><!--$data'
GLOSSARY = {
    "outcomes": {"Yes": "leave", "No": "stay"},
    "features": {"contract": {"change": "any", "values": {"Month-to-month": "a monthly contract"}}},
}


@pytest.fixture(scope="module")
def explanations(customers, churn_model):
    explainer = saywhy.Explainer(churn_model, customers, glossary=GLOSSARY, id="customer")
    return explainer.explain(customers[:120])


def ids(page):
    return page.locator(".case .id").all_text_contents()


def counts(page, panel):
    return [
        int(count.replace(",", "")) for count in page.locator(f"#{panel} b").all_text_contents()
    ]


def test_the_summary_counts_outcomes_reasons_and_checks(opened, explanations):
    page, table = opened(explanations), explanations.to_frame()
    reasons = Counter(name for names in table["for"] if names for name in names.split("; "))
    opposed = sum(
        any(f["model_check"] == "opposes" for f in told(one.to_dict())) for one in explanations
    )
    assert counts(page, "outcomes") == list(table["prediction"].value_counts())
    assert counts(page, "reasons") == [count for _, count in reasons.most_common(5)]
    assert counts(page, "checks") == [120, opposed, 0]


def test_search_filter_sort_and_open(opened, explanations):
    page, table = opened(explanations), explanations.to_frame()
    assert ids(page) == list(table["id"][:50])
    page.get_by_role("button", name="Show more").click()
    assert ids(page) == list(table["id"][:100])
    page.get_by_label("Search by id").fill(" c0117")
    assert ids(page) == ["C0117"] and page.locator(".text").text_content() == explanations[117].text
    page.get_by_label("Search by id").fill("nobody")
    expect(page.get_by_role("status")).to_have_text("No case matches.")
    page.get_by_role("button", name="Clear the filters").click()
    page.get_by_label("Prediction").select_option(label="Leave")
    page.get_by_label("Reason").select_option(label="Tenure")
    page.get_by_label("Order").select_option(label="Highest score first")
    chosen = table[(table["prediction"] == "Yes") & table["for"].str.contains("tenure")]
    chosen = chosen.sort_values("score", ascending=False, kind="stable")
    assert len(chosen) > 5 and ids(page) == list(chosen["id"])
    page.locator("summary").nth(1).click()
    assert page.locator(".text").text_content() == chosen["text"].iloc[1]


def test_each_statement_lights_up_its_own_bar(opened, explanations):
    page = opened(explanations)
    for number in range(1, 6):
        page.get_by_label("Search by id").fill(explanations[number].id)
        record, lit = explanations[number].to_dict(), set()
        for statement in page.locator("mark").all():
            statement.hover()
            names = page.locator("li.lit .name > :first-child").all_text_contents()
            words = statement.text_content().lower()
            words = re.sub("older|younger", "age", words)
            assert names and all(name.lower() in words for name in names)
            lit |= {name.lower().replace(" ", "") for name in names}
        named = [f["name"] for f in record["factors"] if f["told"]]
        named += [name for one in record["what_if"] for name in one["changes"]]
        assert lit == {name.lower().replace("_", "") for name in named}


def test_a_value_stands_in_the_backgrounds_spread(opened):
    table = pd.DataFrame({"load": range(101), "kind": ["p"] * 76 + ["q"] * 25})
    explainer = saywhy.Explainer(lambda t: t.load - 9.0 * (t.kind == "q"), table)
    page = opened(explainer.explain({"load": 75, "kind": "q"}))
    assert page.locator(".spread").all_text_contents() == ["199", "25% have this"]  # from 1 to 99
    place = page.locator(".histogram").evaluate("one => one.style.getPropertyValue('--size')")
    assert float(place) == pytest.approx(0.75, abs=0.02)
    assert page.locator(".chart li.minus .name").all_text_contents() == ["Kind q"]


def test_it_works_by_keyboard(opened, explanations):
    page = opened(explanations)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")  # the commonest outcome
    assert len(set(page.locator(".outcome").all_text_contents())) == 1
    expect(page.locator("#outcomes button").first).to_be_focused()
    page.locator("summary").first.focus()
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator("mark").first).to_be_focused()
    expect(page.locator("li.lit")).to_have_count(1)


def test_it_fits_a_phone_and_follows_dark_mode(opened, explanations):
    page = opened(explanations, viewport={"width": 340, "height": 700}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", paper))) < 40


def test_it_prints_one_case_a_page(opened, explanations):
    page = opened(explanations[:4])
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) == 1 + 4
    assert page.locator(".text").count() == 4 and page.locator("details[open]").count() == 1
    page.get_by_label("Search by id").fill("C0002")
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) == 1


def hostile_table():
    table = pd.DataFrame({HOSTILE: [HOSTILE, "plain"] * 20, "id": HOSTILE})
    model = lambda rows: 0.1 + 0.8 * (rows[HOSTILE] == HOSTILE)  # noqa: E731
    settings = {"labels": ["no", f"{HOSTILE}!"], "id": "id", "target": f"{HOSTILE}?"}
    return saywhy.Explainer(model, table, **settings).explain(table[:1])


def hostile_sequence():
    model = lambda rows: [[0.1, 0.9] if HOSTILE in r["segments"] else [0.9, 0.1] for r in rows]  # noqa: E731
    row = {"id": HOSTILE, "segments": ["Hello.", HOSTILE], "query": HOSTILE}
    return saywhy.SequenceExplainer(model).explain(row)


@pytest.mark.parametrize("explain", [hostile_table, hostile_sequence])
def test_markup_in_a_name_value_or_id_stays_text(opened, explain):
    explanations = explain()
    page = opened(explanations)
    assert ids(page) == [HOSTILE] and page.locator(".text").text_content() == explanations[0].text
    assert page.locator("figure").text_content().count(HOSTILE) >= 2
    assert page.locator("img").count() == 0 and page.evaluate("window.hacked") is None


def test_a_notebook_shows_the_same_page_in_a_frame(opened, explanations):
    frame = opened(hostile_table()._repr_html_()).frame_locator("iframe")
    expect(frame.locator(".id")).to_have_text(HOSTILE)
    many = saywhy.Explanations([*explanations, *explanations])
    frame = opened(many._repr_html_()).frame_locator("iframe")
    expect(frame.locator("#count")).to_contain_text("The first 200 of 240 cases")


@pytest.mark.parametrize("network", ["sealed", "sdnc"])
def test_a_sequence_shows_its_segments_and_the_memory(opened, network):
    segments = ["Ana went to the barn.", "Bo went to the dock.", "Cy went to the attic."]
    rows = [{"segments": one, "query": "Where is Bo?"} for one in (segments, segments * 30, [])]
    folder = Path(__file__).parents[1] / "saved" / f"memory-1-{network}"
    explanations = saywhy.SequenceExplainer(folder).explain(rows)
    page, lines = opened(explanations), ".sequence li"
    assert page.locator(lines).all_text_contents() == segments
    shades = page.locator(lines).evaluate_all(
        "all => all.map(li => +li.style.getPropertyValue('--size'))"
    )
    assert shades.index(1) == explanations[0].to_dict()["factors"][0]["position"]
    labels = page.locator(".memory small").all_text_contents()
    assert labels[:4] == ["Sentence 1", "Sentence 2", "Sentence 3", "Read 1"]
    for case in page.locator("summary").all()[1:]:
        case.click()
    quotes = [len(re.findall(r'\("[^"]+"\)|"[^"]+" \(\d+ times', one.text)) for one in explanations]
    assert page.locator("mark").count() == sum(quotes) >= 2
    assert page.locator(lines).count() == 93 and page.locator(".memory").count() == 2


def test_loaded_records_and_failed_rows_are_shown(opened, customers, churn_model, tmp_path):
    rows = customers[:3].assign(tenure=[5, "long", 9])
    explainer = saywhy.Explainer(churn_model, customers, narrator=lambda record: "Nonsense.")
    explainer.explain(rows, on_error="record").save(tmp_path / "saved.jsonl")
    page = opened(saywhy.load(tmp_path / "saved.jsonl"))
    assert counts(page, "checks")[::2] == [2, 2]
    assert page.locator("mark").count() and not page.locator(".histogram i").count()
    page.get_by_label("Prediction").select_option(label="Not explained")
    expect(page.locator(".text")).to_contain_text("holds 'long'")


def test_ten_thousand_cases_fit_in_15_megabytes(explanations, tmp_path):
    explanations.save(tmp_path / "some.html")
    explanations[:0].save(tmp_path / "none.html")
    some, none = ((tmp_path / f"{name}.html").stat().st_size for name in ("some", "none"))
    assert none + (some - none) / len(explanations) * 10_000 < 15e6


def test_the_command_writes_a_page(opened, run):
    code, _, _ = run(
        "explain model.joblib five.csv --background customers.csv --trust --out r.html"
    )
    assert code == 0 and len(ids(opened(Path("r.html").read_text()))) == 5
