"""Fine-tunes the shipped narrator on a user's examples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from saywhy.data.explanation import LENGTHS
from saywhy.data.glossary import Glossary
from saywhy.errors import NarratorError
from saywhy.planning.plan import random_for
from saywhy.training.narrator.examples import FEWEST_EXAMPLES, Example
from saywhy.training.narrator.loop import Run, Schedule
from saywhy.training.narrator.model import CopyTransformer
from saywhy.training.narrator.pairs import Pair
from saywhy.writing.transformer import folder
from saywhy.writing.transformer.decoding import Transformer

_HELD_BACK = 10  # one example in so many
_MOST_HELD_BACK = 100


@dataclass(frozen=True, kw_only=True)
class Tuning:
    out: Path
    glossary: Glossary
    steps: int
    seed: int
    restart: bool
    tell: Callable[[str], None]

    def run(self, examples: Sequence[Example], rehearsal: Sequence[Pair] = ()) -> None:
        """`rehearsal` is learned as well, so that what it shows is not forgotten."""
        good = [example for example in examples if example.pairs]
        if len(good) < FEWEST_EXAMPLES:
            raise NarratorError(
                f"{len(good)} examples pass the check, and {FEWEST_EXAMPLES} are needed; about 300 "
                "work well. Add more, or mend those listed above."
            )
        # Rows whose texts were refused are tried too: the narrator will meet such rows.
        tried, learned = self._split(good)
        refused = [example for example in examples if not example.pairs]
        tried += refused[: round(len(refused) * len(tried) / len(good))]
        training = [*(pair for example in learned for pair in example.pairs), *rehearsal]
        validation = [pair for example in tried for pair in example.pairs]
        run = self._start(training, validation)
        for figures in run.rounds(training, validation):
            self.tell(str(figures))
        seen = {example.plan.length for example in learned}
        lengths = tuple(length for length in LENGTHS if length in seen)
        narrator = replace(run.model.as_narrator(), glossary=self.glossary, lengths=lengths)
        run.finish(narrator)
        self.tell(
            f"Wrote {self.out}. Of {len(tried)} rows that it did not learn from, its own text "
            f"passes the check for {_passing(narrator, tried, self.seed)}."
        )

    def _split(self, examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
        """By row, since one row's texts at several lengths share their particulars."""
        order = sorted(
            examples, key=lambda example: random_for(example.plan.evidence, self.seed).random()
        )
        cut = min(len(order) // _HELD_BACK, _MOST_HELD_BACK)
        return order[:cut], order[cut:]

    def _start(self, training: Sequence[Pair], validation: Sequence[Pair]) -> Run[CopyTransformer]:
        shipped = folder.shipped()
        vocabulary = shipped.vocabulary.grown(*zip(*training, *validation, strict=True))
        torch.manual_seed(self.seed)
        model = CopyTransformer(shipped.architecture, vocabulary, dropout=0.1)
        model.start_from(shipped)
        # The shipped narrator is so sure of its own words that it gives a new one almost no chance.
        schedule = Schedule(
            steps=self.steps,
            batch=32,
            rate=4e-3,
            final_rate=1e-4,
            warm_up=20,
            seed=self.seed,
            floor=1e-25,
        )
        run = Run(model, schedule, self.out, (shipped.fingerprint, training))
        if not self.restart:
            run.resume()
        new = len(vocabulary.words) - len(shipped.vocabulary.words)
        self.tell(f"Training on {run.device} for {self.steps:,} steps, with {new:,} new words.")
        if run.step:
            self.tell(f"Resuming from step {run.step:,} of {run.checkpoint.path}.")
        return run


def _passing(narrator: folder.Trained, examples: Sequence[Example], seed: int) -> int:
    plans, wordings = [one.plan for one in examples], [one.wording for one in examples]
    candidates = Transformer(narrator).narrate(plans, wordings, seed)
    return sum(
        any(example.checker.passes(text, example.plan.evidence) for text in texts)
        for example, texts in zip(examples, candidates, strict=True)
    )
