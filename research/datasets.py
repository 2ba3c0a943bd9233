"""The papers' public data sets, read from the user's own copies, and the mazes."""

import csv
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

import pandas as pd

from saywhy.errors import DataError
from saywhy.io.disk import text_lines
from saywhy.io.expected import Expected, Notation
from saywhy.io.reader import open_table

Rows = list[dict[str, Any]]

PIMA_COLUMNS = ("pregnancies", "glucose", "bp", "skin", "insulin", "bmi", "pedigree", "age")
SIGNS = ("sign left", "sign right")
DISTRACTORS = ("corridor", "door", "window", "lamp", "stairs")

_SOURCES = {
    "pima": "the Pima diabetes table of Smith et al. (1988), with 8 columns of numbers and then 0 "
    "or 1. It is pima-indians-diabetes.csv in github.com/jbrownlee/Datasets",
    "babi": "a task of the 10k English bAbI set of Weston et al. There is a copy in "
    "github.com/booydar/recurrent-memory-transformer",
    "storycloze": "Story Cloze of spring 2016, which its owners (Mostafazadeh et al.) give out on "
    "request, in the split of "
    "github.com/KRLGroup/explainable-inference-on-sequential-data-via-memory-tracking",
    "hdfs": "Loghub's HDFS traces, as in github.com/ait-aecid/anomaly-detection-log-datasets",
}


def pima(data: Path) -> pd.DataFrame:
    """The features and `diabetes`. Copies come with and without a header."""
    with _found(data, "pima.csv", "pima") as path, warnings.catch_warnings(action="ignore"):
        table = open_table(path, Expected(), Notation()).take().astype(float)
        table.columns = [*PIMA_COLUMNS, "diabetes"]
        if table.isna().any(axis=None) or set(table["diabetes"]) != {0, 1}:
            raise ValueError("it has gaps, or its last column is not 0 and 1")
    return table.astype({"diabetes": int})


def babi(data: Path, task: int, part: str) -> Rows:
    """Each question with its story so far. `supports` are the positions of the labelled facts."""
    rows: Rows = []
    story: list[str] = []
    positions: dict[str, int] = {}
    with _lines(data, f"babi/qa{task}_{part}.txt", "babi") as lines:
        for number, text in (line.split(" ", 1) for line in lines):
            if int(number) == 1:
                story, positions = [], {}
            if "\t" not in text:
                positions[number] = len(story)
                story.append(text)
                continue
            query, label, facts = map(str.strip, text.split("\t"))
            supports = sorted(positions[fact] for fact in facts.split())
            rows.append(
                {"segments": list(story), "query": query, "label": label, "supports": supports}
            )
        if not rows:
            raise ValueError("it has no questions")
    return rows


def story_cloze(data: Path, part: str) -> Rows:
    with _lines(data, f"storycloze/{part}.csv", "storycloze") as lines:
        if len(lines) < 2:
            raise ValueError("it has no stories")
        return [
            {
                "id": row["InputStoryid"],
                "segments": [row[f"InputSentence{number}"] for number in (1, 2, 3, 4)],
                "choices": [row[f"RandomFifthSentenceQuiz{number}"] for number in (1, 2)],
                "label": int(row["AnswerRightEnding"]) - 1,
            }
            for row in csv.DictReader(lines)
        ]


def hdfs(data: Path) -> Rows:
    """One trace for each distinct set of event counts, since most differ only in their order."""
    with _lines(data, "hdfs/HDFS_templates.csv", "hdfs") as lines:
        templates = [" ".join(re.sub(r"<\*>", " … ", line).split()).strip("… ") for line in lines]
    traces: dict[tuple[str, ...], dict[str, Any]] = {}
    for label in ("normal", "abnormal"):
        with _lines(data, f"hdfs/hdfs_{label}.txt", "hdfs") as lines:
            for block, events in (line.split(",") for line in lines):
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
        steps = draw.choices(DISTRACTORS, k=length)
        steps[step] = f"sign {side}"
        rows.append({"segments": steps, "query": "junction", "label": side, "supports": [step]})
    return rows


@contextmanager
def _lines(data: Path, name: str, source: str) -> Iterator[list[str]]:
    with _found(data, name, source) as path:
        lines = [line.rstrip() for line in text_lines(path) if line.strip(",; \t\r\n")]
        if not lines:
            raise ValueError("it is empty")
        yield lines


@contextmanager
def _found(data: Path, name: str, source: str) -> Iterator[Path]:
    """The file `name`, in the folder `data` or in one directly below it."""
    path = next(
        (one for one in (data / name, *sorted(data.glob(f"*/{name}"))) if one.is_file()), None
    )
    if path is None:
        raise DataError(f"{data / name} is missing. It should be {_SOURCES[source]}.")
    try:
        yield path
    except (DataError, ValueError, LookupError, TypeError, csv.Error) as error:
        cause = str(error).removeprefix(f"{path}: ").rstrip(".")
        raise DataError(
            f"{path} is not laid out as expected ({cause}). It should be {_SOURCES[source]}."
        ) from None
