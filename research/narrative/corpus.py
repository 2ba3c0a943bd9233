"""The paper's corpus: an SVM's LIME weights, cleaned, linearized, and told in several wordings."""

import math
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import saywhy
from saywhy.checking.checker import Checker
from saywhy.data.evidence import Evidence, Factor, Prediction
from saywhy.data.glossary import Glossary
from saywhy.errors import DataError
from saywhy.language.wording import Wording
from saywhy.writing.transformer.linearization import Cell, Tokens, linearize

TOP = 3  # the paper's p
REFERENCES = 3  # as in its Figure 4
FEWEST_PATIENTS = 100

_WORDS = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))


class Reason(NamedTuple):
    name: str
    value: float
    edges: tuple[float, ...]  # the feature's quartiles
    weight: float

    @property
    def quartile(self) -> int:
        return int(np.searchsorted(self.edges, self.value))

    @property
    def bin(self) -> str:
        """As LIME writes it."""
        low, high = (-math.inf, *self.edges, math.inf)[self.quartile : self.quartile + 2]
        if high == math.inf:
            return f"{self.name} > {low:.2f}"
        return f"{low:.2f} < " * (low > -math.inf) + f"{self.name} <= {high:.2f}"

    @property
    def phrases(self) -> list[list[str]]:
        """Of each quartile."""
        bins = _WORDS["bins"].get(self.name, _WORDS["bins"]["renamed"])
        return [[phrase.format(name=self.name) for phrase in own] for own in bins]


@dataclass(frozen=True)
class Patient:
    label: int  # what the SVM predicts
    reasons: tuple[Reason, ...]  # every feature, strongest first
    top: int

    @property
    def kept(self) -> list[Reason]:
        """The paper's cleaning: the strongest of those that pull toward the label."""
        return [r for r in self.reasons if r.weight * (self.label - 0.5) > 0][: self.top]

    @property
    def source(self) -> Tokens:
        """At the paper's nine decimals, every weight would be a word that is seen just once."""
        return linearize(Cell(r.bin.split(), [f"{r.weight:.2f}"]) for r in self.kept)

    def reference(self, draw: Random) -> str:
        outcome = _WORDS["outcomes"][str(self.label)]
        opening = draw.choice(_WORDS["openings"]).format(outcome=outcome)
        *others, last = (draw.choice(r.phrases[r.quartile]) for r in self.kept)
        return f"{opening} {', '.join(others)}{' and ' * bool(others)}{last}."

    def references(self, count: int = REFERENCES) -> list[str]:
        """All different. Asking for more leaves the first ones as they were."""
        draw, texts = Random(repr(self)), dict[str, None]()
        while len(texts) < count:
            texts[self.reference(draw)] = None
        return list(texts)

    def is_faithful(self, text: str) -> bool:
        """Whether the checker supports the text, and finds the outcome and every kept reason."""
        kept = self.kept
        factors = tuple(
            Factor(name=r.name, kind="number", value=r.value, weight=r.weight, told=r in kept)
            for r in self.reasons
        )
        evidence = Evidence(
            labels=(0, 1), prediction=Prediction(label=self.label), toward=1, factors=factors
        )
        glossary = Glossary(
            subject=_WORDS["subject"],
            outcomes=_WORDS["outcomes"],
            features={reason.name: {"bands": _bands(reason)} for reason in self.reasons},
        )
        wording = Wording([reason.name for reason in self.reasons], None, (0, 1), glossary)
        return Checker(wording).passes(text, evidence)


class Corpus(NamedTuple):
    training: Sequence[Patient]
    validation: Sequence[Patient]
    test: Sequence[Patient]

    def renamed(self) -> Self:
        """Half of the names in training and all the others are made up, anew for each patient."""
        draw, used = Random(0), set[str]()

        def made_up() -> str:
            while (
                name := "".join(draw.choice("bdkvz") + draw.choice("aiou") for _ in range(4))
            ) in used:
                pass
            used.add(name)
            return name

        def rename(patient: Patient, share: float) -> Patient:
            own = (
                r._replace(name=made_up()) if draw.random() < share else r for r in patient.reasons
            )
            return replace(patient, reasons=tuple(own))

        shares = zip(self, (0.5, 1, 1), strict=True)
        return type(self)(*([rename(one, share) for one in part] for part, share in shares))


def corpus(table: pd.DataFrame, top: int = TOP) -> Corpus:
    """Patients are split 80:10:10 first. The SVM and the bins come from the training part alone."""
    if len(table) < FEWEST_PATIENTS:
        raise DataError(
            f"The table has {len(table)} patients, and the corpus needs {FEWEST_PATIENTS}. "
            "Give the whole table."
        )
    training, rest = train_test_split(table, test_size=0.2, random_state=0)
    parts = training, *train_test_split(rest, test_size=0.5, random_state=0)
    features = training.drop(columns="diabetes")
    svm = make_pipeline(StandardScaler(), CalibratedClassifierCV(SVC(), ensemble=False))
    svm.fit(features, training["diabetes"])
    explainer = saywhy.Explainer(svm, features, method="lime", narrator="grammar")
    edges = {
        name: tuple(np.percentile(own, [25, 50, 75]).tolist()) for name, own in features.items()
    }

    def patients(part: pd.DataFrame) -> list[Patient]:
        found = []
        for explanation in explainer.explain(part[features.columns]):
            record = explanation.to_dict()
            reasons = tuple(
                Reason(f["name"], f["value"], edges[f["name"]], round(f["weight"], 6))
                for f in record["factors"]
            )
            found.append(Patient(record["prediction"]["label"], reasons, top))
        return [patient for patient in found if patient.kept]

    return Corpus(*map(patients, parts))


def _bands(reason: Reason) -> list[dict[str, object]]:
    """A bin holds its upper edge, and a band its lower. Equal quartiles leave a bin empty."""
    edges = [-math.inf, *(math.nextafter(edge, math.inf) for edge in reason.edges), math.inf]
    return [
        {"from": start, "below": below, "phrases": phrases}
        for (start, below), phrases in zip(pairwise(edges), reason.phrases, strict=True)
        if start < below
    ]
