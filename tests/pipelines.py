"""What the tests share: a pipeline for the customers, and models whose answers are known."""

import hashlib
import pickle
from functools import partial
from math import comb

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

import saywhy

_TRANSFORMED = {}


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
    model = make_pipeline(preprocessor(**options), clone(estimator)).fit(table, answers)
    return remembering(model, table, options)


def remembering(model, *fitting):
    """Its first step transforms a table only once, since most tests set up on the same one.

    Steps share what they remember if they have the same `fitting`.
    """
    model[0].transform = partial(_transform, model[0], _digest(fitting))
    return model


def _transform(step, fitting, table):
    if (key := (fitting, _digest(table))) not in _TRANSFORMED:
        found = type(step).transform(step, table)
        if len(table) > 2_000:
            return found
        _TRANSFORMED[key] = found
    return _TRANSFORMED[key].copy()


def _digest(thing):
    return hashlib.sha1(pickle.dumps(thing)).digest()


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


def brute_force(predict, rows, background, owners):
    """The Shapley values and the effects, from the worth of every coalition."""
    count = owners.max() + 1
    members = (np.arange(2**count)[:, None] >> np.arange(count) & 1).astype(bool)
    row, coalition, other = np.indices((len(rows), 2**count, len(background))).reshape(3, -1)
    both = pd.concat([rows, background.astype(rows.dtypes)], ignore_index=True)
    mixtures = {
        name: both[name].array.take(np.where(members[coalition, owner], row, len(rows) + other))
        for name, owner in zip(both, owners, strict=True)
    }
    scores = predict(pd.DataFrame(mixtures))
    worth = scores.reshape(len(rows), 2**count, len(background), -1).mean(axis=2)
    weights, effects = np.zeros((2, len(rows), count, worth.shape[2]))
    for player in range(count):
        for without in np.flatnonzero(~members[:, player]):
            gain = worth[:, without | 1 << player] - worth[:, without]
            weights[:, player] += gain / (count * comb(count - 1, members[without].sum()))
        effects[:, player] = worth[:, -1] - worth[:, -1 - (1 << player)]
    return weights, effects
