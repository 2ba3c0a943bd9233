"""A prediction's Evidence as Messages."""

import unicodedata
from functools import partial
from random import Random

from msgspec import Struct

from saywhy.data.evidence import Evidence
from saywhy.data.explanation import Length
from saywhy.data.glossary import Glossary
from saywhy.data.messages import Message, Paragraph, Tested
from saywhy.data.values import Value
from saywhy.planning.answers.changes import of_changes
from saywhy.planning.answers.comparison import of_comparison
from saywhy.planning.answers.why_not import of_why_not
from saywhy.planning.factors import Factors
from saywhy.planning.mentions import Mentions, Values, bare, guesses, numbers_in
from saywhy.planning.notices import of_notice
from saywhy.planning.opening import brief_cut_off, opening
from saywhy.planning.sequences import of_segments
from saywhy.planning.shapes import outline_of
from saywhy.planning.story import of_story
from saywhy.planning.what_ifs import of_what_if

MOST_NUMBERS = 6  # two more with a what-if, or in full
_MOST_UNSEEN = 3  # besides those that are told as factors
_OTHER_KINDS = {
    "notice": of_notice,
    "what_if": of_changes,
    "why_not": of_why_not,
    "comparison": of_comparison,
    "model": of_story,
}


class Plan(Struct, frozen=True):
    evidence: Evidence
    length: Length
    messages: tuple[Message, ...]


def plan(
    evidence: Evidence, glossary: Glossary, length: Length, seed: int, values: Values | None = None
) -> Plan:
    """For evidence whose told factors are marked, and have been checked against the model.

    Rows that share their `values` are planned sooner.
    """
    if planner := _OTHER_KINDS.get(evidence.kind):
        return Plan(evidence, "standard", tuple(planner(evidence, glossary)))
    outline = outline_of(evidence)
    first = opening(evidence, glossary, length, outline)
    if evidence.sequence:
        body, last = of_segments(evidence, glossary, length), []
    else:
        last = of_what_if(evidence, glossary)
        spare = MOST_NUMBERS + 2 * (length == "full" or bool(evidence.what_if))
        spare -= sum(map(numbers_in, first + last))
        random = partial(random_for, evidence, seed)
        mentions = Mentions(evidence, glossary, length, spare, random, values=values)
        body = Factors(evidence, length, mentions, first, outline).messages()
        last = _unseen(evidence, mentions) + last
    if length == "full" and not evidence.sequence:
        checks = [factor.model_check for factor in evidence.factors if factor.told]
        if set(checks) == {"agrees"}:
            last.insert(0, Tested(is_confirmed=True, is_several=len(checks) > 1))
        body, last = ([Paragraph(), *some] if first and some else some for some in (body, last))
    if length == "brief":
        body += brief_cut_off(evidence, outline, glossary)
    return Plan(evidence, length, (*first, *body, *last))


def _unseen(evidence: Evidence, mentions: Mentions) -> list[Message]:
    """An unknown category leaves the model guessing however little it weighs."""
    unseen = [factor for factor in evidence.factors if factor.unseen]
    others = [f for f in unseen if not f.told and f.kind in ("category", "yes_no") and f.weight]
    named = [bare(factor) for factor in unseen if factor.told]
    return guesses([*named, *map(mentions.alone, others[:_MOST_UNSEEN])])


def random_for(evidence: Evidence, seed: int) -> Random:
    """Seeded by the row's content, so its choices are the same in any batch, under any id."""
    cells = sorted(
        (factor.name, _canonical(factor.value) if factor.is_value_known else rank)
        for rank, factor in enumerate(evidence.factors)
    )
    return Random(ascii((seed, cells)))


def _canonical(value: Value) -> Value:
    """The same for 1 and 1.0, and for texts that only a computer can tell apart."""
    if isinstance(value, str):
        return unicodedata.normalize("NFKC", value)
    return float(value) if isinstance(value, int) else value
