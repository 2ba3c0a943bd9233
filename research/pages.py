"""From an experiment's figures to its tables and plots, and from those to the docs."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from research.memory import plots
from research.memory import tables as memory
from research.narrative import tables as narrative
from research.runs import Figures, save
from research.study import tables as study
from saywhy.io.disk import replacing

DOCS = Path(__file__).parent.parent / "docs"

TABLES: dict[str, Callable[[Figures], dict[str, str]]] = {
    "models": narrative.models,
    "ablations": narrative.ablations,
    "unseen": narrative.unseen,
    "ratings": study.ratings,
    "cloze": memory.cloze,
    "maze": memory.maze,
    "babi": memory.babi,
}
PLOTS = {"cloze": plots.cloze, "maze": plots.maze}

_GENERATED = re.compile(r"(<!-- (?P<title>[^\n]+?) -->\n).*?(<!-- end -->)", re.DOTALL)


def publish(name: str, figures: Figures, folder: Path) -> dict[str, str]:
    """Writes the figures and their plots, and gives the tables by title."""
    save(folder / f"{name}.json", figures)
    saved = json.loads((folder / f"{name}.json").read_bytes())
    if name in PLOTS:
        PLOTS[name](saved, folder)
    return TABLES[name](saved)


def refresh(work: Path, docs: Path = DOCS) -> None:
    """Takes the experiments that were run in `work`, and keeps the docs' figures for the others."""
    kept, tables = docs / "papers", dict[str, str]()
    for name in (name for name in TABLES if name != "ratings"):
        newest = next(p for p in (work / f"{name}.json", kept / f"{name}.json") if p.exists())
        tables |= publish(name, json.loads(newest.read_bytes()), kept)
    for page in kept.glob("*.md"):
        text = page.read_text(encoding="utf-8")
        with replacing(page) as file:
            file.write(
                _GENERATED.sub(lambda old: f"{old[1]}{tables[old['title']]}\n{old[3]}", text)
            )
