"""Word vectors from the input table of a Hugging Face model."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from saywhy.errors import SettingError, require_extra, summary
from saywhy.sequences.networks.layers import DEVIATION
from saywhy.sequences.networks.vocabulary import words_of

_MOST_FIXED = 30_000


class Pretrained(NamedTuple):
    learned: Tensor  # for the words of the training data
    words: Sequence[str]  # others that the table knows
    fixed: Tensor


def pretrained(source: str, words: Sequence[str]) -> Pretrained:
    """A word that the model splits into pieces starts from their mean."""
    tokenizer, table = _opened(source)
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


def _opened(source: str) -> tuple[Any, Tensor]:
    """Only safetensors and stock architectures, so that opening a model runs none of its code."""
    require_extra("Starting from embeddings", "train", "transformers")
    try:
        from transformers import AutoModel, AutoTokenizer

        tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        model = AutoModel.from_pretrained(source, use_safetensors=True, trust_remote_code=False)
        return tokenizer, model.get_input_embeddings().weight.detach().float()
    except Exception as error:  # the hub, the tokenizer and the weights each fail in their own way
        raise SettingError(
            f"No embeddings can be read from {source!r} ({summary(error)}). Give the name or the "
            "folder of a Hugging Face text model that has safetensors weights."
        ) from error
