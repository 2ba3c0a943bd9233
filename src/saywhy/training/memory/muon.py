"""The Muon optimiser, which moves a matrix equally far in every direction of its momentum.

torch's own computes in bfloat16, which is slow on most processors, and one matrix at a time.
"""

from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor, nn

_MOMENTUM = 0.9
_ITERATIONS, _COEFFICIENTS = 4, (3.4445, -4.775, 2.0315)
_SIZE = 0.2  # of a step's entries, over the rate, as for Adam


class Muon(nn.Module):
    """A module, so that a checkpoint holds its momentum."""

    def __init__(self, matrices: Sequence[Tensor]) -> None:
        super().__init__()
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        self._groups = list(by_shape.values())
        for number, group in enumerate(self._groups):
            self.register_buffer(f"momentum{number}", torch.zeros_like(torch.stack(group)))

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for group, momentum in zip(self._groups, self.buffers(), strict=True):
            gradients = torch.stack([one.grad for one in group if one.grad is not None])
            momentum.lerp_(gradients, 1 - _MOMENTUM)
            steps = _orthogonal(gradients.lerp(momentum, _MOMENTUM))
            for matrix, step in zip(group, steps, strict=True):
                matrix.sub_(step, alpha=rate * _SIZE * max(matrix.shape) ** 0.5)


def _orthogonal(matrices: Tensor) -> Tensor:
    """Nearly, by the Newton-Schulz iteration."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT).mT
    first, second, third = _COEFFICIENTS
    found = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-7)
    for _ in range(_ITERATIONS):
        gram = found @ found.mT
        found = found.baddbmm(gram.baddbmm(gram, gram, beta=second, alpha=third), found, beta=first)
    return torch.as_tensor(found)
