"""Puts the page together. Users' text goes in only as JSON, which the script sets as text."""

import base64
import hashlib
import html
import json
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from saywhy.data.explanation import Explanation
from saywhy.report.cases import contents

MOST_IN_NOTEBOOK = 200

# They are joined into one script, in which only the last does more than define things.
_SCRIPTS = "elements data figures case story filters summary list printing start"


def page(explanations: Sequence[Explanation], *, most: int | None = None) -> str:
    style = _read("page.css")
    script = "\n".join(
        ['"use strict";', *(_read(f"scripts/{name}.js") for name in _SCRIPTS.split())]
    )
    data = contents(explanations[:most]) | {
        "total": sum(one._kind != "model" for one in explanations)
    }
    return Template(_read("page.html")).substitute(
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def framed(explanations: Sequence[Explanation]) -> str:
    """For a notebook, whose own styles and scripts must not mix with the page's."""
    allowed = "allow-scripts allow-modals"  # printing is a modal
    content = html.escape(page(explanations, most=MOST_IN_NOTEBOOK))
    return (
        f'<iframe title="Reasons" sandbox="{allowed}" srcdoc="{content}" '
        'style="width: 100%; height: 720px; border: 0"></iframe>'
    )


def _read(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _hash(content: str) -> str:
    return base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()
