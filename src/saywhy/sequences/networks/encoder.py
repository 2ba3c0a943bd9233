"""A pretrained sentence encoder, which turns each text by itself into one vector."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor

from saywhy.errors import ModelError, require_extra, summary
from saywhy.sequences.networks.folder import REMEDY, Blueprint
from saywhy.sequences.networks.prompts import REMEMBERED

PREFIX = "encoder."  # of its weights, among the network's


class Encoder:
    """A text's vector is the mean of its tokens' last states, scaled to a length of 1."""

    def __init__(self, blueprint: Blueprint, weights: Mapping[str, Tensor]) -> None:
        require_extra("A network with an encoder", "train", "transformers")
        from tokenizers import Tokenizer
        from transformers import AutoConfig, AutoModel

        self.blueprint = blueprint
        # One at a time, so that a text has the very same vector in any batch.
        self.vector_of = lru_cache(REMEMBERED)(lambda text: next(self.encode([text], 1)))
        # A private key could name code to fetch, and a folder may come from anyone.
        config = {key: one for key, one in blueprint.config.items() if not key.startswith("_")}
        try:
            self._tokenizer = Tokenizer.from_str(blueprint.tokenizer)
            self.model: Any = AutoModel.from_config(
                AutoConfig.for_model(**config), trust_remote_code=False, attn_implementation="eager"
            )
            self.model.load_state_dict(weights)
            self.width = int(self.model.config.hidden_size)
        except Exception as error:  # the tokenizer and each architecture fail in their own way
            raise ModelError(
                f"The network's encoder cannot be built ({summary(error)}). Install the version "
                f"of transformers that trained it. Or else: {REMEDY}"
            ) from error
        self.model.float().eval().requires_grad_(False)

    def encode(self, texts: Sequence[str], most_tokens: int) -> Iterator[bytes]:
        """Texts of one length run together. One that is too long runs in several windows."""
        windows = defaultdict(list)
        for number, first in enumerate(map(self._tokenizer.encode, texts)):
            for window in filter(len, (first, *first.overflowing)):
                windows[len(window)].append((number, window.ids))
        sums = torch.zeros(len(texts), self.width)
        for length, own in windows.items():
            size = max(1, most_tokens // length)
            for start in range(0, len(own), size):
                numbers, ids = zip(*own[start : start + size], strict=True)
                states = self.model(input_ids=torch.tensor(ids, device=self.model.device))[0]
                sums.index_add_(0, torch.tensor(numbers), states.sum(1).cpu())
        for vector in sums:
            yield torch.nn.functional.normalize(vector, dim=0).numpy().tobytes()
