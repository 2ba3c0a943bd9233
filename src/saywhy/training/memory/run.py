"""Fits a memory network from several starts, and writes the one that validates best."""

import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import safetensors.torch

from saywhy.errors import warn
from saywhy.io.disk import write_bytes
from saywhy.sequences.networks import folder
from saywhy.sequences.networks.encoder import PREFIX
from saywhy.sequences.networks.folder import Cut
from saywhy.sequences.networks.runner import Network
from saywhy.sequences.networks.sdnc import SDNC
from saywhy.sequences.networks.sizes import Reader
from saywhy.sequences.networks.texts import texts_of
from saywhy.sequences.networks.vocabulary import Vocabulary
from saywhy.training.checkpoints import CHECKPOINT, device
from saywhy.training.memory import rare
from saywhy.training.memory.dataset import Dataset, Sample
from saywhy.training.memory.encodings import PARTS, encodings
from saywhy.training.memory.loop import Fit
from saywhy.training.memory.losses import Example, accuracy, is_right, noisy_losses
from saywhy.training.memory.start import Start

_CHECKPOINTS = CHECKPOINT, f"second-{CHECKPOINT}", f"third-{CHECKPOINT}"  # one for each start
_GOOD_ENOUGH = 0.99  # of the validation rows
_ROWS_TO_ADAPT = 1_000
_EPOCHS_TO_REPEAT = 6  # a user who allows fewer is in a hurry


class MemoryRun:
    def __init__(
        self, start: Start, dataset: Dataset, out: Path, seed: int, tell: Callable[[str], object]
    ) -> None:
        self._start, self._dataset, self._out = start, dataset, out
        self._seed, self._tell = seed, tell
        rows = [sample.row for sample in (*dataset.training, *dataset.validation)]
        texts = (text for row in rows for text in row.texts)
        encoded = encodings(start.encoder, texts, out, tell) if start.encoder else None
        self._training = self._examples(dataset.training, encoded)
        self._validation = self._examples(dataset.validation, encoded)
        self._validation.sort(key=lambda example: example.steps)  # as results come

    def train(self, epochs: int, restart: bool) -> None:
        if restart:
            self._discard(*_CHECKPOINTS)
        self._tell(
            f"Training the {self._start.settings.sizes.network} network on {device()}, with "
            f"{len(self._training):,} sequences; {len(self._validation):,} more validate it."
        )
        readers = self._readers(epochs)
        kept, fit = 0, self._fit(0, readers[0], epochs)
        for number, reader in enumerate(readers[1:], 1):
            if accuracy(fit.best, self._validation) >= _GOOD_ENOUGH:
                break
            self._tell(f"Starting again, with {reader}.")
            if self._is_better((other := self._fit(number, reader, epochs)).best, fit.best):
                kept, fit = number, other
            elif reader != readers[kept]:
                break
        cut = self._judge(fit.best)
        self._write(fit.best, readers[kept], cut)
        how = f", which reads by {readers[kept]}" if readers[kept] else ""
        self._tell(f"Wrote {self._out}, from epoch {fit.progress.best} of start {kept + 1}{how}.")

    def _examples(
        self, samples: Sequence[Sample], encoded: Mapping[str, bytes] | None
    ) -> list[Example]:
        vocabulary = Vocabulary(self._start.settings.words, bool(self._dataset.details))
        weights = rare.weights(self._dataset.counts) if self._dataset.has_rare_class else None
        found = []
        for row, answer in samples:
            prompts = vocabulary.prompts(row, encoded)
            weight = 1.0 if weights is None else float(weights[answer])
            found.append(Example(prompts, answer, weight, sum(one.steps for one in prompts)))
        return found

    def _readers(self, epochs: int) -> list[Reader | None]:
        """The simpler first. Some first weights of hops settle on a shortcut, and stay there."""
        if self._start.settings.sizes.network == "sdnc":
            return [None]
        first: Reader = "tally" if self._dataset.task == "classify" else "hops"
        readers: list[Reader | None] = [first, "hops", "hops"]
        return readers if epochs >= _EPOCHS_TO_REPEAT else list(dict.fromkeys(readers))

    def _fit(self, number: int, reader: Reader | None, epochs: int) -> Fit:
        start, seed = self._start, self._seed + 1000 * number
        # Settings do not show which weights were lent, so a word and a row stand for them.
        lent = start.table and start.table.learned[0].tolist(), self._validation[0].prompts
        identity = start.settings, self._dataset, seed, lent
        path = self._out / _CHECKPOINTS[number]
        network = start.network(reader, seed)
        if start.encoder and not isinstance(network, SDNC):
            some = self._training[:: math.ceil(len(self._training) / _ROWS_TO_ADAPT)]
            texts = texts_of([one.prompts[0] for one in some], network.bias)
            network.meaning.adapt(texts.encodings)
        fit = Fit(network, bool(start.table), seed, path, identity)
        fit.train(self._training, self._validation, epochs, self._tell)
        return fit

    def _is_better(self, new: Network, old: Network) -> bool:
        """By more than a standard error, or a few validation rows would decide."""
        gains = noisy_losses(old, self._validation) - noisy_losses(new, self._validation)
        return bool(gains.mean() > gains.std() / math.sqrt(len(gains)))

    def _judge(self, network: Network) -> Cut | None:
        """Tells how well the network does, and settles how it decides on a rare class."""
        cut = None
        if self._dataset.has_rare_class:
            cut, lines, is_useful = rare.settled(
                network, self._training, self._validation, self._dataset
            )
        else:
            lines, is_useful = _against_blanks(network, self._validation)
        for line in lines:
            self._tell(line)
        if not is_useful:
            warn(
                f"The network does about as well without the sequence. {lines[0]} Its explanations "
                "will say little. Check that the sequences hold what decides the label, or add "
                "more of them."
            )
        return cut

    def _write(self, network: Network, reader: Reader | None, cut: Cut | None) -> None:
        start, tensors = self._start, network.state_dict()
        if start.encoder:
            tensors |= start.encoder.model.state_dict(prefix=PREFIX)
        weights = {name: one.to("cpu", copy=True).contiguous() for name, one in tensors.items()}
        settings = start.settings.model_copy(update={"sizes": start.sizes(reader), "cut": cut})
        for name, content in folder.files(settings, safetensors.torch.save(weights)).items():
            write_bytes(self._out / name, content)
        self._discard(*_CHECKPOINTS, PARTS)

    def _discard(self, *patterns: str) -> None:
        for path in [path for pattern in patterns for path in self._out.glob(pattern)]:
            path.unlink()


def _against_blanks(network: Network, examples: Sequence[Example]) -> tuple[list[str], bool]:
    """The rows that only the sequence gets right must outnumber the others by more than chance."""
    right, blind = is_right(network, examples), is_right(network, [one.blank() for one in examples])
    gained, lost = int(np.sum(right & ~blind)), int(np.sum(blind & ~right))
    is_useful = gained - lost >= max(1, 1.64 * math.sqrt(gained + lost)) or (gained and right.all())
    line = (
        f"Of {len(right):,} validation rows, it gets {right.mean():.1%} right with the sequence, "
        f"and {blind.mean():.1%} without it."
    )
    return [line], bool(is_useful)
