"""The claims that a free reading makes, and the words that they account for."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from saywhy.checking.claims import UNREAD, Claim, ClaimKind, Status
from saywhy.checking.english.features import Mention
from saywhy.checking.english.tagging import Sentence
from saywhy.checking.tokens import Pattern, Token
from saywhy.data.evidence import Evidence
from saywhy.data.values import Value
from saywhy.language.wording import Wording

_GLUE = frozenset(
    {"COMMA", "STOP", "SEMICOLON", "COLON", "OPEN", "SHUT", "AND", "BUT", "WHILE", "WHICH", "THAT"}
    | {"IT", "BE", "HAVE", "MAY", "OF", "IN", "ON", "TO", "FOR", "AT", "BY", "WITH", "AS", "ABOUT"}
    | {"EACH", "RESPECTIVELY", "VALUE", "FACTOR", "PREDICTION", "DECISION"}
)
# As in "counted most for you", whose pronoun leaves no token, and "each room adds".
_DANGLING = Pattern(
    """(?: FOR | TO | WITH | BY | OF | BE ) (?= STOP | COMMA | AND | BUT | WHILE | $ )
    | EACH (?= MENTION [^ AND ] )"""
)
_NEVER_READ = ("WORD", "DEGREE")  # though a claim's phrase may pass over them


def figure(value: Value) -> str:
    """For a claim's reason: 16,798 and -0.0471, not 1.68e+04 and -0.047112093."""
    if not isinstance(value, float):
        return repr(value)
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


class Findings:
    def __init__(self, text: str, evidence: Evidence, wording: Wording) -> None:
        self.text, self.evidence, self.wording = text, evidence, wording
        self.claims: list[Claim] = []
        self._is_read = bytearray(len(text))

    def claim(
        self,
        kind: ClaimKind,
        parts: Sequence[Token | Mention],
        holds: bool | None,
        reason: str,
        feature: str | None = None,
        *,
        is_sure: bool,
    ) -> None:
        """A reading that is not sure never calls a text false, nor lets all of it pass."""
        status: Status = "supported" if holds else "unverified"
        if holds is False and is_sure:
            status = "contradicted"
        elif holds is False:
            reason = f"{reason}; but the words may mean something else"
        if is_sure or not holds:
            self.account_for(parts)
        span = min(part.start for part in parts), max(part.end for part in parts)
        self.claims.append(Claim(kind, span, feature, status, reason))

    def account_for(self, parts: Iterable[Token | Mention]) -> None:
        for part in parts:
            if isinstance(part, Mention) and not part.is_literal:
                continue
            self._is_read[part.start : part.end] = b"\1" * (part.end - part.start)

    def claim_the_rest(self, sentence: Sentence) -> None:
        """Each stretch of words that no claim accounts for is unverified."""

        def is_read(token: Token) -> bool:
            return token.kind not in _NEVER_READ and bool(self._is_read[token.start])

        tokens = sentence.tokens
        if 1 in self._is_read[sentence.start : sentence.end]:
            dangling = {match.tokens[0].start for match in sentence.matches(_DANGLING)}
            meaningful = (t for t in tokens if t.kind not in _GLUE or t.start in dangling)
            runs = [list(run) for read, run in groupby(meaningful, key=is_read) if not read]
            spans = [(run[0].start, run[-1].end) for run in runs]
        else:
            spans = [
                (
                    sentence.start,
                    sentence.start + len(self.text[sentence.start : sentence.end].rstrip()),
                )
            ]
        for start, end in spans:
            reason = f"{self.text[start:end][:80]!r} {UNREAD}"
            self.claims.append(Claim("other", (start, end), None, "unverified", reason))
