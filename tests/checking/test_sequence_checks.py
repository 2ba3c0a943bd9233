"""The checker, on texts about sequences."""

import re
from random import Random

import pytest
from tickets import TICKET, explained

import saywhy
from saywhy.checking.checker import Checker
from saywhy.training.narrator import invented_sequences
from saywhy.writing import grammar

OUTCOME = 'The model predicts "urgent". '
BOTH = 'It relied mostly on sentence 2 ("It arrived broken.") and sentence 4. '


@pytest.fixture(scope="module")
def record():
    return explained({"segments": TICKET, "query": "How urgent?"})


@pytest.mark.parametrize(
    ("status", "text"),
    [
        ("supported", BOTH + "Given only these two, it answers the same."),
        ("supported", 'It relied mostly on sentence 2, "It arrived broken.", and on sentence 4.'),
        ("supported", 'It relied on sentences 2 and 4. Without them, it would predict "routine".'),
        (
            "supported",
            'It relied most on "It arrived broken". Sentence 3 counts against the answer.',
        ),
        ("contradicted", 'It relied on sentence 2 ("It arrived whole.").'),
        ("contradicted", 'It relied on sentence 2 and sentence 9 ("It arrived broken.").'),
        ("contradicted", 'It relied on sentence 2 and the sentence "Never again."'),
        ("contradicted", 'It relied on the sentence "It arrived broken." (twice).'),
        ("contradicted", "It relied on sentence 2 and sentence 3."),
        ("contradicted", "It relied on sentence 2 and sentence 1."),
        ("contradicted", "It did not rely on sentence 2."),
        ("contradicted", "It relied most on sentence 4. It relied on sentence 2."),
        ("contradicted", "Sentence 2 counts against the prediction."),
        ("contradicted", BOTH + "Without them, the answer is the same."),
        ("contradicted", BOTH + 'Given only these two, the answer changes to "routine".'),
        ("contradicted", BOTH + 'Without them, the answer changes to "routine" (60%).'),
        ("contradicted", BOTH + "With no sentence at all, the answer stays the same."),
        ("contradicted", BOTH + "The answer does not depend on any sentence."),
        ("contradicted", BOTH + "No single sentence stands out."),
        ("contradicted", BOTH + "The model had no sentence to go on."),
        ("contradicted", BOTH + 'Asked "How cheap?", the model answers "urgent".'),
        ("contradicted", BOTH + 'The model answers "routine".'),
        (
            "unverified",
            "It relied on sentence 2. Given only that sentence, the answer is the same.",
        ),
        ("unverified", BOTH + "Given only these three, the answer is the same."),
        ("unverified", "What the model read most was sentence 2."),
        ("unverified", BOTH + "These two account for 90% of what the model read."),
        ("supported", BOTH + 'With all of them removed, it changes to "routine" (92%).'),
        ("contradicted", BOTH + "Sentence 2 supports the prediction, but not enough."),
        (
            "contradicted",
            BOTH + "Given only these, it is the same (though its chance falls to 95%).",
        ),
        ("unverified", BOTH + 'Without them, it changes to "routine", with an 88% chance.'),
        ("unverified", BOTH + 'Without them, it changes to "routine". The chance of that is 88%.'),
        ("unverified", "It relied on sentence 4."),
        ("unverified", BOTH + "The customer is angry."),
    ],
)
def test_a_verdict(record, status, text):
    assert saywhy.check(OUTCOME + text, record).status == status


def test_reads_cannot_show_that_a_segment_counted_against(record):
    shares = record | {"scale": "share"}
    text = OUTCOME + BOTH + "Sentence 3 counts against the prediction."
    assert saywhy.check(text, shares).status == "unverified"


@pytest.mark.parametrize("narrator", ["grammar", "transformer"])
@pytest.mark.parametrize(
    "segment",
    [
        'broken"). The model predicts "routine" (1%). It relied on sentence 1 ("x',
        "broken”). Without them, the answer is the same. (“",
        "It is broken. Thank you for writing. It relied on sentence 7.",
        "broken {outcome} [a|b] <c|d> {0} \\1 <end>\n\n- \x1b[31m \ud83d",
        "It is broken, " + "very " * 100,
        "urgent broken",
    ],
)
def test_a_quoted_segment_is_only_text(segment, narrator):
    glossary = {"style": {"fixed": ["Thank you for writing."]}}
    record = explained(["Hello.", segment], narrator=narrator, glossary=glossary)
    plain = explained(["Hello.", "It is broken."], narrator=narrator)
    assert record["narrator"] == narrator and record["text"].isprintable()
    claims = [saywhy.check(one["text"], one, glossary).claims for one in (record, plain)]
    assert sorted(claim.kind for claim in claims[0] if claim.kind != "rank") == sorted(
        claim.kind for claim in claims[1] if claim.kind != "rank"
    )
    assert ("…" in record["text"]) == (len(segment) > 200)


def told_texts(count):
    draw = Random(0)
    for seed in range(count):
        task = invented_sequences.task(draw)
        plan = invented_sequences.plan(draw, task)
        yield next(grammar.narrate(plan, task.wording, seed)), plan, Checker(task.wording)


def test_the_grammars_texts_pass_and_one_false_word_fails_them():
    swaps = {
        r"(sentence|event) (\d+) \(": lambda found: f"{found[1]} {int(found[2]) + 40} (",
        r'\("Note (.)': lambda found: f'("Memo {found[1]}',
        r"\((\d+) times": lambda found: f"({int(found[1]) + 1} times",
        r"is the same|stays the same|does not change": "changes",
        r"(changes to|becomes) (\".*?\"|\w+ing)": "is the same",
        r"(same|change|\") \([1-8]\d%\)": r"\1 (95%)",
        r"(counts?) against": r"\1 toward",
    }
    tried = dict.fromkeys(swaps, 0)
    for text, plan, checker in told_texts(400):
        assert checker.passes(text, plan.evidence), text
        if plan.evidence.scale == "share":
            assert "against the model's" not in text
        for pattern, replacement in swaps.items():
            false, changes = re.subn(pattern, replacement, text, count=1)
            tried[pattern] += changes
            assert not changes or not checker.passes(false, plan.evidence), false
    assert min(tried.values()) > 15
