"""The page's words and numbers outside the text. A number that the text tells is given as told."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from saywhy.data.context import Spread
from saywhy.data.evidence import Evidence, Factor
from saywhy.data.glossary import Feature
from saywhy.data.messages import Figure, Mention, Message, Range, Score, Scores
from saywhy.data.values import Value, as_date
from saywhy.language.numbers import MONTHS, percent, written_date
from saywhy.language.wording import Wording
from saywhy.language.words import capitalized, excerpt, shown, unbracketed
from saywhy.planning.mentions import figures
from saywhy.planning.shapes import focus_of
from saywhy.writing.writer import Scope, Writer

BLANK = "(blank)"  # an empty choice in a menu would filter nothing

Told = defaultdict[str | None, list[Figure]]  # by feature, and the score's under None


def figures_in(messages: Iterable[Message]) -> Told:
    found: Told = defaultdict(list)
    for one in (one for message in messages for one in message.walk()):
        if isinstance(one, Score | Scores) and one.figure:
            found[None].append(one.figure)
        elif isinstance(one, Mention):
            found[one.feature] += [n for n in (one.value, one.former) if isinstance(n, Figure)]
    return found


def outcome(evidence: Evidence, wording: Wording) -> str:
    label = evidence.prediction.label
    if not evidence.has_outcome:
        return "Not given"
    if evidence.is_regression:
        if (average := evidence.average_of(None)) is None:
            return "Estimate"
        gap = (evidence.prediction.value or 0) - average
        way = "About" if abs(gap) <= 2 * evidence.negligible else "Above" if gap > 0 else "Below"
        return f"{way} average"
    if label in (choices := evidence.trials.choices or ()):
        return f"Choice {choices.index(label) + 1}"
    forms = wording.classes[label].by_name if label in wording.classes else {}
    if "verb" in forms:
        return capitalized(forms["verb"])
    return _noun(label, wording).strip('"“”') or BLANK


def question(evidence: Evidence, wording: Wording) -> str | None:
    """What a record answers, unless that is simply why."""
    other, goal = evidence.other, evidence.goal
    if other and evidence.kind == "what_if":
        names = ", ".join(wording.terms[name].spoken for name in other.values)
        return f"What if, with changes to {names or 'nothing'}"
    if other:
        return f"Compared with {shown(other.id)}"
    if goal and goal.label is not None:
        forms = wording.classes[goal.label].by_name if goal.label in wording.classes else {}
        return f"Why not {forms.get('verb') or _noun(goal.label, wording)}?"
    if goal:
        bound = goal.at_most if goal.at_least is None else goal.at_least
        way = "most" if goal.at_least is None else "least"
        return f"Why not at {way} {wording.measure.written(bound or 0)}?"
    return "Notice of adverse action" if evidence.reasons else None


def sides(evidence: Evidence, wording: Wording) -> tuple[str, str]:
    """What a negative weight and a positive one do."""
    if evidence.is_unsigned:
        return "", "how much it matters"
    if evidence.is_regression:
        return "lowers the estimate", "raises the estimate"
    if evidence.is_in_points:
        return "lowers the score", "raises the score"
    if evidence.scale == "share":
        return "", "read by the model"
    if evidence.sequence:
        return "against the prediction", "for the prediction"
    toward = _noun(evidence.toward, wording)
    away = (
        f"against {toward}" if evidence.away is None else f"toward {_noun(evidence.away, wording)}"
    )
    return away, f"toward {toward}"


def _noun(label: Value, wording: Wording) -> str:
    return wording.classes[label].by_name[""] if label in wording.classes else str(label)


def score(evidence: Evidence, wording: Wording, told: Told) -> tuple[float | None, str, str]:
    """The number to sort by, as it is shown, and what it is."""
    label = focus_of(evidence)
    if (exact := evidence.output_of(label)) is None:
        return None, "", ""
    figure = _as_told(exact, told[None])
    words = figure and Writer(wording).say(figure.meaning).words
    if evidence.prediction.value is not None:
        [short] = figures([exact], Feature(prefix=wording.measure.prefix), coarse=True)
        return exact, words or wording.measure.written(short.value), ""
    # Of two classes, one chance puts every case on the same scale.
    is_shared = evidence.is_binary and not evidence.trials.choices
    of_what = f"chance of {_noun(label, wording)}" if is_shared else "chance"
    return float(f"{exact:.7g}"), words or percent(exact, evidence.threshold_of(label)), of_what


def _as_told(exact: float, stated: Iterable[Figure]) -> Figure | None:
    """The first that is true of it, since a stored text may not have passed the check."""
    return next((one for one in stated if one.low <= exact <= one.high), None)


def feature(factor: Factor, wording: Wording) -> str:
    return capitalized(wording.terms[factor.name].label or "(no name)")


def segment(factor: Factor, evidence: Evidence, wording: Wording) -> str:
    phrase = wording.glossary.feature(evidence.trials.unit).phrase_of(factor.value)
    return unbracketed(phrase) if phrase else str(factor.value)


def value(factor: Factor, wording: Wording, told: Told) -> str:
    scope = Scope(wording.terms[factor.name])
    if factor.passage:
        return excerpt(factor.passage)
    if factor.bin and not factor.is_value_known:
        return Writer(wording).say(Range(low=factor.bin[0], high=factor.bin[1]), scope).words
    values = {factor.name: factor.value} if factor.is_value_known else factor.members or {}
    return ", ".join(_value(name, one, factor, wording, told) for name, one in values.items())


def difference(factor: Factor, evidence: Evidence, wording: Wording, told: Told) -> str:
    """Its value, beside the other case's."""
    own, theirs = value(factor, wording, told), evidence.other.values if evidence.other else {}
    if theirs.keys().isdisjoint(factor.names):
        return own
    members = factor.members and {n: theirs.get(n, one) for n, one in factor.members.items()}
    other = value(replace(factor, value=theirs.get(factor.name), members=members), wording, told)
    return f"{own} ({'was' if evidence.kind == 'what_if' else 'against'} {other})"


def _value(name: str, value: Value, factor: Factor, wording: Wording, told: Told) -> str:
    """Of the factor, or of a column of its group."""
    entry, term = wording.glossary.feature(name), wording.terms[name]
    if phrase := entry.phrase_of(value):
        return unbracketed(phrase)
    if value is None:
        return "not recorded"
    if isinstance(value, bool) or (factor.kind == "yes_no" and value in (0, 1)):
        return "yes" if value else "no"
    if isinstance(value, str):
        moment = as_date(value) if factor.kind == "date" else None
        return written_date(moment, with_time=True) if moment else shown(value)
    if factor.kind != "number":
        return replace(term, is_code=True).written(value)
    beside = [factor.typical] if isinstance(factor.typical, int | float) else []
    figure = _as_told(value, told[name]) or figures([value, *beside], entry)[0]
    return Writer(wording).say(figure.meaning, Scope(term)).words


def ends(spread: Spread, factor: Factor, wording: Wording) -> list[str]:
    """Of a histogram, with the digits or the time of day that keep them apart."""
    low, high = spread.low, spread.high
    if isinstance(low, int | float) and isinstance(high, int | float):
        short = figures([low, high], wording.glossary.feature(factor.name))
        return [wording.terms[factor.name].written(one.value) for one in short]
    moments = [moment for end in (low, high) if (moment := as_date(end))]
    if len({moment.date() for moment in moments}) == 1:
        return [f"{moment:%H:%M}" for moment in moments]
    return [f"{one.day} {MONTHS[one.month - 1][:3]} {one.year}" for one in moments]
