"""Which class the weights are about, and on which scale. Neither is guessed."""

import numpy as np
import pandas as pd
from scipy import special

from saywhy.data.evidence import Evidence, Prediction
from saywhy.errors import AttributionError, PredictionError, SettingError, as_threshold
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.imported import fits
from saywhy.tables.imported.fits import SAME_ROWS, Fit, Guess
from saywhy.tables.imported.handover import Handover
from saywhy.tables.imported.outcomes import Outcomes, Stated
from saywhy.tables.imported.predictions import ROUNDING, are_probabilities, classified, position
from saywhy.tables.models.decisions import explained

PREDICTED = "predicted"  # as `positive`: each row's weights are about its own prediction


class Classes(Outcomes):
    def __init__(self, handover: Handover, table: pd.DataFrame | None, stated: Stated) -> None:
        super().__init__(handover, stated.scale)
        self._outputs, positive = handover.outputs, stated.positive
        self.labels, self._decided, self._scores = classified(table, stated.labels, handover)
        self._is_binary = len(self.labels) == 2
        is_own = positive == PREDICTED and PREDICTED not in self.labels
        own = handover.labels or ()
        named = None if positive is None or is_own else position(positive, self.labels, own)
        self._positive, self._is_named = 1 if named is None else named, named is not None
        self._decide(stated.threshold)
        self._about: Indices | None = None
        if handover.about is not None:
            self._about = np.array([position(one, own or self.labels) for one in handover.about])
        elif is_own and self._decided is None:
            raise SettingError(f"positive={PREDICTED!r} needs 'predictions'. Pass them.")
        elif is_own:
            self._about = self._decided
        self._fit = self._find_fit()
        if self._is_unsigned():
            if self._decided is None and self._outputs > 2:
                raise SettingError("Nothing shows what is predicted. Pass 'predictions'.")
            return
        if fits.is_in_doubt(self._fit) and self._base is not None and self.scale != "margin":
            self._fit = self._find_rise() or self._fit
        self._settle_scale()
        if self._outputs == 1:
            self._settle_class()
        self._settle_outcome()

    def _decide(self, threshold: float | None) -> None:
        self._threshold = 0.5 if self._is_binary and self._scores is not None else None
        if threshold is None:
            return
        if self._threshold is None or self._scores is None:
            raise SettingError(
                "A 'threshold' needs the probabilities of two classes. Pass them as "
                "'predictions', or leave it out."
            )
        self._threshold = as_threshold(threshold)
        reached = self._scores[:, self._positive] >= self._threshold
        self._decided = np.where(reached, self._positive, 1 - self._positive)

    def _find_fit(self) -> Fit | None:
        scores = self._scores
        if scores is None or self.handover.method == "lime" or self.scale == "share":
            return None
        if self._outputs > 1:
            links = fits.PROBABILITY, fits.SOFTMAX, fits.ONE_AGAINST_ALL
            guesses = [Guess(link, scores) for link in links]
        else:
            each = [np.full(len(scores), place) for place in range(len(self.labels))]
            guesses = [
                Guess(link, np.take_along_axis(scores, about[:, None], axis=1), about)
                # At a score of one half both classes fit, and the second is the usual one.
                for about in (each[::-1] if self._about is None else [self._about])
                for link in (fits.PROBABILITY, *(fits.CHANCES if self._is_binary else ()))
            ]
        return fits.best_fit(self._sums, self._base, guesses, ROUNDING)

    def _find_rise(self) -> Fit | None:
        """As of a calibrated model. The order of the rows is too little to show the class by."""
        if (scores := self._scores) is None or self.handover.method == "lime":
            return None
        totals, slack = self._totals()
        if self._outputs > 1:  # each class against the next
            logs = np.diff(fits.SOFTMAX.back(scores))
            return fits.rising(np.diff(totals), slack, logs, None)
        if self._about is None and not (self._is_named or self._is_binary):
            return None
        about = np.full(len(totals), self._positive) if self._about is None else self._about
        if not self._is_binary:
            return fits.rising(totals, slack, np.take_along_axis(scores, about[:, None], 1), about)
        is_of_shares = are_probabilities(np.nan_to_num(totals))
        totals = np.where(about[:, None] == 1, totals, is_of_shares - totals)
        return fits.rising(totals, slack, scores[:, 1:], about)

    def _settle_scale(self) -> None:
        stated, base = self.scale, self._base
        if self._fit and self._fit.link in (None, fits.PROBIT, fits.ONE_AGAINST_ALL):
            # Where the base lies against the cut-off is not known.
            self.scale, self._base = "margin", None
            return
        if self._fit:
            self.scale = self._fit.scale
        elif base is not None and self._scores is not None and stated != "margin":
            raise PredictionError(
                f"The base and the weights do not add up to the predictions. {SAME_ROWS} If the "
                f"weights explain a decision function, pass scale='margin'. {fits.OTHER_LINK}"
            )
        elif base is not None and self._outputs > 1:
            totals = (base + self._sums)[np.isfinite(base + self._sums).all(axis=1)]
            self.scale = "probability" if len(totals) and are_probabilities(totals) else "margin"
        if stated and (stated == "probability") != (self.scale == "probability"):
            raise SettingError(
                f"The weights add up on the {self.scale} scale, and not as scale={stated!r} says. "
                "Leave out 'scale'."
            )
        if self._fit and self._is_binary and self.scale == "margin":
            self.scale = "log-odds"
        elif not self._is_binary and self.scale == "log-odds":
            self.scale = "margin"

    def _settle_class(self) -> None:
        handover = self.handover
        if self._fit:
            self._about = self._fit.about
        if self._about is not None:
            return
        # Libraries explain the second of two classes, and only bare numbers show no library.
        is_usual = self._is_binary and (self.scale or handover.base is not None or handover.method)
        is_first = self._decided is not None and (self._decided == 0).any()
        if not self._is_named and not (is_usual and not (is_first and _may_be_cleaned(handover))):
            raise SettingError(
                "Nothing shows which class the weights are about. Name it as 'positive', or pass "
                f"positive={PREDICTED!r} if each row's are about its own prediction."
            )
        self._about = np.full(len(self._sums), self._positive)
        if self._decided is not None:
            remedy = f"If they are not about {self.labels[self._positive]!r}, name their class as"
            truth = self._truth()[:, [self._positive]]
            fits.require_agreement(self._sums, truth, f"{remedy} 'positive'. {SAME_ROWS}")

    def _settle_outcome(self) -> None:
        implied = self._implied()
        if self._decided is None:
            if implied is None and (self._base is not None or not self._is_binary):
                remedy = " or the 'scale'" if self._base is not None and self._is_binary else ""
                raise SettingError(f"Nothing shows what is predicted. Pass 'predictions'{remedy}.")
            self._decided = implied
            return
        if self._outputs > 1 and not self._fit:
            fits.require_agreement(self._sums, self._truth(), SAME_ROWS)
        if self._scores is not None:
            return
        if implied is not None and np.mean(implied == self._decided) < 0.5:
            raise PredictionError(
                "The base and the weights add up to other classes than those predicted. Pass the "
                "probabilities as 'predictions', and 'labels' in the model's order."
            )
        if self._outputs == 1:
            self._base = None  # the cut-off that it would be held against is not known

    def _truth(self) -> Floats:
        return np.eye(len(self.labels))[self._decided] if self._scores is None else self._scores

    def _implied(self) -> Indices | None:
        """The class that the base and the weights add up to."""
        if self._base is None or self.scale is None:
            return None
        totals = self._base + self._sums
        if self._about is None or self._outputs > 1:
            return np.asarray(totals.argmax(axis=1))
        if self.scale == "probability" and not are_probabilities(np.nan_to_num(totals)):
            raise SettingError(
                "The base and the weights do not add up to probabilities. Pass 'predictions', or "
                "if they come from a booster or a logistic model, scale='log-odds'."
            )
        is_reached = totals[:, 0] > (0.5 if self.scale == "probability" else 0)
        return np.where(is_reached, self._about, 1 - self._about) if self._is_binary else None

    def _of(self, row: int) -> tuple[Evidence, Floats]:
        decided = None if self._decided is None else int(self._decided[row])
        toward = self._positive if self._is_binary or decided is None else decided
        weights, away = self.handover.weights[row], None
        base = np.full(self._outputs, np.nan) if self._base is None else self._base[row]
        if self._outputs > 1:
            away = self._runner_up(row, toward)
            weights, base = explained(weights, toward, away), explained(base, toward, away)
        elif self.scale == "share" or self._about is None or self._about[row] == toward:
            weights, base = weights[:, 0], base[0]
        elif self._is_binary:
            weights, base = -weights[:, 0], (self.scale == "probability") - base[0]
        else:
            raise AttributionError(
                f"The weights are about {self.labels[self._about[row]]!r}, and the model predicts "
                f"{self.labels[toward]!r}. Explain the predicted class, as lime's top_labels=1 "
                "does, or every class."
            )
        evidence = Evidence(
            labels=self.labels,
            prediction=Prediction(
                label=None if decided is None else self.labels[decided],
                scores=None if self._scores is None else tuple(self._scores[row].tolist()),
                threshold=self._threshold,
            ),
            toward=self.labels[toward],
            versus=None if away is None or self._is_binary else self.labels[away],
            focus=self.labels[self._focus(base)] if self._is_binary else None,
            scale=self.scale,
            base=None if np.isnan(base) else float(base),
            factors=(),
        )
        return evidence, weights

    def _focus(self, base: Floats) -> int:
        """The rarer of two predictions is taken to be the one that the base does not reach."""
        line = self._threshold or 0.5
        is_common = base > (line if self.scale == "probability" else special.logit(line))
        return 1 - self._positive if is_common and not self._is_named else self._positive

    def _runner_up(self, row: int, toward: int) -> int | None:
        """A margin means something only beside another."""
        if self.scale in ("probability", "share"):
            return None
        if self._scores is None and self._base is None:
            return 1 - toward if self._is_binary else None
        ranks = self._scores if self._scores is not None else self._base + self._sums
        return int(np.where(np.arange(len(self.labels)) == toward, -np.inf, ranks[row]).argmax())


def _may_be_cleaned(handover: Handover) -> bool:
    """Of the weights against a prediction, so that those left favour each row's own."""
    return handover.method == "lime" and not (handover.weights < 0).any()
