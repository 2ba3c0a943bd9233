"""A torch module that takes one tensor of numbers. It is scored in eval mode."""

from contextlib import suppress
from typing import Any

import numpy as np
from scipy import special

from saywhy.tables.frames import Floats
from saywhy.tables.models.adapter import Adapter

_FAR = 1000.0


class Torch(Adapter):
    _span: tuple[float, float] | None = None  # of its outputs, which shows how it ends

    @property
    def takes_array(self) -> bool:
        return True

    def scores(self, inputs: Any) -> Floats:
        inputs = np.asarray(inputs.toarray() if hasattr(inputs, "toarray") else inputs, dtype=float)
        outputs = self._run(inputs)
        low, high = self._span = self._span or self._span_of(inputs, outputs)
        self.may_give_logits = not (low >= 0 and high <= 1)
        if outputs.shape[1] == 1 and low < 0 and -1e-6 < high <= 0:  # a log-sigmoid
            outputs, self.may_give_logits = np.exp(outputs), False
        self.output = None if self.may_give_logits else "probability"
        is_final = not self.may_give_logits or outputs.shape[1] == 1
        return outputs if is_final else np.asarray(special.softmax(outputs, axis=1))

    def _span_of(self, inputs: Floats, outputs: Floats) -> tuple[float, float]:
        """Logits may lie between 0 and 1 by chance, but not for inputs that are far out."""
        with suppress(IndexError, RuntimeError):  # as an embedding raises for such inputs
            outputs = np.vstack([outputs, self._run(np.vstack([inputs, -inputs]) * _FAR)])
        return np.nanmin(outputs), np.nanmax(outputs)

    def _run(self, inputs: Floats) -> Floats:
        import torch

        like = next(
            (one for one in self.model.parameters() if one.is_floating_point()), torch.ones(0)
        )
        training = [module for module in self.model.modules() if getattr(module, "training", 0)]
        try:
            with suppress(NotImplementedError):  # an exported module has no other mode
                self.model.eval()
            with torch.no_grad():
                outputs = self.model(torch.tensor(inputs).to(like))
        finally:
            for module in training:
                module.training = True
        return np.asarray(outputs.cpu().double()).reshape(len(inputs), -1)
