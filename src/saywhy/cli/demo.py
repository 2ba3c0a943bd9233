"""saywhy demo"""

from pathlib import Path
from typing import Any

import typer

from saywhy.cli import options
from saywhy.cli.terminal import tell
from saywhy.errors import DataError, GlossaryError, SettingError, naming

SHOWN = 5


@options.of_a_model(
    "method", "narrator", "reasons", "labels", "positive", "threshold", "seed", "trust"
)
def demo(
    table: Path | None = typer.Argument(
        None, help="Your own table. By default, one of made-up loans."
    ),
    out: options.Out = None,
    **flags: Any,
) -> None:
    """Fit a quick model to a table, and explain it.

    Shows five rows, or saves all of them with --out.
    """
    from saywhy.cli import jobs, loans, stock
    from saywhy.cli.reading import Reader
    from saywhy.explainer import Explainer
    from saywhy.io.glossaries import with_labels

    glossary, target, id = flags["glossary"], flags["target"], flags["id"]
    jobs.require_output(out, [table, glossary])
    if table is None:
        rows, target, id = loans.table(), loans.TARGET, loans.ID
    elif target is None:
        raise SettingError(f"Say which column of {table} to predict, with --target COLUMN.")
    else:
        rows = Reader(flags)(table)
    with naming(table, DataError):
        model, note = stock.fitted(rows, target, id)
    tell(note + ("" if table else " The loans are made up."))
    wording = with_labels(glossary or (None if table else loans.GLOSSARY), table)
    settings = options.keywords(flags | {"glossary": wording, "target": target, "id": id})
    with naming(glossary, GlossaryError):
        explainer = Explainer(model, rows, **settings)
    jobs.deliver(explainer.explain(rows if out else rows.head(SHOWN)), out)
