"""The compiled loops. They share a file because numba's cache notices changes to one file only.

A set of background rows is a bitset, in words of 64. A player's slot is its place among the
distinct players on the path from the root.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from saywhy.tables.frames import Floats

Ints = NDArray[Any]
Splits = NDArray[Any]

FREE, ROW, BACKGROUND = -1, 0, 1  # where a player takes its values from


def compiled(loop: Callable[..., Any]) -> Callable[..., Any]:
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return cast(Callable[..., Any], numba.njit(loop, cache=True, **options))
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return cast(Callable[..., Any], numba.njit(loop, **options))


def _emit_count(context: Any, word: Any) -> Any:
    return numba.int64(numba.int64), lambda context, builder, types, words: builder.ctpop(words[0])


_count: Any = intrinsic(_emit_count)  # of the bits in a word


@numba.njit(inline="always")
def _goes_left(number: float, split: Any, codes: Floats) -> Any:
    if number != number:
        return split.gap_left
    if split.threshold == split.threshold:
        return number <= split.threshold
    low, high = split.first_code, split.last_code
    while low < high:
        middle = (low + high) >> 1
        if codes[middle] + 1 <= number:
            low = middle + 1
        else:
            high = middle
    return low < split.last_code and codes[low] <= number


@compiled
def find_slots(splits: Splits, players: Ints, parents: Ints, slots: Ints, sizes: Ints) -> None:
    """For each split, its player's slot, and the count of players down to it."""
    for at in range(len(splits)):
        player, above = players[splits[at].number], parents[at]
        size = sizes[above] if above >= 0 else 0
        while above >= 0 and players[splits[above].number] != player:
            above = parents[above]
        slots[at] = slots[above] if above >= 0 else size
        sizes[at] = size + (above < 0)


@compiled
def ask(splits: Splits, codes: Floats, numbers: Floats, lefts: Ints) -> None:
    """The rows of `numbers` (n, rows) that go left, into `lefts` (splits, words)."""
    for at in range(len(splits)):
        split = splits[at]
        for row in range(numbers.shape[1]):
            lefts[at, row >> 6] |= _goes_left(numbers[split.number, row], split, codes) << (
                row & 63
            )


@compiled
def count_subsets(
    splits: Splits,
    parents: Ints,
    slots: Ints,
    questions: Ints,
    lefts: Ints,
    everyone: Ints,
    leaves: Ints,
    leaf_parents: Ints,
    size: int,
    counts: Floats,  # (leaves, subsets of the slots)
) -> None:
    """Adds the rows that meet all of a path's conditions on each subset of its players."""
    words = len(everyone)
    meeting = np.empty((size, words), np.int64)
    common = np.empty((size + 1, words), np.int64)
    for word in range(words):
        common[0, word] = everyone[word]
    for place in range(len(leaves)):
        for slot in range(size):
            for word in range(words):
                meeting[slot, word] = -1
        child, at = ~leaves[place], leaf_parents[leaves[place]]
        while at >= 0:
            slot, question, flip = slots[at], questions[at], 0 if splits[at].left == child else -1
            for word in range(words):
                meeting[slot, word] &= lefts[question, word] ^ flip
            child, at = at, parents[at]
        for subset in range(1, 1 << size):
            # The latest subset with one member fewer was this one without its lowest.
            members, lowest, total = _count(subset), _count((subset & -subset) - 1), 0
            fewer, own, more = common[members - 1], meeting[lowest], common[members]
            for word in range(words):
                more[word] = fewer[word] & own[word]
                total += _count(more[word])
            counts[place, subset] += total


@compiled
def look_up(
    splits: Splits,
    codes: Floats,
    roots: Ints,
    first_outputs: Ints,
    values: Floats,
    slots: Ints,
    sizes: Ints,
    largest: int,  # the most players of a leaf that has a table
    starts: Ints,  # (leaves, 2): where its table starts, and its players and their shares
    tables: Floats,
    players: Ints,
    shares: Floats,
    numbers: Floats,  # (n, rows)
    weights: Floats,  # (players, outputs, rows)
    effects: Floats,
) -> None:
    rows = numbers.shape[1]
    entries, level = np.empty((largest, rows)), np.empty((1, rows))[0]
    for tree in range(len(first_outputs)):
        root, count = roots[tree], roots[tree + 1] - roots[tree]
        # The slots whose conditions each row has failed: at each split, then at two leaves.
        failed = np.empty((count + 2, rows), np.int64)
        for row in range(rows):
            failed[0, row] = 0
        for at in range(root, root + count):
            split, size = splits[at], sizes[at]
            if size > largest:
                continue
            here, bit = failed[at - root], 1 << slots[at]
            left = failed[split.left - root if split.left >= 0 else count]
            right = failed[split.right - root if split.right >= 0 else count + 1]
            for row in range(rows):
                turn = bit * _goes_left(numbers[split.number, row], split, codes)
                left[row], right[row] = here[row] | (bit - turn), here[row] | turn
            for side in range(2):
                leaf = ~(split.right if side else split.left)
                if leaf < 0:
                    continue
                fails, table, first = (
                    failed[count + side],
                    tables[starts[leaf, 0] :],
                    starts[leaf, 1],
                )
                for row in range(rows):
                    level[row] = (fails[row] == 0) - table[0]
                for slot in range(size):
                    for row in range(rows):
                        entry = table[np.uint64(fails[row] | 1 << slot)]
                        entries[slot, row] = entry
                        level[row] += entry
                for row in range(rows):
                    level[row] /= size
                for slot in range(size):
                    player, share, own = players[first + slot], shares[first + slot], 1 << slot
                    for column in range(values.shape[1]):
                        value, output = values[leaf, column], first_outputs[tree] + column
                        for row in range(rows):
                            gain = (0.0 if fails[row] & own else 1.0) - share
                            # Rounding must not give a weight to a player that changes nothing.
                            weight = level[row] - entries[slot, row] if gain else 0.0
                            weights[player, output, row] += value * weight
                            effect = 0.0 if fails[row] & ~own else gain
                            effects[player, output, row] += value * effect


@compiled
def walk(
    splits: Splits,
    codes: Floats,
    roots: Ints,
    first_outputs: Ints,
    values: Floats,
    players: Ints,  # of each number
    questions: Ints,  # of each split, or -1 if nothing below it counts
    lefts: Ints,  # (words, questions)
    everyone: Ints,
    orders: Floats,  # [p, q]: the share of orders in which p players precede one and q follow it
    longest: int,  # the most splits on a path
    numbers: Floats,  # (rows, n)
    weights: Floats,  # (rows, players, outputs), summed over the background
    effects: Floats,
    bases: Floats,  # (rows, outputs)
) -> None:
    """Follows 64 background rows at a time to each leaf that a mixture with the row can reach.

    Where a row and the background part ways, the player is bound to one and then to the other.
    """
    width = values.shape[1]
    sources = np.empty((1, weights.shape[1]), np.int64)[0]
    for player in range(len(sources)):
        sources[player] = FREE
    bound = np.empty((1, len(orders) + 1), np.int64)[0]  # players, from place 1
    owed = np.zeros((len(bound), 2 * width))  # to a player bound to either source, by leaves so far
    pending = np.empty((2 * longest + 2, 6), np.int64)
    for tree in range(len(first_outputs)):
        first = first_outputs[tree]
        for word in range(len(everyone)):
            for row in range(len(numbers)):
                at, alive, count, own, top = roots[tree], everyone[word], 0, 0, 0
                while True:
                    while at >= 0 and questions[at] >= 0:
                        split = splits[at]
                        player = players[split.number]
                        is_left = _goes_left(numbers[row, split.number], split, codes)
                        near = split.left if is_left else split.right
                        far = split.left + split.right - near
                        parting = alive & (lefts[word, questions[at]] ^ -np.int64(is_left))
                        source = sources[player]
                        at = near
                        if source == ROW or not parting:
                            continue
                        alive ^= parting
                        binds = source == FREE
                        for side in range(BACKGROUND, ROW - 1 if binds else ROW, -1):
                            pending[top, 0] = far if side == BACKGROUND else near
                            pending[top, 1], pending[top, 2], pending[top, 3] = parting, count, own
                            pending[top, 4], pending[top, 5] = player, side if binds else FREE
                            top += 1
                        if not alive:
                            break
                    if at < 0 and alive:
                        others, rows = count - own, _count(alive)
                        gain = rows * orders[own - 1, others] if own else 0.0
                        loss = rows * orders[own, others - 1] if others else 0.0
                        for column in range(width):
                            value = values[~at, column]
                            owed[count, column] += value * gain
                            owed[count, width + column] -= value * loss
                            if not own:
                                bases[row, first + column] += value * rows
                            for place in range(1, count + 1 if others < 2 else 0):
                                if sources[bound[place]] == others:
                                    change = -value if others else value
                                    effects[row, bound[place], first + column] += change * rows
                    top -= 1
                    while count > (pending[top, 2] if top >= 0 else 0):
                        player = bound[count]
                        for column in range(width):
                            due = owed[count, sources[player] * width + column]
                            weights[row, player, first + column] += due
                            owed[count - 1, column] += owed[count, column]
                            owed[count - 1, width + column] += owed[count, width + column]
                        sources[player] = FREE
                        count -= 1
                    if top < 0:
                        break
                    at, alive, own = pending[top, 0], pending[top, 1], pending[top, 3]
                    if pending[top, 5] != FREE:
                        count += 1
                        own += pending[top, 5] == ROW
                        bound[count], sources[pending[top, 4]] = pending[top, 4], pending[top, 5]
                        for column in range(2 * width):
                            owed[count, column] = 0.0
