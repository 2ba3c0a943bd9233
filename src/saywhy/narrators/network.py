"""The copy transformer's forward pass in numpy. training/model.py is the same in torch.

Shapes: N sequences, S source tokens, T tokens written, D width, H heads, V vocabulary.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from saywhy.narrators.architecture import EPSILON, Architecture, Floats
from saywhy.narrators.linearization import Ids, Sources

Array = NDArray[Any]

_HIDDEN = np.float32(-1e9)  # added to the score of a token that may not be seen


class Network:
    def __init__(self, architecture: Architecture, weights: Mapping[str, Floats], marks: int):
        self.architecture, self.weights, self.marks = architecture, weights, marks

    def encode(self, sources: Sources) -> Array:
        settings, length = self.architecture, sources.tokens.shape[1]
        states = self.embed(sources.tokens)  # N, S, D
        if settings.positions != "none":
            places = sources.places if settings.positions == "cell" else np.arange(length)
            states += settings.sinusoids(length)[places]
        anywhere = padding(sources.tokens)
        in_cell = anywhere + _HIDDEN * (
            sources.cells[:, None, :, None] != sources.cells[:, None, None]
        )
        for layer in range(settings.encoder_layers):
            name = f"encoder.{layer}.own"
            mask = in_cell if layer == 0 and settings.positions == "cell" else anywhere
            inputs = self.before(name, states)
            attended = self.attend(name, inputs, self.keys_and_values(name, inputs), mask)
            states = self.feed(f"encoder.{layer}.feed", self.after(name, states + attended))
        return self.norm("encoder_norm", states)

    def embed(self, tokens: Ids) -> Array:
        return self.weights["embedding.weight"][tokens] * np.float32(self.architecture.width**0.5)

    def linear(self, name: str, inputs: Array) -> Array:
        # One large product is far quicker than a product for each sequence.
        flat: Array = inputs.reshape(-1, inputs.shape[-1]) @ self.weights[f"{name}.weight"].T
        return flat.reshape(*inputs.shape[:-1], -1)

    def norm(self, name: str, states: Array) -> Array:
        if self.architecture.norm == "layer":
            states = states - states.mean(axis=-1, keepdims=True)
        square = np.einsum("...d,...d->...", states, states)[..., None] / states.shape[-1]
        normal: Array = states / np.sqrt(square + EPSILON) * self.weights[f"{name}.weight"]
        return (
            normal + self.weights[f"{name}.bias"] if self.architecture.norm == "layer" else normal
        )

    def before(self, name: str, states: Array) -> Array:
        return self.norm(f"{name}.norm", states) if self.architecture.norm_first else states

    def after(self, name: str, states: Array) -> Array:
        return states if self.architecture.norm_first else self.norm(f"{name}.norm", states)

    def feed(self, name: str, states: Array) -> Array:
        hidden = self.linear(f"{name}.up", self.before(name, states))
        active = np.maximum(hidden, self.architecture.leak * hidden)
        return self.after(name, states + self.linear(f"{name}.down", active))

    def keys_and_values(self, name: str, states: Array) -> Array:
        """N, 2H, S, D/H: the keys' heads, then the values'."""
        return _heads(self.linear(f"{name}.key_value", states), 2 * self.architecture.heads)

    def attend(self, name: str, states: Array, seen: Array, mask: Array | float = 0.0) -> Array:
        heads = self.architecture.heads
        queries = _heads(self.linear(f"{name}.query", states), heads)
        mixed = attention(queries, seen[:, :heads], mask) @ seen[:, heads:]
        return self.linear(f"{name}.out", mixed.swapaxes(1, 2).reshape(states.shape))


class Decoding:
    """Sequences being written, with the keys and values of all that each has seen so far."""

    def __init__(self, network: Network, sources: Sources) -> None:
        self._network, self._position = network, 0
        self._layers = [f"decoder.{n}" for n in range(network.architecture.decoder_layers)]
        memory = network.encode(sources)
        self._cache = {"tokens": sources.tokens, "mask": padding(sources.tokens), "memory": memory}
        for layer in self._layers:
            source = network.keys_and_values(f"{layer}.source", memory)
            self._cache[f"{layer}.source"] = np.ascontiguousarray(source)
            self._cache[f"{layer}.own"] = source[:, :, :0]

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
            cache[own] = np.concatenate([cache[own], network.keys_and_values(own, inputs)], axis=2)
            states = network.after(own, states + network.attend(own, inputs, cache[own]))
            read = network.attend(
                source, network.before(source, states), cache[source], cache["mask"]
            )
            states = network.feed(f"{layer}.feed", network.after(source, states + read))
        return self._next(network.norm("decoder_norm", states), embedded)

    def _next(self, states: Array, embedded: Array) -> Array:
        network, memory = self._network, self._cache["memory"]
        embeddings = network.weights["embedding.weight"]
        chances = np.zeros((len(states), len(embeddings)), dtype=np.float32)
        chances[:, network.marks :] = _softmax(states[:, 0] @ embeddings[network.marks :].T)
        if not network.architecture.copies:
            return chances
        # Equation 4 of the paper.
        pointed = attention(network.linear("pointer", states), memory, self._cache["mask"][:, 0])
        signals = np.concatenate([pointed @ memory, states, embedded], axis=-1)[:, 0]
        gate = (
            1 + np.tanh((network.linear("gate", signals) + network.weights["gate.bias"]) / 2)
        ) / 2
        chances *= gate
        rows = np.arange(len(states))[:, None]
        np.add.at(chances, (rows, self._cache["tokens"]), (1 - gate) * pointed[:, 0])
        return chances


def padding(tokens: Ids) -> Array:
    """A mask of shape N, 1, 1, S."""
    mask: Array = _HIDDEN * (tokens == 0)[:, None, None]
    return mask


def attention(queries: Array, keys: Array, mask: Array | float) -> Array:
    return _softmax(queries / queries.shape[-1] ** 0.5 @ keys.swapaxes(-1, -2) + mask)


def _heads(states: Array, heads: int) -> Array:
    return states.reshape(*states.shape[:2], heads, -1).swapaxes(1, 2)


def _softmax(scores: Array) -> Array:
    powers: Array = np.exp(scores - scores.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers
