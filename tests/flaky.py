"""A model that goes wrong on cue, in any process. Rows carry the cue as their `speed`."""

import os
import signal
import time
from pathlib import Path

import numpy as np
import pandas as pd

REJECTED, FATAL, STUCK = 7001, 7002, 7003


class Flaky:
    """It keeps its files in `folder`. Each of "fatal" and "stuck" arms that cue."""

    def __init__(self, folder):
        self.folder = Path(folder)

    def __setstate__(self, state):
        self.__dict__ = state
        self._note("opened", os.getpid())

    def __call__(self, rows):
        speeds = set(rows["speed"])
        self._note("scored", *(int(speed) for speed in speeds if speed >= 1000))
        if REJECTED in speeds:
            raise ValueError("too fast")
        if FATAL in speeds and (self.folder / "fatal").exists():
            (self.folder / "fatal").rename(self.folder / "killed")
            os.kill(os.getpid(), signal.SIGKILL)
        while STUCK in speeds and (self.folder / "stuck").exists():
            time.sleep(0.05)
        return rows["speed"] % 10 + 3 * (rows["shop"] == "A")

    def noted(self, name):
        """What was noted since the last time."""
        path = self.folder / name
        found = list(map(int, path.read_text().split())) if path.exists() else []
        path.write_text("")
        return found

    def _note(self, name, *numbers):
        with (self.folder / name).open("a") as file:
            file.write("".join(f"{number}\n" for number in numbers))


def table(rows, first=1000):
    """Each row's speed tells its place."""
    places = np.arange(rows)
    return pd.DataFrame(
        {
            "key": [f"{place:05}" for place in places],
            "speed": first + places,
            "shop": np.resize(["A", "B", "C"], rows),
        }
    )
