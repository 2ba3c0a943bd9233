"""Builds any network, and runs a trained one in batches of bounded size."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from scipy import sparse
from torch import Tensor

from saywhy.errors import ModelError
from saywhy.sequences.networks.encoder import PREFIX, Encoder
from saywhy.sequences.networks.folder import REMEDY, Settings
from saywhy.sequences.networks.hops import Hops
from saywhy.sequences.networks.sdnc import SDNC
from saywhy.sequences.networks.sealed_format_1 import SealedFormat1
from saywhy.sequences.networks.sizes import Sizes
from saywhy.sequences.networks.tally import Tally
from saywhy.sequences.networks.vocabulary import Prompt

Network = Tally | Hops | SDNC

_MOST_PROMPTS = 64
_MOST_STEPS = 8_000  # in a batch, with its padding


def build(sizes: Sizes) -> Network:
    if sizes.network == "sdnc":
        return SDNC(sizes)
    return Tally(sizes) if sizes.reader == "tally" else Hops(sizes)


class Runner:
    """On the CPU and in double precision, so that no text depends on the batch or the device."""

    def __init__(self, sizes: Sizes, weights: Mapping[str, Tensor]) -> None:
        is_format_1 = sizes.network == "sealed" and sizes.reader is None
        with torch.device("meta"):
            self.network = SealedFormat1(sizes) if is_format_1 else build(sizes)
        try:
            self.network.load_state_dict(weights, assign=True)
        except RuntimeError:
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


def opened(settings: Settings, weights: bytes) -> tuple[Runner, Encoder | None]:
    try:
        own = safetensors.torch.load(weights)
    except SafetensorError:
        raise ModelError(f"The network's weights are damaged. {REMEDY}") from None
    others = {n.removeprefix(PREFIX): own.pop(n) for n in list(own) if n.startswith(PREFIX)}
    encoder = Encoder(settings.encoder, others) if settings.encoder else None
    return Runner(settings.sizes, own), encoder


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
