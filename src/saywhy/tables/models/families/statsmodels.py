"""The results of a statsmodels fit, made from a formula or from a table."""

import ast
import re
from typing import Any

import numpy as np
import pandas as pd

from saywhy.tables.frames import Floats
from saywhy.tables.models.adapter import Adapter, Linear, Link
from saywhy.tables.models.families.estimators import not_fitted

_LEVEL = re.compile(r"\[.*?\](?=:|$)")  # as in "C(region)[T.North]"
_TIMES = r":(?![^(]*\))"
_CODED = re.compile(r"(C\(.*\)|Q\([^)]*\)|[^()]+)\[.*\]$")
_OWN = "Intercept", "np", "pd"  # names in a formula that are no columns
_LINKS: dict[str, Link] = {"Logit": "logit", "MNLogit": "logit", "Identity": "identity"}


class Statsmodels(Adapter):
    def __init__(self, results: Any) -> None:
        super().__init__(results)
        if not hasattr(results, "params"):
            raise not_fitted(results, "Pass the results that its fit method returns.")
        self._fitted = fitted = results.model
        family = getattr(fitted, "family", None)
        owners = fitted, family, getattr(family, "link", None)
        self._kinds = {base.__name__ for owner in owners for base in type(owner).__mro__}
        self._frame = getattr(fitted.data, "frame", None)
        self._is_formula = getattr(fitted, "formula", None) is not None
        # remove_data() also removes their names.
        numbered = (f"x{at}" for at in range(len(results.params)))
        unnamed = ["const" if at == fitted.data.const_idx else x for at, x in enumerate(numbered)]
        terms = list(map(str, fitted.exog_names or unnamed))
        first = getattr(fitted, "k_inflate", 0)  # the others are no terms of the mean
        self._terms = terms[first : first + len(terms) - getattr(fitted, "k_extra", 0)]
        has_constant = "const" in self._terms and not self._is_formula
        self._constant: Any = self._terms.index("const") if has_constant else None
        self._used = [self._columns_of(term, at) for at, term in enumerate(self._terms)]
        names = list(dict.fromkeys(name for used in self._used for name in used))
        is_named = self._is_formula or isinstance(fitted.data.orig_exog, pd.DataFrame | pd.Series)
        if is_named or not all(re.fullmatch(r"x\d+", name) for name in names):
            self.names = names
        self.classes = self._classes()
        self.output = "probability" if self.classes else "value"
        links = (link for kind, link in _LINKS.items() if kind in self._kinds)
        self.link = next(links, "identity" if "RegressionModel" in self._kinds else None)

    def _classes(self) -> list[Any] | None:
        if "OrderedModel" in self._kinds:
            return list(self._fitted.labels)
        if "MultinomialModel" in self._kinds:
            return [_level(name) for name in self._fitted._ynames_map.values()]
        if not self._kinds & {"BinaryModel", "Binomial"}:
            return None
        # Of a target that holds words, it predicts the first: ["y[no]", "y[yes]"].
        has_data = self._fitted.data.orig_endog is not None
        names = list(map(str, np.ravel(self._fitted.endog_names))) if has_data else []
        has_levels = len(names) == 2 and all(map(_LEVEL.search, names))
        return [_level(name) for name in names[::-1]] if has_levels else [0, 1]

    def _columns_of(self, term: str, at: int) -> list[str]:
        if not self._is_formula:
            return [] if at == self._constant else [term]
        found = [name for factor in _factors(term) for name in _variables(factor)]
        return [n for n in found if (n not in _OWN if self._frame is None else n in self._frame)]

    @property
    def takes_array(self) -> bool:
        return self.names is None

    def scores(self, inputs: Any) -> Any:
        return self.model.predict(self._design(inputs), transform=False)

    def _design(self, inputs: Any) -> Floats:
        if self._is_formula:
            return np.asarray(self.model._transform_predict_exog(inputs)[0], dtype=float)
        numbers = np.asarray(inputs, dtype=float)
        is_whole = self._constant is None or numbers.shape[1] == len(self._terms)
        return numbers if is_whole else np.insert(numbers, self._constant, 1, axis=1)

    def categories(self) -> dict[int, list[Any]]:
        factors = (factor for term in self._terms for factor in re.split(_TIMES, term))
        coded = [_variables(found[1])[:1] for found in map(_CODED.match, factors) if found]
        return {at: [] for at, name in enumerate(self.names or ()) if [name] in coded}

    def terms(self) -> Linear | None:
        if any(len(set(used)) > 1 for used in self._used):
            return None
        slopes = np.asarray(self.model.params)[: len(self._terms)].reshape(len(self._terms), -1)
        slopes = np.pad(slopes, [(0, 0), ("MultinomialModel" in self._kinds, 0)])
        # The constant never varies, so it may count for any column.
        places = [self.names.index(used[0]) if used and self.names else 0 for used in self._used]
        return Linear(slopes, np.zeros(1), np.array(places), self._design) if self.names else None


def _level(name: str) -> Any:
    """A class, from "2" or "y[True]"."""
    text = name.partition("[")[2].removesuffix("]") if _LEVEL.search(name) else name
    is_literal = re.fullmatch(r"True|False|-?(0|[1-9]\d*)(\.\d+)?", text)
    return ast.literal_eval(text) if is_literal else text


def _factors(term: str) -> list[str]:
    return re.split(_TIMES, _LEVEL.sub("", term))


def _variables(factor: str) -> list[str]:
    """The names in an expression such as "np.log(income)", less those of its functions."""
    try:
        nodes = list(ast.walk(ast.parse(re.sub("`(.+?)`", r'Q("\1")', factor))))
    except SyntaxError:
        return [factor]  # a bare name with spaces
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    called = {call.func for call in calls}
    quoted = [ast.literal_eval(call.args[0]) for call in calls if ast.unparse(call.func) == "Q"]
    return quoted + [node.id for node in nodes if isinstance(node, ast.Name) and node not in called]
