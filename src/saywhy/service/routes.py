"""What each route takes, and which method answers it. A body's keys are the method's arguments."""

from collections.abc import Callable
from functools import cache
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from saywhy.data.values import Value
from saywhy.explainer import Explainer
from saywhy.explanations import Explanations
from saywhy.sequence_explainer import SequenceExplainer


class Rows(BaseModel):
    """Explain each row, in order."""

    rows: list[dict[str, Any]]


class _WhatIf(Rows, extra="forbid"):
    """The prediction for each row with these changes, and which of them did most."""

    changes: dict[str, Value]


class _WhyNot(Rows, extra="forbid"):
    """Why each row does not get this class, or for a regression "at least X" or "at most X"."""

    label: bool | int | float | str


class _Compare(Rows, extra="forbid"):
    """The differences that explain the gap between each row's prediction and the other's."""

    other: dict[str, Any]


class _Notices(Rows, extra="forbid"):
    """The principal reasons for each row whose prediction is adverse, and for no other."""

    adverse: bool | int | float | str
    reference: Literal["cutoff", "all"] = "cutoff"


class _Describe(BaseModel):
    """How the model behaves as a whole."""


class Route(NamedTuple):
    body: type[BaseModel]
    answer: Callable[..., Explanations]


def routes(explainer: Explainer | SequenceExplainer) -> dict[str, Route]:
    found = {"/explain": Route(Rows, explainer.explain)}
    if isinstance(explainer, SequenceExplainer):
        return found
    return found | {
        "/what-if": Route(_WhatIf, explainer.what_if),
        "/why-not": Route(_WhyNot, explainer.why_not),
        "/compare": Route(_Compare, lambda rows, other: explainer.compare(rows, [other])),
        "/notices": Route(_Notices, explainer.notices),
        "/describe": Route(_Describe, cache(explainer.describe)),
    }
