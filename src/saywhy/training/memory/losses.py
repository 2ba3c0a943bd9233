"""How well a memory network does on labelled sequences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from saywhy.sequences.networks.runner import Network
from saywhy.sequences.networks.sealed import Sealed
from saywhy.sequences.networks.vocabulary import Prompt, Vocabulary
from saywhy.training.memory.dataset import Sample

BATCH = 32

_MOST_WORDS = 40_000  # that are run at once; a larger batch is learned in parts
_READ_PRICE = 0.01  # so that the sealed network reads only what it needs


class Example(NamedTuple):
    prompts: Sequence[Prompt]
    answer: int
    steps: int

    def blank(self) -> "Example":
        """It keeps its `steps`, and so its place in the order of `in_parts`."""
        return self._replace(prompts=[prompt._replace(segments=()) for prompt in self.prompts])


def example_of(sample: Sample, vocabulary: Vocabulary) -> Example:
    prompts = vocabulary.prompts(sample.row)
    return Example(prompts, sample.answer, sum(prompt.steps for prompt in prompts))


def in_parts(examples: Sequence[Example]) -> Iterator[Sequence[Example]]:
    """Shortest first, in runs that fit in memory once they are padded."""
    part: list[Example] = []
    for example in sorted(examples, key=lambda example: example.steps):
        if part and (len(part) == BATCH or (len(part) + 1) * example.steps > _MOST_WORDS):
            yield part
            part = []
        part.append(example)
    yield part


def losses(network: Network, examples: Sequence[Example], noise: float) -> tuple[Tensor, Tensor]:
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
    return surprise + _READ_PRICE * sureness * effort, logits.argmax(-1) == answers


@torch.no_grad()
def is_right(network: Network, examples: Sequence[Example]) -> NDArray[np.bool_]:
    """In the order of `in_parts`."""
    network.eval()
    return torch.cat([losses(network, part, 0.0)[1] for part in in_parts(examples)]).cpu().numpy()
