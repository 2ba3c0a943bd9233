"""saywhy glossary"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from saywhy.cli import options
from saywhy.cli.terminal import tell
from saywhy.errors import DataError, GlossaryError, ModelError, SettingError, naming

if TYPE_CHECKING:
    from saywhy.cli.reading import Reader

MOST_ROWS = 1000  # that are explained, to see what their texts use


def glossary(
    data: Annotated[Path, typer.Argument(help="The table to describe.")],
    dictionary: Annotated[
        Path | None, typer.Option("--from", help="A data dictionary to take the words from.")
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Draft only what this model's texts mention."),
    ] = None,
    target: options.Target = None,
    id: options.Id = None,
    group: options.Group = None,
    out: Annotated[Path | None, typer.Option(help="Write to a new .toml file.")] = None,
    trust: options.Trust = False,
    columns: options.Columns = None,
    sheet: options.Sheet = None,
    decimal: options.Decimal = None,
    day_first: options.DayFirst = None,
    zone: options.Zone = None,
) -> None:
    """Draft a glossary: your own words for columns and values."""
    from saywhy.cli.reading import Reader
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
    read = Reader(columns, sheet, decimal, day_first, zone)
    if model is not None:
        from saywhy.io.models import open_model

        settings = {"target": target, "id": id, "groups": options.groups(group), "seed": 0}
        text = _of_model(
            open_model(model, trust=trust), data, read, glossary=dictionary, **settings
        )
    elif group:
        raise SettingError("--group needs --model. Give that too, or leave --group out.")
    else:
        text = _of_table(data, dictionary, read, target, id)
    if out is None:
        typer.echo(text, nl=False)
        return
    with replacing(out) as file:
        file.write(text)
    tell(f"Wrote {out}. Edit it, and pass it with --glossary.")


def _of_table(
    data: Path, dictionary: Path | None, read: "Reader", target: str | None, id: str | None
) -> str:
    from saywhy.io.expected import Expected
    from saywhy.io.glossaries import as_glossary, with_labels
    from saywhy.tables.background import drafts

    given = as_glossary(with_labels(dictionary, data))
    table = read(data, Expected(labels=[id] if id else [], target=target))
    with naming(data, DataError), naming(dictionary, GlossaryError):
        return drafts.of_table(table, given, target, id)


def _of_model(model: Any, data: Path, read: "Reader", **settings: Any) -> str:
    from saywhy.cli import jobs
    from saywhy.tables.background import drafts

    explainer, table, _ = jobs.table_explainer(model, data, read, is_data=True, **settings)
    with naming(data, DataError, ModelError):
        explained = explainer.explain(table.sample(min(MOST_ROWS, len(table)), random_state=0))
    found, examiner = [one._evidence for one in explained if one._evidence], explainer._examiner
    profiles = dict(zip(examiner.names, examiner.background.profiles, strict=True))
    return drafts.of_texts(found, examiner.glossary, profiles, settings["target"])
