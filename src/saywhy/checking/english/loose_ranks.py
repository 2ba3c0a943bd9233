"""Reads what a loose sentence says of the order of its subjects: "the main reason", "less than"."""

import math
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from saywhy.checking.english.grammar import rules
from saywhy.checking.english.phrases import whole
from saywhy.checking.english.ranks import Group, span_of
from saywhy.checking.english.reading import Reading
from saywhy.checking.english.sentences import POINTS_BACK, Sentence
from saywhy.checking.english.tokens import Match, Token, spelled
from saywhy.checking.english.walk import MOST_LISTED, Subject, Walk
from saywhy.checking.judge.facts import way
from saywhy.data.messages import Message, Rank, Size
from saywhy.language.words import word_set

_NEARLY_TIED = 0.95  # such a pair may be told in either order
_SIDED = word_set("POLAR WELCOME RISK PUSH BACKS HELPS MOVES WAY WORKS_AGAINST CLASS")
_AIMED = word_set("TOWARD FAVOUR AGAINST POINTS_TO")
_NARROWS = word_set("after from beyond of")
_FOR_IT = word_set("REASON CONTRIBUTES LEADS")


class LooseRanks(Struct):
    sentence: Sentence
    walk: Walk
    earlier: Group  # the subjects of the sentences before
    reading: Reading
    _leader: int = 0  # the side of the factor that was put first

    def read(self, tokens: Sequence[Token]) -> None:
        """From the tokens as they were before cues took their words."""
        sentence, letters = self.sentence, spelled(tokens)
        # "After A, the strongest is B" and "among the rest", but not "of all".
        is_narrowed = sentence.opening in _NARROWS and not sentence.has("EACH")
        is_narrowed |= sentence.has("EXCEPT", "DURING")
        for rule in rules("rank", sentence.setting):
            for _, match in rule.pattern.everywhere(tokens, letters):
                [word] = match["rank"] or match.tokens[:1]
                if (group := self._group(match)) and (message := self._message(match, group)):
                    is_sure = message.is_sure and sentence.is_actual(word) and not is_narrowed
                    is_sure &= all(map(self._is_meant, group))
                    self._leader *= is_sure
                    read = word, *match["noun"], *(subject.token for subject in group)
                    message = replace(message, span=span_of(group, word), is_sure=is_sure)
                    self.reading.say(message, *read * is_sure)

    def _is_meant(self, subject: Subject) -> bool:
        """A rank that is given to "this" may be an untold factor's."""
        is_here, name = subject.sentence is self.sentence, subject.name
        is_pointed_at = self.sentence.opening in POINTS_BACK and not self.reading.has_untold
        return name.is_sure and (is_here or is_pointed_at) and not subject.is_rivalled

    def _group(self, match: Match) -> Group:
        """One subject, or as many as are counted."""
        count = whole(match["count"]) or 1
        if name := match.meaning("feature"):
            features = [subject.name.feature for subject in self.walk.found]
            first = features.index(name.feature) if name.feature in features else len(features)
            group = self.walk.found[first : first + count]
        else:
            group = self.walk.spoken_of(match.tokens[0])
        is_plural = any(self.reading.text[token.end - 1] == "s" for token in match["noun"])
        is_known = all(subject.name.feature in self.reading.facts.factors for subject in group)
        return group if is_known and len(group) == count and is_plural == (count > 1) else []

    def _message(self, match: Match, group: Group) -> Message | None:
        facts, told = self.reading.facts, tuple(subject.name.mention() for subject in group)
        if other := match.meaning("beside"):
            is_more = way(match.meaning("bound") or 1) > 0 and not match["turn"]
            low, high = (_NEARLY_TIED, math.inf) if is_more else (0, 1 / _NEARLY_TIED)
            size = Size(factors=told, low=low, high=high, beside=other.mention())
            is_another = other.feature != told[0].feature
            return replace(size, is_sure=other.is_sure) if is_another else None
        [rank], side = match["rank"], way(facts.factors[told[0].feature].weight)
        if rank.kind == "LEAST":
            return None if match["side"] else self._least(group)
        if rank.kind == "FOLLOWED_BY":
            next_one = Rank(factors=told, place=0, is_within_side=side == self._leader)
            return replace(next_one, is_rough=True) if self._leader else None
        # "The largest negative effect" names a side, and "the main factor" may mean the outcome's.
        kinds = {token.kind for name in ("side", "noun", "between") for token in match[name]}
        kinds |= {token.kind for token in match.after[:4]} & _AIMED
        is_for_it = side == facts.outcome_side
        is_a_reason = rank.kind == "MAIN" and (is_for_it or not match["noun"])
        has_side = not kinds.isdisjoint(_SIDED | _AIMED) or (
            is_for_it and not kinds.isdisjoint(_FOR_IT)
        )
        # So do "lowers it more than anything else", "what helped most" and "the biggest obstacle".
        has_side |= rank.kind in ("ABOVE_ALL", "MOST") or match.precedes("OF")
        has_side |= any(noun.kind in ("WORD", "MAKE") for noun in match["noun"])
        place = rank.meaning or 1
        self._leader = side * (rank.meaning is None)
        message = Rank(factors=told, place=place, is_within_side=is_a_reason or has_side)
        return None if rank.meaning == 0 else replace(message, is_rough=True)

    def _least(self, group: Group) -> Size:
        """It is no stronger than any that were told before it, nor than the strongest."""
        factors, own = self.reading.facts.factors, group[0].name
        names = (subject.name for subject in self.earlier[-MOST_LISTED:] if subject.is_sure)
        others = [one for one in names if one.feature in factors and one.feature != own.feature]
        weakest = min(others, key=lambda one: abs(factors[one.feature].weight), default=None)
        if weakest is None:
            return Size(factors=(own.mention(),), low=0, high=_NEARLY_TIED)
        high = 1 / _NEARLY_TIED
        return Size(factors=(own.mention(),), low=0, high=high, beside=weakest.mention())
