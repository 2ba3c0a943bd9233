"""Tells the user which examples will not be learned, and what to do about them."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from saywhy.checking.claims import Claim, Omission
from saywhy.data.messages import Closeness, CutOff, Figure, Mention, Outcome, Unseen, WhatIf
from saywhy.errors import listed
from saywhy.training.narrator.examples import FEWEST_EXAMPLES, Example

MOST_LISTED = 20
_FEWEST_FIXED = 3  # examples that have a sentence

_SENTENCE = re.compile(r"\S(?:[^\n]*?[.!?](?=\s|$)|[^\n]*)")
_NEVER_FIXED = Mention, Outcome, Figure
_REMEDIES: dict[type, str] = {
    Closeness: "add a sentence such as 'This is a close call.'",
    CutOff: "say, for instance, 'That is over the 30% cut-off.'",
    WhatIf: "keep the sentence on it, with the same values",
    Unseen: "keep the sentence which says that the model may be guessing",
    Outcome: "say what the model predicts, or declare the words that do",
}


def report(examples: Sequence[Example]) -> Iterator[str]:
    false: list[str] = []
    faults: dict[str, list[str]] = defaultdict(list)
    for example in examples:
        if wrong := [claim for claim in example.doubts if claim.status == "contradicted"]:
            false.append(f"  {example.id}: {_said(example, wrong[0])!r}, but {wrong[0].reason}")
        elif not example.pairs and not _unread_spans(example):
            faults[example.fault or _fault(example, example.doubts[0])].append(example.id)
    learned = sum(bool(example.pairs) for example in examples)
    needed = f", and {FEWEST_EXAMPLES} are needed" if learned < FEWEST_EXAMPLES else ""
    passing = f"{learned:,} of {len(examples):,} examples pass the check"
    yield f"{passing}. Only those are learned{needed}."
    if false:
        yield f"Contradicted by their evidence ({len(false):,}):"
        yield from _first(false)
    if unread := list(filter(_unread_spans, examples)):
        yield f"With wording that the checker cannot read ({len(unread):,}). In the glossary,"
        yield "declare each sentence that claims nothing as fixed, and give other words a meaning:"
        yield from _declarations(examples)
    if faults:
        yield f"Left out for other reasons ({sum(map(len, faults.values())):,}):"
        commonest = sorted(faults.items(), key=lambda fault: -len(fault[1]))
        yield from _first([f"  {listed(ids, most=2)}: {fault}" for fault, ids in commonest])


def _declarations(examples: Sequence[Example]) -> Iterator[str]:
    """The unread wording as lines for a glossary, commonest first."""
    sentences: dict[str, list[object]] = defaultdict(list)  # with the outcomes that they come with
    phrases: Counter[str] = Counter()
    hints: dict[str, str] = {}
    reworded: list[str] = []
    for example in filter(_unread_spans, examples):
        for words, sentence in _unread(example):
            if words == sentence:
                sentences[words].append(example.plan.evidence.prediction.label)
            elif re.search(r"\d", words):
                reworded.append(sentence)
            else:
                phrases[words] += 1
                hints.setdefault(words, f"as in: {sentence}")
    fixed: Counter[str] = Counter()
    outcomes = {example.plan.evidence.prediction.label for example in examples}
    for sentence, labels in sentences.items():
        words = sentence.rstrip(".!:")
        if len(labels) < _FEWEST_FIXED:
            reworded.append(sentence)  # it may hold one person's name, which must not be learned
        elif sentence.endswith(":"):
            phrases[words], hints[words] = len(labels), "as a heading"
        elif len(outcomes) > 1 and len(set(labels)) == 1:
            # It probably gives the outcome, which must never go unchecked.
            phrases[words] = len(labels)
            hints[words] = f"always where the model predicts {labels[0]!r}"
        else:
            fixed[sentence] = len(labels)
    if fixed:
        yield from ("  [style]", "  fixed = [")
        yield from _first([f"    {_toml(said)},  # {n:,} times" for said, n in fixed.most_common()])
        yield "  ]"
    if phrases:
        yield "  [style.phrases]"
        yield from _first(
            [
                f'  # {_toml(said)} = "?"  # {n:,} times, {hints[said]}'
                for said, n in phrases.most_common()
            ]
        )
    if reworded:
        yield "  # Reword or remove these, which are rare or hold a figure that cannot be placed:"
        yield from _first([f"  #   {sentence}" for sentence in dict.fromkeys(reworded)])


def _unread(example: Example) -> Iterator[tuple[str, str]]:
    """Each run of unread words with its sentence; the whole sentence, if it names no particular."""
    read = example.checker.read(example.text, example.plan.evidence)
    particulars = [one.span[0] for m in read for one in m.walk() if isinstance(one, _NEVER_FIXED)]
    for sentence in _SENTENCE.finditer(example.text):
        start, end = sentence.span()
        spans = [(max(a, start), min(b, end)) for a, b in _unread_spans(example)]
        runs = [example.text[left:right] for left, right in spans if left < right]
        if runs and not any(start <= particular < end for particular in particulars):
            runs = [sentence[0]]
        yield from ((words, sentence[0]) for words in runs)


def _unread_spans(example: Example) -> list[tuple[int, int]]:
    return [claim.span for claim in example.doubts if claim.is_unread]


def _fault(example: Example, claim: Claim) -> str:
    evidence = example.plan.evidence
    doubted = [factor.name for factor in evidence.factors if evidence.is_uncertain(factor)]
    if claim.kind == "direction" and claim.feature in doubted:
        return "a factor that the model check did not confirm is told as certain; say 'may'"
    if not example.text:
        return "the text is empty"
    if isinstance(claim, Omission):
        remedy = _REMEDIES.get(claim.owed, "tell every factor, or explain with fewer --reasons")
        return f"{claim.reason}; {remedy}"
    return f"{_said(example, claim)!r} cannot be verified ({claim.reason})"


def _said(example: Example, claim: Claim) -> str:
    return example.text[slice(*claim.span)]


def _toml(words: str) -> str:
    return json.dumps(words, ensure_ascii=False)


def _first(lines: Sequence[str]) -> list[str]:
    more = len(lines) - MOST_LISTED
    return [*lines[:MOST_LISTED], *[f"  # and {more:,} more"] * (more > 0)]
