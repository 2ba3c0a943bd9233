"""The road from Evidence to an Explanation: plan, write, read back, and judge."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from saywhy.checking.checker import MOST_WORDINGS, Checker, Checkers
from saywhy.data.context import Context
from saywhy.data.evidence import Evidence
from saywhy.data.excerpts import Excerpts
from saywhy.data.explanation import Explanation
from saywhy.data.memo import Memo
from saywhy.errors import SaywhyError
from saywhy.planning.mentions import Values
from saywhy.planning.plan import Plan, plan
from saywhy.settings import Settings
from saywhy.writing.narrators import GRAMMAR, Batch
from saywhy.writing.statements import with_statements
from saywhy.writing.writer import Writer

_OF_A_TEXT = "text", "narrator", "verdict", "fallback"


class Pipeline:
    def __init__(self, settings: Settings, signature: str, context: Context) -> None:
        self._settings, self.signature, self._context = settings, signature, context
        self._checkers, self._excerpts = Checkers(settings.glossary), Excerpts(settings.glossary)
        self._values = Values(settings.glossary, settings.length)
        self._writers = Memo(Writer, MOST_WORDINGS)

    def __call__(self, ids: Sequence[str], found: Sequence[Evidence]) -> list[Explanation]:
        """A few rows at a time, whose objects then stay in the processor's cache."""
        size = self._settings.narrator.batch
        parts = (slice(first, first + size) for first in range(0, len(found), size))
        return [one for part in parts for one in self._told(ids[part], found[part])]

    def _told(self, ids: Sequence[str], found: Sequence[Evidence]) -> list[Explanation]:
        settings, checkers = self._settings, list(map(self._checkers, found))
        wordings = [checker.wording for checker in checkers]
        given = settings.glossary, settings.length, settings.seed, self._values
        plans = list(map(with_statements, [plan(one, *given) for one in found], wordings))
        records = map(self._record, ids, plans)
        offered = settings.narrator.candidates(Batch(records, plans, wordings, settings.seed))
        return list(map(self._checked, ids, plans, checkers, offered))

    def _checked(self, id: str, plan: Plan, checker: Checker, texts: Iterable[str]) -> Explanation:
        """With the first text that passes the check. The phrasebook's come last."""
        for narrator, text in self._offers(id, plan, checker, texts):
            if checker.passes(text, plan.evidence):
                return self._explanation(id, plan, text, narrator)
        raise SaywhyError(
            f"No text passed the check ({checker.faults(text, plan.evidence)[0].reason}). This "
            "happens when two columns, classes or glossary phrases read the same; give them "
            "distinct labels in a glossary."
        )

    def _offers(
        self, id: str, plan: Plan, checker: Checker, texts: Iterable[str]
    ) -> Iterator[tuple[str, str]]:
        """Each text with who wrote it. The next is asked for only when one has failed."""
        narrator = self._settings.narrator
        for left in range(narrator.repairs, -1, -1):
            failed = []
            for text in texts:
                yield narrator.name, text
                failed.append(text)
            if not (left and failed):
                break
            fewest = min((checker.faults(text, plan.evidence) for text in failed), key=len)
            texts = narrator.repaired(self._record(id, plan), fewest)
        yield GRAMMAR, self._writers[checker.wording].write(plan.messages)
        # With every name in quotes, for names that mimic the words around them.
        yield GRAMMAR, Writer(checker.wording.quoting()).write(plan.messages)

    def _explanation(self, id: str, plan: Plan, text: str, narrator: str) -> Explanation:
        words = self._excerpts(plan.evidence)
        return Explanation(
            id=id,
            text=text,
            narrator=narrator,
            verdict="supported",
            signature=self.signature,
            _evidence=replace(
                plan.evidence,
                wording=words if narrator == GRAMMAR else self._excerpts.with_style(words, text),
            ),
            _kind=plan.evidence.kind,
            _length=plan.length,
            _is_fallback=narrator != self._settings.narrator.name,
            _context=self._context,
        )

    def _record(self, id: str, plan: Plan) -> dict[str, Any]:
        """As a user's narrator gets it, before there is a text."""
        record = self._explanation(id, plan, "", GRAMMAR).to_dict()
        return {k: v for k, v in record.items() if k not in _OF_A_TEXT}
