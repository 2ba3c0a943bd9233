"""Public data sets as saywhy's sequences. docs/memory.md says where to get each."""

import csv
import re
from pathlib import Path
from random import Random
from typing import Any

Rows = list[dict[str, Any]]


def babi(folder: Path, task: int, part: str) -> Rows:
    """Each question with its story so far. `supports` are the positions of the labelled facts."""
    rows, story, positions = [], [], {}
    for line in _lines(folder / f"qa{task}_{part}.txt"):
        number, text = line.split(" ", 1)
        if number == "1":
            story, positions = [], {}
        if "\t" not in text:
            positions[number] = len(story)
            story.append(text)
            continue
        query, label, facts = text.split("\t")
        supports = sorted(positions[fact] for fact in facts.split())
        rows.append(
            {"segments": list(story), "query": query.strip(), "label": label, "supports": supports}
        )
    return rows


def story_cloze(folder: Path, part: str) -> Rows:
    return [
        {
            "id": row["InputStoryid"],
            "segments": [row[f"InputSentence{number}"] for number in (1, 2, 3, 4)],
            "choices": [row[f"RandomFifthSentenceQuiz{number}"] for number in (1, 2)],
            "label": int(row["AnswerRightEnding"]) - 1,
        }
        for row in csv.DictReader(_lines(folder / f"{part}.csv"))
    ]


def hdfs(folder: Path) -> Rows:
    """One trace for each distinct set of event counts, since most differ only in their order."""
    templates = [
        " ".join(re.sub(r"<\*>", " … ", line).split()).strip("… ")
        for line in _lines(folder / "HDFS_templates.csv")
    ]
    traces: dict[tuple[str, ...], dict[str, Any]] = {}
    for label in ("normal", "abnormal"):
        for line in _lines(folder / f"hdfs_{label}.txt"):
            block, events = line.split(",")
            segments = [templates[int(event) - 1] for event in events.split()]
            traces.setdefault(
                tuple(sorted(segments)), {"id": block, "segments": segments, "label": label}
            )
    return list(traces.values())


def t_maze(mazes: int, length: int, seed: int) -> Rows:
    """After Bakker (2002): at one step of a corridor, a sign shows which way to turn at its end."""
    draw, rows = Random(seed), []
    for _ in range(mazes):
        side, step = draw.choice(["left", "right"]), draw.randrange(length)
        steps = draw.choices(["corridor", "door", "window", "lamp", "stairs"], k=length)
        steps[step] = f"sign {side}"
        rows.append({"segments": steps, "query": "junction", "label": side, "supports": [step]})
    return rows


def _lines(path: Path) -> list[str]:
    if not path.is_file():
        raise SystemExit(f"{path} is missing. docs/memory.md says where to get it.")
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
