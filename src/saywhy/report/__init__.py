"""Offline HTML pages: of reasons, of checked texts, and of letters."""
