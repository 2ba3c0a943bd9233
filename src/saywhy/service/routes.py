"""What each route takes, and which method answers it."""

from collections.abc import Callable
from functools import cache
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from saywhy.explainer import Explainer
from saywhy.explanations import Explanations
from saywhy.service.forms import Row, TableForm

Label = bool | int | float | str


class Explain(Struct):
    """Explain each row, in order."""

    rows: list[Row]


class WhatIf(Explain, forbid_unknown_fields=True):
    """The prediction for each row with these changes, and which of them did most."""

    changes: dict[str, Label | None]


class WhyNot(Explain, forbid_unknown_fields=True):
    """Why each row does not get this class, or for a regression "at least X" or "at most X"."""

    label: Label


class Compare(Explain, forbid_unknown_fields=True):
    """The differences that explain the gap between each row's prediction and the other's."""

    other: Row


class Notices(Explain, forbid_unknown_fields=True):
    """The principal reasons for each row whose prediction is adverse, and for no other."""

    adverse: Label
    reference: Literal["cutoff", "all"] = "cutoff"


class Describe(Struct):
    """How the model behaves as a whole."""


class Route(NamedTuple):
    body: type[Struct]
    answer: Callable[[Any, Any], Explanations]  # for some of the rows, and the body
    methods: tuple[str, ...] = ("POST",)


def questions(explainer: Explainer, form: TableForm) -> dict[str, Route]:
    story = cache(explainer.describe)
    return {
        "/what-if": Route(
            WhatIf, lambda rows, body: explainer.what_if(rows, form.checked(body.changes))
        ),
        "/why-not": Route(WhyNot, lambda rows, body: explainer.why_not(rows, body.label)),
        "/compare": Route(
            Compare, lambda rows, body: explainer.compare(rows, [form.cells(body.other, "'other'")])
        ),
        "/notices": Route(
            Notices, lambda rows, body: explainer.notices(rows, body.adverse, body.reference)
        ),
        "/describe": Route(Describe, lambda *_: story(), ("GET", "POST")),
    }
