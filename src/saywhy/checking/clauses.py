"""Splits a sentence into clauses: some factors, and the cues that say something of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from saywhy.checking.tokens import Token

SUBJECTS = ("MENTION", "REST", "ALL")
CUES = (
    *("EFFECT", "ASIDE", "HEDGE", "NOT", "MAIN", "CASES", "STRONGEST", "NEXT", "EQUAL", "SHARE"),
    *("IN_VAIN", "NOTHING", "UNCONFIRMED", "CONFIRMED", "FACTOR", "SIZE", "COUNT"),
)
# Of a clause, and its repeated subjects too. Each cue is held against each subject.
MOST_CUES = 16
_BREAKS = ("BUT", "SEMICOLON", "SAID")
_JOINS = ("COMMA", "AND", "COLON")


@dataclass
class Clause:
    subjects: list[Token] = field(default_factory=list)
    cues: list[Token] = field(default_factory=list)

    def take(self, other: "Clause") -> None:
        self.subjects += other.subjects
        self.cues += other.cues

    def cues_of(self, *kinds: str) -> list[Token]:
        return [cue for cue in self.cues if cue.kind in kinds]

    @property
    def cue_leads(self) -> bool:
        """As in "the reasons are A and B", where the list runs on after the cue."""
        return bool(self.cues) and self.cues[0].start < self.subjects[-1].start


def clauses(sentence: Sequence[Token]) -> Iterator[Clause | Token]:
    """The clauses in order, with the SAID tokens between them."""
    for is_break, run in groupby(sentence, key=lambda token: token.kind in _BREAKS):
        if is_break:
            yield from (token for token in run if token.kind == "SAID")
        else:
            yield from _joined(list(run))


def _joined(segment: Sequence[Token]) -> list[Clause]:
    """Commas and "and" join both lists and clauses. A new clause needs a subject and a cue."""
    done: list[Clause] = []
    waiting = Clause()  # what has been read since the last clause was complete
    list_is_open = False
    for joins, piece in _pieces(segment):
        if piece.subjects and piece.cues:
            waiting.take(piece)
            done.append(waiting)
            waiting, list_is_open = Clause(), waiting.cue_leads
        elif piece.subjects and list_is_open:
            done[-1].take(piece)
            list_is_open = "AND" not in joins
        elif piece.cues and done and not waiting.subjects:
            done[-1].take(piece)
            list_is_open = False
        else:
            waiting.take(piece)
            if waiting.subjects and waiting.cues:
                done.append(waiting)
                waiting, list_is_open = Clause(), waiting.cue_leads and "AND" not in joins
    if done and waiting.subjects and done[-1].cue_leads:
        done[-1].take(waiting)
    elif waiting.subjects or waiting.cues:
        done.append(waiting)
    return done


def _pieces(segment: Sequence[Token]) -> Iterator[tuple[list[str], Clause]]:
    joins: list[str] = []
    for is_join, run in groupby(segment, key=lambda token: token.kind in _JOINS):
        tokens = list(run)
        if is_join:
            joins = [token.kind for token in tokens]
        else:
            subjects = [token for token in tokens if token.kind in SUBJECTS]
            yield joins, Clause(subjects, [token for token in tokens if token.kind in CUES])
