"""One model, shared by all requests: those that come together are explained together."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from saywhy.data.explanation import Explanation
from saywhy.service.forms import Rows

BATCH = 128  # rows
_LULL = 0.002  # seconds

Answer = Sequence[Explanation]


class _Order(NamedTuple):
    alone: Callable[[], Answer]
    shared: Rows
    abandoned: asyncio.Future[Any]
    answer: asyncio.Future[Answer | Exception]


class Batcher:
    def __init__(self, explain: Callable[[Rows], Answer]) -> None:
        """`explain` gives a row that fails an error in its place."""
        self._explain, self._waiting, self._arrival = explain, list[_Order](), asyncio.Event()
        self._thread = ThreadPoolExecutor(1)  # a user's model need not be safe to run in several
        self._work: asyncio.Task[None] | None = None

    async def __call__(
        self, alone: Callable[[], Answer], shared: Rows, abandoned: asyncio.Future[Any]
    ) -> Answer:
        """What `alone` gives or raises. If that explains the `shared` rows, a batch may do it."""
        self._waiting.append(order := _Order(alone, shared, abandoned, asyncio.Future()))
        self._arrival.set()
        if self._work is None or self._work.done():
            self._work = asyncio.create_task(self._serve())
        if isinstance(answer := await order.answer, Exception):
            raise answer
        return answer

    async def _serve(self) -> None:
        while batch := self._next():
            answers = await asyncio.wrap_future(self._thread.submit(self._answers, batch))
            for order, answer in zip(batch, answers, strict=True):
                order.answer.set_result(answer)
            await self._gather(len(batch) + len(self._waiting))

    def _next(self) -> list[_Order]:
        """The oldest order, with those that can join it."""
        batch, left, room = list[_Order](), list[_Order](), BATCH
        for order in self._waiting:
            size = len(order.shared) or BATCH
            if order.abandoned.done():
                order.answer.set_result(())
            elif size <= room:
                batch.append(order)
                room -= size
            else:
                left.append(order)
        self._waiting = left
        return batch

    async def _gather(self, crowd: int) -> None:
        """Clients that were just answered often ask again. Going on at once would split them."""
        await asyncio.sleep(0)  # for the answers to be sent
        before = -1
        while before < len(self._waiting) < crowd:
            before = len(self._waiting)
            self._arrival.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(_LULL):
                    await self._arrival.wait()

    def _answers(self, batch: list[_Order]) -> list[Answer | Exception]:
        """Whatever fails in company is tried alone, so a fault is only ever its sender's."""
        together: Answer = ()
        if len(batch) > 1:
            with suppress(Exception):
                together = self._explain([row for order in batch for row in order.shared])
        found, answers = iter(together), list[Answer | Exception]()
        for order in batch:
            own = list(islice(found, len(order.shared)))
            try:
                answers.append(own if own and not any(one.error for one in own) else order.alone())
            except Exception as error:
                answers.append(error)
        return answers
