"""The check can fail: good texts are made false in one way each, and none may pass.

first_prose.jsonl holds texts that the first release wrote for invented evidence, chosen to cover
its wordings. Stored records are in that prose, and so is all that its narrators write.
"""

import json
import random
import re
from functools import cache
from pathlib import Path

import invented
import pytest
from msgspec import Struct
from msgspec.structs import asdict, replace

from saywhy.checking.checker import Checker
from saywhy.checking.english.reader import Reader
from saywhy.checking.judge import judge
from saywhy.checking.parser import Parser
from saywhy.data.evidence import Evidence
from saywhy.data.glossary import Glossary
from saywhy.data.record import read_evidence
from saywhy.language.wording import Wording

pytestmark = pytest.mark.slow


class Case(Struct, frozen=True):
    text: str
    evidence: Evidence
    checker: Checker

    def verdict(self, read=None):
        messages = (read or self.checker.read)(self.text, self.evidence)
        glossary = self.checker.wording.glossary
        return judge(messages, self.evidence, glossary, end=len(self.text), whole=True)

    def spliced(self, span, words):
        return replace(self, text=self.text[: span[0]] + words + self.text[span[1] :])


@cache
def first_prose():
    cases = []
    for line in Path(__file__).with_name("first_prose.jsonl").read_text("utf-8").splitlines():
        record = json.loads(line)
        evidence, glossary = read_evidence(record), Glossary(**record["glossary"])
        cases.append(Case(record["text"], evidence, Checker(Wording.of(evidence, glossary))))
    return cases


@cache
def phrasebook():
    """Those of its texts that each bring a new kind of message, or a new use of one."""
    cases, seen = [], set()
    for one in (invented.told(seed, kind) for seed in range(120) for kind in invented.KINDS):
        parts = (part for message in one.plan.messages for part in message.walk())
        uses = {
            (type(part), *(key for key, value in asdict(part).items() if value)) for part in parts
        }
        cases += [Case(one.text, one.evidence, one.checker)] * (not uses <= seen)
        seen |= uses
    return cases


@cache
def claims_of(text):
    return next(one for one in first_prose() + phrasebook() if one.text == text).verdict().claims


def swapped(*pairs):
    """Turns the first occurrence of a phrase, outside quotes, into its partner."""
    partner = dict(pairs) | {second: first for first, second in pairs}
    pattern = rf'"[^"]*"|\b({"|".join(sorted(partner, key=len, reverse=True))})\b'

    def corrupt(one, draw):
        first = next((match for match in re.finditer(pattern, one.text) if match[1]), None)
        return first and one.spliced(first.span(), partner[first[1]])

    return corrupt


def within(kind, pattern, change):
    """Changes a match that lies inside a claim of this kind."""

    def corrupt(one, draw):
        spans = [claim.span for claim in claims_of(one.text) if claim.kind == kind]
        found = [match for span in spans for match in re.compile(pattern).finditer(one.text, *span)]
        return found and one.spliced((match := draw.choice(found)).span(), change(match[0]))

    return corrupt


def another_number(digits):
    return f"{float(digits.replace(',', '')) * 3 + 7:.0f}"


def in_record(kind, change):
    """Leaves the text as it is, and changes a factor of which it makes this kind of claim."""

    def corrupt(one, draw):
        named = [claim.feature for claim in claims_of(one.text) if claim.kind == kind]
        if one.evidence.sequence or not any(named):
            return None
        name = next(filter(None, named))
        factors = [change(f) if f.name == name else f for f in one.evidence.factors]
        changed = replace(one.evidence, factors=tuple(factors)).by_strength()
        return len(factors) > 2 and replace(one, evidence=changed)

    return corrupt


def lesser_reason_as_main(one, draw):
    """Another factor on the same side becomes the stronger."""
    ranked = [claim.feature for claim in claims_of(one.text) if claim.kind == "rank"]
    main = next((f for f in one.evidence.factors if f.name in ranked[:1]), None)
    others = (f for f in one.evidence.factors if main and f.name not in ranked)
    rival = next((f for f in others if f.weight * main.weight > 0), None)
    if not rival or not re.search(r"main reason (is|for)|(?<!than )most to ", one.text):
        return None
    factors = (
        replace(f, weight=3 * main.weight) if f is rival else f for f in one.evidence.factors
    )
    return replace(one, evidence=replace(one.evidence, factors=tuple(factors)).by_strength())


def without_main_reason(one, draw):
    found = re.search(
        r"(?<=\. )(The (main|biggest) reason is|[^.]* most to )(?:[^.]|\.\d)+\.", one.text
    )
    return found and one.spliced(found.span(), "")


def added(*sentences):
    return lambda one, draw: replace(one, text=f"{one.text} {draw.choice(sentences)}")


FALSE = {
    "direction": swapped(
        ("the same way", "the other way"),
        ("raises", "lowers"),
        ("raise the chance", "lower the chance"),
        ("the chance up", "the chance down"),
        ("the estimate up", "the estimate down"),
        ("is higher mainly", "is lower mainly"),
    ),
    "weight": in_record("direction", lambda factor: replace(factor, weight=-factor.weight)),
    "level": swapped(
        ("high", "low"),
        ("very long", "very short"),
        ("older", "younger"),
        ("later than", "earlier than"),
        ("higher than usual", "lower than usual"),
        ("higher than most", "lower than most"),
    ),
    "value": within(
        "value",
        r"(?<![\w\"=.,:])(?<!above )(?<!most )\d[\d,]*(?:\.\d+)?(?=[;,)] |\)| is)",
        another_number,
    ),
    "category": within("value", r'"(?:Basic|North east|<=50K)"', lambda _: '"Gold"'),
    "rank": lesser_reason_as_main,
    "outcome": within("outcome", '"(Yes|No)"', lambda said: '"No"' if "Y" in said else '"Yes"'),
    "score": within("score", r"(?<!over )(?<!under )(?<![\d.])[\d.]+(?=%)", another_number),
    "threshold": swapped(("over the", "under the"), ("above its", "below its")),
    "negation": within(
        "direction",
        r"(?<!may )\b(?:points|counts|raises|lowers)\b(?! the (chance|estimate) most)",
        lambda verb: f"does not {verb[:-1]}",
    ),
    "negated level": within("level", r"\bis ", lambda _: "is not "),
    "negated typical": within("value", r"\bis typical", lambda _: "is not typical"),
    "negated outcome": within(
        "outcome", "(?<!just )(predicts|expects)", lambda verb: f"does not {verb[:-1]}"
    ),
    "segment": within("value", r"(?<=sentence )\d+|(?<=event )\d+", lambda n: str(int(n) + 40)),
    "quote": within("value", r'(?<=\(")Note', lambda _: "Memo"),
    "trial": within("what_if", r"(?:is|stays) the same(?=[.;]| \(\d)", lambda _: "changes"),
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


def corrupted(corrupt, cases):
    draw = random.Random(0)
    return [changed for one in cases if (changed := corrupt(one, draw))]


def test_the_first_releases_prose_is_supported():
    claims = (claim for one in first_prose() for claim in claims_of(one.text))
    assert [claim for claim in claims if claim.status != "supported"] == []


@pytest.mark.parametrize("kind", FALSE)
def test_a_false_statement_in_readable_words_is_contradicted(kind):
    cases = corrupted(FALSE[kind], first_prose() + phrasebook())
    assert len(cases) > 2
    cases = cases[:: 1 + len(cases) // 16]
    assert [one.text for one in cases if one.verdict().status != "contradicted"] == []


@pytest.mark.parametrize("kind", UNREADABLE)
def test_an_incomplete_or_unreadable_text_is_never_supported(kind):
    cases = corrupted(UNREADABLE[kind], first_prose() + phrasebook())[:25]
    assert len(cases) > 2
    assert [one.text for one in cases if one.verdict().status == "supported"] == []


def test_the_reader_never_disagrees_with_the_parser():
    """The reader is given no parser here, so each verdict is from its own reading."""
    verdicts = []
    for true in phrasebook():
        wording = true.checker.wording
        reader, parser = Reader(wording), Parser(wording)
        for one in true, *(one for change in FALSE.values() for one in corrupted(change, [true])):
            if parsed := parser.parse(one.text):
                theirs = one.verdict(lambda *_, parsed=parsed: parsed).status
                verdicts.append((theirs, one.verdict(reader.read).status, one.text))
    assert [text for *both, text in verdicts if {*both} == {"supported", "contradicted"}] == []
    # A sentence that was reworded may be unknown to it, and is then left to the parser.
    for status in "supported", "contradicted":
        own = [own for theirs, own, _ in verdicts if theirs == status]
        assert own.count(status) > 0.7 * len(own) > 30


def test_the_phrasebooks_sentences_are_read_inside_a_letter():
    style = {"fixed": ("Dear reader,", "Kind regards")}
    for one in phrasebook()[::4]:
        glossary = one.checker.wording.glossary.with_keys({"style": style})
        checker = Checker(Wording.of(one.evidence, glossary))
        assert checker.passes(f"Dear reader,\n\n{one.text}\n\nKind regards", one.evidence), one.text
