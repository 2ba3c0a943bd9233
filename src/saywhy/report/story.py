"""A model's story on the page: each paragraph, with the plot that bears it out.

A plot is bars, as [name, words, length from -100 to 100], or a line, on scales from 0 to 100.
"""

import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from saywhy.data import messages as m
from saywhy.data.evidence import Evidence, Factor
from saywhy.data.story import Curve, Interaction, Story
from saywhy.data.values import Value
from saywhy.language.wording import Wording
from saywhy.language.words import capitalized
from saywhy.planning.story import Figures, column_of
from saywhy.report import labels
from saywhy.report.charts import as_number
from saywhy.writing.writer import Scope, Writer

MOST_BARS = 12

Plot = dict[str, Any]


def paragraphs(
    text: str, messages: Sequence[m.Message], evidence: Evidence, wording: Wording
) -> list[tuple[str, Plot | None]]:
    plots, found = _Plots(evidence, wording), []
    for part in re.finditer(r"[^\n]+", text):
        own = [one for one in messages if part.start() <= one.span[0] < part.end()]
        found.append((part[0], plots.of(own[0]) if own else None))
    return found


class _Plots:
    def __init__(self, evidence: Evidence, wording: Wording) -> None:
        self._evidence, self._wording, self._writer = evidence, wording, Writer(wording)
        self._story = story = evidence.story or Story(rows=0, tested=0)
        self._figures = Figures(evidence, wording.glossary)
        # One scale for all lines, so that a small effect looks small.
        outputs = [point.output for curve in story.curves for point in curve.points]
        self._low, self._high = min(outputs, default=0), max(outputs, default=0)

    def of(self, opening: m.Message) -> Plot | None:
        factors = self._evidence.factors
        if isinstance(opening, m.Survey | m.Minor | m.Ignored):
            return self._sways([f for f in factors if f.told == isinstance(opening, m.Survey)])
        if isinstance(opening, m.Depends) and self._story.interaction:
            return self._interaction(self._story.interaction)
        name = getattr(opening, "feature", None)
        curve = next((one for one in self._story.curves if one.feature == name), None)
        if curve is None or not curve.points:
            return None
        return self._line(curve) if curve.legs else self._categories(curve)

    def _sways(self, factors: Sequence[Factor]) -> Plot | None:
        top, scope = self._evidence.factors[0].weight or 1, Scope(self._wording.scales["change"])
        rows = [
            [
                labels.feature(factor, self._wording),
                self._writer.say(self._figures.amount(factor.weight), scope).words
                if factor.weight > self._evidence.negligible
                else "none",
                round(100 * factor.weight / top),
            ]
            for factor in factors[:MOST_BARS]
        ]
        return (
            {"title": "How far each factor moves the average case", "bars": rows} if rows else None
        )

    def _categories(self, curve: Curve) -> Plot:
        factor = column_of(self._evidence, curve)
        points = sorted(curve.points[:MOST_BARS], key=lambda point: -point.output)
        whole = sum(point.frequency for point in curve.points)
        mean = sum(point.frequency * point.output for point in curve.points) / whole
        reach = max(self._high - mean, mean - self._low) or 1
        rows = [
            [
                self._value(factor, p.value),
                self._output(p.output),
                round(100 * (p.output - mean) / reach),
            ]
            for p in points
        ]
        return {"title": self._title(curve.label, factor), "bars": rows, "centred": True}

    def _line(self, curve: Curve) -> Plot:
        factor, height = column_of(self._evidence, curve), self._high - self._low or 1
        points = [point for point in curve.points if as_number(point.value) is not None]
        places = [as_number(point.value) or 0 for point in points]
        width = places[-1] - places[0] or 1
        gaps = [point.output for point in curve.points if point.value is None]
        return {
            "title": self._title(curve.label, factor),
            "across": [self._value(factor, end.value) for end in (points[0], points[-1])],
            "up": [self._output(self._high), self._output(self._low)],
            "line": [
                [
                    round(100 * (x - places[0]) / width, 1),
                    round(100 * (p.output - self._low) / height, 1),
                ]
                for x, p in zip(places, points, strict=True)
            ],
            "note": f"Where it was not recorded: {self._output(gaps[0])}" if gaps else None,
        }

    def _interaction(self, found: Interaction) -> Plot:
        factors = {factor.name: factor for factor in self._evidence.factors}
        own, on, effects = (
            factors[found.feature],
            factors[found.on],
            [b - a for a, b in found.outputs],
        )
        rows = [
            [
                f"{labels.feature(on, self._wording)}: {self._value(on, value)}",
                " → ".join(map(self._output, outputs)),
                round(100 * effect / (max(map(abs, effects)) or 1)),
            ]
            for value, outputs, effect in zip(found.conditions, found.outputs, effects, strict=True)
        ]
        first, second = (self._value(own, value) for value in found.values)
        title = f"{labels.feature(own, self._wording)}: from {first} to {second}"
        return {"title": title, "bars": rows, "centred": True}

    def _title(self, label: Value, factor: Factor) -> str:
        output = self._writer.say(self._figures.output(label)).words
        return f"{capitalized(output)}, by {self._wording.terms[factor.name].spoken}"

    def _output(self, output: float) -> str:
        return self._writer.say(self._figures.outputs(output)[0]).words

    def _value(self, factor: Factor, value: Value) -> str:
        own = replace(factor, value=value, is_value_known=True, typical=None)
        return labels.value(own, self._wording, labels.figures_in(()))
