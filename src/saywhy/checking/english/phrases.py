"""Makes one token of each phrase that names a class, a segment or the rest of the factors."""

from collections.abc import Sequence
from dataclasses import dataclass

from saywhy.checking.english.grammar import Rule, rewrite, rules
from saywhy.checking.english.names import Names
from saywhy.checking.english.profiles import answer_of
from saywhy.checking.english.sentences import Sentence
from saywhy.checking.english.tokens import Match, Token
from saywhy.checking.judge.facts import Facts
from saywhy.checking.judge.values import reads_as
from saywhy.data.messages import Segment
from saywhy.data.values import Value, stands_for


@dataclass
class Phrases:
    facts: Facts
    names: Names
    welcome: int  # the side of the class whose name is the better one, or 0

    def join(self, section: str, sentence: Sentence) -> None:
        def joined(rule: Rule, match: Match) -> tuple[Sequence[Token], int] | None:
            kept, size = match["keep"], len(match.tokens)
            own = Match(match.tokens[len(kept) :], match.groups, match.before, match.after)
            if not rule.says:
                sentence.idle.update(match.tokens)
                return (), size
            meaning = rule.fields.get("meaning", match.meaning("meaning"))
            if rule.says == "CLASS" and (meaning := self._label(match)) is None:
                return None
            if rule.says == "REST":
                meaning = {"count": whole(match["count"])}
            if rule.says == "SEGMENT":
                meaning = _segment(own)
            return [*kept, own.as_token(rule.says, meaning)], size

        tokens = rewrite(rules(section, sentence.setting), sentence.tokens, joined)
        sentence.tokens = [token.meaning if token.kind == "SHARED" else token for token in tokens]

    def _label(self, match: Match) -> Value:
        facts, label = self.facts, match.meaning("label")
        if match["polar"]:  # a positive outcome is the welcome class, or else the positive one
            return facts.toward if match.meaning("polar") * (self.welcome or 1) > 0 else facts.away
        if match["target"]:  # "the chance of churn" is that of the class "Yes" of "churn"
            label = next((one for one in facts.labels if answer_of(one)), None)
        if match["name"]:
            label = self._named(match["name"][0])
        denials = [*match["is_denied"], *(t for t in match["answer"] if t.kind == "NO")]
        return facts.other_than(label) if len(denials) % 2 else label

    def _named(self, token: Token) -> Value:
        """A quote that is no class stays as it is, for the judge to find false."""
        said = token.meaning.value if token.kind == "NUMBER" else token.meaning
        if token.kind == "CLASS" or (token.kind == "QUOTE" and said in self.names.labels):
            return self.names.labels[said] if token.kind == "QUOTE" else token.meaning
        said = token.kind.lower() if token.kind in ("YES", "NO") else str(said)
        for label in self.facts.labels:
            is_the_answer = answer_of(said) is not None and answer_of(said) == answer_of(label)
            if is_the_answer or stands_for(said, label) or reads_as(said, str(label)):
                return label
        return said if token.kind == "QUOTE" else None


def whole(tokens: Sequence[Token]) -> int | None:
    """A count. One with a fraction is given as -1, which is true of nothing."""
    if not tokens:
        return None
    number = float(getattr(tokens[-1].meaning, "value", tokens[-1].meaning))
    return int(number) if number.is_integer() else -1


def _segment(match: Match) -> Segment:
    return Segment(
        number=whole(match["number"]),
        quote=match.meaning("quote"),
        times=whole(match["times"]),
        span=match.span,
        spans=match.spans("number", "quote", "times"),
    )
