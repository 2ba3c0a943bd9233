"""The tables and models that speed is measured on."""

import warnings

import numpy as np
import pandas as pd
from public_tables import PIMA, cases
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_classification
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC


def telco(folder):
    """The LightGBM pipeline, and the columns that it takes."""
    case = next(cases(folder))
    return case.model, case.table[case.model.feature_names_in_]


def like(table, rows, seed=0):
    """Distinct rows: real ones, with each number moved by a few percent."""
    random = np.random.default_rng(seed)
    drawn = table.sample(rows, replace=True, random_state=seed, ignore_index=True)
    for name in ("tenure", "MonthlyCharges", "TotalCharges"):
        moved = drawn[name] * random.normal(1, 0.05, rows)
        drawn[name] = moved.round().astype(int) if name == "tenure" else moved.round(2)
    return drawn


def pima(folder):
    table = pd.read_csv(folder / "pima.csv", names=PIMA.split())
    rows = table.drop(columns="Diabetes").to_numpy()
    svm = make_pipeline(StandardScaler(), CalibratedClassifierCV(SVC(), ensemble=False))
    return svm.fit(rows, table["Diabetes"]), rows


def invented(features, estimator=None, rows=2_000):
    """Half of the features matter, and each class has two clusters. By default, with an MLP."""
    table, classes = make_classification(
        rows, features, n_informative=features // 2, random_state=1
    )
    estimator = MLPClassifier(random_state=1) if estimator is None else estimator
    with warnings.catch_warnings(action="ignore"):  # that it could go on learning
        return make_pipeline(StandardScaler(), estimator).fit(table, classes), table
