"""Fits a memory network from several starts, and writes the one that validates best."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import safetensors.torch

from saywhy.io.disk import write_bytes
from saywhy.sequences.networks import folder
from saywhy.sequences.networks.encoder import PREFIX, Encoder
from saywhy.sequences.networks.folder import Reader, Settings
from saywhy.sequences.networks.kinds import Network
from saywhy.sequences.networks.prompts import Vocabulary
from saywhy.sequences.networks.sealed import Meaning, texts_of
from saywhy.training.checkpoints import CHECKPOINT, device
from saywhy.training.memory.dataset import Sample
from saywhy.training.memory.loop import Fit
from saywhy.training.memory.losses import Example, accuracy, noisy_losses
from saywhy.training.memory.pretrained import ENCODINGS, encodings
from saywhy.training.memory.report import assess
from saywhy.training.memory.start import Start

_CHECKPOINTS = CHECKPOINT, f"second-{CHECKPOINT}", f"third-{CHECKPOINT}"  # one for each start
_GOOD_ENOUGH = 0.99  # of the validation rows
_ROWS_TO_ADAPT = 1_000
_EPOCHS_TO_REPEAT = 6  # a user who allows fewer is in a hurry


def run(
    start: Start, out: Path, epochs: int, seed: int, tell: Callable[[str], object], *, restart: bool
) -> None:
    dataset, encoder, kind = start.dataset, start.encoder, start.settings.sizes.network
    texts = (text for row, _ in (*dataset.training, *dataset.validation) for text in row.texts)
    vector_of = encodings(encoder, texts, out, tell).__getitem__ if encoder else None
    vocabulary = Vocabulary(start.settings.words, bool(dataset.details), vector_of)
    training = _examples(dataset.training, vocabulary, dataset.weights)
    validation = _examples(dataset.validation, vocabulary, dataset.weights)
    validation.sort(key=lambda example: example.steps)  # as results come

    def fitted(number: int, reader: Reader | None) -> Fit:
        own_seed = seed + 1000 * number
        network = start.network(reader, own_seed)
        if encoder:
            _adapt(network, training)
        # Settings do not show which weights were lent, so a word and a row stand for them.
        lent = start.table and start.table.learned[0].tolist(), validation[0].prompts
        identity = start.settings, dataset, own_seed, lent
        fit = Fit(network, bool(start.table), own_seed, out / _CHECKPOINTS[number], identity)
        fit.train(training, validation, epochs, tell)
        return fit

    if restart:
        _discard(out, *_CHECKPOINTS)
    tell(
        f"Training the {kind} network on {device()}, with {len(training):,} sequences; "
        f"{len(validation):,} more validate it."
    )
    readers = _readers(start.settings, epochs)
    kept, fit = 0, fitted(0, readers[0])
    for number, reader in enumerate(readers[1:], 1):
        if accuracy(fit.best, validation) >= _GOOD_ENOUGH:
            break
        tell(f"Starting again, with {reader}.")
        if _is_better((other := fitted(number, reader)).best, fit.best, validation):
            kept, fit = number, other
        elif reader != readers[kept]:
            break
    if dataset.weights:  # back to the chances that the classes really have
        fit.best.bias.data -= fit.best.bias.new_tensor(np.log(dataset.weights))
    cut = assess(fit.best, training, validation, dataset, tell)
    settings = start.settings.model_copy(update={"sizes": start.sizes(readers[kept]), "cut": cut})
    _write(out, settings, fit.best, encoder)
    _discard(out, *_CHECKPOINTS, ENCODINGS)
    how = f", which reads by {readers[kept]}" if readers[kept] else ""
    tell(f"Wrote {out}, from epoch {fit.progress.best} of start {kept + 1}{how}.")


def _examples(
    samples: Sequence[Sample], vocabulary: Vocabulary, weights: Sequence[float] | None
) -> list[Example]:
    found = []
    for row, answer in samples:
        prompts, weight = vocabulary.prompts(row), weights[answer] if weights else 1.0
        found.append(Example(prompts, answer, weight, sum(one.steps for one in prompts)))
    return found


def _readers(settings: Settings, epochs: int) -> list[Reader | None]:
    """The simpler first. Some first weights of hops settle on a shortcut, and stay there."""
    if settings.sizes.network == "sdnc":
        return [None]
    first: Reader = "tally" if settings.task == "classify" else "hops"
    readers: list[Reader | None] = [first, "hops", "hops"]
    return readers if epochs >= _EPOCHS_TO_REPEAT else list(dict.fromkeys(readers))


def _adapt(network: Network, training: Sequence[Example]) -> None:
    """To where the encoder's vectors lie."""
    some = training[:: math.ceil(len(training) / _ROWS_TO_ADAPT)]
    [meaning] = (part for part in network.modules() if isinstance(part, Meaning))
    meaning.adapt(texts_of([one.prompts[0] for one in some], network.bias).encodings)


def _is_better(new: Network, old: Network, validation: Sequence[Example]) -> bool:
    """By more than a standard error, or a few validation rows would decide."""
    gains = noisy_losses(old, validation) - noisy_losses(new, validation)
    return bool(gains.mean() > gains.std() / math.sqrt(len(gains)))


def _write(out: Path, settings: Settings, network: Network, encoder: Encoder | None) -> None:
    tensors = network.state_dict() | (encoder.model.state_dict(prefix=PREFIX) if encoder else {})
    weights = {name: one.to("cpu", copy=True).contiguous() for name, one in tensors.items()}
    for name, content in folder.files(settings, safetensors.torch.save(weights)).items():
        write_bytes(out / name, content)


def _discard(out: Path, *patterns: str) -> None:
    for path in [path for pattern in patterns for path in out.glob(pattern)]:
        path.unlink()
