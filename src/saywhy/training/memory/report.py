"""How well a trained network does, and from what chance it predicts a rare class."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from scipy.special import expit, softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from saywhy.errors import warn
from saywhy.sequences.networks.folder import Cut
from saywhy.sequences.networks.kinds import Network
from saywhy.training.memory.dataset import Dataset
from saywhy.training.memory.losses import Example, is_right, logits_of

Chances = NDArray[np.float64]  # (rows, classes)
Answers = NDArray[np.intp]

_THRESHOLDS = sorted({float(f"{one:.2g}") for one in expit(np.arange(-7, 3, 0.1))})
_MOST_WEIGHTS = 1_000_000  # of the regression
_MOST_TOLD = 5  # classes, the rarest first


def assess(
    network: Network,
    training: Sequence[Example],
    validation: Sequence[Example],
    dataset: Dataset,
    tell: Callable[[str], object],
) -> Cut | None:
    if dataset.weights:
        cut, lines, is_useful = _of_rare_classes(network, training, validation, dataset)
    else:
        cut, (lines, is_useful) = None, _against_blanks(network, validation)
    for line in lines:
        tell(line)
    if not is_useful:
        warn(
            f"The network does about as well without the sequence. {lines[0]} Its explanations "
            "will say little. Check that the sequences hold what decides the label, or add "
            "more of them."
        )
    return cut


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


def _of_rare_classes(
    network: Network, training: Sequence[Example], validation: Sequence[Example], dataset: Dataset
) -> tuple[Cut | None, list[str], bool]:
    counts, labels = dataset.counts, dataset.labels or ()
    answers = np.array([example.answer for example in validation])
    chances = softmax(logits_of(network, validation).astype(float), axis=1)
    cut, said = _decided(chances, answers, counts)
    present = sorted(np.unique(answers), key=lambda number: counts[number])
    if len(present) == 1:
        return cut, ["Its validation rows are all of one class, which shows nothing."], False
    baseline = _regression(training, validation, len(counts))
    its_said, lines = _decided(baseline, answers, counts)[1], []
    for n in present[:_MOST_TOLD]:
        is_own = answers == n
        lines.append(
            f"For {labels[n]!r}, {is_own.sum():,} of {len(answers):,} validation rows, AUC is "
            f"{roc_auc_score(is_own, chances[:, n]):.3f} and recall "
            f"{np.mean(said[is_own] == n):.1%}; a logistic regression on counts has "
            f"{roc_auc_score(is_own, baseline[:, n]):.3f} and {np.mean(its_said[is_own] == n):.1%}."
        )
    if cut:
        lines.append(f"It predicts {labels[cut.rare]!r} from a chance of {cut.threshold:g}.")
    return cut, lines, any(_stands_out(chances[:, n], answers == n) for n in present[-2:])


def _decided(
    chances: Chances, answers: Answers, counts: Sequence[int]
) -> tuple[Cut | None, Answers]:
    """Of two classes, by the threshold with the best macro-F1. In a tie, that nearest a half."""
    if len(counts) > 2:
        return None, chances.argmax(1)
    rare = int(np.argmin(counts))
    said = {one: np.where(chances[:, rare] >= one, rare, 1 - rare) for one in _THRESHOLDS}

    def merit(threshold: float) -> tuple[float, float]:
        score = f1_score(answers, said[threshold], labels=[0, 1], average="macro", zero_division=0)
        return score, -abs(threshold - 0.5)

    best = max(_THRESHOLDS, key=merit)
    return Cut(rare=rare, threshold=best), said[best]


def _regression(
    training: Sequence[Example], validation: Sequence[Example], classes: int
) -> Chances:
    """A logistic regression on how often each word and each segment occurs."""

    def terms(example: Example) -> list[str]:
        return ["", *(str(one) for text in example.prompts[0].segments for one in (text, *text))]

    model = make_pipeline(
        CountVectorizer(analyzer=terms, max_features=_MOST_WEIGHTS // classes),
        FunctionTransformer(np.log1p),
        LogisticRegression(max_iter=1_000),
    ).fit(training, [example.answer for example in training])
    chances = np.zeros((len(validation), classes))
    chances[:, model.classes_] = model.predict_proba(validation)
    return chances


def _stands_out(chances: NDArray[np.float64], is_own: NDArray[np.bool_]) -> bool:
    own, others = chances[is_own], chances[~is_own]
    test = stats.mannwhitneyu(own, others, alternative="greater")
    return bool(own.min() > others.max() or test.pvalue < 0.05)
