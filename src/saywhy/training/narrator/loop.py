"""Fits a model to pairs of token sequences, in rounds that each end with a checkpoint."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from saywhy.io.disk import write_bytes
from saywhy.training.checkpoints import Checkpoint, device
from saywhy.training.narrator.model import Writer
from saywhy.training.narrator.pairs import Pair
from saywhy.writing.transformer.folder import Trained
from saywhy.writing.transformer.linearization import END, START

Model = TypeVar("Model", bound=Writer)

ROUNDS = 10
_SORTED_TOGETHER = 50  # batches; sorting by length spares padding, and a limit keeps them mixed


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """The rate rises for the first steps, and then decays exponentially to `final_rate`."""

    steps: int
    batch: int
    rate: float
    final_rate: float
    warm_up: int
    seed: int = 0
    floor: float = 1e-9  # added to each chance, so one far below it teaches nothing

    def rate_at(self, step: int) -> float:
        decay: float = (self.final_rate / self.rate) ** (step / self.steps)
        return self.rate * decay * min(1, (step + 1) / self.warm_up)


class Round(NamedTuple):
    step: int
    loss: float  # per token
    validation_loss: float
    word_for_word: float  # the share of validation pairs in which every token is the likeliest

    def __str__(self) -> str:
        return (
            f"step {self.step:,}: loss {self.loss:.4f}; on validation {self.validation_loss:.4f}, "
            f"with {self.word_for_word:.1%} of passages word for word"
        )


class Run(Generic[Model]):
    """Trains into a narrator's `folder`. Only a run on the same `data` resumes its checkpoint."""

    def __init__(self, model: Model, schedule: Schedule, folder: Path, data: object):
        self.device = device()
        self.model, self.step, self.schedule = model.to(self.device), 0, schedule
        self._optimizer = torch.optim.AdamW(
            model.parameters(), betas=(0.9, 0.98), weight_decay=0.01, fused=True
        )
        identity = model.architecture, schedule, data
        self.checkpoint = Checkpoint(folder, identity, {"model": model}, self._optimizer)

    def rounds(self, training: Sequence[Pair], validation: Sequence[Pair]) -> Iterator[Round]:
        schedule = self.schedule
        batches = islice(_shuffled(training, schedule), self.step, None)
        stops = sorted({schedule.steps * (number + 1) // ROUNDS for number in range(ROUNDS)})
        for stop in (stop for stop in stops if stop > self.step):
            steps = tqdm(
                range(self.step, stop),
                initial=self.step,
                total=schedule.steps,
                unit="step",
                leave=False,
                disable=None,
            )
            loss = np.mean([self._learn(next(batches)) for _ in steps])
            self.checkpoint.save(step=self.step)
            yield Round(self.step, float(loss), *self.validate(validation))

    def resume(self) -> None:
        """Go on from the checkpoint, if there is one."""
        self.step = self.checkpoint.restore().get("step", 0)

    def finish(self, narrator: Trained) -> None:
        for name, content in narrator.files().items():
            write_bytes(self.checkpoint.path.with_name(name), content)
        self.checkpoint.discard()

    def loss(self, batch: Sequence[Pair]) -> Tensor:
        return _surprise(*self._predict(batch), self.schedule.floor).mean()

    def _learn(self, batch: Sequence[Pair]) -> float:
        # Seeded at every step, so that a resumed run drops out what an unbroken one would.
        torch.manual_seed(self.schedule.seed * self.schedule.steps + self.step)
        self._optimizer.param_groups[0]["lr"] = self.schedule.rate_at(self.step)
        self.model.train()
        loss = self.loss(batch)
        self._optimizer.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        self._optimizer.step()
        self.step += 1
        return loss.item()

    @torch.no_grad()
    def validate(self, pairs: Sequence[Pair]) -> tuple[float, float]:
        self.model.eval()
        surprises, exact = [], 0
        for batch in _by_length(pairs, self.schedule.batch):
            chances, targets = self._predict(batch)
            surprises.append(_surprise(chances, targets, self.schedule.floor))
            exact += int(((chances.argmax(-1) == targets) | (targets == 0)).all(-1).sum())
        return torch.cat(surprises).mean().item(), exact / len(pairs)

    def _predict(self, batch: Sequence[Pair]) -> tuple[Tensor, Tensor]:
        vocabulary = self.model.vocabulary
        arrays = (
            *vocabulary.sources([pair.source for pair in batch]),
            vocabulary.encode([(START, *pair.target, END) for pair in batch]),
        )
        *sources, text = (torch.from_numpy(array).to(self.device) for array in arrays)
        return self.model(*sources, text[:, :-1]), text[:, 1:]


def _surprise(chances: Tensor, targets: Tensor, floor: float) -> Tensor:
    """The cross-entropy of each target that is not padding."""
    return -(chances.gather(-1, targets[..., None])[targets != 0] + floor).log()


def _shuffled(pairs: Sequence[Pair], schedule: Schedule) -> Iterator[Sequence[Pair]]:
    """Batches, epoch after epoch."""
    pool = schedule.batch * _SORTED_TOGETHER
    for epoch in count():
        random = np.random.default_rng([schedule.seed, epoch])
        order = random.permutation(len(pairs))
        for first in range(0, len(pairs), pool):
            batches = _by_length([pairs[i] for i in order[first : first + pool]], schedule.batch)
            yield from (batches[i] for i in random.permutation(len(batches)))


def _by_length(pairs: Sequence[Pair], size: int) -> list[Sequence[Pair]]:
    ordered = sorted(pairs, key=lambda pair: len(pair.source) + 2 * len(pair.target))
    return [ordered[first : first + size] for first in range(0, len(ordered), size)]
