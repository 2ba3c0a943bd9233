"""Load `saywhy serve` with Telco rows: python benchmarks/service.py FOLDER

The peer is the same pipeline behind the same server, returning only its probabilities.
"""

import http.client
import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, cycle
from pathlib import Path

import pandas as pd
import psutil
import skops.io
from lightgbm import LGBMClassifier
from public_tables import cases
from what_ifs import CHANGES

SECONDS, CLIENTS = 30, 32


def load(port: int, bodies, clients: int, seconds: float) -> tuple[list[float], int]:
    """The milliseconds of each request, and how many failed."""
    deadline = time.monotonic() + seconds

    def client(_) -> list[tuple[float, bool]]:
        connection, results = http.client.HTTPConnection("127.0.0.1", port), []
        while time.monotonic() < deadline:
            start = time.perf_counter()
            connection.request("POST", "/explain", next(bodies))
            response = connection.getresponse()
            response.read()
            results.append((1000 * (time.perf_counter() - start), response.status != 200))
        return results

    with ThreadPoolExecutor(clients) as pool:
        times, failures = zip(*chain(*pool.map(client, range(clients))), strict=True)
    return list(times), sum(failures)


def measure(name: str, command: list, rows: list[dict], folder: str, crowds: int = 0) -> None:
    bodies = cycle([json.dumps({"rows": [row]}).encode() for row in rows])
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        port, process = int(server.stderr.readline().rsplit(":", 1)[1]), psutil.Process(server.pid)
        threading.Thread(target=sys.stderr.writelines, args=[server.stderr], daemon=True).start()
        try:
            for clients, seconds in (1, 10), *[(CLIENTS, SECONDS)] * crowds:
                before = process.memory_info().rss
                times, failed = load(port, bodies, clients, seconds)
                memory = f"{before / 1e6:.1f} to {process.memory_info().rss / 1e6:.1f} MB"
                cuts = statistics.quantiles(times, n=100)
                cells = clients, len(times), failed, f"{cuts[49]:.1f} ms", f"{cuts[98]:.0f} ms"
                print(f"| {name} | {' | '.join(map(str, cells))} | {memory} |", flush=True)
        finally:
            server.terminate()


def peer(path: str) -> None:
    import socket

    import uvicorn
    from fastapi import FastAPI, Request

    app, model = FastAPI(), skops.io.load(path, skops.io.get_untrusted_types(file=path))

    @app.post("/explain")
    async def predict(request: Request) -> list:
        return model.predict_proba(pd.DataFrame((await request.json())["rows"])).tolist()

    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"Listening on :{listener.getsockname()[1]}", file=sys.stderr)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


def main(data: Path) -> None:
    telco = next(cases(data))
    # The requests are rows that the service has never seen, not even in its background.
    background, unseen = telco.table[:2000], telco.table[2000:]
    rows = json.loads(unseen.to_json(orient="records"))
    serve = [sys.executable, "-m", "saywhy", "serve", "--port=0", *telco.flags]
    serve += ["--background=background.csv", f"--target={telco.target}"]
    changes = "".join(f'features.{n}.change = "{way}"\n' for n, way in CHANGES["telco"].items())
    print("| service | clients | requests | errors | median | 99th percentile | memory |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        skops.io.dump(telco.model, Path(folder, "model.skops"))
        background.to_csv(Path(folder, "background.csv"), index=False)
        Path(folder, "changes.toml").write_text(f'what_if.toward = "No"\n{changes}')
        measure("the pipeline", [*serve, "model.skops"], rows, folder, crowds=2)
        measure("with what-ifs", [*serve, "model.skops", "--glossary=changes.toml"], rows, folder)
        learned = [*serve, "model.skops", "--narrator=transformer"]
        measure("with the transformer", learned, rows, folder)
        features = telco.table.drop(columns=["customerID", telco.target])
        features = features.astype(dict.fromkeys(features.select_dtypes("str"), "category"))
        booster = LGBMClassifier(verbose=-1).fit(features, telco.table[telco.target]).booster_
        booster.save_model(Path(folder, "model.txt"))
        measure("LightGBM with no pipeline", [*serve, "model.txt", "--labels=No,Yes"], rows, folder)
        measure(
            "only the score",
            [sys.executable, Path(__file__).resolve(), "model.skops"],
            rows,
            folder,
            crowds=2,
        )


if __name__ == "__main__":
    peer(sys.argv[1]) if sys.argv[1].endswith(".skops") else main(Path(sys.argv[1]))
