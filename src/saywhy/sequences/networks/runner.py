"""Builds either network, and runs a trained one in batches of bounded size."""

from collections.abc import Iterator, Sequence

import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from scipy import sparse

from saywhy.errors import ModelError
from saywhy.sequences.networks.folder import REMEDY
from saywhy.sequences.networks.sdnc import SDNC
from saywhy.sequences.networks.sealed import Sealed
from saywhy.sequences.networks.sizes import Sizes
from saywhy.sequences.networks.vocabulary import Prompt

Network = Sealed | SDNC

_MOST_PROMPTS = 64
_MOST_STEPS = 8_000  # in a batch, with its padding


def build(sizes: Sizes) -> Network:
    return Sealed(sizes) if sizes.network == "sealed" else SDNC(sizes)


class Runner:
    """On the CPU and in double precision, so that no text depends on the batch or the device."""

    def __init__(self, sizes: Sizes, weights: bytes) -> None:
        with torch.device("meta"):
            self.network = build(sizes)
        try:
            self.network.load_state_dict(safetensors.torch.load(weights), assign=True)
        except (SafetensorError, RuntimeError):
            raise ModelError(f"The network's weights do not fit its settings. {REMEDY}") from None
        self.network.words.rarity = torch.zeros(0)
        self.network.double().eval().requires_grad_(False)

    def logits(self, prompts: Sequence[Prompt]) -> NDArray[np.float64]:
        order = sorted(range(len(prompts)), key=lambda n: prompts[n].steps)
        found = [self.network(batch).logits for batch in batches([prompts[n] for n in order])]
        return torch.cat(found).numpy()[np.argsort(order)]

    def histories(
        self, prompts: Sequence[Prompt]
    ) -> Iterator[tuple[sparse.csr_array, NDArray[np.float64]]]:
        for batch in batches(prompts):
            yield from self.network.history(batch)


def batches(prompts: Sequence[Prompt]) -> Iterator[Sequence[Prompt]]:
    start = longest = 0
    for end, prompt in enumerate(prompts):
        longest = max(longest, prompt.steps)
        if end > start and (
            end - start == _MOST_PROMPTS or longest * (end - start + 1) > _MOST_STEPS
        ):
            yield prompts[start:end]
            start, longest = end, prompt.steps
    yield prompts[start:]
