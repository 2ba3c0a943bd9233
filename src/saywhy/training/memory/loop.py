"""Fits a memory network, epoch by epoch, and keeps the weights that validate best."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.torch
import torch
from tqdm import tqdm

from saywhy.errors import warn
from saywhy.io.disk import write_bytes
from saywhy.sequences.networks import folder
from saywhy.sequences.networks.runner import Network
from saywhy.sequences.networks.vocabulary import Vocabulary
from saywhy.training.checkpoints import Checkpoint, device
from saywhy.training.memory.dataset import Dataset
from saywhy.training.memory.losses import BATCH, Example, example_of, in_parts, is_right, losses
from saywhy.training.memory.start import Start

PATIENCE = 5  # epochs without a better validation loss

_MOST_REPEATED = 1_500_000  # words in an epoch that goes through its set several times
_TRIAL_EPOCHS, _TRIAL_STEPS, _GOOD_START = 2, 600, 0.95
_IMPROVEMENT = 1e-3
# The share of rows shown without their sequence. These teach the network what to predict from
# nothing, which explanations compare with, and that reading nothing is not one of the answers.
_BLANKS = 0.05


class Recipe(NamedTuple):
    rate: float
    clip: float
    fewest_steps: int  # of an epoch, which goes through a small set several times
    starts: int  # the most first weights to try


_RECIPES = {"sealed": Recipe(3e-3, 1.0, 100, 3), "sdnc": Recipe(1e-3, 20.0, 50, 1)}


@dataclass
class Progress:
    epoch: int = 0
    best: int = 0  # the epoch with the lowest validation loss
    loss: float = math.inf
    halvings: int = 0  # of the rate, one for every second epoch without a better loss


class MemoryRun:
    def __init__(
        self, start: Start, dataset: Dataset, out: Path, seed: int, tell: Callable[[str], object]
    ) -> None:
        self._start, self._out, self._seed, self._tell = start, out, seed, tell
        self._settings, self._device = start.settings, device()
        self._recipe = _RECIPES[start.settings.sizes.network]
        self._network, self._best = (start.network(seed).to(self._device) for _ in range(2))
        vocabulary = Vocabulary(start.settings.words)
        self._training = [example_of(sample, vocabulary) for sample in dataset.training]
        self._validation = [example_of(sample, vocabulary) for sample in dataset.validation]
        self._optimizer = _optimizer(self._network, self._recipe.rate, bool(start.table))
        identity = start.settings, dataset, seed, start.table and start.table.learned[0].tolist()
        modules = {"network": self._network, "best": self._best}
        self._checkpoint = Checkpoint(out, identity, modules, self._optimizer)

    def train(self, epochs: int, restart: bool) -> None:
        state = Progress(**{} if restart else self._checkpoint.restore())
        self._tell(
            f"Training the {self._settings.sizes.network} network on {self._device}, with "
            f"{len(self._training):,} sequences; {len(self._validation):,} more validate it."
        )
        if state.epoch:
            self._tell(f"Resuming after epoch {state.epoch}, from {self._checkpoint.path}.")
        elif self._recipe.starts > 1 and epochs >= _TRIAL_EPOCHS * self._recipe.starts:
            self._choose_start()
        while state.epoch < min(epochs, state.best + PATIENCE):
            self._epoch(state)
        self._finish(state.best)

    def _choose_start(self) -> None:
        """Some first weights settle on a shortcut and stay there, which shows in a short trial."""
        results: dict[int, float] = {}
        for seed in (self._seed + 1000 * start for start in range(self._recipe.starts)):
            self._reset(seed)
            batches = chain.from_iterable(map(self._batches, range(1, _TRIAL_EPOCHS + 1)))
            for batch in islice(batches, _TRIAL_STEPS):
                self._learn(batch, 0.0)
            results[seed] = is_right(self._network, self._validation).mean()
            self._tell(f"trial start {len(results)}: {results[seed]:.1%} right")
            if results[seed] >= _GOOD_START:
                break
        self._reset(max(results, key=results.__getitem__))

    def _reset(self, seed: int) -> None:
        self._network.load_state_dict(self._start.network(seed).state_dict())
        self._optimizer.state.clear()

    def _epoch(self, state: Progress) -> None:
        for group in self._optimizer.param_groups:
            group["lr"] = group["start"] / 2**state.halvings
        noise = min(1, max(0, state.epoch - 1) / 2)  # from the start, it would hide every match
        state.epoch += 1
        training = np.mean([self._learn(batch, noise) for batch in self._batches(state.epoch)])
        loss, right = self._validation_loss(), is_right(self._network, self._validation).mean()
        if loss < state.loss - _IMPROVEMENT:
            state.best, state.loss = state.epoch, loss
            self._best.load_state_dict(self._network.state_dict())
        elif (state.epoch - state.best) % 2 == 0:
            state.halvings += 1
        self._checkpoint.save(**asdict(state))
        figures = f"loss {training:.4f} in training and {loss:.4f} in validation"
        self._tell(f"epoch {state.epoch}: {right:.1%} right; {figures}")

    def _finish(self, epoch: int) -> None:
        weights = {name: one.to("cpu", copy=True) for name, one in self._best.state_dict().items()}
        for name, content in folder.files(self._settings, safetensors.torch.save(weights)).items():
            write_bytes(self._out / name, content)
        self._checkpoint.discard()
        right = is_right(self._best, self._validation)
        blind = is_right(self._best, [example.blank() for example in self._validation])
        figures = f"{right.mean():.1%} right with the sequence, and {blind.mean():.1%} without it"
        self._tell(f"Wrote {self._out}, as it was after epoch {epoch}: {figures}.")
        # The rows that only the sequence gets right must outnumber the others by more than chance.
        gained, lost = (right & ~blind).sum(), (blind & ~right).sum()
        if gained - lost < max(1, 1.64 * math.sqrt(gained + lost)) and not (gained and right.all()):
            warn(
                f"The network does about as well without the sequence: of {len(right):,} "
                f"validation rows, it gets {figures}. Its explanations will say little. Check that "
                "the sequences hold what decides the label, or add more of them."
            )

    def _batches(self, epoch: int) -> Iterator[list[Example]]:
        """Seeded by the epoch, so that a resumed run goes on as an unbroken one would."""
        random = np.random.default_rng([self._seed, epoch])
        torch.manual_seed(int(random.integers(2**63)))
        size = len(self._training)
        passes = math.ceil(self._recipe.fewest_steps * BATCH / size)
        words = sum(example.steps for example in self._training)
        passes = min(passes, math.ceil(_MOST_REPEATED / words))
        order = np.concatenate([random.permutation(size) for _ in range(passes)])
        for first in tqdm(range(0, len(order), BATCH), unit="step", leave=False, disable=None):
            batch = [self._training[number] for number in order[first : first + BATCH]]
            yield [one.blank() if random.random() < _BLANKS else one for one in batch]

    def _learn(self, batch: Sequence[Example], noise: float) -> float:
        self._network.train()
        self._optimizer.zero_grad()
        total = 0.0
        for part in in_parts(batch):
            loss = losses(self._network, part, noise)[0].sum() / len(batch)
            torch.autograd.backward(loss)
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), self._recipe.clip)
        self._optimizer.step()
        return total

    @torch.no_grad()
    def _validation_loss(self) -> float:
        """With the same noise every time, so that an epoch that reads faintly cannot win."""
        torch.manual_seed(self._seed)
        self._network.eval()
        found = [losses(self._network, part, 1.0)[0] for part in in_parts(self._validation)]
        return torch.cat(found).mean().item()


def _optimizer(network: Network, rate: float, is_pretrained: bool) -> torch.optim.Adam:
    """Pretrained words learn slowly, so that they stay near those that are fixed."""
    words = network.words.learned
    others = [weights for weights in network.parameters() if weights is not words]
    rates = (others, rate), ([words], rate / 10 if is_pretrained else rate)
    groups = [{"params": weights, "lr": first, "start": first} for weights, first in rates]
    return torch.optim.Adam(groups, fused=True)
