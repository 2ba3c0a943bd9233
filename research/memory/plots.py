"""The memory paper's figures, from measured ones."""

from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from research.memory.cloze import PARTS, STORY, TOPS
from research.memory.tables import NETWORKS, SWEEP, found, groups
from research.runs import Figures

_COLOURS = {"best": "tab:blue", "worst": "tab:orange"}
_LETTERS = 62  # across a panel of the story


def cloze(figures: Figures, folder: Path) -> None:
    _story(figures["runs"][0]["story"]).savefig(folder / "story.png")
    _sweep(figures).savefig(folder / "cells.png")


def maze(figures: Figures, folder: Path) -> None:
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    for axes, network in zip(figure.subplots(1, 2, sharey=True), NETWORKS.values(), strict=True):
        by_length = {length: own for name, length, own in groups(figures) if name == network}
        for method, marker in zip(figures["runs"][0]["methods"], "osx+^.", strict=True):
            shares = [np.mean(found(own, "methods", method, "exact")) for own in by_length.values()]
            axes.plot(
                by_length.keys(), 100 * np.array(shares), marker=marker, label=method, mfc="none"
            )
        axes.set(title=network, xlabel="steps in the corridor", xscale="log")
        axes.set_xticks(list(by_length), map(str, by_length))
        axes.minorticks_off()
    figure.axes[0].set(ylabel="the sign ranks first, %")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(folder / "maze.png")


def _sweep(figures: Figures) -> Figure:
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    tops = [top.replace(" the ", "\n") for top in TOPS]
    for axes, part in zip(figure.subplots(1, 2, sharey=True), PARTS[1:], strict=True):
        for end, colour in _COLOURS.items():
            shares = [_mean(found(figures, part, "premises", end, top)) for top in TOPS]
            axes.plot(tops, shares, "o-", color=colour, label=end)
            if part == "dev":
                axes.plot(
                    *zip(*SWEEP[end].items(), strict=True),
                    "x--",
                    color=colour,
                    label=f"{end}, reported",
                )
        axes.axhline(
            _mean(found(figures, part, "premises", "random")), color="grey", label="random"
        )
        axes.set(title=part, xlabel="cells counted for each read (X)")
    figure.axes[0].set(ylabel="same answer from one premise, %")
    handles = figure.axes[0].get_legend_handles_labels()
    figure.legend(*handles, loc="outside right center", frameon=False)
    return figure


def _story(story: Figures) -> Figure:
    """As in the paper's Figures 1 and 3."""
    figure = Figure(figsize=(11, 2.6), layout="constrained")
    by_words, by_reads = figure.subplots(1, 2)
    weights = iter(np.array(story["lime"]) / (np.abs(story["lime"]).max() or 1))
    for line, text in enumerate([*STORY["segments"], *STORY["choices"]]):
        start = 0
        for word in text.split():
            _write(by_words, line, start, word, next(weights))
            start += len(word) + 1
        if line < len(story["shares"]):
            share = story["shares"][line]
            _write(by_reads, line, 0, f"{share:4.0%} {text}", share)
        else:
            score = story["scores"][line - len(story["shares"])]
            _write(by_reads, line, 0, f"     {text} (chance {score:.0%})", 0)
    by_words.set_title("LIME over words: blue for the chosen ending, red against", loc="left")
    by_reads.set_title("Memory tracking: each premise's share of the counts", loc="left")
    for axes in figure.axes:
        axes.set(xlim=(0, _LETTERS), ylim=(6, -0.5))
        axes.set_axis_off()
    return figure


def _write(axes: Axes, line: int, start: int, text: str, strength: float) -> None:
    shade = {"color": colormaps["RdBu"](0.5 + 0.3 * strength), "pad": 2}
    below = line + 0.5 * (line >= len(STORY["segments"]))
    axes.text(start, below, text, family="monospace", va="center", bbox=shade, in_layout=False)


def _mean(shares: list[float]) -> float:
    return 100 * float(np.mean(shares)) if shares else np.nan
