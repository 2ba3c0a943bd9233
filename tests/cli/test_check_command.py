"""saywhy check, run as a user runs it."""

import json
import os
import re
import sys

import pytest

RECORD = {
    "labels": ["wilts", "thrives"],
    "toward": "thrives",
    "factors": [
        {"name": "sunlight", "value": 7, "weight": 0.2},
        {"name": "frost", "value": 12, "weight": -0.1},
    ],
}
TRUE = "Sunlight raises the chance of thriving."
FALSE = "Oddly, the frost boosted the odds of thriving."
UNREAD = "It is a [bold]lovely[/bold] plant\x1b[2J."


@pytest.fixture
def write(tmp_path):
    def write(*records):
        records = (RECORD | {"text": one} if isinstance(one, str) else one for one in records)
        (tmp_path / "texts.jsonl").write_text("".join(json.dumps(one) + "\n" for one in records))

    return write


@pytest.mark.parametrize(
    ("texts", "flag", "code"),
    [
        ([TRUE], "--strict", 0),
        ([TRUE, UNREAD], "", 0),
        ([TRUE, UNREAD], "--strict", 1),
        ([TRUE, ""], "--strict", 1),
        ([FALSE, TRUE], "", 1),
    ],
)
def test_the_exit_code_says_whether_all_passed(run, write, texts, flag, code):
    write(*texts)
    assert run(f"check texts.jsonl {flag}")[0] == code


def test_each_record_gets_a_line_with_its_id_verdict_and_claims(run, write, tmp_path):
    write(RECORD | {"id": 7, "text": FALSE}, TRUE, {"id": "x", "error": "The row has no age."})
    _, out, err = run("check texts.jsonl")
    lines = [json.loads(line) for line in out.splitlines()]
    assert [(line["id"], line["verdict"]) for line in lines] == [
        ("7", "contradicted"),
        ("2", "supported"),
        ("x", "unverified"),
    ]
    assert list(lines[0]["claims"][0]) == ["kind", "span", "feature", "status", "reason"]
    assert err == "Checked 3: 1 supported, 1 contradicted, 1 unverified.\n"
    assert run("check texts.jsonl --out verdicts.jsonl")[:2] == (1, "")
    assert (tmp_path / "verdicts.jsonl").read_text() == out


def test_saywhys_own_records_pass_with_or_without_their_glossary(run, tmp_path):
    (tmp_path / "words.toml").write_text('[features.tenure]\nlabel = "spell with us"\n')
    explain = "explain model.joblib five.csv --trust --background customers.csv"
    assert run(f"{explain} --glossary words.toml --out reasons.jsonl")[0] == 0
    assert run("check reasons.jsonl --strict --glossary words.toml")[0] == 0
    assert run("check reasons.jsonl --strict")[0] == 0


def test_a_terminal_shows_the_text_with_its_claims_marked(run, write, monkeypatch):
    write(FALSE, UNREAD)
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda _: True, raising=False)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    out = run("check texts.jsonl")[1]
    assert "\x1b[1;7;31mfrost boosted the odds of thriving\x1b[0m" in out
    assert "\x1b[2mOddly\x1b[0m" in out
    assert "\x1b[2J" not in out
    plain = " ".join(re.sub("\x1b.*?m", "", out).split())
    assert "[bold]lovely[/bold]" in plain
    assert "the weight of frost is -0.1 toward 'thrives'" in plain


def with_factor(**factor):
    return {"text": TRUE, "factors": [factor]}


@pytest.mark.parametrize(
    ("records", "flags", "message"),
    [
        ([], "", "texts.jsonl has no records"),
        ([TRUE, RECORD], "", "line 2, has no text"),
        ([{"text": TRUE}], "", "line 1: The record is wrong at 'factors': it is missing"),
        ([with_factor(name="frost")], "", "'factors.0.weight': it is missing"),
        ([with_factor(name="frost", weight="lots")], "", "'factors.0.weight': expected `float`"),
        ([with_factor(name="frost", weight=float("nan"))], "", "'frost' has the weight nan"),
        ([RECORD | {"text": TRUE, "factors": RECORD["factors"] * 2}], "", "'sunlight' twice"),
        ([RECORD | {"text": TRUE, "toward": "Thrives"}], "", "Did you mean 'thrives'"),
        ([RECORD | {"text": TRUE, "prediction": {"label": "wilt"}}], "", "Did you mean 'wilts'"),
        ([RECORD | {"text": TRUE, "prediction": {"scores": [30, 70]}}], "", "from 0 to 1"),
        ([with_factor(name="frost", weight=1, value=[2])], "", "at 'factors.0.value': expected"),
        ([TRUE], "--out texts.jsonl", "also an input"),
        ([TRUE], "--out verdicts.csv", "End it in .jsonl or .html"),
    ],
)
def test_a_mistake_gets_one_message(run, write, records, flags, message):
    write(*records)
    code, out, err = run(f"check texts.jsonl {flags}")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_records_may_come_through_a_pipe(run):
    reading, writing = os.pipe()
    os.write(writing, json.dumps(RECORD | {"text": FALSE}).encode("utf-16"))
    os.close(writing)
    code, out, _ = run(f"check /dev/fd/{reading}")
    os.close(reading)
    assert (code, json.loads(out)["verdict"]) == (1, "contradicted")
