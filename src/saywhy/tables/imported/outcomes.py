"""The scale of the weights, the class that they are about, and each row's outcome.

Neither the scale nor the class is guessed: what nothing shows is asked for.
"""

from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy import special

from saywhy.data.evidence import Evidence, Prediction, Scale
from saywhy.errors import AttributionError, PredictionError, SettingError, warn
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.imported import links
from saywhy.tables.imported.attributions import Attributions
from saywhy.tables.imported.links import Fit, are_probabilities
from saywhy.tables.imported.predictions import PREDICTED, Predictions
from saywhy.tables.models.decisions import explained

_SAME_ROWS = "Pass the predictions of the same model for the same rows, in the same order."


class Outcomes(NamedTuple):
    given: Attributions  # with their scale, and with their base only if a text may use it
    predicted: Predictions
    fit: Fit | None

    def of(self, row: int) -> tuple[Evidence, dict[str, float]]:
        """The row's evidence, as yet without factors, and the weights that it lists."""
        given, numbers = self.given, self.predicted.numbers
        if len(gaps := np.flatnonzero(np.isnan(given.weights[row]).any(axis=1))):
            raise AttributionError(
                f"The weight of {given.names[gaps[0]]!r} is missing or infinite. Give a number, or "
                "0 if it had no part.",
                column=given.names[gaps[0]],
            )
        if given.base is not None and not np.isfinite(given.base[row]).all():
            raise AttributionError("The base is missing or infinite. Give a number.")
        if self.fit and not self.fit.holds[row]:
            raise PredictionError(f"The weights do not add up to the prediction. {_SAME_ROWS}")
        if self.predicted.labels:
            evidence, weights = _of_classes(given, self.predicted, row)
        else:
            value, base = (None if a is None else a[row, 0].item() for a in (numbers, given.base))
            prediction, weights = Prediction(value=value), given.weights[row, :, 0]
            evidence = Evidence(prediction=prediction, scale=given.scale, base=base, factors=())
        pairs = zip(given.names, weights.tolist(), strict=True)
        return evidence, dict(compress(pairs, given.listed[row]))


def settled(given: Attributions, predicted: Predictions) -> Outcomes:
    fit = _fit(given, predicted)
    may_stray = given.scale in ("margin", "value") and given.method != "lime"
    given = replace(given, scale=_scale(given, predicted, fit))
    # Behind such a link, the base is no average, and its place against a cut-off is not known.
    if given.scale == "share" or (fit and fit.link.scale == "margin"):
        given = replace(given, base=None)
    if given.scale == "share":
        if predicted.decided is None and given.outputs > 2:
            raise SettingError("Nothing shows what is predicted. Pass 'predictions'.")
        return Outcomes(given, predicted._replace(about=None), None)
    if fit:
        return Outcomes(given, predicted._replace(about=fit.about), fit)
    if predicted.labels and given.outputs == 1 and predicted.about is None:
        _require_usual_class(given, predicted)
        predicted = predicted._replace(about=np.full(len(given.sums), predicted.positive))
    _require_agreement(given, predicted, may_stray=may_stray)
    return (_unfitted_classes if predicted.labels else _unfitted_estimates)(given, predicted)


def _fit(given: Attributions, predicted: Predictions) -> Fit | None:
    """lime's weights are those of another, simpler model, and add up to nothing."""
    numbers, about = predicted.numbers, predicted.about
    if numbers is None or given.method == "lime" or given.scale == "share":
        return None
    if predicted.labels:
        fit = links.of_chances(given, numbers, about)
    else:
        fit = links.of_amounts(given, numbers, links.AMOUNTS)
    is_bare = given.base is None or given.scale == "margin"
    if (fit.is_firm if fit else given.look_unsigned) or (predicted.labels and is_bare):
        return fit
    # The order of the rows is too little to show the class by.
    if about is None and (predicted.is_binary or predicted.named is not None):
        about = np.full(len(numbers), predicted.positive)
    return links.rising(given, numbers, about) or fit


def _scale(given: Attributions, predicted: Predictions, fit: Fit | None) -> Scale | None:
    stated = found = given.scale
    if stated == "share":
        if (given.weights < 0).any():
            raise SettingError(
                "scale='share' is for weights with no sign, and some of these are negative. Leave "
                "it out, or pass their absolute values."
            )
    elif fit:
        found = fit.link.scale
    elif given.look_unsigned:
        warn(
            "No weight is negative, so the texts rank the factors and give no direction. Pass "
            "scale='share' if that is right, and otherwise 'predictions' and the 'scale'."
        )
        return "share"
    elif given.base is not None and predicted.numbers is not None and stated != "margin":
        remedy = "they are of two classes, pass 'labels'"
        if predicted.labels:
            remedy = "the weights explain a decision function, pass scale='margin'"
        raise PredictionError(
            f"The base and the weights do not add up to the predictions. {_SAME_ROWS} If {remedy}. "
            "A link of the model's own, such as Box-Cox, takes 5 different rows to show."
        )
    elif not predicted.labels:
        found = "value"
    elif given.base is not None and given.outputs > 1:
        found = "probability" if are_probabilities(given.base + given.sums) else "margin"
    is_vague = fit and found == "margin"
    if stated and not is_vague and (stated == "probability") != (found == "probability"):
        raise SettingError(
            f"The weights add up on the {found} scale, and not as scale={stated!r} says. Leave out "
            "'scale'."
        )
    return "margin" if found == "log-odds" and not predicted.is_binary else found


def _require_agreement(given: Attributions, predicted: Predictions, *, may_stray: bool) -> None:
    sums, truth, about, remedy = given.sums, predicted.numbers, predicted.about, _SAME_ROWS
    if truth is None and predicted.decided is not None:
        truth = np.eye(len(predicted.labels))[predicted.decided]
    if truth is None:
        return
    if about is not None and given.outputs == 1:
        is_first = about == about[0]
        if not (predicted.is_binary or is_first.all()):
            return  # a row that is about another class than its prediction fails later
        sums, truth = np.where(is_first[:, None], sums, -sums), truth[:, about[:1]]
        label = predicted.labels[about[0]]
        remedy = f"If they are not about {label!r}, name their class as 'positive'. {remedy}"
    links.require_agreement(sums, truth, remedy, may_stray=may_stray)


def _unfitted_estimates(given: Attributions, predicted: Predictions) -> Outcomes:
    if predicted.numbers is not None:
        return Outcomes(given, predicted, None)
    summed = None if given.base is None else given.base + given.sums
    return Outcomes(
        given, Predictions(numbers=summed if given.total is None else given.total), None
    )


def _unfitted_classes(given: Attributions, predicted: Predictions) -> Outcomes:
    implied, decided = _implied(given, predicted), predicted.decided
    if decided is None:
        if implied is None and (given.base is not None or not predicted.is_binary):
            remedy = " or the 'scale'" if predicted.is_binary else ""
            raise SettingError(f"Nothing shows what is predicted. Pass 'predictions'{remedy}.")
        predicted = predicted._replace(decided=implied)
    elif predicted.numbers is None:
        if implied is not None and np.mean(implied == decided) < 0.5:
            raise PredictionError(
                "The base and the weights add up to other classes than those predicted. Pass the "
                "probabilities as 'predictions', and 'labels' in the model's order."
            )
        if given.outputs == 1:  # the cut-off that it would be held against is not known
            given = replace(given, base=None)
    return Outcomes(given, predicted, None)


def _require_usual_class(given: Attributions, predicted: Predictions) -> None:
    """Libraries explain the second of two classes, and only bare numbers show no library."""
    is_usual = predicted.is_binary and (given.scale or given.base is not None or given.method)
    # A list of lime's may have been cleaned of the weights against each row's own prediction.
    is_cleaned = given.method == "lime" and not (given.weights < 0).any()
    has_first = predicted.decided is not None and 0 in predicted.decided
    if predicted.named is None and (not is_usual or (is_cleaned and has_first)):
        raise SettingError(
            "Nothing shows which class the weights are about. Name it as 'positive', or pass "
            f"positive={PREDICTED!r} if each row's are about its own prediction."
        )


def _implied(given: Attributions, predicted: Predictions) -> Indices | None:
    """The class that the base and the weights add up to."""
    if given.base is None or given.scale is None:
        return None
    totals, about = given.base + given.sums, predicted.about
    if about is None or given.outputs > 1:
        return np.asarray(totals.argmax(axis=1))
    if given.scale == "probability" and not are_probabilities(totals):
        raise SettingError(
            "The base and the weights do not add up to probabilities. Pass 'predictions', or if "
            "they come from a booster or a logistic model, scale='log-odds'."
        )
    is_reached = totals[:, 0] > (0.5 if given.scale == "probability" else 0)
    return np.where(is_reached, about, 1 - about) if predicted.is_binary else None


def _of_classes(given: Attributions, predicted: Predictions, row: int) -> tuple[Evidence, Floats]:
    """With the weights turned toward the positive class of two, or the predicted one of more."""
    labels, is_binary = predicted.labels, predicted.is_binary
    is_chance = given.scale == "probability"
    scores, decided, about = (
        None if each is None else each[row]
        for each in (predicted.numbers, predicted.decided, predicted.about)
    )
    toward, away = predicted.positive if is_binary or decided is None else decided, None
    weights = given.weights[row]
    base = np.full(given.outputs, np.nan) if given.base is None else given.base[row]
    if given.outputs > 1:
        ranks = base + given.sums[row] if scores is None else scores
        # A margin means something only beside another.
        if given.scale not in ("probability", "share") and (is_binary or not np.isnan(ranks).any()):
            away = next(place for place in np.argsort(-ranks, kind="stable") if place != toward)
        weights, base = explained(weights, toward, away), explained(base, toward, away)
    elif about in (None, toward):
        weights, base = weights[:, 0], base[0]
    elif is_binary:
        weights, base = -weights[:, 0], is_chance - base[0]
    else:
        raise AttributionError(
            f"The weights are about {labels[about]!r}, and the model predicts {labels[toward]!r}. "
            "Explain the predicted class, as lime's top_labels=1 does, or every class."
        )
    # The rarer of two predictions is taken to be the one that the base does not reach.
    line = predicted.threshold or 0.5
    is_common = predicted.named is None and base > (line if is_chance else special.logit(line))
    evidence = Evidence(
        labels=labels,
        prediction=Prediction(
            label=None if decided is None else labels[decided],
            scores=None if scores is None else tuple(scores.tolist()),
            threshold=predicted.threshold,
        ),
        toward=labels[toward],
        versus=None if away is None or is_binary else labels[away],
        focus=labels[1 - toward if is_common else toward] if is_binary else None,
        scale=given.scale,
        base=None if np.isnan(base) else float(base),
        factors=(),
    )
    return evidence, weights
