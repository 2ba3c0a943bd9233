"""One system on one corpus, through saywhy's own training loop and beam search."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from research.narrative.corpus import Corpus, Patient
from research.narrative.recurrent import PointerGenerator, Recurrent, Stepping
from research.narrative.systems import OURS, System, weights
from research.narrative.tokens import Input, vocabulary_of
from research.runs import Figures, Runs, once, stopwatch
from saywhy.io.disk import write_bytes
from saywhy.training.narrator.loop import Run, Schedule
from saywhy.training.narrator.model import Writer
from saywhy.training.narrator.pairs import Pair
from saywhy.writing.transformer import beam
from saywhy.writing.transformer.linearization import END, START, Vocabulary
from saywhy.writing.transformer.network import Decoding, Network

EPOCHS, BATCH = 13, 16  # the paper's
DECAY = 30  # the rate ends this many times lower; the paper gives no figure
LONGEST = 100  # tokens


@dataclass(frozen=True)
class Trial:
    runs: Runs
    corpus: Corpus
    system: System
    epochs: int
    rate: float
    seed: int

    @cached_property
    def folder(self) -> Path:
        """The beam plays no part in training, so systems that differ only there share a folder."""
        system = self.system
        settings = replace(system.architecture, beam=OURS.beam), system.warms_up, self.epochs
        references = [patient.references() for patient in self.corpus.training]
        name = f"{system.kind.__name__}-{self.rate}-{self.seed}"
        return self.runs.folder(name, self.corpus, references, settings)

    def train(self) -> Figures:
        return once(self.folder / "training.json", self._train)

    def write(self, patients: Sequence[Patient]) -> tuple[list[str], float]:
        """Their texts, and the milliseconds that each took. One that never ends is empty."""
        self.train()
        model, vocabulary = self._untrained().eval().requires_grad_(False), self._vocabulary
        model.load_state_dict(safetensors.torch.load_file(self.folder / "weights.safetensors"))
        inputs = [Input(patient, vocabulary) for patient in patients]
        sources, seconds = vocabulary.sources([one.source for one in inputs]), stopwatch()
        if isinstance(model, Recurrent):
            decoder: beam.Decoder = Stepping(model, sources)
        else:
            arrays = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
            decoder = Decoding(Network(model.architecture, arrays, len(vocabulary.marks)), sources)
        ends = {"start": vocabulary.ids[START], "end": vocabulary.ids[END]}
        width = model.architecture.beam
        found = beam.search(decoder, len(inputs), **ends, width=width, longest=LONGEST)
        best = (beams[0].tokens if beams else () for beams in found)
        return list(map(Input.text, inputs, best)), 1000 * (seconds() or 0) / len(inputs)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return vocabulary_of(self.corpus.training)

    def _untrained(self) -> Writer:
        torch.manual_seed(self.seed)
        return self.system.build(self._vocabulary)

    def _pairs(self, patients: Sequence[Patient]) -> list[Pair]:
        inputs = (Input(patient, self._vocabulary) for patient in patients)
        return [pair for one in inputs for pair in one.pairs(self.system.architecture.copies)]

    def _train(self) -> Figures:
        training, validation = map(self._pairs, (self.corpus.training, self.corpus.validation))
        steps = self.epochs * math.ceil(len(training) / BATCH)
        schedule = Schedule(
            steps=steps,
            batch=BATCH,
            rate=self.rate,
            final_rate=self.rate / DECAY,
            warm_up=max(1, steps // 15 * self.system.warms_up),
            seed=self.seed,
        )
        model = self._untrained()
        run = _Run(model, schedule, self.folder, self.folder.name)
        seconds = stopwatch(self.folder)
        run.resume()
        for _ in run.rounds(training, validation):
            pass
        figures = {"seconds": seconds(), "weights": weights(model)}
        figures["loss"], _ = run.validate(validation)
        stored = {name: one.to("cpu", copy=True) for name, one in model.state_dict().items()}
        write_bytes(self.folder / "weights.safetensors", safetensors.torch.save(stored))
        run.checkpoint.discard()
        return figures


class _Run(Run[Writer]):
    def loss(self, batch: Sequence[Pair]) -> Tensor:
        """See et al. add the coverage loss only at the end, since it hinders learning before."""
        loss = super().loss(batch)
        if isinstance(self.model, PointerGenerator) and self.step >= 0.9 * self.schedule.steps:
            return loss + self.model.coverage_loss
        return loss
