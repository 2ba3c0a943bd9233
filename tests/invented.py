"""Seeded, invented evidence of every shape, to reach the whole grammar without fitting models."""

import math
import random
from dataclasses import dataclass, replace

from saywhy import selection
from saywhy.checker import Checker
from saywhy.evidence import Evidence, Factor, Prediction
from saywhy.glossary import Glossary
from saywhy.narrators import grammar
from saywhy.wording import Wording

FEATURES = {
    "tenure": "number",
    "MonthlyCharges": "number",
    "age": "number",
    "late_payments": "number",
    "error_rate": "number",
    "body_mass_kg": "number",
    "latitude": "number",
    "x7": "number",
    "plan": "category",
    "region": "category",
    "Embarked": "category",
    "tier": "category",
    "autopay": "yes_no",
    "has_children": "yes_no",
    "signup_date": "date",
}
CATEGORIES = ["Basic", "North east", "<=50K", "Yes"]
GLOSSARY = {
    "subject": "member",
    "features": {
        "tenure": {
            "label": "time as a member",
            "unit": "months",
            "bands": [
                {"below": 10, "phrases": ["a very short membership", "her membership is new"]},
                {"from": 400, "phrases": ["veteran"]},
            ],
        },
        "MonthlyCharges": {"label": "monthly charge", "prefix": "$"},
        "age": {"label": "her age", "unit": "years"},
        "plan": {"values": {"Basic": "the basic plan", "Yes": "Premium"}},
        "autopay": {"values": {"1": "paying automatically", "0": "not paying automatically"}},
    },
}
OUTCOMES = {"Yes": "cancel", "No": "not cancel", "Later": "be undecided"}


@dataclass(frozen=True)
class Told:
    text: str
    evidence: Evidence
    glossary: Glossary
    checker: Checker
    length: str

    def verdict(self, text):
        return self.checker.check(text, self.evidence)


def told(seed, length=None):
    draw = random.Random(seed)
    length = length or draw.choice(["brief", "standard", "standard", "full"])
    evidence = selection.select(_evidence(draw), length, draw.choice([1, 3, 4, 4, 6]))
    checks = ["agrees"] * 8 + ["opposes", "no_effect"]
    factors = [
        replace(f, model_check=draw.choice(checks)) if f.told else f for f in evidence.factors
    ]
    evidence = replace(evidence, factors=tuple(factors))
    glossary = Glossary()
    if draw.random() < 0.4:
        outcomes = {label: OUTCOMES[label] for label in evidence.labels or () if label in OUTCOMES}
        glossary = Glossary(**GLOSSARY, outcomes=outcomes, target={"prefix": "£"})
    wording = Wording([f.name for f in factors], evidence.target, evidence.labels or (), glossary)
    text = next(grammar.narrate(selection.plan(evidence, length), wording, seed))
    return Told(text, evidence, glossary, Checker(wording), length)


def _evidence(draw):
    names = draw.sample(list(FEATURES), draw.choice([1, 2, 5, 8, 8]))
    spread = draw.choice([0.002, 0.1, 0.5, 1, 1, 3])
    weights = sorted((draw.gauss(0, spread) for _ in names), key=abs, reverse=True)
    task = draw.choice(["log-odds", "probability", "probability", "margin", "value", "three"])
    target = draw.choice(["Churn", "Renewed", "net_sales", None])
    base = draw.gauss(-1, 1.5)
    total, negligible = base + sum(weights), 0.02
    fields = {"method": draw.choice(["exact", "exact", "lime"]), "scale": task, "toward": "Yes"}
    if task == "value":
        size = draw.choice([0.001, 1, 50_000, 1e7])
        weights, base, negligible = [w * size for w in weights], base * size, 0.02 * size
        fields |= {"prediction": Prediction(value=total * size), "toward": None}
    elif task == "margin":
        label = "Yes" if total > 0 else "No"
        fields |= {"labels": ("No", "Yes"), "prediction": Prediction(label=label)}
    else:
        score, start = _sigmoid(total), _sigmoid(base)
        fields |= _three(draw, score) if task == "three" else _two(draw, score)
        if task == "three" and fields["versus"]:
            base = math.log(
                max(fields["prediction"].scores) / sorted(fields["prediction"].scores)[1]
            )
            base -= sum(weights)
        elif task != "log-odds":
            score = fields["prediction"].scores[fields["labels"].index(fields["toward"])]
            ratio = (score - start) / sum(weights)
            weights, base, negligible = [w * ratio for w in weights], start, 0.02 * abs(ratio)
    factors = tuple(
        _factor(draw, name, weight) for name, weight in zip(names, weights, strict=True)
    )
    return Evidence(target=target, base=base, negligible=negligible, factors=factors, **fields)


def _sigmoid(number):
    return 1 / (1 + math.exp(-number))


def _two(draw, score):
    labels = draw.choice([("No", "Yes"), ("No", "Yes"), (0, 1), (False, True), (2, 4)])
    threshold = draw.choice([0.5, 0.5, 0.5, 0.3, 0.8, 0.0237])
    label = labels[score >= threshold]
    prediction = Prediction(label=label, scores=(1 - score, score), threshold=threshold)
    return {"labels": labels, "toward": labels[1], "prediction": prediction}


def _three(draw, score):
    split = draw.uniform(0.05, 0.95)
    scores = (score, (1 - score) * split, (1 - score) * (1 - split))
    labels = ("Yes", "No", "Later")
    first, second, _ = (
        label for _, label in sorted(zip(scores, labels, strict=True), reverse=True)
    )
    versus = draw.choice([second, None])
    return {
        "labels": labels,
        "toward": first,
        "versus": versus,
        "scale": "margin" if versus else "probability",
        "prediction": Prediction(label=first, scores=scores),
    }


def _factor(draw, name, weight):
    kind, percentile = FEATURES[name], None
    if kind == "category":
        value, typical = draw.choice([1, 2, 3] if name == "tier" else CATEGORIES), 2
        typical = typical if name == "tier" else "Basic"
    elif kind == "yes_no":
        value, typical = draw.choice([0, 1]), 0
    else:
        percentile = draw.choice([0.5, round(draw.random(), 4), round(draw.random(), 4)])
        factor = math.exp(4 * (percentile - 0.5))
        if kind == "date":
            value, typical = f"{2010 + round(40 * (percentile - 0.5))}-03-04", "2010-03-04"
        elif name in ("tenure", "age", "late_payments"):
            value, typical = round(60 * factor), 60
        else:
            typical = 0.0015 if name == "error_rate" else draw.choice([70.35, -118.49, 12_345.6])
            value = typical + abs(typical) * (factor - 1)
    if draw.random() < 0.07:
        value = percentile = None
    return Factor(
        name=name, kind=kind, value=value, typical=typical, percentile=percentile, weight=weight
    )
