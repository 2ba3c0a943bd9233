"""The grammar's telling of a sequence."""

from collections.abc import Iterator, Sequence

from saywhy.data.parts import Part
from saywhy.language.wording import Wording
from saywhy.planning.plan import Plan
from saywhy.writing import figures, sentences
from saywhy.writing.account import COUNTS, Account
from saywhy.writing.opening import Opening
from saywhy.writing.pen import Pen


class SequenceStory:
    def __init__(self, plan: Plan, wording: Wording, pen: Pen) -> None:
        self._plan, self._evidence, self._wording, self._pen = plan, plan.evidence, wording, pen
        self._account, self._opening = Account(plan, wording), Opening(plan, wording, pen)

    def tell(self) -> Iterator[str]:
        account = self._account
        yield self._headline()
        remarks = self._opening.remarks()
        yield from remarks
        if account.lack:
            yield self._write(sentences.NO_REASON[account.lack], score=self._score("empty"))
        if account.relied:
            # "It" can stand for "the model" just before, but not for "the model's prediction".
            model = "the model" if remarks or account.noun == "prediction" else "it"
            yield self._write(self._reliance(), account.relied, model=model)
        if account.read:
            is_share = self._evidence.scale == "share"
            yield self._write(sentences.READ if is_share else sentences.SUPPORT, account.read)
        if account.share:
            yield self._of_told(sentences.SHARE_OF_READING, share=account.share)
        yield from self._trials()
        if account.against:
            yield self._write(sentences.SEGMENTS_AGAINST, account.against)

    def _headline(self) -> str:
        account, label = self._account, self._evidence.prediction.label
        outcome = self._wording.outcomes[label]
        if account.noun == "prediction":
            return self._opening.headline()
        return self._pen.write(
            sentences.REPLIES[account.noun, bool(account.query)],
            query=account.query or "",
            outcome=outcome.noun,
            percent=figures.score(self._evidence, label),
        )

    def _reliance(self) -> Sequence[str]:
        account = self._account
        if account.read or account.is_whole:
            return sentences.RELIED
        return sentences.RELIED_MOSTLY if account.is_majority else sentences.RELIED_MOST

    def _trials(self) -> Iterator[str]:
        results = self._account.results
        alone, removed = results.get("alone"), results.get("removed")
        # The usual case, that they are both enough and needed, takes one sentence.
        if alone and not alone.has_changed and removed and removed.has_changed:
            enough = self._trial("alone")
            yield f"{enough}; {self._trial('removed', subject='it')}."
        else:
            yield from (f"{self._trial(name)}." for name in ("alone", "removed") if name in results)
        if "empty" in results and self._account.lack != "dependence":
            yield f"{self._trial('empty')}."

    def _trial(self, name: str, subject: str | None = None) -> str:
        results = self._account.results
        has_changed, outcome, score = results[name]
        wordings = sentences.TRIALS[name, has_changed]
        if name == "alone" and has_changed and self._account.read:
            wordings = sentences.CHANGES_ALONE
        elif name == "empty" and not has_changed and "removed" in results:
            wordings = (
                sentences.CHANGES_BACK if results["removed"].has_changed else sentences.SAME_AGAIN
            )
        goes_without_saying = name == "alone" and not has_changed and self._plan.length != "full"
        return self._of_told(
            wordings,
            subject=subject or f"the {self._account.noun}",
            outcome=outcome,
            score="" if goes_without_saying else f" ({score})",
        )

    def _of_told(self, wordings: Sequence[str], **slots: str) -> str:
        count, unit = self._account.count, str(self._wording.unit)
        these = f"that {unit}" if count == 1 else f"these {COUNTS.get(count, '')}".strip()
        them = these if count == 1 else "them"
        return self._pen.write(
            wordings, plural=count > 1, several=False, these=these, them=them, unit=unit, **slots
        )

    def _write(self, wordings: Sequence[str], told: Sequence[Part] = (), **slots: str) -> str:
        *others, last = [self._mention(part) for part in told] or [""]
        return self._pen.write(
            wordings,
            plural=bool(others),
            several=False,
            parts=f"{', '.join(others)} and {last}" if others else last,
            unit=str(self._wording.unit),
            noun=self._account.noun,
            **slots,
        )

    def _mention(self, part: Part) -> str:
        wording = sentences.REPEATED_SEGMENT if part.segments[1:] else sentences.SEGMENT
        return wording.format(**self._account.particulars(part))

    def _score(self, name: str) -> str:
        result = self._account.results.get(name)
        return result.score if result else ""
