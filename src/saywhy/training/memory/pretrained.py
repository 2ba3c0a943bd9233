"""What a Hugging Face model lends: its table of word vectors, or all of it as an encoder."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor
from tqdm import tqdm

from saywhy.errors import SettingError, require_extra, summary
from saywhy.io.disk import write_bytes
from saywhy.limits import MOST_MODEL_BYTES
from saywhy.sequences.networks.encoder import Encoder
from saywhy.sequences.networks.folder import Blueprint
from saywhy.sequences.networks.layers import DEVIATION
from saywhy.sequences.networks.prompts import words_of
from saywhy.training.checkpoints import device

ENCODINGS = "encodings-*.bin"  # which stay on disk until the run ends

_MOST_FIXED = 30_000
_WINDOW = 256  # tokens, at most
_ENCODERS_SHARE = 0.9  # of the bytes that a network may have
_PART = 2_000  # texts in a file
_MOST_TOKENS = 1_000  # that run at once


class Pretrained(NamedTuple):
    learned: Tensor  # for the words of the training data
    words: Sequence[str]  # others that the table knows
    fixed: Tensor


def pretrained(source: str, words: Sequence[str]) -> Pretrained:
    """A word that the model splits into pieces starts from their mean."""
    with _opened(source, "embeddings") as (tokenizer, model):
        table: Tensor = model.get_input_embeddings().weight.detach().float()
    table = table - table.mean(0)
    table *= DEVIATION / table.std()

    def vectors(texts: Sequence[str]) -> Tensor:
        if not texts:
            return table[:0]
        # The space makes a byte-level tokenizer give a word's usual form, as inside a sentence.
        pieces = tokenizer([f" {text}" for text in texts], add_special_tokens=False)["input_ids"]
        return torch.stack([table[ids].sum(0) / max(len(ids), 1) for ids in pieces])

    known = tokenizer.batch_decode([[number] for number in range(len(tokenizer))])
    whole = (found[0] for found in map(words_of, known) if len(found) == 1)
    seen = set(words)
    others = [word for word in dict.fromkeys(whole) if word not in seen][:_MOST_FIXED]
    return Pretrained(vectors(words), others, vectors(others))


def sentence_encoder(source: str) -> Encoder:
    """Built as a stored network builds it, so that what cannot be stored fails now."""
    with _opened(source, "encoder") as (tokenizer, model):
        positions = getattr(model.config, "max_position_embeddings", _WINDOW + 2)
        tokens = tokenizer.backend_tokenizer
        tokens.no_padding()
        tokens.enable_truncation(min(_WINDOW, positions - 2))  # RoBERTa counts from 2
        config = json.loads(model.config.to_json_string(use_diff=False))
        config.pop("_name_or_path", None)
        size, most = 4 * model.num_parameters(), int(_ENCODERS_SHARE * MOST_MODEL_BYTES)
        if size <= most:
            blueprint = Blueprint(config=config, tokenizer=tokens.to_str())
            encoder = Encoder(blueprint, model.state_dict())
            encoder.vector_of("A trial.")
            return encoder
    raise SettingError(
        f"The encoder {source!r} has {size:,} bytes, and a network can hold {most:,}. Give a "
        "smaller one, such as sentence-transformers/all-MiniLM-L6-v2."
    )


def encodings(
    encoder: Encoder, texts: Iterable[str], folder: Path, tell: Callable[[str], object]
) -> dict[str, bytes]:
    """A file is named after its encoder and its texts, so that no other run takes it up."""
    distinct = sorted({"", *texts}, key=lambda text: (len(text), text))
    tell(f"Encoding {len(distinct):,} texts.")
    identity = hashlib.sha256(encoder.blueprint.model_dump_json().encode())
    for weights in encoder.model.state_dict().values():
        identity.update(weights.numpy().tobytes())
    encoder.model.to(device())
    found, size = dict[str, bytes](), 4 * encoder.width
    for start in tqdm(range(0, len(distinct), _PART), unit="part", leave=False, disable=None):
        part, name = distinct[start : start + _PART], identity.copy()
        name.update(ascii(part).encode())
        path = folder / ENCODINGS.replace("*", name.hexdigest()[:16])
        if not (path.exists() and path.stat().st_size == size * len(part)):
            write_bytes(path, b"".join(encoder.encode(part, _MOST_TOKENS)))
        vectors = path.read_bytes()
        found |= {text: vectors[n * size : (n + 1) * size] for n, text in enumerate(part)}
    return found


@contextmanager
def _opened(source: str, role: str) -> Iterator[tuple[Any, Any]]:
    """Only safetensors and stock architectures, so that opening a model runs none of its code."""
    require_extra(f"Training with {role!r}", "train", "transformers")
    try:
        from transformers import AutoModel, AutoTokenizer

        tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        model = AutoModel.from_pretrained(source, use_safetensors=True, trust_remote_code=False)
        yield tokenizer, model
    except Exception as error:  # the hub, the tokenizer and the weights each fail in their own way
        raise SettingError(
            f"No {role} can be read from {source!r} ({summary(error)}). Give the name or the "
            "folder of a Hugging Face text model that has safetensors weights, such as "
            "sentence-transformers/all-MiniLM-L6-v2."
        ) from error
