"""The inputs of a format 1 narrator's outline and passages."""

from saywhy.language.wording import Wording
from saywhy.planning.plan import Plan, random_for
from saywhy.writing.transformer.cells import Cells
from saywhy.writing.transformer.format_1.entries import entries
from saywhy.writing.transformer.format_1.story import Story
from saywhy.writing.transformer.linearization import Cell, Tokens, linearize, tags
from saywhy.writing.transformer.outlines import PREDICTION, Outline, Passage
from saywhy.writing.transformer.templates import Slot

_STYLES = 8


class MigratedCells:
    def __init__(self, plan: Plan, wording: Wording, seed: int) -> None:
        self._story = story = Story(plan, wording, Cells(plan, wording, has_hints=True).items)
        self._entries = dict(entries(story))
        self._roles = [entry.role for entry in self._entries.values()]
        self._style = random_for(plan.evidence, seed).randrange(_STYLES)
        self._opening, self._body = (
            story.facts(self._roles, is_first) for is_first in (True, False)
        )

    def overview(self) -> Tokens:
        cells, roles = [Cell(["<outline>"], self._body)], self._roles
        cells.append(Cell([PREDICTION], self._story.prediction))
        for n, (topic, entry) in enumerate(self._entries.items()):
            place = tags(nth=roles[:n].count(entry.role) + 1, last=entry.role not in roles[n + 1 :])
            cells.append(Cell([topic], place + entry.weight))
        return linearize(cells)

    def passages(self, outline: Outline) -> list[Passage]:
        told = [[self._entries[t] for t in topics if t != PREDICTION] for topics in outline]
        roles = ["start", *(some[0].role if some else "prediction" for some in told), "end"]
        story, found = self._story, []
        for n, (topics, listed) in enumerate(zip(outline, told, strict=True)):
            before = [entry.role for some in told[:n] for entry in some]
            around = tags(style=self._style, after=roles[n], alike=before.count(roles[n + 1]))
            around += tags(hint_told=len(before), hint_before=roles[n + 2])
            parts = [("<passage>", around + (self._body if n else self._opening), story.names)]
            if PREDICTION in topics:
                parts.append((PREDICTION, story.prediction, story.numbers))
            if any(entry.role == "change" for entry in listed):
                parts.append(("<what_if>", *story.what_if([e.words.get("phrase") for e in listed])))
            for place, entry in enumerate(listed, 1):
                facts = tags(place=place, later=min(len(listed) - place, 2))
                words = {f"{kind} {place}": words for kind, words in entry.words.items()}
                parts.append((f"{{name {place}}}", facts + entry.weight + entry.value, words))
            cells, slots = [], dict[str, Slot]()
            for header, facts, words in parts:
                own = {f"{{{kind}}}": Slot(text) for kind, text in words.items() if text}
                cells.append(Cell([header], [*facts, *(token for token in own if token != header)]))
                slots |= own
            found.append(Passage(linearize(cells), slots))
        return found
