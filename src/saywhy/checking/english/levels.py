"""Reads what is said of a feature's value in words: high or low, absent, or a category."""

from saywhy.checking.claims import ClaimKind, negated
from saywhy.checking.english.features import Mention
from saywhy.checking.english.findings import Findings, figure
from saywhy.checking.english.phrases import stems_of
from saywhy.checking.english.profiles import legend
from saywhy.checking.english.subjects import Subjects
from saywhy.checking.english.tagging import Sentence
from saywhy.checking.english.words import MEASURES
from saywhy.checking.tokens import Match, Rules
from saywhy.checking.values import has, is_at_level, side_of
from saywhy.checking.vocabulary import Level
from saywhy.data.evidence import Factor

# A claim's kind, whether it holds, and whether the words can mean nothing else.
Found = tuple[ClaimKind, bool | None, bool] | None

_OPPOSITES = {
    word: " ".join(other for other in sides if other is not side).split()
    for sides in MEASURES["opposites"]
    for side in sides
    for word in side.split()
}


def check_levels(sentence: Sentence, subjects: Subjects, findings: Findings) -> None:
    """Only of the sentence's subjects: elsewhere, "high incomes" are those of people in general."""
    for pattern, read in _FORMS:
        for match in sentence.matches(pattern):
            if (mention := _subject(match, sentence, subjects)) and (
                found := read(match, mention.factor, findings.text)
            ):
                (kind, holds, is_plain), factor = found, mention.factor
                is_sure = is_plain and sentence.is_of_the_case
                findings.claim(
                    kind, match.tokens, holds, _facts(factor), factor.name, is_sure=is_sure
                )


def _subject(match: Match, sentence: Sentence, subjects: Subjects) -> Mention | None:
    """The one that the match names or, if it names none, the one before it."""
    own = [one.mention for one in subjects.at(match.tokens[-1]) if one.sentence is sentence]
    named = match.meaning("mention") or next(reversed(own), None)
    return named if named in own and named.is_sure else None


def _facts(factor: Factor) -> str:
    if not factor.is_value_known:
        return f"the record has no value for {factor.name}"
    typical = "" if factor.typical is None else f", and {figure(factor.typical)} is typical"
    return f"{factor.name} is {figure(factor.value)}{typical}"


def _beside_typical(match: Match, factor: Factor, text: str) -> Found:
    level: Level = match.meaning("level") or match.meaning("plain")
    side = side_of(factor.value, factor.typical)
    # Beside a median, only a value far out is surely on that side of the mean as well.
    is_far_out = factor.percentile is None or abs(factor.percentile - 0.5) >= 0.25
    holds = negated(side == level.sign, match["not"]) if side is not None and is_far_out else None
    return "level", holds, True


def _level(match: Match, factor: Factor, text: str) -> Found:
    level: Level = match.meaning("level")
    if isinstance(factor.value, str):
        return None
    if factor.percentile is not None:
        return "level", negated(is_at_level(level, factor), match["not"]), True
    # With no percentile, "high" may be meant by another standard than the typical value.
    holds = negated(is_at_level(Level(level.sign, 0), factor), match["not"])
    return "level", holds, bool(holds) and level.degree < 2


def _absent(match: Match, factor: Factor, text: str) -> Found:
    """Not of a code, where 1 may well stand for "none"."""
    is_plain = isinstance(factor.value, str | bool) or factor.value == 0 or factor.kind
    holds = negated(has(factor), True) if is_plain else None
    return None if holds is None else ("value", holds, True)


def _category(match: Match, factor: Factor, text: str) -> Found:
    said = text[match.tokens[0].start : match.tokens[0].end].casefold()
    is_opposite = isinstance(factor.value, str) and factor.value.casefold() in _OPPOSITES.get(
        said, ()
    )
    return ("value", False, True) if is_opposite else None


def _bound(match: Match, factor: Factor, text: str) -> Found:
    """With a unit after it, the number may be of another kind."""
    side = side_of(factor.value, match.meaning("bound").value)
    if not side or legend(factor.description):
        return None
    return "value", side == match.meaning("level").sign, not match["unit"]


def _own_category(match: Match, factor: Factor, text: str) -> Found:
    said = stems_of(text[match.tokens[0].start : match.tokens[0].end])
    own = stems_of(factor.value) if isinstance(factor.value, str) else None
    return ("value", True, True) if own and own <= said - stems_of(factor.name) else None


_FORMS = Rules(
    ("(?<! NOT | NO ) mention:(MENTION)", _own_category),
    (
        """(?: not:(NOT) BE? DEGREE? | (?<! NOT ) ) (?: level:(COMPARE) | plain:(LEVEL) VERSUS )
        TYPICAL (?: WORD? mention:(MENTION) | (?! WORD? MENTION ) )""",
        _beside_typical,
    ),
    ("(?<! NOT | NO ) level:(LEVEL) (?: VALUE OF )? mention:(MENTION)", _level),
    (
        """mention:(MENTION) (?: COMMA WHICH )? BE not:(NOT)? DEGREE? level:(LEVEL)
        (?! WORD | MENTION | VERSUS | CHANCE )""",
        _level,
    ),
    ("mention:(MENTION) BE level:(COMPARE) bound:(NUMBER) unit:(WORD | MENTION | TIMES)?", _bound),
    ("(?: NO | NOT HAVE ) mention:(MENTION)", _absent),
    ("(?: WORD | LEVEL ) mention:(MENTION)", _category),
)
