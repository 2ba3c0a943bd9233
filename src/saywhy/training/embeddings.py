"""Word vectors from the input table of a Hugging Face model."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import safe_open
from torch import Tensor

from saywhy.errors import SettingError, summary
from saywhy.sequences.layers import DEVIATION
from saywhy.sequences.vocabulary import words_of

_FILES = ["tokenizer.json", "vocab.txt", "*.safetensors"]
_TABLE = re.compile(
    r"(^|\.)(word_embeddings|wte|embed_tokens|shared|embeddings?)\.weight$|^embeddings$"
)
_MOST_FIXED = 30_000


class Pretrained(NamedTuple):
    learned: Tensor  # for the words of the training data
    words: Sequence[str]  # others that the table knows
    fixed: Tensor


def pretrained(source: str, words: Sequence[str]) -> Pretrained:
    """A word that the model splits into pieces starts from their mean."""
    try:
        from huggingface_hub import snapshot_download
        from tokenizers import BertWordPieceTokenizer, Tokenizer

        folder = Path(source)
        if not folder.is_dir():
            folder = Path(snapshot_download(source, allow_patterns=_FILES))
        if (folder / "tokenizer.json").exists():
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        else:
            tokenizer = BertWordPieceTokenizer(str(folder / "vocab.txt"))
        table = _input_table(folder)
    except Exception as error:  # the hub, the tokenizer and the file each fail in their own way
        raise SettingError(
            f"No embeddings can be read from {source!r} ({summary(error)}). Give the name or the "
            "folder of a Hugging Face model that has safetensors weights and a tokenizer.json."
        ) from error
    tokenizer.no_padding()

    def vectors(texts: Sequence[str]) -> Tensor:
        # The space makes a byte-level tokenizer give a word's usual form, as inside a sentence.
        pieces = tokenizer.encode_batch([f" {text}" for text in texts], add_special_tokens=False)
        means = [table[one.ids].sum(0) / max(len(one.ids), 1) for one in pieces]
        return torch.stack(means) if means else table[:0]

    known = tokenizer.decode_batch([[n] for n in range(tokenizer.get_vocab_size())])
    whole = (found[0] for found in map(words_of, known) if len(found) == 1)
    seen = set(words)
    others = [word for word in dict.fromkeys(whole) if word not in seen][:_MOST_FIXED]
    return Pretrained(vectors(words), others, vectors(others))


def _input_table(folder: Path) -> Tensor:
    for path in sorted(folder.glob("*.safetensors")):
        with safe_open(path, "pt") as file:
            for name in filter(_TABLE.search, file.keys()):
                table: Tensor = file.get_tensor(name).float()
                table = table - table.mean(0)
                return table * (DEVIATION / table.std())
    raise LookupError("it has no input table")
