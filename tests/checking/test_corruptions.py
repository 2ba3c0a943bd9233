"""The checker can fail: good texts are made false in one way each, and none may pass."""

import random
import re
from dataclasses import replace

import invented
import pytest

TEXTS = [invented.told(seed) for seed in range(450)]


def swapped(*pairs):
    """Turns the first occurrence of a phrase, outside quotes, into its partner."""
    partner = dict(pairs) | {second: first for first, second in pairs}
    pattern = rf'"[^"]*"|\b({"|".join(sorted(partner, key=len, reverse=True))})\b'

    def corrupt(one, draw):
        first = next((match for match in re.finditer(pattern, one.text) if match[1]), None)
        return first and spliced(one, first.span(), partner[first[1]])

    return corrupt


def spliced(one, span, words):
    return one.text[: span[0]] + words + one.text[span[1] :]


def within(kind, pattern, change):
    """Changes a match that lies inside a claim of this kind."""

    def corrupt(one, draw):
        spans = [claim.span for claim in one.verdict(one.text).claims if claim.kind == kind]
        found = [match for span in spans for match in re.compile(pattern).finditer(one.text, *span)]
        return found and spliced(one, (match := draw.choice(found)).span(), change(match[0]))

    return corrupt


def another_number(digits):
    return f"{float(digits.replace(',', '')) * 3 + 7:.0f}"


def another_outcome(one, draw):
    first = re.match(r'[^.:]*?"(Yes|No|Later)"', one.text)
    return first and spliced(one, first.span(1), "No" if first[1] == "Yes" else "Yes")


def main_reason(one):
    """The rank claim of a text that names a single main reason, with that sentence's span."""
    for sentence in re.finditer(r"(?:[^.]|\.\d)+\.", one.text):
        if re.search(r"(main|biggest) reason (is|for)|mainly", sentence[0]):
            claims = one.verdict(one.text).claims
            inside = (c for c in claims if sentence.start() <= c.span[0] < sentence.end())
            return next(c for c in inside if c.kind == "rank"), sentence.span()
    return None, None


def lesser_reason_as_main(one, draw):
    """Leaves the text as it is, and makes another reason the stronger in the record."""
    claim, _ = main_reason(one)
    by_name = {factor.name: factor for factor in one.evidence.factors}
    main = claim and by_name[claim.feature]
    lesser = main and [f for f in by_name.values() if 0 < f.weight / main.weight < 0.9 and f.told]
    if not lesser:
        return None
    by_name[main.name] = replace(main, weight=lesser[0].weight)
    by_name[lesser[0].name] = replace(lesser[0], weight=main.weight)
    return replace(one, evidence=replace(one.evidence, factors=tuple(by_name.values())))


def without_main_reason(one, draw):
    claim, span = main_reason(one)
    return claim and spliced(one, span, "")


def added(*sentences):
    return lambda one, draw: f"{one.text} {draw.choice(sentences)}"


FALSE = {
    "direction": swapped(
        ("the same way", "the other way"),
        ("raises", "lowers"),
        ("up most", "down most"),
        ("the chance up", "the chance down"),
        ("the estimate up", "the estimate down"),
        ("is higher mainly", "is lower mainly"),
    ),
    "level": swapped(
        ("high", "low"),
        ("very long", "very short"),
        ("older", "younger"),
        ("later than", "earlier than"),
        ("higher than usual", "lower than usual"),
    ),
    "value": within("value", r"(?<![\w\"=.,])\d[\d,]*(?:\.\d+)?(?=[;,)] |\)| is)", another_number),
    "category": within("value", r'"(?:Basic|North east|<=50K)"', lambda _: '"Gold"'),
    "rank": lesser_reason_as_main,
    "outcome": another_outcome,
    "score": within("score", r"(?<!over )(?<!under )(?<![\d.])[\d.]+(?=%)", another_number),
    "threshold": swapped(("over the", "under the")),
    "negation": within(
        "direction",
        r"(?<!may )\b(?:adds|points|counts|raises|lowers)\b",
        lambda verb: f"does not {verb[:-1]}",
    ),
    "negated level": within("level", r"\bis ", lambda _: "is not "),
    "negated outcome": within("outcome", "predicts|expects", lambda verb: f"does not {verb[:-1]}"),
}
UNREADABLE = {
    "dropped main reason": without_main_reason,
    "invented feature": swapped(("tenure", "hat size"), ("region", "star sign")),
    "added sentence": added(
        "You should lose weight.",
        "A low credit score adds to it.",
        "The model is always right.",
        "This is certain.",
        "It is not.",
        "That is that.",
        "The model.",
        "All factors add to it.",
        "There is another reason.",
        "The reason is the weather.",
    ),
}


def statuses(corrupt):
    draw, found = random.Random(0), []
    for one in TEXTS:
        if changed := corrupt(one, draw):
            changed = replace(one, text=changed) if isinstance(changed, str) else changed
            for freely in False, True:
                found.append((changed.verdict(changed.text, freely).status, changed.text))
    assert len(found) > 80
    return found


@pytest.mark.parametrize("kind", FALSE)
def test_a_false_statement_in_readable_words_is_contradicted(kind):
    assert [text for status, text in statuses(FALSE[kind]) if status != "contradicted"] == []


@pytest.mark.parametrize("kind", UNREADABLE)
def test_an_incomplete_or_unreadable_text_is_never_supported(kind):
    assert [text for status, text in statuses(UNREADABLE[kind]) if status == "supported"] == []
