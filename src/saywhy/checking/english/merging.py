"""Decides, sentence by sentence, whether the exact or the free reading stands."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from saywhy.checking.claims import Claim, Reading
from saywhy.checking.english.reader import read_freely
from saywhy.checking.english.tagging import Sentence

_FEW = 5  # unread words
_TWO_CLAUSES = re.compile(r"[\w ]+(?: (?:is|are|was|were) \w+,|\n)")  # "A is low, and B raises it"

Claims = Sequence[Claim]


def with_free_reading(exact: Reading) -> list[Claim]:
    if exact.evidence.sequence or all(claim.status == "supported" for claim in exact.claims):
        return exact.claims
    sentences, free = read_freely(exact.text, exact.evidence, exact.wording)
    claims: list[Claim] = []
    is_lost = False  # after unread words, the exact reading may mistake what "it" refers to
    grouped = (_by_sentence(one, sentences) for one in (exact.claims, free))
    for sentence, own, other in zip(sentences, *grouped, strict=True):
        is_whole = not any(claim.is_unread for claim in own)
        is_lost |= not is_whole
        if own and is_whole and _stands(own, other, sentence, exact.text, is_lost=is_lost):
            claims += own
        elif own or any(claim.kind != "other" for claim in other):
            claims += [*other, *_only_found_exactly(own, other, sentence, exact.text)]
    return claims if sentences else exact.claims


def _stands(own: Claims, other: Claims, sentence: Sentence, text: str, *, is_lost: bool) -> bool:
    """Whether the exact reading of a sentence, all of whose words it knows, is the better one."""
    directions = {(c.feature, c.status) for c in other if c.kind == "direction"}
    if is_lost and any(
        c.kind == "direction" and (c.feature, c.status) not in directions for c in own
    ):
        return False
    if false := [claim for claim in own if claim.status == "contradicted"]:
        return not all(_is_cleared(claim, other, sentence, text) for claim in false)
    settled = {(claim.kind, claim.feature) for claim in other if claim.status != "unverified"}
    unsettled = {(claim.kind, claim.feature) for claim in own if claim.status == "unverified"}
    # Not every "would" is a what-if: "the reason why it predicts that she would stay".
    if ("what_if", None) in unsettled and not sentence.has("IF"):
        return all(kind != "direction" for kind, _ in settled)
    return not any(kind == "score" for kind, _ in unsettled & settled)


def _is_cleared(claim: Claim, other: Claims, sentence: Sentence, text: str) -> bool:
    """Whether it is one of the true statements that the exact reading is known to call false."""
    words = text[slice(*claim.span)]
    true = [one for one in other if one.kind == claim.kind and one.status == "supported"]
    same = [one for one in true if one.feature == claim.feature]
    match claim.kind:
        case kind if sentence.mood == "supposed":
            return kind != "what_if"
        case "outcome":  # "predicts that a fault is unlikely"
            return any(one.span[1] > claim.span[1] for one in same)
        case "rank":  # it takes "second" for the next of those that were told
            return bool(same) and "second" in words
        case "value":  # the number is the weight
            return any(one.reason.startswith("the weight") for one in same)
        case "direction" if same:  # the risk of the unwelcome class, or a list under a heading
            return "risk" in words or "\n" in words
        case "direction":
            return bool(true) and bool(_TWO_CLAUSES.match(words))
    return False


def _only_found_exactly(own: Claims, other: Claims, sentence: Sentence, text: str) -> list[Claim]:
    """The exact reading knows more kinds of claim, and is trusted if it missed only a few words."""
    unread = [claim.span for claim in own if claim.is_unread]
    if (
        not 0 < sum(len(text[start:end].split()) for start, end in unread) <= _FEW
        or sentence.mood
        or sentence.has("EXCEPT")
    ):
        return []
    return [
        claim
        for claim in own
        if claim.status == "contradicted"
        and claim.span[0] >= sentence.start
        # What it is that is raised may be in the words that follow.
        and not (claim.kind == "direction" and unread[-1][0] >= claim.span[1])
        and not any(
            one.kind == claim.kind
            for one in other
            if one.status != "unverified" or claim.kind != "value"
        )
        # "Narrowly" and "likely" have exact limits only in saywhy's own texts.
        and (claim.kind != "score" or any(map(str.isdigit, text[slice(*claim.span)])))
    ]


def _by_sentence(claims: Claims, sentences: Sequence[Sentence]) -> list[list[Claim]]:
    """By its end, since a claim that refers back starts in an earlier sentence."""
    grouped: list[list[Claim]] = [[] for _ in sentences]
    for claim in claims if sentences else ():
        after = bisect_right(sentences, claim.span[1] - 1, key=lambda sentence: sentence.start)
        grouped[max(0, after - 1)].append(claim)
    return grouped
