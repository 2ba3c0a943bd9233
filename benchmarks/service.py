"""Load `saywhy serve` with one Telco row a request: python benchmarks/service.py FOLDER"""

import json
import os
import re
import selectors
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import psutil
import skops.io
from measuring import ONE_THREAD
from public_tables import cases

SECONDS, CLIENTS, ROUNDS = 5, 32, 3


def request(row: dict) -> bytes:
    body = json.dumps({"rows": [row]})
    head = f"POST /explain HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}"
    return f"{head}\r\n\r\n{body}".encode()


def load(port: int, requests, clients: int) -> list[float]:
    """The seconds of each request. Bare sockets, since the clients share the service's cores."""
    times, ready, deadline = [], selectors.DefaultSelector(), time.monotonic() + SECONDS

    def send(client: socket.socket) -> tuple[float, bytearray]:
        client.sendall(next(requests))
        return time.monotonic(), bytearray()

    for _ in range(clients):
        client = socket.create_connection(("127.0.0.1", port))
        ready.register(client, selectors.EVENT_READ, send(client))
    while ready.get_map():
        for (client, _, events, (start, answer)), _ in ready.select():
            answer += client.recv(2**16) or sys.exit("The service closed a connection.")
            head, _, body = answer.partition(b"\r\n\r\n")
            if not body or len(body) < int(re.search(rb"content-length: (\d+)", head)[1]):
                continue
            if not head.startswith(b"HTTP/1.1 200"):
                sys.exit(answer.decode())
            times.append(time.monotonic() - start)
            if time.monotonic() < deadline:
                ready.modify(client, events, send(client))
            else:
                ready.unregister(client).fileobj.close()
    return times


def measure(server: psutil.Process, port: int, requests, clients: int) -> float:
    start, used = time.monotonic(), sum(server.cpu_times()[:2])
    times = load(port, requests, clients)
    rate, used = len(times) / (time.monotonic() - start), sum(server.cpu_times()[:2]) - used
    cuts = statistics.quantiles(times, n=100)
    waits = (f"{1000 * one:.2f} ms" for one in (cuts[49], cuts[98], used / len(times)))
    memory = server.memory_info().rss / 1e6
    print(f"| {clients} | {rate:,.0f} | {' | '.join(waits)} | {memory:.0f} MB |", flush=True)
    return rate


def main(data: Path) -> None:
    telco = next(cases(data))
    # The requests are rows that the service has never seen, not even in its background.
    background, unseen = telco.table[:2000], telco.table[2000:]
    requests = cycle(map(request, json.loads(unseen.to_json(orient="records"))))
    command = [sys.executable, "-m", "saywhy", "serve", "model.skops", "--port=0", *telco.flags]
    command += ["--background=background.csv", f"--target={telco.target}"]
    print("| clients | rows a second | median | 99th percentile | processor time a row | memory |")
    print("|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        skops.io.dump(telco.model, Path(folder, "model.skops"))
        background.to_csv(Path(folder, "background.csv"), index=False)
        settings = {"cwd": folder, "env": os.environ | ONE_THREAD, "stderr": subprocess.PIPE}
        with psutil.Popen(command, **settings) as server:
            try:
                port = int(server.stderr.readline().rsplit(b":", 1)[1])
                rates = [measure(server, port, requests, n) for n in (1, CLIENTS) * ROUNDS]
            finally:
                server.terminate()
    ratio = statistics.median(rates[1::2]) / statistics.median(rates[::2])
    print(f"\n{CLIENTS} clients get {ratio:.1f} times the rows a second of one.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
