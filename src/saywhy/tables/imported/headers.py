"""What the columns of an exported table are called, other than the features."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from saywhy.language.words import spaced

_NAMES = {
    "id": r"(.* )?id|row|row (number|index)|index|case|instance|sample|observation|unnamed 0",
    "base": r"(shap )?(base|expected) ?values?|base|baseline|bias( ?term)?|intercept",
    "prediction": r"(model |y )?(predictions?|pred|prob|proba|probability)|label|"
    r"predicted( (class|label|value|probability))?",
    "score": r"(model |risk )?score|(model )?output|estimate|y ?hat|f ?x|logit|log odds|margin",
    "total": r"((final|grand|model|net|shap) )?(total|sum|prognosis|forecast|result)"
    r"( (of )?(shap|shap values|contributions?|weights|effects?|prediction|score))?|"
    r"final( prediction| score| value)?|",
    "feature": r"(feature|variable|column)( name)?|name|factor|term|condition|rule|bin",
    "weight": r"(shap|shapley|lime) values?|((shap|lime|feature) )?weight|shap|attribution|"
    r"contribution|importance|effect|phi",
    "value": r"((feature|variable|raw) )?value|data",
    "description": r"((feature|variable|column) )?description",
    "class": r"class( name)?|output",
}
_MARKED = re.compile(r"shap[ _.-](.+)|(.+)[ _.-]shap", re.IGNORECASE)


class Long(NamedTuple):
    feature: str
    weight: str
    value: str | None


def named(kind: str, headers: Iterable[str]) -> list[str]:
    """Whatever their spelling: "base_value", "Base value" or "baseValue"."""

    def words(header: str) -> str:
        return " ".join(re.findall(r"[^\W_]+", spaced(header))).lower()

    return [header for header in headers if re.fullmatch(_NAMES[kind], words(header))]


def of_totals(headers: Iterable[str]) -> set[str]:
    headers = list(headers)
    return {header for kind in ("total", "prediction", "score") for header in named(kind, headers)}


def of_long_form(headers: Iterable[str]) -> Long | None:
    headers = list(headers)
    features, values = named("feature", headers), named("value", headers)
    # pandas' melt calls the weights "value".
    weights = named("weight", headers) or values
    if not (features and weights):
        return None
    return Long(features[0], weights[0], next((one for one in values if one != weights[0]), None))


def marked(headers: Iterable[str]) -> dict[str, str]:
    """Headers such as "shap_tenure", each with its feature."""
    found = (_MARKED.fullmatch(header) for header in headers)
    return {one[0]: one[1] or one[2] for one in found if one}
