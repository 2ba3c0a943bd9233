"""One offline HTML page. Python gathers its data, and `page.js` draws it."""

from saywhy.report.page import framed, page

__all__ = ["framed", "page"]
