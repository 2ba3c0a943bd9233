"""One offline HTML page. Python gathers its data, and `scripts/` draw it."""

from saywhy.report.page import framed, page

__all__ = ["framed", "page"]
