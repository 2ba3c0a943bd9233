"""The end of the road, for tables and sequences: Evidence -> Plan -> text -> Explanation."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib.metadata import version

from saywhy.checking import Checker
from saywhy.data.context import Context
from saywhy.data.evidence import Evidence
from saywhy.data.explanation import Explanation
from saywhy.errors import SaywhyError, require_choice, require_whole
from saywhy.planning import selection
from saywhy.planning.plan import LENGTHS, Length, Plan
from saywhy.writing import choice, grammar


class Teller:
    def __init__(self, narrator: object, length: Length, reasons: int, seed: int) -> None:
        require_choice("length", length, LENGTHS)
        require_whole("reasons", reasons, least=1)
        require_whole("seed", seed, least=0)
        self.narrator = choice.chosen(narrator, length)
        self.length, self.reasons, self.seed = length, int(reasons), int(seed)

    def signature(self, method: str, *settings: object) -> str:
        digest = hashlib.sha256(ascii((*settings, self.narrator.fingerprint)).encode())
        return (
            f"saywhy:{version('saywhy')}|method:{method}|narrator:{self.narrator.name}|"
            f"length:{self.length}|reasons:{self.reasons}|seed:{self.seed}|{digest.hexdigest():.12}"
        )

    def tell(
        self,
        ids: Sequence[str],
        found: Sequence[Evidence],
        checkers: Sequence[Checker],
        signature: str,
        context: Context,
    ) -> list[Explanation]:
        plans = [selection.plan(evidence, self.length) for evidence in found]
        untold = [
            Explanation(
                id=id,
                signature=signature,
                _evidence=evidence,
                _kind=evidence.kind,
                _context=context,
            )
            for id, evidence in zip(ids, found, strict=True)
        ]
        wordings = [checker.wording for checker in checkers]
        texts = self.narrator.candidates(untold, plans, wordings, self.seed)
        return list(map(self._told, untold, plans, checkers, texts))

    def _told(
        self, untold: Explanation, plan: Plan, checker: Checker, texts: Iterable[str]
    ) -> Explanation:
        """The first candidate text that passes the check. The grammar's come last."""
        fallback = grammar.narrate(plan, checker.wording, self.seed)
        for narrator, candidates in (self.narrator.name, texts), ("grammar", fallback):
            for text in candidates:
                verdict = checker.check(text, plan.evidence, whole=True)
                if verdict.status == "supported":
                    return replace(untold, text=text, narrator=narrator, verdict=verdict.status)
        fault = next(claim for claim in verdict.claims if claim.status != "supported")
        raise SaywhyError(
            f"No text passed the check ({fault.reason}). This happens when two columns, classes "
            "or glossary phrases read the same, or like the text's own words; give them distinct "
            "labels in a glossary."
        )
