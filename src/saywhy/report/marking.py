"""A checked text, cut into pieces wherever a claim starts or ends, since claims may overlap."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from saywhy.checking.claims import WORST_FIRST, Claim, Verdict

_WORD = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]+"
_RIGHT_TO_LEFT = re.compile(_WORD)
_QUOTE_OR_PHRASE = re.compile(rf"\"[^\"]*\"|“[^“”]*”|{_WORD}(?:[ \d_'’/\u200c\u200d-]+{_WORD})*")
# After words that run from right to left, it keeps them from turning the next numbers round.
_LEFT_TO_RIGHT_MARK = "\u200e"


class Finding(NamedTuple):
    """The claims that have the same words and status. Those about the whole text have no words."""

    span: tuple[int, int]
    status: str
    claims: list[Claim]


class Piece(NamedTuple):
    words: str
    look: str | None  # the worst status of its findings or, with none, perhaps "unread"
    within: list[int]  # the numbers of the findings that it is part of
    ending: list[int]  # and of those that end with it


class Marked:
    def __init__(self, id: str, text: str, verdict: Verdict) -> None:
        self.id, self.text, self.status = id, text, verdict.status
        self.unread = [claim for claim in verdict.claims if claim.is_unread]
        self.claims = [claim for claim in verdict.claims if not claim.is_unread]

    def having(self, status: str) -> list[Claim]:
        return [claim for claim in self.claims if claim.status == status]

    @cached_property
    def findings(self) -> dict[int, Finding]:
        """Numbered as they end in the text, and with the worst first."""
        alike: dict[tuple[tuple[int, int], str], list[Claim]] = {}
        for claim in sorted(self.claims, key=lambda claim: claim.span[1]):
            alike.setdefault((claim.span, claim.status), []).append(claim)
        numbered = enumerate((Finding(*key, claims) for key, claims in alike.items()), 1)
        return dict(sorted(numbered, key=lambda one: WORST_FIRST.index(one[1].status)))

    @property
    def direction(self) -> str:
        leftward = sum(map(len, _RIGHT_TO_LEFT.findall(self.text)))
        return "rtl" if 2 * leftward > sum(map(str.isalpha, self.text)) else "ltr"

    def pieces(self) -> Iterator[Piece]:
        turns = _turns(self.text) if self.direction == "ltr" else set()
        spans = [claim.span for claim in (*self.claims, *self.unread)]
        cuts = sorted({0, len(self.text), *turns, *chain(*spans)})
        unread = {place for claim in self.unread for place in range(*claim.span)}
        for start, end in pairwise(cuts):
            over = {n: one for n, one in self.findings.items() if start in range(*one.span)}
            rest = "unread" if start in unread else None
            yield Piece(
                words=self.text[start:end] + _LEFT_TO_RIGHT_MARK * (end in turns),
                look=next((one.status for one in over.values()), rest),
                within=list(over),
                ending=sorted(number for number, one in over.items() if one.span[1] == end),
            )


def english(text: str) -> str:
    """For English that has users' words in it."""
    cuts = [0, *sorted(_turns(text)), len(text)]
    return _LEFT_TO_RIGHT_MARK.join(text[start:end] for start, end in pairwise(cuts))


def _turns(text: str) -> set[int]:
    """The ends of the quotes and phrases that run from right to left."""
    return {one.end() for one in _QUOTE_OR_PHRASE.finditer(text) if _RIGHT_TO_LEFT.search(one[0])}
