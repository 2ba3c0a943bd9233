"""A trained narrator, and the two files that store it. Neither can hold code."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
import safetensors.numpy
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError

from saywhy.data.explanation import LENGTHS, Length
from saywhy.data.glossary import Glossary
from saywhy.errors import GlossaryError, NarratorError, require_version
from saywhy.limits import MOST_MODEL_BYTES, require_within
from saywhy.writing.transformer.architecture import Architecture, Floats
from saywhy.writing.transformer.linearization import Vocabulary

FORMAT = 2
SETTINGS, WEIGHTS = "narrator.json", "weights.safetensors"
SHIPPED = Path(__file__).with_name("shipped")

_REMEDY = "Copy the whole folder again, or make it anew with 'saywhy train narrator'."


@dataclass(frozen=True, kw_only=True, eq=False)
class Trained:
    """All that a narrator's folder holds."""

    architecture: Architecture
    vocabulary: Vocabulary
    weights: dict[str, Floats]
    glossary: Glossary = field(default_factory=Glossary)  # that of its examples
    lengths: tuple[Length, ...] = LENGTHS  # those that its examples had
    format: int = FORMAT  # which tags and slots it reads

    def files(self) -> dict[str, bytes]:
        weights = safetensors.numpy.save(self.weights)
        settings = {
            "format": self.format,
            "checksum": _checksum(weights, self.vocabulary),
            "architecture": asdict(self.architecture),
            "lengths": self.lengths,
            "glossary": self.glossary.model_dump(mode="json", by_alias=True, exclude_defaults=True),
            "vocabulary": asdict(self.vocabulary),
        }
        return {WEIGHTS: weights, SETTINGS: json.dumps(settings, indent=1).encode() + b"\n"}

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.files()[SETTINGS]).hexdigest()


class _Format(BaseModel):
    format: int


class _Settings(_Format):
    checksum: str
    architecture: Architecture
    lengths: tuple[Length, ...]
    glossary: Glossary
    vocabulary: Vocabulary


@cache
def shipped() -> Trained:
    return read(SHIPPED)


def read(folder: Path) -> Trained:
    settings = _settings(folder / SETTINGS)
    path, content = folder / WEIGHTS, _bytes(folder / WEIGHTS)
    if _checksum(content, settings.vocabulary) != settings.checksum:
        raise NarratorError(
            f"{path} does not go with {SETTINGS}: one is damaged, or from another narrator. "
            + _REMEDY
        )
    try:
        weights = safetensors.numpy.load(content)
    except (SafetensorError, KeyError):
        raise NarratorError(f"{path} is not a file of weights. {_REMEDY}") from None
    layers = settings.architecture.encoder_layers + settings.architecture.decoder_layers
    shapes = {name: array.shape for name, array in weights.items()}
    tokens = len(settings.vocabulary.tokens)
    if layers > len(shapes) or shapes != settings.architecture.shapes(tokens):
        raise NarratorError(
            f"{path} does not have the sizes that {SETTINGS} gives, which must not be edited. "
            + _REMEDY
        )
    weights = {name: array.astype(np.float32) for name, array in weights.items()}
    return Trained(weights=weights, **{key: own for key, own in settings if key != "checksum"})


def _checksum(weights: bytes, vocabulary: Vocabulary) -> str:
    tokens = json.dumps([vocabulary.marks, vocabulary.words])
    return hashlib.sha256(weights + tokens.encode()).hexdigest()


def _settings(path: Path) -> _Settings:
    content = _bytes(path)
    try:
        if (found := _Format.model_validate_json(content).format) != 1:  # format_1/ migrates it
            require_version(path, found, FORMAT, NarratorError)
        return _Settings.model_validate_json(content)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "the top level"
        raise NarratorError(f"{path} is damaged at {place}: {fault['msg']}. {_REMEDY}") from None
    except GlossaryError as error:
        raise NarratorError(f"{path} is damaged. {error}") from None


def _bytes(path: Path) -> bytes:
    try:
        require_within(path, path.stat().st_size, "bytes", MOST_MODEL_BYTES, _REMEDY)
        return path.read_bytes()
    except OSError as error:
        raise NarratorError(
            f"{path} cannot be read: {error.strerror}. A narrator's folder holds {SETTINGS} and "
            f"{WEIGHTS}, which 'saywhy train narrator' writes when it ends."
        ) from None
