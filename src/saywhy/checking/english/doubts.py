"""In a free text, a number beside a name that is not the feature's value may be something else."""

from functools import cache
from typing import Any

from saywhy.checking.english.numbers import Number, fits
from saywhy.checking.english.paraphrases import TELLING
from saywhy.checking.english.reading import Reading
from saywhy.checking.english.sentences import Sentence
from saywhy.checking.english.stated import Column
from saywhy.checking.english.tokens import Match
from saywhy.data.messages import Figure
from saywhy.data.values import Value

Fields = dict[str, Any]  # of a Mention

_COUNTS_ANYTHING = 5  # below this, as in "two things"


class Doubts:
    def __init__(self, sentence: Sentence, reading: Reading) -> None:
        self._sentence, self._reading, self._holdings = sentence, reading, reading.holdings
        self._is_told = cache(self._has_number)

    def about(self, fields: Fields, match: Match, column: Column) -> Fields | None:
        """The fields with their `is_sure`, or None if the number is surely something else."""
        figure, typical, factor = fields.get("value"), fields.get("typical"), column.factor
        is_free, is_sure = self._reading.is_free, not match.follows("NOT", "NO", within=2)
        if isinstance(figure, Figure) and not fits(figure, factor.value):
            sign = match.meaning("value").sign
            is_a_weight = fits(figure, factor.weight) or fits(figure, -factor.weight)
            is_a_weight |= bool(sign) and is_free
            if sign == "+" or (match["may_weigh"] and is_a_weight):
                return None
            if is_free:
                is_elsewhere = not match["own"] and self._is_told(factor.value)
                is_elsewhere |= match.follows("TYPICAL", within=3)  # "the average loan size of 9"
                if is_elsewhere or not isinstance(factor.value, int | float):
                    return None
                is_sure &= not (is_a_weight or self._is_no_value(match, column))
        if isinstance(typical, Figure) and is_free and not fits(typical, factor.typical):
            # "A below-average income of 900".
            if fits(typical, factor.value) or not isinstance(factor.typical, int | float):
                return None
            number = match.meaning("typical")
            is_sure &= not (match.precedes("POINTS") or self._is_no_typical(number, column))
            fields["typical"] = number.figure(is_hedged=True, is_rough=True)
        is_a_bare_answer = any(token.kind in ("YES", "NO") for token in match["value"])
        is_sure &= self._sentence.is_plain or not is_a_bare_answer
        return fields | {"is_sure": is_sure and fields.get("is_sure", True)}

    def _is_no_value(self, match: Match, column: Column) -> bool:
        """Whether the record has another use for the number, or the text has the true one too."""
        token, factor, holdings = match["value"][-1], column.factor, self._holdings
        number, is_stray = token.meaning, bool(match["stray"])
        uses = holdings.in_values, holdings.in_typicals, holdings.in_weights
        is_a_count = number.is_spelled and number.value < _COUNTS_ANYTHING
        is_also_told = factor.value in self._reading.numbers and factor.value not in range(TELLING)
        is_compared = any(one.kind in ("LEVEL", "COMPARE", "THAN") for one in match.after[:4])
        return (
            not column.is_plainly_a_value(token, is_stray=is_stray)
            or holdings.in_factor(number, factor)
            or holdings.in_prediction(number)
            or (self._sentence.has("TYPICAL") and fits(number.figure(), factor.typical))
            or (match.follows("ADDS", "MOVES", "HELPS") and holdings.in_weights(number))
            or (is_compared and holdings.is_distance(number, factor))
            or (is_also_told and not holdings.in_values(number))  # or else two are swapped
            or (is_stray and (is_a_count or any(use(number) for use in uses)))
        )

    def _is_no_typical(self, number: Number, column: Column) -> bool:
        """With a percentile, the record's typical value is a median, and the text's a mean."""
        factor, holdings = column.factor, self._holdings
        if factor.percentile or number.sign or column.is_a_stray_share(number):
            return True
        uses = holdings.in_typicals, holdings.in_weights, holdings.in_prediction
        return holdings.in_factor(number, factor) or any(use(number) for use in uses)

    def _has_number(self, value: Value) -> bool:
        numbers = (token.meaning for token in self._sentence.tagged if token.kind == "NUMBER")
        return any(fits(number.figure(is_rough=True), value) for number in numbers)
