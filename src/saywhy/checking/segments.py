"""Reads what a text quotes of a sequence. Each segment that it names becomes a SEGMENT token.

A quote is a single token, so whatever it says is only compared with the record.
"""

from collections.abc import Sequence
from functools import partial

from saywhy.checking.claims import Reading
from saywhy.checking.tokens import Match, Pattern, Token
from saywhy.data.evidence import Value
from saywhy.data.parts import Part
from saywhy.language.words import excerpt

_QUERY = Pattern("(?: ASKED | keep:(ESTIMATE) TO ) quote:(VALUE)")
_NUMBERED = Pattern(
    "name:(UNIT NUMBER) (?: OPEN quote:(VALUE) SHUT | (?: COMMA | COLON )? late:(VALUE) )?"
)
_MORE_NUMBERS = Pattern("(?<= SEGMENT ) (?: (?: COMMA | AND )+ NUMBER )+")
_QUOTED = Pattern(
    """ (?: name:(UNIT) | (?<= RELIED ) | (?<= LEADS ) | (?<= SEGMENT AND ) ) quote:(VALUE)
    (?: OPEN times:(NUMBER TIMES | FRACTION) SHUT )? """
)


def read_segments(tokens: list[Token], reading: Reading) -> list[Token]:
    """A SEGMENT means its part, or None if the record has no such part."""
    tokens = _QUERY.rewrite(tokens, partial(_query, reading))
    tokens = _NUMBERED.rewrite(tokens, partial(_numbered, reading))
    tokens = _MORE_NUMBERS.rewrite(tokens, partial(_more_numbers, reading))
    return _QUOTED.rewrite(tokens, partial(_quoted, reading))


def _query(reading: Reading, match: Match) -> Sequence[Token]:
    query = reading.evidence.trials.query
    holds = None if query is None else _plain(query) == _plain(match.meaning("quote"))
    reading.claim("value", match.tokens, holds, f"the query is {query!r}")
    reading.note(match["quote"], "query", None)
    return match["keep"]


def _numbered(reading: Reading, match: Match) -> list[Token]:
    part, quote = _at(reading, match["name"]), match["quote"] or match["late"]
    if part and quote:
        value, name = part.first.value, part.first.name
        holds = _quotes(reading, quote[0].meaning, value)
        reading.claim("value", quote, holds, f"it reads {value!r}", name)
        reading.note(quote, "value", name)
    # Nothing is known of one repeat apart from the others.
    return [match.as_token("SEGMENT", part if part and not part.segments[1:] else None)]


def _more_numbers(reading: Reading, match: Match) -> list[Token]:
    """As in "sentences 6 and 3"."""
    return [
        _numbered(reading, Match([t], {"name": [t]}))[0] if t.kind == "NUMBER" else t
        for t in match.tokens
    ]


def _at(reading: Reading, name: Sequence[Token]) -> Part | None:
    number = name[-1].meaning.value
    part = next((part for part in reading.parts if number - 1 in part.positions), None)
    if part is None:
        reading.claim("value", name, False, f"there is no {reading.wording.unit} {number:g}")
    else:
        reading.note(name, "name", part.first.name)
    return part


def _quoted(reading: Reading, match: Match) -> list[Token]:
    quote, times = match["quote"], match.meaning("times")
    alike = [part for part in reading.parts if _quotes(reading, quote[0].meaning, part.first.value)]
    if not alike:
        reading.claim("value", quote, False, f"no {reading.wording.unit} reads so")
        return [match.as_token("SEGMENT")]
    # Long segments can look the same once they are shortened.
    named = {claim.feature for claim in reading.claims}
    part = min(alike, key=lambda part: (not part.first.told, part.first.name in named))
    name, count = part.first.name, len(part.segments)
    reading.claim("value", quote, True, f"it reads {part.first.value!r}", name)
    if times:
        holds = count == getattr(times, "value", times)
        reading.claim("value", match["times"], holds, f"it occurs {count} times", name)
    for kind, said in ("name", match["name"]), ("value", quote), ("times", match["times"]):
        if said:
            reading.note(said, kind, name)
    return [match.as_token("SEGMENT", part)]


def _quotes(reading: Reading, quote: str, segment: Value) -> bool:
    return _plain(quote) in (_plain(str(segment)), _plain(reading.wording.quote(segment)[1:-1]))


def _plain(text: str) -> str:
    """Writers put their own stop or comma at the end of a quote."""
    return excerpt(text)[1:-1].rstrip(".,")
