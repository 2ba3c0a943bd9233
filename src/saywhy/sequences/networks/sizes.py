"""What a memory network is built from, and which rows it can take."""

from typing import Annotated, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

from saywhy.errors import DataError
from saywhy.sequences.inputs.rows import Row
from saywhy.sequences.networks.vocabulary import words_of

CELLS = 512
MOST_STEPS = 5_000  # of the SDNC

Task = Literal["classify", "query", "choices"]
Kind = Literal["sealed", "sdnc"]
Reader = Literal["tally", "hops"]
KINDS: tuple[Kind, ...] = get_args(Kind)

Size = Annotated[int, Field(gt=0, le=1_000_000)]


class Sizes(BaseModel):
    model_config = ConfigDict(frozen=True)

    network: Kind
    outputs: Size  # one for each class, or one that scores a choice
    learned_words: Size  # with the unknown word
    fixed_words: Annotated[int, Field(ge=0)] = 0  # known only from pretrained embeddings
    pretrained_width: Size | None = None
    width: Size = 64
    reader: Reader | None = None  # of the sealed network, since format 2
    encoder_width: Size | None = None
    hops: Annotated[int, Field(gt=0, le=16)] = 4
    controller: Size = 128  # this and the rest are the SDNC's
    heads: Size = 4
    cells: Size = CELLS


def task_of(row: Row) -> Task:
    return "choices" if row.choices else "query" if row.query else "classify"


def steps_of(row: Row) -> int:
    """The SDNC takes a step for each word, and one more."""
    longest = max((len(words_of(choice)) for choice in row.choices or ()), default=0)
    return sum(len(words_of(text)) for text in (*row.segments, row.query or "")) + longest + 1


def require_fit(row: Row, task: Task, network: Kind) -> None:
    if (own := task_of(row)) != task:
        has = {"classify": "no query or choices", "query": "a query", "choices": "choices"}
        raise DataError(
            f"it has {has[own]}, but the network learns from rows that have {has[task]}. Give "
            "every row the same keys.",
            column="choices" if "choices" in (own, task) else "query",
        )
    if network == "sdnc" and (words := steps_of(row) - 1) > MOST_STEPS:
        raise DataError(
            f"it has {words:,} words, and the SDNC's limit is {MOST_STEPS:,}. Split or shorten it, "
            "or use the sealed network."
        )
