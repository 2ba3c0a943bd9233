"""What a format 1 narrator is told of the prediction, the what-if and a sequence's trials."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import asdict

from saywhy.data import messages
from saywhy.data.values import Value, as_answer, sign
from saywhy.language.numbers import percent
from saywhy.language.wording import Wording
from saywhy.language.words import (
    DETERMINERS,
    is_plural_phrase,
    quoted,
    starts_with_gerund,
    with_article,
)
from saywhy.planning.plan import Plan
from saywhy.planning.shapes import shape_of
from saywhy.writing.transformer.cells import Item
from saywhy.writing.transformer.linearization import tags

Words = dict[str, str | None]  # of slots

WAYS = "level", "up", "down"  # by sign


class Story:
    def __init__(self, plan: Plan, wording: Wording, items: Sequence[Item]) -> None:
        self.evidence = evidence = plan.evidence
        self.wording, self._items = wording, items
        self.told = [factor for factor in evidence.factors if factor.told]
        self._shape = "plain" if evidence.sequence or evidence.is_unsigned else shape_of(evidence)
        self.side = evidence.lean * (-1 if self._shape in ("against", "mixed") else 1)
        # Their brief texts have only "because", and only factors for the outcome.
        is_plain = self._shape == "plain" and all(f.weight * self.side > 0 for f in self.told)
        self.length = "standard" if plan.length == "brief" and not is_plain else plan.length
        self._outcome = evidence.prediction.label if evidence.has_outcome else evidence.away
        rival = evidence.toward if self._outcome != evidence.toward else evidence.away
        subject = wording.constants["subject"].by_name[""]
        self.names = self._class("outcome", self._outcome)
        self.names |= self._class("rival", evidence.runner_up if rival is None else rival)
        self.names |= {"subject": subject, "target": getattr(wording.target, "spoken", None)}
        self.numbers: Words = {"norm": f"the average {subject.partition(' ')[2] or 'case'}"}
        for item, fields in reversed(self.all(messages.Score, messages.CutOff)):
            role = "outcome" if fields["label"] == self._outcome else "rival"
            if item.is_spare and isinstance(item.message, messages.CutOff):
                self.numbers["threshold"] = item.slots["figure"]
            elif item.is_spare:
                self.numbers[f"{role} score"] = item.slots["figure"]
                self.numbers[f"{role} base"] = item.slots.get("average")
        self.prediction = self._of_prediction() + ([] if evidence.sequence else self._of_rest())
        for item, fields in self.all(messages.NoWhatIf):
            self.prediction += tags(what_if="none")
            self.numbers |= self._class("then", fields["label"]) | {"goal": item.slots.get("goal")}
        self._trials = self._of_trials() if evidence.sequence else []

    def all(self, *kinds: type) -> list[tuple[Item, dict[str, Any]]]:
        """Today's cells for these kinds of message, each with the message's fields."""
        return [(i, asdict(i.message)) for i in self._items if isinstance(i.message, kinds)]

    def facts(self, roles: Sequence[str], is_opening: bool) -> list[str]:
        """What every sentence may depend on."""
        evidence, label = self.evidence, self.evidence.prediction.label
        has_base = bool(self.numbers.get("outcome base") or self.numbers.get("rival base"))
        drift, side = "against" if self._shape == "against" else "with", self.side
        if self._shape == "mixed" and is_opening:
            drift, side = "with" if evidence.has_outcome else "level", evidence.lean
        elif self._shape == "mixed":  # so they only name the class that each factor points to
            drift, has_base = "against", False
        threshold, labels = evidence.prediction.threshold, evidence.labels or ()
        tells_half = not evidence.sequence and (self.length == "full" or self._shape == "against")
        task = "two" if evidence.is_binary else "many"
        unled = "unranked" if "further" in roles else "none"
        return self._trials + tags(
            length=self.length,
            task="regression" if evidence.is_regression else task,
            drift="with" if evidence.is_regression and evidence.has_outcome else drift,
            side=WAYS[side],
            reasons=(unled, "led", "tied")[min(roles.count("main"), 2)],
            negative=label != evidence.toward,
            versus=evidence.versus is not None,
            score=evidence.score_of(label) is not None,
            base=has_base and not evidence.is_regression,
            no_average=evidence.is_regression and not has_base,
            no_outcome=not evidence.has_outcome,
            unsigned=evidence.is_unsigned,
            threshold=threshold is not None and (threshold != 0.5 or tells_half),
            close=evidence.is_close,
            hint_class=labels.index(label) if label in labels else None,
        )

    def what_if(self, phrases: Sequence[str | None]) -> tuple[list[str], Words]:
        evidence, [(item, _)] = self.evidence, self.all(messages.WhatIf)
        now, then = evidence.prediction, (evidence.what_if or ())[0].prediction
        way, score = sign((then.value or 0) - (now.value or 0)), item.slots.get("estimate", "0")
        if (reached := evidence.score_of(then.label, then)) is not None:
            way = -(evidence.is_binary and now.label == evidence.toward)
            label = now.label if way else then.label
            score = percent(evidence.score_of(label, then) or 0, evidence.threshold_of(label))
        has_gerund = any(map(starts_with_gerund, filter(None, phrases)))
        has_score = reached is not None or evidence.is_regression
        words = {"then score": score if has_score else None, "goal": item.slots.get("goal")}
        return tags(
            what_if="found",
            moves=WAYS[way],
            then_unlikely=reached is not None and reached <= 0.5,
            then_bound=reached is not None and _is_bound(score),
            phrases=any(phrases) and ("gerund" if has_gerund else "noun"),
        ), words | self._class("then", then.label)

    def _class(self, role: str, label: Value) -> Words:
        forms = self.wording.classes[label].by_name if label is not None else {}
        noun, answer = forms.get(""), as_answer(label)
        if self.wording.target and "verb" not in forms and answer is not None:  # not "no churn"
            noun = quoted(label if isinstance(label, str) else "yes" if answer else "no")
        return {role: noun} | {f"{role} {form}": forms.get(form) for form in ("verb", "infinitive")}

    def _of_prediction(self) -> list[str]:
        evidence, target, outcome = self.evidence, self.wording.target, self._outcome
        score, toward = evidence.score_of(outcome), evidence.score_of(evidence.toward)
        threshold = evidence.prediction.threshold
        is_plural = bool(target and is_plural_phrase(target.spoken))
        is_bare = target and not target.is_quoted and target.label.split()[0] not in DETERMINERS
        return tags(
            norm="average",
            named_subject=bool(self.wording.glossary.subject),
            quoted_target=target and target.is_quoted,
            plural_target=is_plural,
            countable_target=is_bare and not is_plural,
            answer=not isinstance(outcome, str) and self.names["outcome"] in ('"yes"', '"no"'),
            unlikely=score is not None and score <= 0.5,
            bound=score is not None and _is_bound(self.numbers["outcome score"]),
            outscored=score is not None and score < max(evidence.prediction.scores or ()),
            half=threshold == 0.5,
            cut_off=toward is not None and threshold is not None and WAYS[sign(toward - threshold)],
        )

    def _of_rest(self) -> list[str]:
        untold = [factor.weight for factor in self.evidence.factors if not factor.told]
        side = sign(sum(untold)) if abs(sum(untold)) > self.evidence.negligible else 0
        is_told = bool(self.all(messages.Rest)) and self.length != "brief"
        is_confirmed = any(fields["is_confirmed"] for _, fields in self.all(messages.Tested))
        return tags(
            rest=is_told and WAYS[side],
            several_left=is_told and len(untold) > 1,
            confirmed=is_confirmed and ("all" if self.told[1:] else "one"),
            flat=not self.told,
            nothing=not self.told,
        )

    def _of_trials(self) -> list[str]:
        evidence, constants, results = self.evidence, self.wording.constants, {}
        self.names["unit"] = constants["unit"].by_name[""]
        for item, _ in self.all(messages.Outcome):
            self.names["query"] = item.slots.get("query")
        for item, _ in self.all(messages.ShareRead):
            self.names["share"] = item.slots["figure"]
        for item, trial in self.all(messages.Trial):
            given, score = trial["given"], item.slots["figure"]
            a_chance = (
                f"a chance of {score}" if _is_bound(score) else with_article(f"{score} chance")
            )
            score = "though its chance falls to " * trial["is_weaker"] + score
            label = self._outcome if trial["is_same"] else trial["label"]
            self.names[f"{given} outcome"] = self._class("", label)[""]
            self.names[f"{given} score"] = score if trial["is_same"] else a_chance
            results[given] = "same" if trial["is_same"] else "changed"
        count = sum(len(f["segments"]) for _, f in self.all(messages.Reliance, messages.Lead))
        lack = "dependence" if self.all(messages.Independence) else "standout"
        return tags(
            sequence=constants["answer"].by_name[""],
            shares=evidence.scale == "share",
            lack=not count and (lack if evidence.factors else "input"),
            count=min(count, 6),
            only_read=bool(self.all(messages.Lead)),
            whole=all(f.told and f.weight * evidence.outcome_side > 0 for f in evidence.factors),
            majority=any(fields["degree"] != "most" for _, fields in self.all(messages.Reliance)),
            **results,
        )


def _is_bound(chance: str | None) -> bool:
    """As "over 99%" is."""
    return not (chance or "0")[0].isdigit()
