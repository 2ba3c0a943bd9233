"""Requests, their limits and their errors. No row, or any part of one, is ever logged."""

import asyncio
import json
import logging
import re
import secrets
import traceback
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from saywhy.data.explanation import Explanation
from saywhy.errors import DataError, SaywhyError
from saywhy.explainer import Explainer
from saywhy.sequence_explainer import SequenceExplainer
from saywhy.service.batcher import BATCH, Batcher
from saywhy.service.forms import Rows, SequenceForm, TableForm
from saywhy.service.routes import Explain, Route, questions
from saywhy.service.schemas import MOST_BYTES, MOST_ROWS, openapi
from saywhy.tables.unknown_values import unknown_values

PATIENCE = 10  # seconds, for a client to send or to read

_log = logging.getLogger(__name__)


class Service:
    def __init__(
        self, explainer: Explainer | SequenceExplainer, token: str | None, hosts: set[str]
    ) -> None:
        """Without a `token`, only requests to one of `hosts` are answered."""
        self._explainer, self._token, self._hosts = explainer, token, hosts
        routes = {"/explain": Route(Explain, lambda rows, _: explainer.explain(rows))}
        self._form: TableForm | SequenceForm
        if isinstance(explainer, Explainer):
            self._form = TableForm(explainer)
            routes |= questions(explainer, self._form)
        else:
            self._form = SequenceForm(explainer)
        self._batcher = Batcher(lambda rows: explainer.explain(self._form.joined(rows), "record"))
        self._schema = openapi(routes, self._form.schema, has_token=bool(token))
        self.app = Starlette(exception_handlers={HTTPException: _refusal})
        for path, route in routes.items():
            self.app.add_route(path, partial(self._respond, route), list(route.methods))
        self.app.add_route("/health", _health)
        self.app.add_route("/openapi.json", self._openapi)

    async def _openapi(self, request: Request) -> Response:
        self._admit(request)
        return _json(self._schema)

    async def _respond(self, route: Route, request: Request) -> Response:
        self._admit(request)
        body = await _body(request)
        try:
            found = await self._explanations(route, _asked(route.body, body), request)
            return _json({"explanations": [one.to_dict() for one in found]} | self._warnings(found))
        except SaywhyError as error:
            index, column = error.row, error.column
            place = ["body", "rows", index, column][: 1 if index is None else 4 if column else 3]
            fault = {"type": "value_error", "loc": place, "msg": str(error)}
            return _json({"detail": [fault | {"index": index, "column": column}]}, 422)
        except HTTPException:
            raise
        except Exception as error:
            # Its message may quote a row, and the places in the code do not.
            places = "".join(traceback.format_tb(error.__traceback__))
            _log.error("%s while explaining, at:\n%s", type(error).__name__, places)
            return _json({"detail": "saywhy failed on these rows. See the service's log."}, 500)

    def _admit(self, request: Request) -> None:
        if self._token:
            scheme, _, given = request.headers.get("authorization", "").partition(" ")
            is_right = secrets.compare_digest(given.strip().encode(), self._token.encode())
            if not (is_right and scheme.lower() == "bearer"):
                message = "Send the service's token in the header 'Authorization: Bearer TOKEN'."
                raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
        # A web page could otherwise point a name of its own at loopback, and read the answers.
        elif request.url.hostname not in self._hosts:
            message = "Address this service as localhost, or start it with SAYWHY_TOKEN set."
            raise HTTPException(421, message)

    async def _explanations(self, route: Route, asked: Any, request: Request) -> list[Explanation]:
        """A batch at a time, so that others get their turn, and the rest can be dropped."""
        abandoned = asyncio.ensure_future(request.receive())  # after the body, only that can come
        if not isinstance(asked, Explain):
            return list(await self._batcher(partial(route.answer, None, asked), [], abandoned))
        if (count := len(asked.rows)) > MOST_ROWS:
            raise HTTPException(413, f"There are {count:,} rows. Send {MOST_ROWS:,} at most.")

        def alone(some: Rows) -> Any:
            try:
                return route.answer(self._form.joined(some), asked)
            except SaywhyError as error:
                error.row = None if error.row is None else some[error.row][0]
                raise

        rows, found = self._form.read(asked.rows), list[Explanation]()
        for first in range(0, count, BATCH):
            some = rows[first : first + BATCH]
            shared = some if route.body is Explain and self._form.can_mix(some) else []
            found += await self._batcher(partial(alone, some), shared, abandoned)
        return found

    def _warnings(self, found: list[Explanation]) -> dict[str, Any]:
        if not isinstance(self._explainer, Explainer):
            return {}
        warnings = [
            {"id": one.id, "column": column, "msg": message}
            for one in found
            if one._evidence
            for column, message in unknown_values(self._explainer._examiner, one._evidence)
        ]
        return {"warnings": warnings} if warnings else {}


async def _health(_: Request) -> Response:
    return _json({"status": "ok"})


async def _refusal(_: Request, error: Any) -> Response:
    return _json({"detail": error.detail}, error.status_code, error.headers)


def _json(content: Any, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(content), status, headers, "application/json")


async def _body(request: Request) -> bytearray:
    """One that is too large is still read: a client that is cut off in sending sees no answer."""
    body, is_whole = bytearray(), False
    with suppress(TimeoutError, ClientDisconnect):
        async with asyncio.timeout(PATIENCE):
            async for part in request.stream():
                body += part[: MOST_BYTES + 1 - len(body)]
            is_whole = True
    closing = {"Connection": "close"}
    if max(len(body), int(request.headers.get("content-length", 0))) > MOST_BYTES:
        raise HTTPException(
            413, f"The body is over {MOST_BYTES:,} bytes. Send fewer rows.", closing
        )
    if not is_whole:
        message = f"The body was not whole after {PATIENCE} seconds. Send it again, or fewer rows."
        raise HTTPException(408, message, closing)
    return body


def _asked(kind: type[msgspec.Struct], body: bytearray) -> msgspec.Struct:
    try:
        given = json.loads(body.decode("utf-8-sig") or "{}")  # which takes NaN, as Python writes it
        msgspec.json.encode(given)  # refuses half of a surrogate pair, which no answer could hold
        return msgspec.convert(given, kind)
    except (ValueError, RecursionError) as error:
        own = (field.name for field in msgspec.structs.fields(kind) if field.required)
        keys = ", ".join(f'"{key}": {"[...]" if key == "rows" else "..."}' for key in own)
        index = re.search(r" - at `\$\.rows\[(\d+)", str(error))
        raise DataError(
            f"{error}. Send {{{keys}}} in UTF-8, with one JSON object for each row.",
            row=int(index[1]) if index else None,
        ) from None
