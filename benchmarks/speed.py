"""saywhy beside its peers, in one process. It needs the extras `research` and `train`.

python benchmarks/speed.py FOLDER [telco training ranking start stages]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import skops.io
import workloads
from measuring import line, measured
from speed_sequences import ranking, training
from speed_tables import stages, telco

SCORE = """import sys, pandas, skops.io
model = skops.io.load(sys.argv[1], skops.io.get_untrusted_types(file=sys.argv[1]))
print(model.predict_proba(pandas.read_csv(sys.argv[2])))"""


def start(folder):
    def run(*arguments):
        command = [sys.executable, *arguments]
        return measured(lambda: subprocess.run(command, check=True, capture_output=True), repeats=5)

    theirs, ours = run("-c", "import pandas, sklearn"), run("-m", "saywhy", "--help")
    line("`saywhy --help`", "importing pandas and scikit-learn", theirs, ours, 3)
    model, table = workloads.telco(folder)
    with tempfile.TemporaryDirectory() as scratch:
        saved, row, rows = (Path(scratch, name) for name in ("model.skops", "row.csv", "rows.csv"))
        skops.io.dump(model, saved)
        table[:1].to_csv(row, index=False)
        table.to_csv(rows, index=False)
        theirs = run("-c", SCORE, saved, row)
        ours = run("-m", "saywhy", "explain", saved, row, "--background", rows)
    line("`saywhy explain` of one Telco row", "a script that only scores it", theirs, ours, "")


if __name__ == "__main__":
    print("| work | peer | peer, ms | saywhy, ms | ratio | target | growth, MB | accuracy |")
    print("|---|---|--:|--:|--:|--:|--:|---|")
    for work in (telco, training, ranking, start, stages):
        if work.__name__ in sys.argv[2:] or not sys.argv[2:]:
            work(Path(sys.argv[1]))
