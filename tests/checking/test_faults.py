"""Faults put into the planner, the writer and the word helpers. The check must catch each.

The parser is built after the fault is in, as it would be in a faulty release.
"""

import re
from functools import cache
from inspect import getmembers
from itertools import islice

import invented
import pytest
from msgspec.structs import asdict, replace

from saywhy.checking.judge import judge
from saywhy.data.evidence import Evidence
from saywhy.data.messages import Direction, Figure, Mention
from saywhy.language import nouns, numbers, wording
from saywhy.planning import factors, mentions, opening, sequences, what_ifs
from saywhy.writing import writer

SEEDS, MOST_CHANGED = range(120), 20


def result(change):
    """A fault that changes what a function returns."""
    return lambda sound: lambda *given, **named: change(sound(*given, **named))


def toggled(verb):
    return verb.removeprefix("not ") if verb.startswith("not ") else f"not {verb}"


def complement(chance):
    return 1 - chance if chance is not None and 0 < chance < 1 else chance


def turned(message, kind, field):
    is_so = isinstance(message, kind) and asdict(message).get("of") != "contest"
    return replace(message, **{field: -getattr(message, field)}) if is_so else message


def said(change):
    """A fault that changes a message on its way into words."""
    return lambda sound: lambda self, message, scope=None: sound(self, change(message), scope)


def ranks(message):
    return getattr(message, "rank", None)


def larger(found):
    return [Figure(value=2 * figure.value) for figure in found]


FAULTS = {
    "the average is its complement": (Evidence, "average_of", result(complement)),
    "the cut-off is its complement": (Evidence, "threshold_of", result(complement)),
    "every direction is turned": (factors.Factors, "_direction",
                                  result(lambda one: turned(one, Direction, "side"))),
    "a level is turned": (mentions, "_level", result(lambda level: -level)),
    "a value is doubled": (mentions, "figures", result(larger)),
    "an estimate is doubled": (opening, "figures", result(larger)),
    "an amount is doubled": (factors, "amount_of",
                             result(lambda one: one and replace(one, value=2 * one.value))),
    "a what-if has another value": (what_ifs, "stated", result(
        lambda one: Figure(value=one.value + 1) if isinstance(one, Figure) else one)),
    "a trial has the other result": (sequences, "_trial", result(
        lambda one: replace(one, is_same=True, label=None))),
    "the writer turns a direction": (writer.Writer, "say",
                                     said(lambda one: turned(one, Direction, "side"))),
    "the writer turns a level": (writer.Writer, "say",
                                 said(lambda one: turned(one, Mention, "level"))),
    "the writer drops the main reason": (writer.Writer, "write", lambda sound: lambda self, some:
                                         sound(self, [m for m in some if not ranks(m)])),
    "a verb gains or loses its not": (wording, "_as_verb", result(toggled)),
    "a gerund gains or loses its not": (wording, "gerund", result(lambda v: v and toggled(v))),
    "yes and no change places": (wording, "_yes_and_no", result(lambda pair: pair and pair[::-1])),
    "a phrase gains a not": (wording, "as_noun_phrase", result(toggled)),
    "a name is another": (wording, "humanized", result(lambda one: one and (one[0][::-1], one[1]))),
    "a number changes its sign": (nouns, "written",
                                  lambda sound: lambda n, *more, **keys: sound(-n, *more, **keys)),
    "a unit is another": (numbers, "singular", result(lambda unit: unit and "year")),
    "a category is another": (writer, "quoted", result(lambda quote: f'"not {quote[1:]}')),
}  # fmt: skip


@cache
def sound(kind):
    return [invented.told(seed, kind).text for seed in SEEDS]


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_no_text_that_a_fault_changes_is_supported(fault, monkeypatch):
    holder, name, change = FAULTS[fault]
    kind = "sequence" if holder is sequences else "table"
    before = sound(kind)
    monkeypatch.setattr(holder, name, change(getattr(holder, name)))
    after = (invented.told(seed, kind) for seed in SEEDS)
    # A false average also changes the shape of texts that do not tell it, and those stay true.
    told = r"[\d.]+% on average" if name == "average_of" else r"(?s).+"
    changing = (
        one
        for one, text in zip(after, before, strict=True)
        if {*re.findall(told, one.text)} - {*re.findall(told, text)}
    )
    changed = list(islice(changing, MOST_CHANGED))
    assert changed
    assert [one.text for one in changed if one.verdict(one.text).status == "supported"] == []
    assert not any(one.checker.passes(one.text, one.evidence) for one in changed)


@pytest.mark.parametrize("kind", invented.KINDS)
def test_the_judge_works_out_all_that_it_needs_from_the_raw_fields(kind, monkeypatch):
    texts = [invented.told(seed, kind) for seed in range(30)]
    read = [(one, one.checker.read(one.text, one.evidence)) for one in texts]
    for name, _ in getmembers(Evidence):
        if not name.startswith("_") and name not in Evidence.__struct_fields__:
            monkeypatch.setattr(Evidence, name, property(lambda _, name=name: pytest.fail(name)))
    for one, messages in read:
        verdict = judge(messages, one.evidence, one.checker.wording.glossary, end=0, whole=True)
        assert verdict.status == "supported"
