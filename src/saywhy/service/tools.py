"""The questions as tools for an assistant. No tool takes a path, so nothing else can be read."""

import threading
from collections.abc import Callable
from dataclasses import asdict
from functools import cache, wraps
from importlib.metadata import version
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from saywhy.checking.checker import Checkers
from saywhy.data.values import Value
from saywhy.errors import DataError, SaywhyError, listed
from saywhy.explainer import Explainer
from saywhy.service.cases import Cases
from saywhy.text_check import check_with

Record = dict[str, Any]

_INSTRUCTIONS = """These tools explain one model's predictions for the rows of one table. Each \
answer's `text` has been checked against the model: quote it, or pass your own wording to `check` \
first. The model takes {columns}. It predicts {outcomes}."""
_MOST_NAMED = 200


def server(explainer: Explainer, cases: Cases) -> MCPServer[Any]:
    names, labels = explainer._examiner.names, explainer._examiner.labels
    outcomes = f"one of {listed(labels, _MOST_NAMED)}" if labels else "a number"
    instructions = _INSTRUCTIONS.format(columns=listed(names, _MOST_NAMED), outcomes=outcomes)
    made = MCPServer[Any](
        "saywhy", instructions=instructions, version=version("saywhy"), log_level="WARNING"
    )
    checkers, story = Checkers(explainer._settings.glossary), cache(explainer.describe)
    one_at_a_time = threading.Lock()  # a user's model need not be safe to run in several threads

    def tool(answer: Callable[..., Record]) -> None:
        @wraps(answer)
        def guarded(**arguments: Any) -> Record:
            try:
                with one_at_a_time:
                    return answer(**arguments)
            except SaywhyError as error:
                raise ToolError(str(error)) from None

        hints = ToolAnnotations(read_only_hint=True, open_world_hint=False)
        made.add_tool(guarded, annotations=hints)

    @tool
    def explain(case: str | int) -> Record:
        """Why the model made its prediction for the row with this id."""
        return explainer.explain(cases[str(case)])[0].to_dict()

    @tool
    def what_if(case: str | int, changes: dict[str, Value]) -> Record:
        """The prediction with new values for some columns, and which of them did most."""
        return explainer.what_if(cases[str(case)], changes)[0].to_dict()

    @tool
    def why_not(case: str | int, label: str | int | float | bool) -> Record:
        """Why a row does not get this class. For a regression, give "at least X" or "at most X"."""
        return explainer.why_not(cases[str(case)], label)[0].to_dict()

    @tool
    def compare(case: str | int, other: str | int) -> Record:
        """The differences that explain the gap between the predictions for two rows."""
        return explainer.compare(cases[str(case)], cases[str(other)])[0].to_dict()

    @tool
    def describe() -> Record:
        """How the model behaves as a whole: what matters most, which way, and what it ignores."""
        return story()[0].to_dict()

    @tool
    def check(text: str, case: str | int | None = None, record: Record | None = None) -> Record:
        """Holds each claim of a text against a row's prediction, or against the record that another
        tool gave. Each is supported, contradicted, or unverified where it could not be read."""
        if (case is None) == (record is None):
            raise DataError("Give either the 'case' or the 'record' that the text is about.")
        verdict = check_with(
            checkers, text, explainer.explain(cases[str(case)])[0] if record is None else record
        )
        return {"verdict": verdict.status, "claims": list(map(asdict, verdict.claims))}

    return made
