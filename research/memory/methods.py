"""Ways to weigh a sequence's segments. Each gives, for every row, a weight for each position."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count, islice
from typing import Any

import numpy as np
import torch
from captum.attr import IntegratedGradients
from lime.lime_text import LimeTextExplainer
from numpy.typing import NDArray
from torch import Tensor

from saywhy.data.trace import TOP
from saywhy.sequences.attribution import weighed
from saywhy.sequences.inputs.rows import Row
from saywhy.sequences.networks.layers import Words
from saywhy.sequences.networks.memory import NetworkModel
from saywhy.sequences.networks.prompts import UNKNOWN, Prompt
from saywhy.sequences.predictor import Predictor

LIME_SAMPLES = 500
GRADIENT_STEPS = 32

Weights = NDArray[np.float64]
Method = Callable[[list[Row], list[int]], Sequence[Any]]  # of rows and their answers


def methods(model: NetworkModel) -> dict[str, Method]:
    return {
        "counts": lambda rows, answers: [one.counts() for one in model.traces(rows, answers)],
        "reads": lambda rows, answers: [one.weights() for one in model.traces(rows, answers)],
        "occlusion": lambda rows, _: _occlusion(Predictor(model), rows),
        "LIME": partial(_lime, model),
        "integrated gradients": _Gradients(model),
        "last segment": lambda rows, _: [range(len(row.segments)) for row in rows],
    }


def lime(
    model: NetworkModel, row_of: Callable[[list[int]], Row], parts: int, label: int, samples: int
) -> Weights:
    """The lime package's weights for so many parts. `row_of` makes a row of those that are kept."""

    def scores(texts: list[str]) -> NDArray[np.float64]:
        distinct = list(dict.fromkeys(texts))
        found = model.scores([row_of(list(map(int, text.split()))) for text in distinct])
        by_text = dict(zip(distinct, found, strict=True))
        return np.array([by_text[text] for text in texts])

    # Each part goes by its number, so that lime takes it for one word, unlike any other.
    explanation = LimeTextExplainer(feature_selection="none", random_state=0).explain_instance(
        " ".join(map(str, range(parts))), scores, labels=[label], num_samples=samples
    )
    return np.array([weight for _, weight in sorted(explanation.as_map()[label])])


def _lime(model: NetworkModel, rows: list[Row], answers: list[int]) -> list[Weights]:
    return [
        lime(model, row.only, len(row.segments), label, LIME_SAMPLES)
        for row, label in zip(rows, answers, strict=True)
    ]


def _occlusion(predictor: Predictor, rows: list[Row]) -> list[Sequence[float]]:
    return [one.values for one in weighed(predictor, predictor.cases(rows), "occlusion", TOP)]


class _Gradients:
    """Captum's integrated gradients of the answer's log-odds, from a blank story.

    For the SDNC its words are zero vectors. A sealed cell ignores the length of its words' vectors,
    so there they are the unknown word.

    A network looks its words up by id. So each word of the row gets an id of its own, and
    Captum's vectors take the place of the network's table.
    """

    def __init__(self, model: NetworkModel) -> None:
        self._vocabulary, self._network = model.vocabulary, model.network
        parts = model.network.named_modules()
        [(self._name, self._words)] = ((name, p) for name, p in parts if isinstance(p, Words))
        self._blank = self._words.learned[UNKNOWN] * (model.settings.sizes.network == "sealed")

    def __call__(self, rows: list[Row], answers: list[int]) -> list[Weights]:
        return list(map(self._weigh, (self._vocabulary.prompts(row)[0] for row in rows), answers))

    def _weigh(self, prompt: Prompt, label: int) -> Weights:
        story = [word for segment in prompt.segments for word in segment]
        vectors = self._words(torch.tensor([[*story, *prompt.query]]))
        blank = vectors.where((torch.arange(vectors.shape[1]) >= len(story))[:, None], self._blank)
        found = IntegratedGradients(partial(self._log_odds, prompt, label)).attribute(
            vectors, blank, n_steps=GRADIENT_STEPS
        )
        of_words = found[0, : len(story)].sum(-1).detach()
        return np.array([one.sum() for one in of_words.split(list(map(len, prompt.segments)))])

    def _log_odds(self, prompt: Prompt, label: int, vectors: Tensor) -> Tensor:
        ids, prompts = count(), []
        for _ in vectors:
            *story, query = (tuple(islice(ids, len(t))) for t in (*prompt.segments, prompt.query))
            prompts.append(Prompt(story, query, ()))
        table = {f"{self._name}.learned": vectors.flatten(0, 1)}
        logits: Tensor = torch.func.functional_call(self._network, table, (prompts,)).logits
        return logits[:, label] - logits[:, torch.arange(logits.shape[1]) != label].logsumexp(-1)
