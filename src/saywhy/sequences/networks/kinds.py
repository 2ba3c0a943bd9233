"""Builds each kind of network, afresh or from its stored weights."""

import safetensors.torch
import torch
from safetensors import SafetensorError

from saywhy.errors import ModelError
from saywhy.sequences.networks.encoder import PREFIX, Encoder
from saywhy.sequences.networks.folder import REMEDY, Settings, Sizes
from saywhy.sequences.networks.hops import Hops
from saywhy.sequences.networks.sdnc import SDNC
from saywhy.sequences.networks.sealed_format_1 import SealedFormat1
from saywhy.sequences.networks.tally import Tally

Network = Tally | Hops | SDNC


def build(sizes: Sizes) -> Network:
    if sizes.network == "sdnc":
        return SDNC(sizes)
    return Tally(sizes) if sizes.reader == "tally" else Hops(sizes)


def opened(settings: Settings, weights: bytes) -> tuple[Network | SealedFormat1, Encoder | None]:
    """On the CPU and in double precision, so that no text depends on the batch or the device."""
    sizes = settings.sizes
    with torch.device("meta"):
        is_format_1 = sizes.network == "sealed" and sizes.reader is None
        network = SealedFormat1(sizes) if is_format_1 else build(sizes)
    try:
        own = safetensors.torch.load(weights)
        lent = {n.removeprefix(PREFIX): own.pop(n) for n in list(own) if n.startswith(PREFIX)}
        network.load_state_dict(own, assign=True)
    except (SafetensorError, RuntimeError):
        raise ModelError(f"The network's weights do not fit its settings. {REMEDY}") from None
    encoder = Encoder(settings.encoder, lent) if settings.encoder else None
    return network.double().eval().requires_grad_(False), encoder
