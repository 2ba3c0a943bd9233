"""What a format 1 narrator is told of each factor, segment and change of the what-if."""

import re
from collections.abc import Iterator
from typing import NamedTuple, cast

from saywhy.data import messages
from saywhy.data.evidence import Factor
from saywhy.data.values import sign
from saywhy.language.names import SPANS
from saywhy.language.nouns import noun_for
from saywhy.language.wording import Wording
from saywhy.language.words import head_of, quoted
from saywhy.writing.transformer.cells import Item
from saywhy.writing.transformer.format_1.story import WAYS, Story, Words
from saywhy.writing.transformer.hints import degree
from saywhy.writing.transformer.linearization import tags

_ABOUT_EQUAL = 0.9
_ADJECTIVES = dict.fromkeys(("area", "depth", "radius", "size", "width"), "large")
_ADJECTIVES |= dict.fromkeys(SPANS, "long")
_SHARES = {1: "about", 3 / 4: "about three quarters", 2 / 3: "about two thirds"}
_SHARES |= {1 / 2: "about half", 1 / 3: "about a third", 1 / 4: "about a quarter"}
_SHARES |= {1 / 5: "about a fifth", 1 / 7: "about a seventh", 1 / 10: "about a tenth"}
_SHARES |= {0.072: "less than a tenth"}
_FORMS = {messages.Gap: "missing", messages.Infinite: "infinite", messages.Moment: "date"}
_ROLES = {messages.Reliance: "main", messages.Lead: "doubt for", messages.Weighs: "against"}


class Entry(NamedTuple):
    role: str
    weight: list[str]
    value: list[str]
    words: Words


def entries(story: Story) -> Iterator[tuple[str, Entry]]:
    """By what the outline calls them."""
    for n, (item, _) in enumerate(story.all(messages.Segment), 1):
        role, times = _ROLES[type((item.parent or item).message)], item.slots.get("times")
        name = f"{story.wording.unit} {item.slots.get('number', '')}".strip()
        words: Words = {"name": name, "value": item.slots["quote"]}
        words["times"] = times and ("twice" if times == "2" else f"{times} times")
        weight = tags(role=role, segment="repeated" if times else "single")
        yield f"{{factor {n}}}", Entry(role, weight, [], words)
    items = {item.topic: item for item, _ in story.all(messages.Mention)}
    for n, factor in enumerate([] if story.evidence.sequence else story.told, 1):
        topic = f"{{factor {n}}}"
        yield topic, Entry(*_weight(factor, story), *_value(items[topic], story.wording, factor))
    changes = [item for item, fields in story.all(messages.Mention) if fields["is_change"]]
    for n, item in enumerate(sorted(changes, key=lambda item: "phrase" not in item.slots), 1):
        yield f"{{change {n}}}", Entry("change", tags(role="change"), *_value(item, story.wording))


def _weight(factor: Factor, story: Story) -> tuple[str, list[str]]:
    """A factor's role, with its direction and strength."""
    evidence, side, share = story.evidence, sign(factor.weight), None
    on_side = [one for one in evidence.factors if sign(one.weight) == story.side]
    sure = [one for one in on_side if one.told and not evidence.is_uncertain(one)]
    main = [one for one in on_side if abs(one.weight) >= _ABOUT_EQUAL * abs(on_side[0].weight)]
    main = main if all(one in sure for one in main) else []
    role = "main" if factor in main else "further" if factor in sure else "against"
    if evidence.is_uncertain(factor):
        role = "doubt for" if side == story.side else "doubt against"
    if role == "further" and main and story.length == "full":
        ratio = factor.weight / sure[sure.index(factor) - 1].weight
        share = _SHARES[min(_SHARES, key=lambda known: max(known / ratio, ratio / known))]
    strongest, *others = (abs(one.weight) for one in evidence.factors[:2])
    is_clear = all(size < _ABOUT_EQUAL * strongest for size in others)
    return role, tags(
        role=role,
        weight=WAYS[side],
        outcome="for" if side == evidence.lean else "against",
        strongest=factor is evidence.factors[0] and ("clearly" if is_clear else "barely"),
        share=share,
        hint_strong=abs(factor.weight) > strongest / 2,
    )


def _value(item: Item, wording: Wording, factor: Factor | None = None) -> tuple[list[str], Words]:
    """The kind and level of a value, and the grammar of its name."""
    mention, slots = cast(messages.Mention, item.message), item.slots
    term, value, written = wording.terms[mention.feature], slots.get("value"), slots.get("phrase")
    noun, is_quoted = noun_for(term, mention.kind), slots["feature"][0] in '"“'
    head, is_position = head_of(noun.words).lower(), noun.measure == "position"
    level = degree(factor) if factor and mention.level and not mention.is_beside_mean else None
    phrase = wording.phrase(said) if (said := mention.phrase or mention.band) else None
    stands_alone = phrase is not None and bool({"", "clause"} & set(phrase.by_name))
    form = _FORMS.get(type(mention.value), "category") if mention.value else "unknown"
    if isinstance(mention.value, messages.Answer):
        value = quoted("yes" if mention.value.is_yes else "no")
    if mention.band:
        form = "band phrase" if stands_alone else "band"
    elif mention.phrase and stands_alone:
        form = "phrase"
    elif mention.phrase:
        form, value, written = "category", slots["phrase quoted"], None
    elif isinstance(mention.value, messages.Figure) and (not factor or factor.kind == "number"):
        form = "level" if level and not is_position else "number"
    answer = (value or "")[1:-1].lower()
    form = "answer" if form == "category" and answer in ("yes", "no", "true", "false") else form
    has_bands = bool(wording.glossary.feature(mention.feature).bands)
    is_compound = is_quoted or bool(re.search(" (of|for|since|in|as|at) ", noun.words))
    is_count = not is_quoted and noun.words == term.counted
    return tags(
        kind=form,
        level=level,
        mild=form == "level" and (head == "age" or has_bands),
        adjective=form == "level" and _ADJECTIVES.get(head, "high"),
        plural=phrase.is_plural if phrase and stands_alone else noun.is_plural and not is_quoted,
        clause=phrase is not None and "clause" in phrase.by_name,
        quoted=is_quoted and ("entry" if mention.kind in ("category", "date") else "value"),
        countable=noun.is_countable or is_quoted or head == "age",
        definite=is_quoted or (noun.is_countable and head != "bmi"),
        age=noun.words == "age",
        position=form == "number" and is_position,
        compound=form == "number" and is_compound,
        hint_answer=form == "answer" and answer in ("yes", "true") and "yes",
    ), {
        "name": term.spoken if is_count or term.is_quoted else slots["feature"],
        "count": term.counted if is_count else None,
        "owner": slots.get("owner"),
        "value": value,
        "typical": slots.get("typical") if level else None,
        "phrase": written,
        "former": slots.get("former"),
    }
