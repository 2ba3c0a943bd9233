"""Fits a memory network, epoch by epoch, and keeps the weights that validate best."""

import math
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from saywhy.errors import warn
from saywhy.files.disk import write_bytes
from saywhy.sequences import folder
from saywhy.sequences.networks import Network
from saywhy.sequences.sealed import Sealed
from saywhy.sequences.vocabulary import Prompt, Vocabulary
from saywhy.training.checkpoints import Checkpoint, device
from saywhy.training.lessons import Course, Lesson
from saywhy.training.memory_start import Start

BATCH = 32
PATIENCE = 5  # epochs without a better validation loss

_MOST_WORDS = 40_000  # that are run at once; a larger batch is learned in parts
_IMPROVEMENT = 1e-3
# The share of rows shown without their sequence. These teach the network what to predict from
# nothing, which explanations compare with, and that reading nothing is not one of the answers.
_BLANKS = 0.05
_EFFORT = 0.01  # the price of reading, so that the sealed network reads only what it needs


class Recipe(NamedTuple):
    rate: float
    clip: float
    fewest_steps: int  # of an epoch, which goes through a small set several times


_RECIPES = {"sealed": Recipe(3e-3, 1.0, 100), "sdnc": Recipe(1e-3, 20.0, 50)}


@dataclass
class Progress:
    epoch: int = 0
    best: int = 0  # the epoch with the lowest validation loss
    loss: float = math.inf
    halvings: int = 0  # of the rate, one for every second epoch without a better loss


class Example(NamedTuple):
    prompts: Sequence[Prompt]
    answer: int
    steps: int

    def blank(self) -> "Example":
        return self._replace(prompts=[prompt._replace(segments=()) for prompt in self.prompts])


class MemoryRun:
    def __init__(
        self, start: Start, course: Course, out: Path, seed: int, tell: Callable[[str], object]
    ) -> None:
        self._settings, self._out, self._seed, self._tell = start.settings, out, seed, tell
        self._recipe, self._device = _RECIPES[start.settings.sizes.network], device()
        self._best = deepcopy(start.network).to(self._device)
        self._network = start.network.to(self._device)
        vocabulary = Vocabulary(start.settings.words)
        self._training = [_example(lesson, vocabulary) for lesson in course.training]
        self._validation = [_example(lesson, vocabulary) for lesson in course.validation]
        self._optimizer = _optimizer(start, self._recipe.rate)
        identity = start.settings, course, seed, float(start.network.words.fixed.sum())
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
        while state.epoch < min(epochs, state.best + PATIENCE):
            self._epoch(state)
        self._finish(state.best)

    def _epoch(self, state: Progress) -> None:
        for group in self._optimizer.param_groups:
            group["lr"] = group["start"] / 2**state.halvings
        noise = min(1, state.epoch / 2)  # from the start, it would hide every match
        state.epoch += 1
        training = np.mean([self._learn(batch, noise) for batch in self._batches(state.epoch)])
        loss, right = self._validation_loss(), _right(self._network, self._validation).mean()
        if loss < state.loss - _IMPROVEMENT:
            state.best, state.loss = state.epoch, loss
            self._best.load_state_dict(self._network.state_dict())
        elif (state.epoch - state.best) % 2 == 0:
            state.halvings += 1
        self._checkpoint.save(**asdict(state))
        validated = f"on validation {loss:.4f}, with {right:.1%} right"
        self._tell(f"epoch {state.epoch}: loss {training:.4f}; {validated}")

    def _finish(self, epoch: int) -> None:
        weights = {name: one.to("cpu", copy=True) for name, one in self._best.state_dict().items()}
        for name, content in folder.files(self._settings, safetensors.torch.save(weights)).items():
            write_bytes(self._out / name, content)
        self._checkpoint.discard()
        right = _right(self._best, self._validation)
        blind = _right(self._best, [example.blank() for example in self._validation])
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
        order = np.concatenate([random.permutation(size) for _ in range(passes)])
        for first in tqdm(range(0, len(order), BATCH), unit="step", leave=False, disable=None):
            batch = [self._training[number] for number in order[first : first + BATCH]]
            yield [one.blank() if random.random() < _BLANKS else one for one in batch]

    def _learn(self, batch: Sequence[Example], noise: float) -> float:
        self._network.train()
        self._optimizer.zero_grad()
        total = 0.0
        for part in _parts(batch):
            loss = _losses(self._network, part, noise)[0].sum() / len(batch)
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
        losses = [_losses(self._network, part, 1.0)[0] for part in _parts(self._validation)]
        return torch.cat(losses).mean().item()


@torch.no_grad()
def _right(network: Network, examples: Sequence[Example]) -> NDArray[np.bool_]:
    """In the order of `_parts`."""
    network.eval()
    return torch.cat([_losses(network, part, 0.0)[1] for part in _parts(examples)]).cpu().numpy()


def _optimizer(start: Start, rate: float) -> torch.optim.Adam:
    """Pretrained words learn slowly, so that they stay near those that are fixed."""
    words = start.network.words.learned
    groups: list[dict[str, Any]] = [
        {"params": [one for one in start.network.parameters() if one is not words], "start": rate},
        {"params": [words], "start": rate / (10 if start.settings.sizes.pretrained_width else 1)},
    ]
    return torch.optim.Adam(groups, fused=True)


def _example(lesson: Lesson, vocabulary: Vocabulary) -> Example:
    prompts = vocabulary.prompts(lesson.row)
    return Example(prompts, lesson.answer, sum(prompt.steps for prompt in prompts))


def _parts(examples: Sequence[Example]) -> Iterator[Sequence[Example]]:
    """Shortest first, in runs that fit in memory once they are padded."""
    part: list[Example] = []
    for example in sorted(examples, key=lambda example: example.steps):
        if part and (len(part) == BATCH or (len(part) + 1) * example.steps > _MOST_WORDS):
            yield part
            part = []
        part.append(example)
    yield part


def _losses(network: Network, examples: Sequence[Example], noise: float) -> tuple[Tensor, Tensor]:
    """For each example, its loss, and whether it is answered right."""
    prompts = [prompt for example in examples for prompt in example.prompts]
    logits, effort = network(prompts, noise) if isinstance(network, Sealed) else network(prompts)
    if logits.shape[1] == 1:
        sizes = [len(example.prompts) for example in examples]
        logits = pad_sequence(logits[:, 0].split(sizes), batch_first=True, padding_value=-1e9)
        effort = pad_sequence(effort.split(sizes), batch_first=True).sum(1)
    answers = torch.tensor([example.answer for example in examples], device=logits.device)
    surprise = torch.nn.functional.cross_entropy(logits, answers, reduction="none")
    # Reading costs only once the answer is nearly sure, or the network would never start to read.
    sureness = (-8 * surprise.detach()).exp()
    return surprise + _EFFORT * sureness * effort, logits.argmax(-1) == answers
