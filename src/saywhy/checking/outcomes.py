"""Reads the ways of naming a class, and leaves one OUTCOME token for each."""

from functools import partial

from saywhy.checking.claims import Reading
from saywhy.checking.tokens import Match, Pattern, Token
from saywhy.data.evidence import Value, stands_for
from saywhy.language.words import shown

_NAMED = Pattern(
    """ FOR? TARGET (?: BE | AS | TO BE ) not:(NOT)? name:(VALUE | NUMBER | NO)
    | other:(VALUE | NO(?=FOR)) (?: FOR TARGET )?
    | TO? no:(NO)? target:(TARGET) (?! ESTIMATE ) """
)
_DENIED = Pattern("not:(NOT) outcome:(OUTCOME)")

CHANCE_OF = "of:(OUTCOME)? (?: CHANCE | risk:(RISK) ) (?: (?: OF | FOR )? outcome:(OUTCOME) )?"
NO_SUCH_CLASS = "\0"


def read_outcomes(tokens: list[Token], reading: Reading) -> list[Token]:
    if reading.evidence.is_regression:
        return tokens
    tokens = _NAMED.rewrite(tokens, partial(_outcome, reading))
    return _DENIED.rewrite(tokens, partial(_other_outcome, reading))


def _outcome(reading: Reading, match: Match) -> list[Token]:
    if match["target"]:
        # "Raises the chance of churn" names the class "Yes" of the target "churn".
        label = _label("no" if match["no"] else "yes", reading)
        return list(match.tokens) if label == NO_SUCH_CLASS else [match.as_token("OUTCOME", label)]
    [name] = match["name"] or match["other"]
    words = {"NO": "no", "VALUE": name.meaning}.get(name.kind) or getattr(name.meaning, "value", "")
    return [*match["not"], match.as_token("OUTCOME", _label(str(words), reading))]


def _other_outcome(reading: Reading, match: Match) -> list[Token]:
    other = reading.evidence.other_than(match.meaning("outcome"))
    return list(match.tokens) if other is None else [match.as_token("OUTCOME", other)]


def _label(words: str, reading: Reading) -> Value:
    outcomes = reading.wording.outcomes
    answer = {"yes": 1, "no": 0}.get(words.casefold()) if set(outcomes) == {0, 1} else None
    for label, outcome in outcomes.items():
        if words == outcome.noun[1:-1] or stands_for(words, label) or label == answer:
            return label
    spelled = (label for label in outcomes if shown(str(label)).casefold() == words.casefold())
    return next(spelled, NO_SUCH_CLASS)
