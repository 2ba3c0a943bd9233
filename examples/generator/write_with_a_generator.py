"""Lets any text generator write the explanations, and checks each before it is handed over."""

import sys
from collections.abc import Callable

from sklearn import datasets, linear_model, pipeline, preprocessing

import saywhy

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
TRIES = 3


def prompt(record: dict) -> str:
    """The facts that a text owes: the outcome, and which way each told factor counts."""
    label = record["prediction"]["label"]
    facts = [f"The model predicts {label}."]
    for factor in record["factors"]:
        if factor["told"]:
            favours = (factor["weight"] > 0) == (record["toward"] == label)
            verb = "raises" if favours else "lowers"
            facts.append(f"The {factor['name']} {verb} the chance of {label}.")
    return "Rewrite this as a short paragraph. Keep every fact, and add none.\n\n" + " ".join(facts)


def explain(generate: Callable[[str], list[str]]) -> saywhy.Explanations:
    """`generate` is any function from a prompt to one or more texts."""
    tumours = datasets.load_breast_cancer(as_frame=True)
    rows = tumours.data.filter(like="mean").rename(columns=lambda name: name.removeprefix("mean "))
    model = pipeline.make_pipeline(
        preprocessing.StandardScaler(), linear_model.LogisticRegression()
    )
    model.fit(rows, tumours.target_names[tumours.target])
    explainer = saywhy.Explainer(
        model, rows, narrator=lambda record: generate(prompt(record)), reasons=2
    )
    return explainer.explain(rows[::70])


def local_generator(name: str) -> Callable[[str], list[str]]:
    import transformers

    transformers.set_seed(0)
    chat = transformers.pipeline("text-generation", name)

    def generate(request: str) -> list[str]:
        replies = chat(
            [{"role": "user", "content": request}],
            max_new_tokens=80,
            do_sample=True,
            num_return_sequences=TRIES,
        )
        return [reply["generated_text"][-1]["content"] for reply in replies]

    return generate


if __name__ == "__main__":
    for explanation in explain(local_generator(sys.argv[1] if sys.argv[1:] else MODEL)):
        print(f"{explanation.id}, by the {explanation.narrator}: {explanation.text}\n")
