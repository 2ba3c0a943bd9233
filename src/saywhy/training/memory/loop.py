"""Fits one memory network, epoch by epoch, and keeps the weights that validate best."""

import math
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from tqdm import tqdm

from saywhy.sequences.networks.hops import Hops
from saywhy.sequences.networks.kinds import Network
from saywhy.sequences.networks.sdnc import SDNC
from saywhy.sequences.networks.tally import Tally
from saywhy.training.checkpoints import Checkpoint, device
from saywhy.training.memory.losses import Example, accuracy, in_parts, losses, noisy_losses
from saywhy.training.memory.muon import Muon

PATIENCE = 5  # epochs without a better validation loss

_STEPS = 50  # at least, in an epoch, which goes through a small set several times
_MOST_REPEATED = 1_500_000  # words in such an epoch
_SMALLEST_BATCH = 32
_IMPROVEMENT = 1e-3
_QUIET_EPOCHS = 3  # from the start, noise would hide every match
# The share of rows shown without their sequence. These teach the network what to predict from
# nothing, which explanations compare with, and that reading nothing is not one of the answers.
_BLANKS = 0.05


class Recipe(NamedTuple):
    rate: float
    clip: float
    largest_batch: int
    memory: float = 0.999  # Adam's, of the size of the gradients
    lag: float = 0.0  # of the running average of the weights, which is what is validated and kept
    matrix_rate: float = 0.0  # Muon's, which leaves plateaus in far fewer steps than Adam


_RECIPES = {
    Tally: Recipe(7e-3, 1.0, 128),
    Hops: Recipe(5e-3, 1.0, 128, memory=0.98, lag=0.95, matrix_rate=8e-3),
    SDNC: Recipe(1e-3, 20.0, 32),
}


@dataclass
class Progress:
    epoch: int = 0
    best: int = 0  # the epoch with the lowest validation loss
    loss: float = math.inf
    halvings: int = 0  # of the rate, one for every second epoch without a better loss


class Fit:
    def __init__(
        self, network: Network, is_pretrained: bool, seed: int, path: Path, identity: object
    ) -> None:
        self._network, self._seed = network.to(device()), seed
        self._recipe = _RECIPES[type(network)]
        self._average, self.best = deepcopy(network), deepcopy(network)
        matrices = network.matrices() if isinstance(network, Hops) else []
        self._muon = Muon(matrices)
        self._adam = _adam(network, matrices, self._recipe, is_pretrained)
        parts = {"own": network, "average": self._average, "best": self.best, "muon": self._muon}
        self._checkpoint = Checkpoint(path.parent, identity, parts, self._adam, path.name)
        self.progress = Progress(**self._checkpoint.restore())

    def train(
        self,
        training: Sequence[Example],
        validation: Sequence[Example],
        epochs: int,
        tell: Callable[[str], object],
    ) -> None:
        state = self.progress
        if state.epoch:
            tell(f"Resuming after epoch {state.epoch}, from {self._checkpoint.path}.")
        while state.epoch < min(epochs, state.best + PATIENCE):
            state.epoch += 1
            learned = np.mean([self._learn(batch) for batch in self._batches(training)])
            loss = float(noisy_losses(self._average, validation).mean())
            if loss < state.loss - _IMPROVEMENT:
                state.best, state.loss = state.epoch, loss
                self.best.load_state_dict(self._average.state_dict())
            elif (state.epoch - state.best) % 2 == 0:
                state.halvings += 1
            self._checkpoint.save(**asdict(state))
            figures = f"loss {learned:.4f} in training and {loss:.4f} in validation"
            tell(f"epoch {state.epoch}: {accuracy(self._average, validation):.1%} right; {figures}")

    def _batches(self, examples: Sequence[Example]) -> Iterator[list[Example]]:
        """Seeded by the epoch, so that a resumed run goes on as an unbroken one would."""
        random = np.random.default_rng([self._seed, self.progress.epoch])
        torch.manual_seed(int(random.integers(2**63)))
        rows, words = len(examples), sum(example.steps for example in examples)
        size = min(max(_SMALLEST_BATCH, math.ceil(rows / _STEPS)), self._recipe.largest_batch)
        passes = math.ceil(min(_STEPS * _SMALLEST_BATCH / rows, _MOST_REPEATED / words))
        order = np.concatenate([random.permutation(rows) for _ in range(passes)])
        for first in tqdm(range(0, len(order), size), unit="step", leave=False, disable=None):
            batch = [examples[number] for number in order[first : first + size]]
            yield [one.blank() if random.random() < _BLANKS else one for one in batch]

    def _learn(self, batch: Sequence[Example]) -> float:
        noise = min(1, max(0, self.progress.epoch - _QUIET_EPOCHS) / 2)
        self._network.train().zero_grad()
        total = 0.0
        for part in in_parts(batch):
            loss = losses(self._network, part, noise)[0].sum() / len(batch)
            torch.autograd.backward(loss)
            total += loss.item()
        self._step(0.5**self.progress.halvings)
        return total

    @torch.no_grad()
    def _step(self, pace: float) -> None:
        weights = list(self._network.parameters())
        torch.nn.utils.clip_grad_norm_(weights, self._recipe.clip, foreach=True)
        for group in self._adam.param_groups:
            group["lr"] = pace * group["start"]
        self._adam.step()
        self._muon.step(pace * self._recipe.matrix_rate)
        for average, own in zip(self._average.parameters(), weights, strict=True):
            average.lerp_(own, 1 - self._recipe.lag)


def _adam(
    network: Network, matrices: Sequence[torch.Tensor], recipe: Recipe, is_pretrained: bool
) -> torch.optim.Adam:
    """Pretrained words learn slowly, so that they stay near those that are fixed."""
    words = network.words.learned
    others = [one for one in network.parameters() if one not in {words, *matrices}]
    rates = (others, recipe.rate), ([words], recipe.rate / 10 if is_pretrained else recipe.rate)
    groups = [{"params": weights, "lr": first, "start": first} for weights, first in rates]
    return torch.optim.Adam(groups, betas=(0.9, recipe.memory), fused=True)
