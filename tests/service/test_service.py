"""saywhy serve, as a real process on loopback."""

import http.client
import json
import os
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import joblib
import pytest
from pipelines import records

import saywhy

pytestmark = pytest.mark.slow

TESTS = Path(__file__).parents[1]
TOKEN = "a-token-for-the-tests"
GLOSSARY = '[features.contract]\nchange = "any"\n[features.age]\nprotected = "permitted"\n'
MODEL = """
import warnings
import joblib

pipeline = joblib.load("model.joblib")

def model(rows):
    if "Atlantis" in set(rows["region"]):
        raise ValueError("no such region")
    if "Secret Island" in set(rows["region"]):
        warnings.warn("Secret Island is new")
    return pipeline.predict_proba(rows.assign(customer="", churn=""))
"""


class Service:
    def __init__(self, process):
        self.process = process
        self.port = int(
            re.fullmatch(r"Listening on http://127.0.0.1:(\d+)\n", process.stdout.readline())[1]
        )

    def send(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
        response = connection.getresponse()
        return response.status, json.load(response)

    def explain(self, rows, **headers):
        return self.send("POST", "/explain", json.dumps({"rows": rows}), **headers)


@contextmanager
def serving(folder, *arguments, token=""):
    with subprocess.Popen(
        [sys.executable, "-m", "saywhy", "serve", *arguments, "--port", "0"],
        cwd=folder,
        env=os.environ | {"SAYWHY_TOKEN": token, "PYTHONPATH": os.pathsep.join(sys.path)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            yield Service(process)
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def folder(tmp_path_factory, customers, churn_model):
    folder = tmp_path_factory.mktemp("service")
    customers.to_csv(folder / "customers.csv", index=False)
    joblib.dump(churn_model, folder / "model.joblib")
    (folder / "glossary.toml").write_text(GLOSSARY)
    (folder / "churn.py").write_text(MODEL)
    return folder


@pytest.fixture(scope="module")
def service(folder):
    flags = (
        "--background customers.csv --trust --id customer --target churn --glossary glossary.toml"
    )
    with serving(folder, "model.joblib", *flags.split()) as service:
        yield service


@pytest.fixture(scope="module")
def rows(customers):
    return json.loads(customers[:20].to_json(orient="records", date_format="iso"))


def rounded(found):
    return json.loads(json.dumps(found), parse_float=lambda digits: round(float(digits), 9))


def test_it_gives_the_librarys_records(service, rows, folder, customers, churn_model):
    settings = {"id": "customer", "target": "churn", "glossary": folder / "glossary.toml"}
    expected = records(churn_model, customers, customers[:20], **settings)
    assert any(row["age"] is None for row in rows) and any(one["what_if"] for one in expected)
    assert service.explain(rows) == (200, {"explanations": expected})
    with ThreadPoolExecutor(8) as clients:
        answers = clients.map(lambda row: service.explain([row])[1]["explanations"][0], rows)
        assert rounded(list(answers)) == rounded(expected)
    assert service.explain([]) == (200, {"explanations": []})


def test_a_long_id_stays_whole_beside_a_missing_one(service, rows):
    _, answer = service.explain([rows[0] | {"customer": id} for id in (None, 2**53 + 1)])
    assert [one["id"] for one in answer["explanations"]] == ["", str(2**53 + 1)]


def test_health_and_a_schema_with_the_models_columns(service, customers):
    assert service.send("GET", "/health") == (200, {"status": "ok"})
    operation = service.send("GET", "/openapi.json")[1]["paths"]["/explain"]["post"]
    row = operation["requestBody"]["content"]["application/json"]["schema"]["properties"]["rows"][
        "items"
    ]
    assert set(row["properties"]) == set(row["required"]) == set(customers) - {"churn"}
    assert row["properties"]["tenure"]["type"] == ["number", "null"]
    assert set(row["properties"]["region"]["examples"]) == {"North", "South", "West"}
    assert service.send("GET", "/docs")[0] == 404


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("tenure", "long"),
        ("tenure", [1, 2]),
        ("tenure", 10**400),
        ("tenure", float("inf")),
        ("tenure", True),
        ("tenure", ...),
        ("customer", ...),
        ("contract", {"a": 1}),
        ("autopay", "perhaps"),
        ("signup_date", "last week"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_row_gives_422_with_its_index_and_column(service, rows, column, value):
    bad = {name: cell for name, cell in (rows[3] | {column: value}).items() if cell is not ...}
    status, answer = service.explain([*rows[:3], bad, rows[4]])
    [fault] = answer["detail"]
    assert (status, fault["index"], fault["column"]) == (422, 3, column)
    assert fault["loc"] == ["body", "rows", 3, column] and repr(column) in fault["msg"]


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b'{"row": []}', b'{"rows": [1]}', b"\xff", b"[" * 9999, rb'"\ud800"'],
    ids=lambda body: repr(body[:12]),
)
def test_a_body_of_the_wrong_shape_gives_422(service, body):
    status, answer = service.send("POST", "/explain", body)
    assert status == 422 and 'Send {"rows": [...]}' in answer["detail"][0]["msg"]


def test_too_much_gives_413(service, rows):
    assert service.explain(rows[:1] * 1001) == (
        413,
        {"detail": "There are 1,001 rows. Send 1,000 at most."},
    )
    assert service.send("POST", "/explain", b" " * 4_000_001)[0] == 413
    assert service.send("POST", "/explain", b" " * 20_000_000, Connection="close")[0] == 413
    assert service.send("POST", "/explain", iter([b" " * 1_000_000] * 4 + [b" "]))[0] == 413
    assert service.send("POST", "/explain", b'{"rows": []}'.ljust(4_000_000))[0] == 200


def test_clients_that_stall_are_dropped_and_make_room(service, rows):
    head = "POST /explain HTTP/1.1\r\nHost: {}\r\nContent-Length: {}\r\n\r\n"
    stalls = {
        head.format("localhost", 99) + '{"rows"': b"HTTP/1.1 408",
        head.format("localhost", 4_000_001): b"HTTP/1.1 413",
        head.format("elsewhere.example", 99): b"HTTP/1.1 421",
        "POST /explain HTTP/1.1\r\nHo": b"",
        "": b"",
    }
    with ExitStack() as stack:
        due = {}
        for sent in [*stalls] * 51:
            client = stack.enter_context(socket.create_connection(("127.0.0.1", service.port), 60))
            client.sendall(sent.encode())
            due[client] = stalls[sent]
        for client, start in due.items():
            with client.makefile("rb") as answer:
                assert answer.read()[:12] == start  # to the end, so the service has closed it
        assert service.send("GET", "/health")[0] == service.explain(rows[:1])[0] == 200


def test_without_a_token_another_hosts_name_is_refused(service, rows):
    assert service.explain(rows[:1], Host="elsewhere.example")[0] == 421
    assert service.explain(rows[:1], Host=f"localhost:{service.port}")[0] == 200


def test_no_row_is_logged(folder, rows):
    flags = "--background customers.csv --id customer --target churn --narrator grammar"
    with serving(folder, "churn:model", *flags.split()) as service:
        assert service.explain([rows[0] | {"region": "Secret Island"}])[0] == 200
        status, answer = service.explain([rows[0], rows[1] | {"region": "Atlantis"}])
        assert (status, answer["detail"][0]["loc"][2:]) == (422, [1, "region"])
        service.send("GET", "/explain?customer=C0000")
        service.process.terminate()
        log = service.process.stdout.read()
    assert "UserWarning" in log and not re.search("Secret|Atlantis|C000", log)


def test_sequences_behind_a_token(folder):
    network, key = TESTS / "saved" / "memory-1-sealed", f"Bearer {TOKEN}"
    rows = [
        {"id": "q", "text": "Ana went to the barn. Bo went to the dock.", "query": "Where is Bo?"}
    ]
    expected = [one.to_dict() for one in saywhy.SequenceExplainer(network).explain(rows)]
    with serving(folder, network, token=TOKEN) as service:
        assert service.explain(rows, Authorization=key) == (200, {"explanations": expected})
        for wrong in {}, {"Authorization": f"{key}x"}, {"Authorization": "Bearer é"}:
            assert service.explain(rows, **wrong)[0] == 401
        assert [service.send("GET", path)[0] for path in ("/openapi.json", "/health")] == [401, 200]
        _, answer = service.explain([*rows, {"segments": 5, "query": "Who?"}], Authorization=key)
        assert answer["detail"][0]["loc"] == ["body", "rows", 1, "segments"]


@pytest.mark.parametrize(
    ("flags", "token", "message"),
    [
        ("--host 0.0.0.0", "", "needs a token. Set SAYWHY_TOKEN"),
        ("--host 0.0.0.0", "short", "The token is too short"),
        ("--host ''", "", "is not an address"),
        ("", "", "Pass --background"),
    ],
)
def test_a_wrong_start_is_refused(run, monkeypatch, flags, token, message):
    monkeypatch.setenv("SAYWHY_TOKEN", token)
    code, _, error = run(f"serve model.joblib --trust {flags}")
    assert code == 2 and message in error


def test_a_port_in_use_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        code, _, error = run(f"serve model.joblib --trust --background five.csv --port {port}")
    assert code == 2 and f"port {port}: Address already in use" in error


def test_each_question_has_its_route(service, rows, folder, customers, churn_model):
    settings = {"id": "customer", "target": "churn", "glossary": folder / "glossary.toml"}
    own, some = saywhy.Explainer(churn_model, customers, **settings), customers[:6]
    routes = {
        "/what-if": ({"changes": {"tenure": 3}}, own.what_if(some, {"tenure": 3})),
        "/why-not": ({"label": "No"}, own.why_not(some, "No")),
        "/compare": ({"other": rows[9]}, own.compare(some, customers[9:10])),
        "/notices": ({"adverse": "Yes", "reference": "all"}, own.notices(some, "Yes", "all")),
    }
    for path, (keys, due) in routes.items():
        status, answer = service.send("POST", path, json.dumps({"rows": rows[:6]} | keys))
        assert status == 200 and due
        assert rounded(answer["explanations"]) == rounded([one.to_dict() for one in due])
        status, answer = service.send("POST", path, json.dumps({"rows": rows[:6]}))
        assert status == 422 and next(iter(keys)) in answer["detail"][0]["msg"]
    for method in "GET", "POST":
        assert service.send(method, "/describe")[1]["explanations"][0]["kind"] == "model"
    status, answer = service.send("POST", "/compare", json.dumps({"rows": rows[:1], "other": {}}))
    assert status == 422 and "'other' has no" in answer["detail"][0]["msg"]
    changes = {"rows": rows[:1], "changes": {"tenure": True}}
    status, answer = service.send("POST", "/what-if", json.dumps(changes))
    assert (status, answer["detail"][0]["column"]) == (422, "tenure")
    assert {*routes, "/describe"} <= service.send("GET", "/openapi.json")[1]["paths"].keys()
