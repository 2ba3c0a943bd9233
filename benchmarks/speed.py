"""saywhy beside its peers, in one process. It needs the extras `research` and `train`.

python benchmarks/speed.py FOLDER [telco training ranking start stages]
"""

import subprocess
import sys
from pathlib import Path

from measuring import line, measured
from speed_sequences import ranking, training
from speed_tables import stages, telco


def start(_):
    def run(*arguments):
        command = [sys.executable, *arguments]
        return measured(lambda: subprocess.run(command, check=True, capture_output=True), repeats=7)

    theirs, ours = run("-c", "import pandas, sklearn"), run("-m", "saywhy", "--help")
    line("`saywhy --help`", "importing pandas and scikit-learn", theirs, ours, 3)


if __name__ == "__main__":
    print("| work | peer | peer, ms | saywhy, ms | ratio | target | growth, MB | accuracy |")
    print("|---|---|--:|--:|--:|--:|--:|---|")
    for work in (telco, training, ranking, start, stages):
        if work.__name__ in sys.argv[2:] or not sys.argv[2:]:
            work(Path(sys.argv[1]))
