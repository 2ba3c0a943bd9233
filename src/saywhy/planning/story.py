"""A model's story: a paragraph on what matters, one for each factor, and what is left."""

import math
from collections.abc import Sequence
from typing import Any

from msgspec.structs import asdict, replace

from saywhy.data import messages as m
from saywhy.data.evidence import Evidence, Factor
from saywhy.data.glossary import Feature, Glossary
from saywhy.data.story import MOST_LEGS, Curve, Interaction, Leg, Point
from saywhy.data.values import Value, sign
from saywhy.language.numbers import chances, exponent
from saywhy.planning.mentions import bare, figures, kind_of, pair, stated
from saywhy.planning.what_ifs import kind_by

NEARLY_ALL = 0.9  # of the cases
_TIED = 0.93
_MOST_LISTED = 3
_SLIGHT = 0.3  # of a factor's sway
_COMMON = 0.01  # of the background, for a category to be told


def of_story(evidence: Evidence, glossary: Glossary) -> list[m.Message]:
    paragraphs = [one for one in _Story(evidence, glossary).paragraphs() if one]
    return [message for one in paragraphs for message in (m.Paragraph(), *one)][1:]


class _Story:
    def __init__(self, evidence: Evidence, glossary: Glossary) -> None:
        assert evidence.story
        self._evidence, self._story, self._glossary = evidence, evidence.story, glossary
        self._factors = {factor.name: factor for factor in evidence.factors}
        self._figures = Figures(evidence, glossary)

    def paragraphs(self) -> list[list[m.Message]]:
        story = self._story
        interaction = self._interaction(story.interaction) if story.interaction else []
        return [self._opening(), *map(self._shape, story.curves), interaction, self._closing()]

    def _opening(self) -> list[m.Message]:
        evidence, told = self._evidence, [f for f in self._evidence.factors if f.told]
        average = None if evidence.average is None else self._figures.outputs(evidence.average)[0]
        label = evidence.toward if self._figures.is_chance else None
        found: list[m.Message] = [m.Survey(count=self._story.rows, label=label, average=average)]
        if not told:
            return [*found, m.NoStandout()]
        leaders = [factor for factor in told if factor.weight >= _TIED * told[0].weight]
        amount = self._figures.amount(sum(factor.weight for factor in leaders) / len(leaders))
        found.append(
            m.Foremost(
                factors=tuple(map(_named, leaders)),
                output=self._whole(),
                amount=replace(amount, is_hedged=len(leaders) > 1),
                is_tied=len(leaders) > 1,
            )
        )
        others = told[len(leaders) :]
        sways = [m.Sway(mention=_named(f), amount=self._figures.amount(f.weight)) for f in others]
        sways[1:] = (replace(one, link="also") for one in sways[1:])
        return [*found, m.Next(sways=tuple(sways))] if sways else found

    def _closing(self) -> list[m.Message]:
        found, unused = list[m.Message](), self._story.ignored
        minor = [f.weight for f in self._evidence.factors if not f.told and f.name not in unused]
        if minor and max(minor) > self._evidence.negligible:
            most = max(*minor, self._evidence.factors[0].weight / 100)
            digit = 10 ** (exponent(most) - 1)
            digit = max(digit, 0.001) if self._figures.is_chance and most > 0.001 else digit
            amount = m.Figure(value=float(f"{math.ceil(most / digit) * digit:.3g}"))
            found.append(
                m.Minor(count=len(minor), output=self._whole(is_first=True), amount=amount)
            )
        named = tuple(bare(self._factors[name]) for name in unused)
        if len(named) > 2 * _MOST_LISTED:
            return [*found, m.Ignored(factors=named[:_MOST_LISTED], count=len(named))]
        return found + [m.Ignored(factors=named)] * bool(named)

    def _shape(self, curve: Curve) -> list[m.Message]:
        factor = column_of(self._evidence, curve)
        gaps = [point for point in curve.points if point.value is None and point.frequency >= 0.05]
        found = self._trends(curve, factor) if curve.legs else []
        found += self._tilts(curve, gaps if curve.legs else curve.points, factor)
        outputs = [point.output for point in curve.points if point.frequency >= _COMMON]
        if found or max(outputs, default=0) - min(outputs, default=0) >= factor.weight:
            return found
        output = self._figures.output(curve.label)
        return [m.Faint(feature=factor.name, kind=kind_of(factor), output=output)]

    def _trends(self, curve: Curve, factor: Factor) -> list[m.Message]:
        def size(leg: Leg) -> float:
            return abs(curve.points[leg.end].output - curve.points[leg.start].output)

        moving = [leg for leg in curve.legs if leg.side]
        main, output = max(moving, key=size), self._figures.output(curve.label)
        is_by_case = main.share < 0.65 and main.against >= 0.25
        if is_by_case or len(moving) > MOST_LEGS:
            name, kind = factor.name, kind_of(factor)
            return [m.Irregular(feature=name, kind=kind, output=output, is_by_case=is_by_case)]
        if size(main) < _SLIGHT * factor.weight:
            return []
        trends = [self._trend(curve, leg, factor, is_first=leg is moving[0]) for leg in moving]
        flats = [leg for leg in curve.legs if not leg.side and leg.share >= 0.5]
        if not flats:
            return [*trends]
        at: Any = "ends" if flats[1:] else "end" if flats[0].start else "start"
        return [*trends, m.Flat(at=at, share=_share(min(leg.share for leg in flats)))]

    def _trend(self, curve: Curve, leg: Leg, factor: Factor, *, is_first: bool) -> m.Trend:
        start, end = curve.points[leg.start], curve.points[leg.end]
        # A step's lower neighbour is not told, and would ask for all the digits.
        ends = self._pair(factor, (end if leg.is_step else start).value, end.value, is_plain=True)
        before, after = self._figures.outputs(start.output, end.output)
        trend = m.Trend(
            feature=factor.name,
            kind=kind_of(factor),
            side=leg.side,
            output=self._figures.output(curve.label) if is_first else m.Output(of="it"),
            start=None if leg.is_step else ends.former,
            end=ends.value,
            before=before,
            after=after,
            is_step=leg.is_step,
            is_uneven=leg.is_uneven,
            share=_share(leg.share),
        )
        if is_first or leg.is_step:
            return trend
        return replace(trend, output=None, start=None, before=None, link="then")

    def _tilts(self, curve: Curve, points: Sequence[Point], factor: Factor) -> list[m.Message]:
        """The categories that raise the output, and those that lower it."""
        whole = sum(point.frequency for point in curve.points) or 1
        mean = sum(point.frequency * point.output for point in curve.points) / whole
        found, entry = list[m.Message](), self._glossary.feature(factor.name)
        for side in 1, -1:
            own = [p for p in points if side * (p.output - mean) >= _SLIGHT * factor.weight]
            own = [point for point in own if point.frequency >= _COMMON and point.share]
            own.sort(key=lambda point: -side * point.output)
            if not own:
                continue
            is_sure = (own[0].share or 0) >= NEARLY_ALL
            own = [p for p in own if (p.share or 0) >= NEARLY_ALL] if is_sure else own[:1]
            options = tuple(_option(p.value, factor, entry) for p in own[:_MOST_LISTED])
            found.append(
                m.Tilt(
                    options=options,
                    direction=self._direction(side, curve.label, is_first=not found),
                    feature=None if found else factor.name,
                    kind=kind_of(factor),
                    share=_share(own[0].share or 0),
                    link="but" if found else "then" if all(one.phrase for one in options) else None,
                )
            )
        return found

    def _interaction(self, found: Interaction) -> list[m.Message]:
        """The larger effect first."""
        factor, on = self._factors[found.feature], self._factors[found.on]
        shift = m.Shift(**asdict(self._pair(factor, *found.values)))
        effects = [after - before for before, after in found.outputs]
        order = sorted((0, 1), key=lambda at: -abs(effects[at]))
        told: list[m.Message] = [
            m.Depends(mention=bare(factor), on=bare(on), share=_share(found.share))
        ]
        for at in order:
            said = asdict(self._pair(on, found.conditions[1 - at], found.conditions[at]))
            condition = replace(m.Condition(**said), former=None, former_phrase=None)
            side = sign(effects[at]) * (abs(effects[at]) > abs(effects[order[0]]) / 20)
            is_first = at == order[0]
            told.append(
                m.Given(
                    condition=condition,
                    shift=shift if is_first else None,
                    direction=self._direction(side, found.label, is_first=is_first),
                    amount=self._figures.amount(abs(effects[at])) if side else None,
                )
            )
        return told

    def _pair(
        self, factor: Factor, former: Value, value: Value, *, is_plain: bool = False
    ) -> m.Mention:
        entry = self._glossary.feature(factor.name)
        entry = Feature(prefix=entry.prefix) if is_plain else entry
        return pair(replace(factor, value=value), former, entry)

    def _whole(self, *, is_first: bool = False) -> m.Output:
        """Of several classes, all their chances."""
        if self._evidence.toward is None:
            return m.Output(of="chances" if self._figures.is_chance else self._figures.of)
        is_known = self._figures.is_chance and not is_first
        return m.Output(of="chance") if is_known else self._figures.output(self._evidence.toward)

    def _direction(self, side: int, label: Value, *, is_first: bool) -> m.Direction:
        if not is_first:
            return m.Direction(side=side, of="it")
        return m.Direction(side=side, of=self._figures.of, label=self._figures.output(label).label)


class Figures:
    """How a story tells the model's output."""

    def __init__(self, evidence: Evidence, glossary: Glossary) -> None:
        self._scale, self._entry = evidence.scale, Feature(prefix=glossary.target.prefix)
        self.is_chance = evidence.scale == "probability"
        self._in_tenths_below = 0.015 if evidence.factors[0].weight >= 0.05 else 1
        self.of: Any = "chance" if self.is_chance else "score" if evidence.labels else "estimate"

    def output(self, label: Value) -> m.Output:
        return m.Output(of=self.of, label=None if self._scale == "value" else label)

    def outputs(self, *outputs: float) -> list[m.Figure]:
        return chances(outputs) if self.is_chance else figures(outputs, self._entry, coarse=True)

    def amount(self, size: float) -> m.Figure:
        if not self.is_chance:
            return m.Figure(value=float(f"{size:.3g}"))
        places = 3 if size < self._in_tenths_below else 2
        return m.Figure(value=round(size, places) if size >= 0.001 else float(f"{size:.1g}"))


def column_of(evidence: Evidence, curve: Curve) -> Factor:
    """A factor, or one column of a group."""
    group = next(factor for factor in evidence.factors if curve.feature in factor.names)
    if not group.members:
        return group
    kind = kind_by(curve.points[0].value if curve.points else None)
    return Factor(name=curve.feature, kind=kind, weight=group.weight / len(group.members))


def _named(factor: Factor) -> m.Mention:
    """A small group comes with its columns, by which its paragraphs go."""
    columns = [m.Mention(feature=name) for name in factor.members or ()]
    return replace(bare(factor), columns=tuple(columns) * (1 < len(columns) <= _MOST_LISTED))


def _option(value: Value, factor: Factor, entry: Feature) -> m.Option:
    if (phrase := entry.phrase_of(value)) and entry.names_one_value(phrase):
        return m.Option(phrase=phrase)
    match said := stated(value, factor):  # each must stand as a noun
        case m.Gap():
            said = m.Gap(link="with")
        case m.Answer():
            said = m.Category(name="yes" if said.is_yes else "no")
        case m.Figure():
            said = m.Category(name=f"{said.value:.15g}")
    return m.Option(value=said)


def _share(share: float) -> m.Figure | None:
    if share >= NEARLY_ALL:
        return None
    short = round(share * 20) / 20 if share >= 0.3 else float(f"{share:.2g}")
    return m.Figure(value=short, is_hedged=True)
