"""Whether factors are as strong as a text says: the main one, the next, equal, or half as much."""

from collections.abc import Sequence
from dataclasses import dataclass

from saywhy.checking.tokens import Match, Pattern, Token
from saywhy.data.evidence import Evidence, Factor, sign

EQUAL_FROM = 0.8  # the weaker weight over the stronger
SHARE_WITHIN = 1.25  # a stated fraction may be this many times too large or too small

_SHARE = Pattern(
    """FACTOR? (?: (?: ABOUT | bound:(COMPARE) )? fraction:(FRACTION)?
    (?: AS_MUCH_AGAIN | AS_MUCH(?=MENTION) )
    | (?<= FACTOR | EFFECT ) more:(COMPARE)(?=MENTION)
    | wins:(OUTWEIGHS)(?=MENTION) | BE? less:(OUTWEIGHED_BY)(?=MENTION) ) other:(MENTION)?"""
)


@dataclass(frozen=True, slots=True)
class Share:
    """A factor's size as a fraction of another's: about, above (1) or below (-1) that."""

    fraction: float
    bound: int
    of: Factor | None  # None stands for the factor told before


def read_shares(tokens: list[Token]) -> list[Token]:
    def share(match: Match) -> list[Token]:
        bound = match.meaning("bound") or match.meaning("more")
        other = match.meaning("other")[0] if match["other"] else None
        side = bound.sign if bound else len(match["wins"]) - len(match["less"])
        cue = match.as_token("SHARE", Share(match.meaning("fraction") or 1.0, side, other))
        # What follows is about the other factor: "less than tenure, which matters most".
        return [cue, match.as_token("SEMICOLON"), *match["other"]] if other else [cue]

    return _SHARE.rewrite(tokens, share)


class Ranks:
    def __init__(self, evidence: Evidence, explained: Sequence[str]) -> None:
        """`explained` grows as the text is read."""
        self._evidence, self._explained = evidence, explained

    def holds(
        self, cue: Token, factors: Sequence[Factor], earlier: Sequence[Factor], within_side: bool
    ) -> bool | None:
        """A "main reason" is ranked `within_side`, and a "main factor" among all."""
        sizes = [abs(factor.weight) for factor in factors]
        if cue.kind == "EQUAL":
            return min(sizes) >= EQUAL_FROM * max(sizes) if len(sizes) > 1 else None
        if cue.kind == "COUNT":
            return len(factors) == cue.meaning or None
        if cue.kind == "SIZE":
            half = abs(self._evidence.factors[0].weight) / 2
            return all(sign(size - half) == cue.meaning for size in sizes) or None
        if cue.kind == "SHARE":
            return _is_share(cue.meaning, sizes, cue.meaning.of or next(reversed(earlier), None))
        any_side = cue.kind == "STRONGEST" or not within_side
        stronger = [
            rival
            for rival in self._evidence.factors
            if abs(rival.weight) > min(sizes) * (1 + 1e-6)
            and rival not in factors
            and (any_side or sign(rival.weight) == sign(factors[0].weight))
        ]
        if cue.kind != "NEXT":
            return not stronger
        passed = (f.name in self._explained or self._evidence.is_uncertain(f) for f in stronger)
        return bool(stronger) and all(passed)

    def standing_out(self, side: int | None) -> list[Factor]:
        """The factors worth telling, on one side or on either."""
        shown = (f for f in self._evidence.factors if not self._evidence.is_faint(f.weight))
        return [factor for factor in shown if side in (None, sign(factor.weight))]


def _is_share(share: Share, sizes: Sequence[float], whole: Factor | None) -> bool | None:
    if whole is None or whole.weight == 0:
        return None
    ratios = [size / abs(whole.weight) / share.fraction for size in sizes]
    if share.bound:
        return all(sign(ratio - 1) == share.bound for ratio in ratios)
    return all(1 / SHARE_WITHIN <= ratio <= SHARE_WITHIN for ratio in ratios)
