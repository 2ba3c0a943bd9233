"""Offline HTML pages: of reasons, of checked texts, and of letters."""

from saywhy.report.page import framed, page

__all__ = ["framed", "page"]
