"""Chooses a wording that the text has not used yet, and fills it in."""

import re
from collections.abc import Sequence
from random import Random

from saywhy.language.words import joined
from saywhy.writing.mentions import Mention

_OPENING = 16  # wordings that start with the same letters sound the same


class Pen:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._used: set[str] = set()

    def choose(self, wordings: Sequence[str]) -> str:
        fresh = [wording for wording in wordings if wording[:_OPENING] not in self._used]
        wording = self._random.choice(fresh or wordings)
        self._used.add(wording[:_OPENING])
        return wording

    def write(
        self, wordings: Sequence[str], *, plural: bool = False, several: bool = False, **slots: str
    ) -> str:
        wording = self.choose(wordings)
        # Agreement comes first, so that brackets in a user's text are left alone.
        wording = re.sub(r"\[(.*?)\|(.*?)]", lambda forms: forms[1 + plural], wording)
        wording = re.sub(r"<(.*?)\|(.*?)>", lambda forms: forms[1 + several], wording)
        return wording.format(**slots)

    def tell(self, wordings: Sequence[str], mentions: Sequence[Mention], **slots: str) -> str:
        """A sentence about `mentions`, in a wording that takes the form they read best in."""
        nouns = [mention.noun for mention in mentions]
        clauses = [mention.clause for mention in mentions if mention.clause]
        like_clauses = any(mention.prefers_clause for mention in mentions)
        has_frame = any("clauses}" in wording for wording in wordings)
        as_clauses = like_clauses and has_frame and len(clauses) == len(nouns)
        fitting = [wording for wording in wordings if ("clauses}" in wording) == as_clauses]
        if as_clauses:
            slots["clauses"] = joined(clauses)
            slots["that_clauses"] = joined([clauses[0], *(f"that {c}" for c in clauses[1:])])
        return self.write(
            fitting,
            plural=is_plural(mentions),
            several=are_several(mentions),
            nouns=joined(nouns),
            **slots,
        )


def are_several(mentions: Sequence[Mention]) -> bool:
    return sum(mention.factors for mention in mentions) > 1


def is_plural(mentions: Sequence[Mention]) -> bool:
    return len(mentions) > 1 or mentions[0].plural
