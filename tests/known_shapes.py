"""Invented models whose story is known, and what a told story gets wrong about one."""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import special

import saywhy
from saywhy.checking.checker import Checkers
from saywhy.data import messages as m

NAMES = ["speed", "load", "heat", "depth", "pressure", "voltage", "noise"]
DRAWS = [
    lambda random, size: random.uniform(0, 100, size),
    lambda random, size: random.normal(50, 12, size),
    lambda random, size: random.gamma(4, 10, size),
    lambda random, size: random.integers(0, 60, size),
]


def invented(seed, size=600):
    """A rise, a fall, a U, a step, an interaction and an unused column. Odd seeds give a chance."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame({name: DRAWS[random.integers(4)](random, size).round(2) for name in NAMES})
    rise, fall, turn, step, first, second, unused = map(str, random.permutation(NAMES))
    at = {name: table[name].quantile(random.uniform(0.3, 0.7)) for name in (turn, step, second)}
    terms = [
        lambda rows: rows[rise],
        lambda rows: -rows[fall],
        lambda rows: (rows[turn] - at[turn]).abs() ** (1 + seed % 3 / 2),
        lambda rows: 1.0 * (rows[step] > at[step]),
        lambda rows: (rows[first] - table[first].min()) * (rows[second] > at[second]),
    ]
    sizes = [random.uniform(0.6, 1.2) / term(table).std() for term in terms]
    start = sum(size * term(table).mean() for size, term in zip(sizes, terms, strict=True))

    def model(rows):
        total = sum(size * term(rows) for size, term in zip(sizes, terms, strict=True)) - start
        return special.expit(total / 2) if seed % 2 else 100 + 10 * total

    settings = {"labels": ["safe", "fault"], "positive": "fault"} if seed % 2 else {}
    shapes = {rise: [1], fall: [-1], turn: [-1, 1], step: ["step"], first: [1], second: ["step"]}
    return saywhy.Explainer(model, table, **settings), table, shapes, at, {first, second}, unused


def faults(seed):
    """What its story leaves out or gets wrong, and how far off each step or turn is, as a share."""
    explainer, table, shapes, at, pair, unused = invented(seed)
    [story] = explainer.describe()
    told = Checkers(saywhy.Glossary())(story._evidence).read(story.text, story._evidence)
    found, misses = [], []
    for name, shape in shapes.items():
        trends = [one for one in told if isinstance(one, m.Trend) and one.feature == name]
        if ["step" if one.is_step and one.side > 0 else one.side for one in trends] != shape:
            found.append(f"the shape of {name}")
        elif name in at:
            places = [(table[name] < value).mean() for value in (trends[0].end.value, at[name])]
            misses.append(abs(places[0] - places[1]))
    pairs = [{one.mention.feature, one.on.feature} for one in told if isinstance(one, m.Depends)]
    ignored = [one.feature for some in told if isinstance(some, m.Ignored) for one in some.factors]
    found += ["the interaction"] * (pairs != [pair]) + ["the unused column"] * (ignored != [unused])
    # A U that is not symmetric may well be nearly flat along its shorter arm.
    flats = (before for before, one in pairwise(told) if isinstance(one, m.Flat))
    found += [f"a flat end of {one.feature}" for one in flats if one.feature not in at]
    return [f"{fault}: {story.text}" for fault in found], misses
