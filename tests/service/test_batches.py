"""Requests that come together, given straight to the app so that they always meet."""

import asyncio
import json
import threading

import numpy as np
import pandas as pd
import pytest

import saywhy
from saywhy.service import batcher
from saywhy.service.app import Service

RANDOM = np.random.default_rng(3)
SHOPS = pd.DataFrame(
    {
        "rooms": RANDOM.integers(1, 30, 60),
        "income": RANDOM.uniform(1, 9, 60).round(2),
        "share": RANDOM.uniform(0, 1, 60).round(1).astype("float32"),
        "city": RANDOM.choice(["Paris", "Lyon", "75001"], 60),
        "member": pd.Categorical(RANDOM.choice(["yes", "no"], 60)),
        "open": RANDOM.random(60) < 0.5,
        "since": pd.date_range("2024-01-01", periods=60, unit="s"),
    }
)
ROWS = json.loads(SHOPS.to_json(orient="records", double_precision=2, date_format="iso"))


def fussy(rows):
    """It reads each cell as Python prints it, so any change of type changes the score."""
    if (rows["city"] == "Atlantis").any():
        raise ValueError("no such city")
    widths = sum(cells.astype(object).map(lambda c: len(repr(c))) for _, cells in rows.items())
    widths += len(str(rows["since"].dtype))
    return widths + 9.0 * (rows["city"] == "Paris") + 5 * (rows["member"] == "no")


class Counted:
    """A service, and the number of rows in each call of its explainer."""

    def __init__(self, explainer, monkeypatch):
        self.sizes, self.gate, explain = [], threading.Event(), explainer.explain
        self.gate.set()

        def counted(rows, *others):
            self.sizes.append(len(rows))
            assert self.gate.wait(60)
            return explain(rows, *others)

        monkeypatch.setattr(explainer, "explain", counted)
        self.app = Service(explainer, None, {"localhost"}).app

    async def ask(self, rows, leaves=None):
        sent, body = [], [{"type": "http.request", "body": json.dumps({"rows": rows}).encode()}]

        async def receive():
            if body:
                return body.pop()
            await (leaves or asyncio.Event()).wait()
            return {"type": "http.disconnect"}

        async def send(message):
            sent.append(message)

        scope = {"type": "http", "method": "POST", "path": "/explain", "query_string": b""}
        await self.app(scope | {"headers": [(b"host", b"localhost")]}, receive, send)
        answer = json.loads(sent[1]["body"], parse_float=lambda digits: round(float(digits), 6))
        return sent[0]["status"], answer

    async def alone_and_together(self, requests):
        alone = [await self.ask(rows) for rows in requests]
        self.sizes.clear()
        return alone, await asyncio.gather(*map(self.ask, requests))


@pytest.fixture(scope="module")
def explainer():
    return saywhy.Explainer(fussy, SHOPS[:15])


@pytest.fixture
def service(explainer, monkeypatch):
    return Counted(explainer, monkeypatch)


def test_usual_requests_share_one_batch_and_keep_their_own_ids(explainer, service):
    gaps, whole = {"income": None, "city": None}, {"rooms": 7.0, "income": 3, "note": [1]}
    requests = [ROWS[:1], ROWS[1:4], [ROWS[4] | gaps], [ROWS[5] | whole], ROWS[6:8]]
    alone, together = asyncio.run(service.alone_and_together(requests))
    assert together == alone and service.sizes == [8]
    for rows, (_, answer) in zip(requests, together, strict=True):
        due = [(one.id, one.text) for one in explainer.explain(rows)]
        assert [(one["id"], one["text"]) for one in answer["explanations"]] == due


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"rooms": None}, 200),
        ({"rooms": 1.5}, 200),
        ({"rooms": "7.5"}, 200),
        ({"income": 2**53 + 1}, 200),
        ({"share": 0.123456789012}, 200),
        ({"city": 75001}, 200),
        ({"member": "maybe"}, 200),
        ({"open": 1}, 200),
        ({"open": None}, 200),
        ({"since": "2024-01-01T00:00:00.000000001"}, 200),
        ({"city": "Atlantis"}, 422),
        ({"rooms": True}, 422),
        ({"income": "much"}, 422),
        ({"income": ...}, 422),
    ],
    ids=str,
)
def test_no_odd_or_bad_request_changes_another(service, change, status):
    odd = {name: cell for name, cell in (ROWS[0] | change).items() if cell is not ...}
    alone, together = asyncio.run(service.alone_and_together([ROWS[1:2], [odd], ROWS[2:3]]))
    assert together == alone and [own for own, _ in together] == [200, status, 200]


def test_a_large_request_takes_turns_and_names_its_own_rows(service, monkeypatch):
    monkeypatch.setattr("saywhy.service.app.BATCH", 3)
    requests = [ROWS[:7], ROWS[7:8], [*ROWS[:4], ROWS[4] | {"city": "Atlantis"}]]
    alone, together = asyncio.run(service.alone_and_together(requests))
    assert together == alone and service.sizes[0] == 3 + 1 + 3
    assert [one["id"] for one in together[0][1]["explanations"]] == list("0123456")
    [fault] = together[2][1]["detail"]
    assert (fault["index"], fault["msg"][:7]) == (4, "Row '4'")


def test_a_lone_client_is_not_made_to_wait(service, monkeypatch):
    monkeypatch.setattr(batcher, "_LULL", 3600)

    async def one_after_another():
        async with asyncio.timeout(60):
            return [(await service.ask([row]))[0] for row in ROWS[:3]]

    assert asyncio.run(one_after_another()) == [200] * 3


def test_clients_that_ask_again_stay_in_one_batch(service, monkeypatch):
    monkeypatch.setattr(batcher, "_LULL", 3600)

    async def client(row, delay):
        for _ in range(2):
            await service.ask([row])
            await asyncio.sleep(delay)

    async def crowd():
        await asyncio.gather(*map(client, ROWS[:3], [0, 0.01, 0.02]))

    asyncio.run(crowd())
    assert service.sizes == [3, 3]


def test_abandoned_work_is_dropped(service, monkeypatch):
    monkeypatch.setattr("saywhy.service.app.BATCH", 2)
    monkeypatch.setattr(batcher, "BATCH", 2)

    async def scene():
        leaves = asyncio.Event()
        service.gate.clear()
        abandoned = asyncio.gather(*(service.ask(ROWS[:6], leaves) for _ in range(4)))
        while not service.sizes:
            await asyncio.sleep(0.001)
        leaves.set()
        await asyncio.sleep(0)
        service.gate.set()
        await abandoned
        return await service.ask(ROWS[:1])

    assert asyncio.run(scene())[0] == 200 and service.sizes == [2, 1]


@pytest.mark.parametrize(
    ("column", "value", "nearest"),
    [("city", "paris", "Paris"), ("city", "Lyons ", "Lyon"), ("member", False, "no")],
)
def test_an_unknown_value_is_scored_as_sent_and_the_nearest_is_named(
    service, column, value, nearest
):
    row = ROWS[0] | {column: value}
    status, answer = asyncio.run(service.ask([ROWS[1], row]))
    record, [warning] = answer["explanations"][1], answer["warnings"]
    assert status == 200 and "may be guessing" in record["text"]
    given = SHOPS[:1].assign(**{column: str(value)})
    assert record["prediction"]["value"] == fussy(given)[0]
    assert (warning["id"], warning["column"]) == ("1", column)
    assert warning["msg"].endswith(f"The nearest that it knows is {nearest!r}.")


def test_sequences_share_a_batch_too(monkeypatch):
    def model(texts):
        return [[0.2, 0.8] if "late" in text else [0.9, 0.1] for text in texts]

    service = Counted(saywhy.SequenceExplainer(model, labels=["calm", "cross"]), monkeypatch)
    late, kind = {"text": "It was late. I paid."}, {"text": "All is well. Thank you."}
    requests = [[late], [kind, late | {"id": "x"}], [{"text": None}], [kind]]
    alone, together = asyncio.run(service.alone_and_together(requests))
    assert together == alone and service.sizes == [5, 1]
    assert [one["id"] for one in together[1][1]["explanations"]] == ["0", "x"]
