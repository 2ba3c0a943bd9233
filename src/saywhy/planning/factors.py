"""The body of a text: which way each told factor counts. It changes side at most once."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from saywhy.data.evidence import Evidence, Factor
from saywhy.data.explanation import Length
from saywhy.data.messages import (
    Balance,
    BothWays,
    CutOff,
    Direction,
    Effect,
    Figure,
    Gap,
    Link,
    Mention,
    Message,
    NoStandout,
    Rank,
    Reason,
    Rest,
    Score,
    Tested,
)
from saywhy.data.values import sign
from saywhy.planning.mentions import Mentions, numbers_in
from saywhy.planning.selection import FAINT
from saywhy.planning.shapes import focus_of, leading_side, shape_of

TIED, BY_FAR, SLIGHT = 0.85, 3, 1 / 3  # ratios of weights
_LONGEST_LIST = 16  # in words, which with the words around it keeps a sentence within 25
_LONGEST_TIE, _JOINED = 12, 10  # where more words stand around it

Told = Sequence[Mention | Rest]
_One = TypeVar("_One", bound=Mention | Rest)


class Factors:
    def __init__(
        self, evidence: Evidence, length: Length, mentions: Mentions, before: Sequence[Message]
    ) -> None:
        self._evidence, self._length, self._mentions = evidence, length, mentions
        self._told = [factor for factor in evidence.factors if factor.told]
        self._untold = [factor for factor in evidence.factors if not factor.told]
        self._shape, self._side = shape_of(evidence), leading_side(evidence)
        self._focus, self._before = focus_of(evidence), before
        self._said: list[Direction] = []
        self._is_in_units = evidence.scale == "value" and evidence.method != "lime"

    def messages(self) -> list[Message]:
        evidence, told, shape = self._evidence, self._told, self._shape
        has_amount = self._is_in_units and shape != "mixed" and self._mentions.take(1)
        self._mentions.take(self._length == "full")  # how many other factors there are
        self._mentions.fill()
        if not told:
            return [NoStandout()]
        if evidence.is_unsigned:
            return list(self._by_size())
        is_doubted = evidence.is_uncertain(told[0])
        if self._length == "brief" and shape != "mixed" and not is_doubted and self._on(self._side):
            return self._briefly()
        is_turning = shape == "outweighed" and not is_doubted
        first = sign(told[0].weight) if is_turning or shape == "mixed" else self._side
        first = first if self._on(first) else -first
        found = self._balance()
        if shape == "mixed" and (self._on(-first) or self._rest(-first)):
            found.append(BothWays())
        found += self._of_side(first, is_ranked=first == self._side, has_amount=has_amount)
        found += self._of_side(-first, link="but" if is_turning or shape == "against" else None)
        if self._length == "full" and self._untold and not self._rest_side:
            found.append(
                Effect(factors=(Rest(count=len(self._untold)),), direction=Direction(side=0))
            )
        return found

    def _balance(self) -> list[Message]:
        """Where no average has shown which way the factors lead."""
        evidence = self._evidence
        if not evidence.has_outcome:
            return [Balance(direction=self._direction(self._side))] if self._side else []
        has_average = any(isinstance(one, Score) and one.average for one in self._before)
        if self._shape != "against" or has_average:
            return []
        return [Balance(direction=self._direction(self._side), link="but")]

    def _briefly(self) -> list[Message]:
        """The paper's form: the outcome, because of the strongest factors of the leading side."""
        evidence, side, reasons = self._evidence, self._side, self._on(self._side)
        has_average = evidence.output_of(self._focus) and evidence.average_of(self._focus)
        found: list[Message] = []
        if has_average and self._shape == "against":
            way = side * evidence.side_of(self._focus)
            found = [Score(label=self._focus, side=way, link="so" if evidence.is_close else "but")]
        elif not evidence.is_regression or not evidence.has_outcome:
            found = self._balance()
        elif not self._before[1:]:  # nothing has said which side of the average it lies on
            found = [Balance(direction=self._direction(side))]
        # What the standard text would set against the reasons is no part of their rest.
        strongest, untold = abs(self._told[0].weight), side * sum(f.weight for f in self._untold)
        minor = [f for f in self._untold if side * f.weight > -FAINT["standard"] * strongest]
        rest = self._rest(side, minor) if untold > evidence.negligible else []
        listed: Told = [*self._named(reasons), *rest]
        last = [*self._before, *found][-1]
        is_joined = (
            last.link != "with" and not isinstance(last, CutOff) and _words(listed) <= _JOINED
        )
        is_main = not rest and self._lead(reasons)
        found += [Reason(factors=(*listed,), is_main=is_main, link="with" if is_joined else None)]
        others: Told = [*self._named(self._on(-side)), *self._rest(-side) * (-untold > strongest)]
        if others:
            found += [Effect(factors=(*others,), direction=self._direction(-side), link="but")]
        return found

    def _by_size(self) -> Iterator[Message]:
        leaders = self._leaders(self._told)
        for place, factors in (1, leaders), (0, self._told[len(leaders) :]):
            for some in _lists(self._named(factors)):
                yield Rank(factors=tuple(some), place=place)
                place = 0

    def _of_side(
        self, side: int, *, is_ranked: bool = False, has_amount: bool = False, link: Link = None
    ) -> list[Message]:
        on_side, is_full = self._on(side), self._length == "full"
        doubts = [factor for factor in on_side if self._evidence.is_uncertain(factor)]
        sure = [factor for factor in on_side if factor not in doubts]
        found: list[Message] = []

        def add(told: Told, **fields: Any) -> None:
            earlier = sum(isinstance(one, Effect) for one in found)
            links: tuple[Link, ...] = link, "also", "too"
            fields = {"link": links[earlier and 2 - earlier % 2]} | fields
            found.append(Effect(factors=tuple(told), direction=self._direction(side), **fields))

        if is_ranked and self._shape != "mixed" and (leaders := self._ranked(sure)):
            amount = self._amount(leaders) if has_amount else None
            add(self._named(leaders), rank=self._rank(leaders), amount=amount)
            sure = sure[len(leaders) :]
        strongest, rest = abs(self._told[0].weight), [] if is_full else self._rest(side)
        is_slight = is_full and not link and all(abs(f.weight) < SLIGHT * strongest for f in sure)
        listed: Told = [*self._named(sure), *rest]
        for some in (lists := _lists(listed)):
            is_lone = len(sure) == len(listed) == 1 and not (link or is_slight)
            has_amount = is_lone and self._is_in_units and self._mentions.take(1)
            is_turn = bool(link) and side == self._side and len(lists) == 1
            add(
                some,
                size="slight" if is_slight else None,
                amount=self._amount(sure) if has_amount else None,
                outweighs=is_turn and self._outweighs(sure, bool(rest)),
            )
        if is_full and self._rest_side == side:
            share = abs(sum(factor.weight for factor in self._untold)) / strongest
            size = "greater" if share > 1 / TIED else "slight" if share < SLIGHT else None
            if not size and share >= TIED and self._shape == "plain":  # which names the strongest
                size = "equal"
            add([Rest(count=len(self._untold))], size=size, **{"link": None} if size else {})
        for some in _lists(self._named(doubts), _LONGEST_TIE):
            add(some, is_hedged=True, link="also" if found else None)
            found.append(Tested(is_confirmed=False))
        return found

    def _direction(self, side: int) -> Direction:
        """It names what is moved as fully as the sentences before leave necessary."""
        evidence, focus, said = self._evidence, self._focus, self._said
        if evidence.versus is not None:
            label, rival = (evidence.toward, evidence.versus)[::side]
            direction = Direction(side=1, label=label, rival=None if said else rival, of="contest")
        elif said:
            direction = Direction(side=side * (evidence.side_of(focus) or 1), of="it")
        elif evidence.is_regression:
            direction = Direction(side=side, of="estimate")
        else:
            last = [None, *self._before][-1]
            is_fresh = isinstance(last, Score) and last.figure and self._shape != "mixed"
            direction = Direction(
                side=side * evidence.side_of(focus),
                label=None if is_fresh and self._length != "full" else focus,
            )
        said.append(direction)
        return direction

    def _named(self, factors: Sequence[Factor]) -> list[Mention]:
        return [self._mentions[factor] for factor in factors]

    def _on(self, side: int) -> list[Factor]:
        return [factor for factor in self._told if sign(factor.weight) == side]

    def _leaders(self, factors: Sequence[Factor]) -> list[Factor]:
        return [f for f in factors if abs(f.weight) >= TIED * abs(factors[0].weight)]

    def _ranked(self, sure: Sequence[Factor]) -> list[Factor]:
        """The strongest on a side, with those tied with it, if one sentence can name them all."""
        leaders = self._leaders(sure)
        fits = len(leaders) == 1 or _words(self._named(leaders)) <= _LONGEST_TIE
        return leaders if leaders and fits and self._lead(leaders) else []

    def _lead(self, factors: Sequence[Factor]) -> bool:
        """Whether no other on their side is as strong as the weakest, or tied with the first."""
        first, weakest = factors[0].weight, abs(factors[-1].weight)
        others = (f.weight for f in self._evidence.factors if f not in factors)
        return all(w * first <= 0 or abs(w) < min(weakest, TIED * abs(first)) for w in others)

    def _rank(self, leaders: Sequence[Factor]) -> str:
        if len(leaders) > 1:
            return "tied"
        others = [abs(f.weight) for f in self._evidence.factors[:2] if f is not leaders[0]]
        is_far = len(others) == 1 and abs(leaders[0].weight) >= BY_FAR * others[0]
        return "by far" if is_far and self._told[1:] else "most"

    def _amount(self, factors: Sequence[Factor]) -> Figure | None:
        """In the target's units, if one round figure is near each of their weights."""
        sizes = [abs(factor.weight) for factor in factors]
        value = float(f"{sum(sizes) / len(sizes):.2g}")
        is_near = all(abs(value - size) <= 0.09 * size for size in sizes)
        return Figure(value=value, is_hedged=True) if is_near else None

    def _outweighs(self, factors: Sequence[Factor], has_rest: bool) -> bool:
        counted = [*factors, *self._untold * has_rest, *self._on(-self._side)]
        return self._side * sum(factor.weight for factor in counted) > self._evidence.negligible

    @property
    def _rest_side(self) -> int:
        """Which way the untold factors count together, if they matter at all."""
        weight = sum(factor.weight for factor in self._untold)
        floor = max(self._evidence.negligible, FAINT["full"] * abs(self._told[0].weight))
        return sign(weight) if abs(weight) > floor else 0

    def _rest(self, side: int, untold: Sequence[Factor] | None = None) -> list[Rest]:
        """Told where it outweighs each told factor on its side, or the others would mislead."""
        untold = self._untold if untold is None else untold
        weight = side * sum(factor.weight for factor in untold)
        beside = [abs(factor.weight) for factor in self._on(side)]
        floor = max(beside, default=FAINT["standard"] * abs(self._told[0].weight))
        misleads = side == self._side and side * sum(f.weight for f in self._told) <= 0
        if weight <= self._evidence.negligible or not (weight > floor or misleads):
            return []
        own = [abs(factor.weight) for factor in untold if sign(factor.weight) == side]
        weakest = min(beside or [abs(factor.weight) for factor in self._told])
        return [Rest(is_several=len(own) > 1, is_smaller=max(own) <= weakest)]


def _words(told: Told) -> int:
    """About how many they take, with a user's name or phrase counted as one."""

    def of(one: Mention | Rest) -> int:
        if isinstance(one, Rest):
            return 3
        if isinstance(one.value, Gap):
            return 8
        is_compared = bool(one.typical or one.mean or one.band or one.level or one.columns)
        return 2 + 3 * is_compared + max(numbers_in(one), bool(one.value))

    return sum(map(of, told))


def _lists(told: Sequence[_One], longest: int = _LONGEST_LIST) -> list[list[_One]]:
    """One for each sentence."""
    lists: list[list[_One]] = []
    for one in told:
        if not lists or _words([*lists[-1], one]) > longest:
            lists.append([])
        lists[-1].append(one)
    return lists
