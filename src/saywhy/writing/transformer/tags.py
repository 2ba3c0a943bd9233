"""What the transformer is told of a plan: tags that it reads, and slots that it can copy.

Trained narrators depend on these, so a tag or a slot never changes its meaning. A "hint" is a tag
that the grammar has no use for: only a narrator trained on a house style learns it.
"""

from collections.abc import Sequence

from saywhy.data.evidence import Factor
from saywhy.data.segments import Part
from saywhy.data.values import sign
from saywhy.language.wording import Outcome, Wording
from saywhy.language.words import is_clause, is_plural_phrase, starts_with_gerund
from saywhy.planning.plan import Plan
from saywhy.writing import figures
from saywhy.writing.account import COUNTS, Account
from saywhy.writing.descriptions import Description
from saywhy.writing.supposition import Supposition

HINT = "<hint_"

_WAYS = ("level", "up", "down")  # by sign


def tags(**facts: object) -> list[str]:
    """A fact that is False or None has no tag."""
    return [
        f"<{name}>" if value is True else f"<{name}:{value}>"
        for name, value in facts.items()
        if value is not None and value is not False
    ]


def of_story(plan: Plan) -> list[str]:
    """What every sentence may depend on."""
    evidence, label = plan.evidence, plan.evidence.prediction.label
    labels = evidence.labels or ()
    ranking = "tied" if len(plan.main) > 1 else "led" if plan.main else "unranked"
    return tags(
        length=plan.length,
        task="regression" if evidence.is_regression else "two" if evidence.is_binary else "many",
        drift=evidence.drift,
        side=_WAYS[plan.side],
        reasons=ranking if plan.main or plan.further else "none",
        negative=label != evidence.toward,
        versus=evidence.versus is not None,
        score=evidence.score_of(label) is not None,
        base=evidence.has_base and not evidence.is_regression,
        no_average=evidence.is_regression and not evidence.has_base,
        no_outcome=not evidence.has_outcome,
        unsigned=evidence.is_unsigned,
        threshold=plan.tell_threshold,
        close=evidence.is_close,
        hint_class=labels.index(label) if label in labels else None,
    )


def of_prediction(plan: Plan, wording: Wording) -> list[str]:
    evidence, target = plan.evidence, wording.target
    label, threshold = evidence.contender, evidence.prediction.threshold
    score, outcome = evidence.score_of(label), wording.outcomes.get(label)
    toward = evidence.score_of(evidence.toward)
    return tags(
        norm="typical" if evidence.scale == "log-odds" else "average",
        named_subject=bool(wording.glossary.subject),
        quoted_target=target and target.is_quoted,
        plural_target=target and is_plural_phrase(target.spoken),
        countable_target=target and target.takes_article,
        answer=outcome and outcome.is_answer,
        unlikely=evidence.is_unlikely,
        bound=score is not None and figures.is_bound(figures.score(evidence, label)),
        outscored=score is not None and score < max(evidence.prediction.scores or ()),
        half=threshold == 0.5,
        cut_off=None if toward is None or threshold is None else _WAYS[sign(toward - threshold)],
    )


def of_rest(plan: Plan) -> list[str]:
    """What a closing sentence may say of the factors as a whole."""
    evidence = plan.evidence
    return tags(
        rest=plan.tell_rest and _WAYS[plan.rest_side],
        several_left=plan.tell_rest and len(plan.untold) > 1,
        confirmed=plan.tell_confirmed and ("all" if len(plan.told) > 1 else "one"),
        flat=all(map(evidence.is_negligible, evidence.factors)),
        nothing=not plan.told,
    )


def role(factor: Factor, plan: Plan) -> str:
    if factor in plan.uncertain:
        return "doubt for" if sign(factor.weight) == plan.side else "doubt against"
    return "main" if factor in plan.main else "further" if factor in plan.further else "against"


def of_weight(factor: Factor, plan: Plan) -> list[str]:
    """A factor's role, direction and strength."""
    evidence, side = plan.evidence, sign(factor.weight)
    strongest, share = evidence.factors[0], None
    if plan.length == "full" and plan.main and factor in plan.further:
        before = (plan.main[-1], *plan.further)[plan.further.index(factor)]
        share = figures.fraction(abs(factor.weight / before.weight))
    return tags(
        role=role(factor, plan),
        weight=_WAYS[side],
        outcome="for" if side == evidence.lean else "against",
        strongest=factor == strongest and ("clearly" if plan.strongest_stands_out else "barely"),
        share=share,
        hint_strong=abs(factor.weight) > abs(strongest.weight) / 2,
    )


def of_value(one: Description) -> list[str]:
    """The kind and level of a factor's value, and the grammar of its name."""
    noun, level = one.noun, None
    if one.factor.percentile is not None:
        level = one.degree * (1 if one.is_high else -1)
    is_plural = noun.plural
    if one.form in ("phrase", "band phrase"):
        is_plural = is_plural_phrase(one.phrase)
    elif one.form == "answer" and not one.term.is_quoted:
        is_plural = is_plural or is_plural_phrase(one.term.label)
    is_level = one.form == "level"
    return tags(
        kind=one.form,
        level=level,
        mild=is_level and one.is_mild,
        adjective=is_level and noun.adjective(high=True),
        typical=one.typical is not None and one.factor.value == one.factor.typical,
        plural=is_plural,
        clause=one.form in ("phrase", "band phrase") and is_clause(one.phrase),
        quoted=one.term.is_quoted and noun.head,
        countable=noun.takes_article,
        definite=noun.takes_the,
        age=noun.words == "age",
        position=one.form == "number" and noun.is_position,
        compound=one.form == "number" and noun.is_compound,
        hint_answer=one.form == "answer" and one.value[1:-1].lower() in ("yes", "true") and "yes",
    )


def of_what_if(supposed: Supposition, changes: Sequence[Description]) -> list[str]:
    phrases = [change.phrase for change in changes if change.phrase]
    return tags(
        what_if="found" if supposed.is_found else "none",
        moves=supposed.is_found and _WAYS[supposed.way],
        then_unlikely=supposed.is_unlikely,
        then_bound=bool(supposed.outcome and supposed.score and figures.is_bound(supposed.score)),
        phrases=bool(phrases) and ("gerund" if any(map(starts_with_gerund, phrases)) else "noun"),
    )


def what_if_slots(supposed: Supposition) -> dict[str, str]:
    slots = {"then score": supposed.score, "goal": supposed.goal}
    return _present(slots | _outcome_slots("then", supposed.outcome))


def of_account(account: Account, plan: Plan) -> list[str]:
    """What any sentence about a sequence may depend on."""
    results = account.results.items()
    return tags(
        sequence=account.noun,
        shares=plan.evidence.scale == "share",
        lack=account.lack,
        count=account.count and min(account.count, max(COUNTS) + 1),
        only_read=bool(account.read),
        whole=account.is_whole,
        majority=account.is_majority,
        **{name: "changed" if result.has_changed else "same" for name, result in results},
    )


def of_part(part: Part, plan: Plan) -> list[str]:
    return tags(role=role(part.first, plan), segment="repeated" if part.segments[1:] else "single")


def account_slots(account: Account, wording: Wording) -> dict[str, str]:
    slots = {"unit": wording.unit, "query": account.query, "share": account.share}
    for name, result in account.results.items():
        slots |= {f"{name} outcome": result.outcome, f"{name} score": result.score}
    return _present(slots)


def names(plan: Plan, wording: Wording) -> dict[str, str]:
    """The slots that any sentence may use."""
    slots = {
        "subject": wording.subject,
        "target": wording.target.spoken if wording.target else None,
    }
    if not plan.evidence.is_regression:
        for kind, label in ("outcome", plan.evidence.contender), ("rival", plan.evidence.rival):
            slots |= _outcome_slots(kind, wording.outcomes.get(label))
    return _present(slots)


def numbers(plan: Plan, wording: Wording) -> dict[str, str]:
    """The slots of the prediction."""
    evidence = plan.evidence
    slots: dict[str, str | None] = {"norm": wording.typical_subject}
    if evidence.is_regression:
        for kind, number in ("score", evidence.prediction.value), ("base", evidence.base):
            if number is not None:
                slots[f"outcome {kind}"] = figures.amount(number, evidence, wording.measure)
    for kind, label in ("outcome", evidence.prediction.label), ("rival", evidence.rival):
        if evidence.score_of(label) is not None:
            slots[f"{kind} score"] = figures.score(evidence, label)
        if evidence.has_base and evidence.base_of(label) is not None:
            slots[f"{kind} base"] = figures.base(plan, label)
    if evidence.prediction.threshold is not None:
        slots["threshold"] = figures.threshold(evidence)
    return _present(slots)


def particulars(one: Description) -> dict[str, str]:
    """The slots of one factor."""
    is_count = one.noun.words == one.term.counted
    name = one.term.spoken if one.term.is_quoted or is_count else one.noun.words
    return _present(
        {
            "name": name,
            "count": one.term.counted if is_count else None,
            "owner": one.noun.owner,
            "value": one.value,
            "typical": one.typical,
            "phrase": one.phrase,
            "former": one.former,
        }
    )


def _outcome_slots(kind: str, outcome: Outcome | None) -> dict[str, str | None]:
    if outcome is None:
        return {}
    infinitive = outcome.verb and outcome.infinitive
    return {kind: outcome.noun, f"{kind} verb": outcome.verb, f"{kind} infinitive": infinitive}


def _present(slots: dict[str, str | None]) -> dict[str, str]:
    return {kind: text for kind, text in slots.items() if text}
