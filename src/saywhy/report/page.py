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


def page(explanations: Sequence[Explanation], *, most: int | None = None) -> str:
    frame, style, script = (
        files(__package__).joinpath(f"page.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    )
    data = contents(explanations[:most]) | {"total": len(explanations)}
    return Template(frame).substitute(
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def framed(explanations: Sequence[Explanation]) -> str:
    """For a notebook, whose own styles and scripts must not mix with the page's."""
    content = html.escape(page(explanations, most=MOST_IN_NOTEBOOK))
    return (
        f'<iframe title="Reasons" sandbox="allow-scripts" srcdoc="{content}" '
        'style="width: 100%; height: 720px; border: 0"></iframe>'
    )


def _hash(content: str) -> str:
    return base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()
