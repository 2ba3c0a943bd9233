"""What the tests share: a pipeline for the customers, and models whose answers are known."""

import pandas as pd
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

import saywhy


def as_days(dates):
    return dates.apply(lambda cells: (cells - pd.Timestamp("2020-01-01")).dt.days)


def preprocessor(**options):
    """Fitted on the whole table, so the id and the target reach it and are dropped."""
    numbers = make_pipeline(SimpleImputer(add_indicator=True), StandardScaler())
    return make_column_transformer(
        (numbers, ["tenure", "MonthlyCharges", "age"]),
        (OneHotEncoder(handle_unknown="ignore"), ["contract", "region", "autopay"]),
        (make_pipeline(FunctionTransformer(as_days), StandardScaler()), ["signup_date"]),
        **options,
    )


def fitted(estimator, table, answers, **options):
    return make_pipeline(preprocessor(**options), clone(estimator)).fit(table, answers)


def records(model, background, rows=None, **settings):
    explainer = saywhy.Explainer(model, background, **settings)
    return [one.to_dict() for one in explainer.explain(background if rows is None else rows)]


def record(model, background, row, **settings):
    [only] = records(model, background, row, **settings)
    return only


def weights(record):
    return {factor["name"]: factor["weight"] for factor in record["factors"]}


def factor(record, name):
    return next(factor for factor in record["factors"] if factor["name"] == name)


def told(record):
    return [factor for factor in record["factors"] if factor["told"]]


def total(record):
    return record["base"] + sum(weights(record).values())
