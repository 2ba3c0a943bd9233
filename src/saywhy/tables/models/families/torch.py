"""A torch module that takes one tensor of numbers. It is scored in eval mode."""

from contextlib import suppress
from typing import Any

import numpy as np
from scipy import special

from saywhy.tables.frames import Floats
from saywhy.tables.models.adapter import Adapter

_FAR = 1000.0


class Torch(Adapter):
    _is_bounded: bool | None = None  # by a sigmoid or a softmax of its own

    @property
    def takes_array(self) -> bool:
        return True

    def scores(self, inputs: Any) -> Floats:
        inputs = np.asarray(inputs.toarray() if hasattr(inputs, "toarray") else inputs, dtype=float)
        outputs = self._run(inputs)
        if self._is_bounded is None:
            self._is_bounded = self._stays_bounded(inputs, outputs)
            self.output = "probability" if self._is_bounded else None
            self.may_give_logits = not self._is_bounded
        is_final = self._is_bounded or outputs.shape[1] == 1
        return outputs if is_final else np.asarray(special.softmax(outputs, axis=1))

    def _stays_bounded(self, inputs: Floats, outputs: Floats) -> bool:
        """Logits may lie between 0 and 1 by chance, but not for inputs that are far out."""
        with suppress(IndexError, RuntimeError):  # as an embedding raises for such inputs
            outputs = np.vstack([outputs, self._run(np.vstack([inputs, -inputs]) * _FAR)])
        return not ((outputs < 0) | (outputs > 1)).any()

    def _run(self, inputs: Floats) -> Floats:
        import torch

        like = next(
            (one for one in self.model.parameters() if one.is_floating_point()), torch.ones(0)
        )
        training = [module for module in self.model.modules() if module.training]
        try:
            self.model.eval()
            with torch.no_grad():
                outputs = self.model(torch.tensor(inputs).to(like))
        finally:
            for module in training:
                module.training = True
        return np.asarray(outputs.cpu().double()).reshape(len(inputs), -1)
