"""The page, in a real browser. Every test also fails on a console error or a request."""

import math
import re
from collections import Counter
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import pandas as pd
import pytest
from pipelines import told
from playwright.sync_api import expect
from screens import CLIPPED, HOSTILE, LEFT_EDGES, pages

import saywhy
from saywhy import report

pytestmark = pytest.mark.slow

GLOSSARY = {
    "outcomes": {"Yes": "leave", "No": "stay"},
    "features": {"contract": {"change": "any", "values": {"Month-to-month": "a monthly contract"}}},
}


@pytest.fixture(scope="module")
def explanations(customers, churn_model):
    explainer = saywhy.Explainer(churn_model, customers, glossary=GLOSSARY, id="customer")
    return explainer.explain(customers[:120])


@pytest.fixture(scope="module")
def content(explanations):
    return report.page(explanations)


def renamed(explanations, names):
    pairs = zip(cycle(explanations), names, strict=False)
    return saywhy.Explanations([replace(one, id=str(name)) for one, name in pairs])


def open_ids(page):
    return page.locator("[open] .id").all_text_contents()


def sizes(page, selector):
    return page.locator(selector).evaluate_all(
        "all => all.map(one => +one.style.getPropertyValue('--size'))"
    )


def ids(page):
    return page.locator(".case .id").all_text_contents()


def counts(page, panel):
    return [
        int(count.replace(",", "")) for count in page.locator(f"#{panel} b").all_text_contents()
    ]


def test_the_summary_counts_outcomes_reasons_and_checks(opened, content, explanations):
    page, table = opened(content), explanations.to_frame()
    reasons = Counter(name for names in table["for"] if names for name in names.split("; "))
    opposed = sum(
        any(f["model_check"] == "opposes" for f in told(one.to_dict())) for one in explanations
    )
    assert counts(page, "outcomes") == list(table["prediction"].value_counts())
    assert counts(page, "reasons") == [count for _, count in reasons.most_common(5)]
    assert counts(page, "checks") == [120, opposed, 0]


def test_search_filter_sort_and_open(opened, content, explanations):
    page, table = opened(content), explanations.to_frame()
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
    page.get_by_label("Order").select_option(label="Highest first")
    chosen = table[(table["prediction"] == "Yes") & table["for"].str.contains("tenure")]
    chosen = chosen.sort_values("score", ascending=False, kind="stable")
    assert len(chosen) > 5 and ids(page) == list(chosen["id"])
    page.locator("summary").nth(1).click()
    assert page.locator(".text").text_content() == chosen["text"].iloc[1]


def test_an_exact_id_comes_first_and_opens_in_any_order(opened, explanations):
    page = opened(renamed(explanations, range(80, 0, -1)))
    for order in "As given", "Highest first", "Lowest first":
        page.get_by_label("Order").select_option(label=order)
        page.get_by_label("Search by id").fill("7")
        assert ids(page)[0] == "7" and len(ids(page)) == 17 and open_ids(page) == ["7"]
    assert pages(page) == 1


def test_an_id_is_found_as_a_person_would_type_it(opened, explanations):
    typed = {"Zo\u00eb": "Zoe\u0308", "zoe": "Zoe\u0308", "van dam": "Van  Dam"}
    typed |= {"istanbul": "İstanbul", "ab1": "AB\u200b1", "strasse": "Straße", "q": "q", "Q": "Q"}
    page = opened(renamed(explanations, dict.fromkeys(typed.values())))
    for search, stored in typed.items():
        page.get_by_label("Search by id").fill(search)
        assert open_ids(page) == [stored]


CLICK_EACH = """buttons => buttons.map(({id}) => {
    const menu = document.getElementById(id.split('-')[0]), before = menu.value;
    const count = document.getElementById(id).querySelector('b').textContent;
    document.getElementById(id).click();
    const found = document.getElementById('found').textContent.match(/of (.+)/)?.[1] ?? '0';
    menu.value = before;
    menu.dispatchEvent(new Event('input', {bubbles: true}));
    return [count, found];
})"""


def test_every_count_is_what_a_click_on_it_lists(opened, explanations):
    mixed = [replace(one, _is_fallback=n % 3 == 0) for n, one in enumerate(explanations[:60])]
    page, fallbacks = opened(saywhy.Explanations(mixed)), []
    steps = [page.locator(f"#{panel} button").first.click for panel in ("outcomes", "reasons")]
    steps += [
        lambda: page.get_by_label("Search by id").fill("1"),
        page.locator(".check").last.click,
    ]
    for step in steps:
        step()
        stated, listed = zip(
            *page.locator("[aria-pressed=false]").evaluate_all(CLICK_EACH), strict=True
        )
        assert stated == listed and len(stated) > 4
        fallbacks.append(counts(page, "checks")[-1])
    assert 20 > fallbacks[0] > fallbacks[2] == fallbacks[3] == len(ids(page)) > 0


def test_back_and_reload_bring_back_the_menus_and_their_list(opened, content):
    page = opened(content)
    page.locator("#outcomes button").first.click()
    page.locator(".check").first.click()
    page.get_by_label("Order").select_option(label="Lowest first")
    page.get_by_label("Search by id").fill("c0")
    page.get_by_role("button", name="Show more").click()
    page.locator("summary").nth(55).click()

    def seen():
        controls = page.locator("input, select").evaluate_all("all => all.map(one => one.value)")
        return controls, ids(page), open_ids(page), counts(page, "summary")

    before = seen()
    assert len(before[1]) < 120 and before[2] == [before[1][55]]
    page.goto("about:blank")
    page.go_back()
    assert seen() == before
    page.reload()
    assert seen() == before


def test_all_of_350_reasons_can_be_chosen(opened):
    model = lambda rows: [[0.1, 0.9] if row["segments"] else [0.9, 0.1] for row in rows]  # noqa: E731
    [one] = saywhy.SequenceExplainer(model).explain([["Note."]])
    records = [one.to_dict() | {"id": str(number)} for number in range(350)]
    for record in records:
        record["factors"] = [record["factors"][0] | {"value": f"Note {record['id']}."}]
    page = opened(saywhy.Explanations(map(saywhy.Explanation._from_record, records)))
    assert page.locator("#reason option").count() == 1 + 350
    page.get_by_label("Reason").select_option(label="Note 349.")
    assert ids(page) == ["349"]
    expect(page.locator("#reasons [aria-pressed=true]")).to_contain_text("Note 349.")


def test_each_statement_lights_up_its_own_bar(opened, content, explanations):
    page = opened(content)
    assert page.locator("li.untold").count() and page.locator("figcaption .untold").is_visible()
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
    assert sizes(page, ".histogram") == [pytest.approx(0.75, abs=0.02)]
    assert page.locator(".chart li.minus .name").all_text_contents() == ["Kind q"]


@pytest.mark.parametrize(("start", "step"), [(1012.42, 0.01), (268_000, 31.7)])
def test_numbers_are_rounded_as_in_the_text(opened, start, step):
    table = pd.DataFrame({"load": [start + step * number for number in range(101)]})
    [one] = found = saywhy.Explainer(lambda rows: rows.load, table).explain(table[18:19])
    page, told = opened(found), re.findall(r"\d+(?:[,.]\d+)*", one.text)
    assert page.locator(".score b").text_content() == told[0]
    assert page.locator(".value").text_content() in told[1:]
    low, high = page.locator(".spread small span").all_text_contents()
    assert low != high


def test_right_to_left_words_leave_the_numbers_in_order(opened):
    table = pd.DataFrame({"חדרים": [2, 3, 4, 4, 4, 5, 6] * 9})
    [one] = saywhy.Explainer(lambda rows: rows["חדרים"], table).explain(table[:1])
    words = 'חדרים (2; 4 is typical) lowers it, as do "عدد الغرف" (1), עיר (3) and 5 שנים; 6.'
    text = opened(saywhy.Explanations([replace(one, text=words)])).locator(".text")
    text.evaluate("node => node.style.whiteSpace = 'nowrap'")
    edges = text.evaluate(LEFT_EDGES, r"[\d(;)]")
    assert text.text_content() == words and len(edges) == 14 and edges == sorted(edges)


def test_a_value_is_given_in_the_glossarys_words(opened):
    table = pd.DataFrame({"days": [-1, *range(40)], "sex": [1, 0] * 20 + [1]})
    values = {"days": {"-1": "(never)"}, "sex": {"0": "(female)", "1": "(male)"}}
    glossary = {"features": {name: {"values": own} for name, own in values.items()}}
    explainer = saywhy.Explainer(lambda t: t.days + t.sex / 9, table, glossary=glossary)
    page = opened(explainer.explain(table[:1]))
    assert page.locator(".value").all_text_contents() == ["never", "male"]


def test_it_works_by_keyboard(opened, content):
    page = opened(content)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")  # the commonest outcome
    assert len(set(page.locator(".outcome").all_text_contents())) == 1
    expect(page.locator("#outcomes button").first).to_be_focused()
    page.locator("summary").first.focus()
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator("mark").first).to_be_focused()
    expect(page.locator("li.lit")).to_have_count(1)


ENDS = """all => all.map(ends => [...ends.children].map(one => one.getBoundingClientRect()))"""


def test_it_is_legible_on_a_phone_and_follows_dark_mode(opened):
    name = "value of all the goods that were ordered in the last twelve months"
    days = pd.date_range("2020-09-20 09:30", periods=100)
    table = pd.DataFrame({name: range(1_234_567, 2_234_567, 10_000), "joined": days})
    glossary = {"features": {name: {"unit": "Swiss francs"}}}
    explainer = saywhy.Explainer(lambda t: t[name], table, glossary=glossary)
    page = opened(explainer.explain(table[:1]), width=340, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert page.locator("#reasons bdi").count() and page.evaluate(CLIPPED) == []
    ends = page.locator(".spread small").evaluate_all(ENDS)
    assert len(ends) == 2 and all(a["top"] == b["top"] and a["right"] < b["left"] for a, b in ends)
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", paper))) < 40


def printed(page, frame, button):
    """The words that a button puts on paper."""
    if frame is page:  # with no printer, a real print() can leave the shared tab busy
        page.evaluate("void (window.print = () => dispatchEvent(new Event('beforeprint')))")
    frame.evaluate("addEventListener('afterprint', e => e.stopImmediatePropagation(), true)")
    frame.get_by_role("button", name=button).click()
    frame.locator("#sheets article").first.wait_for(state="attached")
    page.emulate_media(media="print")
    words = frame.locator("body").inner_text()
    page.emulate_media(media="null")
    return words


def test_the_open_case_prints_alone_with_the_title_and_the_caveat(opened, content, explanations):
    page = opened(content)
    page.locator("summary").nth(3).click()
    assert pages(page) == 1 and open_ids(page) == ["C0003"]
    words = printed(page, page, "Print this case")
    assert re.findall(r"C\d{4}", words) == ["C0003"] and explanations[3].text in words
    assert words.startswith(page.title()) and words.endswith(page.locator("#caveat").inner_text())


def test_the_list_prints_its_summary_and_then_one_case_a_page(opened, explanations):
    page = opened(explanations[:4])
    words = printed(page, page, "Print these 4")
    assert all(one.text in words for one in explanations[:4]) and "Commonest reasons" in words
    assert pages(page) == 1 + 4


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


def test_a_notebook_shows_the_same_page_in_a_frame(opened):
    frame = opened(hostile_table()._repr_html_()).frame_locator("iframe")
    expect(frame.locator(".id")).to_have_text(HOSTILE)


def test_a_notebooks_frame_can_be_searched_and_printed(browser, explanations):
    page, faults = browser.new_page(), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.set_content(renamed(explanations, range(201))._repr_html_())
    frame = page.frames[1]
    expect(frame.locator("#count")).to_contain_text("The first 200 of 201 cases")
    frame.get_by_label("Search by id").fill("7")
    frame.get_by_label("Search by id").press("Enter")
    assert open_ids(frame) == ["7"]
    words = printed(page, frame, "Print this case")
    assert explanations[7].text in words and "Commonest reasons" not in words
    assert faults == []
    page.close()


SHADED = """all => all.map(li => getComputedStyle(li).backgroundColor != 'rgba(0, 0, 0, 0)')"""


def test_a_sequence_is_shaded_as_its_text_tells_on_one_scale(opened):
    weights = {"E22": 3.0, "E7": 0.6, "E9": 1.0}

    def model(rows):
        sums = [sum(weights.get(one, 0) for one in set(row["segments"])) for row in rows]
        return [[1 / (1 + math.exp(one - 0.1)), 1 / (1 + math.exp(0.1 - one))] for one in sums]

    glossary = {"features": {"event": {"values": {"E22": "payment declined"}}}}
    rows = [["E1"] * 30 + ["E7"] + ["E1"] * 30 + ["E22"] * 20, ["E1", "E9"]]
    page = opened(saywhy.SequenceExplainer(model, glossary=glossary).explain(rows))
    lines = page.locator(".sequence li")
    assert lines.all_text_contents()[60:62] == ["E1", "payment declined"]
    assert lines.evaluate_all(SHADED) == [event != "E1" for event in rows[0]]
    assert sizes(page, ".sequence li")[61:] == [0.6] * 20  # repeats weigh together
    expect(page.locator("figcaption .shades")).to_be_visible()
    frame, strongest = page.locator(".sequence ol").bounding_box(), lines.nth(61).bounding_box()
    assert frame["y"] < strongest["y"] < frame["y"] + frame["height"] / 2
    page.locator("summary").last.click()
    assert sizes(page, ".sequence li") == [0, 0.33]  # though it is this case's strongest


def test_a_sequence_that_decides_nothing_has_no_shade(opened):
    def model(rows):  # each event moves the log-odds, and none the chance
        return [[doubt := 10.0 ** -(3 + len(row["segments"])), 1 - doubt] for row in rows]

    [one] = found = saywhy.SequenceExplainer(model).explain([["login", "logout"]])
    assert all(f["weight"] > 2 and not f["told"] for f in one.to_dict()["factors"])
    page = opened(found)
    assert sizes(page, ".sequence li") == [0, 0]
    assert page.locator(".sequence li").evaluate_all(SHADED) == [False, False]


@pytest.mark.parametrize("network", ["sealed", "sdnc"])
def test_a_sequence_shows_its_segments_and_the_memory(opened, network):
    segments = ["Ana went to the barn.", "Bo went to the dock.", "Cy went to the attic."]
    rows = [{"segments": one, "query": "Where is Bo?"} for one in (segments, segments * 30, [])]
    folder = Path(__file__).parents[1] / "saved" / f"memory-1-{network}"
    explanations = saywhy.SequenceExplainer(folder).explain(rows)
    page, lines = opened(explanations), ".sequence li"
    assert page.locator(lines).all_text_contents() == segments
    shades = sizes(page, lines)
    assert shades.index(max(shades)) == explanations[0].to_dict()["factors"][0]["position"]
    labels = page.locator(".memory small").all_text_contents()
    assert labels[:4] == ["Sentence 1", "Sentence 2", "Sentence 3", "Read 1"]
    drawn = []
    for place in 1, 2, 0:
        page.locator("summary").nth(place).click()
        drawn.append([page.locator(one).count() for one in (lines, ".memory", "mark")])
        quotes = re.findall(r'\("[^"]+"\)|"[^"]+" \(\d+ times', explanations[place].text)
        assert drawn[-1][2] == len(quotes)
    assert [one[:2] for one in drawn] == [[90, 1], [0, 0], [3, 1]]
    assert sum(one[2] for one in drawn) >= 2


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


def test_the_page_opens_with_the_story_and_shows_each_kind_of_answer(opened, customers):
    table = customers[["tenure", "contract", "age"]].rename(columns={"age": HOSTILE})

    def model(rows):
        return rows["tenure"] * (1 + (rows["contract"] == "One year"))

    explainer, row = saywhy.Explainer(model, table), table[table["tenure"] < 30][:1]
    story = explainer.describe()
    answers = explainer.what_if(row, {"tenure": 50}) + explainer.why_not(row, 100)
    page = opened(story + answers + explainer.compare(row, table[9:10]))
    parts = page.locator(".part")
    assert parts.locator(".text").all_inner_texts() == story[0].text.split("\n\n")
    for part in parts.all():
        text, plot = (part.locator(one).bounding_box() for one in (".text", ".plot"))
        assert plot["x"] > text["x"] + text["width"]
    heights = [
        float(point.split(",")[1]) for point in page.get_attribute("polyline", "points").split()
    ]
    assert heights == sorted(heights, reverse=True) and heights[0] > heights[-1]
    assert parts.first.bounding_box()["y"] < page.locator("#summary").bounding_box()["y"]
    asked = ["What if, with changes to tenure", "Why not at least 100?", "Compared with 9"]
    assert page.locator(".hint").all_text_contents() == asked
    assert page.locator(".chart .value").all_inner_texts() == [f"50 (was {row['tenure'].item()})"]
    page = opened(story, width=340)
    assert page.title() == "How the model behaves" and not page.locator("#filters").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
