"""What a memory network wrote and read while it made one prediction."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

TOP = 10
_WRITE_MARGIN = 1e-3


@dataclass(frozen=True, eq=False)
class Trace:
    """The write and read history, and the memory paper's explanation module.

    A step of the SDNC writes a word. A step of the sealed network writes a whole segment.
    """

    segments: Sequence[str]
    words: Sequence[str]  # what each step wrote
    positions: NDArray[np.int64]  # (steps,): the segment that it belongs to
    writes: sparse.csr_array  # (steps, cells)
    reads: NDArray[np.float64]  # (steps or hops of the answer, heads, cells)

    @cached_property
    def links(self) -> sparse.csr_array:
        """(steps, cells): true where a step wrote to a cell more than to most."""
        writes = sparse.csr_array(self.writes)
        if 2 * np.diff(writes.indptr).max(initial=0) < writes.shape[1]:
            return writes > _WRITE_MARGIN  # every step's median is 0
        dense = writes.toarray()
        return sparse.csr_array(dense > np.median(dense, axis=1, keepdims=True) + _WRITE_MARGIN)

    def counts(self, top: int = TOP) -> NDArray[np.float64]:
        """For each segment, how often a cell of its words was among a head's `top` reads."""
        strongest = np.argsort(-self.reads, axis=-1, kind="stable")[..., :top]
        # With a margin here as well, most counts would be empty.
        stands_out = self.reads > np.median(self.reads, axis=-1, keepdims=True)
        kept = strongest[np.take_along_axis(stands_out, strongest, axis=-1)]
        return self._by_segment(np.bincount(kept, minlength=self.reads.shape[-1]).astype(float))

    def weights(self) -> NDArray[np.float64]:
        """For each segment, the read weight on the cells of its words, over all steps and heads."""
        return self._by_segment(self.reads.sum(axis=(0, 1)))

    def _by_segment(self, of_cells: NDArray[np.float64]) -> NDArray[np.float64]:
        totals = np.bincount(self.positions, self.links @ of_cells, minlength=len(self.segments))
        return totals.astype(np.float64)
