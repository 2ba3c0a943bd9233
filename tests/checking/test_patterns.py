"""The quick way through the check, by the patterns of sentences, is the same check."""

import random
import re

import invented
import pytest

from saywhy.checking.checker import Checker


def renumbered(text, draw):
    """With other digits for one number, and so mostly false."""
    if not (numbers := list(re.finditer(r"\d+", text))):
        return text
    start, end = draw.choice(numbers).span()
    return text[:start] + draw.choice(["0", "1", "7", "42", "1,500", "\ue000"]) + text[end:]


@pytest.mark.parametrize("kind", invented.KINDS)
def test_a_text_passes_just_if_its_verdict_is_supported(kind):
    verdicts = []
    for seed in range(60):
        one, draw = invented.told(seed, kind), random.Random(seed)
        alone = Checker(one.checker.wording)
        for text in one.text, *(renumbered(one.text, draw) for _ in range(3)):
            quick, full = one.checker._parser.meanings(text), alone._parser.parse(text)
            assert [m.meaning for m in quick or ()] == [m.meaning for m in full or ()], text
            if full:
                verdicts.append(alone.check(text, one.evidence, whole=True).status == "supported")
                assert one.checker.passes(text, one.evidence) == verdicts[-1], text
    assert 50 < sum(verdicts) < len(verdicts) - 20
