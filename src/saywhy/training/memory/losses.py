"""How well a memory network does on labelled sequences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from saywhy.sequences.networks.hops import Hops
from saywhy.sequences.networks.kinds import Network
from saywhy.sequences.networks.prompts import Prompt, batches

_PART = 128, 40_000  # the most rows and words that run at once; a larger batch is learned in parts
_READ_PRICE = 0.01  # so that hops read only what they need


class Example(NamedTuple):
    prompts: Sequence[Prompt]
    answer: int
    weight: float
    steps: int

    def blank(self) -> "Example":
        """It keeps its `steps`, and so its place in the order of `in_parts`."""
        bare = [one._replace(segments=(), encodings=one.encodings[:2]) for one in self.prompts]
        return self._replace(prompts=bare)


def in_parts(examples: Sequence[Example]) -> Iterator[Sequence[Example]]:
    return batches(sorted(examples, key=lambda example: example.steps), *_PART)


def losses(network: Network, examples: Sequence[Example], noise: float) -> tuple[Tensor, Tensor]:
    """For each example, its loss, and its logits."""
    prompts = [prompt for example in examples for prompt in example.prompts]
    logits, effort, _ = network(prompts, noise) if isinstance(network, Hops) else network(prompts)
    if logits.shape[1] == 1:
        sizes = [len(example.prompts) for example in examples]
        logits = pad_sequence(logits[:, 0].split(sizes), batch_first=True, padding_value=-1e9)
        effort = pad_sequence(effort.split(sizes), batch_first=True).sum(1)
    answers = torch.tensor([example.answer for example in examples], device=logits.device)
    surprise = torch.nn.functional.cross_entropy(logits, answers, reduction="none")
    # Reading costs only once the answer is nearly sure, or the network would never start to read.
    sureness = (-8 * surprise.detach()).exp()
    weights = logits.new_tensor([example.weight for example in examples])
    return weights * (surprise + _READ_PRICE * sureness * effort), logits


@torch.no_grad()
def noisy_losses(network: Network, examples: Sequence[Example]) -> NDArray[np.float32]:
    """With the same noise every time, so that a network that reads faintly cannot win."""
    torch.manual_seed(0)
    network.eval()
    return torch.cat([losses(network, part, 1.0)[0] for part in in_parts(examples)]).cpu().numpy()


@torch.no_grad()
def logits_of(network: Network, examples: Sequence[Example]) -> NDArray[np.float32]:
    """In the order of `in_parts`."""
    network.eval()
    found = [row for part in in_parts(examples) for row in losses(network, part, 0.0)[1]]
    return pad_sequence(found, batch_first=True, padding_value=-1e9).cpu().numpy()


def is_right(network: Network, examples: Sequence[Example]) -> NDArray[np.bool_]:
    """Of examples that come shortest first."""
    answers = [example.answer for example in examples]
    return np.asarray(logits_of(network, examples).argmax(1) == answers)


def accuracy(network: Network, examples: Sequence[Example]) -> float:
    weights = [example.weight for example in examples]
    return float(np.average(is_right(network, examples), weights=weights))
