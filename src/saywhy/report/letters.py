"""Notices as one HTML file that prints a letter a page."""

import re
from collections.abc import Sequence
from html import unescape

import jinja2
import pandas as pd
from jinja2.sandbox import SandboxedEnvironment

from saywhy.data.explanation import Explanation
from saywhy.errors import SettingError, summary, warn
from saywhy.report.rendering import source

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Notices</title>
<style>
  body { font: 12pt/1.5 Georgia, serif; max-width: 42em; margin: auto; }
  .notice + .notice { break-before: page; }
  .text { white-space: pre-line; }
  @media screen { .notice { padding: 2em 1em; border-bottom: 1px solid #ccc; } }
  @page { margin: 25mm; }
</style>
"""
_NAMES = "It may use id, text, reasons, what_if and row, as docs/notices.md describes."


class Letters:
    def __init__(self, template: str | None) -> None:
        if template is None:
            template = source("letter.html")
        environment = SandboxedEnvironment(autoescape=True, undefined=jinja2.StrictUndefined)
        try:
            self._template = environment.from_string(template)
        except jinja2.TemplateSyntaxError as error:
            raise SettingError(
                f"The template is wrong at line {error.lineno}: {error.message} Correct it."
            ) from None

    def page(self, notices: Sequence[Explanation]) -> str:
        if failed := [one.id for one in notices if one.error]:
            warn(
                f"{len(failed):,} rows have an error and no letter, the first being {failed[0]!r}."
            )
        letters = (self._letter(one) for one in notices if not one.error)
        return _HEAD + "".join(f'<section class="notice">{one}</section>\n' for one in letters)

    def _letter(self, notice: Explanation) -> str:
        evidence = notice._evidence
        assert evidence
        reasons = [{"code": r.code or "", "statement": r.statement} for r in evidence.reasons or ()]
        row = {
            name: "" if pd.isna(cell) is True else cell
            for name, cell in (notice._row or {}).items()
        }
        what_if = evidence.what_if[0].statement if evidence.what_if else ""
        try:
            letter = self._template.render(
                id=notice.id, text=notice.text, reasons=reasons, what_if=what_if, row=row
            )
        except Exception as error:
            hint = " Notices that were loaded from a file have no row." * (notice._row is None)
            raise SettingError(f"The template fails ({summary(error)}). {_NAMES}{hint}") from None
        words = unescape(re.sub(r"(?s)<!--.*?-->", "", letter)).casefold()
        for reason in reasons:
            _, found, words = words.partition(reason["statement"].casefold())
            if not found:
                raise SettingError(
                    f"The template leaves out a reason of {notice.id!r}, or changes their order. "
                    "Give it {{ text }}, or each reason's statement."
                )
        return letter
