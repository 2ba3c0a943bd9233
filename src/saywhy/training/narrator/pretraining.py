"""Rebuilds the shipped narrator from a seed: python -m saywhy.training.narrator.pretraining"""

import sys
from itertools import chain
from pathlib import Path
from random import Random
from typing import Annotated

import torch
import typer
from joblib import Parallel, delayed
from pydantic import TypeAdapter

from saywhy.training.narrator.corpus import invented_pairs
from saywhy.training.narrator.loop import Run, Schedule
from saywhy.training.narrator.model import CopyTransformer
from saywhy.training.narrator.pairs import Pair
from saywhy.writing.transformer.architecture import Architecture
from saywhy.writing.transformer.folder import SHIPPED
from saywhy.writing.transformer.linearization import CELL, Tokens, Vocabulary
from saywhy.writing.transformer.tags import HINT

_SHARDS = 16  # fixed, so that the corpus does not depend on the number of cores


def pretrain(
    out: Annotated[Path, typer.Option(help="The narrator's folder.")] = SHIPPED,
    seed: int = 0,
    texts: Annotated[int, typer.Option(help="The size of the corpus.")] = 168_000,
    steps: int = 28_000,
    architecture: Annotated[str, typer.Option(help="Settings to change, as JSON.")] = "{}",
    restart: Annotated[bool, typer.Option(help="Discard an unfinished run.")] = False,
) -> None:
    """Train a narrator on the grammar's texts. An interrupted run resumes."""
    settings = TypeAdapter(Architecture).validate_json(architecture)
    shards = (delayed(_pairs)((seed, n), texts // _SHARDS, False) for n in range(_SHARDS))
    training = list(chain.from_iterable(Parallel(n_jobs=-1)(shards)))
    validation = _pairs(seed, texts // 100, True)
    vocabulary = Vocabulary().grown(*zip(*training, *validation, strict=True))
    print(f"{len(training):,} passages, {len(vocabulary.words):,} words", file=sys.stderr)
    torch.manual_seed(seed)
    schedule = Schedule(steps=steps, batch=32, rate=6e-3, final_rate=1e-4, warm_up=300, seed=seed)
    run = Run(CopyTransformer(settings, vocabulary), schedule, out, (texts, vocabulary))
    if restart:
        run.checkpoint.discard()
    run.resume()
    for figures in run.rounds(training, validation):
        print(figures, file=sys.stderr)
    run.finish(run.model.as_narrator())


def _pairs(seed: object, texts: int, held_out: bool) -> list[Pair]:
    draw = Random(str(seed))
    return [
        Pair(tuple(sys.intern(token) for token in source if not token.startswith(HINT)), target)
        for source, target in invented_pairs(seed, texts, held_out=held_out)
        if held_out or draw.random() < _difficulty(source, target)
    ]


def _difficulty(source: Tokens, target: Tokens) -> float:
    """The share of such pairs to keep: long passages and long outlines are the rare, hard ones."""
    return max(len(target) / 45, (source.count(CELL) - 5) / 4)


if __name__ == "__main__":
    typer.run(pretrain)
