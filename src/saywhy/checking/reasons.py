"""Holds what each clause says of its factors, their direction and rank, against the weights."""

from saywhy.checking.claims import Reading, negated
from saywhy.checking.clauses import MOST_CUES, Clause
from saywhy.checking.effects import Effect
from saywhy.checking.outcomes import NO_SUCH_CLASS
from saywhy.checking.ranks import Ranks
from saywhy.checking.tokens import Token
from saywhy.data.evidence import Factor, sign


class Reasons:
    def __init__(self, reading: Reading, mentioned: set[str]) -> None:
        self._reading, self._evidence, self._mentioned = reading, reading.evidence, mentioned
        self._ranks = Ranks(reading.evidence, reading.explained)
        self._subjects: list[Token] = []  # what "it" and "this" refer to
        self._has_subject = False
        self._earlier: list[Factor] = []
        self._doubted: dict[str, Factor] = {}
        self._last, self._has_turned = 0, False  # the last direction, and whether it was relative
        self.topic, self.focus = reading.topic, reading.focus

    def begin_sentence(self, *, refers_back: bool) -> None:
        self._has_subject = refers_back and bool(self._subjects)
        self._doubted = self._doubted if refers_back else {}

    def read(self, clause: Clause) -> None:
        if max(len(clause.cues), len(clause.subjects) - len(self._evidence.factors)) > MOST_CUES:
            words = [*clause.subjects, *clause.cues]
            self._reading.claim("other", words, None, "too much is said at once to be read")
            self._subjects, self._has_subject = [], False
            return
        if clause.subjects:
            self._earlier, self._subjects, self._has_subject = self._factors, clause.subjects, True
        if clause.cues_of("NOTHING"):
            self._nothing(clause)
            return
        if not self._has_subject and len(clause.cues_of("CONFIRMED")) < len(clause.cues):
            self._reading.claim("other", clause.cues, None, "no factor is named for this")
            for cue in clause.cues_of("EFFECT"):
                self._follow_topic(cue.meaning)
            return
        # One "not" goes with one cue: the rank if there is one, or else the direction.
        denials = clause.cues_of("NOT")
        ranks = clause.cues_of("MAIN", "CASES", "STRONGEST", "NEXT", "EQUAL", "SHARE")
        effects = clause.cues_of("EFFECT")
        if len(denials) > 1 or (denials and len(ranks or effects) != 1):
            self._reading.claim("other", clause.cues, None, "what is denied here is unclear")
            return
        sides = [] if denials and ranks else self._directions(clause, bool(denials))
        for cue in ranks:
            self._rank(cue, bool(sides or effects), bool(denials))
        for cue in clause.cues_of("SIZE", "COUNT"):
            self._rank(cue, within_side=False, denied=False)
        for cue in clause.cues_of("IN_VAIN"):
            self._in_vain(cue)
        for cue in clause.cues_of("UNCONFIRMED", "CONFIRMED"):
            self._tested(cue)
        if clause.subjects and ranks and not sides:
            self._last = 0  # "followed by" now continues an order of size, whatever the direction
        if not (sides or ranks):
            for cue in clause.cues_of("FACTOR", "HEDGE"):
                self._matters(cue)

    @property
    def _factors(self) -> list[Factor]:
        mentions = (token for token in self._subjects if token.kind == "MENTION")
        return [factor for token in mentions for factor in token.meaning]

    def _directions(self, clause: Clause, denied: bool) -> list[int | None]:
        cues = clause.cues_of("EFFECT") or clause.cues_of("ASIDE")
        # In "the main reason it is lower", or "a reason against", the explicit cue is the claim.
        explicit = [cue for cue in cues if cue.meaning != Effect(1, "focus")]
        told = [(cue, self._side(cue)) for cue in explicit or cues]
        if not told and self._last:
            told = [(cue, self._last) for cue in clause.cues_of("NEXT")[:1]]
        hedged = bool(clause.cues_of("HEDGE"))
        for cue, side in told:
            for subject in self._subjects:
                self._direction(subject, cue, side, denied, hedged)
            if side and not denied:
                is_explicit = getattr(cue.meaning, "anchor", None) in ("topic", "toward", "outcome")
                self._last, self._has_turned = side, side != self.focus and not is_explicit
        if hedged:
            self._doubted |= {factor.name: factor for factor in self._factors}
        return [side for _, side in told]

    def _side(self, cue: Token) -> int | None:
        """The sign of the weights that a cue claims; None if they are not about its class."""
        evidence = self._evidence
        if evidence.is_unsigned:
            return 0 if getattr(cue.meaning, "sign", None) == 0 else None
        if cue.kind == "ASIDE":
            return int(cue.meaning) * (self._last or self.focus)
        effect: Effect = cue.meaning
        self._follow_topic(effect)
        if effect.label is not None:
            anchor = evidence.side_of(effect.label)
        else:
            anchor = {
                "topic": 1 if evidence.is_regression else evidence.side_of(self.topic),
                "toward": 1,
                "outcome": evidence.outcome_side,
                "focus": self.focus,
                # "The other way" turns once: said again, it stays on that side.
                "turn": self.focus if self._has_turned else self._last or self.focus,
                # "Against it" may mean the prediction or the positive class, unless they are one.
                "either": evidence.outcome_side if evidence.outcome_side > 0 else 0,
                "last": self._last or self.focus,
            }[effect.anchor]
        return effect.sign * anchor if anchor else None

    def _follow_topic(self, effect: Effect) -> None:
        """In "raises the risk, but age lowers it", "it" is what was just named."""
        if effect.anchor == "toward" or (effect.anchor == "topic" and effect.label is not None):
            self.topic = self._evidence.toward if effect.label is None else effect.label

    def _direction(
        self, subject: Token, cue: Token, side: int | None, denied: bool, hedged: bool
    ) -> None:
        evidence, reading = self._evidence, self._reading
        if subject.kind != "MENTION":
            untold = (f.weight for f in evidence.factors if f.name not in self._mentioned)
            weight = sum(untold) if subject.kind == "REST" else evidence.gap
            holds = negated(self._counts(weight, side), denied)
            reading.claim("direction", [subject, cue], holds, f"together they weigh {weight:+.3g}")
            self.focus = side if subject.kind == "ALL" and side else self.focus
            return
        for factor in subject.meaning:
            holds = negated(self._counts(factor.weight, side), denied)
            reason = f"the weight of {factor.name} is {factor.weight:+.3g}"
            if getattr(cue.meaning, "label", None) == NO_SUCH_CLASS:
                holds, reason = False, "the model has no such class"
            elif holds and side and not (denied or hedged) and evidence.is_uncertain(factor):
                holds, reason = None, f"{reason}, but testing the model did not confirm it"
            reading.claim("direction", [subject, cue], holds, reason, factor.name)
            if side and not denied:
                reading.explained.append(factor.name)

    def _counts(self, weight: float, side: int | None) -> bool | None:
        if side == 0:
            return self._evidence.is_faint(weight)
        is_negligible = abs(weight) <= self._evidence.negligible
        return None if side is None else sign(weight) == side and not is_negligible

    def _in_vain(self, cue: Token) -> None:
        outcome = 0 if self._evidence.is_unsigned else self._evidence.outcome_side
        weights = [factor.weight for factor in self._factors] or [self._evidence.gap]
        holds = all(sign(weight) == -outcome for weight in weights) if outcome else None
        reason = "only what counts against the prediction can fall short"
        self._reading.claim("direction", [cue], holds, reason)

    def _matters(self, cue: Token) -> None:
        for factor in self._factors:
            holds = not self._evidence.is_negligible(factor)
            reason = f"the weight of {factor.name} is {factor.weight:+.3g}"
            self._reading.claim("direction", [*self._subjects, cue], holds, reason, factor.name)

    def _tested(self, cue: Token) -> None:
        named = [factor for factor in self._evidence.factors if factor.name in self._mentioned]
        for factor in (
            named if cue.kind == "CONFIRMED" else [*self._doubted.values()] or self._factors
        ):
            agrees = None if factor.model_check is None else factor.model_check == "agrees"
            reason = f"the model check of {factor.name} is {factor.model_check!r}"
            holds = negated(agrees, cue.kind == "UNCONFIRMED")
            self._reading.claim("other", [cue], holds, reason, factor.name)

    def _nothing(self, clause: Clause) -> None:
        effects = clause.cues_of("EFFECT")[:1]
        side = self._side(effects[0]) if effects else None
        standing = self._ranks.standing_out(side)
        is_plain = not clause.subjects and clause.cues_of("NOTHING") + effects == clause.cues
        reason = f"{standing[0].name} stands out" if standing else "every weight is negligible"
        self._reading.claim("rank", clause.cues, not standing if is_plain else None, reason)

    def _rank(self, cue: Token, within_side: bool, denied: bool) -> None:
        factors = self._factors
        if not factors:
            self._reading.claim("rank", [cue], None, "only a single factor has a rank")
            return
        holds = negated(self._ranks.holds(cue, factors, self._earlier, within_side), denied)
        order = ", ".join(factor.name for factor in self._evidence.factors[:6])
        for factor in factors:
            reason = f"by strength, the factors are {order}"
            self._reading.claim("rank", [*self._subjects, cue], holds, reason, factor.name)
            if not denied:
                self._reading.explained.append(factor.name)
