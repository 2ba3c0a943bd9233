"""Reads what a text says of a sequence's segments, and of running the model on fewer of them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from saywhy.checking.claims import Reading, negated
from saywhy.checking.statements import AMOUNT, is_amount
from saywhy.checking.tokens import Match, Rules, Token
from saywhy.data.evidence import Prediction
from saywhy.data.parts import Part, is_independent, share, support, told_in_favour

INDEPENDENCE = "that the prediction does not depend on the sequence"

Check = Callable[[Reading, Match], None]

_TIE = 1e-9
_OF_CHANCES = ("CHANCE", "RISK", "PERCENT", "NUMBER", "LIKELY")


def read_reliance(tokens: list[Token], reading: Reading) -> list[Token]:
    """Each statement becomes a SAID token."""

    def said(check: Check, match: Match) -> list[Token]:
        check(reading, match)
        if match["result"]:
            reading.supposed_from = min(reading.supposed_from, match.tokens[0].start)
        return [match.as_token("SAID")]

    tokens = _FORMS.rewrite(tokens, said)
    # After a trial, a chance may be the trial's or the prediction's own.
    return [
        replace(t, kind="UNKNOWN")
        if t.kind in _OF_CHANCES and t.start > reading.supposed_from
        else t
        for t in tokens
    ]


def _relied(reading: Reading, match: Match) -> None:
    for token, part in _named(reading, match):
        check = part.model_check
        holds = None if check is None else part.weight > 0 and check == "agrees"
        if part.weight <= 0 and reading.evidence.scale != "share":
            holds = False
        reason = f"its weight is {part.weight:.3g}, and its check against the model is {check}"
        reading.claim("direction", [token], negated(holds, match["not"]), reason, part.first.name)
    if degree := match.meaning("relied"):
        found = _parts(match)
        # A part that made no difference when tested was not relied on, however much it was read.
        rivals = [part for part in reading.parts if part.model_check in (None, "agrees")]
        holds = _lead(found, rivals) and (degree == "most" or share(reading.evidence, found) > 0.5)
        _claim_rank(reading, match, negated(holds, match["not"]))
    reading.pointed += _parts(match)


def _leads(reading: Reading, match: Match) -> None:
    found = [part for _, part in _named(reading, match)]
    scale = match.meaning("leads") or reading.evidence.scale
    _claim_rank(
        reading, match, _lead(found, reading.parts) if scale == reading.evidence.scale else None
    )
    if match["doubt"]:
        checks = [part.model_check for part in found]
        holds = None if None in checks else "agrees" not in checks
        reading.claim("direction", match["doubt"], holds, f"the checks are {checks}")
    reading.pointed += found


def _counts(reading: Reading, match: Match) -> None:
    side = match.meaning("way")
    for token, part in _named(reading, match):
        # Reading has no sign, so it cannot show which way a segment counts.
        holds = None if reading.evidence.scale == "share" else side * part.weight > 0
        if match["in_vain"] and side > 0:
            holds = False
        reading.claim(
            "direction", [token], holds, f"its weight is {part.weight:.3g}", part.first.name
        )
    reading.pointed += _parts(match)


def _share(reading: Reading, match: Match) -> None:
    these, evidence = _these(reading, match), reading.evidence
    truth = share(evidence, these) if these and evidence.scale == "share" else None
    holds = is_amount(reading, match["amount"], "share", truth)
    reading.claim("rank", match.tokens, holds, f"their share is {truth}")


def _trial(name: str, reading: Reading, match: Match) -> None:
    evidence = reading.evidence
    name = "removed" if match["them"] and reading.pointed else name
    trial: Prediction | None = getattr(evidence.trials, name)
    told = {part.positions for part in told_in_favour(reading.parts)}
    if trial is None or (name != "empty" and told != {p.positions for p in _these(reading, match)}):
        reading.claim("what_if", match.tokens, None, "the record holds no such trial")
        return
    is_same = trial.label == evidence.prediction.label
    facts = {
        "same": is_same,
        "changed": not is_same,
        "turns": not is_same,
        "partly": not is_same,
        "outcome": trial.label == match.meaning("outcome"),
        "falls": is_same and support(evidence, trial, evidence.prediction) < 0,
    }
    holds = all(is_so for said, is_so in facts.items() if match[said])
    reading.claim("what_if", match.tokens, holds, f"the model then predicts {trial.label!r}")
    if match["outcome"]:
        reading.note(match["outcome"], f"{name} outcome", None)
    if match["amount"]:
        score = evidence.score_of(trial.label, trial)
        is_so = is_amount(reading, match["amount"], None, score)
        reading.claim("what_if", match["amount"], is_so, f"the score is then {score}")
        inside = match["open"][0].end, match.tokens[-1].start
        reading.particulars[inside] = f"{name} score", None


def _independent(reading: Reading, match: Match) -> None:
    holds = is_independent(reading.evidence)
    reading.claim(
        "rank", match.tokens, holds, f"{'no' if holds else 'some'} trial moved the prediction"
    )
    reading.covered.add(INDEPENDENCE)


def _no_standout(reading: Reading, match: Match) -> None:
    names = [p.first.name for p in reading.parts if p.weight > 0 and p.model_check == "agrees"]
    reading.claim("rank", match.tokens, not names, f"the model relied on {names or 'no one part'}")


def _no_input(reading: Reading, match: Match) -> None:
    size = len(reading.evidence.factors)
    reading.claim("value", match.tokens, not size, f"the sequence has {size} segments")
    reading.covered.add(INDEPENDENCE)


def _named(reading: Reading, match: Match) -> list[tuple[Token, Part]]:
    segments = [token for token in match["segments"] if token.kind == "SEGMENT"]
    for token in segments:
        if token.meaning is None:
            reading.claim("direction", [token], None, "the record does not weigh it by itself")
        else:
            reading.explained += [segment.name for segment in token.meaning.segments]
    return [(token, token.meaning) for token in segments if token.meaning]


def _parts(match: Match) -> list[Part]:
    return [t.meaning for t in match["segments"] if t.kind == "SEGMENT" and t.meaning]


def _these(reading: Reading, match: Match) -> list[Part]:
    """The parts that a statement names or points to; none if their number is not as it says."""
    if match["segments"]:
        return [part for _, part in _named(reading, match)]
    pointed = list({part.positions: part for part in reading.pointed}.values())
    count = match.meaning("count") or (1 if match["one"] else len(pointed))
    return pointed if count == len(pointed) else []


def _lead(some: Sequence[Part], among: Sequence[Part]) -> bool:
    weakest = min((part.weight for part in some), default=0.0)
    stronger = [part for part in among if part.weight > weakest + _TIE]
    return weakest > 0 and all(part in some for part in stronger)


def _claim_rank(reading: Reading, match: Match, holds: bool | None) -> None:
    if any(token.kind == "SEGMENT" and not token.meaning for token in match["segments"]):
        holds = None
    strongest = [part.first.name for part in reading.parts if part.weight > 0][:4]
    reading.claim("rank", match.tokens, holds, f"the strongest in favour are {strongest}")


_SEGMENTS = "segments:(SEGMENT (?: (?: COMMA | AND )+ ON? SEGMENT )*)"
_THESE = f"(?: {_SEGMENTS} | count:(COUNT) UNIT? | one:(UNIT) )?"
_IN_VAIN = "(?: COMMA? BUT in_vain:(IN_VAIN) )?"
_RESULT = f"""COMMA? ESTIMATE? WOULD?
    result:( same:(UNCHANGED) | changed:(CHANGED)
        | (?: turns:(CHANGES) | PREDICT | BE ) outcome:(OUTCOME) )
    (?: open:(OPEN) (?: BUT? CHANCE (?: OF | falls:(FALLS) ) )? amount:({AMOUNT}) CHANCE? SHUT )?"""
_FORMS: Rules[Check] = Rules(
    (f"ESTIMATE? not:(NOT)? relied:(RELIED) {_SEGMENTS}", _relied),
    (f"leads:(LEADS) {_SEGMENTS} (?: COMMA? BUT doubt:(UNCONFIRMED) )?", _leads),
    (
        f"OPPOSITE? COMMA? {_SEGMENTS} COMMA? way:(FAVOURS) ESTIMATE {_IN_VAIN}",
        _counts,
    ),
    (f"{_THESE} ACCOUNTS amount:({AMOUNT}) READING", _share),
    ("ESTIMATE? NOT DEPENDS ANY UNIT", _independent),
    ("NO_SINGLE UNIT STANDS_OUT | NOTHING", _no_standout),
    (
        f"(?: them:(EMPTY) | WITH NO UNIT | WITHOUT ANY UNIT | WITH ANY UNIT REMOVED ) {_RESULT}",
        partial(_trial, "empty"),
    ),
    (f"(?: BE partly:(NOT_WHOLE) COLON )? ONLY_THESE {_THESE} {_RESULT}", partial(_trial, "alone")),
    (
        f"(?: WITHOUT | WITH (?= [^COMMA]* REMOVED ) ) {_THESE} REMOVED? {_RESULT}",
        partial(_trial, "removed"),
    ),
    ("HAVE NO UNIT", _no_input),
)
