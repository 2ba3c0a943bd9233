"""Rare classes: their weight in the loss, when to predict them, and how well that goes."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import stats
from scipy.special import expit, softmax
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from saywhy.sequences.networks.folder import Cut
from saywhy.sequences.networks.runner import Network
from saywhy.training.memory.dataset import Dataset
from saywhy.training.memory.losses import Example, logits_of

Floats = NDArray[np.floating[Any]]

_HEAVIEST = 100  # times the weight of the commonest class
_THRESHOLDS = np.unique([float(f"{one:.2g}") for one in expit(np.arange(-7, 3, 0.1))])
_MOST_WEIGHTS = 1_000_000  # of the regression
_MOST_TOLD = 5  # classes, the rarest first


class Rule(NamedTuple):
    """How logits that were learned with balanced classes decide."""

    shift: Floats  # of the logits
    cut: Cut | None

    def decide(self, logits: Floats) -> NDArray[np.intp]:
        chances = softmax(logits + self.shift, axis=1)
        if self.cut is None:
            return np.asarray(chances.argmax(1))
        rare = self.cut.rare
        return np.where(chances[:, rare] >= self.cut.threshold, rare, 1 - rare)


def weights(counts: Sequence[int]) -> Floats:
    """For each class, so that all count the same in the loss, and a row counts 1 on average."""
    found = np.minimum(max(counts) / np.maximum(counts, 1), _HEAVIEST)
    return np.asarray(found / np.average(found, weights=counts))


def rule(logits: Floats, answers: NDArray[np.intp], counts: Sequence[int]) -> Rule:
    """The one with the best macro-F1 on these rows. A tie goes to the plainest."""
    unbalance = -np.log(weights(counts))  # back to the chances that the classes really have
    if len(counts) == 2:
        plainest_first = sorted(_THRESHOLDS.tolist(), key=lambda one: abs(one - 0.5))
        rare = int(np.argmin(counts))
        rules = [Rule(unbalance, Cut(rare=rare, threshold=one)) for one in plainest_first]
    else:
        rules = [Rule(share * unbalance, None) for share in (1, 0.75, 0.5, 0.25, 0)]
    return max(rules, key=lambda one: _macro_f1(answers, one.decide(logits), len(counts)))


def settled(
    network: Network, training: Sequence[Example], validation: Sequence[Example], dataset: Dataset
) -> tuple[Cut | None, list[str], bool]:
    """Shifts the network's logits. Gives its cut, a report, and whether it does beat chance."""
    counts, answers = dataset.counts, np.array([example.answer for example in validation])
    logits = logits_of(network, validation), _regression(training, validation, counts)
    rules = [rule(own, answers, counts) for own in logits]
    with torch.no_grad():
        network.bias.add_(network.bias.new_tensor(rules[0].shift))
    labels, lines = dataset.labels or (), []
    present = [
        n for n in np.argsort(counts, kind="stable") if 0 < np.sum(answers == n) < len(answers)
    ]
    if not present:
        return (
            rules[0].cut,
            ["Its validation rows are all of one class, which shows nothing."],
            False,
        )
    chances = [softmax(own.astype(float), axis=1) for own in logits]
    for number in present[:_MOST_TOLD]:
        is_own = answers == number
        areas = [roc_auc_score(is_own, own[:, number]) for own in chances]
        found = [
            np.mean(r.decide(own)[is_own] == number) for r, own in zip(rules, logits, strict=True)
        ]
        lines.append(
            f"For {labels[number]!r}, {is_own.sum():,} of {len(answers):,} validation rows, AUC is "
            f"{areas[0]:.3f} and recall {found[0]:.1%}; a logistic regression on counts has "
            f"{areas[1]:.3f} and {found[1]:.1%}."
        )
    if cut := rules[0].cut:
        lines.append(f"It predicts {labels[cut.rare]!r} from a chance of {cut.threshold:g}.")
    is_useful = any(
        _stands_out(chances[0][:, number], answers == number) for number in present[-2:]
    )
    return cut, lines, is_useful


def _macro_f1(answers: NDArray[np.intp], given: NDArray[np.intp], classes: int) -> float:
    right, true, said = (
        np.bincount(one, minlength=classes) for one in (given[given == answers], answers, given)
    )
    return float(np.mean(2 * right / np.maximum(true + said, 1)))


def _regression(
    training: Sequence[Example], validation: Sequence[Example], counts: Sequence[int]
) -> Floats:
    """The logits of a logistic regression on how often each word and each segment occurs."""

    def counted(example: Example) -> dict[str, float]:
        segments = example.prompts[0].segments
        found = Counter(str(one) for segment in segments for one in (segment, *segment))
        return {"": 1.0} | {key: np.log1p(count) for key, count in found.items()}

    learned, held = ([counted(example) for example in own] for own in (training, validation))
    commonest = Counter(chain.from_iterable(learned)).most_common(_MOST_WEIGHTS // len(counts))
    columns = DictVectorizer().fit([dict(commonest)])
    model = LogisticRegression(max_iter=1_000, class_weight="balanced")
    model.fit(columns.transform(learned), [example.answer for example in training])
    logits = np.full((len(validation), len(counts)), -1e9)
    logits[:, model.classes_] = np.log(model.predict_proba(columns.transform(held)) + 1e-300)
    return logits


def _stands_out(chances: Floats, is_own: NDArray[np.bool_]) -> bool:
    own, others = chances[is_own], chances[~is_own]
    test = stats.mannwhitneyu(own, others, alternative="greater")
    return bool(own.min() > others.max() or test.pvalue < 0.05)
