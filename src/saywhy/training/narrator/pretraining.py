"""Rebuilds the shipped narrator from a seed: python -m saywhy.training.narrator.pretraining"""

import sys
from itertools import chain
from pathlib import Path
from typing import Annotated

import torch
import typer
from joblib import Parallel, delayed
from pydantic import TypeAdapter

from saywhy.training.narrator.corpus import invented_pairs
from saywhy.training.narrator.loop import Run, Schedule
from saywhy.training.narrator.model import CopyTransformer
from saywhy.writing.transformer.architecture import Architecture
from saywhy.writing.transformer.folder import SHIPPED
from saywhy.writing.transformer.linearization import Vocabulary

_SHARDS = 16  # fixed, so that the corpus does not depend on the number of cores


def pretrain(
    out: Annotated[Path, typer.Option(help="The narrator's folder.")] = SHIPPED,
    seed: int = 0,
    texts: Annotated[int, typer.Option(help="The size of the corpus.")] = 48_000,
    steps: int = 10_000,
    architecture: Annotated[str, typer.Option(help="Settings to change, as JSON.")] = "{}",
    restart: Annotated[bool, typer.Option(help="Discard an unfinished run.")] = False,
) -> None:
    """Train a narrator on the phrasebook's texts. An interrupted run resumes."""
    settings = TypeAdapter(Architecture).validate_json(architecture)
    shards = (delayed(invented_pairs)((seed, n), texts // _SHARDS) for n in range(_SHARDS))
    # Each distinct pair once, so that the time goes to the rare ones.
    training = list(dict.fromkeys(chain.from_iterable(Parallel(n_jobs=-1)(shards))))
    validation = invented_pairs(seed, texts // 100, held_out=True)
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


if __name__ == "__main__":
    typer.run(pretrain)
