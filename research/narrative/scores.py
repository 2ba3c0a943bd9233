"""The paper's scores, from 0 to 1 and against all references, and what they miss."""

import re
from collections.abc import Sequence

import numpy as np
import sacrebleu
from nltk import trigrams
from nltk.translate.meteor_score import meteor_score
from rouge_score.rouge_scorer import RougeScorer

from research.narrative.corpus import Patient
from research.narrative.wordnet import wordnet

_ROUGES = {"ROUGE-1": "rouge1", "ROUGE-2": "rouge2", "ROUGE-3": "rouge3", "ROUGE-L": "rougeL"}


def scores(texts: Sequence[str], patients: Sequence[Patient]) -> dict[str, float]:
    references = [patient.references() for patient in patients]
    faithful = np.mean(list(map(Patient.is_faithful, patients, texts)))
    return overlap(texts, references) | {"faithful": float(faithful), "variety": variety(texts)}


def overlap(texts: Sequence[str], references: Sequence[Sequence[str]]) -> dict[str, float]:
    """BLEU is of the whole corpus. ROUGE's F1 and METEOR take each text's best reference."""
    scorer, pairs = RougeScorer(list(_ROUGES.values())), list(zip(references, texts, strict=True))
    rouges = [scorer.score_multi(own, text) for own, text in pairs]
    meteors = [meteor_score(map(_words, own), _words(t), wordnet=wordnet()) for own, t in pairs]
    return {
        "BLEU": sacrebleu.corpus_bleu(texts, list(zip(*references, strict=True))).score / 100,
        **{
            name: float(np.mean([r[key].fmeasure for r in rouges])) for name, key in _ROUGES.items()
        },
        "METEOR": float(np.mean(meteors)),
    }


def variety(texts: Sequence[str]) -> float:
    """The share of all three-word runs that are distinct."""
    runs = [run for text in texts for run in trigrams(_words(text))]
    return len(set(runs)) / max(len(runs), 1)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())
