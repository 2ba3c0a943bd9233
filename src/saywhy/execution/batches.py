"""Going through rows a batch at a time, with a bar, and past the rows that fail."""

from collections.abc import Callable, Iterable, Sequence

from tqdm import tqdm

from saywhy.data.explanation import Explanation
from saywhy.errors import SaywhyError, SettingError, require_choice
from saywhy.explanations import Explanations

DELAY = 2  # seconds

Explain = Callable[[slice], list[Explanation]]


def progress(rows: int, over: Iterable[object] | None = None, *, is_quiet: bool = False) -> tqdm:
    """A bar for a long run, if standard error is a terminal."""
    return tqdm(over, total=rows, unit="row", delay=DELAY, leave=False, disable=is_quiet or None)


def in_batches(
    explain: Explain,
    ids: Sequence[str],
    *,
    size: int,
    on_error: str,
    kind: str,
    is_quiet: bool = False,
) -> Explanations:
    """A model fails on a whole batch, so that is halved until the rows at fault are found."""

    def isolating_failures(start: int, stop: int) -> list[Explanation]:
        try:
            return explain(slice(start, stop))
        except SettingError:  # no row is at fault
            raise
        except SaywhyError as error:
            if stop - start == 1 and on_error == "raise":
                message = f"Row {ids[start]!r}: {error}"
                raise type(error)(message, row=start, column=error.column) from error.__cause__
            if stop - start == 1:
                return [Explanation(id=ids[start], error=str(error), _kind=kind)]
        middle = (start + stop) // 2
        return isolating_failures(start, middle) + isolating_failures(middle, stop)

    require_choice("on_error", on_error, ("raise", "record"))
    explanations: list[Explanation] = []
    with progress(len(ids), is_quiet=is_quiet) as bar:
        for start in range(0, len(ids), size):
            stop = min(start + size, len(ids))
            explanations += isolating_failures(start, stop)
            bar.update(stop - start)
    return Explanations(explanations, kind)
