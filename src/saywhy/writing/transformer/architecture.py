"""The copy transformer's settings, shared by its torch and numpy forms."""

from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

EPSILON = 1e-6  # of the normalization
LEAK = 0.01


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """The last five settings are the paper's changes to the standard transformer.

    `positions` says what the encoder knows of order. With "cell", tokens have positions within
    their cell and the first layer attends only there, so the order of cells is unknown but a
    value stays bound to its name. "none" is the paper read literally: a bag of tokens.
    """

    width: int = 64
    heads: int = 4
    hidden: int = 256
    encoder_layers: int = 2
    decoder_layers: int = 3
    norm_first: bool = True  # a deep stack that normalizes after each residual fails to learn
    positions: Literal["cell", "none", "sequence"] = "cell"
    norm: Literal["rms", "layer"] = "rms"
    activation: Literal["leaky_relu", "relu"] = "leaky_relu"
    copies: bool = True
    beam: int = 3

    def __post_init__(self) -> None:
        sizes = self.heads, self.hidden, self.encoder_layers, self.decoder_layers, self.beam
        if min(self.width, *sizes) < 1 or self.width % (2 * self.heads):
            raise ValueError("sizes must be positive, and the width a multiple of twice the heads")

    @property
    def leak(self) -> float:
        return LEAK if self.activation == "leaky_relu" else 0.0

    def shapes(self, tokens: int) -> dict[str, tuple[int, ...]]:
        """The name and shape of every weight, for a vocabulary of so many tokens."""
        width, hidden = self.width, self.hidden
        attention = {
            "query": (width, width),
            "key_value": (2 * width, width),
            "out": (width, width),
        }
        sublayers = {"own": attention, "feed": {"up": (hidden, width), "down": (width, hidden)}}
        stacks = (
            ("encoder", self.encoder_layers, sublayers),
            ("decoder", self.decoder_layers, sublayers | {"source": attention}),
        )
        shapes: dict[str, tuple[int, ...]] = {"embedding.weight": (tokens, width)}
        norms = ["encoder_norm", "decoder_norm"]
        for stack, depth, parts in stacks:
            for layer, (part, matrices) in product(range(depth), parts.items()):
                shapes |= {f"{stack}.{layer}.{part}.{m}.weight": s for m, s in matrices.items()}
                norms.append(f"{stack}.{layer}.{part}.norm")
        for norm, kind in product(norms, ["weight", "bias"][: 1 + (self.norm == "layer")]):
            shapes[f"{norm}.{kind}"] = (width,)
        if self.copies:
            shapes |= {"pointer.weight": (width, width), "gate.weight": (1, 3 * width)}
            shapes["gate.bias"] = (1,)
        return shapes

    def sinusoids(self, length: int) -> Floats:
        """The encodings of the first positions: (length, width)."""
        return _sinusoids(self.width, 1 << length.bit_length())[:length]


@cache  # decoding asks at every step
def _sinusoids(width: int, length: int) -> Floats:
    angles = np.outer(np.arange(length), 1000.0 ** -np.linspace(0, 1, width // 2))
    return np.concatenate([np.sin(angles), np.cos(angles)], axis=1).astype(np.float32)
