"""Where the service listens, and running it there."""

import asyncio
import gc
import ipaddress
import logging
import os
import socket
import warnings
from collections.abc import Callable
from typing import Any

import uvicorn
from threadpoolctl import threadpool_limits
from uvicorn.protocols.http.h11_impl import H11Protocol

from saywhy.errors import SaywhyWarning, SettingError
from saywhy.explainer import Explainer
from saywhy.sequence_explainer import SequenceExplainer
from saywhy.service import app

TOKEN = "SAYWHY_TOKEN"
MOST_CONNECTIONS = 256
_SHORTEST_TOKEN = 16

_log = logging.getLogger(__name__)


class Server:
    """Refuses a wrong address at once, before any model is opened."""

    def __init__(self, host: str, port: int) -> None:
        self._host, self._token = host, os.environ.get(TOKEN, "").strip() or None
        try:
            found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            raise SettingError(f"--host {host!r} is not an address. Try 127.0.0.1.") from None
        first = min(found, key=lambda one: one[0] != socket.AF_INET)
        self._family, self._address = first[0], (str(first[4][0]), port)
        remedy = f"Set {TOKEN} to a random text of {_SHORTEST_TOKEN} or more ASCII characters."
        if self._token and (len(self._token) < _SHORTEST_TOKEN or not self._token.isascii()):
            raise SettingError(f"The token is too short, or cannot be sent in a header. {remedy}")
        if not self._token and not ipaddress.ip_address(self._address[0]).is_loopback:
            raise SettingError(f"Other machines could reach {host}, so it needs a token. {remedy}")

    def run(self, explainer: Explainer | SequenceExplainer, tell: Callable[[str], None]) -> None:
        listener = self._listening()  # first, because uvicorn's Config closes all log handlers
        hosts = {"localhost", "127.0.0.1", "::1", self._host.lower()}
        config = uvicorn.Config(
            app.Service(explainer, self._token, hosts).app,
            http=_Connection,
            ws="none",
            proxy_headers=False,
            server_header=False,
            log_level="warning",
            access_log=False,  # a client may put a row in the address
            limit_concurrency=MOST_CONNECTIONS,
        )
        warnings.showwarning = _without_words
        warnings.simplefilter("ignore", SaywhyWarning)  # the answers hold these
        gc.freeze()  # or each full collection would stall the requests to go through the libraries
        # A request's matrices are tiny, and idle BLAS threads would spin against the model's own.
        with listener, threadpool_limits(1, "blas"):
            address, port = listener.getsockname()[:2]
            tell(f"Listening on http://{f'[{address}]' if ':' in address else address}:{port}")
            uvicorn.Server(config).run([listener])

    def _listening(self) -> socket.socket:
        try:
            listener = socket.create_server(self._address, family=self._family)
        except OSError as error:
            raise SettingError(
                f"saywhy cannot listen on {self._host}, port {self._address[1]}: "
                f"{os.strerror(error.errno or 0)}. Give another --port or --host."
            ) from None
        # Headers and body are written apart, and the body would wait 40 ms for an acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener


class _Connection(H11Protocol):
    """uvicorn would keep it for ever, for a client that never ends its headers or never reads."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._deadline: asyncio.Handle = self.loop.call_later(app.PATIENCE, self._drop_if_stalled)

    def on_response_complete(self) -> None:
        self._deadline.cancel()
        self._deadline = self.loop.call_later(app.PATIENCE, self._drop_if_stalled)
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._deadline.cancel()
        super().connection_lost(exc)

    def _drop_if_stalled(self) -> None:
        if self.cycle is None or self.cycle.response_complete or self.flow.write_paused:
            self.transport.abort()


def _without_words(
    message: object, category: type[Warning], filename: str, lineno: int, *_: object, **__: object
) -> None:
    _log.warning(
        "%s at %s:%d. Its words are withheld: they may quote a row.",
        category.__name__,
        filename,
        lineno,
    )
