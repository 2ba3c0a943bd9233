"""Decides, sentence by sentence, whether the exact or the free reading stands."""

from bisect import bisect_right
from collections.abc import Sequence

from saywhy.checker.claims import Claim, Reading
from saywhy.checker.free.reader import read_freely
from saywhy.checker.free.words import sentences

_FEW = 5  # unread words


def with_free_reading(exact: Reading) -> list[Claim]:
    """The exact reading's claims where it read every word, and the free reading's elsewhere."""
    if exact.evidence.sequence or not any(claim.is_unread for claim in exact.claims):
        return exact.claims
    spans = list(sentences(exact.text))
    free = read_freely(exact.text, spans, exact.evidence, exact.wording)
    claims: list[Claim] = []
    is_lost = False  # after unread words, the exact reading may mistake what "it" refers to
    for span, own, other in zip(
        spans, _by_sentence(exact.claims, spans), _by_sentence(free, spans), strict=True
    ):
        is_whole = not any(claim.is_unread for claim in own)
        is_lost |= not is_whole
        directions = (claim for claim in (*own, *other) if claim.kind == "direction")
        if own and is_whole and (not is_lost or all(c.status == "supported" for c in directions)):
            claims += own
        elif own or any(claim.kind != "other" for claim in other):
            claims += [*other, *_only_found_exactly(own, other, span, exact.text)]
    return claims


def _only_found_exactly(
    own: Sequence[Claim], other: Sequence[Claim], span: tuple[int, int], text: str
) -> list[Claim]:
    """The exact reading knows more kinds of claim, and is trusted if it missed only a few words."""
    if sum(len(text[slice(*claim.span)].split()) for claim in own if claim.is_unread) > _FEW:
        return []
    settled = {claim.kind for claim in other if claim.status != "unverified"}
    false = (claim for claim in own if claim.status == "contradicted")
    # "Narrowly" and "likely" have exact limits only in saywhy's own texts.
    false = (c for c in false if c.kind != "score" or any(map(str.isdigit, text[slice(*c.span)])))
    return [claim for claim in false if claim.kind not in settled and claim.span[0] >= span[0]]


def _by_sentence(claims: Sequence[Claim], spans: Sequence[tuple[int, int]]) -> list[list[Claim]]:
    grouped: list[list[Claim]] = [[] for _ in spans]
    for claim in claims:
        # By its end, since a claim that refers back starts in an earlier sentence.
        grouped[max(0, bisect_right(spans, claim.span[1] - 1, key=lambda s: s[0]) - 1)].append(
            claim
        )
    return grouped
