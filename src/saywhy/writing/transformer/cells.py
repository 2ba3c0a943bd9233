"""A plan's messages as the transformer's input: tags that it reads, and slots that it can copy.

Both are named after the fields of the messages, so a new kind of message needs no code here.
Trained narrators depend on them, so a tag or a slot never changes its meaning.

A text is written in two steps. The outline says what each passage tells, and then each passage,
mostly one sentence, is written from its own cells. Far more rows share a passage's input than a
whole text's, and each distinct input is decoded once.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from msgspec import Struct, field
from msgspec.structs import asdict, fields, replace

from saywhy.data import messages
from saywhy.data.messages import Message
from saywhy.data.values import Value
from saywhy.language.nouns import Term
from saywhy.language.wording import Forms, Wording
from saywhy.language.words import COUNTS, excerpt, joined, starts_with_gerund, unbracketed
from saywhy.planning.plan import Plan
from saywhy.writing.transformer.hints import Hints
from saywhy.writing.transformer.linearization import Cell, Tokens, linearize, tags
from saywhy.writing.transformer.outlines import PREDICTION, Outline, Passage
from saywhy.writing.transformer.templates import Slot
from saywhy.writing.writer import Scope, Writer

_LISTED = messages.Mention, messages.Rest, messages.Segment  # a style may group these as it likes
PARTICULAR = messages.Figure, messages.Range, messages.Category, messages.Moment


class Item(Struct, eq=False):
    """One cell: a message, or one of the factors, changes or segments that a message lists."""

    message: Message
    parent: "Item | None" = None
    tags: list[str] = field(default_factory=list)
    slots: dict[str, str] = field(default_factory=dict)  # their words, by name
    hints: list[str] = field(default_factory=list)
    topic: str | None = None  # what an outline calls it; a message with a list comes with that
    is_spare: bool = False

    def slot(self, name: str) -> Slot:
        return Slot(self.slots[name], (self, name))


class Cells:
    def __init__(self, plan: Plan, wording: Wording, *, has_hints: bool) -> None:
        evidence = plan.evidence
        self._wording, self._writer = wording, Writer(wording)
        self._hints = Hints(plan, wording.glossary) if has_hints else None
        outcome = evidence.prediction.label if evidence.has_outcome else evidence.toward
        rival = evidence.other_than(outcome) if evidence.is_binary else evidence.runner_up
        self._roles: dict[Value, str] = {rival: "rival", outcome: "outcome"}
        self._roles.pop(None, None)
        self.names = Item(Message(), tags=tags(task=wording.task))  # for any passage to use
        classes = {role: wording.classes[label] for label, role in self._roles.items()}
        for name, forms in (wording.constants | classes).items():
            _add_forms(self.names, name, forms)
        if has_hints and wording.target and wording.target.spoken not in self.names.slots.values():
            self.names.slots["target label"] = wording.target.spoken
        self.items = list(self._items(plan.messages))
        self._name_topics([factor.name for factor in evidence.factors if factor.told])
        for message in self._hints.spare(list(self._roles)[::-1]) if self._hints else ():
            self.items.append(replace(self._item(message), topic=PREDICTION, is_spare=True))

    def overview(self) -> Tokens:
        """The input from which the outline is written."""
        has_opening = any(item.topic == PREDICTION and not item.is_spare for item in self.items)
        hints = self._hints.of_prediction if self._hints else []
        cells = [Cell([PREDICTION], [*tags(empty=not has_opening), *hints])]
        before, parent = PREDICTION, None
        for item in self.items:
            if item.topic and item.topic != PREDICTION:
                opens = item.parent or item
                said = [] if opens is parent else [_kind(opens), *opens.tags]
                cells.append(Cell([item.topic], [f"<after:{before[1:-1]}>", *said, *item.hints]))
                before, parent = item.topic, opens
        return linearize(cells)

    def passages(self, outline: Outline) -> list[Passage]:
        told = [[i for topic in some for i in self.items if i.topic == topic] for some in outline]
        leading = [some[0].message if some else None for some in told]
        around = self._hints.of_passages(leading) if self._hints else [[]] * len(told)
        return list(map(self._passage, told, around))

    def _passage(self, items: Sequence[Item], around: Sequence[str]) -> Passage:
        slots = {f"{{{name}}}": self.names.slot(name) for name in self.names.slots}
        cells = [Cell(["<passage>"], [*self.names.tags, *slots, *around])]

        def add(item: Item, pattern: str, place: list[str]) -> None:
            own = {f"{{{pattern.format(name)}}}": item.slot(name) for name in item.slots}
            cells.append(Cell([_kind(item)], [*place, *item.tags, *own, *item.hints]))
            slots.update(own)

        wholes, seen = list(dict.fromkeys(item.parent or item for item in items)), Counter[str]()
        for place, item in enumerate(wholes, 1):
            seen[kind := _kind(item)[1:-1]] += 1
            add(item, f"{kind}.{{}} {seen[kind]}", tags(at=None if item.is_spare else place))
        listed = [item for item in items if item.parent]
        for nth, item in enumerate(listed, 1):
            later = [other.parent is item.parent for other in listed[nth:]]
            at = tags(nth=nth, of=wholes.index(item.parent or item) + 1, later=min(sum(later), 2))
            add(item, f"{{}} {nth}", at + tags(hint_later=self._hints and min(len(later), 2)))
        return Passage(linearize(cells), slots)

    def _items(self, planned: Sequence[Message]) -> Iterator[Item]:
        for before, message in zip([None, *planned], planned, strict=False):
            if not isinstance(message, messages.Paragraph):
                yield (whole := self._item(message))
                whole.tags += tags(paragraph=isinstance(before, messages.Paragraph))
                listed = listed_in(message)
                if isinstance(message, messages.Effect):  # its order claims nothing
                    listed.sort(key=lambda one: (type(one) is messages.Rest, self._is_gerund(one)))
                yield from (self._item(one, whole) for one in listed)

    def _is_gerund(self, message: Message) -> bool:
        """Such a factor would seem to take in the next, as in "having no savings and a loan"."""
        return starts_with_gerund(self._writer.say(message).words)

    def _name_topics(self, strongest_first: Sequence[str]) -> None:
        """All that comes before the first list is the prediction."""
        parents, seen = {item.parent for item in self.items}, Counter[str]()
        for item in (item for item in self.items if item not in parents):
            kind, feature = _kind(item)[1:-1], getattr(item.message, "feature", None)
            if not (item.parent or seen):
                item.topic = PREDICTION
                continue
            is_factor = item.parent and feature and hasattr(item.parent.message, "factors")
            seen[kind] += not is_factor
            nth = strongest_first.index(feature or "") + 1 if is_factor else seen[kind]
            item.topic = f"{{{'factor' if is_factor else kind} {nth}}}"

    def _item(self, message: Message, parent: Item | None = None) -> Item:
        item = Item(message, parent)
        if parent and isinstance(parent.message, messages.Reason):
            item.tags += tags(gerund=self._is_gerund(message))
        if self._hints:
            item.message, item.hints = self._hints.on(message, parent.message if parent else None)
        self._add_fields(item, item.message, "")
        return item

    def _add_fields(self, item: Item, message: Message, prefix: str) -> None:
        wording, values = self._wording, asdict(message)
        term = wording.score
        if "feature" in values:
            term = wording.terms[values["feature"]]
            term = replace(term, is_code=True) if values["kind"] == "category" else term
        for name, default in _defaults(type(message)).items():
            if values[name] is not default:
                self._add(item, prefix + name, values[name], term)

    def _add(self, item: Item, name: str, value: Any, term: Term) -> None:
        wording = self._wording
        match name.rpartition(".")[2], value:
            case "feature", _:
                _add_noun(item, wording.features[value, asdict(item.message)["kind"]])
                if self._hints and item.slots["feature"] != term.spoken:
                    item.slots["feature label"] = term.spoken
            case "phrase" | "band", _:
                forms = wording.phrase(value)
                form = next((form for form in forms.by_name if form != "quoted"), "quoted")
                said = forms.by_name[form]
                if form == "aside":  # to a narrator, it is one more word for a value
                    form, said = "word", unbracketed(said)
                item.tags += tags(**{name: form or "noun"}, plural_phrase=forms.is_plural)
                item.slots |= {"phrase": said, "phrase quoted": forms.by_name["quoted"]}
                item.slots |= {"phrase written": value} if self._hints else {}
            case "label" | "rival", _:
                role = self._roles.get(value)
                item.tags += [f"<{name}:{role or 'own'}>"]
                _add_forms(item, name, Forms({}) if role else wording.classes[value])
            case "query" | "quote", _:
                item.slots[name] = excerpt(value)
            case "count" | "times" | "number", _:
                item.tags += [f"<{name}:{min(value, 3)}>"] * (name != "number")
                item.slots[name] = Term("").written(value)
                if name == "count" and value in COUNTS:
                    item.slots["count word"] = COUNTS[value]
            case "columns", _:
                item.slots[name] = joined([self._writer.say(one).words for one in value])
            case _, _ if isinstance(value, PARTICULAR):
                scope = Scope(term, is_second=name in ("typical", "mean", "former"))
                item.slots[name] = self._writer.say(value, scope).words
                item.tags += [f"<{name}:{type(value).__name__}>"] * (name == "value")
                if self._hints and asdict(value).get("bound"):
                    item.hints += tags(hint_bound=name)
            case _, Message() if not isinstance(value, _LISTED):
                item.tags += [f"<{name}:{type(value).__name__}>"] * (name == "value")
                self._add_fields(item, value, f"{name}.")
            case _, bool() | int() | str():
                item.tags += [f"<{name}:{value}>"]


@cache
def _defaults(kind: type[Message]) -> dict[str, Any]:
    return {f.name: f.default for f in fields(kind) if f.name not in kind.unmeant - {"kind"}}


def listed_in(message: Message) -> list[Message]:
    """Its factors, changes or segments."""
    return [one for one in message.parts if isinstance(one, _LISTED)]


def _kind(item: Item) -> str:
    return f"<{'spare ' * item.is_spare}{type(item.message).__name__}>"


def _add_forms(item: Item, name: str, forms: Forms) -> None:
    """A form that repeats an earlier one needs only a tag."""
    item.tags += [f"<plural {name}>"] * forms.is_plural
    seen = set()
    for form, words in sorted(forms.by_name.items()):
        if words in seen:
            item.tags.append(f"<{name} {form}>")
        else:
            item.slots[f"{name} {form}".strip()] = words
        seen.add(words)


def _add_noun(item: Item, forms: Forms) -> None:
    """The network writes the article, so that a house style can put "your" in its place."""
    by_name = forms.by_name
    noun, article = by_name.get("noun", by_name[""]), by_name.get("article", "").strip()
    item.slots |= {"feature": noun} | ({"owner": article} if article not in ("", "a") else {})
    item.tags += tags(
        measure=forms.measure != "other" and forms.measure,
        quoted="noun" not in by_name,
        plural=forms.is_plural,
        countable=article == "a",
        definite=by_name[""] == f"the {noun}",
        amount=getattr(item.message, "is_change", False) and "amount" in by_name,
    )
