"""A narrator function that takes a second argument may mend a text that failed."""

import json
import runpy
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pandas as pd
import pytest

import saywhy

EXAMPLE = Path(__file__).parents[2] / "examples/generator/write_with_a_generator.py"
RENTS = pd.DataFrame({"rooms": range(1, 21), "floor": [1, 5, 9, 14] * 5})
OPENING = "The model's estimate is 2,000."
TRUE = f"{OPENING} The number of rooms raises the estimate."
FALSE = f"{OPENING} The number of rooms lowers the estimate."


def explained(narrator):
    explainer = saywhy.Explainer(lambda rows: 100 * rows["rooms"], RENTS, narrator=narrator)
    return explainer.explain(RENTS[-1:])[0]


def scripted(*texts):
    calls = []

    def narrator(record, failed):
        calls.append(failed)
        return texts[len(calls) - 1]

    return narrator, calls


def test_it_gets_the_failed_claims_with_what_the_record_says():
    narrator, calls = scripted(FALSE, TRUE)
    one = explained(narrator)
    assert (one.text, one.narrator, one.to_dict()["fallback"]) == (TRUE, "function", False)
    first, [claim] = calls
    assert first == [] and isinstance(claim, saywhy.Claim)
    assert (claim.kind, claim.feature, claim.status) == ("direction", "rooms", "contradicted")
    assert (claim.text, claim.words) == (FALSE, "The number of rooms lowers the estimate")
    assert claim.reason == "the weight of rooms is 950"


def test_it_is_told_what_it_left_out_of_its_best_text():
    narrator, calls = scripted([f"{FALSE} Enjoy!", OPENING], TRUE)
    assert explained(narrator).text == TRUE
    assert [claim.reason for claim in calls[1]] == ["the text leaves out rooms"]


def test_the_phrasebook_takes_over_after_three_tries():
    narrator, calls = scripted(FALSE, FALSE, FALSE, TRUE)
    one = explained(narrator)
    assert (one.narrator, one.to_dict()["fallback"], len(calls)) == ("grammar", True, 3)


def test_a_function_that_fails_or_has_no_text_is_not_asked_again():
    narrator, calls = scripted(FALSE)
    with pytest.warns(UserWarning, match="narrator function failed"):
        assert explained(narrator).narrator == "grammar"
    assert len(calls) == 2
    narrator, calls = scripted([], TRUE)
    assert (explained(narrator).narrator, len(calls)) == ("grammar", 1)


@pytest.mark.parametrize(
    ("narrator", "writer"),
    [
        (lambda record, failed=None: TRUE if failed else FALSE, "function"),
        (lambda record, failed=(): TRUE if failed else FALSE, "function"),
        (partial(lambda tone, record, failed: TRUE if failed else FALSE, "warm"), "function"),
        (lambda record, heat=0.7: FALSE if heat == 0.7 else TRUE, "grammar"),
        (lambda record, *, tone=None: TRUE if tone else FALSE, "grammar"),
        (lambda *given: TRUE if given[1:] else FALSE, "grammar"),
    ],
)
def test_only_a_parameter_that_can_be_for_claims_gets_them(narrator, writer):
    assert explained(narrator).narrator == writer


def test_the_example_repairs_through_a_chat_server():
    class Careless(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            request = asked["messages"][0]["content"]
            text = request.splitlines()[-1]
            text = text if "is contradicted" in request else text.replace("raises", "lowers")
            is_known = (self.path, asked["model"]) == ("/v1/chat/completions", "tiny")
            self.send_response(200 if is_known else 404)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": text}}]}).encode())

    example = runpy.run_path(str(EXAMPLE))
    with HTTPServer(("127.0.0.1", 0), Careless) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        found = example["explain"](
            example["chat"](f"http://127.0.0.1:{server.server_port}/v1", "tiny")
        )
        server.shutdown()
    assert sum(one.narrator == "function" and "raises" in one.text for one in found) >= 5
