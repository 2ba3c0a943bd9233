"""From the files that raters return to means, paired tests and agreement."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
from nltk.metrics import AnnotationTask, binary_distance, interval_distance
from pydantic import BaseModel, ValidationError
from scipy.stats import wilcoxon

from research.narrative.systems import MODIFIED
from research.runs import Figures
from research.study.questionnaire import FAITHFULNESS, LIKERT, OF_BOTH, OF_TEXTS, RAW, Key
from saywhy.errors import DataError
from saywhy.io.disk import read_text

Form = TypeVar("Form", bound=BaseModel)


class Sheet(BaseModel):
    study: str
    rater: str
    answers: dict[str, int]  # by "code/question"; the first option is 1


def tally(key_file: Path, files: Sequence[Path]) -> Figures:
    key = _read(Key, key_file, "the key.json that was written beside the questionnaire")
    answers = _answers(key, files)
    # As in the paper's tables, the Likert scale runs from -1 to 1.
    is_likert = answers["question"].isin([*OF_TEXTS, *OF_BOTH])
    answers["score"] = answers["answer"].astype(float).mask(is_likert, (answers["answer"] - 3) / 2)
    # "1, 1, 3" and "1, 1, 2" are one ranking, and a text of two systems takes two places.
    by_system = answers.explode("system", ignore_index=True)
    ranks = by_system[by_system["question"] == "rank"].groupby(["rater", "case"])["answer"].rank()
    by_system.loc[ranks.index, "score"] = ranks
    is_choice = by_system["question"] == "faithfulness"
    return {
        "raters": answers["rater"].nunique(),
        "answers": len(answers),
        "unanswered": len(files) * len(_most(key)) - len(answers),
        "scores": {q: _compared(own) for q, own in by_system[~is_choice].groupby("question")},
        "faithfulness": {
            system: {word: (own == n).mean() for n, word in enumerate(FAITHFULNESS, 1)}
            for system, own in by_system[is_choice].groupby("system")["answer"]
        },
        "agreement": {q: _alpha(own, str(q)) for q, own in answers.groupby("question")},
    }


def _compared(ratings: pd.DataFrame) -> Figures:
    """Each system's mean, and Wilcoxon's test against the modified transformer, after Holm.

    A pair is a patient, averaged over the raters: two ratings of one text are not independent.
    """
    scores = ratings.pivot(index=["case", "rater"], columns="system", values="score")
    chances = {}
    for system in scores.columns.drop(MODIFIED) if MODIFIED in scores else ():
        gaps = (scores[MODIFIED] - scores[system]).groupby("case").mean().dropna().round(9)
        if len(gaps):
            chances[system] = float(wilcoxon(gaps).pvalue) if gaps.any() else 1.0
    rising = sorted(chances, key=chances.__getitem__)
    raised = [min(1, chances[system] * (len(rising) - n)) for n, system in enumerate(rising)]
    corrected = dict(zip(rising, np.maximum.accumulate(raised).tolist(), strict=True))
    means = scores.groupby("case").mean().mean()
    return {system: {"mean": means[system], "p": corrected.get(system)} for system in means.index}


def _alpha(ratings: pd.DataFrame, question: str) -> float | None:
    """Krippendorff's. It is undefined unless texts were rated twice, and not all alike."""
    shared = ratings[ratings.duplicated("code", keep=False)]
    if shared["answer"].nunique() < 2:
        return None
    distance = binary_distance if question == "faithfulness" else interval_distance
    triples = shared[["rater", "code", "answer"]].itertuples(index=False, name=None)
    return float(AnnotationTask(list(triples), distance).alpha())


def _answers(key: Key, files: Sequence[Path]) -> pd.DataFrame:
    most, rows, raters = _most(key), [], dict[str, Path]()
    for file in files:
        sheet = _read(Sheet, file, "a file that the questionnaire's Save button wrote")
        if sheet.study != key.study:
            raise DataError(f"{file} answers another questionnaire. Leave it out, or give its key.")
        if sheet.rater in raters:
            raise DataError(
                f"{raters[sheet.rater]} and {file} are from one rater. Give only the later one."
            )
        raters[sheet.rater] = file
        for name, answer in sheet.answers.items():
            if not 1 <= answer <= most.get(name, 0):
                raise DataError(
                    f"{file} has {answer} for {name!r}, which the questionnaire does not offer. "
                    "Ask the rater to save it again."
                )
            code, question = name.split("/")
            case = int(code.split("-")[0])
            rows.append((sheet.rater, case, code, key.cases[case][code], question, answer))
    if not rows:
        raise DataError("The files hold no answers. Ask the raters to answer before they save.")
    return pd.DataFrame(rows, columns=["rater", "case", "code", "system", "question", "answer"])


def _most(key: Key) -> dict[str, int]:
    """Every question of the page, with its number of options."""
    most: dict[str, int] = {}
    for case in key.cases:
        for code, systems in case.items():
            asked = dict.fromkeys(OF_BOTH, len(LIKERT))
            if systems != [RAW]:
                asked |= dict.fromkeys(OF_TEXTS, len(LIKERT))
                asked |= {"faithfulness": len(FAITHFULNESS), "rank": len(case) - 1}
            most |= {f"{code}/{question}": options for question, options in asked.items()}
    return most


def _read(form: type[Form], path: Path, expected: str) -> Form:
    try:
        return form.model_validate_json(read_text(path))
    except ValidationError:
        raise DataError(f"{path} is damaged, or is the wrong file. Give {expected}.") from None
