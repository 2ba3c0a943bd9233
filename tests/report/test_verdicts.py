"""The page of `saywhy check`, in a real browser."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect
from screens import CLIPPED, HOSTILE, LEFT_EDGES, pages

import saywhy
from saywhy.checking.claims import Claim, UnreadWords, Verdict
from saywhy.errors import SaywhyWarning
from saywhy.report import verdicts

pytestmark = pytest.mark.slow

RECORD = {
    "labels": ["wilts", "thrives"],
    "toward": "thrives",
    "factors": [
        {"name": "sunlight", "value": 7, "weight": 0.2, "told": True},
        {"name": "frost", "value": 12, "weight": -0.1},
    ],
}
TEXTS = {
    "true": "Sunlight raises the chance of thriving.",
    "chatty": "Sunlight raises the chance of thriving. What a lovely 🌻 plant!",
    "partial": "Frost lowers the chance of thriving.",
    "false": "🌱 Sunlight raises the chance of thriving.\n\nFrost raises the chance of thriving.",
    "twice false": "Sunlight lowers the chance of thriving. Frost raises the chance of thriving.",
}
WORST_FIRST = ["twice false", "false", "partial", "chatty", "true"]


def page_of(texts):
    checked = [(id, text, saywhy.check(text, RECORD)) for id, text in texts.items()]
    return verdicts.page(checked, "texts.jsonl")


def page_with(text, *claims, id="1"):
    """The claims are given as their words, status and reason."""
    spans = [(text.index(words), text.index(words) + len(words)) for words, *_ in claims]
    made = [
        (Claim if status else UnreadWords)("value", span, id, status or "unverified", reason)
        for span, (_, status, reason) in zip(spans, claims, strict=True)
    ]
    return verdicts.page([(id, text, Verdict("contradicted", tuple(made)))], id)


def words(page, selector):
    return page.locator(selector).all_text_contents()


@pytest.fixture(scope="module")
def content():
    return page_of(TEXTS)


def test_the_command_writes_every_text_and_reason_and_exits_as_with_json(opened, run):
    records = [RECORD | {"id": id, "text": text} for id, text in TEXTS.items()]
    records.append({"id": "failed", "error": "The row has no age."})
    Path("texts.jsonl").write_text("".join(json.dumps(one) + "\n" for one in records))
    code, lines, said = run("check texts.jsonl")
    assert run("check texts.jsonl --out report.html") == (code, "", said) and code == 1
    page = opened(Path("report.html").read_text("utf-8"))
    assert words(page, "#verdicts b") == ["2", "3", "1"]
    for line in map(json.loads, lines.splitlines()):
        case = page.locator(".case", has=page.get_by_text(line["id"], exact=True))
        assert words(case, ".verdict") == [line["verdict"]]
        assert "".join(words(case, ".text")) == TEXTS.get(line["id"], "")
        listed = case.locator(".findings").text_content()
        for claim in line["claims"]:
            assert claim["reason"] in listed or claim["reason"].endswith("could not be read")


def test_the_worst_come_first_and_each_verdict_is_a_click_away(opened, content):
    page = opened(content)
    assert words(page, ".id") == WORST_FIRST
    assert words(page, "#faults li") == ["direction of frost 2", "direction of sunlight 1"]
    assert words(page, ".text .contradicted:not(.tag)")[-1] == "Frost raises the chance of thriving"
    page.locator("#verdicts").get_by_role("link", name="supported").click()
    expect(page.locator(".id").last).to_be_in_viewport()
    page.locator("nav").get_by_role("link", name="contradicted").click()
    expect(page.locator(".id").first).to_be_in_viewport()


def test_omissions_and_unread_words_are_listed(opened, content):
    partial, chatty = opened(content).locator(".case").all()[2:4]
    assert words(partial, ".unverified .reason") == ["omission: the text leaves out sunlight"]
    assert "lovely" in "".join(words(chatty, ".text .unread"))
    expect(chatty.locator(".findings")).to_contain_text("could not be read")


OVERLAPPING = (
    "aa bb cc dd ee ff",
    ("aa bb", "supported", "first"),
    ("aa bb", "supported", "its twin"),
    ("bb cc", "contradicted", "second"),
    ("cc dd", "unverified", "third"),
    ("dd ee", None, "unread"),
)
LINES = "all => all.map(one => getComputedStyle(one).textDecorationStyle)"
SIGNS = "all => all.map(one => getComputedStyle(one, '::before').content.replace(/[\" ]/g, ''))"


def test_where_claims_overlap_the_worst_shows_and_not_by_colour_alone(opened):
    page = opened(page_with(*OVERLAPPING))
    looks = ("supported", "contradicted", "unverified", "unread")
    marked = ["".join(words(page, f".text mark.{look}")).strip() for look in looks]
    assert marked == ["aa", "bb cc", "dd", "ee"]
    assert len(set(page.locator(".text mark:not(.unread)").evaluate_all(LINES))) == 3
    assert page.locator(".text .tag").evaluate_all(SIGNS) == ["✓1", "✗2", "?3"]
    assert page.locator(".findings .tag").evaluate_all(SIGNS) == ["✗2", "?3", "✓1", "?"]
    assert [one.split(": ")[1] for one in words(page, "#claim-1-1 .reason")] == [
        "first",
        "its twin",
    ]


def test_a_reason_lights_up_all_its_words_and_a_tag_leads_to_its_reason(opened):
    page = opened(page_with(*OVERLAPPING))
    page.get_by_text("first").last.hover()
    assert "".join(words(page, "mark.lit")) == "aa bb"
    page.get_by_role("link", name="claim 3, unverified").press("Enter")
    assert "".join(words(page, "mark.lit")) == "cc dd"
    expect(page.locator(":target")).to_contain_text("third")


def test_markup_in_a_text_id_feature_or_reason_stays_text(opened):
    page = opened(page_with(HOSTILE, ("<img src", "contradicted", HOSTILE), id=HOSTILE))
    assert words(page, ".id, .text") == [HOSTILE] * 2 and HOSTILE in page.title()
    assert words(page, ".reason") == [f"value of {HOSTILE}: {HOSTILE}"]
    assert page.locator("img").count() == 0 and page.evaluate("window.hacked") is None


def test_right_to_left_words_keep_their_order_and_leave_the_numbers_in_theirs(opened):
    text = 'מספר חדרים (2; 4 is typical) lowers the chance, as do "عدد، الغرف" (1) and עיר (3).'
    page = opened(page_with(text, ("חדרים (2", "contradicted", "חדרים (5; 6)")), width=3000)
    for node in page.locator(".text, .reason").all():
        node.evaluate("node => node.style.whiteSpace = 'nowrap'")
        edges = node.evaluate(LEFT_EDGES, r"[\d(;)]")
        assert len(edges) > 4 and edges == sorted(edges)
    for letters in "[מח]", "[عغ]":  # a claim starts inside the first phrase
        first, second, *_ = page.locator(".text").evaluate(LEFT_EDGES, letters)
        assert first > second
    page = opened(page_of({"1": "הצמח יפרח בזכות השמש, sunlight."}))
    expect(page.locator(".text")).to_have_css("direction", "rtl")


def test_it_is_legible_on_a_phone(opened):
    page = opened(page_of(TEXTS | {"x" * 200: "y" * 200}), width=340, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert page.evaluate(CLIPPED) == []
    text, listed = (page.locator(one).first.bounding_box() for one in (".text", ".findings"))
    assert text["width"] > 280 and listed["y"] > text["y"] + text["height"]


def test_every_text_prints(opened):
    page = opened(page_of(dict.fromkeys(map(str, range(30)), TEXTS["false"])))
    assert 4 <= pages(page) <= 8
    page.emulate_media(media="print")
    assert page.locator("main").inner_text().count("the weight of frost") == 30


def test_of_very_many_texts_all_are_counted_and_the_worst_are_shown(opened, monkeypatch):
    monkeypatch.setattr(verdicts, "MOST_TEXTS", 3)
    with pytest.warns(SaywhyWarning, match="counts all 5 texts, and shows the worst 3"):
        page = opened(page_of(TEXTS))
    assert words(page, ".id") == WORST_FIRST[:3] and words(page, "#verdicts b") == ["2", "2", "1"]
    expect(page.locator("#count")).to_contain_text("the worst 3 are shown")
    assert words(page, "#verdicts [href]") == ["contradicted", "unverified"]
