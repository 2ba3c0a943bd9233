"""Whether every way of saving Telco and penguins gives the library's texts.

python benchmarks/forms.py FOLDER
"""

import contextlib
import io
import runpy
import sys
import tempfile
from pathlib import Path

import joblib
from public_tables import cases

import saywhy
from saywhy.cli import app

FORMS = runpy.run_path(str(Path(__file__).parent.parent / "tests" / "forms.py"))["FORMS"]
ROWS = 100


def texts(case, scratch):
    arguments = ["explain", scratch / "model", scratch / "table", "--out", scratch / "out.jsonl"]
    with contextlib.redirect_stderr(io.StringIO()):
        app(
            [*map(str, arguments), "--trust", "--narrator=grammar", *case.flags],
            standalone_mode=False,
        )
    return [(one.id, one.text) for one in saywhy.load(scratch / "out.jsonl")]


if __name__ == "__main__":
    print("| table | rows | forms with the same ids and texts |\n|---|--:|--:|")
    for case in (one for one in cases(Path(sys.argv[1])) if one.name in ("telco", "penguins")):
        gaps_first = case.table.notna().all(axis=1).argsort(kind="stable")
        table = case.table.iloc[gaps_first[:ROWS]].reset_index(drop=True)
        explainer = saywhy.Explainer(case.model, table, narrator="grammar", **case.settings)
        explanations = explainer.explain(table)
        expected, same = [(one.id, one.text) for one in explanations], 0
        with tempfile.TemporaryDirectory() as scratch:
            joblib.dump(case.model, Path(scratch, "model"))
            for name, save in FORMS.items():
                save(table, Path(scratch, "table"))
                if texts(case, Path(scratch)) == expected:
                    same += 1
                else:
                    print(f"{case.name} differs with {name}", file=sys.stderr)
        print(f"| {case.name} | {len(table)} | {same} of {len(FORMS)} |", flush=True)
