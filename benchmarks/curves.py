"""How time and memory grow with rows, features and segments.

python benchmarks/curves.py FOLDER PICTURE
"""

import sys
from functools import partial
from pathlib import Path

import workloads
from lightgbm import LGBMClassifier
from matplotlib.figure import Figure
from measuring import measured
from speed_sequences import maze_network, t_maze

import saywhy


def works(folder):
    """By panel and then by curve: for each size, the work."""
    model, background = workloads.telco(folder)
    rows = {
        n: _explaining(model, background, workloads.like(background, n))
        for n in (500, 1_500, 5_000)
    }
    features = {"exact": {}, "lime": {}, "shapley": {}}
    for size in (20, 60, 200):
        model, table = workloads.invented(size, LGBMClassifier(verbose=-1))
        for method, count in ("exact", 500), ("lime", 100), ("shapley", 20):
            chosen = "auto" if method == "exact" else method
            features[method][size] = _explaining(model, table, table[:count], method=chosen)
    network, segments = maze_network(), {"reads": {}, "occlusion": {}}
    for size in (20, 60, 200):
        for method, own in segments.items():
            explainer = saywhy.SequenceExplainer(network, method=method)
            own[size] = partial(explainer.explain, t_maze(50, size, seed=1))
    return {"rows": {"Telco-like": rows}, "features": features, "segments": segments}


def _explaining(model, background, rows, **settings):
    return lambda: saywhy.Explainer(model, background, **settings).explain(rows)


if __name__ == "__main__":
    figure = Figure(figsize=(9, 5), layout="constrained")
    panels = figure.subplots(2, 3, sharex="col", sharey=True)
    print("| ten times the | with | time | memory |\n|---|---|--:|--:|")
    for column, (unit, curves) in zip(panels.T, works(Path(sys.argv[1])).items(), strict=True):
        for name, by_size in curves.items():
            next(iter(by_size.values()))()  # so that no library's loading is counted
            found = [measured(work)[:2] for work in by_size.values()]
            for axes, values in zip(column, zip(*found, strict=True), strict=True):
                axes.loglog(list(by_size), [v / values[0] for v in values], "o-", label=name)
            (seconds, megabytes), *_, last = found
            cells = f"{seconds:.2f} to {last[0]:.2f} s | {megabytes:.0f} to {last[1]:.0f} MB"
            print(f"| {unit} | {name} | {cells} |", flush=True)
        for axes in column:
            axes.plot(
                [min(by_size), max(by_size)], [1, 10], ":", color="grey", label="in proportion"
            )
            axes.set_xticks(list(by_size), [f"{size:,}" for size in by_size])
            axes.set_yticks([1, 3, 10, 30], ["1", "3", "10", "30"])
            axes.minorticks_off()
        column[0].legend(frameon=False)
        column[1].set(xlabel=unit)
    for axes, name in zip(panels[:, 0], ("time", "peak memory"), strict=True):
        axes.set(ylabel=f"{name}, against the smallest")
    figure.savefig(sys.argv[2])
