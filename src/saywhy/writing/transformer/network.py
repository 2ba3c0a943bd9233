"""The copy transformer's forward pass in numpy. training/narrator/model.py is the same in torch.

Shapes: N sequences, S source tokens, T tokens written, D width, H heads, V vocabulary.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from saywhy.writing.transformer.architecture import EPSILON, Architecture, Floats
from saywhy.writing.transformer.linearization import Ids, Sources

Array = NDArray[Any]

_HIDDEN = np.float32(-1e9)  # added to the score of a token that may not be seen
_ENCODED = 8  # inputs at once, to stay in the processor's cache


class Network:
    def __init__(self, architecture: Architecture, weights: Mapping[str, Floats], marks: int):
        self.architecture, self.weights, self.marks = architecture, dict(weights), marks
        for name in (name for name in weights if name.endswith(".key_value.weight")):
            self.weights |= _fused(name.removesuffix(".key_value.weight"), weights, architecture)
        self._matrices = {n: np.ascontiguousarray(one.T) for n, one in self.weights.items()}

    def encode(self, sources: Sources) -> Array:
        parts = (np.split(one, range(_ENCODED, len(one), _ENCODED)) for one in sources)
        return np.concatenate([self._encode(Sources(*part)) for part in zip(*parts, strict=True)])

    def _encode(self, sources: Sources) -> Array:
        settings, length = self.architecture, sources.tokens.shape[1]
        states = self.embed(sources.tokens)  # N, S, D
        if settings.positions != "none":
            places = sources.places if settings.positions == "cell" else np.arange(length)
            states += settings.sinusoids(length)[places]
        anywhere = padding(sources.tokens)
        in_cell = anywhere + _HIDDEN * (sources.cells[:, :, None] != sources.cells[:, None])
        in_cell = in_cell.repeat(settings.heads, axis=1)
        for layer in range(settings.encoder_layers):
            name = f"encoder.{layer}.own"
            mask = in_cell if layer == 0 and settings.positions == "cell" else anywhere
            inputs = self.before(name, states)
            attended = self.attend(name, inputs, inputs, mask)
            states = self.feed(f"encoder.{layer}.feed", self.after(name, states + attended))
        return self.norm("encoder_norm", states)

    def embed(self, tokens: Ids) -> Array:
        return self.weights["embedding.weight"][tokens] * np.float32(self.architecture.width**0.5)

    def linear(self, name: str, inputs: Array) -> Array:
        # One large product is far quicker than a product for each sequence.
        flat: Array = inputs.reshape(-1, inputs.shape[-1]) @ self._matrices[f"{name}.weight"]
        return flat.reshape(*inputs.shape[:-1], -1)

    def norm(self, name: str, states: Array) -> Array:
        if self.architecture.norm == "layer":
            states = states - states.mean(axis=-1, keepdims=True)
        square = np.einsum("...d,...d->...", states, states)[..., None] / states.shape[-1]
        normal: Array = states / np.sqrt(square + EPSILON) * self.weights[f"{name}.weight"]
        return normal if (bias := self.weights.get(f"{name}.bias")) is None else normal + bias

    def before(self, name: str, states: Array) -> Array:
        return self.norm(f"{name}.norm", states) if self.architecture.norm_first else states

    def after(self, name: str, states: Array) -> Array:
        return states if self.architecture.norm_first else self.norm(f"{name}.norm", states)

    def feed(self, name: str, states: Array) -> Array:
        hidden = self.linear(f"{name}.up", self.before(name, states))
        active = np.maximum(hidden, self.architecture.leak * hidden, out=hidden)
        return self.after(name, states + self.linear(f"{name}.down", active))

    def attend(self, name: str, states: Array, seen: Array, mask: Array | None = None) -> Array:
        queries = self.linear(f"{name}.seek", states).reshape(len(states), -1, states.shape[-1])
        mixed = attention(queries, seen, mask) @ seen  # N, T x H, D
        return self.linear(f"{name}.take", mixed.reshape(*states.shape[:2], -1))


class Decoding:
    """Sequences being written, with all that each has seen so far."""

    def __init__(self, network: Network, sources: Sources) -> None:
        self._network, self._position = network, 0
        self._layers = [f"decoder.{n}" for n in range(network.architecture.decoder_layers)]
        memory = network.encode(sources)
        self._cache = {"tokens": sources.tokens, "mask": padding(sources.tokens), "memory": memory}
        self._cache |= {f"{layer}.own": memory[:, :0] for layer in self._layers}

    def keep(self, sequences: Ids) -> None:
        self._cache = {name: cached[sequences] for name, cached in self._cache.items()}

    def step(self, tokens: Ids) -> Array:
        """From each sequence's last token to the probabilities of its next: N, V."""
        network, cache = self._network, self._cache
        self._position += 1
        position = network.architecture.sinusoids(self._position)[-1]
        states = embedded = network.embed(tokens[:, None]) + position  # N, 1, D
        for layer in self._layers:
            own, source = f"{layer}.own", f"{layer}.source"
            inputs = network.before(own, states)
            cache[own] = np.concatenate([cache[own], inputs], axis=1)
            states = network.after(own, states + network.attend(own, inputs, cache[own]))
            read = network.attend(
                source, network.before(source, states), cache["memory"], cache["mask"]
            )
            states = network.feed(f"{layer}.feed", network.after(source, states + read))
        return self._next(network.norm("decoder_norm", states), embedded)

    def _next(self, states: Array, embedded: Array) -> Array:
        network, memory = self._network, self._cache["memory"]
        embeddings = network.weights["embedding.weight"]
        chances = np.zeros((len(states), len(embeddings)), dtype=np.float32)
        chances[:, network.marks :] = softmax(states[:, 0] @ embeddings[network.marks :].T, axis=-1)
        if not network.architecture.copies:
            return chances
        # Equation 4 of the paper.
        queries = network.linear("pointer", states) / states.shape[-1] ** 0.5
        pointed = attention(queries, memory, self._cache["mask"])
        signals = np.concatenate([pointed @ memory, states, embedded], axis=-1)[:, 0]
        gate = expit(network.linear("gate", signals) + network.weights["gate.bias"])
        chances *= gate
        places = self._cache["tokens"] + len(embeddings) * np.arange(len(states))[:, None]
        np.add.at(chances.ravel(), places.ravel(), ((1 - gate) * pointed[:, 0]).ravel())
        return chances


def padding(tokens: Ids) -> Array:
    """A mask of shape N, 1, S."""
    mask: Array = _HIDDEN * (tokens == 0)[:, None]
    return mask


def attention(queries: Array, keys: Array, mask: Array | None) -> Array:
    scores = queries @ keys.swapaxes(-1, -2)
    return np.asarray(softmax(scores if mask is None else scores + mask, axis=-1))


def _fused(name: str, weights: Mapping[str, Floats], sizes: Architecture) -> dict[str, Floats]:
    """Each head's key matrix folded into its query's, and its value matrix into the output's.

    All heads and layers then read the same states, which fit in the processor's cache where their
    keys and values would not.
    """
    by_head = (-1, sizes.heads, sizes.width // sizes.heads, sizes.width)
    (query,), (key, value) = (
        weights[f"{name}.{n}.weight"].reshape(by_head) for n in ("query", "key_value")
    )
    (out,) = weights[f"{name}.out.weight"].T.reshape(by_head)
    seek = key.swapaxes(1, 2) @ query / query.shape[1] ** 0.5
    take = value.swapaxes(1, 2) @ out
    return {
        f"{name}.seek.weight": seek.reshape(-1, sizes.width),
        f"{name}.take.weight": take.reshape(-1, sizes.width).T,
    }
