"""The checker, on texts about sequences."""

import pytest
from tickets import TICKET, explained

import saywhy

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
        ("contradicted", "It relied on sentences 2, 3 and 4."),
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


@pytest.mark.parametrize(
    "narrator", ["grammar", pytest.param("transformer", marks=pytest.mark.slow)]
)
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
