"""The two files that store a memory network. Neither can hold code."""

import hashlib
import json
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, Field, ValidationError

from saywhy.data.values import Value
from saywhy.errors import ModelError, require_version
from saywhy.limits import MOST_MODEL_BYTES, require_within
from saywhy.sequences.inputs.details import Detail

FORMAT = 2
SETTINGS, WEIGHTS = "memory.json", "memory.safetensors"
REMEDY = "Copy the whole folder again, or make it anew with 'saywhy train memory'."
CELLS = 512

Task = Literal["classify", "query", "choices"]
Kind = Literal["sealed", "sdnc"]
Reader = Literal["tally", "hops"]
KINDS: tuple[Kind, ...] = get_args(Kind)

Size = Annotated[int, Field(gt=0, le=1_000_000)]


class Sizes(BaseModel, frozen=True):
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


class Blueprint(BaseModel):
    """A sentence encoder, but for its weights."""

    config: dict[str, Any]
    tokenizer: str


class Cut(BaseModel):
    """The chance from which the rare one of two classes is predicted."""

    rare: Annotated[int, Field(ge=0, le=1)]
    threshold: Annotated[float, Field(gt=0, lt=1)]


class Settings(BaseModel, frozen=True):
    task: Task
    target: str | None
    labels: tuple[Value, ...] | None
    sizes: Sizes
    words: tuple[str, ...]
    events: tuple[str, ...] = ()  # as they were spelled in training, commonest first
    details: tuple[Detail, ...] = ()
    cut: Cut | None = None
    encoder: Blueprint | None = None


def files(settings: Settings, weights: bytes) -> dict[str, bytes]:
    content = settings.model_dump(mode="json")
    head = {"format": FORMAT, "checksum": _checksum(content, weights)}
    return {WEIGHTS: weights, SETTINGS: json.dumps(head | content, indent=1).encode() + b"\n"}


def _checksum(content: dict[str, Any], weights: bytes) -> str:
    return hashlib.sha256(weights + json.dumps(content, sort_keys=True).encode()).hexdigest()


def read(folder: Path) -> tuple[Settings, bytes, str]:
    """With the checksum of both."""
    path = folder / SETTINGS
    try:
        size = sum((folder / name).stat().st_size for name in (SETTINGS, WEIGHTS))
        require_within(folder, size, "bytes", MOST_MODEL_BYTES, REMEDY)
        content, weights = json.loads(path.read_bytes()), (folder / WEIGHTS).read_bytes()
        format, stated = content.pop("format"), content.pop("checksum", None)
    except OSError as error:
        raise ModelError(
            f"{error.filename} cannot be read: {error.strerror}. A memory network's folder holds "
            f"{SETTINGS} and {WEIGHTS}, which 'saywhy train memory' writes when it ends."
        ) from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ModelError(f"{path} is damaged. {REMEDY}") from None
    require_version(path, format, 1 if format == 1 else FORMAT, ModelError)
    if stated != _checksum(content, weights):
        raise ModelError(
            f"{path} does not go with {WEIGHTS}: one is damaged, edited, or from another network. "
            + REMEDY
        )
    try:
        return Settings.model_validate(content), weights, stated
    except ValidationError:
        raise ModelError(f"{path} is damaged. {REMEDY}") from None
