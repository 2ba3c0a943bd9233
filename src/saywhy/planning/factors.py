"""The body of a text: which way each told factor counts. It changes side at most once."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TypeVar

from saywhy.data import messages as m
from saywhy.data.evidence import Evidence, Factor
from saywhy.data.explanation import Length
from saywhy.data.values import sign
from saywhy.planning.mentions import Mentions, numbers_in
from saywhy.planning.shapes import Outline, side_of_average
from saywhy.planning.strengths import Strengths, amount_of, tied_with_first

# The words of a list that keep its sentence within 25, as more words stand around it.
_ALONE, _RANKED, _JOINED = 16, 12, 10

Told = Sequence[m.Mention | m.Rest]
_One = TypeVar("_One", bound=m.Mention | m.Rest)


class Factors:
    def __init__(
        self,
        evidence: Evidence,
        length: Length,
        mentions: Mentions,
        before: Sequence[m.Message],
        outline: Outline,
    ) -> None:
        self._evidence, self._mentions, self._before = evidence, mentions, before
        self._is_brief, self._is_full = length == "brief", length == "full"
        self._strengths, self._shape = Strengths(evidence, outline), outline.shape
        self._side, self._focus = outline.side, outline.focus
        self._is_in_units = evidence.scale == "value" and evidence.method != "lime"
        self._last, self._has_direction = before[-1] if before else None, False

    def messages(self) -> list[m.Message]:
        strengths, side, is_mixed = self._strengths, self._side, self._shape == "mixed"
        has_amount = self._is_in_units and not is_mixed and self._mentions.take(1)
        if self._is_full:
            self._mentions.take(1)  # how many other factors there are
        self._mentions.fill()
        if not strengths.told:
            return [m.NoStandout()]
        if self._evidence.is_unsigned:
            return list(self._by_size())
        is_doubted = self._evidence.is_uncertain(strengths.told[0])
        if self._is_brief and not (is_mixed or is_doubted) and strengths.on[side]:
            return self._briefly()
        is_turning = self._shape == "outweighed" and not is_doubted
        first = sign(strengths.told[0].weight) if is_turning or is_mixed else side
        first = (is_mixed and side_of_average(self._evidence)) or first
        first = first if strengths.on[first] else -first
        found = self._balance()
        if is_mixed and (strengths.on[-first] or strengths.rest(-first)):
            found.append(m.BothWays())
        # "Does most" needs others to be set against. A contest's wording names them itself.
        has_others = self._is_full or len(strengths.told) > 1 or strengths.rest(side)
        is_ranked = first == side and not is_mixed
        is_ranked &= bool(has_others) or self._evidence.versus is not None
        # A reason that follows the outcome at once, and counts against it, needs its "but".
        is_bare = not found and isinstance(self._last, m.Outcome)
        is_away = is_bare and first == -self._evidence.outcome_side
        found += self._of_side(first, is_ranked=is_ranked, amount=has_amount, is_contrast=is_away)
        found += self._of_side(-first, is_contrast=is_turning or self._shape == "against")
        return [*found, self._whole_rest()] if self._is_full and strengths.untold else found

    def _whole_rest(self) -> m.Effect:
        side, size = self._strengths.rest_side, self._strengths.rest_size
        rest = (m.Rest(count=len(self._strengths.untold)),)
        if not side:
            return m.Effect(factors=rest, direction=m.Direction(side=0))
        # Only the plain shape has named the strongest factor, which the rest might equal.
        size = None if size == "equal" and self._shape != "plain" else size
        return m.Effect(factors=rest, direction=self._direction(side), size=size)

    def _balance(self) -> list[m.Message]:
        """Where no average has shown that the factors lead away from the outcome, or where to."""
        evidence, side, focus = self._evidence, self._side, self._focus
        if not evidence.has_outcome:
            return [m.Balance(direction=self._direction(side))] if side else []
        averages = (one.average for one in self._before if isinstance(one, m.Score))
        if self._shape != "against" or any(averages):
            return []
        if self._is_brief and evidence.output_of(focus) and evidence.average_of(focus):
            label = None if evidence.is_in_points else focus
            return [m.Score(label=label, side=side * evidence.side_of(focus), link="but")]
        return [m.Balance(direction=self._direction(side), link="but")]

    def _briefly(self) -> list[m.Message]:
        """The paper's form: the outcome, because of the strongest factors of the leading side."""
        strengths, side, found = self._strengths, self._side, self._balance()
        if self._evidence.is_regression and len(self._before) == 1:  # an estimate with no average
            found = [m.Balance(direction=self._direction(side))]
        rest = strengths.brief_rest()
        reasons: Told = [*self._named(strengths.on[side]), *rest]
        others: Told = [*self._named(strengths.on[-side]), *strengths.rest(-side)]
        last, is_main = [*self._before, *found][-1], not rest and strengths.lead(strengths.on[side])
        joins = last.link != "with" and type(last) is not m.CutOff and _words(reasons) <= _JOINED
        found += [m.Reason(factors=(*reasons,), is_main=is_main, link="with" if joins else None)]
        if others:
            found += [m.Effect(factors=(*others,), direction=self._direction(-side), link="but")]
        return found

    def _by_size(self) -> Iterator[m.Message]:
        leaders = tied_with_first(told := self._strengths.told)
        lists = _lists(self._named(leaders)) + _lists(self._named(told[len(leaders) :]))
        return (m.Rank(factors=some, place=int(not at)) for at, some in enumerate(lists))

    def _of_side(
        self, side: int, *, is_ranked: bool = False, amount: bool = False, is_contrast: bool = False
    ) -> list[m.Message]:
        """Its leaders, its other factors with any rest, and then those that are in doubt."""
        strengths, is_uncertain = self._strengths, self._evidence.is_uncertain
        sure = [factor for factor in strengths.on[side] if not is_uncertain(factor)]
        found: list[m.Message] = []
        link: m.Link = "but" if is_contrast else None
        leaders = tied_with_first(sure) if is_ranked and sure else []
        fits = len(leaders) == 1 or _words(self._named(leaders)) <= _RANKED
        if leaders and fits and strengths.lead(leaders):
            found.append(
                m.Effect(
                    factors=tuple(self._named(leaders)),
                    direction=self._direction(side),
                    rank=strengths.rank(leaders),
                    amount=amount_of(leaders) if amount else None,
                    link=link,
                )
            )
            sure = sure[len(leaders) :]
        rest = [] if self._is_full else strengths.rest(side)
        listed: Told = [*self._named(sure), *rest]
        lists = _lists(listed)
        is_slight = self._is_full and not is_contrast and strengths.are_slight(sure)
        is_lone = self._is_in_units and len(sure) == 1 and not (rest or is_contrast or is_slight)
        size = amount_of(sure) if is_lone and self._mentions.take(1) else None
        is_turn = is_contrast and side == self._side and bool(strengths.on[-side])
        outweighs = is_turn and len(lists) == 1 and strengths.outweigh(sure, with_rest=bool(rest))
        for some in lists:
            found.append(
                m.Effect(
                    factors=some,
                    direction=self._direction(side),
                    size="slight" if is_slight else None,
                    amount=size,
                    outweighs=outweighs,
                    link=("too", "also")[len(found) % 2] if found else link,
                )
            )
        doubts = list(filter(is_uncertain, strengths.on[side]))
        for some in _lists(self._named(doubts), _RANKED) if doubts else ():
            link, direction = "also" if found else None, self._direction(side)
            found.append(m.Effect(factors=some, direction=direction, is_hedged=True, link=link))
            found.append(m.Tested(is_confirmed=False, is_several=len(some) > 1))
        return found

    def _direction(self, side: int) -> m.Direction:
        """It names what is moved as fully as the sentences before leave necessary."""
        evidence, is_first, self._has_direction = self._evidence, not self._has_direction, True
        if evidence.versus is not None:
            label, rival = (evidence.toward, evidence.versus)[::side]
            return m.Direction(side=1, label=label, rival=rival if is_first else None, of="contest")
        way = side * (evidence.side_of(self._focus) or 1)
        if not is_first or evidence.is_regression:
            return m.Direction(side=way, of="estimate" if is_first else "it")
        if evidence.is_in_points:
            return m.Direction(side=way, of="score")
        # The sentence before gave the chance, if only its cut-off came after.
        last = self._last
        is_given = isinstance(last, m.Score) and (last.figure or last.side)
        is_given = is_given or (isinstance(last, m.CutOff) and last.link == "but")
        is_fresh = is_given and self._shape != "mixed"
        return m.Direction(side=way, label=None if is_fresh and not self._is_full else self._focus)

    def _named(self, factors: Sequence[Factor]) -> list[m.Mention]:
        return [self._mentions[factor] for factor in factors]


def _words(told: Told) -> int:
    return sum(map(_length, told))


@lru_cache(maxsize=4096)
def _length(one: m.Mention | m.Rest) -> int:
    """About how many words it takes, with a user's name or phrase counted as one."""
    if isinstance(one, m.Rest):
        return 3
    if isinstance(one.value, m.Gap):
        return 8
    is_compared = bool(one.typical or one.mean or one.band or one.level or one.columns)
    return 2 + 3 * is_compared + max(numbers_in(one), bool(one.value))


def _lists(told: Sequence[_One], longest: int = _ALONE) -> list[tuple[_One, ...]]:
    """One for each sentence."""
    lists: list[tuple[_One, ...]] = []
    words = longest
    for one in told:
        if (words := words + _length(one)) > longest:
            lists.append(())
            words = _length(one)
        lists[-1] += (one,)
    return lists
