"""The page of reasons. Users' text goes in only as JSON, which the script sets as text."""

import html
from collections.abc import Sequence

from saywhy.data.explanation import Explanation
from saywhy.report.cases import contents
from saywhy.report.rendering import rendered

MOST_IN_NOTEBOOK = 200

# Only the last does more than define things.
_SCRIPTS = "elements data figures case story filters summary list printing start"


def page(explanations: Sequence[Explanation], *, most: int | None = None) -> str:
    total = sum(one._kind != "model" for one in explanations)
    return rendered("page", _SCRIPTS, data=contents(explanations[:most]) | {"total": total})


def framed(explanations: Sequence[Explanation]) -> str:
    """For a notebook, whose own styles and scripts must not mix with the page's."""
    allowed = "allow-scripts allow-modals"  # printing is a modal
    content = html.escape(page(explanations, most=MOST_IN_NOTEBOOK))
    return (
        f'<iframe title="Reasons" sandbox="{allowed}" srcdoc="{content}" '
        'style="width: 100%; height: 720px; border: 0"></iframe>'
    )
