"""The sealed network for a label that many segments speak for, each by itself.

Each class has one head, which reads every cell as far as it speaks for that class. The more that a
head reads, the higher its class scores, so the reads are all that the answer knows of the sequence.
"""

from collections.abc import Sequence

import torch
from torch import nn

from saywhy.sequences.networks.folder import Sizes
from saywhy.sequences.networks.layers import Output, Words
from saywhy.sequences.networks.prompts import Prompt
from saywhy.sequences.networks.sealed import Meaning, Sealed, texts_of, zeroed

_STRETCHES = 10  # of a sequence, each with its own weight
_USUAL_LENGTH = 20  # words
_READ_BIAS, _SHARPNESS = -3.0, 4.0
_WORD_PACE, _MEANING_PACE = 2.0, 3.0


class Tally(Sealed):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.words = Words(sizes, min(sizes.outputs, sizes.width))
        self.spread: nn.Module = nn.Identity()
        if sizes.pretrained_width or self.words.width != sizes.outputs:
            self.spread = zeroed(nn.Linear(self.words.width, sizes.outputs))
        else:  # a word then has a vote for each class, and none until it is learned
            nn.init.zeros_(self.words.learned)
        self.emphasis = nn.Buffer(torch.ones(sizes.learned_words + sizes.fixed_words))
        self.meaning = Meaning(sizes, sizes.outputs, 0.0)
        self.stretches = nn.Parameter(torch.zeros(_STRETCHES))
        self.sharpness = nn.Parameter(torch.zeros(()))
        self.bias = nn.Parameter(torch.zeros(sizes.outputs))

    def forward(self, prompts: Sequence[Prompt]) -> Output:
        texts = texts_of(prompts, self.bias)
        lengths = texts.lengths.clamp(min=1).to(self.bias.dtype)[:, None] / _USUAL_LENGTH
        words = self.words(texts.words) * self.emphasis[texts.words, None]
        of_words = self.spread(texts.summed(words)) / lengths.sqrt()
        of_texts = _WORD_PACE * of_words + _MEANING_PACE * self.meaning(texts.encodings)
        ages = torch.arange(texts.cells.shape[1], device=self.bias.device)
        counts = texts.present.sum(1, keepdim=True).clamp(min=1)
        stretches = ((2 * ages + 1) * _STRETCHES // (2 * counts)).clamp(max=_STRETCHES - 1)
        votes = of_texts[texts.cells] + self.stretches[stretches][..., None] + _READ_BIAS
        reads = votes.sigmoid() * texts.present[..., None]  # (prompts, cells, classes)
        logits = self.bias + _SHARPNESS * self.sharpness.exp() * reads.sum(1).log1p()
        return Output(logits, logits.new_zeros(len(prompts)), reads.mT[:, None])
