"""WordNet for METEOR's synonyms: NLTK's own copy, or Debian's."""

import io
import warnings
from functools import cache
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

DEBIANS = Path("/usr/share/wordnet")
ABSENT = (
    "WordNet is absent, so METEOR matches words and stems but no synonyms. Install Debian's "
    "wordnet-base and wordnet-sense-index, or run 'python -m nltk.downloader wordnet'."
)


class _Debians(WordNetCorpusReader):  # type: ignore[misc]
    def open(self, file: str) -> Any:
        """Debian leaves out the names of the 45 lexicographer files, which METEOR never uses."""
        if file == "lexnames":
            return io.StringIO("".join(f"{number} file{number} 0\n" for number in range(45)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        """Only other languages need the map to NLTK's copy."""


class NoSynonyms:
    def synsets(self, word: str) -> list[Any]:
        return []


@cache
def wordnet() -> Any:
    if (DEBIANS / "index.sense").is_file():
        nltk.data.path.append(str(DEBIANS))  # NLTK reads only from its own list of folders
        with warnings.catch_warnings(action="ignore"):  # that there are no other languages
            return _Debians(str(DEBIANS), None)
    try:
        nltk.corpus.wordnet.ensure_loaded()
    except LookupError:
        return NoSynonyms()
    return nltk.corpus.wordnet
