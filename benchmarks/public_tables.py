"""Seven public tables, each with the pipeline that a practitioner might fit to it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from xgboost import XGBClassifier

PIMA = "Pregnancies Glucose BloodPressure SkinThickness Insulin BMI DiabetesPedigree Age Diabetes"
GERMAN = (
    "checking_status duration_months credit_history purpose credit_amount savings_status "
    "employment_status installment_rate personal_status other_debtors residence_years property "
    "age other_installment_plans housing existing_credits job dependents telephone "
    "foreign_worker credit_risk"
)


@dataclass(frozen=True)
class Case:
    name: str
    table: pd.DataFrame
    target: str
    model: Any
    settings: dict[str, Any]  # keywords of Explainer

    @property
    def flags(self) -> list[str]:
        return [
            f"--{name}={','.join(value) if isinstance(value, list) else value}"
            for name, value in self.settings.items()
        ]


def cases(folder: Path) -> Iterator[Case]:
    def case(name, table, target, estimator, unused=(), classes=None, **settings):
        features = table.drop(columns=[target, *unused])
        answers = table[target] if classes is None else table[target] == classes[1]
        model = make_pipeline(_preprocessor(features), estimator).fit(features, answers)
        return Case(name, table, target, model, settings)

    telco = pd.read_csv(folder / "telco.csv", na_values=[" "])
    booster = LGBMClassifier(verbose=-1)
    yield case("telco", telco, "Churn", booster, id="customerID", unused=["customerID"])

    titanic = pd.read_csv(folder / "titanic.csv")
    forest = RandomForestClassifier(min_samples_leaf=3, random_state=0)
    unused = ["PassengerId", "Name", "Ticket", "Cabin"]
    yield case("titanic", titanic, "Survived", forest, id="PassengerId", unused=unused)

    german = pd.read_csv(folder / "german.csv", names=GERMAN.split())
    german["credit_risk"] = german["credit_risk"].map({1: "good", 2: "bad"})
    search = GridSearchCV(LogisticRegression(max_iter=1000), {"C": [0.1, 1]})
    yield case("german", german, "credit_risk", search, positive="bad", threshold=0.3)

    bank = pd.read_csv(folder / "bank.csv", sep=";")
    booster = XGBClassifier(max_depth=4, learning_rate=0.1)
    yield case("bank", bank, "y", booster, labels=["no", "yes"], classes=("no", "yes"))

    penguins = pd.read_csv(folder / "penguins.csv")
    yield case("penguins", penguins, "species", LogisticRegression(max_iter=1000))

    california = pd.read_csv(folder / "california.csv")
    yield case("california", california, "median_house_value", LGBMRegressor(verbose=-1))

    pima = pd.read_csv(folder / "pima.csv", names=PIMA.split())
    svm = CalibratedClassifierCV(SVC(), ensemble=False)
    yield case("pima", pima, "Diabetes", svm, method="lime")


def _preprocessor(features: pd.DataFrame) -> Any:
    numbers = list(features.select_dtypes("number"))
    categories = [column for column in features if column not in numbers]
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
        (make_pipeline(SimpleImputer(strategy="most_frequent"), one_hot), categories),
    )
