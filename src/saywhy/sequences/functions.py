"""Any sequence model, as a function from a list of strings or of dicts to class probabilities."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from saywhy.data.classes import Labels
from saywhy.errors import ModelError, SettingError, listed, summary
from saywhy.language import passages
from saywhy.limits import MOST_SEGMENTS
from saywhy.sequences.inputs.rows import Row
from saywhy.sequences.predictor import Model, Scores

_ROUNDING = 0.02  # of a sum of probabilities, which may have been computed in half precision
_MOST_JITTER = 0.005  # of one probability between two runs, for the same reason
_REMEDY = "Return one list of class probabilities for each row."


@dataclass
class FunctionModel(Model):
    function: Callable[..., Any]
    labels: Labels | None
    takes_text: bool | None = True  # if None, the first call shows it
    gives_chances: bool = True
    _jitter: float | None = None

    def prepared(self, row: Row) -> Row:
        """A text of one sentence, by its clauses or words."""
        if row.text is None or len(row.segments) != 1:
            return row
        segments, unit = passages.finer(row.segments[0])
        return replace(row, segments=segments, unit=unit) if len(segments) <= MOST_SEGMENTS else row

    def scores(self, rows: Sequence[Row]) -> list[Scores]:
        """The first call is made twice, to see that the model is not random."""
        found = self._scored(rows)
        if self._jitter is None:
            again = self._scored(rows[::-1])[::-1]
            self._jitter = max(np.abs(a - b).max() for a, b in zip(found, again, strict=True))
        if self._jitter > _MOST_JITTER:
            raise ModelError(
                "The model scores the same sequence differently each time, so no reason would be "
                "true of it. Turn off what is random in it, such as dropout, and return the "
                "scores in the rows' order."
            )
        return found

    def _scored(self, rows: Sequence[Row]) -> list[Scores]:
        returned = self._returned(rows)
        try:
            returned = returned.tolist() if hasattr(returned, "tolist") else returned
            returned = returned.to_numpy() if hasattr(returned, "columns") else returned
            found = [np.atleast_1d(np.array(one, dtype=np.float64)) for one in returned]
        except (TypeError, ValueError, RuntimeError):
            raise ModelError(f"The model returned {returned!r:.80}. {_REMEDY}") from None
        if len(found) != len(rows):
            raise ModelError(f"The model returned {len(found)} results for {len(rows)}. {_REMEDY}")
        return list(map(self._probabilities, found, rows))

    def _returned(self, rows: Sequence[Row]) -> Any:
        """Strings come first: a function of dicts fails on them, but not always the reverse."""
        has_more = any(row.query or row.choices for row in rows)
        if has_more and self.takes_text:
            raise ModelError(
                "The model takes strings, which have no 'query' or 'choices'. Leave those out, or "
                "pass a function of dicts."
            )
        forms = [not has_more, False] if self.takes_text is None else [self.takes_text]
        failures: dict[str, Exception] = {}
        for takes_text in dict.fromkeys(forms):
            try:
                returned = self.function([r.joined if takes_text else _as_dict(r) for r in rows])
            except Exception as error:
                failures["strings" if takes_text else "dicts"] = error
            else:
                self.takes_text = takes_text
                return returned
        causes = " and ".join(f"on {form} ({summary(error)})" for form, error in failures.items())
        raise ModelError(
            f"The model failed {causes}. It must take a list of strings, or of dicts, each with "
            "'segments', and 'query' and 'choices' if the row has them. saywhy also passes it rows "
            "with some of their segments, or just one. For long texts, make a transformers "
            "pipeline with truncation=True."
        ) from failures.popitem()[1]

    def _probabilities(self, scores: Scores, row: Row) -> Scores:
        labels = row.choices or self.labels
        if scores.shape == (1,) and len(labels or ()) == 2:
            scores = np.array([1 - scores[0], scores[0]])
        if scores.ndim > 1 or len(scores) < 2:
            raise ModelError(
                f"The model returned {scores.tolist()!r:.80} for a sequence. {_REMEDY} If it is "
                "the probability of one class, give two labels, with that class second."
            )
        if not (scores.min() >= 0 and abs(scores.sum() - 1) <= _ROUNDING):
            raise ModelError(
                f"The model returned {listed(scores.tolist())}, which are not probabilities that "
                "add up to 1. If they are logits, apply a softmax."
            )
        if labels is None:
            labels = self.labels = tuple(range(len(scores)))
        if len(scores) != len(labels):
            kind = "choices" if row.choices else "labels"
            raise SettingError(
                f"The {kind} are {listed(labels)}, but the model gives {len(scores)} scores. It "
                "must give one for each."
            )
        return np.minimum(scores, 1)


def _as_dict(row: Row) -> dict[str, Any]:
    extras = {"query": row.query, "choices": row.choices and list(row.choices)}
    is_cut = row.text is not None and row.unit != "sentence"  # it still gets a sentence
    segments = [row.joined] if is_cut else list(row.segments)
    return {"segments": segments} | {key: one for key, one in extras.items() if one}
