"""A plan as the transformer's inputs.

A text is written in two steps. The outline says which cells each passage tells, and then each
passage, mostly one sentence, is written from its cells alone. Far more rows share a passage's input
than a whole text's, and each distinct input is decoded once.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from saywhy.data.evidence import MOST_CHANGES, Factor
from saywhy.language.wording import Wording
from saywhy.planning.plan import Plan
from saywhy.writing.account import Account
from saywhy.writing.descriptions import Description, describe_changes, in_common
from saywhy.writing.supposition import Supposition
from saywhy.writing.transformer import tags
from saywhy.writing.transformer.linearization import Cell, Tokens, linearize
from saywhy.writing.transformer.templates import Slot

MOST_FACTORS = 8
STYLES = 8

_PREDICTION, _BREAK = "{prediction}", "<break>"
_FACTORS = tuple(f"{{factor {number}}}" for number in range(1, MOST_FACTORS + 1))
_CHANGES = tuple(f"{{change {number}}}" for number in range(1, MOST_CHANGES + 1))


class Topic(NamedTuple):
    """What one passage tells."""

    prediction: bool
    factors: tuple[int, ...]


Outline = Sequence[Topic]


class Passage(NamedTuple):
    source: Tokens
    slots: dict[str, Slot]  # by their tokens in the source


class Entry(NamedTuple):
    """One told factor or, after those, one change of the what-if."""

    factor: Factor
    weight_tags: list[str]
    value_tags: list[str]
    particulars: dict[str, str]


class Sheet:
    def __init__(self, plan: Plan, wording: Wording, described: Mapping[str, Description]) -> None:
        self.plan, self._described = plan, list(described.values())
        self._story, self._prediction = tags.of_story(plan), tags.of_prediction(plan, wording)
        self._names, self.numbers = tags.names(plan, wording), tags.numbers(plan, wording)
        if plan.evidence.sequence:
            account = Account(plan, wording)
            self._story += tags.of_account(account, plan)
            self._names |= tags.account_slots(account, wording)
            self.entries = [
                Entry(part.first, tags.of_part(part, plan), [], account.particulars(part))
                for part in account.told
            ]
        else:
            self._prediction += tags.of_rest(plan)
            self.entries = [
                Entry(
                    d.factor, tags.of_weight(d.factor, plan), tags.of_value(d), tags.particulars(d)
                )
                for d in self._described
            ]
        self._roles = [tags.role(entry.factor, plan) for entry in self.entries]
        self.told = len(self.entries)
        self._tokens = list(_FACTORS[: self.told])
        self._what_if: tuple[list[str], dict[str, str]] = [], {}
        if plan.evidence.what_if is not None:
            self._suppose(Supposition(plan.evidence, wording), describe_changes(plan, wording))
        shared = self._names | self.numbers | self._what_if[1]
        self.fills = {Slot(kind): text for kind, text in shared.items()}
        for index, entry in enumerate(self.entries):
            self.fills |= {Slot(kind, index): text for kind, text in entry.particulars.items()}

    def _suppose(self, supposed: Supposition, changes: Sequence[Description]) -> None:
        facts, slots = tags.of_what_if(supposed, changes), tags.what_if_slots(supposed)
        if not changes:  # that none was found is a closing remark on the prediction
            self._prediction += facts
            self.numbers |= slots
            return
        self._what_if = facts, slots
        self._described += changes
        self._tokens += _CHANGES[: len(changes)]
        self._roles += ["change"] * len(changes)
        self.entries += [
            Entry(one.factor, tags.tags(role="change"), tags.of_value(one), tags.particulars(one))
            for one in changes
        ]

    def overview(self) -> Tokens:
        """The input from which the outline is written."""
        cells = [Cell(["<outline>"], self._story), Cell([_PREDICTION], self._prediction)]
        for index, role in enumerate(self._roles):
            in_role = tags.tags(
                nth=self._roles[:index].count(role) + 1, last=role not in self._roles[index + 1 :]
            )
            cells.append(Cell([self._tokens[index]], [*in_role, *self.entries[index].weight_tags]))
        return linearize(cells)

    def read_outline(self, tokens: Tokens) -> Outline | None:
        """None unless the tokens name every factor once."""
        named = sorted(token for token in tokens if token not in (_PREDICTION, _BREAK))
        if named != sorted(self._tokens):
            return None
        runs = (list(run) for is_break, run in groupby(tokens, _BREAK.__eq__) if not is_break)
        return [
            Topic(_PREDICTION in run, tuple(self._tokens.index(t) for t in run if t != _PREDICTION))
            for run in runs
        ]

    def outline_tokens(self, outline: Outline) -> Tokens:
        tokens: list[str] = []
        for topic in outline:
            named = (self._tokens[index] for index in topic.factors)
            tokens += [_BREAK, *[_PREDICTION] * topic.prediction, *named]
        return tuple(tokens[1:])

    def passages(self, outline: Outline, style: int) -> list[Passage]:
        return [self._passage(outline, position, style) for position in range(len(outline))]

    def _passage(self, outline: Outline, position: int, style: int) -> Passage:
        topic, earlier, later = outline[position], outline[:position], outline[position + 1 :]
        told = [self._roles[index] for before in earlier for index in before.factors]
        context = tags.tags(
            style=style,
            after=self._role(earlier[-1]) if earlier else "start",
            alike=told.count(self._role(topic)),
            hint_told=len(told),
            hint_before=self._role(later[0]) if later else "end",
        )
        slots = {f"{{{kind}}}": Slot(kind) for kind in self._names}
        cells = [Cell(["<passage>"], [*context, *self._story, *slots])]
        shared = [(_PREDICTION, self._prediction, self.numbers)] * topic.prediction
        if any(index >= self.told for index in topic.factors):
            shared.append(("<what_if>", *self._what_if))
        for header, facts, kinds in shared:
            numbers = {f"{{{kind}}}": Slot(kind) for kind in kinds}
            cells.append(Cell([header], [*facts, *numbers]))
            slots |= numbers
        for place, (index, listed) in enumerate(self._listed(topic.factors), 1):
            entry = self.entries[index]
            own = {f"{{{kind} {place}}}": Slot(kind, index) for kind in entry.particulars}
            name, *others = own
            cells.append(Cell([name], [*listed, *entry.weight_tags, *entry.value_tags, *others]))
            slots |= own
        return Passage(linearize(cells), slots)

    def _listed(self, factors: Sequence[int]) -> Iterator[tuple[int, list[str]]]:
        """Each factor with its place in the passage, and in any run of which one thing is said."""
        described = [self._described[index] for index in factors if self._described]
        common = in_common(described, self.plan.length)
        # A brief text lists the main reason with the further ones.
        groups = [role.replace("main", "further") for role in self._roles]
        keys = {i: (groups[i], said or i) for i, said in zip_longest(factors, common)}
        for _, neighbours in groupby(factors, keys.get):
            run = list(neighbours)
            for index in run:
                yield (
                    index,
                    tags.tags(
                        place=factors.index(index) + 1,
                        later=min(len(factors) - factors.index(index) - 1, 2),
                        together=len(run) > 1 and ("both" if len(run) == 2 else "all"),
                        same=index != run[0],
                    ),
                )

    def _role(self, topic: Topic) -> str:
        return self._roles[topic.factors[0]] if topic.factors else "prediction"
