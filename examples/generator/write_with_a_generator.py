"""Lets any text generator write the explanations, and checks each before it is handed over."""

import json
import os
import sys
from collections.abc import Callable
from urllib.request import Request, urlopen

from sklearn import datasets, linear_model, pipeline, preprocessing

import saywhy


def facts(record: dict) -> str:
    """What a text owes: the outcome, and which way each told factor counts."""
    label = record["prediction"]["label"]
    said = [f"The model predicts {label}."]
    for factor in record["factors"]:
        if factor["told"]:
            favours = (factor["weight"] > 0) == (record["toward"] == label)
            verb = "raises" if favours else "lowers"
            said.append(f"The {factor['name']} {verb} the chance of {label}.")
    return " ".join(said)


def prompt(record: dict, failed: list[saywhy.Claim]) -> str:
    """`failed` is empty at first, and then has the claims of the last try that did not pass."""
    lines = ["Rewrite the facts below in plain sentences. Keep every fact, and add none."]
    if failed:
        lines += [f"You wrote: {failed[0].text}", "Mend these faults:"]
        lines += [f"- {one.words!r} is {one.status}: {one.reason}" for one in failed]
    return "\n".join([*lines, "", facts(record)])


def explain(generate: Callable[[str], list[str]]) -> saywhy.Explanations:
    """`generate` is any function from a prompt to one or more texts."""
    tumours = datasets.load_breast_cancer(as_frame=True)
    rows = tumours.data.filter(like="mean").rename(columns=lambda name: name.removeprefix("mean "))
    model = pipeline.make_pipeline(
        preprocessing.StandardScaler(), linear_model.LogisticRegression()
    )
    model.fit(rows, tumours.target_names[tumours.target])

    def narrator(record: dict, failed: list[saywhy.Claim]) -> list[str]:
        return generate(prompt(record, failed))

    return saywhy.Explainer(model, rows, narrator=narrator, reasons=2).explain(rows[::70])


def chat(address: str, model: str) -> Callable[[str], list[str]]:
    """With any server that has OpenAI's chat completions."""
    headers = {"Content-Type": "application/json"}
    if key := os.environ.get("GENERATOR_KEY"):
        headers["Authorization"] = f"Bearer {key}"

    def generate(request: str) -> list[str]:
        body = json.dumps({"model": model, "messages": [{"role": "user", "content": request}]})
        asked = Request(f"{address.rstrip('/')}/chat/completions", body.encode(), headers)
        with urlopen(asked, timeout=120) as answer:
            return [one["message"]["content"] for one in json.load(answer)["choices"]]

    return generate


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("Give the server's address, such as http://localhost:8080/v1, and its model.")
    for explanation in explain(chat(*sys.argv[1:])):
        print(f"{explanation.id}, by the {explanation.narrator}: {explanation.text}\n")
