"""saywhy glossary"""

from pathlib import Path
from typing import Any

import typer

from saywhy.cli import options
from saywhy.cli.terminal import tell
from saywhy.errors import DataError, GlossaryError, ModelError, SettingError, naming

MOST_ROWS = 1000  # that are explained, to see what their texts use


@options.of_a_table("group", "trust")
def glossary(
    data: Path = typer.Argument(help="The table to describe."),
    dictionary: Path | None = typer.Option(
        None, "--from", help="A data dictionary to take the words from."
    ),
    model: str | None = typer.Option(
        None, metavar="FILE", help="Draft only what this model's texts mention."
    ),
    out: Path | None = typer.Option(None, help="Write to a new .toml file."),
    **flags: Any,
) -> None:
    """Draft a glossary: your own words for columns and values."""
    from saywhy.io.dictionaries import is_dictionary
    from saywhy.io.disk import replacing

    if out is not None:
        options.require_writable(out, [data, dictionary])
        if out.exists():
            raise SettingError(f"{out} exists, and may hold your edits. Give --out another name.")
    if dictionary is not None and not is_dictionary(dictionary):
        raise SettingError(
            f"{dictionary} is not a data dictionary. Give --from a .csv, .tsv, Excel, SPSS or "
            "Stata file."
        )
    if flags["group"] and model is None:
        raise SettingError("--group needs --model. Give that too, or leave --group out.")
    flags["glossary"] = dictionary
    text = _of_table(data, flags) if model is None else _of_model(model, data, flags)
    if out is None:
        typer.echo(text, nl=False)
        return
    with replacing(out) as file:
        file.write(text)
    tell(f"Wrote {out}. Edit it, and pass it with --glossary.")


def _of_table(data: Path, flags: options.Flags) -> str:
    from saywhy.cli.reading import Reader
    from saywhy.io.glossaries import as_glossary, with_labels
    from saywhy.tables.background import drafts

    given, table = as_glossary(with_labels(flags["glossary"], data)), Reader(flags)(data)
    with naming(data, DataError), naming(flags["glossary"], GlossaryError):
        return drafts.of_table(table, given, flags["target"], flags["id"])


def _of_model(model: str, data: Path, flags: options.Flags) -> str:
    from saywhy.cli import jobs
    from saywhy.io.models import open_model
    from saywhy.tables.background import drafts

    opened = open_model(model, trust=flags["trust"])
    explainer, table, _ = jobs.table_explainer(opened, data, None, flags)
    with naming(data, DataError, ModelError):
        explained = explainer.explain(table.sample(min(MOST_ROWS, len(table)), random_state=0))
    found, examiner = [one._evidence for one in explained if one._evidence], explainer._examiner
    profiles = dict(zip(examiner.names, examiner.background.profiles, strict=True))
    return drafts.of_texts(found, examiner.glossary, profiles, flags["target"])
