"""The compiled loops. They share a file because numba's cache notices changes to one file only.

A set of background rows is a bitset, in words of 64. A player's slot is its place among the
distinct players on the path from the root. Callers supply all arrays, since making them here is
slow to compile.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from saywhy.tables.frames import Floats

Ints = NDArray[Any]
Splits = NDArray[Any]

FREE, ROW, BACKGROUND = -1, 0, 1  # where a player takes its values from
FEW_CODES = 32  # that are quicker to try in turn than to search


class Trees(NamedTuple):
    """A `Forest`'s arrays, and what its paths hold of the players."""

    splits: Splits
    codes: Floats
    values: Floats
    roots: Ints
    first_outputs: Ints
    players: Ints  # of each split
    parents: Ints  # of each split, or -1
    slots: Ints  # of each split's player
    sizes: Ints  # the count of players down to each split
    leaf_parents: Ints  # -1 for a leaf that pruning has cut off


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
def _lowest(word: int) -> Any:
    return _count((word & -word) - 1)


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
def _send(split: Any, codes: Floats, numbers: Floats, lefts: Ints) -> None:
    """Whether each row of `numbers` (n, rows) goes left. A loop with no branch is much faster."""
    column, threshold, gap_left = split.number, split.threshold, split.gap_left
    if threshold == threshold:
        for row in range(numbers.shape[1]):
            number = numbers[column, row]
            lefts[row] = (number <= threshold) | (gap_left & (number != number))
    elif split.last_code - split.first_code <= FEW_CODES:
        for row in range(numbers.shape[1]):
            lefts[row] = gap_left & (numbers[column, row] != numbers[column, row])
        for at in range(split.first_code, split.last_code):
            code = codes[at]
            for row in range(numbers.shape[1]):
                lefts[row] |= np.floor(numbers[column, row]) == code
    else:
        for row in range(numbers.shape[1]):
            lefts[row] = _goes_left(numbers[column, row], split, codes)


@compiled
def find_slots(players: Ints, parents: Ints, slots: Ints, sizes: Ints) -> None:
    for at in range(len(players)):
        above = parents[at]
        size = sizes[above] if above >= 0 else 0
        while above >= 0 and players[above] != players[at]:
            above = parents[above]
        slots[at] = slots[above] if above >= 0 else size
        sizes[at] = size + (above < 0)


@compiled
def ask(splits: Splits, codes: Floats, numbers: Floats, is_left: Ints, lefts: Ints) -> None:
    """The rows of `numbers` (n, rows) that go left, into `lefts` (splits, words)."""
    for at in range(len(splits)):
        _send(splits[at], codes, numbers, is_left)
        for word in range(lefts.shape[1]):
            bits = 0
            for bit in range(64):
                bits |= is_left[np.uint64(64 * word + bit)] << bit
            lefts[at, word] = bits


@compiled
def count_subsets(
    trees: Trees,
    questions: Ints,
    lefts: Ints,
    everyone: Ints,
    leaves: Ints,
    size: int,
    meeting: Ints,  # room for the rows that meet each slot's conditions
    common: Ints,  # and for those common to a subset of each size
    counts: Floats,  # (leaves, subsets of the slots)
) -> None:
    """Adds the rows that meet all of a path's conditions on each subset of its players."""
    splits, parents, slots, words = trees.splits, trees.parents, trees.slots, len(everyone)
    for word in range(words):
        common[0, word] = everyone[word]
    for place in range(len(leaves)):
        for slot in range(size):
            for word in range(words):
                meeting[slot, word] = -1
        child, at = ~leaves[place], trees.leaf_parents[leaves[place]]
        while at >= 0:
            slot, question, flip = slots[at], questions[at], 0 if splits[at].left == child else -1
            for word in range(words):
                meeting[slot, word] &= lefts[question, word] ^ flip
            child, at = at, parents[at]
        for subset in range(1, 1 << size):
            # The latest subset with one member fewer was this one without its lowest.
            members, lowest, total = _count(subset), _lowest(subset), 0
            for word in range(words):
                both = common[members - 1, word] & meeting[lowest, word]
                common[members, word] = both
                total += _count(both)
            counts[place, subset] += total


@compiled
def look_up(
    trees: Trees,
    largest: int,  # the most players of a leaf that has a table
    starts: Ints,  # (leaves, 2): where its table starts, and its players and their shares
    tables: Floats,
    players: Ints,
    shares: Floats,
    numbers: Floats,  # (n, rows)
    is_left: Ints,  # room for each row's way
    failed: Ints,  # room for the slots that each row has failed: at two leaves, and a tree's splits
    entries: Floats,  # room for what each row looks up for each slot, and for their level
    weights: Floats,  # (players, outputs, rows)
    effects: Floats,
) -> None:
    splits, codes, values, roots, first_outputs, _, _, slots, sizes, _ = trees
    rows = numbers.shape[1]
    for tree in range(len(first_outputs)):
        shift = 2 - roots[tree]
        for row in range(rows):
            failed[2, row] = 0
        for at in range(roots[tree], roots[tree + 1]):
            split, size, bit = splits[at], sizes[at], 1 << slots[at]
            if size > largest:
                continue
            left = split.left + shift if split.left >= 0 else 0
            right = split.right + shift if split.right >= 0 else 1
            _send(split, codes, numbers, is_left)
            for row in range(rows):
                turn = bit if is_left[row] else 0
                failed[left, row] = failed[at + shift, row] | (bit - turn)
                failed[right, row] = failed[at + shift, row] | turn
            for side in range(2):
                leaf = ~(split.right if side else split.left)
                if leaf < 0:
                    continue
                table, first = starts[leaf, 0], starts[leaf, 1]
                for row in range(rows):
                    entries[size, row] = (failed[side, row] == 0) - tables[table]
                for slot in range(size):
                    for row in range(rows):
                        entry = tables[np.uint64(table + (failed[side, row] | 1 << slot))]
                        entries[slot, row] = entry
                        entries[size, row] += entry
                for row in range(rows):
                    entries[size, row] /= size
                for slot in range(size):
                    player, share, own = players[first + slot], shares[first + slot], 1 << slot
                    for column in range(values.shape[1]):
                        value, output = values[leaf, column], first_outputs[tree] + column
                        for row in range(rows):
                            fails = failed[side, row]
                            weight = entries[size, row] - entries[slot, row]
                            gain = (0.0 if fails & own else 1.0) - share
                            # Rounding must not give a weight to a player that changes nothing.
                            weights[player, output, row] += value * (weight if gain else 0.0)
                            effects[player, output, row] += value * (0.0 if fails & ~own else gain)


@compiled
def find_failures(
    trees: Trees,
    leaves: Ints,
    of_leaves: Ints,  # (leaves, 2): a line of `failed`, and a bit
    of_splits: Ints,  # (splits, 2): what each adds to those
    numbers: Floats,  # (n, rows)
    is_left: Ints,  # room for each row's way
    failed: Ints,  # (lines, rows)
) -> None:
    """Sets a bit wherever a row fails a condition on the way to one of these leaves."""
    splits, codes, parents = trees.splits, trees.codes, trees.parents
    for place in range(len(leaves)):
        child, at = ~leaves[place], trees.leaf_parents[leaves[place]]
        while at >= 0:
            line = of_leaves[place, 0] + of_splits[at, 0]
            bit = 1 << of_leaves[place, 1] + of_splits[at, 1]
            if_left = 0 if splits[at].left == child else bit
            _send(splits[at], codes, numbers, is_left)
            for row in range(numbers.shape[1]):
                failed[line, row] |= if_left if is_left[row] else bit - if_left
            child, at = at, parents[at]


@compiled
def add_leaves(
    masks: Ints,  # (rows, players, pairs of words)
    values: Floats,  # (words, 33): of each bit's leaf, and 0 for none
    sources: Ints,  # (mixtures, players): which row
    reached: Ints,  # room for a mixture's mask
    sums: Floats,
) -> None:
    for at in range(len(sums)):
        for pair in range(len(reached)):
            reached[pair] = -1
        for player in range(sources.shape[1]):
            row = sources[at, player]
            for pair in range(len(reached)):
                reached[pair] &= masks[row, player, pair]
        even = odd = 0.0
        for pair in range(len(reached)):
            even += values[2 * pair, np.uint64(_lowest(reached[pair] | 1 << 32))]
            odd += values[2 * pair + 1, np.uint64(_lowest(reached[pair] >> 32 | 1 << 32))]
        sums[at] = even + odd


@compiled
def scan(
    failed: Ints,  # (leaves, rows)
    bounds: Ints,  # of each leaf's patterns
    patterns: Ints,  # the slots that some background rows fail
    counts: Ints,  # of those rows
    players: Ints,  # (leaves, slots), then -1
    values: Floats,
    first_outputs: Ints,
    orders: Floats,
    fitting: Ints,  # room for a leaf's patterns
    gains: Floats,  # room for each slot's weight and effect
    weights: Floats,  # (rows, players, outputs), summed over the background
    effects: Floats,
) -> None:
    for leaf in range(len(failed)):
        for row in range(failed.shape[1]):
            fails, found = failed[leaf, row], 0
            # A mixture reaches the leaf only if no slot is failed by both.
            for at in range(bounds[leaf], bounds[leaf + 1]):
                fitting[np.uint64(found)] = at
                found += patterns[np.uint64(at)] & fails == 0
            others, loss, reaching = _count(fails), 0.0, 0
            for place in range(found):
                pattern, rows = patterns[fitting[place]], counts[fitting[place]]
                own = _count(pattern)
                gain = rows * orders[own - 1, others]
                loss += rows * orders[own, others - 1]
                reaching += rows
                while pattern:
                    slot = _lowest(pattern)
                    gains[slot, 0] += gain
                    gains[slot, 1] += rows
                    pattern &= pattern - 1
            for slot in range(players.shape[1] if found else 0):
                player = players[leaf, slot]
                if player < 0:
                    break
                if fails >> slot & 1:
                    weight, effect = -loss, -reaching * (others == 1)
                else:
                    weight, effect = gains[slot, 0], gains[slot, 1] * (others == 0)
                gains[slot, 0] = gains[slot, 1] = 0.0
                for column in range(values.shape[1]):
                    value, output = values[leaf, column], first_outputs[leaf] + column
                    weights[row, player, output] += value * weight
                    effects[row, player, output] += value * effect


@compiled
def walk(
    trees: Trees,
    questions: Ints,
    lefts: Ints,  # (words, questions)
    everyone: Ints,
    orders: Floats,
    numbers: Floats,  # (rows, n)
    sources: Ints,  # of each player, all FREE
    bound: Ints,  # room for the players that are not, from place 1
    owed: Floats,  # and for what the leaves so far owe them, if bound to either source
    pending: Ints,  # room for the branches still to take
    weights: Floats,  # (rows, players, outputs), summed over the background
    effects: Floats,
    bases: Floats,  # (rows, outputs)
) -> None:
    """Follows 64 background rows at a time to each leaf that a mixture with the row can reach.

    Where a row and the background part ways, the player is bound to one and then to the other.
    """
    splits, codes, values, roots, first_outputs, players, _, _, _, _ = trees
    width = values.shape[1]
    for tree in range(len(first_outputs)):
        first = first_outputs[tree]
        for word in range(len(everyone)):
            for row in range(len(numbers)):
                # Of the `count` players that are bound, `own` are bound to the row.
                at, alive, count, own, top = roots[tree], everyone[word], 0, 0, 0
                while True:
                    while at >= 0 and alive:
                        split, player = splits[at], players[at]
                        is_left = _goes_left(numbers[row, split.number], split, codes)
                        parting = alive & (lefts[word, questions[at]] ^ -np.int64(is_left))
                        at = split.left if is_left else split.right
                        if sources[player] == ROW or not parting:
                            continue
                        alive ^= parting
                        far = split.left + split.right - at
                        if sources[player] == FREE:
                            _push(pending, top, far, parting, count, own, player, BACKGROUND)
                            _push(pending, top + 1, at, parting, count, own + 1, player, ROW)
                            top += 2
                        else:
                            _push(pending, top, far, parting, count, own, player, FREE)
                            top += 1
                    if alive:
                        others, rows = count - own, _count(alive)
                        gain = rows * orders[own - 1, others]
                        loss = rows * orders[own, others - 1]
                        for column in range(width):
                            value = values[~at, column]
                            owed[count, ROW, column] += value * gain
                            owed[count, BACKGROUND, column] -= value * loss
                            if not own:
                                bases[row, first + column] += value * rows
                            # The model check takes one player at most from the background.
                            for place in range(1, count + 1 if others < 2 else 0):
                                if sources[bound[place]] == (BACKGROUND if others else ROW):
                                    change = -value if others else value
                                    effects[row, bound[place], first + column] += change * rows
                    top -= 1
                    # Pay and free the players that were bound below the next branch.
                    while count > (pending[top, 2] if top >= 0 else 0):
                        player = bound[count]
                        for column in range(width):
                            due = owed[count, sources[player], column]
                            weights[row, player, first + column] += due
                            for source in (ROW, BACKGROUND):
                                owed[count - 1, source, column] += owed[count, source, column]
                                owed[count, source, column] = 0.0
                        sources[player] = FREE
                        count -= 1
                    if top < 0:
                        break
                    at, alive, own = pending[top, 0], pending[top, 1], pending[top, 3]
                    if pending[top, 5] != FREE:
                        count += 1
                        bound[count], sources[pending[top, 4]] = pending[top, 4], pending[top, 5]


@numba.njit(inline="always")
def _push(
    pending: Ints, top: int, at: int, alive: int, count: int, own: int, player: int, source: int
) -> None:
    """A branch, for some background rows, and the source that it binds its player to, if any."""
    pending[top, 0], pending[top, 1], pending[top, 2] = at, alive, count
    pending[top, 3], pending[top, 4], pending[top, 5] = own, player, source
