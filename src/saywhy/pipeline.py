"""The road from Evidence to an Explanation: plan, write, read back, and judge."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from saywhy.checking.checker import Checker, Checkers
from saywhy.data.context import Context
from saywhy.data.evidence import Evidence
from saywhy.data.excerpts import Excerpts
from saywhy.data.explanation import Explanation
from saywhy.errors import SaywhyError
from saywhy.planning.plan import Plan, plan
from saywhy.settings import Settings
from saywhy.writing.narrators import GRAMMAR
from saywhy.writing.statements import with_statements
from saywhy.writing.writer import Writer


class Pipeline:
    def __init__(self, settings: Settings, signature: str, context: Context) -> None:
        self._settings, self.signature, self._context = settings, signature, context
        self.checker_for, self._excerpts = Checkers(settings.glossary), Excerpts(settings.glossary)

    def __call__(self, ids: Sequence[str], found: Sequence[Evidence]) -> list[Explanation]:
        settings = self._settings
        plans = [plan(one, settings.glossary, settings.length, settings.seed) for one in found]
        checkers = list(map(self.checker_for, found))
        wordings = [checker.wording for checker in checkers]
        plans = list(map(with_statements, plans, wordings))
        untold = list(map(self._untold, ids, plans))
        offered = settings.narrator.candidates(untold, plans, wordings, settings.seed)
        return list(map(self._checked, untold, plans, checkers, offered))

    def _untold(self, id: str, plan: Plan) -> Explanation:
        evidence = plan.evidence
        return Explanation(
            id=id,
            signature=self.signature,
            _evidence=replace(evidence, wording=self._excerpts(evidence)),
            _kind=evidence.kind,
            _length=plan.length,
            _context=self._context,
        )

    def _checked(
        self, untold: Explanation, plan: Plan, checker: Checker, offered: Iterable[str]
    ) -> Explanation:
        """With the first text that passes the check. The phrasebook's come last."""
        chosen = self._settings.narrator.name
        for narrator, texts in (chosen, offered), (GRAMMAR, _by_phrasebook(plan, checker)):
            for text in texts:
                verdict = checker.check(text, plan.evidence, whole=True)
                if verdict.status == "supported":
                    told = dataclasses.replace(
                        untold, text=text, narrator=narrator, verdict=verdict.status
                    )
                    told = told if narrator == GRAMMAR else self._styled(told, plan.evidence)
                    return dataclasses.replace(told, _is_fallback=narrator != chosen)
        fault = next(claim for claim in verdict.claims if claim.status != "supported")
        raise SaywhyError(
            f"No text passed the check ({fault.reason}). This happens when two columns, classes "
            "or glossary phrases read the same; give them distinct labels in a glossary."
        )

    def _styled(self, told: Explanation, evidence: Evidence) -> Explanation:
        words = self._excerpts.with_style(self._excerpts(evidence), told.text)
        return dataclasses.replace(told, _evidence=replace(evidence, wording=words))


def _by_phrasebook(plan: Plan, checker: Checker) -> Iterator[str]:
    """And then with every name in quotes, for names that mimic the words around them."""
    yield Writer(checker.wording).write(plan.messages)
    yield Writer(checker.wording.quoting()).write(plan.messages)
