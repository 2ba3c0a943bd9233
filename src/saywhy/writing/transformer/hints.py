"""What a house style may tell or go by, though the plan's messages leave it out.

The shipped narrator is given none of this, and one that is trained on examples learns it.
"""

import sys
from collections.abc import Iterator, Sequence
from itertools import product

from msgspec.structs import replace

from saywhy.data.evidence import Factor
from saywhy.data.glossary import Glossary
from saywhy.data.messages import CutOff, Figure, Mention, Message, Score, Trial
from saywhy.data.values import Value, sign
from saywhy.language.numbers import chances
from saywhy.planning.mentions import Mentions, figures, stated
from saywhy.planning.opening import estimate
from saywhy.planning.plan import Plan, random_for
from saywhy.planning.shapes import shape_of
from saywhy.writing.transformer.linearization import tags

HINT = "<hint_"
_DEGREES = 0.05, 0.15, 0.4  # from the median, for "higher than usual", "high" and "very high"


class Hints:
    def __init__(self, plan: Plan, glossary: Glossary) -> None:
        self._evidence = evidence = plan.evidence
        self._glossary, label, labels = glossary, evidence.prediction.label, evidence.labels or ()
        self._told = {f.name: f for f in evidence.factors if f.told and not evidence.sequence}
        self._roles = {
            name: "doubted " * evidence.is_uncertain(factor)
            + ("same" if factor.weight * evidence.factors[0].weight > 0 else "other")
            for name, factor in self._told.items()
        }
        if self._told:
            self._whole = Mentions(
                evidence, glossary, "full", sys.maxsize, lambda: random_for(evidence, 0)
            )
            self._whole.fill()
        rest = sum(factor.weight for factor in evidence.factors if not factor.told)
        self.of_prediction = tags(
            hint_length=plan.length,
            hint_class=labels.index(label) if label in labels else None,
            hint_close=evidence.is_close,
            hint_shape=bool(self._told) and shape_of(evidence),
            hint_rest=plan.length == "full" and abs(rest) > evidence.negligible and sign(rest),
        )

    def on(self, message: Message, parent: Message | None) -> tuple[Message, list[str]]:
        """The message with the numbers that were rationed, and its hints."""
        evidence = self._evidence
        if isinstance(message, Trial):
            result = getattr(evidence.trials, message.given)
            [figure] = chances([evidence.score_of(result.label, result) or 0.0])
            return replace(message, figure=figure), []
        if isinstance(message, Mention) and message.is_change and not message.former:
            now = next((f.value for f in evidence.factors if f.name == message.feature), None)
            if isinstance(message.value, Figure) and isinstance(now, int | float):
                entry = self._glossary.feature(message.feature)
                former, _ = figures([now, message.value.value], entry)
                return replace(message, former=former), tags(hint_spare_former=True)
        if not (isinstance(message, Mention) and hasattr(parent, "factors")):
            return message, []
        factor, role = self._told[message.feature], self._roles[message.feature]
        whole = replace(self._whole[factor], band=message.band)
        if whole.phrase and factor.value is not None:
            whole = replace(whole, value=stated(factor.value, factor))
        alike = [name for name in self._roles if self._roles[name] == role]
        return whole, tags(
            hint_role=role,
            hint_nth=alike.index(factor.name) + 1,
            hint_last=factor.name == alike[-1],
            hint_weight=sign(factor.weight),
            hint_for_outcome=sign(factor.weight) == evidence.lean,
            hint_strongest=factor is evidence.factors[0],
            hint_level=degree(factor),
            hint_spare_value=whole.value != message.value,
            hint_spare_comparison=(whole.typical, whole.mean) != (message.typical, message.mean),
        )

    def spare(self, labels: Sequence[Value]) -> Iterator[Message]:
        """The chance of each class, now and after the what-if, and the cut-off."""
        evidence = self._evidence
        if evidence.is_regression and evidence.has_outcome:
            yield from estimate(evidence, self._glossary, "full")
        for label in labels:
            score, average = evidence.score_of(label), evidence.average_of(label)
            if score is not None:
                told = [score] if average is None else [score, average]
                figure, *beside = chances(told, evidence.threshold_of(label))
                side = sign(figure.value - beside[0].value) if beside else None
                yield Score(label=label, figure=figure, average=next(iter(beside), None), side=side)
        for label, found in product(labels, (evidence.what_if or ())[:1]):
            if (score := evidence.score_of(label, found.prediction)) is not None:
                yield Score(label=label, figure=chances([score], evidence.threshold_of(label))[0])
        if evidence.prediction.threshold is not None:
            figure = Figure(value=evidence.prediction.threshold)
            yield CutOff(label=evidence.toward, figure=figure)

    def of_passages(self, leading: Sequence[Message | None]) -> list[list[str]]:
        """Where each passage stands, from the first thing that each tells."""
        roles = [self._roles.get(getattr(one, "feature", ""), "no factor") for one in leading]
        return [
            self.of_prediction + tags(hint_after=before, hint_before=after)
            for before, after in zip(["start", *roles], [*roles[1:], "end"], strict=False)
        ]


def degree(factor: Factor) -> int | None:
    """From -3 for very low to 3 for very high, if the model bore out that comparison."""
    if factor.comparison != "typical" or factor.percentile is None:
        return None
    place = round(factor.percentile - 0.5, 9)
    return sign(place) * sum(abs(place) >= start for start in _DEGREES)
