"""Makes one token of each phrase that names a class, a segment or the rest of the factors."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from saywhy.checking.english.classes import answer_of
from saywhy.checking.english.grammar import Replaced, Rule, rewrite, rules
from saywhy.checking.english.names import Name, Names
from saywhy.checking.english.reading import Reading
from saywhy.checking.english.sentences import Sentence
from saywhy.checking.english.tokens import Match, Token
from saywhy.checking.judge.values import reads_as
from saywhy.data.messages import Rest, Segment
from saywhy.data.values import Value, stands_for


class Phrases(Struct):
    reading: Reading
    names: Names

    def join(self, section: str, sentence: Sentence) -> None:
        tokens = rewrite(rules(section, sentence.setting), sentence.tokens, self._joined)
        sentence.tokens = [token.meaning if token.kind == "SHARED" else token for token in tokens]

    def _joined(self, rule: Rule, match: Match) -> Replaced:
        kind, kept, size = rule.says, match["keep"], len(match.tokens)
        own = replace(match, tokens=match.tokens[len(kept) :])
        meaning = rule.fields.get("meaning", match.meaning("meaning"))
        if not kind:
            self.reading.idle.update(match.tokens)
            return (), size
        if kind == "CLASS" and (meaning := self._label(match)) is None:
            return None
        if kind == "SEGMENT":
            meaning = _segment(own)
        if kind == "MENTION":  # the rest of the factors, and all of them, are told as one is
            said = match.meaning("rest") if match["rest"] else {"count": whole(match["count"])}
            meaning = Name("", match.span, None if match["all"] else Rest(**said, span=match.span))
        return [*kept, own.as_token(kind, meaning)], size

    def _label(self, match: Match) -> Value:
        facts, label = self.reading.facts, match.meaning("label")
        if match["polar"]:  # a positive outcome is the welcome class, or else the positive one
            side = match.meaning("polar") * (self.reading.discourse.welcome or 1)
            return facts.toward if side > 0 else facts.away
        if match["target"]:  # "the chance of churn" is that of the class "Yes" of "churn"
            label = next((one for one in facts.labels if answer_of(one)), None)
        if match["name"]:
            label = self._named(match["name"][0])
        denials = [*match["is_denied"], *(t for t in match["answer"] if t.kind == "NO")]
        return facts.other_than(label) if len(denials) % 2 else label

    def _named(self, token: Token) -> Value:
        """A quote that is no class stays as it is, for the judge to find false."""
        said: Value = token.meaning.value if token.kind == "NUMBER" else token.meaning
        if token.kind == "CLASS":
            return said
        if token.kind == "QUOTE" and said in self.names.labels:
            return self.names.labels[said]
        said = token.kind.lower() if token.kind in ("YES", "NO") else str(said)
        for label in self.reading.facts.labels:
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
